import { positionAt } from '../protocol/motion.js';
import { byId, create, formatCount, formatPlace, setText, showFacts } from '../ui/dom.js';

/** @import { Observer } from '../protocol/observer.js' */
/** @import { Appearance, FoundEntities, FoundEntitiesEntity } from '../protocol/schema.js' */
/** @import { Actor } from '../ui/cast.js' */
/** @import { WorldView } from '../ui/world-view.js' */

const LOOK_UP_PERIOD_MS = 2000;
const CATCH_UP_S = 0.12;

/** A free camera, which can find an entity anywhere in the world and follow it. */
export class WatchMode {
  #search = byId('search', HTMLInputElement);
  /** @type {{appearance: Appearance, found?: FoundEntitiesEntity, gone?: boolean} | undefined} */
  #followed;
  #askedMs = -Infinity;
  /** The search box's text has not been answered yet. */
  #searching = false;
  /** Until the first view has come, and has been moved to someone if it was empty. */
  #opening = true;

  /**
   * @param {WorldView} world
   * @param {Observer} observer
   */
  constructor(world, observer) {
    this.world = world;
    this.observer = observer;
    observer.on('FoundEntities', (found) => this.#onFound(found));
    this.#search.addEventListener('input', () => {
      this.#searching = this.#search.value.trim() !== '';
      this.#askedMs = -Infinity;
      if (!this.#searching) byId('results').replaceChildren();
    });
    this.#search.addEventListener('keydown', ({ key }) => {
      if (key === 'Enter' && !this.#searching) byId('results').querySelector('button')?.click();
    });
    byId('unfollow').addEventListener('click', () => this.#follow(undefined));
    addEventListener('keydown', ({ key }) => key === 'Escape' && this.#follow(undefined));
  }

  get session() {
    return this.world.spectator;
  }

  enter() {
    this.#follow(undefined);
    this.world.onTap = (x, y) => {
      const actor = this.world.actorAt(x, y);
      if (actor) this.#follow({ appearance: actor.appearance });
    };
  }

  leave() {
    this.#opening = false;
  }

  /** @param {number} elapsedS */
  frame(elapsedS) {
    const { world, session } = this;
    const { lens } = world;
    world.advance(session, elapsedS);
    const direction = world.keys.direction(lens.yaw);
    if (direction) {
      this.#follow(undefined);
      lens.focus.x += direction.x * lens.distanceM * Math.min(elapsedS, 0.25);
      lens.focus.z += direction.z * lens.distanceM * Math.min(elapsedS, 0.25);
    }
    const actor = world.cast.find(this.#followed?.appearance.oid);
    this.#track(actor, elapsedS);
    this.#lookUp();
    session.lookAt(lens.focus.x, lens.focus.z);
    world.draw(session, actor);
  }

  /** @param {{appearance: Appearance, found?: FoundEntitiesEntity} | undefined} followed */
  #follow(followed) {
    this.#followed = followed;
    this.#askedMs = -Infinity;
    this.world.lens.pannable = !followed;
    byId('followed').hidden = !followed;
  }

  /**
   * @param {Actor | undefined} actor the followed entity, if it is in view
   * @param {number} elapsedS
   */
  #track(actor, elapsedS) {
    if (!this.#followed) return;
    const { found, gone } = this.#followed;
    const { appearance } = actor ?? this.#followed;
    const { focus } = this.world.lens;
    const place = actor ?? (found?.motion && positionAt(found.motion, found.motion.startMs)) ?? focus;
    const share = 1 - Math.exp(-elapsedS / CATCH_UP_S);
    focus.x += (place.x - focus.x) * share;
    focus.z += (place.z - focus.z) * share;
    const isPlayer = appearance.kind === 'PLAYER';
    const unknown = gone ? '–' : '…';
    setText(byId('followed-name'), appearance.name);
    const facts = {
      OID: String(appearance.oid),
      Kind: appearance.kind.toLowerCase() + (appearance.template && !isPlayer ? ` (${appearance.template})` : ''),
      [isPlayer ? 'Proxy' : 'Mob role']: found ? found.host || '–' : unknown,
      'World manager': found?.manager ?? unknown,
      Position: gone && !actor ? 'left the world' : formatPlace(place),
    };
    showFacts(byId('followed-facts'), facts, appearance.properties);
  }

  /** The feed takes one search at a time, and what the user typed comes first. */
  #lookUp() {
    const { perception } = this.session;
    this.#opening &&= this.world.cast.actors.every(({ appearance }) => appearance.kind === 'STRUCTURE');
    if (performance.now() - this.#askedMs < LOOK_UP_PERIOD_MS) return;
    let text;
    if (this.#searching) text = this.#search.value.trim();
    else if (this.#followed) text = String(this.#followed.appearance.oid);
    else if (this.#opening && perception.settled) text = '';
    if (text !== undefined && this.observer.send('FindEntities', { text })) this.#askedMs = performance.now();
  }

  /** @param {FoundEntities} answer */
  #onFound({ text, entities, matches }) {
    const followed = this.#followed;
    if (followed && text === String(followed.appearance.oid)) {
      followed.found = entities.find(({ appearance }) => appearance?.oid === followed.appearance.oid);
      followed.gone = !followed.found;
    }
    if (this.#opening && text === '') {
      const motion = entities[0]?.motion;
      if (motion) Object.assign(this.world.lens.focus, { x: motion.xMm / 1000, z: motion.zMm / 1000 });
      this.#opening = false;
    }
    if (this.#searching && text === this.#search.value.trim()) {
      this.#searching = false;
      const rest =
        matches > entities.length ? `${formatCount(matches - entities.length)} more: type more of the name` : '';
      const note = matches ? rest : 'Nobody by that name or OID';
      byId('results').replaceChildren(
        ...entities.map((found) => this.#resultButton(found)),
        note && create('p', '', note),
      );
    }
  }

  /** @param {FoundEntitiesEntity} found */
  #resultButton(found) {
    const { appearance, motion } = found;
    if (!appearance || !motion) return '';
    const place = create('small', '', formatPlace(positionAt(motion, motion.startMs)));
    const button = create('button', `key ${appearance.kind.toLowerCase()}`, place, appearance.name);
    button.addEventListener('click', () => {
      this.#search.value = '';
      this.#search.blur();
      byId('results').replaceChildren();
      this.#follow({ appearance, found });
    });
    return button;
  }
}
