// The perception frame, as docs/protocol.md lays it out.
import { readMessage } from './codec.js';
import { headed, legsOf } from './motion.js';

/** @import Pbf from 'pbf' */
/** @import { Trajectory } from './motion.js' */
/** @import { Appearance } from './schema.js' */
/** @typedef {{appearance: Appearance, trajectory: Trajectory}} Entity */

const [ENTER, LEAVE, MOTION, STEP, PATH, SETTLED] = [0, 1, 2, 3, 4, 5];
const [STEP_OFFSET, STEP_VELOCITY, STEP_VERTICAL, STEP_FACING] = [1, 2, 4, 8];

/** What one connection perceives. A record that does not fit what came before throws. */
export class Perception {
  /** @type {Map<number, Entity>} by handle, the player's own entity included */
  entities = new Map();

  /** True once the first view is complete. */
  settled = false;

  /** @type {Map<bigint, Entity>} the same entities */
  byOid = new Map();

  /**
   * @param {Pbf} input
   * @param {number} end
   */
  read(input, end) {
    while (input.pos < end) {
      const tag = input.readVarint();
      const handle = Math.floor(tag / 8);
      const kind = tag % 8;
      const entity = this.entities.get(handle);
      if (kind === SETTLED) {
        this.settled = true;
      } else if (kind === ENTER) {
        if (entity) throw new RangeError(`handle ${handle} entered twice`);
        const appearance = readMessage(input, 'Appearance');
        const entered = { appearance, trajectory: readTrajectory(input, input.readVarint() % 8) };
        this.entities.set(handle, entered);
        this.byOid.set(appearance.oid, entered);
      } else if (!entity) {
        throw new RangeError(`a record for handle ${handle} came before its enter`);
      } else if (kind === LEAVE) {
        this.entities.delete(handle);
        if (this.byOid.get(entity.appearance.oid) === entity) this.byOid.delete(entity.appearance.oid);
      } else {
        entity.trajectory = kind === STEP ? readStep(input, entity.trajectory) : readTrajectory(input, kind);
      }
    }
    if (input.pos !== end) throw new RangeError('a perception record is cut short');
  }
}

/**
 * @param {Pbf} input
 * @param {number} kind
 * @returns {Trajectory}
 */
function readTrajectory(input, kind) {
  if (kind === PATH) return legsOf(readMessage(input, 'MobPath'));
  if (kind !== MOTION) throw new RangeError(`unexpected perception record of kind ${kind}`);
  return {
    xMm: input.readSVarint(),
    yMm: input.readSVarint(),
    zMm: input.readSVarint(),
    vxMmPerS: input.readSVarint(),
    vyMmPerS: input.readSVarint(),
    vzMmPerS: input.readSVarint(),
    facing: readFacing(input),
    startMs: input.readSVarint(),
  };
}

/**
 * @param {Pbf} input
 * @param {Trajectory} from
 */
function readStep(input, from) {
  if (Array.isArray(from)) throw new RangeError('a step followed a path');
  const flags = input.buf[input.pos++];
  const startMs = from.startMs + input.readSVarint();
  const dxMm = flags & STEP_OFFSET ? input.readSVarint() : 0;
  const dzMm = flags & STEP_OFFSET ? input.readSVarint() : 0;
  const vxMmPerS = flags & STEP_VELOCITY ? input.readSVarint() : 0;
  const vzMmPerS = flags & STEP_VELOCITY ? input.readSVarint() : 0;
  const motion = headed(from, vxMmPerS, vzMmPerS, startMs);
  motion.xMm += dxMm;
  motion.zMm += dzMm;
  if (flags & STEP_VERTICAL) {
    motion.yMm += input.readSVarint();
    motion.vyMmPerS = input.readSVarint();
  }
  if (flags & STEP_FACING) motion.facing = readFacing(input);
  return motion;
}

/** @param {Pbf} input */
function readFacing(input) {
  return (input.buf[input.pos++] << 8) | input.buf[input.pos++];
}
