// Draws the photo and the labels. The work is bounded by the screen, whatever the photo's size.

import { contoursOf } from "./contours.js";
import { clamp } from "./geometry.js";
import { Pen } from "./pen.js";
import { EMPTY_ROW } from "./rows.js";

const SHARPEST_DISPLAY = 2;
const EDGE_STEP_PX = 2;
const STRIPE_GAP_PX = 9;

export class Stage {
  #tint = document.createElement("canvas");

  constructor(canvas, viewport, pictures) {
    Object.assign(this, { canvas, viewport, pictures, context: canvas.getContext("2d") });
  }

  resize([width, height]) {
    this.density = Math.min(SHARPEST_DISPLAY, devicePixelRatio);
    Object.assign(this.canvas, { width: width * this.density, height: height * this.density });
    Object.assign(this.#tint, { width, height });
    this.tintPixels = new ImageData(width, height);
  }

  drawPhoto() {
    const { context, viewport } = this;
    context.setTransform(this.density, 0, 0, this.density, 0, 0);
    context.clearRect(0, 0, ...viewport.screen);
    context.save();
    context.translate(...viewport.toScreen([0, 0]));
    context.scale(viewport.zoom, viewport.zoom);
    this.pictures.draw(context);
    context.restore();
  }

  drawStripes(polygons) {
    const { context, viewport } = this;
    const [width, height] = viewport.screen;
    const area = new Path2D();
    for (const polygon of polygons) {
      area.moveTo(...viewport.toScreen(polygon[0]));
      for (const point of polygon) area.lineTo(...viewport.toScreen(point));
    }
    context.save();
    context.clip(area, "evenodd");
    context.beginPath();
    for (let x = 0; x < width + height; x += STRIPE_GAP_PX) {
      context.moveTo(x, 0);
      context.lineTo(x - height, height);
    }
    Object.assign(context, { strokeStyle: "white", lineWidth: 1.25 }).stroke();
    context.restore();
  }

  /** Returns the pen, for the tool to draw its handles with. */
  drawLabels(rows, colours, opacity) {
    this.#fillTint(rows, colours);
    this.context.globalAlpha = opacity;
    this.context.drawImage(this.#tint, 0, 0);
    this.context.globalAlpha = 1;
    const pen = new Pen(this.context, this.viewport, getComputedStyle(this.canvas).color);
    const step = Math.ceil(EDGE_STEP_PX / this.viewport.zoom);
    for (const contour of contoursOf(rows)) {
      pen.path(
        contour.filter((_, index) => index % step === 0),
        { closed: true },
      );
    }
    return pen;
  }

  #fillTint(rows, colours) {
    const { width, height, data } = this.tintPixels;
    const pixels = new Uint32Array(data.buffer).fill(0);
    const opaque = colours.flatMap((rgb) => [...rgb, 255]);
    const words = new Uint32Array(Uint8Array.of(0, 0, 0, 0, ...opaque).buffer);
    const { zoom } = this.viewport;
    const [left, top] = this.viewport.toPhoto([0, 0]);
    for (let line = 0; line < height; line++) {
      const row = rows[Math.floor(top + (line + 0.5) / zoom)] ?? EMPTY_ROW;
      const index = (x) => line * width + clamp(Math.round((x - left) * zoom), 0, width);
      for (let i = 2; i < row.length; i += 2)
        pixels.fill(words[row[i - 1]], index(row[i - 2]), index(row[i]));
    }
    this.#tint.getContext("2d").putImageData(this.tintPixels, 0, 0);
  }
}
