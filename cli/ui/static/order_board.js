// Autoscooter's board, with hexes to tap and with the ways that cars are to take.
// `board` is that of `Campaign.seats`. Its SVG is markup that Pitbook has made, and has no player's words.

const ARROW = "M0-19L13 13L0 5L-13 13z";

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svgElement(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Returns a small arrow for a button, which points like a car with that heading.
export function arrowSign(board, heading) {
  const arrow = svgElement("path", { d: ARROW, transform: `rotate(${board.headings[heading].angle})` });
  return svgElement("svg", { class: "arrow", viewBox: "-20 -20 40 40", "aria-hidden": "true" }, arrow);
}

export class OrderBoard {
  #board;
  #drawing;
  node = element("div", { class: "order-board" });

  constructor(board) {
    this.#board = board;
    this.node.innerHTML = board.svg;
    this.#drawing = filled(this.node.firstChild, { role: "group", "aria-label": board.description }, []);
    for (const piece of this.#drawing.children) piece.setAttribute("aria-hidden", "true");
  }

  // The numbers of all cars on the board.
  get cars() {
    return [...this.#drawing.querySelectorAll('[data-key^="car:"]')].map((piece) => piece.dataset.key.split(":")[1]);
  }

  markCar(car) {
    this.#piece(`car:${car}`).prepend(svgElement("circle", { class: "own", r: 25 }));
  }

  // Makes a hex a button. `label` is what a screen reader calls it.
  offerHex(hex, { label, isChosen, onChoose }) {
    this.#piece(`hex:${hex}`).classList.add(isChosen ? "chosen-hex" : "offered-hex");
    this.#offer(`hex:${hex}`, { label, isChosen, onChoose });
  }

  // Makes a car a button.
  offerCar(car, choice) {
    this.#offer(`car:${car}`, choice);
  }

  // Draws the line from a hex along a manoeuvre's path, and an arrow for how the car ends up.
  drawWay(from, { path, hex, heading, hits_barrier: hitsBarrier }, { isFaint }) {
    const points = [from, ...path].map((name) => this.#board.hexes[name]).join(" ");
    const transform = `translate(${this.#board.hexes[hex]}) rotate(${this.#board.headings[heading].angle})`;
    const classes = ["way", isFaint ? "other-way" : "", hitsBarrier ? "blocked" : ""].join(" ");
    // The line runs below the cars, so that their numbers can still be read.
    this.#piece(`car:${this.cars[0]}`).before(svgElement("polyline", { class: classes, points }));
    this.#drawing.append(svgElement("path", { class: classes, d: ARROW, transform }));
  }

  #piece(key) {
    return this.#drawing.querySelector(`[data-key="${key}"]`);
  }

  // The button is a copy of the piece's outline, above all pieces, so that none can cover it.
  #offer(key, { label, isChosen, onChoose }) {
    const piece = this.#piece(key);
    const outline = key.startsWith("hex:") ? svgElement("path", { d: piece.firstChild.getAttribute("d") }) : svgElement("circle", { r: 27 });
    const attributes = { role: "button", tabindex: 0, "aria-label": label, "aria-pressed": isChosen, "data-choice": key };
    const button = svgElement("g", { class: "offer", transform: piece.getAttribute("transform"), ...attributes }, outline);
    button.addEventListener("click", onChoose);
    button.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onChoose();
    });
    this.#drawing.append(button);
  }
}
