// The mesh of the ground: a grid that is fine at the focus and coarse far off.

import { BufferAttribute, BufferGeometry } from 'three';

/** @import { Terrain } from '../protocol/terrain.js' */
/** @import { Place } from '../ui/world-view.js' */

const REACH_M = 6000;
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
  const heights = zs.map((z) => xs.map((x) => terrain?.heightAt(x, z) ?? 0));
  const positions = new Float32Array(3 * xs.length * zs.length);
  const normals = new Float32Array(positions.length);
  const triangles = [];
  for (let row = 0, i = 0; row < zs.length; row++) {
    const [up, down] = [Math.max(0, row - 1), Math.min(zs.length - 1, row + 1)];
    for (let column = 0; column < xs.length; column++, i++) {
      const [left, right] = [Math.max(0, column - 1), Math.min(xs.length - 1, column + 1)];
      const riseX = (heights[row][right] - heights[row][left]) / (xs[right] - xs[left]);
      const riseZ = (heights[down][column] - heights[up][column]) / (zs[down] - zs[up]);
      const length = Math.hypot(riseX, 1, riseZ);
      positions.set([xs[column] - focus.x, heights[row][column], zs[row] - focus.z], 3 * i);
      normals.set([-riseX / length, 1 / length, -riseZ / length], 3 * i);
      if (row && column) triangles.push(i - xs.length - 1, i - 1, i, i - xs.length - 1, i, i - xs.length);
    }
  }
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('normal', new BufferAttribute(normals, 3))
    .setIndex(triangles);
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
      if (left <= 0 && cell % (2 * step) === 0) [step, left] = [2 * step, LINES_PER_DOUBLING];
      cells.push((cell += sign * step));
    }
    return cells;
  };
  return [...outwards(-1).reverse(), first, ...outwards(1)].map((cell) => origin + cell * finestM);
}
