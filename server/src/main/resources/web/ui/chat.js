import { Conversation } from './conversation.js';
import { byId, create } from './dom.js';
import { isTyping } from './keys.js';

/** @import { ChatView } from './conversation.js' */
/** @import { Hud } from './hud.js' */

const MAX_LINES = 200;

/**
 * The chat log, and the line in which to talk and give commands.
 * @implements {ChatView}
 */
export class ChatPanel {
  #log = byId('chat-log');
  #input = byId('chat-input', HTMLInputElement);
  #channel = byId('chat-channel', HTMLSelectElement);
  #whisperChoice = byId('chat-whisper');
  #listener = '';
  /** @type {{style: string, text: string, speaker: string}[]} heard since the last frame */
  #waiting = [];
  /** The player has not scrolled back. */
  #atEnd = true;
  #scrollTop = 0;

  /** @param {Hud} hud */
  constructor({ player, signal }) {
    const conversation = new Conversation(player, this);
    const log = this.#log;
    byId('chat').addEventListener('submit', (event) => {
      event.preventDefault();
      const line = this.#input.value.trim();
      this.#input.value = '';
      this.#input.blur();
      this.#atEnd = true;
      if (line) void conversation.send(line, this.#channel.value, this.#listener);
    });
    this.#channel.addEventListener('change', () => this.#input.focus());
    addEventListener('keydown', (event) => this.#onKey(event), { signal });
    log.addEventListener('scroll', () => this.#onScroll());
    // On a phone the log gives up room to messages.
    new ResizeObserver(() => this.#showEnd()).observe(log);
  }

  /** @param {string} name */
  whisperTo(name) {
    this.#listener = name;
    Object.assign(this.#whisperChoice, { hidden: false, selected: true, textContent: `To ${name}` });
    this.#input.focus();
  }

  /** @param {string} line */
  restore(line) {
    if (this.#input.value) return false;
    this.#input.value = line;
    // Selected, so that the player can as easily type something else.
    this.#input.setSelectionRange(0, line.length);
    return true;
  }

  /**
   * @param {string} style
   * @param {string} text
   */
  add(style, text, speaker = '') {
    if (this.#waiting.push({ style, text, speaker }) > MAX_LINES) this.#waiting.shift();
  }

  /** Lines are added once a frame, since a thousand bots may be talking. */
  draw() {
    if (!this.#waiting.length) return;
    const log = this.#log;
    for (const { style, text, speaker } of this.#waiting.splice(0)) {
      log.append(create('li', style, create('b', '', speaker && `${speaker}: `), text));
    }
    while (log.children.length > MAX_LINES) log.firstChild?.remove();
    this.#showEnd();
  }

  #showEnd() {
    if (this.#atEnd) this.#log.scrollTop = this.#log.scrollHeight;
    this.#scrollTop = this.#log.scrollTop;
  }

  /** The event comes late, so the page's own scrolling is told from the player's by where it led. */
  #onScroll() {
    const { scrollHeight, scrollTop, clientHeight } = this.#log;
    if (scrollTop !== this.#scrollTop) this.#atEnd = scrollHeight - scrollTop - clientHeight < 10;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, target } = event;
    if (key === 'Escape' && target instanceof HTMLElement) target.blur();
    // Only the keyboard leaves the focus on a button or a link, and then Enter is for that.
    const busy = isTyping(target) || (key === 'Enter' && target instanceof Element && target.matches('button, a'));
    if (busy || !this.#input.offsetParent || (key !== 'Enter' && key !== '/')) return;
    if (key === 'Enter') event.preventDefault();
    this.#input.focus();
  }
}
