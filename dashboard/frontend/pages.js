// What Streamlit leaves undone.

const TYPING_PAUSE_MS = 600;
const SETTLE_MS = 500;
const CONNECTION = "data-test-connection-state";
let typingTimer, offerTimer;
let lastPhoto = null;
let isHalfway = false;

// The second click would save again, or land on whatever the first one brought up.
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest(".stButton, a")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

// A link in our own HTML would reload the whole app. Streamlit follows the history instead.
function followLink(event) {
  const link = event.composedPath().find((node) => node.matches?.('a[href^="/"]'));
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState({}, "", link.getAttribute("href"));
  dispatchEvent(new PopStateEvent("popstate"));
}

// Streamlit changes page in two steps, the query and then the path. Back would land between them,
// on the old page with the new page's ids, so the second step takes the place of the first.
function pushOneStep(state, title, url) {
  const keepsPath = new URL(url, location).pathname === location.pathname;
  History.prototype[isHalfway && !keepsPath ? "replaceState" : "pushState"].call(history, state, title, url);
  isHalfway = keepsPath;
  lastPhoto = null;
  document.querySelector(".stMain")?.scrollTo(0, 0);
}

function startAfresh() {
  isHalfway = false;
}

// Streamlit sends a note only when it loses focus, so a refresh would lose it.
function sendNoteAfterPause({ target, isComposing }) {
  if (!target.matches("textarea")) return;
  clearTimeout(typingTimer);
  if (isComposing) return;
  const apply = new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true });
  typingTimer = setTimeout(() => target.dispatchEvent(apply), TYPING_PAUSE_MS);
}

// Numbers and dates are text inputs, for which Streamlit cannot ask for a numeric keypad.
function askForKeypad() {
  for (const input of document.querySelectorAll('[class*="st-key-keypad-"] input:not([inputmode="decimal"])')) {
    input.inputMode = "decimal";
  }
}

// A tablet drops the connection while its camera is open, and Streamlit then drops the photo. So it
// is offered again on reconnecting, unless the view has changed, as it does once a photo is filed.
function keepPhoto({ target }) {
  if (target.files?.length) lastPhoto = { file: target.files[0], address: location.href };
}

function offerPhotoAgain() {
  const input = document.querySelector(`[${CONNECTION}="CONNECTED"] input[type="file"]`);
  if (!input || lastPhoto?.address !== location.href) return;
  const transfer = new DataTransfer();
  transfer.items.add(lastPhoto.file);
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

const connection = new MutationObserver(() => {
  clearTimeout(offerTimer);
  offerTimer = setTimeout(offerPhotoAgain, SETTLE_MS);
});

export default function listen() {
  // Adding the same listener again does nothing.
  document.addEventListener("click", ignoreSecondClick, true);
  document.addEventListener("click", followLink);
  document.addEventListener("input", sendNoteAfterPause);
  for (const action of ["pointerdown", "keydown", "popstate"]) addEventListener(action, startAfresh, true);
  for (const action of ["pointerdown", "focusin"]) addEventListener(action, askForKeypad, true);
  document.addEventListener("change", keepPhoto, true);
  connection.observe(document.querySelector(".stApp"), { attributeFilter: [CONNECTION] });
  history.pushState = pushOneStep;
}
