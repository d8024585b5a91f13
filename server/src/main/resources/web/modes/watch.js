import { Lookups } from '../protocol/lookups.js';
import { positionAt } from '../protocol/motion.js';
import { byId, formatPlace, setText, showFacts } from '../ui/dom.js';
import { InstancePicker } from '../ui/instance-picker.js';
import { Search } from '../ui/search.js';
import { showTroubles } from '../ui/troubles.js';

/** @import { Health } from '../protocol/health.js' */
/** @import { Lookup } from '../protocol/lookups.js' */
/** @import { Observer } from '../protocol/observer.js' */
/** @import { Appearance, FoundEntities, FoundEntitiesEntity } from '../protocol/schema.js' */
/** @import { Actor } from '../ui/cast.js' */
/** @import { WorldView } from '../ui/world-view.js' */

/**
 * @typedef {object} Followed
 * @property {Appearance} appearance
 * @property {FoundEntitiesEntity} [found] where a census last had it
 * @property {number} [missedMs] since when full censuses have lacked it
 * @property {boolean} [unanswered] the latest census lacked it, and a world manager too
 */

const CATCH_UP_S = 0.12;
/** A census misses an entity that is between two world managers. */
const GONE_AFTER_MS = 2000;

/** A free camera, which can find an entity in any instance and follow it. */
export class WatchMode {
  #search = new Search((found) => this.#followFound(found));
  #lookups;
  /** @type {Followed | undefined} */
  #followed;
  /** Until the first view of an instance has come, and has been moved to someone if it was empty. */
  #opening = true;

  /**
   * @param {WorldView} world
   * @param {Observer} observer
   * @param {Health} health
   */
  constructor(world, observer, health) {
    this.world = world;
    this.health = health;
    this.#lookups = new Lookups(observer);
    this.picker = new InstancePicker(byId('watch-instance', HTMLSelectElement), world, observer);
    observer.on('FoundEntities', (found) => this.#onFound(found));
    world.addEventListener('instance', () => (this.#opening = !this.#followed));
    world.addEventListener('steer', () => {
      this.#follow(undefined);
      this.#opening = false;
    });
    byId('unfollow').addEventListener('click', () => this.#follow(undefined));
    addEventListener('keydown', ({ key }) => {
      if (key === 'Escape' && byId('followed').checkVisibility()) this.#follow(undefined);
    });
  }

  get session() {
    return this.world.spectator;
  }

  enter() {
    this.#follow(this.#followed);
    this.world.onTap = (x, y) => {
      const actor = this.world.actorAt(x, y);
      if (actor) this.#follow({ appearance: actor.appearance });
    };
  }

  leave() {
    this.#opening = false;
    byId('world').classList.remove('stale');
  }

  /** @param {number} elapsedS */
  frame(elapsedS) {
    const { world, health } = this;
    // A proxy that is frozen keeps its sockets open, so the spectator would notice only much later.
    if (this.session.live && health.isSilent(this.session.welcome?.proxyName ?? '')) world.dismissSpectator();
    const { session } = this;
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
    showTroubles(health.troubles);
    byId('world').classList.toggle('stale', session.status.phase === 'retrying' || health.isWorldStale);
    byId('followed').classList.toggle('stale', health.isBlind || health.isWorldStale);
  }

  /** @param {Followed | undefined} followed */
  #follow(followed) {
    this.#followed = followed;
    this.#opening &&= !followed;
    this.world.lens.pannable = !followed;
    byId('followed').hidden = !followed;
  }

  /** @param {FoundEntitiesEntity} found */
  #followFound(found) {
    if (!found.appearance) return;
    this.#follow({ appearance: found.appearance, found });
    this.#goTo(found);
  }

  /**
   * Another instance has other ground, over which there is nothing to glide.
   * @param {FoundEntitiesEntity} found
   */
  #goTo({ instance, motion }) {
    if (instance === this.world.instance) return;
    if (motion) Object.assign(this.world.lens.focus, { x: motion.xMm / 1000, z: motion.zMm / 1000 });
    this.world.showInstance(instance);
  }

  /**
   * @param {Actor | undefined} actor the followed entity, if it is in view
   * @param {number} elapsedS
   */
  #track(actor, elapsedS) {
    if (!this.#followed) return;
    if (actor) this.#followed.appearance = actor.appearance;
    const { appearance, found, missedMs = Infinity, unanswered } = this.#followed;
    const gone = !actor && performance.now() - missedMs > GONE_AFTER_MS;
    const known = gone ? undefined : found;
    const { focus } = this.world.lens;
    const place = actor ?? (known?.motion && positionAt(known.motion, known.motion.startMs)) ?? focus;
    const share = 1 - Math.exp(-elapsedS / CATCH_UP_S);
    focus.x += (place.x - focus.x) * share;
    focus.z += (place.z - focus.z) * share;
    const isPlayer = appearance.kind === 'PLAYER';
    const unknown = gone ? '–' : '…';
    setText(byId('followed-name'), appearance.name);
    const facts = {
      OID: String(appearance.oid),
      Kind: appearance.kind.toLowerCase() + (appearance.template && !isPlayer ? ` (${appearance.template})` : ''),
      [isPlayer ? 'Proxy' : 'Mob role']: known ? known.host || '–' : unknown,
      'World manager': unanswered ? 'no answer' : (known?.manager ?? unknown),
      ...(known?.instance ? { Instance: known.instanceName || String(known.instance) } : {}),
      Position: gone ? 'left the world' : formatPlace(place),
    };
    showFacts(byId('followed-facts'), facts, appearance.properties);
  }

  #lookUp() {
    const { cast } = this.world;
    this.#opening &&= cast.actors.every(({ appearance }) => appearance.kind === 'STRUCTURE');
    /** @type {Lookup[]} */
    const wanted = [];
    if (this.#search.text) wanted.push({ text: this.#search.text });
    if (this.#followed) wanted.push({ text: String(this.#followed.appearance.oid) });
    if (this.#opening && this.session.perception.settled) wanted.push({ text: '', inObservedInstance: true });
    this.#lookups.poll(wanted, performance.now());
  }

  /** @param {FoundEntities} answer */
  #onFound(answer) {
    const { text, entities, incomplete } = answer;
    const followed = this.#followed;
    if (followed && text === String(followed.appearance.oid)) {
      const found = entities.find(({ appearance }) => appearance?.oid === followed.appearance.oid);
      followed.found = found ?? followed.found;
      followed.unanswered = !found && incomplete;
      followed.missedMs = found || incomplete ? undefined : (followed.missedMs ?? performance.now());
      if (found) this.#goTo(found);
    }
    if (this.#opening && text === '' && entities.every(({ instance }) => instance === this.world.instance)) {
      const motion = entities[0]?.motion;
      const spawn = this.session.map?.markers.find(({ name }) => name === 'spawn');
      const place = motion ? positionAt(motion, motion.startMs) : spawn;
      if (place) Object.assign(this.world.lens.focus, { x: place.x, z: place.z });
      this.#opening = false;
    }
    this.#search.show(answer);
  }
}
