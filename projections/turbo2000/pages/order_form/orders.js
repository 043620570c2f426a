// From the fields to the sheet. T9, T10 and T42 are repeated here, since they must be instant.

const rules = data.rules;
const parts = new Map(data.parts.map((part) => [part.name, part]));

// A line is [text, place].
class Orders extends Reader {
  personal = [];
  lines = [];
  entries = [];
  cars = [];
  spending = { training: 0, building: 0, development: 0, deal: 0 };

  constructor() {
    super();
    this.team = data.team || this.text(field(form, "team"));
    readPlayer(this);
    const raced = [];
    all(".car").forEach((box, n) => readCar(this, box, data.drivers[n], raced));
    if (data.drivers.length && !raced.length) this.warning(byId("cars"), "no_car");
    [readWorkshop, readDeals, readBids, readRest].forEach((read) => read(this));
  }

  get isSound() {
    return !this.remarks.some((remark) => remark.blocks);
  }

  #sheet(title, lines, place) {
    const heading = [[title, place], [`RENNSTALL: ${this.team}`, field(form, "team")], [`RENNEN: ${data.round}`]];
    return [...heading, ...lines, [""]];
  }

  #entrySheets(entries) {
    return entries.flatMap(({ box, lines }) => this.#sheet("RENNMELDEBLATT", lines, box));
  }

  get allLines() {
    return [...this.#sheet("ZUGABGABEBLATT", [...this.personal, ...this.lines]), ...this.#entrySheets(this.entries)];
  }

  get sheet() {
    return this.allLines.map(([text]) => text).join("\n");
  }

  // Empty without a car.
  get plan() {
    return this.#entrySheets(this.cars).map(([text]) => text).join("\n");
  }
}

function performancePoints(...factors) {
  const product = (numbers) => numbers.reduce((total, number) => total * number);
  return rules.performance === "1996"
    ? Math.floor(product(factors.sort((a, b) => a - b).slice(0, 3)) / 10)
    : Math.floor(product(factors) / 100);
}

function showGauges(box, figures) {
  for (const [name, value] of Object.entries(figures)) field(box, name).value = Number.isNaN(value) ? "–" : grouped(value);
  field(box, "left").classList.toggle("loss", figures.left < 0);
  field(box, "spread").disabled = Number.isNaN(figures.performance);
  box.dataset.performance = figures.performance;
}

function readCar(orders, box, driver, raced) {
  const entered = field(box, "enter").checked;
  box.querySelector(".entered").hidden = !entered;
  all(".resting", box).forEach((row) => (row.hidden = entered));
  if (!entered) {
    const bid = data.training ? orders.number(field(box, "training")) : 0;
    orders.spending.training -= bid;
    if (bid) orders.entries.push({ box, lines: [[`TRAINING: ${driver.driver} DM ${sheetAmount(bid)}`, field(box, "training")]] });
    return;
  }
  const selects = [..."WMR"].map((kind) => field(box, kind));
  const [chassis, engine, tyres] = selects.map((select) => parts.get(select.value));
  raced.push(chassis, engine, tyres);
  if (!(chassis && engine && tyres)) {
    showGauges(box, { performance: NaN, risk: NaN, left: NaN });
    return orders.problem(box, "incomplete", driver);
  }
  [chassis, engine, tyres].forEach((part, n) => {
    if (raced.filter((other) => other === part).length > part.held) orders.problem(selects[n], "in_use", part);
  });
  const [boost, daring] = ["boost", "daring"].map((name) => orders.number(field(box, name), true));
  const tuned = [engine.rating + boost, tyres.rating, driver.rating + daring];
  const performance = Number.isNaN(boost + daring) ? NaN : performancePoints(chassis.rating, ...tuned);
  const inputs = all("[name=points]", box);
  const points = inputs.map((input) => orders.number(input));
  const left = performance - sum(points);
  showGauges(box, { performance, risk: daring + Math.floor(Math.max(...tuned) / chassis.rating), left });
  if (left < 0) orders.problem(inputs.findLast((_, n) => points[n]), "too_many_points", { ...driver, points: -left });
  const lines = [
    [`W: ${chassis.name}`, selects[0]],
    [`M: ${engine.name} +d ${boost}`, selects[1]],
    [`R: ${tyres.name}`, selects[2]],
    [`F: ${driver.driver}-F${driver.rating} +e ${daring}`, box],
    ...points.map((spent, n) => [`${n ? `RENNABSCHNITT ${n}` : "QUALIFIKATION"}: ${spent}`, inputs[n]]),
  ];
  [orders.entries, orders.cars].forEach((list) => list.push({ box, lines, driver, left }));
}

function readWorkshop(orders) {
  for (const input of all("#scrap input")) {
    const quantity = orders.number(input);
    if (quantity) orders.lines.push([`ELIMINATION: ${quantity} ${input.name}`, input]);
  }
  for (const box of all(".kind")) {
    const spend = (keyword, item, input, price) => {
      const amount = price * (input.type === "checkbox" ? input.checked : orders.number(input));
      orders.spending[item] -= amount;
      if (amount) orders.lines.push([`${keyword}: ${box.dataset.kind} ${sheetAmount(amount)}`, input]);
    };
    if (field(box, "start")) {
      spend("ENTWICKLUNG", "development", field(box, "start"), rules.first_development_cost);
    } else {
      spend("BAU", "building", field(box, "build"), box.dataset.cost);
      spend("ENTWICKLUNG", "development", field(box, "rolls"), rules.development_roll_cost);
    }
  }
}

function readDeals(orders) {
  let count = 0;
  const deal = (box, terms) => {
    orders.lines.push([`GESCHAEFT: ${orders.team} an ${terms}`, field(box, "quantity")]);
    if (++count > rules.deal_lines) orders.problem(field(box, "quantity"), "too_many_deals", { limit: rules.deal_lines });
  };
  for (const box of all(".answer")) {
    const { team, side } = market.deals[box.dataset.deal];
    const quantity = orders.number(field(box, "quantity"));
    if (quantity === 0) continue;
    const price = orders.number(field(box, "price"), true);
    if (side === "offer") orders.spending.deal -= quantity * price;
    const goods = side === "offer" ? `Kaufe ${quantity} (${box.dataset.goods})` : `Verkaufe ${quantity} ${field(box, "part").value}`;
    deal(box, `${team}: ${goods} zu ${sheetAmount(price)}`);
  }
  let previousInUse = true;
  for (const box of all(".posting")) {
    const side = field(box, "side").value;
    box.hidden = !side && !previousInUse;
    previousInUse = Boolean(side);
    all(".terms, .offer, .request", box).forEach((part) => (part.hidden = !side || !part.matches(`.terms, .${side}`)));
    if (!side) continue;
    const [quantity, price] = ["quantity", "price"].map((name) => orders.number(field(box, name), true));
    const [to, part] = [field(box, "to").value, field(box, "part")];
    if (side === "request") {
      const goods = field(box, "kind").value + orders.number(field(box, "rating"), true);
      deal(box, `${to}: Suche ${quantity} ${goods} bis ${sheetAmount(price)}`);
    } else if (part.value) deal(box, `${to}: Biete ${quantity} ${part.value} ab ${sheetAmount(price)}`);
    else orders.problem(part, "nothing_to_offer");
  }
}

function readBids(orders) {
  for (const box of all(".bid")) {
    const [select, input] = [field(box, "driver"), field(box, "salary")];
    const free = market.free.find(({ year, driver }) => `${year} ${driver}` === select.value);
    // A phone cuts a long choice short.
    Object.assign(box.querySelector(".chosen"), { hidden: !free, textContent: select.selectedOptions[0].text });
    if (!free && input.value.trim() && input.value !== input.defaultValue) orders.warning(select, "no_bid");
    if (!free) continue;
    if (all(".bid select").find(({ value }) => value === select.value) !== select) orders.warning(select, "bid_twice", free);
    const salary = orders.number(input, true);
    orders.lines.push([`VERTRAG: ${free.driver}-F${free.rating} JAHR: ${free.year} DM ${sheetAmount(salary)}`, input]);
  }
}

function textLine(orders, keyword, name) {
  const [input, text] = [field(form, name), orders.text(field(form, name))];
  return text ? [[`${keyword}: ${text}`, input]] : [];
}

function readPlayer(orders) {
  if (!data.team) {
    const team = field(form, "team");
    if (!orders.team) orders.problem(team, "needed", { label: labelOf(team) });
    else if (!/^[\p{L}\p{N}]+(-+[\p{L}\p{N}]+)*$/u.test(orders.team)) orders.problem(team, "team_name");
    if (market.taken_names.includes(orders.team.toLowerCase())) orders.problem(team, "name_taken");
    for (const [keyword, name] of [["SPIELER", "player"], ["ADRESSE", "address"]]) {
      const lines = textLine(orders, keyword, name);
      if (!lines.length) orders.problem(field(form, name), "needed", { label: labelOf(field(form, name)) });
      orders.personal.push(...lines);
    }
    const address = field(form, "address");
    if (address.value.trim() && !/\S@\S+\.\S/.test(address.value)) orders.warning(address, "no_mail_address");
  }
  orders.personal.push(...textLine(orders, "KENNWORT", "password"));
}

// The press goes last, since it would take in what follows it.
function readRest(orders) {
  const lines = [["DAUERAUFTRAG", "standing"], ["KONTAKTE", "contact"], ["PRESSE", "press"]];
  orders.lines.push(...lines.flatMap(([keyword, name]) => textLine(orders, keyword, name)));
}

// Shares what qualifying leaves among the sections. Without a figure there, qualifying gets a share too.
function spread(box) {
  const inputs = all("[name=points]", box);
  const qualifying = new Reader().number(inputs[0]);
  const open = inputs[0].value.trim() && !Number.isNaN(qualifying) ? inputs.slice(1) : inputs;
  const left = Math.max(0, box.dataset.performance - (qualifying || 0));
  open.forEach((input, n) => (input.value = Math.floor((left + n) / open.length)));
}
