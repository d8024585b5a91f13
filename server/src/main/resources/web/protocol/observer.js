import { PROTOCOL_VERSION } from './schema.js';
import { Session } from './session.js';

const HEARTBEAT_MS = 5000;

/** The operators' feed: an `Overview` each second, and `FoundEntities` for each `FindEntities`. */
export class Observer extends Session {
  #population = false;
  #instance = 0n;

  /**
   * Counting the population costs the world managers work, so ask only while it is shown.
   * @param {boolean} wanted
   */
  wantPopulation(wanted) {
    if (wanted === this.#population) return;
    this.#population = wanted;
    this.send('Observe', this.#request());
  }

  /** @param {bigint} instance whose population is wanted, and whose end is to be reported */
  wantInstance(instance) {
    this.#instance = instance;
    this.send('Observe', this.#request());
  }

  /** @protected @override */
  async handshake() {
    const token = await this.tokenOf(this.server.operator);
    const connection = this.dial(`${this.server.url}/overview`);
    const proof = await this.proveKey(connection);
    await connection.ask('Observe', { ...this.#request(), ...proof, token }, 'Overview');
    connection.keepAlive(HEARTBEAT_MS, () => connection.send('Observe', this.#request()));
    return connection;
  }

  #request() {
    return { protocolVersion: PROTOCOL_VERSION, population: this.#population, instance: this.#instance };
  }
}
