// The mesh of the ground: a grid that is fine at the focus and coarse far off.

import { BufferAttribute, BufferGeometry } from 'three';

/** @import { Terrain } from '../protocol/terrain.js' */
/** @import { Place } from '../ui/world-view.js' */

const REACH_M = 6000;
/** Beyond this the haze hides most of the ground's shape. */
const DETAIL_M = 900;
const FLAT_SPACING_M = 500;
const MIN_SPACING_M = 1;
/** The lines to each side of the focus at the finest spacing, and then at each doubling of it. */
const [FINE_LINES, LINES_PER_DOUBLING] = [32, 12];

/**
 * The spacing of the lines at the focus. They run through the terrain's samples.
 * @param {Terrain} [terrain]
 */
export function finestSpacingM(terrain) {
  if (!terrain || terrain.isFlat) return FLAT_SPACING_M;
  return terrain.cellM * 2 ** Math.max(0, Math.ceil(Math.log2(MIN_SPACING_M / terrain.cellM)));
}

/**
 * @param {Place} focus
 * @param {Terrain} [terrain]
 */
export function groundGrid(focus, terrain) {
  const [xs, zs] = [focus.x, focus.z].map((middle) => lines(middle, finestSpacingM(terrain), -(terrain?.halfM ?? 0)));
  const columns = xs.length;
  const positions = new Float32Array(3 * columns * zs.length);
  const triangles = new Uint32Array(6 * (columns - 1) * (zs.length - 1));
  for (let row = 0, i = 0, corner = 0; row < zs.length; row++) {
    for (let column = 0; column < columns; column++, i++) {
      positions[3 * i] = xs[column] - focus.x;
      positions[3 * i + 1] = terrain ? terrain.heightAt(xs[column], zs[row]) : 0;
      positions[3 * i + 2] = zs[row] - focus.z;
      if (!row || !column) continue;
      triangles[corner++] = i - columns - 1;
      triangles[corner++] = i - 1;
      triangles[corner++] = i;
      triangles[corner++] = i - columns - 1;
      triangles[corner++] = i;
      triangles[corner++] = i - columns;
    }
  }
  const grid = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setIndex(new BufferAttribute(triangles, 1));
  grid.computeVertexNormals();
  return grid;
}

/**
 * Each line lies on a multiple of its own spacing, so that far hills keep their shape as the focus moves.
 * @param {number} middle
 * @param {number} finestM
 * @param {number} origin a place that every spacing has a line at
 */
function lines(middle, finestM, origin) {
  const first = Math.round((middle - origin) / finestM);
  const outwards = (/** @type {number} */ sign) => {
    const cells = [];
    for (let cell = first, step = 1, left = FINE_LINES; Math.abs(cell - first) * finestM < REACH_M; left--) {
      if (left <= 0 && cell % (2 * step) === 0) {
        step *= 2;
        left = Math.abs(cell - first) * finestM < DETAIL_M ? LINES_PER_DOUBLING : 2;
      }
      cells.push((cell += sign * step));
    }
    return cells;
  };
  return [...outwards(-1).reverse(), first, ...outwards(1)].map((cell) => origin + cell * finestM);
}
