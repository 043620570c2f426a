// Shows what was typed into the editorial of a round that has been played since, and was never saved.

const form = document.querySelector(".writing-desk form");
const editorial = form.elements.editorial;
const template = document.querySelector("#former-editorial");
// drafts.js keeps a draft under its form's name, and this form's name ends in its round.
const openKey = `draft ${form.dataset.draft}`;
const keyStem = openKey.slice(0, openKey.lastIndexOf("=") + 1);

function addToEditorial(text) {
  editorial.value = editorial.value.trim() ? `${editorial.value.trimEnd()}\n\n${text}` : text;
  editorial.dispatchEvent(new Event("input", { bubbles: true }));
}

function showApart(key, text) {
  const card = template.content.firstElementChild.cloneNode(true);
  const close = () => {
    localStorage.removeItem(key);
    card.remove();
    editorial.focus();
  };
  card.querySelector("[data-round]").textContent = key.slice(keyStem.length);
  card.querySelector("pre").textContent = text;
  card.querySelector("[data-use]").addEventListener("click", () => {
    addToEditorial(text);
    close();
  });
  card.querySelector("[data-discard]").addEventListener("click", close);
  template.before(card);
  // If he has just tried to save this text, the card says all that the refusal does.
  if (key === `draft ${template.dataset.sentForm}`) {
    document.querySelector("#notice.fault")?.remove();
    card.focus();
  }
}

for (const key of Object.keys(localStorage).sort()) {
  if (!key.startsWith(keyStem) || key === openKey) continue;
  const text = JSON.parse(localStorage.getItem(key)).values.editorial;
  if (text?.trim()) showApart(key, text);
}
