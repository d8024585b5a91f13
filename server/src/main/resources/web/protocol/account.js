import { Refused } from './connection.js';
import { PROTOCOL_VERSION } from './schema.js';

/** @import { Connection } from './connection.js' */
/** @import { Server } from './session.js' */

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1])$/;

/** A name and password, which stay in this object alone, and the latest token for them. */
export class Account {
  #password;
  #token = '';
  #staleAtMs = 0;

  /**
   * @param {string} username
   * @param {string} password
   */
  constructor(username, password) {
    this.username = username;
    this.#password = password;
  }

  /**
   * Asks the master, unless the last token is still fresh. Rejects with a {@link Refused}.
   * @param {Server} server
   * @param {(url: string) => Connection} dial
   */
  async token(server, dial) {
    if (Date.now() < this.#staleAtMs) return this.#token;
    const url = new URL(`${server.masterUrl || server.url}/master`);
    if (url.protocol !== 'wss:' && !LOOPBACK.test(url.hostname))
      throw new Refused('NOT_TRUSTED', 'the server has no TLS, so the password was not sent');
    const request = {
      protocolVersion: PROTOCOL_VERSION,
      username: this.username,
      password: this.#password,
      worldId: server.worldId,
    };
    const { token, lifetimeMs } = await dial(url.href).ask('Authenticate', request, 'WorldAccess');
    this.#token = token;
    this.#staleAtMs = Date.now() + lifetimeMs / 2;
    return token;
  }
}
