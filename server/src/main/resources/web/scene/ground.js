// The endless meadow, with trodden earth around buildings, the server's cells, and the perceiver's ring.
import {
  BufferGeometry,
  CanvasTexture,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  RepeatWrapping,
  Vector3,
  Vector4,
} from 'three';
import { boundsOf, centreOf, trace } from '../map/outlines.js';
import { finestSpacingM, groundGrid } from './ground-grid.js';

/** @import { WorldMap } from '../protocol/schema.js' */
/** @import { Terrain } from '../protocol/terrain.js' */
/** @import { Place, Shot } from '../ui/world-view.js' */

/** The grid is laid out again when the focus has moved by so many of its finest cells. */
const REGRID_CELLS = 8;
const NOISE_PX = 128;
const EARTH_PX = 1024;
const EARTH_MARGIN_M = 40;
const MAX_LANE_M = 90;

const SURFACE = `
  vec2 p = groundPlace;
  float broad = texture2D(noise, p / 3100.0).r * 0.6 + texture2D(noise, p.yx / 830.0).g * 0.4;
  float fine = texture2D(noise, mat2(0.8, 0.6, -0.6, 0.8) * p / 130.0).b * 0.6 + texture2D(noise, p / 37.0).a * 0.4;
  float shade = broad + 0.1 * (fine - 0.5);
  vec3 colour = mix(vec3(0.13, 0.31, 0.075), vec3(0.31, 0.47, 0.11), smoothstep(0.2, 0.8, shade));
  // Slopes are drier than the flat, and bare where they are too steep to walk on.
  float slope = length(groundNormal.xz) / groundNormal.y;
  colour = mix(colour, vec3(0.4, 0.46, 0.12), 0.5 * smoothstep(0.08, 0.6, slope + 0.25 * (fine - 0.5)));
  colour = mix(colour, vec3(0.34, 0.3, 0.26), smoothstep(0.8, 1.0, slope / steepest + 0.1 * (fine - 0.5)));
  // The sky lights gentle slopes almost alike, so the sun's side of a hill is helped along.
  colour *= (0.92 + 0.16 * fine) * clamp(1.0 + dot(groundNormal.xz, vec2(-1.1, 0.37)), 0.74, 1.3);
  float trodden = texture2D(earth, (p - earthBounds.xy) / earthBounds.zw).r + 0.3 * (fine - 0.5);
  colour = mix(colour, vec3(0.56, 0.43, 0.24) * (0.9 + 0.2 * fine), smoothstep(0.36, 0.5, trodden));

  vec2 cellLine = abs(fract(p / 32.0 + 0.5) - 0.5) * 32.0 / fwidth(p);
  colour *= 1.0 + 0.13 * (1.0 - min(min(cellLine.x, cellLine.y), 1.0));

  float beyond = distance(p, perceiver.xy) - perceiver.z;
  float ring = 1.0 - smoothstep(0.6, 1.8, abs(beyond) / max(fwidth(beyond), 0.12));
  colour = beyond > 0.0 ? mix(colour, vec3(0.13, 0.22, 0.15), 0.36) : colour + vec3(0.06, 0.16, 0.24) * exp(beyond * 0.25);
  diffuseColor.rgb = mix(colour, vec3(0.7, 1.1, 1.5), 0.85 * ring);`;

export class Ground extends Mesh {
  #uniforms = {
    noise: { value: noiseTexture() },
    earth: { value: new CanvasTexture(document.createElement('canvas')) },
    earthBounds: { value: new Vector4(0, 0, 1, 1) },
    perceiver: { value: new Vector3() },
    steepest: { value: 1 },
  };
  /** @type {Terrain | undefined} */
  #terrain;
  #laidOut = false;

  constructor() {
    // It is pushed back a little, so that nothing that lies on it flickers.
    const material = new MeshLambertMaterial({ polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 4 });
    super(new BufferGeometry(), material);
    this.frustumCulled = false;
    this.receiveShadow = true;
    this.renderOrder = -1;
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.#uniforms);
      shader.vertexShader = `varying vec2 groundPlace; varying vec3 groundNormal;\n${shader.vertexShader}`.replace(
        '#include <begin_vertex>',
        '#include <begin_vertex>\ngroundPlace = (modelMatrix * vec4(position, 1.0)).xz; groundNormal = normal;',
      );
      shader.fragmentShader =
        `varying vec2 groundPlace; varying vec3 groundNormal; uniform float steepest; uniform sampler2D noise, earth; uniform vec4 earthBounds; uniform vec3 perceiver;\n${shader.fragmentShader}`.replace(
          '#include <color_fragment>',
          SURFACE,
        );
    };
  }

  /**
   * @param {Place} focus
   * @param {Shot} shot
   */
  follow({ x, z }, { rangeM }) {
    const movedM = Math.hypot(x - this.position.x, z - this.position.z);
    if (!this.#laidOut || movedM > Math.min(500, REGRID_CELLS * finestSpacingM(this.#terrain))) {
      this.#laidOut = true;
      this.position.set(x, 0, z);
      this.geometry.dispose();
      this.geometry = groundGrid({ x, z }, this.#terrain);
    }
    this.#uniforms.perceiver.value.set(x, z, rangeM);
  }

  /** @param {Terrain | undefined} terrain */
  setTerrain(terrain) {
    if (terrain === this.#terrain) return;
    this.#terrain = terrain;
    this.#laidOut = false;
    this.#uniforms.steepest.value = terrain?.maxSlope ?? 1;
  }

  /** @param {WorldMap} map */
  setMap({ structures, markers }) {
    const canvas = Object.assign(document.createElement('canvas'), { width: EARTH_PX, height: EARTH_PX });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { willReadFrequently: true }));
    const { minX, minZ, maxX, maxZ } = boundsOf([0, 0, ...structures.flatMap(({ corners }) => corners)]);
    const [left, top, sideM] = [
      minX - EARTH_MARGIN_M,
      minZ - EARTH_MARGIN_M,
      Math.max(maxX - minX, maxZ - minZ) + 2 * EARTH_MARGIN_M,
    ];
    pen.fillRect(0, 0, EARTH_PX, EARTH_PX);
    pen.scale(EARTH_PX / sideM, EARTH_PX / sideM);
    pen.translate(-left, -top);
    Object.assign(pen, { lineCap: 'round', lineJoin: 'round', strokeStyle: '#ffffff50' });
    const well = structures.find(({ name }) => /well/i.test(name));
    const ends = [
      ...structures.filter(({ name }) => !/wall|fence/i.test(name)).map(({ corners }) => centreOf(corners)),
      ...markers.filter(({ name }) => /gate/i.test(name)),
    ];
    // Strokes of several widths add up to a soft edge, which the shader roughens.
    for (const widthM of [4.6, 3.6, 2.6, 1.6]) {
      for (const structure of structures) {
        pen.lineWidth = structure === well ? 16 + widthM : widthM;
        trace(pen, structure.corners, ({ x, z }) => ({ x, y: z }));
        pen.stroke();
      }
      pen.lineWidth = widthM;
      if (well) strokeLanes(pen, centreOf(well.corners), ends);
    }
    this.#uniforms.earth.value.dispose();
    this.#uniforms.earth.value = Object.assign(new CanvasTexture(canvas), { flipY: false });
    this.#uniforms.earthBounds.value.set(left, top, sideM, sideM);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Place} hub
 * @param {Place[]} ends
 */
function strokeLanes(pen, hub, ends) {
  pen.beginPath();
  for (const { x, z } of ends) {
    const [dx, dz] = [x - hub.x, z - hub.z];
    if (Math.hypot(dx, dz) > MAX_LANE_M) continue;
    pen.moveTo(hub.x, hub.z);
    pen.bezierCurveTo(
      hub.x + 0.3 * dx + 0.12 * dz,
      hub.z + 0.3 * dz - 0.12 * dx,
      hub.x + 0.7 * dx - 0.12 * dz,
      hub.z + 0.7 * dz + 0.12 * dx,
      x,
      z,
    );
  }
  pen.stroke();
}

function noiseTexture() {
  MathUtils.seededRandom(7);
  const bytes = Uint8Array.from({ length: 4 * NOISE_PX ** 2 }, () => 256 * MathUtils.seededRandom());
  return Object.assign(new DataTexture(bytes, NOISE_PX, NOISE_PX), {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
}
