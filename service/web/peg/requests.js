// What the peg view asks of the server. The solver's answers are remembered.
import { GLANCE, THOUGHT, get, solve } from "../server.js";

/** @import { Parameters, PegAnswer, PegGame } from "../types.js" */

/**
 * @param {PegGame} game
 * @returns {Parameters}
 */
export function boardParameters({ board, lattice, goal }) {
  const drawn = !/^[a-z]+\d*$/.test(board);
  return { board, ...(drawn && { lattice }), finish: goal.join() || "any" };
}

/**
 * The shortest parameters for a position on a game's board.
 * @param {PegGame} game
 * @param {string[]} pegs
 * @returns {Parameters}
 */
export function startParameters(game, pegs = game.states[0].pegs) {
  const empty = game.holes.map(({ name }) => name).filter((name) => !pegs.includes(name));
  const dense = empty.length > 0 && empty.length < pegs.length;
  return { ...boardParameters(game), [dense ? "vacate" : "pegs"]: (dense ? empty : pegs).join() };
}

/**
 * @param {Parameters} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<PegGame>}
 */
export const fetchGame = (parameters, signal) => get("page/peg", parameters, signal);

/**
 * The game with `jumps` played after its first `at`. Later jumps stay if they still follow.
 * @param {PegGame} game
 * @param {number} at
 * @param {string[]} jumps
 * @param {AbortSignal} signal
 */
export async function extendGame(game, at, jumps, signal) {
  if (jumps.every((jump, index) => game.moves[at + index] === jump)) return game;
  const moves = [...game.moves.slice(0, at), ...jumps].join();
  return fetchGame({ ...startParameters(game), moves }, signal);
}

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
export function knownSolution(game, at) {
  for (let from = at; from >= 0; from--) {
    const { solvable, line } = knownAnswer(game, from) ?? {};
    const followed = game.moves.slice(from, at).every((jump, index) => jump === line?.[index]);
    if (solvable && line && followed) return line.slice(at - from);
  }
  return null;
}

/**
 * Searches only until it knows whether the position can be solved.
 * @param {PegGame} game
 * @param {number} at
 * @param {AbortSignal} signal
 * @returns {Promise<boolean | null>} null if the time ran out
 */
export async function fetchVerdict(game, at, signal) {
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
