// Keeps the summary of a team's sheet up to date. Pitbook works it out, so this script knows no rule.

const summary = document.querySelector("#team-summary");
const form = summary.closest("form");
let newestRequest = 0;

async function updateSummary() {
  const request = ++newestRequest;
  const choices = [...new FormData(form)].filter(([name]) => !name.startsWith("_"));
  const response = await fetch(`${summary.dataset.address}?${new URLSearchParams(choices)}`).catch(() => null);
  // An old summary would mislead, and saving tells of every fault anyway.
  const html = response?.ok ? await response.text() : "";
  if (request === newestRequest) summary.innerHTML = html;
}

form.addEventListener("input", updateSummary);
// The fields get their old values back only after this event.
form.addEventListener("reset", () => setTimeout(updateSummary));
// By then, a draft may have filled in the form.
window.addEventListener("pageshow", updateSummary);
