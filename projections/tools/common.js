// What the scripts of all interactive pages share.
"use strict";

const data = JSON.parse(document.getElementById("page-data").textContent);
const lang = document.documentElement.lang;
const siteRoot = new URL(data.root ?? "./", location.href);
const isFromDisk = location.protocol === "file:";
const byId = (id) => document.getElementById(id);
// Returns a sentence in the page's language, with its {fields} filled in.
const say = (key, facts = {}) => data.words[key].replace(/\{(\w+)\}/g, (_, name) => facts[name]);
// Writes a number with separators between its thousands, and a true minus sign.
const grouped = (number) => number.toLocaleString(lang).replace("-", "\u2212");

// Makes an element. A string among the children becomes text, and is never read as HTML.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Keeps values in the browser between visits. Writing null removes one.
// A browser can refuse to store anything. `read` then returns null, and `write` false.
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

// Fetches a file of the site, or throws. The browser always asks the host whether its copy is still
// good, but the host's cache may answer. `pastCaches` avoids that, by an address that is new.
async function siteFile(path, { pastCaches = false } = {}) {
  const address = new URL(path, siteRoot);
  if (pastCaches) address.searchParams.set("at", Date.now());
  const response = await fetch(address, { cache: pastCaches ? "no-store" : "no-cache" }).catch(() => null);
  if (!response?.ok) throw new Error(say("missing", { file: path }));
  return response;
}

const bytesOf = async (file) => new Uint8Array(await file.arrayBuffer());

// Has the browser save a text as a file.
function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type: `${type};charset=utf-8` }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A message that Pitbook wrote for the player, unlike a failure of the browser.
class Refusal extends Error {}

// Runs Pitbook in a worker. `call` is answered by `ledger.browser.worker`.
class Pitbook {
  // No cache has this address, so the worker is never older than the files that it loads.
  #worker = new Worker(new URL(`tools/worker.js?at=${Date.now()}`, siteRoot), { type: "module" });
  // The calls that wait for their answer, oldest first.
  #calls = [];
  #failure = null;

  constructor() {
    this.#worker.onerror = () => {
      this.#failure = new Error(say("missing", { file: "tools/worker.js" }));
      this.#calls.splice(0).forEach((call) => call.reject(this.#failure));
    };
    this.#worker.onmessage = ({ data: answer }) => {
      if (answer.progress) {
        this.#calls[0].onProgress?.(...answer.progress);
        return;
      }
      const { resolve, reject } = this.#calls.shift();
      if ("result" in answer) resolve(answer.result);
      else if (answer.refusal) reject(new Refusal(answer.refusal));
      else reject(new Error(answer.failure));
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
