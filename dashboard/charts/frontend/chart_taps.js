// Plotly takes any touch for a click, even one that scrolls the page, and a tap for a double
// click. Kept from touches, it sees only the mouse events that a browser makes of a real tap.
function keepFromPlotly(event) {
  if (event.target.closest(".stPlotlyChart")) event.stopPropagation();
}

export default function listen() {
  document.addEventListener("touchstart", keepFromPlotly, { capture: true, passive: true });
}
