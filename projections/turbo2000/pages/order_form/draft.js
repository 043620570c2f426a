// The move so far, which this browser keeps until its round is over.
// Moves are stored by round, each as {fields, planA, planB}, and a tab writes only that of its own round.

const MOVES = `moves ${location.pathname} ${data.campaign}`;
// Earlier releases kept one move, as {round, fields}.
const SINGLE_MOVE = `draft ${location.pathname} ${data.campaign}`;

function isLaterRound(round, other) {
  const [year, race] = round.split("/").map(Number);
  const [otherYear, otherRace] = other.split("/").map(Number);
  if (year !== otherYear) return year > otherYear;
  return race > otherRace;
}

function storedMoves() {
  return memory.read(MOVES) ?? {};
}

// Gives a round after this page's for which a move is stored, if there is one.
function laterStoredRound() {
  return Object.keys(storedMoves()).find((round) => isLaterRound(round, data.round));
}

function forgetEarlierRounds() {
  const moves = Object.entries(storedMoves());
  const current = moves.filter(([round]) => !isLaterRound(data.round, round));
  if (current.length < moves.length) memory.write(MOVES, current.length ? Object.fromEntries(current) : null);
  const single = memory.read(SINGLE_MOVE);
  if (single?.round && isLaterRound(data.round, single.round)) memory.write(SINGLE_MOVE, null);
}

// Reads the move of an earlier release. There, a sale started with the first part of its list.
function moveOfEarlierRelease() {
  const single = memory.read(SINGLE_MOVE);
  if (single?.round !== data.round) return null;
  const fields = { ...single.fields };
  for (const box of all(".posting")) {
    const part = field(box, "part");
    if (fields[keyOf(field(box, "side"))] === "offer") fields[keyOf(part)] ??= part.options[0]?.value ?? "";
  }
  for (const box of all(".answer")) {
    const { team, goods, price } = market.deals[box.dataset.deal];
    for (const input of keptFields(box)) {
      const oldKey = `answer ${box.dataset.deal} ${team} ${goods} ${price}: ${input.name}`;
      if (oldKey in fields) fields[keyOf(input)] = fields[oldKey];
      delete fields[oldKey];
    }
    const part = field(box, "part");
    if (part && !fields[keyOf(field(box, "quantity"))]) delete fields[keyOf(part)];
  }
  return { fields };
}

// A newcomer who has missed a round is still the same person, unless his team has joined meanwhile.
function newcomerOfEarlierRound() {
  if (data.team) return null;
  const earlier = Object.entries(storedMoves()).findLast(([round]) => isLaterRound(data.round, round));
  const keys = keptFields(byId("newcomer")).map(keyOf);
  const fields = Object.fromEntries(Object.entries(earlier?.[1].fields ?? {}).filter(([key]) => keys.includes(key)));
  const team = fields[keyOf(field(form, "team"))];
  return team && !market.taken_names.includes(team.trim().toLowerCase()) ? { fields } : null;
}

class Draft {
  // The plan that practice compares with, and the other one, each as {plan, fields}.
  planA = null;
  planB = null;
  // The stored move as this tab last saw it, in JSON.
  #lastStored;
  // The fields as they were then. Whatever differs now is the player's doing.
  #lastContents = {};
  // What a tab with a newer page has stored, and this page cannot show.
  #leftOver = {};

  restore() {
    const newcomer = newcomerOfEarlierRound();
    forgetEarlierRounds();
    // Removing what isn't there shows whether the browser stores anything.
    this.#showWhetherKept(memory.write("nothing", null));
    const move = storedMoves()[data.round] ?? moveOfEarlierRelease() ?? newcomer ?? { fields: {} };
    const lost = this.#show(move);
    if (move === newcomer) this.#store();
    else if (Object.keys(lost).length) this.#announce("partly_restored");
    else if (keptFields().some(isChanged)) this.#announce("restored");
  }

  // Takes over what another tab has stored since. Returns whether there was anything.
  follow() {
    const move = storedMoves()[data.round];
    if (!move || JSON.stringify(move) === this.#lastStored) return false;
    this.#leftOver = this.#show(move);
    return true;
  }

  // Stores what the player has changed, on top of what other tabs have stored.
  keepChanges() {
    const edits = contents(keptFields().filter((input) => contentOf(input) !== this.#lastContents[keyOf(input)]));
    if (!Object.keys(edits).length) return;
    // A tab that the browser had put to sleep has missed its `storage` events.
    if (this.follow()) fillIn(edits);
    for (const key of Object.keys(edits)) delete this.#leftOver[key];
    this.#store();
  }

  keepPlanA(plan) {
    this.follow();
    this.planA = plan;
    if (this.planB?.plan === plan.plan) this.planB = null;
    this.#store();
  }

  keepPlanB(plan) {
    this.follow();
    this.planB = plan;
    this.#store();
  }

  startAfresh() {
    form.reset();
    this.planA = null;
    this.planB = null;
    this.#leftOver = {};
    byId("draft").hidden = true;
    this.#store();
  }

  #show(move) {
    const leftOver = fillIn({ ...contents(keptFields(), blankContentOf), ...move.fields });
    this.planA = move.planA ?? null;
    this.planB = move.planB ?? null;
    this.#noteWhatIsStored();
    return leftOver;
  }

  #store() {
    const move = { fields: { ...changedContents(), ...this.#leftOver }, planA: this.planA, planB: this.planB };
    this.#showWhetherKept(memory.write(MOVES, { ...storedMoves(), [data.round]: move }));
    this.#noteWhatIsStored();
  }

  #noteWhatIsStored() {
    this.#lastStored = JSON.stringify(storedMoves()[data.round]);
    this.#lastContents = contents(keptFields());
  }

  #showWhetherKept(isKept) {
    byId("kept-note").textContent = say(isKept ? "kept" : "not_kept");
  }

  #announce(key) {
    byId("draft").textContent = say(key);
    byId("draft").hidden = false;
  }
}
