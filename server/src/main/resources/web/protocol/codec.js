// Frames and Protobuf messages. The build writes schema.js from the .proto files; it is read here as
// data, because generating code at run time would need a content security policy that allows eval.
import Pbf from 'pbf';
import { ENUMS, FRAME_NUMBERS, MESSAGES } from './schema.js';

/** @import { Field, Frames } from './schema.js' */
/** @typedef {Record<string, any>} Message */

/**
 * @typedef {object} FrameReceiver
 * @property {(type: keyof Frames, message: Message) => void} onMessage
 * @property {(input: Pbf, end: number) => void} onPerception must read up to `end`
 */

const VARINT = 0;
const DELIMITED = 2;
const FRAME_TYPES = new Map(Object.entries(FRAME_NUMBERS).map(([type, number]) => [number, type]));

/** @type {Record<string, {zero: unknown, wireType: number, read: (input: Pbf) => unknown, write: (output: Pbf, value: any) => void}>} */
const SCALARS = {
  bool: { zero: false, wireType: VARINT, read: (i) => i.readBoolean(), write: (o, v) => o.writeBoolean(v) },
  uint: { zero: 0, wireType: VARINT, read: (i) => i.readVarint(), write: (o, v) => o.writeVarint(v) },
  int: { zero: 0, wireType: VARINT, read: (i) => i.readVarint(true), write: (o, v) => o.writeVarint(v) },
  sint: { zero: 0, wireType: VARINT, read: (i) => i.readSVarint(), write: (o, v) => o.writeSVarint(v) },
  bigint: { zero: 0n, wireType: VARINT, read: (i) => BigInt.asIntN(64, readBigVarint(i)), write: writeBigVarint },
  biguint: { zero: 0n, wireType: VARINT, read: readBigVarint, write: writeBigVarint },
  bigsint: {
    zero: 0n,
    wireType: VARINT,
    read(input) {
      const zigzag = readBigVarint(input);
      return (zigzag >> 1n) ^ -(zigzag & 1n);
    },
    write: (output, value) => writeBigVarint(output, (value << 1n) ^ (value >> 63n)),
  },
  double: { zero: 0, wireType: 1, read: (i) => i.readDouble(), write: (o, v) => o.writeDouble(v) },
  float: { zero: 0, wireType: 5, read: (i) => i.readFloat(), write: (o, v) => o.writeFloat(v) },
  string: { zero: '', wireType: DELIMITED, read: (i) => i.readString(), write: (o, v) => o.writeString(v) },
  bytes: {
    zero: new Uint8Array(),
    wireType: DELIMITED,
    read: (i) => i.readBytes().slice(),
    write: (o, v) => o.writeBytes(v),
  },
};

for (const [type, names] of Object.entries(ENUMS)) {
  const numbers = new Map(Object.entries(names).map(([number, name]) => [name, Number(number)]));
  SCALARS[type] = {
    zero: names[0],
    wireType: VARINT,
    read: (input) => names[input.readVarint(true)] ?? names[0],
    write: (output, name) => output.writeVarint(numbers.get(name) ?? 0),
  };
}

/**
 * @template {keyof Frames} T
 * @param {T} type
 * @param {Partial<Frames[T]>} message
 * @returns {Uint8Array}
 */
export function encodeFrame(type, message) {
  const output = new Pbf();
  output.writeRawMessage(() => {
    output.writeVarint(FRAME_NUMBERS[type]);
    writeFields(output, type, message);
  }, message);
  return output.finish();
}

/**
 * Passes on each frame of one WebSocket message, and skips types that it does not know.
 * @param {ArrayBuffer} bytes
 * @param {FrameReceiver} receiver
 */
export function decodeFrames(bytes, receiver) {
  const input = new Pbf(bytes);
  while (input.pos < input.length) {
    const end = readEnd(input);
    const type = FRAME_TYPES.get(input.readVarint());
    if (type === 'Perception') {
      receiver.onPerception(input, end);
    } else if (type) {
      receiver.onMessage(/** @type {keyof Frames} */ (type), readFields(input, type, end));
    }
    input.pos = end;
  }
}

/**
 * Reads a varint length and a message.
 * @param {Pbf} input
 * @param {string} type
 * @returns {any}
 */
export function readMessage(input, type) {
  return readFields(input, type, readEnd(input));
}

/** @param {Pbf} input */
function readEnd(input) {
  const end = input.readVarint() + input.pos;
  if (end > input.length) throw new RangeError('a frame is cut short');
  return end;
}

/**
 * @param {Pbf} input
 * @param {string} type
 * @param {number} end
 */
function readFields(input, type, end) {
  const fields = MESSAGES[type];
  /** @type {Message} */
  const message = {};
  for (const field of fields) {
    if (!field.optional) message[field.name] = field.map ? new Map() : field.repeated ? [] : SCALARS[field.type]?.zero;
  }
  while (input.pos < end) {
    const key = input.readVarint();
    const field = fields.find(({ tag }) => tag === key >> 3);
    if (field) readField(input, field, key & 7, message);
    else input.skip(key);
  }
  if (input.pos !== end) throw new RangeError(`a ${type} is cut short`);
  return message;
}

/**
 * @param {Pbf} input
 * @param {Field} field
 * @param {number} wireType
 * @param {Message} message
 */
function readField(input, field, wireType, message) {
  const scalar = SCALARS[field.type];
  if (isPacked(field) && wireType === DELIMITED) {
    for (const end = readEnd(input); input.pos < end;) message[field.name].push(scalar.read(input));
    return;
  }
  const value = scalar ? scalar.read(input) : readMessage(input, field.type);
  if (field.map) message[field.name].set(value.key, value.value);
  else if (field.repeated) message[field.name].push(value);
  else message[field.name] = value;
}

/**
 * @param {Pbf} output
 * @param {string} type
 * @param {Message} message
 */
function writeFields(output, type, message) {
  for (const field of MESSAGES[type]) {
    const value = message[field.name];
    const scalar = SCALARS[field.type];
    if (value === undefined || (!field.optional && (value === scalar?.zero || value.length === 0))) continue;
    if (field.map) {
      for (const entry of value) writeValue(output, field, { key: entry[0], value: entry[1] });
    } else if (isPacked(field)) {
      output.writeMessage(field.tag, () => [...value].forEach((item) => scalar.write(output, item)), value);
    } else {
      for (const item of field.repeated ? value : [value]) writeValue(output, field, item);
    }
  }
}

/**
 * @param {Pbf} output
 * @param {Field} field
 * @param {any} value
 */
function writeValue(output, field, value) {
  const scalar = SCALARS[field.type];
  if (scalar) {
    output.writeTag(field.tag, scalar.wireType);
    scalar.write(output, value);
  } else {
    output.writeMessage(field.tag, () => writeFields(output, field.type, value), value);
  }
}

/** @param {Field} field */
function isPacked(field) {
  return field.repeated && field.type in SCALARS && SCALARS[field.type].wireType !== DELIMITED;
}

/**
 * Pbf rounds to 53 bits, and an OID has 64.
 * @param {Pbf} input
 */
function readBigVarint(input) {
  let value = 0n;
  for (let shift = 0n; ; shift += 7n) {
    const byte = input.buf[input.pos++];
    value |= BigInt(byte & 0x7f) << shift;
    if (!(byte & 0x80)) return value;
  }
}

/**
 * @param {Pbf} output
 * @param {bigint} value
 */
function writeBigVarint(output, value) {
  output.realloc(10);
  let rest = BigInt.asUintN(64, value);
  for (; rest > 0x7fn; rest >>= 7n) output.buf[output.pos++] = Number(rest & 0x7fn) | 0x80;
  output.buf[output.pos++] = Number(rest);
}
