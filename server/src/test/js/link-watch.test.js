import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LinkWatch } from '../../../target/classes/web/ui/link-watch.js';
import { Messages } from '../../../target/classes/web/ui/messages.js';
import { OfflinePlayer } from './offline-player.js';

function start(context, vxMmPerS) {
  context.mock.timers.enable({ apis: ['setInterval'] });
  const [player, messages, stop] = [new OfflinePlayer(), new Messages(), context.mock.fn()];
  player.motion = { ...player.motion, vxMmPerS };
  const watch = new LinkWatch(player, messages, stop);
  const pass = (durationMs, onBeat = () => {}) => {
    for (let ms = 0; ms < durationMs; ms += 500) {
      context.mock.timers.tick(500);
      onBeat();
    }
  };
  return { player, messages, stop, watch, pass };
}

test('a runner is stopped and told within 3 s of silence, and is free again once anything comes', (context) => {
  const { player, messages, stop, watch, pass } = start(context, 7000);
  pass(2500);
  assert.equal(watch.isSilent, false);
  pass(500);
  assert.equal(watch.isSilent, true);
  assert.match(messages.current[0].text, /does not answer/);
  pass(10_000);
  assert.equal(stop.mock.callCount(), 1);
  player.received++;
  pass(500);
  assert.deepEqual([watch.isSilent, messages.current], [false, []]);
});

test('an empty world is no silence, as long as pings are answered', (context) => {
  const { player, stop, pass } = start(context, 7000);
  pass(60_000, () => (player.received = player.sent.length));
  assert.equal(stop.mock.callCount(), 0);
  assert.equal(player.sent.length, 40);
});

test('nothing is sent while frames keep coming, or for a player that stands and hears its heartbeats', (context) => {
  const { player, pass } = start(context, 7000);
  pass(10_000, () => player.received++);
  player.motion.vxMmPerS = 0;
  for (let beat = 0; beat < 10; beat++) {
    pass(5000);
    player.received++;
  }
  assert.deepEqual(player.sent, []);
});
