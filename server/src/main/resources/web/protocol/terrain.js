// The heights of a world's ground. The arithmetic matches the server's.

/** @import { MapTile, WorldMapTerrain } from './schema.js' */
/** @typedef {{x: number, z: number}} Place */

const TILE_CELLS = 128;
const MAX_SAMPLE = 65535;

/** A height map, of which only some tiles may be known. Elsewhere it is as low as can be. */
export class Terrain {
  /** @type {({samples: DataView, columns: number} | undefined)[]} row after row */
  #tiles = [];
  #last;
  #tilesPerRow;

  /**
   * @param {WorldMapTerrain} description
   * @param {MapTile[]} tiles
   */
  constructor(description, tiles) {
    this.description = description;
    this.isFlat = !description.samples;
    this.#last = Math.max(1, description.samples - 1);
    this.#tilesPerRow = Math.ceil(this.#last / TILE_CELLS);
    this.cellM = this.isFlat ? 1 : description.size / this.#last;
    /** The most that ground may rise in a metre and still be walked on. */
    this.maxSlope = this.isFlat
      ? 1
      : (Math.sqrt(description.steepAbove) * description.height) / MAX_SAMPLE / this.cellM;
    /** From the origin to the edge. */
    this.halfM = (this.cellM * this.#last) / 2;
    for (const { firstColumn, firstRow, columns, samples } of tiles) {
      const view = new DataView(samples.buffer, samples.byteOffset, samples.byteLength);
      this.#tiles[(firstRow * this.#tilesPerRow + firstColumn) / TILE_CELLS] = { samples: view, columns };
    }
  }

  /**
   * @param {number} x
   * @param {number} z
   */
  heightAt(x, z) {
    const { base, height } = this.description;
    const u = this.#inCells(x);
    const v = this.#inCells(z);
    const column = Math.floor(u);
    const row = Math.floor(v);
    const near = mix(this.#sample(column, row), this.#sample(column + 1, row), u - column);
    const far = mix(this.#sample(column, row + 1), this.#sample(column + 1, row + 1), u - column);
    return base + (mix(near, far, v - row) * height) / MAX_SAMPLE;
  }

  /** @param {Place} place */
  isSteepAt({ x, z }) {
    return this.#isSteep(Math.floor(this.#inCells(x)), Math.floor(this.#inCells(z)));
  }

  /**
   * Where a way first leads into ground that is too steep. Whoever stands on such ground can walk out.
   * @param {Place} from
   * @param {Place} direction a unit vector
   * @param {number} withinM
   * @returns {{distanceM: number, along?: Place}} how far the way is free, and how the edge there runs
   */
  ahead(from, direction, withinM) {
    const [u, v] = [this.#inCells(from.x), this.#inCells(from.z)];
    let [column, row] = [Math.floor(u), Math.floor(v)];
    const toEdgeM = (/** @type {number} */ cell, /** @type {number} */ start, /** @type {number} */ share) =>
      share ? ((cell + Number(share > 0) - start) * this.cellM) / share : Infinity;
    for (let wasSteep = this.#isSteep(column, row); !this.isFlat;) {
      const [atColumnM, atRowM] = [toEdgeM(column, u, direction.x), toEdgeM(row, v, direction.z)];
      const distanceM = Math.min(atColumnM, atRowM);
      if (!(distanceM <= withinM)) break;
      if (atColumnM <= atRowM) column += Math.sign(direction.x);
      else row += Math.sign(direction.z);
      const steep = this.#isSteep(column, row);
      if (steep && !wasSteep) return { distanceM, along: atColumnM <= atRowM ? { x: 0, z: 1 } : { x: 1, z: 0 } };
      wasSteep = steep;
    }
    return { distanceM: Infinity };
  }

  /** @param {number} metres */
  #inCells(metres) {
    return (metres + this.halfM) / this.cellM;
  }

  /**
   * @param {number} column of the cell's first sample
   * @param {number} row
   */
  #isSteep(column, row) {
    const [a, b] = [this.#sample(column, row), this.#sample(column + 1, row)];
    const [c, d] = [this.#sample(column, row + 1), this.#sample(column + 1, row + 1)];
    const alongX = Math.max(Math.abs(b - a), Math.abs(d - c));
    const alongZ = Math.max(Math.abs(c - a), Math.abs(d - b));
    return alongX ** 2 + alongZ ** 2 > this.description.steepAbove;
  }

  /**
   * @param {number} anyColumn
   * @param {number} anyRow
   */
  #sample(anyColumn, anyRow) {
    const column = Math.max(0, Math.min(this.#last, anyColumn));
    const row = Math.max(0, Math.min(this.#last, anyRow));
    const across = Math.min(this.#tilesPerRow - 1, Math.floor(column / TILE_CELLS));
    const down = Math.min(this.#tilesPerRow - 1, Math.floor(row / TILE_CELLS));
    const tile = this.#tiles[down * this.#tilesPerRow + across];
    if (!tile) return 0;
    return tile.samples.getUint16(2 * ((row - down * TILE_CELLS) * tile.columns + column - across * TILE_CELLS), true);
  }
}

/** @type {(from: number, to: number, share: number) => number} */
const mix = (from, to, share) => from + (to - from) * share;
