import { byId } from './dom.js';
import { SteadyButtons } from './steady-buttons.js';

/** @import { Messages } from './messages.js' */

/** The row of tabs. The tab `ID-tab` opens the panel `ID`, which then hears `open`. One is open at a time. */
export class Menu {
  #drawer = byId('player-panels');
  #parts = [...byId('menu').querySelectorAll('button')].map((tab) => ({
    tab,
    panel: byId(tab.getAttribute('aria-controls') ?? ''),
  }));

  /**
   * @param {Messages} messages
   * @param {AbortSignal} signal
   */
  constructor(messages, signal) {
    for (const { tab, panel } of this.#parts) {
      tab.addEventListener('click', () => this.open(panel.hidden ? panel.id : ''));
      new SteadyButtons(panel, messages, signal);
    }
    byId('close-panel').addEventListener('click', () => this.open(''));
  }

  /** True in the layout for phones, where a panel takes the place of the stick or the abilities. */
  get coversControls() {
    return getComputedStyle(this.#drawer).getPropertyValue('--compact') !== '';
  }

  /** @param {string} id of a panel, or nothing to close them all */
  open(id) {
    this.#drawer.hidden = !id;
    for (const { tab, panel } of this.#parts) {
      panel.hidden = panel.id !== id;
      tab.ariaExpanded = String(!panel.hidden);
      if (!panel.hidden) panel.dispatchEvent(new Event('open'));
    }
  }

  /**
   * Marks a tab. A panel never opens by itself, since it could come up under a finger.
   * @param {string} id of a panel
   * @param {number} count of the requests in it that wait for the player's answer
   */
  showWaiting(id, count) {
    const tab = this.#parts.find(({ panel }) => panel.id === id)?.tab;
    if (count) tab?.setAttribute('data-waiting', String(count));
    else tab?.removeAttribute('data-waiting');
  }
}
