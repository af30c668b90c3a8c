// Drags the wound's edge, or draws a new one for the model to fill in.

import { contoursOf } from "./contours.js";
import { distance, nearestWithin } from "./geometry.js";
import { CLOCKWISE, Mask } from "./mask.js";
import { loopStroke } from "./paint-tools.js";
import { OTHER_BED, OUTSIDE, labelAt, mergeRows, paintRows } from "./rows.js";

const EDGE_REACH_PX = 22;
const HANDLE_SPACING_PX = 64;

export class OutlineTool {
  constructor(editor) {
    this.editor = editor;
  }

  begin(from) {
    const { work, viewport } = this.editor;
    const contours = contoursOf(work.tracing.rows);
    const points = contours.flat();
    const held = points[nearestWithin(points, from, EDGE_REACH_PX / viewport.zoom)];
    if (!held) return loopStroke(work.size, from, (mask) => this.#addWound(mask));
    const contour = contours.find((each) => each.includes(held));
    return this.#dragEdge(contour, contour.indexOf(held), from);
  }

  draw(pen, rows) {
    const spacing = HANDLE_SPACING_PX / pen.viewport.zoom;
    if (this.editor.gestures.stroke) return;
    for (const contour of contoursOf(rows)) {
      const count = Math.round(contour.length / spacing);
      for (let i = 0; i < count; i++) pen.handle(contour[Math.floor((i * contour.length) / count)]);
    }
  }

  /** New wound is other wound bed until the model answers, so it never passes for a tissue. */
  #addWound(mask) {
    const { work, offers, controls } = this.editor;
    const added = mergeRows(mask.rows, work.tracing.rows, (mark, label) =>
      mark && !label ? OTHER_BED : OUTSIDE,
    );
    if (!work.change({ rows: paintRows(work.tracing.rows, added, (_, label) => label) })) return;
    if (offers.fill) work.fillTissue(added);
    else controls.staysInside = true;
  }

  #dragEdge(contour, index, from) {
    const { work, viewport } = this.editor;
    const at = (offset) => contour.at((index + offset) % contour.length);
    const tissue = tissueRightOf(work.tracing.rows, at(0), at(1));
    let to = from;

    const preview = () => {
      // A longer pull takes more of the edge along, so that it bends and makes no spike.
      const wanted = Math.max(HANDLE_SPACING_PX / viewport.zoom, 1.5 * distance(from, to));
      const reach = Math.ceil(Math.min(wanted, contour.length / 4));
      const offsets = Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach);
      const moved = offsets.map((offset) => {
        const pull = (1 + Math.cos((Math.PI * offset) / reach)) / 2;
        return at(offset).map((value, axis) => value + pull * (to[axis] - from[axis]));
      });
      // Out along the new edge and back along the old: clockwise where the wound has gained.
      const swept = new Mask(work.size);
      swept.addLoop([...moved, ...offsets.map(at).reverse()]);
      return paintRows(work.tracing.rows, swept.rows, (label, mark) =>
        mark === CLOCKWISE ? label || tissue : OUTSIDE,
      );
    };
    return { move: (point) => (to = point), preview, end: () => work.change({ rows: preview() }) };
  }
}

function tissueRightOf(rows, [x0, y0], [x1, y1]) {
  return labelAt(rows, (x0 + x1 - (y1 - y0)) / 2, (y0 + y1 + (x1 - x0)) / 2);
}
