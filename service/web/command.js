// Games as text: what people paste, and the `cairn analyse` command that the page offers.
import { Refusal } from "./activity.js";
import { readAddress } from "./address.js";

/** @import { Parameters } from "./types.js" */

/** The options of the games' commands that take no value. */
const FLAGS = [
  "all", "all-moves", "all-starts", "dry-run", "fewest-moves", "fewest-pegs", "insecure", "json",
  "jump-bounds", "plain", "quiet", "stats", "trace", "winning-only",
];
const FILE_OPTION = "file";

/** @param {string} line split as a shell would, at blanks outside quotes */
function wordsOf(line) {
  const words = line.replace(/\\\r?\n/g, " ").match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
}

/** @param {string} line options, and the words of a position */
function readOptions(line) {
  /** @type {Parameters} */
  const given = {};
  const loose = [];
  const words = wordsOf(line);
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, name, value] = /^--([a-z-]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (name && !FLAGS.includes(name)) given[name] = value ?? words.shift() ?? "";
    else if (!name && word !== "--") loose.push(word);
  }
  if (FILE_OPTION in given) throw new Refusal("the page reads no files; paste the drawing itself");
  return loose.length ? { ...given, position: loose.join(" ") } : given;
}

/**
 * Reads a link or a command. Anything else is null, and is for the server to read as a position.
 * @param {string} text
 * @returns {{view: string, given: Parameters} | null} the view is empty if the text names no game
 */
export function readPasted(text) {
  const link = /^\s*(?:https?:\S*?)?(#(?:kalah|peg)\b\S*)\s*$/.exec(text);
  if (link) return readAddress(link[1]);
  const command = /\bcairn\b.*?\s(kalah|peg)\b(.*)$/s.exec(text.replace(/^.*\n(?=.*cairn )/s, ""));
  if (command) return { view: command[1], given: readOptions(command[2]) };
  return /(^|\s)--[a-z]{3}/.test(text) ? { view: "", given: readOptions(text) } : null;
}

/**
 * @param {string} game
 * @param {Parameters} parameters as the server wrote them, so none holds a quote
 */
export function writeCommand(game, parameters) {
  const words = Object.entries(parameters)
    .filter(([, value]) => value)
    .map(([name, value]) => (name === "position" ? `'${value}'` : `--${name} ${value}`));
  return ["cairn analyse", game, ...words].join(" ");
}
