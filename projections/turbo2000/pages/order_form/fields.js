// Reads the fields, and marks those that are at fault.

const form = document.querySelector(".order-form");
const all = (selector, within = form) => [...within.querySelectorAll(selector)];
const field = (within, name) => all("[name]", within).find((input) => input.name === name);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
// Half of a surrogate pair could not go into a link.
const oneLine = (text) => text.replace(/\p{Cs}/gu, "\uFFFD").normalize().replace(/[\s\p{Cc}]+/gu, " ").trim();
const labelOf = (input) => oneLine(input.labels[0].firstChild.textContent);

// Leaves the same text alone, since a screen reader would read it out again.
function showText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// A remark is {text, place, blocks}. Its place is a field, or a group of fields.
class Reader {
  remarks = [];
  forecasts = [];

  problem(place, key, facts) {
    this.remarks.push({ place, text: say(key, facts), blocks: true });
  }

  // `yieldsTo` is the reason of a receipt's fault that would say the same.
  warning(place, key, facts, yieldsTo = null) {
    this.remarks.push({ place, text: say(key, facts), blocks: false, yieldsTo });
  }

  // Adds a warning that the real rules give too. It is shown only where they have not checked the sheet.
  forecast(place, key, facts) {
    this.forecasts.push({ place, text: say(key, facts), blocks: false });
  }

  // An empty field that isn't `needed` is 0. One at fault is NaN, so no figure can come of it.
  number(input, needed = false) {
    const [typed, { low, high, unit }] = [oneLine(input.value), input.dataset];
    if (!typed && !needed) return 0;
    const value = unit ? readAmount(typed) : /^[0-9]+$/.test(typed) ? Number(typed) : null;
    if (value !== null && value >= low && value <= high && value % (unit ?? 1) === 0) return value;
    const facts = { label: labelOf(input), low: grouped(+low), high: grouped(+high), unit: grouped(+unit) };
    const why = value === null ? "no_amount" : value < low ? "too_low" : value > high ? "too_high" : "not_round";
    this.problem(input, unit ? why : "range", { ...facts, example: grouped(Math.max(+low, 60 * unit)) });
    return NaN;
  }

  text(input) {
    const [text, { longest }] = [oneLine(input.value), input.dataset];
    const { length } = [...text];
    if (length > longest) this.problem(input, "too_long", { label: labelOf(input), length, longest });
    return text;
  }
}

function markFields(remarks) {
  all(".remark").forEach((remark) => remark.remove());
  for (const input of all("[aria-describedby]")) ["aria-invalid", "aria-describedby"].forEach((name) => input.removeAttribute(name));
  remarks.forEach(({ place, text, blocks }, n) => {
    if (!place) return;
    const remark = element("p", { className: `remark wide ${blocks ? "blocks" : ""}`, id: `remark-${n}` }, text);
    (place.closest(".fields") ?? place.closest("fieldset") ?? place).append(remark);
    if (!place.name) return;
    place.setAttribute("aria-describedby", `${place.getAttribute("aria-describedby") ?? ""} ${remark.id}`.trim());
    if (blocks) place.setAttribute("aria-invalid", "true");
  });
  form.querySelector(".problems").replaceChildren(...[...remarks].sort((a, b) => b.blocks - a.blocks).map(listedRemark));
}

function listedRemark({ place, text, blocks }) {
  const onclick = (event) => {
    event.preventDefault();
    const input = place.name ? place : place.querySelector("[name]");
    input.closest("details")?.setAttribute("open", "");
    input.focus();
  };
  const title = place?.name && (place.closest("fieldset:not(#newcomer)")?.querySelector("legend") ?? place.closest("section").querySelector("h2"));
  const words = title ? `${title.textContent} · ${text}` : text;
  return element("li", { className: blocks ? "problem strong" : "faint" }, place ? element("a", { href: "#", onclick }, words) : words);
}
