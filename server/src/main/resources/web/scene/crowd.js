// Draws all entities with two calls per kind of figure. The GPU turns them and swings their limbs.
import {
  Color,
  DynamicDrawUsage,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  ShaderMaterial,
  SRGBColorSpace,
} from 'three';
import { FIGURES, figureOf, MOBS } from './figures.js';

/** @import { BufferGeometry, Material } from 'three' */
/** @import { Actor } from '../ui/cast.js' */

/** Per instance: place (x, y, z, yaw), pose (swing, scale, roll), tint (r, g, b), floor (y, rise along x and z). */
const FLOATS = 13;
const RADIANS_PER_M = 1.9;

const figureMaterial = new MeshLambertMaterial({ vertexColors: true });
figureMaterial.onBeforeCompile = (/** @type {{vertexShader: string}} */ shader) => {
  shader.vertexShader = shader.vertexShader
    .replace(
      '#include <common>',
      `#include <common>
      attribute vec4 place; attribute vec3 pose; attribute vec3 tint; attribute vec3 rig;
      vec3 rolled(vec3 v) { float s = sin(pose.z), c = cos(pose.z); return vec3(c * v.x + s * v.y, c * v.y - s * v.x, v.z); }
      vec3 turned(vec3 v) { float s = sin(place.w), c = cos(place.w); return vec3(c * v.x + s * v.z, v.y, c * v.z - s * v.x); }`,
    )
    .replace('#include <color_vertex>', '#include <color_vertex>\nvColor.rgb = mix(vColor.rgb, tint, rig.z);')
    .replace('#include <beginnormal_vertex>', 'vec3 objectNormal = turned(rolled(normal));')
    .replace(
      '#include <begin_vertex>',
      `
      float angle = pose.x * rig.y, below = rig.x - position.y;
      vec3 posed = position + vec3(0.0, below * (1.0 - cos(angle)) + 0.07 * abs(pose.x), below * sin(angle));
      vec3 transformed = place.xyz + turned(rolled(posed) + vec3(-0.6, 0.3, 0.0) * sin(pose.z)) * pose.y;`,
    );
};

/**
 * A soft shadow under each figure, inside an amber ring for mobs.
 * @param {boolean} ringed
 */
function footMaterial(ringed) {
  return new ShaderMaterial({
    transparent: true,
    depthWrite: false,
    uniforms: { ring: { value: Number(ringed) } },
    vertexShader: `
      attribute vec4 place; attribute vec3 pose; attribute vec3 floorPlane; varying vec2 offset;
      void main() {
        offset = position.xz;
        vec2 aside = offset * pose.y;
        vec3 onFloor = vec3(place.x + aside.x, floorPlane.x + dot(aside, floorPlane.yz) + 0.08, place.z + aside.y);
        gl_Position = projectionMatrix * modelViewMatrix * vec4(onFloor, 1.0);
      }`,
    fragmentShader: `
      uniform float ring; varying vec2 offset;
      void main() {
        float r = length(offset);
        float band = ring * (smoothstep(0.84, 0.9, r) - smoothstep(1.0, 1.06, r));
        gl_FragColor = mix(vec4(0.03, 0.1, 0.08, 0.42 * (1.0 - smoothstep(0.35, 0.8, r))), vec4(1.0, 0.75, 0.33, 0.95), band);
      }`,
  });
}

/** All figures of one kind. */
class Troop extends Group {
  #count = 0;
  #buffer = new InstancedInterleavedBuffer(new Float32Array(), FLOATS);
  /** @type {InstancedBufferGeometry[]} */
  #geometries = [];

  /** @param {keyof FIGURES} figure */
  constructor(figure) {
    super();
    this.#addLayer(FIGURES[figure]().build(), figureMaterial);
    this.#addLayer(new PlaneGeometry(2.2, 2.2).rotateX(-Math.PI / 2), footMaterial(MOBS.has(figure)));
  }

  /**
   * @param {Actor} actor
   * @param {Color} tint
   * @param {number} scale
   * @param {(x: number, z: number) => number} heightAt
   */
  put(actor, tint, scale, heightAt) {
    const floorM = heightAt(actor.x, actor.z);
    if (this.#count === this.#buffer.count) this.#grow();
    const floats = this.#buffer.array;
    let i = FLOATS * this.#count++;
    floats[i++] = actor.x;
    floats[i++] = floorM + actor.y;
    floats[i++] = actor.z;
    floats[i++] = actor.yaw;
    floats[i++] = Math.sin(actor.strideM * RADIANS_PER_M) * Math.min(0.9, actor.speedMPerS * 0.4);
    floats[i++] = scale * actor.presence * (2 - actor.presence);
    floats[i++] = (actor.fall * Math.PI) / 2;
    tint.toArray(floats, i);
    floats[i + 3] = floorM;
    floats[i + 4] = heightAt(actor.x + 1, actor.z) - floorM;
    floats[i + 5] = heightAt(actor.x, actor.z + 1) - floorM;
  }

  /** Hands the GPU what was put since the last call. */
  commit() {
    this.visible = this.#count > 0;
    for (const geometry of this.#geometries) geometry.instanceCount = this.#count;
    this.#buffer.needsUpdate = true;
    this.#count = 0;
  }

  /**
   * @param {BufferGeometry} shape
   * @param {Material} material
   */
  #addLayer(shape, material) {
    const geometry = new InstancedBufferGeometry();
    geometry.index = shape.index;
    geometry.attributes = { ...shape.attributes };
    this.#geometries.push(geometry);
    this.add(Object.assign(new Mesh(geometry, material), { frustumCulled: false }));
  }

  #grow() {
    const floats = new Float32Array(Math.max(64 * FLOATS, 2 * this.#buffer.array.length));
    floats.set(this.#buffer.array);
    this.#buffer = new InstancedInterleavedBuffer(floats, FLOATS).setUsage(DynamicDrawUsage);
    for (const geometry of this.#geometries) {
      // This frees the old buffer, and makes three.js forget its size.
      geometry.dispose();
      geometry.setAttribute('place', new InterleavedBufferAttribute(this.#buffer, 4, 0));
      geometry.setAttribute('pose', new InterleavedBufferAttribute(this.#buffer, 3, 4));
      geometry.setAttribute('tint', new InterleavedBufferAttribute(this.#buffer, 3, 7));
      geometry.setAttribute('floorPlane', new InterleavedBufferAttribute(this.#buffer, 3, 10));
    }
  }
}

export class Crowd extends Group {
  /** @type {Map<string, Troop>} */
  #troops = new Map();
  /** @type {WeakMap<Actor, {troop: Troop, tint: Color}>} */
  #costumes = new WeakMap();

  /**
   * @param {Actor[]} actors
   * @param {(actor: Actor) => number} scaleAt
   * @param {(x: number, z: number) => number} heightAt
   */
  show(actors, scaleAt, heightAt) {
    for (const actor of actors) {
      if (actor.outlined) continue;
      const { troop, tint } = this.#costumes.get(actor) ?? this.#dress(actor);
      troop.put(actor, tint, actor.appearance.kind === 'STRUCTURE' ? 1 : scaleAt(actor), heightAt);
    }
    for (const troop of this.#troops.values()) troop.commit();
  }

  /** @param {Actor} actor */
  #dress(actor) {
    const figure = figureOf(actor.appearance);
    const troop = this.#troops.get(figure) ?? new Troop(figure);
    if (!troop.parent) this.add(troop);
    this.#troops.set(figure, troop);
    // From cyan through blue to pink: never the grass's green, or the mobs' amber.
    const costume = { troop, tint: new Color().setHSL(0.5 + 0.46 * actor.hue, 0.88, 0.58, SRGBColorSpace) };
    this.#costumes.set(actor, costume);
    return costume;
  }
}
