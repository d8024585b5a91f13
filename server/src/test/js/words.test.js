import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bannerOf, describeMode, fitsParty } from '../../../target/classes/web/social/match-words.js';
import { counted, formatDuration } from '../../../target/classes/web/ui/words.js';

test('one of a thing is singular', () => {
  assert.deepEqual(
    [counted(0, 'player'), counted(1, 'player'), counted(1n, 'coin'), counted(2000, 'entity', 'entities')],
    ['0 players', '1 player', '1 coin', '2,000 entities'],
  );
});

test('time is counted down to zero', () => {
  assert.deepEqual([-5, 1, 59_001, 3_600_000].map(formatDuration), ['0:00', '0:01', '1:00', '1:00:00']);
});

test('a mode says who plays whom, and takes a party that fits in one team', () => {
  const modes = [
    [1, 1],
    [4, 2],
    [6, 3],
  ].map(([size, teams]) => ({ size, teams, durationMs: 90_000 }));
  assert.deepEqual(modes.map(describeMode), ['1 player, 1:30', '2 against 2, 1:30', '3 teams of 2, 1:30']);
  assert.deepEqual(
    modes.map((mode) => fitsParty(mode, 2)),
    [false, true, true],
  );
});

test("a match's banner has the player's team, the time that is left and the goal", () => {
  const players = [1, 2].map((team) => ({ oid: BigInt(team), team }));
  const match = { mode: { name: 'duel', teams: 2, goal: 'Run.' }, players, deadlineMs: 100_000 };
  assert.deepEqual(bannerOf({ phase: 'PLAYING', match }, 2n, 35_000), {
    title: 'duel · team 2 · 1:05 left',
    goal: 'Run.',
  });
  assert.equal(bannerOf({ phase: 'IDLE', queuedFor: '' }, 2n, 0), undefined);
});
