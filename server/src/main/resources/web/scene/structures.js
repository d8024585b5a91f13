import { BufferGeometry, Mesh, MeshLambertMaterial } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { centreOf, placesOf } from '../map/outlines.js';
import { keyOf } from '../protocol/ground.js';
import { addFoundation, addStructure } from './buildings.js';
import { Parts } from './parts.js';

/** @import { Structure } from '../protocol/ground.js' */
/** @import { Place } from '../ui/world-view.js' */

const MAX_DRAWN = 600;
/** Where there are more, the nearest are chosen again after this far. */
const CHOOSE_AGAIN_M = 48;

/** The structures near the focus, as one mesh. Each is modelled once, so that a door can open without a pause. */
export class Structures extends Mesh {
  /** @type {Structure[]} */
  #all = [];
  /** @type {(x: number, z: number) => number} */
  #heightAt = () => 0;
  /** @type {Map<string, BufferGeometry | undefined>} */
  #models = new Map();
  /** @type {Place | undefined} */
  #chosenAt;

  constructor() {
    super(new BufferGeometry(), new MeshLambertMaterial({ vertexColors: true }));
    this.castShadow = this.receiveShadow = true;
  }

  /**
   * @param {Structure[]} structures
   * @param {(x: number, z: number) => number} heightAt
   */
  set(structures, heightAt) {
    this.#all = structures;
    this.#heightAt = heightAt;
    this.#chosenAt = undefined;
  }

  /**
   * @param {Place} focus
   * @returns {boolean} whether it has changed
   */
  follow({ x, z }) {
    const last = this.#chosenAt;
    if (last && (this.#all.length <= MAX_DRAWN || Math.hypot(x - last.x, z - last.z) < CHOOSE_AGAIN_M)) return false;
    this.#chosenAt = { x, z };
    const nearest = this.#all
      .map((structure) => ({ structure, centre: centreOf(structure.corners) }))
      .sort((a, b) => Math.hypot(a.centre.x - x, a.centre.z - z) - Math.hypot(b.centre.x - x, b.centre.z - z))
      .slice(0, MAX_DRAWN);
    this.#models = new Map(
      nearest.map(({ structure, centre }) => {
        const key = `${keyOf(structure)} ${structure.passable} ${this.#heightAt(centre.x, centre.z)}`;
        return [key, this.#models.get(key) ?? this.#model(structure, centre)];
      }),
    );
    const models = [...this.#models.values()].filter((model) => model !== undefined);
    this.geometry.dispose();
    this.geometry = models.length ? mergeGeometries(models) : new BufferGeometry();
    this.visible = models.length > 0;
    return true;
  }

  /**
   * It stands at the height of its middle, as it does for the server's lines of sight.
   * @param {Structure} structure
   * @param {Place} centre
   */
  #model(structure, centre) {
    const baseM = this.#heightAt(centre.x, centre.z);
    const parts = new Parts(() => baseM);
    addStructure(parts, structure, Math.abs(Math.round(centre.x / 5) + Math.round(centre.z / 3)));
    const depthM = baseM - Math.min(...placesOf(structure.corners).map(({ x, z }) => this.#heightAt(x, z)));
    if (depthM > 0.05 && !structure.passable) addFoundation(parts, structure.corners, depthM + 0.5);
    return parts.isEmpty ? undefined : parts.build();
  }
}
