// What `pitbook check` says of the sheet, where the site has its tools.

// Has the real rules check sheets, in a worker. It calls `onNews` when its state changes or a result is in.
class Checker {
  // One of absent, loading, ready, broken, and ahead: the site's log is at a later round than this page.
  state = data.tools && !isFromDisk ? "loading" : "absent";
  // Why it is broken, if it is.
  cause = "";
  // The latest check, as {sheet, result}.
  #latest = {};
  #isBusy = false;

  constructor(onNews) {
    this.onNews = onNews;
    if (this.state === "loading") this.#start().catch((error) => this.#giveUp(error));
  }

  async #start() {
    this.pitbook = new Pitbook();
    await this.pitbook.call("open", ["log.zip", await bytesOf(await siteFile("log.zip")), lang]);
    const openRound = await this.#openRound();
    if (isLaterRound(data.round, openRound)) throw new Error(say("log_behind"));
    this.state = openRound === data.round ? "ready" : "ahead";
    this.onNews();
  }

  // Asks the log for its open round: a sheet that names no round is taken for that one.
  async #openRound() {
    const sheet = `ZUGABGABEBLATT\nRENNSTALL: ${data.team || "X"}\nSPIELER: X\nADRESSE: x@example.org\n`;
    const { receipts } = await this.#callCheck(sheet);
    return receipts[0]?.round ?? data.round;
  }

  #callCheck(sheet) {
    return this.pitbook.call("check", [new Date().toISOString(), say("this_sheet"), sheet]);
  }

  #giveUp(error) {
    this.state = "broken";
    this.cause = error.message;
    this.onNews();
  }

  // Gives the result for this sheet, or null until it is known.
  // Only one sheet is checked at a time. `onNews` then asks again, for whichever sheet is the latest.
  resultFor(sheet) {
    if (this.state !== "ready") return null;
    if (this.#latest.sheet === sheet) return this.#latest.result;
    if (!this.#isBusy) this.#check(sheet).catch((error) => this.#giveUp(error));
    return null;
  }

  async #check(sheet) {
    this.#isBusy = true;
    this.#latest = { sheet, result: await this.#callCheck(sheet) };
    this.#isBusy = false;
    this.onNews();
  }
}

// Turns the result of a check into remarks, each at the field that its line came from.
function remarksIn(result, lines) {
  const placeOf = (lineNumber) => lines[lineNumber - 1]?.place;
  const remarks = result.refused.map(({ line, message }) => ({ place: placeOf(line), text: message, blocks: true }));
  const receipt = result.receipts[0];
  for (const { line, message, rule, severity, reason } of receipt?.faults ?? []) {
    remarks.push({ place: placeOf(line), text: `${message} (${rule})`, blocks: severity === "rejected", reason });
  }
  const warnings = receipt?.warnings ?? [];
  const notes = receipt?.notes ?? [];
  for (const text of [...warnings, ...notes]) remarks.push({ text, blocks: false });
  return remarks;
}

// Joins the form's own remarks and those of the real rules, so that nothing is said twice.
function mergedRemarks(orders, check) {
  if (!check.receipt) return [...orders.remarks, ...orders.forecasts, ...check.remarks];

  function isRepeated({ place, yieldsTo }) {
    if (!yieldsTo) return false;
    return check.remarks.some((fault) => fault.place === place && fault.reason === yieldsTo);
  }

  return [...orders.remarks.filter((remark) => !isRepeated(remark)), ...check.remarks];
}

function showCheckState(text, isBusy) {
  byId("checked-by").textContent = text;
  byId("money").setAttribute("aria-busy", isBusy);
}

// Fills the table of money from the receipt. Without one, it shows only the cash and what the fields spend.
function showMoney(orders, receipt) {
  let amounts;
  if (Number.isInteger(receipt?.cash_left)) {
    amounts = [["cash", receipt.cash], ...Object.entries(receipt.money), ["cash_left", receipt.cash_left]];
  } else {
    const spending = Object.entries(orders.spending).filter(([, amount]) => amount !== 0);
    amounts = [["cash", data.cash], ...spending];
  }
  byId("money").tBodies[0].replaceChildren(...amounts.map(([key, amount]) => moneyRow(key, amount)));
}

function moneyRow(key, amount) {
  const label = element("td", {}, say(`paid_${key}`));
  const figure = element("td", { className: amount < 0 ? "r loss" : "r" }, groupedOrDash(amount));
  return element("tr", { id: `money-${key}`, className: key === "cash_left" ? "strong" : "" }, label, figure);
}
