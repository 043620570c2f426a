// Changes where a car of Autoscooter starts, in three taps: the car, the hex, and the heading.

import { arrowSign, element, OrderBoard } from "./order_board.js";

// `container` is inside a form, which the last tap sends.
export function offerPlacing(container, { board, words }) {
  const say = (key, facts) => words[key].replace(/\{(\w+)\}/g, (_, name) => facts[name]);

  function headingButton(car, hex, heading) {
    const attributes = { name: "line", value: `place ${car} ${hex} ${heading}`, "aria-label": board.headings[heading].words };
    return element("button", attributes, arrowSign(board, heading));
  }

  function show({ car, hex }) {
    const drawing = new OrderBoard(board);
    const parts = [element("p", { class: "question" }, say(car ? "which_hex" : "which_car", { car })), drawing.node];
    if (car) {
      drawing.markCar(car);
      for (const name of Object.keys(board.hexes)) {
        drawing.offerHex(name, { label: name, isChosen: name === hex, onChoose: () => choose({ car, hex: name }) });
      }
    } else {
      for (const number of drawing.cars) {
        drawing.offerCar(number, { label: say("car", { car: number }), isChosen: false, onChoose: () => choose({ car: number }) });
      }
    }
    if (hex) {
      const clockwise = Object.keys(board.headings).sort((one, other) => board.headings[one].angle - board.headings[other].angle);
      const buttons = element("div", { class: "pad-numbers" }, ...clockwise.map((heading) => headingButton(car, hex, heading)));
      parts.push(element("p", { class: "question" }, say("which_way", { car, hex })), buttons);
    }
    if (car) parts.push(Object.assign(element("button", { type: "button" }, words.other_car), { onclick: () => choose({}) }));
    container.replaceChildren(...parts);
  }

  function choose(choices) {
    show(choices);
    const next = container.querySelector("[name=line]") ?? container.querySelector("[data-choice]");
    next.focus({ preventScroll: true });
    next.closest("div").scrollIntoView({ block: "nearest" });
  }

  show({});
}
