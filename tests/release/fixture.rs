//! The folders of tables that each format version was released with.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::common::{copied, data, files};

/// A complete folder through four men, or three on 8x8.
pub struct Fixture {
    name: &'static str,
    /// The flags that select what it holds.
    pub flags: &'static [&'static str],
}

pub const FAST: Fixture = Fixture { name: "format-1/fast", flags: &["--board=3x3"] };
pub const MIDDLE: Fixture =
    Fixture { name: "format-1/middle", flags: &["--board=3x3", "--pawn-ranks=middle"] };
pub const SHRUNK: Fixture = Fixture { name: "format-1/shrunk", flags: &["--board=3x4", "--pieces=RP"] };
pub const FAST_2: Fixture = Fixture { name: "format-2/fast", flags: &["--board=4x3"] };
pub const WDL: Fixture = Fixture { name: "format-2/wdl", flags: &["--board=3x3", "--metric=wdl"] };
pub const DTZ: Fixture =
    Fixture { name: "format-2/dtz", flags: &["--board=3x3", "--pieces=RP", "--metric=dtz"] };
pub const LARGE: Fixture = Fixture { name: "format-2/8x8", flags: &["--game=mini8x8", "--pieces=QP"] };

impl Fixture {
    /// A scratch copy, so that no test can change the original.
    pub fn copy(&self) -> TempDir {
        copied(&stored(self.name))
    }

    /// What the release printed for `stats --by table --format tsv`.
    pub fn figures(&self) -> String {
        data(&format!("release/{}.tsv", self.name))
    }
}

/// The path of something that a release wrote.
pub fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/release").join(name)
}

/// A copy of [`FAST`] with other bytes in the file that holds KRvK, and the path of that file.
pub fn with_rook_file(bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = FAST.copy();
    let holds_rook = |file: &PathBuf| file.file_name().unwrap().to_string_lossy().starts_with("KXvK.");
    let file = files(folder.path()).into_iter().find(holds_rook).unwrap();
    fs::write(&file, bytes).unwrap();
    (folder, file)
}
