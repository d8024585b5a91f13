/** @type {Record<string, [right: number, ahead: number]>} by position on the keyboard, whatever its layout */
const DIRECTIONS = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};

/**
 * False for typing, for the browser's shortcuts, and for the repeats of a key that is held.
 * @param {KeyboardEvent} event
 */
export function isForTheWorld({ target, ctrlKey, metaKey, altKey, repeat }) {
  return !isTyping(target) && !(target instanceof HTMLSelectElement) && !ctrlKey && !metaKey && !altKey && !repeat;
}

/** @param {EventTarget | null} target of a key */
export function isTyping(target) {
  return target instanceof HTMLInputElement && target.type !== 'checkbox';
}

/**
 * Gives the keys back to the world after a click on a button or a link, and after a panel's form is sent.
 * Otherwise Enter would do the same again, and not open the chat.
 */
export function releaseFocusAfterUse() {
  const release = () => document.activeElement instanceof HTMLElement && document.activeElement.blur();
  const isIn = (/** @type {Event} */ { target }, /** @type {string} */ selector) =>
    target instanceof Element && target.closest(selector);
  // Before the control's own listener, which may put the focus somewhere.
  addEventListener('click', (event) => event.detail && isIn(event, 'button, a') && release(), { capture: true });
  addEventListener('submit', (event) => isIn(event, '#player-panels') && release(), { capture: true });
}

/** The movement keys that are held down. Fires `change`, and `jump` for the space bar. */
export class Keys extends EventTarget {
  /** @type {Set<string>} */
  #held = new Set();

  constructor() {
    super();
    addEventListener('keydown', (event) => {
      // On a button, the space bar presses that.
      if (event.code === 'Space' && event.target === document.body && isForTheWorld(event))
        this.dispatchEvent(new Event('jump'));
      if (event.code in DIRECTIONS && isForTheWorld(event)) this.#update(() => this.#held.add(event.code));
    });
    addEventListener('keyup', (event) => this.#update(() => this.#held.delete(event.code)));
    // A window without the focus never hears the key go up.
    addEventListener('blur', () => this.#update(() => this.#held.clear()));
  }

  /**
   * @param {number} yaw the way that the camera looks, in radians from +Z towards +X
   * @returns {{x: number, z: number} | undefined} a unit vector over the ground
   */
  direction(yaw) {
    let right = 0;
    let ahead = 0;
    for (const code of this.#held) {
      right += DIRECTIONS[code][0];
      ahead += DIRECTIONS[code][1];
    }
    if (!right && !ahead) return undefined;
    const angle = yaw - Math.atan2(right, ahead);
    return { x: Math.sin(angle), z: Math.cos(angle) };
  }

  /** @param {() => void} change */
  #update(change) {
    change();
    this.dispatchEvent(new Event('change'));
  }
}
