// Shows the audit's verdict and its findings, each with what the player can do about it.
"use strict";

const SORTS = ["fault", "caution", "refused", "fine"];

function announce(sort, text) {
  Object.assign(byId("verdict"), { className: `verdict ${sort}`, textContent: text });
}

// Only an address at which a beacon can be looked up becomes a link.
function withLinks(text) {
  const pieces = text.split(/(https:\/\/api\.drand\.sh\/[0-9a-f]{64}\/public\/[0-9]+)/);
  return pieces.map((piece, n) => (n % 2 ? element("a", { href: piece, rel: "noreferrer" }, piece) : piece));
}

const button = (label, onclick, className = "") => element("button", { type: "button", className, onclick }, label);

function roundPicker(file) {
  const options = audited.report.rounds.map((round) => new Option(round));
  const onchange = ({ target }) => attempt(() => changeKept("name_round", file, target.value));
  return element("label", {}, say("which_round"), element("select", { onchange }, new Option("–", ""), ...options));
}

function questionsOn(finding) {
  if (finding.asks === "round") return [roundPicker(finding.file)];
  if (finding.asks === "complete") {
    const confirmed = () => attempt(() => changeKept("confirm_complete", finding.round));
    return [element("p", { className: "buttons" }, button(say("complete", finding), confirmed))];
  }
  if (finding.asks === "forget") {
    const forgotten = () => confirm(say("forget_sure")) && new SeenLogs(audited.log).forget();
    return [element("p", { className: "buttons" }, button(say("forget"), forgotten))];
  }
  return [];
}

// An earlier draft of a sheet differs too, and must not spoil the verdict for good.
function wayToTakeOut({ sort, file }) {
  const takenOut = () => attempt(() => takeOut(file));
  if (sort === "fault") return element("p", { className: "note" }, `${say("wrong_file")} `, button(say("remove", { file }), takenOut, "quiet"));
  return element("p", { className: "note" }, button(say("take_out", { file }), takenOut, "quiet"));
}

function listed(findings) {
  const sorted = [...findings].sort((a, b) => SORTS.indexOf(a.sort) - SORTS.indexOf(b.sort));
  return sorted.map((finding) => {
    const label = element("b", {}, say(`label_${finding.sort}`));
    const item = element("li", { className: finding.sort }, label, " ", ...withLinks(finding.text), ...questionsOn(finding));
    const isWorstOfFile = finding.file && finding === sorted.find(({ file }) => file === finding.file);
    if (isWorstOfFile && finding.sort !== "fine") item.append(wayToTakeOut(finding));
    return item;
  });
}

function showVerdict(findings) {
  const { report, log } = audited;
  const ofSort = (sort) => findings.filter((finding) => finding.sort === sort);
  const named = (names) => [...new Set(names)].join(", ");
  const about = log.name ? [say("about", { file: log.name })] : [];
  if (report.is_too_new) return announce("refused", [say("no_verdict"), say("too_new"), ...about].join(" "));
  if (!report.ok) return announce("fault", [say("log_wrong"), ...about].join(" "));
  if (ofSort("fault").length) return announce("fault", [say("copy_wrong"), ...about].join(" "));
  const sentences = [say("sound"), ...about];
  const onlySeal = named(findings.map((finding) => finding.only_seal).filter(Boolean));
  const notCompared = named(ofSort("refused").map((finding) => finding.file));
  const cautions = ofSort("caution").length;
  if (onlySeal) sentences.push(say("only_seal", { files: onlySeal }));
  if (notCompared) sentences.push(say("not_compared", { files: notCompared }));
  if (cautions) sentences.push(say("cautions", { count: cautions }));
  announce(cautions ? "fine caution" : "fine", sentences.join(" "));
}

function showFindings() {
  const given = [...(audited?.kept ?? []), ...refusals];
  byId("compared").replaceChildren(...listed(given));
  if (!audited) return;
  const { report, findings, checked } = audited;
  const all = [...findings, ...given];
  showVerdict(all);
  byId("findings").replaceChildren(...listed(all.filter(({ sort }) => sort === "fault" || sort === "caution")));
  byId("since").hidden = !report.since;
  if (report.since) byId("since").querySelector(".note").textContent = say("since", report.since);
  for (const [id, texts] of Object.entries({ checked, discretion: report.discretion })) {
    byId(id).hidden = !texts.length;
    byId(id).querySelector("ul").replaceChildren(...texts.map((text) => element("li", {}, ...withLinks(text))));
  }
}

function clearFindings() {
  for (const id of ["findings", "compared"]) byId(id).replaceChildren();
  for (const id of ["since", "checked", "discretion", "reprint"]) byId(id).hidden = true;
}
