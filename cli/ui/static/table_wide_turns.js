// Lets the arrow keys move over the grid, and keeps the picture in view from one tap to the next.

const figure = document.querySelector(".tapped-grid");
const squares = [...figure.querySelectorAll(".squares button")];
const across = Math.round(Math.sqrt(squares.length));
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LAST_TAP = "last tap on the grid";

// The whole grid is one stop for the Tab key.
function setCursor(square) {
  for (const other of squares) other.tabIndex = other === square ? 0 : -1;
}

const cursor = squares.find((square) => "cursor" in square.dataset) ?? squares[Math.floor(squares.length / 2)];
setCursor(cursor);

figure.querySelector(".squares").addEventListener("keydown", (event) => {
  if (!(event.key in STEPS) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const [right, down] = STEPS[event.key];
  const index = squares.indexOf(event.target);
  const within = (place) => Math.min(Math.max(place, 0), across - 1);
  const next = squares[within(Math.floor(index / across) + down) * across + within((index % across) + right)];
  setCursor(next);
  next.focus();
});

// A button that moves the view is often pressed several times, so it gets the focus back.
figure.addEventListener("click", ({ target }) => {
  if ("stays" in target.dataset) sessionStorage.setItem(LAST_TAP, target.id);
});
const pressed = document.getElementById(sessionStorage.getItem(LAST_TAP));
sessionStorage.removeItem(LAST_TAP);

// After a tap, as much of the picture is seen as leaves room for the next thing to tap.
const actions = document.querySelector("#grid-actions");
const isFocusElsewhere = document.querySelector("#notice, .refused-here, [data-focus]");
if (actions && location.search && !isFocusElsewhere) {
  const firstField = actions.querySelector(":scope > form input:not([type=hidden])");
  const next = "wantsSquare" in figure.dataset ? cursor : (firstField ?? actions);
  (pressed ?? next).focus({ preventScroll: true });
  figure.closest(".at-table").scrollIntoView();
  (actions.querySelector(":scope > form") ?? actions.querySelector(".taps:not(.headings)"))?.scrollIntoView({ block: "nearest" });
}
