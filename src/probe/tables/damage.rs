//! Finding damaged files, and whether they can be ignored. Probes still read the pages whose checksums hold.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::format::{Codec, Pages, code};
use crate::index::Class;
use crate::observer::{Meter, Observer};
use crate::store::{Admission, Pack, PackReader};
use crate::{Board, Configuration, Error, Result, Tablebase};

/// Checks every checksum of every file that holds one of these tables, or with `None` of every
/// file of the board. It gives an error for each bad file, and then for each that is only a spare copy.
pub(crate) fn check_files(
    tablebase: &Tablebase,
    board: Board,
    tables: Option<&FxHashSet<Configuration>>,
    observer: &dyn Observer,
) -> Result<[Vec<Error>; 2]> {
    let classes: Option<FxHashSet<Class>> =
        tables.map(|tables| tables.iter().copied().map(Class::of).collect());
    let is_wanted = |pack: &Pack| {
        tables.is_none_or(|tables| pack.contents().tables().any(|table| tables.contains(&table)))
    };
    let (mut faults, mut spares) = (Vec::new(), Vec::new());
    for men in 2..=board.area() {
        let found = tablebase
            .catalog()
            .of_men(board, men, |class| classes.as_ref().is_none_or(|all| all.contains(&class)))?;
        let wanted = found.packs.iter().filter(|pack| is_wanted(pack));
        let meter = Meter::new(observer, wanted.map(|pack| pack.bytes()).sum(), "bytes");
        meter.stage(format!("checksums of {men} men"));
        let check =
            |pack: &Pack| meter.go_on().and_then(|()| pack.check()).map(|()| meter.advance(pack.bytes()));
        let opened = found.packs.clone();
        let mut found = found.checked(|pack| if is_wanted(pack) { check(pack) } else { Ok(()) });
        meter.go_on()?;
        let bad = Vec::from_iter(
            faults.iter().chain(&spares).chain(&found.faults).filter_map(Error::file).map(Path::to_owned),
        );
        let opened = |file: &Path| opened.iter().find(|pack| pack.path() == file);
        spares.extend(found.take_spares(tablebase.catalog().source(), |file| {
            opened(file).is_none_or(|pack| agrees_without(tablebase, pack, &bad))
        }));
        faults.extend(found.faults);
    }
    Ok([faults, spares])
}

/// The pages of a damaged pack, with [`code::ILLEGAL`] for any value that a probe could not read.
struct ReadablePages<'a>(&'a Pack);

impl Pages for ReadablePages<'_> {
    fn decode(&self, page: usize) -> Result<Vec<u8>> {
        match self.0.codec() {
            Codec::Planes => self.0.planes_as_bytes(page, |_| Ok(Default::default())),
            _ => self.0.decode(page),
        }
    }

    fn damaged(&self, how: &str) -> Error {
        self.0.damaged(how)
    }
}

/// Whether each value that can be read from a damaged pack is the one that a probe gives without all the
/// `damaged` files.
pub(crate) fn agrees_without(tablebase: &Tablebase, pack: &Pack, damaged: &[PathBuf]) -> bool {
    let (sound, contents, layout) = (tablebase.with_cache(64 << 20), pack.contents(), pack.layout());
    let rules = tablebase.collection(contents.board).rules;
    damaged.iter().for_each(|file| sound.catalog().pass_over(file));
    let mut copies = sound.catalog().of_class(contents.board, contents.class()).unwrap_or_default().packs;
    copies.retain(|copy| copy.contents().overlaps(contents));
    let copy = copies.first().filter(|copy| {
        copy.contents() == contents && copy.layout().shift == layout.shift && copy.codec() != Codec::Derived
    });
    // A page of planes that cannot be read leaves gaps in the values of others.
    let is_gap = |byte: u8| byte == code::ILLEGAL && pack.codec() == Codec::Planes;
    let agrees_with_probes = |page| {
        let mut agrees = true;
        let read = layout.read(&ReadablePages(pack), page, |block, movers, rows| {
            let labels = movers.iter().flat_map(|&mover| {
                layout.others.all().iter().map(move |&other| [layout.movers.all()[mover as usize], other])
            });
            agrees &= labels.zip(rows).filter(|&(_, &byte)| !is_gap(byte)).all(|(labels, &byte)| {
                let position = layout.numbering.position(rules, &layout.numbering.entry(block, labels));
                sound.value(&position).is_ok_and(|value| code::byte(contents.metric, value) == byte)
            });
        });
        agrees && read.is_ok()
    };
    let are_alike = |ours: &[u8], theirs: Vec<u8>| {
        ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(&ours, theirs)| ours == theirs || is_gap(ours))
    };
    let agrees = |page| match (ReadablePages(pack).decode(page), copy) {
        (Err(_), _) => true,
        (Ok(values), Some(copy)) => copy.decode(page).is_ok_and(|theirs| are_alike(&values, theirs)),
        (Ok(_), None) => agrees_with_probes(page),
    };
    let long_ones_agree = |page| {
        let reader = PackReader::new(pack, Admission::Always);
        let entries = layout.entries(rules, pack, page, |byte| code::is_long(contents.metric, byte));
        entries.unwrap_or_default().iter().all(|entry| {
            let ours = reader.value_of(entry.address, entry.byte).ok();
            ours.is_none() || ours == sound.value(&entry.position).ok()
        })
    };
    let all_agree = |page| agrees(page) && (!pack.has_long_distances() || long_ones_agree(page));
    pack.codec() == Codec::Derived || (0..layout.pages()).into_par_iter().all(all_agree)
}
