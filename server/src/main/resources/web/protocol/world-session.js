import { WorldClock } from './clock.js';
import { Refused } from './connection.js';
import { Ground } from './ground.js';
import { Perception } from './perception.js';
import { applyChanges } from './properties.js';
import { Session } from './session.js';

/** @import { Frames, LoginResponse, WorldMap } from './schema.js' */
/** @import { Server } from './session.js' */

const FIRST_PINGS = 3;
const BEATS_PER_MAP = 3;

/** What players and spectators share: a link to a proxy, a view, and the world's clock. */
export class WorldSession extends Session {
  clock = new WorldClock();
  perception = new Perception();
  /** @type {LoginResponse | undefined} */
  welcome;
  /** @type {WorldMap | undefined} of the instance that the session is in */
  map;
  /** Call its `lookAround` to have the map's tiles fetched. */
  ground = new Ground((digests) => this.send('TileRequest', { digests }));

  #ping = { id: 0, sentMs: 0 };

  /** @param {Server} server */
  constructor(server) {
    super(server);
    this.on('status', () => {
      if (!this.live) return;
      this.#ping.id = 0;
      this.#sendPing();
      this.send('MapRequest', {});
    });
    this.on('LoginResponse', () => this.ground.onNewLink());
    this.on('WorldMap', (map) => {
      this.map = map;
      this.ground.setMap(map);
    });
    this.on('MapTile', (tile) => this.ground.addTile(tile));
    this.on('FootprintUpdate', (update) => this.ground.applyChanges(update));
    this.on('PropertyChange', ({ oid, values }) => {
      const entity = this.perception.byOid.get(oid);
      if (entity) applyChanges(entity.appearance.properties, values);
    });
    this.on('Pong', ({ id, worldTimeMs }) => {
      if (!id || id !== this.#ping.id) return;
      this.clock.sample(this.#ping.sentMs, performance.now(), worldTimeMs);
      if (id < FIRST_PINGS) this.#sendPing();
    });
  }

  /**
   * Sends a proxy its first frame, and starts from an empty view.
   * @protected
   * @template {'LoginRequest' | 'Spectate'} T
   * @param {string} host
   * @param {number} webPort
   * @param {T} type
   * @param {Partial<Frames[T]>} request
   */
  async enter(host, webPort, type, request) {
    if (!webPort) throw new Refused('BAD_REQUEST', 'this proxy has no web port');
    const perception = new Perception();
    const connection = this.dial(`${this.server.proxyUrl(host, webPort)}/play`, (input, end) =>
      perception.read(input, end),
    );
    const proof = type === 'Spectate' ? await this.proveKey(connection) : {};
    const sentMs = performance.now();
    const welcome = await connection.ask(type, { ...request, ...proof }, 'LoginResponse');
    if (!welcome.ok) throw new Refused(welcome.reason, welcome.text);
    this.clock.sample(sentMs, performance.now(), welcome.worldTimeMs);
    this.welcome = welcome;
    this.perception = perception;
    connection.keepAlive(welcome.heartbeatMs, () => this.#beat());
    return connection;
  }

  /** A reload of the world's script may change the map, and nothing announces that. */
  #beat() {
    this.#sendPing();
    if (this.#ping.id % BEATS_PER_MAP === 0) this.send('MapRequest', {});
  }

  #sendPing() {
    this.#ping = { id: this.#ping.id + 1, sentMs: performance.now() };
    this.send('Ping', { id: this.#ping.id });
  }
}
