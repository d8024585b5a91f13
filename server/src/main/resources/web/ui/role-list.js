import { byId, create, formatCount, showRows } from './dom.js';

/** @import { Palette } from '../map/palette.js' */
/** @import { Overview, OverviewEvent, OverviewMember } from '../protocol/schema.js' */

/**
 * Lists the world's roles, and marks those that are silent or down.
 * @param {Overview} overview
 * @param {Palette} palette
 */
export function showRoles({ members, down, balancingPaused }, palette) {
  const rows = [...members, ...down]
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
    .map((member) => {
      const name = create('span', 'key', member.name);
      name.style.setProperty('--key', palette.assign(member.name, member.role));
      const state = down.includes(member) ? 'down' : member.silentMs ? 'silent' : '';
      const text = state ? `${state} for ${formatAge(member.silentMs)}` : describe(member, balancingPaused);
      const row = create('li', state, name, create('span', '', text));
      if (member.territory) row.title = `Territory: ${member.territory}`;
      return row;
    });
  showRows(byId('members'), rows);
}

/** @param {OverviewEvent[]} events */
export function showEvents(events) {
  const rows = events.map(({ timeMs, text, failure }) => {
    const time = new Date(timeMs).toLocaleTimeString('en', { hourCycle: 'h23' });
    return create('li', failure ? 'problem' : '', create('span', '', text), create('span', '', time));
  });
  showRows(byId('events'), rows);
}

/**
 * @param {OverviewMember} member
 * @param {boolean} balancingPaused
 */
function describe({ role, phase, players, mobs }, balancingPaused) {
  const parts = [
    players && `${formatCount(players)} ${players === 1 ? 'player' : 'players'}`,
    mobs && `${formatCount(mobs)} ${mobs === 1 ? 'mob' : 'mobs'}`,
    phase !== 'serving' && phase,
    role === 'world_manager' && balancingPaused && 'balancing paused',
  ];
  return parts.filter(Boolean).join(' · ') || phase;
}

/** @param {number} ageMs */
function formatAge(ageMs) {
  if (ageMs < 120_000) return `${Math.round(ageMs / 1000)} s`;
  return ageMs < 7_200_000 ? `${Math.round(ageMs / 60_000)} min` : `${formatCount(ageMs / 3_600_000)} h`;
}
