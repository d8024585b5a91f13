import { byId, createRow, showRows } from './dom.js';
import { keyOf } from './shop.js';

/** @import { Goods, Trade } from '../protocol/schema.js' */
/** @import { Hud } from './hud.js' */
/** @import { Shop } from './shop.js' */

const COINS = 'coins';

/** Open offers, the form for a new one, and past trades. */
export class TradePanel {
  #open = byId('trades');
  #past = byId('past-trades');
  #give = { count: byId('give-count', HTMLInputElement), item: byId('give-item', HTMLSelectElement) };
  #want = { count: byId('want-count', HTMLInputElement), item: byId('want-item', HTMLSelectElement) };
  /** @type {Set<bigint>} the trades that were open when last shown */
  #wereOpen = new Set();
  #expiryTimer = 0;

  /**
   * @param {Hud} hud
   * @param {Shop} shop
   */
  constructor(hud, shop) {
    this.hud = hud;
    this.shop = shop;
    shop.addEventListener('change', () => {
      this.#fillChoices();
      this.#showTrades();
    });
    byId('trade').addEventListener('open', () => void shop.readCatalogue());
    const to = byId('offer-to', HTMLInputElement);
    byId('offer').addEventListener('submit', (event) => {
      event.preventDefault();
      void shop.offer(to.value.trim(), this.#chosenGoods(this.#give), this.#chosenGoods(this.#want));
    });
  }

  #copies() {
    return this.shop.inventory?.goods?.uniqueItems ?? [];
  }

  #fillChoices() {
    const { shop } = this;
    const tradable = shop.catalogue.filter((item) => item.tradable);
    const names = [COINS, ...tradable.filter((item) => !item.unique).map((item) => item.name)];
    const counted = names.map((name) => ({ value: name, text: shop.shownAs(name) }));
    const copies = this.#copies()
      .filter((copy) => tradable.some(({ name }) => name === copy.item))
      .map((copy) => ({ value: keyOf(copy), text: shop.describeCopy(copy) }));
    offerChoices(this.#give.item, [...counted, ...copies]);
    offerChoices(this.#want.item, counted);
  }

  /**
   * @param {{count: HTMLInputElement, item: HTMLSelectElement}} side of the form
   * @returns {Goods}
   */
  #chosenGoods(side) {
    const count = BigInt(side.count.valueAsNumber);
    const item = side.item.value || COINS;
    const goods = { coins: 0n, items: new Map(), uniqueItems: [] };
    const copy = this.#copies().find((each) => keyOf(each) === item);
    if (copy) return { ...goods, uniqueItems: count ? [copy] : [] };
    return item === COINS ? { ...goods, coins: count } : { ...goods, items: new Map([[item, count]]) };
  }

  #showTrades() {
    const nowMs = this.hud.player.clock.nowMs();
    const trades = this.shop.trades.toReversed();
    const open = trades.filter(({ state, expiryMs }) => state === 'OPEN' && expiryMs > nowMs);
    const past = trades.filter((trade) => !open.includes(trade));
    showRows(
      this.#open,
      open.map((trade) => this.#openRow(trade)),
    );
    showRows(
      this.#past,
      past.map((trade) =>
        createRow(String(trade.id), this.#describe(trade), trade.state === 'DONE' ? 'done' : 'closed'),
      ),
    );
    this.#announce(open, past);
    clearTimeout(this.#expiryTimer);
    if (open.length) {
      const waitMs = Math.min(...open.map(({ expiryMs }) => expiryMs)) - nowMs;
      this.#expiryTimer = window.setTimeout(() => this.#showTrades(), waitMs);
    }
  }

  /**
   * @param {Trade[]} open
   * @param {Trade[]} past
   */
  #announce(open, past) {
    const { menu, messages } = this.hud;
    const asking = open.filter((trade) => !this.#isOwn(trade));
    const fresh = asking.find(({ id }) => !this.#wereOpen.has(id));
    const ended = past.find(({ id }) => this.#wereOpen.has(id));
    this.#wereOpen = new Set(open.map(({ id }) => id));
    menu.showWaiting('trade', asking.length);
    if (fresh) messages.show('trade', 'news', `${fresh.senderName} offers you a trade`);
    else if (ended?.state === 'DONE' && this.#isOwn(ended))
      messages.show('trade', 'news', `${ended.recipientName} accepted your offer`);
    else if (ended) messages.clear('trade');
  }

  /** @param {Trade} trade */
  #openRow(trade) {
    const answer = (/** @type {boolean} */ accept) => () => this.shop.answer(trade.id, accept);
    /** @type {Record<string, () => unknown>} */
    const actions = this.#isOwn(trade) ? { Withdraw: answer(false) } : { Accept: answer(true), No: answer(false) };
    return createRow(String(trade.id), this.#describe(trade), '', actions);
  }

  /** @param {Trade} trade */
  #describe(trade) {
    const who = this.#isOwn(trade) ? `You offer ${trade.recipientName}` : `${trade.senderName} offers`;
    return `${who} ${this.shop.describe(trade.give)} for ${this.shop.describe(trade.want)}`;
  }

  /** @param {Trade} trade */
  #isOwn({ sender }) {
    return sender === this.hud.player.welcome?.self?.oid;
  }
}

/**
 * Choices that have not changed are left alone, since the player may have the list open.
 * @param {HTMLSelectElement} select
 * @param {{value: string, text: string}[]} choices
 */
function offerChoices(select, choices) {
  const listed = JSON.stringify(choices);
  if (select.dataset.listed === listed) return;
  select.dataset.listed = listed;
  const chosen = select.value;
  select.replaceChildren(...choices.map(({ value, text }) => new Option(text, value, false, value === chosen)));
}
