import {
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  PCFShadowMap,
  PerspectiveCamera,
  Raycaster,
  RingGeometry,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { Crowd } from './crowd.js';
import { Ground } from './ground.js';
import { Scenery } from './scenery.js';
import { Sky } from './sky.js';
import { Structures } from './structures.js';

/** @import { Ground as KnownGround } from '../protocol/ground.js' */
/** @import { Terrain } from '../protocol/terrain.js' */
/** @import { Point } from '../protocol/motion.js' */
/** @import { WorldMap } from '../protocol/schema.js' */
/** @import { Lens, Place, Shot } from '../ui/world-view.js' */

const UP = new Vector3(0, 1, 0);
const MAX_PICK_M = 9000;
const MAX_PIXEL_RATIO = 2;
/** From further off than this, figures are enlarged so that they can still be made out. */
const LIFE_SIZE_WITHIN_M = 40;
const EYE_LEVEL_M = 1.5;
/** The camera rises until it sees the focus over the ground at so many places between them. */
const SIGHT_CHECKS = 8;

/**
 * The world in three dimensions, seen by a camera that orbits the focus.
 * @implements {Lens}
 */
export class Stage {
  focus = { x: 0, z: 0 };
  camera = new PerspectiveCamera(50, 1, 1, 9000);

  #renderer;
  #controls;
  /** Where the user has put the camera, which may be inside a hill. */
  #orbit = new PerspectiveCamera(this.camera.fov);
  #scene = new Scene();
  #sky = new Sky();
  #ground = new Ground();
  #crowd = new Crowd();
  #structures = new Structures();
  /** @type {Terrain | undefined} */
  #terrain;
  #sceneryText = '';
  #halo = ring(0x4cc2ff);
  #goal = ring(0xffffff);
  #target = ring(0xff4d3d);
  /** @type {Scenery | undefined} */
  #scenery;
  #size = new Vector2();
  #scratch = new Vector3();
  /** Where the focus was last drawn, by which a drag is told from a move by the owner. */
  #drawnFocus = new Vector3(0, EYE_LEVEL_M, 0);

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {WebGL2RenderingContext} context
   */
  constructor(canvas, context) {
    this.#renderer = new WebGLRenderer({ canvas, context });
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.shadowMap.type = PCFShadowMap;
    this.#scene.add(this.#sky, this.#ground, this.#structures, this.#crowd, this.#halo, this.#goal, this.#target).fog =
      this.#sky.fog;
    this.#orbit.position.set(-25, 25, 76);
    this.#controls = Object.assign(new OrbitControls(this.#orbit, canvas), {
      screenSpacePanning: false,
      minDistance: 6,
      maxDistance: 1500,
      maxPolarAngle: 1.48,
      zoomSpeed: 1.8,
    });
    this.#controls.target.copy(this.#drawnFocus);
    canvas.addEventListener('webglcontextrestored', () => this.#sky.redrawShadows());
    new ResizeObserver(([{ contentRect }]) => this.#resize(contentRect)).observe(canvas);
  }

  get pannable() {
    return this.#controls.enablePan;
  }

  set pannable(pannable) {
    this.#controls.enablePan = pannable;
  }

  get yaw() {
    return this.#controls.getAzimuthalAngle() + Math.PI;
  }

  get distanceM() {
    return this.#controls.getDistance();
  }

  set distanceM(distanceM) {
    this.#orbit.position.sub(this.#controls.target).setLength(distanceM).add(this.#controls.target);
  }

  /** @param {Place} place */
  scaleAt = ({ x, z }) => {
    const eye = this.camera.position;
    const distanceM = Math.sqrt((x - eye.x) ** 2 + (eye.y - this.#drawnFocus.y) ** 2 + (z - eye.z) ** 2);
    return MathUtils.clamp(Math.sqrt(distanceM / LIFE_SIZE_WITHIN_M), 1, 6);
  };

  /** @type {(x: number, z: number) => number} */
  #heightAt = (x, z) => this.#terrain?.heightAt(x, z) ?? 0;

  /**
   * Building scenery is slow, and most changes concern only a structure.
   * @param {WorldMap} map
   * @param {KnownGround} ground
   */
  setMap(map, { terrain, structures }) {
    const text = JSON.stringify([map.markers, map.regions, map.structures]);
    if (text !== this.#sceneryText || terrain !== this.#terrain) {
      this.#scenery?.dispose();
      // A map whose structures come in tiles lists none itself.
      this.#scenery = new Scenery(map.structures.length ? map : { ...map, structures }, terrain);
      this.#scene.add(this.#scenery);
    }
    if (text !== this.#sceneryText) this.#ground.setMap(map);
    this.#sceneryText = text;
    this.#terrain = terrain;
    this.#ground.setTerrain(terrain);
    this.#structures.set(structures, this.#heightAt);
  }

  /** @param {Shot} shot */
  draw(shot) {
    this.#moveCamera(shot.chosen?.y ?? 0);
    this.#sky.follow(this.camera, this.#drawnFocus, this.distanceM);
    this.#ground.follow(this.focus, shot);
    if (this.#structures.follow(this.focus)) this.#sky.redrawShadows();
    this.#crowd.show(shot.actors, this.scaleAt, this.#heightAt);
    this.#mark(this.#halo, shot.chosen, 1.15);
    this.#mark(this.#target, shot.target, 1.4);
    this.#mark(this.#goal, shot.goal, 0.7 + 0.12 * Math.sin(performance.now() / 120));
    this.#renderer.render(this.#scene, this.camera);
  }

  /** @param {Point} point */
  project(point) {
    this.#scratch.set(point.x, point.y + this.#heightAt(point.x, point.z), point.z);
    const { x, y, z } = this.#scratch.project(this.camera);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return undefined;
    return { x: ((1 + x) / 2) * this.#size.x, y: ((1 - y) / 2) * this.#size.y };
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  groundAt(x, y) {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / this.#size.x - 1, 1 - (2 * y) / this.#size.y), this.camera);
    const point = new Vector3();
    const isAbove = (/** @type {number} */ distanceM) =>
      caster.ray.at(distanceM, point).y > this.#heightAt(point.x, point.z);
    let [nearM, farM] = [0, 0.5];
    while (farM < MAX_PICK_M && isAbove(farM)) [nearM, farM] = [farM, farM * 1.005 + 0.25];
    if (farM >= MAX_PICK_M) return undefined;
    while (farM - nearM > 0.001) {
      const middleM = (nearM + farM) / 2;
      if (isAbove(middleM)) nearM = middleM;
      else farM = middleM;
    }
    return { x: point.x, z: point.z };
  }

  /** @param {number} aboveGroundM of whoever it follows. It stays level through a jump. */
  #moveCamera(aboveGroundM) {
    const flightM = Math.max(0, aboveGroundM - (this.#terrain?.description.jump ?? 0));
    const eyeM = this.#heightAt(this.focus.x, this.focus.z) + flightM + EYE_LEVEL_M;
    const { target } = this.#controls;
    const moved = this.#scratch.set(this.focus.x, eyeM, this.focus.z).sub(this.#drawnFocus);
    target.add(moved);
    this.#orbit.position.add(moved);
    this.#controls.update();
    this.#drawnFocus.copy(target);
    this.focus.x = target.x;
    this.focus.z = target.z;
    const eye = this.camera.position.copy(this.#orbit.position);
    for (let check = 1; check <= SIGHT_CHECKS; check++) {
      const share = check / SIGHT_CHECKS;
      const { x, z } = this.#scratch.lerpVectors(target, eye, share);
      eye.y = Math.max(eye.y, target.y + (this.#heightAt(x, z) + EYE_LEVEL_M - target.y) / share);
    }
    this.camera.lookAt(target);
    // Keeping the near plane in proportion keeps thin parts of buildings from flickering far off.
    this.camera.near = Math.min(5, this.distanceM / 12);
    this.camera.updateProjectionMatrix();
  }

  /**
   * @param {Mesh} mark
   * @param {Place | undefined} place
   * @param {number} radiusM
   */
  #mark(mark, place, radiusM) {
    mark.visible = place !== undefined;
    if (!place) return;
    const { x, z } = place;
    const floorM = this.#heightAt(x, z);
    const normal = this.#scratch.set(floorM - this.#heightAt(x + 1, z), 1, floorM - this.#heightAt(x, z + 1));
    mark.quaternion.setFromUnitVectors(UP, normal.normalize());
    mark.position.set(x, floorM + 0.12, z);
    mark.scale.setScalar(radiusM * this.scaleAt(place));
  }

  /** @param {DOMRectReadOnly} box */
  #resize({ width, height }) {
    if (!width || !height) return;
    this.#size.set(width, height);
    this.#renderer.setDrawingBufferSize(width, height, Math.min(MAX_PIXEL_RATIO, devicePixelRatio));
    this.camera.aspect = width / height;
  }
}

/** @param {number} color */
function ring(color) {
  return new Mesh(new RingGeometry(0.82, 1, 32).rotateX(-Math.PI / 2), new MeshBasicMaterial({ color }));
}
