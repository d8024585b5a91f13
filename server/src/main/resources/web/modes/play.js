import { Player } from '../protocol/player.js';
import { onPress } from '../ui/dom.js';
import { Hud } from '../ui/hud.js';
import { LinkWatch } from '../ui/link-watch.js';
import { SignInScreen } from '../ui/sign-in.js';
import { Walker } from '../ui/walker.js';

/** @import { Account } from '../protocol/account.js' */
/** @import { WorldView } from '../ui/world-view.js' */

/** An upright screen is narrow, so from as near it would not show a foe who is a few steps aside. */
const CAMERA_DISTANCE_M = { wide: 24, upright: 36 };

/** A character of one's own. It stays in the world while other modes are shown. */
export class PlayMode {
  /** @type {Player | undefined} */
  player;

  /** @type {{hud: Hud, walker: Walker, link: LinkWatch} | undefined} what lasts as long as that player */
  #login;
  #signIn;
  #shown = false;

  /** @param {WorldView} world */
  constructor(world) {
    this.world = world;
    this.#signIn = new SignInScreen(world.server, (account, name) => this.#join(account, name));
    // Key presses are acted on at once, since a short one may begin and end between two frames.
    world.keys.addEventListener('change', () => this.#steer());
    world.keys.addEventListener('jump', () => this.#jump());
  }

  /** Until there is a player, the world goes on behind the form. */
  get session() {
    return this.player ?? this.world.spectator;
  }

  get showsStatus() {
    return this.#login?.hud.isShown;
  }

  get cancel() {
    const { player } = this;
    return player && (() => player.logOut());
  }

  enter() {
    this.#shown = true;
    this.world.lens.pannable = false;
    this.world.onTap = (x, y) => this.#onTap(x, y);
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
    world.draw(session, self, this.#login?.walker.goal, this.#login?.hud.combat.target);
    this.#login?.hud.draw();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #onTap(x, y) {
    if (!this.#login) return;
    const { hud, walker, link } = this.#login;
    const target = this.world.actorAt(x, y, (actor) => hud.combat.canTarget(actor));
    const goal = this.world.lens.groundAt(x, y);
    if (target) hud.combat.choose(target);
    else if (goal && !link.isSilent) walker.walkTo(goal);
  }

  #jump() {
    if (this.#shown && !this.#login?.link.isSilent) this.#login?.walker.jump();
  }

  #steer(obey = true) {
    if (!this.#shown || !this.#login) return;
    const { hud, walker, link } = this.#login;
    const { keys, lens } = this.world;
    walker.push(obey && !link.isSilent ? (keys.direction(lens.yaw) ?? hud.stick.direction(lens.yaw)) : undefined);
  }

  /**
   * @param {Account | bigint} account
   * @param {string} name
   */
  #join(account, name) {
    const player = new Player(this.world.server, account, name);
    const hud = new Hud(player, this.world.cast);
    const walker = new Walker(player);
    this.player = player;
    this.#login = { hud, walker, link: new LinkWatch(player, hud.messages, () => walker.stop()) };
    hud.stick.addEventListener('change', () => this.#steer());
    onPress(hud.jumpButton, () => this.#jump());
    this.world.listenTo(player);
    this.world.dismissSpectator();
    this.world.lens.distanceM = CAMERA_DISTANCE_M[innerWidth < innerHeight ? 'upright' : 'wide'];
    player.on('status', () => this.#closeIfEnded(player));
    void player.run();
  }

  /** @param {Player} player */
  #closeIfEnded(player) {
    const { phase, cause } = player.status;
    if (player !== this.player || phase !== 'ended') return;
    this.#login?.hud.close();
    this.world.labels.forgetSpeech();
    this.player = this.#login = undefined;
    this.#signIn.reopen(cause, player.welcome !== undefined);
  }
}
