//! Writing a pack again in a smaller form, under the same name.

use std::path::Path;

use super::folder::Staged;
use super::in_order::in_order;
use super::pack::Pack;
use super::writer::PackWriter;
use crate::error::Failure;
use crate::format::codec::{Model, PageCoder, Sample, Vectors};
use crate::format::{Codec, Page, Pages, Stats};
use crate::{Error, Result};

/// A thread takes a run of pages with about this many entries at a time.
const RUN: usize = 512 << 10;

impl Pack {
    /// The pack without its values, for a folder.
    pub(crate) fn derived(&self, folder: &Path) -> Result<Staged> {
        PackWriter::new(folder, self.contents(), self.layout(), Codec::Derived)?.finish(&[], &self.stats()?)
    }

    /// The same as [`Pack::recoded`], unless that is no smaller.
    pub(crate) fn modelled(
        &self,
        folder: &Path,
        go_on: impl Fn() -> Result<()> + Sync,
        report: impl FnMut(f64),
    ) -> Result<Option<Staged>> {
        let staged = self.recoded(folder, go_on, report)?;
        let length = staged.file().metadata().map_err(Error::io("read", self.path()))?.len();
        Ok((length < self.bytes()).then_some(staged))
    }

    /// The pack under a model of its own, for a folder. Each page is sure to decode to its values. An
    /// error of `go_on` ends the work, and `report` is told what part of it is done.
    pub(super) fn recoded(
        &self,
        folder: &Path,
        go_on: impl Fn() -> Result<()> + Sync,
        mut report: impl FnMut(f64),
    ) -> Result<Staged> {
        let (layout, stats) = (self.layout(), self.stats()?);
        let read = |page| go_on().and_then(|()| self.decode(page));
        let unfaithful = || Error::from(Failure::Shrinking(self.path().into()));
        let sample = Sample::draw(layout, stats.iter().map(Stats::legal).sum(), read)?;
        let section =
            Model::train(layout, &sample, Vectors::chosen()).map_err(Error::io("compress", self.path()))?;
        drop(sample);
        let model = Model::from_bytes(&section, layout, Vectors::chosen()).ok_or_else(unfaithful)?;

        let writer = PackWriter::new(folder, self.contents(), layout, Codec::Modelled)?.under(&section);
        let per_run = (RUN / layout.page_entries()).max(1);
        let (runs, mut done) = (layout.pages().div_ceil(per_run), 0);
        let recode_run = |run| {
            let mut coder = PageCoder::new(&model, layout).ok_or_else(unfaithful)?;
            let recode =
                |page| Ok(writer.seal(page, &coder.encode(page, &read(page)?).ok_or_else(unfaithful)?));
            (run * per_run..layout.pages()).take(per_run).map(recode).collect()
        };
        in_order(runs, recode_run, |pages: Vec<Page>| {
            done += 1;
            writer.append(&pages).map(|()| report(f64::from(done) / runs as f64))
        })?;
        writer.finish(&section, &stats)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::Arc;

    use super::*;
    use crate::{Board, Selection, Tablebase};

    /// Makes a table in a folder, and opens the pack that has it now.
    fn pack(folder: &Path, table: &str) -> impl Fn() -> Result<Arc<Pack>> {
        let (board, table): (Board, _) = ("3x3".parse().unwrap(), table.parse().unwrap());
        crate::generate(&Selection::named(board, [table]), folder).unwrap();
        let tablebase = Tablebase::open(folder);
        move || {
            Ok(tablebase
                .catalog()
                .of_class(board, crate::index::Class::of(table))?
                .sound(|_| true)?
                .packs
                .remove(0))
        }
    }

    #[test]
    fn any_changed_byte_of_a_shrunk_file_is_caught() {
        let folder = tempfile::tempdir().unwrap();
        let pages =
            |pack: &Pack| (0..pack.layout().pages()).map(|page| pack.decode(page)).collect::<Vec<_>>();
        for table in ["KPvKPP", "KPPvKP"] {
            let open = pack(folder.path(), table);
            let fast = open().unwrap();
            let right: Vec<Vec<u8>> = pages(&fast).into_iter().map(Result::unwrap).collect();
            let staged = match Codec::derives(fast.contents().class()) {
                true => fast.derived(folder.path()).unwrap(),
                false => fast.recoded(folder.path(), || Ok(()), |_| ()).unwrap(),
            };
            staged.publish().unwrap();
            open().unwrap().check().unwrap();
            let whole = fs::read(fast.path()).unwrap();
            for place in 0..whole.len() {
                let mut changed = whole.clone();
                changed[place] ^= 1 << (place % 8);
                fs::write(fast.path(), changed).unwrap();
                let checked = open().and_then(|pack| pack.check());
                assert!(matches!(checked, Err(Error::Damaged { .. })), "byte {place}");
                if let Some(pack) =
                    open().ok().filter(|pack| pack.codec() == Codec::Modelled && place % 16 == 0)
                {
                    let mut pages = pages(&pack).into_iter().zip(&right);
                    assert!(
                        pages.all(|(page, right)| page.is_err() || page.is_ok_and(|page| page == *right))
                    );
                }
            }
        }
    }

    #[test]
    fn a_stop_leaves_the_pack_as_it_was_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let fast = pack(folder.path(), "KPPvKP")().unwrap();
        let files = || fs::read_dir(fast.path().parent().unwrap()).unwrap().count();
        let before = files();
        // The temporary file shows that the writing has begun.
        let go_on = || if files() > before { Err(Error::Stopped) } else { Ok(()) };
        assert!(matches!(fast.modelled(folder.path(), go_on, |_| ()), Err(Error::Stopped)));
        assert_eq!(files(), before);
        fast.check().unwrap();
    }

    #[test]
    fn a_pack_that_is_shrunk_while_it_is_open_does_not_count_as_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let open = pack(folder.path(), "KvKR");
        let fast = open().unwrap();
        fast.derived(folder.path()).unwrap().publish().unwrap();
        assert_eq!(open().unwrap().codec(), Codec::Derived);
        assert!(fast.check().unwrap_err().is_not_found());
    }
}
