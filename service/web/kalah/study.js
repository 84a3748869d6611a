// What the solver adds to the position on the Kalah board: the analysis, the review and hints.
import { Activity, isStill } from "../activity.js";
import { byId, find, onClicks } from "../dom.js";
import { speak } from "../messages.js";
import { GLANCE, THOUGHT } from "../server.js";
import { showAnalysis, showAnalysisNote } from "./analysis.js";
import { fetchAnswer, fetchGame, knownAnswer, positionParameters } from "./requests.js";
import { showReview } from "./review.js";
import { spokenValue } from "./wording.js";

/** @import { KalahAnswer, KalahGame, Parameters } from "../types.js" */

/**
 * @typedef {object} StudyHost
 * @property {() => void} changed something was switched on or off
 * @property {(marks: {answer?: KalahAnswer, hint?: number}) => void} mark
 * @property {(at: number) => void} goTo
 * @property {(pits: number[]) => void} follow
 */

export class Study {
  #searching = new Activity();
  #analysing = find("#kalah-analyse", HTMLInputElement);
  #reviewCard = byId("kalah-review-card");
  #host;

  /** @param {StudyHost} host */
  constructor(host) {
    this.#host = host;
    this.#analysing.onchange = host.changed;
    onClicks({ "kalah-review": () => this.#toggleReview() });
  }

  /** @param {Parameters} given */
  read(given) {
    this.#analysing.checked = given.analysis === "on";
    this.#reviewCard.hidden = given.review !== "on";
  }

  get parameters() {
    return {
      analysis: this.#analysing.checked ? "on" : "",
      review: this.#reviewCard.hidden ? "" : "on",
    };
  }

  #toggleReview() {
    this.#reviewCard.hidden = !this.#reviewCard.hidden;
    this.#host.changed();
    this.#reviewCard.scrollIntoView({ block: "nearest", behavior: isStill() ? "auto" : "smooth" });
  }

  /** Stops searching, and leaves the analysis card dimmed, as it is now out of date. */
  stop() {
    this.#searching.stop();
    byId("kalah-review").ariaPressed = String(!this.#reviewCard.hidden);
    byId("kalah-analysis").inert = this.#analysing.checked;
    if (!this.#analysing.checked) showAnalysisNote("Shows each pit's value and the best line.");
    else if (!byId("kalah-analysis").querySelector(".verdict")) showAnalysisNote("Searching…");
  }

  /**
   * A glance at the position, then at the rest of the game, then longer thought on the position.
   * @param {KalahGame} game
   * @param {number} at
   * @param {boolean} hinting
   */
  start(game, at, hinting) {
    this.stop();
    this.#searching.start(async (signal) => {
      const analysing = this.#analysing.checked && !game.states[at].score;
      if (this.#analysing.checked && !analysing) showAnalysisNote("The game is over.");
      if (!this.#reviewCard.hidden) showReview(game, at, this.#host.goTo);
      const hint = hinting ? await this.#advise(game, at, signal) : undefined;
      if (analysing) await this.#analyse(game, at, GLANCE, hint, signal);
      if (!this.#reviewCard.hidden) await this.#review(game, at, signal);
      if (analysing) await this.#analyse(game, at, THOUGHT, hint, signal);
      if (analysing && !this.#reviewCard.hidden) showReview(game, at, this.#host.goTo);
    });
  }

  /**
   * @param {KalahGame} game
   * @param {number} at
   * @param {AbortSignal} signal
   */
  async #advise(game, at, signal) {
    const answer = await fetchAnswer(game, at, GLANCE, signal);
    const hint = answer.best ?? undefined;
    const advice = `Try pit ${hint}: ${spokenValue(answer)}.`;
    byId("kalah-detail").textContent = advice;
    speak(advice);
    this.#host.mark({ hint });
    return hint;
  }

  /**
   * @param {KalahGame} game
   * @param {number} at
   * @param {typeof GLANCE | typeof THOUGHT} time
   * @param {number | undefined} hint
   * @param {AbortSignal} signal
   */
  async #analyse(game, at, time, hint, signal) {
    const answer = await fetchAnswer(game, at, time, signal);
    const moves = answer.line.join();
    const line = await fetchGame({ ...positionParameters(game, at), moves }, signal);
    this.#host.mark({ answer, hint });
    byId("kalah-analysis").inert = false;
    showAnalysis(answer, line, this.#host.follow, time === GLANCE);
  }

  /**
   * Works back from the end, where the proofs are.
   * @param {KalahGame} game
   * @param {number} at
   * @param {AbortSignal} signal
   */
  async #review(game, at, signal) {
    for (let index = game.moves.length; index >= 0; index--) {
      if (game.states[index].score || knownAnswer(game, index)) continue;
      await fetchAnswer(game, index, GLANCE, signal);
      showReview(game, at, this.#host.goTo);
    }
  }
}
