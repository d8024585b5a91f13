import { Account } from '../protocol/account.js';
import { byId, setText } from './dom.js';

/** @import { Server, Status } from '../protocol/session.js' */

const REFUSALS = ['NOT_TRUSTED', 'BAD_CREDENTIALS', 'BANNED', 'BAD_TOKEN', 'KICKED', 'TOO_FAST'];

/** Asks who wants to watch, when the server does not let just anyone. */
export class Gate {
  #server;

  /**
   * @param {Server} server
   * @param {() => void} reconnect
   */
  constructor(server, reconnect) {
    this.#server = server;
    byId('operator-form').addEventListener('submit', (event) => {
      event.preventDefault();
      const password = byId('operator-password', HTMLInputElement);
      server.operator = new Account(byId('operator-name', HTMLInputElement).value, password.value);
      password.value = '';
      reconnect();
    });
    byId('key-form').addEventListener('submit', (event) => {
      event.preventDefault();
      server.botKey = byId('key', HTMLInputElement).value.trim();
      server.operator = undefined;
      sessionStorage.setItem('botKey', server.botKey);
      reconnect();
    });
  }

  /**
   * @param {Status} status of a spectator or an observer
   * @returns {boolean} true if that was turned away, which the gate then explains
   */
  explains({ cause }) {
    const refused = cause !== undefined && REFUSALS.includes(cause.reason);
    const hasTried = this.#server.operator || this.#server.botKey;
    byId('gate').toggleAttribute('hidden', !refused);
    setText(byId('gate-problem'), refused && hasTried ? `Refused: ${cause.message}` : '');
    return refused;
  }
}
