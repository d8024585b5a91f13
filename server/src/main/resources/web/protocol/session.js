import { Connection, Refused } from './connection.js';
import { hmacSha256 } from './hmac.js';

/** @import { Account } from './account.js' */
/** @import { FrameReceiver } from './codec.js' */
/** @import { Frames, QueuePlace, Reason } from './schema.js' */

/**
 * @typedef {object} Server
 * @property {string} url of the web port that serves login, such as `ws://localhost:5080`
 * @property {(host: string, webPort: number) => string} proxyUrl the same for a proxy; an empty host means login's
 * @property {string} botKey which is proved, and never sent; empty if there is none
 * @property {Account} [operator] whom spectators and observers sign in as
 * @property {string} [masterUrl] of a master that runs alone
 * @property {string} [worldId] by which that master knows the world
 */

/** @typedef {{phase: 'connecting' | 'queued' | 'live' | 'retrying' | 'ended', cause?: Refused, queue?: QueuePlace}} Status */
/** @typedef {Frames & {status: Status}} Events */

/** @type {Reason[]} */
const PASSING = ['LINK_LOST', 'SHUTDOWN', 'SILENCE', 'SLOW_READER', 'UNAVAILABLE', 'HANDSHAKE_TIMEOUT', 'BAD_TICKET'];
const MAX_PAUSE_MS = 3000;

/** A connection that comes back after passing trouble. Listeners outlast each socket. */
export class Session {
  /** @type {Status} */
  status = { phase: 'connecting' };

  /** @type {Map<string, ((event: any) => void)[]>} */
  #listeners = new Map();
  /** @type {Connection | undefined} */
  #connection;
  #stopped = false;

  /** @param {Server} server */
  constructor(server) {
    this.server = server;
    this.on('QueuePlace', (queue) => this.#report({ phase: 'queued', queue }));
  }

  get live() {
    return this.status.phase === 'live';
  }

  /** Grows whenever anything comes on the present connection. */
  get receivedCount() {
    return this.#connection?.receivedCount ?? 0;
  }

  /**
   * Hears every message of a type, or `status`.
   * @template {keyof Events} T
   * @param {T} type
   * @param {(event: Events[T]) => void} listener
   */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  /**
   * @template {keyof Frames} T
   * @param {T} type
   * @param {Partial<Frames[T]>} message
   * @returns {boolean} false, with nothing sent, unless the session is live
   */
  send(type, message) {
    if (this.live) this.#connection?.send(type, message);
    return this.live;
  }

  /**
   * Calls {@link run}, and resolves once the session is live. It rejects with a {@link Refused} if it ends first.
   * @returns {Promise<void>}
   */
  start() {
    return new Promise((resolve, reject) => {
      this.on('status', ({ phase }) => phase === 'live' && resolve());
      this.run().then(() => reject(this.status.cause ?? new Refused('LOGGED_OUT', '')), reject);
    });
  }

  /** Resolves when the session was stopped, or refused for good. */
  async run() {
    if (!this.#stopped) this.status = { phase: 'connecting' };
    for (let failures = 0; !this.#stopped; failures++) {
      const startedMs = performance.now();
      const cause = await this.#connectOnce();
      this.#connection?.close();
      if (this.#stopped) return;
      const passing = PASSING.includes(cause.reason);
      this.#report({ phase: passing ? 'retrying' : 'ended', cause });
      if (!passing) return;
      // After a connection that lasted, come back at once: the tab may only have been frozen.
      if (performance.now() - startedMs > 2000) failures = 0;
      const pauseMs = Math.min(MAX_PAUSE_MS, 100 * (2 ** failures - 1)) * (0.5 + Math.random() / 2);
      if (pauseMs) await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }

  stop() {
    this.#stopped = true;
    this.#connection?.close();
    this.#report({ phase: 'ended' });
  }

  /**
   * Ends the link in order to come back at once.
   * @protected
   */
  reconnect() {
    this.#connection?.close(new Refused('LINK_LOST', 'moving to another proxy'));
  }

  /**
   * Gets in, by way of {@link dial}.
   * @protected
   * @abstract
   * @returns {Promise<Connection>}
   */
  handshake() {
    throw new TypeError('a kind of session must define its handshake');
  }

  /**
   * Opens a connection in place of the last one.
   * @protected
   * @param {string} url
   * @param {FrameReceiver['onPerception']} [onPerception]
   */
  dial(url, onPerception) {
    if (this.#stopped) throw new Refused('LOGGED_OUT', '');
    this.#connection?.close();
    this.#connection = new Connection(url, { onPerception, onMessage: (type, message) => this.#emit(type, message) });
    return this.#connection;
  }

  /**
   * @protected
   * @param {Account} [account]
   */
  async tokenOf(account) {
    return account ? account.token(this.server, (url) => this.dial(url)) : '';
  }

  /**
   * Call it before anything else is sent on the connection.
   * @protected
   * @param {Connection} connection
   * @returns {Promise<{botKeyProof?: Uint8Array}>} what to add to the first request
   */
  async proveKey(connection) {
    const key = this.server.botKey;
    if (!key) return {};
    const { nonce } = await connection.ask('ChallengeRequest', {}, 'Challenge');
    return { botKeyProof: hmacSha256(new TextEncoder().encode(key), nonce) };
  }

  async #connectOnce() {
    try {
      const connection = await this.handshake();
      if (!this.#stopped) this.#report({ phase: 'live' });
      return await connection.ended;
    } catch (error) {
      if (error instanceof Refused) return error;
      throw error;
    }
  }

  /** @param {Status} status */
  #report(status) {
    this.status = status;
    this.#emit('status', status);
  }

  /**
   * @param {string} type
   * @param {unknown} event
   */
  #emit(type, event) {
    this.#listeners.get(type)?.forEach((listener) => listener(event));
  }
}
