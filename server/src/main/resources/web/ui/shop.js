import { Refused } from '../protocol/connection.js';
import { describe } from '../protocol/properties.js';
import { counted } from './words.js';

/** @import { Player } from '../protocol/player.js' */
/** @import { Goods, Inventory, Item, SocialRequest, Trade, TradeList, UniqueItem } from '../protocol/schema.js' */
/** @import { Messages } from './messages.js' */

const MAX_TRIES = 5;
const RETRY_MS = 2000;

/** The catalogue, what the player owns, its trades, and the requests that change them. Fires `change`. */
export class Shop extends EventTarget {
  /** @type {Item[]} */
  catalogue = [];
  /** @type {Inventory | undefined} */
  inventory;
  /** @type {Trade[]} */
  trades = [];

  #player;
  #messages;
  /** @type {(() => void)[]} requests that wait for the link to change */
  #waiting = [];

  /**
   * @param {Player} player
   * @param {Messages} messages
   */
  constructor(player, messages) {
    super();
    this.#player = player;
    this.#messages = messages;
    player.on('SocialEvent', (event) => this.#adopt(event));
    player.on('status', () => {
      for (const wake of this.#waiting.splice(0)) wake();
      if (!player.live) return;
      void this.readCatalogue().then(() => this.#read({ readTrades: true }));
      void this.#read({ readInventory: true });
    });
  }

  readCatalogue() {
    return this.#read({ readCatalogue: true });
  }

  /**
   * @param {string} item
   * @param {bigint} maxPrice as the player saw it
   */
  buy(item, maxPrice) {
    const request = { buy: { key: newKey(), item, count: 1n, maxPrice } };
    return this.#change(request, 'purchase', `You bought 1 ${this.shownAs(item)}`);
  }

  /**
   * @param {string} to
   * @param {Goods} give
   * @param {Goods} want
   */
  offer(to, give, want) {
    return this.#change({ offerTrade: { key: newKey(), to, give, want } }, 'offer', `Your offer went to ${to}`);
  }

  /**
   * @param {bigint} trade
   * @param {boolean} accept
   */
  answer(trade, accept) {
    return this.#change(
      { answerTrade: { trade, accept } },
      'answer',
      accept ? 'The trade is made' : 'The offer is closed',
    );
  }

  /** @param {Goods | undefined} goods */
  describe(goods, none = 'nothing') {
    const counts = [...(goods?.items ?? [])].map(([name, count]) => `${count} ${this.shownAs(name)}`);
    const copies = (goods?.uniqueItems ?? []).map((copy) => this.describeCopy(copy));
    return [...copies, ...counts, ...(goods?.coins ? [counted(goods.coins, 'coin')] : [])].join(', ') || none;
  }

  /** @param {UniqueItem} copy */
  describeCopy({ item, properties }) {
    const fields = [...(properties?.fields ?? [])].map(([name, value]) => `${name} ${describe(value)}`).sort();
    return this.shownAs(item) + (fields.length ? ` (${fields.join(', ')})` : '');
  }

  /** @param {string} name */
  shownAs(name) {
    return this.catalogue.find((item) => item.name === name)?.shownAs ?? name;
  }

  /**
   * Tells the player at each step what has become of a request.
   * @param {Partial<SocialRequest>} request
   * @param {string} noun for it
   * @param {string} success
   */
  async #change(request, noun, success) {
    const messages = this.#messages;
    messages.clear('request');
    if (!this.#player.live) {
      messages.show('request', 'problem', `Your ${noun} was not sent, since the link to the world was down`);
      return;
    }
    // A topic of its own, so that no other request's outcome hides that this one is still open.
    const topic = newKey();
    const failure = await this.#ask(request, () =>
      messages.show(topic, 'waiting', `Your ${noun} has no answer yet. It will be sent again, and count only once…`),
    );
    messages.clear(topic);
    const unknown = `The world did not say whether your ${noun} went through. Look before you try again`;
    if (failure) messages.show('request', 'problem', failure.reason === 'UNAVAILABLE' ? unknown : failure.message);
    else messages.show('request', 'news', success);
    // The price may have changed.
    if (failure) await this.readCatalogue();
  }

  /** @param {Partial<SocialRequest>} request which a new link makes again in any case */
  async #read(request) {
    const failure = this.#player.live && (await this.#ask(request));
    if (failure && this.#player.live) this.#messages.show('store', 'problem', failure.message);
  }

  /**
   * A request that got no answer is sent again as it was, so its key keeps it from counting twice.
   * @param {Partial<SocialRequest>} request
   * @param {() => void} [onDelay]
   * @returns {Promise<Refused | undefined>}
   */
  async #ask(request, onDelay) {
    const player = this.#player;
    for (let tries = 1; ; tries++) {
      try {
        const reply = await player.ask(request);
        this.#messages.clear('store');
        this.#adopt(reply.receipt ?? reply);
        return undefined;
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        if (error.reason !== 'UNAVAILABLE' || tries === MAX_TRIES || player.status.phase === 'ended') return error;
      }
      onDelay?.();
      if (player.live) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      await this.#linkReturnsOrEnds();
    }
  }

  async #linkReturnsOrEnds() {
    while (!this.#player.live && this.#player.status.phase !== 'ended') {
      await new Promise((resolve) => this.#waiting.push(() => resolve(undefined)));
    }
  }

  /** @param {{catalogue?: {items: Item[]}, inventory?: Inventory, trades?: TradeList}} news */
  #adopt({ catalogue, inventory, trades }) {
    if (catalogue) this.catalogue = catalogue.items;
    if (inventory && inventory.version >= (this.inventory?.version ?? 0n)) this.inventory = inventory;
    if (trades) this.trades = trades.trades;
    if (catalogue || inventory || trades) this.dispatchEvent(new Event('change'));
  }
}

/**
 * No item's name has a #.
 * @param {UniqueItem} copy
 */
export function keyOf({ item, id }) {
  return `${item}#${id}`;
}

/** crypto.randomUUID is missing from a page that came over plain HTTP. */
function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
