// A tap relabels the connected patch of like colour, found on a coarse grid that evens out noise.

import { contoursOf } from "./contours.js";
import { boxAround, boxHolds, boxSize, clamp, distance } from "./geometry.js";
import { Mask } from "./mask.js";
import { paintTissue } from "./paint-tools.js";
import { labelAt } from "./rows.js";

const GRID_SIDE = 256;
const TAP_SLOP_PX = 12;
// Shade varies across one tissue more than hue does.
const LIGHTNESS_WEIGHT = 0.5;

export class PatchTool {
  constructor(editor) {
    this.editor = editor;
  }

  begin(tap) {
    let last = tap;
    const isTap = () => distance(tap, last) * this.editor.viewport.zoom <= TAP_SLOP_PX;
    return { move: (point) => (last = point), end: () => isTap() && this.#relabel(tap) };
  }

  #relabel(tap) {
    const { work, viewport, pictures, controls } = this.editor;
    if (!pictures.overview || !boxHolds(viewport.photoBox, tap)) return;
    const { rows } = work.tracing;
    const isConfined = controls.staysInside && labelAt(rows, ...tap) > 0;
    const woundBoxes = isConfined ? contoursOf(rows).map(boxAround) : [];
    const box = woundBoxes.find((each) => boxHolds(each, tap)) ?? viewport.visibleBox;
    const grid = new ColourGrid(pictures, box);
    const isOpen = (cell) => !isConfined || grid.corners(cell).some((at) => labelAt(rows, ...at));
    const patch = grid.flood(grid.cellAt(tap), controls.colourRange, isOpen);
    paintTissue(this.editor, grid.toMask(grid.closeGaps(patch), work.size));
  }
}

class ColourGrid {
  constructor(pictures, box) {
    this.origin = box.slice(0, 2);
    this.side = Math.ceil(Math.max(...boxSize(box)) / GRID_SIDE);
    [this.width, this.height] = boxSize(box).map((length) => Math.ceil(length / this.side));
    const canvas = Object.assign(document.createElement("canvas"), {
      width: this.width,
      height: this.height,
    });
    const context = canvas.getContext("2d", { willReadFrequently: true });
    context.imageSmoothingQuality = "high";
    context.scale(1 / this.side, 1 / this.side);
    context.translate(-box[0], -box[1]);
    pictures.draw(context);
    this.rgba = context.getImageData(0, 0, this.width, this.height).data;
  }

  cellAt(point) {
    const [column, line] = point.map((value, axis) =>
      Math.floor((value - this.origin[axis]) / this.side),
    );
    return clamp(line, 0, this.height - 1) * this.width + clamp(column, 0, this.width - 1);
  }

  topLeft(cell) {
    const place = [cell % this.width, Math.floor(cell / this.width)];
    return place.map((value, axis) => this.origin[axis] + value * this.side);
  }

  /** The cell's four corner pixels. */
  corners(cell) {
    const [x, y] = this.topLeft(cell);
    return [x, x + this.side - 1].flatMap((column) => [
      [column, y],
      [column, y + this.side - 1],
    ]);
  }

  neighbours(cell) {
    const column = cell % this.width;
    const cells = [cell - this.width, cell + this.width];
    if (column > 0) cells.push(cell - 1);
    if (column < this.width - 1) cells.push(cell + 1);
    return cells.filter((each) => each >= 0 && each < this.width * this.height);
  }

  /** Lightness, red against green, and yellow against blue. */
  colour(cell) {
    const [r, g, b] = this.rgba.subarray(4 * cell, 4 * cell + 3);
    return [(LIGHTNESS_WEIGHT * (r + g + b)) / 3, r - g, (r + g) / 2 - b];
  }

  flood(seed, range, isOpen) {
    const around = [seed, ...this.neighbours(seed)].map((cell) => this.colour(cell));
    const median = [0, 1, 2].map(
      (i) => around.map((c) => c[i]).sort((a, b) => a - b)[around.length >> 1],
    );
    const isAlike = (cell) =>
      Math.hypot(...this.colour(cell).map((value, i) => value - median[i])) <= range;
    const patch = new Set([seed]);
    for (const cell of patch) {
      for (const next of this.neighbours(cell)) {
        if (!patch.has(next) && isAlike(next) && isOpen(next)) patch.add(next);
      }
    }
    return patch;
  }

  /** Takes in the specks that glare and noise leave inside a patch. */
  closeGaps(patch) {
    const grown = new Set([...patch].flatMap((cell) => [cell, ...this.neighbours(cell)]));
    return new Set(
      [...grown].filter((cell) => this.neighbours(cell).every((next) => grown.has(next))),
    );
  }

  toMask(patch, photoSize) {
    const mask = new Mask(photoSize);
    const startsRun = (cell) => cell % this.width === 0 || !patch.has(cell - 1);
    for (const first of [...patch].filter(startsRun)) {
      let length = 1;
      while (patch.has(first + length) && !startsRun(first + length)) length++;
      const [x, y] = this.topLeft(first);
      mask.eachRow(y, y + this.side, (row) => mask.addSpan(row, x, x + length * this.side));
    }
    return mask;
  }
}
