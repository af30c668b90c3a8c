// Which part of the photo the canvas shows. Screen positions are CSS pixels from its top left.

import { boxCentre, boxSize, clamp } from "./geometry.js";

const LARGEST_ZOOM = 24;
const WOUND_SHARE_OF_VIEW = 0.7;
// Any closer, and a tiny ulcer would open as a blur with nothing around it.
const CLOSEST_OPENING_PIXELS = 120;

export class Viewport {
  screen = [1, 1];
  /** Screen pixels for each pixel of the photo. */
  zoom = 1;

  constructor(photoSize) {
    this.photoBox = [0, 0, ...photoSize];
    this.centre = boxCentre(this.photoBox);
  }

  toPhoto(point) {
    return point.map(
      (value, axis) => this.centre[axis] + (value - this.screen[axis] / 2) / this.zoom,
    );
  }

  toScreen(point) {
    return point.map(
      (value, axis) => this.screen[axis] / 2 + (value - this.centre[axis]) * this.zoom,
    );
  }

  intoPhoto(point) {
    return point.map((value, axis) => clamp(value, 0, this.photoBox[2 + axis]));
  }

  get visibleBox() {
    const [from, to] = [[0, 0], this.screen].map((corner) => this.intoPhoto(this.toPhoto(corner)));
    return [...from.map(Math.floor), ...to.map(Math.ceil)];
  }

  showPhoto() {
    this.centre = boxCentre(this.photoBox);
    this.zoom = this.#zoomToFit(boxSize(this.photoBox));
  }

  showWound(box) {
    this.showPhoto();
    if (!box) return;
    const size = boxSize(box).map((side) =>
      Math.max(side / WOUND_SHARE_OF_VIEW, CLOSEST_OPENING_PIXELS),
    );
    this.centre = boxCentre(box);
    this.zoom = Math.max(this.zoom, this.#zoomToFit(size));
  }

  /** Zooms by `factor`, and carries the place that was at `from` on the screen over to `to`. */
  move(from, to, factor = 1) {
    const held = this.toPhoto(from);
    const smallest = this.#zoomToFit(boxSize(this.photoBox)) / 1.25;
    this.zoom = clamp(this.zoom * factor, smallest, Math.max(smallest, LARGEST_ZOOM));
    const landed = this.toPhoto(to);
    this.centre = this.intoPhoto(
      this.centre.map((value, axis) => value + held[axis] - landed[axis]),
    );
  }

  zoomBy(factor) {
    const middle = this.toScreen(this.centre);
    this.move(middle, middle, factor);
  }

  /** Keeps about the same part in view, as when a tablet is turned. */
  resize(screen) {
    this.zoom *= Math.min(...screen) / Math.min(...this.screen);
    this.screen = screen;
  }

  #zoomToFit([width, height]) {
    return Math.min(this.screen[0] / width, this.screen[1] / height);
  }
}
