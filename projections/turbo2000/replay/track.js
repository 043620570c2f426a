// Draws a race's frames, which storyboard.py describes, as a table with a lane for each car.

const PARTS = ["W", "M", "R"];
// Team-mates have the same colour, and differ in their wings and helmets.
const WING_COLOURS = ["#ffffff", "#ffd60a", "#5ee7ff", "#ff8ad8", "#9dff70"];
// In a view of more strides than this, the gaps around the car in question are too small to see.
const WIDEST_VIEW = 1.8;
// The car in question is this far into a narrowed view, which leaves room for where it came from.
const AHEAD_OF_LEFT_EDGE = 0.6;
const MOST_MARKERS = 5;
const ROWS_TO_LOOK_AHEAD = 3;
const CAR_FROM_ABOVE = `<svg viewBox="0 0 48 20" aria-hidden="true">
  <path class="axles" d="M11 4v12M36 4v12"/>
  <path class="tyres" d="M8 1h7v4H8zM8 15h7v4H8zM33.5 1.8h5.5v3h-5.5zM33.5 15.2h5.5v3h-5.5z"/>
  <path class="body" d="M4 7.5h10l4-3.5h9l3 3.5 16 1.5v2l-16 1.5-3 3.5h-9l-4-3.5H4z"/>
  <path class="wings" d="M0 3.5h5v13H0zM42.5 2.5h2.5l2.5 7.5-2.5 7.5h-2.5z"/>
  <ellipse class="cockpit" cx="25" cy="10" rx="4.8" ry="2.5"/><circle class="wings" cx="24" cy="10" r="1.9"/>
</svg>`;

const shaking = ["0 0", "0 -3px", "0 3px", "0 -3px", "0 2px", "0 0"];
// How a car acts out its mark: the keyframes, and their timing.
const ACTS = {
  pass: [{ rotate: ["0deg", "-14deg", "8deg", "0deg"] }, { delay: 200, duration: 450 }],
  held: [
    { translate: ["0 0", "10px -55%", "10px -55%", "-9px 0", "0 0"], rotate: ["0deg", "-16deg", "0deg", "12deg", "0deg"] },
    { delay: 220, duration: 520 },
  ],
  pit: [{ translate: ["0 0", "0 45%", "0 45%", "0 0"], opacity: [1, 0.5, 0.5, 1] }, { duration: 1200 }],
  spin: [{ rotate: ["0deg", "720deg"] }, { duration: 1200, easing: "ease-out" }],
  damage: [{ translate: shaking }, { duration: 350, iterations: 2 }],
  retired: [{ translate: shaking, rotate: ["0deg", "-25deg", "40deg", "22deg"] }, { duration: 900 }],
};

const isRacing = (car) => car.status === "running" || car.status === "finished";
const unseen = (words) => element("span", { className: "unseen" }, words);
const decoration = (className, ...children) => withAttributes(element("div", { className }, ...children), { "aria-hidden": "true" });

// Returns the cars as they are listed: those in the race, those still to qualify, and those that
// are out. A car that `actor` drives stays in its row for the step in which it retires.
function inOrder(cars, actor) {
  const sortKey = (car) => {
    const hasJustRetired = car.status === "retired" && car.index === actor && car.mark === "retired";
    if (isRacing(car) || (hasJustRetired && car.retired_in > 0)) return [0, car.rank];
    if (car.status === "waiting" || hasJustRetired) return [1, 0];
    if (car.status === "retired") return [2, -car.retired_in];
    return [3, car.rank];
  };
  return cars.toSorted((first, second) => {
    const [firstGroup, firstRank] = sortKey(first);
    const [secondGroup, secondRank] = sortKey(second);
    return firstGroup - secondGroup || firstRank - secondRank;
  });
}

// The stretch of the track that the lanes show. It is chosen from the frame alone, so that it
// gives nothing away.
class View {
  constructor(race, cars, stride, carInQuestion) {
    this.measure = ["entries", "qualifying"].includes(race.phase) ? "points" : "distance";
    const reached = cars.filter(isRacing).map((car) => car[this.measure]);
    const furthest = Math.max(0, ...reached);
    if (race.phase === "section") {
      this.from = race.rear;
      this.to = Math.max(race.front + stride, furthest);
    } else if (furthest > 0 && this.measure === "distance") {
      this.from = Math.min(...reached, furthest - stride / 4);
      this.to = furthest;
    } else {
      this.from = 0;
      this.to = Math.max(stride, furthest);
    }
    if (race.phase === "section" && carInQuestion) this.#narrow(stride, carInQuestion.distance);
  }

  // Leaves out the back of a long field, or else its front if the car in question is at the back.
  #narrow(stride, distance) {
    const widest = WIDEST_VIEW * stride;
    if (this.to - this.from <= widest) return;
    this.from = Math.max(this.from, Math.min(this.to - widest, distance - AHEAD_OF_LEFT_EDGE * widest));
    this.to = this.from + widest;
  }

  // Returns where a figure lies, from 0 at the left edge to 1 at the right edge.
  shareOf(figure) {
    return (figure - this.from) / (this.to - this.from);
  }

  // Returns the round figures in the view, at which a line crosses the track.
  get markers() {
    const leastSpacing = Math.max(1, (this.to - this.from) / (MOST_MARKERS - 1));
    const magnitude = 10 ** Math.floor(Math.log10(leastSpacing));
    const spacing = [1, 2, 5, 10].map((factor) => factor * magnitude).find((round) => round >= leastSpacing);
    const figures = [];
    for (let figure = Math.max(0, Math.ceil(this.from / spacing)) * spacing; figure <= this.to; figure += spacing) figures.push(figure);
    return figures;
  }
}

// Has a mark at each of a view's round figures. A mark slides along when the view moves.
class Ruler {
  #marks = new Map();
  node = decoration("ruler");

  show(view) {
    const figures = view.markers;
    for (const [figure, mark] of this.#marks) {
      if (figures.includes(figure)) continue;
      mark.remove();
      this.#marks.delete(figure);
    }
    for (const figure of figures) {
      if (!this.#marks.has(figure)) this.#marks.set(figure, this.node.appendChild(element("span", {}, String(figure))));
      this.#marks.get(figure).style.left = `${100 * view.shareOf(figure)}%`;
    }
  }
}

// A car's row: its place, its driver, its lane, and a gauge for each part.
class Lane {
  #words;
  #newRatings;
  #place = element("td", { className: "rank" });
  #car = element("span", { className: "car", innerHTML: CAR_FROM_ABOVE });
  #figure = element("span", { className: "figure" });
  #badge = element("span", { className: "badge" });
  #runner = element("div", { className: "runner" }, this.#car, element("span", { className: "label" }, this.#figure, " ", this.#badge));
  #gauges = PARTS.map(() => element("span", { className: "gauge" }));

  constructor(actor, wingColour, newRatings, words) {
    this.#words = words;
    this.#newRatings = newRatings;
    const lane = element("td", { className: "lane" }, element("div", { className: "way" }, this.#runner));
    const gauges = this.#gauges.map((gauge) => element("td", { className: "part" }, gauge));
    this.row = element("tr", {}, this.#place, Lane.#driverCell(actor), lane, ...gauges);
    this.row.style.setProperty("--team", actor.colour);
    this.row.style.setProperty("--wings", wingColour);
  }

  // Where room is short, the first names give way before the surname does.
  static #driverCell({ name, team }) {
    const surnameStart = name.lastIndexOf(" ") + 1;
    const firstNames = element("span", { className: "first-names" }, name.slice(0, surnameStart));
    const surname = element("span", { className: "surname" }, name.slice(surnameStart));
    const names = element("span", { className: "names" }, firstNames, surname, element("span", { className: "team" }, ` ${team}`));
    return element("th", { scope: "row", className: "driver", title: `${name} (${team})` }, names);
  }

  // `mark` is what the step does to this car, if the step is about it.
  show(car, carBefore, { place, view, mark, roles }) {
    const share = view.shareOf(car[view.measure]);
    const isOut = car.status === "retired" || car.status === "excluded";
    this.row.className = [car.status, ...roles].join(" ");
    this.row.classList.toggle("behind-view", share < 0);
    this.row.classList.toggle("beyond-view", share > 1);
    this.row.classList.toggle("far-along", share > 0.5);
    this.row.dataset.mark = mark;
    this.row.dataset.place = place;
    this.#place.textContent = place || "–";
    this.#runner.style.left = `${100 * Math.max(0, Math.min(share, 1))}%`;
    this.#figure.textContent = isRacing(car) ? car[view.measure] : "";
    this.#badge.textContent = this.#words[isOut ? car.status : mark] ?? "";
    PARTS.forEach((part, index) => {
      this.#gauges[index].textContent = car[part];
      this.#gauges[index].classList.toggle("just-worn", car[part] < carBefore[part]);
      this.#gauges[index].style.setProperty("--left", `${(100 * car[part]) / this.#newRatings[part]}%`);
    });
  }

  actOut() {
    const { mark } = this.row.dataset;
    if (Object.hasOwn(ACTS, mark)) this.#car.animate(...ACTS[mark]);
    for (const gauge of this.row.querySelectorAll(".just-worn")) gauge.animate({ scale: [1, 1.6, 1.6, 1] }, 700);
  }

  // Lets the row glide to its new place from where it was, once the car has closed up.
  glideFrom(oldTop) {
    const shift = oldTop - this.row.offsetTop;
    if (shift === 0) return;
    this.row.animate({ translate: [`0 ${shift}px`, "0 0"] }, { delay: 220, duration: 380, easing: "ease-in-out", fill: "backwards" });
  }
}

class Stage {
  #container;
  #scenery;
  #lanes;
  #course;
  #head;
  #measure = unseen("");
  #body = element("tbody");
  #rulers = [new Ruler(), new Ruler()];
  #hasMovedOn = false;

  constructor(container, { actors, scenery, steps, phrases }) {
    const { words } = scenery;
    const entered = readStep(steps[0], phrases).change;
    this.#container = container;
    this.#scenery = scenery;
    this.#lanes = actors.map((actor, index) => {
      const earlierMates = actors.slice(0, index).filter((other) => other.team === actor.team);
      return new Lane(actor, WING_COLOURS[earlierMates.length % WING_COLOURS.length], entered[index], words);
    });
    const sectionNumbers = Array.from({ length: scenery.sections }, (_, index) => String(index + 1));
    const stretches = [words.qualifying, words.start, ...sectionNumbers, ""];
    this.#course = decoration("course", ...stretches.map((title) => element("span", {}, title)));
    this.#head = this.#makeHead(words);
    const table = element("table", {}, element("caption", { className: "unseen" }, words.order), this.#head, this.#body);
    const lights = element("div", { className: "lights" });
    const field = element("div", { className: "field" }, decoration("road", this.#rulers[0].node, lights), table);
    const key = decoration("key", PARTS.map((part) => `${part}: ${words[part]}`).join(" · "));
    container.classList.add("track");
    container.style.setProperty("--cars", actors.length);
    container.append(this.#course, field, key);
  }

  #makeHead(words) {
    const title = (className, ...children) => element("th", { scope: "col", className }, ...children);
    const parts = PARTS.map((part) => title("part", decoration("letter", part), element("span", { className: "word" }, words[part])));
    const lane = title("lane", this.#measure, this.#rulers[1].node);
    return element("thead", {}, element("tr", {}, title("rank", unseen(words.place)), title("driver", words.driver), lane, ...parts));
  }

  show({ frame, step, frameBefore = frame, previousFrame, followed }) {
    const race = frame.get("race");
    const cars = this.#lanes.map((_, index) => ({ ...frame.get(String(index)), index }));
    const view = new View(race, cars, this.#scenery.stride, cars[step.actors[0]]);
    // Whatever the step before has begun to act out is over. Transitions only change their aim.
    for (const animation of this.#body.getAnimations({ subtree: true })) {
      if (!(animation instanceof CSSTransition)) animation.cancel();
    }
    const oldTops = this.#lanes.map((lane) => lane.row.offsetTop);
    const listed = inOrder(cars, step.actors[0]);
    this.#putRowsInOrder(listed);
    this.#showCourse(race, view);
    this.#showCars(listed, view, { step, frameBefore, followed });
    if (previousFrame) {
      this.#lanes.forEach((lane, index) => {
        lane.glideFrom(oldTops[index]);
        lane.actOut();
      });
    }
    // A page that has just been opened stays where it is.
    if (!this.#hasMovedOn && race.phase === "entries") return;
    if (!this.#hasMovedOn) this.#fillScreen();
    this.#hasMovedOn = true;
    this.#bringIntoView(step.actors, followed, previousFrame !== null);
  }

  // The rows themselves are moved, so that a screen reader gets them in the right order.
  #putRowsInOrder(listed) {
    listed.forEach((car, position) => {
      const { row } = this.#lanes[car.index];
      if (this.#body.rows[position] !== row) this.#body.insertBefore(row, this.#body.rows[position] ?? null);
    });
    // A row that was moved has no style yet, and its car would jump instead of driving.
    this.#body.getBoundingClientRect();
  }

  #showCourse(race, view) {
    const stretches = [...this.#course.children];
    const last = stretches.length - 1;
    const current = { entries: -1, qualifying: 0, grid: 1, start: 1, section: race.section + 1, finish: last, result: last }[race.phase];
    stretches.forEach((stretch, index) => {
      stretch.classList.toggle("passed", index < current);
      stretch.classList.toggle("current", index === current);
    });
    this.#container.dataset.phase = race.phase;
    this.#measure.textContent = this.#scenery.words[view.measure];
    for (const ruler of this.#rulers) ruler.show(view);
  }

  #showCars(listed, view, { step, frameBefore, followed }) {
    const racing = listed.filter(isRacing);
    for (const car of listed) {
      const isActing = car.index === step.actors[0];
      const roles = [];
      if (step.actors.includes(car.index)) roles.push(isActing ? "acting" : "involved");
      if (car.index === followed) roles.push("followed");
      const mark = isActing ? (car.mark ?? "") : "";
      const carBefore = frameBefore.get(String(car.index));
      this.#lanes[car.index].show(car, carBefore, { place: racing.indexOf(car) + 1, view, mark, roles });
    }
  }

  // Scrolls the page's heading away, as far as it takes room from the cars.
  #fillScreen() {
    const room = this.#room();
    const cars = this.#extentOf([...this.#body.rows], 0);
    const shift = Math.min(cars.top - room.top, cars.bottom - room.bottom);
    if (shift > 0) scrollBy({ top: shift, behavior: "instant" });
  }

  // Scrolls as little as it must to show all cars or, where they don't fit, those that matter.
  #bringIntoView(actors, followed, isSmooth) {
    const rowsOf = (indexes) => indexes.filter((index) => index >= 0).map((index) => this.#lanes[index].row);
    const concerned = actors.length > 0 || followed >= 0 ? rowsOf([...actors, followed]) : [this.#body.rows[0]];
    const room = this.#room();
    const lookAhead = ROWS_TO_LOOK_AHEAD * this.#body.rows[0].offsetHeight;
    const choices = [this.#extentOf([...this.#body.rows], 0), this.#extentOf(concerned, lookAhead), this.#extentOf(concerned, 0)];
    const wanted = choices.find(({ top, bottom }) => bottom - top <= room.bottom - room.top) ?? this.#extentOf([concerned[0]], 0);
    let shift = Math.max(0, wanted.bottom - room.bottom);
    if (wanted.top < room.top) shift = wanted.top - room.top;
    scrollBy({ top: shift, behavior: isSmooth ? "smooth" : "instant" });
  }

  // Returns the part of the window that neither the table's head nor the controls cover.
  #room() {
    const controls = this.#container.parentElement.querySelector(".controls").getBoundingClientRect();
    const areControlsBeside = controls.left >= this.#container.getBoundingClientRect().right;
    const band = parseFloat(getComputedStyle(this.#course).top);
    return { top: band + this.#course.offsetHeight + this.#head.offsetHeight, bottom: innerHeight - (areControlsBeside ? 0 : controls.height) };
  }

  // Returns where in the window these rows come to rest, with a margin as far as the table goes.
  #extentOf(rows, margin) {
    const body = this.#body.getBoundingClientRect();
    const tops = rows.map((row) => body.top + row.offsetTop - this.#body.offsetTop);
    const bottom = Math.max(...tops) + rows[0].offsetHeight;
    return { top: Math.max(body.top, Math.min(...tops) - margin), bottom: Math.min(body.bottom, bottom + margin) };
  }
}
