import assert from 'node:assert/strict';
import { test } from 'node:test';
import { COMMANDS } from '../../../target/classes/web/ui/chat-commands.js';
import { Conversation } from '../../../target/classes/web/ui/conversation.js';
import { OfflinePlayer } from './offline-player.js';

function start() {
  const player = new OfflinePlayer();
  const box = {
    log: [],
    draft: '',
    listener: '',
    add: (style, text, speaker) => box.log.push(speaker ? `${speaker}: ${text}` : text),
    restore: (line) => !box.draft && Boolean((box.draft = line)),
    whisperTo: (name) => void (box.listener = name),
  };
  const conversation = new Conversation(player, box);
  const type = (line, channel = 'near') => {
    void conversation.send(line, channel, box.listener);
    return new Promise(setImmediate);
  };
  return { player, box, type };
}

for (const [line, to, text] of [
  ['/w Bob hello there', 'Bob', 'hello there'],
  ['/W   Bob   hello', 'Bob', 'hello'],
  ['/w "Old Tom" say "cheese"', 'Old Tom', 'say "cheese"'],
  ['/w “Old Tom” hello', 'Old Tom', 'hello'],
  ["/w O'Neil /who", "O'Neil", '/who'],
]) {
  test(`${line} is a whisper`, async () => {
    const { player, box, type } = start();
    await type(line);
    assert.deepEqual(player.sent, [{ type: 'SocialRequest', id: 1, whisper: { to, text } }]);
    await player.answer('whisper');
    assert.deepEqual(box.log, [`[whisper] To ${to}: ${text}`]);
  });
}

for (const line of ['/w', '/w "Old Tom hello', '/w "" hello']) {
  test(`${line} sends nothing, and is given back with the usage`, async () => {
    const { player, box, type } = start();
    await type(line);
    assert.deepEqual([player.sent, box.log, box.draft], [[], ['Use /w NAME TEXT'], line]);
  });
}

test('/w with only a name chooses the listener of later lines', async () => {
  const { player, type } = start();
  await type('/w Bob');
  await type('hello', 'whisper');
  assert.deepEqual(
    player.sent.map(({ whisper }) => whisper),
    [{ to: 'Bob', text: 'hello' }],
  );
});

test('/r answers whoever whispered last, not whoever spoke last', async () => {
  const { player, type } = start();
  const lines = [
    { channel: 'WHISPER', senderName: 'Bob', text: 'psst' },
    { channel: 'ROOM', senderName: 'Eve', text: 'hi' },
  ];
  await player.emit('SocialEvent', { lines: { lines } });
  await type('/r yes');
  assert.deepEqual(player.sent[0].whisper, { to: 'Bob', text: 'yes' });
});

test("/help lists the page's commands, and then the world's", async () => {
  const { player, box, type } = start();
  await type('/help');
  assert.deepEqual(player.sent, [{ type: 'Command', id: 1, text: '/help' }]);
  await player.emit('CommandReply', { id: 1, ok: true, text: '/dance' });
  assert.deepEqual(
    box.log.map((line) => line.split(' ')[0]),
    [...Object.keys(COMMANDS), '/dance'],
  );
});

test('a line that is refused comes back, on every channel', async () => {
  for (const [channel, field] of Object.entries({ room: 'roomSay', party: 'partySay', whisper: 'whisper' })) {
    const { player, box, type } = start();
    await type('a long story', channel);
    await player.answer(field, { reason: 'BAD_REQUEST', error: 'No' });
    assert.deepEqual([box.log, box.draft], [['No'], 'a long story']);
  }
});

test('of several lines to those nearby, it is the refused one that comes back', async () => {
  const { player, box, type } = start();
  await type('one');
  await type('two');
  await player.emit('Refusal', { reason: 'BAD_REQUEST', text: 'Not about chat', chatId: 0 });
  await player.emit('Refusal', { reason: 'DECLINED', text: 'No', chatId: player.sent[0].id });
  assert.deepEqual([box.log, box.draft], [['Not about chat', 'No'], 'one']);
});

test('of two commands, it is the one that failed that comes back', async () => {
  const { player, box, type } = start();
  await type('/slow');
  await type('/who');
  await player.emit('CommandReply', { id: 2, ok: true, text: '1 online' });
  await player.emit('CommandReply', { id: 1, ok: false, text: 'No' });
  assert.equal(box.draft, '/slow');
});

test('a refused line does not replace a new draft, and is not lost either', async () => {
  const { player, box, type } = start();
  await type('first', 'room');
  box.draft = 'second';
  await player.answer('roomSay', { reason: 'BAD_REQUEST', error: 'No' });
  assert.deepEqual([box.log, box.draft], [['No (you wrote: first)'], 'second']);
});

test('a line comes back if the link is down, or goes down before the answer', async () => {
  const { player, box, type } = start();
  await type('/who');
  await player.emit('status', { phase: 'retrying' });
  assert.equal(box.draft, '/who');
  assert.match(box.log.at(-1), /before the answer/);
  box.draft = '';
  await type('hello');
  assert.equal(box.draft, 'hello');
  assert.match(box.log.at(-1), /^Not sent/);
});

for (const line of ['/block Old Tom', '/BLOCK  "Old Tom" ']) {
  test(`${line} blocks, and /block alone lists those who are blocked`, async () => {
    const { player, box, type } = start();
    await type('/block');
    await type(line);
    assert.deepEqual(player.sent, [{ type: 'SocialRequest', id: 1, block: 'Old Tom' }]);
    await player.emit('SocialEvent', { blocked: { entries: [{ name: 'Eve' }, { name: 'Old Tom' }] } });
    await player.answer('block');
    await player.emit('SocialEvent', { friends: { friends: [] } });
    await type('/block');
    assert.deepEqual(box.log, ['You have blocked nobody', 'You have blocked Old Tom', 'You have blocked Eve, Old Tom']);
  });
}

test('/unblock needs a name, and comes back if it is refused', async () => {
  const { player, box, type } = start();
  await type('/unblock');
  box.draft = '';
  await type('/unblock Evee');
  await player.answer('unblock', { reason: 'BAD_REQUEST', error: 'No such name' });
  assert.deepEqual([box.log, box.draft], [['Use /unblock NAME', 'No such name'], '/unblock Evee']);
});
