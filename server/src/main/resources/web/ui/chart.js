import { Surface } from '../map/surface.js';
import { create, formatCount } from './dom.js';

const KEPT_VALUES = 120;
const MIN_SLOTS = 20;

/** A figure, above a small chart of its recent values from zero up. */
export class Chart {
  /** @type {(number | undefined)[]} */
  #values = [];
  #figure = create('b', '', '–');
  #surface = new Surface(create('canvas', ''));
  #element;

  /**
   * @param {HTMLElement} container
   * @param {string} title
   * @param {string} unit
   * @param {string} colour as #rrggbb
   */
  constructor(container, title, unit, colour) {
    this.unit = unit;
    this.colour = colour;
    this.#element = create('figure', '', create('figcaption', '', title, this.#figure), this.#surface.canvas);
    container.append(this.#element);
  }

  /** @param {number | undefined} value none leaves a gap, and dims the last figure */
  add(value) {
    this.#values = [...this.#values.slice(1 - KEPT_VALUES), value];
    this.#element.classList.toggle('stale', value === undefined);
    if (value === undefined) return;
    this.#figure.textContent = `${this.unit && value < 10 ? value.toFixed(2) : formatCount(value)} ${this.unit}`;
  }

  draw() {
    const pen = this.#surface.begin();
    const { width, height } = this.#surface;
    const values = this.#values;
    const stepPx = width / (Math.max(MIN_SLOTS, values.length) - 1);
    const left = width - (values.length - 1) * stepPx;
    const top = Math.max(...values.map((value) => value ?? 0), 1e-9) * 1.15;
    Object.assign(pen, { strokeStyle: this.colour, fillStyle: `${this.colour}26`, lineWidth: 1.5 });
    let first = 0;
    values.forEach((value, i) => {
      if (value === undefined) return;
      if (values[i - 1] === undefined) {
        first = i;
        pen.beginPath();
      }
      pen.lineTo(left + i * stepPx, (height - 1) * (1 - value / top));
      if (values[i + 1] !== undefined) return;
      pen.stroke();
      pen.lineTo(left + i * stepPx, height);
      pen.lineTo(left + first * stepPx, height);
      pen.fill();
    });
  }
}
