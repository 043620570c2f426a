// From the fields of answers, offers and requests to their lines.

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

function addDeal(orders, box, terms) {
  const quantityField = field(box, "quantity");
  orders.lines.push([`GESCHAEFT: ${orders.team} an ${terms}`, quantityField]);
  orders.dealCount += 1;
  if (orders.dealCount > rules.deal_lines) orders.problem(quantityField, "too_many_deals", { limit: rules.deal_lines });
}

function readAnswer(orders, box) {
  const { team, side } = market.deals[box.dataset.deal];
  const quantity = orders.number(field(box, "quantity"));
  if (quantity === 0) {
    remarkOnMissingQuantity(orders, box);
    return;
  }
  const price = orders.number(field(box, "price"), true);
  if (side === "offer") {
    const part = box.dataset.goods;
    orders.spending.deal -= quantity * price;
    notePurchase(orders, box, part, price);
    addDeal(orders, box, `${team}: Kaufe ${quantity} (${part}) zu ${sheetAmount(price)}`);
  } else {
    const part = field(box, "part").value;
    noteSale(orders, box, part, quantity, price);
    addDeal(orders, box, `${team}: Verkaufe ${quantity} ${part} zu ${sheetAmount(price)}`);
  }
}

// A typed price shows that the deal is wanted. Only a typed 0 says that it is not.
function remarkOnMissingQuantity(orders, box) {
  const quantityField = field(box, "quantity");
  const isTouched = keptFields(box).some((input) => input !== quantityField && isFilledIn(input));
  if (isFilledIn(field(box, "price")) && !isFilledIn(quantityField)) orders.problem(quantityField, "price_without_quantity");
  else if (isTouched || box.closest("details").open) orders.warning(quantityField, "no_quantity");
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

function readPosting(orders, box) {
  const side = field(box, "side").value;
  if (!side) {
    if (keptFields(box).some(isFilledIn)) orders.warning(field(box, "side"), "no_side");
    return;
  }
  const to = field(box, "to").value;
  const quantity = orders.number(field(box, "quantity"), true);
  const price = orders.number(field(box, "price"), true);
  const part = field(box, "part").value;
  if (side === "request") {
    const goods = field(box, "kind").value + orders.number(field(box, "rating"), true);
    notePurchase(orders, box, goods, price);
    addDeal(orders, box, `${to}: Suche ${quantity} ${goods} bis ${sheetAmount(price)}`);
  } else if (part) {
    noteSale(orders, box, part, quantity, price);
    addDeal(orders, box, `${to}: Biete ${quantity} ${part} ab ${sheetAmount(price)}`);
  } else {
    orders.problem(field(box, "part"), "nothing_to_offer");
  }
}

function notePurchase(orders, box, part, price) {
  if (price === 0) orders.forecast(field(box, "price"), "buying_for_nothing", { part });
}

// Warns of a sale for nothing, and of one that the stock doesn't cover. Earlier lines have first call on it.
function noteSale(orders, box, part, quantity, price) {
  if (price === 0) orders.forecast(field(box, "price"), "selling_for_nothing", { part });
  if (Number.isNaN(quantity)) return;
  const sold = (orders.sold.get(part) ?? 0) + quantity;
  orders.sold.set(part, sold);
  const available = parts.get(part).held + (orders.stockChanges.get(part) ?? 0);
  const raced = orders.raced.filter((own) => own?.name === part).length;
  const quantityField = field(box, "quantity");
  if (sold > available) orders.warning(quantityField, "oversold", { part, sold, available }, "cannot_deliver");
  else if (sold > available - raced) orders.forecast(quantityField, "sold_and_raced", { part });
}
