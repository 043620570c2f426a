// The SQL page: the editor, the answer, and the address that holds the query.
"use strict";

const SHOWN_ROWS = 2000;

let database, answer, running;

function tell(text, isFault = false) {
  Object.assign(byId("status"), { textContent: text, className: isFault ? "outcome fault" : "outcome" });
}

function drawTable(sortedBy = null, direction = 1) {
  const heading = ({ name, isNumber }, n) => {
    const onclick = () => sortBy(n, n === sortedBy ? -direction : isNumber ? -1 : 1);
    const cell = element("th", { scope: "col", className: isNumber ? "r" : "" }, element("button", { type: "button", onclick }, name));
    if (n === sortedBy) cell.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    return cell;
  };
  const cell = (value, n) => element("td", { className: answer.columns[n].isNumber ? "r" : "" }, value ?? "");
  const rows = answer.rows.slice(0, SHOWN_ROWS).map((row) => element("tr", {}, ...row.map(cell)));
  const head = element("thead", {}, element("tr", {}, ...answer.columns.map(heading)));
  byId("answer").hidden = false;
  byId("answer").replaceChildren(element("table", {}, head, element("tbody", {}, ...rows)));
  byId("wide").hidden = byId("answer").scrollWidth <= byId("answer").clientWidth;
}

// Empty cells go last. Round 10/1 comes after 9/6.
function sortBy(n, direction) {
  const order = answer.columns[n].isNumber ? (a, b) => a - b : new Intl.Collator(lang, { numeric: true }).compare;
  answer.rows.sort(({ [n]: a }, { [n]: b }) => (a === null || b === null ? (a === null) - (b === null) : direction * order(a, b)));
  drawTable(n, direction);
  byId("answer").querySelectorAll("button")[n].focus();
}

function setAnswer(given) {
  answer = given;
  byId("csv").disabled = !answer;
  byId("answer").replaceChildren();
  byId("answer").hidden = byId("wide").hidden = true;
  Object.assign(byId("hints"), { textContent: answer?.hints.join(" ") ?? "", hidden: !answer?.hints.length });
  drawChart(answer);
  if (answer) drawTable();
}

function stop() {
  database?.close();
  database = running = null;
  byId("stop").disabled = true;
}

const addressOfQuery = () => new URL(`#q=${encodeURIComponent(byId("query").value.toWellFormed())}`, location.href).href;

async function run() {
  const text = byId("query").value;
  if (!text.trim()) return tell(say("empty"), true);
  if (running) stop();
  const own = (running = {});
  history.replaceState(null, "", addressOfQuery());
  setAnswer(null);
  tell(say("loading"));
  byId("stop").disabled = false;
  try {
    const given = await (database ??= new Database()).ask(text, () => running === own && tell(say("running")));
    if (running !== own) return;
    setAnswer(given);
    const facts = { count: grouped(answer.rows.length), shown: grouped(SHOWN_ROWS) };
    tell(say(answer.isCut ? "cut" : answer.rows.length > SHOWN_ROWS ? "many_rows" : "rows", facts));
  } catch (error) {
    if (running !== own) return;
    tell(error instanceof Refusal ? error.message : say("broke_down", { cause: error.message }), true);
    // After that, the engine may be in any state.
    if (!(error instanceof Refusal) || /memory|fatal/i.test(error.message)) stop();
  }
  running = null;
  byId("stop").disabled = true;
}

function runLinked() {
  if (!location.hash.startsWith("#q=")) return;
  // Unlike decodeURIComponent, this takes a stray %. A plus stays one, unless it stands for every space.
  const query = location.hash.slice(1).replaceAll("&", "%26");
  byId("query").value = new URLSearchParams(query.includes("%20") ? query.replaceAll("+", "%2B") : query).get("q");
  byId("questions").open = false;
  byId("questions").scrollIntoView({ block: "nearest" });
  run();
}

// A spreadsheet would run text that starts like a formula, turn 0122 into 122, and needs the mark to read UTF-8.
function saveCsv() {
  const converted = new RegExp(`^(?:${data.csv.converted})$`, "i");
  const field = (value, { name, isNumber, isText } = {}) => {
    const isConverted = isText && !data.csv.rounds.includes(name) && converted.test(value);
    const text = isConverted || (!isNumber && /^ *[=+\-@\t\r]/.test(value)) ? `'${value}` : (value ?? "");
    return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const header = answer.columns.map(({ name }) => field(name));
  const rows = answer.rows.map((row) => row.map((value, n) => field(value, answer.columns[n])));
  download("answer.csv", `\ufeff${[header, ...rows].map((row) => `${row.join(",")}\r\n`).join("")}`, "text/csv");
}

async function copyLink() {
  history.replaceState(null, "", addressOfQuery());
  const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  tell(say(copied ? "link_copied" : "link_above"));
}

if (isFromDisk) {
  tell(say("from_disk"), true);
  document.querySelector("main").prepend(byId("status"));
  document.querySelectorAll("button").forEach((button) => (button.disabled = true));
} else {
  byId("run").onclick = run;
  byId("csv").onclick = saveCsv;
  byId("link").onclick = copyLink;
  byId("stop").onclick = () => (stop(), tell(say("stopped")));
  byId("query").onkeydown = ({ key, ctrlKey, metaKey }) => void (key === "Enter" && (ctrlKey || metaKey) && run());
  document.querySelectorAll("a[href*='#q=']").forEach((link) => (link.onclick = () => void (link.href === location.href && runLinked())));
  document.querySelectorAll("a[href*='#q=']").forEach((link) => (link.href = link.hash));
  onhashchange = runLinked;
  runLinked();
}
