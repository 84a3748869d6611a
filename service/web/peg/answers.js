// What the solver knows of a peg game's positions. Its answers are remembered.
import { Refusal } from "../activity.js";
import { GLANCE, THOUGHT, solve } from "../server.js";
import { startParameters } from "./requests.js";

/** @import { PegAnswer, PegGame } from "../types.js" */

/** @type {Map<string, {answer: PegAnswer, final: boolean}>} */
const answers = new Map();

/**
 * @param {PegGame} game
 * @param {number} at
 */
const keyOf = (game, at) => JSON.stringify(startParameters(game, game.states[at].pegs));

/**
 * @param {PegGame} game
 * @param {number} at
 */
export const knownAnswer = (game, at) => answers.get(keyOf(game, at))?.answer;

/**
 * A verdict on the position and on every jump, from a glance or from longer thought. The jumps
 * that led there go too, since a table may know the position only by them.
 * @param {PegGame} game
 * @param {number} at
 * @param {typeof GLANCE | typeof THOUGHT} time
 * @param {AbortSignal} signal
 */
export async function fetchAnswer(game, at, time, signal) {
  const known = answers.get(keyOf(game, at));
  if (known && (known.final || time === GLANCE)) return known.answer;
  const moves = game.moves.slice(0, at).join();
  const query = { game: "peg", ...startParameters(game), moves, "all-moves": "true", time };
  /** @type {PegAnswer} */
  const answer = await solve(query, signal);
  const decided = [answer, ...answer.moves].every(({ solvable }) => solvable !== null);
  answers.set(keyOf(game, at), { answer, final: decided || time === THOUGHT });
  return answer;
}

/**
 * A solution that is known already: the position's own, or the rest of one that the game has
 * followed so far. On a large board a new search might not find another.
 * @param {PegGame} game
 * @param {number} at
 */
function knownSolution(game, at) {
  for (let from = at; from >= 0; from--) {
    const { solvable, line } = knownAnswer(game, from) ?? {};
    const followed = game.moves.slice(from, at).every((jump, index) => jump === line?.[index]);
    if (solvable && line && followed) return line.slice(at - from);
  }
  return null;
}

/**
 * @param {PegGame} game
 * @param {number} at
 * @returns {boolean | null} whether the position can be solved, if that is known already
 */
export function knownVerdict(game, at) {
  const { solved, jumps } = game.states[at];
  if (solved || knownSolution(game, at)) return true;
  if (jumps.length === 0) return false;
  const foreseen = at > 0 ? knownJumpVerdicts(game, at - 1).get(game.moves[at - 1]) : null;
  return knownAnswer(game, at)?.solvable ?? foreseen ?? null;
}

/**
 * @param {PegGame} game
 * @param {number} at
 * @returns {Map<string, boolean | null>} whether each legal jump wins, as far as is known
 */
export function knownJumpVerdicts(game, at) {
  const { moves = [] } = knownAnswer(game, at) ?? {};
  const verdicts = new Map(moves.map(({ jump, solvable }) => [jump, solvable]));
  const [next] = knownSolution(game, at) ?? [];
  return next ? verdicts.set(next, true) : verdicts;
}

/**
 * Searches only until it knows whether the position can be solved.
 * @param {PegGame} game
 * @param {number} at
 * @param {AbortSignal} signal
 * @returns {Promise<boolean | null>} null if the time ran out
 */
async function fetchVerdict(game, at, signal) {
  if (game.states[at].solved || knownSolution(game, at)) return true;
  const { solvable } = await fetchAnswer(game, at, GLANCE, signal);
  return solvable ?? (await fetchAnswer(game, at, THOUGHT, signal)).solvable;
}

/**
 * Bisects a lost game: every position before a winning one wins too.
 * @param {PegGame} game
 * @param {number} lost a position that is lost
 * @param {AbortSignal} signal
 * @returns {Promise<number>} the last position found to win, or -1
 */
export async function fetchLastWinning(game, lost, signal) {
  let [low, high] = [-1, lost];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (await fetchVerdict(game, middle, signal)) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * The jumps to the goal or, in a lost game, to the fewest pegs.
 * @param {PegGame} game
 * @param {number} at
 * @param {AbortSignal} signal
 */
export async function fetchBestLine(game, at, signal) {
  const solvable = await fetchVerdict(game, at, signal);
  const line = knownSolution(game, at) ?? knownAnswer(game, at)?.line;
  if (line?.length) return line;
  throw new Refusal(solvable === false
    ? "no jump wins from here"
    : "the search found no solution in the time that the server allows");
}
