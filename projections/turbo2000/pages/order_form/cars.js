// From the drivers' boxes to the entry sheets. T9, T10 and T42 are repeated here, since they must be instant.

// Makes a line of the sheet. `place` is the field, or group of fields, at which a remark on it is shown.
function sheetLine(text, place) {
  return { text, place };
}

function textOf(lines) {
  return lines.map((line) => line.text).join("\n");
}

// What the drivers' boxes say at this moment: the lines of the entry sheets, and the remarks on them.
class Entries extends Reader {
  // The entry sheets, each as {box, lines}: those of cars and of training bids, and those of cars alone.
  sheets = [];
  cars = [];
  racedParts = [];
  trainingBids = 0;

  // This takes what the team has in that round. `drivers` are in the order of their boxes.
  constructor({ team, round, rules, parts, drivers }) {
    super();
    this.team = team;
    this.round = round;
    this.rules = rules;
    this.parts = new Map(parts.map((part) => [part.name, part]));
    this.drivers = drivers;
  }

  readDrivers() {
    for (const [index, box] of all(".car").entries()) readDriver(this, box, this.drivers[index]);
  }

  // Says whether the form itself has found nothing that keeps the sheet from being sent.
  get isSound() {
    return !this.remarks.some((remark) => remark.blocks);
  }

  // Puts a sheet's heading above these lines, and an empty line below them.
  withHeading(title, lines, place) {
    return [
      sheetLine(title, place),
      sheetLine(`RENNSTALL: ${this.team}`, field(form, "team")),
      sheetLine(`RENNEN: ${this.round}`),
      ...lines,
      sheetLine(""),
    ];
  }

  #linesOf(sheets) {
    return sheets.flatMap(({ box, lines }) => this.withHeading("RENNMELDEBLATT", lines, box));
  }

  // Gives the lines of every entry sheet.
  get entryLines() {
    return this.#linesOf(this.sheets);
  }

  // Gives the cars' entry sheets, for a practice race. It is empty without a car.
  get plan() {
    return textOf(this.#linesOf(this.cars));
  }
}

// Works out T9 or, with the rules of 1996, T42. The factors are the four ratings, with boost and daring added.
function performancePoints(rules, factors) {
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
function readDriver(entries, box, driver) {
  const isEntered = field(box, "enter").checked;
  // Only a round with a training camp has this field.
  const trainingField = field(box, "training");
  const hasTrainingBid = Boolean(trainingField) && isFilledIn(trainingField);
  box.querySelector(".entered").hidden = !isEntered;
  if (trainingField) trainingField.closest(".resting").hidden = isEntered && !hasTrainingBid;
  if (isEntered) {
    if (hasTrainingBid) entries.warning(trainingField, "races_instead", driver);
    readCar(entries, box, driver);
    return;
  }
  const isCarFilledIn = all(".entered .fields [name]", box).some(isFilledIn);
  if (isCarFilledIn) entries.warning(field(box, "enter"), "not_entered", driver);
  const bid = trainingField ? entries.number(trainingField) : 0;
  entries.trainingBids += bid;
  if (bid) {
    const line = sheetLine(`TRAINING: ${driver.driver} DM ${sheetAmount(bid)}`, trainingField);
    entries.sheets.push({ box, lines: [line] });
  }
}

// Gives a car's chassis, engine and tyres, or null if one is lacking. It objects to a part that other cars have used up.
function readParts(entries, box, driver) {
  const selects = [field(box, "W"), field(box, "M"), field(box, "R")];
  const carParts = selects.map((select) => entries.parts.get(select.value));
  entries.racedParts.push(...carParts);
  if (carParts.includes(undefined)) {
    entries.problem(box, "incomplete", driver);
    return null;
  }
  for (const [index, part] of carParts.entries()) {
    const timesRaced = entries.racedParts.filter((racedPart) => racedPart === part).length;
    if (timesRaced > part.held) entries.problem(selects[index], "in_use", part);
  }
  return carParts;
}

// Reads an entered car, shows its figures, and adds its entry sheet.
function readCar(entries, box, driver) {
  const carParts = readParts(entries, box, driver);
  if (!carParts) {
    showGauges(box, { performance: NaN, risk: NaN, left: NaN });
    return;
  }
  const [chassis, engine, tyres] = carParts;
  const boost = entries.requiredNumber(field(box, "boost"));
  const daring = entries.requiredNumber(field(box, "daring"));
  const tunedRatings = [engine.rating + boost, tyres.rating, driver.rating + daring];
  const isTuningAtFault = Number.isNaN(boost) || Number.isNaN(daring);
  const performance = isTuningAtFault ? NaN : performancePoints(entries.rules, [chassis.rating, ...tunedRatings]);
  const risk = daring + Math.floor(Math.max(...tunedRatings) / chassis.rating);

  const pointFields = all("[name=points]", box);
  const points = pointFields.map((input) => entries.number(input));
  const left = performance - sum(points);
  showGauges(box, { performance, risk, left });
  if (left < 0) {
    const lastWithPoints = pointFields[points.findLastIndex((spent) => spent > 0)];
    entries.problem(lastWithPoints, "too_many_points", { ...driver, points: -left });
  }
  if (left > 0) entries.forecast(box, "unspent", { ...driver, points: left });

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
  entries.sheets.push({ box, lines });
  entries.cars.push({ box, lines });
}
