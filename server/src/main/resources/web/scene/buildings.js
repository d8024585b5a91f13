// A WorldMap gives a structure only an outline and a height. Its name and shape choose a look.
import { BoxGeometry, ExtrudeGeometry, Shape, Vector2 } from 'three';
import { centreOf, placesOf, sidesOf } from '../map/outlines.js';

/** @import { Structure } from '../protocol/ground.js' */
/** @import { WorldMapOutline } from '../protocol/schema.js' */
/** @import { Parts } from './parts.js' */

const STONE = 0xb4b0a4;
const DARK_STONE = 0x8d8a82;
const TIMBER = 0x5e4029;
const GLASS = 0x35506b;
const PLASTERS = [0xf6ead0, 0xf1dcb4, 0xfaf3e4];
const ROOFS = [0xc4553a, 0xa9452f, 0x56708f, 0xd0783f];
const AWNINGS = [0xe0483a, 0xf2c14e, 0x3f8fd0, 0xf6ead0];

/**
 * @param {Parts} parts
 * @param {Structure} structure
 * @param {number} variant varies the colours
 */
export function addStructure(parts, structure, variant) {
  const { name, corners, height } = structure;
  const sides = sidesOf(corners);
  if (sides.length < 3 || height <= 0) return;
  const shortestM = Math.min(...sides.map(({ lengthM }) => lengthM));
  const rectangular =
    sides.length === 4 && sides.every(({ yaw }, i) => Math.abs(Math.cos(yaw - sides[(i + 1) % 4].yaw)) < 0.05);
  if (/\bwell\b/i.test(name.replace(/[_\d]/g, ' '))) addWell(parts, structure);
  else if (rectangular && /\b(gate|door)\b/i.test(name.replace(/[_\d]/g, ' '))) addGate(parts, structure);
  else if (/tower/i.test(name)) addTower(parts, structure);
  else if (/fence/i.test(name)) addFence(parts, structure);
  else if (rectangular && /stall/i.test(name)) addStall(parts, structure, variant);
  else if (rectangular && shortestM >= 3 && height >= 2.5 && !/wall/i.test(name)) addHouse(parts, structure, variant);
  else addWall(parts, structure);
}

/**
 * @param {Parts} parts
 * @param {number} colour
 * @param {number[]} corners
 * @param {number} heightM
 */
function addPrism(parts, colour, corners, heightM) {
  const shape = new Shape(placesOf(corners).map(({ x, z }) => new Vector2(x, -z)));
  parts
    .at({ x: 0, z: 0 })
    .add(colour, new ExtrudeGeometry(shape, { depth: heightM, bevelEnabled: false }).rotateX(-Math.PI / 2));
}

/**
 * What a structure stands on where the ground falls away. Its top is at the parts' own ground.
 * @param {Parts} parts
 * @param {number[]} corners
 * @param {number} depthM
 */
export function addFoundation(parts, corners, depthM) {
  const shape = new Shape(placesOf(corners).map(({ x, z }) => new Vector2(x, -z)));
  const prism = new ExtrudeGeometry(shape, { depth: depthM, bevelEnabled: false });
  parts.at({ x: 0, z: 0 }).add(DARK_STONE, prism.rotateX(-Math.PI / 2).translate(0, -depthM, 0));
}

/**
 * Two leaves between posts, which stand open while it is passable.
 * @param {Parts} parts
 * @param {Structure} structure
 */
function addGate(parts, { corners, height, passable }) {
  const [, , , { lengthM, yaw }] = sidesOf(corners).sort((a, b) => a.lengthM - b.lengthM);
  const centre = centreOf(corners);
  const leafM = lengthM / 2;
  parts.at({ ...centre, yaw }).box(TIMBER, [0.5, 0.4, lengthM], [0, height * 1.15, 0]);
  addRoof(parts, ROOFS[0], TIMBER, { widthM: 1.6, lengthM: lengthM + 1, eavesM: height * 1.15 + 0.2, riseM: 0.6 });
  for (const side of [-1, 1]) {
    const hinge = { x: centre.x + side * leafM * Math.sin(yaw), z: centre.z + side * leafM * Math.cos(yaw) };
    parts.at({ ...hinge, yaw }).box(DARK_STONE, [1.8, height * 1.2, 1], [0, height * 0.6, side * 0.5]);
    parts.at({ ...hinge, yaw: yaw + (passable ? side * 1.45 : 0) });
    parts.box(0x8a5a30, [0.2, height * 0.9, leafM - 0.06], [0, height * 0.47, (-side * leafM) / 2]);
    for (const level of [0.22, 0.72])
      parts.box(TIMBER, [0.3, 0.24, leafM - 0.06], [0, height * level, (-side * leafM) / 2]);
  }
}

/**
 * Offsets from a side's middle, evenly spread, at about the given spacing.
 * @param {number} lengthM
 * @param {number} spacingM
 */
function spread(lengthM, spacingM) {
  const count = Math.min(100, Math.max(1, Math.round(lengthM / spacingM)));
  return Array.from({ length: count }, (_, i) => ((i + 0.5) / count - 0.5) * lengthM);
}

/** @param {number[]} corners */
function radiusOf(corners) {
  const centre = centreOf(corners);
  return Math.max(...placesOf(corners).map(({ x, z }) => Math.hypot(x - centre.x, z - centre.z)));
}

/**
 * @param {Parts} parts
 * @param {WorldMapOutline} structure
 */
function addWall(parts, { corners, height }) {
  addPrism(parts, STONE, corners, height * 0.82);
  for (const side of sidesOf(corners)) {
    parts.at(side).box(DARK_STONE, [0.3, height * 0.18, side.lengthM], [0, height * 0.09, 0]);
    for (const along of side.lengthM > 3 ? spread(side.lengthM, 2.4) : []) {
      parts.box(STONE, [0.45, height * 0.26, 1.3], [0, height * 0.87, along]);
    }
  }
}

/**
 * @param {Parts} parts
 * @param {WorldMapOutline} structure
 */
function addTower(parts, { corners, height }) {
  const radius = radiusOf(corners);
  const deck = height * 0.7;
  addPrism(parts, STONE, corners, deck);
  for (const side of sidesOf(corners)) {
    parts.at(side).box(DARK_STONE, [0.4, 1.4, side.lengthM + 0.2], [0, 0.7, 0]);
    for (const level of [0.35, 0.7]) parts.box(GLASS, [0.2, 1.5, 0.55], [0, deck * level, 0]);
  }
  parts
    .at(centreOf(corners))
    .column(DARK_STONE, [radius * 0.9, radius * 1.15, 1.2], [0, deck - 1.2, 0])
    .column(PLASTERS[0], [radius * 1.1, radius * 1.1, height * 0.09], [0, deck, 0])
    .column(ROOFS[2], [radius * 1.4, 0, height * 0.26], [0, deck + height * 0.09, 0])
    .box(TIMBER, [0.14, 3.4, 0.14], [0, height * 1.05 + 1, 0])
    .box(0xe0483a, [2.2, 1.1, 0.08], [1.1, height * 1.05 + 2.1, 0]);
}

/**
 * @param {Parts} parts
 * @param {WorldMapOutline} structure
 */
function addWell(parts, { corners }) {
  const radius = radiusOf(corners) * 0.85;
  parts
    .at(centreOf(corners))
    .column(STONE, [radius, radius, 1], [0, 0, 0], 10)
    .column(0x3d8fc4, [radius * 0.75, radius * 0.75, 1.03], [0, 0, 0], 10);
  for (const side of [-1, 1]) parts.box(TIMBER, [0.2, 2.8, 0.2], [0, 1.4, side * radius * 0.88]);
  addRoof(parts, ROOFS[0], TIMBER, { widthM: radius * 1.2, lengthM: radius * 1.9, eavesM: 2.8, riseM: radius * 0.45 });
}

/**
 * @param {Parts} parts
 * @param {WorldMapOutline} structure
 * @param {number} variant
 */
function addHouse(parts, { corners, height }, variant) {
  const sides = sidesOf(corners);
  const [short, , , long] = [...sides].sort((a, b) => a.lengthM - b.lengthM);
  const plaster = PLASTERS[variant % PLASTERS.length];
  const eavesM = Math.max(2.5, height * 0.6);
  const riseM = Math.max(height - eavesM, short.lengthM * 0.36);
  const front = sides.reduce((a, b) => (Math.hypot(a.x, a.z) < Math.hypot(b.x, b.z) ? a : b));
  addPrism(parts, plaster, corners, eavesM);
  for (const side of sides) {
    const { lengthM } = side;
    parts
      .at(side)
      .box(DARK_STONE, [0.24, 0.6, lengthM + 0.24], [0, 0.3, 0])
      .box(TIMBER, [0.2, 0.24, lengthM], [0, eavesM - 0.12, 0]);
    parts.box(TIMBER, [0.34, eavesM, 0.34], [0, eavesM / 2, lengthM / 2]);
    spread(lengthM, 2.8).forEach((along, bay, bays) => {
      if (bay) parts.box(TIMBER, [0.14, eavesM, 0.18], [0, eavesM / 2, (along + bays[bay - 1]) / 2]);
      if (side === front && bay === bays.length >> 1) parts.box(0x7d4f2a, [0.32, 2.2, 1.3], [0, 1.1, along]);
      else
        parts
          .box(TIMBER, [0.12, 1.14, 1.14], [0, eavesM * 0.56, along])
          .box(GLASS, [0.18, 0.86, 0.86], [0, eavesM * 0.56, along]);
    });
  }
  parts.at({ ...centreOf(corners), yaw: long.yaw });
  addRoof(parts, ROOFS[variant % ROOFS.length], plaster, {
    widthM: short.lengthM,
    lengthM: long.lengthM,
    eavesM,
    riseM,
  });
  parts.box(DARK_STONE, [0.9, riseM + 0.7, 0.9], [short.lengthM * 0.2, eavesM + riseM / 2 + 0.35, long.lengthM * 0.27]);
}

/**
 * @param {Parts} parts
 * @param {WorldMapOutline} structure
 */
function addFence(parts, { corners, height }) {
  for (const side of sidesOf(corners)) {
    parts.at(side);
    for (const level of [0.4, 0.8]) parts.box(TIMBER, [0.08, 0.14, side.lengthM], [0, height * level, 0]);
    for (const along of spread(side.lengthM, 2.5)) parts.box(TIMBER, [0.18, height, 0.18], [0, height / 2, along]);
  }
}

/**
 * @param {Parts} parts
 * @param {WorldMapOutline} structure
 * @param {number} variant
 */
function addStall(parts, { corners, height }, variant) {
  const sides = sidesOf(corners);
  const [short, , , long] = [...sides].sort((a, b) => a.lengthM - b.lengthM);
  const eavesM = height * 0.85;
  addPrism(parts, 0x9c6f43, corners, height * 0.33);
  for (const side of sides) parts.at(side).box(TIMBER, [0.16, eavesM, 0.16], [0, eavesM / 2, side.lengthM / 2]);
  parts.at({ ...centreOf(corners), yaw: long.yaw });
  addRoof(parts, AWNINGS[variant % AWNINGS.length], PLASTERS[0], {
    widthM: short.lengthM,
    lengthM: long.lengthM,
    eavesM,
    riseM: height * 0.25,
  });
}

/**
 * Two slopes between gables, with the ridge along Z.
 * @param {Parts} parts
 * @param {number} colour
 * @param {number} gableColour
 * @param {{widthM: number, lengthM: number, eavesM: number, riseM: number}} size
 */
function addRoof(parts, colour, gableColour, { widthM, lengthM, eavesM, riseM }) {
  const gable = new Shape([new Vector2(-widthM / 2, 0), new Vector2(widthM / 2, 0), new Vector2(0, riseM)]);
  parts.add(
    gableColour,
    new ExtrudeGeometry(gable, { depth: lengthM, bevelEnabled: false }).translate(0, eavesM, -lengthM / 2),
  );
  const slopeM = Math.hypot(widthM / 2, riseM) + 0.7;
  for (const side of [-1, 1]) {
    const slope = new BoxGeometry(slopeM, 0.24, lengthM + 1).translate((side * slopeM) / 2, 0.06, 0);
    parts.add(colour, slope.rotateZ(-side * Math.atan2(riseM, widthM / 2)).translate(0, eavesM + riseM, 0));
  }
  parts.box(TIMBER, [0.34, 0.26, lengthM + 1.1], [0, eavesM + riseM + 0.14, 0]);
}
