// From the fields of answers, offers and requests to their lines.

// Reads the answers to open deals, and the team's own postings: its offers and requests.
// Of the empty postings, only one that follows a posting in use is shown.
function readDeals(orders) {
  for (const box of all(".answer")) readAnswer(orders, box);
  let isPreviousInUse = true;
  for (const box of all(".posting")) {
    const isInUse = showPosting(box);
    box.hidden = !isInUse && !isPreviousInUse;
    isPreviousInUse = isInUse;
    if (isInUse) readPosting(orders, box);
  }
}

// Adds a deal's line, and objects if the sheet has more of them than the rules allow.
function addDeal(orders, box, terms) {
  const quantityField = field(box, "quantity");
  orders.addLine(`GESCHAEFT: ${orders.team} an ${terms}`, quantityField);
  orders.dealCount += 1;
  if (orders.dealCount > rules.deal_lines) orders.problem(quantityField, "too_many_deals", { limit: rules.deal_lines });
}

// Adds the line that buys from an open offer, or sells to an open request, if a quantity is given.
function readAnswer(orders, box) {
  const { team, side } = market.deals[box.dataset.deal];
  const quantity = orders.number(field(box, "quantity"));
  if (quantity === 0) {
    remarkOnMissingQuantity(orders, box);
    return;
  }
  const price = orders.requiredNumber(field(box, "price"));
  if (side === "offer") {
    const part = box.dataset.goods;
    orders.spending.deal -= quantity * price;
    checkPurchase(orders, box, part, price);
    addDeal(orders, box, `${team}: Kaufe ${quantity} (${part}) zu ${sheetAmount(price)}`);
  } else {
    const part = field(box, "part").value;
    checkSale(orders, box, part, quantity, price);
    addDeal(orders, box, `${team}: Verkaufe ${quantity} ${part} zu ${sheetAmount(price)}`);
  }
}

// Says that an answer has no quantity, if the player seems to want the deal.
function remarkOnMissingQuantity(orders, box) {
  const quantityField = field(box, "quantity");
  // A typed price shows that the deal is wanted. Only a typed 0 says that it is not.
  const hasOnlyPrice = isFilledIn(field(box, "price")) && !isFilledIn(quantityField);
  const isTouched = keptFields(box).some((input) => input !== quantityField && isFilledIn(input));
  const isUnfolded = box.closest("details").open;
  if (hasOnlyPrice) orders.problem(quantityField, "price_without_quantity");
  else if (isTouched || isUnfolded) orders.warning(quantityField, "no_quantity");
}

// Shows the fields of the chosen side or, without a side, those that are filled in. Returns whether there are any.
function showPosting(box) {
  const side = field(box, "side").value;
  const terms = all(".terms, .offer, .request", box);
  for (const term of terms) {
    const input = term.querySelector("[name]");
    if (side) term.hidden = !term.matches(`.terms, .${side}`);
    else term.hidden = !isFilledIn(input) && input !== document.activeElement;
  }
  return terms.some((term) => !term.hidden);
}

// Adds the line of one of the team's own offers or requests.
function readPosting(orders, box) {
  const side = field(box, "side").value;
  if (!side) {
    if (keptFields(box).some(isFilledIn)) orders.warning(field(box, "side"), "no_side");
    return;
  }
  const to = field(box, "to").value;
  const quantity = orders.requiredNumber(field(box, "quantity"));
  const price = orders.requiredNumber(field(box, "price"));
  const part = field(box, "part").value;
  if (side === "request") {
    const goods = field(box, "kind").value + orders.requiredNumber(field(box, "rating"));
    checkPurchase(orders, box, goods, price);
    addDeal(orders, box, `${to}: Suche ${quantity} ${goods} bis ${sheetAmount(price)}`);
  } else if (part) {
    checkSale(orders, box, part, quantity, price);
    addDeal(orders, box, `${to}: Biete ${quantity} ${part} ab ${sheetAmount(price)}`);
  } else {
    orders.problem(field(box, "part"), "nothing_to_offer");
  }
}

function checkPurchase(orders, box, part, price) {
  if (price === 0) orders.forecast(field(box, "price"), "buying_for_nothing", { part });
}

// Warns of a sale for nothing, and of one that the stock doesn't cover. Earlier lines have first call on it.
function checkSale(orders, box, part, quantity, price) {
  if (price === 0) orders.forecast(field(box, "price"), "selling_for_nothing", { part });
  if (Number.isNaN(quantity)) return;
  const sold = (orders.sold.get(part) ?? 0) + quantity;
  orders.sold.set(part, sold);
  const available = orders.parts.get(part).held + (orders.stockChanges.get(part) ?? 0);
  const raced = orders.racedParts.filter((racedPart) => racedPart?.name === part).length;
  const quantityField = field(box, "quantity");
  if (sold > available) orders.warning(quantityField, "oversold", { part, sold, available }, "cannot_deliver");
  else if (sold > available - raced) orders.forecast(quantityField, "sold_and_raced", { part });
}
