import {
  BoxGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  IcosahedronGeometry,
  Matrix4,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** @import { BufferGeometry } from 'three' */
/** @typedef {[x: number, y: number, z: number]} Triple */
/** @typedef {[hingeY: number, swing: number]} Joint a limb turns about this height, by this share of a stride */

/** In place of a colour: each instance's own. */
export const TINTED = -1;

/** Builds one flat-shaded, coloured geometry out of simple solids, so that it takes one draw call. */
export class Parts {
  /** @type {BufferGeometry[]} */
  #solids = [];
  #frame = new Matrix4();
  #groundAt;

  /** @param {(x: number, z: number) => number} groundAt the height that things are placed at */
  constructor(groundAt = () => 0) {
    this.#groundAt = groundAt;
  }

  /**
   * Places what follows relative to a point of the ground, with +Z turned by `yaw`.
   * @param {{x: number, z: number, yaw?: number}} origin
   */
  at({ x, z, yaw = 0 }) {
    this.#frame.makeRotationY(yaw).setPosition(x, this.#groundAt(x, z), z);
    return this;
  }

  /**
   * @param {number} colour
   * @param {Triple} size
   * @param {Triple} centre
   * @param {Joint} [joint]
   */
  box(colour, size, centre, joint) {
    return this.add(colour, new BoxGeometry(...size).translate(...centre), joint);
  }

  /**
   * @param {number} colour
   * @param {[bottomRadius: number, topRadius: number, height: number]} size
   * @param {Triple} base
   */
  column(colour, [bottomRadius, topRadius, height], [x, y, z], sides = 8) {
    const solid = topRadius
      ? new CylinderGeometry(topRadius, bottomRadius, height, sides)
      : new ConeGeometry(bottomRadius, height, sides);
    return this.add(colour, solid.translate(x, y + height / 2, z));
  }

  /**
   * @param {number} colour
   * @param {Triple} radii
   * @param {Triple} centre
   */
  lump(colour, radii, centre) {
    return this.add(colour, new IcosahedronGeometry().scale(...radii).translate(...centre));
  }

  /**
   * @param {number} colour
   * @param {BufferGeometry} geometry
   * @param {Joint} [joint]
   */
  add(colour, geometry, joint = [0, 0]) {
    const solid = (geometry.index ? geometry.toNonIndexed() : geometry).applyMatrix4(this.#frame).deleteAttribute('uv');
    const everywhere = (/** @type {number[]} */ value) =>
      new Float32BufferAttribute(Array(solid.attributes.position.count).fill(value).flat(), value.length);
    solid.setAttribute('color', everywhere(new Color(colour === TINTED ? 0xffffff : colour).toArray()));
    solid.setAttribute('rig', everywhere([...joint, colour === TINTED ? 1 : 0]));
    solid.computeVertexNormals();
    this.#solids.push(solid);
    return this;
  }

  get isEmpty() {
    return !this.#solids.length;
  }

  build() {
    return mergeGeometries(this.#solids);
  }
}
