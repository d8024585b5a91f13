import { FriendsPanel } from '../social/friends.js';
import { LobbyPanel } from '../social/lobby.js';
import { MatchPanel } from '../social/match.js';
import { PartyPanel } from '../social/party.js';
import { ChatPanel } from './chat.js';
import { ABILITIES, CombatPanel } from './combat.js';
import { byId, setText, showFacts } from './dom.js';
import { Menu } from './menu.js';
import { MessageList } from './message-list.js';
import { Messages } from './messages.js';
import { Stick } from './stick.js';
import { Shop } from './shop.js';
import { StorePanel } from './store.js';
import { TradePanel } from './trade.js';

/** @import { Player } from '../protocol/player.js' */
/** @import { Cast } from './cast.js' */

const MAX_SUGGESTED_NAMES = 30;

/**
 * All that is laid over the world for one login: the heads-up display. It is made afresh from the
 * template `#hud`, and thrown away at the end. An answer may come after that, so each part looks its
 * elements up once, when it is made, and gives {@link signal} to its listeners on the window.
 */
export class Hud {
  #closing = new AbortController();
  signal = this.#closing.signal;
  messages = new Messages();

  #root = byId('playing');
  #messageList;
  #match;
  #name;
  #facts;
  #jumpControls;

  /**
   * @param {Player} player
   * @param {Cast} cast
   */
  constructor(player, cast) {
    this.player = player;
    this.cast = cast;
    this.#root.replaceChildren(byId('hud', HTMLTemplateElement).content.cloneNode(true));
    this.#name = byId('player-name');
    this.#facts = byId('player-facts');
    this.jumpButton = byId('jump');
    this.#jumpControls = [this.jumpButton, byId('jump-hint')];
    this.#messageList = new MessageList(this.messages);
    this.menu = new Menu(this.messages, this.signal);
    this.chat = new ChatPanel(this);
    this.combat = new CombatPanel(this);
    this.stick = new Stick();
    const shop = new Shop(player, this.messages);
    new StorePanel(shop);
    new TradePanel(this, shop);
    new LobbyPanel(this);
    new FriendsPanel(this);
    new PartyPanel(this);
    this.#match = new MatchPanel(this, shop);
    byId('leave').addEventListener('click', () => player.logOut());
    byId('player-panels').addEventListener('focusin', () => this.#suggestNames());
    player.on('status', () => this.#showOnceInside());
  }

  get isShown() {
    return !this.#root.hidden;
  }

  draw() {
    this.combat.draw();
    this.chat.draw();
    this.#match.draw();
    this.#messageList.draw();
    this.#showFacts();
    const mayJump = Boolean(this.player.ground.terrain?.description.jump);
    for (const control of this.#jumpControls) control.toggleAttribute('hidden', !mayJump);
  }

  close() {
    this.#closing.abort();
    this.#root.hidden = true;
    this.#root.replaceChildren();
  }

  #showOnceInside() {
    if (!this.player.live || this.isShown) return;
    this.#root.hidden = false;
    if (!this.menu.coversControls) this.menu.open('character');
  }

  #showFacts() {
    const { welcome, instance, properties } = this.player;
    if (!welcome?.self) return;
    setText(this.#name, welcome.self.name);
    const facts = {
      OID: String(welcome.self.oid),
      Proxy: welcome.proxyName,
      'Perceiver range': `${welcome.perceiverRangeM} m`,
      ...(instance ? { Instance: String(instance) } : {}),
    };
    showFacts(this.#facts, facts, new Map([...properties].filter(([name]) => name !== ABILITIES)));
  }

  /** Names are slow to type on a phone, and some cannot be typed at all. */
  #suggestNames() {
    const self = this.cast.find(this.player.welcome?.self?.oid);
    if (!self) return;
    const names = this.cast.actors
      .filter((actor) => actor !== self && actor.appearance.kind === 'PLAYER')
      .sort((a, b) => Math.hypot(a.x - self.x, a.z - self.z) - Math.hypot(b.x - self.x, b.z - self.z))
      .slice(0, MAX_SUGGESTED_NAMES);
    byId('nearby').replaceChildren(...names.map(({ appearance }) => new Option('', appearance.name)));
  }
}
