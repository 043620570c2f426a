// Draws a race's result and the season's table as a picture for a chat group.

const WIDTH = 1080;
const MARGIN = 56;
const ROW = 62;
const GAP = 34;
const SQUARE = 18;
const COLOURS = { paper: "#fbf8f1", stripe: "#f2ede0", ink: "#1b1a17", faint: "#68645a", accent: "#c1121f" };
const FONT = '"Helvetica Neue", "Segoe UI", Roboto, Arial, "Liberation Sans", sans-serif';
const STYLES = {
  league: { font: `bold 34px ${FONT}`, colour: COLOURS.accent },
  title: { font: `bold 64px ${FONT}`, colour: COLOURS.ink },
  heading: { font: `bold 38px ${FONT}`, colour: COLOURS.ink },
  header: { font: `26px ${FONT}`, colour: COLOURS.faint },
  cell: { font: `36px ${FONT}`, colour: COLOURS.ink },
  leader: { font: `bold 36px ${FONT}`, colour: COLOURS.ink },
};
// Both tables have the driver in this column, which gets the room that the others leave.
const NAME_COLUMN = 1;

class Sheet {
  constructor(canvas) {
    this.pen = canvas.getContext("2d");
    this.pen.textBaseline = "middle";
    this.y = 0;
  }

  fill(colour, ...rectangle) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(...rectangle);
  }

  widthOf(text, style) {
    this.pen.font = style.font;
    return Math.ceil(this.pen.measureText(text).width);
  }

  // A text that is too long for its box is set narrower, so that no name is cut off.
  write(text, style, { x, width, height, isRight = false }) {
    Object.assign(this.pen, { font: style.font, fillStyle: style.colour, textAlign: isRight ? "right" : "left" });
    this.pen.fillText(text, isRight ? x + width : x, this.y + height / 2, width);
  }

  line(text, style, height) {
    this.write(text, style, { x: MARGIN, width: WIDTH - 2 * MARGIN, height });
    this.y += height;
  }

  chequeredBand() {
    for (let column = 0; column * SQUARE < WIDTH; column++) {
      this.fill(COLOURS.ink, column * SQUARE, this.y + (column % 2) * SQUARE, SQUARE, SQUARE);
    }
    this.y += 2 * SQUARE;
  }

  table({ title, alignments, header, rows }) {
    const widths = header.map((heading, column) =>
      Math.max(this.widthOf(heading, STYLES.header), ...rows.map((row) => this.widthOf(row[column], STYLES.leader))),
    );
    const others = widths.reduce((sum, width) => sum + width + GAP, 0) - widths[NAME_COLUMN] - GAP;
    widths[NAME_COLUMN] = WIDTH - 2 * MARGIN - others;
    const row = (cells, style) => {
      let x = MARGIN;
      cells.forEach((cell, column) => {
        this.write(cell, style, { x, width: widths[column], height: ROW, isRight: alignments[column] === "r" });
        x += widths[column] + GAP;
      });
      this.y += ROW;
    };
    this.y += GAP;
    this.line(title, STYLES.heading, ROW);
    row(header, STYLES.header);
    rows.forEach((cells, index) => {
      if (index % 2 === 0) this.fill(COLOURS.stripe, MARGIN / 2, this.y, WIDTH - MARGIN, ROW);
      row(cells, cells[0] === "1" ? STYLES.leader : STYLES.cell);
    });
  }
}

// Draws the summary, and returns the height that it needs.
function draw(canvas, summary) {
  const sheet = new Sheet(canvas);
  sheet.fill(COLOURS.paper, 0, 0, canvas.width, canvas.height);
  sheet.chequeredBand();
  sheet.y += GAP;
  sheet.line(summary.league, STYLES.league, 48);
  sheet.line([summary.title, summary.venue].filter(Boolean).join(" · "), STYLES.title, 84);
  for (const table of summary.tables) sheet.table(table);
  return sheet.y + MARGIN;
}

function pictureOf(summary) {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH });
  // The first drawing only finds the height. Setting that empties the canvas.
  canvas.height = draw(canvas, summary);
  draw(canvas, summary);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

// Shows the buttons that save and copy the picture, if this step of race night has them.
export function offerPicture(night) {
  const place = night.querySelector("[data-summary]");
  if (!place) return;
  const summary = JSON.parse(place.dataset.summary);
  const save = place.querySelector("[data-picture=save]");
  const copy = place.querySelector("[data-picture=copy]");
  save.hidden = false;
  save.addEventListener("click", async () => {
    const href = URL.createObjectURL(await pictureOf(summary));
    Object.assign(document.createElement("a"), { href, download: place.dataset.fileName }).click();
  });
  copy.hidden = !window.ClipboardItem;
  copy.addEventListener("click", async () => {
    const status = place.querySelector("[role=status]");
    try {
      await navigator.clipboard.write([new ClipboardItem({ "image/png": pictureOf(summary) })]);
      status.textContent = copy.dataset.copied;
    } catch {
      status.textContent = copy.dataset.failed;
    }
  });
}
