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
  dealCount = 0;
  raced = [];
  // Quantities by part: what is built less what is scrapped, and what is sold or offered.
  stockChanges = new Map();
  sold = new Map();

  constructor() {
    super();
    this.team = data.team || this.text(field(form, "team"));
    readPlayer(this);
    all(".car").forEach((box, n) => readDriver(this, box, data.drivers[n]));
    // An addendum leaves the cars as they were entered before.
    if (data.drivers.length && !this.raced.length && !this.isAddendum) this.warning(byId("cars"), "no_car");
    // Sales depend on what is built, and bids on all that is spent.
    readWorkshop(this);
    readDeals(this);
    readBids(this);
    readRest(this);
  }

  get isAddendum() {
    return Boolean(data.team) && field(form, "addendum").checked;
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
    const title = this.isAddendum ? "NACHTRAG" : "ZUGABGABEBLATT";
    return [...this.#sheet(title, [...this.personal, ...this.lines]), ...this.#entrySheets(this.entries)];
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
  field(box, "spread").disabled = Number.isNaN(figures.left);
  box.dataset.performance = figures.performance;
}

function readDriver(orders, box, driver) {
  const isEntered = field(box, "enter").checked;
  const training = field(box, "training");
  box.querySelector(".entered").hidden = !isEntered;
  if (training) training.closest(".resting").hidden = isEntered && !isFilledIn(training);
  if (isEntered) {
    if (training && isFilledIn(training)) orders.warning(training, "races_instead", driver);
    readCar(orders, box, driver);
    return;
  }
  if (all(".entered .fields [name]", box).some(isFilledIn)) orders.warning(field(box, "enter"), "not_entered", driver);
  const bid = training ? orders.number(training) : 0;
  orders.spending.training -= bid;
  if (bid) orders.entries.push({ box, lines: [[`TRAINING: ${driver.driver} DM ${sheetAmount(bid)}`, training]] });
}

function readCar(orders, box, driver) {
  const selects = [..."WMR"].map((kind) => field(box, kind));
  const [chassis, engine, tyres] = selects.map((select) => parts.get(select.value));
  orders.raced.push(chassis, engine, tyres);
  if (!(chassis && engine && tyres)) {
    showGauges(box, { performance: NaN, risk: NaN, left: NaN });
    return orders.problem(box, "incomplete", driver);
  }
  [chassis, engine, tyres].forEach((part, n) => {
    if (orders.raced.filter((other) => other === part).length > part.held) orders.problem(selects[n], "in_use", part);
  });
  const [boost, daring] = ["boost", "daring"].map((name) => orders.number(field(box, name), true));
  const tuned = [engine.rating + boost, tyres.rating, driver.rating + daring];
  const performance = Number.isNaN(boost + daring) ? NaN : performancePoints(chassis.rating, ...tuned);
  const inputs = all("[name=points]", box);
  const points = inputs.map((input) => orders.number(input));
  const left = performance - sum(points);
  showGauges(box, { performance, risk: daring + Math.floor(Math.max(...tuned) / chassis.rating), left });
  if (left < 0) orders.problem(inputs.findLast((_, n) => points[n]), "too_many_points", { ...driver, points: -left });
  if (left > 0) orders.forecast(box, "unspent", { ...driver, points: left });
  const lines = [
    [`W: ${chassis.name}`, selects[0]],
    [`M: ${engine.name} +d ${boost}`, selects[1]],
    [`R: ${tyres.name}`, selects[2]],
    [`F: ${driver.driver}-F${driver.rating} +e ${daring}`, box],
    ...points.map((spent, n) => [`${n ? `RENNABSCHNITT ${n}` : "QUALIFIKATION"}: ${spent}`, inputs[n]]),
  ];
  orders.entries.push({ box, lines });
  orders.cars.push({ box, lines });
}

function readWorkshop(orders) {
  const changeStock = (part, quantity) => {
    if (quantity) orders.stockChanges.set(part, (orders.stockChanges.get(part) ?? 0) + quantity);
  };
  for (const input of all("#scrap input")) {
    const quantity = orders.number(input);
    if (quantity) orders.lines.push([`ELIMINATION: ${quantity} ${input.name}`, input]);
    changeStock(input.name, -quantity);
  }
  for (const box of all(".kind")) {
    const { kind, cost } = box.dataset;
    const spend = (keyword, item, input, amount) => {
      orders.spending[item] -= amount;
      if (amount) orders.lines.push([`${keyword}: ${kind} ${sheetAmount(amount)}`, input]);
    };
    const start = field(box, "start");
    if (start) {
      if (start.checked) spend("ENTWICKLUNG", "development", start, rules.first_development_cost);
      continue;
    }
    const built = orders.number(field(box, "build"));
    const rolls = orders.number(field(box, "rolls"));
    spend("BAU", "building", field(box, "build"), built * cost);
    spend("ENTWICKLUNG", "development", field(box, "rolls"), rolls * rules.development_roll_cost);
    changeStock(`${data.team}-${kind}${data.levels[kind]}`, built);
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
