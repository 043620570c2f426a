// Sends a spreadsheet for its preview as soon as it is chosen, or dropped anywhere on the screen.

const field = document.querySelector("[data-drop-zone] input[type=file]");

field.addEventListener("change", () => {
  // The form's own listener must first clear any complaint about an earlier file.
  if (field.files.length) setTimeout(() => field.form.requestSubmit());
});

window.addEventListener("drop", (event) => {
  const [file] = event.dataTransfer.files;
  if (!file || event.target.matches?.("input[type=file]")) return;
  const chosen = new DataTransfer();
  chosen.items.add(file);
  field.files = chosen.files;
  field.dispatchEvent(new Event("change", { bubbles: true }));
});
