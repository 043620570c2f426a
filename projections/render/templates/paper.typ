// Sets a page that arrives as JSON. Strings are placed as they are, and never evaluated.
#let doc = json(bytes(sys.inputs.page))
#let accent = rgb("#c1121f")
#let faint = rgb("#68645a")
#let rule = rgb("#d9d4c7")
#let card = rgb("#f5f2ea")
#let mono(body) = text(font: "DejaVu Sans Mono", size: 7pt, body)

#let inline(spans) = for span in spans {
  if span.colour != "" {
    box(skew(ax: -14deg, rect(width: 3pt, height: 6.5pt, fill: rgb(span.colour)))) + sym.wj + box(width: 3.5pt) + sym.wj
  }
  // A long run without spaces would leave the page.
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

#let title-of(spans, level) = heading(level: level, inline(spans))

#let set-block(b, level) = {
  let all(blocks, level) = blocks.map(inner => set-block(inner, level)).join()
  if b.sort == "prose" {
    if b.style == "lead" { par(justify: true, text(size: 11pt, inline(b.text))) }
    else if b.style == "note" { par(text(size: 8pt, fill: faint, inline(b.text))) }
    else if b.style == "code" { block(fill: card, inset: 6pt, width: 100%, mono(inline(b.text))) }
    else if b.style == "notice" {
      block(fill: card, inset: 7pt, width: 100%, stroke: (left: 2.5pt + accent), inline(b.text))
    } else if b.style != "buttons" { par(inline(b.text)) }
  } else if b.sort == "items" and b.style == "grid" {
    let slot(n, item) = pad(top: if calc.odd(n) { 5pt } else { 0pt }, bottom: if calc.odd(n) { -5pt } else { 0pt },
      block(width: 100%, inset: 3pt, stroke: (top: 0.8pt + faint, x: 0.4pt + faint), text(size: 8.5pt, inline(item))))
    pad(bottom: 6pt, grid(columns: (1fr, 1fr), column-gutter: 10pt, row-gutter: 3pt,
      ..b.items.enumerate().map(((n, item)) => slot(n, item))))
  } else if b.sort == "items" {
    table(columns: 1fr, ..b.items.map(inline))
  } else if b.sort == "facts" {
    let wordy = b.rows.any(((label, _)) => label.len() > 20)
    grid(columns: (if wordy { 26% } else { auto }, 1fr), column-gutter: 8pt, row-gutter: 5pt,
      ..b.rows.map(((label, value)) => (text(fill: faint, label), inline(value))).flatten())
  } else if b.sort == "table" {
    let kinds = lower(b.layout).clusters()
    let widest = kinds.len() - 1 - kinds.rev().position(kind => kind == "l")
    block(breakable: b.rows.len() > 6, table(
      columns: kinds.enumerate().map(((n, _)) => if n == widest { 1fr } else { auto }),
      align: kinds.map(kind => if kind == "r" { right } else { left }),
      table.header(..b.header.map(title => text(size: 7pt, fill: faint, weight: "bold", upper(title))), table.hline(stroke: 0.6pt)),
      ..b.rows.map(row => row.map(inline)).flatten(),
    ))
  } else if b.sort == "drawing" {
    block(breakable: false, mono(raw(b.lines.join("\n"), block: true)))
  } else if b.sort == "figure" {
    block(breakable: false, {
      layout(size => image(bytes(b.chart), format: "svg", alt: b.alt, width: calc.min(size.width, 300pt),
        height: auto))
      text(size: 8pt, fill: faint, b.caption)
    })
  } else if b.sort == "columns" and b.style == "cards" {
    grid(columns: (1fr, 1fr), gutter: 5pt, fill: (x, y) => if 2 * y + x < b.blocks.len() { card }, inset: 7pt,
      ..b.blocks.map(inner => grid.cell(breakable: false, set-block(inner, level))))
  } else if b.sort == "columns" {
    grid(columns: (1fr,) * calc.min(2, b.blocks.len()), column-gutter: 18pt, row-gutter: 12pt,
      ..b.blocks.map(inner => set-block(inner, level)))
  } else if b.sort == "section" {
    if b.title.len() > 0 { title-of(b.title, level) }
    set text(size: 7.5pt) if b.folded
    all(b.blocks, level + if b.title.len() > 0 { 1 } else { 0 })
  }
}

#set document(title: doc.title, date: none)
#set text(font: "Libertinus Serif", size: 9.5pt, lang: sys.inputs.lang, number-width: "tabular")
#set par(leading: 0.5em, spacing: 0.9em)
#set page(paper: "a4", margin: (x: 16mm, top: 14mm, bottom: 18mm), footer: context text(size: 8pt, fill: faint)[
  #doc.title #h(1fr) #counter(page).display("1 / 1", both: true)
])
#set table(stroke: (x: none, y: 0.4pt + rule), inset: (x: 3pt, y: 3.2pt))
#show heading.where(level: 1): it => block(above: 16pt, below: 8pt, width: 100%, sticky: true,
  stroke: (top: 1.2pt), inset: (top: 7pt), text(size: 16pt, it.body))
#show heading.where(level: 2): it => block(above: 11pt, below: 6pt, sticky: true, text(size: 10.5pt, it.body))

#grid(columns: (1fr,) * 80, rows: (6.3pt,) * 2, fill: (x, y) => if calc.even(x + y) { black })
#v(2pt)
#text(fill: accent, weight: "bold", tracking: 1.2pt, upper(inline(doc.kicker)))
#block(above: 9pt, below: 12pt, text(size: 36pt, weight: "bold", style: "italic", doc.title))
#block(width: 100%, stroke: (top: 0.5pt), inset: (top: 6pt), inline(doc.dateline))
#v(-9pt)
#doc.blocks.map(b => set-block(b, 1)).join()
