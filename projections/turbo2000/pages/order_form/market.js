// Puts the open deals, the teams and the free drivers into the form. All forms share their file.

const market = globalThis.pitbookMarket;

// Names a deal by its terms, since a correction can move it in the list.
function answerKey(deal, number) {
  const termsOf = ({ team, side, goods, price }) => `${team} ${side} ${goods} ${price}`;
  const twinsBefore = market.deals.slice(0, number).filter((other) => termsOf(other) === termsOf(deal));
  return `answer ${termsOf(deal)} ${twinsBefore.length}`;
}

function addAnswer(deal, number) {
  const fits = ({ kind, rating, maker }) => kind === deal.kind && rating >= deal.rating && maker === (deal.maker ?? maker);
  const fitting = data.parts.filter(fits);
  if (deal.side === "request" && !fitting.length) return;
  const answer = byId(`answer-${deal.side}`).content.cloneNode(true);
  const box = answer.querySelector(".answer");
  answer.querySelector("summary").textContent = deal.title;
  Object.assign(box.dataset, { key: answerKey(deal, number), deal: number, goods: deal.goods });
  field(box, "quantity").dataset.high = deal.quantity;
  field(box, "price").dataset[deal.side === "offer" ? "low" : "high"] = deal.price;
  field(box, "price").defaultValue = grouped(deal.price);
  byId("answer-offer").before(answer);
  if (deal.side === "request") listPartsForSale(field(box, "part"), fitting);
}

// Leaves only these parts in the list, and starts it with the lowest-rated one that is in stock.
function listPartsForSale(select, forSale) {
  const inStock = forSale.filter((part) => part.held > 0);
  const [lowest] = inStock.sort((a, b) => a.rating - b.rating);
  for (const option of [...select.options]) {
    if (!forSale.some((part) => part.name === option.value)) option.remove();
    else if (option.value === lowest?.name) option.defaultSelected = true;
  }
}

function showMarket() {
  market.deals.forEach((deal, n) => deal.team !== data.team && (deal.to ?? data.team) === data.team && addAnswer(deal, n));
  const others = market.teams.filter((team) => team !== data.team);
  all("select[name=to]").forEach((select) => select.append(...others.map((team) => new Option(team))));
  for (const box of all(".posting")) listPartsForSale(field(box, "part"), data.parts);
  for (const select of all(".bid select")) {
    for (const { year, driver, title, group } of market.free) {
      if (select.lastElementChild.label !== group) select.append(element("optgroup", { label: group }));
      select.lastElementChild.append(new Option(title, `${year} ${driver}`));
    }
  }
}
