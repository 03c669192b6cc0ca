//! Writing a pack again in another form, under the same name.

use std::path::Path;

use super::encode::PackCoder;
use super::in_order::in_order;
use super::sample::Sample;
use super::train::train;
use crate::error::Failure;
use crate::format::codec::modelled::model::Model;
use crate::format::{Codec, Page, Pages, Stats};
use crate::processor::Processor;
use crate::store::{Pack, PackWriter, Staged};
use crate::{Error, Result};

/// A thread takes a run of pages with about this many entries at a time.
const RUN: usize = 4 << 20;

/// The pack without its values, for a folder.
pub(super) fn derived(pack: &Pack, folder: &Path) -> Result<Staged> {
    PackWriter::new(folder, pack.contents(), pack.layout(), Codec::Derived)?.finish(&[], &pack.stats()?)
}

/// The fast form of a pack of bytes, for a folder. `read` gives each page's values.
pub(crate) fn fast(
    pack: &Pack,
    folder: &Path,
    read: impl Fn(usize) -> Result<Vec<u8>> + Sync,
) -> Result<Staged> {
    let writer = PackWriter::new(folder, pack.contents(), pack.layout(), Codec::Fast)?;
    let encode = |page| Ok(writer.encode(page, &read(page)?));
    in_order(pack.layout().pages(), encode, |page| writer.append(&[page]))?;
    writer.copy_long(pack)?;
    writer.finish(&[], &pack.stats()?)
}

/// The same as [`recoded`], unless that is no smaller.
pub(super) fn modelled(
    pack: &Pack,
    folder: &Path,
    go_on: impl Fn() -> Result<()> + Sync,
    report: impl FnMut(f64),
) -> Result<Option<Staged>> {
    let staged = recoded(pack, folder, go_on, report)?;
    let length = staged.file().metadata().map_err(Error::io("read", pack.path()))?.len();
    Ok((length < pack.bytes()).then_some(staged))
}

/// The pack under a model of its own, for a folder. Each page is sure to decode to its values. An
/// error of `go_on` ends the work, and `report` is told what part of it is done.
pub(crate) fn recoded(
    pack: &Pack,
    folder: &Path,
    go_on: impl Fn() -> Result<()> + Sync,
    mut report: impl FnMut(f64),
) -> Result<Staged> {
    let (layout, stats) = (pack.layout(), pack.stats()?);
    let read = |page| go_on().and_then(|()| pack.decode(page));
    let mismatch = || Error::from(Failure::Shrinking(pack.path().into()));
    let sample = Sample::draw(layout, stats.iter().map(Stats::legal).sum(), read)?;
    let section = train(layout, &sample, Processor::chosen()).map_err(Error::io("compress", pack.path()))?;
    drop(sample);
    let model = Model::from_bytes(&section, layout, Processor::chosen()).ok_or_else(mismatch)?;
    let coder = PackCoder::new(&model, layout).ok_or_else(mismatch)?;

    let writer = PackWriter::new(folder, pack.contents(), layout, Codec::Modelled)?.with_model(&section);
    let per_run = (RUN / layout.page_entries()).max(1);
    let (runs, mut done) = (layout.pages().div_ceil(per_run), 0);
    let recode_run = |run| {
        let (pages, mut coder) = ((run * per_run..layout.pages()).take(per_run), coder.run());
        for page in pages.clone() {
            coder.add(page, &read(page)?).ok_or_else(mismatch)?;
        }
        let coded = coder.finish().ok_or_else(mismatch)?;
        Ok(pages.zip(coded).map(|(page, bytes)| writer.seal(page, &bytes)).collect())
    };
    in_order(runs, recode_run, |pages: Vec<Page>| {
        done += 1;
        writer.append(&pages).map(|()| report(f64::from(done) / runs as f64))
    })?;
    writer.copy_long(pack)?;
    writer.finish(&section, &stats)
}
