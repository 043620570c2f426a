// Race night without a new page for each tap. The browser keeps the taps until the race is over.

import { keepDraft } from "./drafts.js";
import { offerPicture } from "./race_night_picture.js";

const night = () => document.querySelector("#night");
const tapsIn = (query) => Number(new URLSearchParams(query).get("taps"));

// Each tap waits for the one before, so that quick taps keep their order.
let pending = Promise.resolve();
let waitingTaps = 0;
// A button that is replaced while a finger is on it would lose its tap.
let fingerLifted = Promise.resolve();

// Returns the draft that is shown or the one that is kept, whichever has had more taps.
function latestDraft() {
  const { key, query } = night().dataset;
  const kept = localStorage.getItem(key) ?? "";
  return tapsIn(kept) > tapsIn(query) ? kept : query;
}

function remember() {
  const { step, key, query } = night().dataset;
  if (step !== "table") localStorage.setItem(key, query);
}

// Returns a selector for the control that takes this one's place in the next drawing of the screen.
function selectorOf(control) {
  const name = `[name="${CSS.escape(control.name ?? "")}"]:not([type=hidden])`;
  return control.matches("button") ? `${name}[value="${CSS.escape(control.value)}"]` : name;
}

function replaceWith(fresh) {
  const old = night();
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  old.replaceWith(fresh);
  for (const form of fresh.querySelectorAll("form[data-draft]")) keepDraft(form);
  if (fresh.dataset.step !== old.dataset.step) {
    fresh.querySelector(".steps [aria-pressed=true]")?.focus({ preventScroll: true });
    fresh.scrollIntoView();
  } else if (focused) {
    const successor = fresh.querySelector(selectorOf(focused));
    if (successor && focused.type === "text") successor.value = focused.value;
    successor?.focus({ preventScroll: true });
  }
  offerPicture(fresh);
}

async function show(query) {
  const answer = await fetch(`${location.pathname}?${query}`, { headers: { "Pitbook-Part": "night" } });
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("#night");
  // A race may have been started in another tab.
  if (!fresh) return location.assign(location.pathname);
  await fingerLifted;
  replaceWith(document.adoptNode(fresh));
  history.replaceState(null, "", `?${fresh.dataset.query}`);
  remember();
}

function tellOfFailure() {
  const note = Object.assign(document.createElement("p"), { className: "fault-here", role: "alert" });
  note.textContent = night().dataset.gone;
  night().querySelector(":scope > .fault-here")?.remove();
  night().prepend(note);
}

function enqueue(step) {
  waitingTaps += 1;
  night().ariaBusy = "true";
  pending = pending.then(step).catch(tellOfFailure).then(() => {
    waitingTaps -= 1;
    night().ariaBusy = String(waitingTaps > 0);
  });
}

function send(changes) {
  enqueue(() => {
    const query = new URLSearchParams(latestDraft());
    for (const [name, value] of Object.entries(changes)) query.set(name, value);
    return show(query);
  });
}

function listen() {
  document.addEventListener("pointerdown", ({ target }) => {
    if (!target.closest("#night button")) return;
    fingerLifted = new Promise((resolve) => {
      // The click comes right after the finger is lifted.
      for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(resolve, 30), { once: true });
    });
  });
  document.addEventListener("change", ({ target }) => {
    if (target.form?.id === "night-taps") send({ [target.name]: target.value, tap: "" });
  });
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.id === "night-taps") {
      event.preventDefault();
      send({ tap: event.submitter.value });
    } else if (waitingTaps && night().contains(form)) {
      // The form lacks the last taps, so the one that takes its place is sent instead.
      event.preventDefault();
      const selector = `form[action="${CSS.escape(form.getAttribute("action"))}"] button`;
      const step = night().dataset.step;
      pending.then(() => step === night().dataset.step && night().querySelector(selector)?.click());
    }
  });
}

if (night()) {
  listen();
  offerPicture(night());
  const { step, query } = night().dataset;
  if (step !== "table" && latestDraft() !== query) enqueue(() => show(latestDraft()));
  else remember();
}
