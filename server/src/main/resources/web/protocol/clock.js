const KEPT_SAMPLES = 8;

/** An estimate of the world's clock, from the shortest of the recent round trips. */
export class WorldClock {
  /** @type {{offsetMs: number, roundTripMs: number}[]} */
  #samples = [];
  #best = { offsetMs: 0, roundTripMs: 0 };

  get roundTripMs() {
    return this.#best.roundTripMs;
  }

  nowMs() {
    return performance.now() + this.#best.offsetMs;
  }

  /**
   * @param {number} sentMs when the request left, on the local monotonic clock
   * @param {number} receivedMs when the answer came
   * @param {number} worldTimeMs what it said
   */
  sample(sentMs, receivedMs, worldTimeMs) {
    const roundTripMs = receivedMs - sentMs;
    const offsetMs = worldTimeMs - (sentMs + receivedMs) / 2;
    // Samples that contradict this one are from before a sleep, or from another server.
    const agreeing = this.#samples.filter(
      (old) => Math.abs(old.offsetMs - offsetMs) <= old.roundTripMs + roundTripMs + 2,
    );
    this.#samples = [...agreeing.slice(1 - KEPT_SAMPLES), { offsetMs, roundTripMs }];
    this.#best = this.#samples.reduce((a, b) => (b.roundTripMs < a.roundTripMs ? b : a));
  }
}
