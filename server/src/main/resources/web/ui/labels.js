import { centreOf } from '../map/outlines.js';
import { create, setText } from './dom.js';

/** @import { WorldMap } from '../protocol/schema.js' */
/** @import { Actor } from './cast.js' */
/** @import { Lens } from './world-view.js' */
/** @typedef {{x: number, y: number, z: number}} Anchor */

const MAX_LABELS = 48;
const MAX_NAMES = 16;
const NAME_RANGE_M = 40;
const PLACE_RANGE_M = 260;
const SPEECH_MS = 6000;
const MAX_SPEAKERS = 12;
const [LETTER_PX, LINE_PX] = [6.6, 19];

/** Names and speech above those who are near, and names of places. None covers another. */
export class Labels {
  /** @type {HTMLElement[]} */
  #pool;
  /** @type {(Anchor & {name: string, style: string})[]} */
  #places = [];
  /** @type {Map<bigint, {text: string, untilMs: number}>} */
  #speech = new Map();
  /** @type {{x: number, y: number, halfWidth: number}[]} */
  #placed = [];

  /**
   * @param {HTMLElement} container
   * @param {Lens} lens
   */
  constructor(container, lens) {
    this.lens = lens;
    this.#pool = Array.from({ length: MAX_LABELS }, () => container.appendChild(create('div', '')));
  }

  /** @param {WorldMap} map */
  setMap({ markers, regions }) {
    this.#places = [
      ...markers.map(({ name, x, z }) => ({ name, x, y: 4.2, z, style: 'marker' })),
      ...regions
        .filter(({ name }) => !markers.some((marker) => marker.name === name))
        .map(({ name, corners }) => ({
          name: name.replaceAll('_', ' '),
          ...centreOf(corners),
          y: 14,
          style: 'region',
        })),
    ];
  }

  /**
   * @param {bigint} oid
   * @param {string} text
   */
  say(oid, text) {
    this.#speech.delete(oid);
    this.#speech.set(oid, { text, untilMs: performance.now() + SPEECH_MS });
    const [oldest] = this.#speech.keys();
    if (this.#speech.size > MAX_SPEAKERS) this.#speech.delete(oldest);
  }

  forgetSpeech() {
    this.#speech.clear();
    for (const label of this.#pool) setText(label, '');
  }

  /**
   * @param {Actor[]} actors
   * @param {Actor} [chosen] the player, or whoever is followed
   */
  draw(actors, chosen) {
    const { focus } = this.lens;
    const squared = (/** @type {Anchor} */ { x, z }) => (x - focus.x) ** 2 + (z - focus.z) ** 2;
    const near = actors
      .filter((actor) => actor !== chosen && !actor.outlined && squared(actor) < NAME_RANGE_M ** 2)
      .sort((a, b) => squared(a) - squared(b));
    this.#placed.length = 0;
    if (chosen) this.#name(chosen, 'chosen');
    for (const actor of near) if (this.#speech.has(actor.appearance.oid)) this.#name(actor, '');
    for (const place of this.#places)
      if (squared(place) < PLACE_RANGE_M ** 2) this.#put(place, place.name, place.style);
    for (const actor of near.slice(0, MAX_NAMES)) this.#name(actor, actor.appearance.kind.toLowerCase());
    this.#pool.forEach((label, i) => label.toggleAttribute('hidden', i >= this.#placed.length));
  }

  /**
   * @param {Actor} actor
   * @param {string} style
   */
  #name({ x, y, z, appearance: { oid, name, kind } }, style) {
    const speech = this.#speech.get(oid);
    if (speech && speech.untilMs < performance.now()) this.#speech.delete(oid);
    this.#put(
      { x, y: y + 2.35 * this.lens.scaleAt({ x, z }), z },
      speech ? `${name}: ${speech.text}` : name,
      speech ? `speech ${kind.toLowerCase()}` : style,
    );
  }

  /**
   * @param {Anchor} anchor
   * @param {string} text
   * @param {string} style
   */
  #put(anchor, text, style) {
    const label = this.#pool[this.#placed.length];
    const pixel = this.lens.project(anchor);
    if (!label || !pixel) return;
    // The width is estimated, because measuring it would force a layout.
    const halfWidth = Math.min(120, (text.length * LETTER_PX) / 2 + 8);
    if (
      this.#placed.some(
        (other) => Math.abs(other.y - pixel.y) < LINE_PX && Math.abs(other.x - pixel.x) < other.halfWidth + halfWidth,
      )
    )
      return;
    this.#placed.push({ ...pixel, halfWidth });
    setText(label, text);
    if (label.className !== style) label.className = style;
    label.style.transform = `translate(${Math.round(pixel.x)}px, ${Math.round(pixel.y)}px) translate(-50%, -100%)`;
  }
}
