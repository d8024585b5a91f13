import assert from 'node:assert/strict';
import { test } from 'node:test';
import { positionAt, standing } from '../../../target/classes/web/protocol/motion.js';
import { Player } from '../../../target/classes/web/protocol/player.js';
import { Walker } from '../../../target/classes/web/ui/walker.js';

const EMPTY_MAP = { instance: 0n, tiles: [] };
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
function walk(context, corners, onStart, onFrame = () => {}, map = {}) {
  context.mock.timers.enable({ apis: ['setTimeout'] });
  let nowMs = 0;
  const player = Object.assign(new OfflinePlayer({}, 1n, 'Ann'), { clock: { nowMs: () => nowMs }, send: () => true });
  const walker = new Walker(player);
  player.emit('WorldMap', { ...EMPTY_MAP, structures: [{ name: 'house', height: 3, corners }], ...map });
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

const changeOfHouse = (change) => ({
  instance: 0n,
  changes: [{ oid: 7n, declared: { name: 'house', height: 3, corners: HOUSE }, ...change }],
  droppedOids: [],
});

test('a run goes through a door that is open, and stops at one that shuts', (context) => {
  const open = changeOfHouse({ current: { name: 'house', height: 3, corners: HOUSE }, passable: true });
  const places = walk(
    context,
    HOUSE,
    (walker) => {
      walker.player.emit('FootprintUpdate', open);
      walker.walkTo({ x: 0, z: 28 });
    },
    (walker, nowMs) => {
      if (nowMs === 5000) walker.push({ x: 0, z: -1 });
      if (nowMs === 5500) walker.player.emit('FootprintUpdate', { instance: 0n, changes: [], droppedOids: [7n] });
    },
  );
  assertEndsAt(places.slice(0, 900), 0, 28);
  assert.ok(places.every(({ x }) => Math.abs(x) < 0.01));
  assertEndsAt(places, 0, 20.45);
});

/** Cells of 10 m. The ground rises gently to x = 10, and as a cliff from there. */
const CLIFF = {
  terrain: { samples: 5, size: 40, height: 65.535, base: 0, steepAbove: 1e8, jump: 1.5 },
  tiles: [{ digest: 1n, hasHeights: true, minX: -20, minZ: -20, maxX: 20, maxZ: 20 }],
  structures: [],
};

function fetchCliff({ player }) {
  const samples = new Uint8Array(Uint16Array.from(Array(5).fill([0, 0, 0, 2000, 30_000]).flat()).buffer);
  player.ground.lookAround({ x: 0, z: 0 });
  player.emit('MapTile', { digest: 1n, firstColumn: 0, firstRow: 0, columns: 5, samples, structures: [] });
}

test('a click beyond a cliff leads up to its foot', (context) => {
  let terrain;
  const start = (walker) => {
    fetchCliff(walker);
    terrain = walker.player.ground.terrain;
    walker.walkTo({ x: 30, z: 0 });
  };
  assertEndsAt(walk(context, HOUSE, start, undefined, CLIFF), 9.8, 0);
  assert.deepEqual(
    [-500, 5, 15, 500].map((x) => Math.round(terrain.heightAt(x, 900))),
    [0, 1, 16, 30],
  );
});

test('a jump keeps its course through a turn, stays within its height, and lands', (context) => {
  const start = (walker) => {
    fetchCliff(walker);
    walker.walkTo({ x: 0, z: 9 });
    walker.jump();
  };
  const turn = (walker, nowMs) => nowMs === 200 && walker.walkTo({ x: -9, z: 0 });
  const places = walk(context, HOUSE, start, turn, CLIFF);
  assert.equal(Math.max(...places.map(({ y }) => y)).toFixed(1), '1.2');
  assert.ok(places.slice(130).every(({ y }) => y === 0));
  assertEndsAt(places, -9, 0);
});
