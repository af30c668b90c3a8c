// The button that saves stays in view, so a refused field may be a screen away.

let shownRefusal = null;

export default function reveal({ data: refusal, parentElement }) {
  if (refusal === shownRefusal) return;
  shownRefusal = refusal;
  const field = parentElement.closest(".stVerticalBlock");
  field.scrollIntoView({ block: "nearest" });
  // After a tap, focus would bring up the on-screen keyboard.
  if (document.activeElement.matches("button:focus-visible")) {
    field.querySelector("input, textarea, button")?.focus({ preventScroll: true });
  }
}
