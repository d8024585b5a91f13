import { Refused } from '../protocol/connection.js';
import { COMMANDS } from './chat-commands.js';

/** @import { Player } from '../protocol/player.js' */

/**
 * @typedef {object} ChatView
 * @property {(style: string, text: string, speaker?: string) => void} add a line to the log
 * @property {(line: string) => boolean} restore puts a line back where it was typed, unless another is there
 * @property {(name: string) => void} whisperTo makes later lines whispers
 */

const SERVER_CHANNEL = 2;
const KEPT_LINES = 100;

/** What a player says and hears, on every channel. A line that is refused goes back to the player. */
export class Conversation {
  lastWhisperer = '';

  /** @type {Map<number, string>} the latest lines to those nearby, by id. Only a refusal answers one. */
  #said = new Map();
  #lastId = 0;

  /**
   * @param {Player} player
   * @param {ChatView} view
   */
  constructor(player, view) {
    this.player = player;
    this.view = view;
    player.on('Chat', ({ channel, senderName, text, fromMob }) => {
      // No new name has square brackets, and no player's line has these styles.
      if (channel === SERVER_CHANNEL) view.add('information', text, '[server]');
      else if (fromMob) view.add('mob', text, `[mob] ${senderName}`);
      else view.add('', text, senderName);
    });
    player.on('Refusal', ({ text, chatId }) => player.live && this.#refuse(this.#said.get(chatId), text));
    player.on('SocialEvent', ({ lines }) => {
      for (const { channel, senderName, text } of lines?.lines ?? []) {
        if (channel === 'WHISPER') this.lastWhisperer = senderName;
        view.add(channel.toLowerCase(), text, `[${channel.toLowerCase()}] ${senderName}`);
      }
    });
  }

  /**
   * @param {string} line as it was typed
   * @param {string} channel `near`, `room`, `party` or `whisper`
   * @param {string} [listener] of a whisper
   */
  async send(line, channel, listener = '') {
    try {
      if (!this.player.live) throw new Refused('UNAVAILABLE', 'Not sent, since the link to the world was down');
      const [, name, rest] = /^(\/\S*)\s*(.*)$/s.exec(line) ?? [];
      const own = name && COMMANDS[name.toLowerCase()];
      if (name && !own) this.inform(line);
      if (name) await (own ? own.run(rest, this) : this.command(line));
      else if (channel === 'whisper') await this.whisper(listener, line);
      else if (channel === 'room') await this.player.ask({ roomSay: line });
      else if (channel === 'party') await this.player.ask({ partySay: line });
      else this.#sayNearby(line);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.#refuse(line, error.message);
    }
  }

  /**
   * @param {string} to
   * @param {string} text
   */
  async whisper(to, text) {
    await this.player.ask({ whisper: { to, text } });
    this.view.add('own', text, `[whisper] To ${to}`);
  }

  /** @param {string} line for the world, whose reply is shown */
  async command(line) {
    const { ok, text } = await this.player.command(line);
    if (!ok) throw new Refused('BAD_REQUEST', text);
    if (text) this.inform(text);
  }

  /** @param {string} text */
  inform(text) {
    this.view.add('information', text);
  }

  /** @param {string} line */
  #sayNearby(line) {
    this.#said.set(++this.#lastId, line).delete(this.#lastId - KEPT_LINES);
    this.player.say(line, this.#lastId);
  }

  /**
   * @param {string | undefined} line
   * @param {string} cause
   */
  #refuse(line, cause) {
    const isLost = line !== undefined && !this.view.restore(line);
    this.view.add('problem', isLost ? `${cause} (you wrote: ${line})` : cause);
  }
}
