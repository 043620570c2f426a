// Starts the player of a replay's page, and keeps the step in the page's address.

const player = new Player(byId("replay"), unpacked(data.replay), { linkTo: addressOf, onRest: keepInAddress });

// Returns a replay with its steps in full, if packing.py has packed them.
function unpacked({ patterns, names, ...replay }) {
  if (!patterns) return replay;
  const steps = replay.steps.map(([pattern, ...values]) => {
    const fillings = values.map((value) => (value < 0 ? names.at(value) : value));
    return JSON.parse(patterns[pattern].replaceAll("\t", () => fillings.shift()));
  });
  return { ...replay, steps };
}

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
