// Shows how far a job is, and leads on to its outcome.

const MILLISECONDS_BETWEEN_LOOKS = 400;
const card = document.querySelector("[data-progress]");
const stage = card.querySelector("#stage");
const bar = card.querySelector("progress");

function show(progress) {
  if (stage.textContent !== progress.stage) stage.textContent = progress.stage;
  if (progress.total) {
    bar.max = progress.total;
    bar.value = progress.done;
  } else {
    bar.removeAttribute("value");
  }
}

async function look() {
  let progress;
  try {
    progress = await (await fetch(card.dataset.progress)).json();
  } catch {
    progress = { stage: card.dataset.lost };
  }
  if (progress.next) {
    // Back then leads to the form, and not here again.
    location.replace(progress.next);
    return;
  }
  show(progress);
  setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
}

look();
