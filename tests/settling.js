// Runs first in every test's tab. Streamlit's own state says "notRunning" before a rerun as well as
// after it, so this follows each request on the websocket until its run has ended.

(() => {
  // Field numbers in streamlit.proto.
  const [SET_RUN_ON_SAVE, RERUN, ASK_FILE_URLS, RERUN_FRAGMENT] = [6, 11, 16, 5];
  const [RUN_BEGAN, DELTA, RUN_ENDED, STATUS, FILE_URLS] = [4, 5, 6, 9, 19];
  const [METADATA, RUN, RUN_FRAGMENTS, DELTA_FRAGMENT, RUN_ON_SAVE, EARLY_FOR_RERUN] = [2, 6, 2, 8, 1, 2];
  const AT_REST = '[data-test-script-state="notRunning"][data-test-connection-state="CONNECTED"]';
  const UNDRAWN = '[data-testid="stSkeleton"], .stPlotlyChart:not(:has(.main-svg))';

  /** A protobuf message's numbers and bytes, by field. */
  function fields(bytes = []) {
    const found = {};
    let at = 0;
    const number = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * number());
    while (at < bytes.length) {
      const tag = number();
      const value = { 1: 8, 5: 4 }[tag & 7] ?? number();
      found[tag >> 3] = tag & 7 ? bytes.subarray(at, (at += value)) : value;
    }
    return found;
  }

  let socket, steps = 0, transfers = 0;
  const pauses = new Set();

  window.WebSocket = class extends WebSocket {
    #requests = [];
    #fragments = new Set();
    #marksSent = 0;
    #marksHeard = 0;
    #uploads = 0;
    #isInMark = false;
    #isRunning = false;

    constructor(...parts) {
      super(...parts);
      socket = this;
      this.addEventListener("message", ({ data }) => this.#hear(fields(new Uint8Array(data))));
    }

    /** The server drops a request for a fragment that has left the page. */
    get isBusy() {
      const isDue = ({ fragment }) => !fragment || this.#fragments.has(fragment);
      const isAtWork = this.#isRunning || this.#isInMark || this.#uploads > 0;
      return this.readyState !== this.OPEN || isAtWork || this.#requests.some(isDue);
    }

    send(bytes) {
      const message = fields(new Uint8Array(bytes));
      if (ASK_FILE_URLS in message) this.#uploads++;
      if (!(RERUN in message)) return super.send(bytes);
      // A run does not say which request it answers, so one that is on its way could pass for this one's.
      // So the request is marked by a setting that the server echoes, and that is idle with no file watcher.
      const mark = (value) => Uint8Array.of(SET_RUN_ON_SAVE << 3, value);
      const needsMark = this.isBusy;
      if (needsMark) this.#marksSent++;
      this.#requests.push({ mark: this.#marksSent, fragment: fields(message[RERUN])[RERUN_FRAGMENT]?.join() });
      for (const part of needsMark ? [mark(1), bytes, mark(0)] : [bytes]) super.send(part);
    }

    #hear(message) {
      steps++;
      if (STATUS in message) {
        const isInMark = RUN_ON_SAVE in fields(message[STATUS]);
        if (isInMark && !this.#isInMark) this.#marksHeard++;
        this.#isInMark = isInMark;
      } else if (RUN_BEGAN in message) {
        this.#isRunning = true;
        this.#requests = this.#requests.filter(({ mark }) => mark > this.#marksHeard);
        if (!(RUN_FRAGMENTS in fields(fields(message[METADATA])[RUN]))) this.#fragments.clear();
      } else if (DELTA in message) this.#fragments.add(fields(message[DELTA])[DELTA_FRAGMENT]?.join());
      else if (RUN_ENDED in message) this.#isRunning = message[RUN_ENDED] === EARLY_FOR_RERUN;
      else if (FILE_URLS in message) this.#uploads--;
    }
  };

  function watch(owner, name, onCall) {
    const call = owner[name];
    owner[name] = function (...parts) {
      const result = call.apply(this, parts);
      onCall(parts, result, this);
      return result;
    };
  }

  function awaits(transfer) {
    transfers++;
    transfer.finally(() => transfers--);
  }

  const { setTimeout: after, requestAnimationFrame: nextFrame } = window;
  // What is typed is sent after a pause.
  watch(window, "setTimeout", ([, delay], id) => {
    if (window.event?.type !== "input") return;
    pauses.add(id);
    after(() => pauses.delete(id), delay);
  });
  watch(window, "clearTimeout", ([id]) => pauses.delete(id));
  // An upload, a component's script, and React's next piece of work, which it posts as null.
  watch(XMLHttpRequest.prototype, "send", (_, __, request) =>
    awaits(new Promise((done) => request.addEventListener("loadend", done))),
  );
  watch(URL, "createObjectURL", ([blob], url) => blob.type === "text/javascript" && awaits(import(url)));
  watch(MessagePort.prototype, "postMessage", ([message]) => message === null && steps++);

  const isQuiet = () =>
    socket?.isBusy === false && !transfers && !pauses.size &&
    document.querySelector(AT_REST) && !document.querySelector(UNDRAWN);

  // A toast can come and go within one slow run.
  const toasts = new Set();
  addEventListener("pointerdown", () => toasts.clear(), true);

  window.whenSettled = async () => {
    while (document.readyState === "loading" || document.getElementById("root")) {
      const [wasQuiet, stepsBefore] = [isQuiet(), steps];
      if (wasQuiet) await new Promise((drawn) => nextFrame(drawn));
      // Streamlit sends a widget's change from a timer of its own, which this one follows.
      await new Promise((done) => setTimeout(done, wasQuiet ? 0 : 20));
      for (const toast of document.querySelectorAll(".stToast")) toasts.add(toast.textContent);
      if (wasQuiet && steps === stepsBefore && isQuiet()) break;
    }
    return JSON.stringify([...toasts]);
  };
})();
