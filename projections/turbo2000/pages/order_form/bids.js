// From the fields of the bids for drivers to their lines. The warnings repeat those of ledger/turbo2000/desk/blunders.py.

// Adds a line for each bid that has a driver, and warns of bids that cannot win or be paid.
function readBids(orders) {
  const chosenDrivers = new Set();
  const bids = [];
  for (const box of all(".bid")) {
    const select = field(box, "driver");
    const salaryField = field(box, "salary");
    const freeDriver = market.free.find((choice) => driverChoiceKey(choice) === select.value);
    // A phone cuts a long choice short, so it is repeated below the list.
    const repetition = box.querySelector(".chosen");
    repetition.hidden = !freeDriver;
    repetition.textContent = select.selectedOptions[0].text;
    if (!freeDriver) {
      if (isFilledIn(salaryField)) orders.warning(select, "no_bid");
      continue;
    }
    if (chosenDrivers.has(freeDriver)) orders.warning(select, "bid_twice", freeDriver);
    chosenDrivers.add(freeDriver);
    const salary = orders.requiredNumber(salaryField);
    const { driver, rating, year } = freeDriver;
    orders.addLine(`VERTRAG: ${driver}-F${rating} JAHR: ${year} DM ${sheetAmount(salary)}`, salaryField);
    if (!Number.isNaN(salary)) bids.push({ freeDriver, salary, salaryField });
  }
  warnOfBids(orders, bids);
}

// Warns of each bid that doesn't beat the published one, or that takes the team beyond its credit.
function warnOfBids(orders, bids) {
  const funds = fundsAfterRound(orders);
  // Of two bids for the same driver and year, only the higher can be paid.
  const salaries = new Map();
  for (const { freeDriver, salary, salaryField } of bids) {
    if (freeDriver.bid !== null && salary <= freeDriver.bid) {
      orders.forecast(salaryField, "bid_too_low", { driver: freeDriver.driver, published: grouped(freeDriver.bid) });
    } else if (salary > funds) {
      orders.forecast(salaryField, "salary_beyond_credit", { salary: grouped(salary), funds: grouped(funds) });
    } else {
      salaries.set(freeDriver, Math.max(salary, salaries.get(freeDriver) ?? 0));
      const total = sum([...salaries.values()]);
      if (total > funds) orders.forecast(salaryField, "salaries_beyond_credit", { salary: grouped(total), funds: grouped(funds) });
    }
  }
}

// Estimates cash and credit after this round, without prizes and sales. A field at fault counts as empty.
function fundsAfterRound(orders) {
  const spending = Object.values(orders.spending).filter((amount) => !Number.isNaN(amount));
  const cash = data.cash + data.routine_money + sum(spending);
  const debt = Math.max(0, -cash);
  const interest = Math.ceil((debt * rules.interest_percent) / (100 * rules.money_unit)) * rules.money_unit;
  return Math.max(0, cash - interest + data.credit_limit);
}
