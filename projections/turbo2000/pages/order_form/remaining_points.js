// "Spread the rest". A car's hidden field `shares` lists the stages that the button filled, and not the player.

function sharedStages(box) {
  return field(box, "shares").value.split(",");
}

// Shares what the typed figures leave among the other stages. Returns false if all are typed.
function spread(box) {
  const inputs = all("[name=points]", box);
  const isOpen = (input) => !input.value.trim() || sharedStages(box).includes(input.dataset.key);
  const open = inputs.filter(isOpen);
  const typed = inputs.filter((input) => !isOpen(input));
  const typedPoints = sum(typed.map((input) => new Reader().number(input)));
  const rest = Math.max(0, Number(box.dataset.performance) - typedPoints);
  open.forEach((input, n) => {
    input.value = Math.floor((rest + n) / open.length);
  });
  field(box, "shares").value = open.map((input) => input.dataset.key).join(",");
  return open.length > 0;
}

function markAsTyped(input) {
  const box = input.closest(".car");
  const others = sharedStages(box).filter((stage) => stage !== input.dataset.key);
  field(box, "shares").value = others.join(",");
}

function listenToSpreading(onChange) {
  for (const box of all(".car")) {
    const note = box.querySelector(".spread-note");
    field(box, "spread").onclick = () => {
      note.textContent = spread(box) ? "" : say("all_typed");
      onChange();
    };
    form.addEventListener("reset", () => note.replaceChildren());
    box.oninput = ({ target }) => {
      note.textContent = "";
      if (target.name === "points") markAsTyped(target);
    };
  }
}
