import { byId, formatCount } from '../ui/dom.js';
import { SocialPanel, STATUS } from './panel.js';

/** @import { Availability, SocialEvent } from '../protocol/schema.js' */
/** @import { Hud } from '../ui/hud.js' */

const MAX_ROWS = 100;

/** The player's room and who is in it, or else the rooms that there are. */
export class LobbyPanel extends SocialPanel {
  #away = byId('lobby-away', HTMLInputElement);
  #leave = byId('lobby-leave');
  #room = '';
  /** @type {Map<bigint, {name: string, availability: Availability}>} */
  #players = new Map();

  /** @param {Hud} hud */
  constructor(hud) {
    super('lobby', hud);
    const { player } = this;
    this.onSubmit((joinRoom) => ({ joinRoom }));
    this.element.addEventListener('open', () => void this.#show());
    this.#away.addEventListener('change', () => void this.ask({ setAway: this.#away.checked }));
    this.#leave.addEventListener('click', async () => {
      if (!(await this.ask({ leaveRoom: true }))) return;
      this.#room = '';
      this.reset();
    });
    // A room belongs to a connection, so a resumed player goes back in.
    player.on('status', () => {
      if (player.live && this.#away.checked) void this.ask({ setAway: true });
      if (player.live && this.#room) void this.ask({ joinRoom: this.#room });
    });
  }

  /** @override */
  reset() {
    this.#players.clear();
    void this.#show();
  }

  /**
   * @override
   * @param {SocialEvent} event
   */
  hear({ room: update }) {
    if (!update) return;
    if (update.room) {
      this.#room = update.room;
      this.#players.clear();
    }
    for (const oid of update.removed) this.#players.delete(oid);
    for (const { oid, name, availability } of update.entries) {
      this.#players.set(oid, { name: this.#players.get(oid)?.name ?? name, availability });
    }
    if (!update.more) void this.#show();
  }

  async #show() {
    this.showSummary(this.#room && `${this.#room}, ${formatCount(this.#players.size)}`);
    this.#leave.hidden = !this.#room;
    if (this.element.hidden) return;
    if (this.#room) {
      this.showRows(this.#playerRows());
    } else if (this.player.live) {
      const rooms = (await this.ask({ listRooms: true }))?.rooms?.rooms ?? [];
      const rows = rooms.map(({ name, players }) => this.row(name, formatCount(players), { Join: { joinRoom: name } }));
      if (!this.#room) this.showRows(rows);
    }
  }

  #playerRows() {
    const rows = [...this.#players]
      .slice(0, MAX_ROWS)
      .map(([oid, { name, availability }]) =>
        this.row(
          name,
          STATUS[availability],
          oid === this.ownOid ? {} : { Whisper: () => this.hud.chat.whisperTo(name) },
        ),
      );
    const unlisted = this.#players.size - rows.length;
    return unlisted ? [...rows, this.row('', `and ${formatCount(unlisted)} more`, {})] : rows;
  }
}
