import { trace } from './outlines.js';
import { Surface } from './surface.js';

/** @import { WorldMap } from '../protocol/schema.js' */
/** @import { Place } from '../ui/world-view.js' */

const [MIN_PX_PER_M, MAX_PX_PER_M] = [0.0002, 30];
const MIN_GRID_PX = 44;

/** The ground from above, with +X to the right and +Z down, to be dragged and zoomed. */
export class Viewport extends Surface {
  focus = { x: 0, z: 0 };
  pxPerM = 3;
  pannable = true;
  movedByUser = false;

  #fingersApartPx = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    super(canvas);
    canvas.addEventListener('touchstart', ({ targetTouches }) => this.#pinch(targetTouches), { passive: true });
    canvas.addEventListener('touchmove', ({ targetTouches }) => this.#pinch(targetTouches), { passive: true });
    canvas.addEventListener('pointermove', ({ buttons, isPrimary, movementX, movementY }) => {
      if (!buttons || !isPrimary || this.#fingersApartPx || !this.pannable) return;
      this.focus.x -= movementX / this.pxPerM;
      this.focus.z -= movementY / this.pxPerM;
      this.movedByUser = true;
    });
    canvas.addEventListener('touchend', ({ targetTouches }) => this.#pinch(targetTouches));
    canvas.addEventListener('wheel', (event) => this.#zoom(event), { passive: false });
  }

  /** @param {Place} place */
  toPixel = ({ x, z }) => ({
    x: this.width / 2 + (x - this.focus.x) * this.pxPerM,
    y: this.height / 2 + (z - this.focus.z) * this.pxPerM,
  });

  /**
   * @param {number} x
   * @param {number} y
   */
  groundAt(x, y) {
    return {
      x: this.focus.x + (x - this.width / 2) / this.pxPerM,
      z: this.focus.z + (y - this.height / 2) / this.pxPerM,
    };
  }

  /**
   * Starts a frame with a grid of the server's 32 m cells, or of a multiple.
   * @param {string} background
   * @returns {number} the grid's spacing in metres
   */
  drawGround(background) {
    const pen = this.begin();
    pen.fillStyle = background;
    pen.fillRect(0, 0, this.width, this.height);
    const spacingM = 32 * 2 ** Math.max(0, Math.ceil(Math.log2(MIN_GRID_PX / (32 * this.pxPerM))));
    const spacingPx = spacingM * this.pxPerM;
    const origin = this.toPixel({ x: 0, z: 0 });
    pen.fillStyle = '#ffffff0b';
    for (let x = origin.x % spacingPx; x < this.width; x += spacingPx) pen.fillRect(Math.round(x), 0, 1, this.height);
    for (let y = origin.y % spacingPx; y < this.height; y += spacingPx) pen.fillRect(0, Math.round(y), this.width, 1);
    return spacingM;
  }

  /** @param {WorldMap | undefined} map */
  drawFeatures(map) {
    if (!map) return;
    const { pen } = this;
    pen.lineWidth = 1;
    pen.strokeStyle = '#fff3cf66';
    pen.setLineDash([5, 4]);
    for (const { corners } of map.regions) {
      trace(pen, corners, this.toPixel);
      pen.stroke();
    }
    pen.setLineDash([]);
    pen.fillStyle = '#d8d2c088';
    for (const { corners } of map.structures) {
      trace(pen, corners, this.toPixel);
      pen.fill();
    }
  }

  /**
   * @param {number} x pixels
   * @param {number} y pixels
   * @param {number} radiusPx
   */
  addDot(x, y, radiusPx) {
    if (x < -radiusPx || y < -radiusPx || x > this.width + radiusPx || y > this.height + radiusPx) return;
    // Small squares look round enough, and cost far less by the thousand.
    if (radiusPx < 2) {
      this.pen.fillRect(x - radiusPx, y - radiusPx, 2 * radiusPx, 2 * radiusPx);
      return;
    }
    this.pen.beginPath();
    this.pen.arc(x, y, radiusPx, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** @param {TouchList} fingers */
  #pinch(fingers) {
    const [a, b] = [fingers[0], fingers[1]];
    const apartPx = fingers.length === 2 ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;
    if (apartPx && this.#fingersApartPx) this.#magnify(apartPx / this.#fingersApartPx);
    this.#fingersApartPx = apartPx;
  }

  /** @param {number} factor */
  #magnify(factor) {
    this.pxPerM = Math.min(MAX_PX_PER_M, Math.max(MIN_PX_PER_M, this.pxPerM * factor));
    this.movedByUser = true;
  }

  /** @param {WheelEvent} event */
  #zoom(event) {
    event.preventDefault();
    const before = this.groundAt(event.offsetX, event.offsetY);
    this.#magnify(Math.exp(-event.deltaY / 500));
    if (!this.pannable) return;
    const after = this.groundAt(event.offsetX, event.offsetY);
    this.focus.x += before.x - after.x;
    this.focus.z += before.z - after.z;
  }
}
