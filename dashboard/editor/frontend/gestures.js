// Turns mouse, finger and pen events into strokes, pans and pinches.
// A stroke changes nothing until it ends, so one that turns out to be a pinch or a palm is dropped.

import { distance, midpoint } from "./geometry.js";

// Around a pen's last sign of life, a touch is the hand that holds it.
const PALM_MS = 500;
// For longer than that, fingers only move the photo.
const PEN_IN_HAND_MS = 30000;
const ZOOM_PER_WHEEL_PIXEL = 0.002;
const PIXELS_PER_WHEEL_LINE = 30;

export class Gestures {
  /** { move(point), end(), and perhaps cancel(), preview(), draw(pen) }, in photo pixels. */
  stroke = null;
  /** Where a mouse or pen is in the photo, or a finger that draws. */
  hover = null;
  #pointers = new Map();
  #penSeenAt = -Infinity;

  /** `begin(point)` gives a stroke, or null to pan. */
  constructor(canvas, viewport, { begin, onView, onChange }) {
    Object.assign(this, { canvas, viewport, begin, onView });
    const handlers = {
      pointerdown: this.#press,
      pointermove: this.#drag,
      pointerup: this.#lift,
      pointercancel: this.#lift,
      pointerleave: () => (this.hover = null),
      wheel: this.#wheel,
      contextmenu: (event) => event.preventDefault(),
    };
    for (const [type, handle] of Object.entries(handlers)) {
      const listener = (event) => {
        if (event.pointerType === "pen") this.#notePen(event);
        handle.call(this, event);
        onChange();
      };
      canvas.addEventListener(type, listener, { passive: false });
    }
  }

  cancel() {
    this.stroke?.cancel?.();
    this.stroke = null;
    this.#pointers.clear();
  }

  #position({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #holds(type) {
    return [...this.#pointers.values()].some((pointer) => pointer.type === type);
  }

  #notePen(event) {
    this.#penSeenAt = event.timeStamp;
    if (this.#holds("touch")) this.cancel();
  }

  #press(event) {
    const isFinger = event.pointerType === "touch";
    const sincePen = event.timeStamp - this.#penSeenAt;
    if (isFinger && (sincePen < PALM_MS || this.#holds("pen"))) return;
    if (!isFinger) this.cancel();
    this.canvas.setPointerCapture(event.pointerId);
    const at = this.#position(event);
    this.#pointers.set(event.pointerId, { at, type: event.pointerType });
    const onlyMoves =
      this.#pointers.size > 1 || event.button > 0 || (isFinger && sincePen < PEN_IN_HAND_MS);
    this.stroke?.cancel?.();
    this.stroke = onlyMoves ? null : this.begin(this.viewport.toPhoto(at));
  }

  #drag(event) {
    const at = this.#position(event);
    const pointer = this.#pointers.get(event.pointerId);
    this.hover = event.pointerType !== "touch" || this.stroke ? this.viewport.toPhoto(at) : null;
    if (!pointer) return;
    const from = pointer.at;
    pointer.at = at;
    if (this.stroke) {
      const steps = event.getCoalescedEvents?.() ?? [];
      for (const step of steps.length ? steps : [event]) {
        this.stroke.move(this.viewport.toPhoto(this.#position(step)));
      }
      return;
    }
    const other = [...this.#pointers.values()].find((each) => each !== pointer)?.at;
    if (other) {
      const spread = Math.max(1, distance(at, other)) / Math.max(1, distance(from, other));
      this.viewport.move(midpoint(from, other), midpoint(at, other), spread);
    } else {
      this.viewport.move(from, at);
    }
    this.onView();
  }

  #lift(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    const { stroke } = this;
    this.stroke = null;
    if (event.type === "pointerup") stroke?.end();
    else stroke?.cancel?.();
  }

  #wheel(event) {
    event.preventDefault();
    const at = this.#position(event);
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_WHEEL_LINE : 1);
    // A trackpad's pinch arrives as small wheel steps with Ctrl held.
    const boost = event.ctrlKey && Math.abs(pixels) < 50 ? 5 : 1;
    this.viewport.move(at, at, Math.exp(-pixels * boost * ZOOM_PER_WHEEL_PIXEL));
    this.onView();
  }
}
