// Every change makes the sheet anew. Sending goes off first and on last, so any error leaves it off.

const checker = new Checker(update);
const draft = new Draft();
const freshness = new Freshness(checker, update);
const practice = byId("practice") ? new Practice(checker, draft, onChange) : null;
const NO_CHECK = { remarks: [] };
// The latest check stays while the next is on its way, so that nothing flickers at each key.
let lastCheck = NO_CHECK;

// Reads the fields again, and redraws the sheet, the remarks and the buttons.
function update() {
  offerNothing();
  try {
    const objection = freshness.objection;
    showObjection(objection);
    if (!market) throw new Error(say("missing", { file: data.market }));
    const orders = new Orders();
    if (objection) showStale(orders);
    else showCurrent(orders);
    practice?.follow(orders, Boolean(objection));
  } catch (error) {
    offerNothing();
    showStatus(say("broke_down", { cause: error.message }));
  }
}

// Shows a form that is out of date: its sums, but no remarks and no sheet.
function showStale(orders) {
  lastCheck = NO_CHECK;
  markFields([]);
  showMoney(orders);
  showCheckState("", false);
  field(form, "anyway").parentNode.hidden = true;
  showStatus(say("no_stale_sheet"));
}

// Says whether the game master has a new team's form before him, with nothing in it to complain about yet.
function isBlankForGameMaster() {
  if (!data.newcomer || data.team) return false;
  return !data.newcomer.team && !keptFields().some(isChanged);
}

// Shows the remarks and the money, and offers the sheet if nothing stands against it.
function showCurrent(orders) {
  const result = orders.isSound ? checker.resultFor(orders.sheet) : null;
  if (result) lastCheck = { remarks: remarksIn(result, orders.allLines), receipt: result.receipts[0] };
  if (!orders.isSound || checker.state !== "ready") lastCheck = NO_CHECK;
  markFields(isBlankForGameMaster() ? [] : mergedRemarks(orders, lastCheck));
  showMoney(orders, lastCheck.receipt);

  const isWaiting = checker.state === "ready" && !result;
  const isLoading = checker.state === "loading";
  const stateKey = isWaiting ? "check_waiting" : `check_${checker.state}`;
  showCheckState(say(stateKey, { cause: checker.cause }), isWaiting || isLoading);

  const isRejected = lastCheck.remarks.some((remark) => remark.blocks);
  const sendAnyway = field(form, "anyway");
  sendAnyway.parentNode.hidden = !isRejected;
  const rulesAllowSending = !isRejected || sendAnyway.checked;
  if (orders.isSound && rulesAllowSending) offer(orders, isLoading);
}

// Stores what the player has changed, and redraws. A tab that is merely open stores nothing, and so harms no other.
function onChange() {
  if (market) draft.keepChanges();
  update();
}

// Takes over what other tabs have stored, and redraws if that changes anything.
function followOtherTabs() {
  const hasChanged = market && draft.follow();
  if (hasChanged) field(form, "anyway").checked = false;
  if (hasChanged || freshness.objection) update();
}

// Catches up with other tabs and with the site, when the player comes back to this tab.
function onReturn() {
  if (document.hidden) return;
  followOtherTabs();
  freshness.check();
}

// Handles an edit of any field. "Send anyway" holds only for the sheet that it was ticked for.
function onEdit({ target, type }) {
  // Leaving a text field changes nothing, and redrawing would swallow the tap that left it.
  if (type === "change" && target.matches("textarea, input:not([type=checkbox])")) return;
  if (target.name !== "anyway") field(form, "anyway").checked = false;
  onChange();
}

function listenToFields() {
  form.oninput = onEdit;
  form.onchange = onEdit;
  form.onsubmit = () => false;
  for (const box of all(".answer")) box.closest("details").ontoggle = update;
  field(form, "afresh").onclick = () => {
    if (!confirm(say("afresh_sure"))) return;
    for (const box of all(".answer")) box.closest("details").open = false;
    draft.startAfresh();
    practice?.forgetResults();
    update();
  };
}

function listenToBrowser() {
  addEventListener("storage", followOtherTabs);
  addEventListener("focus", onReturn);
  addEventListener("online", onReturn);
  document.addEventListener("visibilitychange", onReturn);
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) onReturn();
  });
  // The sheet can also be copied by hand.
  field(form, "sheet").onfocus = onReturn;
  for (const button of all(".stale button", document)) button.onclick = () => location.reload();
}

function start() {
  if (market) {
    showMarket();
    draft.restore();
  }
  listenToFields();
  listenToShareButtons(onChange);
  listenToSending(freshness, onChange);
  listenToBrowser();
  update();
  freshness.checkOnOpening();
}

if (isProbe) answerProbe();
else start();
