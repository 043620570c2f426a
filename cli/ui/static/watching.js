// A tab can stay open for days. This says when Pitbook has quit, and keeps an overview up to date.

const MILLISECONDS_BETWEEN_LOOKS = 20_000;
// An overview also says how long it is to the deadline, and when the mail was last checked.
const MILLISECONDS_UNTIL_OLD = 60_000;
const place = document.querySelector("#news");
let isGone = false;

function show(text, ...links) {
  // A screen reader would read the same text out again.
  if (text === (place.firstChild?.firstChild.textContent ?? "")) return;
  const paragraph = document.createElement("p");
  paragraph.append(text, " ", ...links);
  place.replaceChildren(...(text ? [paragraph] : []));
}

async function changesSinceShown() {
  try {
    return (await (await fetch(place.dataset.source)).json()).changes;
  } catch {
    return null;
  }
}

async function look() {
  const changes = await changesSinceShown();
  isGone = changes === null;
  if (isGone) {
    show(place.dataset.gone);
    return;
  }
  const isOld = changes.length > 0 || performance.now() > MILLISECONDS_UNTIL_OLD;
  // The page is never replaced under his hands, only while he is in another window.
  if (isOld && "overview" in place.dataset && !document.hasFocus()) {
    location.replace(location.pathname);
    return;
  }
  const link = Object.assign(document.createElement("a"), { href: location.pathname, textContent: place.dataset.show });
  show(changes.join(" "), link);
}

export function keepWatch() {
  setInterval(look, MILLISECONDS_BETWEEN_LOOKS);
  addEventListener("focus", look);
  // The browser's own error page would leave him wondering whether it was done.
  const holdBack = (event) => {
    if (!isGone) return;
    event.preventDefault();
    event.stopPropagation();
    look();
  };
  document.addEventListener("submit", holdBack, { capture: true });
}
