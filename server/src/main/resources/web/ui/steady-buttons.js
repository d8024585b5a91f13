import { ButtonPlaces, SETTLE_MS } from './button-places.js';

/** @import { Box, Pixel } from './button-places.js' */
/** @import { Messages } from './messages.js' */

/**
 * Keeps a panel's buttons from changing their meaning under the pointer: one that takes another's place
 * is switched off for a while. A button's meaning is its text, with the `data-key` of its row.
 */
export class SteadyButtons {
  #panel;
  #places = new ButtonPlaces();
  /** @type {Pixel | undefined} */
  #mouse;
  #timer = 0;

  /**
   * @param {HTMLElement} panel
   * @param {Messages} messages
   * @param {AbortSignal} signal
   */
  constructor(panel, messages, signal) {
    this.#panel = panel;
    const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ['hidden'] };
    new MutationObserver(() => this.#check()).observe(panel, changes);
    panel.addEventListener('pointermove', ({ pointerType, x, y }) => {
      this.#mouse = pointerType === 'touch' ? undefined : { x, y };
      this.#check();
    });
    panel.addEventListener('pointerleave', () => {
      this.#mouse = undefined;
      this.#check();
    });
    const refuse = (/** @type {MouseEvent} */ event) => {
      // A key presses the button that has the focus, wherever that is.
      if (!event.detail || !(event.target instanceof Element) || !event.target.closest('[aria-disabled]')) return;
      event.stopPropagation();
      event.preventDefault();
      // The second half of a double click needs no explanation.
      if (event.detail > 1) return;
      const remedy = this.#mouse ? 'move the pointer off it and back' : 'tap it again';
      messages.show('request', 'problem', `That button has just changed. If you want it, ${remedy}.`);
    };
    panel.addEventListener('click', refuse, { capture: true });
    signal.addEventListener('abort', () => clearTimeout(this.#timer));
  }

  #check() {
    const corner = this.#panel.getBoundingClientRect();
    // Places are within the panel's contents, since scrolling is the player's own doing.
    const [dx, dy] = [-corner.left, this.#panel.scrollTop - corner.top];
    const buttons = [...this.#panel.querySelectorAll('button')].filter((button) => button.offsetParent);
    /** @type {Map<string, Box>} */
    const boxes = new Map();
    for (const button of buttons) {
      const { left, top, right, bottom } = button.getBoundingClientRect();
      boxes.set(meaningOf(button), { left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy });
    }
    const mouse = this.#mouse && { x: this.#mouse.x + dx, y: this.#mouse.y + dy };
    const held = this.#places.update(boxes, performance.now(), mouse);
    for (const button of buttons) button.ariaDisabled = held.has(meaningOf(button)) ? 'true' : null;
    clearTimeout(this.#timer);
    if (held.size) this.#timer = window.setTimeout(() => this.#check(), SETTLE_MS / 10);
  }
}

/** @param {HTMLElement} button */
function meaningOf(button) {
  return JSON.stringify([button.closest('[data-key]')?.getAttribute('data-key'), button.textContent]);
}
