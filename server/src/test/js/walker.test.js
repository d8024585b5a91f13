import assert from 'node:assert/strict';
import { test } from 'node:test';
import { positionAt } from '../../../target/classes/web/protocol/motion.js';
import { Player } from '../../../target/classes/web/protocol/player.js';
import { Walker } from '../../../target/classes/web/ui/walker.js';

const HOUSE = [-5, 10, 5, 10, 5, 20, -5, 20];
const HOUSE_THE_OTHER_WAY_ROUND = [-5, 20, 5, 20, 5, 10, -5, 10, -5, 20];

/** Walks from the origin for ten seconds, in steps of 5 ms, and returns every place on the way. */
function walk(context, corners, onStart, onFrame = () => {}) {
  context.mock.timers.enable({ apis: ['setTimeout'] });
  let nowMs = 0;
  const player = Object.assign(new Player({}, 1n, 'Ann'), { clock: { nowMs: () => nowMs }, send: () => true });
  player.on = (type, listener) => type === 'WorldMap' && listener({ structures: [{ corners }] });
  const walker = new Walker(player);
  onStart(walker);
  return Array.from({ length: 2000 }, () => {
    nowMs += 5;
    context.mock.timers.tick(5);
    if (nowMs % 100 === 0) onFrame(walker);
    return positionAt(player.motion, nowMs);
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
