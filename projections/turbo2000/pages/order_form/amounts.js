// Money as sheets take it. A test holds this to ledger/turbo2000/sheets/amounts.py.

const CURRENCY = /^DM\.?:? ?| ?(?<!T)DM\.?$/gi;
const WHOLE = /^(?<digits>[0-9]+|[1-9][0-9]{0,2}(?<group>[., '])[0-9]{3}(?:\k<group>[0-9]{3})*)(?:(?<point>[.,]) ?(?:--?|(?<pfennigs>00)))?$/;
const SCALED = /^(?<number>[0-9]+(?:[.,][0-9]{1,2})?|0[.,][0-9]{3}) ?(?:(?<thousand>k|tdm|tsd\.?|tausend|thousand)|mio\.?|mill?\.?|million(?:en|s)?)$/i;

// Null for what could be read in two ways, or in none.
function readAmount(typed) {
  const text = typed.replace(/[\u2010-\u2015\u2212]/g, "-").replace(/[\u2018\u2019]/g, "'").replace(CURRENCY, "");
  const [whole, scaled] = [WHOLE, SCALED].map((pattern) => text.match(pattern)?.groups);
  if (whole?.pfennigs && (whole.point === whole.group || whole.digits.length <= 3)) return null;
  if (whole) return Number(whole.digits.replace(/\D/g, ""));
  return scaled ? Math.round(scaled.number.replace(",", ".") * (scaled.thousand ? 1e3 : 1e6)) : null;
}

const sheetAmount = (amount) => String(amount).replace(/\B(?=(\d{3})+$)/g, ".");
