// Where each place of a Kalah board is drawn, and what it is called. South has the lower row.
import { capital } from "../words.js";

/** @import { KalahState, Side } from "../types.js" */

/**
 * @param {number} place
 * @param {number} pits a side
 * @returns {{side: Side, pit: number}} pit 0 is the store
 */
export const identify = (place, pits) =>
  ({ side: place > pits ? "north" : "south", pit: (place + 1) % (pits + 1) });

/**
 * @param {Side} side
 * @param {number} pit from 1, or 0 for the store
 * @param {number} pits
 */
export const placeOf = (side, pit, pits) =>
  (side === "north" ? pits + 1 : 0) + (pit ? pit - 1 : pits);

/**
 * @param {number} place
 * @param {number} pits
 */
export function placeName(place, pits) {
  const { side, pit } = identify(place, pits);
  return `${capital(side)} ${pit ? `pit ${pit}` : "store"}`;
}

/**
 * A place's cell in a grid of two rows, with a store at each end.
 * @param {number} place
 * @param {number} pits
 */
export function gridArea(place, pits) {
  const { side, pit } = identify(place, pits);
  if (!pit) return `1 / ${side === "south" ? pits + 2 : 1} / 3`;
  return side === "south" ? `2 / ${pit + 1}` : `1 / ${pits + 2 - pit}`;
}

/** @param {KalahState} state */
export const pitsOf = (state) => state.places.length / 2 - 1;

/**
 * The stones to draw: once the game is over, all are in the stores.
 * @param {KalahState} state
 */
export function shownPlaces(state) {
  return state.score?.flatMap((score) => [...Array(pitsOf(state)).fill(0), score]) ?? state.places;
}
