// The server stops a player who walks into a structure or steep ground. These keep a client from trying.

/** @import { WorldMapOutline } from './schema.js' */
/** @import { Terrain } from './terrain.js' */
/** @typedef {{x: number, z: number}} Place */
/** @typedef {{start: Place, along: Place, outward: Place, lengthM: number}} Edge `along` and `outward` are unit vectors */

const CLEARANCE_M = 0.45;
const DETOUR_CLEARANCE_M = 0.9;
const CORNER_SLACK_M = 0.02;
const MAX_DETOUR_CORNERS = 120;
const SLOPE_CLEARANCE_M = 0.2;
const SLOPE_LOOKAHEAD_M = 1000;

/** @type {(a: Place, b: Place) => number} */
const dot = (a, b) => a.x * b.x + a.z * b.z;

/**
 * @param {Place} from
 * @param {Place} to
 */
export function lineBetween(from, to) {
  const lengthM = Math.sqrt((to.x - from.x) ** 2 + (to.z - from.z) ** 2);
  return { along: { x: (to.x - from.x) / lengthM, z: (to.z - from.z) / lengthM }, lengthM };
}

export class Footprints {
  /** @type {Edge[]} */
  #edges = [];
  /** @type {Place[]} */
  #detourCorners = [];

  #terrain;

  /**
   * @param {Pick<WorldMapOutline, 'corners'>[]} structures
   * @param {Terrain} [terrain]
   */
  constructor(structures, terrain) {
    this.#terrain = terrain;
    for (const { corners } of structures) {
      const edges = edgesOf(corners.flatMap((x, i) => (i % 2 ? [] : [{ x, z: corners[i + 1] }])));
      this.#edges.push(...edgesOf(grown(edges, CLEARANCE_M)));
      this.#detourCorners.push(...grown(edges, DETOUR_CLEARANCE_M));
    }
  }

  /**
   * Edges stop only those who come from outside, so whoever was put inside can walk out.
   * @param {Place} from
   * @param {Place} direction a unit vector
   * @returns {{distanceM: number, along?: Place}} how far the way is free, and how the wall there runs
   */
  ahead(from, direction, withinM = SLOPE_LOOKAHEAD_M) {
    let nearest = this.#slopeAhead(from, direction, withinM);
    for (const { start, along, outward, lengthM } of this.#edges) {
      const closing = -dot(direction, outward);
      if (closing < 1e-6) continue;
      const offset = { x: from.x - start.x, z: from.z - start.z };
      const gapM = dot(offset, outward);
      const distanceM = Math.max(0, gapM) / closing;
      if (gapM < -CLEARANCE_M - CORNER_SLACK_M || distanceM >= nearest.distanceM) continue;
      const alongM = dot(offset, along) + distanceM * dot(direction, along);
      // Someone who slides along one edge touches the end of the next, and must not stick there.
      const slackM = gapM < CORNER_SLACK_M ? CORNER_SLACK_M : -CORNER_SLACK_M;
      if (alongM > slackM && alongM < lengthM - slackM) nearest = { distanceM, along };
    }
    return nearest;
  }

  /**
   * The shortest way round, by A* over the corners that lie least out of the way.
   * @param {Place} from
   * @param {Place} goal
   * @returns {Place[]} each turn and then the goal; the goal alone if it cannot be reached
   */
  route(from, goal) {
    const stop = (/** @type {Place} */ place) => ({
      place,
      leftM: lineBetween(place, goal).lengthM,
      walkedM: Infinity,
      path: /** @type {Place[]} */ ([]),
    });
    const detourM = (/** @type {Place} */ place) => lineBetween(from, place).lengthM + lineBetween(place, goal).lengthM;
    const corners = this.#detourCorners.toSorted((a, b) => detourM(a) - detourM(b)).slice(0, MAX_DETOUR_CORNERS);
    const open = [goal, ...corners].map(stop);
    let here = { ...stop(from), walkedM: 0 };
    while (here.place !== goal) {
      for (const next of open) {
        const { along, lengthM } = lineBetween(here.place, next.place);
        const walkedM = here.walkedM + lengthM;
        if (lengthM && walkedM < next.walkedM && this.ahead(here.place, along, lengthM).distanceM >= lengthM) {
          Object.assign(next, { walkedM, path: [...here.path, next.place] });
        }
      }
      here = open.reduce((a, b) => (a.walkedM + a.leftM <= b.walkedM + b.leftM ? a : b));
      if (here.walkedM === Infinity) return [goal];
      open.splice(open.indexOf(here), 1);
    }
    return here.path;
  }

  /**
   * It looks along both shoulders too, since a move's rounded velocity leads a little off the line.
   * @param {Place} from
   * @param {Place} direction
   * @param {number} withinM
   */
  #slopeAhead(from, direction, withinM) {
    /** @type {{distanceM: number, along?: Place}} */
    let nearest = { distanceM: Infinity };
    for (const asideM of [0, -SLOPE_CLEARANCE_M, SLOPE_CLEARANCE_M]) {
      const start = { x: from.x + asideM * direction.z, z: from.z - asideM * direction.x };
      const edge = this.#terrain?.ahead(start, direction, withinM + SLOPE_CLEARANCE_M);
      const distanceM = Math.max(0, (edge?.distanceM ?? Infinity) - SLOPE_CLEARANCE_M);
      if (distanceM < nearest.distanceM) nearest = { distanceM, along: edge?.along };
    }
    return nearest;
  }
}

/**
 * @param {Place[]} corners in either order
 * @returns {Edge[]}
 */
function edgesOf(corners) {
  const next = (/** @type {number} */ i) => corners[(i + 1) % corners.length];
  const turn = Math.sign(corners.reduce((area, { x, z }, i) => area + x * next(i).z - next(i).x * z, 0));
  return corners
    .map((start, i) => ({ start, ...lineBetween(start, next(i)) }))
    .filter(({ lengthM }) => lengthM > 0)
    .map((edge) => ({ ...edge, outward: { x: turn * edge.along.z, z: -turn * edge.along.x } }));
}

/**
 * The corners of an outline whose edges have moved outwards. Sharp ones are kept short.
 * @param {Edge[]} edges
 * @param {number} marginM
 */
function grown(edges, marginM) {
  return edges.map(({ start, outward }, i) => {
    const before = edges[(i || edges.length) - 1].outward;
    const reachM = marginM / Math.max(0.25, 1 + dot(before, outward));
    return { x: start.x + (before.x + outward.x) * reachM, z: start.z + (before.z + outward.z) * reachM };
  });
}
