function pinElement({ position, name, number, url, ended }) {
  const pin = document.createElement(url ? "a" : "span");
  Object.assign(pin, { className: ended ? "pin ended" : "pin", title: name, ariaLabel: name, textContent: number });
  Object.assign(pin.style, { left: `${100 * position.x}%`, top: `${100 * position.y}%` });
  if (url) pin.setAttribute("href", url);
  else pin.role = "img";
  return pin;
}

const share = (offset, length) => Math.min(1, Math.max(0, offset / length));

export default function render({ data, parentElement, setTriggerValue }) {
  for (const figure of parentElement.querySelectorAll("[data-view]")) {
    const { view } = figure.dataset;
    const pins = data.pins.filter((pin) => pin.position.view === view);
    figure.replaceChildren(figure.firstElementChild, ...pins.map(pinElement));
    figure.onclick = ({ target, clientX, clientY }) => {
      if (target.closest("a")) return;
      const { left, top, width, height } = figure.getBoundingClientRect();
      setTriggerValue("tap", { view, x: share(clientX - left, width), y: share(clientY - top, height) });
    };
  }
}
