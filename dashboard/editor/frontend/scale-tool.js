// Points and lengths for a scale. The server makes the scale from them, or says what is wrong.

import { distance, nearestWithin } from "./geometry.js";

const POINT_REACH_PX = 26;
const TYPING_DELAY_MS = 500;
const SCALE_METHODS = {
  ruler: { points: 2, lengths: 1, missing: "Drag along the ruler, or tap two marks far apart." },
  rectangle: { points: 4, lengths: 2, missing: "Tap the rectangle’s four corners in turn." },
};

export class ScaleTool {
  method = "ruler";
  points = [];
  /** The server's objection to the entry. */
  problem = "";
  /** An entry has been begun, and is not the tracing's scale yet. */
  isUnfinished = false;
  #shown;

  constructor(editor) {
    this.editor = editor;
    this.fields = editor.controls.lengthFields;
    for (const field of this.fields)
      field.addEventListener("input", () => this.#propose(TYPING_DELAY_MS));
  }

  /** What to do next. */
  get guidance() {
    const { points, missing } = SCALE_METHODS[this.method];
    if (this.points.length < points) return missing;
    if (!this.#lengths.every((cm) => cm > 0))
      return "Type the true size in centimetres, such as 2.5.";
    return "Drag a point to adjust it. Zoom in to be exact.";
  }

  open() {
    if (this.points.length) return;
    this.editor.viewport.showPhoto();
    this.editor.viewChanged();
  }

  /** Shows the tracing's own scale, when undo or a reset has changed it. */
  follow(scale) {
    if (scale === this.#shown) return;
    this.#shown = scale;
    const isManual = Boolean(scale) && scale.method in SCALE_METHODS;
    if (isManual) this.method = scale.method;
    this.#enter(isManual ? scale.points : [], isManual ? sidesCm(scale) : []);
  }

  choose(method) {
    if (method === this.method) return;
    this.method = method;
    this.#enter([], []);
  }

  /** Drops an unfinished entry, or else the scale itself. */
  clear() {
    if (!this.isUnfinished) this.editor.work.change({ scale: null });
    this.#shown = undefined;
  }

  begin(from) {
    const { viewport } = this.editor;
    const before = this.points;
    const reach = POINT_REACH_PX / viewport.zoom;
    let index = nearestWithin(before, from, reach);
    if (index < 0 && before.length === SCALE_METHODS[this.method].points) return null;
    if (index < 0) index = before.length;
    // The point keeps its distance from the finger, which would otherwise hide it.
    const held = before[index] ?? from;
    const laysRuler = this.method === "ruler" && !before.length;
    const move = (to) => {
      if (laysRuler && distance(from, to) > reach) {
        this.points = [from, to].map((point) => viewport.intoPhoto(point));
        return;
      }
      this.points = [...before];
      this.points[index] = viewport.intoPhoto(
        held.map((value, axis) => value + to[axis] - from[axis]),
      );
    };
    move(from);
    return { move, cancel: () => (this.points = before), end: () => this.#propose(0) };
  }

  draw(pen) {
    const { scale } = this.editor.work.tracing;
    if (scale && !this.points.length) pen.path(scale.points, { closed: true, dashed: true });
    pen.path(this.points, { closed: this.points.length === SCALE_METHODS.rectangle.points });
    for (const point of this.points) pen.sight(point);
  }

  get #lengths() {
    const fields = this.fields.slice(0, SCALE_METHODS[this.method].lengths);
    return fields.map(({ value }) =>
      /^\s*\d*[.,]?\d*\s*$/.test(value) ? Number(value.replace(",", ".")) : NaN,
    );
  }

  #enter(points, lengths) {
    Object.assign(this, { points, problem: "", isUnfinished: false });
    this.fields.forEach((field, index) => (field.value = lengths[index] ?? ""));
  }

  #request() {
    const isComplete =
      this.points.length === SCALE_METHODS[this.method].points &&
      this.#lengths.every((cm) => cm > 0);
    return isComplete ? { kind: "scale", points: this.points, lengths_cm: this.#lengths } : null;
  }

  #propose(delayMs) {
    Object.assign(this, { problem: "", isUnfinished: true });
    const asked = JSON.stringify(this.#request());
    const onReply = ({ error, scale }) => {
      if (!this.isUnfinished || asked !== JSON.stringify(this.#request())) return;
      Object.assign(this, { problem: error ?? "", isUnfinished: Boolean(error) });
      if (error) return;
      this.editor.work.change({ scale });
      this.#shown = this.editor.work.tracing.scale;
    };
    this.editor.link.ask("scale", () => JSON.parse(asked), onReply, { delayMs });
  }
}

/** The lengths that were typed for a scale. */
function sidesCm({ homography, points, method }) {
  const cm = points.map(([x, y]) => {
    const [u, v, w] = homography.map(([a, b, c]) => a * x + b * y + c);
    return [u / w, v / w];
  });
  const sides = cm.slice(0, SCALE_METHODS[method].lengths);
  return sides.map((point, index) => Number(distance(point, cm[index + 1]).toFixed(2)));
}
