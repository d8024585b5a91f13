import { decodeFrames, encodeFrame } from './codec.js';

/** @import { FrameReceiver } from './codec.js' */
/** @import { Frames, Reason } from './schema.js' */

const ANSWER_TIMEOUT_MS = 15_000;

/** Why a connection or a request ended. */
export class Refused extends Error {
  /**
   * @param {Reason} reason
   * @param {string} text
   */
  constructor(reason, text) {
    super(text || reason.toLowerCase().replaceAll('_', ' '));
    this.reason = reason;
  }
}

/** One WebSocket that carries frames. */
export class Connection {
  /** How many WebSocket messages have come. */
  receivedCount = 0;

  #socket;
  #silentBeats = 0;
  /** @type {Uint8Array[]} sent before the socket opened */
  #early = [];
  /** @type {{type: string, resolve: (message: any) => void, reject: (cause: Refused) => void} | undefined} */
  #asked;
  /** @type {(cause: Refused) => void} */
  #onEnded = () => {};
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #heartbeat;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #deadline;
  /** @type {Refused | undefined} */
  #cause;

  /** @type {Promise<Refused>} */
  ended = new Promise((resolve) => (this.#onEnded = resolve));

  /**
   * @param {string} url
   * @param {Partial<FrameReceiver>} [receiver]
   */
  constructor(url, receiver = {}) {
    /** @type {FrameReceiver} */
    const dispatcher = {
      onPerception: (input, end) => receiver.onPerception?.(input, end),
      onMessage: (type, message) => {
        receiver.onMessage?.(type, message);
        if (type === 'Goodbye') this.close(new Refused(message.reason, message.text));
        else if (type === 'QueuePlace') this.#renewDeadline();
        else if (type === 'Refusal') this.#asked?.reject(new Refused(message.reason, message.text));
        else if (type === this.#asked?.type) this.#asked.resolve(message);
      },
    };
    if (typeof WebSocket === 'undefined')
      throw new TypeError(
        'there is no WebSocket here: use Node.js 22, or start Node.js 20 with --experimental-websocket',
      );
    this.#socket = new WebSocket(url);
    this.#socket.binaryType = 'arraybuffer';
    this.#socket.onopen = () => this.#early.splice(0).forEach((frame) => this.#socket.send(frame));
    this.#socket.onclose = () => this.close();
    this.#socket.onmessage = ({ data }) => {
      this.#silentBeats = 0;
      this.receivedCount++;
      try {
        decodeFrames(data, dispatcher);
      } catch (error) {
        this.close(new Refused('BAD_FRAME', `the server sent something that this client cannot read: ${error}`));
        throw error;
      }
    };
  }

  /**
   * Does nothing once the connection has ended.
   * @template {keyof Frames} T
   * @param {T} type
   * @param {Partial<Frames[T]>} message
   */
  send(type, message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(encodeFrame(type, message));
    else if (this.#socket.readyState === WebSocket.CONNECTING) this.#early.push(encodeFrame(type, message));
  }

  /**
   * Sends a request, one at a time, and waits for its answer. Rejects with a {@link Refused}.
   * @template {keyof Frames} T
   * @template {keyof Frames} A
   * @param {T} type
   * @param {Partial<Frames[T]>} message
   * @param {A} answerType
   * @returns {Promise<Frames[A]>}
   */
  ask(type, message, answerType) {
    if (this.#cause) return Promise.reject(this.#cause);
    this.#renewDeadline();
    this.send(type, message);
    return new Promise((resolve, reject) => (this.#asked = { type: answerType, resolve, reject })).finally(() =>
      clearTimeout(this.#deadline),
    );
  }

  #renewDeadline() {
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(
      () => this.close(new Refused('SILENCE', 'the server does not answer')),
      ANSWER_TIMEOUT_MS,
    );
  }

  /**
   * Ends the connection after three beats without a frame. Beats are counted rather than timed, so
   * that a tab that was frozen reads what is waiting before it judges the server.
   * @param {number} periodMs
   * @param {() => void} onBeat
   */
  keepAlive(periodMs, onBeat) {
    if (this.#cause) return;
    this.#heartbeat = setInterval(() => {
      if (++this.#silentBeats > 3) this.close(new Refused('SILENCE', 'the server does not answer'));
      else onBeat();
    }, periodMs);
  }

  close(cause = new Refused('LINK_LOST', 'the server cannot be reached')) {
    this.#cause ??= cause;
    clearInterval(this.#heartbeat);
    this.#socket.onmessage = null;
    this.#socket.close();
    this.#asked?.reject(this.#cause);
    this.#onEnded(this.#cause);
  }
}
