//! Whether a damaged file can be ignored. Probes still read the pages of it whose checksums hold.

use std::path::PathBuf;

use rayon::prelude::*;

use super::pack::Pack;
use super::tablebase::Tablebase;
use crate::format::{Codec, Pages, code};

impl Tablebase {
    /// Whether each value that can be read from a damaged pack is the one that a probe gives without all the
    /// `damaged` files.
    pub(crate) fn agrees_without(&self, pack: &Pack, damaged: &[PathBuf]) -> bool {
        let (sound, contents, layout) = (self.with_cache(64 << 20), pack.contents(), pack.layout());
        damaged.iter().for_each(|file| sound.catalog().pass_over(file));
        let mut copies = sound.catalog().of_class(contents.board, contents.class()).unwrap_or_default().packs;
        copies.retain(|copy| copy.contents().overlaps(contents));
        let copy = copies.first().filter(|copy| {
            copy.contents() == contents && copy.shift() == pack.shift() && copy.codec() != Codec::Derived
        });
        let agrees_with_probes = |page| {
            let mut agrees = true;
            let read = layout.read(pack, page, |block, movers, rows| {
                let labels = movers.iter().flat_map(|&mover| {
                    layout.others.all().iter().map(move |&other| [layout.movers.all()[mover as usize], other])
                });
                agrees &= labels.zip(rows).all(|(labels, &byte)| {
                    let position = layout.numbering.position(&layout.numbering.entry(block, labels));
                    sound.value(&position).is_ok_and(|value| value == code::value(contents.metric, byte))
                });
            });
            agrees && read.is_ok()
        };
        let agrees = |page| match (pack.decode(page), copy) {
            (Err(_), _) => true,
            (Ok(values), Some(copy)) => copy.decode(page).ok() == Some(values),
            (Ok(_), None) => agrees_with_probes(page),
        };
        pack.codec() == Codec::Derived || (0..layout.pages()).into_par_iter().all(agrees)
    }
}
