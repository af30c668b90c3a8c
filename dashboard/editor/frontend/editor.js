// One open editor: it joins the work, the view, the tools and the controls.

import { Controls } from "./controls.js";
import { Gestures } from "./gestures.js";
import { HeadTool } from "./head-tool.js";
import { OutlineTool } from "./outline-tool.js";
import { Brush, Eraser, Lasso } from "./paint-tools.js";
import { PatchTool } from "./patch-tool.js";
import { Pictures } from "./pictures.js";
import { showState } from "./readout.js";
import { emptyRows, hasWound, woundBox } from "./rows.js";
import { ScaleTool } from "./scale-tool.js";
import { Stage } from "./stage.js";
import { Viewport } from "./viewport.js";
import { Work } from "./work.js";

const ZOOM_STEP = 1.5;
const TISSUE_TOOLS = ["brush", "lasso", "patch"];

export class Editor {
  notice = "";
  #frame = null;
  #tissueTool = "brush";

  constructor(root, target, contents, link, offers) {
    Object.assign(this, { root, link, offers, doubtful: contents.doubtful });
    // Removed and not hidden, since a key would still press a hidden button.
    for (const [offer, isMade] of Object.entries(offers)) {
      const unwanted = root.querySelectorAll(`[data-${isMade ? "without" : "with"}="${offer}"]`);
      unwanted.forEach((element) => element.remove());
    }
    if (!offers.measures) root.querySelector(".sizes").style.display = "none";
    if (!this.doubtful.length) root.querySelector(".doubt").style.display = "none";
    const canvas = root.querySelector("canvas");
    const onChange = () => this.refresh();
    const onView = () => this.viewChanged();
    this.work = new Work(target, contents, link, {
      onChange,
      onProblem: (text) => this.notify(text),
    });
    this.viewport = new Viewport(contents.size);
    this.pictures = new Pictures(contents.overview, link, onView);
    this.stage = new Stage(canvas, this.viewport, this.pictures);
    this.controls = new Controls(root, this.#actions(), onChange);
    this.gestures = new Gestures(canvas, this.viewport, {
      begin: (at) => this.#begin(at),
      onView,
      onChange,
    });
    this.tools = {
      brush: new Brush(this),
      lasso: new Lasso(this),
      patch: new PatchTool(this),
      eraser: new Eraser(this),
      outline: new OutlineTool(this),
      scale: new ScaleTool(this),
      head: new HeadTool(this),
      move: { begin: () => null },
    };
    if (!hasWound(this.work.tracing.rows)) {
      this.controls.tool = "outline";
      this.controls.staysInside = false;
    }
    if (this.work.wasRestored)
      this.notice = "Your unsaved work is back. Undo shows what was saved.";
    root.addEventListener("click", ({ target }) => target !== canvas && this.notify(""), {
      capture: true,
    });
    new ResizeObserver(() => this.#resize([canvas.clientWidth, canvas.clientHeight])).observe(
      canvas,
    );
  }

  setColours(colours) {
    this.colours = colours;
    this.root.querySelectorAll(".swatch").forEach((swatch, index) => {
      swatch.style.background = `rgb(${colours[index].join(" ")})`;
    });
  }

  notify(text) {
    this.notice = text;
    this.refresh();
  }

  viewChanged() {
    this.pictures.sharpen(this.viewport);
    this.refresh();
  }

  refresh() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      this.#render();
    });
  }

  #render() {
    const { stage, controls, gestures, work, viewport } = this;
    if (!stage.density) return;
    const rows = gestures.stroke?.preview?.() ?? work.tracing.rows;
    this.tools.scale.follow(work.tracing.scale);
    showState(this, rows);
    // Where the photo lies on the canvas, for whatever drives the page from outside.
    stage.canvas.dataset.view = JSON.stringify([...viewport.toScreen([0, 0]), viewport.zoom]);
    stage.drawPhoto();
    if (controls.isPeeking) return;
    if (controls.showsDoubt) stage.drawStripes(this.doubtful);
    const pen = stage.drawLabels(rows, this.colours, controls.opacity);
    this.tools[controls.tool].draw?.(pen, rows);
    gestures.stroke?.draw?.(pen);
  }

  #resize(screen) {
    if (!screen.every(Boolean)) return;
    const isOpening = !this.stage.density;
    this.stage.resize(screen);
    this.viewport.resize(screen);
    if (isOpening) this.viewport.showWound(woundBox(this.work.tracing.rows));
    this.pictures.sharpen(this.viewport);
    this.#render();
  }

  #begin(point) {
    this.notice = "";
    this.root.focus({ preventScroll: true });
    return this.controls.isSpaceHeld ? null : this.tools[this.controls.tool].begin(point);
  }

  #chooseTool(name) {
    this.gestures.cancel();
    if (TISSUE_TOOLS.includes(name)) this.#tissueTool = name;
    if (name === this.controls.tool) return;
    this.controls.tool = name;
    this.tools[name].open?.();
  }

  #save() {
    this.link.hurry("scale");
    this.work.save(() => {
      if (!this.tools.scale.isUnfinished) return true;
      this.#chooseTool("scale");
      this.notify("Not saved yet. Finish the scale, or clear its points.");
      return false;
    });
  }

  #actions() {
    const { work, viewport } = this;
    const changingView = (change) => (value) => {
      change(value);
      this.viewChanged();
    };
    return {
      tool: (name) => this.#chooseTool(name),
      tissue: (label) => {
        this.controls.tissue = Number(label);
        this.#chooseTool(this.#tissueTool);
      },
      cancel: () => this.gestures.cancel(),
      undo: () => work.undo(),
      redo: () => work.redo(),
      save: () => this.#save(),
      zoom: changingView((steps) => viewport.zoomBy(ZOOM_STEP ** Number(steps))),
      showWound: changingView(() => viewport.showWound(woundBox(work.tracing.rows))),
      showPhoto: changingView(() => viewport.showPhoto()),
      scaleMethod: (method) => this.tools.scale.choose(method),
      clearScale: () => this.tools.scale.clear(),
      head: (degrees) => work.change({ head: Number(degrees) }),
      fill: () => work.fillTissue(work.tracing.rows),
      // A scale or a direction that only the person could give is not the model's to take away.
      reset: () =>
        work.change({ rows: work.model.rows, scale: work.model.scale ?? work.tracing.scale }),
      clear: () => {
        work.change({ rows: emptyRows(work.size[1]) });
        this.#chooseTool("outline");
      },
    };
  }
}
