import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ButtonPlaces } from '../../../target/classes/web/ui/button-places.js';

const ON_FIRST = { x: 50, y: 20 };

/** Gives a function that lays these buttons out in a column, and lists those that are held. */
function column() {
  const places = new ButtonPlaces();
  return (meanings, nowMs, pointer) => {
    const boxes = meanings.map((meaning, i) => [meaning, { left: 0, right: 100, top: 50 * i, bottom: 50 * i + 40 }]);
    return [...places.update(new Map(boxes), nowMs, pointer)];
  };
}

test("a button in another's place is held for a second", () => {
  const show = column();
  assert.deepEqual(show(['queue', 'other'], 0), []);
  assert.deepEqual(show(['cancel', 'other'], 5000), ['cancel']);
  assert.deepEqual(show(['cancel', 'other'], 5999), ['cancel']);
  assert.deepEqual(show(['cancel', 'other'], 6000), []);
});

test('it is held for as long as the mouse stays, even if the place was empty in between', () => {
  const show = column();
  show(['accept 2 coins'], 0, ON_FIRST);
  show([], 10, ON_FIRST);
  assert.deepEqual(show(['accept 20 coins'], 60_000, ON_FIRST), ['accept 20 coins']);
  assert.deepEqual(show(['accept 20 coins'], 60_001, { x: 50, y: 45 }), []);
  assert.deepEqual(show(['accept 20 coins'], 60_002, ON_FIRST), []);
});

test('rows that move up are held, and a row that is added below is not', () => {
  const show = column();
  show(['kick Ann', 'kick Bob'], 0);
  assert.deepEqual(show(['kick Ann', 'kick Bob', 'kick Cy'], 1), []);
  assert.deepEqual(show(['kick Bob', 'kick Cy'], 2), ['kick Bob', 'kick Cy']);
});

test('a button that comes back to its own place is not held', () => {
  const show = column();
  show(['buy'], 0, ON_FIRST);
  show([], 1, ON_FIRST);
  assert.deepEqual(show(['buy'], 2, ON_FIRST), []);
});
