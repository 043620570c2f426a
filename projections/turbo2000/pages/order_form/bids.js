// From the fields of the bids for drivers to their lines. The warnings repeat those of ledger/turbo2000/desk/blunders.py.

function readBids(orders) {
  const chosen = new Set();
  const bids = [];
  for (const box of all(".bid")) {
    const select = field(box, "driver");
    const salaryField = field(box, "salary");
    const free = market.free.find(({ year, driver }) => `${year} ${driver}` === select.value);
    // A phone cuts a long choice short.
    Object.assign(box.querySelector(".chosen"), { hidden: !free, textContent: select.selectedOptions[0].text });
    if (!free) {
      if (isFilledIn(salaryField)) orders.warning(select, "no_bid");
      continue;
    }
    if (chosen.has(free)) orders.warning(select, "bid_twice", free);
    chosen.add(free);
    const salary = orders.number(salaryField, true);
    orders.lines.push([`VERTRAG: ${free.driver}-F${free.rating} JAHR: ${free.year} DM ${sheetAmount(salary)}`, salaryField]);
    if (!Number.isNaN(salary)) bids.push({ free, salary, salaryField });
  }
  warnOfBids(orders, bids);
}

function warnOfBids(orders, bids) {
  const funds = fundsAfterRound(orders);
  // Of two bids for the same driver and year, only the higher can be paid.
  const salaries = new Map();
  for (const { free, salary, salaryField } of bids) {
    if (free.bid !== null && salary <= free.bid) {
      orders.forecast(salaryField, "bid_too_low", { driver: free.driver, published: grouped(free.bid) });
    } else if (salary > funds) {
      orders.forecast(salaryField, "salary_beyond_credit", { salary: grouped(salary), funds: grouped(funds) });
    } else {
      salaries.set(free, Math.max(salary, salaries.get(free) ?? 0));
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
