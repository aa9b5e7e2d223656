// Talks to `gistmill review`. A draft stays in the browser's storage until the server has it.

import { say } from "./strings.js";

export const editor = new URLSearchParams(location.search).get("editor")?.trim();

let lastRequest = Promise.resolve();

// Requests go one after another, so that a late draft can't overtake a save.
export function call(action, fields) {
  const request = lastRequest.then(() => post(action, fields));
  lastRequest = request.catch(() => {});
  return request;
}

async function post(action, fields) {
  const response = await fetch(`api/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ editor, ...fields }),
  }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!reply) throw new Error(say("offline"));
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

export class Draft {
  constructor(name, key) {
    this.key = key;
    this.slot = JSON.stringify(["draft", name, editor, key]);
  }

  get unsent() {
    return localStorage.getItem(this.slot);
  }

  keep(text) {
    localStorage.setItem(this.slot, text);
  }

  // Sends the text as a "draft" or as a "save".
  async send(action, text) {
    await call(action, { key: this.key, text: text.toWellFormed() });
    if (this.unsent === text) localStorage.removeItem(this.slot);
  }

  async flush() {
    if (this.unsent !== null) await this.send("draft", this.unsent);
  }
}
