// The audit page. Pitbook finds everything; this script asks it, and shows what it says.
"use strict";

// Below that, starting a second worker takes longer than it saves.
const MANY_PAGES = 50;
const MAX_FILE_BYTES = 100_000_000;
const SORTS = ["fault", "caution", "refused", "fine"];

let pitbook, audited;
let queue = Promise.resolve();

function working(step, done, total) {
  byId("working").hidden = !step;
  byId("step").textContent = step ? say(step, { done: grouped(done ?? 0), total: grouped(total ?? 0) }) : "";
  const bar = document.querySelector("progress");
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}

function announce(sort, text) {
  Object.assign(byId("verdict"), { className: `verdict ${sort}`, textContent: text });
}

// One task at a time. One that breaks down leaves no verdict.
function attempt(task) {
  queue = queue.then(task).then(
    () => working(null),
    (error) => {
      working(null);
      announce("refused", say("broke_down", { cause: error.message }));
    },
  );
  return queue;
}

// Only an address at which a beacon can be looked up becomes a link.
function withLinks(text) {
  const pieces = text.split(/(https:\/\/api\.drand\.sh\/[0-9a-f]{64}\/public\/[0-9]+)/);
  return pieces.map((piece, n) => (n % 2 ? element("a", { href: piece, rel: "noreferrer" }, piece) : piece));
}

function listed(findings) {
  const sorted = [...findings].sort((a, b) => SORTS.indexOf(a.sort) - SORTS.indexOf(b.sort));
  return sorted.map(({ sort, text, action }) =>
    element("li", { className: sort }, element("b", {}, say(`label_${sort}`)), " ", ...withLinks(text), ...(action ? [action] : [])),
  );
}

// An earlier draft of a sheet differs too, and must not spoil the verdict for good.
function removable(finding) {
  const onclick = () => {
    audited.compared = audited.compared.filter(({ file }) => file !== finding.file);
    show();
  };
  const button = element("button", { type: "button", className: "quiet", onclick }, say("remove", finding));
  const isFirstFault = finding === audited.compared.find(({ file, sort }) => file === finding.file && sort === "fault");
  return isFirstFault ? { ...finding, action: element("p", { className: "note" }, `${say("wrong_file")} `, button) } : finding;
}

function show() {
  const { report, findings, compared, checked, name } = audited;
  const all = [...findings, ...compared];
  const count = (sort) => all.filter((finding) => finding.sort === sort).length;
  const verdict = !report.ok ? "log_wrong" : count("fault") ? "copy_wrong" : "sound";
  const onlySeal = compared.map((finding) => finding.only_seal).filter(Boolean);
  const sentences = [say(verdict), name && say("about", { file: name })];
  if (verdict === "sound" && onlySeal.length) sentences.push(say("only_seal", { files: [...new Set(onlySeal)].join(", ") }));
  if (verdict === "sound" && count("caution")) sentences.push(say("cautions", { count: count("caution") }));
  announce(verdict === "sound" ? "fine" : "fault", sentences.filter(Boolean).join(" "));
  byId("findings").replaceChildren(...listed([...findings, ...compared.map(removable)].filter(({ sort }) => sort === "fault" || sort === "caution")));
  byId("compared").replaceChildren(...listed(compared.map(removable)));
  for (const [id, texts] of [["checked", checked], ["discretion", report.discretion]]) {
    byId(id).hidden = !texts.length;
    byId(id).querySelector("ul").replaceChildren(...texts.map((text) => element("li", {}, ...withLinks(text))));
  }
}

// Seals are chained, so the last one seen speaks for all before it.
async function recall(isOfThisSite) {
  const { report, findings, checked } = audited;
  const keys = [`log ${report.first_seal}`, ...(isOfThisSite ? [`site ${siteRoot.pathname}`] : [])];
  const now = { seal: report.seal, commit: report.commits - 1, day: new Date().toISOString().slice(0, 10) };
  const remember = () => keys.every((key) => memory.write(key, now));
  const seen = keys.map(memory.read).filter(Boolean);
  const known = await Promise.all(seen.map(({ seal }) => pitbook.call("knows", [seal])));
  const lost = seen.find((_, n) => !known[n]);
  if (!lost) {
    if (seen.length) checked.push(say("remembered", seen.at(-1)));
    checked.push(say(remember() ? "will_remember" : "cannot_remember"));
  } else if (!isOfThisSite && lost.commit > now.commit) {
    findings.push({ sort: "caution", text: say("shorter", lost) });
  } else {
    const onclick = () => confirm(say("forget_sure")) && remember() && location.reload();
    const action = element("p", { className: "buttons" }, element("button", { type: "button", onclick }, say("forget")));
    findings.push({ sort: "fault", text: say("rewritten", lost), action });
  }
}

// Without a name, it is this site's own.
async function audit(zip, name = "") {
  announce("", say("under_way"));
  ["findings", "compared"].forEach((id) => byId(id).replaceChildren());
  ["checked", "discretion", "reprint"].forEach((id) => (byId(id).hidden = true));
  audited = null;
  let isReplaying = true;
  const pages = new SitePages((...progress) => isReplaying || working("comparing", ...progress));
  const open = [name || "log.zip", zip, lang];
  const helper = !name && data.gazettes.length > MANY_PAGES && navigator.hardwareConcurrency > 1 && new Pitbook();
  const helping = helper && helper.call("open", open).then(() => pages.help(helper), () => {});
  try {
    await pitbook.call("open", open);
    performance.mark("started");
    const report = await pitbook.call("audit", [], (...progress) => working("replaying", ...progress));
    performance.mark("replayed");
    isReplaying = false;
    const result = { name, report, findings: report.findings, compared: [], checked: report.checked };
    if (report.ok && !name) {
      await Promise.all([pages.help(pitbook), helping]);
      result.findings.push(...pages.findings);
      result.checked.push(say("pages_checked", { count: grouped(pages.done) }));
    }
    audited = result;
    if (report.ok) await recall(!name);
    offerGazettes(report.editions);
    show();
    performance.mark("judged");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    announce("fault", `${say("no_log")} ${error.message}`);
  } finally {
    if (helper) helper.close();
  }
}

async function compare(name, bytes) {
  working("reading");
  try {
    if (!audited?.report.ok) throw new Refusal(say("no_sound_log"));
    audited.compared = audited.compared.filter((finding) => finding.file !== name);
    audited.compared.push(...(await pitbook.call("kept", [name, bytes])).map((finding) => ({ ...finding, file: name })));
    show();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refuse(name, error.message);
  }
}

function refuse(file, text) {
  if (!audited) return byId("compared").append(...listed([{ sort: "refused", text }]));
  audited.compared.push({ sort: "refused", text, file });
  show();
}

// A log goes first, so that the files that came with it are held against it.
function take(files) {
  const isLog = (file) => /\.zip$/i.test(file.name);
  for (const file of [...files].sort((a, b) => isLog(b) - isLog(a))) {
    attempt(async () => {
      if (file.size > MAX_FILE_BYTES) return refuse(file.name, say("too_large", { file: file.name }));
      if (!isLog(file)) return compare(file.name, await bytesOf(file));
      byId("verdict").scrollIntoView({ block: "center" });
      return audit(await bytesOf(file), file.name);
    });
  }
}

function offerGazettes(editions) {
  byId("reprint").hidden = !editions.length;
  ["gazette", "save", "print"].forEach((id) => (byId(id).hidden = true));
  byId("edition").replaceChildren(...editions.map(([title, ...edition]) => new Option(title, JSON.stringify(edition))));
}

async function reprint() {
  working("reading");
  const edition = JSON.parse(byId("edition").value);
  const text = await pitbook.call("gazette", edition);
  byId("gazette").textContent = text;
  ["gazette", "save", "print"].forEach((id) => (byId(id).hidden = false));
  byId("save").onclick = () => download(`gazette-${edition[0].replace("/", "-")}.txt`, text, "text/plain");
}

function begin() {
  byId("more").hidden = false;
  byId("files").onchange = ({ target }) => {
    take(target.files);
    target.value = "";
  };
  byId("compare").onclick = () => attempt(() => compare(say("pasted"), new TextEncoder().encode(byId("pasted").value)));
  byId("show").onclick = byId("edition").onchange = () => attempt(reprint);
  byId("print").onclick = () => print();
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    if (event.dataTransfer.files.length) event.preventDefault();
    take(event.dataTransfer.files);
  };
  attempt(async () => {
    announce("", say("under_way"));
    working("loading");
    pitbook = new Pitbook();
    await audit(await bytesOf(await siteFile("log.zip")));
  });
}

if (isFromDisk) announce("refused", say("from_disk"));
else begin();
