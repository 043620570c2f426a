// The SQL page: the editor, the answer, and the address that holds the query.
"use strict";

const SHOWN_ROWS = 2000;
const ASCENDING = 1;
const DESCENDING = -1;

let database = null;
let answer = null;
// Stands for the run whose answer the page is waiting for. An answer to any other run is dropped.
let currentRun = null;

function showStatus(text) {
  Object.assign(byId("status"), { textContent: text, className: "outcome" });
}

function showError(text) {
  Object.assign(byId("status"), { textContent: text, className: "outcome fault" });
}

const withoutComments = (query) => query.replace(/^\s*--.*$/gm, "").trim();

// Gives each column its heading, and the words for its fixed values. Only a ready-made answer is translated.
function wordColumns(columns, query) {
  const isReadyMade = data.readyMade?.questions.some((question) => withoutComments(question.query) === withoutComments(query));
  for (const column of columns) {
    column.heading = isReadyMade ? data.readyMade.headings[column.name] : column.name;
    column.words = new Map(isReadyMade ? Object.entries(data.readyMade.cells[column.name] ?? {}) : []);
  }
}

// Returns a row as a person reads it. The CSV file has the row as it is.
const rowInWords = (row, columns) => row.map((value, index) => columns[index].words.get(value) ?? value);

const alignmentOf = (column) => (column.isNumber ? "r" : "");

// Makes a column's heading, which sorts the table. A second click reverses the order.
function headingCell(index, sorting) {
  const column = answer.columns[index];
  const isSorted = index === sorting?.index;
  const firstDirection = column.isNumber ? DESCENDING : ASCENDING;
  const onclick = () => sortBy(index, isSorted ? -sorting.direction : firstDirection);
  const cell = element("th", { scope: "col", className: alignmentOf(column) }, element("button", { type: "button", onclick }, column.heading));
  if (isSorted) cell.setAttribute("aria-sort", sorting.direction === ASCENDING ? "ascending" : "descending");
  return cell;
}

// Draws the answer. `sorting` has the index of the column by which it is sorted, and the direction.
function drawTable(sorting = null) {
  const cell = (value, index) => element("td", { className: alignmentOf(answer.columns[index]) }, value ?? "");
  const rows = answer.rows.slice(0, SHOWN_ROWS).map((row) => element("tr", {}, ...rowInWords(row, answer.columns).map(cell)));
  const headings = answer.columns.map((_, index) => headingCell(index, sorting));
  const head = element("thead", {}, element("tr", {}, ...headings));
  byId("answer").hidden = false;
  byId("answer").replaceChildren(element("table", {}, head, element("tbody", {}, ...rows)));
  byId("wide").hidden = byId("answer").scrollWidth <= byId("answer").clientWidth;
}

// Sorts the table by a column. Empty cells go last, and round 10/1 comes after 9/6.
function sortBy(index, direction) {
  const compare = answer.columns[index].isNumber ? (a, b) => a - b : new Intl.Collator(lang, { numeric: true }).compare;
  const filledRows = answer.rows.filter((row) => row[index] !== null);
  const emptyRows = answer.rows.filter((row) => row[index] === null);
  filledRows.sort((a, b) => direction * compare(a[index], b[index]));
  answer.rows = [...filledRows, ...emptyRows];
  drawTable({ index, direction });
  byId("answer").querySelectorAll("button")[index].focus();
}

// Shows an answer with its hints and its chart. Null clears them.
function setAnswer(newAnswer) {
  answer = newAnswer;
  const hints = answer?.hints ?? [];
  byId("csv").disabled = !answer;
  byId("answer").replaceChildren();
  byId("answer").hidden = true;
  byId("wide").hidden = true;
  Object.assign(byId("hints"), { textContent: hints.join(" "), hidden: !hints.length });
  drawChart(answer && { ...answer, rows: answer.rows.map((row) => rowInWords(row, answer.columns)) });
  if (answer) drawTable();
}

function showRowCount() {
  const facts = { count: grouped(answer.rows.length), shown: grouped(SHOWN_ROWS) };
  if (answer.isCut) showStatus(say("cut", facts));
  else if (answer.rows.length > SHOWN_ROWS) showStatus(say("many_rows", facts));
  else showStatus(say("rows", facts));
}

// Closes the database, which stops its query. The next query opens it again.
function closeDatabase() {
  database?.close();
  database = null;
  currentRun = null;
  byId("stop").disabled = true;
}

function putQueryIntoAddress() {
  const address = new URL(`#q=${encodeURIComponent(byId("query").value.toWellFormed())}`, location.href);
  history.replaceState(null, "", address.href);
}

// Runs the editor's query, in place of any that is still running.
async function runQuery() {
  const text = byId("query").value;
  if (!text.trim()) return showError(say("empty"));
  if (currentRun) closeDatabase();
  const thisRun = Symbol();
  currentRun = thisRun;
  putQueryIntoAddress();
  setAnswer(null);
  showStatus(say("loading"));
  byId("stop").disabled = false;
  try {
    database ??= new Database();
    const newAnswer = await database.ask(text, () => {
      if (currentRun === thisRun) showStatus(say("running"));
    });
    if (currentRun !== thisRun) return;
    wordColumns(newAnswer.columns, text);
    setAnswer(newAnswer);
    showRowCount();
  } catch (error) {
    if (currentRun !== thisRun) return;
    const isRefusal = error instanceof Refusal;
    showError(isRefusal ? error.message : say("broke_down", { cause: error.message }));
    // After such an error, DuckDB may be in any state.
    if (!isRefusal || /memory|fatal/i.test(error.message)) closeDatabase();
  }
  currentRun = null;
  byId("stop").disabled = true;
}

// Reads the query from the page's address. Unlike decodeURIComponent, this accepts a stray %.
function queryInAddress() {
  let parameter = location.hash.slice(1).replaceAll("&", "%26");
  // A plus stands for a space only in an address that has no other way of writing spaces.
  if (parameter.includes("%20")) parameter = parameter.replaceAll("+", "%2B");
  return new URLSearchParams(parameter).get("q");
}

function runQueryInAddress() {
  if (!location.hash.startsWith("#q=")) return;
  byId("query").value = queryInAddress();
  byId("questions").open = false;
  byId("questions").scrollIntoView({ block: "nearest" });
  runQuery();
}

// Writes one field of a CSV file. A heading has no `column`.
// A leading ' keeps a spreadsheet from running a text as a formula, or turning 0122 into 122.
function csvField(value, column, convertedText) {
  if (value === null) return "";
  const wouldBeConverted = column?.isText && !data.csv.rounds.includes(column.name) && convertedText.test(value);
  const looksLikeFormula = !column?.isNumber && /^ *[=+\-@\t\r]/.test(value);
  const text = wouldBeConverted || looksLikeFormula ? `'${value}` : value;
  const needsQuotes = /[",;\r\n]/.test(text);
  return needsQuotes ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveCsv() {
  const convertedText = new RegExp(`^(?:${data.csv.converted})$`, "i");
  const header = answer.columns.map(({ name }) => csvField(name, null, convertedText));
  const rows = answer.rows.map((row) => row.map((value, index) => csvField(value, answer.columns[index], convertedText)));
  const lines = [header, ...rows].map((fields) => `${fields.join(",")}\r\n`);
  // A spreadsheet needs the byte order mark to read UTF-8.
  download("answer.csv", `\ufeff${lines.join("")}`, "text/csv");
}

async function copyLink() {
  putQueryIntoAddress();
  try {
    await navigator.clipboard.writeText(location.href);
    showStatus(say("link_copied"));
  } catch {
    // The browser has no clipboard here, or does not allow it.
    showStatus(say("link_above"));
  }
}

function startPage() {
  byId("run").onclick = runQuery;
  byId("csv").onclick = saveCsv;
  byId("link").onclick = copyLink;
  byId("stop").onclick = () => {
    closeDatabase();
    showStatus(say("stopped"));
  };
  byId("query").onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) runQuery();
  };
  for (const link of document.querySelectorAll("a[href*='#q=']")) {
    // It stays on this page, under whatever name the host serves that.
    link.href = link.hash;
    // A link to the present address changes nothing, so the browser would not tell us.
    link.onclick = () => {
      if (link.href === location.href) runQueryInAddress();
    };
  }
  onhashchange = runQueryInAddress;
  runQueryInAddress();
}

if (isFromDisk) {
  showError(say("from_disk"));
  document.querySelector("main").prepend(byId("status"));
  for (const button of document.querySelectorAll("button")) button.disabled = true;
} else {
  startPage();
}
