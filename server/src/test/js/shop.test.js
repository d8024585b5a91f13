import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Messages } from '../../../target/classes/web/ui/messages.js';
import { Shop } from '../../../target/classes/web/ui/shop.js';
import { OfflinePlayer } from './offline-player.js';

function start() {
  const [player, messages] = [new OfflinePlayer(), new Messages()];
  const shown = () => messages.current.map(({ kind, text }) => `${kind}: ${text}`).join('\n');
  const purchases = () => player.sent.flatMap(({ buy }) => buy ?? []);
  return { player, messages, shop: new Shop(player, messages), shown, purchases };
}

test('a purchase waits out a long loss of the link, and is then sent again with its key', async (context) => {
  context.mock.timers.enable({ apis: ['setTimeout'] });
  const { player, shop, shown, purchases } = start();
  void shop.buy('map', 30n);
  for (let i = 0; i < 20; i++) {
    await player.emit('status', { phase: 'retrying' });
    context.mock.timers.tick(3000);
  }
  assert.match(shown(), /^waiting: Your purchase has no answer yet[^\n]*$/);
  await player.emit('status', { phase: 'live' });
  await player.answer('buy');
  assert.equal(shown(), 'news: You bought 1 map');
  assert.deepEqual(purchases(), [purchases()[0], purchases()[0]]);
});

test('a click while the link is down buys nothing later', async () => {
  const { player, shop, shown, purchases } = start();
  await player.emit('status', { phase: 'retrying' });
  await shop.buy('map', 30n);
  assert.match(shown(), /^problem: Your purchase was not sent/);
  await player.emit('status', { phase: 'live' });
  assert.deepEqual(purchases(), []);
});

test('a purchase that never gets an answer is not said to have failed', async (context) => {
  context.mock.timers.enable({ apis: ['setTimeout'] });
  const { player, shop, shown, purchases } = start();
  void shop.buy('map', 30n);
  for (let i = 0; i < 5; i++) {
    await player.answer('buy', { reason: 'UNAVAILABLE', error: 'The database is away' });
    context.mock.timers.tick(2000);
    await new Promise(setImmediate);
  }
  assert.equal(purchases().length, 5);
  assert.match(shown(), /^problem: The world did not say whether[^\n]*$/);
});

test('a refusal is shown until the next request', async () => {
  const { player, shop, shown } = start();
  void shop.buy('map', 30n);
  await player.answer('buy', { reason: 'BAD_REQUEST', error: 'You have fewer than 30 coins' });
  assert.equal(shown(), 'problem: You have fewer than 30 coins');
  void shop.buy('bread', 2n);
  assert.equal(shown(), '');
});

test('news goes by itself, and never hides what the player waits for', (context) => {
  const { messages, shown } = start();
  messages.show('link', 'waiting', 'down');
  for (const topic of 'abcd') messages.show(topic, 'news', topic);
  assert.equal(shown(), 'waiting: down\nnews: c\nnews: d');
  const laterMs = performance.now() + 7000;
  context.mock.method(performance, 'now', () => laterMs);
  assert.equal(shown(), 'waiting: down');
});
