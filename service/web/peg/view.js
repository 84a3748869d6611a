// The peg solitaire view: holds the game, takes the player's jumps, and shows the solver's verdict.
import { Activity, pause } from "../activity.js";
import { movesAddress, openLink, pick, playedOf, writeAddress } from "../address.js";
import { showPaste, showShare } from "../dialogs.js";
import { byId, enable, find, onClicks } from "../dom.js";
import { clearNotice, showHeadline, showNotice, speak } from "../messages.js";
import { showMoves } from "../move-list.js";
import { GLANCE, THOUGHT } from "../server.js";
import { counted } from "../words.js";
import { showAnalysisNote, showJumps, showProof } from "./analysis.js";
import {
  fetchAnswer, fetchBestLine, fetchLastWinning, knownAnswer, knownJumpVerdicts, knownVerdict,
} from "./answers.js";
import { PegBoard } from "./board.js";
import { extendGame, fetchGame, startParameters } from "./requests.js";
import { Setup, pasteTarget } from "./setup.js";
import { situation, spokenBoard, status } from "./wording.js";

/** @import { Jump, Parameters, PegGame } from "../types.js" */

const GAME_PARAMETERS = [
  "board", "lattice", "position", "vacate", "pegs", "finish", "moves", "numbering", "peg-char",
];
/** @type {Record<string, string>} the button that each key presses */
const SHORTCUTS = { u: "undo", r: "redo", h: "hint", s: "solve", a: "analyse" };
const SOLUTION_STEP_MS = 520;

export class PegView {
  title = "Peg solitaire";

  /** @type {PegGame} has no states until the server has sent a game */
  #game = { board: "", lattice: "", holes: [], goal: [], moves: [], states: [] };
  /** How many of the game's jumps have been played. */
  #at = 0;
  #selected = "";
  #hint = "";
  #solving = false;
  #searching = false;

  #acting = new Activity();
  #judging = new Activity();
  #analysing = find("#peg-analyse", HTMLInputElement);
  #board = new PegBoard(byId("peg-board"), {
    choose: (hole) => this.#choose(hole),
    select: (hole) => this.#select(hole),
    drop: (from, to) => this.#play(`${from}-${to}`, true),
  });
  #setup = new Setup({
    current: () => ({ game: this.#game, pegs: this.#state.pegs }),
    begin: (given) => this.#acting.start((signal) => this.#open(given, signal)),
    clear: () => {
      this.#game = { ...this.#game, moves: [], states: [{ pegs: [], jumps: [], solved: false }] };
      this.#goTo(0);
    },
    changed: () => this.#goTo(this.#at),
  });

  constructor() {
    this.#analysing.onchange = () => this.#refresh();
    onClicks({
      "peg-restart": () => this.#goTo(0),
      "peg-undo": () => this.#goTo(this.#at - 1),
      "peg-redo": () => this.#play(this.#game.moves[this.#at]),
      "peg-hint": () => this.#act((signal) => this.#advise(signal)),
      "peg-solve": () =>
        this.#solving ? this.#goTo(this.#at) : this.#act((signal) => this.#playOut(signal)),
      "peg-rescue": () => this.#act((signal) => this.#rescue(signal)),
      "peg-paste": () => this.paste(""),
      "peg-share": () =>
        showShare("peg", { ...startParameters(this.#game), moves: this.#game.moves.join() }),
    });
  }

  get #state() {
    return this.#game.states[this.#at];
  }

  /** @param {Parameters} given */
  enter(given) {
    byId("peg").inert = !this.#state;
    this.#analysing.checked = given.analysis !== "off";
    this.#setup.use("play");
    this.#acting.start((signal) => openLink(
      () => this.#open(given, signal),
      async () => (this.#state ? this.#goTo(this.#at) : this.#open({}, signal)),
    ));
  }

  leave() {
    this.#acting.stop();
    this.#judging.stop();
  }

  /** @param {string} key */
  press(key) {
    if (!this.#state) return;
    if (key === "escape") this.#select("");
    else if (key === "b") speak(spokenBoard(this.#game, this.#state));
    else if (key in SHORTCUTS) byId(`peg-${SHORTCUTS[key]}`).click();
  }

  /** @param {string} text */
  paste(text) {
    if (!this.#state) return;
    showPaste(pasteTarget(this.#game, this.#open.bind(this)), text);
  }

  /**
   * @param {Parameters} given
   * @param {AbortSignal} signal
   */
  async #open(given, signal) {
    await this.#setup.load(signal);
    this.#game = await fetchGame(pick(given, GAME_PARAMETERS), signal);
    byId("peg").inert = false;
    this.#goTo(playedOf(given, this.#game.moves.length));
  }

  /** @param {number} at the position to show at once, stopping whatever was under way */
  #goTo(at) {
    this.#acting.stop();
    this.#solving = false;
    this.#arrive(at);
  }

  /** @param {number} at */
  #arrive(at) {
    clearNotice();
    [this.#at, this.#selected, this.#hint] = [at, "", ""];
    const game = this.#game;
    const entries = game.moves.map((text, index) =>
      ({ text, label: `Jump ${index + 1}: ${text}`, kind: "" }));
    showMoves(byId("peg-moves"), entries, at, (to) => this.#goTo(to));
    this.#setup.show(game);
    this.#judge();
  }

  /** Asks about the position: a glance first, then longer thought if that left anything open. */
  #judge() {
    const [game, at, { jumps, solved }] = [this.#game, this.#at, this.#state];
    this.#searching = jumps.length > 0 && !solved && !this.#solving;
    this.#refresh();
    this.#judging.start(async (signal) => {
      if (!this.#searching) return;
      await fetchAnswer(game, at, GLANCE, signal);
      signal.throwIfAborted();
      this.#refresh();
      await fetchAnswer(game, at, THOUGHT, signal);
      signal.throwIfAborted();
      this.#searching = false;
      this.#refresh();
    });
  }

  /** @param {(signal: AbortSignal) => Promise<void>} work for the player, which ends any solving */
  #act(work) {
    this.#setup.use("play");
    if (this.#solving) this.#goTo(this.#at);
    this.#acting.start(work);
  }

  /** @param {string} hole */
  #select(hole) {
    this.#selected = hole;
    this.#showBoard();
  }

  /** @param {string} hole */
  #choose(hole) {
    const { pegs, jumps } = this.#state;
    const arrivals = jumps.filter(({ to }) => to === hole);
    clearNotice();
    if (this.#setup.tool !== "play") this.#setup.apply(hole);
    else if (hole === this.#selected) this.#select("");
    else if (jumps.some(({ from }) => from === hole)) this.#select(hole);
    else if (pegs.includes(hole)) showNotice(`the peg at ${hole} has nowhere to go`);
    else if (this.#selected) this.#play(`${this.#selected}-${hole}`);
    else if (arrivals.length === 1) this.#play(arrivals[0].name);
    else showNotice(`there is no peg at ${hole}; choose a peg first`);
  }

  /**
   * @param {string} name of a jump; if it is illegal, the server says why
   * @param {boolean} dragged
   */
  #play(name, dragged = false) {
    this.#act(async (signal) => {
      this.#game = await extendGame(this.#game, this.#at, [name], signal);
      this.#advance(dragged);
    });
  }

  /** @param {boolean} dragged */
  #advance(dragged) {
    const played = this.#game.moves[this.#at];
    const jump = /** @type {Jump} */ (this.#state.jumps.find(({ name }) => name === played));
    speak(`${jump.from} to ${jump.to}; ${counted(this.#state.pegs.length - 1, "peg")} left.`);
    this.#arrive(this.#at + 1);
    this.#board.animate(jump, dragged);
  }

  /** @param {AbortSignal} signal */
  async #advise(signal) {
    [this.#hint] = await fetchBestLine(this.#game, this.#at, signal);
    this.#selected = "";
    this.#refresh();
    speak(`Try ${this.#hint.replace("-", " to ")}.`);
  }

  /** @param {AbortSignal} signal */
  async #playOut(signal) {
    const line = await fetchBestLine(this.#game, this.#at, signal);
    this.#game = await extendGame(this.#game, this.#at, line, signal);
    for (let left = line.length; left > 0; left--) {
      this.#solving = left > 1;
      this.#advance(false);
      await pause(SOLUTION_STEP_MS, signal);
    }
  }

  /** @param {AbortSignal} signal */
  async #rescue(signal) {
    const at = await fetchLastWinning(this.#game, this.#at, signal);
    const undone = this.#game.moves[at];
    this.#goTo(Math.max(at, 0));
    byId("peg-hint").focus();
    if (at < 0) showNotice("no position of this game was found to win, not even the first");
    else speak(`Back to before ${undone}.`);
  }

  #showBoard() {
    const playing = this.#setup.tool === "play";
    const shown = playing && this.#analysing.checked;
    this.#board.show(this.#game, this.#state, {
      playing,
      selected: this.#selected,
      hint: this.#hint,
      verdicts: shown && !this.#solving ? knownJumpVerdicts(this.#game, this.#at) : new Map(),
      weights: shown ? knownAnswer(this.#game, this.#at)?.proof?.weights : undefined,
    });
  }

  #showAnalysis() {
    const answer = knownAnswer(this.#game, this.#at);
    if (!this.#analysing.checked) showAnalysisNote("Marks the jumps that still reach the goal.");
    else if (this.#solving) showAnalysisNote("Playing it out…");
    else if (!answer) showAnalysisNote(this.#searching ? "Searching…" : "Nothing is left to play.");
    else if (answer.proof) showProof(answer, answer.proof, (hole) => this.#setup.vacate(hole));
    else showJumps(knownJumpVerdicts(this.#game, this.#at), answer, (jump) => this.#play(jump));
  }

  #refresh() {
    const [game, at, state] = [this.#game, this.#at, this.#state];
    const solvable = knownVerdict(game, at) ?? (this.#searching ? undefined : null);
    const [headline, mood] = status(state, solvable, at > 0);
    showHeadline("peg", headline, this.#hint ? `Try ${this.#hint}.` : situation(game, state), mood);
    this.#showBoard();
    this.#showAnalysis();
    byId("peg-analysis").ariaBusy = String(this.#searching);
    enable("peg-restart", at > 0);
    enable("peg-undo", at > 0);
    enable("peg-redo", at < game.moves.length);
    for (const id of ["peg-hint", "peg-solve"]) enable(id, state.jumps.length > 0 && !state.solved);
    const solve = byId("peg-solve");
    solve.textContent = this.#solving ? "Stop" : solvable === false ? "Play out" : "Solve";
    solve.classList.toggle("primary", solvable !== false);
    byId("peg-rescue").hidden = solvable !== false || at === 0 || this.#solving;
    writeAddress("peg", {
      ...startParameters(game),
      ...movesAddress(game.moves, at),
      analysis: this.#analysing.checked ? "" : "off",
    });
  }
}
