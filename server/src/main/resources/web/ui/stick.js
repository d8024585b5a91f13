import { byId } from './dom.js';

/** Of the stick's radius. A thumb that rests near the middle does not walk. */
const DEAD_SHARE = 0.25;
/** A thumb trembles, and each new direction is a move to send. */
const DIRECTIONS = 32;

/** A thumbstick on the screen, which does what the movement keys do. Fires `change`. */
export class Stick extends EventTarget {
  #base = byId('stick');
  #knob = /** @type {HTMLElement} */ (this.#base.firstElementChild);
  /** @type {number | undefined} radians clockwise from up the screen */
  #angle;

  constructor() {
    super();
    const base = this.#base;
    base.addEventListener('pointerdown', (event) => {
      base.setPointerCapture(event.pointerId);
      this.#tilt(event);
    });
    base.addEventListener('pointermove', (event) => base.hasPointerCapture(event.pointerId) && this.#tilt(event));
    base.addEventListener('lostpointercapture', () => this.#set(undefined, ''));
  }

  /**
   * @param {number} yaw the way that the camera looks, in radians from +Z towards +X
   * @returns {{x: number, z: number} | undefined} a unit vector over the ground
   */
  direction(yaw) {
    return this.#angle === undefined ? undefined : { x: Math.sin(yaw - this.#angle), z: Math.cos(yaw - this.#angle) };
  }

  /** @param {PointerEvent} event */
  #tilt({ x, y }) {
    const { left, top, width } = this.#base.getBoundingClientRect();
    const radius = width / 2;
    const [right, down] = [x - left - radius, y - top - radius];
    const share = radius ? Math.hypot(right, down) / radius : 0;
    const step = (2 * Math.PI) / DIRECTIONS;
    const angle = share < DEAD_SHARE ? undefined : step * Math.round(Math.atan2(right, -down) / step);
    const reach = Math.min(1, 0.6 / share);
    this.#set(angle, `${right * reach}px ${down * reach}px`);
  }

  /**
   * @param {number | undefined} angle
   * @param {string} shift of the knob
   */
  #set(angle, shift) {
    this.#angle = angle;
    this.#knob.style.translate = shift;
    this.dispatchEvent(new Event('change'));
  }
}
