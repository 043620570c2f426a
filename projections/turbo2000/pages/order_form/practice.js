// Practice races with the cars as they are entered, and against a plan that was kept.

const RUNS = 500;

function tableOf({ title, header, rows }) {
  const cells = (tag, texts) => texts.map((text, n) => element(n ? tag : "th", n ? { className: "r" } : { scope: "row" }, text));
  const head = element("tr", {}, element("td"), ...cells("th", header).slice(1));
  const body = element("tbody", {}, ...rows.map((row) => element("tr", {}, ...cells("td", row))));
  return element("table", { className: "prospects" }, element("caption", {}, title), ...(header.some(Boolean) ? [element("thead", {}, head)] : []), body);
}

// Gives the cars as they are entered now: their sheets, and the fields to go back to.
function planInForm(orders) {
  return { plan: orders.plan, fields: contents(keptFields(byId("cars"))) };
}

// Says why the cars cannot race, if there is a reason.
function obstacleIn(orders) {
  if (orders.remarks.some(({ place, blocks }) => blocks && place.closest(".car"))) return say("not_ready");
  return orders.plan ? "" : say("no_car");
}

class Practice {
  #box = byId("practice");
  #isRacing = false;
  // The latest practice, as {plans, rivals, verdict}. With two plans, the first is plan A.
  #results = null;
  // Why a button did nothing, as {text, isFault, situation}. It stands until the situation changes.
  #message = null;

  constructor(checker, draft, onChange) {
    this.checker = checker;
    this.draft = draft;
    this.onChange = onChange;
    field(form, "practise").onclick = () => this.#run();
    field(form, "latest").onclick = () => this.#fillInRivals();
    field(form, "keep").onclick = () => this.#keepAsPlanA();
    field(form, "recall").onclick = () => this.#goBackToPlanA();
    field(form, "recall-b").onclick = () => this.#goBackToPlanB();
  }

  // The second plan of the comparison that is shown, if one is.
  get #comparedPlan() {
    return this.#results?.plans[1];
  }

  // Shows what is true of the form as it is now.
  follow({ plan }, isStale) {
    const planA = this.draft.planA;
    // With another plan A or B, the columns of a comparison would have the wrong names.
    const isOfOtherPlans = this.#results?.plans[0].plan !== planA?.plan || this.#comparedPlan?.plan !== this.draft.planB?.plan;
    if (this.#comparedPlan && isOfOtherPlans) this.forgetResults();
    if (this.#message?.situation !== this.#situation(plan)) this.#message = null;
    this.#box.hidden = isStale || !["loading", "ready"].includes(this.checker.state);
    field(form, "recall").hidden = !planA;
    field(form, "recall-b").hidden = !this.draft.planB;
    field(form, "practise").setAttribute("aria-disabled", this.#isRacing);
    this.#box.querySelector("progress").hidden = !this.#isRacing;
    byId("prospects").classList.toggle("outdated", Boolean(this.#results) && !this.#areResultsFor(plan));
    byId("prospects").dataset.note = say("outdated");
    const status = byId("practice-status");
    showText(status, this.#message?.text ?? this.#status(plan));
    status.classList.toggle("fault", Boolean(this.#message?.isFault));
  }

  forgetResults() {
    this.#results = null;
    byId("prospects").replaceChildren();
  }

  #areResultsFor(plan) {
    if (!this.#results || this.#results.rivals !== field(form, "rivals").value) return false;
    return this.#results.plans.some((own) => own.plan === plan);
  }

  #status(plan) {
    const planA = this.draft.planA;
    if (this.#isRacing) return say("racing");
    if (!planA) return this.#areResultsFor(plan) ? say("practised") : "";
    if (!this.#comparedPlan) return say(plan === planA.plan ? "plan_kept" : "not_plan_a");
    const verdict = this.#areResultsFor(plan) ? this.#results.verdict : say("practise_again");
    if (plan === planA.plan) return `${say("plan_a_in_form")} ${verdict}`;
    if (plan === this.#comparedPlan.plan) return `${say("plan_b_in_form")} ${verdict}`;
    return `${say("neither_in_form")} ${verdict}`;
  }

  #situation(plan) {
    return JSON.stringify([plan, field(form, "rivals").value, this.checker.state, this.draft.planA?.plan]);
  }

  #tell(text, isFault) {
    this.#message = { text, isFault, situation: this.#situation(new Orders().plan) };
    this.onChange();
  }

  #tellOfError(error) {
    this.#tell(error instanceof Refusal ? error.message : say("broke_down", { cause: error.message }), true);
  }

  // Says whether the rules can race these cars now. If not, it tells the player why.
  #canRace(orders) {
    const obstacle = obstacleIn(orders);
    if (obstacle) this.#tell(obstacle, true);
    else if (this.checker.state !== "ready") this.#tell(say("check_loading"), false);
    else return true;
    return false;
  }

  #keepAsPlanA() {
    const orders = new Orders();
    const obstacle = obstacleIn(orders);
    if (obstacle) {
      this.#tell(obstacle, true);
      return;
    }
    this.#message = null;
    this.draft.keepPlanA(planInForm(orders));
    this.onChange();
  }

  // Gives what is in the form, if going back to a plan would lose it.
  #planAtRisk() {
    const inForm = planInForm(new Orders());
    const isKept = [this.draft.planA, this.draft.planB].some((kept) => kept?.plan === inForm.plan);
    return inForm.plan && !isKept ? inForm : null;
  }

  #goBackToPlanA() {
    const atRisk = this.#planAtRisk();
    if (atRisk) this.draft.keepPlanB(atRisk);
    this.#goBackTo(this.draft.planA);
  }

  #goBackToPlanB() {
    if (!this.#planAtRisk() || confirm(say("lose_plan_sure"))) this.#goBackTo(this.draft.planB);
  }

  #goBackTo({ fields }) {
    this.#message = null;
    const lost = fillIn(fields);
    if (Object.keys(lost).length) this.#tell(say("plan_partly_back"), true);
    else this.onChange();
  }

  async #fillInRivals() {
    const orders = new Orders();
    if (!this.#canRace(orders)) return;
    try {
      // Two races are the fewest that name the rivals.
      const { rivals } = await this.checker.pitbook.call("practice", [new Date().toISOString(), [["", orders.plan]], ["", ""], 2]);
      field(form, "rivals").value = rivals.map(({ sheet }) => sheet).join("\n");
      this.onChange();
    } catch (error) {
      this.#tellOfError(error);
    }
  }

  async #run() {
    const orders = new Orders();
    if (this.#isRacing || !this.#canRace(orders)) return;
    const planA = this.draft.planA;
    const plans = [planInForm(orders)];
    if (planA && planA.plan !== orders.plan) {
      this.draft.keepPlanB(plans[0]);
      plans.unshift(planA);
    }
    this.#message = null;
    this.#isRacing = true;
    this.onChange();
    try {
      await this.#race(plans, field(form, "rivals").value);
    } catch (error) {
      this.#tellOfError(error);
    }
    this.#isRacing = false;
    this.onChange();
  }

  async #race(plans, rivals) {
    const bar = this.#box.querySelector("progress");
    bar.value = 0;
    const showProgress = (done, total) => {
      bar.value = done / total;
    };
    const sheets = plans.map((own) => [say(own.plan === this.draft.planA?.plan ? "plan_a" : "this_sheet"), own.plan]);
    const parameters = [new Date().toISOString(), sheets, [say("rival_sheets"), rivals], RUNS];
    const { notes, tables, verdict } = await this.checker.pitbook.call("practice", parameters, showProgress);
    // The status line has the verdict.
    const otherNotes = notes.filter((note) => note !== verdict);
    byId("prospects").replaceChildren(...tables.map(tableOf), element("p", { className: "note" }, otherNotes.join(" ")));
    this.#results = { plans, rivals, verdict };
  }
}
