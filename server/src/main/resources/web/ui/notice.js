import { byId, setText } from './dom.js';

/** @import { Status } from '../protocol/session.js' */

/** Says when the page is not connected, and asks for the key when the server wants it. */
export class Notice {
  /** @type {Status | undefined} */
  #shown;

  constructor() {
    byId('key-form').addEventListener('submit', (event) => {
      event.preventDefault();
      sessionStorage.setItem('botKey', byId('key', HTMLInputElement).value.trim());
      location.reload();
    });
  }

  /** @param {Status} status */
  show(status) {
    if (status === this.#shown) return;
    this.#shown = status;
    const { phase, cause } = status;
    const needsKey = cause?.reason === 'NOT_TRUSTED';
    byId('key-form').hidden = !needsKey;
    setText(byId('key-problem'), needsKey && sessionStorage.getItem('botKey') ? `Refused: ${cause.message}` : '');
    const text = {
      connecting: 'Connecting…',
      live: '',
      retrying: `Disconnected: ${cause?.message}. Trying again…`,
      ended: cause && !needsKey ? `Disconnected: ${cause.message}. Reload the page to try again.` : '',
    }[phase];
    setText(byId('notice'), text);
    byId('notice').hidden = !text;
  }
}
