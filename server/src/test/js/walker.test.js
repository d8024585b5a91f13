import assert from 'node:assert/strict';
import { test } from 'node:test';
import { positionAt, standing } from '../../../target/classes/web/protocol/motion.js';
import { Player } from '../../../target/classes/web/protocol/player.js';
import { Walker } from '../../../target/classes/web/ui/walker.js';

const HOUSE = [-5, 10, 5, 10, 5, 20, -5, 20];
const HOUSE_THE_OTHER_WAY_ROUND = [-5, 20, 5, 20, 5, 10, -5, 10, -5, 20];

/** The test stands in for the server. */
class OfflinePlayer extends Player {
  on(type, listener) {
    (this.heard ??= []).push({ type, listener });
  }

  emit(type, event) {
    this.heard.filter((each) => each.type === type).forEach(({ listener }) => listener(event));
  }
}

/** Walks from the origin for ten seconds, in steps of 5 ms, and returns every place on the way. */
function walk(context, corners, onStart, onFrame = () => {}) {
  context.mock.timers.enable({ apis: ['setTimeout'] });
  let nowMs = 0;
  const player = Object.assign(new OfflinePlayer({}, 1n, 'Ann'), { clock: { nowMs: () => nowMs }, send: () => true });
  const walker = new Walker(player);
  player.emit('WorldMap', { structures: [{ corners }] });
  onStart(walker);
  return Array.from({ length: 2000 }, () => {
    nowMs += 5;
    context.mock.timers.tick(5);
    if (nowMs % 100 === 0) onFrame(walker, nowMs);
    return positionAt(player.trajectory, nowMs);
  });
}

function assertClearOfHouse(places) {
  assert.deepEqual(
    places.filter(({ x, z }) => Math.abs(x) < 5.3 && Math.abs(z - 15) < 5.3),
    [],
  );
}

function assertEndsAt(places, x, z) {
  const end = places.at(-1);
  assert.ok(Math.hypot(end.x - x, end.z - z) < 0.05, JSON.stringify(end));
}

for (const corners of [HOUSE, HOUSE_THE_OTHER_WAY_ROUND]) {
  test('a click beyond a house leads round its nearer side', (context) => {
    const places = walk(context, corners, (walker) => walker.walkTo({ x: 1, z: 30 }));
    assertClearOfHouse(places);
    assertEndsAt(places, 1, 30);
    assert.ok(places.every(({ x }) => x > -0.01));
  });
}

test('a click on a house leads up to its wall', (context) => {
  assertEndsAt(
    walk(context, HOUSE, (walker) => walker.walkTo({ x: 0, z: 15 })),
    0,
    9.55,
  );
});

test('a key held against a wall stops the player, between two frames', (context) => {
  const push = (walker) => walker.push({ x: 0, z: 1 });
  const places = walk(context, HOUSE, push, push);
  assertClearOfHouse(places);
  assertEndsAt(places, 0, 9.55);
});

test('held at an angle, it slides the player along the wall and past its end', (context) => {
  const push = (walker) => walker.push({ x: 0.28, z: 0.96 });
  const places = walk(context, HOUSE, push, push);
  assertClearOfHouse(places);
  assert.ok(places.at(-1).z > 50);
});

test('a player who was put inside can walk out', (context) => {
  assertEndsAt(
    walk(context, [-5, -5, 5, -5, 5, 5, -5, 5], (walker) => walker.walkTo({ x: 9, z: 0 })),
    9,
    0,
  );
});

test('a walk keeps to each speed limit at once, waits while rooted, and still arrives', (context) => {
  const limits = new Map([
    [1000, 2],
    [2000, 0],
    [3000, 12],
    [4000, undefined],
  ]);
  const places = walk(
    context,
    HOUSE,
    (walker) => walker.walkTo({ x: 40, z: 0 }),
    ({ player }, nowMs) => limits.has(nowMs) && player.emit('SpeedLimit', { maxSpeedMPerS: limits.get(nowMs) }),
  );
  assert.deepEqual(
    [1, 2, 3, 4, 5].map((second) => Math.round(places[200 * second - 1].x)),
    [7, 9, 9, 21, 28],
  );
  assertEndsAt(places, 40, 0);
});

test('a run slows down without a frame, as in a hidden tab', (context) => {
  const places = walk(
    context,
    HOUSE,
    (walker) => walker.push({ x: 1, z: 0 }),
    ({ player }, nowMs) => nowMs === 1000 && player.emit('SpeedLimit', { maxSpeedMPerS: 1 }),
  );
  assertEndsAt(places, 16, 0);
});

test('a held key waits for the end of a push', (context) => {
  const push = { ...standing(0, 0, 0), vxMmPerS: -15_000 };
  const places = walk(
    context,
    HOUSE,
    ({ player }) => player.emit('Correction', { motion: standing(-15, 0, 1000), push, number: 1n, instance: 0n }),
    (walker) => walker.push({ x: 0, z: -1 }),
  );
  assertEndsAt(places.slice(0, 100), -7.5, 0);
  assertEndsAt(places, -15, -63);
});
