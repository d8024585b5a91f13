import { PopulationMap } from '../map/population-map.js';
import { Chart } from '../ui/chart.js';
import { byId, create, formatCount, formatPlace, onTap, setText } from '../ui/dom.js';

/** @import { Observer } from '../protocol/observer.js' */
/** @import { Overview, OverviewMember, Population } from '../protocol/schema.js' */
/** @import { WorldView } from '../ui/world-view.js' */

const LISTED_HAND_OFFS = 6;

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

  /**
   * @param {WorldView} world
   * @param {Observer} observer
   */
  constructor(world, observer) {
    this.world = world;
    this.session = observer;
    observer.on('Overview', (overview) => this.#showOverview(overview));
    observer.on('Population', (population) => this.#showPopulation(population));
    world.addEventListener('map', () => (this.#map.worldMap = world.map));
    document.addEventListener('visibilitychange', () => this.#subscribe(this.#shown));
    const colourBy = byId('colour-by', HTMLSelectElement);
    colourBy.addEventListener('change', () => (this.#map.colourBy = colourBy.value));
    byId('fit').addEventListener('click', () => (this.#map.viewport.movedByUser = false));
    onTap(this.#canvas, (x, y) => {
      Object.assign(world.lens.focus, this.#map.viewport.groundAt(x, y));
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
  }

  /** @param {boolean} shown */
  #subscribe(shown) {
    this.#shown = shown;
    this.session.wantPopulation(shown && !document.hidden);
  }

  /** @param {Overview} overview */
  #showOverview({ members }) {
    const proxies = members.filter(({ role }) => role === 'proxy');
    this.#charts.players.add(proxies.reduce((sum, { players }) => sum + players, 0));
    this.#charts.messages.add(proxies.reduce((sum, { messagesPerS }) => sum + messagesPerS, 0));
    this.#charts.tick.add(Math.max(0, ...members.map(({ role, tickMs }) => (role === 'world_manager' ? tickMs : 0))));
    this.#charts.flush.add(Math.max(0, ...proxies.map(({ flushIntervalMs }) => flushIntervalMs)));
    byId('members').replaceChildren(
      ...members.map((member) => {
        const name = create('span', 'key', member.name);
        name.style.setProperty('--key', this.#map.palette.assign(member.name, member.role));
        return create('li', '', name, create('span', '', describe(member)));
      }),
    );
  }

  /** @param {Population} population */
  #showPopulation(population) {
    const { roles, handOffs, entities, density } = population;
    this.#map.setPopulation(population);
    const how = density ? `, shown as density in squares of ${density.squareM} m` : '';
    setText(
      byId('map-caption'),
      `${formatCount(entities)} entities${how} · drag to pan · scroll to zoom · click to watch there`,
    );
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

/** @param {OverviewMember} member */
function describe({ phase, players, mobs }) {
  const parts = [
    players && `${formatCount(players)} ${players === 1 ? 'player' : 'players'}`,
    mobs && `${formatCount(mobs)} ${mobs === 1 ? 'mob' : 'mobs'}`,
    phase !== 'serving' && phase,
  ];
  return parts.filter(Boolean).join(' · ') || phase;
}
