// The shared controls of the screen "Table". Without this script they only lack some comfort.

// Several choices count in the order in which they were tapped.
function keepOrder(group) {
  const boxes = [...group.querySelectorAll("input")];
  let order = JSON.parse(group.dataset.order);
  const update = () => {
    const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
    order = [...new Set([...order.filter((value) => ticked.includes(value)), ...ticked])];
    for (const box of boxes) {
      const isNumbered = box.checked && order.length > 1;
      box.nextElementSibling.dataset.place = isNumbered ? order.indexOf(box.value) + 1 : "";
    }
  };
  group.addEventListener("change", update);
  group.form.addEventListener("formdata", ({ formData }) => {
    formData.delete(boxes[0].name);
    for (const value of order) formData.append(boxes[0].name, value);
  });
  update();
}

document.querySelectorAll("fieldset[data-order]").forEach(keepOrder);

for (const opener of document.querySelectorAll("details.opener")) {
  opener.addEventListener("toggle", () => opener.open && opener.lastElementChild.scrollIntoView({ block: "nearest" }));
}

// A long story is cut short, so that the next action is in view. A phone draws no scroll bar to show that.
const story = document.querySelector("#last-action");
if (story && story.scrollHeight > story.clientHeight + 2) {
  const showAll = document.querySelector("#whole-story");
  showAll.hidden = false;
  showAll.addEventListener("click", () => {
    story.style.maxHeight = "none";
    showAll.hidden = true;
    story.focus({ preventScroll: true });
  });
}

// After a tap, the screen and the keyboard go on at the refusal, or else at what has happened.
const refusal = document.querySelector(".refused-here");
const hasOwnFocus = document.querySelector("#notice, [data-focus]");
const typedLine = document.querySelector("#typed [data-focus] input");
if (refusal) {
  refusal.focus({ preventScroll: true });
  refusal.closest("form").scrollIntoView({ block: "nearest" });
  refusal.scrollIntoView({ block: "nearest" });
} else if (typedLine && !document.querySelector("#notice")) {
  // Whoever types goes on typing, though a panel has a place for the focus too.
  typedLine.focus();
} else if (!hasOwnFocus && new URLSearchParams(location.search).has("after")) {
  story?.focus({ preventScroll: true });
  document.querySelector(".turn").scrollIntoView();
}
