// Moves through a page round by round. Each round's HTML is ready-made, in pieces that rounds share.
"use strict";

// The block keeps these names apart from those of other scripts.
{
  const ADDRESS_START = "#round=";
  // A move starts fast, so that the rows keep up with a slider that is being dragged.
  const MOVE = { duration: 450, easing: "ease-out" };
  // Safari refuses to change the address as often as a slider can move.
  const ADDRESS_DELAY = 300;
  const STEPS_BY_KEY = new Map([["ArrowLeft", -1], ["ArrowRight", 1]]);

  const stepper = document.getElementById("stepper");
  const part = (name) => document.getElementById(`stepper-${name}`);
  const { heading, steps, pieces } = JSON.parse(part("data").textContent);
  const slider = part("range");
  const view = part("view");
  const lastIndex = steps.length - 1;
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  let shownIndex = null;
  let addressTimer = null;

  // Puts the stepper where the page shows the latest round.
  function takePlace() {
    const replaced = document.querySelectorAll(".replaceable");
    replaced[0].closest("section").querySelector("h2").textContent = heading;
    replaced[0].before(stepper);
    replaced.forEach((blocks) => blocks.remove());
    stepper.hidden = false;
  }

  // Returns how far below the top of its table each row is, by the row's id.
  function rowPositions() {
    const positions = new Map();
    for (const row of view.querySelectorAll("tr[id]")) {
      const tableTop = row.parentElement.getBoundingClientRect().top;
      positions.set(row.id, row.getBoundingClientRect().top - tableTop);
    }
    return positions;
  }

  // Lets each row glide from where it was. A row that is new fades in.
  function moveRows(oldPositions) {
    for (const [id, position] of rowPositions()) {
      const row = document.getElementById(id);
      if (!oldPositions.has(id)) {
        row.animate({ opacity: [0, 1] }, MOVE);
        continue;
      }
      const distance = Math.round(oldPositions.get(id) - position);
      if (distance !== 0) row.animate({ transform: [`translateY(${distance}px)`, "none"] }, MOVE);
    }
  }

  function showOnControl(index) {
    const step = steps[index];
    slider.value = index;
    slider.setAttribute("aria-valuetext", nameOf(step));
    part("title").textContent = step.title;
    part("title").href = stepper.dataset.root + step.gazette;
    part("subtitle").textContent = step.subtitle;
    part("link").href = ADDRESS_START + step.label;
    // A button that is really disabled would lose the keyboard's focus.
    part("previous").setAttribute("aria-disabled", index === 0);
    part("next").setAttribute("aria-disabled", index === lastIndex);
  }

  function nameOf(step) {
    return step.subtitle ? `${step.title}, ${step.subtitle}` : step.title;
  }

  function show(index) {
    const isFirstView = shownIndex === null;
    const oldPositions = rowPositions();
    // The view never shrinks, since the page would then scroll away under the reader's finger.
    view.style.minHeight = `${view.offsetHeight}px`;
    view.innerHTML = steps[index].pieces.map((number) => pieces[number]).join("");
    shownIndex = index;
    showOnControl(index);
    if (!isFirstView && !reducedMotion.matches) moveRows(oldPositions);
  }

  // Goes to a step that the reader has chosen, if there is such a step.
  function goTo(index) {
    if (index < 0 || index > lastIndex) return;
    show(index);
    const step = steps[index];
    // A screen reader says the round's name by itself while the slider has the focus.
    const isNameSaid = document.activeElement === slider;
    part("status").textContent = isNameSaid ? step.summary : `${nameOf(step)}. ${step.summary}`;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => history.replaceState(null, "", ADDRESS_START + step.label), ADDRESS_DELAY);
  }

  // Shows the round that the address names, or the latest if the page has no such round.
  function followAddress() {
    clearTimeout(addressTimer);
    const address = location.hash.replace(/%2F/i, "/");
    const namesRound = address.startsWith(ADDRESS_START);
    const isOtherAnchor = address !== "" && !namesRound;
    if (isOtherAnchor && shownIndex !== null) return;
    const index = steps.findIndex((step) => ADDRESS_START + step.label === address);
    show(index === -1 ? lastIndex : index);
    if (namesRound) stepper.closest("section").scrollIntoView();
  }

  function isInSight() {
    const box = stepper.getBoundingClientRect();
    return box.bottom > 0 && box.top < innerHeight;
  }

  // The arrow keys work wherever the focus is, unless a field or the browser has a use for them.
  function onKey(event) {
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const isInField = event.target.matches("input:not([type=checkbox]), select, textarea");
    if (!STEPS_BY_KEY.has(event.key) || hasModifier || isInField || !isInSight()) return;
    event.preventDefault();
    // A link in the view is about to be replaced, and the focus would be lost with it.
    if (view.contains(event.target)) slider.focus({ preventScroll: true });
    goTo(shownIndex + STEPS_BY_KEY.get(event.key));
  }

  takePlace();
  followAddress();
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  part("previous").addEventListener("click", () => goTo(shownIndex - 1));
  part("next").addEventListener("click", () => goTo(shownIndex + 1));
  document.addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  matchMedia("(orientation: portrait)").addEventListener("change", () => (view.style.minHeight = ""));
}
