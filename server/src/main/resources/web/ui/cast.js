// Turns what is perceived into what is drawn: extrapolated, with each correction blended in.
import { boundsOf, isWithin } from '../map/outlines.js';
import { FACING_PER_RADIAN, legAt, positionAt } from '../protocol/motion.js';
import { healthOf } from '../protocol/properties.js';

/** @import { Ground } from '../protocol/ground.js' */
/** @import { Trajectory } from '../protocol/motion.js' */
/** @import { Entity } from '../protocol/perception.js' */
/** @import { WorldMap, WorldMapOutline } from '../protocol/schema.js' */

const BLEND_S = 0.15;
const TURN_S = 0.07;
const GROW_S = 0.3;
const FALL_S = 0.3;
/** A larger jump is a teleport, which should not be seen as a slide. */
const MAX_BLEND_M = 12;

/** One entity as it is drawn. */
export class Actor {
  x = 0;
  /** Above the ground. */
  y = 0;
  z = 0;
  yaw = 0;
  speedMPerS = 0;
  /** The distance walked, which drives the legs. */
  strideM = Math.random() * 10;
  /** From 0 to 1, as the entity comes into view. */
  presence = 0;
  /** From 0 to 1, as an entity without hit points falls on its side. */
  fall = 0;
  /** True for an object that is drawn from its outline on the map, and needs no figure. */
  outlined = false;

  #trajectory;
  #errorX = 0;
  #errorZ = 0;

  /**
   * @param {Entity} entity
   * @param {number} nowMs
   */
  constructor({ appearance, trajectory }, nowMs) {
    this.appearance = appearance;
    /** A number from 0 to 1 that stays with the entity, for its colour. */
    this.hue = (Number(BigInt.asUintN(24, appearance.oid)) * 0.618034) % 1;
    this.yaw = legAt(trajectory, nowMs).facing / FACING_PER_RADIAN;
    this.#trajectory = trajectory;
    positionAt(trajectory, nowMs, this);
  }

  /**
   * @param {Trajectory} trajectory
   * @param {number} nowMs
   * @param {number} elapsedS since the last frame
   */
  advance(trajectory, nowMs, elapsedS) {
    if (trajectory !== this.#trajectory) {
      const { x, z } = positionAt(this.#trajectory, nowMs, this);
      positionAt(trajectory, nowMs, this);
      this.#errorX += x - this.x;
      this.#errorZ += z - this.z;
      if (Math.hypot(this.#errorX, this.#errorZ) > MAX_BLEND_M) this.#errorX = this.#errorZ = 0;
      this.#trajectory = trajectory;
    }
    const leg = legAt(trajectory, nowMs);
    const kept = Math.exp(-elapsedS / BLEND_S);
    positionAt(leg, nowMs, this);
    this.x += this.#errorX *= kept;
    this.z += this.#errorZ *= kept;

    const turn = leg.facing / FACING_PER_RADIAN - this.yaw;
    this.yaw += (turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI))) * Math.min(1, elapsedS / TURN_S);
    const speedMPerS = Math.sqrt(leg.vxMmPerS ** 2 + leg.vzMmPerS ** 2) / 1000;
    this.speedMPerS = speedMPerS + (this.speedMPerS - speedMPerS) * kept;
    this.strideM += this.speedMPerS * elapsedS;
    this.presence = Math.min(1, this.presence + elapsedS / GROW_S);
    this.fall = healthOf(this.appearance)?.share === 0 ? Math.min(1, this.fall + elapsedS / FALL_S) : 0;
  }
}

/** The actors of the current frame. */
export class Cast {
  /** @type {Actor[]} */
  actors = [];

  /** @type {WeakMap<Entity, Actor>} */
  #byEntity = new WeakMap();
  /** @type {WorldMapOutline[]} */
  #structures = [];

  #hasTerrain = false;

  /**
   * @param {WorldMap} map
   * @param {Ground} ground
   */
  setMap({ terrain }, { structures }) {
    this.#hasTerrain = terrain !== undefined;
    this.#structures = structures;
    for (const actor of this.actors) actor.outlined = this.#isOutlined(actor);
  }

  /**
   * @param {Iterable<Entity>} entities
   * @param {number} nowMs
   * @param {number} elapsedS
   * @param {{oid: bigint, motion: Trajectory}} [self] drawn from its own motion, not from the server's echo
   */
  advance(entities, nowMs, elapsedS, self) {
    let count = 0;
    for (const entity of entities) {
      const actor = this.#byEntity.get(entity) ?? this.#add(entity, nowMs);
      actor.advance(entity.appearance.oid === self?.oid ? self.motion : entity.trajectory, nowMs, elapsedS);
      // Without terrain, a height says nothing about where the ground is.
      actor.y = this.#hasTerrain ? Math.max(0, actor.y) : 0;
      this.actors[count++] = actor;
    }
    this.actors.length = count;
  }

  /** @param {bigint | undefined} oid */
  find(oid) {
    return oid === undefined ? undefined : this.actors.find(({ appearance }) => appearance.oid === oid);
  }

  /**
   * @param {Entity} entity
   * @param {number} nowMs
   */
  #add(entity, nowMs) {
    const actor = new Actor(entity, nowMs);
    actor.outlined = this.#isOutlined(actor);
    this.#byEntity.set(entity, actor);
    return actor;
  }

  /** @param {Actor} actor */
  #isOutlined({ appearance, x, z }) {
    return (
      appearance.kind === 'STRUCTURE' &&
      this.#structures.some(({ name, corners }) => name === appearance.name && isWithin({ x, z }, boundsOf(corners)))
    );
  }
}
