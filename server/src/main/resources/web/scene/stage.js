import {
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  PCFShadowMap,
  PerspectiveCamera,
  Plane,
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

/** @import { Point } from '../protocol/motion.js' */
/** @import { WorldMap } from '../protocol/schema.js' */
/** @import { Lens, Place, Shot } from '../ui/world-view.js' */

const FLOOR = new Plane(new Vector3(0, 1, 0));
const MAX_PIXEL_RATIO = 2;
/** From further off than this, figures are enlarged so that they can still be made out. */
const LIFE_SIZE_WITHIN_M = 40;
const EYE_LEVEL_M = 1.5;

/**
 * The world in three dimensions, seen by a camera that orbits the focus.
 * @implements {Lens}
 */
export class Stage {
  focus = { x: 0, z: 0 };
  camera = new PerspectiveCamera(50, 1, 1, 9000);

  #renderer;
  #controls;
  #scene = new Scene();
  #sky = new Sky();
  #ground = new Ground();
  #crowd = new Crowd();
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
    this.#scene.add(this.#sky, this.#ground, this.#crowd, this.#halo, this.#goal, this.#target).fog = this.#sky.fog;
    this.camera.position.set(-25, 25, 76);
    this.#controls = Object.assign(new OrbitControls(this.camera, canvas), {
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
    this.camera.position.sub(this.#controls.target).setLength(distanceM).add(this.#controls.target);
  }

  /** @param {Place} place */
  scaleAt = ({ x, z }) => {
    const eye = this.camera.position;
    const distanceM = Math.sqrt((x - eye.x) ** 2 + eye.y ** 2 + (z - eye.z) ** 2);
    return MathUtils.clamp(Math.sqrt(distanceM / LIFE_SIZE_WITHIN_M), 1, 6);
  };

  /** @param {WorldMap} map */
  setMap(map) {
    this.#scenery?.dispose();
    this.#scenery = new Scenery(map);
    this.#scene.add(this.#scenery);
    this.#ground.setMap(map);
    this.#sky.redrawShadows();
  }

  /** @param {Shot} shot */
  draw(shot) {
    this.#moveCamera();
    this.#sky.follow(this.camera, this.focus, this.distanceM);
    this.#ground.follow(this.focus, shot);
    this.#crowd.show(shot.actors, this.scaleAt);
    this.#mark(this.#halo, shot.chosen, 1.15);
    this.#mark(this.#target, shot.target, 1.4);
    this.#mark(this.#goal, shot.goal, 0.7 + 0.12 * Math.sin(performance.now() / 120));
    this.#renderer.render(this.#scene, this.camera);
  }

  /** @param {Point} point */
  project(point) {
    const { x, y, z } = this.#scratch.copy(point).project(this.camera);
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
    const hit = caster.ray.intersectPlane(FLOOR, new Vector3());
    return hit ? { x: hit.x, z: hit.z } : undefined;
  }

  #moveCamera() {
    const { target } = this.#controls;
    const moved = this.#scratch.set(this.focus.x, EYE_LEVEL_M, this.focus.z).sub(this.#drawnFocus);
    target.add(moved);
    this.camera.position.add(moved);
    this.#controls.update();
    this.#drawnFocus.copy(target);
    this.focus.x = target.x;
    this.focus.z = target.z;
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
    mark.position.set(place.x, 0.08, place.z);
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
