// The move so far, which this browser keeps until its round is over. The password is no part of it.

const DRAFT = `draft ${location.pathname} ${data.campaign}`;
const keptFields = (within = form) => all("[data-key] :is(input, select, textarea)", within).filter(({ name }) => name !== "password");
const keyOf = (input) => `${input.parentNode.closest("[data-key]").dataset.key}: ${input.dataset.key ?? input.name}`;
const contentOf = (input) => (input.type === "checkbox" ? input.checked : input.value);
const contents = (inputs) => Object.fromEntries(inputs.map((input) => [keyOf(input), contentOf(input)]));
const BLANK = contents(keptFields());
let isFresh = isFromDisk;

// A browser may show the page that it kept from last round, without asking the site.
async function reloadIfStale() {
  const markup = await siteFile(location.href).then((response) => response.text(), () => "");
  const current = new DOMParser().parseFromString(markup, "text/html").getElementById("page-data");
  if (current && current.textContent !== byId("page-data").textContent) location.reload();
  else isFresh = true;
}

function keepDraft() {
  if (!isFresh && (memory.read(DRAFT)?.round ?? data.round) !== data.round) return;
  const changed = contents(keptFields().filter((input) => contentOf(input) !== BLANK[keyOf(input)]));
  const draft = Object.keys(changed).length ? { round: data.round, fields: changed } : null;
  byId("kept-note").textContent = say(memory.write(DRAFT, draft) ? "kept" : "not_kept");
}

// False if a field or a choice is gone, as can happen after a correction.
function fillIn(fields) {
  const inputs = new Map(keptFields().map((input) => [keyOf(input), input]));
  const fits = ([key, value]) => {
    const input = inputs.get(key);
    if (!input || (input.options && ![...input.options].some((option) => option.value === value))) return false;
    input[input.type === "checkbox" ? "checked" : "value"] = value;
    if (value !== BLANK[key]) input.closest("details")?.setAttribute("open", "");
    return true;
  };
  return Object.entries(fields).map(fits).every(Boolean);
}

function restoreDraft() {
  const draft = memory.read(DRAFT);
  if (draft?.round !== data.round) return;
  Object.assign(byId("draft"), { hidden: false, textContent: say(fillIn(draft.fields) ? "restored" : "partly_restored") });
}
