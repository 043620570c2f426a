// The stage of a game with a board. board.py makes its frames, from the shapes of the game's picture.
//
// A frame has the thing "board", a card for each key "card:NAME", and pieces under all other keys.
// Shapes are markup that Pitbook has made. Players' names are only ever set as text.

const CARD_PREFIX = "card:";
const LUNGE_LENGTH = 14;
// A long caption makes the controls taller.
const ROOM_BELOW_CARDS = 40;

function svgElement(tag, attributes = {}, ...children) {
  const node = withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  node.append(...children);
  return node;
}

// Keeps one view for each key of `things`, as the children of `parent` and in the same order.
// A node that is already in its place is left there, since moving it would end its glide.
function keepViews(views, things, parent, makeView) {
  for (const [key, view] of views) {
    if (things.has(key)) continue;
    view.node.remove();
    views.delete(key);
  }
  [...things.keys()].forEach((key, index) => {
    if (!views.has(key)) views.set(key, makeView(key));
    const { node } = views.get(key);
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  });
}

// Returns the numbers of a ruler, which picture.py describes.
function numbersOf([x, y, stepX, stepY, first, last, stride, size]) {
  const numbers = [];
  for (let number = Math.ceil(first / stride) * stride; number <= last; number += stride) {
    const place = { x: x + number * stepX, y: y + number * stepY, dy: ".35em", "font-size": size };
    numbers.push(svgElement("text", place, String(number)));
  }
  return numbers;
}

class PieceView {
  #shapes;
  #halo = svgElement("g", { class: "halo" });
  #shape = svgElement("g");
  #label = svgElement("g");
  #turning = svgElement("g", { class: "glides" }, this.#halo, this.#shape);
  #lunging = svgElement("g", { class: "appears" }, this.#turning, this.#label);
  #shown = null;
  // It counts on beyond 360 degrees, so that a piece always turns the short way round.
  #angle = 0;
  node = svgElement("g", { class: "piece glides" }, this.#lunging);

  constructor(key, shapes) {
    this.node.dataset.key = key;
    this.#shapes = shapes;
  }

  show(piece, classes) {
    if (piece.shape !== this.#shown?.shape) {
      this.#shape.innerHTML = this.#shapes[piece.shape];
      this.#halo.replaceChildren(this.#shape.firstChild.cloneNode());
    }
    if (piece.label !== this.#shown?.label) this.#label.innerHTML = this.#shapes[piece.label];
    const clockwise = (piece.angle - (this.#shown?.angle ?? 0) + 360) % 360;
    this.#angle += clockwise > 180 ? clockwise - 360 : clockwise;
    this.#turning.style.transform = `rotate(${this.#angle}deg)`;
    this.node.style.transform = `translate(${piece.at[0]}px, ${piece.at[1]}px) scale(${piece.scale})`;
    this.node.style.color = piece.colour;
    for (const [name, isOn] of Object.entries(classes)) this.node.classList.toggle(name, isOn);
    this.#shown = piece;
  }

  // Moves the piece by that much and back again.
  jolt(x, y, delay) {
    const transform = ["none", `translate(${x}px, ${y}px)`, "none"];
    this.#lunging.animate({ transform }, { duration: 360, delay, easing: "ease-in-out" });
  }
}

// A few signs in a bubble, which follows its piece.
class NoteView {
  #bubble = svgElement("rect", { y: -11, height: 22, rx: 11 });
  #words = svgElement("text", { y: 5 });
  node = svgElement("g", { class: "bubble glides" }, svgElement("g", { class: "appears" }, this.#bubble, this.#words));

  show(words, [x, y], [left, top, width, height]) {
    // A large view is shrunk more, so its notes are drawn larger.
    const scale = Math.max(width, height) / 400;
    const halfWidth = 9 + 3.9 * words.length;
    const margin = halfWidth * scale;
    const distance = 22 + 13 * scale;
    const hasRoomAbove = y - distance - 11 * scale > top;
    const noteX = Math.min(Math.max(x, left + margin), left + width - margin);
    const noteY = hasRoomAbove ? y - distance : y + distance;
    withAttributes(this.#bubble, { x: -halfWidth, width: 2 * halfWidth });
    this.#words.textContent = words;
    this.node.style.transform = `translate(${noteX}px, ${noteY}px) scale(${scale})`;
  }
}

class CardView {
  #sign = element("span", { className: "sign" });
  #figures = element("span", { className: "figures" });
  #note = element("span", { className: "change" });

  constructor(key) {
    const name = element("b", {}, key.slice(CARD_PREFIX.length));
    this.node = element("li", {}, this.#sign, " ", name, " ", this.#figures, " ", this.#note);
  }

  show(card, note, isFollowed) {
    this.node.style.setProperty("--colour", card.colour);
    this.node.classList.toggle("followed", isFollowed);
    this.#sign.textContent = card.sign;
    this.#figures.textContent = card.figures;
    this.#note.textContent = note ?? "";
  }
}

class Stage {
  #scenery;
  #views;
  #actors;
  #pieceLayer = svgElement("g");
  #rulers = svgElement("g", { fill: "var(--faint)" });
  #noteLayer = svgElement("g");
  #drawing = svgElement("svg", { "text-anchor": "middle", "stroke-linejoin": "round", role: "img" });
  #cardList = element("ul", { className: "board-cards" });
  #key = element("div", { className: "key" });
  #pieces = new Map();
  #notes = new Map();
  #cards = new Map();
  #shownBoard = null;
  #isAtStart = true;

  constructor(container, replay) {
    this.#scenery = replay.scenery;
    this.#views = replay.scenery.views.map(([bounds, ground, rulers]) => ({ bounds, ground, rulers }));
    this.#actors = replay.actors;
    this.#drawing.append(this.#pieceLayer, this.#rulers, this.#noteLayer);
    this.#drawing.setAttribute("aria-label", this.#scenery.description);
    container.append(element("div", { className: "board on-stage" }, this.#drawing, this.#cardList, this.#key));
  }

  show({ frame, step, frameBefore, previousFrame, followed }) {
    const board = frame.get("board");
    const notes = new Map(Object.entries(board.notes));
    const things = [...frame].filter(([key]) => key !== "board");
    const cards = new Map(things.filter(([key]) => key.startsWith(CARD_PREFIX)));
    const pieces = this.#bottomToTop([...this.#groundOf(board.view), ...things.filter(([key]) => !cards.has(key))]);
    if (board.view !== this.#shownBoard?.view) this.#showView(this.#views[board.view]);
    if (board.key !== this.#shownBoard?.key) this.#key.replaceChildren(...board.key.map((number) => this.#keyEntry(number)));
    this.#shownBoard = board;
    this.#showPieces(pieces, [...notes.keys(), ...this.#onlyPiecesOf(step.actors)], followed);
    this.#showNotes(pieces, notes);
    this.#showCards(cards, notes, followed);
    if (previousFrame && board.lunge.length) this.#lunge(pieces, ...board.lunge);
    if (this.#isAtStart && frameBefore) this.#makeRoomForCards();
    this.#isAtStart = !frameBefore;
  }

  // Scrolls the page's header away, as far as the controls would hide the cards below the board.
  #makeRoomForCards() {
    const controls = this.#drawing.closest(".replay").querySelector(".controls").getBoundingClientRect();
    const cards = this.#cardList.getBoundingClientRect();
    const areBeside = controls.left >= cards.right;
    const hidden = cards.bottom + ROOM_BELOW_CARDS - (areBeside ? innerHeight : innerHeight - controls.height);
    const distance = Math.min(hidden, this.#drawing.getBoundingClientRect().top);
    if (distance > 0) scrollBy(0, distance);
  }

  // Returns the pieces by their keys, each with all that its look stands for.
  #bottomToTop(things) {
    const pieces = things.map(([key, { look, at, angle }]) => {
      const [shape, label, colour, scale, layer] = this.#scenery.looks[look];
      return [key, { at, angle, shape, label, colour, scale, layer }];
    });
    return new Map(pieces.sort(([, one], [, other]) => one.layer - other.layer));
  }

  // Returns the key of the piece of each of these actors who has just one.
  #onlyPiecesOf(actors) {
    const keysByActor = actors.map((actor) => this.#scenery.pieces_of_actors[actor]);
    return keysByActor.filter((keys) => keys.length === 1).flat();
  }

  // Each view has its own keys, so that the ground does not glide when the view changes.
  #groundOf(view) {
    return this.#views[view].ground.map(([look, x, y], index) => [`ground:${view}:${index}`, { look, at: [x, y], angle: 0 }]);
  }

  #showView({ bounds, rulers }) {
    this.#drawing.setAttribute("viewBox", bounds.join(" "));
    this.#rulers.replaceChildren(...rulers.flatMap(numbersOf));
  }

  #keyEntry(number) {
    const [words, shape, colour] = this.#scenery.entries[number];
    if (!this.#scenery.shapes[shape]) return element("p", {}, words);
    const sign = svgElement("svg", { viewBox: this.#scenery.entry_bounds.join(" "), "aria-hidden": "true" });
    sign.style.color = colour;
    sign.innerHTML = this.#scenery.shapes[shape];
    return element("p", {}, sign, words);
  }

  #showPieces(pieces, concernedKeys, followed) {
    const followedKeys = this.#scenery.pieces_of_actors[followed] ?? [];
    keepViews(this.#pieces, pieces, this.#pieceLayer, (key) => new PieceView(key, this.#scenery.shapes));
    for (const [key, piece] of pieces) {
      this.#pieces.get(key).show(piece, { followed: followedKeys.includes(key), concerned: concernedKeys.includes(key) });
    }
  }

  #showNotes(pieces, notes) {
    const { bounds } = this.#views[this.#shownBoard.view];
    const onPieces = new Map([...notes].filter(([key, words]) => words && pieces.has(key)));
    keepViews(this.#notes, onPieces, this.#noteLayer, () => new NoteView());
    for (const [key, words] of onPieces) this.#notes.get(key).show(words, pieces.get(key).at, bounds);
  }

  #showCards(cards, notes, followed) {
    const followedKey = followed < 0 ? null : CARD_PREFIX + this.#actors[followed].name;
    keepViews(this.#cards, cards, this.#cardList, (key) => new CardView(key));
    for (const [key, card] of cards) this.#cards.get(key).show(card, notes.get(key), key === followedKey);
  }

  // Lets one piece run against another, which gives way a little.
  #lunge(pieces, rammer, target) {
    if (!pieces.has(rammer) || !pieces.has(target)) return;
    const [fromX, fromY] = pieces.get(rammer).at;
    const [toX, toY] = pieces.get(target).at;
    const direction = Math.atan2(toY - fromY, toX - fromX);
    const x = LUNGE_LENGTH * Math.cos(direction);
    const y = LUNGE_LENGTH * Math.sin(direction);
    this.#pieces.get(rammer).jolt(x, y, 0);
    this.#pieces.get(target).jolt(x / 2, y / 2, 140);
  }
}
