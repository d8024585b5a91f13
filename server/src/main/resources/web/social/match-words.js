// What the page says about matches.
import { counted, formatDuration } from '../ui/words.js';

/** @import { MatchMode, MatchState } from '../protocol/schema.js' */

/**
 * Such as "2 against 2, 1:30".
 * @param {MatchMode} mode
 */
export function describeMode({ size, teams, durationMs }) {
  const teamSize = size / teams;
  const sides =
    teams === 1
      ? counted(size, 'player')
      : teams === 2
        ? `${teamSize} against ${teamSize}`
        : `${teams} teams of ${teamSize}`;
  return `${sides}, ${formatDuration(durationMs)}`;
}

/**
 * A party always plays in one team.
 * @param {MatchMode} mode
 * @param {number} partySize
 */
export function fitsParty({ size, teams }, partySize) {
  return partySize <= size / teams;
}

/**
 * The banner over the world, while the player waits for a match or plays one.
 * @param {MatchState} state
 * @param {bigint | undefined} oid the player's
 * @param {number} nowMs on the world's clock
 */
export function bannerOf({ phase, queuedFor, match }, oid, nowMs) {
  if (queuedFor) return { title: `Queued for ${queuedFor}`, goal: 'Waiting for more players' };
  if (!match?.mode) return undefined;
  const { name, teams, goal } = match.mode;
  if (phase === 'RETURNING') return { title: `${name} is over`, goal: '' };
  const team = teams > 1 && `team ${match.players.find((player) => player.oid === oid)?.team}`;
  return { title: [name, team, `${formatDuration(match.deadlineMs - nowMs)} left`].filter(Boolean).join(' · '), goal };
}
