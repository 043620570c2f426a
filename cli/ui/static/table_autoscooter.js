// Autoscooter on one shared screen: it opens a player's pad, plays the reveal, and follows the phones.

import { OrderPad } from "./order_pad.js";
import { offerPlacing } from "./placing_cars.js";

const MILLISECONDS_BETWEEN_LOOKS = 1500;
const panel = document.querySelector("#autoscooter");
const seats = document.querySelector("#seats");
let isLeaving = false;

function showAfresh() {
  isLeaving = true;
  location.replace(location.pathname);
}

// Returns the answer's JSON, or null if there is none.
async function ask(address, parameters) {
  try {
    return await (await fetch(`${address}?${new URLSearchParams(parameters)}`)).json();
  } catch {
    return null;
  }
}

// Shows a dialog over the whole screen. Whatever is in `content` is gone as soon as it closes.
function fillScreen(dialog, content) {
  dialog.dataset.busy = "";
  dialog.onclose = () => {
    if (dialog.open) return;
    content.replaceChildren();
    delete dialog.dataset.busy;
  };
  dialog.showModal();
}

function offerPads() {
  const dialog = document.querySelector("#pad-dialog");
  const padBox = document.querySelector("#pad");
  const form = panel.querySelector("form:has([name=_round])");
  const cover = () => {
    padBox.replaceChildren();
    dialog.close();
  };
  // The orders join the form only as it is sent, so that they are never in the page's fields.
  const post = (fields) => {
    const addFields = ({ formData }) => fields.forEach(([name, value]) => formData.append(name, value));
    form.addEventListener("formdata", addFields, { once: true });
    isLeaving = true;
    cover();
    form.submit();
    // The pad stays as it is, which is covered, until the next page comes.
    return new Promise(() => {});
  };
  seats.addEventListener("click", async ({ target }) => {
    const player = target.closest("[data-player]")?.dataset.player;
    if (!player || isLeaving) return;
    const data = await ask(seats.dataset.pad, { player });
    if (data?.round !== panel.dataset.round) {
      showAfresh();
      return;
    }
    document.querySelector("#pad-player").textContent = player;
    const pad = new OrderPad(padBox, data, {
      send: (lines) => post([["_player", player], ...lines.map((line) => ["secret", line])]),
      withdraw: (car) => post([["_player", player], ["_withdraw", car]]),
    });
    fillScreen(dialog, padBox);
    pad.focus();
  });
  document.querySelector("#pad-close").onclick = cover;
  // A browser may keep the page as it was left, and show it again after Back.
  addEventListener("pagehide", cover);
}

// Plays the reveal by itself, unless this browser has shown it before.
async function offerReveal(reveal) {
  const key = `watched ${panel.dataset.campaign}`;
  const isWatched = localStorage.getItem(key) === reveal.round;
  if (isWatched) uncover();
  const { showReveal } = await import(panel.dataset.revealScript);
  const dialog = document.querySelector("#reveal-dialog");
  const again = document.querySelector("#reveal-again");
  const watch = () => {
    fillScreen(dialog, dialog);
    const shown = showReveal(dialog, reveal, { onDone: () => dialog.close() });
    const finish = () => {
      shown.close();
      localStorage.setItem(key, reveal.round);
      if ("unwatched" in panel.dataset) uncover();
    };
    dialog.addEventListener("close", finish, { once: true });
  };
  again.hidden = false;
  again.onclick = watch;
  if (!isWatched) watch();
}

function uncover() {
  delete panel.dataset.unwatched;
  // Whoever types the orders goes on typing.
  const next = document.querySelector("#notice, #result, #typed [data-focus] input");
  (next ?? seats?.querySelector("[data-next]") ?? seats?.querySelector("button:not(.second)"))?.focus();
}

function isSomeoneBusy() {
  const field = document.activeElement;
  const isTyping = field.matches("input[type=text], textarea") && field.value !== "";
  return isTyping || document.querySelector("[data-busy]") !== null;
}

// Shows who is missing as orders come in from elsewhere, and the new round once nobody is busy here.
async function followPhones() {
  const news = await ask(panel.dataset.missing, { seen: panel.dataset.revision });
  if (isLeaving) return;
  if (news?.round === panel.dataset.round) {
    const focused = seats.contains(document.activeElement) ? document.activeElement.dataset.player : null;
    seats.innerHTML = news.html;
    [...seats.querySelectorAll("button")].find((button) => button.dataset.player === focused)?.focus();
    document.querySelector("#undo small")?.replaceChildren(news.undo);
    panel.dataset.revision = news.revision;
    // The screen now shows this revision, so its forms are no longer stale.
    for (const field of document.querySelectorAll("input[name=_state]")) field.value = news.revision;
  } else if (news?.round && !isSomeoneBusy()) {
    showAfresh();
    return;
  }
  setTimeout(followPhones, MILLISECONDS_BETWEEN_LOOKS);
}

if (seats) {
  offerPads();
  setTimeout(followPhones, MILLISECONDS_BETWEEN_LOOKS);
  // A page that has sent a form must not replace the page that is on its way.
  addEventListener("submit", ({ defaultPrevented }) => (isLeaving ||= !defaultPrevented));
  addEventListener("pageshow", ({ persisted }) => persisted && showAfresh());
}
const placing = document.querySelector("#placing");
if (placing) offerPlacing(placing.querySelector(".placing"), JSON.parse(placing.querySelector("script").textContent));
const revealData = document.querySelector("#reveal-data");
if (revealData) offerReveal(JSON.parse(revealData.textContent)).catch(uncover);
else uncover();
