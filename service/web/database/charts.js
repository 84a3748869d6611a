// A table's chart: Kalah values by layer, or peg positions by level.
import { tip } from "../chart.js";
import { svg } from "../dom.js";
import { compact, counted, grouped, signed } from "../words.js";

/** @import { Chart } from "../chart.js" */
/** @import { Layer, Level } from "../types.js" */

const HEIGHT = 280;

/** @param {Layer} layer */
export const valuesOf = ({ histogram }) =>
  Object.entries(histogram).map(([value, count]) => ({ value: Number(value), count }));

/**
 * A column for each layer, in which a value's cell is as wide as its share of the commonest's.
 * @param {Layer[]} layers
 * @returns {Chart}
 */
export function valuesByLayer(layers) {
  const most = layers.length - 1;
  return {
    label: "How the values of each layer are spread. The figures follow.",
    caption: "Stones in play",
    height: HEIGHT,
    across: { from: -0.5, to: most + 0.5 },
    up: { from: -most - 1, to: most + 1, write: signed },
    marks: (x, y) => layers.flatMap((layer) => {
      const commonest = Math.max(...Object.values(layer.histogram));
      return valuesOf(layer).map(({ value, count }) => {
        const width = Math.max((x(0.92) - x(0)) * (count / commonest), 1);
        return svg("rect", {
          class: value > 0 ? "south" : value < 0 ? "north" : "level",
          x: x(layer.stones) - width / 2,
          y: y(value + 0.9),
          width,
          height: y(0) - y(1.8),
          rx: 1.5,
        }, tip(`${counted(layer.stones, "stone")}, ${signed(value)}: ${grouped(count)}`));
      });
    }),
  };
}

/**
 * Bars on a logarithmic scale, from the start of the game to its end.
 * @param {Level[]} levels
 * @returns {Chart}
 */
export function positionsByLevel(levels) {
  const floor = -0.3; // leaves a level of one position a bar to show
  const top = Math.ceil(Math.log10(Math.max(10, ...levels.map(({ positions }) => positions))));
  const pegs = levels.map((level) => level.pegs);
  return {
    label: "The positions of each level, and those that win. The figures follow.",
    caption: "Pegs on the board",
    height: HEIGHT,
    across: { from: Math.max(...pegs) + 0.5, to: Math.min(...pegs) - 0.5 },
    up: { from: floor, to: top, write: (power) => compact(10 ** power) },
    marks: (x, y) => levels.flatMap((level) => {
      const bars = Object.entries({ level: level.positions, south: level.winning });
      const winning = level.winning === null ? "" : `, ${grouped(level.winning)} winning`;
      return bars.flatMap(([kind, count]) => (count ? [svg("rect", {
        class: kind,
        x: x(level.pegs + 0.42),
        y: y(Math.log10(count)),
        width: x(0) - x(0.84),
        height: y(floor) - y(Math.log10(count)),
        rx: 2,
      }, tip(`${counted(level.pegs, "peg")}: ${grouped(level.positions)}${winning}`))] : []));
    }),
  };
}
