// Sends files one at a time. Streamlit drops what is sent while the connection is down, so each
// message is sent again until its reply comes.

const RETRY_MS = 10000;
// A slow link must have time to carry a file before it is sent again.
const SLOWEST_BYTES_PER_MS = 100;

// It outlives the component, so that sending goes on when the person returns to the inbox.
const batch = (globalThis.woundtrackInbox ??= { files: [], results: [], sent: null, isBusy: false, view: null });

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

function ask(body) {
  return new Promise((resolve) => {
    // randomUUID needs HTTPS, which a clinic's own network may lack.
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    let tries = 0;
    const send = () => batch.view.root.isConnected && batch.view.send({ ...body, id, tries: tries++ });
    const timer = setInterval(send, RETRY_MS + (body.content?.length ?? 0) / SLOWEST_BYTES_PER_MS);
    batch.sent = { id, send, settle: (reply) => (clearInterval(timer), resolve(reply)) };
    send();
  });
}

async function resultOf(file) {
  const refusal = (cause) => ({ outcome: "failed", words: `${file.name}: ${cause}` });
  const { megabytes } = batch.view.data;
  if (file.size > megabytes * 1e6) return refusal(`the file is too large: over the limit of ${megabytes} MB`);
  const content = await base64Of(file).catch(() => null);
  if (content === null) return refusal("this cannot be read. If it is a folder, open it and choose its photos");
  return ask({ name: file.name, content });
}

async function take(files) {
  if (!files.length) return;
  if (!batch.isBusy) batch.results = [];
  batch.files.push(...files);
  draw();
  if (batch.isBusy) return;
  batch.isBusy = true;
  addEventListener("beforeunload", warn);
  while (batch.files.length) {
    const result = await resultOf(batch.files[0]);
    if (result.outcome === "stopped") result.words = `${batch.files.length} not added. ${result.words}`;
    batch.results.push(result);
    batch.files = result.outcome === "stopped" ? [] : batch.files.slice(1);
    draw();
    if (!batch.files.length) await ask({});
  }
  removeEventListener("beforeunload", warn);
  batch.isBusy = false;
}

function warn(event) {
  event.preventDefault();
}

function draw() {
  const { root } = batch.view;
  const [done, total] = [batch.results.length, batch.results.length + batch.files.length];
  const count = (outcome) => batch.results.filter((result) => result.outcome === outcome).length;
  const tally = { added: count("added"), "already here": count("known"), "could not be read": count("failed") };
  const summary = Object.entries(tally).filter(([, n], index) => n || !index).map(([words, n]) => `${n} ${words}`);
  Object.assign(root.querySelector("progress"), { hidden: done === total, max: total || 1, value: done });
  root.querySelector("p").textContent =
    done < total ? `Adding ${done + 1} of ${total}. Stay on this page.` : total ? `${summary.join(", ")}.` : "";
  const notes = batch.results.filter(({ outcome }) => outcome !== "added");
  notes.sort((one, other) => (one.outcome === "known") - (other.outcome === "known"));
  const items = notes.map(({ outcome, words }) =>
    Object.assign(document.createElement("li"), { className: outcome, textContent: words }),
  );
  root.querySelector("ul").replaceChildren(...items);
}

export default function render({ data, parentElement: root, setStateValue }) {
  const isBack = batch.view?.root !== root;
  batch.view = { root, data, send: (message) => setStateValue("message", message) };
  if (batch.sent && data.reply.id === batch.sent.id) {
    batch.sent.settle(data.reply);
    batch.sent = null;
  } else if (isBack) batch.sent?.send();
  if (isBack && !batch.isBusy) batch.results = [];

  const [zone, input] = [root.querySelector(".zone"), root.querySelector("input")];
  root.querySelector("button").onclick = () => input.click();
  input.onchange = () => {
    take([...input.files]);
    input.value = "";
  };
  zone.ondragover = zone.ondragleave = zone.ondrop = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") take([...event.dataTransfer.files]);
  };
  draw();
}
