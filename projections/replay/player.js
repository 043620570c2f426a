// Plays a replay, which model.py describes. It shows what the steps say, and works out nothing.
//
// A game's own script defines the class `Stage`, which draws the frames:
//
//   new Stage(container, replay)
//   stage.show({ frame, step, frameBefore, previousFrame, followed })
//
// A frame is a Map from each thing's key to its fields. `previousFrame` is given only if the viewer
// has come straight from the step before, and wants motion. `followed` is an actor's index, or -1.
// `frameBefore` is that of the step before in any case, for marking what the step has changed.

const MILLISECONDS_BY_PACE = { quick: 700, "": 2200, slow: 4000 };
const SPEEDS = { slow: 0.5, normal: 1, fast: 2.5 };
const SHORTEST_SWIPE = 40;
// A swipe across this share of the stage moves by a section.
const LONG_SWIPE = 0.6;
const wantsNoMotion = matchMedia("(prefers-reduced-motion: reduce)");

function readStep([words, change, rule, actors, reasons, storedRolls, pace], phrases) {
  const rolls = storedRolls.map(([faces, needed, failed]) => [faces, typeof needed === "number" ? phrases[needed] : needed, failed]);
  return { words, change, rule, actors, reasons, rolls, pace };
}

// Returns the frame after each step.
function framesOf(steps) {
  const frames = [];
  let frame = new Map();
  for (const step of steps) {
    frame = new Map(frame);
    for (const [key, fields] of Object.entries(step.change)) {
      if (fields === null) frame.delete(key);
      else frame.set(key, { ...frame.get(key), ...fields });
    }
    frames.push(frame);
  }
  return frames;
}

// Makes an element with attributes that have no property in every browser, such as `role`.
function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

// Shows what a step says: its sentence, its dice, and its links.
class Caption {
  #place = element("p", { className: "place" });
  #told = withAttributes(element("div", { className: "told" }), { "aria-live": "polite", "aria-atomic": "true" });
  #links = element("p", { className: "links" });
  node = element("div", { className: "caption" }, this.#place, this.#told, this.#links);

  // A step that `isFleeting` is gone before a screen reader could read it out.
  show(step, { sectionTitle, count, address, isFleeting }) {
    this.#place.replaceChildren(element("b", {}, sectionTitle), " ", element("span", {}, count));
    this.#told.setAttribute("aria-live", isFleeting ? "off" : "polite");
    this.#told.replaceChildren(element("p", { className: "sentence" }, step.words), ...step.rolls.map(Caption.#roll));
    const links = [];
    if (step.rule) links.push([say("rule", { rule: step.rule }), new URL(`rules.html#${step.rule}`, siteRoot)]);
    if (step.reasons) links.push([say("reasons"), new URL(step.reasons, siteRoot)]);
    if (address) links.push([say("link_to_step"), address]);
    this.#links.replaceChildren(...links.map(([words, href]) => element("a", { href }, words)));
  }

  static #roll([faces, needed, failed]) {
    const roll = element("p", { className: "roll" });
    faces.forEach((face, index) => {
      roll.append(element("span", { className: failed.includes(index) ? "die failed" : "die" }, String(face)), " ");
    });
    roll.append(needed);
    return roll;
  }
}

class Player {
  #replay;
  #steps;
  #frames;
  #options;
  #stage;
  #caption = new Caption();
  #slider;
  #buttons = {};
  #followChoice;
  #speedChoice;
  #current = 0;
  #timer = null;
  #listening = new AbortController();

  // `linkTo` returns the address of a step. `onRest` gets that address when the viewer stays there.
  // `onShow` is told of each step whether it is the last.
  constructor(container, replay, { linkTo = () => "", onRest = () => {}, onShow = () => {} } = {}) {
    this.#replay = replay;
    this.#steps = replay.steps.map((step) => readStep(step, replay.phrases));
    this.#frames = framesOf(this.#steps);
    this.#options = { linkTo, onRest, onShow };
    const stageBox = element("div", { className: "stage" });
    const controls = withAttributes(element("div", { className: "controls" }), { role: "group", "aria-label": say("controls") });
    controls.append(this.#caption.node, this.#makeSlider(), this.#makeButtons());
    container.className = "replay";
    container.replaceChildren(this.#makeChoices(), stageBox, controls);
    this.#stage = new Stage(stageBox, replay);
    this.#listenToKeys(container);
    this.#listenToSwipes(stageBox);
    this.#listenToSwipes(this.#caption.node);
    this.follow(memory.read("follows"));
  }

  // Shows a step at once. A number that is too large or too small stands for the last or the first.
  open(stepNumber) {
    this.#pause();
    this.#show(Math.max(0, Math.min(stepNumber, this.#lastStep)), { isJump: true });
  }

  // Shows how it begins for a moment, and then plays by itself.
  playFromStart() {
    this.open(0);
    this.#showAsPlaying();
    this.#timer = setTimeout(() => this.#playOn(), MILLISECONDS_BY_PACE[""]);
  }

  // Follows the actor of that name, or everybody if there is none.
  follow(name) {
    this.#followChoice.value = this.#replay.actors.findIndex((actor) => actor.name === name);
    this.#show(this.#current, { isJump: true });
  }

  // Stops for good, so that another player can take its place.
  close() {
    this.#pause();
    this.#listening.abort();
  }

  get #lastStep() {
    return this.#steps.length - 1;
  }

  get #followed() {
    return Number(this.#followChoice.value);
  }

  get #address() {
    return this.#options.linkTo(this.#current, this.#replay.actors[this.#followed]?.name);
  }

  #makeChoices() {
    const actors = this.#replay.actors.map(({ name, team }, index) => new Option(team ? `${name} (${team})` : name, index));
    this.#followChoice = element("select", {}, new Option(say("everybody"), -1), ...actors);
    this.#followChoice.onchange = () => {
      memory.write("follows", this.#replay.actors[this.#followed]?.name ?? null);
      this.#show(this.#current, { isJump: true });
      this.#rest();
    };
    this.#speedChoice = element("select", {}, ...Object.keys(SPEEDS).map((name) => new Option(say(name), name)));
    this.#speedChoice.value = "normal";
    const followLabel = element("label", {}, say("follow"), this.#followChoice);
    const speedLabel = element("label", {}, say("speed"), this.#speedChoice);
    return element("div", { className: "choices" }, followLabel, speedLabel);
  }

  #makeSlider() {
    this.#slider = element("input", { type: "range", min: 0, max: this.#lastStep, value: 0 });
    this.#slider.oninput = () => {
      const chosenStep = this.#slider.valueAsNumber;
      this.#pause();
      this.#show(chosenStep);
    };
    this.#slider.onchange = () => this.#rest();
    return withAttributes(this.#slider, { "aria-label": say("slider") });
  }

  #makeButtons() {
    const actions = {
      section_back: () => this.#moveBySection(-1),
      step_back: () => this.#moveByStep(-1),
      play: () => this.#playOrPause(),
      step_on: () => this.#moveByStep(1),
      section_on: () => this.#moveBySection(1),
    };
    for (const [name, onclick] of Object.entries(actions)) {
      this.#buttons[name] = element("button", { type: "button", className: name, onclick });
      this.#label(this.#buttons[name], name);
    }
    return element("div", { className: "transport" }, ...Object.values(this.#buttons));
  }

  #label(button, key) {
    withAttributes(button, { "aria-label": say(key), title: say(key) });
  }

  // On a page with a form beside the player, the keys work only within the player's section.
  #listenToKeys(container) {
    const isAlone = document.querySelector("main form") === null;
    const keyboard = isAlone ? document : (container.closest("section") ?? container);
    container.tabIndex = -1;
    keyboard.addEventListener("keydown", (event) => this.#onKey(event), { signal: this.#listening.signal });
  }

  #onKey(event) {
    const isForBrowser = event.altKey || event.ctrlKey || event.metaKey;
    if (isForBrowser || event.target.matches("select")) return;
    const moveSideways = (direction) => (event.shiftKey ? this.#moveBySection(direction) : this.#moveByStep(direction));
    const actions = {
      ArrowLeft: () => moveSideways(-1),
      ArrowRight: () => moveSideways(1),
      ArrowUp: () => this.#moveBySection(-1),
      ArrowDown: () => this.#moveBySection(1),
    };
    if (!event.target.matches("button, summary")) actions[" "] = () => this.#playOrPause();
    // A screen reader moves a slider by one with these keys, and expects that.
    const isSlidersKey = event.target === this.#slider && ["ArrowUp", "ArrowDown"].includes(event.key);
    if (!Object.hasOwn(actions, event.key) || isSlidersKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  #listenToSwipes(surface) {
    let start = null;
    const onStart = (event) => {
      start = event.touches.length === 1 ? event.touches[0] : null;
    };
    const onEnd = (event) => {
      // On a page that is zoomed in, a swipe moves the view.
      if (start === null || visualViewport.scale > 1.05) return;
      const sideways = event.changedTouches[0].clientX - start.clientX;
      const downwards = event.changedTouches[0].clientY - start.clientY;
      if (Math.abs(sideways) < Math.max(SHORTEST_SWIPE, 2 * Math.abs(downwards))) return;
      const direction = sideways < 0 ? 1 : -1;
      if (Math.abs(sideways) > LONG_SWIPE * surface.clientWidth) this.#moveBySection(direction);
      else this.#moveByStep(direction);
    };
    surface.addEventListener("touchstart", onStart, { passive: true });
    surface.addEventListener("touchend", onEnd, { passive: true });
  }

  // Returns the nearest step in that direction which concerns whoever is followed, or else the end.
  #nextStep(direction) {
    const end = direction > 0 ? this.#lastStep : 0;
    let stepNumber = this.#current;
    while (stepNumber !== end) {
      stepNumber += direction;
      const { actors } = this.#steps[stepNumber];
      if (this.#followed < 0 || actors.length === 0 || actors.includes(this.#followed)) break;
    }
    return stepNumber;
  }

  #moveByStep(direction) {
    this.#pause();
    this.#show(this.#nextStep(direction), { isNext: direction > 0 });
    this.#rest();
  }

  #moveBySection(direction) {
    const starts = this.#replay.sections.map((section) => section.first_step);
    this.#pause();
    if (direction > 0) this.#show(starts.find((start) => start > this.#current) ?? this.#lastStep);
    else this.#show(starts.findLast((start) => start < this.#current) ?? 0);
    this.#rest();
  }

  #playOrPause() {
    if (this.#timer !== null) {
      this.#pause();
      this.#rest();
      return;
    }
    if (this.#current === this.#lastStep) this.#show(0, { isJump: true });
    this.#showAsPlaying();
    this.#playOn();
  }

  #showAsPlaying() {
    this.#buttons.play.classList.add("playing");
    this.#label(this.#buttons.play, "pause");
  }

  #playOn() {
    const stepNumber = this.#nextStep(1);
    const { pace } = this.#steps[stepNumber];
    // Whoever follows one actor sees few steps, and wants to read each.
    const isFleeting = pace === "quick" && this.#followed < 0;
    this.#show(stepNumber, { isNext: true, isFleeting });
    this.#rest();
    if (stepNumber === this.#lastStep) {
      this.#pause();
      return;
    }
    const milliseconds = isFleeting ? MILLISECONDS_BY_PACE.quick : Math.max(MILLISECONDS_BY_PACE[pace], MILLISECONDS_BY_PACE[""]);
    this.#timer = setTimeout(() => this.#playOn(), milliseconds / SPEEDS[this.#speedChoice.value]);
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#buttons.play.classList.remove("playing");
    this.#label(this.#buttons.play, "play");
  }

  #rest() {
    this.#options.onRest(this.#address);
  }

  // A step that `isNext` is acted out. After a jump, nothing moves at all.
  #show(stepNumber, { isNext = false, isJump = false, isFleeting = false } = {}) {
    const isActedOut = isNext && stepNumber > this.#current && !wantsNoMotion.matches;
    this.#current = stepNumber;
    const step = this.#steps[stepNumber];
    const sectionTitle = this.#replay.sections.findLast((section) => section.first_step <= stepNumber).title;
    const count = say("count", { step: stepNumber, last: this.#lastStep });
    this.#slider.value = stepNumber;
    this.#slider.setAttribute("aria-valuetext", `${sectionTitle}, ${count}`);
    // A button that was really disabled would lose the keyboard's focus.
    for (const name of ["section_back", "step_back"]) this.#buttons[name].setAttribute("aria-disabled", stepNumber === 0);
    for (const name of ["step_on", "section_on"]) this.#buttons[name].setAttribute("aria-disabled", stepNumber === this.#lastStep);
    this.#caption.show(step, { sectionTitle, count, address: this.#address, isFleeting });
    this.#slider.closest(".replay").classList.toggle("still", isJump);
    const previousFrame = isActedOut ? this.#frames[stepNumber - 1] : null;
    const frameBefore = this.#frames[stepNumber - 1];
    this.#stage.show({ frame: this.#frames[stepNumber], step, frameBefore, previousFrame, followed: this.#followed });
    this.#options.onShow(stepNumber === this.#lastStep);
  }
}
