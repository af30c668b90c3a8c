// The photo: an overview, and over it a sharper picture of the part last looked at closely.

import { boxHolds, boxSize } from "./geometry.js";

const DETAIL_DELAY_MS = 350;
// How much a picture may be stretched before a sharper one is worth a trip to the server.
const TOLERATED_STRETCH = 1.4;

export class Pictures {
  overview = null;
  detail = null;

  constructor(overview, link, onChange) {
    Object.assign(this, { link, onChange });
    this.#decode("overview", overview);
  }

  /** Onto a context whose coordinates are the photo's. */
  draw(context) {
    for (const { image, box } of this.#loaded)
      context.drawImage(image, box[0], box[1], ...boxSize(box));
  }

  sharpen(viewport) {
    const build = () => {
      const box = viewport.visibleBox;
      return this.overview && !this.#isSharp(box, viewport.zoom) ? { kind: "detail", box } : null;
    };
    const onReply = (reply) => reply.error || this.#decode("detail", reply);
    this.link.ask("detail", build, onReply, { delayMs: DETAIL_DELAY_MS });
  }

  get #loaded() {
    return [this.overview, this.detail].filter(Boolean);
  }

  #isSharp(visible, zoom) {
    // The server sends no picture larger than the overview, nor finer than the photo.
    const { width, height } = this.overview.image;
    const best = Math.min(
      1,
      zoom * devicePixelRatio,
      Math.max(width, height) / Math.max(...boxSize(visible)),
    );
    return this.#loaded.some(
      ({ image, box }) =>
        boxHolds(box, visible) &&
        boxHolds(box, visible.slice(2)) &&
        (TOLERATED_STRETCH * image.width) / boxSize(box)[0] >= best,
    );
  }

  #decode(slot, { jpeg, box }) {
    const image = new Image();
    image.onload = () => {
      this[slot] = { image, box };
      this.onChange();
    };
    image.src = jpeg;
  }
}
