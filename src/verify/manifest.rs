//! Each table's fingerprint, and how far it can be trusted.

use super::trust::Standing;
use crate::{Configuration, Fingerprint};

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
