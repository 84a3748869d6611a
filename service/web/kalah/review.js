// The review card: a chart of a game's value move by move, and a list of its mistakes.
import { showChart, tip } from "../chart.js";
import { button, byId, html, refill, svg, tag } from "../dom.js";
import { capital, counted, signed } from "../words.js";
import { knownAnswer } from "./requests.js";
import { outlook, seenBySouth } from "./wording.js";

/** @import { Scale } from "../chart.js" */
/** @import { KalahGame } from "../types.js" */
/** @typedef {{at: number, lead: number, exact: boolean}} Point */
/** @typedef {{at: number, side: string, text: string, exact: boolean}} Mistake */

/** Estimates wobble by a stone or two, so a smaller estimated loss is not held against a move. */
const LEAST_ESTIMATED_LOSS = 3;

/**
 * @param {KalahGame} game
 * @returns {Point[]} for the positions that have an answer so far
 */
const pointsOf = (game) => game.states.flatMap(({ side, score }, at) => {
  if (score) return [{ at, lead: score[0] - score[1], exact: true }];
  const answer = knownAnswer(game, at);
  return answer ? [{ at, lead: seenBySouth(side, answer.value), exact: answer.exact }] : [];
});

/**
 * @param {KalahGame} game
 * @returns {Mistake[]} each with the position that it was made in
 */
const mistakesOf = (game) => game.moves.flatMap((pit, at) => {
  const answer = knownAnswer(game, at);
  const played = answer?.moves.find((move) => move.pit === pit);
  if (!answer || !played || played.value === null) return [];
  const [loss, exact] = [answer.value - played.value, answer.exact && played.exact];
  if (loss < (exact ? 1 : LEAST_ESTIMATED_LOSS)) return [];
  const { side } = game.states[at];
  const decisive = exact && Math.sign(answer.value) !== Math.sign(played.value);
  const stakes = decisive ? ` and the ${answer.value > 0 ? "win" : "draw"}` : "";
  const cost = `${exact ? "" : "about "}${loss}${stakes}`;
  const text = `${capital(side)}'s pit ${pit} cost ${cost}; pit ${answer.best} was best.`;
  return [{ at, side, text, exact }];
});

/**
 * Shades a stretch of the curve that stays on one side of zero in the colour of the side ahead.
 * @param {{at: number, lead: number}} from
 * @param {{at: number, lead: number}} to
 * @param {Scale} x
 * @param {Scale} y
 */
const area = (from, to, x, y) => svg("path", {
  class: from.lead + to.lead >= 0 ? "area south" : "area north",
  d: `M${x(from.at)} ${y(0)}V${y(from.lead)}L${x(to.at)} ${y(to.lead)}V${y(0)}Z`,
});

/**
 * @param {Point[]} points
 * @param {Scale} x
 * @param {Scale} y
 */
function curve(points, x, y) {
  return points.slice(1).flatMap((to, index) => {
    const from = points[index];
    if (to.at !== from.at + 1) return [];
    const d = `M${x(from.at)} ${y(from.lead)}L${x(to.at)} ${y(to.lead)}`;
    const crosses = from.lead * to.lead < 0;
    const split = from.at + (crosses ? from.lead / (from.lead - to.lead) : 1);
    const middle = { at: split, lead: crosses ? 0 : to.lead };
    return [
      area(from, middle, x, y),
      ...(crosses ? [area(middle, to, x, y)] : []),
      svg("path", { class: from.exact && to.exact ? "curve" : "curve estimated", d }),
    ];
  });
}

/**
 * @param {KalahGame} game
 * @param {number} current
 * @param {Mistake[]} mistakes
 * @param {(at: number) => void} goTo
 */
function chartGame(game, current, mistakes, goTo) {
  const points = pointsOf(game);
  const leads = points.map(({ lead }) => lead);
  const [low, high] = [Math.min(-2, ...leads) - 2, Math.max(2, ...leads) + 2];
  /** @type {(point: Point, x: Scale, y: Scale) => SVGElement} */
  const dot = ({ at, lead, exact }, x, y) => {
    const mistake = mistakes.find((each) => each.at === at - 1);
    const mark = svg("circle",
      { class: mistake ? "dot mistake" : "dot", cx: x(at), cy: y(lead), r: mistake ? 5.5 : 2.5 },
      tip(`After ${counted(at, "move")}: ${outlook(lead, exact)}. ${mistake?.text ?? ""}`));
    mark.addEventListener("click", () => goTo(at));
    return mark;
  };
  showChart(byId("kalah-review-chart"), {
    label: "South's lead after each move. The mistakes are listed below.",
    caption: "South's lead after each move; dashes are estimates",
    height: 190,
    across: { from: 0, to: Math.max(game.moves.length, 1) },
    up: { from: low, to: high, write: signed },
    marks: (x, y) => [
      svg("path", { class: "cursor", d: `M${x(current)} ${y(high)}V${y(low)}` }),
      ...curve(points, x, y),
      ...points.map((point) => dot(point, x, y)),
    ],
  });
}

/**
 * Shows as much of the review as has been worked out.
 * @param {KalahGame} game
 * @param {number} current
 * @param {(at: number) => void} goTo
 */
export function showReview(game, current, goTo) {
  const mistakes = mistakesOf(game);
  chartGame(game, current, mistakes, goTo);
  const items = mistakes.map(({ at, side, text, exact }) =>
    html("li", {}, button(
      { class: "quiet", "aria-current": at === current && "step" },
      () => goTo(at),
      html("b", { class: side }, `Move ${at + 1}`), " ", html("span", {}, text), " ",
      tag(exact ? "proven" : "estimated", exact),
    )));
  refill(byId("kalah-mistakes"), ...items);
  const bySouth = mistakes.filter(({ side }) => side === "south").length;
  const summary = pointsOf(game).length < game.states.length
    ? "Going over the game…"
    : `Found ${counted(bySouth, "mistake")} by South and ${mistakes.length - bySouth} by North.`;
  const line = byId("kalah-review-summary");
  if (line.textContent !== summary) line.textContent = summary;
}
