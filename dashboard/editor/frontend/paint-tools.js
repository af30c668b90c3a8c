// Brush, eraser and lasso. Like every tool, each has begin(point), and perhaps open() and draw(pen).

import { Mask } from "./mask.js";
import { OUTSIDE, hasWound, paintRows } from "./rows.js";

/** The rule for painting with the chosen tissue. */
export function tissueRule({ work, controls }) {
  if (!hasWound(work.tracing.rows)) controls.staysInside = false;
  const { tissue, staysInside } = controls;
  return (label) => (staysInside && !label ? OUTSIDE : tissue);
}

/** Paints `mask` with the chosen tissue, and says why if the outline stopped all of it. */
export function paintTissue(editor, mask) {
  const { rows } = editor.work.tracing;
  if (editor.work.change({ rows: paintRows(rows, mask.rows, tissueRule(editor)) })) return;
  const touched = paintRows(mask.rows, rows, () => OUTSIDE);
  if (editor.controls.staysInside && hasWound(touched)) {
    editor.notify("To make the wound larger, turn off “Stay inside the outline”.");
  }
}

export class Brush {
  constructor(editor) {
    this.editor = editor;
  }

  rule() {
    return tissueRule(this.editor);
  }

  finish(mask) {
    paintTissue(this.editor, mask);
  }

  begin(from) {
    const { work, controls, viewport } = this.editor;
    // Under this radius, a tap between pixel centres would cover none.
    const radius = Math.max(Math.SQRT1_2, controls.brushRadius / viewport.zoom);
    const mask = new Mask(work.size);
    mask.addDisc(from, radius);
    return {
      move(to) {
        mask.addSweep(from, to, radius);
        from = to;
      },
      preview: () => paintRows(work.tracing.rows, mask.rows, this.rule()),
      end: () => this.finish(mask),
    };
  }

  draw(pen) {
    const { gestures, controls } = this.editor;
    const at = controls.isSizingBrush ? pen.viewport.centre : gestures.hover;
    if (at) pen.ring(at, controls.brushRadius);
  }
}

export class Eraser extends Brush {
  rule() {
    return () => OUTSIDE;
  }

  finish(mask) {
    const { work } = this.editor;
    work.change({ rows: paintRows(work.tracing.rows, mask.rows, this.rule()) });
  }
}

/** A stroke that gives `finish` the mask of the loop drawn. */
export function loopStroke(photoSize, from, finish) {
  const points = [from];
  return {
    move: (to) => points.push(to),
    draw: (pen) => pen.path(points, { closed: true, dashed: true }),
    end() {
      const mask = new Mask(photoSize);
      mask.addLoop(points);
      finish(mask);
    },
  };
}

export class Lasso {
  constructor(editor) {
    this.editor = editor;
  }

  begin(from) {
    return loopStroke(this.editor.work.size, from, (mask) => paintTissue(this.editor, mask));
  }
}
