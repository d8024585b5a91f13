import { boundsOf, centreOf } from './outlines.js';
import { KIND_COLOURS, Palette } from './palette.js';
import { Viewport } from './viewport.js';

/** @import { Population, PopulationArea, PopulationDots, PopulationGrid, WorldMap } from '../protocol/schema.js' */

const RIPPLE_MS = 1400;
const MAX_EXTRAPOLATION_S = 1.5;
const MIN_FITTED_M = 200;
const FIT_S = 0.25;
const TOOLBARS_PX = 70;
const TERRITORY_FONT = '600 14px Inter, system-ui, sans-serif';
const FONT = '600 11px Inter, system-ui, sans-serif';

/** The overview's map: territories, the world's features, everyone in it, and hand-offs. */
export class PopulationMap {
  palette = new Palette();
  /** `host`, `manager` or `kind` */
  colourBy = 'host';
  /** @type {WorldMap | undefined} */
  worldMap;

  /** @type {Population | undefined} */
  #population;
  #receivedMs = 0;
  /** @type {ReturnType<typeof boundsOf> | undefined} */
  #bounds;
  /** @type {{x: number, z: number, startMs: number}[]} */
  #ripples = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.viewport = new Viewport(canvas);
    this.viewport.pxPerM = 1;
  }

  get isEmpty() {
    return !this.#population;
  }

  /** Starts afresh, for another instance. */
  clear() {
    this.#population = undefined;
    this.#ripples = [];
    this.viewport.movedByUser = false;
  }

  /** @param {Population} population */
  setPopulation(population) {
    const nowMs = performance.now();
    const { dots, density, handOffs } = population;
    this.#population = population;
    this.#receivedMs = nowMs;
    // Replayed at the pace at which they happened.
    const fresh = handOffs.map(({ x, z, timeMs }) => ({ x, z, startMs: nowMs + timeMs - handOffs[0].timeMs }));
    this.#ripples = [...this.#ripples.filter(({ startMs }) => nowMs - startMs < RIPPLE_MS), ...fresh];
    const places = density
      ? cornersOf(density)
      : (dots?.xDm ?? []).flatMap((xDm, i) => [xDm / 10, (dots?.zDm[i] ?? 0) / 10]);
    const { structures = [], markers = [] } = this.worldMap ?? {};
    const features = [
      ...structures.flatMap(({ corners }) => corners),
      ...(places.length ? [] : markers.flatMap(({ x, z }) => [x, z])),
    ];
    const bounds = boundsOf([...places, ...features]);
    // In steps, so that the map does not breathe with every walker at its edge.
    const [down, up] = [Math.floor, Math.ceil].map(
      (round) => (/** @type {number} */ metres) => 32 * round(metres / 32),
    );
    if (bounds.minX < Infinity)
      this.#bounds = { minX: down(bounds.minX), minZ: down(bounds.minZ), maxX: up(bounds.maxX), maxZ: up(bounds.maxZ) };
  }

  /** @param {number} elapsedS */
  draw(elapsedS) {
    const { viewport } = this;
    if (!viewport.width) return;
    if (!viewport.movedByUser) this.#fit(elapsedS);
    const gridM = viewport.drawGround('#0c131c');
    const { areas = [], density, dots, roles = [] } = this.#population ?? {};
    const colours = roles.map((name) => this.palette.colourOf(name));
    for (const area of areas) this.#drawTerritory(area, roles[area.manager], colours[area.manager]);
    if (density) this.#drawDensity(density);
    viewport.drawFeatures(this.worldMap);
    if (dots) this.#drawDots(dots, colours);
    this.#drawRipples();
    this.#drawNames(gridM);
  }

  /** @param {number} elapsedS */
  #fit(elapsedS) {
    if (!this.#bounds) return;
    const { viewport } = this;
    const { minX, minZ, maxX, maxZ } = this.#bounds;
    const pxPerM = Math.min(
      (0.85 * viewport.width) / Math.max(MIN_FITTED_M, maxX - minX),
      Math.max(TOOLBARS_PX, viewport.height - 2.5 * TOOLBARS_PX) / Math.max(MIN_FITTED_M, maxZ - minZ),
    );
    const share = 1 - Math.exp(-elapsedS / FIT_S);
    viewport.pxPerM *= (pxPerM / viewport.pxPerM) ** share;
    viewport.focus.x += ((minX + maxX) / 2 - viewport.focus.x) * share;
    viewport.focus.z += ((minZ + maxZ) / 2 - viewport.focus.z) * share;
  }

  /**
   * @param {PopulationArea} area
   * @param {string} name of its world manager
   * @param {string} colour
   */
  #drawTerritory({ minX, maxX, minZ, maxZ }, name, colour) {
    const { viewport } = this;
    const { pen } = viewport;
    // Edges that are off the screen, or infinite, end just outside it.
    const [from, to] = [viewport.toPixel({ x: minX, z: minZ }), viewport.toPixel({ x: maxX, z: maxZ })].map(
      ({ x, y }) => ({
        x: Math.round(Math.max(-1, Math.min(viewport.width + 1, x))),
        y: Math.round(Math.max(-1, Math.min(viewport.height + 1, y))),
      }),
    );
    if (to.x <= from.x || to.y <= from.y) return;
    pen.fillStyle = `${colour}21`;
    pen.fillRect(from.x, from.y, to.x - from.x, to.y - from.y);
    Object.assign(pen, { strokeStyle: `${colour}b0`, lineWidth: 1 });
    pen.strokeRect(from.x + 0.5, from.y + 0.5, to.x - from.x - 1, to.y - from.y - 1);
    // In the middle of what is seen of it, since toolbars lie along the top and the bottom.
    const [top, bottom] = [Math.max(from.y, 2 * TOOLBARS_PX), Math.min(to.y, viewport.height - TOOLBARS_PX)];
    const y = (bottom - top > 14 ? top + bottom : from.y + to.y) / 2 + 5;
    Object.assign(pen, { font: TERRITORY_FONT, textAlign: 'center', fillStyle: colour });
    if (pen.measureText(name).width < to.x - from.x && to.y - from.y > 14) pen.fillText(name, (from.x + to.x) / 2, y);
  }

  /** @param {PopulationGrid} grid */
  #drawDensity(grid) {
    const { pen } = this.viewport;
    const most = grid.values.reduce((a, b) => Math.max(a, b), 1);
    this.#forEachSquare(grid, (count, x, y, width, height) => {
      const heat = Math.sqrt(count / most);
      pen.fillStyle = `hsl(${Math.round(225 - 60 * heat)} 90% ${Math.round(45 + 35 * heat)}% / ${Math.round(15 + 80 * heat)}%)`;
      pen.fillRect(x, y, width, height);
    });
  }

  /**
   * Visits the squares that are on the screen and not zero, in whole pixels so that no seams show.
   * @param {PopulationGrid} grid
   * @param {(value: number, x: number, y: number, width: number, height: number) => void} visit
   */
  #forEachSquare({ minX, minZ, squareM, columns, values }, visit) {
    const { viewport } = this;
    const corner = viewport.toPixel({ x: minX, z: minZ });
    const sidePx = squareM * viewport.pxPerM;
    values.forEach((value, i) => {
      const [left, top] = [corner.x + (i % columns) * sidePx, corner.y + Math.floor(i / columns) * sidePx];
      if (!value || left > viewport.width || top > viewport.height || left < -sidePx || top < -sidePx) return;
      const [x, y] = [Math.round(left), Math.round(top)];
      visit(value, x, y, Math.round(left + sidePx) - x, Math.round(top + sidePx) - y);
    });
  }

  /**
   * @param {PopulationDots} dots
   * @param {string[]} colours by role
   */
  #drawDots(dots, colours) {
    const { viewport } = this;
    const elapsedS = Math.min(MAX_EXTRAPOLATION_S, (performance.now() - this.#receivedMs) / 1000);
    const [leastPx, radiusM] = dots.xDm.length > 1000 ? [1.4, 1] : [2.5, 1.8];
    const radiusPx = Math.min(4, Math.max(leastPx, viewport.pxPerM * radiusM));
    const roleOf = this.colourBy === 'manager' ? dots.manager : dots.host;
    let lastColour;
    for (let i = 0; i < dots.xDm.length; i++) {
      const byKind = this.colourBy === 'kind' || dots.kind[i] === 'STRUCTURE' || !roleOf[i];
      const colour = byKind ? KIND_COLOURS[dots.kind[i]] : colours[roleOf[i]];
      if (colour !== lastColour) viewport.pen.fillStyle = lastColour = colour;
      const { x, y } = viewport.toPixel({
        x: (dots.xDm[i] + dots.vxDmPerS[i] * elapsedS) / 10,
        z: (dots.zDm[i] + dots.vzDmPerS[i] * elapsedS) / 10,
      });
      viewport.addDot(x, y, radiusPx);
    }
  }

  #drawRipples() {
    const { pen, toPixel } = this.viewport;
    pen.lineWidth = 1.5;
    for (const ripple of this.#ripples) {
      const age = (performance.now() - ripple.startMs) / RIPPLE_MS;
      if (age < 0 || age > 1) continue;
      const { x, y } = toPixel(ripple);
      pen.strokeStyle = `rgb(255 255 255 / ${Math.round(100 * (1 - age))}%)`;
      pen.beginPath();
      pen.arc(x, y, 3 + 13 * Math.sqrt(age), 0, 2 * Math.PI);
      pen.stroke();
    }
  }

  /** @param {number} gridM */
  #drawNames(gridM) {
    const { pen, toPixel, width, height, pxPerM } = this.viewport;
    Object.assign(pen, { font: FONT, textAlign: 'center', lineWidth: 3, lineJoin: 'round', strokeStyle: '#0c131c' });
    /** @type {{x: number, y: number}[]} */
    const written = [];
    const write = (/** @type {string} */ text, /** @type {{x: number, y: number}} */ { x, y }) => {
      if (written.some((other) => Math.abs(other.x - x) < 70 && Math.abs(other.y - y) < 14)) return;
      written.push({ x, y });
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    };
    pen.fillStyle = '#fff3cf';
    for (const { name, corners } of this.worldMap?.regions ?? []) {
      write(
        name.replaceAll('_', ' ').toUpperCase(),
        toPixel({ x: centreOf(corners).x, z: boundsOf(corners).minZ - 6 / pxPerM }),
      );
    }
    pen.fillStyle = '#eef3f8';
    for (const marker of this.worldMap?.markers ?? []) {
      const { x, y } = toPixel(marker);
      pen.strokeText('◆', x, y + 4);
      pen.fillText('◆', x, y + 4);
      if (!this.worldMap?.regions.some(({ name }) => name === marker.name)) write(marker.name, { x, y: y - 8 });
    }
    pen.fillRect(width - 24 - gridM * pxPerM, height - 24, gridM * pxPerM, 2);
    write(`${gridM} m`, { x: width - 24 - (gridM * pxPerM) / 2, y: height - 30 });
  }
}

/** @param {PopulationGrid} grid */
function cornersOf({ minX, minZ, squareM, columns, values }) {
  return [minX, minZ, minX + columns * squareM, minZ + (values.length / columns) * squareM];
}
