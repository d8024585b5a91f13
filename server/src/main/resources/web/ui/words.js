// Numbers as they stand in a sentence.

/**
 * Such as "1 player" or "2,000 players".
 * @param {number | bigint} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString('en')} ${Number(count) === 1 ? one : many}`;
}

/**
 * Such as "1:05" or "2:00:00". It is never below zero.
 * @param {number} durationMs
 */
export function formatDuration(durationMs) {
  const seconds = Math.max(0, Math.ceil(durationMs / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (/** @type {number} */ part) => String(part).padStart(2, '0');
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}
