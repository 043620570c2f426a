// Plays a round that was just revealed. reveal.py joins this with the player and the board's stage.

// On a site, the player gets these from common.js. A reveal always begins by following everybody.
let words = {};
const say = (key, facts = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => facts[name]);
const memory = { read: () => null, write: () => false };

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// `reveal` is what `Campaign.reveal` returns. `onDone` is called when the viewer skips or goes on.
export function showReveal(container, reveal, { onDone }) {
  words = reveal.words;
  const leave = element("button", { type: "button", className: "leave" });
  const playerBox = element("div");
  container.replaceChildren(element("section", { className: "reveal" }, playerBox));
  const onShow = (isLast) => {
    leave.textContent = say(isLast ? "go_on" : "skip");
    leave.classList.toggle("at-end", isLast);
  };
  const player = new Player(playerBox, reveal.replay, { onShow });
  playerBox.querySelector(".controls").append(leave);
  const close = () => {
    player.close();
    container.replaceChildren();
  };
  leave.onclick = () => {
    close();
    onDone();
  };
  leave.focus({ preventScroll: true });
  player.playFromStart();
  return { close };
}
