// Every change makes the sheet anew. Sending goes off first and on last, so any error leaves it off.

const checker = new Checker(update);
const draft = new Draft();
const freshness = new Freshness(checker, update);
const practice = byId("practice") && new Practice(checker, draft, onChange);
const NO_CHECK = { remarks: [] };
// It stands while the next is on its way, so that nothing flickers at each key.
let lastCheck = NO_CHECK;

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
    tell(say("broke_down", { cause: error.message }));
  }
}

function showStale(orders) {
  lastCheck = NO_CHECK;
  markFields([]);
  showMoney(orders);
  showCheckState("", false);
  field(form, "anyway").parentNode.hidden = true;
  tell(say("no_stale_sheet"));
}

function showCurrent(orders) {
  const result = orders.isSound && checker.resultFor(orders.sheet);
  if (result) lastCheck = { remarks: remarksIn(result, orders.allLines), receipt: result.receipts[0] };
  if (!orders.isSound || checker.state !== "ready") lastCheck = NO_CHECK;
  markFields(mergedRemarks(orders, lastCheck));
  showMoney(orders, lastCheck.receipt);
  const isWaiting = checker.state === "ready" && !result;
  const isLoading = checker.state === "loading";
  showCheckState(say(`check_${isWaiting ? "waiting" : checker.state}`, checker), isWaiting || isLoading);
  const isRejected = lastCheck.remarks.some((remark) => remark.blocks);
  const anyway = field(form, "anyway");
  anyway.parentNode.hidden = !isRejected;
  if (orders.isSound && (!isRejected || anyway.checked)) offer(orders, isLoading);
}

// Only what the player does is stored, so a tab that is merely open harms no other.
function onChange() {
  if (market) draft.keepChanges();
  update();
}

function followOtherTabs() {
  const hasChanged = market && draft.follow();
  if (hasChanged) field(form, "anyway").checked = false;
  if (hasChanged || freshness.objection) update();
}

function onReturn() {
  if (document.hidden) return;
  followOtherTabs();
  freshness.check();
}

function listenToFields() {
  form.oninput = form.onchange = ({ target, type }) => {
    // Leaving a text field changes nothing, and redrawing would swallow the tap that left it.
    if (type === "change" && target.matches("textarea, input:not([type=checkbox])")) return;
    if (target.name !== "anyway") field(form, "anyway").checked = false;
    onChange();
  };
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
  listenToSpreading(onChange);
  listenToSending(freshness, onChange);
  listenToBrowser();
  update();
  freshness.checkOnOpening();
}

if (isProbe) answerProbe();
else start();
