// Shows whose phones are connected, and hides a seat's code as soon as a phone has taken the seat.

const MILLISECONDS_BETWEEN_LOOKS = 1000;
const places = document.querySelector("#places");

// Neither a reload nor Back is to bring a code into view that nobody has asked for.
if (document.querySelector("#code")) history.replaceState(null, "", location.pathname);

function show(connected) {
  for (const place of places.querySelectorAll("[data-player]")) {
    const { player } = place.dataset;
    const badge = place.querySelector(".badge");
    const hasArrived = badge.hidden && connected.includes(player);
    badge.hidden = !connected.includes(player);
    const code = document.querySelector("#code");
    // The onlookers' code stays, since several may want it.
    if (hasArrived && player && code?.dataset.player === player) {
      code.remove();
      place.nextElementSibling?.querySelector("button").focus();
    }
  }
}

async function look() {
  const news = await fetch(places.dataset.source).then((response) => response.json()).catch(() => null);
  show(news?.connected ?? []);
  setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
}

if (places) look();
