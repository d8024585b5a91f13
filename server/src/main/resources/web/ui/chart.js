import { Surface } from '../map/surface.js';
import { create, formatCount } from './dom.js';

const KEPT_VALUES = 120;
const MIN_SLOTS = 20;

/** A figure, above a small chart of its recent values from zero up. */
export class Chart {
  /** @type {number[]} */
  #values = [];
  #figure = create('b', '', '–');
  #surface = new Surface(create('canvas', ''));

  /**
   * @param {HTMLElement} container
   * @param {string} title
   * @param {string} unit
   * @param {string} colour as #rrggbb
   */
  constructor(container, title, unit, colour) {
    this.unit = unit;
    this.colour = colour;
    container.append(create('figure', '', create('figcaption', '', title, this.#figure), this.#surface.canvas));
  }

  /** @param {number} value */
  add(value) {
    this.#values = [...this.#values.slice(1 - KEPT_VALUES), value];
    this.#figure.textContent = `${this.unit && value < 10 ? value.toFixed(2) : formatCount(value)} ${this.unit}`;
  }

  draw() {
    const pen = this.#surface.begin();
    const { width, height } = this.#surface;
    const values = this.#values;
    const stepPx = width / (Math.max(MIN_SLOTS, values.length) - 1);
    const left = width - (values.length - 1) * stepPx;
    const top = Math.max(...values, 1e-9) * 1.15;
    pen.beginPath();
    values.forEach((value, i) => pen.lineTo(left + i * stepPx, (height - 1) * (1 - value / top)));
    pen.strokeStyle = this.colour;
    pen.lineWidth = 1.5;
    pen.stroke();
    pen.lineTo(width, height);
    pen.lineTo(left, height);
    pen.fillStyle = `${this.colour}26`;
    pen.fill();
  }
}
