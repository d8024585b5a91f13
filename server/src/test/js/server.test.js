import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serverAt } from '../../../target/classes/web/protocol/server.js';

test("a world's address may be its page's, and its proxies are reached in the same way", () => {
  const { url, proxyUrl, botKey } = serverAt(' HTTPS://Game.example/#play');
  assert.deepEqual([url, botKey], ['wss://game.example', '']);
  assert.deepEqual(
    ['', 'other', '::1'].map((host) => proxyUrl(host, 5081)),
    ['wss://game.example:5081', 'wss://other:5081', 'wss://[::1]:5081'],
  );
  assert.equal(serverAt('ws://[::1]:5080').proxyUrl('', 5081), 'ws://[::1]:5081');
});

test('an address without a scheme is refused', () => {
  assert.throws(() => serverAt('localhost:5080'), /must start with ws:/);
});
