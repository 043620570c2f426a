// Keeps in the browser what is typed into a form, until that form has been saved.

const DAYS_KEPT = 60;
const MILLISECONDS_PER_DAY = 24 * 60 * 60 * 1000;
// As in "credit.2.team".
const ROW_NUMBER = /\.(\d+)(?=\.)/g;

const storageOf = (form) => ("sealed" in form.dataset ? sessionStorage : localStorage);
const keyOf = (formName) => `draft ${formName}`;
const isTicked = (field) => field.type === "checkbox" || field.type === "radio";
const valueOf = (field) => (isTicked(field) ? field.checked : field.value);

// Returns the fields that a draft can hold, by a name that tells apart those with the same name.
function fieldsOf(form) {
  const fields = new Map();
  for (const field of form.querySelectorAll("input[name], select[name], textarea[name]")) {
    if (["hidden", "password", "file"].includes(field.type) || "secret" in field.dataset) continue;
    let name = isTicked(field) ? `${field.name}=${field.value}` : field.name;
    while (fields.has(name)) name += "+";
    fields.set(name, field);
  }
  return fields;
}

function readDraft(form) {
  const draft = JSON.parse(storageOf(form).getItem(keyOf(form.dataset.draft)));
  const isRecent = draft && Date.now() - draft.time < DAYS_KEPT * MILLISECONDS_PER_DAY;
  return isRecent ? draft.values : {};
}

// `isSent` says that he has typed nothing more since he sent the form.
function writeDraft(form, values, isSent = false) {
  storageOf(form).setItem(keyOf(form.dataset.draft), JSON.stringify({ time: Date.now(), values, isSent }));
}

function quietButton(label, onClick) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet" });
  button.textContent = label;
  button.addEventListener("click", onClick);
  return button;
}

// Says that the form has a draft. `rowValues` are those of rows that he had added, and that the form lacks.
function tellOfDraft(form, rowValues) {
  const words = document.body.dataset;
  const note = Object.assign(document.createElement("p"), { className: "restored" });
  if (rowValues.length) {
    note.append(`${words.rowsMissing} `, quietButton(words.bringBack, () => bringBackRows(form, rowValues)), " · ");
  } else {
    note.append(`${words.restored} `);
  }
  const discard = () => {
    storageOf(form).removeItem(keyOf(form.dataset.draft));
    form.reset();
    note.remove();
  };
  note.append(quietButton(words.discard, discard));
  form.prepend(note);
}

// Has Pitbook show the form again, with these rows. rows.py says how their fields are named.
function bringBackRows(form, rowValues) {
  const send = (name, value) => form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  for (const [key, value] of rowValues) {
    const [name, tickedValue] = key.replace(/\++$/, "").split("=");
    for (const row of name.matchAll(ROW_NUMBER)) {
      const table = name.slice(0, row.index);
      if (!new FormData(form).getAll(table).includes(row[1])) send(table, row[1]);
    }
    send(name, tickedValue ?? value);
  }
  send("_keep_rows", "yes");
  form.submit();
}

// Puts the form's draft back into it, and keeps the draft up to date. Returns the fields that it filled.
export function keepDraft(form) {
  const fields = fieldsOf(form);
  const values = readDraft(form);
  const shownValues = new Map([...fields].map(([name, field]) => [name, valueOf(field)]));
  const restoredFields = [];
  for (const [name, field] of fields) {
    if (!(name in values) || values[name] === valueOf(field)) continue;
    field[isTicked(field) ? "checked" : "value"] = values[name];
    restoredFields.push(field);
  }
  const rowValues = Object.entries(values).filter(([name, value]) => value && !fields.has(name) && name.match(ROW_NUMBER));
  if (restoredFields.length || rowValues.length) tellOfDraft(form, rowValues);
  if ("sent" in form.dataset) writeDraft(form, values);

  // Only what he has changed is kept, so that the other fields go on showing what is stored.
  form.addEventListener("input", () => {
    const changed = readDraft(form);
    for (const [name, field] of fields) {
      if (name in changed || valueOf(field) !== shownValues.get(name)) changed[name] = valueOf(field);
    }
    writeDraft(form, changed);
  });
  form.addEventListener("submit", ({ submitter }) => {
    const draft = readDraft(form);
    // A row that he removes must not come back when he adds one.
    for (const name of Object.keys(draft)) {
      if (submitter?.name === "_remove_row" && name.startsWith(`${submitter.value}.`)) delete draft[name];
    }
    writeDraft(form, draft, true);
  });
  return restoredFields;
}

// Tells whether something was typed into the form of that name, and is not saved.
export function hasDraft(formName) {
  return Object.keys(readDraft({ dataset: { draft: formName } })).length > 0;
}

// Drops the draft of the form that has just been saved, unless he has typed on since he sent it.
export function dropSavedDraft() {
  const saved = document.querySelector("[data-saved]")?.dataset;
  if (!saved || sessionStorage.getItem(`job ${saved.job}`)) return;
  sessionStorage.setItem(`job ${saved.job}`, "seen");
  for (const storage of [localStorage, sessionStorage]) {
    if (JSON.parse(storage.getItem(keyOf(saved.saved)))?.isSent) storage.removeItem(keyOf(saved.saved));
  }
  localStorage.removeItem(sessionStorage.getItem(`with ${saved.saved}`));
}

// Has what another script keeps under this key dropped too, when the form has been saved.
export function dropOnceSaved(form, key) {
  sessionStorage.setItem(`with ${form.dataset.draft}`, key);
}
