import { Refused } from './connection.js';
import { standing } from './motion.js';
import { PROTOCOL_VERSION } from './schema.js';
import { WorldSession } from './world-session.js';

/** @import { Server } from './session.js' */

const MIN_MOVE_M = 1;
const MIN_MOVE_PAUSE_MS = 100;

/** An unseen perceiver, which may be put anywhere. */
export class Spectator extends WorldSession {
  camera = standing(0, 0, 0);

  #movedMs = -Infinity;

  /**
   * @param {Server} server
   * @param {bigint} instance in which it stays. 0 is the main world.
   */
  constructor(server, instance = 0n) {
    super(server);
    this.instance = instance;
  }

  /**
   * May be called in every frame: small and frequent moves are left out.
   * @param {number} x
   * @param {number} z
   */
  lookAt(x, z) {
    const distanceM = Math.hypot(x - this.camera.xMm / 1000, z - this.camera.zMm / 1000);
    if (distanceM < MIN_MOVE_M || performance.now() - this.#movedMs < MIN_MOVE_PAUSE_MS) return;
    const motion = standing(x, z, Math.round(this.clock.nowMs()));
    if (this.send('Move', { motion }) || !this.welcome) this.camera = motion;
    this.#movedMs = performance.now();
  }

  /** @protected @override */
  async handshake() {
    const token = await this.tokenOf(this.server.operator);
    const hello = { protocolVersion: PROTOCOL_VERSION, token };
    const overview = this.dial(`${this.server.url}/overview`);
    const { members } = await overview.ask('Observe', { ...hello, ...(await this.proveKey(overview)) }, 'Overview');
    const proxies = members.filter(({ role, phase, silentMs }) => role === 'proxy' && phase === 'serving' && !silentMs);
    if (!proxies.length) throw new Refused('UNAVAILABLE', 'no proxy is serving');
    const { host, webPort } = proxies[Math.floor(Math.random() * proxies.length)];
    const camera = this.camera;
    const connection = await this.enter(host, webPort, 'Spectate', { ...hello, camera, instance: this.instance });
    this.camera = camera;
    return connection;
  }
}
