// The drivers' boxes of the order form, fitted to a past round. `past` is what the worker's `choose` gives.
// An entry is {cars, bids}. A bid for the training camp is [driver, amount].

const PART_FIELDS = { W: "chassis", M: "engine", R: "tyres" };

// Puts a blank box for each of the team's drivers into the form.
function showBlankBoxes(past) {
  const racedParts = past.cars.flatMap((car) => [car.chassis, car.engine, car.tyres]);
  byId("boxes").replaceChildren(...past.drivers.map((driver) => blankBox(driver, past, racedParts)));
}

function blankBox({ driver, rating }, past, racedParts) {
  const box = byId("blank-box").content.querySelector(".car").cloneNode(true);
  box.dataset.key = `car ${driver}`;
  box.querySelector("legend").textContent = `${driver}-F${rating}`;
  for (const kind of Object.keys(PART_FIELDS)) {
    const inStock = past.parts.filter((part) => part.kind === kind && part.held > 0);
    listParts(field(box, kind), inStock, racedParts);
  }
  field(box, "boost").dataset.high = past.rules.max_boost;
  field(box, "daring").dataset.high = past.rules.max_daring;
  addSections(box, past.sections);
  if (past.training) field(box, "training").dataset.unit = past.rules.money_unit;
  else box.querySelector(".resting").remove();
  return box;
}

// Lists these parts, best first, and starts with the best of those that did not race.
function listParts(select, inStock, racedParts) {
  const bestFirst = [...inStock].sort((first, second) => second.rating - first.rating);
  const spare = bestFirst.find((part) => part.held > racedParts.filter((name) => name === part.name).length);
  for (const part of bestFirst) {
    const isPreselected = part === spare;
    select.add(new Option(say("held", { part: part.name, held: part.held }), part.name, isPreselected, isPreselected));
  }
}

// Adds the fields for all sections after the first.
function addSections(box, sections) {
  const firstSection = all("[name=points]", box).at(-1).parentNode;
  for (let section = 2; section <= sections; section += 1) {
    const label = firstSection.cloneNode(true);
    label.firstChild.textContent = say("section", { n: section });
    label.querySelector("input").dataset.key = `section ${section}`;
    firstSection.parentNode.append(label);
  }
}

// Gives what the fields of a car's box hold for that car, by their keys.
function contentsOfCar(car, sections) {
  const fields = { boost: car.boost, daring: car.daring, qualifying: car.points[0] };
  for (const [kind, name] of Object.entries(PART_FIELDS)) fields[kind] = car[name];
  for (let section = 1; section <= sections; section += 1) fields[`section ${section}`] = car.points[section];
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [`car ${car.driver}: ${key}`, String(value ?? "")]));
}

// Fills blank boxes with an entry. Returns false if they have no field or no choice for some of it.
function fillInEntry({ cars, bids }, past) {
  const fields = {};
  for (const car of cars) Object.assign(fields, contentsOfCar(car, past.sections), { [`car ${car.driver}: enter`]: true });
  for (const [driver, amount] of bids) fields[`car ${driver}: training`] = grouped(amount);
  return Object.keys(fillIn(fields)).length === 0;
}

// Fills blank boxes with what the team entered. A rejected car is filled in too, but is not ticked.
function fillInRealEntry(past) {
  const racingDrivers = past.cars.map((car) => car.driver);
  for (const car of past.rejected_cars) {
    if (!racingDrivers.includes(car.driver)) fillIn(contentsOfCar(car, past.sections));
  }
  fillInEntry(past, past);
  // Nothing of this was typed here, so "Spread the rest" may change the sections.
  for (const box of all(".car")) {
    const sectionFields = all("[name=points]", box).slice(1);
    field(box, "shares").value = sectionFields.map((input) => input.dataset.key).join(",");
  }
}

// Gives the entry that the boxes hold. No field may be at fault.
function entryInBoxes(past) {
  const reader = new Reader();
  const entry = { cars: [], bids: [] };
  for (const [index, box] of all(".car").entries()) {
    const { driver } = past.drivers[index];
    const trainingField = field(box, "training");
    if (field(box, "enter").checked) entry.cars.push(carInBox(box, driver, reader));
    else if (trainingField && reader.number(trainingField)) entry.bids.push([driver, reader.number(trainingField)]);
  }
  return entry;
}

function carInBox(box, driver, reader) {
  const car = {
    driver,
    boost: reader.number(field(box, "boost")),
    daring: reader.number(field(box, "daring")),
    points: all("[name=points]", box).map((input) => reader.number(input)),
  };
  for (const [kind, name] of Object.entries(PART_FIELDS)) car[name] = field(box, kind).value;
  return car;
}
