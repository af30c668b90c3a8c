// The buttons, sliders and keys. A button says in the markup what it does and which key presses it.

const BRUSH_STEP = 1.25;
const DOUBLE_PRESS_MS = 700;

export class Controls {
  tool = "brush";
  tissue = 1;
  isPeeking = false;
  isSizingBrush = false;
  isSpaceHeld = false;
  #lastPress = null;

  /** `actions` are by the buttons' data-action, and get their data-value. */
  constructor(root, actions, onChange) {
    this.root = root;
    this.lengthFields = [this.#input("first-length"), this.#input("second-length")];
    const listen = (element, types, handle) => {
      for (const type of types.split(" ")) {
        element.addEventListener(type, (event) => {
          handle(event);
          onChange();
        });
      }
    };
    listen(root, "click", ({ target, timeStamp }) => {
      const button = target.closest("button[data-action]");
      const isDouble =
        button === this.#lastPress?.button &&
        timeStamp - this.#lastPress.timeStamp < DOUBLE_PRESS_MS;
      this.#lastPress = { button, timeStamp };
      if (!button || button.getAttribute("aria-disabled") === "true") return;
      if (isDouble && "once" in button.dataset) return;
      actions[button.dataset.action](button.dataset.value);
    });
    listen(root, "input", ({ target }) => (this.isSizingBrush = target.name === "brush-size"));
    listen(root, "change", () => (this.isSizingBrush = false));
    listen(root, "keydown keyup", (event) => this.#key(event, actions));
    listen(root, "focusout", () => (this.isSpaceHeld = false));

    const peek = root.querySelector(".peek");
    listen(peek, "pointerdown", () => (this.isPeeking = true));
    listen(peek, "pointerup pointerleave pointercancel", () => (this.isPeeking = false));
    listen(peek, "contextmenu", (event) => event.preventDefault());
    for (const button of root.querySelectorAll("[aria-keyshortcuts]")) {
      const name = button.getAttribute("aria-label") ?? button.querySelector("span").textContent;
      button.title = `${name} (${button.getAttribute("aria-keyshortcuts").split(" ")[0]})`;
    }
  }

  get brushRadius() {
    return this.#input("brush-size").valueAsNumber / 2;
  }

  get colourRange() {
    return this.#input("colour-range").valueAsNumber;
  }

  get opacity() {
    return this.#input("opacity").valueAsNumber / 100;
  }

  get showsDoubt() {
    return this.#input("doubt").checked;
  }

  get staysInside() {
    return this.#input("stay-inside").checked;
  }

  set staysInside(isOn) {
    this.#input("stay-inside").checked = isOn;
  }

  #input(name) {
    return this.root.querySelector(`input[name="${name}"]`);
  }

  #key(event, actions) {
    // Streamlit has single-letter shortcuts of its own, and cannot see that a field here has focus.
    event.stopPropagation();
    if (event.target.type === "text" || event.altKey) return;
    const isDown = event.type === "keydown";
    const chord = chordOf(event);
    const isOnControl = event.target !== this.root && event.target.matches(":focus-visible");
    if (chord === "P" || (chord === " " && event.target.matches(".peek"))) this.isPeeking = isDown;
    else if (chord === " " && !isOnControl) this.isSpaceHeld = isDown;
    else if (!isDown) return;
    else if (chord === "[" || chord === "]")
      this.#resizeBrush(chord === "]" ? BRUSH_STEP : 1 / BRUSH_STEP);
    else if (chord === "ESCAPE") actions.cancel();
    else if (!this.#press(chord)) return;
    event.preventDefault();
  }

  #resizeBrush(factor) {
    this.#input("brush-size").value = 2 * this.brushRadius * factor;
  }

  #press(chord) {
    const button = [...this.root.querySelectorAll("button[data-action][aria-keyshortcuts]")].find(
      (each) => each.getAttribute("aria-keyshortcuts").toUpperCase().split(" ").includes(chord),
    );
    button?.click();
    return Boolean(button);
  }
}

function chordOf({ key, ctrlKey, metaKey, shiftKey }) {
  const modifiers = ctrlKey || metaKey ? `Control+${shiftKey ? "Shift+" : ""}` : "";
  return `${modifiers}${key}`.toUpperCase();
}
