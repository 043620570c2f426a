// A chart for an answer that has the shape: figures over time, or a figure for each name.
"use strict";

const TIMES = ["round_no", "round", "year", "season", "race"];
const ORDINALS = [...TIMES, "rank", "place", "position", "seq", "edition", "commit"];
const MOST_LINES = 30;
const MOST_BARS = 40;

function shapeOf({ columns, rows }) {
  const indices = (test) => columns.flatMap((column, n) => (test(column) ? [n] : []));
  const [names, times] = [indices((c) => !c.isNumber && c.name !== "round"), indices((c) => TIMES.includes(c.name) && (c.isNumber || c.name === "round"))];
  const figures = indices((c) => c.isNumber && !ORDINALS.includes(c.name.replace(/^(first|last|best)_/, "")));
  const distinct = (...own) => new Set(rows.map((row) => JSON.stringify(own.map((n) => row[n])))).size;
  if (rows.length < 2 || !figures.length) return null;
  for (const time of times.filter((n) => distinct(n) > 1)) {
    if (distinct(time) === rows.length && !names.length) return { figures, time };
    const name = names.find((n) => distinct(n) <= Math.min(MOST_LINES, rows.length / 2) && distinct(time, n) === rows.length);
    if (name !== undefined) return { figures, time, name };
  }
  const name = [...names, ...indices((c) => c.isNumber).slice(0, 1)].find((n) => distinct(n) === rows.length);
  const others = figures.filter((n) => n !== name);
  return name !== undefined && others.length && rows.length <= MOST_BARS ? { figures: others, name } : null;
}

function linesOf(rows, { time, name }, figure, times) {
  const lines = new Map();
  for (const row of [...rows].sort((a, b) => times.indexOf(a[time]) - times.indexOf(b[time]))) {
    if (!lines.has(row[name])) lines.set(row[name], []);
    if (row[figure] !== null) lines.get(row[name]).push({ x: row[time], y: Number(row[figure]) });
  }
  return [...lines].map(([label, data], n) => {
    const colour = `hsl(${(n * 137.5) % 360} 65% 48%)`;
    return { label, data, borderColor: colour, backgroundColor: colour, borderDash: [[], [6, 3], [2, 2]][n % 3] };
  });
}

function drawChart(answer) {
  const shape = answer && shapeOf(answer);
  byId("chart").hidden = !shape;
  if (!shape) return;
  const { columns, rows } = answer;
  const [canvas, plotted] = [document.querySelector("canvas"), byId("plotted")];
  const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
  Object.assign(Chart.defaults, { color: colour("ink"), borderColor: colour("rule"), animation: false, maintainAspectRatio: false, locale: lang });
  plotted.replaceChildren(...shape.figures.map((n) => new Option(columns[n].name, n)));
  plotted.onchange = () => {
    Chart.getChart(canvas)?.destroy();
    if ("time" in shape) {
      const labels = [...new Set(rows.map((row) => row[shape.time]))].sort((a, b) => (b === "start") - (a === "start") || `${a}`.localeCompare(b, "en", { numeric: true }));
      const datasets = linesOf(rows, shape, plotted.value, labels);
      const x = { type: "category", title: { display: true, text: columns[shape.time].name } };
      const legend = { display: "name" in shape, position: "bottom", labels: { boxWidth: 14, boxHeight: 2 } };
      canvas.parentNode.style.height = `${18 + datasets.length / 2.5}rem`;
      new Chart(canvas, { type: "line", data: { labels, datasets }, options: { scales: { x }, plugins: { legend } } });
    } else {
      const datasets = [{ data: rows.map((row) => row[plotted.value] && Number(row[plotted.value])), backgroundColor: colour("accent") }];
      const options = { indexAxis: "y", scales: { y: { ticks: { autoSkip: false } } }, plugins: { legend: { display: false } } };
      canvas.parentNode.style.height = `${3 + 1.4 * rows.length}rem`;
      new Chart(canvas, { type: "bar", data: { labels: rows.map((row) => row[shape.name] ?? ""), datasets }, options });
    }
  };
  plotted.onchange();
}
