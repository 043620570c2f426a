// Practice races with the cars as they are entered, and against a plan that was kept.

const RUNS = 500;
// Two races are the fewest that name the rivals.
const RUNS_TO_NAME_RIVALS = 2;

// Makes one table of a practice's results. Each row starts with its label.
function tableOf({ title, header, rows }) {
  const table = element("table", { className: "prospects" }, element("caption", {}, title));
  if (header.some((columnTitle) => columnTitle)) {
    const titleCells = header.slice(1).map((columnTitle) => element("th", { className: "r" }, columnTitle));
    table.append(element("thead", {}, element("tr", {}, element("td"), ...titleCells)));
  }
  const body = element("tbody");
  for (const [label, ...figures] of rows) {
    const figureCells = figures.map((figure) => element("td", { className: "r" }, figure));
    body.append(element("tr", {}, element("th", { scope: "row" }, label), ...figureCells));
  }
  table.append(body);
  return table;
}

// Gives the cars as they are entered now: their sheets, and the fields to go back to.
function planInForm(orders) {
  return { plan: orders.plan, fields: contents(keptFields(byId("cars"))) };
}

// Says why the cars cannot race. It is empty if they can.
function obstacleIn(orders) {
  if (orders.remarks.some(({ place, blocks }) => blocks && place.closest(".car"))) return say("not_ready");
  return orders.plan ? "" : say("no_car");
}

// The form's section for practice. Plan A is the one that the player has kept, and plan B the one compared with it.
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

  // Gives the second plan of the comparison that is shown, if one is.
  get #comparedPlan() {
    return this.#results?.plans[1];
  }

  // Shows what is true of the form as it is now.
  follow({ plan }, isStale) {
    const planA = this.draft.planA;
    // With another plan A or B, the columns of a comparison would have the wrong names.
    if (this.#comparedPlan) {
      const hasPlanAChanged = this.#results.plans[0].plan !== planA?.plan;
      const hasPlanBChanged = this.#comparedPlan.plan !== this.draft.planB?.plan;
      if (hasPlanAChanged || hasPlanBChanged) this.forgetResults();
    }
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

  // Says whether the results that are shown are for this plan, against the rivals in the form.
  #areResultsFor(plan) {
    if (!this.#results || this.#results.rivals !== field(form, "rivals").value) return false;
    return this.#results.plans.some((racedPlan) => racedPlan.plan === plan);
  }

  // Words the status line: which plan is in the form, and what came of the latest practice.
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

  // Sums up all that a message depends on, as a text that can be compared.
  #situation(plan) {
    return JSON.stringify([plan, field(form, "rivals").value, this.checker.state, this.draft.planA?.plan]);
  }

  #showMessage(text, isFault) {
    this.#message = { text, isFault, situation: this.#situation(new Orders().plan) };
    this.onChange();
  }

  #showError(error) {
    this.#showMessage(error instanceof Refusal ? error.message : say("broke_down", { cause: error.message }), true);
  }

  // Says whether the rules can race these cars now. If not, it tells the player why.
  #canRace(orders) {
    const obstacle = obstacleIn(orders);
    if (obstacle) {
      this.#showMessage(obstacle, true);
      return false;
    }
    if (this.checker.state !== "ready") {
      this.#showMessage(say("check_loading"), false);
      return false;
    }
    return true;
  }

  #keepAsPlanA() {
    const orders = new Orders();
    const obstacle = obstacleIn(orders);
    if (obstacle) {
      this.#showMessage(obstacle, true);
      return;
    }
    this.#message = null;
    this.draft.keepPlanA(planInForm(orders));
    this.onChange();
  }

  // Gives what is in the form, if going back to a plan would lose it.
  #planAtRisk() {
    const inForm = planInForm(new Orders());
    const isKept = [this.draft.planA, this.draft.planB].some((keptPlan) => keptPlan?.plan === inForm.plan);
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
    const lostFields = fillIn(fields);
    if (Object.keys(lostFields).length) this.#showMessage(say("plan_partly_back"), true);
    else this.onChange();
  }

  // Runs practice races in the worker. Each plan, and the rivals, are given as [title, sheets].
  #callPractice(plans, rivals, runs, onProgress = null) {
    return this.checker.pitbook.call("practice", [new Date().toISOString(), plans, rivals, runs], onProgress);
  }

  // Fills the rivals' field with the sheets that a practice uses by default, for the player to change.
  async #fillInRivals() {
    const orders = new Orders();
    if (!this.#canRace(orders)) return;
    try {
      const { rivals } = await this.#callPractice([["", orders.plan]], ["", ""], RUNS_TO_NAME_RIVALS);
      field(form, "rivals").value = rivals.map(({ sheet }) => sheet).join("\n");
      this.onChange();
    } catch (error) {
      this.#showError(error);
    }
  }

  // Practises with the cars in the form. If plan A is another one, they become plan B and the two are compared.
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
      this.#showError(error);
    }
    this.#isRacing = false;
    this.onChange();
  }

  // Races these plans against the rivals' sheets, and shows the results.
  async #race(plans, rivals) {
    const bar = this.#box.querySelector("progress");
    bar.value = 0;
    const showProgress = (done, total) => {
      bar.value = done / total;
    };
    const titledPlans = plans.map(({ plan }) => {
      const isPlanA = plan === this.draft.planA?.plan;
      return [say(isPlanA ? "plan_a" : "this_sheet"), plan];
    });
    const titledRivals = [say("rival_sheets"), rivals];
    const { notes, tables, verdict } = await this.#callPractice(titledPlans, titledRivals, RUNS, showProgress);
    // The status line has the verdict.
    const otherNotes = notes.filter((note) => note !== verdict);
    byId("prospects").replaceChildren(...tables.map(tableOf), element("p", { className: "note" }, otherNotes.join(" ")));
    this.#results = { plans, rivals, verdict };
  }
}
