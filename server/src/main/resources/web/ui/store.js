import { byId, createRow, setText, showRows } from './dom.js';
import { keyOf } from './shop.js';
import { counted } from './words.js';

/** @import { Shop } from './shop.js' */

/** The player's coins and items, and what the store sells. */
export class StorePanel {
  #coins = byId('coins');
  #list = byId('items');

  /** @param {Shop} shop */
  constructor(shop) {
    this.shop = shop;
    shop.addEventListener('change', () => this.#show());
    // The world's script may have been reloaded since the catalogue was read.
    byId('store').addEventListener('open', () => void shop.readCatalogue());
  }

  #show() {
    const { shop } = this;
    const goods = shop.inventory?.goods;
    setText(this.#coins, goods ? counted(goods.coins, 'coin') : '');
    const prices = new Map(shop.catalogue.flatMap(({ name, price }) => (price === undefined ? [] : [[name, price]])));
    const rows = [...new Set([...prices.keys(), ...(goods?.items.keys() ?? [])])].map((item) => {
      const [count, price] = [goods?.items.get(item), prices.get(item)];
      const actions = price === undefined ? {} : { [`Buy for ${price}`]: () => shop.buy(item, price) };
      return createRow(item, shop.shownAs(item) + (count ? ` × ${count}` : ''), '', actions);
    });
    const copies = (goods?.uniqueItems ?? []).map((copy) => createRow(keyOf(copy), shop.describeCopy(copy), ''));
    showRows(this.#list, [...rows, ...copies]);
  }
}
