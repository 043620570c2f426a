// Shows what comes of an entry: the race that never was, its difference to the real one, and today's standings.

// The player of the replay that is shown, if one is.
let replayPlayer = null;

function hideOutcome() {
  replayPlayer?.close();
  replayPlayer = null;
  byId("outcome").hidden = true;
}

// Moves the view and the keyboard's focus to a heading.
function goToHeading(id) {
  byId(id).focus({ preventScroll: true });
  byId(id).scrollIntoView();
}

function noticesOn(race) {
  const sentences = race.remarks.filter((remark) => remark.is_rejection).map((remark) => say("rejected", remark));
  sentences.push(...race.unspent);
  if (race.is_unchanged) sentences.push(say("unchanged"));
  if (!race.replay) sentences.push(say("no_cars"));
  return sentences.map((sentence) => element("p", { className: "notice" }, sentence));
}

// Shows the replay. It follows the first of the team's cars that is not as it really was, or else any of them.
function showReplay(replay, entry, past) {
  byId("replay").replaceChildren();
  byId("skip").hidden = !replay;
  if (!replay) return;
  replayPlayer = new Player(byId("replay"), replay);
  byId("replay").querySelector(".stage").dataset.stamp = say("not_history");
  const realCars = past.cars.map(carAsText);
  const changedCar = entry.cars.find((car) => !realCars.includes(carAsText(car)));
  replayPlayer.follow((changedCar ?? entry.cars[0])?.driver);
}

// Shows the worker's answer to `race`.
function showRace(race, entry, past) {
  hideOutcome();
  byId("outcome").hidden = false;
  byId("race-title").textContent = say("race_title", past);
  byId("changes").replaceChildren(...race.changes.map((sentence) => element("li", {}, sentence)));
  byId("race-notices").replaceChildren(...noticesOn(race));
  showReplay(race.replay, entry, past);
  const { comparison } = race;
  const gains = element("div", {}, ownTable(comparison, past), othersTable(comparison.others, past));
  byId("difference").replaceChildren(gains, element("div", {}, resultsTable(comparison.results, past)));
  byId("today").replaceChildren();
  byId("carry-on").hidden = false;
  byId("carrying").hidden = true;
}

// Shows how many of the later rounds have been played again. Without figures, it shows only that work goes on.
function showCarrying(done = 0, total = 0) {
  byId("carry-on").hidden = true;
  byId("carrying").hidden = false;
  const bar = byId("carrying").querySelector("progress");
  if (total) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
}

// Gives a year's heading and its championships, or nothing if nobody has points in it.
function yearTables({ title, championships }, past) {
  const withPoints = championships.filter((table) => table.rows.length > 0);
  if (withPoints.length === 0) return [];
  const tables = withPoints.map((table) => element("div", {}, rankTable(table, past)));
  return [element("h3", {}, title), element("div", { className: "columns" }, ...tables)];
}

// Shows the worker's answer to `today`.
function showToday(today, past) {
  byId("carrying").hidden = true;
  const summary = element("p", {}, today.summary.join(" "));
  const cash = today.cash ? [pairTable(past.team, [today.cash, ...today.parts_and_drivers].map(pairRow))] : [];
  const years = today.years.flatMap((year) => yearTables(year, past));
  const eternal = element("div", { className: "columns" }, element("div", {}, ...cash, rankTable(today.eternal, past)));
  byId("today").replaceChildren(summary, element("p", { className: "note" }, say("rank_key")), eternal, ...years);
}
