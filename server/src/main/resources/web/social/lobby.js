import { byId, formatCount, showRows } from '../ui/dom.js';
import { SocialPanel, STATUS } from './panel.js';

/** @import { Player } from '../protocol/player.js' */
/** @import { Availability, SocialEvent } from '../protocol/schema.js' */

const MAX_ROWS = 100;

/** The player's room and who is in it, or else the rooms that there are. */
export class LobbyPanel extends SocialPanel {
  #away = byId('lobby-away', HTMLInputElement);
  #room = '';
  /** @type {Map<bigint, {name: string, availability: Availability}>} */
  #players = new Map();
  #whisperTo;

  /** @param {(name: string) => void} whisperTo */
  constructor(whisperTo) {
    super('lobby');
    this.#whisperTo = whisperTo;
    this.onSubmit((joinRoom) => ({ joinRoom }));
    this.element.addEventListener('toggle', () => void this.#show());
    this.#away.addEventListener('change', () => void this.ask({ setAway: this.#away.checked }));
    byId('lobby-leave').addEventListener('click', async () => {
      if (!(await this.ask({ leaveRoom: true }))) return;
      this.#room = '';
      this.reset();
    });
  }

  /**
   * @override
   * @param {Player} player
   */
  listenTo(player) {
    super.listenTo(player);
    this.#room = '';
    this.#away.checked = false;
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
    this.write('summary', this.#room && `${this.#room}, ${formatCount(this.#players.size)}`);
    byId('lobby-leave').hidden = !this.#room;
    if (!this.element.open) return;
    if (this.#room) {
      showRows(byId('lobby-list'), this.#playerRows());
    } else if (this.player?.live) {
      const rooms = (await this.ask({ listRooms: true }))?.rooms?.rooms ?? [];
      const rows = rooms.map(({ name, players }) => this.row(name, formatCount(players), { Join: { joinRoom: name } }));
      if (!this.#room) showRows(byId('lobby-list'), rows);
    }
  }

  #playerRows() {
    const rows = [...this.#players]
      .slice(0, MAX_ROWS)
      .map(([oid, { name, availability }]) =>
        this.row(name, STATUS[availability], oid === this.ownOid ? {} : { Whisper: () => this.#whisperTo(name) }),
      );
    const unlisted = this.#players.size - rows.length;
    return unlisted ? [...rows, this.row('', `and ${formatCount(unlisted)} more`, {})] : rows;
  }
}
