// Plays each reveal that this phone has not shown yet, the oldest first.

import { showReveal } from "./reveal.js";

const MILLISECONDS_AT_THE_END = 3000;
const place = document.querySelector("#reveal");
const again = document.querySelector("#again");

export class Reveals {
  // Keeps the number of the latest action whose reveal was watched or skipped.
  #watched;
  #reveals = [];
  #shown = null;
  #wasAtItsEnd = false;

  constructor(kept) {
    this.#watched = kept;
    again.querySelector("button").addEventListener("click", () => this.#play(this.#reveals.at(-1)));
    setInterval(() => this.#makeWay(), MILLISECONDS_AT_THE_END);
  }

  get watched() {
    return this.#watched.value;
  }

  update(view) {
    // Whoever joins in the middle of a match has missed nothing.
    this.#watched.value = Math.min(this.watched ?? Infinity, Number(view.round) - 1);
    this.#reveals = view.reveals;
    again.hidden = this.#reveals.length === 0;
    again.querySelector("button").textContent = this.#reveals.at(-1)?.words.again ?? "";
    const wasUndone = !this.#reveals.some(({ round }) => round === this.#shown?.round);
    if (wasUndone) this.stop();
    if (this.#shown === null) this.#playNext();
  }

  stop() {
    this.#shown?.close();
    this.#shown = null;
    place.replaceChildren();
  }

  // A reveal that has played to its end gives way to the next, since an onlooker may never tap.
  #makeWay() {
    const isAtItsEnd = place.querySelector(".at-end") !== null;
    if (isAtItsEnd && this.#wasAtItsEnd && this.#shown.round !== this.#reveals.at(-1).round) this.#finish();
    this.#wasAtItsEnd = isAtItsEnd;
  }

  #playNext() {
    const next = this.#reveals.find(({ round }) => Number(round) > this.watched);
    if (next) this.#play(next);
  }

  #play(reveal) {
    this.#shown = { round: reveal.round, ...showReveal(place, reveal, { onDone: () => this.#finish() }) };
    scrollTo(0, 0);
  }

  #finish() {
    this.#watched.value = Math.max(this.watched, Number(this.#shown.round));
    this.stop();
    scrollTo(0, 0);
    this.#playNext();
  }
}
