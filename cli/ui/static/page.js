// What every screen does with script. All of them work without it, but for the keeping of drafts.

import { dropSavedDraft, hasDraft, keepDraft } from "./drafts.js";
import { keepWatch } from "./watching.js";

const CONTROLS = "input:not([type=hidden]), select, textarea, button:not(.unseen)";

// The page for a visitor without the key reads this, and leads this browser back in.
localStorage.setItem("front door", document.body.dataset.frontDoor);

function unfold(element) {
  for (let folded = element.closest("details"); folded; folded = folded.parentElement.closest("details")) {
    folded.open = true;
  }
}

// Files past the limit would be refused only after the whole upload, so they are not sent at all.
function refuseLargeFiles(form) {
  const fields = [...form.querySelectorAll("input[type=file]")];
  form.addEventListener("submit", (event) => {
    const files = fields.flatMap((field) => [...field.files]);
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    if (bytes <= Number(form.dataset.uploadBytes)) return;
    event.preventDefault();
    fields[0].setCustomValidity(form.dataset.tooLarge);
    fields[0].reportValidity();
  });
  form.addEventListener("change", () => fields[0].setCustomValidity(""));
}

dropSavedDraft();
for (const form of document.querySelectorAll("form[data-draft]")) {
  const restoredFields = keepDraft(form);
  // A reload must not bring sealed orders into view.
  if (!("sealed" in form.dataset)) restoredFields.forEach(unfold);
  if (form.dataset.uploadBytes) refuseLargeFiles(form);
}
for (const warning of document.querySelectorAll("[data-if-unsaved]")) warning.hidden = !hasDraft(warning.dataset.ifUnsaved);
keepWatch();

// He has had sealed orders open if he has just sent a form. After a reload or Back they stay shut.
const hasJustSent = sessionStorage.getItem("just sent") !== null;
if (!document.querySelector("[data-progress]")) sessionStorage.removeItem("just sent");
document.addEventListener("submit", () => sessionStorage.setItem("just sent", "yes"));
for (const place of document.querySelectorAll("form[data-sent], .fault-here, [data-focus], [data-was-open]")) {
  if (hasJustSent || !place.closest("details.sealed, form[data-sealed]")) unfold(place);
}

// A file that he has just asked for is saved without a second click.
if (hasJustSent) document.querySelector("#notice a[download]")?.click();

// A file that is dropped beside its field would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  window.addEventListener(type, (event) => {
    const hasFiles = event.dataTransfer.types.includes("Files");
    if (hasFiles && !event.target.matches?.("input[type=file]")) event.preventDefault();
  });
}

// After an action, the keyboard goes on where something has happened.
const place = document.querySelector("[data-focus]");
const focused = document.querySelector("#notice") ?? (place?.matches("[tabindex]") ? place : place?.querySelector(CONTROLS));
focused?.focus();
