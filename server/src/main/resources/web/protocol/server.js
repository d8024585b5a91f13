/** @import { Server } from './session.js' */

/**
 * Describes a world by the address of its web port.
 * @param {string} address such as `ws://localhost:5080`, or the page's own `https://game.example/`
 * @param {Partial<Server>} [options] such as the `botKey`
 * @returns {Server}
 */
export function serverAt(address, options = {}) {
  const [, secure] = /^(?:ws|http)(s?):\/\//i.exec(address.trim()) ?? [];
  if (secure === undefined) throw new TypeError(`"${address}" must start with ws://, wss://, http:// or https://`);
  const { host, hostname } = new URL(address);
  const scheme = secure ? 'wss' : 'ws';
  return {
    url: `${scheme}://${host}`,
    proxyUrl: (name, webPort) => `${scheme}://${name.includes(':') ? `[${name}]` : name || hostname}:${webPort}`,
    ...options,
    botKey: options.botKey ?? '',
  };
}
