//! Writing a pack again in a smaller form, under the same name.

use std::path::Path;

use rayon::prelude::*;

use super::model::{Model, Sample};
use super::{Codec, Pack, PackWriter, Page, Pages, Staged, Stats};
use crate::{Error, Result};

/// Each thread gets about this many entries at a time, so that pages are written in their order.
const SHARE: usize = 4 << 20;

impl Pack {
    /// The pack without its values, for a folder.
    pub(crate) fn derived(&self, folder: &Path) -> Result<Staged> {
        PackWriter::new(folder, self.contents(), self.layout(), Codec::Derived)?.finish(&[], &self.stats()?)
    }

    /// The pack under a model of its own, for a folder, unless that is no smaller. Each page is
    /// decoded again and compared. An error of `go_on` ends the work, and `report` is told what part
    /// of it is done.
    pub(crate) fn modelled(
        &self,
        folder: &Path,
        go_on: impl Fn() -> Result<()> + Sync,
        mut report: impl FnMut(f64),
    ) -> Result<Option<Staged>> {
        let (layout, stats) = (self.layout(), self.stats()?);
        let read = |page| go_on().and_then(|()| self.decode(page));
        let unfaithful = || {
            Error::Failed(format!(
                "{} does not come back from its smallest form, so it is left as it is; please report this",
                self.path().display()
            ))
        };
        let sample = Sample::draw(layout, stats.iter().map(Stats::legal).sum(), read)?;
        let section = Model::train(layout, &sample).map_err(Error::io("compress", self.path()))?;
        drop(sample);
        let model = Model::from_bytes(&section, layout).ok_or_else(unfaithful)?;

        let writer = PackWriter::new(folder, self.contents(), layout, Codec::Modelled)?.under(&section);
        let recode = |page| {
            let values = read(page)?;
            let pieces = model.encode(layout, page, &values);
            let is_faithful = model.decode(layout, page, &pieces) == values;
            is_faithful.then(|| writer.seal(page, &pieces)).ok_or_else(unfaithful)
        };
        let entries = (layout.movers.len() * layout.others.len()) << layout.shift;
        let window = rayon::current_num_threads() * (SHARE / entries).max(1);
        for start in (0..layout.pages()).step_by(window) {
            let end = layout.pages().min(start + window);
            writer.append(&(start..end).into_par_iter().map(recode).collect::<Result<Vec<Page>>>()?)?;
            report(end as f64 / layout.pages() as f64);
        }
        let staged = writer.finish(&section, &stats)?;
        let length = staged.file().metadata().map_err(Error::io("read", self.path()))?.len();
        Ok((length < self.bytes()).then_some(staged))
    }
}
