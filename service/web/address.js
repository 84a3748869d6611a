// The page's address, such as #kalah?seeds=4&moves=3,6: a view, then the parameters of its game.
import { Refusal } from "./activity.js";
import { find } from "./dom.js";
import { showNotice } from "./messages.js";

/** @import { Parameters } from "./types.js" */

/** @param {string} address from its "#" on */
export function readAddress(address) {
  const [, view = "", query = ""] = /^#(\w*)\??(.*)$/s.exec(address) ?? [];
  return { view, given: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * Records a view's game in the address bar and in the link that leads back to the view.
 * @param {string} view
 * @param {Parameters} parameters those that are empty are left out
 */
export function writeAddress(view, parameters) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  const address = `#${view}?${query}`.replaceAll("%2C", ",").replaceAll("%2F", "/");
  find(`#to-${view}`, HTMLAnchorElement).href = address;
  if (location.hash !== address) history.replaceState(null, "", address);
}

/**
 * @param {Parameters} given
 * @param {string[]} names
 * @returns {Parameters} those of them that were given
 */
export const pick = (given, names) =>
  Object.fromEntries(Object.entries(given).filter(([name]) => names.includes(name)));

/**
 * How many of a game's moves an address has played: all, unless its `at` says fewer.
 * @param {Parameters} given
 * @param {number} moves
 */
export const playedOf = (given, moves) =>
  /^\d+$/.test(given.at ?? "") ? Math.min(Number(given.at), moves) : moves;

/**
 * The parameters for a game's moves, of which the first `at` have been played.
 * @param {(string | number)[]} moves
 * @param {number} at
 */
export const movesAddress = (moves, at) =>
  ({ moves: moves.join(), at: at < moves.length ? String(at) : "" });

/**
 * Opens the game that an address names or, if that is refused, another, and says why.
 * @param {() => Promise<void>} open
 * @param {() => Promise<void>} fallBack
 */
export async function openLink(open, fallBack) {
  try {
    await open();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await fallBack();
    showNotice(`this link cannot be opened: ${error.message}`);
  }
}
