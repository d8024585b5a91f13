import { byId, create, showRows } from './dom.js';

const MAX_SHOWN = 5;

/**
 * Says what is wrong with the world's processes. The rest of a long list is left to the overview's roles.
 * @param {string[]} troubles
 */
export function showTroubles(troubles) {
  const more = troubles.length - MAX_SHOWN;
  const lines = more > 1 ? [...troubles.slice(0, MAX_SHOWN), `${more} more are marked in the overview.`] : troubles;
  showRows(
    byId('troubles'),
    lines.map((line) => create('li', '', line)),
  );
}
