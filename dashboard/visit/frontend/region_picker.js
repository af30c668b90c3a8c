function regionButton([left, top, right, bottom], [width, height], number, isKept, isFiled) {
  const button = document.createElement("button");
  Object.assign(button, { ariaLabel: `Region ${number}`, ariaPressed: isKept });
  button.disabled = isFiled && !isKept;
  button.dataset.number = number;
  const shares = {
    left: (left + right) / 2 / width,
    top: (top + bottom) / 2 / height,
    width: (right - left) / width,
    height: (bottom - top) / height,
  };
  for (const [name, share] of Object.entries(shares)) button.style[name] = `${100 * share}%`;
  // A small region stays within reach inside a large one's box.
  button.style.zIndex = Math.round(50 * (1 - shares.width * shares.height));
  return button;
}

export default function render({ data, parentElement, setTriggerValue }) {
  const { picture, size, boxes, kept, filed } = data;
  const frame = parentElement.querySelector(".frame") ?? parentElement.appendChild(document.createElement("div"));
  const image = Object.assign(new Image(...size), { src: picture, alt: "The photo" });
  const buttons = boxes.map((box, index) => regionButton(box, size, index + 1, kept.includes(index), filed.includes(index)));
  frame.className = "frame";
  frame.style.setProperty("--aspect", size[0] / size[1]);
  const focused = frame.querySelector(":focus")?.dataset.number;
  frame.replaceChildren(image, ...buttons);
  buttons[focused - 1]?.focus({ preventScroll: true });
  frame.onclick = ({ target, detail }) => {
    if (!buttons.includes(target) || detail > 1) return;
    target.ariaPressed = target.ariaPressed !== "true";
    const chosen = buttons.flatMap((button, index) => (button.ariaPressed === "true" ? [index] : []));
    setTriggerValue("choice", { kept: chosen });
  };
}
