// One player's order pad for Autoscooter, on a phone or on the shared screen.
// It shows what `Campaign.order_pad` gives it, and works out nothing. What he chooses is kept only
// in this object, and in no field, so that the browser can neither store it nor bring it back.

import { arrowSign, element, OrderBoard } from "./order_board.js";

const isWhole = (draft) => draft.manoeuvre !== null && draft.number !== null;
const isBegun = (draft) => draft.manoeuvre !== null || draft.number !== null;
const legalWays = (car) => car.manoeuvres.filter((way) => way.is_legal);
const destinationsOf = (car) => [...new Set(legalWays(car).map((way) => way.hex))];
const wayOf = (car, name) => car.manoeuvres.find((way) => way.name === name);

export class OrderPad {
  #container;
  #callbacks;
  #pad = null;
  // By car, the hex, the manoeuvre and the number that he has chosen and not yet sent.
  #drafts = new Map();
  #car = null;
  #isPaperOpen = false;
  #isSending = false;
  #failure = "";

  // `send(lines, round)` and `withdraw(car, round)` return promises. If one fails, its message is shown.
  constructor(container, pad, { send, withdraw }) {
    this.#container = container;
    this.#callbacks = { send, withdraw };
    this.update(pad);
  }

  // Takes fresh data. What he is in the middle of stays, unless it was for another round.
  update(pad) {
    const shownOf = (data) => JSON.stringify([data?.round, data?.player, data?.cars, data?.given]);
    if (shownOf(pad) === shownOf(this.#pad)) return;
    const isNewRound = pad.round !== this.#pad?.round || pad.player !== this.#pad.player;
    this.#pad = pad;
    if (isNewRound) {
      this.#drafts.clear();
      this.#failure = "";
      this.#car = (pad.cars.find((car) => !this.#hasOrder(car)) ?? pad.cars[0])?.car;
    }
    this.#show();
  }

  // Puts the keyboard on the next thing to choose.
  focus() {
    const next = this.#container.querySelector("[data-next] [data-choice]:not(:disabled, .apart)");
    next?.focus({ preventScroll: true });
    next?.closest(".step").scrollIntoView({ block: "nearest" });
  }

  #say(key, facts = {}) {
    return this.#pad.words[key].replace(/\{(\w+)\}/g, (_, name) => facts[name]);
  }

  #hasOrder(car) {
    return this.#pad.given.includes(String(car.car));
  }

  // Returns a car's draft, or else its waiting order in the form of one.
  #draftOf(car) {
    if (this.#drafts.has(car.car)) return this.#drafts.get(car.car);
    const { manoeuvre, number } = car.order ?? { manoeuvre: null, number: null };
    const destinations = destinationsOf(car);
    const way = wayOf(car, manoeuvre);
    const onlyHex = destinations.length === 1 ? destinations[0] : null;
    return { hex: way?.is_legal ? way.hex : onlyHex, manoeuvre, number };
  }

  #isReady(car) {
    const draft = this.#draftOf(car);
    return isWhole(draft) && (draft.manoeuvre !== car.order?.manoeuvre || draft.number !== car.order.number);
  }

  #isHalfDone(car) {
    const draft = this.#draftOf(car);
    return isBegun(draft) && !isWhole(draft);
  }

  #choose(car, choices) {
    this.#drafts.set(car.car, { ...this.#draftOf(car), ...choices });
    this.#failure = "";
    this.#show();
    this.focus();
  }

  #turnTo(car) {
    this.#car = car.car;
    this.#isPaperOpen = false;
    this.#show();
    this.focus();
  }

  async #ask(request, cars) {
    if (this.#isSending) return;
    this.#isSending = true;
    this.#failure = "";
    this.#show();
    try {
      await request();
      for (const car of cars) this.#drafts.delete(car.car);
    } catch (error) {
      this.#failure = error.message;
    }
    this.#isSending = false;
    this.#show();
    this.#container.querySelector(".failure")?.scrollIntoView({ block: "nearest" });
  }

  #send(cars) {
    const lines = cars.map((car) => `order ${car.car} ${this.#draftOf(car).number} ${this.#draftOf(car).manoeuvre}`);
    return this.#ask(() => this.#callbacks.send(lines, this.#pad.round), cars);
  }

  #show() {
    const focused = this.#container.contains(document.activeElement) ? document.activeElement.dataset.choice : null;
    const car = this.#pad.cars.find((other) => other.car === this.#car);
    if (!car) {
      this.#container.replaceChildren();
      return;
    }
    const draft = this.#draftOf(car);
    const board = this.#board(car, draft);
    const ways = this.#ways(car, draft);
    const numbers = this.#numbers(car, draft);
    const finish = this.#finish(car);
    let next = finish;
    if (draft.number === null) next = numbers;
    if (draft.manoeuvre === null) next = draft.hex === null ? board : ways;
    next.dataset.next = "";
    const choices = element("div", { class: "pad-choices" }, ways, numbers, finish, this.#paper(car, draft));
    const pad = element("div", { class: "order-pad", "aria-busy": this.#isSending }, this.#tabs(), board, choices);
    this.#container.replaceChildren(pad);
    if (focused) pad.querySelector(`[data-choice="${focused}"]`)?.focus({ preventScroll: true });
  }

  #button(choice, onclick, attributes, ...children) {
    const button = element("button", { type: "button", "data-choice": choice, ...attributes }, ...children);
    return Object.assign(button, { onclick });
  }

  #tabs() {
    if (this.#pad.cars.length === 1) return "";
    const tabs = this.#pad.cars.map((car) => {
      let state = this.#hasOrder(car) ? "has_order" : "has_no_order";
      if (this.#isReady(car)) state = "is_ready";
      const label = [this.#say("car", car), element("small", {}, this.#say(state))];
      return this.#button(`car:${car.car}`, () => this.#turnTo(car), { "aria-pressed": car.car === this.#car }, ...label);
    });
    return element("div", { class: "pad-cars", role: "group", "aria-label": this.#say("cars") }, ...tabs);
  }

  #board(car, draft) {
    const board = new OrderBoard(this.#pad.board);
    board.markCar(car.car);
    for (const own of this.#pad.cars) {
      const way = wayOf(own, this.#draftOf(own).manoeuvre);
      if (way?.is_legal) board.drawWay(own.hex, way, { isFaint: own !== car });
    }
    const destinations = destinationsOf(car);
    for (const hex of destinations) {
      const ways = legalWays(car).filter((way) => way.hex === hex);
      const settledWay = ways.find((way) => ways.length === 1 || way.name === draft.manoeuvre);
      const onChoose = () => this.#choose(car, { hex, manoeuvre: settledWay?.name ?? null });
      board.offerHex(hex, { label: this.#say("destination", { hex }), isChosen: hex === draft.hex, onChoose });
    }
    const question = this.#say(destinations.length === 1 ? "only_hex" : "where", { ...car, hex: destinations[0] });
    // The keyboard waits at the question, since a hex with the focus would look as if it were chosen.
    const asking = element("p", { class: "question", tabindex: -1, "data-choice": "question" }, question);
    return element("div", { class: "step pad-board" }, asking, board.node);
  }

  #ways(car, draft) {
    const step = element("div", { class: "step" });
    const ways = legalWays(car).filter((way) => way.hex === draft.hex);
    if (ways.length > 0) {
      // They stand from the sharpest turn to the left to the sharpest to the right.
      const { headings } = this.#pad.board;
      const turnOf = (way) => (headings[way.heading].angle - headings[car.heading].angle + 540) % 360;
      ways.sort((one, other) => one.speed - other.speed || turnOf(one) - turnOf(other));
      const buttons = ways.map((way) => this.#wayButton(car, way));
      step.append(this.#group(this.#say("which_way", draft), "pad-ways", buttons));
    }
    step.append(element("p", { class: "meaning" }, this.#meaningOf(car, draft)));
    return step;
  }

  #wayButton(car, way) {
    const label = this.#say("way", { ...way, heading: this.#pad.board.headings[way.heading].words });
    const attributes = { "aria-label": label, "aria-pressed": way.name === this.#draftOf(car).manoeuvre };
    if (way.hits_barrier) Object.assign(attributes, { class: "blocked", "aria-description": this.#say("hits_barrier") });
    const caption = element("small", {}, way.name);
    const choose = () => this.#choose(car, { manoeuvre: way.name });
    return this.#button(`way:${way.name}`, choose, attributes, arrowSign(this.#pad.board, way.heading), caption);
  }

  #meaningOf(car, draft) {
    if (draft.manoeuvre === null) {
      if (this.#hasOrder(car) && !car.order) return this.#say("covered");
      return legalWays(car).some((way) => way.hex === draft.hex && way.hits_barrier) ? this.#say("red_arrows") : "";
    }
    const way = wayOf(car, draft.manoeuvre);
    if (!way) return this.#say("no_manoeuvre");
    if (!way.is_legal) return this.#say("not_allowed", { name: way.name, speed: car.speed });
    return way.hits_barrier ? `${way.words} ${this.#say("hits_barrier")}` : way.words;
  }

  #group(question, className, buttons) {
    const choices = element("div", { class: className, role: "group", "aria-label": question }, ...buttons);
    return element("div", {}, element("p", { class: "question", "aria-hidden": "true" }, question), choices);
  }

  #numberButtons(car, numbers) {
    return numbers.map((number) => {
      const attributes = { "aria-pressed": number === this.#draftOf(car).number };
      return this.#button(`number:${number}`, () => this.#choose(car, { number }), attributes, String(number));
    });
  }

  #numbers(car, draft) {
    const step = element("div", { class: "step" }, this.#group(this.#say("number"), "pad-numbers", this.#numberButtons(car, car.numbers)));
    if (car.used_numbers.includes(draft.number)) step.append(element("p", { class: "meaning" }, this.#say("number_is_used", draft)));
    return step;
  }

  // Returns the buttons that lead on to his next car, or send. A half-given order holds the others back.
  #finish(car) {
    const { cars } = this.#pad;
    const ready = cars.filter((own) => this.#isReady(own));
    const open = cars.filter((own) => this.#isHalfDone(own) || !(this.#isReady(own) || this.#hasOrder(own)));
    const step = element("div", { class: "step pad-finish" });
    if (this.#failure) step.append(element("p", { class: "failure", role: "alert" }, this.#failure));
    const nextCar = open.find((own) => own !== car);
    if (nextCar) {
      const goOn = this.#button("next", () => this.#turnTo(nextCar), { class: "main" }, this.#say("next", nextCar));
      goOn.disabled = open.includes(car);
      step.append(goOn);
    }
    if (open.length === 0 && ready.length === 0) {
      step.append(element("p", { role: "status" }, this.#say("sent")));
    } else if (ready.length > 0 || !nextCar) {
      const isPart = open.length > 0 && ready.length > 0;
      const label = this.#say(isPart ? "send_some" : "send", { cars: ready.map((own) => own.car).join(", ") });
      const send = this.#button("send", () => this.#send(ready), { class: isPart ? "" : "main" }, label);
      send.disabled = ready.length === 0 || cars.some((own) => this.#isHalfDone(own));
      step.append(send);
    }
    if (this.#hasOrder(car)) {
      const withdraw = () => this.#ask(() => this.#callbacks.withdraw(car.car, this.#pad.round), [car]);
      step.append(this.#button("withdraw", withdraw, { class: "apart" }, this.#say("withdraw", car)));
    }
    return step;
  }

  // The rules say what a faulty order does, so one must be possible to enter.
  #paper(car, draft) {
    const ways = [...car.manoeuvres.map((way) => way.name), this.#pad.faulty].map((name) => {
      const way = wayOf(car, name);
      const choose = () => this.#choose(car, { hex: way?.is_legal ? way.hex : null, manoeuvre: name });
      const attributes = { "aria-pressed": name === draft.manoeuvre, class: way ? "" : "wide" };
      return this.#button(`written:${name}`, choose, attributes, way ? name : this.#say("paper_faulty"));
    });
    const fold = element("details", {}, element("summary", {}, this.#say("paper")), this.#group(this.#say("paper_manoeuvre"), "pad-numbers", ways));
    if (car.used_numbers.length > 0) fold.append(this.#group(this.#say("paper_number"), "pad-numbers", this.#numberButtons(car, car.used_numbers)));
    fold.open = this.#isPaperOpen;
    fold.firstChild.onclick = () => (this.#isPaperOpen = !fold.open);
    return fold;
  }
}
