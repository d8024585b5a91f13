// WireSamplesTest holds the Java codec to the same bytes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { decodeFrames, encodeFrame } from '../../../target/classes/web/protocol/codec.js';
import { legAt, positionAt } from '../../../target/classes/web/protocol/motion.js';
import { Perception } from '../../../target/classes/web/protocol/perception.js';

const samples = JSON.parse(readFileSync(new URL('../resources/wire-samples.json', import.meta.url), 'utf8'));

function decode(hex, perception = new Perception()) {
  const frames = [];
  decodeFrames(Uint8Array.from(Buffer.from(hex, 'hex')).buffer, {
    onMessage: (type, message) => frames.push({ type, message }),
    onPerception: (input, end) => perception.read(input, end),
  });
  return frames;
}

/** Protobuf's JSON form, which leaves out zeros and writes 64-bit ids as text. */
function asJson(message) {
  const text = JSON.stringify(message, function (key, value) {
    if (value instanceof Uint8Array) return Buffer.from(value).toString('base64') || undefined;
    if (value instanceof Map) return value.size ? Object.fromEntries(value) : undefined;
    if (!Array.isArray(this) && (!value || value.length === 0)) return undefined;
    return typeof value === 'bigint' ? String(value) : value;
  });
  return JSON.parse(text);
}

for (const { type, fields, hex } of samples.messages) {
  test(`${type} is read and written as in the sample`, () => {
    const [frame] = decode(hex);
    assert.deepEqual({ type: frame.type, fields: asJson(frame.message) }, { type, fields });
    assert.equal(Buffer.from(encodeFrame(type, frame.message)).toString('hex'), hex);
  });
}

test('one message may hold many frames, some of unknown types', () => {
  const frames = decode(samples.messages.map(({ hex }) => `${hex}04ff7f0102`).join(''));
  assert.deepEqual(
    frames.map(({ message }) => asJson(message)),
    samples.messages.map(({ fields }) => fields),
  );
});

test('perception frames give the views in the samples', () => {
  const perception = new Perception();
  for (const { about, hex, atMs, view } of samples.perception) {
    decode(hex, perception);
    const seen = [...perception.entities.values()].map(({ appearance, trajectory }) => {
      const { x, y, z } = positionAt(trajectory, atMs);
      return `${appearance.oid} ${appearance.name} ${[x, y, z].map((m) => Math.round(m * 1000))} ${legAt(trajectory, atMs).facing}`;
    });
    assert.deepEqual(seen.sort(), view, about);
  }
});

test('a frame that is cut short, or a record out of order, is an error', () => {
  for (const { hex } of samples.messages) assert.throws(() => decode(hex.slice(0, -2)), /cut short|varint/);
  assert.throws(() => decode('026429'), /before its enter/);
  assert.throws(() => decode(samples.perception[0].hex.repeat(2)), /entered twice/);
});
