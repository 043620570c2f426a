// Money as sheets take it. A test holds this to ledger/turbo2000/sheets/amounts.py.

// "DM" before or after the amount. In "60 TDM" it belongs to the word for thousands.
const CURRENCY = /^DM\.?:? ?| ?(?<!T)DM\.?$/gi;

// Digits in threes, always with the same mark between them: 1.200.000 or 1'200'000.
const GROUPED_DIGITS = /[1-9][0-9]{0,2}(?<group>[., '])[0-9]{3}(?:\k<group>[0-9]{3})*/.source;
// An ending that says there are no pfennigs: ",-" or ",00".
const NO_PFENNIGS = /(?<point>[.,]) ?(?:--?|(?<pfennigs>00))/.source;
const WHOLE_AMOUNT = new RegExp(`^(?<digits>[0-9]+|${GROUPED_DIGITS})(?:${NO_PFENNIGS})?$`);

// Three decimals are taken only after a 0, since 1.500 could also mean 1500.
const DECIMAL = /[0-9]+(?:[.,][0-9]{1,2})?|0[.,][0-9]{3}/.source;
const THOUSAND = /k|tdm|tsd\.?|tausend|thousand/.source;
const MILLION = /mio\.?|mill?\.?|million(?:en|s)?/.source;
const SCALED_AMOUNT = new RegExp(`^(?<number>${DECIMAL}) ?(?:(?<thousand>${THOUSAND})|${MILLION})$`, "i");

// Reads an amount such as "DM 60.000,-" or "1,2 Mio". Returns null if it could be read in two ways, or in none.
function readAmount(typed) {
  // Phones put in typographic dashes and apostrophes.
  const plain = typed.replace(/[\u2010-\u2015\u2212]/g, "-").replace(/[\u2018\u2019]/g, "'");
  const text = plain.replace(CURRENCY, "");

  const whole = text.match(WHOLE_AMOUNT)?.groups;
  if (whole) {
    // In 1.200.00 or 600.00, a digit is more likely missing than pfennigs are meant.
    const mayLackDigit = whole.point === whole.group || whole.digits.length <= 3;
    if (whole.pfennigs && mayLackDigit) return null;
    return Number(whole.digits.replace(/\D/g, ""));
  }

  const scaled = text.match(SCALED_AMOUNT)?.groups;
  if (!scaled) return null;
  const factor = scaled.thousand ? 1_000 : 1_000_000;
  return Math.round(Number(scaled.number.replace(",", ".")) * factor);
}

// Writes an amount as sheets do in every language, with a dot before each three digits: 60.000.
function sheetAmount(amount) {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ".");
}
