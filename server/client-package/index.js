// What most programs need. Every module can also be imported by itself, as multiverse-client/codec.js.
export { Account, signInOptions } from './account.js';
export { decodeFrames, encodeFrame } from './codec.js';
export { Connection, Refused } from './connection.js';
export { positionAt } from './motion.js';
export { Player } from './player.js';
export { PROTOCOL_VERSION } from './schema.js';
export { serverAt } from './server.js';
export { Spectator } from './spectator.js';
