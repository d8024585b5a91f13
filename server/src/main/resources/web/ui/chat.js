import { Refused } from '../protocol/connection.js';
import { byId, create } from './dom.js';

/** @import { Player } from '../protocol/player.js' */

const MAX_LINES = 200;
const SERVER_CHANNEL = 2;

/** The chat log, and the line in which to talk and give commands. */
export class ChatPanel {
  #log = byId('chat-log');
  #input = byId('chat-input', HTMLInputElement);
  #channel = byId('chat-channel', HTMLSelectElement);
  #listener = '';
  /** @type {{style: string, text: string, speaker: string}[]} heard since the last frame */
  #waiting = [];
  /** @type {Player | undefined} */
  #player;

  constructor() {
    byId('chat').addEventListener('submit', (event) => {
      event.preventDefault();
      const text = this.#input.value.trim();
      // While the link is down, the line stays where it was typed.
      if (text && !this.#send(text)) return;
      if (text.startsWith('/')) this.#add('information', text);
      this.#input.value = '';
      this.#input.blur();
    });
    this.#channel.addEventListener('change', () => this.#input.focus());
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
    player.on('Chat', ({ channel, senderName, text, fromMob }) => {
      // No new name has square brackets, and no player's line has these styles.
      if (channel === SERVER_CHANNEL) this.#add('information', text, '[server]');
      else if (fromMob) this.#add('mob', text, `[mob] ${senderName}`);
      else this.#add('', text, senderName);
    });
    player.on('CommandReply', ({ ok, text }) => text && this.#add(ok ? 'information' : 'problem', text));
    player.on('Refusal', ({ text }) => player.live && this.#add('problem', text));
    player.on('SocialEvent', ({ lines }) => {
      for (const { channel, senderName, text } of lines?.lines ?? []) {
        this.#add('', text, `[${channel.toLowerCase()}] ${senderName}`);
      }
    });
  }

  /** @param {string} name */
  whisperTo(name) {
    this.#listener = name;
    Object.assign(byId('chat-whisper'), { hidden: false, selected: true, textContent: `To ${name}` });
    this.#input.focus();
  }

  /**
   * @param {string} text
   * @returns {boolean} false if the link is down
   */
  #send(text) {
    const to = this.#listener;
    const requests = { room: { roomSay: text }, party: { partySay: text }, whisper: { whisper: { to, text } } };
    const request = requests[/** @type {keyof requests} */ (this.#channel.value)];
    if (!this.#player?.live) return false;
    if (!request || text.startsWith('/')) return this.#player.say(text);
    this.#player.ask(request).then(
      () => 'whisper' in request && this.#add('own', text, `[whisper] To ${to}`),
      (error) => {
        if (!(error instanceof Refused)) throw error;
        this.#add('problem', error.message);
      },
    );
    return true;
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
