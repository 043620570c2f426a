// The audit page. Pitbook finds everything; this script asks it, and shows what it says.
"use strict";

const MAX_FILE_BYTES = 100_000_000;

let pitbook;
// What is known of the log that was opened last.
let audited = null;
// The findings on files that could not even be given to Pitbook.
let refusals = [];
let pastedTexts = 0;
let queue = Promise.resolve();

// Shows the step that is under way, with a progress bar. Without a step, it hides them.
function showProgress(step, done, total) {
  byId("working").hidden = !step;
  byId("step").textContent = step ? say(step, { done: grouped(done ?? 0), total: grouped(total ?? 0) }) : "";
  const bar = document.querySelector("progress");
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}

// Runs a task after all earlier ones. If it breaks down, the page says so in place of a verdict.
function enqueue(task) {
  queue = queue
    .then(task)
    .catch((error) => setVerdict("refused", say("broke_down", { cause: error.message })))
    .then(() => showProgress(null));
}

// Loads the site's log, and has Pitbook open it. The log is settled if the front page names its
// last seal, since both are then of one upload. That page is small, and never taken from a cache.
async function openSiteLog({ pastCaches }) {
  const [log, frontPage] = await Promise.all([
    siteFile("log.zip", { pastCaches }).then(bytesOf),
    siteFile("index.html", { pastCaches: true }).then((response) => response.text(), () => ""),
  ]);
  const seals = await pitbook.call("open", ["log.zip", log, lang]);
  return { name: "", zip: log, seals, isSettled: Boolean(seals.last) && frontPage.includes(seals.last) };
}

// Audits the site's own log. If a cache may have given an old one, it loads the log again.
async function auditSite() {
  setVerdict("", say("under_way"));
  showProgress("loading");
  let log = await openSiteLog({ pastCaches: false }).catch(ignoreRefusal);
  const seen = memory.read(SITE_KEY);
  const lacksSeenSeal = log && seen && !(await pitbook.call("has_seal", [seen.seal]));
  try {
    if (!log?.isSettled || lacksSeenSeal) log = await openSiteLog({ pastCaches: true });
  } catch (error) {
    ignoreRefusal(error);
    setVerdict("refused", `${say("no_verdict")} ${error.message} ${say("site_log_unread")}`);
    return;
  }
  await audit(log);
}

// Returns null for a refusal by Pitbook, and throws any other error again.
function ignoreRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
  return null;
}

// Audits a log.zip that the player has given. A file that is no log leaves the verdict as it is.
async function auditFile(name, zip) {
  let seals;
  try {
    seals = await pitbook.call("open", [name, zip, lang]);
  } catch (error) {
    ignoreRefusal(error);
    refuse(name, error.message);
    return;
  }
  byId("verdict").scrollIntoView({ block: "center" });
  await audit({ name, zip, seals, isSettled: false });
}

// Audits the open log, and shows the result. A log without a name is this site's own.
// With `isWhole`, nothing is skipped for having been checked on an earlier visit.
async function audit(log, { isWhole = false } = {}) {
  audited = null;
  clearFindings();
  setVerdict("", say("under_way"));
  performance.mark("started");
  const seenLogs = new SeenLogs(log);
  const since = isWhole ? null : seenLogs.verifiedSeal;
  const report = await pitbook.call("audit", [since], (done, total) => showProgress("replaying", done, total));
  performance.mark("replayed");
  const result = { log, report, findings: report.findings, checked: report.checked, kept: [] };
  if (report.ok && !log.name) {
    const pages = new SitePages(log, { isWhole }, (done, total) => showProgress("comparing", done, total));
    await pages.compare(pitbook);
    if (!log.isSettled) result.findings.push({ sort: "caution", text: say("unsettled") });
    result.findings.push(...pages.findings);
    result.checked.push(say("pages_checked", { count: grouped(pages.compared) }));
  }
  if (report.ok) {
    const recalled = await seenLogs.recall(pitbook);
    result.findings.push(...recalled.findings);
    result.checked.push(...recalled.checked);
    result.kept = await pitbook.call("kept");
  }
  audited = result;
  offerGazettes(report.editions);
  showFindings();
  performance.mark("judged");
}

// Tells Pitbook something about the player's files, and has all of them compared again.
async function updateKeptFiles(method, ...parameters) {
  showProgress("reading");
  await pitbook.call(method, parameters);
  audited.kept = await pitbook.call("kept");
  showFindings();
}

async function compareFile(name, bytes) {
  if (audited?.report.ok) await updateKeptFiles("keep", name, bytes);
  else refuse(name, say("no_sound_log"));
}

function forgetRefusal(file) {
  refusals = refusals.filter((refusal) => refusal.file !== file);
}

function refuse(file, text) {
  forgetRefusal(file);
  refusals.push({ sort: "refused", text, file });
  showFindings();
}

async function takeOut(file) {
  if (refusals.some((refusal) => refusal.file === file)) {
    forgetRefusal(file);
    showFindings();
  } else {
    await updateKeptFiles("take_out", file);
  }
}

const isZip = (file) => /\.zip$/i.test(file.name);

// Takes the files that the player has chosen or dropped.
// A log goes first, so that the files that came with it are compared with it.
function takeFiles(fileList) {
  const logs = [...fileList].filter(isZip);
  const otherFiles = [...fileList].filter((file) => !isZip(file));
  for (const file of [...logs, ...otherFiles]) enqueue(() => takeFile(file));
}

async function takeFile(file) {
  forgetRefusal(file.name);
  if (file.size > MAX_FILE_BYTES) {
    refuse(file.name, say("too_large", { file: file.name }));
    return;
  }
  // A folder, or a file that has gone, cannot be read.
  const bytes = await bytesOf(file).catch(() => null);
  if (!bytes) refuse(file.name, say("unreadable", { file: file.name }));
  else if (isZip(file)) await auditFile(file.name, bytes);
  else await compareFile(file.name, bytes);
}

function takePasted() {
  const box = byId("pasted");
  const text = box.value;
  box.setCustomValidity(text.trim() ? "" : say("nothing_pasted"));
  if (!box.reportValidity()) return;
  box.value = "";
  pastedTexts += 1;
  const name = say("pasted", { number: pastedTexts });
  enqueue(() => compareFile(name, new TextEncoder().encode(text)));
}

// Fills the list from which the player can choose a gazette to print.
function offerGazettes(editions) {
  const option = ({ title, round, edition }) => new Option(title, JSON.stringify([round, edition]));
  const interim = element("optgroup", { label: say("interim") });
  const list = byId("edition");
  list.replaceChildren();
  for (const edition of editions) {
    if (edition.is_interim) interim.append(option(edition));
    else list.append(option(edition));
  }
  if (interim.children.length) list.append(interim);
  byId("reprint").hidden = !editions.length;
  for (const id of ["gazette", "save", "print"]) byId(id).hidden = true;
}

// Returns a board with its key, as a report's page has it. Pitbook has made and escaped the markup.
function drawnBoard({ svg, width, description, key }) {
  const picture = element("div", { className: "picture", innerHTML: svg });
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", description);
  picture.style.setProperty("--width", width);
  const entries = key.map(({ sign, words }) => element("p", {}, sign && element("span", { ariaHidden: "true", innerHTML: sign }), words));
  return element("figure", { className: "board" }, picture, element("div", { className: "key" }, ...entries));
}

// Shows the chosen gazette, made anew from the log.
async function reprint() {
  showProgress("reading");
  const { text, parts } = await pitbook.call("gazette", JSON.parse(byId("edition").value));
  const title = byId("edition").selectedOptions[0].text;
  byId("gazette").replaceChildren(...parts.map((part) => (typeof part === "string" ? element("pre", {}, part) : drawnBoard(part))));
  for (const id of ["gazette", "save", "print"]) byId(id).hidden = false;
  const wordsOfTitle = title.match(/[\p{L}\p{N}]+/gu);
  byId("save").onclick = () => download(`gazette-${wordsOfTitle.join("-")}.txt`, text, "text/plain");
}

function startPage() {
  byId("more").hidden = false;
  byId("files").onchange = ({ target }) => {
    takeFiles(target.files);
    target.value = "";
  };
  byId("compare").onclick = takePasted;
  byId("pasted").oninput = () => byId("pasted").setCustomValidity("");
  byId("whole").onclick = () => enqueue(() => audit(audited.log, { isWhole: true }));
  byId("show").onclick = () => enqueue(reprint);
  byId("edition").onchange = () => enqueue(reprint);
  byId("print").onclick = () => print();
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    if (event.dataTransfer.files.length) event.preventDefault();
    takeFiles(event.dataTransfer.files);
  };
  pitbook = new Pitbook();
  enqueue(auditSite);
}

if (isFromDisk) setVerdict("refused", say("from_disk"));
else startPage();
