//! A certificate, and the compressed bytes from which its strategies are read as a stream.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};
use std::sync::{Arc, Mutex, PoisonError};

use super::body::spell;
use super::first_version::ListedMoves;
use super::header::{CertificateHeader, CertificateLines, Claim};
use crate::error::{Failure, Limit, Usage};
use crate::machine::memory_budget;
use crate::search::strategy::Strategy;
use crate::{Configuration, Evaluation, Observer, Pieces, Position, Result, Tablebase};

const COMPRESSION: i32 = 12;

trait CertificateBytes: Read + Seek + Send {}

impl<T: Read + Seek + Send> CertificateBytes for T {}

/// A proof of a position's result that needs no search: a move for each position that the winner can
/// come to, or in a draw that either side can, until the game or a table ends it. It takes about a byte a move.
///
/// [`Searcher::certify`](crate::Searcher::certify) makes one, and [`Certificate::check`] tells
/// whether it is sound.
#[derive(Clone)]
pub struct Certificate {
    pub(crate) header: CertificateHeader,
    bytes: Arc<Mutex<dyn CertificateBytes>>,
    /// Those of the first version.
    listed: Option<Arc<ListedMoves>>,
}

impl Certificate {
    /// That of some closed strategies with their distances. It names the tables that they end in, or else these.
    pub(in crate::search) fn of(
        claim: Claim,
        strategies: &[(&Strategy, &[u16])],
        tables: Option<&BTreeSet<Configuration>>,
    ) -> Certificate {
        let &Strategy { start: position, pieces, .. } = strategies[0].0;
        let (mut header, mut body) = (CertificateHeader::new(position, pieces, claim), Vec::new());
        strategies
            .iter()
            .for_each(|(strategy, distances)| spell(strategy, distances, &mut header, &mut body));
        tables.inspect(|&tables| header.tables.clone_from(tables));
        let compress = || {
            let mut encoder = zstd::Encoder::new(Vec::new(), COMPRESSION)?;
            encoder.include_checksum(true)?;
            write!(encoder, "{header}")?;
            encoder.write_all(&body)?;
            encoder.finish()
        };
        let bytes = Cursor::new(compress().expect("nothing fails in writing to memory"));
        Certificate { header, bytes: Arc::new(Mutex::new(bytes)), listed: None }
    }

    /// The position that it is about.
    pub fn position(&self) -> Position {
        self.header.position
    }

    /// The piece types of its game.
    pub fn pieces(&self) -> Pieces {
        self.header.pieces
    }

    /// The result that it claims for the side to move, with a bound on the distance to mate. That sets any limit on
    /// moves aside.
    pub fn claim(&self) -> Evaluation {
        match self.header.claim {
            Claim::Result(value) => Evaluation::at_most(value),
            Claim::Safe(_) => unreachable!("only the command has certificates of one side's safety"),
        }
    }

    /// Writes it in the form that [`Certificate::read`] takes.
    ///
    /// # Errors
    /// Those of the writer.
    pub fn write(&self, mut writer: impl Write) -> io::Result<()> {
        let bytes = &mut *self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.rewind()?;
        io::copy(bytes, &mut writer)?;
        writer.flush()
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
    /// [`Error::Failed`](crate::Error::Failed) if the bytes are not those of a certificate,
    /// [`Error::Limit`](crate::Error::Limit) if it does not fit this machine's memory, and
    /// [`Error::Usage`](crate::Error::Usage) if it claims no result, but only that one side does not lose.
    pub fn read(reader: impl Read) -> Result<Certificate> {
        let certificate = Certificate::in_memory(reader)?;
        match certificate.header.claim {
            Claim::Result(_) => Ok(certificate),
            Claim::Safe(side) => Err(Usage::OneSidedCertificate(side).into()),
        }
    }

    /// The same for any claim. What can be read again is not kept in memory.
    #[cfg(feature = "cli")]
    pub(crate) fn open(mut file: std::fs::File) -> Result<Certificate> {
        if file.rewind().is_ok() { Certificate::of_bytes(file) } else { Certificate::in_memory(file) }
    }

    fn in_memory(reader: impl Read) -> Result<Certificate> {
        let (most, mut bytes) = (memory_budget(None)? / 2, Vec::new());
        match reader.take(most).read_to_end(&mut bytes).map_err(Failure::CertificateBytes)? as u64 {
            read if read == most => Err(Limit::CertificateSize(most.into()).into()),
            _ => Certificate::of_bytes(Cursor::new(bytes)),
        }
    }

    fn of_bytes(mut bytes: impl CertificateBytes + 'static) -> Result<Certificate> {
        let (header, listed) = decompress(&mut bytes, |mut header, is_first_version, lines| {
            let listed = is_first_version.then(|| ListedMoves::read(lines, &mut header)).transpose()?;
            // The checksum comes last. Without it, damage would look like an unsound strategy.
            io::copy(lines.text, &mut io::sink()).map_err(Failure::CertificateBytes)?;
            Ok((header, listed.map(Arc::new)))
        })?;
        Ok(Certificate { header, bytes: Arc::new(Mutex::new(bytes)), listed })
    }

    /// The same in the current version. Nothing rests on that being done right, since it is the outcome that is checked.
    pub(crate) fn migrated(&self, tablebase: &Tablebase, observer: &dyn Observer) -> Result<Certificate> {
        let (Some(listed), header) = (&self.listed, &self.header) else { return Ok(self.clone()) };
        let strategy = |side| listed.strategy(header, side, tablebase, observer);
        let strategies =
            header.claim.sides(header.position.turn()).map(strategy).collect::<Result<Vec<_>>>()?;
        let parts = Vec::from_iter(strategies.iter().map(|(strategy, distances)| (strategy, &distances[..])));
        Ok(Certificate::of(header.claim, &parts, Some(&header.tables)))
    }

    /// Gives some work all that follows the header.
    pub(crate) fn with_body<T>(&self, work: impl FnOnce(&mut dyn BufRead) -> Result<T>) -> Result<T> {
        let bytes = &mut *self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        decompress(bytes, |_, _, lines| work(lines.text))
    }
}

/// Reads the header, and gives it to some work with whether it is of the first version, and with the rest.
fn decompress<T>(
    bytes: &mut dyn CertificateBytes,
    work: impl FnOnce(CertificateHeader, bool, &mut CertificateLines) -> Result<T>,
) -> Result<T> {
    let decoder =
        bytes.rewind().and_then(|()| zstd::Decoder::new(bytes)).map_err(Failure::CertificateBytes)?;
    let mut lines = CertificateLines { text: &mut BufReader::new(decoder), number: 0 };
    let (header, is_first_version) = CertificateHeader::read(&mut lines)?;
    work(header, is_first_version, &mut lines)
}

impl fmt::Debug for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Certificate").field("header", &self.header).finish_non_exhaustive()
    }
}
