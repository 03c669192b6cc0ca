//! The lines with which a certificate begins.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{BufRead, Read};

use crate::error::{Failure, Syntax};
use crate::search::alpha_beta::Goal;
use crate::text::excerpt;
use crate::{Color, Configuration, Error, Pieces, Position, Result, Rules, Value};

const TITLE: &str = "minitb certificate 2";
/// This version names no rules, and means Kryukov's on every board.
const FIRST_TITLE: &str = "minitb certificate 1";
const LONGEST_LINE: u64 = 256;

/// What a certificate says of its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    /// For the side to move. The winner may be able to mate sooner.
    Result(Value),
    /// That one side does not lose.
    Safe(Color),
}

impl Claim {
    /// Those whose strategies it takes, in their order.
    pub(crate) fn sides(self, mover: Color) -> impl Iterator<Item = Color> {
        Color::BOTH.into_iter().filter(move |&side| match self {
            Claim::Result(value) => value.winner(mover) != Some(!side),
            Claim::Safe(safe) => safe == side,
        })
    }

    /// What one of those sides must achieve.
    pub(in crate::search) fn goal(self, side: Color) -> Goal {
        Goal { side, must_win: self.bound().is_some() }
    }

    /// The plies within which it promises a mate.
    pub(crate) fn bound(self) -> Option<u16> {
        if let Claim::Result(value) = self { value.plies() } else { None }
    }

    fn read(text: &str) -> Result<Claim> {
        match text.split_once(' ').map(|(result, rest)| (result, rest, rest.parse::<u16>())) {
            None if text == "draw" => Ok(Claim::Result(Value::Draw)),
            Some(("win", _, Ok(plies))) if plies % 2 == 1 => Ok(Claim::Result(Value::Win(plies))),
            Some(("loss", _, Ok(plies))) if plies % 2 == 0 => Ok(Claim::Result(Value::Loss(plies))),
            Some(("safe", "white", _)) => Ok(Claim::Safe(Color::White)),
            Some(("safe", "black", _)) => Ok(Claim::Safe(Color::Black)),
            _ => Err(Syntax::Claim(excerpt(text)).into()),
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Claim::Result(Value::Loss(plies)) => write!(f, "loss {plies}"),
            Claim::Result(Value::Draw) => f.write_str("draw"),
            Claim::Result(Value::Win(plies)) => write!(f, "win {plies}"),
            Claim::Safe(Color::White) => f.write_str("safe white"),
            Claim::Safe(Color::Black) => f.write_str("safe black"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CertificateHeader {
    pub(crate) position: Position,
    pub(crate) pieces: Pieces,
    pub(crate) claim: Claim,
    /// How many moves the strategies make, and in how many positions they meet all of the other side's.
    pub(crate) entries: u64,
    pub(crate) nodes: u64,
    /// Those in which lines may end.
    pub(crate) tables: BTreeSet<Configuration>,
}

impl CertificateHeader {
    /// One with nothing counted yet, and no table.
    pub(super) fn new(position: Position, pieces: Pieces, claim: Claim) -> CertificateHeader {
        CertificateHeader { position, pieces, claim, entries: 0, nodes: 0, tables: BTreeSet::new() }
    }

    /// Reads one, and tells whether it is of the first version. That ends with the claim.
    pub(super) fn read(lines: &mut CertificateLines) -> Result<(CertificateHeader, bool)> {
        let rules: Option<Rules> = match lines.next()?.as_deref() {
            Some(TITLE) => Some(lines.field("rules", str::parse)?),
            Some(FIRST_TITLE) => None,
            _ => return Err(Failure::CertificateTitle(TITLE).into()),
        };
        let rules_of = |board| rules.unwrap_or(Rules::plain(board)).on(board);
        let position = lines.field("position", |fen| Ok(Position::read(fen, &rules_of)?.0))?;
        let (pieces, claim) = (lines.field("pieces", str::parse)?, lines.field("result", Claim::read)?);
        let mut header = CertificateHeader::new(position, pieces, claim);
        if rules.is_some() {
            let count = |text: &str| text.parse().map_err(|_| Syntax::CertificateCount(excerpt(text)).into());
            (header.entries, header.nodes) = (lines.field("entries", count)?, lines.field("nodes", count)?);
            while let Some(line) = lines.next()?.filter(|line| !line.is_empty()) {
                header.add_table(&line).map_err(|cause| lines.fault(cause))?;
            }
        }
        Ok((header, rules.is_none()))
    }

    pub(super) fn add_table(&mut self, line: &str) -> Result<()> {
        let table = line.strip_prefix("table ").ok_or_else(|| Syntax::CertificateEntry(excerpt(line)))?;
        self.tables.insert(table.parse()?).then_some(()).ok_or_else(|| Syntax::RepeatedLine.into())
    }
}

impl fmt::Display for CertificateHeader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let CertificateHeader { position, pieces, claim, entries, nodes, tables } = self;
        writeln!(f, "{TITLE}\nrules {}\nposition {}", position.rules(), position.exact_fen())?;
        writeln!(f, "pieces {pieces}\nresult {claim}\nentries {entries}\nnodes {nodes}")?;
        tables.iter().try_for_each(|table| writeln!(f, "table {table}"))?;
        writeln!(f)
    }
}

pub(super) struct CertificateLines<'a> {
    pub(super) text: &'a mut dyn BufRead,
    /// That of the last line that was read.
    pub(super) number: u64,
}

impl CertificateLines<'_> {
    pub(super) fn next(&mut self) -> Result<Option<String>> {
        let mut line = String::new();
        self.number += 1;
        let read = (&mut *self.text).take(LONGEST_LINE).read_line(&mut line);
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

    pub(super) fn fault(&self, cause: impl Into<Error>) -> Error {
        Failure::CertificateLine(self.number, Box::new(cause.into())).into()
    }
}
