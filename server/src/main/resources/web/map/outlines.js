// Plane geometry on a WorldMap's outlines, which list x and z of each corner in turn.

/** @import { Place } from '../ui/world-view.js' */

/**
 * @param {number[]} corners
 * @returns {Place[]}
 */
export function placesOf(corners) {
  return Array.from({ length: corners.length >> 1 }, (_, i) => ({ x: corners[2 * i], z: corners[2 * i + 1] }));
}

/**
 * @param {number[]} corners
 * @returns {(Place & {lengthM: number, yaw: number})[]} each side's middle, length and direction
 */
export function sidesOf(corners) {
  return placesOf(corners).map((from, i, places) => {
    const to = places[(i + 1) % places.length];
    const [dx, dz] = [to.x - from.x, to.z - from.z];
    return { x: from.x + dx / 2, z: from.z + dz / 2, lengthM: Math.hypot(dx, dz), yaw: Math.atan2(dx, dz) };
  });
}

/** @param {number[]} corners */
export function boundsOf(corners) {
  const bounds = { minX: Infinity, minZ: Infinity, maxX: -Infinity, maxZ: -Infinity };
  for (const { x, z } of placesOf(corners)) {
    bounds.minX = Math.min(bounds.minX, x);
    bounds.minZ = Math.min(bounds.minZ, z);
    bounds.maxX = Math.max(bounds.maxX, x);
    bounds.maxZ = Math.max(bounds.maxZ, z);
  }
  return bounds;
}

/**
 * @param {Place} place
 * @param {ReturnType<typeof boundsOf>} bounds
 */
export function isWithin({ x, z }, { minX, minZ, maxX, maxZ }, marginM = 0) {
  return x >= minX - marginM && x <= maxX + marginM && z >= minZ - marginM && z <= maxZ + marginM;
}

/** @param {number[]} corners */
export function centreOf(corners) {
  const { minX, minZ, maxX, maxZ } = boundsOf(corners);
  return { x: (minX + maxX) / 2, z: (minZ + maxZ) / 2 };
}

/**
 * Starts a path around an outline.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} corners
 * @param {(place: Place) => {x: number, y: number}} toPixel
 */
export function trace(pen, corners, toPixel) {
  pen.beginPath();
  for (const { x, y } of placesOf(corners).map(toPixel)) pen.lineTo(x, y);
  pen.closePath();
}
