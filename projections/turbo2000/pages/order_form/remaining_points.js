// The button that shares a car's remaining points among its stages: qualifying and the sections.
// A car's hidden field `shares` lists the stages that the button filled, and not the player.

function stagesFilledByButton(box) {
  return field(box, "shares").value.split(",");
}

// Shares the points that the typed figures leave evenly among the other stages. Returns false if all are typed.
function shareRemainingPoints(box) {
  const inputs = all("[name=points]", box);
  const isOpen = (input) => !input.value.trim() || stagesFilledByButton(box).includes(input.dataset.key);
  const openFields = inputs.filter(isOpen);
  const typedFields = inputs.filter((input) => !isOpen(input));
  const typedPoints = sum(typedFields.map((input) => new Reader().number(input)));
  const remainingPoints = Math.max(0, Number(box.dataset.performance) - typedPoints);
  for (const [index, input] of openFields.entries()) {
    // Adding the index gives the odd points to the last stages.
    input.value = Math.floor((remainingPoints + index) / openFields.length);
  }
  field(box, "shares").value = openFields.map((input) => input.dataset.key).join(",");
  return openFields.length > 0;
}

// Notes that the player has typed this stage's points, so that the button leaves them alone.
function markAsTyped(input) {
  const box = input.closest(".car");
  const otherStages = stagesFilledByButton(box).filter((stage) => stage !== input.dataset.key);
  field(box, "shares").value = otherStages.join(",");
}

function listenToShareButtons(onChange) {
  for (const box of all(".car")) {
    const note = box.querySelector(".spread-note");
    field(box, "spread").onclick = () => {
      const hasShared = shareRemainingPoints(box);
      note.textContent = hasShared ? "" : say("all_typed");
      onChange();
    };
    form.addEventListener("reset", () => note.replaceChildren());
    box.oninput = ({ target }) => {
      note.textContent = "";
      if (target.name === "points") markAsTyped(target);
    };
  }
}
