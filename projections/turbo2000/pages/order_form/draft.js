// The move so far, which this browser keeps until its round is over.
// Moves are stored by round, each as {fields, planA, planB}, and a tab writes only that of its own round.

const MOVES = `moves ${location.pathname} ${data.campaign}`;
// Earlier releases kept one move, as {round, fields}.
const SINGLE_MOVE = `draft ${location.pathname} ${data.campaign}`;

function isLaterRound(round, otherRound) {
  const [year, race] = round.split("/").map(Number);
  const [otherYear, otherRace] = otherRound.split("/").map(Number);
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

// Removes the stored moves of rounds before this page's.
function forgetEarlierRounds() {
  const moves = Object.entries(storedMoves());
  const movesToKeep = moves.filter(([round]) => !isLaterRound(data.round, round));
  if (movesToKeep.length < moves.length) {
    memory.write(MOVES, movesToKeep.length ? Object.fromEntries(movesToKeep) : null);
  }
  const singleMove = memory.read(SINGLE_MOVE);
  if (singleMove?.round && isLaterRound(data.round, singleMove.round)) memory.write(SINGLE_MOVE, null);
}

// Gives the move that an earlier release stored for this round, with today's keys, or null if there is none.
function moveOfEarlierRelease() {
  const singleMove = memory.read(SINGLE_MOVE);
  if (singleMove?.round !== data.round) return null;
  const fields = { ...singleMove.fields };
  // In that release, a sale started with the first part of its list.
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

// Gives a move with the name and address that a newcomer typed for an earlier round, or null.
// He is still the same person after missing a round, unless his team has joined meanwhile.
function newcomerOfEarlierRound() {
  if (data.team) return null;
  const moves = storedMoves();
  const earlierRound = Object.keys(moves).findLast((round) => isLaterRound(data.round, round));
  const earlierFields = moves[earlierRound]?.fields ?? {};
  const fields = {};
  for (const key of keptFields(byId("newcomer")).map(keyOf)) {
    if (key in earlierFields) fields[key] = earlierFields[key];
  }
  const team = fields[keyOf(field(form, "team"))];
  if (!team || market.taken_names.includes(team.trim().toLowerCase())) return null;
  return { fields };
}

// Keeps the form and the stored move in step, also when several tabs are open.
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

  // Fills the form with the move that is stored for this round, and tells the player so.
  restore() {
    const newcomer = newcomerOfEarlierRound();
    forgetEarlierRounds();
    // Removing what isn't there shows whether the browser stores anything.
    this.#showWhetherKept(memory.write("nothing", null));
    const move = storedMoves()[data.round] ?? moveOfEarlierRelease() ?? newcomer ?? { fields: {} };
    const lostFields = this.#show(move);
    if (move === newcomer) this.#store();
    else if (Object.keys(lostFields).length) this.#announce("partly_restored");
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

  // Puts a move into the form, and returns the contents that it has no place for.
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
