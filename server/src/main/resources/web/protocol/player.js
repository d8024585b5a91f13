import { Connection, Refused } from './connection.js';
import { headed, standing } from './motion.js';
import { applyChanges } from './properties.js';
import { PROTOCOL_VERSION } from './schema.js';
import { WorldSession } from './world-session.js';

/** @import { BlockedListEntry, CommandReply, Datum, MotionData, SocialReply, SocialRequest, Ticket } from './schema.js' */
/** @import { Account } from './account.js' */
/** @import { Server } from './session.js' */

/** @type {SocialReply} */
const LINK_DOWN = { id: 0, reason: 'UNAVAILABLE', error: 'Not sent, since the link to the world was down' };
/** @type {SocialReply} */
const LINK_LOST = { ...LINK_DOWN, error: 'The link to the world went down before the answer came' };

/** A player that has done nothing for this long will hardly notice a change of proxy. */
const QUIET_MS = 1000;
const TRANSFER_POLL_MS = 100;
const TRANSFER_RETRY_MS = 5000;
const LONGEST_TICKET_WAIT_MS = 20_000;

/** @param {number} durationMs */
const pause = (durationMs) => new Promise((resolve) => setTimeout(resolve, durationMs));

/** A character in the world: logs in, moves, talks, and resumes after a lost link. */
export class Player extends WorldSession {
  /** The player's own motion, which runs ahead of what the server has heard. */
  motion = standing(0, 0, 0);

  /** @type {Map<string, Datum>} its own, private ones included */
  properties = new Map();

  /** @type {BlockedListEntry[]} the characters whose chat and requests the server keeps from this player */
  blocked = [];

  /** 0 is the main world. */
  instance = 0n;
  /** @type {number | undefined} metres a second, if the world's script has set the player's speed */
  speedLimit;

  /** @type {MotionData[] | undefined} the latest push and its end, until the player moves on */
  #push;
  #correction = 0n;
  #lastCommandId = 0;
  #lastRequestId = 0;
  /** @type {Map<number, (reply: SocialReply) => void>} */
  #unanswered = new Map();
  /** @type {Ticket | undefined} */
  #ticket;
  /** The ticket has yet to be shown. */
  #ticketIsFresh = false;
  #transferring = false;
  /** @type {Map<number, (reply: CommandReply) => void>} */
  #openCommands = new Map();
  #saidMs = -Infinity;

  /**
   * @param {Server} server
   * @param {Account | bigint} account with a password, or a trusted client's account_id
   * @param {string} name of a character, which is created if the account does not have it
   */
  constructor(server, account, name) {
    super(server);
    this.account = account;
    this.name = name;
    this.on('LoginResponse', ({ motion, correction, instance, speedLimit }) => {
      this.#adopt(motion, correction);
      this.speedLimit = speedLimit?.maxSpeedMPerS;
      this.instance = instance;
      this.properties.clear();
      this.blocked = [];
    });
    this.on('Correction', ({ motion, number, instance, push }) => {
      this.#adopt(motion, number);
      this.#push = push && [push, this.motion];
      if (instance !== this.instance) this.send('MapRequest', {});
      this.instance = instance;
    });
    this.on('SpeedLimit', ({ maxSpeedMPerS }) => (this.speedLimit = maxSpeedMPerS));
    this.on('PropertyChange', ({ oid, values }) => oid || applyChanges(this.properties, values));
    this.on('CommandReply', (reply) => this.#openCommands.get(reply.id)?.(reply));
    this.on('Transfer', () => void this.#transfer());
    this.on('SocialEvent', ({ blocked }) => (this.blocked = blocked?.entries ?? this.blocked));
    this.on('SocialReply', (reply) => this.#unanswered.get(reply.id)?.(reply));
    this.on('status', () => {
      if (this.live) return;
      this.#unanswered.forEach((settle, id) => settle({ ...LINK_LOST, id }));
      this.#openCommands.forEach((settle, id) => settle({ id, ok: false, text: LINK_LOST.error, declined: false }));
    });
  }

  /** Its way as it is to be drawn. During a push, `motion` is the place where that ends. */
  get trajectory() {
    return this.#push?.[1] === this.motion ? this.#push : this.motion;
  }

  /** The world takes no move while this is true. */
  get isPushed() {
    return this.#push?.[1] === this.motion && this.clock.nowMs() < this.motion.startMs;
  }

  /**
   * Asks the social role. It rejects with a {@link Refused}.
   * @param {Partial<SocialRequest>} body
   * @returns {Promise<SocialReply>}
   */
  ask(body) {
    const id = ++this.#lastRequestId;
    return new Promise((resolve, reject) => {
      /** @param {SocialReply} reply */
      const settle = (reply) => {
        this.#unanswered.delete(id);
        if (reply.error) reject(new Refused(reply.reason, reply.error));
        else resolve(reply);
      };
      this.#unanswered.set(id, settle);
      if (!this.send('SocialRequest', { ...body, id })) settle(LINK_DOWN);
    });
  }

  /**
   * @param {number} vx metres a second
   * @param {number} vz metres a second
   * @param {number} [atMs] on the world's clock; at most 3 s ago
   */
  steer(vx, vz, atMs = this.clock.nowMs()) {
    const startMs = Math.max(Math.round(atMs), this.motion.startMs);
    const motion = headed(this.motion, Math.trunc(vx * 1000), Math.trunc(vz * 1000), startMs, this.motion.vyMmPerS);
    const changed = motion.vxMmPerS !== this.motion.vxMmPerS || motion.vzMmPerS !== this.motion.vzMmPerS;
    if (changed && this.send('Move', { motion, correction: this.#correction })) this.motion = motion;
  }

  /**
   * Rises or sinks from a height above the ground, and keeps its course.
   * @param {number} fromM
   * @param {number} vy metres a second
   */
  climb(fromM, vy) {
    const { vxMmPerS, vzMmPerS, startMs } = this.motion;
    const nowMs = Math.max(Math.round(this.clock.nowMs()), startMs);
    const motion = headed(this.motion, vxMmPerS, vzMmPerS, nowMs, Math.trunc(vy * 1000));
    motion.yMm = Math.round(fromM * 1000);
    if (this.send('Move', { motion, correction: this.#correction })) this.motion = motion;
  }

  /**
   * Sends a line of chat, or a command if it starts with a slash.
   * @param {string} text
   * @param {number} [id] for the line, which a `Refusal` of it has as its `chatId`
   */
  say(text, id = 0) {
    this.#saidMs = performance.now();
    if (!text.startsWith('/')) return this.send('Chat', { text, id });
    void this.command(text);
    return this.live;
  }

  /**
   * Gives a slash command. If the link is lost first, the reply is not ok, and says so.
   * @param {string} text
   * @returns {Promise<CommandReply>}
   */
  command(text) {
    const id = ++this.#lastCommandId;
    this.#saidMs = performance.now();
    return new Promise((resolve) => {
      /** @param {CommandReply} reply */
      const settle = (reply) => {
        this.#openCommands.delete(id);
        resolve(reply);
      };
      this.#openCommands.set(id, settle);
      if (!this.send('Command', { id, text })) settle({ id, ok: false, text: LINK_DOWN.error, declined: false });
    });
  }

  /**
   * Stops a character's chat, invitations, offers and friend requests. It rejects with a {@link Refused}.
   * @param {string} name
   */
  async block(name) {
    await this.ask({ block: name });
  }

  /** @param {string} name */
  async unblock(name) {
    await this.ask({ unblock: name });
  }

  logOut() {
    this.send('Logout', {});
    this.stop();
  }

  /** @protected @override */
  async handshake() {
    const fresh = this.#ticketIsFresh ? this.#ticket : undefined;
    this.#ticketIsFresh = false;
    const ticket = fresh ?? (await this.#resume()) ?? (await this.#signIn());
    this.#ticket = ticket;
    const { oid, secret: ticketSecret } = ticket;
    const request = { protocolVersion: PROTOCOL_VERSION, oid, ticketSecret, acceptsTransfer: true };
    return this.enter(ticket.proxyHost, ticket.proxyWebPort, 'LoginRequest', request);
  }

  /** Goes to another proxy at a quiet moment. It plays on here until it has a ticket. */
  async #transfer() {
    if (this.#transferring) return;
    this.#transferring = true;
    const { welcome } = this;
    const stays = () => this.live && this.welcome === welcome;
    while (stays()) {
      const tried = this.#isQuiet();
      const ticket = tried ? await this.#askForTicket() : undefined;
      if (ticket && stays()) {
        this.#ticket = ticket;
        this.#ticketIsFresh = true;
        // It may have set off meanwhile, but the ticket does not last.
        const deadlineMs = performance.now() + LONGEST_TICKET_WAIT_MS;
        while (stays() && !this.#isQuiet() && performance.now() < deadlineMs) await pause(TRANSFER_POLL_MS);
        if (stays()) this.reconnect();
        break;
      }
      await pause(tried ? TRANSFER_RETRY_MS : TRANSFER_POLL_MS);
    }
    this.#transferring = false;
  }

  #isQuiet() {
    const { vxMmPerS, vzMmPerS, startMs } = this.motion;
    const stands = !vxMmPerS && !vzMmPerS && this.clock.nowMs() - startMs > QUIET_MS;
    return stands && !this.#unanswered.size && !this.#openCommands.size && performance.now() - this.#saidMs > QUIET_MS;
  }

  /** Over a connection beside the one to the proxy. */
  async #askForTicket() {
    const { oid, resumeToken } = this.#ticket ?? {};
    const login = new Connection(`${this.server.url}/login`);
    try {
      return await login.ask('Resume', { protocolVersion: PROTOCOL_VERSION, oid, resumeToken }, 'Ticket');
    } catch (error) {
      if (error instanceof Refused) return undefined;
      throw error;
    } finally {
      login.close();
    }
  }

  async #resume() {
    if (!this.#ticket) return undefined;
    const { oid, resumeToken } = this.#ticket;
    try {
      return await this.#dialLogin().ask('Resume', { protocolVersion: PROTOCOL_VERSION, oid, resumeToken }, 'Ticket');
    } catch (error) {
      // The token died with the session, which waits only so long.
      if (error instanceof Refused && error.reason === 'BAD_TICKET') return undefined;
      throw error;
    }
  }

  async #signIn() {
    const { account } = this;
    const token = typeof account === 'bigint' ? '' : await this.tokenOf(account);
    const login = this.#dialLogin();
    const who = typeof account === 'bigint' ? { accountId: account, ...(await this.proveKey(login)) } : { token };
    const signIn = { protocolVersion: PROTOCOL_VERSION, ...who };
    const { characters } = await login.ask('SignIn', signIn, 'CharacterList');
    const character =
      characters.find(({ name }) => name.toLowerCase() === this.name.toLowerCase()) ??
      (await login.ask('CreateCharacter', { name: this.name }, 'CharacterList')).characters.at(-1);
    return login.ask('SelectCharacter', { oid: character?.oid }, 'Ticket');
  }

  #dialLogin() {
    return this.dial(`${this.server.url}/login`);
  }

  /**
   * @param {MotionData | undefined} motion
   * @param {bigint} correction
   */
  #adopt(motion, correction) {
    this.motion = motion ?? this.motion;
    this.#correction = correction;
  }
}
