// Puts the page together, and switches between its modes by the address's fragment.
import { OverviewMode } from './modes/overview.js';
import { PlayMode } from './modes/play.js';
import { WatchMode } from './modes/watch.js';
import { Observer } from './protocol/observer.js';
import { byId } from './ui/dom.js';
import { Notice } from './ui/notice.js';
import { WorldView } from './ui/world-view.js';

/** @import { Server, Session } from './protocol/session.js' */

/**
 * @typedef {object} Mode
 * @property {Session} session whose state the page reports
 * @property {() => void} [enter]
 * @property {() => void} [leave]
 * @property {(elapsedS: number) => void} frame
 */

/** @type {{webPort: number}} */
const site = await (await fetch('site.json')).json();
const scheme = location.protocol === 'https:' ? 'wss' : 'ws';

/** @type {Server} */
const server = {
  url: `${scheme}://${location.host}`,
  proxyUrl(host, webPort) {
    // The page's own port may be reached through a tunnel, under another name and number.
    if (webPort === site.webPort && !host) return this.url;
    return `${scheme}://${host.includes(':') ? `[${host}]` : host || location.hostname}:${webPort}`;
  },
  botKey: sessionStorage.getItem('botKey') ?? '',
};

const observer = new Observer(server);
const notice = new Notice();
export const world = new WorldView(server);

/** @type {Record<string, Mode>} */
export const modes = {
  watch: new WatchMode(world, observer),
  play: new PlayMode(world),
  overview: new OverviewMode(world, observer),
};

/** @type {Mode | undefined} */
let mode;

function switchMode() {
  const wanted = location.hash.slice(1);
  const name = Object.hasOwn(modes, wanted) ? wanted : world.hasWebGl ? 'watch' : 'overview';
  for (const element of document.querySelectorAll('[data-modes]')) {
    element.toggleAttribute('hidden', !element.getAttribute('data-modes')?.split(' ').includes(name));
  }
  for (const link of document.querySelectorAll('nav a')) {
    link.setAttribute('aria-current', String(link.getAttribute('href') === `#${name}`));
  }
  mode?.leave?.();
  mode = modes[name];
  mode.enter?.();
}

let lastFrameMs = performance.now();

/** @param {number} frameMs */
function frame(frameMs) {
  requestAnimationFrame(frame);
  mode?.frame(Math.max(0, frameMs - lastFrameMs) / 1000);
  if (mode) notice.show(mode.session.status);
  lastFrameMs = frameMs;
}

observer.on('Overview', ({ worldName }) => {
  byId('world-name').textContent = worldName;
  document.title = `${worldName} · Multiverse`;
});
void observer.run();
addEventListener('hashchange', switchMode);
switchMode();
requestAnimationFrame(frame);
