// Puts the page together, and switches between its modes by the address's fragment.
import { OverviewMode } from './modes/overview.js';
import { PlayMode } from './modes/play.js';
import { WatchMode } from './modes/watch.js';
import { Health } from './protocol/health.js';
import { Observer } from './protocol/observer.js';
import { serverAt } from './protocol/server.js';
import { byId } from './ui/dom.js';
import { Gate, takeKeyFromAddress } from './ui/gate.js';
import { releaseFocusAfterUse } from './ui/keys.js';
import { showNotice } from './ui/notice.js';
import { WorldView } from './ui/world-view.js';

/** @import { Server, Session } from './protocol/session.js' */

/**
 * @typedef {object} Mode
 * @property {Session} session whose state the page reports
 * @property {boolean} [showsStatus] it reports that state itself
 * @property {() => void} [cancel] gives up waiting for the session
 * @property {() => void} [enter]
 * @property {() => void} [leave]
 * @property {(elapsedS: number) => void} frame
 */

/** @type {{webPort: number, world: string, masterUrl: string}} */
const site = await (await fetch('site.json')).json();
const direct = serverAt(location.origin);

/** @type {Server} */
const server = {
  url: direct.url,
  // The page's own port may be reached through a tunnel, under another name and number.
  proxyUrl: (host, webPort) => (webPort === site.webPort && !host ? direct.url : direct.proxyUrl(host, webPort)),
  masterUrl: site.masterUrl,
  worldId: site.world,
  botKey: takeKeyFromAddress() ?? sessionStorage.getItem('botKey') ?? '',
};

const observer = new Observer(server);
const health = new Health(observer);
export const world = new WorldView(server);
const gate = new Gate(server, () => {
  world.dismissSpectator();
  if (observer.status.phase === 'ended') void observer.run();
});

/** @type {Record<string, Mode>} */
export const modes = {
  watch: new WatchMode(world, observer, health),
  play: new PlayMode(world),
  overview: new OverviewMode(world, observer, health),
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
  const status = mode?.session.status;
  showNotice((status && gate.explains(status)) || mode?.showsStatus ? undefined : status, mode?.cancel);
  lastFrameMs = frameMs;
}

byId('world-name').textContent = site.world;
document.title = `${site.world} · Multiverse`;
void observer.run();
releaseFocusAfterUse();
addEventListener('hashchange', switchMode);
switchMode();
requestAnimationFrame(frame);
