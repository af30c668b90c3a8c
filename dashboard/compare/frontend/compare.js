// Nothing here is sent to the server, so nothing waits for it.

const RULER_LENGTHS_CM = [1, 2, 5, 10];
const KEY_STEPS = { ArrowLeft: -5, ArrowRight: 5, Home: -100, End: 100 };

function drawFigure(figure, template, view, side) {
  figure.replaceChildren(...(view ? [template.content.cloneNode(true)] : []));
  if (!view) return;
  const find = (selector) => figure.querySelector(selector);
  find("figcaption").textContent = view.caption;
  find("svg").setAttribute("viewBox", `0 0 ${side} ${side}`);
  find("svg").setAttribute("aria-label", `The wound on ${view.caption}`);
  find("image").setAttribute("href", view.jpeg);
  for (const edge of figure.querySelectorAll(".edge")) edge.setAttribute("d", view.outline);

  const perCm = view.pixelsPerCm;
  figure.classList.toggle("unscaled", !perCm);
  find(".ruler span").textContent = "Not to scale";
  if (!perCm) return;
  const cm = RULER_LENGTHS_CM.find((length) => length * perCm > side / 16) ?? RULER_LENGTHS_CM.at(-1);
  find(".ruler span").textContent = `${cm} cm`;
  find(".ruler").style.width = `${(100 * cm * perCm) / side}%`;
  let grid = "";
  for (let at = (side / 2) % (cm * perCm); at < side; at += cm * perCm) grid += `M${at},0V${side}M0,${at}H${side}`;
  find(".grid").setAttribute("d", grid);
}

function listenForSwipes(stage, handle) {
  const split = () => Number(handle.getAttribute("aria-valuenow") ?? 50);
  const splitAt = (percent) => {
    const within = Math.min(100, Math.max(0, percent));
    stage.style.setProperty("--split", `${within}%`);
    handle.setAttribute("aria-valuenow", Math.round(within));
  };
  const follow = ({ clientX, pointerId }) => {
    const { left, width } = stage.getBoundingClientRect();
    if (handle.hasPointerCapture(pointerId)) splitAt((100 * (clientX - left)) / width);
  };
  handle.onpointerdown = (event) => {
    handle.setPointerCapture(event.pointerId);
    follow(event);
  };
  handle.onpointermove = follow;
  handle.onkeydown = (event) => {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    splitAt(split() + KEY_STEPS[event.key]);
  };
  splitAt(split());
}

// In place, so that Back still goes to the last pair of visits.
function putInAddress(mode) {
  const address = new URL(location);
  if (mode === "pair") address.searchParams.delete("view");
  else address.searchParams.set("view", mode);
  history.replaceState(history.state, "", address);
}

// Runs again for each pair of visits, and keeps the chosen view and the swipe's place.
export default function show({ parentElement: root, data: { views, side } }) {
  const find = (selector) => root.querySelector(selector);
  root.querySelectorAll("figure").forEach((figure, index) => drawFigure(figure, find("template"), views[index], side));

  const [pair, ...overlaid] = root.querySelectorAll(".modes input");
  const sameScale = views.length === 2 && views.every((view) => view.pixelsPerCm);
  for (const mode of overlaid) mode.disabled = !sameScale;
  const viewer = find(".viewer");
  const wanted = viewer.dataset.mode ?? new URLSearchParams(location.search).get("view");
  (overlaid.find((mode) => sameScale && mode.value === wanted) ?? pair).checked = true;
  find(".modes").onchange = () => {
    viewer.dataset.mode = find(".modes :checked").value;
    putInAddress(viewer.dataset.mode);
  };
  find(".modes").onchange();
  listenForSwipes(find(".stage"), find(".handle"));
}
