// The layout of a report's PDF. pdf.py supplies `report`; its strings are only ever shown.
#let report = json(bytes(sys.inputs.report))
#let accent = rgb("#0b6e66")
#let muted = luma(90)

#set document(title: report.title)
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#set par(justify: true)
#set page(
  paper: "a4",
  margin: (x: 2cm, y: 2.2cm),
  footer: context text(size: 8.5pt, fill: muted, grid(
    columns: (1fr, auto),
    report.title, counter(page).display("1 / 1", both: true),
  )),
)
#show heading: set block(above: 1.8em, below: 0.9em)
#show heading: set text(size: 13pt)
#show heading.where(level: 2): set text(size: 11pt)

#let note(words) = if words != "" { block(above: 0.7em, text(size: 8.5pt, fill: muted, words)) }

#let caption(kind, title) = block(sticky: true, above: 1.7em, below: 0.7em, {
  counter(kind).step()
  text(size: 9.5pt)[*#kind #context counter(kind).display().* #title]
})

#let grid-of(part) = {
  set text(size: 8.5pt, number-width: "tabular", hyphenate: false)
  set par(justify: false)
  table(
    columns: part.header.len(),
    align: (x, y) => if part.figures.at(x) { right } else { left } + if y == 0 { bottom } else { top },
    inset: (x: 6pt, y: 3pt),
    stroke: none,
    table.hline(stroke: 0.8pt),
    table.header(..part.header.map(strong), table.hline(stroke: 0.4pt)),
    ..part.rows.flatten(),
    table.hline(stroke: 0.8pt),
  )
}

#text(size: 19pt, weight: "bold", report.title)
#block(above: 0.8em, below: 1.4em, text(fill: muted, report.subtitle))

#for item in report.blocks {
  if item.kind == "finding" {
    block(breakable: false, width: 100%, inset: (left: 10pt, y: 3pt), stroke: (left: 2pt + accent), {
      par(justify: false, text(size: 13pt, weight: "bold", item.headline))
      if item.details.len() > 0 { par(item.details.join(" ")) }
    })
  } else if item.kind == "notices" {
    list(..item.texts.map(emph))
  } else if item.kind == "heading" {
    heading(item.text, level: if item.minor { 2 } else { 1 })
  } else if item.kind == "text" {
    block(above: 1.2em, sticky: true, item.text)
  } else if item.kind == "chart" {
    block(breakable: false, above: 1.7em, below: 1.5em, {
      caption("Figure", item.title)
      layout(space => {
        let picture = image.with(bytes(item.svg), format: "svg", alt: item.title)
        let tall = measure(picture(width: 15cm)).height > 18cm
        if tall { picture(height: 18cm) } else { picture(width: 15cm) }
      })
      note(item.note)
    })
  } else if item.kind == "table" {
    let length = item.parts.map(part => part.rows.len() + 2).sum()
    block(breakable: length > 30, above: 1.7em, below: 1.5em, {
      caption("Table", item.title)
      item.parts.map(grid-of).join()
      note(item.note)
    })
  } else if item.kind == "method" {
    heading("How this was computed")
    for paragraph in item.text.split("\n\n") { par(paragraph) }
    if item.settings.len() > 0 {
      par(text(size: 9.5pt, "Parameters: " + item.settings.map(pair => pair.join(" = ")).join("; ") + "."))
    }
    if item.sources.len() > 0 { heading("References") }
    for source in item.sources { par(hanging-indent: 1.2em, justify: false, text(size: 9.5pt, source)) }
  }
}
