import { Connection, Refused } from './connection.js';
import { PROTOCOL_VERSION } from './schema.js';

/** @import { AuthorizationCode, Frames } from './schema.js' */
/** @import { Server } from './session.js' */

/** @typedef {(url: string) => Connection} Dial */
/** @typedef {{username?: string, password?: string, idToken?: string, authorizationCode?: AuthorizationCode}} Proof */

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1])$/;
const VERSION = { protocolVersion: PROTOCOL_VERSION };

/**
 * Asks the master which ways of signing in it offers. Rejects with a {@link Refused}.
 * @param {Server} server
 */
export function signInOptions(server) {
  return briefly((dial) => dial(masterUrl(server)).ask('SignInOptionsRequest', VERSION, 'SignInOptions'));
}

/**
 * What proves who a player is, which stays in this object alone, and the latest token for it. Each
 * method that asks the server rejects with a {@link Refused}.
 */
export class Account {
  /** @type {Proof} */
  #proof;
  /** @type {(() => Promise<string>) | undefined} */
  #askGateway;
  /** @type {Promise<unknown> | undefined} */
  #exchange;
  #token = '';
  #staleAtMs = 0;

  /**
   * @param {string} username
   * @param {string} password
   */
  constructor(username, password) {
    this.username = username;
    this.#proof = { username, password };
  }

  /**
   * An account at the world's OpenID Connect provider.
   * @param {{idToken: string} | {authorizationCode: AuthorizationCode}} proof
   */
  static atProvider(proof) {
    const account = new Account('', '');
    account.#proof = proof;
    return account;
  }

  /**
   * An account that a studio's own gateway admits.
   * @param {() => Promise<string>} askGateway gets a fresh token from it
   */
  static atGateway(askGateway) {
    const account = new Account('', '');
    account.#askGateway = askGateway;
    return account;
  }

  get hasPassword() {
    return this.username !== '';
  }

  /**
   * Asks the master, unless the last token is still fresh.
   * @param {Server} server
   * @param {Dial} dial
   * @returns {Promise<string>}
   */
  async token(server, dial) {
    if (this.#askGateway) return this.#askGateway();
    // A code works once, so whoever asks second waits for the ID token that the first one gets.
    if (this.#exchange) await this.#exchange;
    if (Date.now() < this.#staleAtMs) return this.#token;
    const request = { ...VERSION, ...this.#proof, worldId: server.worldId };
    const asking = dial(safeUrl(masterUrl(server)))
      .ask('Authenticate', request, 'WorldAccess')
      .then((access) => this.#keep(access));
    if (this.#proof.authorizationCode) this.#exchange = asking.catch(() => {});
    return asking;
  }

  /**
   * Creates the account, if the master's registration is open.
   * @param {Server} server
   */
  async register(server) {
    const request = { ...VERSION, ...this.#proof, worldId: server.worldId };
    this.#keep(await briefly((dial) => dial(safeUrl(masterUrl(server))).ask('Register', request, 'WorldAccess')));
  }

  /**
   * Also ends the account's sessions.
   * @param {Server} server
   * @param {string} newPassword
   */
  async changePassword(server, newPassword) {
    const request = { ...VERSION, ...this.#proof, newPassword };
    await briefly((dial) => dial(safeUrl(masterUrl(server))).ask('ChangePassword', request, 'AccountChanged'));
    this.#proof = { username: this.username, password: newPassword };
    this.#staleAtMs = 0;
  }

  /**
   * Deletes the account with all its characters.
   * @param {Server} server
   */
  async delete(server) {
    await briefly(async (dial) => {
      if (this.#proof.authorizationCode) await this.token(server, dial);
      const gatewayToken = await this.#askGateway?.();
      const url = safeUrl(gatewayToken ? `${server.url}/login` : masterUrl(server));
      await dial(url).ask('DeleteAccount', { ...VERSION, ...this.#proof, gatewayToken }, 'AccountChanged');
    });
    this.#staleAtMs = 0;
  }

  /**
   * Oldest first.
   * @param {Server} server
   */
  characters(server) {
    return this.#atLogin(server);
  }

  /**
   * Gives the account's characters, with the new one last.
   * @param {Server} server
   * @param {string} name
   */
  createCharacter(server, name) {
    return this.#atLogin(server, (login) => login.ask('CreateCharacter', { name }, 'CharacterList'));
  }

  /**
   * Gives the characters that remain.
   * @param {Server} server
   * @param {bigint} oid
   */
  deleteCharacter(server, oid) {
    return this.#atLogin(server, (login) => login.ask('DeleteCharacter', { oid }, 'CharacterList'));
  }

  /**
   * Each errand has a connection of its own, since login does not wait while a player thinks.
   * @param {Server} server
   * @param {(login: Connection) => Promise<Frames['CharacterList']>} [change]
   */
  #atLogin(server, change) {
    return briefly(async (dial) => {
      const token = await this.token(server, dial);
      const login = dial(`${server.url}/login`);
      const list = await login.ask('SignIn', { ...VERSION, token }, 'CharacterList');
      return (change ? await change(login) : list).characters;
    });
  }

  /** @param {Frames['WorldAccess']} access */
  #keep({ token, lifetimeMs, idToken }) {
    if (idToken) this.#proof = { idToken };
    this.#token = token;
    this.#staleAtMs = Date.now() + lifetimeMs / 2;
    return token;
  }
}

/** @param {Server} server */
function masterUrl(server) {
  return `${server.masterUrl || server.url}/master`;
}

/** @param {string} url to which a secret is about to go */
function safeUrl(url) {
  const { protocol, hostname } = new URL(url);
  if (protocol !== 'wss:' && !LOOPBACK.test(hostname))
    throw new Refused('NOT_TRUSTED', 'the server has no TLS, so the password was not sent');
  return url;
}

/**
 * Closes the connections that an errand has opened, however it ends.
 * @template T
 * @param {(dial: Dial) => Promise<T>} errand
 */
async function briefly(errand) {
  /** @type {Connection | undefined} */
  let connection;
  try {
    return await errand((url) => {
      connection?.close();
      return (connection = new Connection(url));
    });
  } finally {
    connection?.close();
  }
}
