/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {{x: number, y: number}} Pixel */

/** Longer than a double click, and than it takes to stop a finger that is on its way. */
export const SETTLE_MS = 1000;
/** Buttons that only graze each other's places are not mistaken for each other. */
const GRAZE_PX = 3;

/** Remembers where buttons were, to tell which of them have taken the place of one that meant something else. */
export class ButtonPlaces {
  /** @type {Map<string, Box>} */
  #boxes = new Map();
  /** @type {{meaning: string, box: Box, untilMs: number, underPointer: boolean}[]} */
  #vacated = [];

  /**
   * @param {Map<string, Box>} boxes of the buttons, by their meanings
   * @param {number} nowMs
   * @param {Pixel} [pointer] where a mouse is
   * @returns {Set<string>} the buttons that must not work yet. That lasts for {@link SETTLE_MS}, and for as
   * long as the mouse stays where the earlier button was.
   */
  update(boxes, nowMs, pointer) {
    for (const [meaning, box] of this.#boxes) {
      const now = boxes.get(meaning);
      if (!now || !isSame(now, box))
        this.#vacated.push({ meaning, box, untilMs: nowMs + SETTLE_MS, underPointer: true });
    }
    this.#boxes = boxes;
    for (const place of this.#vacated) place.underPointer &&= pointer !== undefined && contains(place.box, pointer);
    this.#vacated = this.#vacated.filter(({ untilMs, underPointer }) => underPointer || nowMs < untilMs);
    const displaces = (/** @type {string} */ meaning, /** @type {Box} */ box) =>
      this.#vacated.some((place) => place.meaning !== meaning && overlap(place.box, box));
    return new Set([...boxes].filter(([meaning, box]) => displaces(meaning, box)).map(([meaning]) => meaning));
  }
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function isSame(a, b) {
  return Math.hypot(a.left - b.left, a.top - b.top, a.right - b.right, a.bottom - b.bottom) < 1;
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return width > GRAZE_PX && height > GRAZE_PX;
}

/**
 * @param {Box} box
 * @param {Pixel} pixel
 */
function contains({ left, top, right, bottom }, { x, y }) {
  return x >= left && x <= right && y >= top && y <= bottom;
}
