export const KIND_COLOURS = { PLAYER: '#4cc2ff', MOB: '#ffbe55', STRUCTURE: '#b9b2a0' };

const PLAIN = '#8796a6';

/** @type {Record<string, string[]>} */
const BY_ROLE = {
  proxy: ['#4cc2ff', '#ff7ab8', '#7ff0c0', '#f4f7a1', '#b79cff', '#ff8f6b', '#ffffff', '#6f8dff'],
  world_manager: ['#46c79a', '#9a82f5', '#e58a5a', '#5a9be5', '#d9c24f', '#e5699f', '#8fc74f', '#4fcbd9'],
  mob: [KIND_COLOURS.MOB, '#e0903a', '#ffdf9e'],
};

/** A colour for each running role, which it keeps for as long as the page is open. */
export class Palette {
  /** @type {Map<string, {role: string, colour: string}>} */
  #byName = new Map();

  /**
   * @param {string} name
   * @param {string} role
   */
  assign(name, role) {
    const colours = BY_ROLE[role];
    if (colours && !this.#byName.has(name)) {
      const peers = [...this.#byName.values()].filter((other) => other.role === role).length;
      this.#byName.set(name, { role, colour: colours[peers % colours.length] });
    }
    return this.colourOf(name);
  }

  /** @param {string} name */
  colourOf(name) {
    return this.#byName.get(name)?.colour ?? PLAIN;
  }
}
