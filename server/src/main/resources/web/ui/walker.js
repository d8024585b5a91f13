import { Footprints, lineBetween } from '../protocol/footprints.js';
import { positionAt } from '../protocol/motion.js';

/** @import { Player } from '../protocol/player.js' */
/** @import { Place } from './world-view.js' */

const RUN_M_PER_S = 7;
const MAX_WALK_M = 1000;
/** Orbiting while running turns the player in every frame, which need not all be sent. */
const MIN_TURN_PAUSE_MS = 100;
const SHARP_TURN_COSINE = 0.9;
const TOUCHING_M = 0.05;
/** Someone who runs at a wall more squarely than this stops, and does not slide along it. */
const MIN_SLIDE_COSINE = 0.25;
const MAX_JUMP_M = 1.2;
/** A jump is sent as straight legs between these shares of its height. */
const JUMP_SHARES = [0, 0.75, 1, 0.75, 0];
const JUMP_LEG_MS = 160;

/** Moves a player, in a direction or to a place, and keeps it out of footprints and steep ground. */
export class Walker {
  /** @type {Place | undefined} */
  goal;

  #known = { version: -1, footprints: new Footprints([]) };
  /** @type {ReturnType<typeof setTimeout> | undefined} set during a jump */
  #jumpLegEnd;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #legEnd;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    player.on('Correction', () => this.#interrupt());
    player.on('status', () => this.#interrupt());
    player.on('SpeedLimit', () => this.#planAgain());
    player.on('FootprintUpdate', () => player.isPushed || this.#planAgain());
  }

  get #footprints() {
    const { version, structures, terrain } = this.player.ground;
    if (version !== this.#known.version) {
      const solid = structures.filter(({ passable }) => !passable);
      this.#known = { version, footprints: new Footprints(solid, terrain) };
    }
    return this.#known.footprints;
  }

  /** Only a world with terrain has gravity. */
  jump() {
    const { ground, motion, isPushed } = this.player;
    const heightM = Math.min(MAX_JUMP_M, ground.terrain?.description.jump ?? 0);
    if (heightM > 0 && !this.#jumpLegEnd && !motion.yMm && !isPushed) this.#jumpOn(heightM, JUMP_SHARES);
  }

  /** @param {Place | undefined} wanted a unit vector; none stops the player, unless it has a goal */
  push(wanted) {
    if ((!wanted && this.goal) || this.player.isPushed) return;
    const { motion, clock } = this.player;
    const nowMs = clock.nowMs();
    const direction = wanted && this.#speedMPerS() > 0 && this.#freeDirection(positionAt(motion, nowMs), wanted);
    if (!direction) {
      this.#forgetGoal();
      this.player.steer(0, 0);
      return;
    }
    const cosine = (direction.x * motion.vxMmPerS + direction.z * motion.vzMmPerS) / (1000 * this.#speedMPerS());
    if (!this.goal && cosine > SHARP_TURN_COSINE && nowMs - motion.startMs < MIN_TURN_PAUSE_MS) return;
    this.#runOn(direction, nowMs);
  }

  stop() {
    this.#forgetGoal();
    this.player.steer(0, 0);
  }

  /** @param {Place} goal */
  walkTo(goal) {
    const nowMs = this.player.clock.nowMs();
    const here = positionAt(this.player.motion, nowMs);
    const { lengthM } = lineBetween(here, goal);
    if (lengthM < 0.1 || lengthM > MAX_WALK_M || this.player.isPushed) return;
    this.#setOutFor(goal);
  }

  /** @param {Place} goal which a rooted player keeps until it is free */
  #setOutFor(goal) {
    const nowMs = this.player.clock.nowMs();
    this.#forgetGoal();
    this.goal = goal;
    if (this.#speedMPerS() === 0) this.player.steer(0, 0);
    else this.#follow(this.#footprints.route(positionAt(this.player.motion, nowMs), goal), nowMs);
  }

  /** This cannot wait for the next frame, since a hidden tab has none. */
  #planAgain() {
    const { vxMmPerS, vzMmPerS } = this.player.motion;
    const mmPerS = Math.hypot(vxMmPerS, vzMmPerS);
    if (this.goal) {
      this.#setOutFor(this.goal);
    } else if (mmPerS > 0) {
      if (this.#speedMPerS() === 0) this.push(undefined);
      else this.#runOn({ x: vxMmPerS / mmPerS, z: vzMmPerS / mmPerS }, this.player.clock.nowMs());
    }
  }

  /**
   * @param {Place} direction
   * @param {number} startMs
   */
  #runOn(direction, startMs) {
    this.#forgetGoal();
    this.#run(direction, MAX_WALK_M, startMs, (endMs) => this.player.steer(0, 0, endMs));
  }

  /**
   * @param {Place[]} route
   * @param {number} startMs
   */
  #follow([next, ...rest], startMs) {
    if (next) {
      const { along, lengthM } = lineBetween(positionAt(this.player.motion, startMs), next);
      this.#run(along, lengthM, startMs, (endMs) => this.#follow(rest, endMs));
    } else {
      this.goal = undefined;
      this.player.steer(0, 0, startMs);
    }
  }

  /**
   * Runs for a distance, or up to a wall. The end comes by a timer, because a hidden tab has no
   * frames, and is dated back if the timer is late.
   * @param {Place} direction
   * @param {number} distanceM
   * @param {number} startMs
   * @param {(endMs: number) => void} onEnd
   */
  #run(direction, distanceM, startMs, onEnd) {
    const { player } = this;
    const speed = this.#speedMPerS();
    const freeM = this.#footprints.ahead(positionAt(player.motion, startMs), direction).distanceM;
    const endMs = startMs + (1000 * Math.min(distanceM, freeM)) / speed;
    if (endMs > startMs) player.steer(direction.x * speed, direction.z * speed, startMs);
    this.#legEnd = setTimeout(() => onEnd(endMs), endMs - player.clock.nowMs());
  }

  /**
   * @param {Place} here
   * @param {Place} wanted
   * @returns {Place | undefined} that direction, or the one along the wall that is in its way
   */
  #freeDirection(here, wanted) {
    const { distanceM, along } = this.#footprints.ahead(here, wanted);
    if (!along || distanceM > TOUCHING_M) return wanted;
    const cosine = wanted.x * along.x + wanted.z * along.z;
    const slide = { x: Math.sign(cosine) * along.x, z: Math.sign(cosine) * along.z };
    const free = Math.abs(cosine) > MIN_SLIDE_COSINE && this.#footprints.ahead(here, slide).distanceM > TOUCHING_M;
    return free ? slide : undefined;
  }

  #speedMPerS() {
    return this.player.speedLimit ?? Math.min(RUN_M_PER_S, this.player.welcome?.maxSpeedMPerS ?? RUN_M_PER_S);
  }

  /**
   * @param {number} heightM
   * @param {number[]} shares
   */
  #jumpOn(heightM, [share, ...rest]) {
    this.player.climb(heightM * share, (1000 * heightM * ((rest[0] ?? share) - share)) / JUMP_LEG_MS);
    this.#jumpLegEnd = rest.length ? setTimeout(() => this.#jumpOn(heightM, rest), JUMP_LEG_MS) : undefined;
  }

  #interrupt() {
    clearTimeout(this.#jumpLegEnd);
    this.#jumpLegEnd = undefined;
    this.#forgetGoal();
  }

  #forgetGoal() {
    clearTimeout(this.#legEnd);
    this.goal = undefined;
  }
}
