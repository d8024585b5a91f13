import { byId, create, showRows } from './dom.js';

/** @import { Message, Messages } from './messages.js' */

/** Shows the messages over the world, where they are in sight whichever panel is open. */
export class MessageList {
  #list = byId('messages');
  /** @type {Message[]} */
  #shown = [];

  /** @param {Messages} messages */
  constructor(messages) {
    this.messages = messages;
  }

  draw() {
    const { current } = this.messages;
    if (current.length === this.#shown.length && current.every((message, i) => message === this.#shown[i])) return;
    this.#shown = current;
    showRows(
      this.#list,
      current.map(({ kind, text }) => create('li', `panel ${kind}`, text)),
    );
  }
}
