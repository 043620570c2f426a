// The audit page. Pitbook finds everything; this script asks it, and shows what it says.
"use strict";

const MAX_FILE_BYTES = 100_000_000;

let pitbook;
// What is known of the log that was opened last.
let audited = null;
// What could not even be given to Pitbook.
let refusals = [];
let pastes = 0;
let queue = Promise.resolve();

function working(step, done, total) {
  byId("working").hidden = !step;
  byId("step").textContent = step ? say(step, { done: grouped(done ?? 0), total: grouped(total ?? 0) }) : "";
  const bar = document.querySelector("progress");
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}

// One task at a time. One that breaks down leaves no verdict.
function attempt(task) {
  queue = queue
    .then(task)
    .catch((error) => announce("refused", say("broke_down", { cause: error.message })))
    .then(() => working(null));
}

// The front page names the log's last seal, and so shows whether the two are of one upload.
// It is small, and always comes from past the caches.
async function openSiteLog({ pastCaches }) {
  const [log, frontPage] = await Promise.all([
    siteFile("log.zip", { pastCaches }).then(bytesOf),
    siteFile("index.html", { pastCaches: true }).then((response) => response.text(), () => ""),
  ]);
  const seals = await pitbook.call("open", ["log.zip", log, lang]);
  return { name: "", zip: log, seals, isSettled: Boolean(seals.last) && frontPage.includes(seals.last) };
}

async function auditSite() {
  announce("", say("under_way"));
  working("loading");
  let log = await openSiteLog({ pastCaches: false }).catch(unlessBrokenDown);
  const seen = memory.read(SITE_KEY);
  const lacksSeenSeal = log && seen && !(await pitbook.call("has_seal", [seen.seal]));
  try {
    if (!log?.isSettled || lacksSeenSeal) log = await openSiteLog({ pastCaches: true });
  } catch (error) {
    unlessBrokenDown(error);
    announce("refused", `${say("no_verdict")} ${error.message} ${say("site_log_unread")}`);
    return;
  }
  await audit(log);
}

function unlessBrokenDown(error) {
  if (!(error instanceof Refusal)) throw error;
  return null;
}

// A file that is no log leaves the verdict as it is.
async function auditFile(name, zip) {
  let seals;
  try {
    seals = await pitbook.call("open", [name, zip, lang]);
  } catch (error) {
    unlessBrokenDown(error);
    refuse(name, error.message);
    return;
  }
  byId("verdict").scrollIntoView({ block: "center" });
  await audit({ name, zip, seals, isSettled: false });
}

// A log without a name is this site's own.
async function audit(log, { isWhole = false } = {}) {
  audited = null;
  clearFindings();
  announce("", say("under_way"));
  performance.mark("started");
  const seenLogs = new SeenLogs(log);
  const since = isWhole ? null : seenLogs.verifiedSeal;
  const report = await pitbook.call("audit", [since], (done, total) => working("replaying", done, total));
  performance.mark("replayed");
  const result = { log, report, findings: report.findings, checked: report.checked, kept: [] };
  if (report.ok && !log.name) {
    const pages = new SitePages(log, { isWhole }, (done, total) => working("comparing", done, total));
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
async function changeKept(method, ...parameters) {
  working("reading");
  await pitbook.call(method, parameters);
  audited.kept = await pitbook.call("kept");
  showFindings();
}

async function keep(name, bytes) {
  if (audited?.report.ok) await changeKept("keep", name, bytes);
  else refuse(name, say("no_sound_log"));
}

function refuse(file, text) {
  refusals = [...refusals.filter((refusal) => refusal.file !== file), { sort: "refused", text, file }];
  showFindings();
}

async function takeOut(file) {
  if (refusals.some((refusal) => refusal.file === file)) {
    refusals = refusals.filter((refusal) => refusal.file !== file);
    showFindings();
  } else {
    await changeKept("take_out", file);
  }
}

// A log goes first, so that the files that came with it are held against it.
function take(files) {
  const isZip = (file) => /\.zip$/i.test(file.name);
  for (const file of [...files].sort((a, b) => isZip(b) - isZip(a))) {
    attempt(async () => {
      refusals = refusals.filter((refusal) => refusal.file !== file.name);
      // A folder, or a file that has gone, cannot be read.
      const bytes = file.size > MAX_FILE_BYTES ? null : await bytesOf(file).catch(() => null);
      if (!bytes) refuse(file.name, say(file.size > MAX_FILE_BYTES ? "too_large" : "unreadable", { file: file.name }));
      else if (isZip(file)) await auditFile(file.name, bytes);
      else await keep(file.name, bytes);
    });
  }
}

function takePasted() {
  const box = byId("pasted");
  const text = box.value;
  box.setCustomValidity(text.trim() ? "" : say("nothing_pasted"));
  if (!box.reportValidity()) return;
  box.value = "";
  const name = say("pasted", { number: ++pastes });
  attempt(() => keep(name, new TextEncoder().encode(text)));
}

function offerGazettes(editions) {
  const option = ({ title, round, edition }) => new Option(title, JSON.stringify([round, edition]));
  const interim = element("optgroup", { label: say("interim") });
  const list = byId("edition");
  list.replaceChildren();
  for (const edition of editions) (edition.is_interim ? interim : list).append(option(edition));
  if (interim.children.length) list.append(interim);
  byId("reprint").hidden = !editions.length;
  for (const id of ["gazette", "save", "print"]) byId(id).hidden = true;
}

async function reprint() {
  working("reading");
  const text = await pitbook.call("gazette", JSON.parse(byId("edition").value));
  const title = byId("edition").selectedOptions[0].text;
  byId("gazette").textContent = text;
  for (const id of ["gazette", "save", "print"]) byId(id).hidden = false;
  byId("save").onclick = () => download(`gazette-${title.match(/[\p{L}\p{N}]+/gu).join("-")}.txt`, text, "text/plain");
}

function begin() {
  byId("more").hidden = false;
  byId("files").onchange = ({ target }) => {
    take(target.files);
    target.value = "";
  };
  byId("compare").onclick = takePasted;
  byId("pasted").oninput = () => byId("pasted").setCustomValidity("");
  byId("whole").onclick = () => attempt(() => audit(audited.log, { isWhole: true }));
  byId("show").onclick = byId("edition").onchange = () => attempt(reprint);
  byId("print").onclick = () => print();
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    if (event.dataTransfer.files.length) event.preventDefault();
    take(event.dataTransfer.files);
  };
  pitbook = new Pitbook();
  attempt(auditSite);
}

if (isFromDisk) announce("refused", say("from_disk"));
else begin();
