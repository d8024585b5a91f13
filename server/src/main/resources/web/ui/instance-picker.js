import { create, formatCount, showRows } from './dom.js';

/** @import { Observer } from '../protocol/observer.js' */
/** @import { Overview } from '../protocol/schema.js' */
/** @import { WorldView } from './world-view.js' */

/** Lets the user choose the instance that is shown. It is hidden while the main world is the only one. */
export class InstancePicker {
  #select;
  #world;
  /** @type {Overview | undefined} */
  #overview;

  /**
   * @param {HTMLSelectElement} select
   * @param {WorldView} world
   * @param {Observer} observer
   */
  constructor(select, world, observer) {
    this.#select = select;
    this.#world = world;
    observer.on('Overview', (overview) => {
      this.#overview = overview;
      // An open list must not shift under the pointer.
      if (document.activeElement !== select) this.#show();
    });
    world.addEventListener('instance', () => this.#show());
    select.addEventListener('change', () => {
      world.steer({ instance: BigInt(select.value) });
      select.blur();
    });
  }

  #show() {
    const { instances = [], instanceCount = 0 } = this.#overview ?? {};
    const shown = this.#world.instance;
    const options = instances.map(({ id, name }) => new Option(id ? name : 'Main world', String(id)));
    if (!instances.some(({ id }) => id === shown)) options.push(new Option(`Instance ${shown}`, String(shown)));
    if (instanceCount > instances.length) {
      const rest = create('option', '', `${formatCount(instanceCount - instances.length)} more: find someone there`);
      rest.disabled = true;
      options.push(rest);
    }
    showRows(this.#select, options);
    this.#select.value = String(shown);
    this.#select.hidden = options.length < 2;
  }
}
