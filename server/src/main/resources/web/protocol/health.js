/** @import { Observer } from './observer.js' */
/** @import { Overview, OverviewEvent } from './schema.js' */

/** The feed reports each second. */
const SILENCE_MS = 3500;
const KEPT_EVENTS = 40;

/** What is wrong with the world's processes: the feed's own word, and the loss of the feed itself. */
export class Health {
  /** @type {Overview | undefined} the latest */
  overview;
  /** @type {OverviewEvent[]} the newest first. They outlast a restart of login, which forgets its own. */
  events = [];

  #nowMs;
  #heardMs = 0;
  #lost = false;

  /**
   * @param {Observer} observer
   * @param {() => number} nowMs
   */
  constructor(observer, nowMs = () => performance.now()) {
    this.#nowMs = nowMs;
    observer.on('Overview', (overview) => {
      this.overview = overview;
      this.#heardMs = nowMs();
      if (this.#lost) this.#note('This page has reached login again', false);
      this.#lost = false;
      this.#merge(overview.events);
    });
    observer.on('status', ({ phase }) => {
      if (phase === 'live' || this.#lost || !this.overview) return;
      this.#lost = true;
      this.#note('This page has lost its link to login', true);
    });
  }

  /** True while nothing is known of any process. */
  get isBlind() {
    return this.#isFeedAway || this.overview?.busDown === true;
  }

  /** True while the feed says that part of the world, or all of it, stands still. */
  get isWorldStale() {
    return !this.#isFeedAway && this.overview?.worldStale === true;
  }

  /** @returns {string[]} a sentence for each thing that is wrong now */
  get troubles() {
    if (!this.#isFeedAway) return this.overview?.troubles ?? [];
    const cause = this.#lost ? 'cannot be reached' : 'does not answer';
    const ageS = Math.round((this.#nowMs() - this.#heardMs) / 1000);
    return [`Login, which reports on the other processes, ${cause}. Its last report is ${ageS} s old.`];
  }

  /**
   * @param {string} name of a role
   * @returns {boolean} true if the feed says that it is silent or down
   */
  isSilent(name) {
    if (this.isBlind || !this.overview) return false;
    const { members, down } = this.overview;
    return [...members, ...down].some((member) => member.name === name && member.silentMs > 0);
  }

  get #isFeedAway() {
    return this.overview !== undefined && (this.#lost || this.#nowMs() - this.#heardMs > SILENCE_MS);
  }

  /**
   * @param {string} text
   * @param {boolean} failure
   */
  #note(text, failure) {
    const timeMs = (this.overview?.worldTimeMs ?? 0) + Math.round(this.#nowMs() - this.#heardMs);
    this.#merge([{ timeMs, text, failure }]);
  }

  /** @param {OverviewEvent[]} events the oldest first */
  #merge(events) {
    const fresh = events.filter((a) => !this.events.some((b) => a.timeMs === b.timeMs && a.text === b.text));
    if (!fresh.length) return;
    this.events = [...fresh.reverse(), ...this.events].sort((a, b) => b.timeMs - a.timeMs).slice(0, KEPT_EVENTS);
  }
}
