// What the scripts of all interactive pages share.
"use strict";

const data = JSON.parse(document.getElementById("page-data").textContent);
const lang = document.documentElement.lang;
const siteRoot = new URL(data.root ?? "./", location.href);
const isFromDisk = location.protocol === "file:";
const byId = (id) => document.getElementById(id);
const say = (key, facts = {}) => data.words[key].replace(/\{(\w+)\}/g, (_, name) => facts[name]);
const grouped = (number) => number.toLocaleString(lang).replace("-", "\u2212");

// Strings among the children stay text.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A browser can refuse to store anything. `write` then returns false.
const memory = {
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(`pitbook ${key}`));
    } catch {
      return null;
    }
  },
  write(key, value) {
    try {
      if (value === null) localStorage.removeItem(`pitbook ${key}`);
      else localStorage.setItem(`pitbook ${key}`, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
};

// The browser asks the host whether its copy still holds. A host's own cache may answer for it,
// unless the address is one that it has never seen.
async function siteFile(path, { pastCaches = false } = {}) {
  const address = new URL(path, siteRoot);
  if (pastCaches) address.searchParams.set("at", Date.now());
  const response = await fetch(address, { cache: pastCaches ? "no-store" : "no-cache" }).catch(() => null);
  if (!response?.ok) throw new Error(say("missing", { file: path }));
  return response;
}

const bytesOf = async (file) => new Uint8Array(await file.arrayBuffer());

function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type: `${type};charset=utf-8` }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A message that Pitbook wrote for the player, unlike a failure of the browser.
class Refusal extends Error {}

// Pitbook in a worker. `call` is answered by `ledger.browser.worker`.
class Pitbook {
  // No cache has this address, so the worker is never older than the files that it loads.
  #worker = new Worker(new URL(`tools/worker.js?at=${Date.now()}`, siteRoot), { type: "module" });
  #calls = [];
  #failure = null;

  constructor() {
    this.#worker.onerror = () => {
      this.#failure = new Error(say("missing", { file: "tools/worker.js" }));
      this.#calls.splice(0).forEach((call) => call.reject(this.#failure));
    };
    this.#worker.onmessage = ({ data: answer }) => {
      if (answer.progress) return this.#calls[0].onProgress?.(...answer.progress);
      const { resolve, reject } = this.#calls.shift();
      if ("result" in answer) resolve(answer.result);
      else reject(answer.refusal ? new Refusal(answer.refusal) : new Error(answer.failure));
    };
  }

  call(method, parameters = [], onProgress = null) {
    if (this.#failure) return Promise.reject(this.#failure);
    this.#worker.postMessage([method, parameters]);
    return new Promise((resolve, reject) => this.#calls.push({ resolve, reject, onProgress }));
  }

  close() {
    this.#worker.terminate();
  }
}
