import { PopulationMap } from '../map/population-map.js';
import { Chart } from '../ui/chart.js';
import { byId, create, formatCount, formatPlace, onTap, setText } from '../ui/dom.js';
import { InstancePicker } from '../ui/instance-picker.js';
import { showEvents, showRoles } from '../ui/role-list.js';
import { showTroubles } from '../ui/troubles.js';
import { counted } from '../ui/words.js';

/** @import { Health } from '../protocol/health.js' */
/** @import { Observer } from '../protocol/observer.js' */
/** @import { Overview, Population } from '../protocol/schema.js' */
/** @import { WorldView } from '../ui/world-view.js' */

const LISTED_HAND_OFFS = 6;
const HINT = matchMedia('(pointer: coarse)').matches
  ? 'tap to watch there'
  : 'drag to pan · scroll to zoom · click to watch there';

/** The whole world on one map, beside the figures that an operator watches. */
export class OverviewMode {
  #canvas = byId('map', HTMLCanvasElement);
  #map = new PopulationMap(this.#canvas);
  #charts = {
    players: new Chart(byId('charts'), 'Players', '', '#4cc2ff'),
    messages: new Chart(byId('charts'), 'Messages a second', '', '#9fe08a'),
    tick: new Chart(byId('charts'), 'Tick time', 'ms', '#ffbe55'),
    flush: new Chart(byId('charts'), 'Flush interval', 'ms', '#c9a2ff'),
  };
  #handOffs = 0;
  #shown = false;
  /** The latest census lacks a world manager. */
  #incomplete = false;

  /**
   * @param {WorldView} world
   * @param {Observer} observer
   * @param {Health} health
   */
  constructor(world, observer, health) {
    this.health = health;
    this.picker = new InstancePicker(byId('map-instance', HTMLSelectElement), world, observer);
    this.world = world;
    this.session = observer;
    observer.on('Overview', (overview) => this.#showOverview(overview));
    observer.on('Population', (population) => this.#showPopulation(population));
    observer.on('status', () => showEvents(health.events));
    world.addEventListener('instance', () => {
      observer.wantInstance(world.instance);
      this.#map.clear();
      setText(byId('map-caption'), '');
    });
    world.addEventListener('map', () => (this.#map.worldMap = world.map));
    document.addEventListener('visibilitychange', () => this.#subscribe(this.#shown));
    const colourBy = byId('colour-by', HTMLSelectElement);
    colourBy.addEventListener('change', () => (this.#map.colourBy = colourBy.value));
    byId('fit').addEventListener('click', () => (this.#map.viewport.movedByUser = false));
    onTap(this.#canvas, (x, y) => {
      world.steer({ place: this.#map.viewport.groundAt(x, y) });
      location.hash = 'watch';
    });
  }

  enter() {
    this.#subscribe(true);
  }

  leave() {
    this.#subscribe(false);
  }

  /** @param {number} elapsedS */
  frame(elapsedS) {
    // The world's map comes from a proxy, so a spectator stays until it has brought one.
    if (this.world.map) this.world.dismissSpectator();
    else void this.world.spectator;
    this.#map.draw(elapsedS);
    for (const chart of Object.values(this.#charts)) chart.draw();
    const { troubles, isBlind, isWorldStale } = this.health;
    showTroubles(troubles);
    this.#canvas.classList.toggle('stale', isBlind || isWorldStale || this.#incomplete);
    for (const id of ['charts', 'members']) byId(id).classList.toggle('stale', isBlind);
  }

  /** @param {boolean} shown */
  #subscribe(shown) {
    this.#shown = shown;
    this.session.wantPopulation(shown && !document.hidden);
  }

  /** @param {Overview} overview */
  #showOverview(overview) {
    const { members, busDown, worldStale, closedInstance } = overview;
    const proxies = members.filter(({ role }) => role === 'proxy');
    const managers = members.filter(({ role }) => role === 'world_manager');
    const proxiesHeard = !busDown && proxies.length > 0 && proxies.every(({ silentMs }) => !silentMs);
    const figures = proxiesHeard && {
      players: proxies.reduce((sum, { players }) => sum + players, 0),
      messages: proxies.reduce((sum, { messagesPerS }) => sum + messagesPerS, 0),
      flush: Math.max(...proxies.map(({ flushIntervalMs }) => flushIntervalMs)),
    };
    for (const name of /** @type {const} */ (['players', 'messages', 'flush'])) {
      this.#charts[name].add(figures ? figures[name] : undefined);
    }
    this.#charts.tick.add(worldStale || !managers.length ? undefined : Math.max(...managers.map((m) => m.tickMs)));
    showRoles(overview, this.#map.palette);
    showEvents(this.health.events);
    if (closedInstance === this.world.instance) this.world.showInstance(0n);
  }

  /** @param {Population} population */
  #showPopulation(population) {
    const { roles, handOffs, entities, entitiesElsewhere, density, instance, incomplete } = population;
    if (instance !== this.world.instance) return;
    this.#incomplete = incomplete;
    // What was last known is nearer the truth than a world with a part missing.
    if (incomplete && !this.#map.isEmpty) {
      setText(byId('map-caption'), 'Not every world manager answers: this is the map as it was last known');
      return;
    }
    this.#map.setPopulation(population);
    const parts = [
      counted(entities, 'entity', 'entities') +
        (density ? `, shown as density in squares of ${density.squareM} m` : ''),
      entitiesElsewhere && `${formatCount(entitiesElsewhere)} in other instances`,
      incomplete ? 'not every world manager answers' : HINT,
    ];
    setText(byId('map-caption'), parts.filter(Boolean).join(' · '));
    this.#handOffs += handOffs.length;
    setText(byId('hand-off-count'), `${formatCount(this.#handOffs)} seen`);
    const list = byId('hand-offs');
    for (const handOff of handOffs.slice(-LISTED_HAND_OFFS)) {
      list.prepend(
        create(
          'li',
          '',
          create('span', '', `${handOff.name} → ${roles[handOff.to]}`),
          create('span', '', formatPlace(handOff)),
        ),
      );
    }
    while (list.children.length > LISTED_HAND_OFFS) list.lastChild?.remove();
  }
}
