// Draws an answer as a chart, if it has figures over time, or a figure for each name.
"use strict";

const TIME_COLUMNS = ["round_no", "round", "year", "season", "race"];
// These count or rank something, so they are not worth plotting.
const ORDINAL_COLUMNS = [...TIME_COLUMNS, "rank", "place", "position", "seq", "edition", "commit"];
const MOST_LINES = 30;
const MOST_BARS = 40;
// Turning the hue by this angle keeps the colours of any number of lines apart.
const GOLDEN_ANGLE = 137.5;
const DASH_PATTERNS = [[], [6, 3], [2, 2]];

const isNameColumn = ({ name, isNumber }) => !isNumber && name !== "round";
const isTimeColumn = ({ name, isNumber }) => name === "round" || (isNumber && TIME_COLUMNS.includes(name));
const isFigureColumn = ({ name, isNumber }) => isNumber && !ORDINAL_COLUMNS.includes(name.replace(/^(first|last|best)_/, ""));

// Returns the indexes of the columns that pass a test.
function columnsWhere(columns, test) {
  return [...columns.keys()].filter((index) => test(columns[index]));
}

// Counts the different values, or combinations of values, that the rows have in these columns.
function countDistinct(rows, ...indexes) {
  return new Set(rows.map((row) => JSON.stringify(indexes.map((index) => row[index])))).size;
}

// Chooses the columns for a chart, or returns null if none fits the answer. `figures` are those that
// can be plotted. With `time` the chart has lines, one for each `name`. Without it, it has bars.
function shapeOf(answer) {
  const figures = columnsWhere(answer.columns, isFigureColumn);
  if (answer.rows.length < 2 || !figures.length) return null;
  return shapeOfLines(answer, figures) ?? shapeOfBars(answer, figures);
}

// Looks for one row for each time, or for each time and name.
function shapeOfLines({ columns, rows }, figures) {
  const names = columnsWhere(columns, isNameColumn);
  const mostLines = Math.min(MOST_LINES, rows.length / 2);
  for (const time of columnsWhere(columns, isTimeColumn)) {
    const timeCount = countDistinct(rows, time);
    if (timeCount < 2) continue;
    if (timeCount === rows.length && !names.length) return { figures, time };
    for (const name of names) {
      const hasOnePointEach = countDistinct(rows, time, name) === rows.length;
      if (hasOnePointEach && countDistinct(rows, name) <= mostLines) return { figures, time, name };
    }
  }
  return null;
}

// Looks for a column that tells all rows apart: a name, or else the first column of numbers.
function shapeOfBars({ columns, rows }, figures) {
  if (rows.length > MOST_BARS) return null;
  const [firstNumbers] = columnsWhere(columns, (column) => column.isNumber);
  const candidates = [...columnsWhere(columns, isNameColumn), firstNumbers];
  const name = candidates.find((index) => countDistinct(rows, index) === rows.length);
  const otherFigures = figures.filter((index) => index !== name);
  if (name === undefined || !otherFigures.length) return null;
  return { figures: otherFigures, name };
}

// Sorts the start first, and round 10/1 after 9/6.
function compareTimes(a, b) {
  if (a === "start") return -1;
  if (b === "start") return 1;
  return `${a}`.localeCompare(b, "en", { numeric: true });
}

// Returns a line of Chart.js for each name, with its points in the order of `times`.
function linesOf(rows, { time, name }, figure, times) {
  const pointsByName = new Map();
  const rowsInOrder = [...rows].sort((a, b) => times.indexOf(a[time]) - times.indexOf(b[time]));
  for (const row of rowsInOrder) {
    if (!pointsByName.has(row[name])) pointsByName.set(row[name], []);
    if (row[figure] !== null) pointsByName.get(row[name]).push({ x: row[time], y: Number(row[figure]) });
  }
  return [...pointsByName].map(([label, points], index) => {
    const colour = `hsl(${(index * GOLDEN_ANGLE) % 360} 65% 48%)`;
    const borderDash = DASH_PATTERNS[index % DASH_PATTERNS.length];
    return { label, data: points, borderColor: colour, backgroundColor: colour, borderDash };
  });
}

const pageColour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

function drawLines(canvas, { columns, rows }, shape, figure) {
  const labels = [...new Set(rows.map((row) => row[shape.time]))].sort(compareTimes);
  const datasets = linesOf(rows, shape, figure, labels);
  const x = { type: "category", title: { display: true, text: columns[shape.time].heading } };
  const legend = { display: "name" in shape, position: "bottom", labels: { boxWidth: 14, boxHeight: 2 } };
  // The legend needs more room for more lines.
  canvas.parentNode.style.height = `${18 + datasets.length / 2.5}rem`;
  new Chart(canvas, { type: "line", data: { labels, datasets }, options: { scales: { x }, plugins: { legend } } });
}

function drawBars(canvas, { rows }, shape, figure) {
  const labels = rows.map((row) => row[shape.name] ?? "");
  const lengths = rows.map((row) => (row[figure] === null ? null : Number(row[figure])));
  const datasets = [{ data: lengths, backgroundColor: pageColour("accent") }];
  const options = { indexAxis: "y", scales: { y: { ticks: { autoSkip: false } } }, plugins: { legend: { display: false } } };
  canvas.parentNode.style.height = `${3 + 1.4 * rows.length}rem`;
  new Chart(canvas, { type: "bar", data: { labels, datasets }, options });
}

// Shows the chart, with a list from which the player picks the figure. It is hidden if none fits.
function drawChart(answer) {
  const shape = answer ? shapeOf(answer) : null;
  byId("chart").hidden = !shape;
  if (!shape) return;
  Object.assign(Chart.defaults, {
    color: pageColour("ink"),
    borderColor: pageColour("rule"),
    animation: false,
    maintainAspectRatio: false,
    locale: lang,
  });
  const canvas = document.querySelector("canvas");
  const figurePicker = byId("plotted");
  figurePicker.replaceChildren(...shape.figures.map((index) => new Option(answer.columns[index].heading, index)));
  const redraw = () => {
    Chart.getChart(canvas)?.destroy();
    if ("time" in shape) drawLines(canvas, answer, shape, figurePicker.value);
    else drawBars(canvas, answer, shape, figurePicker.value);
  };
  figurePicker.onchange = redraw;
  redraw();
}
