//! Each table's fingerprint, and how far it can be trusted.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::prover::Prover;
use super::trust::Standing;
use crate::observer::Meter;
use crate::store::Pack;
use crate::{Configuration, Error, Fingerprint, Result};

pub(crate) type Fingerprints = FxHashMap<Configuration, Fingerprint>;

/// One table of a folder, for comparing it with another folder's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ManifestEntry {
    /// The table's material.
    pub configuration: Configuration,
    /// Stands for its values.
    pub fingerprint: Fingerprint,
    /// Whether its standing is [`Standing::Proved`].
    pub is_proved: bool,
    /// How far it can be trusted.
    pub standing: Standing,
}

/// The fingerprints of some tables, as a probe would read them. Those that `prover` has no record of
/// are worked out from their values. The meter counts tables.
pub(crate) fn fingerprints(
    prover: &Prover,
    packs: &[Arc<Pack>],
    mut wanted: FxHashSet<Configuration>,
    memory: u64,
    meter: &Meter,
) -> Result<Fingerprints> {
    let (mut all, mut damage) = (FxHashMap::default(), None);
    for pack in packs {
        let read = || prover.read(pack, &|table| wanted.contains(&table), memory);
        let mut found = match prover.recorded(pack).map_or_else(read, Ok) {
            // A later copy may serve.
            Err(error @ Error::Damaged { .. }) => {
                prover.ledger.note_damage(&error)?;
                damage.get_or_insert(error);
                continue;
            }
            found => found?,
        };
        found.retain(|(table, _)| wanted.remove(table));
        meter.advance(found.len() as u64);
        all.extend(found);
    }
    damage.filter(|_| !wanted.is_empty()).map_or(Ok(all), Err)
}
