// A game's moves as a row of buttons, each of which goes to the position after it.
import { button, html, note, refill } from "./dom.js";

/** @typedef {{text: string, label: string, kind: string}} Entry */

/**
 * @param {Entry} entry
 * @param {() => void} action
 * @param {boolean} current
 */
export const moveButton = ({ text, label, kind }, action, current = false) =>
  html("li", {}, button(
    { class: kind, title: label, "aria-label": label, "aria-current": current && "step" },
    action,
    text,
  ));

/**
 * @param {HTMLElement} list
 * @param {Entry[]} entries
 * @param {number} at how many of them have been played
 * @param {(at: number) => void} goTo
 */
export function showMoves(list, entries, at, goTo) {
  if (entries.length === 0) {
    refill(list, html("li", {}, note("No moves yet.")));
    return;
  }
  const all = [{ text: "Start", label: "Start", kind: "" }, ...entries];
  const items = all.map((entry, index) => moveButton(entry, () => goTo(index), index === at));
  refill(list, ...items);
  list.scrollTop = items[at].offsetTop - list.clientHeight / 2;
}
