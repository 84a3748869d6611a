// Ways to begin a Kalah game: the dialogs for a new game and for editing, and a game's parameters.
import { showForm } from "../dialogs.js";
import { byId, html } from "../dom.js";
import { gridArea, identify, pitsOf, placeName } from "./places.js";
import { fetchGame, rulesParameters } from "./requests.js";

/** @import { Submit } from "../dialogs.js" */
/** @import { KalahGame, KalahState, Parameters } from "../types.js" */

export const USUAL_SEEDS = "4";
/** @type {Parameters} */
const USUAL_RULES = { pits: "6", capture: "standard", end: "either" };

/**
 * @param {KalahState} state
 * @returns {number} the stones in each pit, if this is an opening position, or else 0
 */
function seedsOf(state) {
  const [seeds] = state.places;
  const opening = state.places.every(
    (stones, place) => stones === (identify(place, pitsOf(state)).pit ? seeds : 0),
  );
  return opening ? seeds : 0;
}

/**
 * The shortest parameters for a game's rules and start.
 * @param {KalahGame} game
 * @returns {Parameters}
 */
export function startParameters({ rules, states: [start] }) {
  const unusual = Object.entries(rulesParameters(rules)).filter(
    ([name, value]) => value !== USUAL_RULES[name],
  );
  const seeds = start.side === "south" && seedsOf(start);
  return {
    ...Object.fromEntries(unusual),
    ...(seeds ? { seeds: String(seeds) } : { position: start.position }),
  };
}

/**
 * @param {KalahGame} game whose settings are offered again
 * @param {Submit} open
 */
export function showNewGame({ rules, states: [start] }, open) {
  const seeds = String(seedsOf(start) || USUAL_SEEDS);
  const values = { ...rulesParameters(rules), seeds, side: start.side };
  showForm("new-dialog", values, async ({ side, ...chosen }, signal) => {
    const opening = await fetchGame(chosen, signal);
    const position = `${opening.states[0].places.join(" ")} ${side}`;
    await open({ ...rulesParameters(opening.rules), position }, signal);
  });
}

/**
 * @param {KalahGame} game
 * @param {number} at
 * @param {Submit} open
 */
export function showEditor({ rules, states }, at, open) {
  const inputs = states[at].places.map((value, place) => {
    const label = placeName(place, rules.pits);
    const input = html("input", { type: "number", min: 0, value, "aria-label": label });
    input.style.gridArea = gridArea(place, rules.pits);
    input.onfocus = () => input.select();
    return input;
  });
  byId("edit-places").replaceChildren(...inputs);
  byId("edit-clear").onclick = () => inputs.forEach((input) => (input.value = "0"));
  showForm("edit-dialog", { side: states[at].side }, ({ side }, signal) => {
    const position = `${inputs.map((input) => input.value || "0").join(" ")} ${side}`;
    return open({ ...rulesParameters(rules), position }, signal);
  });
}

/**
 * @param {KalahGame} game
 * @param {Submit} open
 * @returns {import("../dialogs.js").PasteTarget}
 */
export const pasteTarget = (game, open) => ({
  view: "kalah",
  examples: { start: game.states[0].position, moves: "3,6,2" },
  // Numbers that could be a position, or one with a number too many or too few, are read as one.
  isMoves: (text) => /^\s*([1-8]([\s,]+|$))+$/.test(text) &&
    Math.abs(text.replace(/\D/g, "").length - (2 * game.rules.pits + 1)) > 2,
  rules: rulesParameters(game.rules),
  start: startParameters(game),
  // A Kalah Game Protocol literal says for itself how many pits it has.
  open: ({ pits, ...given }, signal) =>
    open(pits && !/^\s*</.test(given.position ?? "") ? { pits, ...given } : given, signal),
});
