// Puts the open deals, the teams and the free drivers into the form. All forms share their file.

const market = globalThis.pitbookMarket;

// Gives the value that a free driver has in a list. He can be free for two years.
function driverChoiceKey({ year, driver }) {
  return `${year} ${driver}`;
}

// Gives the key under which an answer is stored. It goes by the deal's terms, since a correction can move it in the list.
function answerKey(deal, number) {
  const termsOf = ({ team, side, goods, price }) => `${team} ${side} ${goods} ${price}`;
  const twinsBefore = market.deals.slice(0, number).filter((earlierDeal) => termsOf(earlierDeal) === termsOf(deal));
  return `answer ${termsOf(deal)} ${twinsBefore.length}`;
}

// Says whether a part is of the kind and maker that a deal names, and at least as good.
function fitsDeal(part, deal) {
  const isOfMaker = !deal.maker || part.maker === deal.maker;
  return isOfMaker && part.kind === deal.kind && part.rating >= deal.rating;
}

// Adds the fields with which the team can answer an open deal. A request that it cannot supply is left out.
function addAnswer(deal, number) {
  const fittingParts = data.parts.filter((part) => fitsDeal(part, deal));
  if (deal.side === "request" && !fittingParts.length) return;
  const answer = byId(`answer-${deal.side}`).content.cloneNode(true);
  answer.querySelector("summary").textContent = deal.title;
  const box = answer.querySelector(".answer");
  box.dataset.key = answerKey(deal, number);
  box.dataset.deal = number;
  box.dataset.goods = deal.goods;
  field(box, "quantity").dataset.high = deal.quantity;
  const priceField = field(box, "price");
  if (deal.side === "offer") priceField.dataset.low = deal.price;
  else priceField.dataset.high = deal.price;
  priceField.defaultValue = grouped(deal.price);
  byId("answer-offer").before(answer);
  if (deal.side === "request") listPartsForSale(field(box, "part"), fittingParts);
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

// Fills a list with the free drivers, in a group for each year.
function listFreeDrivers(select) {
  for (const choice of market.free) {
    if (select.lastElementChild.label !== choice.group) select.append(element("optgroup", { label: choice.group }));
    select.lastElementChild.append(new Option(choice.title, driverChoiceKey(choice)));
  }
}

// Adds the deals that this team can answer, and fills the lists of teams, parts and drivers.
function showMarket() {
  for (const [number, deal] of market.deals.entries()) {
    const isOpenToTeam = !deal.to || deal.to === data.team;
    if (isOpenToTeam && deal.team !== data.team) addAnswer(deal, number);
  }
  const otherTeams = market.teams.filter((team) => team !== data.team);
  for (const select of all("select[name=to]")) select.append(...otherTeams.map((team) => new Option(team)));
  for (const box of all(".posting")) listPartsForSale(field(box, "part"), data.parts);
  for (const select of all(".bid select")) listFreeDrivers(select);
}
