// Requests to the server, one at a time and in order. Streamlit drops what is sent while the
// connection is down, so each is sent again until its reply comes.

import { clamp } from "./geometry.js";

const FIRST_RETRY_MS = 2500;
const LAST_RETRY_MS = 10000;

export class Link {
  #waiting = new Map();
  #queue = [];
  #sent = null;
  #retryTimer = null;
  /** Whether the server has left a request unanswered for a while. */
  isLate = false;

  constructor(transmit, onLate) {
    this.transmit = transmit;
    this.onLate = onLate;
  }

  /**
   * `build()` makes the body when its turn comes, or null to skip it. A later request on the same
   * topic replaces one that has not left yet, and starts the delay again.
   */
  ask(topic, build, onReply, { delayMs = 0, patienceMs = FIRST_RETRY_MS } = {}) {
    this.#withdraw(topic);
    const enqueue = () => {
      this.#withdraw(topic);
      this.#queue.push({ topic, build, onReply, patienceMs });
      this.#sendNext();
    };
    if (delayMs) this.#waiting.set(topic, { enqueue, timer: setTimeout(enqueue, delayMs) });
    else enqueue();
  }

  hurry(topic) {
    this.#waiting.get(topic)?.enqueue();
  }

  isPending(topic) {
    return this.#waiting.has(topic) || [this.#sent, ...this.#queue].some((r) => r?.topic === topic);
  }

  receive(reply) {
    const request = this.#sent;
    if (!request || reply.id !== request.id) return;
    clearTimeout(this.#retryTimer);
    this.#sent = null;
    this.isLate = false;
    if (reply.stale) this.#queue.unshift(request);
    else request.onReply(reply);
    this.#sendNext();
  }

  close() {
    [...this.#waiting.keys()].forEach((topic) => this.#withdraw(topic));
    clearTimeout(this.#retryTimer);
    this.#queue = [];
    this.#sent = null;
  }

  #withdraw(topic) {
    clearTimeout(this.#waiting.get(topic)?.timer);
    this.#waiting.delete(topic);
    this.#queue = this.#queue.filter((request) => request.topic !== topic);
  }

  #sendNext() {
    while (!this.#sent && this.#queue.length) {
      const request = this.#queue.shift();
      const body = request.build();
      if (!body) continue;
      // randomUUID needs HTTPS, which a clinic's own network may lack.
      this.#sent = { ...request, id: crypto.getRandomValues(new Uint32Array(3)).join("-") };
      this.#repeat({ id: this.#sent.id, body }, request.patienceMs);
    }
  }

  #repeat(message, patienceMs) {
    this.transmit(message);
    this.#retryTimer = setTimeout(() => {
      this.isLate = true;
      this.onLate();
      this.#repeat(message, clamp(LAST_RETRY_MS, patienceMs, 1.5 * patienceMs));
    }, patienceMs);
  }
}
