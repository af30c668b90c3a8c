// Points from the wound toward the patient's head.

import { boxCentre, boxHolds } from "./geometry.js";
import { woundBox } from "./rows.js";

const HEAD_STEP_DEGREES = 5;
const ARROW_SHARE_OF_VIEW = 0.36;

export class HeadTool {
  #dragged = null;

  constructor(editor) {
    this.editor = editor;
  }

  begin(point) {
    const move = ([x, y]) => {
      const [fromX, fromY] = this.#pivot();
      const degrees = (Math.atan2(x - fromX, fromY - y) * 180) / Math.PI;
      this.#dragged = (Math.round(degrees / HEAD_STEP_DEGREES) * HEAD_STEP_DEGREES + 360) % 360;
    };
    const cancel = () => (this.#dragged = null);
    const end = () => {
      this.editor.work.change({ head: this.#dragged });
      cancel();
    };
    move(point);
    return { move, cancel, end };
  }

  draw(pen) {
    const degrees = this.#dragged ?? this.editor.work.tracing.head;
    const angle = ((degrees ?? 0) * Math.PI) / 180;
    const length = (ARROW_SHARE_OF_VIEW * Math.min(...pen.viewport.screen)) / pen.viewport.zoom;
    const [x, y] = this.#pivot();
    const tip = [x + length * Math.sin(angle), y - length * Math.cos(angle)];
    pen.path([[x, y], tip], { dashed: degrees === null });
    pen.handle([x, y]);
    pen.tag(tip, degrees === null ? "Head?" : "Head");
  }

  #pivot() {
    const { work, viewport } = this.editor;
    const wound = woundBox(work.tracing.rows);
    return wound && boxHolds(viewport.visibleBox, boxCentre(wound))
      ? boxCentre(wound)
      : viewport.centre;
  }
}
