import { byId, showRows } from '../ui/dom.js';
import { SocialPanel } from './panel.js';

/** @import { MatchMode, MatchResult, MatchState, SocialEvent } from '../protocol/schema.js' */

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
  /** @type {MatchMode[]} */
  #modes = [];
  #state = IDLE;

  constructor() {
    super('match');
    // The world's script may have been reloaded since the modes were read.
    this.element.addEventListener('toggle', async () => {
      if (!this.element.open) return;
      this.#modes = (await this.ask({ listModes: true }))?.modes?.modes ?? this.#modes;
      this.#show();
    });
  }

  /** @override */
  reset() {
    this.write('result', '');
    this.hear({ match: IDLE });
  }

  /**
   * @override
   * @param {SocialEvent} event
   */
  hear({ match, result }) {
    if (match) {
      this.#state = match;
      if (match.phase === 'STARTING') this.write('result', '');
      this.#show();
    }
    if (result) {
      this.write('result', describeResult(result));
      this.element.open = true;
    }
  }

  #show() {
    const { phase } = this.#state;
    this.write('summary', phase === 'IDLE' ? '' : phase.toLowerCase());
    showRows(byId('match-list'), this.#rows());
  }

  #rows() {
    const { match, queuedFor } = this.#state;
    if (match) {
      return [
        this.row(match.mode?.name ?? '', `match ${match.id}`, { Leave: { leaveMatch: true } }),
        ...match.players.map(({ name, team }) => this.row(name, `team ${team}`, {})),
      ];
    }
    if (queuedFor) return [this.row(queuedFor, 'waiting for players', { Cancel: { leaveQueue: true } })];
    if (!this.#modes.length) return [this.row('', 'This world has no matches', {})];
    return this.#modes.map(({ name, size }) => this.row(name, `${size} players`, { Queue: { joinQueue: name } }));
  }
}

/** @param {MatchResult} result */
function describeResult({ outcome, reward }) {
  const gains = [...(reward?.coins ? [['coins', reward.coins]] : []), ...(reward?.items ?? [])];
  return [OUTCOMES[outcome], gains.map(([name, count]) => `${count} ${name}`).join(', ')].filter(Boolean).join(': ');
}
