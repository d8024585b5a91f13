import { Refused } from '../protocol/connection.js';

/** @import { Conversation } from './conversation.js' */

/**
 * @typedef {object} ChatCommand
 * @property {string} usage
 * @property {string} about
 * @property {(rest: string, chat: Conversation) => Promise<unknown> | void} run gets what follows the command's
 * name. If it fails with a {@link Refused}, the player reads why, and gets the line back.
 */

/**
 * The commands that the page carries out itself. Any other goes to the world.
 * @type {Record<string, ChatCommand>}
 */
export const COMMANDS = {
  '/help': {
    usage: '/help',
    about: 'lists the commands',
    run(rest, chat) {
      for (const { usage, about } of Object.values(COMMANDS)) chat.inform(`${usage} ${about}`);
      return chat.command(`/help ${rest}`.trim());
    },
  },
  '/w': {
    usage: '/w NAME TEXT',
    about: 'whispers. A name with a space goes in "quotes"',
    run(rest, chat) {
      const { name, text } = splitName(rest);
      if (!name) throw new Refused('BAD_REQUEST', `Use ${this.usage}`);
      return text ? chat.whisper(name, text) : chat.view.whisperTo(name);
    },
  },
  '/r': {
    usage: '/r TEXT',
    about: 'answers the last whisper',
    run(text, chat) {
      if (!chat.lastWhisperer) throw new Refused('BAD_REQUEST', 'Nobody has whispered to you');
      return text ? chat.whisper(chat.lastWhisperer, text) : chat.view.whisperTo(chat.lastWhisperer);
    },
  },
  '/block': {
    usage: '/block NAME',
    about: "stops that player's chat and requests. Without a name, it lists those whom you have blocked",
    async run(rest, chat) {
      const name = wholeName(rest);
      if (name) await chat.player.block(name);
      const names = chat.player.blocked.map((entry) => entry.name);
      chat.inform(`You have blocked ${name || names.join(', ') || 'nobody'}`);
    },
  },
  '/unblock': {
    usage: '/unblock NAME',
    about: 'lets them through again',
    async run(rest, chat) {
      const name = wholeName(rest);
      if (!name) throw new Refused('BAD_REQUEST', `Use ${this.usage}`);
      await chat.player.unblock(name);
      chat.inform(`${name} is not blocked`);
    },
  },
};

/**
 * Where nothing follows a name, it needs no quotes.
 * @param {string} line
 */
function wholeName(line) {
  const { name, text } = splitName(line);
  return name && !text ? name : line.trim();
}

/**
 * Takes a player's name from the start of a line. Phones turn straight quotes into curly ones.
 * @param {string} line
 */
export function splitName(line) {
  const [, quoted, word, text = ''] = /^(?:["“”„]([^"“”]*)["“”]|([^\s"“”„]\S*))(.*)$/s.exec(line.trim()) ?? [];
  return { name: (quoted ?? word ?? '').trim(), text: text.trim() };
}
