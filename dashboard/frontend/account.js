// Shows who is signed in, tells the server that they are still there, and clears the screen once
// they are not. The server enforces the end: this only makes it seen.

const STATE = "/sign-in/state";
const ASK_MS = 5000;
const WARNING_MS = 60000;
const ACTIONS = ["pointerdown", "pointermove", "keydown", "input", "change", "wheel"];

const MENU = `
  <summary><span class="wt-initials" aria-hidden="true"></span><span class="wt-name"></span></summary>
  <div>
    <b class="wt-name"></b><span class="wt-role wt-muted"></span>
    <form action="/password"><button>Change password</button></form>
    <form action="/sign-out" method="post"><button>Sign out</button></form>
  </div>`;

function showMenu({ name, role }) {
  const menu = Object.assign(document.createElement("details"), { className: "wt-account", innerHTML: MENU });
  const initials = name.match(/(?<![\p{L}\d])[\p{L}\d]/gu).slice(0, 2).join("").toUpperCase();
  for (const [part, words] of Object.entries({ name, role, initials })) {
    for (const node of menu.querySelectorAll(`.wt-${part}`)) node.textContent = words;
  }
  menu.firstElementChild.ariaLabel = `Account: ${name}`;
  addEventListener("pointerdown", ({ target }) => (menu.open &&= menu.contains(target)), true);
  addEventListener("keydown", ({ key }) => (menu.open &&= key !== "Escape"), true);
  document.body.append(menu);
}

// The editor keeps unsent work in the tab, and it must not become the next person's.
function dropOthersWork(name) {
  try {
    if (sessionStorage.getItem("account") !== name) sessionStorage.clear();
    sessionStorage.setItem("account", name);
  } catch {
    // Storage is forbidden, so it holds nothing.
  }
}

function watch({ badge, secondsLeft }) {
  const warning = Object.assign(document.createElement("p"), { className: "wt-idle", role: "alert" });
  warning.textContent = "You will be signed out soon. Touch the screen or press a key to stay.";
  let endsAt = Date.now() + secondsLeft * 1000;
  let idleMs = secondsLeft * 1000;
  let askedAt = 0, toldAt = 0, hasActed = false, isAsking = false;

  // Reloading leads through sign-in and back to this address.
  function leave() {
    clearInterval(ticking);
    document.body.replaceChildren();
    location.reload();
  }

  async function ask() {
    const tells = hasActed;
    [isAsking, hasActed, askedAt] = [true, false, Date.now()];
    if (tells) toldAt = askedAt;
    try {
      const answer = await fetch(STATE, { method: tells ? "POST" : "GET", signal: AbortSignal.timeout(ASK_MS) });
      if (answer.status === 401) return leave();
      const state = await answer.json();
      if (state.badge !== badge) return leave();
      [endsAt, idleMs] = [Date.now() + state.secondsLeft * 1000, state.idleSeconds * 1000];
    } catch {
      hasActed ||= tells; // The server is out of reach, and the last known end stands.
    }
    isAsking = false;
    if (Date.now() >= endsAt) leave();
  }

  function tick() {
    const [now, pauseMs] = [Date.now(), Math.min(ASK_MS, idleMs / 10)];
    // Such as a tablet that wakes: nothing shows until the server has answered.
    document.body.hidden = now >= endsAt;
    if (hasActed || endsAt - now > Math.min(WARNING_MS, idleMs / 4)) warning.remove();
    else if (!warning.isConnected) {
      document.activeElement?.blur(); // Sends what is half typed, so that the draft has it.
      hasActed = false; // The browser reports that as a change of the person's own.
      document.body.append(warning);
    }
    const isDue = now >= endsAt || now - (hasActed ? toldAt : askedAt) >= pauseMs;
    if (isDue && !isAsking) ask();
  }

  const ticking = setInterval(tick, 250);
  for (const action of ACTIONS) {
    // A mouse that only drifts is nobody at work.
    const act = (event) => (hasActed ||= event.isTrusted && (action !== "pointermove" || event.buttons > 0));
    addEventListener(action, act, { capture: true, passive: true });
  }
  document.addEventListener("visibilitychange", tick);
  new MutationObserver(() => (askedAt = 0)).observe(document.querySelector(".stApp"), {
    attributeFilter: ["data-test-connection-state"],
  });
}

export default function start({ data }) {
  if (document.querySelector(".wt-account")) return;
  dropOthersWork(data.name);
  showMenu(data);
  watch(data);
}
