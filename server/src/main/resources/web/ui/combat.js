import { healthOf, numberOf } from '../protocol/properties.js';
import { byId, create, onPress, setText } from './dom.js';
import { isForTheWorld } from './keys.js';

/** @import { Datum, Extension } from '../protocol/schema.js' */
/** @import { Actor } from './cast.js' */
/** @import { Hud } from './hud.js' */
/** @typedef {{startMs: number, seconds: number}} Countdown */

/** The property that lists what a player can do. */
export const ABILITIES = 'abilities';

const MAX_ABILITIES = 9;
const PROBLEM_S = 2.5;
const TARGETS_TO_CYCLE = 5;

/** The player's health, its target and its abilities. It shows only while the world gives it abilities. */
export class CombatPanel {
  #player;
  /** @type {bigint | undefined} */
  #targetOid;
  #lastId = 0;
  /** @type {Map<string, Countdown>} by ability */
  #cooldowns = new Map();
  /** @type {Countdown & {text: string} | undefined} */
  #casting;
  /** @type {Countdown & {text: string} | undefined} */
  #problem;
  #panel = byId('combat');
  #buttons = byId('abilities');
  #shownAbilities = '';

  /** @param {Hud} hud */
  constructor({ player, cast, signal }) {
    this.#player = player;
    this.cast = cast;
    player.on('Extension', (message) => message.id && this.#onAnswer(message));
    addEventListener('keydown', (event) => this.#onKey(event), { signal });
    onPress(byId('target-health'), () => this.#targetNext());
    onPress(byId('clear-target'), () => (this.#targetOid = undefined));
  }

  get target() {
    return this.#abilities().length ? this.cast.find(this.#targetOid) : undefined;
  }

  /** @param {Actor} actor */
  canTarget({ appearance }) {
    return this.#abilities().length > 0 && appearance.oid !== this.#selfOid() && healthOf(appearance) !== undefined;
  }

  /** @param {Actor} actor */
  choose(actor) {
    this.#targetOid = actor.appearance.oid;
  }

  draw() {
    const abilities = this.#abilities();
    this.#panel.toggleAttribute('hidden', !abilities.length);
    if (!abilities.length) return;
    if (JSON.stringify(abilities) !== this.#shownAbilities) this.#makeButtons(abilities);
    abilities.forEach((name, i) => {
      const button = /** @type {HTMLElement} */ (this.#buttons.children[i]);
      button.style.setProperty('--share', String(shareLeft(this.#cooldowns.get(name))));
    });
    showHealth(byId('own-health'), this.cast.find(this.#selfOid()));
    showHealth(byId('target-health'), this.target);
    const castLeft = shareLeft(this.#casting);
    showMeter(byId('casting'), castLeft ? (this.#casting?.text ?? '') : '', 1 - castLeft);
    setText(byId('combat-problem'), shareLeft(this.#problem) ? (this.#problem?.text ?? '') : '');
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (this.#panel.hidden || !this.#panel.closest('#playing')?.checkVisibility() || !isForTheWorld(event)) return;
    const digit = /^Digit([1-9])$/.exec(event.code);
    if (digit) this.#use(this.#abilities()[Number(digit[1]) - 1]);
    else if (event.code === 'KeyT') this.#targetNext();
    else if (event.key === 'Escape') this.#targetOid = undefined;
  }

  #selfOid() {
    return this.#player.welcome?.self?.oid;
  }

  #abilities() {
    const listed = this.#player.properties.get(ABILITIES)?.list?.items ?? [];
    return listed.flatMap(({ text }) => text || []).slice(0, MAX_ABILITIES);
  }

  /** @param {string[]} abilities */
  #makeButtons(abilities) {
    this.#shownAbilities = JSON.stringify(abilities);
    this.#buttons.replaceChildren(
      ...abilities.map((name, i) => {
        const button = create('button', '', create('kbd', '', String(i + 1)), name);
        onPress(button, () => this.#use(name));
        return button;
      }),
    );
  }

  /** @param {string | undefined} ability */
  #use(ability) {
    if (!ability) return;
    /** @type {Map<string, Datum>} */
    const fields = new Map();
    if (this.target) fields.set('target', { integer: this.target.appearance.oid });
    this.#player.send('Extension', { type: ability, id: ++this.#lastId, fields });
  }

  /** @param {Extension} answer */
  #onAnswer({ type, fields, error }) {
    const startMs = performance.now();
    this.#problem = { text: error, startMs, seconds: PROBLEM_S };
    const [cooldown, cast] = [numberOf(fields.get('cooldown')), numberOf(fields.get('cast'))];
    if (cooldown) this.#cooldowns.set(type, { startMs, seconds: cooldown });
    if (cast) this.#casting = { text: type, startMs, seconds: cast };
  }

  /** Goes round the nearest mobs that are alive. */
  #targetNext() {
    const self = this.cast.find(this.#selfOid());
    if (!self) return;
    const distanceM = (/** @type {Actor} */ { x, z }) => Math.hypot(x - self.x, z - self.z);
    const foes = this.cast.actors
      .filter(({ appearance }) => appearance.kind === 'MOB' && healthOf(appearance)?.share)
      .sort((a, b) => distanceM(a) - distanceM(b))
      .slice(0, TARGETS_TO_CYCLE)
      .map(({ appearance }) => appearance.oid);
    this.#targetOid = foes[(foes.findIndex((oid) => oid === this.#targetOid) + 1) % foes.length];
  }
}

/** @param {Countdown} [countdown] */
function shareLeft(countdown) {
  return countdown ? Math.max(0, 1 - (performance.now() - countdown.startMs) / (1000 * countdown.seconds)) : 0;
}

/**
 * @param {HTMLElement} meter
 * @param {Actor} [actor]
 */
function showHealth(meter, actor) {
  const health = actor && healthOf(actor.appearance);
  const text = health && `${actor.appearance.name} · ${Math.ceil(health.hp)} / ${Math.ceil(health.maxHp)}`;
  showMeter(meter, text ?? '', health?.share ?? 0);
}

/**
 * @param {HTMLElement} meter which is not seen without text
 * @param {string} text
 * @param {number} share from 0 to 1
 */
function showMeter(meter, text, share) {
  setText(meter, text);
  meter.style.setProperty('--share', String(share));
}
