// The pixels that a gesture covers. A pixel is covered when its centre is.

import { clamp, distance } from "./geometry.js";
import { emptyRows, mergeRow } from "./rows.js";

export const CLOCKWISE = 1;
export const ANTICLOCKWISE = 2;

export class Mask {
  constructor([width, height]) {
    this.width = width;
    this.rows = emptyRows(height);
  }

  addSpan(y, from, to, mark = CLOCKWISE) {
    const [left, right] = [from, to].map((x) => clamp(Math.round(x), 0, this.width));
    if (left >= right) return;
    this.rows[y] = mergeRow(this.rows[y], [left, mark, right, 0], (old, added) => added || old);
  }

  /** Calls `visit(y)` for each row of the photo whose centre lies between two heights. */
  eachRow(top, bottom, visit) {
    const end = Math.min(this.rows.length, Math.round(bottom));
    for (let y = Math.max(0, Math.round(top)); y < end; y++) visit(y);
  }

  addDisc([x, centreY], radius) {
    this.eachRow(centreY - radius, centreY + radius, (y) => {
      const half = Math.sqrt(Math.max(0, radius ** 2 - (y + 0.5 - centreY) ** 2));
      this.addSpan(y, x - half, x + half);
    });
  }

  /** What a round brush sweeps on its way to `to`. */
  addSweep(from, to, radius) {
    this.addDisc(to, radius);
    const length = distance(from, to);
    if (!length) return;
    const across = [(from[1] - to[1]) / length, (to[0] - from[0]) / length];
    const beside = ([x, y], by) => [x + by * across[0], y + by * across[1]];
    const sides = [-radius, radius];
    this.addLoop([...sides.map((by) => beside(from, by)), ...sides.map((by) => beside(to, -by))]);
  }

  /** Everything that a closed path winds around, marked with the way that it winds. */
  addLoop(points) {
    const crossings = [];
    points.forEach(([x0, y0], index) => {
      const [x1, y1] = points[(index + 1) % points.length];
      this.eachRow(Math.min(y0, y1), Math.max(y0, y1), (y) => {
        const x = x0 + ((y + 0.5 - y0) / (y1 - y0)) * (x1 - x0);
        (crossings[y] ??= []).push([x, y1 < y0 ? 1 : -1]);
      });
    });
    crossings.forEach((row, y) => {
      let winding = 0;
      row
        .sort((a, b) => a[0] - b[0])
        .forEach(([x, turn], index) => {
          winding += turn;
          if (winding)
            this.addSpan(y, x, row[index + 1][0], winding > 0 ? CLOCKWISE : ANTICLOCKWISE);
        });
    });
  }
}
