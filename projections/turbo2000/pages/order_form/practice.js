// Practice races with the cars as they are entered, and against a plan that was kept.

const RUNS = 500;

function tableOf({ title, header, rows }) {
  const cells = (tag, texts) => texts.map((text, n) => element(n ? tag : "th", n ? { className: "r" } : { scope: "row" }, text));
  const head = element("tr", {}, element("td"), ...cells("th", header).slice(1));
  const body = element("tbody", {}, ...rows.map((row) => element("tr", {}, ...cells("td", row))));
  return element("table", { className: "prospects" }, element("caption", {}, title), ...(header.some(Boolean) ? [element("thead", {}, head)] : []), body);
}

class Practice {
  #box = byId("practice");
  #kept = null;
  #shown = null;

  constructor(checker, update) {
    this.checker = checker;
    field(form, "practise").onclick = () => this.#run();
    field(form, "latest").onclick = () => this.#fillInRivals().then(update);
    field(form, "keep").onclick = () => {
      this.#kept = this.#shown;
      field(form, "recall").hidden = false;
      this.#tell(say("plan_kept"));
    };
    field(form, "recall").onclick = () => (fillIn(this.#kept.fields), update());
  }

  #tell(text, isFault = false) {
    Object.assign(byId("practice-status"), { textContent: text, className: isFault ? "outcome fault" : "outcome" });
  }

  follow({ plan }) {
    this.#box.hidden = !["loading", "ready"].includes(this.checker.state);
    byId("prospects").classList.toggle("outdated", Boolean(this.#shown) && this.#shown.plan !== plan);
    byId("prospects").dataset.note = say("outdated");
  }

  // Two races are the fewest that name the rivals.
  async #fillInRivals() {
    const { plan } = new Orders();
    if (!plan || this.checker.state !== "ready") return this.#tell(say(plan ? "check_loading" : "no_car"), !plan);
    try {
      const { rivals } = await this.checker.pitbook.call("practice", [new Date().toISOString(), [["", plan]], ["", ""], 2]);
      field(form, "rivals").value = rivals.map(({ sheet }) => sheet).join("\n");
    } catch {
      this.#tell(say("not_ready"), true);
    }
  }

  async #run() {
    const [orders, bar, button] = [new Orders(), this.#box.querySelector("progress"), field(form, "practise")];
    if (!bar.hidden) return;
    if (!orders.plan) return this.#tell(say("no_car"), true);
    if (orders.remarks.some(({ place, blocks }) => blocks && place.closest(".car"))) return this.#tell(say("not_ready"), true);
    if (this.checker.state !== "ready") return this.#tell(say("check_loading"));
    const own = { plan: orders.plan, fields: contents(keptFields(byId("cars"))) };
    const plans = [...(this.#kept && this.#kept.plan !== own.plan ? [this.#kept] : []), own];
    const parameters = [new Date().toISOString(), plans.map(({ plan }) => [say("this_sheet"), plan]), [say("rival_sheets"), field(form, "rivals").value], RUNS];
    [bar.hidden, bar.value, button.ariaDisabled] = [false, 0, "true"];
    this.#tell(say("racing"));
    try {
      const { notes, tables } = await this.checker.pitbook.call("practice", parameters, (done, total) => (bar.value = done / total));
      byId("prospects").replaceChildren(...tables.map(tableOf), element("p", { className: "note" }, notes.join(" ")));
      this.#shown = own;
      this.#tell(plans.length > 1 ? `${say("compared")} ${notes.at(-1)}` : say("practised"));
      field(form, "keep").disabled = false;
      this.follow(new Orders());
    } catch (error) {
      this.#tell(error instanceof Refusal ? error.message : say("broke_down", { cause: error.message }), true);
    }
    [bar.hidden, button.ariaDisabled] = [true, null];
  }
}
