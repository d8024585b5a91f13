import { Account, signInOptions } from '../protocol/account.js';
import { byId, setText } from './dom.js';
import { forgetProviderSession, goToProvider, labelProviderButton, takeProviderAnswer } from './provider.js';

/** @import { Server, Status } from '../protocol/session.js' */

const REFUSALS = ['NOT_TRUSTED', 'BAD_CREDENTIALS', 'BANNED', 'BAD_TOKEN', 'KICKED', 'TOO_FAST'];

/**
 * Keeps the key of an address that ends in `#key=…`, as the launcher prints it, for this tab. It is
 * taken out of the address, so that nobody copies or bookmarks it by mistake.
 */
export function takeKeyFromAddress() {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (key === null) return undefined;
  sessionStorage.setItem('botKey', key);
  history.replaceState(null, '', location.pathname + location.search);
  return key;
}

/** Asks who wants to watch, when the server does not let just anyone. */
export class Gate {
  #server;
  #askedForProvider = false;
  #providerProblem = '';

  /**
   * @param {Server} server
   * @param {() => void} reconnect
   */
  constructor(server, reconnect) {
    this.#server = server;
    const { account, problem = '' } = takeProviderAnswer('watch') ?? {};
    server.operator = account;
    this.#providerProblem = problem;
    byId('gate-provider').addEventListener('click', () => {
      goToProvider(server, 'watch').catch((error) => (this.#providerProblem = error.message));
    });
    byId('operator-form').addEventListener('submit', (event) => {
      event.preventDefault();
      const password = byId('operator-password', HTMLInputElement);
      server.operator = new Account(byId('operator-name', HTMLInputElement).value, password.value);
      password.value = this.#providerProblem = '';
      reconnect();
    });
    /** @param {string} key */
    const useKey = (key) => {
      server.botKey = key;
      server.operator = undefined;
      sessionStorage.setItem('botKey', key);
      reconnect();
    };
    byId('key-form').addEventListener('submit', (event) => {
      event.preventDefault();
      useKey(byId('key', HTMLInputElement).value.trim());
    });
    // An address that differs only in its fragment does not load the page again.
    addEventListener('hashchange', () => {
      const key = takeKeyFromAddress();
      if (key !== undefined) useKey(key);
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
    setText(byId('gate-problem'), this.#providerProblem || (refused && hasTried ? `Refused: ${cause.message}` : ''));
    if (refused && this.#server.operator?.hasPassword === false) forgetProviderSession();
    if (refused && !this.#askedForProvider) this.#offerProvider();
    return refused;
  }

  #offerProvider() {
    this.#askedForProvider = true;
    signInOptions(this.#server).then(
      ({ provider, registrationOpen }) => {
        labelProviderButton(byId('gate-provider'), provider);
        // Whoever opens the bare address of a public world has most likely come to play.
        if ((provider || registrationOpen) && !location.hash && !this.#server.botKey) location.replace('#play');
      },
      // The gate's other ways in remain, and say what is wrong when they are tried.
      () => {},
    );
  }
}
