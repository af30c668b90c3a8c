// A tracing is { rows, scale, head }, and is never changed in place.

import { changedRows, emptyRows, rowsFromJson, sameRow } from "./rows.js";

const UNDO_STEPS = 100;

export function tracingFromJson({ rows, scale, head_degrees }, height) {
  return { rows: rowsFromJson(rows, height), scale, head: head_degrees };
}

/** What changed since `before`, or all of it. */
export function tracingToJson({ rows, scale, head }, before = emptyRows(rows.length)) {
  return { rows: changedRows(rows, before), scale, head_degrees: head };
}

export function sameTracing(a, b) {
  return (
    a.head === b.head &&
    JSON.stringify(a.scale) === JSON.stringify(b.scale) &&
    a.rows.every((row, y) => sameRow(row, b.rows[y]))
  );
}

export class UndoHistory {
  constructor(tracing) {
    this.past = [];
    this.present = tracing;
    this.future = [];
  }

  /** False when `tracing` changes nothing. */
  add(tracing) {
    if (sameTracing(tracing, this.present)) return false;
    this.past = [...this.past, this.present].slice(-UNDO_STEPS);
    this.present = tracing;
    this.future = [];
    return true;
  }

  undo() {
    this.#step(this.past, this.future);
  }

  redo() {
    this.#step(this.future, this.past);
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(this.present);
    this.present = from.pop();
  }
}
