// Puts the editor's state into words and figures.

import { countTissues, hasWound } from "./rows.js";

const SCALE_SOURCES = {
  card: "Scale from the marker card",
  square: "Scale from the square marker",
  ruler: "Scale from a ruler",
  rectangle: "Scale from four corners",
};

/** As core.proportions.Shares: three that sum to 100, and other wound bed out of the whole bed. */
function sharesOf([granulation, slough, eschar, other]) {
  const three = granulation + slough + eschar;
  const percent = (part, whole) => (whole ? (100 * part) / whole : null);
  return [
    ...[granulation, slough, eschar].map((part) => percent(part, three)),
    percent(other, three + other),
  ];
}

/** As core.wording.percent, which rounds a half to the even number. */
function percentText(percent) {
  if (percent === null) return "–";
  if (percent > 0 && percent <= 0.5) return "<1%";
  if (percent >= 99.5 && percent < 100) return ">99%";
  return `${Math.round(percent) - (percent % 2 === 0.5 ? 1 : 0)}%`;
}

function sizeTexts({ tracing, confirmed: { sizes }, isConfirmed }) {
  if (!hasWound(tracing.rows)) return ["No wound drawn", "Draw round it with Outline"];
  if (!tracing.scale) return ["No scale", "Use Scale to get sizes"];
  if (!sizes) return ["–", isConfirmed ? "The scale does not fit this wound" : ""];
  return [
    sizes.area,
    `${sizes.spans}, ${tracing.head === null ? "head not set" : "length × width"}`,
  ];
}

function statusText({ work, link }) {
  if (link.isLate) return "Waiting for the server. Your work is kept.";
  if (link.isPending("save")) return "Saving…";
  if (work.fillsPending) return "The model is filling in…";
  if (work.isUnsaved) return work.isConfirmed ? "Not saved. Draft kept." : "Not saved";
  return work.isAccepted ? "Saved" : "No changes";
}

/** `rows` are the labels on the canvas, with the stroke in progress. */
export function showState(editor, rows) {
  const { root, work, controls, tools } = editor;
  const setText = (selector, text) => {
    const element = root.querySelector(selector);
    // Screen readers announce every write.
    if (element.textContent !== text) element.textContent = text;
  };
  const mark = (action, attribute, isOn) => {
    for (const button of root.querySelectorAll(`[data-action="${action}"]`)) {
      button.setAttribute(attribute, isOn(button.dataset.value));
    }
  };
  const counts = countTissues(rows);
  sharesOf(counts).forEach((percent, index) =>
    setText(`[data-share="${index + 1}"]`, percentText(percent)),
  );
  const [area, spans] = sizeTexts(work);
  setText(".area", area);
  setText(".spans", spans);
  root
    .querySelector(".sizes")
    .setAttribute("aria-busy", !work.isConfirmed || rows !== work.tracing.rows);
  setText(".status", statusText(editor));
  setText(".notice", editor.notice);
  setText(".scale-source", SCALE_SOURCES[work.tracing.scale?.method] ?? "No scale");
  setText(".scale-guidance", tools.scale.guidance);
  setText(".scale-problem", tools.scale.problem);
  setText(".scale-clear", tools.scale.isUnfinished ? "Clear points" : "Remove scale");

  const modes = [controls.tool, `${controls.tool}-${tools.scale.method}`];
  for (const element of root.querySelectorAll("[data-for]")) {
    element.hidden = !element.dataset.for.split(" ").some((mode) => modes.includes(mode));
  }
  root.dataset.tool = controls.isSpaceHeld ? "move" : controls.tool;
  mark("tool", "aria-pressed", (tool) => tool === controls.tool);
  mark("tissue", "aria-pressed", (tissue) => Number(tissue) === controls.tissue);
  mark("scaleMethod", "aria-pressed", (method) => method === tools.scale.method);
  mark("head", "aria-pressed", (degrees) => Number(degrees) === work.tracing.head);
  mark("undo", "aria-disabled", () => !work.history.past.length);
  mark("redo", "aria-disabled", () => !work.history.future.length);
  mark("fill", "aria-disabled", () => work.fillsPending > 0 || !counts.some(Boolean));
  mark("clearScale", "aria-disabled", () => !tools.scale.isUnfinished && !work.tracing.scale);
  mark("save", "aria-disabled", () => work.isAccepted);
}
