//! A tour as a numbered grid, a list of moves or a drawing.

use std::io::{Result, Write};

use crate::board::{Board, Square};
use crate::tour::Tour;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// The board, with the number of the step on each square
    Grid,
    /// The squares in order, one a line
    Moves,
    /// A drawing
    Svg,
}

pub fn write(out: &mut impl Write, tour: &Tour, format: Format) -> Result<()> {
    match format {
        Format::Grid => grid(out, tour)?,
        Format::Moves => tour.squares().iter().try_for_each(|square| writeln!(out, "{square}"))?,
        Format::Svg => return svg(out, tour),
    }
    writeln!(out, "# {tour}")
}

fn grid(out: &mut impl Write, tour: &Tour) -> Result<()> {
    let board = tour.board();
    let mut steps = vec![0u32; board.area()];
    for (step, &square) in (1..).zip(tour.squares()) {
        steps[board.number(square)] = step;
    }
    let width = board.area().to_string().len();
    for rank in steps.chunks(board.files as usize).rev() {
        write!(out, "{:width$}", rank[0])?;
        rank[1..].iter().try_for_each(|step| write!(out, " {step:width$}"))?;
        writeln!(out)?;
    }
    Ok(())
}

/// A square is one unit wide, and its centre has whole coordinates.
fn svg(out: &mut impl Write, tour: &Tour) -> Result<()> {
    let Board { files, ranks } = tour.board();
    let centre = |square: Square| (square.file, ranks - 1 - square.rank);
    let pixels = (960 / files.max(ranks)).clamp(6, 60);
    let (width, height, a1) = (files * pixels, ranks * pixels, f64::from(ranks) - 1.5);
    let summary = tour.to_string();
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-0.5 -0.5 {files} {ranks}" width="{width}" height="{height}">
<title>{summary}</title>
<pattern id="board" x="-0.5" y="{a1}" width="2" height="2" patternUnits="userSpaceOnUse">
<path d="M0 0h2v2h-2z" fill="#f3ead8"/><path d="M0 0h1v2h1v-1h-2z" fill="#d5c3a1"/>
</pattern>
<rect x="-0.5" y="-0.5" width="{files}" height="{ranks}" fill="url(#board)"/>
<g fill="none" stroke="#23395b" stroke-width="0.07" stroke-linejoin="round" stroke-linecap="round">"##
    )?;
    // XML parsers limit an attribute's length, so a long tour is drawn in parts.
    const PART: usize = 10_000;
    let (first, last) = tour.ends();
    let mut points =
        tour.squares().iter().copied().chain(tour.is_closed().then_some(first)).map(centre).peekable();
    let mut pen = centre(first);
    points.next();
    while points.peek().is_some() {
        write!(out, r#"<polyline points="{},{}"#, pen.0, pen.1)?;
        for point in points.by_ref().take(PART) {
            write!(out, " {},{}", point.0, point.1)?;
            pen = point;
        }
        writeln!(out, r#""/>"#)?;
    }
    for ((x, y), fill) in [(centre(last), "#c8443c"), (centre(first), "#3f9b5b")] {
        writeln!(out, r#"<circle cx="{x}" cy="{y}" r="0.2" fill="{fill}"/>"#)?;
    }
    writeln!(out, "</g>\n</svg>")
}
