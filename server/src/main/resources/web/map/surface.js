/** A 2D canvas that follows its element's size, and is drawn on in CSS pixels. */
export class Surface {
  width = 0;
  height = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    new ResizeObserver(([{ contentRect }]) => ({ width: this.width, height: this.height } = contentRect)).observe(
      canvas,
    );
  }

  /** Clears the canvas for a frame. */
  begin() {
    const { canvas, pen } = this;
    const [width, height] = [Math.round(this.width * devicePixelRatio), Math.round(this.height * devicePixelRatio)];
    if (width && (canvas.width !== width || canvas.height !== height)) Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    return pen;
  }
}
