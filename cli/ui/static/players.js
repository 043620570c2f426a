// Copies texts for web mail, and saves a file that has just been asked for.

const MILLISECONDS_SHOWN = 2500;

for (const button of document.querySelectorAll("[data-copy]")) {
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
      button.textContent = button.dataset.copied;
    } catch {
      button.textContent = button.dataset.failed;
    }
    setTimeout(() => (button.textContent = label), MILLISECONDS_SHOWN);
  });
}

// The drafts count as fetched already, so saving them must not hang on a second click.
const link = document.querySelector("#notice a[download]");
if (link && !sessionStorage.getItem(`saved ${link.href}`)) {
  sessionStorage.setItem(`saved ${link.href}`, "yes");
  link.click();
}
