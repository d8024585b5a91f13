import { positionAt } from '../protocol/motion.js';

/** @import { Player } from '../protocol/player.js' */
/** @import { Place } from './world-view.js' */

const RUN_M_PER_S = 7;
const MAX_WALK_M = 1000;
/** Orbiting while running turns the player in every frame, which need not all be sent. */
const MIN_TURN_PAUSE_MS = 100;
const SHARP_TURN_COSINE = 0.9;

/** Moves a player, in a direction or to a place. */
export class Walker {
  /** @type {Place | undefined} */
  goal;

  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #arrival;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    player.on('Correction', () => this.#forgetGoal());
    player.on('status', () => this.#forgetGoal());
  }

  /** @param {Place | undefined} direction a unit vector; none stops the player, unless it has a goal */
  push(direction) {
    if (!direction) {
      if (!this.goal) this.player.steer(0, 0);
      return;
    }
    this.#forgetGoal();
    const { motion, clock } = this.player;
    const speed = this.#speedMPerS();
    const slight = (direction.x * motion.vxMmPerS + direction.z * motion.vzMmPerS) / (1000 * speed) > SHARP_TURN_COSINE;
    if (!slight || clock.nowMs() - motion.startMs > MIN_TURN_PAUSE_MS)
      this.player.steer(direction.x * speed, direction.z * speed);
  }

  /** @param {Place} goal */
  walkTo(goal) {
    const { player } = this;
    const nowMs = player.clock.nowMs();
    const here = positionAt(player.motion, nowMs);
    const distanceM = Math.hypot(goal.x - here.x, goal.z - here.z);
    if (distanceM < 0.1 || distanceM > MAX_WALK_M) return;
    const seconds = distanceM / this.#speedMPerS();
    this.#forgetGoal();
    this.goal = goal;
    player.steer((goal.x - here.x) / seconds, (goal.z - here.z) / seconds, nowMs);
    // A timer, because a hidden tab has no frames. If it fires late, the stop is dated back.
    this.#arrival = setTimeout(() => {
      this.goal = undefined;
      player.steer(0, 0, nowMs + seconds * 1000);
    }, seconds * 1000);
  }

  #speedMPerS() {
    return Math.min(RUN_M_PER_S, this.player.welcome?.maxSpeedMPerS ?? RUN_M_PER_S);
  }

  #forgetGoal() {
    clearTimeout(this.#arrival);
    this.goal = undefined;
  }
}
