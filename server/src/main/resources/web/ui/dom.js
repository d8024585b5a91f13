// Text reaches the page only as text nodes, never as markup.
import { describe } from '../protocol/properties.js';

/** @import { Datum } from '../protocol/schema.js' */

const MAX_PROPERTIES = 16;
const MAX_VALUE_CHARACTERS = 120;

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new TypeError(`the page has no suitable #${id}`);
  return /** @type {T} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function create(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves unchanged text alone, which spares a layout and keeps the user's selection.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Leaves an unchanged list alone, so that a click under way is not lost.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} rows
 */
export function showRows(list, rows) {
  const same = rows.length === list.children.length && rows.every((row, i) => row.isEqualNode(list.children[i]));
  if (!same) list.replaceChildren(...rows);
}

/**
 * Fills a description list.
 * @param {HTMLElement} list
 * @param {Record<string, string>} facts
 * @param {Map<string, Datum>} properties of an entity, which come after the facts
 */
export function showFacts(list, facts, properties) {
  const shown = [...properties.keys()].sort().slice(0, MAX_PROPERTIES);
  const texts = [
    ...Object.entries(facts).flat(),
    ...shown.flatMap((key) => [key, describe(properties.get(key)).slice(0, MAX_VALUE_CHARACTERS)]),
  ];
  if (list.children.length !== texts.length)
    list.replaceChildren(...texts.map((_, i) => create(i % 2 ? 'dd' : 'dt', '')));
  texts.forEach((text, i) => setText(list.children[i], text));
}

/**
 * Hears clicks that are not the end of a drag.
 * @param {HTMLElement} element
 * @param {(x: number, y: number) => void} listener gets pixels from the element's corner
 */
export function onTap(element, listener) {
  let downX = 0;
  let downY = 0;
  element.addEventListener('pointerdown', (event) => ({ clientX: downX, clientY: downY } = event));
  element.addEventListener('click', (event) => {
    if (Math.hypot(event.clientX - downX, event.clientY - downY) < 5) listener(event.offsetX, event.offsetY);
  });
}

/** @param {number} count */
export function formatCount(count) {
  return Math.round(count).toLocaleString('en');
}

/** @param {{x: number, z: number}} place */
export function formatPlace({ x, z }) {
  return `${Math.round(x)}, ${Math.round(z)} m`;
}
