// Hides the choices that do not go with those made so far, such as another team's gunners.
// Pitbook says which do. Without this script, all are shown, and the rules refuse a wrong one.

const narrowing = JSON.parse(document.querySelector("[data-narrowing]")?.dataset.narrowing ?? "{}");
const inputsOf = (form, field) => [...form.querySelectorAll(`[name="value:${field}"]`)];

// `allowed` lists the values that are left. For a box to tick, it is true or false.
function narrow(form, field, allowed) {
  const inputs = inputsOf(form, field);
  const shown = inputs.filter((input) => (Array.isArray(allowed) ? allowed.includes(input.value) : allowed));
  for (const input of inputs) {
    input.closest(".chip").hidden = !shown.includes(input);
    if (!shown.includes(input)) input.checked = false;
  }
  const needsNoChoosing = Array.isArray(allowed) && (shown.length === 1 || field === "shooter");
  if (needsNoChoosing && shown.length && !shown.some((input) => input.checked)) shown[0].checked = true;
}

for (const [verb, byField] of Object.entries(narrowing)) {
  const form = document.querySelector(`[name=verb][value=${verb}]`)?.form;
  if (!form) continue;
  const update = () => {
    // The team comes first, since it may settle the target.
    for (const field of ["team", "target"]) {
      const chosen = inputsOf(form, field).find((input) => input.checked)?.value ?? "";
      for (const [other, allowed] of Object.entries(byField[field]?.[chosen] ?? {})) narrow(form, other, allowed);
    }
  };
  form.addEventListener("change", update);
  update();
}

// A long story is cut short, and its end has what came of all the dice.
const story = document.querySelector("#last-action");
story?.scrollTo(0, story.scrollHeight);
