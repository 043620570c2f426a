// Reads the fields, and marks those that are at fault.

const form = document.querySelector(".order-form");
const all = (selector, within = form) => [...within.querySelectorAll(selector)];
const field = (within, name) => all("[name]", within).find((input) => input.name === name);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const labelOf = (input) => oneLine(input.labels[0].firstChild.textContent);

// A remark on an amount gives an example of so many units of money.
const UNITS_IN_EXAMPLE = 60;

// Puts a text on one line, with a single space for any run of spaces and control characters.
function oneLine(text) {
  // Half of a surrogate pair could not go into a link.
  const wellFormed = text.replace(/\p{Cs}/gu, "\uFFFD").normalize();
  return wellFormed.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

// Sets a node's text, but only if it differs: a screen reader would read the same text out again.
function showText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// Reads numbers and texts from fields, and collects remarks on them.
// A remark is {text, place, blocks}. Its place is a field, or a group of fields.
class Reader {
  remarks = [];
  forecasts = [];

  // Adds a remark that keeps the sheet from being sent.
  problem(place, key, facts) {
    this.remarks.push({ place, text: say(key, facts), blocks: true });
  }

  // Adds a remark that lets the sheet go. It is left out if the receipt has a fault with the reason `yieldsTo`.
  warning(place, key, facts, yieldsTo = null) {
    this.remarks.push({ place, text: say(key, facts), blocks: false, yieldsTo });
  }

  // Adds a warning that the real rules give too. It is shown only where they have not checked the sheet.
  forecast(place, key, facts) {
    this.forecasts.push({ place, text: say(key, facts), blocks: false });
  }

  // Reads a count or an amount that may be left empty, which means 0.
  number(input) {
    return oneLine(input.value) ? this.requiredNumber(input) : 0;
  }

  // Reads a count or an amount. A field at fault gives NaN, so that no figure can come of it.
  requiredNumber(input) {
    return input.dataset.unit ? this.#amount(input) : this.#count(input);
  }

  #count(input) {
    const typed = oneLine(input.value);
    const low = Number(input.dataset.low);
    const high = Number(input.dataset.high);
    const count = Number(typed);
    if (/^[0-9]+$/.test(typed) && count >= low && count <= high) return count;
    this.problem(input, "range", { label: labelOf(input), low: grouped(low), high: grouped(high) });
    return NaN;
  }

  #amount(input) {
    const amount = readAmount(oneLine(input.value));
    const low = Number(input.dataset.low);
    const high = Number(input.dataset.high);
    const unit = Number(input.dataset.unit);
    let fault;
    if (amount === null) fault = "no_amount";
    else if (amount < low) fault = "too_low";
    else if (amount > high) fault = "too_high";
    else if (amount % unit !== 0) fault = "not_round";
    else return amount;
    this.problem(input, fault, {
      label: labelOf(input),
      low: grouped(low),
      high: grouped(high),
      unit: grouped(unit),
      example: grouped(Math.max(low, UNITS_IN_EXAMPLE * unit)),
    });
    return NaN;
  }

  // Reads a text as one line, and objects if it is too long.
  text(input) {
    const text = oneLine(input.value);
    const longest = Number(input.dataset.longest);
    // This counts characters as Python does, and not UTF-16 units.
    const length = [...text].length;
    if (length > longest) this.problem(input, "too_long", { label: labelOf(input), length, longest });
    return text;
  }
}

// Shows these remarks in place of the old ones: each at its field, and all in a list next to the sheet.
function markFields(remarks) {
  for (const note of all(".remark")) note.remove();
  for (const input of all("[aria-describedby]")) {
    input.removeAttribute("aria-invalid");
    input.removeAttribute("aria-describedby");
  }
  for (const [index, remark] of remarks.entries()) {
    if (remark.place) showAtField(remark, `remark-${index}`);
  }
  const problems = remarks.filter((remark) => remark.blocks);
  const warnings = remarks.filter((remark) => !remark.blocks);
  form.querySelector(".problems").replaceChildren(...[...problems, ...warnings].map(listedRemark));
}

function isField(place) {
  return Boolean(place.name);
}

// Puts a remark below its field or group, and ties it to the field for screen readers.
function showAtField({ place, text, blocks }, id) {
  const note = element("p", { className: `remark wide ${blocks ? "blocks" : ""}`, id }, text);
  const container = place.closest(".fields") ?? place.closest("fieldset") ?? place;
  container.append(note);
  if (!isField(place)) return;
  const earlierIds = place.getAttribute("aria-describedby");
  place.setAttribute("aria-describedby", earlierIds ? `${earlierIds} ${id}` : id);
  if (blocks) place.setAttribute("aria-invalid", "true");
}

// Makes a remark's item for the list. If it has a place, it is a link that leads there.
function listedRemark({ place, text, blocks }) {
  const className = blocks ? "problem strong" : "faint";
  if (!place) return element("li", { className }, text);
  const title = isField(place) ? titleAbove(place) : null;
  const link = element("a", { href: "#" }, title ? `${title.textContent} · ${text}` : text);
  link.onclick = (event) => {
    event.preventDefault();
    const input = isField(place) ? place : place.querySelector("[name]");
    input.closest("details")?.setAttribute("open", "");
    input.focus();
  };
  return element("li", { className }, link);
}

// Gives the legend of a field's group, or else the heading of its section.
function titleAbove(input) {
  // The newcomer's legend is a note on privacy, and names nothing.
  const legend = input.closest("fieldset:not(#newcomer)")?.querySelector("legend");
  return legend ?? input.closest("section").querySelector("h2");
}
