import { Refused } from '../protocol/connection.js';
import { byId, createRow, setText, showRows } from '../ui/dom.js';

/** @import { Availability, SocialEvent, SocialRequest } from '../protocol/schema.js' */
/** @import { Hud } from '../ui/hud.js' */

/** @type {Record<Availability, string>} */
export const STATUS = { HERE: 'here', AWAY: 'away', IN_MATCH: 'in a match', OFFLINE: 'offline' };

/**
 * What the lobby, friends, party and match panels share. The page has a `<section>` of that id, with
 * parts named `ID-summary` and `ID-list`.
 * @abstract
 */
export class SocialPanel {
  #summary;
  #list;
  /** @type {string[]} */
  #asking = [];

  /**
   * @param {string} id
   * @param {Hud} hud
   */
  constructor(id, hud) {
    this.id = id;
    this.hud = hud;
    this.player = hud.player;
    this.element = byId(id);
    this.#summary = byId(`${id}-summary`);
    this.#list = byId(`${id}-list`);
    this.player.on('LoginResponse', () => this.reset());
    this.player.on('SocialEvent', (event) => this.hear(event));
  }

  get ownOid() {
    return this.player.welcome?.self?.oid;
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
    this.hud.messages.clear('request');
    try {
      return await this.player.ask(request);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.hud.messages.show('request', 'problem', error.message);
      return undefined;
    }
  }

  /** @param {string} text */
  showSummary(text) {
    setText(this.#summary, text);
  }

  /** @param {HTMLElement[]} rows */
  showRows(rows) {
    showRows(this.#list, rows);
  }

  /**
   * Marks the panel's tab, and announces a newcomer.
   * @param {string[]} names of those who wait for the player's answer
   * @param {string} wish such as "invites you"
   */
  showAsking(names, wish) {
    const newcomer = names.find((name) => !this.#asking.includes(name));
    if (newcomer) this.hud.messages.show(this.id, 'news', `${newcomer} ${wish}`);
    else if (names.length < this.#asking.length) this.hud.messages.clear(this.id);
    this.#asking = names;
    this.hud.menu.showWaiting(this.id, names.length);
  }

  /**
   * Sends what is typed into the form `ID-form`, and clears it if that succeeds.
   * @param {(text: string) => Partial<SocialRequest>} request
   * @param {(text: string) => string} [success] what to say then, if the panel does not show it
   */
  onSubmit(request, success) {
    const input = byId(`${this.id}-input`, HTMLInputElement);
    byId(`${this.id}-form`).addEventListener('submit', async (event) => {
      event.preventDefault();
      const text = input.value.trim();
      if (!(await this.ask(request(text)))) return;
      input.value = '';
      if (success) this.hud.messages.show('request', 'news', success(text));
    });
  }

  /**
   * @param {string} text
   * @param {string} note
   * @param {Record<string, Partial<SocialRequest> | (() => void)>} actions by their buttons' labels
   */
  row(text, note, actions) {
    const listeners = Object.entries(actions).map(([label, action]) => [
      label,
      typeof action === 'function' ? action : () => this.ask(action),
    ]);
    return createRow(text, text, note, Object.fromEntries(listeners));
  }
}
