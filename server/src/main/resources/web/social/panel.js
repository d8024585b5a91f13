import { Refused } from '../protocol/connection.js';
import { byId, create, setText } from '../ui/dom.js';

/** @import { Player } from '../protocol/player.js' */
/** @import { Availability, SocialEvent, SocialRequest } from '../protocol/schema.js' */

/** @type {Record<Availability, string>} */
export const STATUS = { HERE: 'here', AWAY: 'away', IN_MATCH: 'in a match', OFFLINE: 'offline' };

/**
 * What the lobby, friends, party and match panels share. The page has a `<details>` of that id, with
 * parts named `ID-summary` and `ID-problem`.
 * @abstract
 */
export class SocialPanel {
  /** @type {Player | undefined} */
  player;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.element = byId(id, HTMLDetailsElement);
  }

  get ownOid() {
    return this.player?.welcome?.self?.oid;
  }

  /** @param {Player} player */
  listenTo(player) {
    this.player = player;
    player.on('LoginResponse', () => this.reset());
    player.on('SocialEvent', (event) => this.hear(event));
  }

  /**
   * A new connection is told only what differs from nothing.
   * @abstract
   */
  reset() {}

  /**
   * @abstract
   * @param {SocialEvent} event
   */
  hear(event) {
    throw new TypeError(`the panel ${this.id} must say what it makes of ${Object.keys(event)}`);
  }

  /**
   * Shows a refusal, and then gives undefined.
   * @param {Partial<SocialRequest>} request
   */
  async ask(request) {
    this.write('problem', '');
    try {
      return await this.player?.ask(request);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.write('problem', error.message);
      return undefined;
    }
  }

  /**
   * @param {string} part
   * @param {string} text
   */
  write(part, text) {
    setText(byId(`${this.id}-${part}`), text);
  }

  /**
   * Sends what is typed into the form `ID-form`, and clears it if that succeeds.
   * @param {(text: string) => Partial<SocialRequest>} request
   */
  onSubmit(request) {
    const input = byId(`${this.id}-input`, HTMLInputElement);
    byId(`${this.id}-form`).addEventListener('submit', async (event) => {
      event.preventDefault();
      if (await this.ask(request(input.value))) input.value = '';
    });
  }

  /**
   * @param {string} text
   * @param {string} note
   * @param {Record<string, Partial<SocialRequest> | (() => void)>} actions by their buttons' labels
   */
  row(text, note, actions) {
    const buttons = Object.entries(actions).map(([label, action]) => {
      const button = create('button', '', label);
      button.addEventListener('click', typeof action === 'function' ? action : () => void this.ask(action));
      return button;
    });
    return create('li', '', create('span', '', text, ' ', create('small', '', note)), ...buttons);
  }
}
