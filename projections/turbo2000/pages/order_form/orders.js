// From the fields to the sheet. T9, T10 and T42 are repeated here, since they must be instant.

const rules = data.rules;
const parts = new Map(data.parts.map((part) => [part.name, part]));

// Letters and digits, with hyphens only between them.
const TEAM_NAME = /^[\p{L}\p{N}]+(-+[\p{L}\p{N}]+)*$/u;
const MAIL_ADDRESS = /\S@\S+\.\S/;

// Makes a line of the sheet. `place` is the field, or group of fields, at which a remark on it is shown.
function sheetLine(text, place) {
  return { text, place };
}

function textOf(lines) {
  return lines.map((line) => line.text).join("\n");
}

// All that the form says at this moment: the lines of its sheets, what they cost, and the remarks on them.
class Orders extends Reader {
  // The order sheet: the player's name, address and password, and then his orders.
  personalLines = [];
  orderLines = [];
  // The entry sheets, each as {box, lines}: those of cars and of training bids, and those of cars alone.
  entries = [];
  cars = [];
  spending = { training: 0, building: 0, development: 0, deal: 0 };
  dealCount = 0;
  racedParts = [];
  // Quantities by part: what is built less what is scrapped, and what is sold or offered.
  stockChanges = new Map();
  sold = new Map();

  constructor() {
    super();
    this.team = data.team || this.text(field(form, "team"));
    if (!data.team) readNewcomer(this);
    readPassword(this);
    for (const [index, box] of all(".car").entries()) readDriver(this, box, data.drivers[index]);
    const entersNoCar = data.drivers.length > 0 && this.racedParts.length === 0;
    // An addendum leaves the cars as they were entered before.
    if (entersNoCar && !this.isAddendum) this.warning(byId("cars"), "no_car");
    // Sales depend on what is built, and bids on all that is spent.
    readWorkshop(this);
    readDeals(this);
    readBids(this);
    readClosingLines(this);
  }

  get isAddendum() {
    return Boolean(data.team) && field(form, "addendum").checked;
  }

  // Says whether the form itself has found nothing that keeps the sheet from being sent.
  get isSound() {
    return !this.remarks.some((remark) => remark.blocks);
  }

  addLine(text, place) {
    this.orderLines.push(sheetLine(text, place));
  }

  // Books an amount under an item of `spending`, and adds the line that orders it. An amount of 0 needs no line.
  spend(item, lineStart, amount, place) {
    this.spending[item] -= amount;
    if (amount) this.addLine(`${lineStart} ${sheetAmount(amount)}`, place);
  }

  changeStock(part, quantity) {
    if (quantity) this.stockChanges.set(part, (this.stockChanges.get(part) ?? 0) + quantity);
  }

  // Puts a sheet's heading above these lines, and an empty line below them.
  #withHeading(title, lines, place) {
    return [
      sheetLine(title, place),
      sheetLine(`RENNSTALL: ${this.team}`, field(form, "team")),
      sheetLine(`RENNEN: ${data.round}`),
      ...lines,
      sheetLine(""),
    ];
  }

  #entrySheets(entries) {
    return entries.flatMap(({ box, lines }) => this.#withHeading("RENNMELDEBLATT", lines, box));
  }

  // Gives the lines of the order sheet, and then those of every entry sheet.
  get allLines() {
    const title = this.isAddendum ? "NACHTRAG" : "ZUGABGABEBLATT";
    const orderSheet = this.#withHeading(title, [...this.personalLines, ...this.orderLines]);
    return [...orderSheet, ...this.#entrySheets(this.entries)];
  }

  // Gives the whole text that the player sends.
  get sheet() {
    return textOf(this.allLines);
  }

  // Gives the cars' entry sheets, for a practice race. It is empty without a car.
  get plan() {
    return textOf(this.#entrySheets(this.cars));
  }
}

// Works out T9 or, with the rules of 1996, T42. The factors are the four ratings, with boost and daring added.
function performancePoints(factors) {
  const product = (numbers) => numbers.reduce((total, number) => total * number);
  if (rules.performance !== "1996") return Math.floor(product(factors) / 100);
  const lowestThree = [...factors].sort((a, b) => a - b).slice(0, 3);
  return Math.floor(product(lowestThree) / 10);
}

// Shows a car's performance points, its risk number and the points left, with a dash for any that is unknown.
function showGauges(box, figures) {
  for (const [name, value] of Object.entries(figures)) field(box, name).value = groupedOrDash(value);
  field(box, "left").classList.toggle("loss", figures.left < 0);
  field(box, "spread").disabled = Number.isNaN(figures.left);
  box.dataset.performance = figures.performance;
}

function groupedOrDash(number) {
  return Number.isNaN(number) ? "–" : grouped(number);
}

// Reads one driver's box: his car if he is entered, and otherwise his bid for training.
function readDriver(orders, box, driver) {
  const isEntered = field(box, "enter").checked;
  // Only a round with a training camp has this field.
  const trainingField = field(box, "training");
  const hasTrainingBid = Boolean(trainingField) && isFilledIn(trainingField);
  box.querySelector(".entered").hidden = !isEntered;
  if (trainingField) trainingField.closest(".resting").hidden = isEntered && !hasTrainingBid;
  if (isEntered) {
    if (hasTrainingBid) orders.warning(trainingField, "races_instead", driver);
    readCar(orders, box, driver);
    return;
  }
  const isCarFilledIn = all(".entered .fields [name]", box).some(isFilledIn);
  if (isCarFilledIn) orders.warning(field(box, "enter"), "not_entered", driver);
  const bid = trainingField ? orders.number(trainingField) : 0;
  orders.spending.training -= bid;
  if (bid) {
    const line = sheetLine(`TRAINING: ${driver.driver} DM ${sheetAmount(bid)}`, trainingField);
    orders.entries.push({ box, lines: [line] });
  }
}

// Gives a car's chassis, engine and tyres, or null if one is lacking. It objects to a part that other cars have used up.
function readParts(orders, box, driver) {
  const selects = [field(box, "W"), field(box, "M"), field(box, "R")];
  const carParts = selects.map((select) => parts.get(select.value));
  orders.racedParts.push(...carParts);
  if (carParts.includes(undefined)) {
    orders.problem(box, "incomplete", driver);
    return null;
  }
  for (const [index, part] of carParts.entries()) {
    const timesRaced = orders.racedParts.filter((racedPart) => racedPart === part).length;
    if (timesRaced > part.held) orders.problem(selects[index], "in_use", part);
  }
  return carParts;
}

// Reads an entered car, shows its figures, and adds its entry sheet.
function readCar(orders, box, driver) {
  const carParts = readParts(orders, box, driver);
  if (!carParts) {
    showGauges(box, { performance: NaN, risk: NaN, left: NaN });
    return;
  }
  const [chassis, engine, tyres] = carParts;
  const boost = orders.requiredNumber(field(box, "boost"));
  const daring = orders.requiredNumber(field(box, "daring"));
  const tunedRatings = [engine.rating + boost, tyres.rating, driver.rating + daring];
  const isTuningAtFault = Number.isNaN(boost) || Number.isNaN(daring);
  const performance = isTuningAtFault ? NaN : performancePoints([chassis.rating, ...tunedRatings]);
  const risk = daring + Math.floor(Math.max(...tunedRatings) / chassis.rating);

  const pointFields = all("[name=points]", box);
  const points = pointFields.map((input) => orders.number(input));
  const left = performance - sum(points);
  showGauges(box, { performance, risk, left });
  if (left < 0) {
    const lastWithPoints = pointFields[points.findLastIndex((spent) => spent > 0)];
    orders.problem(lastWithPoints, "too_many_points", { ...driver, points: -left });
  }
  if (left > 0) orders.forecast(box, "unspent", { ...driver, points: left });

  const lines = [
    sheetLine(`W: ${chassis.name}`, field(box, "W")),
    sheetLine(`M: ${engine.name} +d ${boost}`, field(box, "M")),
    sheetLine(`R: ${tyres.name}`, field(box, "R")),
    sheetLine(`F: ${driver.driver}-F${driver.rating} +e ${daring}`, box),
  ];
  for (const [section, spent] of points.entries()) {
    const keyword = section === 0 ? "QUALIFIKATION" : `RENNABSCHNITT ${section}`;
    lines.push(sheetLine(`${keyword}: ${spent}`, pointFields[section]));
  }
  orders.entries.push({ box, lines });
  orders.cars.push({ box, lines });
}

// Adds the lines for scrapping, building and development.
function readWorkshop(orders) {
  for (const input of all("#scrap input")) {
    const part = input.name;
    const quantity = orders.number(input);
    if (quantity) orders.addLine(`ELIMINATION: ${quantity} ${part}`, input);
    orders.changeStock(part, -quantity);
  }
  for (const box of all(".kind")) {
    const { kind, cost } = box.dataset;
    // A team that does not make this kind of part yet can only start to develop it.
    const startField = field(box, "start");
    if (startField) {
      if (startField.checked) orders.spend("development", `ENTWICKLUNG: ${kind}`, rules.first_development_cost, startField);
      continue;
    }
    const buildField = field(box, "build");
    const rollsField = field(box, "rolls");
    const quantity = orders.number(buildField);
    const rolls = orders.number(rollsField);
    orders.spend("building", `BAU: ${kind}`, quantity * cost, buildField);
    orders.spend("development", `ENTWICKLUNG: ${kind}`, rolls * rules.development_roll_cost, rollsField);
    orders.changeStock(`${data.team}-${kind}${data.levels[kind]}`, quantity);
  }
}

// Checks a newcomer's team name, and adds the lines with his name and address.
function readNewcomer(orders) {
  const teamField = field(form, "team");
  if (!orders.team) orders.problem(teamField, "needed", { label: labelOf(teamField) });
  else if (!TEAM_NAME.test(orders.team)) orders.problem(teamField, "team_name");
  if (market.taken_names.includes(orders.team.toLowerCase())) orders.problem(teamField, "name_taken");

  const addressField = field(form, "address");
  readRequiredLine(orders, "SPIELER", field(form, "player"));
  readRequiredLine(orders, "ADRESSE", addressField);
  const address = addressField.value.trim();
  if (address && !MAIL_ADDRESS.test(address)) orders.warning(addressField, "no_mail_address");
}

// Adds a line about the player, or objects that its field is empty.
function readRequiredLine(orders, keyword, input) {
  const text = orders.text(input);
  if (text) orders.personalLines.push(sheetLine(`${keyword}: ${text}`, input));
  else orders.problem(input, "needed", { label: labelOf(input) });
}

function readPassword(orders) {
  const input = field(form, "password");
  const password = orders.text(input);
  if (password) orders.personalLines.push(sheetLine(`KENNWORT: ${password}`, input));
}

// Adds the standing order, the contact line and the press release, where they are filled in.
function readClosingLines(orders) {
  // The press goes last, since it would take in what follows it.
  const fieldNames = { DAUERAUFTRAG: "standing", KONTAKTE: "contact", PRESSE: "press" };
  for (const [keyword, name] of Object.entries(fieldNames)) {
    const input = field(form, name);
    const text = orders.text(input);
    if (text) orders.addLine(`${keyword}: ${text}`, input);
  }
}
