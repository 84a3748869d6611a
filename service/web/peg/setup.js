// The puzzle card: the named boards, the classic problems, and the tools that alter a puzzle.
import { byId, find, html, onClicks } from "../dom.js";
import { get } from "../server.js";
import { boardTitle } from "../words.js";
import { boardParameters, startParameters } from "./requests.js";

/** @import { NamedBoard, Parameters, PegGame } from "../types.js" */

/** The classic problems of the English board. Each finishes in the centre. */
const PROBLEMS = {
  "Central game": { vacate: "d4" },
  Cross: { pegs: "d2,c3,d3,e3,d4,d5" },
  Plus: { pegs: "d2,d3,b4,c4,d4,e4,f4,d5,d6" },
  Fireplace: { pegs: "c1,d1,e1,c2,d2,e2,c3,d3,e3,c4,e4" },
  Pyramid: { pegs: "d2,c3,d3,e3,b4,c4,d4,e4,f4,a5,b5,c5,d5,e5,f5,g5" },
};

/** @type {Record<string, string>} */
const TOOL_NOTES = {
  play: "Drag a peg over its neighbour, or choose it and then where it lands.",
  vacancy: "Choose the one hole that starts empty.",
  goal: "Choose the hole that the last peg must finish in.",
  edit: "Choose holes to add or remove pegs, then go back to Play.",
};

/** @param {Parameters} parameters */
const keyOf = (parameters) => String(new URLSearchParams(Object.entries(parameters).sort()));

/**
 * @param {string} title
 * @param {Parameters} parameters
 */
const option = (title, parameters) => html("option", { value: keyOf(parameters) }, title);

/**
 * @param {PegGame} game
 * @param {import("../dialogs.js").Submit} open
 * @returns {import("../dialogs.js").PasteTarget}
 */
export const pasteTarget = (game, open) => ({
  view: "peg",
  examples: { start: "A drawing, with x for a peg and . for a hole", moves: "d2-d4,f3-d3" },
  isMoves: (text) => /^\s*[a-z]?\d+-[a-z]?\d/i.test(text),
  rules: boardParameters(game),
  start: startParameters(game),
  open,
});

/**
 * @typedef {object} SetupHost
 * @property {() => {game: PegGame, pegs: string[]}} current the game, and the pegs on show
 * @property {(parameters: Parameters) => void} begin
 * @property {() => void} clear
 * @property {() => void} changed the tool has changed
 */

export class Setup {
  #puzzles = find("#peg-puzzle", HTMLSelectElement);
  #own = html("option", { value: "", disabled: true, hidden: true });
  #host;
  tool = "play";

  /** @param {SetupHost} host */
  constructor(host) {
    this.#host = host;
    this.#puzzles.onchange = () => {
      this.use("play");
      host.begin(Object.fromEntries(new URLSearchParams(this.#puzzles.value)));
    };
    byId("peg-tools").onchange = () => {
      this.use(find("#peg-tools :checked", HTMLInputElement).value);
      host.changed();
    };
    onClicks({
      "peg-anywhere": () => this.#setGoal("any"),
      "peg-clear": host.clear,
      "peg-fill": () => this.#setPegs(() => true),
    });
  }

  /** @param {AbortSignal} signal */
  async load(signal) {
    if (this.#puzzles.length > 0) return;
    /** @type {{boards: NamedBoard[]}} */
    const { boards } = await get("page/peg/boards", {}, signal);
    const named = boards.map(({ name: board, holes, vacancy: vacate }) =>
      option(`${boardTitle(board)}, ${holes} holes`, { board, vacate, finish: "any" }),
    );
    const problems = Object.entries(PROBLEMS).map(([title, start]) =>
      option(title, { board: "english", finish: "d4", ...start }),
    );
    this.#puzzles.replaceChildren(
      this.#own,
      html("optgroup", { label: "Boards" }, ...named),
      html("optgroup", { label: "English problems" }, ...problems),
    );
  }

  /** @param {PegGame} game */
  show(game) {
    this.#own.textContent = `${boardTitle(game.board)}, your own`;
    this.#puzzles.value = keyOf(startParameters(game));
    if (this.#puzzles.selectedIndex < 0) this.#own.selected = true;
  }

  /** @param {string} tool */
  use(tool) {
    this.tool = tool;
    find(`#peg-tools [value=${tool}]`, HTMLInputElement).checked = true;
    byId("peg-board").dataset.tool = tool;
    byId("peg-tool-note").textContent = TOOL_NOTES[tool];
    byId("peg-anywhere").hidden = tool !== "goal";
    byId("peg-clear").hidden = byId("peg-fill").hidden = tool !== "edit";
  }

  /** @param {string} hole to use the current tool on */
  apply(hole) {
    const { pegs } = this.#host.current();
    if (this.tool === "vacancy") this.vacate(hole);
    else if (this.tool === "goal") this.#setGoal(hole);
    else this.#setPegs((name) => pegs.includes(name) !== (name === hole));
  }

  /** @param {string} hole */
  vacate(hole) {
    this.use("play");
    this.#setPegs((name) => name !== hole);
  }

  /** @param {(hole: string) => boolean} hasPeg */
  #setPegs(hasPeg) {
    const { game } = this.#host.current();
    const pegs = game.holes.map(({ name }) => name).filter(hasPeg);
    if (pegs.length) this.#host.begin(startParameters(game, pegs));
    else this.#host.clear();
  }

  /** @param {string} finish the jumps made so far are kept */
  #setGoal(finish) {
    const { game, pegs } = this.#host.current();
    const moves = game.moves.slice(0, game.states[0].pegs.length - pegs.length).join();
    this.use("play");
    this.#host.begin({ ...startParameters(game), finish, moves });
  }
}
