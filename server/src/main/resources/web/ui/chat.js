import { byId, create } from './dom.js';

/** @import { Player } from '../protocol/player.js' */

const MAX_LINES = 200;
const SERVER_CHANNEL = 2;

/** The chat log, and the line in which to talk and give commands. */
export class ChatPanel {
  #log = byId('chat-log');
  #input = byId('chat-input', HTMLInputElement);
  /** @type {{style: string, text: string, speaker: string}[]} heard since the last frame */
  #waiting = [];
  /** @type {Player | undefined} */
  #player;

  constructor() {
    byId('chat').addEventListener('submit', (event) => {
      event.preventDefault();
      const text = this.#input.value.trim();
      // While the link is down, the line stays where it was typed.
      if (text && !this.#player?.say(text)) return;
      if (text.startsWith('/')) this.#add('information', text);
      this.#input.value = '';
      this.#input.blur();
    });
    addEventListener('keydown', (event) => {
      if (event.key === 'Escape') this.#input.blur();
      const busy = event.target instanceof HTMLInputElement || event.target instanceof HTMLButtonElement;
      if (busy || !this.#input.offsetParent || (event.key !== 'Enter' && event.key !== '/')) return;
      if (event.key === 'Enter') event.preventDefault();
      this.#input.focus();
    });
  }

  /** @param {Player} player */
  listenTo(player) {
    this.#player = player;
    player.on('Chat', ({ channel, senderName, text }) =>
      this.#add(channel === SERVER_CHANNEL ? 'information' : '', text, senderName),
    );
    player.on('CommandReply', ({ ok, text }) => text && this.#add(ok ? 'information' : 'problem', text));
    player.on('Refusal', ({ text }) => player.live && this.#add('problem', text));
  }

  /** Lines are added once a frame, since a thousand bots may be talking. */
  draw() {
    if (!this.#waiting.length) return;
    const log = this.#log;
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    for (const { style, text, speaker } of this.#waiting.splice(0)) {
      log.append(create('li', style, create('b', '', speaker && `${speaker}: `), text));
    }
    while (log.children.length > MAX_LINES) log.firstChild?.remove();
    if (atEnd) log.scrollTop = log.scrollHeight;
  }

  /**
   * @param {string} style
   * @param {string} text
   */
  #add(style, text, speaker = '') {
    if (this.#waiting.push({ style, text, speaker }) > MAX_LINES) this.#waiting.shift();
  }
}
