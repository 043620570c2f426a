// Tables that set what happened beside what would have. They show the worker's figures, and work out only differences.

const NOTHING = "–";

// Makes a table whose caption says that it is not history. A heading is [word's key, class].
function sideBySide(title, headings, rows, className = "") {
  const caption = element("caption", {}, title, " ", element("small", {}, say("not_history")));
  const headerCells = headings.map(([key, className = ""]) => element("th", { scope: "col", className }, say(key)));
  const header = element("thead", {}, element("tr", {}, ...headerCells));
  return element("table", { className: `side-by-side ${className}` }, caption, header, element("tbody", {}, ...rows));
}

function rowHeading(...children) {
  return element("th", { scope: "row" }, ...children);
}

function figureCell(...children) {
  return element("td", { className: "r" }, ...children);
}

function gainCell(gain) {
  if (gain === 0) return figureCell(NOTHING);
  if (gain > 0) return figureCell(element("span", { className: "gain" }, `+${grouped(gain)}`));
  return figureCell(element("span", { className: "loss" }, grouped(gain)));
}

// Gives a name with the mark of a team's colour before it.
function markedName(name, team, past) {
  const mark = element("i", { className: "mark" });
  if (Object.hasOwn(past.colours, team)) mark.style.background = past.colours[team];
  return element("span", {}, mark, name);
}

function pairRow({ name, real, what_if }) {
  return element("tr", {}, rowHeading(name), figureCell(grouped(real)), figureCell(grouped(what_if)), gainCell(what_if - real));
}

function placeInWords(result) {
  if (!result) return say("not_started");
  return result.place ? say("place_number", { place: result.place }) : say(result.status);
}

// Makes a row for each of the team's drivers who is in either race.
function ownPlaceRows({ real, what_if }, past) {
  const rows = [];
  for (const { driver } of past.drivers) {
    const realResult = real.find((result) => result.driver === driver);
    const whatIfResult = what_if.find((result) => result.driver === driver);
    if (!realResult && !whatIfResult) continue;
    const isPlacedInBoth = realResult?.place && whatIfResult?.place;
    const placesGained = isPlacedInBoth ? gainCell(realResult.place - whatIfResult.place) : figureCell();
    const places = [realResult, whatIfResult].map((result) => element("td", { className: "r word" }, placeInWords(result)));
    rows.push(element("tr", {}, rowHeading(driver), ...places, placesGained));
  }
  return rows;
}

function pairTable(title, rows) {
  return sideBySide(title, [["item"], ["real", "r"], ["what_if", "r"], ["gain", "r"]], rows);
}

// Shows the team's places, points and money, and what the race leaves of its parts and drivers.
function ownTable({ results, points, payments, cash, parts_and_drivers }, past) {
  return pairTable(past.team, [...ownPlaceRows(results, past), ...[points, ...payments, cash, ...parts_and_drivers].map(pairRow)]);
}

function othersTable(gains, past) {
  if (gains.length === 0) return element("p", {}, say("nobody_else"));
  const rows = gains.map(({ team, points, money }) =>
    element("tr", {}, rowHeading(markedName(team, team, past)), gainCell(points), gainCell(money)),
  );
  return sideBySide(say("others"), [["team"], ["points", "r"], ["money", "r"]], rows);
}

function resultCell(result, past) {
  if (!result) return element("td");
  const cell = element("td", { className: result.team === past.team ? "own" : "" }, markedName(result.driver, result.team, past));
  if (result.status) cell.append(" ", element("span", { className: "line" }, say(result.status)));
  return cell;
}

// Shows both results, place by place.
function resultsTable({ real, what_if }, past) {
  const rows = [];
  for (let index = 0; index < Math.max(real.length, what_if.length); index += 1) {
    const place = real[index]?.place ?? what_if[index]?.place ?? NOTHING;
    rows.push(element("tr", {}, rowHeading(String(place)), resultCell(real[index], past), resultCell(what_if[index], past)));
  }
  return sideBySide(say("results", past), [["place"], ["real"], ["what_if"]], rows, "results");
}

function rankCell(rank) {
  if (!rank) return figureCell(NOTHING);
  return figureCell(grouped(rank.points), " ", element("span", { className: "rank" }, `(${rank.rank}.)`));
}

// Shows a championship or the eternal list: everybody's points, with his rank in brackets.
function rankTable({ title, rows }, past) {
  const tableRows = rows.map(({ name, team, real, what_if }) => {
    const pointsGained = (what_if?.points ?? 0) - (real?.points ?? 0);
    const cells = [rowHeading(markedName(name, team, past)), rankCell(real), rankCell(what_if), gainCell(pointsGained)];
    return element("tr", { className: team === past.team ? "own" : "" }, ...cells);
  });
  return sideBySide(title, [["name"], ["real", "r"], ["what_if", "r"], ["gain", "r"]], tableRows);
}
