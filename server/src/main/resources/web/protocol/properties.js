// Entities' properties, whose values travel as Datum messages.

/** @import { Appearance, Datum } from './schema.js' */

/**
 * @param {Map<string, Datum>} properties
 * @param {Map<string, Datum>} changes in which an empty value removes its property
 */
export function applyChanges(properties, changes) {
  for (const [key, datum] of changes) {
    if (datum && Object.keys(datum).length) properties.set(key, datum);
    else properties.delete(key);
  }
}

/**
 * @param {Datum} [datum]
 * @returns {string} for a person to read
 */
export function describe({ text, integer, number, flag, blob, list, map } = {}) {
  if (list) return `[${list.items.map((item) => describe(item)).join(', ')}]`;
  if (map) return `{${[...map.fields].map(([key, value]) => `${key}: ${describe(value)}`).join(', ')}}`;
  return blob ? `${blob.length} bytes` : String(text ?? integer ?? number ?? flag ?? null);
}

/** @param {Datum} [datum] */
export function numberOf({ integer, number } = {}) {
  return integer === undefined ? number : Number(integer);
}

/**
 * @param {Appearance} appearance
 * @returns {{hp: number, maxHp: number, share: number} | undefined} if its hp and max_hp are numbers
 */
export function healthOf({ properties }) {
  const hp = numberOf(properties.get('hp'));
  const maxHp = numberOf(properties.get('max_hp'));
  if (hp === undefined || maxHp === undefined || !(maxHp > 0)) return undefined;
  return { hp, maxHp, share: Math.min(1, Math.max(0, hp / maxHp)) };
}
