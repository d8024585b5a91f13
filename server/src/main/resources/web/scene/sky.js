import {
  BackSide,
  DirectionalLight,
  Fog,
  Group,
  HemisphereLight,
  Mesh,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
  Color,
} from 'three';

/** @import { Camera } from 'three' */

const HAZE = 0xd5e6ea;
const ZENITH = 0x5c9fe0;
const TO_SUN = new Vector3(-0.78, 0.58, 0.26).normalize();
const SHADOW_PX = 2048;

/** The sky, its haze, and a late afternoon's light. */
export class Sky extends Group {
  fog = new Fog(HAZE);

  #sun = new DirectionalLight(0xffe6bd, 2.8);
  #dome = new Mesh(
    new SphereGeometry(10, 16, 12),
    new ShaderMaterial({
      side: BackSide,
      depthWrite: false,
      uniforms: { haze: { value: new Color(HAZE) }, zenith: { value: new Color(ZENITH) } },
      vertexShader:
        'varying vec3 way; void main() { way = position; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }',
      fragmentShader: `
        uniform vec3 haze, zenith; varying vec3 way;
        void main() {
          gl_FragColor = vec4(mix(haze, zenith, smoothstep(-0.01, 0.24, normalize(way).y)), 1.0);
          #include <colorspace_fragment>
        }`,
    }),
  );

  constructor() {
    super();
    this.#dome.renderOrder = -2;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(SHADOW_PX, SHADOW_PX);
    this.#sun.shadow.autoUpdate = false;
    this.add(this.#dome, this.#sun, this.#sun.target, new HemisphereLight(0xcfe3ff, 0xc2ab84, 1.6));
  }

  /** Only scenery casts shadows, so they are drawn again only when it changes or the view moves far. */
  redrawShadows() {
    this.#sun.shadow.needsUpdate = true;
  }

  /**
   * @param {Camera} camera
   * @param {Vector3} focus
   * @param {number} distanceM
   */
  follow(camera, focus, distanceM) {
    this.#dome.position.copy(camera.position);
    this.fog.near = 70 + distanceM;
    this.fog.far = 420 + 3.2 * distanceM;
    const { shadow, target, position } = this.#sun;
    const reachM = distanceM < 40 ? 130 : distanceM < 130 ? 220 : 450;
    if (reachM === shadow.camera.right && focus.distanceTo(target.position) < reachM / 6) return;
    target.position.copy(focus);
    position.copy(target.position).addScaledVector(TO_SUN, 2 * reachM);
    Object.assign(shadow.camera, {
      left: -reachM,
      right: reachM,
      bottom: -reachM,
      top: reachM,
      far: 4 * reachM,
    }).updateProjectionMatrix();
    shadow.normalBias = (2.5 * reachM) / SHADOW_PX;
    this.redrawShadows();
  }
}
