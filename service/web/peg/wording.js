// Peg positions, goals and proofs in words.
import { boardTitle, counted } from "../words.js";

/** @import { PegAnswer, PegGame, PegProof, PegState } from "../types.js" */

/** @param {PegGame} game */
function goalWords({ goal }) {
  if (goal.length > 1) return `the ${goal.length} ringed pegs`;
  return goal.length ? `one peg at ${goal[0]}` : "one peg anywhere";
}

/**
 * @param {PegGame} game
 * @param {PegState} state
 */
export const situation = (game, { pegs }) =>
  `${boardTitle(game.board)}, ${counted(pegs.length, "peg")}. Finish with ${goalWords(game)}.`;

/**
 * @param {PegState} state
 * @param {boolean | null | undefined} solvable undefined while it is being worked out
 * @param {boolean} started whether any jump has been made
 * @returns {[string, "" | "good" | "bad" | "busy"]}
 */
export function status({ pegs, jumps, solved }, solvable, started) {
  if (solved) return ["Solved", "good"];
  if (pegs.length === 0) return ["Place some pegs", ""];
  if (jumps.length === 0) return [`No jumps left, with ${counted(pegs.length, "peg")}`, "bad"];
  if (solvable === undefined) return ["Your move", "busy"];
  if (solvable === null) return ["Your move; the outcome is not known yet", ""];
  if (solvable) return [started ? "You can still win" : "This can be solved", ""];
  return [started ? "The game is lost" : "This is impossible", "bad"];
}

/** @type {Record<PegProof["kind"], (proof: PegProof) => string>} */
const REASONS = {
  class: () =>
    "Colour the holes in three colours, so that any three in a line differ. Every jump changes " +
    "the number of pegs on each colour by one, so two colours that are both odd or both even " +
    "stay so. These pegs and the goal disagree on that: they are in different position classes.",
  pagoda: ({ weight, needed }) =>
    "The numbers on the board are a pagoda function: no jump can raise the total under the " +
    `pegs. That total is ${weight} now, and the goal needs at least ${needed}.`,
  ip: () =>
    "Whatever their order, no set of jumps empties and fills just the holes that would turn " +
    "these pegs into the goal: the integer program has no solution.",
  search: () => "Every way to go on from here has been ruled out by exhaustive search.",
};

/** @param {PegProof} proof */
export const reason = (proof) => REASONS[proof.kind](proof);

/** @param {PegAnswer} answer */
export const consolation = ({ fewest_pegs: fewest }) =>
  fewest ? `The best that can be done is ${counted(fewest, "peg")}.` : "";

/**
 * @param {PegGame} game
 * @param {PegState} state
 */
export function spokenBoard({ holes }, { pegs, jumps }) {
  const empty = holes.map(({ name }) => name).filter((name) => !pegs.includes(name));
  const [word, listed] = empty.length < pegs.length ? ["Empty", empty] : ["Pegs", pegs];
  const legal = jumps.map(({ from, to }) => `${from} to ${to}`);
  return `${word}: ${listed.join(", ") || "none"}. Jumps: ${legal.join(", ") || "none"}.`;
}
