import { FlatView } from '../map/flat-view.js';
import { Spectator } from '../protocol/spectator.js';
import { Stage } from '../scene/stage.js';
import { Cast } from './cast.js';
import { byId, formatPlace, onTap, setText } from './dom.js';
import { Keys } from './keys.js';
import { Labels } from './labels.js';
import { Vitals } from './vitals.js';
import { counted } from './words.js';

/** @import { Ground } from '../protocol/ground.js' */
/** @import { Point } from '../protocol/motion.js' */
/** @import { WorldMap } from '../protocol/schema.js' */
/** @import { Server } from '../protocol/session.js' */
/** @import { WorldSession } from '../protocol/world-session.js' */
/** @import { Actor } from './cast.js' */
/** @typedef {{x: number, z: number}} Place */

/**
 * @typedef {object} Shot what to draw
 * @property {Actor[]} actors
 * @property {number} rangeM of perception, around the focus
 * @property {Actor} [chosen]
 * @property {Actor} [target] of the player's abilities
 * @property {Place} [goal] where the player is walking to
 */

/**
 * @typedef {object} Lens a way to look at the world: in three dimensions, or from above
 * @property {Place} focus the point of the ground in the middle; its owner may move it
 * @property {boolean} pannable whether the user may drag the focus
 * @property {number} yaw the way that is up the screen, in radians from +Z towards +X
 * @property {number} distanceM how far off the view is
 * @property {(place: Place) => number} scaleAt how much larger than life a figure is drawn there
 * @property {(map: WorldMap, ground: Ground) => void} setMap
 * @property {(shot: Shot) => void} draw
 * @property {(point: Point) => {x: number, y: number} | undefined} project to pixels, if it is on the screen.
 *   Its y is the height above the ground.
 * @property {(x: number, y: number) => Place | undefined} groundAt from pixels
 */

const READOUT_PERIOD_MS = 500;
const MINIMAP_PERIOD_MS = 60;
const PICK_RADIUS_PX = 26;

/**
 * What Watch and Play both show. Fires `instance` when another instance is watched, `map` when that one's map
 * changes, and `steer` when the user chooses where to look.
 */
export class WorldView extends EventTarget {
  keys = new Keys();
  cast = new Cast();
  /** The one that Watch and the overview show, wherever the player is. 0 is the main world. */
  instance = 0n;
  /** @type {WorldMap | undefined} of that instance */
  map;
  /** @type {Lens} */
  lens;
  /** @type {(x: number, y: number) => void} set by the current mode */
  onTap = () => {};

  /** @type {FlatView | undefined} */
  #minimap;
  /** @type {Spectator | undefined} */
  #spectator;
  #minimapDrawnMs = 0;
  /** @type {{ground?: Ground, version?: number}} */
  #shown = {};
  #cost = { sinceMs: 0, frameStartMs: 0, frames: 0, totalMs: 0 };

  /** @param {Server} server */
  constructor(server) {
    super();
    this.server = server;
    const canvas = byId('view', HTMLCanvasElement);
    const context = canvas.getContext('webgl2', { antialias: true, alpha: false });
    this.hasWebGl = context !== null;
    this.lens = context ? new Stage(canvas, context) : new FlatView(canvas);
    if (context) this.#minimap = new FlatView(byId('minimap', HTMLCanvasElement));
    byId('minimap').hidden = !context;
    this.labels = new Labels(byId('labels'), this.lens);
    this.vitals = new Vitals(byId('vitals'), this.lens);
    onTap(canvas, (x, y) => this.onTap(x, y));
  }

  /** The page's spectator, which connects when first wanted. */
  get spectator() {
    if (!this.#spectator) {
      this.#spectator = new Spectator(this.server, this.instance);
      this.#spectator.lookAt(this.lens.focus.x, this.lens.focus.z);
      this.listenTo(this.#spectator);
      void this.#spectator.run();
    }
    return this.#spectator;
  }

  /** A spectator costs its proxy as much as a player, so it goes when nothing shows its view. */
  dismissSpectator() {
    this.#spectator?.stop();
    this.#spectator = undefined;
  }

  /**
   * A spectator stays in one instance, so another takes its place.
   * @param {bigint} instance
   */
  showInstance(instance) {
    if (instance === this.instance) return;
    this.instance = instance;
    this.map = undefined;
    this.dismissSpectator();
    this.dispatchEvent(new Event('instance'));
    this.dispatchEvent(new Event('map'));
  }

  /** @param {{instance?: bigint, place?: Place}} choice of the user, which ends any following */
  steer({ instance = this.instance, place }) {
    this.dispatchEvent(new Event('steer'));
    Object.assign(this.lens.focus, place);
    this.showInstance(instance);
  }

  /** @param {WorldSession} session */
  listenTo(session) {
    session.on('Chat', ({ sender, text }) => this.labels.say(sender, text));
    session.on('Extension', (event) => this.vitals.hear(event));
    session.on('WorldMap', (map) => {
      if (map.instance !== this.instance) return;
      this.map = map;
      this.dispatchEvent(new Event('map'));
    });
  }

  /**
   * Starts a frame. Without a link nobody is shown, since they would walk on for ever.
   * @param {WorldSession} session
   * @param {number} elapsedS
   * @param {Parameters<Cast['advance']>[3]} [self]
   */
  advance(session, elapsedS, self) {
    this.#cost.frameStartMs = performance.now();
    session.ground.lookAround(this.lens.focus);
    if (session.map) this.#showMap(session.map, session.ground);
    this.cast.advance(session.live ? session.perception.entities.values() : [], session.clock.nowMs(), elapsedS, self);
  }

  /**
   * Ends a frame.
   * @param {WorldSession} session
   * @param {Actor} [chosen]
   * @param {Place} [goal]
   * @param {Actor} [target]
   */
  draw(session, chosen, goal, target) {
    const shot = { actors: this.cast.actors, rangeM: session.welcome?.perceiverRangeM ?? 100, chosen, goal, target };
    this.lens.draw(shot);
    if (performance.now() - this.#minimapDrawnMs > MINIMAP_PERIOD_MS) {
      this.#minimapDrawnMs = performance.now();
      this.#minimap?.drawAround(this.lens, shot);
    }
    this.labels.draw(shot.actors, chosen);
    this.vitals.draw(shot.actors, chosen, target);
    this.#showReadout(session);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {(actor: Actor) => boolean} [counts]
   * @returns {Actor | undefined} whoever is nearest to a pixel, if anyone is near
   */
  actorAt(x, y, counts = () => true) {
    let nearest;
    let nearestPx = PICK_RADIUS_PX;
    for (const actor of this.cast.actors.filter(counts)) {
      const pixel = this.lens.project({ x: actor.x, y: actor.y + this.lens.scaleAt(actor), z: actor.z });
      const distancePx = pixel ? Math.hypot(pixel.x - x, pixel.y - y) : Infinity;
      if (distancePx < nearestPx) [nearest, nearestPx] = [actor, distancePx];
    }
    return nearest;
  }

  /**
   * @param {WorldMap} map
   * @param {Ground} ground
   */
  #showMap(map, ground) {
    if (ground === this.#shown.ground && ground.version === this.#shown.version) return;
    this.#shown = { ground, version: ground.version };
    for (const part of [this.lens, this.#minimap, this.cast]) part?.setMap(map, ground);
    this.labels.setMap(map);
  }

  /** @param {WorldSession} session */
  #showReadout(session) {
    const cost = this.#cost;
    const nowMs = performance.now();
    cost.frames++;
    cost.totalMs += nowMs - cost.frameStartMs;
    if (nowMs - cost.sinceMs < READOUT_PERIOD_MS) return;
    const count = (/** @type {string} */ kind) =>
      counted(this.cast.actors.filter(({ appearance }) => appearance.kind === kind).length, kind.toLowerCase());
    setText(byId('players-in-view'), count('PLAYER'));
    setText(byId('mobs-in-view'), count('MOB'));
    setText(byId('place'), formatPlace(this.lens.focus));
    setText(
      byId('timing'),
      `ping ${Math.round(session.clock.roundTripMs)} ms · script ${(cost.totalMs / cost.frames).toFixed(1)} ms a frame`,
    );
    Object.assign(cost, { sinceMs: nowMs, frames: 0, totalMs: 0 });
  }
}
