// The order form: reads the fields, shows the figures, and writes the sheet.
// It repeats T9, T10, T23, T26 and T42 for display only. A test holds it to `pitbook check`.
"use strict";

const data = JSON.parse(document.getElementById("form-data").textContent);
const rules = data.rules;
const form = document.querySelector(".order-form");
const all = (selector, within = form) => [...within.querySelectorAll(selector)];
const field = (within, name) => all("[name]", within).find((input) => input.name === name);
const parts = new Map(data.parts.map((part) => [part.name, part]));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const add = (counts, key, n) => counts.set(key, (counts.get(key) ?? 0) + n).get(key);
const grouped = (amount) => amount.toLocaleString(document.documentElement.lang).replace("-", "\u2212");
const sheetAmount = (amount) => String(amount).replace(/\B(?=(\d{3})+$)/g, ".");
const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const say = (key, facts = {}) => data.words[key].replace(/\{(\w+)\}/g, (_, name) => facts[name]);

class Orders {
  constructor() {
    this.team = data.team || oneLine(field(form, "team").value);
    this.lines = [];
    this.entries = [];
    this.problems = [];
    this.warnings = [];
    this.raced = new Map();
    this.scrapped = new Map();
    this.destroyed = new Map();
    this.built = new Map();
    this.sold = new Map();
    this.sales = 0;
    this.requests = 0;
    this.money = {
      salary: -sum(data.drivers.map((driver) => driver.salary)),
      training: 0,
      sponsor_money: rules.sponsor_money,
      maintenance: 0,
      building: 0,
      development: 0,
      deal: 0,
      interest: 0,
    };
  }

  // An empty field is 0. One that the browser finds out of range is a problem.
  number(input, needed = false) {
    if (!input.validity.valid || (needed && input.value === "")) {
      const label = oneLine(input.labels[0].textContent);
      const limits = { low: grouped(+input.min), high: grouped(+input.max), step: grouped(+input.step) };
      this.problems.push(say(input.step === "1" ? "range" : "amount", { label, ...limits }));
      return 0;
    }
    return Number(input.value);
  }

  get balance() {
    return data.cash + sum(Object.values(this.money));
  }
}

function performance(chassis, engine, tyres, driver) {
  const factors = [chassis, engine, tyres, driver];
  const product = (numbers) => numbers.reduce((total, number) => total * number);
  return rules.performance === "1996"
    ? Math.floor(product(factors.sort((a, b) => a - b).slice(0, 3)) / 10)
    : Math.floor(product(factors) / 100);
}

function readCar(orders, box, driver) {
  const entered = field(box, "enter").checked;
  box.querySelector(".entered").hidden = !entered;
  all(".resting", box).forEach((row) => (row.hidden = entered));
  if (!entered) {
    const bid = data.training ? orders.number(field(box, "training")) : 0;
    orders.money.training -= bid;
    if (bid) orders.entries.push([`TRAINING: ${driver.driver} DM ${sheetAmount(bid)}`]);
    return;
  }
  const [chassis, engine, tyres] = [..."WMR"].map((kind) => parts.get(field(box, kind).value));
  if (!(chassis && engine && tyres)) {
    orders.problems.push(say("incomplete", driver));
    return;
  }
  for (const part of [chassis, engine, tyres]) {
    if (add(orders.raced, part, 1) > part.held) orders.problems.push(say("in_use", part));
  }
  const boost = orders.number(field(box, "boost"), true);
  const daring = orders.number(field(box, "daring"), true);
  const tuned = [engine.rating + boost, tyres.rating, driver.rating + daring];
  const total = performance(chassis.rating, ...tuned);
  const risk = daring + Math.floor(Math.max(...tuned) / chassis.rating);
  const points = all("[name=points]", box).map((input) => orders.number(input));
  const left = total - sum(points);
  for (const [name, value] of Object.entries({ performance: total, risk, left })) {
    field(box, name).value = grouped(value);
  }
  field(box, "left").classList.toggle("loss", left < 0);
  field(box, "risk").classList.toggle("loss", risk >= 7);
  box.dataset.performance = total;
  if (left < 0) orders.problems.push(say("too_many_points", { ...driver, points: -left }));
  if (left > 0) orders.warnings.push(say("unspent", { ...driver, points: left }));
  if (risk >= 10) orders.warnings.push(say("crash", driver));
  // What the race is sure to take.
  add(orders.destroyed, tyres, 1);
  if (risk >= 10) add(orders.destroyed, engine, 1);
  if (risk >= 10 || chassis.rating <= rules.start_wear) add(orders.destroyed, chassis, 1);
  if (chassis.rating <= rules.start_wear) orders.warnings.push(say("start", driver));
  orders.entries.push([
    `W: ${chassis.name}`,
    `M: ${engine.name} +d ${boost}`,
    `R: ${tyres.name}`,
    `F: ${driver.driver}-F${driver.rating} +e ${daring}`,
    ...points.map((spent, n) => `${n ? `RENNABSCHNITT ${n}` : "QUALIFIKATION"}: ${spent}`),
  ]);
}

function readWorkshop(orders) {
  const upkeep = { W: rules.chassis_maintenance, M: rules.engine_maintenance, R: rules.tyres_maintenance };
  for (const input of all("#scrap input")) {
    const part = parts.get(input.name);
    const quantity = orders.number(input);
    const kept = part.held - (orders.destroyed.get(part) ?? 0) - quantity;
    orders.scrapped.set(part, quantity);
    if (quantity) orders.lines.push(`ELIMINATION: ${quantity} ${part.name}`);
    if (quantity && kept < 0) orders.problems.push(say("used_up", part));
    if (data.ends_year) orders.money.maintenance -= Math.max(0, kept) * upkeep[part.kind];
  }
  const spend = (keyword, item, kind, amount) => {
    orders.money[item] -= amount;
    if (amount) orders.lines.push(`${keyword}: ${kind} ${sheetAmount(amount)}`);
  };
  for (const box of all(".kind")) {
    const { kind, cost } = box.dataset;
    if (field(box, "start")) {
      spend("ENTWICKLUNG", "development", kind, field(box, "start").checked * rules.first_development_cost);
    } else {
      const quantity = orders.number(field(box, "build"));
      orders.built.set(`${orders.team}-${kind}${data.levels[kind]}`, quantity);
      spend("BAU", "building", kind, quantity * cost);
      spend("ENTWICKLUNG", "development", kind, orders.number(field(box, "rolls")) * rules.development_roll_cost);
    }
  }
}

function readDeals(orders) {
  const deals = [];
  const warnIfRaced = (name, quantity) => {
    const part = parts.get(name);
    const raced = orders.raced.get(part) ?? 0;
    if (raced && part.held - raced - orders.scrapped.get(part) < quantity) orders.warnings.push(say("raced", part));
  };
  for (const box of all(".answer")) {
    const deal = data.deals[box.dataset.deal];
    const quantity = orders.number(field(box, "quantity"));
    if (!quantity) continue;
    const price = orders.number(field(box, "price"), true);
    if (deal.side === "offer") {
      orders.money.deal -= quantity * price;
      deals.push(`${deal.team}: Kaufe ${quantity} (${box.dataset.goods}) zu ${sheetAmount(price)}`);
    } else {
      const part = parts.get(field(box, "part").value);
      const gone = (orders.destroyed.get(part) ?? 0) + (orders.scrapped.get(part) ?? 0);
      const stock = part.held + (orders.built.get(part.name) ?? 0) - gone;
      if (add(orders.sold, part, quantity) > stock) orders.warnings.push(say("short", part));
      else orders.sales += quantity * price;
      warnIfRaced(part.name, quantity);
      deals.push(`${deal.team}: Verkaufe ${quantity} ${field(box, "part").value} zu ${sheetAmount(price)}`);
    }
  }
  let previousInUse = true;
  for (const box of all(".posting")) {
    const side = field(box, "side").value;
    box.hidden = !side && !previousInUse;
    previousInUse = Boolean(side);
    all(".terms, .offer, .request", box).forEach((part) => (part.hidden = !side || !part.matches(`.terms, .${side}`)));
    if (!side) continue;
    const [quantity, price] = ["quantity", "price"].map((name) => orders.number(field(box, name), true));
    const to = field(box, "to").value;
    if (side === "request") {
      const goods = field(box, "kind").value + orders.number(field(box, "rating"), true);
      orders.requests += quantity * price;
      deals.push(`${to}: Suche ${quantity} ${goods} bis ${sheetAmount(price)}`);
    } else if (field(box, "part").value) {
      warnIfRaced(field(box, "part").value, quantity);
      deals.push(`${to}: Biete ${quantity} ${field(box, "part").value} ab ${sheetAmount(price)}`);
    }
  }
  if (deals.length > rules.deal_lines) orders.problems.push(say("too_many_deals", { limit: rules.deal_lines }));
  orders.lines.push(...deals.map((deal) => `GESCHAEFT: ${orders.team} an ${deal}`));
}

function readBids(orders) {
  for (const box of all(".bid")) {
    const free = data.free[field(box, "driver").value];
    if (!free) continue;
    const salary = orders.number(field(box, "salary"), true);
    if (free.bid >= salary) orders.warnings.push(say("outbid", { ...free, bid: grouped(free.bid) }));
    orders.lines.push(`VERTRAG: ${free.driver}-F${free.rating} JAHR: ${free.year} DM ${sheetAmount(salary)}`);
  }
}

function settleAccount(orders) {
  const { building, development, deal, training } = orders.money;
  const credit = orders.balance + data.credit_limit;
  const short = Math.max(deal ? data.requested - credit : 0, orders.requests ? orders.requests - credit : 0);
  // T24 cuts these to what is left after the race, so a player may count on a prize.
  const gamble = building || development || training ? deal - credit : 0;
  if (short > 0) orders.problems.push(say("credit", { amount: grouped(short) }));
  else if (gamble > 0) orders.warnings.push(say("credit", { amount: grouped(gamble) }));
  const interest = (Math.max(0, -orders.balance - orders.sales) * rules.interest_percent) / 100;
  orders.money.interest = -Math.ceil(interest / rules.money_unit) * rules.money_unit;
}

function personalLines(orders) {
  const value = (name) => oneLine(field(form, name).value);
  const lines = value("password") ? [`KENNWORT: ${value("password")}`] : [];
  if (data.team) return lines;
  if (!/^[\p{L}\p{N}]+(-+[\p{L}\p{N}]+)*$/u.test(orders.team)) orders.problems.push(say("team_name"));
  if (data.taken_names.includes(orders.team.toLowerCase())) orders.problems.push(say("name_taken"));
  if (!value("player") || !value("address")) orders.problems.push(say("unsigned"));
  return [`SPIELER: ${value("player")}`, `ADRESSE: ${value("address")}`, ...lines];
}

function sheetOf(orders) {
  const heading = [`RENNSTALL: ${orders.team}`, `RENNEN: ${data.round}`];
  const contact = oneLine(field(form, "contact").value);
  const sheets = [
    ["ZUGABGABEBLATT", ...personalLines(orders), ...heading, ...orders.lines, ...(contact ? [`KONTAKTE: ${contact}`] : [])],
    ...orders.entries.map((lines) => ["RENNMELDEBLATT", ...heading, ...lines]),
  ];
  return sheets.map((lines) => lines.join("\n") + "\n").join("\n");
}

function show(orders, sheet) {
  for (const [key, amount] of Object.entries({ cash: data.cash, ...orders.money, cash_left: orders.balance })) {
    const row = document.getElementById(`money-${key}`);
    row.hidden = !amount && !key.startsWith("cash");
    row.cells[1].textContent = grouped(amount || 0);
    row.cells[1].classList.toggle("loss", amount < 0);
  }
  const item = (text, className) => Object.assign(document.createElement("li"), { textContent: text, className });
  form.querySelector(".problems").replaceChildren(
    ...[...new Set(orders.problems)].map((text) => item(text, "problem strong")),
    ...[...new Set(orders.warnings)].map((text) => item(text, "faint")),
  );
  field(form, "sheet").value = sheet;
  const ready = orders.problems.length === 0;
  const [save, mail] = ["save", "mail"].map((id) => document.getElementById(id));
  const text = encodeURIComponent(sheet.toWellFormed?.() ?? sheet).replaceAll("%0A", "%0D%0A");
  field(form, "copy").disabled = !ready;
  save.download = `${orders.team}-${data.round.replace("/", "-")}.txt`;
  save.href = `data:text/plain;charset=utf-8,${text}`;
  mail.href = `mailto:?subject=${encodeURIComponent(`${orders.team} ${data.round}`)}&body=${text}`;
  if (!ready) [save, mail].forEach((link) => link.removeAttribute("href"));
  document.getElementById("status").textContent = ready ? "" : say("not_ready");
}

function update() {
  const orders = new Orders();
  all(".car").forEach((box, n) => readCar(orders, box, data.drivers[n]));
  [readWorkshop, readDeals, readBids, settleAccount].forEach((read) => read(orders));
  show(orders, sheetOf(orders));
}

// Shares what qualifying leaves among the sections. Without a figure there, qualifying gets a share too.
function spread(box) {
  const inputs = all("[name=points]", box);
  const open = inputs[0].value ? inputs.slice(1) : inputs;
  const left = Math.max(0, Number(box.dataset.performance ?? 0) - Number(inputs[0].value));
  open.forEach((input, n) => (input.value = Math.floor((left + n) / open.length)));
  update();
}

async function copy() {
  const sheet = field(form, "sheet");
  sheet.select();
  // A page on plain http has no clipboard API.
  const copied = await navigator.clipboard?.writeText(sheet.value).then(() => true, () => false);
  document.getElementById("status").textContent = say(copied || document.execCommand("copy") ? "copied" : "selected");
}

form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
all(".car").forEach((box) => field(box, "spread").addEventListener("click", () => spread(box)));
field(form, "copy").addEventListener("click", copy);
update();
