// Leads from the choice of a race to its outcome. The browser stores only which team was chosen.

const TEAM_MEMORY = `what-if team ${data.campaign}`;
let pitbook = null;
// This is settled once the worker has opened the site's log.
let logIsOpen = null;
// The chosen race and team, as the worker's `choose` gives them.
let past = null;
// The entry whose outcome is shown, and its sheet.
let tried = null;
// This counts the visitor's changes, so that an answer to an earlier question is dropped.
let changeCount = 0;

// It ends a task whose answer is no longer wanted.
class Superseded extends Error {}

async function openLog() {
  pitbook = new Pitbook();
  await pitbook.call("open", ["log.zip", await bytesOf(await siteFile("log.zip")), lang]);
}

// Calls the worker, and throws if the visitor has changed something before the answer is in.
async function ask(method, parameters, onProgress = null) {
  const changesBefore = changeCount;
  await logIsOpen;
  try {
    return await pitbook.call(`what_if.${method}`, parameters, onProgress);
  } finally {
    if (changeCount !== changesBefore) throw new Superseded();
  }
}

function showTrouble(text) {
  byId("trouble").textContent = text;
  byId("trouble").hidden = !text;
  if (text) byId("trouble").scrollIntoView({ block: "center" });
}

// Runs something that the visitor has asked for, and tells him if it fails.
async function attempt(task) {
  try {
    showTrouble("");
    await task();
  } catch (error) {
    if (error instanceof Superseded) return;
    byId("loading").hidden = true;
    byId("carrying").hidden = true;
    byId("status").textContent = "";
    showTrouble(error instanceof Refusal ? error.message : say("broke_down", { cause: error.message }));
  }
}

function setAddress(address) {
  if (location.hash !== address) history.replaceState(null, "", address);
  byId("link").value = location.href;
  byId("copied").textContent = "";
}

// Takes away the outcome, since it is no longer that of what the page shows.
function dropOutcome() {
  changeCount += 1;
  hideOutcome();
  byId("status").textContent = "";
}

// Reads the boxes, and shows their gauges and remarks.
function readEntries() {
  const entries = new Entries(past);
  entries.readDrivers();
  markFields([...entries.remarks, ...entries.forecasts]);
  return entries;
}

function onEdit() {
  dropOutcome();
  setAddress(addressOfChoice(past.round, past.team));
  readEntries();
}

function resetBoxes() {
  showBlankBoxes(past);
  listenToShareButtons(onEdit);
}

// Shows the form for a race and a team, with what the team entered then.
async function choose(round, team) {
  dropOutcome();
  form.hidden = true;
  byId("loading").hidden = !team;
  if (!team) return;
  past = await ask("choose", [round, team]);
  byId("loading").hidden = true;
  byId("entry-title").textContent = say("entry_title", past);
  byId("notes").replaceChildren(...past.notes.map((note) => element("li", {}, note)));
  byId("run").parentNode.hidden = past.drivers.length === 0;
  resetBoxes();
  fillInRealEntry(past);
  readEntries();
  form.hidden = false;
}

// Plays the race with what the boxes hold. Returns false if a field is at fault.
async function raceAgain() {
  dropOutcome();
  const entries = readEntries();
  byId("status").textContent = say(entries.isSound ? "playing" : "not_ready");
  if (!entries.isSound) return false;
  const lines = entries.entryLines;
  const asked = { entry: entryInBoxes(past), sheet: textOf(lines) };
  const race = await ask("race", [asked.sheet]);
  tried = asked;
  const remarks = race.remarks.map(({ line, text, is_rejection }) => ({ place: lines[line - 1]?.place, text, blocks: is_rejection }));
  markFields([...entries.remarks, ...entries.forecasts, ...remarks]);
  byId("status").textContent = "";
  showRace(race, tried.entry, past);
  setAddress(addressOfWhatIf(past, tried.entry, false));
  goToHeading("race-title");
  return true;
}

async function carryOn() {
  showCarrying();
  goToHeading("today-title");
  showToday(await ask("today", [tried.sheet], showCarrying), past);
  setAddress(addressOfWhatIf(past, tried.entry, true));
  goToHeading("today-title");
}

// Shows the what-if of a link, unless it was made for another edition of the round.
async function openShared({ seal, entry, isCarriedOn }) {
  if (seal !== past.seal.slice(0, SEAL_DIGITS)) throw new Refusal(say("amended_since", past));
  resetBoxes();
  if (!fillInEntry(entry, past)) {
    restoreRealEntry();
    throw new Refusal(say("damaged"));
  }
  if (!(await raceAgain())) throw new Refusal(say("damaged"));
  if (isCarriedOn) await carryOn();
}

function restoreRealEntry() {
  resetBoxes();
  fillInRealEntry(past);
  onEdit();
}

// Picks an option if the list has it, and otherwise the first.
function pickInList(select, value) {
  select.selectedIndex = Math.max(0, [...select.options].findIndex((option) => option.value === value));
}

async function openAddress() {
  const { round, team, isDamaged, shared } = readAddress(location.hash);
  pickInList(byId("round"), round);
  pickInList(byId("team"), team ?? memory.read(TEAM_MEMORY));
  if (isDamaged) showTrouble(say("damaged"));
  // What a damaged link names may be cut off, so only what the lists know is taken from it.
  const chosenRound = round && !isDamaged ? round : byId("round").value;
  const chosenTeam = team && !isDamaged ? team : byId("team").value;
  if (!chosenTeam && chosenRound !== byId("round").value) showTrouble(say("unknown_race", { round }));
  await choose(chosenRound, chosenTeam);
  if (shared && chosenTeam) await openShared(shared);
}

function chooseFromLists() {
  setAddress(addressOfChoice(byId("round").value, byId("team").value));
  return choose(byId("round").value, byId("team").value);
}

async function copyLink() {
  byId("link").select();
  try {
    await navigator.clipboard.writeText(byId("link").value);
    byId("copied").textContent = say("copied");
  } catch {
    // Without HTTPS, a browser has no clipboard for scripts.
    byId("copied").textContent = say("link_selected");
  }
}

function listen() {
  byId("round").onchange = () => attempt(chooseFromLists);
  byId("team").onchange = () => {
    memory.write(TEAM_MEMORY, byId("team").value);
    attempt(chooseFromLists);
  };
  form.oninput = onEdit;
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(raceAgain);
  };
  byId("restore").onclick = restoreRealEntry;
  byId("skip").querySelector("button").onclick = () => goToHeading("difference-title");
  byId("carry-on").onclick = () => attempt(carryOn);
  byId("copy").onclick = copyLink;
  addEventListener("hashchange", () => attempt(openAddress));
}

function start() {
  byId("what-if").hidden = false;
  logIsOpen = openLog();
  listen();
  attempt(async () => {
    await openAddress();
    // Even before a team is chosen, the visitor should learn if the tools cannot start.
    await logIsOpen;
  });
}

if (isFromDisk) showTrouble(say("from_disk"));
else start();
