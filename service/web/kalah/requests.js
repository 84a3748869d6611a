// What the Kalah view asks of the server. The solver's answers are remembered.
import { GLANCE, THOUGHT, get, solve } from "../server.js";

/** @import { KalahAnswer, KalahGame, KalahRules, Parameters } from "../types.js" */

/** @param {KalahRules} rules */
export const rulesParameters = ({ pits, capture, end }) => ({ pits: String(pits), capture, end });

/**
 * @param {KalahGame} game
 * @param {number} at
 */
export const positionParameters = ({ rules, states }, at) =>
  ({ ...rulesParameters(rules), position: states[at].position });

/**
 * @param {Parameters} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<KalahGame>}
 */
export const fetchGame = (parameters, signal) => get("page/kalah", parameters, signal);

/**
 * The game with `pits` played after its first `at` moves. Later moves stay if they still follow.
 * @param {KalahGame} game
 * @param {number} at
 * @param {number[]} pits
 * @param {AbortSignal} signal
 */
export async function extendGame(game, at, pits, signal) {
  if (pits.every((pit, index) => game.moves[at + index] === pit)) return game;
  const moves = [...game.moves.slice(0, at), ...pits].join();
  return fetchGame({ ...positionParameters(game, 0), moves }, signal);
}

/**
 * @param {KalahGame} game
 * @param {number} at
 * @param {number | null} level null for the best that the solver can find
 * @param {AbortSignal} signal
 * @returns {Promise<number>} a pit
 */
export async function fetchEngineMove(game, at, level, signal) {
  const query = positionParameters(game, at);
  const reply = await (level === null
    ? solve({ game: "kalah", ...query, time: THOUGHT }, signal)
    : get("page/kalah/move", { ...query, level: String(level) }, signal));
  return reply.best;
}

/** @type {Map<string, {answer: KalahAnswer, final: boolean}>} */
const answers = new Map();

/**
 * @param {KalahGame} game
 * @param {number} at
 */
const keyOf = (game, at) => JSON.stringify(positionParameters(game, at));

/**
 * @param {KalahGame} game
 * @param {number} at
 */
export const knownAnswer = (game, at) => answers.get(keyOf(game, at))?.answer;

/**
 * A value for every move, from a glance or from longer thought.
 * @param {KalahGame} game
 * @param {number} at
 * @param {typeof GLANCE | typeof THOUGHT} time
 * @param {AbortSignal} signal
 */
export async function fetchAnswer(game, at, time, signal) {
  const known = answers.get(keyOf(game, at));
  if (known && (known.final || time === GLANCE)) return known.answer;
  const query = { game: "kalah", ...positionParameters(game, at), "all-moves": "true", time };
  /** @type {KalahAnswer} */
  const answer = await solve(query, signal);
  const final = time === THOUGHT || answer.moves.every(({ exact }) => exact);
  answers.set(keyOf(game, at), { answer, final });
  return answer;
}
