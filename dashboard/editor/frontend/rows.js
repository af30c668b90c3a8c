// Labels at the photo's own resolution, one array a row: [x0, label0, x1, label1, ..., 0].
// Rows are never changed in place, so an undo step shares every row that it did not touch.

export const OUTSIDE = 0;
export const OTHER_BED = 4;
export const EMPTY_ROW = Object.freeze([]);

export function emptyRows(height) {
  return new Array(height).fill(EMPTY_ROW);
}

export function rowsFromJson(byY, height) {
  return Array.from({ length: height }, (_, y) => byY[y] ?? EMPTY_ROW);
}

export function sameRow(a, b) {
  return a === b || (a.length === b.length && a.every((value, i) => value === b[i]));
}

/** The rows that differ from `before`, in the form that the server reads. */
export function changedRows(rows, before) {
  const byY = {};
  rows.forEach((row, y) => {
    if (!sameRow(row, before[y])) byY[y] = row;
  });
  return byY;
}

export function labelAt(rows, x, y) {
  const row = rows[Math.floor(y)] ?? EMPTY_ROW;
  let label = OUTSIDE;
  for (let i = 0; i < row.length && row[i] <= x; i += 2) label = row[i + 1];
  return label;
}

export function hasWound(rows) {
  return rows.some((row) => row.length);
}

/** A row whose every pixel is `rule(label in a, label in b)`. `rule(0, 0)` must be 0. */
export function mergeRow(a, b, rule) {
  const merged = [];
  let [i, j, inA, inB, last] = [0, 0, OUTSIDE, OUTSIDE, OUTSIDE];
  while (i < a.length || j < b.length) {
    const x = Math.min(a[i] ?? Infinity, b[j] ?? Infinity);
    if (a[i] === x) [inA, i] = [a[i + 1], i + 2];
    if (b[j] === x) [inB, j] = [b[j + 1], j + 2];
    const label = rule(inA, inB);
    if (label !== last) merged.push(x, (last = label));
  }
  return merged;
}

export function mergeRows(rows, others, rule) {
  return rows.map((row, y) => mergeRow(row, others[y], rule));
}

/** `rows`, with `rule(label, mark)` wherever `mask` is not 0. */
export function paintRows(rows, mask, rule) {
  const masked = (label, mark) => (mark ? rule(label, mark) : label);
  return rows.map((row, y) => (mask[y].length ? mergeRow(row, mask[y], masked) : row));
}

/** Pixels of granulation, slough, eschar and other wound bed. */
export function countTissues(rows) {
  const counts = [0, 0, 0, 0, 0];
  for (const row of rows) {
    for (let i = 2; i < row.length; i += 2) counts[row[i - 1]] += row[i] - row[i - 2];
  }
  return counts.slice(1);
}

/** [left, top, right, bottom] around every wound, or null. */
export function woundBox(rows) {
  let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
  rows.forEach((row, y) => {
    if (!row.length) return;
    [left, right] = [Math.min(left, row[0]), Math.max(right, row.at(-2))];
    [top, bottom] = [Math.min(top, y), y + 1];
  });
  return bottom ? [left, top, right, bottom] : null;
}
