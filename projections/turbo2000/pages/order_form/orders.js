// From the fields to the sheet.

const rules = data.rules;

// Letters and digits, with hyphens only between them.
const TEAM_NAME = /^[\p{L}\p{N}]+(-+[\p{L}\p{N}]+)*$/u;
const MAIL_ADDRESS = /\S@\S+\.\S/;

// All that the form says at this moment: the lines of its sheets, what they cost, and the remarks on them.
class Orders extends Entries {
  // The order sheet: the player's name, address and password, and then his orders.
  personalLines = [];
  orderLines = [];
  spending = { training: 0, building: 0, development: 0, deal: 0 };
  dealCount = 0;
  // Quantities by part: what is built less what is scrapped, and what is sold or offered.
  stockChanges = new Map();
  sold = new Map();

  constructor() {
    super(data);
    if (!data.team) {
      this.team = this.text(field(form, "team"));
      readNewcomer(this);
    }
    readPassword(this);
    this.readDrivers();
    this.spending.training -= this.trainingBids;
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

  // Gives the lines of the order sheet, and then those of every entry sheet.
  get allLines() {
    const title = this.isAddendum ? "NACHTRAG" : "ZUGABGABEBLATT";
    const orderSheet = this.withHeading(title, [...this.personalLines, ...this.orderLines]);
    return [...orderSheet, ...this.entryLines];
  }

  // Gives the whole text that the player sends.
  get sheet() {
    return textOf(this.allLines);
  }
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
