// What never changes: a WorldMap's markers and regions, and trees for company.
import {
  BoxGeometry,
  Color,
  Group,
  InstancedMesh,
  MathUtils,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  OctahedronGeometry,
  Vector3,
} from 'three';
import { boundsOf, isWithin, sidesOf } from '../map/outlines.js';
import { Parts } from './parts.js';

/** @import { BufferGeometry } from 'three' */
/** @import { WorldMap } from '../protocol/schema.js' */
/** @import { Terrain } from '../protocol/terrain.js' */
/** @import { Place } from '../ui/world-view.js' */

const WOODS_RADIUS_M = 420;
const TREE_ATTEMPTS = 7000;
const CLEARING_M = 11;

const lit = new MeshLambertMaterial({ vertexColors: true });
const glowing = new MeshBasicMaterial({ vertexColors: true, transparent: true, opacity: 0.8 });

export class Scenery extends Group {
  /** @type {BufferGeometry[]} */
  #geometries = [];

  /**
   * @param {WorldMap} map
   * @param {Terrain} [terrain]
   */
  constructor(map, terrain) {
    super();
    const heightAt = (/** @type {number} */ x, /** @type {number} */ z) => terrain?.heightAt(x, z) ?? 0;
    const solids = new Parts(heightAt);
    const signs = new Parts(heightAt);
    for (const marker of map.markers) {
      solids.at(marker).column(0x8d8a82, [0.5, 0.35, 0.3], [0, 0, 0], 6).box(0xf5f5f0, [0.1, 2.6, 0.1], [0, 1.3, 0]);
      signs.at(marker).add(0xffffff, new OctahedronGeometry(0.42).scale(1, 1.5, 1).translate(0, 3.3, 0));
    }
    for (const side of map.regions.flatMap(({ corners }) => sidesOf(corners))) {
      const dashes = MathUtils.clamp(Math.round(side.lengthM / 4), 1, 150);
      const pitchM = side.lengthM / dashes;
      const along = (/** @type {number} */ pitches) => {
        const offsetM = pitches * pitchM - side.lengthM / 2;
        return { x: side.x + offsetM * Math.sin(side.yaw), z: side.z + offsetM * Math.cos(side.yaw), yaw: side.yaw };
      };
      for (let i = 0; i < dashes; i++) {
        const [from, to] = [along(i), along(i + 1)].map(({ x, z }) => heightAt(x, z));
        const dash = new BoxGeometry(0.3, 0.08, pitchM * 0.55).rotateX(Math.atan2(from - to, pitchM));
        signs.at(along(i + 0.5)).add(0xfff3cf, dash.translate(0, 0.06, 0));
      }
    }
    if (!solids.isEmpty)
      this.#place(Object.assign(new Mesh(solids.build(), lit), { castShadow: true, receiveShadow: true }));
    if (!signs.isEmpty) this.#place(new Mesh(signs.build(), glowing));
    this.#plantTrees(
      treePlaces(map).filter((place) => !terrain?.isSteepAt(place)),
      heightAt,
    );
  }

  dispose() {
    this.removeFromParent();
    for (const geometry of this.#geometries) geometry.dispose();
    for (const child of this.children) if (child instanceof InstancedMesh) child.dispose();
  }

  /** @param {Mesh} mesh */
  #place(mesh) {
    this.#geometries.push(mesh.geometry);
    this.add(mesh);
  }

  /**
   * @param {Place[]} places
   * @param {(x: number, z: number) => number} heightAt
   */
  #plantTrees(places, heightAt) {
    const pine = new Parts()
      .column(0x6b4a2e, [0.35, 0.25, 1.6], [0, 0, 0], 4)
      .column(0x2f7a4d, [2.5, 0, 4], [0, 1.4, 0], 6)
      .column(0x3c8f57, [1.8, 0, 3.6], [0, 3.7, 0], 6);
    const oak = new Parts()
      .column(0x6b4a2e, [0.42, 0.28, 2.8], [0, 0, 0], 4)
      .lump(0x67ab45, [2.7, 2.3, 2.7], [0, 4.3, 0])
      .lump(0x7cbb4d, [1.7, 1.5, 1.7], [1.5, 3.4, 0.9]);
    [pine, oak].forEach((shape, species) => {
      const own = places.filter(
        ({ x, z }, i) => Number(Math.sin(x / 90 + 1) + Math.cos(z / 70) + Math.sin(i) > 0.3) === species,
      );
      const trees = new InstancedMesh(shape.build(), lit, own.length);
      own.forEach(({ x, z }, i) => {
        const size = 0.75 + 0.6 * MathUtils.seededRandom();
        trees.setMatrixAt(
          i,
          new Matrix4()
            .makeRotationY(i)
            .scale(new Vector3(size, size, size))
            .setPosition(x, heightAt(x, z) - 0.2, z),
        );
        trees.setColorAt(
          i,
          new Color(0.8 + 0.7 * MathUtils.seededRandom() ** 3, 0.85 + 0.2 * MathUtils.seededRandom(), 0.85),
        );
      });
      this.#place(Object.assign(trees, { castShadow: true }));
    });
  }
}

/**
 * Groves, the same in every browser, which keep clear of whatever the world itself declares.
 * @param {WorldMap} map
 */
function treePlaces({ markers, regions, structures }) {
  const clearings = [
    ...structures.map(({ corners }) => boundsOf(corners)),
    ...markers.map(({ x, z }) => boundsOf([x, z])),
  ];
  const woods = regions.filter(({ name }) => /wood|forest/i.test(name)).map(({ corners }) => boundsOf(corners));
  const within = (/** @type {Place} */ place, /** @type {typeof woods} */ boxes, marginM = 0) =>
    boxes.some((box) => isWithin(place, box, marginM));
  MathUtils.seededRandom(1);
  const coordinate = () => (2 * MathUtils.seededRandom() - 1) * WOODS_RADIUS_M;
  return Array.from({ length: TREE_ATTEMPTS }, () => ({ x: coordinate(), z: coordinate() })).filter((place) => {
    const { x, z } = place;
    const grove = Math.sin(x / 41 + 2 * Math.sin(z / 67)) * Math.cos(z / 37 + 2 * Math.sin(x / 83));
    const chance = within(place, woods)
      ? 1
      : (0.08 + MathUtils.smoothstep(grove, 0.25, 0.6)) * MathUtils.smoothstep(Math.hypot(x, z), 55, 110);
    return (
      MathUtils.seededRandom() < chance && Math.hypot(x, z) < WOODS_RADIUS_M && !within(place, clearings, CLEARING_M)
    );
  });
}
