// Sets a page that arrives as JSON. Strings are placed as they are, and never evaluated.
// document.py describes its spans and blocks. Here a block is a `part`, since Typst has a `block`.
#let doc = json(bytes(sys.inputs.page))
#let accent = rgb("#c1121f")
#let faint = rgb("#68645a")
#let rule = rgb("#d9d4c7")
#let card = rgb("#f5f2ea")
#let mono(body) = text(font: "DejaVu Sans Mono", size: 7pt, body)

// A slanted bar in a team's colour. The word joiners keep it on one line with the name after it.
#let team-mark(colour) = {
  let bar = box(skew(ax: -14deg, rect(width: 3pt, height: 6.5pt, fill: rgb(colour))))
  bar + sym.wj + box(width: 3.5pt) + sym.wj
}

#let inline(spans) = for span in spans {
  if span.colour != "" { team-mark(span.colour) }
  // A long run without spaces would leave the page, so it gets a place where it can break.
  let words = span.text.replace(regex("\S{66}"), run => run.text + "\u{200b}")
  if span.style == "strong" { strong(words) }
  else if span.style == "faint" { text(fill: faint, words) }
  else if span.style == "loss" { text(fill: accent, words) }
  else if span.style == "struck" { strike(stroke: accent, text(fill: faint, words)) }
  else if span.style == "code" { mono(words) }
  else if span.style == "line" { linebreak() + text(fill: faint, size: 8pt, words) }
  else if span.style == "whole" { box(words) }
  else { words }
}

// Buttons are of no use on paper, and are left out.
#let set-prose(part) = {
  let words = inline(part.text)
  if part.style == "lead" { par(justify: true, text(size: 11pt, words)) }
  else if part.style == "note" { par(text(size: 8pt, fill: faint, words)) }
  else if part.style == "code" { block(fill: card, inset: 6pt, width: 100%, mono(words)) }
  else if part.style == "notice" {
    block(fill: card, inset: 7pt, width: 100%, stroke: (left: 2.5pt + accent), words)
  }
  else if part.style != "buttons" { par(words) }
}

// The cars stand in two columns, and those on the right a little further back.
#let set-starting-grid(part) = {
  let slot(number, spans) = {
    let setback = if calc.odd(number) { 5pt } else { 0pt }
    let frame = (top: 0.8pt + faint, x: 0.4pt + faint)
    let car = block(width: 100%, inset: 3pt, stroke: frame, text(size: 8.5pt, inline(spans)))
    pad(top: setback, bottom: -setback, car)
  }
  let slots = part.items.enumerate().map(((number, spans)) => slot(number, spans))
  pad(bottom: 6pt, grid(columns: (1fr, 1fr), column-gutter: 10pt, row-gutter: 3pt, ..slots))
}

#let set-facts(part) = {
  let has-long-label = part.rows.any(((label, _)) => label.len() > 20)
  let label-width = if has-long-label { 26% } else { auto }
  let cells = part.rows.map(((label, value)) => (text(fill: faint, label), inline(value))).flatten()
  grid(columns: (label-width, 1fr), column-gutter: 8pt, row-gutter: 5pt, ..cells)
}

// The last column of text takes all spare room. A short table stays on one page.
#let set-table(part) = {
  let kinds = lower(part.layout).clusters()
  let last-text-column = kinds.len() - 1 - kinds.rev().position(kind => kind == "l")
  let titles = part.header.map(title => text(size: 7pt, fill: faint, weight: "bold", upper(title)))
  block(breakable: part.rows.len() > 6, table(
    columns: range(kinds.len()).map(column => if column == last-text-column { 1fr } else { auto }),
    align: kinds.map(kind => if kind == "r" { right } else { left }),
    table.header(..titles, table.hline(stroke: 0.6pt)),
    ..part.rows.map(row => row.map(inline)).flatten(),
  ))
}

// pdf.py has replaced the chart by its drawing.
#let set-figure(part) = block(breakable: false, {
  layout(room => {
    let width = calc.min(room.width, 300pt)
    image(bytes(part.chart), format: "svg", alt: part.alt, width: width, height: auto)
  })
  text(size: 8pt, fill: faint, part.caption)
})

// pdf.py has drawn the picture and its signs. The key stands beside it.
#let set-board(picture) = {
  let unit = calc.min(0.6pt, 330pt / calc.max(picture.width, picture.height))
  let drawing = image(bytes(picture.svg), format: "svg", alt: picture.description, width: picture.width * unit)
  let entries = picture.key.map(entry => if entry.sign == none { grid.cell(colspan: 2, entry.words) } else {
    (image(bytes(entry.sign), format: "svg", width: 16pt), entry.words)
  })
  let key = grid(columns: (16pt, 1fr), gutter: 4pt, align: horizon, ..entries.flatten())
  block(breakable: false, grid(columns: (auto, 1fr), gutter: 14pt, align: bottom, drawing, text(size: 8pt, fill: faint, key)))
}

// Cards stand two to a row. If their number is odd, the last cell stays white.
#let set-cards(cards) = grid(
  columns: (1fr, 1fr),
  gutter: 5pt,
  fill: (column, row) => if 2 * row + column < cards.len() { card },
  inset: 7pt,
  ..cards.map(body => grid.cell(breakable: false, body)),
)

#let set-columns(bodies) = grid(
  columns: (1fr,) * calc.min(2, bodies.len()),
  column-gutter: 18pt,
  row-gutter: 12pt,
  ..bodies,
)

// Sets a block of any sort. `level` is the level of its heading, from 1.
#let set-part(part, level) = {
  let inner-parts(level) = part.blocks.map(inner => set-part(inner, level))
  if part.sort == "prose" { set-prose(part) }
  else if part.sort == "items" and part.style == "grid" { set-starting-grid(part) }
  else if part.sort == "items" { table(columns: 1fr, ..part.items.map(inline)) }
  else if part.sort == "facts" { set-facts(part) }
  else if part.sort == "table" { set-table(part) }
  else if part.sort == "drawing" {
    block(breakable: false, mono(raw(part.lines.join("\n"), block: true)))
  }
  else if part.sort == "board" { set-board(part.picture) }
  else if part.sort == "figure" { set-figure(part) }
  else if part.sort == "columns" and part.style == "cards" { set-cards(inner-parts(level)) }
  else if part.sort == "columns" { set-columns(inner-parts(level)) }
  else if part.sort == "section" {
    let has-title = part.title.len() > 0
    if has-title { heading(level: level, inline(part.title)) }
    // Paper cannot fold, so a folded section is set small.
    set text(size: 7.5pt) if part.folded
    inner-parts(if has-title { level + 1 } else { level }).join()
  }
}

#set document(title: doc.title, date: none)
#set text(font: "Libertinus Serif", size: 9.5pt, lang: sys.inputs.lang, number-width: "tabular")
#set par(leading: 0.5em, spacing: 0.9em)
#set page(paper: "a4", margin: (x: 16mm, top: 14mm, bottom: 18mm), footer: context text(size: 8pt, fill: faint)[
  #doc.title #h(1fr) #counter(page).display("1 / 1", both: true)
])
#set table(stroke: (x: none, y: 0.4pt + rule), inset: (x: 3pt, y: 3.2pt))
#show heading.where(level: 1): title => block(above: 16pt, below: 8pt, width: 100%, sticky: true,
  stroke: (top: 1.2pt), inset: (top: 7pt), text(size: 16pt, title.body))
#show heading.where(level: 2): title => block(above: 11pt, below: 6pt, sticky: true, text(size: 10.5pt, title.body))

// The head of the page, under a chequered flag.
#grid(columns: (1fr,) * 80, rows: (6.3pt,) * 2, fill: (x, y) => if calc.even(x + y) { black })
#v(2pt)
#text(fill: accent, weight: "bold", tracking: 1.2pt, upper(inline(doc.kicker)))
#block(above: 9pt, below: 12pt, text(size: 36pt, weight: "bold", style: "italic", doc.title))
#block(width: 100%, stroke: (top: 0.5pt), inset: (top: 6pt), inline(doc.dateline))
#v(-9pt)
#doc.blocks.map(part => set-part(part, 1)).join()
