// Light or dark: the system's choice, until the player makes another.
import { byId, onClicks } from "./dom.js";

const KEY = "cairn-theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");

/** @returns {Storage | null} null where the browser forbids it */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

let chosen = storage()?.getItem(KEY);

const isDark = () => (chosen ? chosen === "dark" : systemDark.matches);

function apply() {
  document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
  byId("theme").setAttribute("aria-pressed", String(isDark()));
}

function toggle() {
  chosen = isDark() ? "light" : "dark";
  if (isDark() === systemDark.matches) chosen = "";
  apply();
  storage()?.setItem(KEY, chosen);
}

export function startTheme() {
  onClicks({ theme: toggle });
  systemDark.addEventListener("change", apply);
  apply();
}
