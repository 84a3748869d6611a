// Peg games as the server describes them, and the parameters that name them.
import { get } from "../server.js";

/** @import { Parameters, PegGame } from "../types.js" */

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
