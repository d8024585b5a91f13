import { KIND_COLOURS } from './palette.js';
import { Relief } from './relief.js';
import { Viewport } from './viewport.js';

/** @import { Ground } from '../protocol/ground.js' */
/** @import { WorldMap } from '../protocol/schema.js' */
/** @import { Lens, Place, Shot } from '../ui/world-view.js' */

const MAX_AROUND_M = 250;

/**
 * The surroundings from above: the minimap, and the whole view where there is no WebGL.
 * @implements {Lens}
 */
export class FlatView extends Viewport {
  yaw = Math.PI;
  distanceM = 100;
  scaleAt = () => 1;

  /** @type {WorldMap | undefined} */
  #map;

  /** @type {Relief | undefined} */
  #relief;

  /**
   * @param {WorldMap} map
   * @param {Ground} ground
   */
  setMap(map, { structures, terrain }) {
    this.#map = { ...map, structures: structures.filter(({ passable }) => !passable) };
    this.#relief = terrain && !terrain.isFlat ? new Relief(terrain) : undefined;
  }

  /** @param {Place} place */
  project(place) {
    const { x, y } = this.toPixel(place);
    return x > 0 && y > 0 && x < this.width && y < this.height ? { x, y: y - 7 } : undefined;
  }

  /** @param {Shot} shot */
  draw({ actors, rangeM, chosen, goal }) {
    const { pen } = this;
    this.drawGround('#16261f');
    this.#relief?.draw(this);
    pen.fillStyle = '#9fe08a17';
    pen.strokeStyle = '#bfeaff99';
    pen.beginPath();
    pen.arc(this.width / 2, this.height / 2, rangeM * this.pxPerM, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
    this.drawFeatures(this.#map);
    const radiusPx = Math.min(5, Math.max(actors.length > 500 ? 0.7 : 1.4, this.pxPerM));
    for (const [kind, colour] of Object.entries(KIND_COLOURS)) {
      pen.fillStyle = colour;
      for (const actor of actors) if (actor.appearance.kind === kind) this.#dot(actor, radiusPx);
    }
    pen.fillStyle = '#fff';
    if (chosen) this.#dot(chosen, radiusPx + 2);
    if (goal) this.#dot(goal, 2);
  }

  /**
   * Draws what is perceived nearby, and which way another lens looks.
   * @param {Lens} lens
   * @param {Shot} shot
   */
  drawAround({ focus, yaw }, shot) {
    if (!this.width) return;
    const { pen } = this;
    const middle = this.width / 2;
    this.focus = focus;
    this.pxPerM = (0.92 * middle) / Math.min(shot.rangeM, MAX_AROUND_M);
    this.draw(shot);
    pen.fillStyle = '#ffffff17';
    pen.beginPath();
    pen.moveTo(middle, middle);
    pen.arc(middle, middle, middle, Math.PI / 2 - yaw - 0.6, Math.PI / 2 - yaw + 0.6);
    pen.fill();
  }

  /**
   * @param {Place} place
   * @param {number} radiusPx
   */
  #dot(place, radiusPx) {
    const { x, y } = this.toPixel(place);
    this.addDot(x, y, radiusPx);
  }
}
