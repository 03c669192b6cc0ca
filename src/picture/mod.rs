//! Pictures in SVG. They need no other file, and their only text is the program's own.

#[cfg(feature = "cli")]
mod chart;
mod diagram;

#[cfg(feature = "cli")]
pub(crate) use chart::{Chart, chart_svg};
pub use diagram::Diagram;
#[cfg(feature = "cli")]
pub(crate) use diagram::PIECES;

/// The colour of text.
const INK: &str = "#232a2b";

/// The start of a picture on white, with a title for those who cannot see it.
fn open_svg(width: usize, height: usize, title: &str) -> String {
    format!(
        concat!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" "#,
            r#"font-family="sans-serif" font-size="12" fill="{2}"><title>{3}</title>"#,
            r#"<rect width="{0}" height="{1}" fill="white"/>"#,
        ),
        width, height, INK, title
    )
}
