/** @import { Terrain } from '../protocol/terrain.js' */
/** @import { Viewport } from './viewport.js' */

const SIDE_PX = 128;
const LIT = [190, 230, 150];
const SHADED = [0, 8, 12];
const STEEP = [170, 120, 90];

/** Shades a terrain as if lit from the top left, and marks the ground that is too steep to walk on. */
export class Relief {
  #terrain;
  #canvas = Object.assign(document.createElement('canvas'), { width: SIDE_PX, height: SIDE_PX });
  #drawn = { left: NaN, top: NaN, sideM: NaN };

  /** @param {Terrain} terrain */
  constructor(terrain) {
    this.#terrain = terrain;
  }

  /** @param {Viewport} viewport */
  draw({ pen, focus, width, height, pxPerM, toPixel }) {
    // It covers more than the view, and moves in steps, so that it is seldom shaded again.
    const sideM = 2 ** Math.ceil(Math.log2((1.2 * Math.max(width, height)) / pxPerM));
    const stepM = sideM / 8;
    const [left, top] = [focus.x, focus.z].map((middle) => Math.round(middle / stepM) * stepM - sideM / 2);
    const drawn = this.#drawn;
    if (left !== drawn.left || top !== drawn.top || sideM !== drawn.sideM) this.#shade({ left, top, sideM });
    const { x, y } = toPixel({ x: left, z: top });
    pen.drawImage(this.#canvas, x, y, sideM * pxPerM, sideM * pxPerM);
  }

  /** @param {{left: number, top: number, sideM: number}} square */
  #shade(square) {
    const terrain = this.#terrain;
    const image = new ImageData(SIDE_PX, SIDE_PX);
    const pixelM = square.sideM / SIDE_PX;
    for (let i = 0; i < SIDE_PX ** 2; i++) {
      const x = square.left + ((i % SIDE_PX) + 0.5) * pixelM;
      const z = square.top + (Math.floor(i / SIDE_PX) + 0.5) * pixelM;
      const rise = (terrain.heightAt(x + pixelM, z + pixelM) - terrain.heightAt(x - pixelM, z - pixelM)) / pixelM;
      const steep = terrain.isSteepAt({ x, z });
      image.data.set(steep ? STEEP : rise > 0 ? LIT : SHADED, 4 * i);
      image.data[4 * i + 3] = steep ? 150 : Math.min(110, Math.abs(rise) * (rise > 0 ? 45 : 110));
    }
    this.#canvas.getContext('2d')?.putImageData(image, 0, 0);
    this.#drawn = square;
  }
}
