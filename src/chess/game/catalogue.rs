//! The games that have names.

use std::sync::LazyLock;

use super::definition::Definition;
use super::ini::IniSection;
use super::named::Game;
use super::rules::Rules;
use crate::error::{BadGame, Usage};
use crate::text::excerpt;
use crate::{Position, Result};

/// The games that Fairy-Stockfish lacks, for its option `VariantPath`.
pub(crate) const DEFINITIONS: &str = include_str!("../../../variants.ini");
/// Those that it has without a file.
const ITS_OWN: &str = include_str!("fairy.ini");
/// Pairs of games that others call by one name.
const NAMESAKES: [[&str; 2]; 2] = [["gardner", "gardner-1969"], ["microchess", "fairy-microchess"]];
/// A game has at most so many ancestors.
const DEEPEST: usize = 100;

static BUILT_IN: LazyLock<Games> = LazyLock::new(|| {
    let sections =
        IniSection::all(&[ITS_OWN, DEFINITIONS].concat()).expect("our own definitions can be read");
    Games { built_in: sections.len(), sections }
});

/// The built-in games, and any from a file in the format of Fairy-Stockfish's `variants.ini`.
///
/// ```
/// let games = minitb::Games::with_file("[queens:gardner]\npromotionPieceTypes = q")?;
/// let position = games.get("queens")?.position("4k/P4/5/5/K4 w")?;
/// assert!(position.parse_move("a5=Q").is_ok() && position.parse_move("a5=R").is_err());
/// # Ok::<(), minitb::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Games {
    sections: Vec<IniSection>,
    /// How many of them are ours. Those come first.
    built_in: usize,
}

impl Games {
    /// The longest file that is read, in bytes.
    pub(crate) const LONGEST_FILE: usize = 1 << 20;

    /// Those that need no file.
    pub fn built_in() -> &'static Games {
        &BUILT_IN
    }

    /// Those, and the games that the text of a file defines. One of these takes the place of ours with its name.
    ///
    /// # Errors
    /// [`Error::Usage`](crate::Error::Usage) if it defines none. A fault in one game is an error only when that is
    /// asked for.
    pub fn with_file(text: &str) -> Result<Games> {
        let sections = match IniSection::all(text) {
            _ if text.len() > Games::LONGEST_FILE => Err(BadGame::LongFile(Games::LONGEST_FILE)),
            Ok(sections) if sections.is_empty() => Err(BadGame::NoGames),
            sections => sections,
        };
        let sections = [BUILT_IN.sections.clone(), sections.map_err(Usage::VariantFile)?].concat();
        Ok(Games { sections, built_in: BUILT_IN.built_in })
    }

    /// The same for a file in UTF-8 or UTF-16.
    #[cfg(feature = "cli")]
    pub(crate) fn open(path: &std::path::Path) -> crate::error::command::CommandResult<Games> {
        use std::io::Read;

        let mut bytes = Vec::new();
        let read = |file| {
            encoding_rs_io::DecodeReaderBytes::new(file)
                .take(Games::LONGEST_FILE as u64 + 1)
                .read_to_end(&mut bytes)
        };
        let unreadable =
            |cause| crate::error::command::Refused(crate::Error::io("read", path)(cause).to_string());
        std::fs::File::open(path).and_then(read).map_err(unreadable)?;
        Ok(Games::with_file(&String::from_utf8_lossy(&bytes))?)
    }

    /// The game of this name, in any letter case and with any marks between its words; or the one that some
    /// [`Rules`] spell.
    ///
    /// # Errors
    /// [`Error::Usage`](crate::Error::Usage) if there is none, or if its definition has a key or a value that minitb
    /// does not implement.
    pub fn get(&self, name: &str) -> Result<Game> {
        match (self.place(name, self.sections.len()), name.parse::<Rules>()) {
            (Some(place), _) => self.at(place),
            (None, Ok(rules)) => {
                let start = BUILT_IN.get(&Rules::plain(rules.board).to_string())?.start.under(rules);
                Ok(Game { name: rules.to_string(), start, namesake: None })
            }
            (None, Err(_)) => Err(Usage::UnknownGame(excerpt(name)).into()),
        }
    }

    /// Each name once, with its game or with why that cannot be played.
    pub fn all(&self) -> impl Iterator<Item = (&str, Result<Game>)> {
        let places = (0..self.sections.len())
            .filter(|&place| self.place(&self.sections[place].name, self.sections.len()) == Some(place));
        places.map(|place| (self.sections[place].name.as_str(), self.at(place)))
    }

    /// The names that the file defines.
    pub fn names_in_file(&self) -> impl Iterator<Item = &str> {
        self.sections[self.built_in..].iter().map(|section| section.name.as_str())
    }

    /// The last of the first so many sections that has a name. One that is spelt the same comes before all others.
    fn place(&self, name: &str, sections: usize) -> Option<usize> {
        let plain =
            |name: &str| name.to_lowercase().replace('×', "x").replace(|it: char| !it.is_alphanumeric(), "");
        let (names, wanted) =
            (self.sections[..sections].iter().map(|section| section.name.as_str()), plain(name));
        names
            .clone()
            .rposition(|own| own == name)
            .or_else(|| names.clone().rposition(|own| plain(own) == wanted))
    }

    fn at(&self, place: usize) -> Result<Game> {
        let name = self.sections[place].name.clone();
        let pair = NAMESAKES.iter().find(|pair| place < self.built_in && pair.contains(&name.as_str()));
        let namesake = pair.map(|pair| pair[usize::from(pair[0] == name)]);
        let namesake =
            namesake.and_then(|other| Some((other, self.start(self.place(other, self.built_in)?).ok()?)));
        Ok(Game { start: self.start(place)?, name, namesake })
    }

    fn start(&self, place: usize) -> Result<Position> {
        let start = self.definition(place, DEEPEST).and_then(|definition| definition.start());
        Ok(start.map_err(|cause| Usage::Game(excerpt(&self.sections[place].name), cause))?)
    }

    fn definition(&self, place: usize, ancestors: usize) -> Result<Definition, BadGame> {
        let section = &self.sections[place];
        let Some(parent) = &section.parent else { return Definition::default().with(section) };
        let parent = self.place(parent, place).ok_or_else(|| BadGame::Parent(excerpt(parent)))?;
        self.definition(parent, ancestors.checked_sub(1).ok_or(BadGame::Ancestors(DEEPEST))?)?.with(section)
    }
}

impl Game {
    /// A built-in game, such as `chess`, `gardner` or `mini4x4`.
    ///
    /// # Errors
    /// Those of [`Games::get`].
    pub fn named(name: &str) -> Result<Game> {
        BUILT_IN.get(name)
    }

    /// The one that a board has unless another is named.
    #[cfg(feature = "cli")]
    pub(crate) fn of(board: crate::Board) -> Game {
        Game::named(&Rules::of(board).name()).expect("every board has its game")
    }
}

impl Rules {
    /// What `--game` takes for them: the first built-in game that has them, or else their words.
    pub fn name(self) -> String {
        static NAMED: LazyLock<Vec<Game>> =
            LazyLock::new(|| BUILT_IN.all().flat_map(|(_, game)| game).collect());
        let game = (self != Rules::plain(self.board)).then(|| NAMED.iter().find(|game| game.rules() == self));
        game.flatten().map_or_else(|| self.to_string(), |game| game.name.clone())
    }
}
