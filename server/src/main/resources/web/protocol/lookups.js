/** @import { Observer } from './observer.js' */
/** @typedef {{text: string, inObservedInstance?: boolean}} Lookup */

const REPEAT_MS = 1000;
/** Keeps a held key under the feed's limit of messages. */
const MIN_PAUSE_MS = 150;
/** An answer is lost with its connection. */
const ANSWER_TIMEOUT_MS = 6000;

/** Repeats several searches, so that their answers stay current. The feed takes one at a time. */
export class Lookups {
  #observer;
  /** @type {Map<string, number>} when each text that is still wanted was last asked for */
  #askedMs = new Map();
  /** @type {string | undefined} */
  #awaited;
  #sentMs = -Infinity;

  /** @param {Observer} observer */
  constructor(observer) {
    this.#observer = observer;
    observer.on('FoundEntities', ({ text }) => text === this.#awaited && (this.#awaited = undefined));
    observer.on('status', () => (this.#awaited = undefined));
  }

  /**
   * Sends the search that has waited longest, if one is due. May be called in every frame.
   * @param {Lookup[]} wanted
   * @param {number} nowMs
   */
  poll(wanted, nowMs) {
    const askedMs = new Map(wanted.map(({ text }) => [text, this.#askedMs.get(text) ?? -Infinity]));
    this.#askedMs = askedMs;
    const waiting = this.#awaited !== undefined && askedMs.has(this.#awaited);
    if (nowMs - this.#sentMs < (waiting ? ANSWER_TIMEOUT_MS : MIN_PAUSE_MS)) return;
    const oldestMs = Math.min(...askedMs.values());
    const next = wanted.find(({ text }) => askedMs.get(text) === oldestMs);
    if (!next || nowMs - oldestMs < REPEAT_MS || !this.#observer.send('FindEntities', next)) return;
    askedMs.set(next.text, nowMs);
    this.#awaited = next.text;
    this.#sentMs = nowMs;
  }
}
