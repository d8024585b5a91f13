import assert from 'node:assert/strict';
import { test } from 'node:test';
import { WorldClock } from '../../../target/classes/web/protocol/clock.js';
import { headed, standing } from '../../../target/classes/web/protocol/motion.js';
import { Actor } from '../../../target/classes/web/ui/cast.js';

const running = headed(standing(0, 0, 0), 7000, 0, 0);

/** Where a runner is drawn in each 10 ms frame, when news of a change comes after one second. */
function framesAfter(change) {
  const actor = new Actor({ appearance: { oid: 1n, properties: new Map() }, trajectory: running }, 0);
  return Array.from({ length: 201 }, (_, frame) => {
    actor.advance(frame <= 100 ? running : change, frame * 10, 0.01);
    return actor.x;
  });
}

test('a stop that is heard of 200 ms late is blended in', () => {
  const xs = framesAfter(headed(running, 0, 0, 800));
  assert.equal(xs[100], 7);
  assert.ok(xs.slice(1).every((x, i) => Math.abs(x - xs[i]) < 0.1));
  assert.ok(Math.abs(xs[200] - 5.6) < 0.01);
});

test('a teleport is not', () => {
  assert.equal(framesAfter(standing(500, 0, 1000))[101], 500);
});

test('the clock trusts the shortest round trip, until a later one contradicts it', () => {
  const clock = new WorldClock();
  const offsetS = () => Math.round((clock.nowMs() - performance.now()) / 1000);
  clock.sample(0, 10, 100_005);
  clock.sample(1000, 301_000, 101_005);
  assert.equal(offsetS(), 100, 'an answer that waited in a frozen tab');
  clock.sample(302_000, 302_040, 902_020);
  assert.equal(offsetS(), 600, 'after the computer slept');
});
