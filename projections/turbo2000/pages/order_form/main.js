// Every change makes the sheet anew. Sending goes off first and on last, so any error leaves it off.

const checker = new Checker(() => update());
const practice = byId("practice") && new Practice(checker, () => update());
// It stands while the next is on its way, so that nothing flickers at each key.
let lastCheck = { remarks: [] };

function update() {
  offerNothing();
  try {
    if (!market) throw new Error(say("missing", { file: data.market }));
    keepDraft();
    const orders = new Orders();
    const result = orders.isSound && checker.resultFor(orders.sheet);
    if (result) lastCheck = { remarks: remarksIn(result, orders.allLines), receipt: result.receipts[0] };
    if (!orders.isSound || checker.state !== "ready") lastCheck = { remarks: [] };
    for (const { box, driver, left } of lastCheck.receipt ? [] : orders.cars) {
      if (left > 0) orders.warning(box, "unspent", { ...driver, points: left });
    }
    markFields([...orders.remarks, ...lastCheck.remarks]);
    showMoney(orders, lastCheck.receipt);
    const isWaiting = checker.state === "ready" && !result;
    byId("checked-by").textContent = say(`check_${isWaiting ? "waiting" : checker.state}`, checker);
    byId("money").ariaBusy = isWaiting || checker.state === "loading";
    practice?.follow(orders);
    const isRejected = lastCheck.remarks.some((remark) => remark.blocks);
    field(form, "anyway").parentNode.hidden = !isRejected;
    if (orders.isSound && (!isRejected || field(form, "anyway").checked)) offer(orders, checker.state === "loading");
  } catch (error) {
    offerNothing();
    tell(say("broke_down", { cause: error.message }));
  }
}

form.oninput = form.onchange = ({ target, type }) => {
  // Leaving a text field changes nothing, and redrawing would swallow the tap that left it.
  if (type === "change" && target.matches("textarea, input:not([type=checkbox])")) return;
  if (target.name !== "anyway") field(form, "anyway").checked = false;
  update();
};
form.onsubmit = () => false;
all(".car").forEach((box) => (field(box, "spread").onclick = () => (spread(box), update())));
field(form, "afresh").onclick = () => {
  if (!confirm(say("afresh_sure"))) return;
  form.reset();
  byId("draft").hidden = true;
  update();
};
listenToSending(update);
// Back shows a page as it was left, though another tab may have gone on with the move.
onpageshow = ({ persisted }) => persisted && location.reload();
if (market) {
  showMarket();
  restoreDraft();
}
update();
if (!isFresh) reloadIfStale().then(update);
