// Work that takes time and can be cut short: a request, a search, an animation.
import { showNotice } from "./messages.js";

/** A refusal whose message is meant for the player. */
export class Refusal extends Error {}

/** Runs one piece of work at a time. Starting another stops the one before. */
export class Activity {
  #controller = new AbortController();

  stop() {
    this.#controller.abort();
  }

  /**
   * The work ends quietly if it is stopped, and with a notice if it is refused.
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  async start(work) {
    this.stop();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      showNotice(error.message);
    }
  }
}

/**
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal?.throwIfAborted();
}

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Whether the player has asked for no animation, or cannot see it. */
export const isStill = () => stillness.matches || document.hidden;
