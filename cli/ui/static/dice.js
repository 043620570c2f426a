// The keypad of the dice tray. Without it, the numbers are typed into the boxes.

const tray = document.querySelector("#tray");
const boxes = [...tray.querySelectorAll("input[name=face]")];
const keypad = tray.querySelector(".keypad");
const goOn = tray.querySelector("[data-go-on]");

function isGood(box, face) {
  return face !== "" && box.dataset.good.split(" ").includes(face);
}

function keyFor(box, face) {
  const key = document.createElement("button");
  key.type = "button";
  key.className = isGood(box, face) ? "tap second good" : "tap second";
  key.textContent = face;
  key.addEventListener("click", () => fill(box, face));
  return key;
}

// Makes a box the one that the keypad fills, and gives the keypad the faces of its die.
function pointAt(next) {
  for (const box of boxes) {
    box.classList.toggle("next", box === next);
    box.classList.toggle("good", isGood(box, box.value.trim()));
  }
  keypad.replaceChildren(...next.dataset.faces.split(" ").map((face) => keyFor(next, face)));
}

function firstEmptyBox() {
  return boxes.find((box) => !box.value.trim());
}

function fill(box, face) {
  box.value = face;
  const next = firstEmptyBox();
  if (next) {
    pointAt(next);
    next.focus({ preventScroll: true });
    return;
  }
  // A second tap must not change the last die while the form is on its way.
  keypad.inert = true;
  box.form.requestSubmit(tray.querySelector("[name=then][value=look]"));
}

if (boxes.length) {
  keypad.hidden = false;
  for (const box of boxes) {
    // The keypad takes the place of a phone's keyboard.
    box.inputMode = "none";
    box.addEventListener("focus", () => {
      pointAt(box);
      box.select();
    });
    box.addEventListener("click", () => {
      box.value = "";
      pointAt(box);
    });
  }
  addEventListener("pageshow", () => (keypad.inert = false));
  const first = firstEmptyBox() ?? boxes[0];
  pointAt(first);
  first.focus({ preventScroll: true });
} else {
  goOn.focus({ preventScroll: true });
}
goOn.scrollIntoView({ block: "nearest" });
