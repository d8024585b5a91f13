import { Player } from '../../../target/classes/web/protocol/player.js';

/** A player for which the test stands in for the server. It starts in the world, with the OID 1. */
export class OfflinePlayer extends Player {
  sent = [];
  status = { phase: 'live' };
  welcome = { self: { oid: 1n } };
  received = 0;

  constructor() {
    super({}, 1n, 'Ann');
  }

  get receivedCount() {
    return this.received;
  }

  on(type, listener) {
    (this.heard ??= []).push({ type, listener });
  }

  send(type, message) {
    if (this.live) this.sent.push({ type, ...message });
    return this.live;
  }

  /** Resolves when the page has done all that follows from it. */
  emit(type, event) {
    if (type === 'status') this.status = event;
    else this.received++;
    this.heard.filter((each) => each.type === type).forEach(({ listener }) => listener(event));
    return new Promise(setImmediate);
  }

  /** Answers the latest request that has this field. */
  answer(field, reply = {}) {
    return this.emit('SocialReply', { id: this.sent.findLast((request) => field in request).id, ...reply });
  }
}
