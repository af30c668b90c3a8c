// The tracing being edited, its history, and keeping the server up with it.

import { mergeRows, paintRows, rowsFromJson } from "./rows.js";
import { UndoHistory, sameTracing, tracingFromJson, tracingToJson } from "./tracing.js";
import { Unsent } from "./unsent.js";

const DRAFT_DELAY_MS = 600;
// Asking again would start the model over.
const FILL_PATIENCE_MS = 20000;

export class Work {
  /** The latest tracing that the server is known to hold, and its sizes. */
  confirmed = null;
  /** The tracing last handed to the page with Save, and the start that it replaces. */
  submitted = null;
  fillsPending = 0;

  constructor(target, contents, link, { onChange, onProblem }) {
    Object.assign(this, { link, onChange, onProblem, unsent: new Unsent(target) });
    this.size = contents.size;
    this.#read(contents);
    this.history = new UndoHistory(this.start);
    const unsaved = this.unsent.read() ?? contents.draft;
    this.wasRestored = Boolean(unsaved) && this.history.add(tracingFromJson(unsaved, this.size[1]));
    // Which of the start and restored work the server holds is not known, so neither counts.
    this.#confirm(this.wasRestored ? { ...this.start } : this.start, contents.sizes);
    if (this.wasRestored) this.#sendDraft();
  }

  get tracing() {
    return this.history.present;
  }

  get isUnsaved() {
    return !sameTracing(this.tracing, this.start);
  }

  get isConfirmed() {
    return this.confirmed.tracing === this.tracing;
  }

  /** Save was pressed, and the page has taken the result as its start. */
  get isAccepted() {
    const { tracing, start } = this.submitted ?? {};
    return tracing === this.tracing && start !== this.start && !this.isUnsaved;
  }

  /** The page has a new saved tracing. It takes the canvas only if no work would be lost. */
  restart(contents) {
    if (contents.fingerprint === this.fingerprint) return;
    const wasUnsaved = this.isUnsaved;
    this.#read(contents);
    if (wasUnsaved && this.isUnsaved) return;
    this.history.add(this.start);
    this.#confirm(this.tracing, contents.sizes);
  }

  /** False when nothing changed. */
  change(parts) {
    const changed = this.history.add({ ...this.tracing, ...parts });
    if (changed) this.#changed();
    return changed;
  }

  undo() {
    this.history.undo();
    this.#changed();
  }

  redo() {
    this.history.redo();
    this.#changed();
  }

  /** Lets the model label the pixels of `wanted`, except those repainted while it works. */
  fillTissue(wanted) {
    const asked = this.tracing;
    this.fillsPending += 1;
    const onReply = ({ error, rows }) => {
      this.fillsPending -= 1;
      if (error) return this.onProblem(error);
      const untouched = mergeRows(this.tracing.rows, wanted, (now, then) => +(now && now === then));
      const filled = rowsFromJson(rows, this.size[1]);
      const mask = mergeRows(untouched, filled, (open, label) => open && label);
      this.change({ rows: paintRows(this.tracing.rows, mask, (_, label) => label) });
    };
    this.link.ask(Symbol(), () => this.#submission("fill", asked), onReply, {
      patienceMs: FILL_PATIENCE_MS,
    });
  }

  /** `isReady()` is asked when earlier requests have been answered. */
  save(isReady) {
    if (this.link.isPending("save")) return;
    this.#submit("save", 0, () => {
      if (this.isAccepted || !isReady()) return false;
      this.submitted = { tracing: this.tracing, start: this.start };
      return true;
    });
  }

  #read(contents) {
    this.fingerprint = contents.fingerprint;
    this.start = tracingFromJson(contents.start, this.size[1]);
    this.model = tracingFromJson(contents.model, this.size[1]);
  }

  #confirm(tracing, sizes) {
    this.confirmed = { tracing, sizes };
    if (this.isConfirmed) this.unsent.forget();
  }

  #changed() {
    if (this.isConfirmed) this.unsent.forget();
    else this.unsent.keep(tracingToJson(this.tracing));
    this.#sendDraft();
    this.onChange();
  }

  #sendDraft() {
    // The first change goes at once, so that leaving right after it cannot hide the correction.
    const delayMs = this.confirmed.tracing === this.start ? 0 : DRAFT_DELAY_MS;
    // A draft that followed the save of the same tracing would outlive it.
    this.#submit("draft", delayMs, () => !this.isConfirmed);
  }

  #submit(kind, delayMs, shouldSend) {
    let tracing;
    const build = () => {
      tracing = this.tracing;
      return shouldSend() ? this.#submission(kind, tracing) : null;
    };
    const onReply = ({ error, sizes }) =>
      error ? this.onProblem(error) : this.#confirm(tracing, sizes);
    this.link.ask(kind, build, onReply, { delayMs });
  }

  #submission(kind, tracing) {
    return { kind, start: this.fingerprint, edit: tracingToJson(tracing, this.start.rows) };
  }
}
