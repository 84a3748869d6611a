// The database view: a card for each table, with its size, a chart and the chart's figures.
import { Activity, pause } from "../activity.js";
import { showChart } from "../chart.js";
import { byId, html, note, tag } from "../dom.js";
import { rulesParameters } from "../kalah/requests.js";
import { rulesTitle } from "../kalah/wording.js";
import { get } from "../server.js";
import { boardTitle, counted, grouped, size } from "../words.js";
import { positionsByLevel, valuesByLayer, valuesOf } from "./charts.js";

/** @import { KalahTable, Layer, PegTable } from "../types.js" */

/**
 * @typedef {object} Contents
 * @property {string} title
 * @property {string} scope
 * @property {string} address of a game that uses the table
 * @property {string} heading of the chart
 * @property {Record<string, string>} legend what each colour means
 * @property {() => import("../chart.js").Chart} chart
 * @property {string[]} columns
 * @property {(number | null)[][]} rows
 */

const REFRESH_MS = 5000;

/**
 * @param {Layer} layer
 * @param {number} sign
 */
const countWithSign = (layer, sign) =>
  valuesOf(layer).reduce((sum, it) => sum + (Math.sign(it.value) === sign ? it.count : 0), 0);

/**
 * @param {KalahTable} table
 * @returns {Contents}
 */
const kalahContents = ({ rules, stones, layers }) => ({
  title: `Kalah, ${stones === null ? "just begun" : `up to ${counted(stones, "stone")}`}`,
  scope: `${rulesTitle(rules)}. Values leave out the stores.`,
  address: `#kalah?${new URLSearchParams(rulesParameters(rules))}&analysis=on`,
  heading: "Values by layer",
  legend: { south: "The mover gains", level: "Even", north: "The mover loses" },
  chart: () => valuesByLayer(layers),
  columns: ["Stones", "Positions", "Gains", "Even", "Loses"],
  rows: layers.map((layer) =>
    [layer.stones, layer.positions, ...[1, 0, -1].map((sign) => countWithSign(layer, sign))]),
});

/**
 * @param {PegTable} table
 * @returns {Contents}
 */
function pegContents({ board, lattice, kind, start, finish, levels }) {
  const reach = kind === "winning-only" ? "The winning positions" : "Every position";
  const from = start ? `from a start of ${start.match(/x/g)?.length} pegs` : "of the board";
  const place = finish.includes("/") ? "in a pattern" : `at ${finish}`;
  const puzzle = { board, lattice, finish, ...(start && { position: start }) };
  return {
    title: `Peg solitaire, ${boardTitle(board)}`,
    scope: `${reach} ${from}, to finish ${finish === "any" ? "anywhere" : place}.`,
    address: `#peg?${new URLSearchParams(puzzle)}`,
    heading: "Positions by level",
    legend: { level: "All", south: "Winning" },
    chart: () => positionsByLevel(levels),
    columns: ["Pegs", "Positions", "Winning"],
    rows: levels.map(({ pegs, positions, winning }) => [pegs, positions, winning]),
  };
}

/** @param {Contents} contents */
function figures({ heading, legend, chart, columns, rows }) {
  const holder = html("div");
  showChart(holder, chart());
  const keys = Object.entries(legend).map(([kind, text]) => html("li", { class: kind }, text));
  const head = html("tr", {}, ...columns.map((name) => html("th", { scope: "col" }, name)));
  const body = rows.map((row) =>
    html("tr", {}, ...row.map((count) => html("td", {}, count === null ? "?" : grouped(count)))));
  return [
    html("header", {}, html("h4", {}, heading), html("ul", { class: "legend" }, ...keys)),
    holder,
    html("details", {}, html("summary", {}, "Figures"), html("table", {}, head, ...body)),
  ];
}

/** @param {KalahTable | PegTable} table */
function card(table) {
  const contents = table.game === "kalah" ? kalahContents(table) : pegContents(table);
  const { complete, positions, bytes, digest } = table;
  const facts = { Positions: grouped(positions), Size: size(bytes), Digest: digest ?? "none" };
  return html("section", { class: "card" },
    html("header", {},
      html("h3", {}, contents.title),
      complete ? tag("complete", true) : tag("unfinished", false)),
    note(contents.scope, " ", html("a", { href: contents.address }, "Play it")),
    html("dl", { class: "facts" }, ...Object.entries(facts).map(([name, value]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, value)))),
    ...(contents.rows.length ? figures(contents) : []));
}

const emptyCard = () => html("section", { class: "card" },
  html("header", {}, html("h3", {}, "No tables yet")),
  note("Both games work without them, by timed search. A table makes answers instant and proven, ",
    "and is used as soon as it is built:"),
  html("pre", {}, "cairn build kalah --stones 24\ncairn build peg --board english"));

/** @param {(KalahTable | PegTable)[]} tables */
function showTables(tables) {
  const total = (/** @type {"positions" | "bytes"} */ name) =>
    tables.reduce((sum, table) => sum + table[name], 0);
  byId("database-detail").textContent = tables.length
    ? `${counted(total("positions"), "position")} in ${counted(tables.length, "table")}, ` +
      `taking ${size(total("bytes"))}`
    : "The database is empty";
  byId("database-tables").replaceChildren(...(tables.length ? tables.map(card) : [emptyCard()]));
}

const watching = new Activity();

/** @param {AbortSignal} signal */
async function followBuilds(signal) {
  for (let shown = ""; ; await pause(REFRESH_MS, signal)) {
    const { tables } = await get("v1/tables", {}, signal);
    if (JSON.stringify(tables) !== shown) showTables(tables);
    shown = JSON.stringify(tables);
  }
}

/** @type {import("../types.js").View} */
export const databaseView = {
  title: "Database",
  enter: () => watching.start(followBuilds),
  leave: () => watching.stop(),
};
