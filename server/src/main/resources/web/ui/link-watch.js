/** @import { Player } from '../protocol/player.js' */
/** @import { Messages } from './messages.js' */

const BEAT_MS = 500;
/** A running character is soon far from where the world has it, while one that stands loses nothing. */
const BEATS_TO_PING = { moving: 2, standing: 12 };
const BEATS_TO_ANSWER = 4;

/**
 * Says when the link is lost, or has gone silent. A session takes some 20 s to give up a silent link, and
 * this notices within 3 s of running. Beats are counted rather than timed, so a frozen tab is no silence.
 */
export class LinkWatch {
  isSilent = false;

  #player;
  #messages;
  #onSilence;
  #received = 0;
  #quietBeats = 0;
  /** @type {number | undefined} */
  #pingedAtBeat;

  /**
   * @param {Player} player
   * @param {Messages} messages
   * @param {() => void} onSilence
   */
  constructor(player, messages, onSilence) {
    this.#player = player;
    this.#messages = messages;
    this.#onSilence = onSilence;
    const timer = setInterval(() => player.live && this.#beat(), BEAT_MS);
    player.on('status', ({ phase, cause }) => {
      this.#startOver();
      if (phase === 'ended') clearInterval(timer);
      if (phase === 'retrying') messages.show('link', 'waiting', `Disconnected: ${cause?.message}. Trying again…`);
      if (phase === 'queued') messages.show('link', 'waiting', 'Waiting for room in the world…');
    });
  }

  #beat() {
    const player = this.#player;
    if (player.receivedCount !== this.#received) {
      this.#received = player.receivedCount;
      this.#startOver();
      return;
    }
    this.#quietBeats++;
    if (this.#pingedAtBeat === undefined) {
      const moves = player.motion.vxMmPerS || player.motion.vzMmPerS;
      if (this.#quietBeats < BEATS_TO_PING[moves ? 'moving' : 'standing']) return;
      this.#pingedAtBeat = this.#quietBeats;
      player.send('Ping', {});
    } else if (this.#quietBeats === this.#pingedAtBeat + BEATS_TO_ANSWER) {
      this.isSilent = true;
      this.#messages.show('link', 'waiting', 'The world does not answer. Your character waits for it…');
      this.#onSilence();
    }
  }

  #startOver() {
    this.#quietBeats = 0;
    this.#pingedAtBeat = undefined;
    this.isSilent = false;
    this.#messages.clear('link');
  }
}
