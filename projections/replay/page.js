// Starts the player of a replay's page, and keeps the step in the page's address.

const player = new Player(byId("replay"), data.replay, { linkTo: addressOf, onRest: keepInAddress });

function addressOf(stepNumber, followed) {
  const parameters = new URLSearchParams({ step: stepNumber });
  if (followed) parameters.set("follow", followed);
  return `#${parameters}`;
}

function keepInAddress(address) {
  try {
    history.replaceState(null, "", address);
  } catch {
    // Safari refuses if it is asked too often. The step's own link is right in any case.
  }
}

function openAddress() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  if (parameters.has("follow")) player.follow(parameters.get("follow"));
  player.open(Number.parseInt(parameters.get("step"), 10) || 0);
}

openAddress();
addEventListener("hashchange", openAddress);
