//! The files in which a strategy's answers are kept, so that a later search goes on from them.
//!
//! Each run appends to a new file, and reads all earlier ones. They hold only moves and guesses. Every ending is looked
//! up again, so nothing in them can make a result wrong, and new tables cut the strategy short.
//! docs/internals/formats.md describes them.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::Instant;

use super::frontier::{Choice, Frontier, NodeAnswer};
use crate::chess::SquareSet;
use crate::error::Failure;
use crate::search::alpha_beta::{LOST, LineEnd, SearchTables};
use crate::search::guide::MoveHint;
use crate::search::key::Key;
use crate::search::strategy::{NodeState, Strategy};
use crate::{Error, Position, Result};

/// Answers are written once they are this old, or this many bytes.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const FRAME_BYTES: usize = 1 << 20;

pub(super) struct StateFiles {
    folder: PathBuf,
    /// How the names of this strategy's files begin.
    stem: String,
    /// The first frame of each.
    title: String,
    /// This run's, once it has anything to keep.
    file: Option<(PathBuf, File)>,
    unwritten: Vec<u8>,
    written: Instant,
}

impl StateFiles {
    pub(super) fn new(folder: &Path, Strategy { goal, start, pieces, .. }: &Strategy) -> Result<StateFiles> {
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let (rules, position, name) = (start.rules(), start.exact_fen(), goal.name());
        let title =
            format!("minitb state 1\nrules {rules}\nposition {position}\npieces {pieces}\ngoal {name}\n");
        let stem = format!("{name}.{}.", &blake3::hash(title.as_bytes()).to_hex()[..12]);
        let (folder, written) = (folder.to_owned(), Instant::now());
        Ok(StateFiles { folder, stem, title, file: None, unwritten: Vec::new(), written })
    }

    /// Gives a strategy the answers of all files, and asks after each frame whether to `go_on`.
    pub(super) fn replay(
        &self,
        frontier: &mut Frontier,
        tables: &mut SearchTables,
        go_on: impl Fn(&Frontier) -> Result<()>,
    ) -> Result<()> {
        for path in self.numbers()?.into_iter().map(|number| self.path(number)) {
            let damaged = || Error::from(Failure::SearchState(path.clone()));
            let mut file = BufReader::new(File::open(&path).map_err(Error::io("read", &path))?);
            let mut next = || match read_frame(&mut file) {
                Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => Ok(None),
                frame => frame.map_err(Error::io("read", &path))?.ok_or_else(damaged).map(Some),
            };
            if next()?.is_some_and(|title| !title.is_empty() && title != self.title.as_bytes()) {
                return Err(damaged());
            }
            while let Some(frame) = next()? {
                let mut unread = &frame[..];
                while !unread.is_empty() {
                    let (key, answer) = StoredAnswer::read(&mut unread).ok_or_else(damaged)?;
                    if let Some(node) = frontier.strategy.find(key) {
                        let answer = answer.checked(&frontier.strategy, node, tables)?;
                        frontier.record(node, answer);
                    }
                }
                go_on(frontier)?;
            }
        }
        Ok(())
    }

    /// Keeps what a node has now.
    pub(super) fn add(&mut self, strategy: &Strategy, node: u32) -> Result<()> {
        let mut put = |number| _ = leb128::write::unsigned(&mut self.unwritten, number);
        strategy.key(node).0.into_iter().for_each(|set| put(set.bits()));
        if strategy[node].state == NodeState::Doubted {
            [0, strategy[node].cost as u64].into_iter().for_each(put);
        } else {
            put(strategy[node].replies.len() as u64);
            for reply in &strategy[node].replies {
                put(reply.played().0.into());
                put(reply.node().map_or(0, |next| strategy[next].cost as u64));
            }
        }
        let is_due = self.unwritten.len() >= FRAME_BYTES || self.written.elapsed() >= LONGEST_WAIT;
        if is_due { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        if self.unwritten.is_empty() {
            return Ok(());
        }
        // After a failure the file may end in half a frame, so it is not used again.
        let (path, mut file) = self.file.take().map_or_else(|| self.create(), Ok)?;
        write_frame(&mut file, &self.unwritten).map_err(Error::io("write", &path))?;
        self.unwritten.clear();
        (self.file, self.written) = (Some((path, file)), Instant::now());
        Ok(())
    }

    /// A file with a higher number than any other, even if other processes want one too.
    fn create(&self) -> Result<(PathBuf, File)> {
        loop {
            let path = self.path(self.numbers()?.last().map_or(1, |last| last + 1));
            let mut file = match File::create_new(&path) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => continue,
                file => file.map_err(Error::io("write", &path))?,
            };
            write_frame(&mut file, self.title.as_bytes()).map_err(Error::io("write", &path))?;
            return Ok((path, file));
        }
    }

    /// Those of the files that there are, in order.
    fn numbers(&self) -> Result<Vec<u64>> {
        let entries = fs::read_dir(&self.folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let number = |entry: &fs::DirEntry| {
            let number =
                entry.file_name().to_str()?.strip_prefix(&self.stem)?.strip_suffix(".state")?.parse::<u32>();
            number.ok().map(u64::from).filter(|&number| self.path(number) == entry.path())
        };
        let mut numbers =
            Vec::from_iter(entries.map_err(Error::io("read", &self.folder))?.iter().filter_map(number));
        numbers.sort_unstable();
        Ok(numbers)
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{}{number:06}.state", self.stem))
    }
}

fn write_frame(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    let [length, checksum] = [bytes.len() as u32, crc32fast::hash(bytes)].map(u32::to_le_bytes);
    file.write_all(&[&length, &checksum, bytes].concat())?;
    file.sync_data()
}

/// `None` if it is damaged.
fn read_frame(file: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut head = [[0; 4]; 2];
    file.read_exact(head.as_flattened_mut())?;
    let [length, checksum] = head.map(u32::from_le_bytes);
    if length as usize > 2 * FRAME_BYTES {
        return Ok(None);
    }
    let mut bytes = vec![0; length as usize];
    file.read_exact(&mut bytes)?;
    Ok((crc32fast::hash(&bytes) == checksum).then_some(bytes))
}

/// An answer as a file has it.
enum StoredAnswer {
    /// Each move, and the cost of the node that it leads to.
    Replies(Vec<(MoveHint, i16)>),
    Doubt(i16),
}

impl StoredAnswer {
    fn read(bytes: &mut &[u8]) -> Option<(Key, StoredAnswer)> {
        let mut next = || leb128::read::unsigned(bytes).ok();
        let key = Key([next()?, next()?, next()?, next()?].map(SquareSet::from_bits));
        let cost = |number: u64| number.min(LOST as u64) as i16;
        Some(match next()? {
            0 => (key, StoredAnswer::Doubt(cost(next()?))),
            threats => {
                let replies = (0..threats).map(|_| Some((MoveHint(next()?.try_into().ok()?), cost(next()?))));
                (key, StoredAnswer::Replies(replies.collect::<Option<_>>()?))
            }
        })
    }

    /// As much of it as holds in a node.
    fn checked(self, strategy: &Strategy, node: u32, tables: &mut SearchTables) -> Result<NodeAnswer> {
        let replies = match self {
            StoredAnswer::Replies(replies) => replies,
            StoredAnswer::Doubt(cost) => return Ok(NodeAnswer::Doubt(cost)),
        };
        let mut choice = |threat: &Position, (played, cost): (MoveHint, i16)| {
            let after = played.find(threat, strategy.pieces).map(|played| threat.play(played));
            for (position, played) in [(Some(*threat), MoveHint::NONE), (after, played)] {
                match position.map(|position| strategy.goal.end(tables, &position)).transpose()? {
                    Some(Some(LineEnd::Met(plies))) => return Ok(Some(Choice::Ends { played, plies })),
                    Some(Some(LineEnd::Missed)) | None => return Ok(None),
                    Some(None) => {}
                }
            }
            Result::<_>::Ok(after.map(|after| Choice::To { played, key: Key::of(&after), cost }))
        };
        let (threats, mut choices) = (strategy.threats(node), Vec::new());
        for (place, (threat, reply)) in threats.iter().zip(replies).enumerate() {
            choices.extend(choice(threat, reply)?.map(|choice| (place, choice)));
        }
        Ok(NodeAnswer::Replies { threats: threats.len(), choices })
    }
}
