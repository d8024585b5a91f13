import { positionAt } from '../protocol/motion.js';
import { byId, create, formatCount, formatPlace, setText } from './dom.js';

/** @import { FoundEntities, FoundEntitiesEntity } from '../protocol/schema.js' */
/** @typedef {{found: FoundEntitiesEntity, button: HTMLButtonElement, place: HTMLElement}} Row */

/** The search box, and its results, which change with each answer. */
export class Search {
  #input = byId('search', HTMLInputElement);
  #list = byId('results');
  #note = byId('search-note');
  /** @type {Map<bigint, Row>} by OID */
  #rows = new Map();
  /** @type {FoundEntities | undefined} the latest for the present text */
  #answer;
  /** Enter was pressed while there was nobody to pick. */
  #picksFirst = false;
  #onPick;

  /** @param {(found: FoundEntitiesEntity) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
    this.#input.addEventListener('input', () => this.#restart());
    this.#input.addEventListener('keydown', (event) => {
      if (event.isComposing) return;
      if (event.key === 'Enter' && this.text) {
        this.#picksFirst = true;
        if (this.#answer) this.show(this.#answer);
      } else if (event.key === 'Escape') {
        event.stopPropagation();
        this.#close();
      }
    });
  }

  /** Empty while nothing is searched for. */
  get text() {
    return this.#input.value.trim();
  }

  /** @param {FoundEntities} answer which is passed over unless it is for the present text */
  show(answer) {
    if (!this.text || answer.text !== this.text) return;
    const isFirst = !this.#answer;
    this.#answer = answer;
    if (this.#picksFirst && answer.entities.length) {
      this.#pick(answer.entities[0]);
      return;
    }
    this.#showRows(answer.entities, !isFirst && this.#list.matches(':hover'));
    setText(this.#note, this.#describe(answer));
  }

  /**
   * @param {FoundEntitiesEntity[]} entities
   * @param {boolean} keepsOrder so that no row shifts under the pointer
   */
  #showRows(entities, keepsOrder) {
    const current = new Map(entities.map((found) => [found.appearance?.oid ?? 0n, found]));
    for (const [oid, { button }] of this.#rows) {
      button.disabled = !current.has(oid);
      if (button.disabled && !keepsOrder) {
        button.remove();
        this.#rows.delete(oid);
      }
    }
    [...current].forEach(([oid, found], i) => {
      const row = this.#rows.get(oid) ?? this.#addRow(oid, found);
      row.found = found;
      const place = found.motion ? formatPlace(positionAt(found.motion, found.motion.startMs)) : '';
      setText(row.place, found.instance ? `in ${found.instanceName || 'an instance'}` : place);
      if (!keepsOrder && this.#list.children[i] !== row.button) this.#list.children[i].before(row.button);
    });
  }

  /**
   * @param {bigint} oid
   * @param {FoundEntitiesEntity} found
   */
  #addRow(oid, found) {
    const { kind = '', name = '' } = found.appearance ?? {};
    const place = create('small', '');
    const row = { found, place, button: create('button', `key ${kind.toLowerCase()}`, place, name) };
    row.button.addEventListener('click', () => this.#pick(row.found));
    this.#rows.set(oid, row);
    this.#list.append(row.button);
    return row;
  }

  /** @param {FoundEntities} answer */
  #describe({ entities, matches, incomplete }) {
    if (incomplete) return 'Not every world manager answers, so some may be missing';
    if (matches > entities.length) return `${formatCount(matches - entities.length)} more: type more of the name`;
    if (matches) return '';
    return this.#picksFirst
      ? 'Nobody by that name or OID yet: the first will be followed'
      : 'Nobody by that name or OID';
  }

  /** @param {FoundEntitiesEntity} found */
  #pick(found) {
    this.#close();
    this.#onPick(found);
  }

  #close() {
    this.#input.value = '';
    this.#input.blur();
    this.#restart();
  }

  #restart() {
    this.#answer = undefined;
    this.#picksFirst = false;
    if (this.text) return;
    this.#rows.clear();
    this.#list.replaceChildren();
    setText(this.#note, '');
  }
}
