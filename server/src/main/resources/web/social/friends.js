import { byId, showRows } from '../ui/dom.js';
import { SocialPanel, STATUS } from './panel.js';

/** @import { Friend, SocialEvent } from '../protocol/schema.js' */

/** The player's friends, and requests in both directions. */
export class FriendsPanel extends SocialPanel {
  /** @type {Friend[]} */
  #friends = [];
  #whisperTo;

  /** @param {(name: string) => void} whisperTo */
  constructor(whisperTo) {
    super('friends');
    this.#whisperTo = whisperTo;
    this.onSubmit((addFriend) => ({ addFriend }));
  }

  /** @override */
  reset() {
    this.hear({ friends: { friends: [] } });
  }

  /**
   * @override
   * @param {SocialEvent} event
   */
  hear({ friends, friendPresence }) {
    if (!friends && !friendPresence) return;
    this.#friends = (friends?.friends ?? this.#friends).map((friend) =>
      friend.oid === friendPresence?.oid ? { ...friend, ...friendPresence } : friend,
    );
    const asking = this.#friends.filter(({ bond }) => bond === 'ASKING').length;
    const online = this.#friends.filter(({ availability }) => availability !== 'OFFLINE').length;
    this.write('summary', asking ? `${asking} asking` : online ? `${online} online` : '');
    const rows = this.#friends.map((friend) => this.#friendRow(friend));
    showRows(byId('friends-list'), rows);
  }

  /** @param {Friend} friend */
  #friendRow({ name, bond, availability }) {
    const remove = { removeFriend: name };
    if (bond === 'ASKING') return this.row(name, 'asks', { Accept: { addFriend: name }, No: remove });
    if (bond === 'ASKED') return this.row(name, 'asked', { Withdraw: remove });
    return this.row(name, STATUS[availability], {
      ...(availability === 'OFFLINE' ? {} : { Whisper: () => this.#whisperTo(name) }),
      Remove: remove,
    });
  }
}
