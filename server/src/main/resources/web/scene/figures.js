// What each kind of entity looks like, standing at the origin and facing +Z.
import { TorusGeometry } from 'three';
import { addStructure } from './buildings.js';
import { Parts, TINTED } from './parts.js';

/** @import { Appearance } from '../protocol/schema.js' */

const SKIN = 0xf2c49b;
const DARK = 0x2b2f3a;
const STEEL = 0xc4ccd6;
const WOOD = 0x7a5230;

/**
 * @param {number} shirt
 * @param {number} trousers
 */
function person(shirt, trousers) {
  const parts = new Parts().box(shirt, [0.62, 0.72, 0.38], [0, 1.04, 0]).box(SKIN, [0.48, 0.44, 0.46], [0, 1.63, 0.01]);
  for (const side of [-1, 1]) {
    parts.box(trousers, [0.25, 0.72, 0.27], [0.16 * side, 0.36, 0], [0.72, side]);
    parts.box(shirt, [0.17, 0.62, 0.2], [0.41 * side, 1.06, 0], [1.34, -side]);
  }
  return parts.box(DARK, [0.3, 0.07, 0.02], [0, 1.66, 0.245]);
}

/**
 * @param {number} colour
 * @param {number} heightM
 * @param {number} reachM from the middle to each pair of legs
 */
function fourLegs(colour, heightM, reachM) {
  const parts = new Parts();
  for (const side of [-1, 1]) {
    for (const end of [-1, 1])
      parts.box(colour, [0.16, heightM, 0.16], [0.2 * side, heightM / 2, reachM * end], [heightM, side * end]);
  }
  return parts;
}

/**
 * For an object that has no outline of its own, such as one from a world file.
 * @param {string} name
 * @param {[widthM: number, depthM: number, heightM: number]} size
 */
function building(name, [widthM, depthM, height]) {
  const parts = new Parts();
  const [x, z] = [widthM / 2, depthM / 2];
  addStructure(parts, { name, corners: [-x, -z, x, -z, x, z, -x, z], height }, 0);
  return parts;
}

/** Only players are brightly coloured. Mobs and objects are found here by a word in their template's name. */
export const FIGURES = {
  player: () =>
    person(TINTED, DARK)
      .box(TINTED, [0.54, 0.2, 0.54], [0, 1.87, -0.01])
      .box(0xf5f5f0, [0.44, 0.46, 0.2], [0, 1.1, -0.28]),
  guard: () =>
    person(STEEL, 0x5a3a2a)
      .box(0xa8322d, [0.4, 0.86, 0.42], [0, 0.96, 0])
      .column(STEEL, [0.38, 0, 0.46], [0, 1.76, 0])
      .box(WOOD, [0.07, 2.3, 0.07], [-0.54, 1.2, 0.2])
      .column(STEEL, [0.11, 0, 0.4], [-0.54, 2.35, 0.2], 4),
  villager: () => person(0xb08d5e, 0x5c4630).column(0xe8cb74, [0.62, 0, 0.36], [0, 1.8, 0]),
  sheep: () =>
    fourLegs(DARK, 0.45, 0.33)
      .lump(0xfaf6ea, [0.58, 0.52, 0.8], [0, 0.8, 0])
      .box(DARK, [0.3, 0.32, 0.4], [0, 1, 0.78])
      .box(DARK, [0.58, 0.08, 0.12], [0, 1.08, 0.66]),
  wolf: () =>
    fourLegs(0x4c515c, 0.55, 0.46)
      .box(0x6b717e, [0.46, 0.44, 1.25], [0, 0.74, 0])
      .box(0x858b98, [0.58, 0.58, 0.5], [0, 0.8, 0.4])
      .box(0x6b717e, [0.4, 0.38, 0.38], [0, 1, 0.8])
      .box(0xd9dce2, [0.2, 0.18, 0.3], [0, 0.92, 1.1])
      .column(DARK, [0.1, 0, 0.24], [0.13, 1.18, 0.74], 4)
      .column(DARK, [0.1, 0, 0.24], [-0.13, 1.18, 0.74], 4)
      .box(0x4c515c, [0.16, 0.16, 0.6], [0, 0.84, -0.88]),
  creature: () =>
    fourLegs(0x6e4520, 0.4, 0.25)
      .lump(0xd98b32, [0.66, 0.66, 0.7], [0, 0.9, 0])
      .box(DARK, [0.42, 0.1, 0.1], [0, 1.04, 0.56])
      .column(0xfaf6ea, [0.11, 0, 0.45], [0.28, 1.3, 0.15], 4)
      .column(0xfaf6ea, [0.11, 0, 0.45], [-0.28, 1.3, 0.15], 4),
  house: () => building('house', [11, 8, 6]),
  tower: () => building('tower', [6, 6, 20]),
  barrel: () =>
    new Parts()
      .column(WOOD, [0.42, 0.52, 0.6], [0, 0, 0])
      .column(WOOD, [0.52, 0.42, 0.6], [0, 0.6, 0])
      .column(DARK, [0.54, 0.54, 0.08], [0, 0.56, 0]),
  portal: () =>
    new Parts()
      .box(0x8d8a82, [6, 0.3, 2.4], [0, 0.15, 0])
      .add(0xb4b0a4, new TorusGeometry(2.5, 0.45, 4, 10).translate(0, 2.5, 0))
      .lump(0x9a63ff, [2.6, 2.6, 0.2], [0, 2.5, 0]),
  object: () => new Parts().box(WOOD, [0.9, 0.8, 0.9], [0, 0.4, 0]).box(0x9c6f43, [1, 0.14, 1], [0, 0.8, 0]),
};

/** @type {[RegExp, keyof FIGURES][]} */
const MOB_FIGURES = [
  [/guard|soldier|knight/i, 'guard'],
  [/villager|greeter|merchant|farmer|human/i, 'villager'],
  [/sheep|lamb/i, 'sheep'],
  [/wolf|dog/i, 'wolf'],
];

/** @type {(keyof FIGURES)[]} */
const OBJECTS = ['portal', 'tower', 'house', 'barrel'];

export const MOBS = new Set(['creature', ...MOB_FIGURES.map(([, figure]) => figure)]);

/**
 * @param {Appearance} appearance
 * @returns {keyof FIGURES}
 */
export function figureOf({ kind, template }) {
  if (kind === 'MOB') return MOB_FIGURES.find(([pattern]) => pattern.test(template))?.[1] ?? 'creature';
  if (kind === 'PLAYER') return 'player';
  return OBJECTS.find((figure) => template.toLowerCase().includes(figure)) ?? 'object';
}
