//! The strategies that prove a result, and their file.
//!
//! The file is one Zstandard frame, with a checksum, of lines of text. docs/internals/formats.md describes them.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use rustc_hash::FxHashMap;

use crate::error::{Failure, Limit, Syntax};
use crate::machine::memory_budget;
use crate::text::excerpt;
use crate::{Configuration, Error, Evaluation, Move, Pieces, Position, Result, Rules, Value};

const TITLE: &str = "minitb certificate 2";
/// This version names no rules, and means Kryukov's on every board.
const FIRST_TITLE: &str = "minitb certificate 1";
const LONGEST_LINE: u64 = 256;
const COMPRESSION: i32 = 12;
/// A bound on what an entry takes while it is read and checked.
const BYTES_AN_ENTRY: u64 = 640;
/// These are parsed as they come, so that nonsense is refused at once. The others are counted first, so
/// that too many are.
const FIRST_LINES: u64 = 10_000;

/// A proof of a position's result that needs no search: a move for each position that the winner can
/// come to, or in a draw that either side can, until the game or a table ends it.
///
/// [`Searcher::certify`](crate::Searcher::certify) makes one, and [`Certificate::check`] tells
/// whether it is sound.
#[derive(Clone, Debug)]
pub struct Certificate {
    pub(crate) position: Position,
    pub(crate) pieces: Pieces,
    /// For the side to move. The winner may be able to mate sooner.
    pub(crate) claim: Value,
    pub(crate) tables: BTreeSet<Configuration>,
    /// The side to move tells whose strategy an entry is part of.
    pub(crate) moves: FxHashMap<Position, Move>,
}

impl Certificate {
    /// The position that it is about.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The piece types of its game.
    pub fn pieces(&self) -> Pieces {
        self.pieces
    }

    /// The result that it claims for the side to move, with a bound on the distance to mate. That sets any limit on
    /// moves aside.
    pub fn claim(&self) -> Evaluation {
        Evaluation::at_most(self.claim)
    }

    /// Writes it in the form that [`Certificate::read`] takes.
    ///
    /// # Errors
    /// Those of the writer.
    #[cfg(any(unix, windows))]
    pub fn write(&self, writer: impl Write) -> io::Result<()> {
        let mut encoder = zstd::Encoder::new(writer, COMPRESSION)?;
        encoder.include_checksum(true)?;
        let mut text = BufWriter::new(encoder);
        let result = match self.claim {
            Value::Loss(plies) => format!("loss {plies}"),
            Value::Draw => "draw".into(),
            Value::Win(plies) => format!("win {plies}"),
        };
        let (rules, position) = (self.position.rules(), self.position.exact_fen());
        writeln!(
            text,
            "{TITLE}\nrules {rules}\nposition {position}\npieces {}\nresult {result}",
            self.pieces
        )?;
        self.tables.iter().try_for_each(|table| writeln!(text, "table {table}"))?;
        let mut entries: Vec<String> =
            self.moves.iter().map(|(at, &played)| format!("{at} {}", at.uci(played))).collect();
        entries.sort_unstable();
        entries.iter().try_for_each(|entry| writeln!(text, "move {entry}"))?;
        text.into_inner()?.finish()?.flush()
    }

    /// Whether some bytes begin as a certificate of any version does.
    #[cfg(feature = "cli")]
    pub(crate) fn begins(reader: impl Read) -> bool {
        const START: &[u8] = b"minitb certificate";
        let mut start = [0; START.len()];
        zstd::Decoder::new(reader).and_then(|mut text| text.read_exact(&mut start)).is_ok() && start == START
    }

    /// Reads one, without checking what it claims.
    ///
    /// # Errors
    /// [`Error::Failed`] if the bytes are not those of a certificate, and [`Error::Limit`] if it does
    /// not fit this machine's memory.
    #[cfg(any(unix, windows))]
    pub fn read(reader: impl Read) -> Result<Certificate> {
        let mut lines = CertificateLines {
            text: BufReader::new(zstd::Decoder::new(reader).map_err(Failure::CertificateBytes)?),
            number: 0,
        };
        let rules: Option<Rules> = match lines.next()?.as_deref() {
            Some(TITLE) => Some(lines.field("rules", str::parse)?),
            Some(FIRST_TITLE) => None,
            _ => return Err(Failure::CertificateTitle(TITLE).into()),
        };
        let rules_of = |board| rules.unwrap_or(Rules::plain(board)).on(board);
        let mut certificate = Certificate {
            position: lines.field("position", |fen| Ok(Position::read(fen, &rules_of)?.0))?,
            pieces: lines.field("pieces", str::parse)?,
            claim: lines.field("result", read_claim)?,
            tables: BTreeSet::new(),
            moves: FxHashMap::default(),
        };
        let most = memory_budget(None)? / BYTES_AN_ENTRY;
        let mut later = String::new();
        while let Some(line) = lines.next()? {
            if lines.number > most {
                return Err(Limit::CertificateLines(most).into());
            } else if lines.number < FIRST_LINES {
                certificate.add(&line).map_err(|cause| lines.fault(cause))?;
            } else {
                later.extend([&line, "\n"]);
            }
        }
        for (number, line) in (FIRST_LINES..).zip(later.lines()) {
            lines.number = number;
            certificate.add(line).map_err(|cause| lines.fault(cause))?;
        }
        Ok(certificate)
    }

    fn add(&mut self, line: &str) -> Result<()> {
        let is_new = if let Some(table) = line.strip_prefix("table ") {
            self.tables.insert(table.parse()?)
        } else if let Some((fen, played)) =
            line.strip_prefix("move ").and_then(|entry| entry.rsplit_once(' '))
        {
            let position = self.position.rules().position(fen)?;
            self.moves.insert(position, position.parse_move(played)?).is_none()
        } else {
            return Err(Syntax::CertificateEntry(excerpt(line)).into());
        };
        is_new.then_some(()).ok_or_else(|| Syntax::RepeatedLine.into())
    }
}

fn read_claim(text: &str) -> Result<Value> {
    match text.split_once(' ').map(|(result, plies)| (result, plies.parse::<u16>())) {
        None if text == "draw" => Ok(Value::Draw),
        Some(("win", Ok(plies))) if plies % 2 == 1 => Ok(Value::Win(plies)),
        Some(("loss", Ok(plies))) if plies % 2 == 0 => Ok(Value::Loss(plies)),
        _ => Err(Syntax::Claim(excerpt(text)).into()),
    }
}

struct CertificateLines<R> {
    text: R,
    number: u64,
}

impl<R: BufRead> CertificateLines<R> {
    fn next(&mut self) -> Result<Option<String>> {
        let mut line = String::new();
        self.number += 1;
        let read = self.text.by_ref().take(LONGEST_LINE).read_line(&mut line);
        match read.map_err(Failure::CertificateBytes)? as u64 {
            0 => Ok(None),
            LONGEST_LINE => Err(self.fault(Syntax::LongLine)),
            _ => Ok(Some(line.trim_end().to_owned())),
        }
    }

    /// Reads the line that must come next.
    fn field<T>(&mut self, name: &'static str, read: impl Fn(&str) -> Result<T>) -> Result<T> {
        let line = self.next()?.unwrap_or_default();
        let text = line.strip_prefix(name).ok_or_else(|| self.fault(Syntax::MissingField(name)))?;
        read(text.trim()).map_err(|cause| self.fault(cause))
    }

    fn fault(&self, cause: impl Into<Error>) -> Error {
        Failure::CertificateLine(self.number, Box::new(cause.into())).into()
    }
}
