import { Terrain } from './terrain.js';

/** @import { FootprintChange, FootprintUpdate, MapTile, WorldMap, WorldMapOutline, WorldMapTile } from './schema.js' */
/** @typedef {{x: number, z: number}} Place */
/** @typedef {WorldMapOutline & {passable?: boolean}} Structure */

const MAX_HEIGHT_TILES = 200;
const MAX_STRUCTURE_TILES = 6;
const BATCH_SIZE = 32;
/** The nearest tiles are chosen again after this far. */
const CHOOSE_AGAIN_M = 24;

/** The ground near a client: its map's terrain and structures, fetched in tiles, and what has changed since. */
export class Ground {
  /** Rises whenever the map, the terrain or the structures have changed. */
  version = 0;
  /** @type {Terrain | undefined} a new one whenever tiles have come. The world may declare none. */
  terrain;
  /** @type {Structure[]} those that stand now. One that is passable blocks nothing. */
  structures = [];

  #request;
  /** @type {WorldMap | undefined} */
  #map;
  #mapText = '';
  /** @type {Map<bigint, MapTile>} by digest */
  #tiles = new Map();
  /** @type {Set<bigint>} */
  #asked = new Set();
  /** @type {bigint[]} nearest first */
  #wanted = [];
  /** @type {Place | undefined} */
  #chosenAt;
  /** @type {MapTile[]} */
  #heightTiles = [];
  /** @type {Map<bigint, FootprintChange>} by OID */
  #changes = new Map();
  #changesInstance = 0n;

  /** @param {(digests: bigint[]) => boolean} request sends a TileRequest, if the link is up */
  constructor(request) {
    this.#request = request;
  }

  /** A new link knows of no changes, and owes no tiles. */
  onNewLink() {
    this.#asked.clear();
    this.#chosenAt = undefined;
    this.#changes.clear();
    this.#rebuild();
  }

  /** @param {WorldMap} map which comes again every few seconds, mostly the same */
  setMap(map) {
    const text = JSON.stringify(map, (_, value) => (typeof value === 'bigint' ? String(value) : value));
    // This also tries again for tiles that were missing.
    this.#chosenAt = undefined;
    if (text === this.#mapText) return;
    this.#map = map;
    this.#mapText = text;
    this.#wanted = [];
    this.terrain = undefined;
    this.#rebuild();
  }

  /** @param {MapTile} tile */
  addTile(tile) {
    if (!this.#asked.delete(tile.digest)) return;
    if (tile.missing) this.#wanted = this.#wanted.filter((digest) => digest !== tile.digest);
    else this.#tiles.set(tile.digest, tile);
    if (this.#asked.size) return;
    this.#rebuild();
    this.#fetch();
  }

  /** @param {FootprintUpdate} update */
  applyChanges({ instance, changes, droppedOids }) {
    if (instance !== this.#changesInstance) this.#changes.clear();
    this.#changesInstance = instance;
    for (const change of changes) this.#changes.set(change.oid, change);
    for (const oid of droppedOids) this.#changes.delete(oid);
    this.#rebuild();
  }

  /**
   * Fetches the tiles around a place, and forgets those that are far off. It may be called in every frame.
   * @param {Place} place
   */
  lookAround({ x, z }) {
    const last = this.#chosenAt;
    if (!this.#map || (last && Math.hypot(x - last.x, z - last.z) < CHOOSE_AGAIN_M)) return;
    this.#chosenAt = { x, z };
    const distanceM = (/** @type {WorldMapTile} */ { minX, minZ, maxX, maxZ }) =>
      Math.hypot(Math.max(0, minX - x, x - maxX), Math.max(0, minZ - z, z - maxZ));
    const nearest = this.#map.tiles.toSorted((a, b) => distanceM(a) - distanceM(b));
    this.#wanted = [
      ...nearest.filter(({ hasHeights }) => !hasHeights).slice(0, MAX_STRUCTURE_TILES),
      ...nearest.filter(({ hasHeights }) => hasHeights).slice(0, MAX_HEIGHT_TILES),
    ].map(({ digest }) => digest);
    const kept = new Set(this.#wanted);
    for (const digest of this.#tiles.keys()) if (!kept.has(digest)) this.#tiles.delete(digest);
    if (!this.#asked.size) this.#fetch();
  }

  #fetch() {
    const digests = this.#wanted.filter((digest) => !this.#tiles.has(digest)).slice(0, BATCH_SIZE);
    if (!digests.length) return;
    if (this.#request(digests)) this.#asked = new Set(digests);
    else this.#chosenAt = undefined;
  }

  #rebuild() {
    const map = this.#map;
    if (!map) return;
    const tiles = map.tiles.flatMap(({ digest }) => this.#tiles.get(digest) ?? []);
    const heights = tiles.filter(({ columns }) => columns);
    const isSame = heights.length === this.#heightTiles.length && heights.every((t, i) => t === this.#heightTiles[i]);
    if (map.terrain && !(this.terrain && isSame)) this.terrain = new Terrain(map.terrain, heights);
    this.#heightTiles = heights;

    const changes = this.#changesInstance === map.instance ? [...this.#changes.values()] : [];
    /** @type {Map<string, number>} how many of each, since two objects may have the same outline */
    const replaced = new Map();
    for (const { declared } of changes)
      if (declared) replaced.set(keyOf(declared), 1 + (replaced.get(keyOf(declared)) ?? 0));
    const stands = (/** @type {WorldMapOutline} */ outline) => {
      const count = replaced.size && replaced.get(keyOf(outline));
      if (count) replaced.set(keyOf(outline), count - 1);
      return !count;
    };
    this.structures = [
      ...[map, ...tiles].flatMap(({ structures }) => structures).filter(stands),
      ...changes.flatMap(({ current, passable }) => (current ? { ...current, passable } : [])),
    ];
    this.version++;
  }
}

/**
 * The same for outlines that are the same.
 * @param {WorldMapOutline} outline
 */
export function keyOf({ name, height, corners }) {
  return `${name} ${height} ${corners.map((metres) => Math.round(metres * 1000))}`;
}
