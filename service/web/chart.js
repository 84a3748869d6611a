// What the charts share: a frame with axes, drawn afresh to fit whenever its width changes.
import { svg } from "./dom.js";

const MARGIN = { left: 46, right: 12, top: 12, bottom: 40 };
const TICK_GAP = { x: 56, y: 34 };

/**
 * @typedef {object} Axis
 * @property {number} from the value at the left, or at the bottom
 * @property {number} to
 * @property {(value: number) => string} [write]
 */

/** @typedef {(value: number) => number} Scale */

/**
 * @typedef {object} Chart
 * @property {string} label what it shows, for a screen reader
 * @property {string} caption of the horizontal axis
 * @property {number} height
 * @property {Axis} across
 * @property {Axis} up
 * @property {(x: Scale, y: Scale) => SVGElement[]} marks
 */

/**
 * Round whole numbers along an axis.
 * @param {Axis} axis
 * @param {number} most
 */
function ticks({ from, to }, most) {
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  const step = [1, 2, 5, 10, 20, 50, 100, 200].find((each) => (high - low) / each <= most) ?? 500;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/**
 * @param {Axis} axis
 * @param {number} start
 * @param {number} end
 * @returns {Scale}
 */
const scale = ({ from, to }, start, end) => (value) =>
  start + ((value - from) / (to - from)) * (end - start);

/**
 * @param {Chart} chart
 * @param {number} width
 */
function draw({ label, caption, height, across, up, marks }, width) {
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const [x, y] = [scale(across, MARGIN.left, right), scale(up, bottom, MARGIN.top)];
  const rules = ticks(up, (bottom - MARGIN.top) / TICK_GAP.y).flatMap((value) => [
    svg("path", { class: "rule", d: `M${MARGIN.left} ${y(value)}H${right}` }),
    svg("text", { class: "up", x: MARGIN.left - 8, y: y(value) }, (up.write ?? String)(value)),
  ]);
  const labels = ticks(across, (right - MARGIN.left) / TICK_GAP.x).map((value) =>
    svg("text", { x: x(value), y: bottom + 16 }, (across.write ?? String)(value)),
  );
  return svg(
    "svg",
    { class: "chart", role: "img", "aria-label": label, viewBox: `0 0 ${width} ${height}` },
    ...rules,
    ...labels,
    svg("text", { x: (MARGIN.left + right) / 2, y: height - 6 }, caption),
    ...marks(x, y),
  );
}

/** @type {WeakMap<Element, Chart>} */
const charts = new WeakMap();

/** @param {Element} holder */
function redraw(holder) {
  const chart = charts.get(holder);
  if (chart && holder.clientWidth > 0) holder.replaceChildren(draw(chart, holder.clientWidth));
}

const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => redraw(target)));

/**
 * @param {HTMLElement} holder
 * @param {Chart} chart
 */
export function showChart(holder, chart) {
  holder.style.height = `${chart.height}px`;
  charts.set(holder, chart);
  resizes.observe(holder);
  redraw(holder);
}

/** @param {string} text shown when the pointer rests on the mark that holds it */
export const tip = (text) => svg("title", {}, text);
