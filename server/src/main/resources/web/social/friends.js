import { SocialPanel, STATUS } from './panel.js';

/** @import { Friend, SocialEvent } from '../protocol/schema.js' */
/** @import { Hud } from '../ui/hud.js' */

/** The player's friends, and requests in both directions. */
export class FriendsPanel extends SocialPanel {
  /** @type {Friend[]} */
  #friends = [];

  /** @param {Hud} hud */
  constructor(hud) {
    super('friends', hud);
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
    const asking = this.#friends.filter(({ bond }) => bond === 'ASKING').map(({ name }) => name);
    const online = this.#friends.filter(({ availability }) => availability !== 'OFFLINE').length;
    this.showSummary(online ? `${online} online` : '');
    this.showAsking(asking, 'wants to be your friend');
    this.showRows(this.#friends.map((friend) => this.#friendRow(friend)));
  }

  /** @param {Friend} friend */
  #friendRow({ name, bond, availability }) {
    const remove = { removeFriend: name };
    if (bond === 'ASKING') return this.row(name, 'asks', { Accept: { addFriend: name }, No: remove });
    if (bond === 'ASKED') return this.row(name, 'asked', { Withdraw: remove });
    return this.row(name, STATUS[availability], {
      ...(availability === 'OFFLINE' ? {} : { Whisper: () => this.hud.chat.whisperTo(name) }),
      Remove: remove,
    });
  }
}
