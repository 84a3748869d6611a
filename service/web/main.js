// Starts the page: shows the view that the address names, and hands it keys and pasted text.
import { readAddress } from "./address.js";
import { databaseView } from "./database/view.js";
import { byId } from "./dom.js";
import { KalahView } from "./kalah/view.js";
import { clearNotice } from "./messages.js";
import { PegView } from "./peg/view.js";
import { startTheme } from "./theme.js";

/** @type {Map<string, import("./types.js").View>} */
const views = new Map(
  Object.entries({ kalah: new KalahView(), peg: new PegView(), database: databaseView }),
);

/** @type {import("./types.js").View | undefined} */
let current;

function followAddress() {
  const { view, given } = readAddress(location.hash);
  const name = views.has(view) ? view : "kalah";
  current?.leave();
  clearNotice();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  for (const each of views.keys()) {
    byId(each).hidden = each !== name;
    byId(`to-${each}`).ariaCurrent = each === name ? "page" : null;
  }
  current = views.get(name);
  document.title = `${current?.title} · Cairn`;
  current?.enter(given);
}

/** @param {Event} event */
const isTyping = ({ target }) =>
  target instanceof Element && target.closest("dialog[open], select, [type=number]") !== null;

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (isTyping(event) || event.altKey) return;
  const key = event.key.toLowerCase();
  if (!event.ctrlKey && !event.metaKey) current?.press?.(key);
  else if (key === "z") current?.press?.(event.shiftKey ? "r" : "u");
}

/** @param {ClipboardEvent} event */
function onPaste(event) {
  const text = event.clipboardData?.getData("text");
  if (isTyping(event) || !text) return;
  event.preventDefault();
  current?.paste?.(text);
}

startTheme();
addEventListener("hashchange", followAddress);
addEventListener("keydown", onKey);
addEventListener("paste", onPaste);
followAddress();
