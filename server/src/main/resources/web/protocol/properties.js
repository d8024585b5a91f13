// Entities' properties, whose values travel as Datum messages.

/** @import { Datum } from './schema.js' */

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
