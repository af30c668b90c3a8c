// The edges of the wounds, along the sides of their pixels.

import { labelAt } from "./rows.js";

const contourCache = new WeakMap();

/** Closed paths of pixel corners, each with the wound on its right. */
export function contoursOf(rows) {
  if (!contourCache.has(rows)) contourCache.set(rows, traceContours(rows));
  return contourCache.get(rows);
}

function traceContours(rows) {
  const contours = [];
  const climbed = new Set();
  const nameOf = (x, y) => x * (rows.length + 1) + y;
  const inWound = (x, y) => labelAt(rows, x, y) > 0;

  // Every contour climbs the left side of some stretch of wound.
  const follow = (startX, startY) => {
    const points = [];
    let [x, y, dx, dy] = [startX, startY, 0, -1];
    do {
      if (dy < 0) climbed.add(nameOf(x, y));
      points.push([x, y]);
      x += dx;
      y += dy;
      if (inWound(x + (dx + dy) / 2, y + (dy - dx) / 2)) [dx, dy] = [dy, -dx];
      else if (!inWound(x + (dx - dy) / 2, y + (dy + dx) / 2)) [dx, dy] = [-dy, dx];
    } while (x !== startX || y !== startY || dy >= 0);
    return points;
  };

  rows.forEach((row, y) => {
    for (let i = 0; i < row.length; i += 2) {
      const entersWound = i === 0 || !row[i - 1];
      if (entersWound && !climbed.has(nameOf(row[i], y + 1))) contours.push(follow(row[i], y + 1));
    }
  });
  return contours;
}
