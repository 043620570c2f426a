// Draws a card for each car, as cards.py describes them. player.js says what a stage must do.

const GAP_BETWEEN_CARDS = 6;
const MOST_NOTCHES = 12;
const MILLISECONDS_TO_SLIDE = 450;

const unseen = (words) => element("span", { className: "unseen" }, words);
const unspoken = (tag, className, ...children) => withAttributes(element(tag, { className }, ...children), { "aria-hidden": "true" });
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// Something that wears out, as a bar. What the step has taken or given is marked on it.
class Gauge {
  #value = element("span", { className: "value" });
  #bar = unspoken("span", "bar");
  #words;

  constructor(label, words) {
    this.#words = words;
    this.node = element("div", { className: "gauge" }, element("dt", {}, label), element("dd", {}, this.#value, this.#bar));
  }

  show(points, pointsBefore) {
    this.node.hidden = !points;
    if (!points) return;
    const [left, full] = points;
    const [leftBefore] = pointsBefore ?? points;
    const gained = left - leftBefore;
    this.#value.replaceChildren(element("b", {}, grouped(left)), unspoken("small", "", `/${full}`), unseen(` ${this.#words.of} ${full}`));
    if (gained !== 0) this.#value.append(" ", element("mark", {}, gained > 0 ? `+${gained}` : grouped(gained)));
    const share = (amount) => `${(100 * Math.max(0, Math.min(amount, full))) / Math.max(1, full)}%`;
    this.#bar.style.setProperty("--kept", share(Math.min(left, leftBefore)));
    this.#bar.style.setProperty("--reach", share(Math.max(left, leftBefore)));
    this.#bar.style.setProperty("--notches", full <= MOST_NOTCHES ? Math.max(1, full) : 1);
    this.node.classList.toggle("lost", gained < 0);
    this.node.classList.toggle("gained", gained > 0);
    this.node.classList.toggle("empty", left <= 0);
  }
}

class Card {
  #place = element("span", { className: "badge" });
  #figures = element("dl", { className: "figures" });
  #lines = element("div", { className: "lines" });
  #note = element("p", { className: "state" });
  #gauges = new Map();
  #scenery;
  place = null;

  constructor(actor, scenery) {
    this.#scenery = scenery;
    const gauges = element("dl", { className: "wear" });
    for (const [key, label] of Object.entries(scenery.gauges)) {
      this.#gauges.set(key, new Gauge(label, scenery.words));
      gauges.append(this.#gauges.get(key).node);
    }
    const name = element("h2", {}, element("bdi", {}, actor.name), " ", this.#place);
    this.node = element("li", {}, name, this.#figures, gauges, this.#lines, this.#note);
    this.node.style.setProperty("--colour", actor.colour);
  }

  get position() {
    return { left: this.node.offsetLeft, top: this.node.offsetTop };
  }

  // `roles` are the classes for its part in the step. What differs from `before` is marked.
  show(fields, before, roles) {
    const marked = (words, wordsBefore) => (isSame(words, wordsBefore) || words === "" ? words : element("mark", {}, words));
    this.place = fields.place;
    this.node.className = ["card", fields.look, ...roles].join(" ");
    this.node.setAttribute("aria-current", roles.includes("acts"));
    this.#place.hidden = fields.place === null;
    this.#place.replaceChildren(unseen(`${this.#scenery.words.place} `), String(fields.place ?? ""));
    this.#place.classList.toggle("first", fields.place === 1);
    this.#figures.replaceChildren();
    for (const [key, label] of Object.entries(this.#scenery.figures)) {
      if (fields[key] === null) continue;
      const value = marked(String(fields[key]), String(before[key]));
      this.#figures.append(element("div", {}, element("dt", {}, label), element("dd", {}, value)));
    }
    for (const [key, gauge] of this.#gauges) gauge.show(fields[key], before[key]);
    this.#lines.replaceChildren(...fields.lines.map((line, index) => element("p", {}, marked(line, before.lines[index]))));
    this.#note.replaceChildren(marked(fields.note, before.note));
  }
}

class Stage {
  #headline = element("p", { className: "headline" });
  #list = element("ul", { className: "car-cards" });
  #cards;
  // The cards of the one who acts and of the first whom he hits.
  #keptInView = [];

  constructor(container, replay) {
    this.#cards = replay.actors.map((actor) => new Card(actor, replay.scenery));
    this.#list.append(...this.#cards.map((card) => card.node));
    container.append(this.#headline, this.#list);
    new ResizeObserver(() => this.#keepInView()).observe(container);
  }

  show({ frame, step, frameBefore, previousFrame, followed }) {
    const positionsBefore = previousFrame ? this.#cards.map((card) => card.position) : null;
    this.#headline.textContent = frame.get("headline").text;
    this.#cards.forEach((card, index) => {
      const fields = frame.get(String(index));
      const before = frameBefore?.get(String(index)) ?? fields;
      const roles = [];
      if (step.actors.includes(index)) roles.push(step.actors[0] === index ? "acts" : "target");
      if (index === followed) roles.push("followed");
      // On a card that has only just been filled in, everything would be marked.
      card.show(fields, before.look === "waiting" ? fields : before, roles);
    });
    const hasNewOrder = this.#sortByPlace();
    this.#keptInView = step.actors.slice(0, 2).map((index) => this.#cards[index].node);
    this.#keepInView();
    this.#scrollIfCramped();
    if (positionsBefore && hasNewOrder) this.#slideFrom(positionsBefore);
  }

  // Puts each card that has a place at that place. The others keep their order in the gaps.
  // Tells whether any card had to move.
  #sortByPlace() {
    const sorted = this.#cards.filter((card) => card.place === null);
    const placed = this.#cards.filter((card) => card.place !== null).sort((one, other) => one.place - other.place);
    let nextFree = 0;
    for (const card of placed) {
      const position = Math.max(nextFree, card.place - 1);
      sorted.splice(position, 0, card);
      nextFree = position + 1;
    }
    const hasNewOrder = sorted.some((card, index) => card.node !== this.#list.children[index]);
    if (hasNewOrder) this.#list.replaceChildren(...sorted.map((card) => card.node));
    return hasNewOrder;
  }

  #slideFrom(positionsBefore) {
    this.#cards.forEach(({ node, position }, index) => {
      const { left, top } = position;
      const offset = `${positionsBefore[index].left - left}px ${positionsBefore[index].top - top}px`;
      node.animate({ translate: [offset, "0 0"] }, { duration: MILLISECONDS_TO_SLIDE, easing: "ease-in-out" });
    });
  }

  // Makes the step's cards stick to the edges of the screen, so that nobody has to scroll to them.
  // Two in the same column leave room for each other.
  #keepInView() {
    for (const { node } of this.#cards) node.classList.remove("in-view");
    const [upper, lower] = [...this.#list.children].filter((node) => this.#keptInView.includes(node));
    const shareColumn = lower !== undefined && upper.offsetLeft === lower.offsetLeft;
    const roomFor = (node) => (shareColumn ? node.offsetHeight + GAP_BETWEEN_CARDS : 0);
    if (upper) this.#stick(upper, 0, roomFor(lower));
    if (lower) this.#stick(lower, roomFor(upper), 0);
  }

  #stick(node, roomAbove, roomBelow) {
    node.classList.add("in-view");
    node.style.top = `${GAP_BETWEEN_CARDS + roomAbove}px`;
    node.style.bottom = `${GAP_BETWEEN_CARDS + roomBelow + this.#heightOfControlsBelow()}px`;
  }

  // Scrolls the page's header away, as far as it leaves the step's cards no room above the controls.
  #scrollIfCramped() {
    const listTop = this.#list.getBoundingClientRect().top;
    const heightsNeeded = this.#keptInView.map((node) => node.offsetHeight + Number.parseFloat(node.style.bottom));
    const lacking = Math.min(listTop, listTop + Math.max(...heightsNeeded) - innerHeight);
    if (lacking > 0) scrollBy(0, lacking);
  }

  #heightOfControlsBelow() {
    const controls = this.#list.closest(".replay").querySelector(".controls").getBoundingClientRect();
    const areBeside = controls.left >= this.#list.getBoundingClientRect().right;
    return areBeside ? 0 : controls.height;
  }
}
