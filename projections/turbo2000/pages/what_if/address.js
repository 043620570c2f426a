// What the page's address says, after its "#":
//
//   round=2/3&team=Ford                      a race and a team to start with; either may be missing
//   check=…&round=2/3&team=Ford&seal=…&car=…&bid=…&today=0      a whole what-if
//
// `check` comes first, so that it is still there when a mail program has cut the link off.

// So many digits of the round's seal tell whether it was amended since the link was made.
const SEAL_DIGITS = 8;

// Gives a checksum (FNV-1a) of the parameters. It finds accidents, and is no secret.
function checksumOf(parameters) {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(parameters.toString())) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

// The driver goes last, since his name may have a dot.
function carAsText({ chassis, engine, tyres, boost, daring, points, driver }) {
  return [chassis, engine, tyres, boost, daring, points.join("-"), driver].join(".");
}

function carFromText(text) {
  const [chassis, engine, tyres, boost, daring, points = "", ...name] = text.split(".");
  return { chassis, engine, tyres, boost, daring, points: points.split("-"), driver: name.join(".") };
}

function bidFromText(text) {
  const [amount, ...name] = text.split(".");
  return [name.join("."), Number(amount)];
}

function addressOfChoice(round, team) {
  return `#${new URLSearchParams({ round, team })}`;
}

function addressOfWhatIf({ round, team, seal }, { cars, bids }, isCarriedOn) {
  const parameters = new URLSearchParams({ round, team, seal: seal.slice(0, SEAL_DIGITS) });
  for (const car of cars) parameters.append("car", carAsText(car));
  for (const [driver, amount] of bids) parameters.append("bid", `${amount}.${driver}`);
  parameters.append("today", isCarriedOn ? "1" : "0");
  return `#check=${checksumOf(parameters)}&${parameters}`;
}

// Reads an address as {round, team, isDamaged, shared}. Only a whole what-if has `shared`.
function readAddress(hash) {
  const parameters = new URLSearchParams(hash.slice(1));
  const choice = { round: parameters.get("round"), team: parameters.get("team") };
  const isOnlyChoice = [...parameters.keys()].every((name) => name === "round" || name === "team");
  if (isOnlyChoice) return choice;
  const checksum = parameters.get("check");
  parameters.delete("check");
  if (checksum !== checksumOf(parameters)) return { ...choice, isDamaged: true };
  const entry = { cars: parameters.getAll("car").map(carFromText), bids: parameters.getAll("bid").map(bidFromText) };
  return { ...choice, shared: { seal: parameters.get("seal"), entry, isCarriedOn: parameters.get("today") === "1" } };
}
