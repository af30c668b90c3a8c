// Streamlit calls the default export in every run, and may move the component to a new element.
// Editors live here, outside that cycle, so that neither costs a stroke, the zoom or the history.

import { Editor } from "./editor.js";
import { Link } from "./link.js";

const mountsByTarget = new Map();
// Long enough for a slow run to put the component back further down the page.
const RETURN_WITHIN_MS = 30000;

class Mount {
  editor = null;
  #closeTimer = null;

  constructor(target, template) {
    this.target = target;
    this.root = document.importNode(template.content.firstElementChild, true);
    const transmit = (message) =>
      this.root.isConnected && this.trigger("request", { target, ...message });
    this.link = new Link(transmit, () => this.editor?.refresh());
  }

  attach(parent) {
    clearTimeout(this.#closeTimer);
    if (this.root.parentNode === parent) return;
    parent.querySelector(".editor")?.remove();
    parent.append(this.root);
    // Streamlit fades a page while it reruns, which every draft makes it do.
    parent.host.closest("[data-stale]")?.style.setProperty("opacity", "1");
    if (document.activeElement === document.body) this.root.focus({ preventScroll: true });
  }

  detach(parent) {
    if (this.root.parentNode !== parent) return;
    this.root.remove();
    // A page that moves on after Save does so before its reply arrives.
    if (this.link.isPending("save") && !this.link.isLate) this.editor.work.unsent.forget();
    this.#closeTimer = setTimeout(() => this.close(), RETURN_WITHIN_MS);
  }

  close() {
    clearTimeout(this.#closeTimer);
    this.link.close();
    mountsByTarget.delete(this.target);
  }

  update({ opening, fingerprint, offers, colours, contents, reply }, trigger) {
    Object.assign(this, { opening, trigger });
    const current = [contents, reply.contents].find((each) => each?.fingerprint === fingerprint);
    if (current && this.editor) this.editor.work.restart(current);
    else if (current) this.editor = new Editor(this.root, this.target, current, this.link, offers);
    this.link.receive(reply);
    // Streamlit skips a run's output when a newer run overtakes it.
    if (this.editor?.work.fingerprint !== fingerprint && !this.link.isPending("load")) {
      this.link.ask(
        "load",
        () => ({ kind: "load" }),
        () => {},
      );
    }
    this.root.setAttribute("aria-busy", !this.editor);
    this.editor?.setColours(colours);
    this.editor?.refresh();
  }
}

export default function render({ data, parentElement, setTriggerValue }) {
  const known = mountsByTarget.get(data.target);
  // Opened anew after it left the page: the page's draft rules, since it may have been discarded.
  if (known && !known.root.isConnected && known.opening !== data.opening) known.close();
  const mount =
    mountsByTarget.get(data.target) ??
    new Mount(data.target, parentElement.querySelector("template"));
  mountsByTarget.set(data.target, mount);
  mount.attach(parentElement);
  mount.update(data, setTriggerValue);
  return () => mount.detach(parentElement);
}
