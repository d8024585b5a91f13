import { healthOf, numberOf } from '../protocol/properties.js';
import { create, setText } from './dom.js';

/** @import { Extension } from '../protocol/schema.js' */
/** @import { Actor } from './cast.js' */
/** @import { Lens } from './world-view.js' */

const MAX_BARS = 60;
const MAX_HITS = 30;
const RANGE_M = 40;
const HIT_MS = 1000;
const HIT_RISE_PX = 36;
/** Names end at this height, and bars hang below it. */
const HEAD_M = 2.35;

/** Health bars over those who are near, and the damage of each hit as a rising number. */
export class Vitals {
  #bars;
  #numbers;
  /** @type {{oid: bigint, damage: number, atMs: number, sidePx: number}[]} */
  #hits = [];

  /**
   * @param {HTMLElement} container
   * @param {Lens} lens
   */
  constructor(container, lens) {
    this.lens = lens;
    /** @type {(length: number, className: string) => HTMLElement[]} */
    const pool = (length, className) =>
      Array.from({ length }, () => container.appendChild(Object.assign(create('div', className), { hidden: true })));
    this.#bars = pool(MAX_BARS, 'bar');
    this.#numbers = pool(MAX_HITS, 'hit');
  }

  /** @param {Extension} event of which only a hit with a number as its damage is shown */
  hear({ type, subject, fields }) {
    const damage = numberOf(fields.get('damage'));
    if (type !== 'hit' || !subject || damage === undefined) return;
    this.#hits.push({ oid: subject, damage, atMs: performance.now(), sidePx: 30 * Math.random() - 15 });
    // A hidden tab draws no frames.
    if (this.#hits.length > 10 * MAX_HITS) this.#hits.shift();
  }

  /**
   * @param {Actor[]} actors
   * @param {Actor} [chosen] the player, or whoever is followed
   * @param {Actor} [target]
   */
  draw(actors, chosen, target) {
    const { focus } = this.lens;
    const squared = (/** @type {Actor} */ actor) =>
      actor === target ? 0 : (actor.x - focus.x) ** 2 + (actor.z - focus.z) ** 2;
    const near = actors
      .filter((actor) => squared(actor) < RANGE_M ** 2 && healthOf(actor.appearance))
      .sort((a, b) => squared(a) - squared(b))
      .slice(0, MAX_BARS);
    this.#bars.forEach((bar, i) => this.#drawBar(bar, near[i], near[i] === target));

    const nowMs = performance.now();
    this.#hits = this.#hits.filter(({ atMs }) => nowMs - atMs < HIT_MS);
    const shown = this.#hits.flatMap((hit) => {
      const actor = near.find(({ appearance }) => appearance.oid === hit.oid);
      return actor ? [{ ...hit, actor }] : [];
    });
    this.#numbers.forEach((number, i) => {
      const hit = shown[shown.length - 1 - i];
      const age = hit ? (nowMs - hit.atMs) / HIT_MS : 0;
      if (!this.#place(number, hit?.actor, hit?.sidePx, -34 - HIT_RISE_PX * age)) return;
      setText(number, String(Math.round(hit.damage)));
      number.classList.toggle('own', hit.actor === chosen);
      number.style.opacity = String(1 - age ** 3);
    });
  }

  /**
   * @param {HTMLElement} bar
   * @param {Actor | undefined} actor
   * @param {boolean} targeted
   */
  #drawBar(bar, actor, targeted) {
    if (!this.#place(bar, actor, 0, 2) || !actor) return;
    bar.style.setProperty('--share', String(healthOf(actor.appearance)?.share));
    bar.classList.toggle('mob', actor.appearance.kind !== 'PLAYER');
    bar.classList.toggle('targeted', targeted);
  }

  /**
   * @param {HTMLElement} element which is hidden unless the actor is on the screen
   * @param {Actor | undefined} actor
   */
  #place(element, actor, rightPx = 0, downPx = 0) {
    const pixel =
      actor && this.lens.project({ x: actor.x, y: actor.y + HEAD_M * this.lens.scaleAt(actor), z: actor.z });
    element.toggleAttribute('hidden', !pixel);
    if (!pixel) return false;
    element.style.transform = `translate(${Math.round(pixel.x + rightPx)}px, ${Math.round(pixel.y + downPx)}px) translateX(-50%)`;
    return true;
  }
}
