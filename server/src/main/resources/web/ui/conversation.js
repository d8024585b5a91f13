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

/** What a player says and hears, on every channel. A line that is refused goes back to the player. */
export class Conversation {
  lastWhisperer = '';

  /** @type {string[]} said to those nearby, and neither heard back nor refused yet */
  #unconfirmed = [];

  /**
   * @param {Player} player
   * @param {ChatView} view
   */
  constructor(player, view) {
    this.player = player;
    this.view = view;
    player.on('Chat', ({ channel, sender, senderName, text, fromMob, scripted }) => {
      // No new name has square brackets, and no player's line has these styles.
      if (channel === SERVER_CHANNEL) view.add('information', text, '[server]');
      else if (fromMob) view.add('mob', text, `[mob] ${senderName}`);
      else view.add('', text, senderName);
      if (sender === player.welcome?.self?.oid && channel !== SERVER_CHANNEL && !scripted) this.#confirm(text);
    });
    player.on('Refusal', ({ text }) => player.live && this.#refuse(this.#unconfirmed.pop(), text));
    player.on('status', () => (this.#unconfirmed = []));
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
      else if (this.player.say(line)) this.#unconfirmed.push(line);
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

  /**
   * The world's script may have changed the line, which is then taken for the oldest.
   * @param {string} heard
   */
  #confirm(heard) {
    this.#unconfirmed.splice(0, Math.max(0, this.#unconfirmed.indexOf(heard)) + 1);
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
