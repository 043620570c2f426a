// Shows the table on a phone. It knows no rule, and shows only what Pitbook has sent for its key.

import { Connection, ROUND_IS_OVER } from "./connection.js";
import { Kept } from "./keeping.js";
import { OrderPad } from "./order_pad.js";
import { Reveals } from "./reveals.js";

const MOST_SENTENCES_ON_TOP = 4;
const byId = (id) => document.getElementById(id);
const key = location.hash.slice(1);
const keptAs = (name) => new Kept(`${name} ${key.slice(0, 8)}`);
// What went wrong with an order. It stays until he has tapped it away, or has ordered again.
const notice = keptAs("notice");
// The round and the cars for which Pitbook last said that an order was waiting.
const confirmed = keptAs("confirmed");
const reveals = new Reveals(keptAs("watched"));
const listener = { onView, onCondition, onRefusal, watched: () => reveals.watched };
const connection = new Connection(key, keptAs("outbox"), listener);
let words = JSON.parse(byId("words").textContent);
let view = null;
let pad = null;

function say(name, facts = {}) {
  return words[name].replace(/\{(\w+)\}/g, (_, field) => facts[field]);
}

// A screen reader would read the same text out again.
function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function showNotice(text = notice.value) {
  notice.value = text;
  byId("notice").hidden = !text;
  write(byId("notice").querySelector("p"), text ?? "");
}

function showWords() {
  for (const node of document.querySelectorAll("[data-words]")) write(node, say(node.dataset.words));
}

function onView(fresh) {
  const hasLogGrown = fresh.round !== view?.round;
  view = fresh;
  words = view.words;
  document.documentElement.lang = view.lang;
  document.title = [view.player, view.campaign].filter(Boolean).join(" · ");
  write(byId("heading"), document.title);
  showWords();
  reveals.update(view);
  byId("table").hidden = false;
  write(byId("standing"), standing());
  showPad();
  if (hasLogGrown) showState();
}

function standing() {
  if (view.pad) {
    const { rounds_played: played, rounds, missing } = view.pad;
    return say("waiting_for", { round: played + 1, rounds, names: missing.join(", ") });
  }
  if (view.is_playing) return view.turn;
  if (view.player) return say("match_is_over", { result: view.result });
  return view.result || say("no_match_yet");
}

function showState() {
  // Pitbook has made this HTML, and has escaped all names in it.
  byId("state").innerHTML = view.state;
  const items = view.last_action.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  byId("last-action").querySelector("ul").replaceChildren(...items);
  byId("last-action").hidden = items.length === 0;
  // A whole round's story would push the picture out of sight.
  byId("state").insertAdjacentElement(items.length > MOST_SENTENCES_ON_TOP ? "afterend" : "beforebegin", byId("last-action"));
}

function showPad() {
  if (!view.pad) {
    removePad();
    return;
  }
  noticeLostOrders();
  if (pad) {
    pad.update(view.pad);
    return;
  }
  // It gets a box of its own, since it draws itself once more after the order that ends the match.
  const box = byId("pad").appendChild(document.createElement("div"));
  pad = new OrderPad(box, view.pad, { send, withdraw });
}

function removePad() {
  pad = null;
  byId("pad").replaceChildren();
}

// An undo on the shared screen takes back the latest order, whoever has given it.
function noticeLostOrders() {
  // This view is older than what he has just sent.
  if (connection.isSending) return;
  const { round, given } = view.pad;
  const before = confirmed.value;
  const lost = before?.round === round ? before.given.filter((car) => !given.includes(car)) : [];
  if (lost.length > 0) showNotice(say("taken_back", { cars: lost.join(", ") }));
  confirmed.value = { round, given };
}

function send(lines, round) {
  return deliver({ lines, round });
}

function withdraw(car, round) {
  confirmed.value = null;
  return deliver({ withdraw: Number(car), round });
}

async function deliver(sending) {
  if (connection.isSending) throw new Error(say("unsent"));
  showNotice(null);
  const isTaken = await connection.send(sending);
  // The pad keeps his choices if this throws. Those of a round that is over are gone anyway.
  if (!isTaken && view.round === sending.round) throw new Error(say("not_taken"));
}

function onRefusal({ status }) {
  showNotice(say(status === ROUND_IS_OVER ? "too_late" : "not_taken"));
}

function onCondition(condition) {
  const sentences = condition === "connected" ? [] : [say(condition)];
  if (sentences.length > 0 && connection.isSending) sentences.push(say("unsent"));
  write(byId("connection"), sentences.join(" "));
  // The result of a match that has ended stays in view, even when the next one begins.
  if (condition === "not_admitted" && view?.is_playing) {
    removePad();
    reveals.stop();
    byId("table").hidden = true;
  }
}

showWords();
showNotice();
byId("notice").querySelector("button").addEventListener("click", () => showNotice(null));
// Scanning another code changes only what follows the #.
addEventListener("hashchange", () => location.reload());
if (key) connection.run();
else write(byId("connection"), say("no_code"));
