import { byId, formatCount, setText } from './dom.js';

/** @import { Status } from '../protocol/session.js' */

/**
 * Says when the page is not connected, or waits in a queue.
 * @param {Status} [status] none if there is nothing to say
 * @param {() => void} [cancel] gives up the wait
 */
export function showNotice(status, cancel) {
  const { phase = 'live', cause, queue } = status ?? {};
  const text = {
    connecting: 'Connecting…',
    queued: queue ? `You are number ${formatCount(queue.place)} of ${formatCount(queue.length)}: ${queue.text}` : '',
    live: '',
    retrying: `Disconnected: ${cause?.message}. Trying again…`,
    ended: cause ? `Disconnected: ${cause.message}. Reload the page to try again.` : '',
  }[phase];
  setText(byId('notice-text'), text);
  Object.assign(byId('notice-cancel'), { hidden: !cancel, onclick: cancel ?? null });
  byId('notice').toggleAttribute('hidden', !text);
}
