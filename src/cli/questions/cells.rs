//! The cells of a row of CSV.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

pub(super) const SEPARATORS: [char; 3] = ['\t', ',', ';'];

/// Splits rows at one separator.
pub(super) struct Splitter {
    separator: char,
    reader: Reader,
    cell: Vec<u8>,
}

/// What the quotes of some text make of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    /// A row, in which each cell with a line break is properly quoted.
    Whole,
    /// It ends within a quoted cell.
    Open,
    /// A stray quote has joined lines that do not belong together.
    Broken,
}

impl Splitter {
    pub(super) fn new(separator: char) -> Splitter {
        Splitter {
            separator,
            reader: ReaderBuilder::new().delimiter(separator as u8).build(),
            cell: Vec::new(),
        }
    }

    /// The place and text of the first cell that is wanted, without its quotes.
    pub(super) fn find(
        &mut self,
        row: &str,
        wanted: impl Fn(usize, &str) -> bool,
    ) -> Option<(usize, String)> {
        let (mut place, mut found) = (0, None);
        self.read(&(self.tight(row) + "\n"), |cell| {
            found = found.take().or_else(|| wanted(place, cell).then(|| (place, cell.to_owned())));
            place += 1;
        });
        found
    }

    /// A reader of CSV takes any stray quote for the start of one long cell. Here most lines are FEN or
    /// EPD with whatever quotes were pasted along, so only a cell that is well formed may span lines.
    pub(super) fn quoting(&mut self, lines: &str) -> Quoting {
        let (text, mut is_broken) = (self.tight(lines) + "\n", false);
        let is_closed = self.read(&text, |cell| {
            // Spaces may follow the closing quote, and are then part of the cell.
            let bare = |text: &str| text.replace(' ', "");
            let quoted = || format!("\"{}\"", bare(cell).replace('"', "\"\""));
            is_broken |= cell.contains('\n') && !bare(&text).contains(&quoted());
        });
        match (is_broken, is_closed) {
            (true, _) => Quoting::Broken,
            (false, true) => Quoting::Whole,
            (false, false) => Quoting::Open,
        }
    }

    /// A row without the spaces that people put after separators, behind which a quote would open no cell.
    fn tight(&self, row: &str) -> String {
        if !row.contains(" \"") {
            return row.to_owned();
        }
        let parts: Vec<&str> = row.split(self.separator).map(|part| part.trim_start_matches(' ')).collect();
        parts.join(self.separator.encode_utf8(&mut [0; 4]))
    }

    /// Calls `visit` with each cell of the first row, and tells whether that ends.
    fn read(&mut self, text: &str, mut visit: impl FnMut(&str)) -> bool {
        self.reader.reset();
        self.cell.resize(text.len(), 0);
        let mut rest = text.as_bytes();
        while !rest.is_empty() {
            let (ReadFieldResult::Field { record_end }, taken, length) =
                self.reader.read_field(rest, &mut self.cell)
            else {
                break;
            };
            visit(&String::from_utf8_lossy(&self.cell[..length]));
            if record_end {
                return true;
            }
            rest = &rest[taken..];
        }
        false
    }
}
