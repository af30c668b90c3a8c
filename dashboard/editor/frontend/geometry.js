// Points are [x, y] and boxes are [left, top, right, bottom], as in core.geometry.

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const midpoint = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
export const boxSize = ([left, top, right, bottom]) => [right - left, bottom - top];
export const boxCentre = (box) => midpoint(box, box.slice(2));

export function boxHolds([left, top, right, bottom], [x, y]) {
  return left <= x && x <= right && top <= y && y <= bottom;
}

export function boxAround(points) {
  return points.reduce(
    ([left, top, right, bottom], [x, y]) => [
      Math.min(left, x),
      Math.min(top, y),
      Math.max(right, x),
      Math.max(bottom, y),
    ],
    [Infinity, Infinity, -Infinity, -Infinity],
  );
}

/** The index of the point nearest to `to`, or -1 when none is within `reach`. */
export function nearestWithin(points, to, reach) {
  let nearest = -1;
  points.forEach((point, index) => {
    const away = distance(point, to);
    if (away <= reach) [nearest, reach] = [index, away];
  });
  return nearest;
}
