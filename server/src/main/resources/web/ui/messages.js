/** @typedef {'news' | 'problem' | 'waiting'} Kind */
/** @typedef {{kind: Kind, text: string, untilMs: number}} Message */

const SHOWN_MS = 6000;
const MAX_SHOWN = 3;

/** What the player is told about its requests and its link. A topic has one message: its latest. */
export class Messages {
  /** @type {Map<string, Message>} the oldest first */
  #byTopic = new Map();

  /**
   * @param {string} topic
   * @param {Kind} kind one that is `waiting` stays until it is replaced or cleared, and the others go by themselves
   * @param {string} text
   */
  show(topic, kind, text) {
    this.#byTopic.delete(topic);
    this.#byTopic.set(topic, { kind, text, untilMs: kind === 'waiting' ? Infinity : performance.now() + SHOWN_MS });
  }

  /** @param {string} topic */
  clear(topic) {
    this.#byTopic.delete(topic);
  }

  get current() {
    for (const [topic, { untilMs }] of this.#byTopic) if (untilMs < performance.now()) this.clear(topic);
    const all = [...this.#byTopic.values()];
    const waiting = all.filter(({ kind }) => kind === 'waiting');
    // A run of news must not hide that the link is down.
    return [
      ...waiting.slice(0, 1),
      ...all.filter((message) => message !== waiting[0]).slice(waiting.length ? 1 - MAX_SHOWN : -MAX_SHOWN),
    ];
  }
}
