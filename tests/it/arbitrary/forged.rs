//! Table files that are taken apart, changed, and sealed again as docs/internals/formats.md describes, so that
//! no checksum stands between the change and the code that reads it.

use std::fs;
use std::path::{Path, PathBuf};

use minitb::{Board, Finder, Metric, Pieces, Position, Selection, Tablebase, Verifier};
use tempfile::TempDir;

const PREFIX: usize = 20;
/// The codec, the shift and three sections.
const FIXED: usize = 2 + 3 * 20;
const ENTRY: usize = 10;

/// A file without its checksums and offsets.
#[derive(Clone)]
struct Parts {
    /// Whether it says version 3. It then has planes, or long distances in the later half of its pages.
    is_third: bool,
    codec_and_shift: Vec<u8>,
    contents: Vec<u8>,
    pages: Vec<Vec<u8>>,
    model: Vec<u8>,
    stats: Vec<u8>,
}

/// A sound file to start from.
struct Original {
    path: PathBuf,
    parts: Parts,
    /// A few positions of its first table.
    positions: Vec<Position>,
}

/// A folder of files in every codec, of which one at a time is forged.
pub struct Forger {
    folder: TempDir,
    originals: Vec<Original>,
}

impl Forger {
    /// Takes the releases' folders from this one.
    pub fn new(fixtures: &Path) -> Forger {
        let (folder, mut originals) = (tempfile::tempdir().unwrap(), Vec::new());
        let entries = |folder: PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        for root in
            ["format-1/fast", "format-1/shrunk", "format-2/fast", "../format-3", "../format-3-planes/small"]
                .map(|name| fixtures.join(name))
        {
            for file in entries(root.clone()).flat_map(entries).flat_map(entries) {
                let (path, bytes) =
                    (folder.path().join(file.strip_prefix(&root).unwrap()), fs::read(&file).unwrap());
                let parts = Parts::of(&bytes);
                assert_eq!(parts.write(folder.path(), &[]).as_ref(), Some(&path));
                originals.push(Original { path, parts, positions: Vec::new() });
            }
        }
        for Original { parts, positions, .. } in &mut originals {
            let (selection, tablebase) = parts.open(folder.path()).unwrap();
            let finds = Finder::new(&tablebase, &selection).collect().unwrap();
            positions.extend(finds.iter().step_by(finds.len() / 6 + 1).map(|find| find.position));
        }
        originals.sort_by(|a, b| a.path.cmp(&b.path));
        Forger { folder, originals }
    }

    /// Forges a file as some bytes say, four to a change, and tells whether it could all be read.
    pub fn read(&self, bytes: &[u8]) -> bool {
        let Some((&which, changes)) = bytes.split_first() else { return true };
        let (original, folder) =
            (&self.originals[usize::from(which) % self.originals.len()], self.folder.path());
        let (mut parts, mut offsets) = (original.parts.clone(), Vec::new());
        changes.as_chunks().0.iter().for_each(|&change| parts.change(change, &mut offsets));
        fs::remove_file(&original.path).unwrap();
        let forged = parts.write(folder, &offsets);

        let (selection, tablebase) = parts.open(folder).or_else(|| original.parts.open(folder)).unwrap();
        let sum =
            |tables: Vec<minitb::TableInfo>| tables.iter().map(|table| table.stats.ply_sum()).sum::<u64>();
        let mut is_read = tablebase.tables_in(selection.board, selection.metric).map(sum).is_ok();
        let finder = Finder::new(&tablebase, &selection).limit(3);
        let finder = match selection.metric {
            Metric::Dtm => finder.mate_in(2),
            Metric::Wdl => finder,
            _ => finder.longest(),
        };
        is_read &= finder.collect().is_ok();
        for position in &original.positions {
            // From WDL, a best line would solve the ending again.
            is_read &= tablebase.analyse(position).is_ok()
                & (selection.metric == Metric::Wdl || tablebase.best_line(position).is_ok());
        }
        // Most changes make a value wrong, so any verdict will do. Its failures stay out of the user's state.
        let _ = Verifier::new(&tablebase, &selection).state(tempfile::tempdir().unwrap().path()).run();

        forged.inspect(|forged| fs::remove_file(forged).unwrap());
        original.parts.write(folder, &[]);
        is_read
    }
}

impl Parts {
    fn of(file: &[u8]) -> Parts {
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte));
        let body = &file[PREFIX..][..number(&file[12..16])];
        let [model, directory, stats] =
            [2, 22, 42].map(|at| &file[number(&body[at..][..8])..number(&body[at + 8..][..8])]);
        let page = |entry: &[u8]| {
            file[number(&entry[..6])..][..number(&entry[6..])].get(4..).unwrap_or_default().to_vec()
        };
        Parts {
            is_third: file[8] == 3,
            codec_and_shift: body[..2].to_vec(),
            contents: body[FIXED..].to_vec(),
            pages: directory.chunks(ENTRY).map(page).collect(),
            model: model.to_vec(),
            stats: stats.to_vec(),
        }
    }

    /// Changes a part, or what is compressed in it, or notes a change to the offsets.
    fn change(&mut self, [kind, low, high, value]: [u8; 4], offsets: &mut Vec<(usize, u8)>) {
        let place = usize::from(u16::from_le_bytes([low, high]));
        let edit = |bytes: &mut Vec<u8>| {
            let (at, length) = (place % bytes.len().max(1), bytes.len());
            match (kind / 10 % 6, bytes.get_mut(at)) {
                (0, Some(byte)) => *byte = value,
                (1, Some(byte)) => *byte = value % 4,
                (2, Some(byte)) => *byte ^= 1 << (value % 8),
                (3, _) => bytes.truncate(at),
                (4, _) if length < 4096 => *bytes = bytes.repeat(usize::from(value)),
                _ => drop(bytes.splice(at..at, vec![value; usize::from(high % 10)])),
            }
        };
        let edit_within = |bytes: &mut Vec<u8>| {
            let mut plain = zstd::bulk::decompress(bytes, 1 << 20).unwrap_or_default();
            edit(&mut plain);
            *bytes = zstd::bulk::compress(&plain, 1).unwrap();
        };
        let page = usize::from(high) % self.pages.len().max(1);
        match (kind % 10, self.pages.get_mut(page)) {
            (0, _) if value > 240 => self.is_third ^= true,
            (0, _) => self.codec_and_shift[place % 2] = value % 34,
            (1, _) => edit(&mut self.contents),
            (2, _) => edit(&mut self.stats),
            (3, _) => edit(&mut self.model),
            (4, _) if !self.model.is_empty() => edit_within(&mut self.model),
            (4 | 5, Some(page)) => edit_within(page),
            (6 | 7, Some(page)) => edit(page),
            (8, _) => (self.codec_and_shift[0], self.pages) = (value % 5, vec![Vec::new(); usize::from(low)]),
            _ => offsets.push((place, value)),
        }
    }

    /// The file, with some bytes of its directory or of its sections' bounds replaced.
    fn sealed(&self, offsets: &[(usize, u8)]) -> Vec<u8> {
        let id = crc32fast::hash(&self.contents) ^ crc32fast::hash(&self.model);
        let (start, mut rest, mut directory) = (PREFIX + FIXED + self.contents.len(), Vec::new(), Vec::new());
        for (number, page) in (0u64..).zip(&self.pages) {
            if page.is_empty() {
                directory.extend([0; ENTRY]);
                continue;
            }
            let mut checksum = crc32fast::Hasher::new_with_initial(id);
            checksum.update(&[&number.to_le_bytes(), &page[..]].concat());
            directory.extend(&((start + rest.len()) as u64).to_le_bytes()[..6]);
            directory.extend((page.len() as u32 + 4).to_le_bytes());
            rest.extend([&checksum.finalize().to_le_bytes(), &page[..]].concat());
        }
        let replace = |bytes: &mut [u8], parity| {
            for &(place, value) in offsets.iter().filter(|(place, _)| place % 2 == parity) {
                bytes.get_mut(place / 2 % bytes.len().max(1)).into_iter().for_each(|byte| *byte = value);
            }
        };
        replace(&mut directory, 0);
        let mut body = self.codec_and_shift.clone();
        for section in [&self.model, &directory, &self.stats] {
            body.extend(
                [0, section.len()]
                    .map(|length| ((start + rest.len() + length) as u64).to_le_bytes())
                    .concat(),
            );
            body.extend(crc32fast::hash(section).to_le_bytes());
            rest.extend(section);
        }
        replace(&mut body, 1);
        body.extend(&self.contents);
        let is_second = self.codec_and_shift[0] == 3 || self.contents.get(3) > Some(&1);
        let version = if self.is_third { 3 } else { 1 + u32::from(is_second) };
        let prefix =
            [&b"minitb\r\n"[..], &version.to_le_bytes(), &(body.len() as u32).to_le_bytes()].concat();
        let checksum = crc32fast::hash(&[&prefix[..], &body].concat()).to_le_bytes();
        [&prefix[..], &checksum, &body, &rest].concat()
    }

    /// The game and the first table that the contents name, if they spell one.
    fn selection(&self) -> Option<Selection> {
        let (&[files, ranks, types, kind, movers, _], armies) = self.contents.split_first_chunk()?;
        let army = |at: usize| {
            let men = ["Q", "R", "B", "N", "P"].iter().zip(armies.get(at..at + 5)?);
            Some(men.fold("K".to_owned(), |army, (letter, &count)| army + &letter.repeat(count.into())))
        };
        let table = format!("{}v{}", army(0)?, army(5 * usize::from(movers) + 2)?).parse().ok()?;
        let letters =
            "KQRBNP".char_indices().filter(|(bit, _)| types >> bit & 1 != 0).map(|(_, letter)| letter);
        let mut selection = Selection::named(Board::new(files.into(), ranks.into()).ok()?, [table]);
        selection.pieces = letters.collect::<String>().parse().ok()?;
        selection.metric = match kind / 2 {
            2 => Metric::Dtz,
            3 => Metric::Wdl,
            _ => Metric::Dtm,
        };
        Some(selection)
    }

    fn open(&self, folder: &Path) -> Option<(Selection, Tablebase)> {
        self.selection().map(|selection| {
            (selection.clone(), Tablebase::open_all([folder], selection.pieces).with_cache(0))
        })
    }

    /// Writes the file under the name that its contents call for, unless that is taken.
    fn write(&self, folder: &Path, offsets: &[(usize, u8)]) -> Option<PathBuf> {
        let Selection { board, pieces, metric, named, .. } = self.selection()?;
        let game = if pieces == Pieces::ALL { board.to_string() } else { format!("{board}-{pieces}") };
        let game = if metric == Metric::Dtm {
            game
        } else {
            format!("{game}-{}", metric.to_string().to_lowercase())
        };
        let class = named[0].to_string().replace(['Q', 'R', 'B', 'N'], "X");
        let level = folder.join(game).join(format!("{}-men", named[0].men()));
        let path = level.join(format!("{class}.{:08x}.mtb", crc32fast::hash(&self.contents)));
        fs::create_dir_all(level).unwrap();
        (!path.exists()).then(|| fs::write(&path, self.sealed(offsets)).map(|()| path).unwrap())
    }
}
