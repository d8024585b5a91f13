import { Player } from '../protocol/player.js';
import { FriendsPanel } from '../social/friends.js';
import { LobbyPanel } from '../social/lobby.js';
import { MatchPanel } from '../social/match.js';
import { PartyPanel } from '../social/party.js';
import { ChatPanel } from '../ui/chat.js';
import { ABILITIES, CombatPanel } from '../ui/combat.js';
import { byId, setText, showFacts } from '../ui/dom.js';
import { SignInScreen } from '../ui/sign-in.js';
import { StorePanel } from '../ui/store.js';
import { Walker } from '../ui/walker.js';

/** @import { Account } from '../protocol/account.js' */
/** @import { WorldView } from '../ui/world-view.js' */

const CAMERA_DISTANCE_M = 24;

/** A character of one's own. It stays in the world while other modes are shown. */
export class PlayMode {
  /** @type {Player | undefined} */
  player;

  /** @type {Walker | undefined} */
  #walker;
  #chat = new ChatPanel();
  #combat;
  #panels = [
    new StorePanel(),
    new LobbyPanel((name) => this.#chat.whisperTo(name)),
    new FriendsPanel((name) => this.#chat.whisperTo(name)),
    new PartyPanel(),
    new MatchPanel(),
  ];
  #signIn;
  #shown = false;

  /** @param {WorldView} world */
  constructor(world) {
    this.world = world;
    this.#combat = new CombatPanel(world.cast);
    this.#signIn = new SignInScreen(world.server, (account, name) => this.#join(account, name));
    byId('leave').addEventListener('click', () => this.player?.logOut());
    // Key presses are acted on at once, since a short one may begin and end between two frames.
    world.keys.addEventListener('change', () => this.#steer());
  }

  /** Until there is a player, the world goes on behind the form. */
  get session() {
    return this.player ?? this.world.spectator;
  }

  enter() {
    this.#shown = true;
    this.world.lens.pannable = false;
    this.world.onTap = (x, y) => {
      const target = this.world.actorAt(x, y, (actor) => this.#combat.canTarget(actor));
      const goal = this.world.lens.groundAt(x, y);
      if (target) this.#combat.choose(target);
      else if (goal) this.#walker?.walkTo(goal);
    };
    if (this.player) this.world.dismissSpectator();
    else this.#signIn.open();
  }

  leave() {
    this.#steer(false);
    this.#shown = false;
  }

  /** @param {number} elapsedS */
  frame(elapsedS) {
    const { world, session, player } = this;
    const oid = player?.welcome?.self?.oid;
    this.#steer();
    world.advance(session, elapsedS, player && oid !== undefined ? { oid, motion: player.trajectory } : undefined);
    const self = world.cast.find(oid);
    if (self) Object.assign(world.lens.focus, { x: self.x, z: self.z });
    world.draw(session, self, this.#walker?.goal, this.#combat.target);
    this.#combat.draw();
    this.#chat.draw();
    if (player) this.#showFacts(player);
  }

  #steer(obeyKeys = true) {
    if (this.#shown) this.#walker?.push(obeyKeys ? this.world.keys.direction(this.world.lens.yaw) : undefined);
  }

  /**
   * @param {Account | bigint} account
   * @param {string} name
   */
  #join(account, name) {
    const player = new Player(this.world.server, account, name);
    this.player = player;
    this.#walker = new Walker(player);
    this.#chat.listenTo(player);
    this.#combat.listenTo(player);
    this.#panels.forEach((panel) => panel.listenTo(player));
    this.world.listenTo(player);
    this.world.dismissSpectator();
    this.world.lens.distanceM = CAMERA_DISTANCE_M;
    player.on('status', () => this.#showStatus(player));
    this.#showStatus(player);
    void player.run();
  }

  /** @param {Player} player */
  #showStatus({ status, welcome }) {
    const ended = status.phase === 'ended';
    if (ended) this.player = this.#walker = undefined;
    byId('playing').hidden = ended || !welcome;
    if (ended) this.#signIn.reopen(status.cause, welcome !== undefined);
  }

  /** @param {Player} player */
  #showFacts({ welcome, instance, properties }) {
    if (!welcome?.self) return;
    setText(byId('player-name'), welcome.self.name);
    const facts = {
      OID: String(welcome.self.oid),
      Proxy: welcome.proxyName,
      'Perceiver range': `${welcome.perceiverRangeM} m`,
      ...(instance ? { Instance: String(instance) } : {}),
    };
    showFacts(byId('player-facts'), facts, new Map([...properties].filter(([name]) => name !== ABILITIES)));
  }
}
