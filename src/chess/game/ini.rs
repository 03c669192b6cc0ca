//! The sections of a file in the format of Fairy-Stockfish's `variants.ini`.

use crate::error::BadGame;
use crate::text::excerpt;

/// `[name:parent]`, and the lines below it. Those are read only if the game is asked for, since a file may define many
/// that minitb cannot play.
#[derive(Clone, Debug)]
pub(super) struct IniSection {
    pub(super) name: String,
    pub(super) parent: Option<String>,
    lines: Vec<String>,
}

impl IniSection {
    /// All sections of a file. A title may come before the first.
    pub(super) fn all(text: &str) -> Result<Vec<IniSection>, BadGame> {
        let mut sections: Vec<IniSection> = Vec::new();
        for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']) {
            let line = line.split(['#', ';']).next().unwrap_or_default().trim();
            match (line.strip_prefix('['), sections.last_mut()) {
                (Some(heading), _) => {
                    let heading = heading.strip_suffix(']').ok_or_else(|| BadGame::Line(excerpt(line)))?;
                    let mut names = heading.splitn(2, ':').map(|name| name.trim().to_owned());
                    let (name, parent) = (names.next().unwrap_or_default(), names.next());
                    sections.push(IniSection { name, parent, lines: Vec::new() });
                }
                (None, Some(section)) => section.lines.extend((!line.is_empty()).then(|| line.into())),
                (None, None) if line.contains('=') => return Err(BadGame::NoHeading(excerpt(line))),
                (None, None) => {}
            }
        }
        Ok(sections)
    }

    /// Each key with its value.
    pub(super) fn entries(&self) -> Result<Vec<(&str, &str)>, BadGame> {
        let entries = self.lines.iter().map(|line| {
            let (key, value) = line.split_once('=').ok_or_else(|| BadGame::Line(excerpt(line)))?;
            Ok((key.trim(), value.trim().trim_matches('"')))
        });
        entries.collect()
    }
}
