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
 * Leaves unchanged rows alone, so that a click under way is not lost, and nor is the focus.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} rows
 */
export function showRows(list, rows) {
  const identity = (/** @type {Element} */ row) =>
    JSON.stringify([row.className, row.getAttribute('data-key'), row.textContent]);
  const old = new Map([...list.children].map((row) => [identity(row), row]));
  const wanted = rows.map((row) => {
    const same = old.get(identity(row));
    old.delete(identity(row));
    return same ?? row;
  });
  for (const row of [...list.children]) if (!wanted.includes(row)) row.remove();
  wanted.forEach((row, i) => list.children[i] === row || list.insertBefore(row, list.children[i] ?? null));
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

/**
 * Hears a button at once when a finger lands on it, since a browser makes no click while another finger is down.
 * @param {HTMLElement} button
 * @param {() => void} listener
 */
export function onPress(button, listener) {
  let touched = false;
  button.addEventListener('pointerdown', ({ pointerType }) => (touched = pointerType === 'touch') && listener());
  button.addEventListener('click', ({ detail }) => (touched && detail) || listener());
}

/** @param {number} count */
export function formatCount(count) {
  return Math.round(count).toLocaleString('en');
}

/** @param {{x: number, z: number}} place */
export function formatPlace({ x, z }) {
  return `${Math.round(x)}, ${Math.round(z)} m`;
}

/**
 * A row of a panel's list.
 * @param {string} key what the row is about, which is part of its buttons' meaning
 * @param {string} text
 * @param {string} note
 * @param {Record<string, () => unknown>} [actions] by their buttons' labels
 */
export function createRow(key, text, note, actions = {}) {
  const buttons = Object.entries(actions).map(([label, action]) => {
    const button = create('button', '', label);
    button.addEventListener('click', action);
    return button;
  });
  const row = create('li', '', create('span', '', text, ' ', create('small', '', note)), ...buttons);
  row.dataset.key = key;
  return row;
}
