import { Refused } from '../protocol/connection.js';
import { describe } from '../protocol/properties.js';
import { byId, create, setText, showRows } from './dom.js';

/** @import { Player } from '../protocol/player.js' */
/** @import { Goods, Inventory, Item, SocialRequest, Trade, TradeList, UniqueItem } from '../protocol/schema.js' */

const COINS = 'coins';
const MAX_TRIES = 5;
const RETRY_MS = 2000;

/** The player's coins and items, the store, and trades. */
export class StorePanel {
  #panel = byId('store', HTMLDetailsElement);
  /** @type {Player | undefined} */
  #player;
  /** @type {Item[]} */
  #catalogue = [];
  /** @type {Inventory | undefined} */
  #inventory;
  #newestOffer = 0n;
  #expiryTimer = 0;

  constructor() {
    // The world's script may have been reloaded since the catalogue was read.
    this.#panel.addEventListener('toggle', () => this.#panel.open && this.#ask({ readCatalogue: true }));
    byId('offer').addEventListener('submit', (event) => {
      event.preventDefault();
      const to = byId('offer-to', HTMLInputElement).value;
      const [give, want] = ['give', 'want'].map((side) => chosenGoods(side, this.#copies()));
      void this.#act({ offerTrade: { key: newKey(), to, give, want } });
    });
  }

  /** @param {Player} player */
  listenTo(player) {
    this.#player = player;
    this.#inventory = undefined;
    player.on('SocialEvent', (event) => this.#adopt(event));
    player.on('status', () => {
      if (!player.live) return;
      void this.#ask({ readCatalogue: true }).then(() => this.#ask({ readTrades: true }));
      void this.#ask({ readInventory: true });
    });
  }

  /** @param {Partial<SocialRequest>} request */
  async #act(request) {
    setText(byId('store-problem'), '');
    if (!(await this.#ask(request))) await this.#ask({ readCatalogue: true });
  }

  /**
   * A request that got no answer is sent again as it was, so its key keeps it from counting twice.
   * @param {Partial<SocialRequest>} request
   */
  async #ask(request) {
    const player = this.#player;
    for (let tries = 1; player && player === this.#player && player.status.phase !== 'ended'; tries++) {
      try {
        const reply = await player.ask(request);
        this.#adopt(reply.receipt ?? reply);
        return true;
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        if (error.reason !== 'UNAVAILABLE' || tries === MAX_TRIES) {
          setText(byId('store-problem'), error.message);
          break;
        }
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    return false;
  }

  /** @param {{catalogue?: {items: Item[]}, inventory?: Inventory, trades?: TradeList}} news */
  #adopt({ catalogue, inventory, trades }) {
    if (catalogue) this.#catalogue = catalogue.items;
    if (inventory && inventory.version >= (this.#inventory?.version ?? 0n)) this.#inventory = inventory;
    if (catalogue || inventory) {
      this.#fillChoices();
      this.#showItems();
    }
    if (trades) this.#showTrades(trades.trades);
  }

  #copies() {
    return this.#inventory?.goods?.uniqueItems ?? [];
  }

  #fillChoices() {
    const tradable = this.#catalogue.filter((item) => item.tradable);
    const names = [COINS, ...tradable.filter((item) => !item.unique).map((item) => item.name)];
    const counted = names.map((name) => ({ value: name, text: this.#shownAs(name) }));
    const copies = this.#copies()
      .filter((copy) => tradable.some(({ name }) => name === copy.item))
      .map((copy) => ({ value: keyOf(copy), text: this.#describeCopy(copy) }));
    offerChoices('give', [...counted, ...copies]);
    offerChoices('want', counted);
  }

  #showItems() {
    const goods = this.#inventory?.goods;
    setText(byId('coins'), goods ? `${goods.coins.toLocaleString('en')} coins` : '');
    const prices = new Map(this.#catalogue.flatMap(({ name, price }) => (price === undefined ? [] : [[name, price]])));
    const rows = [...new Set([...prices.keys(), ...(goods?.items.keys() ?? [])])].map((item) => {
      const count = goods?.items.get(item);
      const row = create('li', '', create('span', '', this.#shownAs(item), count ? ` × ${count}` : ''));
      row.dataset.key = item;
      const maxPrice = prices.get(item);
      if (maxPrice !== undefined) {
        row.append(this.#button(`Buy for ${maxPrice}`, () => ({ buy: { key: newKey(), item, count: 1n, maxPrice } })));
      }
      return row;
    });
    for (const copy of this.#copies()) {
      const row = create('li', '', create('span', '', this.#describeCopy(copy)));
      row.dataset.key = keyOf(copy);
      rows.push(row);
    }
    showRows(byId('items'), rows);
  }

  /** @param {Trade[]} trades */
  #showTrades(trades) {
    const nowMs = this.#player?.clock.nowMs() ?? 0;
    const open = trades.filter(({ state, expiryMs }) => state === 'OPEN' && expiryMs > nowMs);
    showRows(byId('trades'), trades.map((trade) => this.#tradeRow(trade, open.includes(trade))).reverse());
    for (const { id } of open.filter(({ id }) => id > this.#newestOffer)) {
      this.#newestOffer = id;
      this.#panel.open = true;
    }
    clearTimeout(this.#expiryTimer);
    if (open.length) {
      const waitMs = Math.min(...open.map(({ expiryMs }) => expiryMs)) - nowMs;
      this.#expiryTimer = window.setTimeout(() => this.#showTrades(trades), waitMs);
    }
  }

  /**
   * @param {Trade} trade
   * @param {boolean} open
   */
  #tradeRow({ id, state, sender, senderName, recipientName, give, want }, open) {
    const own = sender === this.#player?.welcome?.self?.oid;
    const offer = `${own ? `You offer ${recipientName}` : `${senderName} offers`} ${this.#describe(give)}`;
    const row = create('li', '', create('span', '', `${offer} for ${this.#describe(want)}`));
    row.dataset.key = String(id);
    /** @param {boolean} accept */
    const answer = (accept) => () => ({ answerTrade: { trade: id, accept } });
    if (open && !own) row.append(this.#button('Accept', answer(true)));
    if (open) row.append(this.#button(own ? 'Withdraw' : 'No', answer(false)));
    else row.append(state === 'DONE' ? 'done' : 'closed');
    return row;
  }

  /**
   * @param {string} label
   * @param {() => Partial<SocialRequest>} request
   */
  #button(label, request) {
    const button = create('button', '', label);
    button.addEventListener('click', () => void this.#act(request()));
    return button;
  }

  /** @param {Goods | undefined} goods */
  #describe(goods) {
    const counts = [...(goods?.items ?? [])].map(([name, count]) => `${count} ${this.#shownAs(name)}`);
    const copies = (goods?.uniqueItems ?? []).map((copy) => this.#describeCopy(copy));
    return [...copies, ...counts, ...(goods?.coins ? [`${goods.coins} coins`] : [])].join(', ') || 'nothing';
  }

  /** @param {UniqueItem} copy */
  #describeCopy({ item, properties }) {
    const fields = [...(properties?.fields ?? [])].map(([name, value]) => `${name} ${describe(value)}`).sort();
    return this.#shownAs(item) + (fields.length ? ` (${fields.join(', ')})` : '');
  }

  /** @param {string} name */
  #shownAs(name) {
    return this.#catalogue.find((item) => item.name === name)?.shownAs ?? name;
  }
}

/**
 * No item's name has a #.
 * @param {UniqueItem} copy
 */
function keyOf({ item, id }) {
  return `${item}#${id}`;
}

/**
 * Choices that have not changed are left alone, since the player may have the list open.
 * @param {string} side of the offer's form
 * @param {{value: string, text: string}[]} choices
 */
function offerChoices(side, choices) {
  const select = byId(`${side}-item`, HTMLSelectElement);
  const listed = JSON.stringify(choices);
  if (select.dataset.listed === listed) return;
  select.dataset.listed = listed;
  const chosen = select.value;
  select.replaceChildren(...choices.map(({ value, text }) => new Option(text, value, false, value === chosen)));
}

/**
 * @param {string} side of the offer's form
 * @param {UniqueItem[]} copies that the player holds
 * @returns {Goods}
 */
function chosenGoods(side, copies) {
  const count = BigInt(byId(`${side}-count`, HTMLInputElement).valueAsNumber);
  const item = byId(`${side}-item`, HTMLSelectElement).value || COINS;
  const goods = { coins: 0n, items: new Map(), uniqueItems: [] };
  const copy = copies.find((each) => keyOf(each) === item);
  if (copy) return { ...goods, uniqueItems: count ? [copy] : [] };
  return item === COINS ? { ...goods, coins: count } : { ...goods, items: new Map([[item, count]]) };
}

/** crypto.randomUUID is missing from a page that came over plain HTTP. */
function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
