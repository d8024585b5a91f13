// Where things are at a given time. The arithmetic matches the server's, in whole millimetres.

/** @import { MobPath, MotionData } from './schema.js' */

/**
 * One straight leg, or the legs of a mob's path in order of their start.
 * @typedef {MotionData | MotionData[]} Trajectory
 */

/** @typedef {{x: number, y: number, z: number}} Point metres */

export const FACING_PER_RADIAN = 65536 / (2 * Math.PI);

/**
 * @param {number} dx
 * @param {number} dz
 */
export function facingAlong(dx, dz) {
  return Math.round(Math.atan2(dx, dz) * FACING_PER_RADIAN) & 0xffff;
}

/**
 * @param {number} x metres
 * @param {number} z metres
 * @param {number} startMs
 * @returns {MotionData}
 */
export function standing(x, z, startMs) {
  const [xMm, zMm] = [Math.round(x * 1000), Math.round(z * 1000)];
  return { xMm, yMm: 0, zMm, vxMmPerS: 0, vyMmPerS: 0, vzMmPerS: 0, facing: 0, startMs };
}

/**
 * Follows a motion up to a time, and takes a new velocity there, facing the way it goes.
 * @param {MotionData} from
 * @param {number} vxMmPerS
 * @param {number} vzMmPerS
 * @param {number} startMs
 * @returns {MotionData}
 */
export function headed(from, vxMmPerS, vzMmPerS, startMs, vyMmPerS = 0) {
  const elapsedMs = startMs - from.startMs;
  return {
    xMm: from.xMm + Math.floor((from.vxMmPerS * elapsedMs) / 1000),
    yMm: from.yMm + Math.floor((from.vyMmPerS * elapsedMs) / 1000),
    zMm: from.zMm + Math.floor((from.vzMmPerS * elapsedMs) / 1000),
    vxMmPerS,
    vyMmPerS,
    vzMmPerS,
    facing: vxMmPerS || vzMmPerS ? facingAlong(vxMmPerS, vzMmPerS) : from.facing,
    startMs,
  };
}

/**
 * @param {MobPath} path
 * @returns {MotionData[]} a leg standing at the start, one for each segment, and one standing at the end
 */
export function legsOf({ startMs, speedMmPerS, pointsMm }) {
  if (!pointsMm.length || pointsMm.length % 3 || !speedMmPerS) throw new RangeError('malformed path');
  const legs = [];
  let elapsedS = 0;
  let facing = 0;
  for (let i = 0; i < pointsMm.length; i += 3) {
    const [xMm, yMm, zMm, toX = xMm, toY = yMm, toZ = zMm] = pointsMm.slice(i, i + 6);
    const seconds = Math.hypot(toX - xMm, toY - yMm, toZ - zMm) / speedMmPerS;
    const [vxMmPerS, vyMmPerS, vzMmPerS] = [toX - xMm, toY - yMm, toZ - zMm].map((mm) => Math.round(mm / seconds) || 0);
    if (seconds) facing = facingAlong(toX - xMm, toZ - zMm);
    legs.push({ xMm, yMm, zMm, vxMmPerS, vyMmPerS, vzMmPerS, facing, startMs: startMs + Math.round(elapsedS * 1000) });
    elapsedS += seconds;
  }
  return [headed(legs[0], 0, 0, startMs), ...legs];
}

/**
 * @param {Trajectory} trajectory
 * @param {number} timeMs
 * @returns {MotionData}
 */
export function legAt(trajectory, timeMs) {
  if (!Array.isArray(trajectory)) return trajectory;
  let index = trajectory.length - 1;
  while (index > 0 && trajectory[index].startMs > timeMs) index--;
  return trajectory[index];
}

/**
 * @param {Trajectory} trajectory
 * @param {number} timeMs
 * @param {Point} [into] reused by callers that run for every entity in every frame
 * @returns {Point}
 */
export function positionAt(trajectory, timeMs, into = { x: 0, y: 0, z: 0 }) {
  const leg = legAt(trajectory, timeMs);
  const elapsedS = (timeMs - leg.startMs) / 1000;
  into.x = (leg.xMm + leg.vxMmPerS * elapsedS) / 1000;
  into.y = (leg.yMm + leg.vyMmPerS * elapsedS) / 1000;
  into.z = (leg.zMm + leg.vzMmPerS * elapsedS) / 1000;
  return into;
}
