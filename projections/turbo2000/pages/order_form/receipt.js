// What `pitbook check` says of the sheet, where the site has its tools.

class Checker {
  // One of absent, loading, ready, broken, and ahead: the site's log is at a later round than this page.
  state = data.tools && !isFromDisk ? "loading" : "absent";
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
    [this.state, this.cause] = ["broken", error.message];
    this.onNews();
  }

  // Null until it is known. While one sheet is checked, later ones are skipped for the latest.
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

function remarksIn({ refused, receipts: [receipt] }, lines) {
  const at = (line) => lines[line - 1]?.[1];
  return [
    ...refused.map(({ line, message }) => ({ place: at(line), text: message, blocks: true })),
    ...(receipt?.faults ?? []).map(({ line, message, rule, severity, reason }) => ({
      place: at(line),
      text: `${message} (${rule})`,
      blocks: severity === "rejected",
      reason,
    })),
    ...[...(receipt?.warnings ?? []), ...(receipt?.notes ?? [])].map((text) => ({ text, blocks: false })),
  ];
}

// Joins the form's own remarks and those of the real rules, so that nothing is said twice.
function mergedRemarks(orders, check) {
  if (!check.receipt) return [...orders.remarks, ...orders.forecasts, ...check.remarks];
  const isRepeated = ({ place, yieldsTo }) => yieldsTo && check.remarks.some((other) => other.place === place && other.reason === yieldsTo);
  return [...orders.remarks.filter((remark) => !isRepeated(remark)), ...check.remarks];
}

function showCheckState(text, isBusy) {
  byId("checked-by").textContent = text;
  byId("money").setAttribute("aria-busy", isBusy);
}

// Without a receipt, it is only the sum of what the fields spend.
function showMoney(orders, receipt) {
  const spent = Object.entries(orders.spending).filter(([, amount]) => amount !== 0);
  const rows = Number.isInteger(receipt?.cash_left)
    ? [["cash", receipt.cash], ...Object.entries(receipt.money), ["cash_left", receipt.cash_left]]
    : [["cash", data.cash], ...spent];
  const row = ([key, amount]) =>
    element(
      "tr",
      { id: `money-${key}`, className: key === "cash_left" ? "strong" : "" },
      element("td", {}, say(`paid_${key}`)),
      element("td", { className: amount < 0 ? "r loss" : "r" }, Number.isNaN(amount) ? "–" : grouped(amount)),
    );
  byId("money").tBodies[0].replaceChildren(...rows.map(row));
}
