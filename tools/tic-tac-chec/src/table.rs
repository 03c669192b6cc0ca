//! The solution as a file.
//!
//! All numbers are little-endian. The header is the magic line, which ends with the version; a byte
//! for the pieces; the length (u32) and CRC-32 of each section; and a CRC-32 of all that. Then come
//! the sections, each a zstd frame: one of values for each block of the index, and last the decided
//! positions of the opening, as two armies (u32) and a value.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::army::{Army, Position};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::index::Index;
use crate::rules::{Move, Pieces, Rules};
use crate::solve::Solution;
use crate::value::Value;

const NAME: &[u8] = b"tic-tac-chec ";
const VERSION: &[u8] = b"1\n";

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn word(bytes: &[u8], number: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[number])
}

/// Fails now if [`write`] would fail later for want of a folder, or would replace something else.
pub fn check_writable(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    // A rename would replace a device, a pipe or a link itself, not write through it.
    let is_plain_file = path.symlink_metadata().ok().map(|found| found.is_file());
    if is_plain_file == Some(true) {
        let read = File::open(path).and_then(|file| file.take(NAME.len() as u64).read_to_end(&mut start));
        read.map_err(Error::io("replace", path))?;
    }
    if is_plain_file == Some(false) || !NAME.starts_with(&start) {
        let path = path.display();
        return Err(Error::Input(format!("{path} is not a table file; choose another --file")));
    }
    let folder = folder_of(path);
    let trial = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    trial.map(drop).map_err(Error::io("write to", folder))
}

/// Writes the file whole or not at all, and returns its size.
pub fn write(path: &Path, index: &Index, solution: &Solution) -> Result<u64> {
    let record = |&(position, value): &(Position, Value)| {
        [&position.mover.0.to_le_bytes()[..], &position.waiter.0.to_le_bytes(), &[value.0]].concat()
    };
    let opening: Vec<u8> = solution.opening.iter().flat_map(record).collect();
    let attempt = || -> io::Result<u64> {
        let sections = solution.blocks.par_iter().chain([&opening]);
        let pack = |section: &Vec<u8>| Ok(zstd::bulk::compress(section, 3)?.into_boxed_slice());
        let sections: Vec<Box<[u8]>> = sections.map(pack).collect::<io::Result<_>>()?;
        let mut header = [NAME, VERSION, &[index.rules.pieces.bits()]].concat();
        for section in &sections {
            header.extend((section.len() as u32).to_le_bytes());
            header.extend(crc32fast::hash(section).to_le_bytes());
        }
        header.extend(crc32fast::hash(&header).to_le_bytes());

        // A file of our own making has the usual permissions; tempfile's are private.
        let temporary = tempfile::Builder::new()
            .prefix("tic-tac-chec-")
            .suffix(".part")
            .make_in(folder_of(path), |path| File::create_new(path))?;
        let mut out = BufWriter::new(temporary.as_file());
        out.write_all(&header)?;
        sections.iter().try_for_each(|section| out.write_all(section))?;
        out.into_inner()?.sync_all()?;
        Ok(temporary.persist(path)?.metadata()?.len())
    };
    attempt().map_err(Error::io("write", path))
}

struct Section {
    start: u64,
    length: u32,
    checksum: u32,
}

/// An open table file. A probe reads and checks one section.
pub struct Table {
    path: PathBuf,
    file: File,
    index: Index,
    sections: Vec<Section>,
    opening: FxHashMap<Position, Value>,
}

impl Table {
    pub fn open(path: &Path) -> Result<Table> {
        let damaged = |fault| Error::Damaged(path.into(), fault);
        let file = File::open(path).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => Error::Missing(path.into()),
            _ => Error::io("read", path)(cause),
        })?;
        let lead = read(&file, path, 0, NAME.len() + VERSION.len() + 1)?;
        let rest = lead.strip_prefix(NAME).ok_or_else(|| damaged("is not a Tic Tac Chec table"))?;
        let rest = rest.strip_prefix(VERSION).ok_or_else(|| damaged("has another format version"))?;
        let pieces = Pieces::from_bits(rest[0]).ok_or_else(|| damaged("has a damaged header"))?;
        let index = Index::new(Rules::new(pieces));

        let header = read(&file, path, 0, lead.len() + 8 * (index.blocks() + 1) + 4)?;
        let (checked, checksum) = header.split_at(header.len() - 4);
        if crc32fast::hash(checked) != word(checksum, 0) {
            return Err(damaged("has a damaged header"));
        }
        let mut end = header.len() as u64;
        let section = |entry| {
            let section = Section { start: end, length: word(entry, 0), checksum: word(entry, 1) };
            end += u64::from(section.length);
            section
        };
        let sections = checked[lead.len()..].chunks(8).map(section).collect();
        if file.metadata().map_err(Error::io("read", path))?.len() != end {
            return Err(damaged("has the wrong length"));
        }

        let mut table = Table { path: path.into(), file, index, sections, opening: FxHashMap::default() };
        for record in table.section(table.index.blocks())?.chunks_exact(9) {
            let position = Position { mover: Army(word(record, 0)), waiter: Army(word(record, 1)) };
            table.opening.insert(position, Value(record[8]));
        }
        Ok(table)
    }

    fn section(&self, number: usize) -> Result<Vec<u8>> {
        let Section { start, length, checksum } = self.sections[number];
        let packed = read(&self.file, &self.path, start, length as usize)?;
        let intact = crc32fast::hash(&packed) == checksum;
        intact.then(|| zstd::decode_all(&packed[..]).ok()).flatten().ok_or_else(|| self.damaged())
    }

    fn damaged(&self) -> Error {
        Error::Damaged(self.path.clone(), "has a damaged section")
    }

    pub fn rules(&self) -> &Rules {
        &self.index.rules
    }

    pub fn value(&self, game: Game) -> Result<Value> {
        if game.placing {
            return Ok(self.opening.get(&game.position).copied().unwrap_or(Value::DRAW));
        }
        let (block, entry) = self.index.locate(game.position);
        self.section(block)?.get(entry).map(|&value| Value(value)).ok_or_else(|| self.damaged())
    }

    /// Every move with its value for the mover, best first.
    pub fn ranked(&self, game: Game) -> Result<Vec<(Move, Value)>> {
        let valued = |turn| Ok((turn, self.value(game.play(self.rules(), turn))?.before()));
        let mut moves = game.moves(self.rules()).into_iter().map(valued).collect::<Result<Vec<_>>>()?;
        moves.sort_by_key(|(_, value)| -value.merit());
        Ok(moves)
    }
}

fn read(mut file: &File, path: &Path, start: u64, length: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    match file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)) {
        Ok(()) => Ok(bytes),
        Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
            Err(Error::Damaged(path.into(), "is cut short"))
        }
        Err(cause) => Err(Error::io("read", path)(cause)),
    }
}
