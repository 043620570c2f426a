// Shows the audit's verdict and its findings, each with what the player can do about it.
"use strict";

// From the worst to the best.
const SORTS = ["fault", "caution", "refused", "fine"];
const DRAND_ADDRESS = /(https:\/\/api\.drand\.sh\/[0-9a-f]{64}\/public\/[0-9]+)/;

function setVerdict(sort, text) {
  Object.assign(byId("verdict"), { className: `verdict ${sort}`, textContent: text });
}

// Splits a text into strings and links. Only an address of a drand beacon becomes a link.
function withLinks(text) {
  return text.split(DRAND_ADDRESS).map((piece) => {
    if (DRAND_ADDRESS.test(piece)) return element("a", { href: piece, rel: "noreferrer" }, piece);
    return piece;
  });
}

const button = (label, onclick, className = "") => element("button", { type: "button", className, onclick }, label);

// Makes the list in which the player says which round a file was for.
function roundPicker(file) {
  const options = audited.report.rounds.map((round) => new Option(round));
  const onchange = ({ target }) => enqueue(() => updateKeptFiles("name_round", file, target.value));
  return element("label", {}, say("which_round"), element("select", { onchange }, new Option("–", ""), ...options));
}

// Returns the controls with which the player can answer what a finding asks.
function controlsFor(finding) {
  if (finding.asks === "round") return [roundPicker(finding.file)];
  if (finding.asks === "complete") {
    const confirmComplete = () => enqueue(() => updateKeptFiles("confirm_complete", finding.round));
    return [element("p", { className: "buttons" }, button(say("complete", finding), confirmComplete))];
  }
  if (finding.asks === "forget") {
    const forget = () => {
      if (confirm(say("forget_sure"))) new SeenLogs(audited.log).forget();
    };
    return [element("p", { className: "buttons" }, button(say("forget"), forget))];
  }
  return [];
}

// Offers to take a file out again. It may be an early draft, which must not spoil the verdict for good.
function offerToTakeOut({ sort, file }) {
  const onclick = () => enqueue(() => takeOut(file));
  if (sort === "fault") {
    return element("p", { className: "note" }, `${say("wrong_file")} `, button(say("remove", { file }), onclick, "quiet"));
  }
  return element("p", { className: "note" }, button(say("take_out", { file }), onclick, "quiet"));
}

// Returns a list item for each finding, worst first.
function listItems(findings) {
  const worstFirst = [...findings].sort((a, b) => SORTS.indexOf(a.sort) - SORTS.indexOf(b.sort));
  return worstFirst.map((finding) => {
    const label = element("b", {}, say(`label_${finding.sort}`));
    const listItem = element("li", { className: finding.sort }, label, " ", ...withLinks(finding.text), ...controlsFor(finding));
    const isWorstOfFile = finding.file && finding === worstFirst.find(({ file }) => file === finding.file);
    if (isWorstOfFile && finding.sort !== "fine") listItem.append(offerToTakeOut(finding));
    return listItem;
  });
}

// Sums up all findings in the page's verdict.
function showVerdict(findings) {
  const { report, log } = audited;
  const ofSort = (sort) => findings.filter((finding) => finding.sort === sort);
  const joinNames = (names) => [...new Set(names)].join(", ");
  const aboutFile = log.name ? [say("about", { file: log.name })] : [];
  if (report.is_too_new) return setVerdict("refused", [say("no_verdict"), say("too_new"), ...aboutFile].join(" "));
  if (!report.ok) return setVerdict("fault", [say("log_wrong"), ...aboutFile].join(" "));
  if (ofSort("fault").length) return setVerdict("fault", [say("copy_wrong"), ...aboutFile].join(" "));
  const sentences = [say("sound"), ...aboutFile];
  const onlySeal = joinNames(findings.filter((finding) => finding.only_seal).map((finding) => finding.only_seal));
  const notCompared = joinNames(ofSort("refused").map((finding) => finding.file));
  const cautions = ofSort("caution").length;
  if (onlySeal) sentences.push(say("only_seal", { files: onlySeal }));
  if (notCompared) sentences.push(say("not_compared", { files: notCompared }));
  if (cautions) sentences.push(say("cautions", { count: cautions }));
  setVerdict(cautions ? "fine caution" : "fine", sentences.join(" "));
}

// Draws all that is known of the log and of the player's files.
function showFindings() {
  const onPlayersFiles = [...(audited?.kept ?? []), ...refusals];
  byId("compared").replaceChildren(...listItems(onPlayersFiles));
  if (!audited) return;
  const { report, checked } = audited;
  const findings = [...audited.findings, ...onPlayersFiles];
  showVerdict(findings);
  byId("findings").replaceChildren(...listItems(findings.filter(({ sort }) => sort === "fault" || sort === "caution")));
  byId("since").hidden = !report.since;
  if (report.since) byId("since").querySelector(".note").textContent = say("since", report.since);
  fillSection("checked", checked);
  fillSection("discretion", report.discretion);
}

// Lists the sentences in a section, which is hidden if there are none.
function fillSection(id, sentences) {
  byId(id).hidden = !sentences.length;
  byId(id).querySelector("ul").replaceChildren(...sentences.map((text) => element("li", {}, ...withLinks(text))));
}

function clearFindings() {
  for (const id of ["findings", "compared"]) byId(id).replaceChildren();
  for (const id of ["since", "checked", "discretion", "reprint"]) byId(id).hidden = true;
}
