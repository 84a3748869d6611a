// The Kalah view: holds the game, takes the player's moves, and has the engine reply as North.
import { Activity } from "../activity.js";
import { movesAddress, openLink, pick, playedOf, writeAddress } from "../address.js";
import { showPaste, showShare } from "../dialogs.js";
import { byId, enable, onClicks } from "../dom.js";
import { clearNotice, showHeadline, showNotice, speak } from "../messages.js";
import { showMoves } from "../move-list.js";
import { capital } from "../words.js";
import { KalahBoard } from "./board.js";
import { Opponent } from "./opponent.js";
import { extendGame, fetchEngineMove, fetchGame } from "./requests.js";
import { USUAL_SEEDS, pasteTarget, showEditor, showNewGame, startParameters } from "./setup.js";
import { Study } from "./study.js";
import { moveEntries, result, rulesTitle, sowingOf, sowingStory, spokenBoard } from "./wording.js";

/** @import { KalahGame, Parameters, Side } from "../types.js" */

const GAME_PARAMETERS = ["pits", "capture", "end", "seeds", "position", "moves"];
/** @type {Record<string, string>} the button that each key presses */
const SHORTCUTS = { u: "undo", r: "redo", h: "hint", g: "go", a: "analyse" };

export class KalahView {
  title = "Kalah";

  /** @type {KalahGame} has no states until the server has sent a game */
  #game = { rules: { pits: 0, capture: "", end: "" }, moves: [], states: [] };
  /** How many of the game's moves have been played. */
  #at = 0;
  /** @type {"still" | "sowing" | "thinking"} the engine is thinking until its turn is over */
  #phase = "still";

  #acting = new Activity();
  #board = new KalahBoard(byId("kalah-board"), (side, pit) => this.#choose(side, pit));
  #opponent = new Opponent(() => this.#refresh());
  #study = new Study({
    changed: () => this.#refresh(),
    mark: (marks) => this.#board.mark(this.#state, { playable: true, ...marks }),
    goTo: (at) => this.#goTo(at),
    follow: (pits) => this.#follow(pits),
  });

  constructor() {
    const open = this.#open.bind(this);
    onClicks({
      "kalah-new": () => showNewGame(this.#game, (given, signal) => open(given, signal, true)),
      "kalah-undo": () => this.#step(-1),
      "kalah-redo": () => this.#step(1),
      "kalah-hint": () => this.#goTo(this.#at, true),
      "kalah-go": () => this.#play(null),
      "kalah-edit": () => showEditor(this.#game, this.#at, open),
      "kalah-paste": () => this.paste(""),
      "kalah-share": () =>
        showShare("kalah", { ...startParameters(this.#game), moves: this.#game.moves.join() }),
    });
  }

  get #state() {
    return this.#game.states[this.#at];
  }

  /** @param {Parameters} given */
  enter(given) {
    byId("kalah").inert = !this.#state;
    this.#opponent.read(given);
    this.#study.read(given);
    this.#acting.start((signal) => openLink(
      () => this.#open(given, signal),
      async () => (this.#state ? this.#goTo(this.#at) : this.#open({}, signal)),
    ));
  }

  leave() {
    this.#acting.stop();
    this.#study.stop();
  }

  /** @param {string} key */
  press(key) {
    if (!this.#state) return;
    if (/^[1-8]$/.test(key)) this.#choose(this.#state.side, Number(key));
    else if (key === "b") speak(spokenBoard(this.#state));
    else if (key in SHORTCUTS) byId(`kalah-${SHORTCUTS[key]}`).click();
  }

  /** @param {string} text */
  paste(text) {
    if (!this.#state) return;
    showPaste(pasteTarget(this.#game, this.#open.bind(this)), text);
  }

  /**
   * @param {Parameters} given
   * @param {AbortSignal} signal
   * @param {boolean} fresh whether the engine may move at once; else the position waits to be seen
   */
  async #open(given, signal, fresh = false) {
    const start = "position" in given ? {} : { seeds: USUAL_SEEDS };
    this.#game = await fetchGame(Object.assign(start, pick(given, GAME_PARAMETERS)), signal);
    byId("kalah").inert = false;
    this.#goTo(playedOf(given, this.#game.moves.length));
    if (fresh && this.#isEngineTurn(this.#at)) this.#play(null);
  }

  /** @param {number} at */
  #isEngineTurn(at) {
    const { side, score } = this.#game.states[at];
    return this.#opponent.isEngine && side === "north" && !score;
  }

  /**
   * Shows a position of the game at once, and stops whatever was under way.
   * @param {number} at
   * @param {boolean} hinting
   */
  #goTo(at, hinting = false) {
    this.#acting.stop();
    clearNotice();
    [this.#at, this.#phase] = [at, "still"];
    this.#board.show(this.#state);
    this.#refresh(hinting);
  }

  /** @param {number} direction back or forward, to the next position that is the player's */
  #step(direction) {
    let at = this.#at + direction;
    while (this.#isEngineTurn(at) && this.#game.states[at + direction]) at += direction;
    this.#goTo(at);
    speak(spokenBoard(this.#state));
  }

  /** @param {number[]} pits */
  #follow(pits) {
    this.#acting.start(async (signal) => {
      this.#game = await extendGame(this.#game, this.#at, pits, signal);
      this.#goTo(this.#at + pits.length);
    });
  }

  /**
   * @param {Side} side
   * @param {number} pit
   */
  #choose(side, pit) {
    const state = this.#state;
    if (this.#phase === "thinking" || state.score) return;
    if (side !== state.side) showNotice(`it is ${capital(state.side)}'s move`);
    else if (state.sowings.some((sowing) => sowing.pit === pit)) this.#play(pit);
    else if (pit <= this.#game.rules.pits) showNotice(`pit ${pit} is empty`);
  }

  /** @param {number | null} pit null to have the engine choose */
  #play(pit) {
    this.#board.show(this.#state);
    clearNotice();
    this.#phase = pit ? "sowing" : "thinking";
    this.#refresh();
    this.#acting.start(async (signal) => {
      try {
        await this.#playTurns(pit, signal);
      } finally {
        if (!signal.aborted) this.#goTo(this.#at);
      }
    });
  }

  /**
   * Plays one sowing, then any that fall to the engine, which thinks while the stones fly.
   * @param {number | null} first
   * @param {AbortSignal} signal
   */
  async #playTurns(first, signal) {
    let flying = Promise.resolve();
    let chosen = first;
    do {
      const at = this.#at;
      const pit = chosen ?? (await fetchEngineMove(this.#game, at, this.#opponent.level, signal));
      const game = await extendGame(this.#game, at, [pit], signal);
      await flying;
      signal.throwIfAborted();
      [this.#game, this.#at, chosen] = [game, at + 1, null];
      this.#phase = this.#isEngineTurn(at + 1) ? "thinking" : "sowing";
      flying = this.#board.sow(game.states[at], sowingOf(game, at), this.#state, signal);
      speak(sowingStory(game, at));
      this.#refresh();
    } while (this.#phase === "thinking");
    await flying;
  }

  /** @param {boolean} hinting */
  #refresh(hinting = false) {
    const [game, at, state] = [this.#game, this.#at, this.#state];
    const playable = this.#phase !== "thinking" && !state.score;
    this.#board.mark(state, { playable });
    this.#showStatus();
    showMoves(byId("kalah-moves"), moveEntries(game), at, (to) => this.#goTo(to));
    enable("kalah-undo", at > 0);
    enable("kalah-redo", at < game.moves.length);
    enable("kalah-hint", playable);
    enable("kalah-go", playable);
    writeAddress("kalah", {
      ...startParameters(game),
      ...movesAddress(game.moves, at),
      opponent: this.#opponent.parameter,
      ...this.#study.parameters,
    });
    if (this.#phase === "still") this.#study.start(game, at, hinting);
    else this.#study.stop();
  }

  #showStatus() {
    const { side, score } = this.#state;
    const { isEngine, title } = this.#opponent;
    byId("kalah-north").textContent = title;
    byId("kalah-south").textContent = isEngine ? "South · you" : "South";
    byId("kalah").dataset.turn = score ? "" : side;
    byId("kalah-board").ariaBusy = String(this.#phase !== "still");
    const detail = this.#at ? sowingStory(this.#game, this.#at - 1) : rulesTitle(this.#game.rules);
    /** @type {(status: string, mood?: "good" | "busy" | "") => void} */
    const show = (status, mood) => showHeadline("kalah", status, detail, mood);
    if (this.#phase === "thinking") show("The engine's move", "busy");
    else if (score && this.#phase === "sowing") show("The last sowing");
    else if (score) show(result(score, isEngine), score[0] > score[1] ? "good" : "");
    else show(isEngine && side === "south" ? "Your move" : `${capital(side)} to move`);
  }
}
