import { byId, setText } from '../ui/dom.js';
import { bannerOf, describeMode, fitsParty } from './match-words.js';
import { SocialPanel } from './panel.js';

/** @import { MatchMode, MatchState, SocialEvent } from '../protocol/schema.js' */
/** @import { Hud } from '../ui/hud.js' */
/** @import { Shop } from '../ui/shop.js' */

/** @type {MatchState} */
const IDLE = { phase: 'IDLE', queuedFor: '' };
const OUTCOMES = {
  DRAW: 'It was a draw',
  WON: 'You won',
  LOST: 'You lost',
  LEFT: 'You left the match',
  ABANDONED: 'The match was abandoned',
};

/** The kinds of match, the player's place in a queue or a match, and its last result. */
export class MatchPanel extends SocialPanel {
  #banner = { box: byId('match-banner'), title: byId('match-title'), goal: byId('match-goal') };
  #result = byId('match-result');
  /** @type {MatchMode[] | undefined} */
  #modes;
  #state = IDLE;
  #partySize = 0;

  /**
   * @param {Hud} hud
   * @param {Shop} shop
   */
  constructor(hud, shop) {
    super('match', hud);
    this.shop = shop;
    // The world's script may have been reloaded since the modes were read.
    this.element.addEventListener('open', async () => {
      this.#modes = (await this.ask({ listModes: true }))?.modes?.modes ?? this.#modes;
      this.#show();
    });
  }

  /** @override */
  reset() {
    this.#partySize = 0;
    this.hear({ match: IDLE });
  }

  /**
   * @override
   * @param {SocialEvent} event
   */
  hear({ match, party, result }) {
    if (party) this.#partySize = party.members.length;
    const begins = match?.match && !this.#state.match;
    if (match) this.#state = match;
    if (begins) {
      setText(this.#result, '');
      this.hud.messages.clear('match');
      if (this.hud.menu.coversControls) this.hud.menu.open('');
    }
    if (match || party) this.#show();
    if (result) {
      const gain = this.shop.describe(result.reward, '');
      const text = OUTCOMES[result.outcome] + (gain && `: ${gain}`);
      setText(this.#result, text);
      this.hud.messages.show('match', 'news', text);
    }
  }

  draw() {
    const banner = bannerOf(this.#state, this.ownOid, this.player.clock.nowMs());
    this.#banner.box.toggleAttribute('hidden', !banner);
    setText(this.#banner.title, banner?.title ?? '');
    setText(this.#banner.goal, banner?.goal ?? '');
  }

  #show() {
    const { phase } = this.#state;
    this.showSummary(phase === 'IDLE' ? '' : phase.toLowerCase());
    this.showRows(this.#rows());
  }

  #rows() {
    const { match, queuedFor } = this.#state;
    if (match) {
      return [
        this.row(match.mode?.name ?? '', `match ${match.id}`, { Leave: { leaveMatch: true } }),
        ...match.players.map(({ name, team }) => this.row(`${name} · team ${team}`, '', {})),
      ];
    }
    if (queuedFor) return [this.row(queuedFor, 'waiting for players', { Cancel: { leaveQueue: true } })];
    if (this.#modes?.length === 0) return [this.row('', 'This world has no matches', {})];
    return (this.#modes ?? []).map((mode) =>
      fitsParty(mode, this.#partySize)
        ? this.row(mode.name, [describeMode(mode), mode.goal].filter(Boolean).join('. '), {
            Queue: { joinQueue: mode.name },
          })
        : this.row(mode.name, `${describeMode(mode)}. Your party is too large for it`, {}),
    );
  }
}
