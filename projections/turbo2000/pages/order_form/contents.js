// What the fields hold, as plain data. The password is never part of it.

// Gives the fields whose contents the browser stores between visits.
function keptFields(within = form) {
  return all("[data-key] :is(input, select, textarea)", within).filter((input) => input.name !== "password");
}

// Gives the name under which a field is stored, such as "car Prost: boost".
function keyOf(input) {
  const group = input.parentNode.closest("[data-key]");
  return `${group.dataset.key}: ${input.dataset.key ?? input.name}`;
}

function contentOf(input) {
  return input.type === "checkbox" ? input.checked : input.value;
}

// Gives what the field holds in a fresh form.
function blankContentOf(input) {
  if (input.type === "checkbox") return input.defaultChecked;
  if (!input.options) return input.defaultValue;
  const options = [...input.options];
  const preselected = options.find((option) => option.defaultSelected) ?? options[0];
  return preselected?.value ?? "";
}

function isChanged(input) {
  return contentOf(input) !== blankContentOf(input);
}

// Says whether the player has put something in. Emptying a field doesn't count.
function isFilledIn(input) {
  return isChanged(input) && input.value.trim() !== "";
}

// Gives an object with what each of these fields holds, by the field's key.
function contents(inputs, read = contentOf) {
  return Object.fromEntries(inputs.map((input) => [keyOf(input), read(input)]));
}

// Gives the changed fields, and the choices next to them: after a correction, a list may start with another part.
function changedContents() {
  const changed = keptFields().filter(isChanged);
  const groups = new Set(changed.map((input) => input.closest("fieldset")));
  const choices = keptFields().filter((input) => input.options && groups.has(input.closest("fieldset")));
  return contents([...changed, ...choices]);
}

// Fills the fields, and returns the contents for which this page has no field or no such choice.
function fillIn(fields) {
  const inputs = new Map(keptFields().map((input) => [keyOf(input), input]));
  const leftOver = {};
  for (const [key, content] of Object.entries(fields)) {
    const input = inputs.get(key);
    // Setting a field again would move its cursor.
    if (input && contentOf(input) === content) continue;
    if (!input || !canHold(input, content)) {
      leftOver[key] = content;
      continue;
    }
    if (input.type === "checkbox") input.checked = content;
    else input.value = content;
    if (isChanged(input)) input.closest("details")?.setAttribute("open", "");
  }
  return leftOver;
}

function canHold(input, content) {
  if (!input.options) return true;
  return [...input.options].some((option) => option.value === content);
}
