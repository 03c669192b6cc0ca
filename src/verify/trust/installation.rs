//! The state that this installation keeps outside every folder of tables.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use etcetera::BaseStrategy;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::error::Failure;
use crate::{Error, Result};

const VARIABLE: &str = "MINITB_STATE";
const KEY: &str = "key";
const FAILED: &str = "failed";

/// Stands in for a key that cannot be kept, so that a process still believes its own checks.
static PASSING_KEY: LazyLock<Option<blake3::Hash>> = LazyLock::new(|| random_key().ok());

/// When a failure was seen.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Before,
    Now,
}

/// A secret key, and the failures that have been seen. Each failure is an empty file, named after the
/// table file and a *mark*, which tells its bytes or its copy from others of that name.
pub(crate) struct Installation {
    folder: Option<PathBuf>,
    key: OnceLock<Option<blake3::Hash>>,
    /// By table file, and then by mark.
    failures: Mutex<FxHashMap<String, FxHashMap<String, Seen>>>,
}

impl Installation {
    /// The one in a folder, or else in `MINITB_STATE`, or else in the system's place for state.
    pub(crate) fn open(folder: Option<&Path>) -> Installation {
        let named = || std::env::var_os(VARIABLE).filter(|name| !name.is_empty()).map(PathBuf::from);
        let usual = || {
            let places = etcetera::choose_base_strategy().ok()?;
            Some(places.state_dir().unwrap_or_else(|| places.data_dir()).join("minitb"))
        };
        let folder = folder.map(Path::to_owned).or_else(named).or_else(usual);
        let (mut failures, key) = (FxHashMap::<_, FxHashMap<_, _>>::default(), OnceLock::new());
        let list = |failed| {
            fs::read_dir(failed)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()
        };
        let names = match folder.as_ref().map_or(Ok(Vec::new()), |folder| list(folder.join(FAILED))) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => {
                // Without the failures, no earlier record can be believed.
                key.get_or_init(|| None);
                Vec::new()
            }
            names => names.unwrap_or_default(),
        };
        for (file, mark) in names.iter().filter_map(|name| name.to_str()?.rsplit_once('.')) {
            failures.entry(file.into()).or_default().insert(mark.into(), Seen::Before);
        }
        Installation { folder, key, failures: Mutex::new(failures) }
    }

    /// Its folder, with the key in it.
    ///
    /// # Errors
    /// If nothing can be kept there, so that no check outlasts the process.
    pub(crate) fn folder(&self) -> Result<&Path> {
        let folder = self.folder.as_deref().ok_or(Failure::NoHome)?;
        stored_key(folder).map(|_| folder).map_err(|error| Failure::StateFolder(Box::new(error)).into())
    }

    /// A seal on some text, which nobody without the key can make.
    pub(super) fn seal(&self, text: &str) -> Option<String> {
        let key = self.key.get_or_init(|| self.folder.as_deref().and_then(|folder| stored_key(folder).ok()));
        Some(blake3::keyed_hash(key.or(*PASSING_KEY)?.as_bytes(), text.as_bytes()).to_string())
    }

    /// Where it keeps the records of a folder of tables that it may not write to.
    pub(super) fn annex(&self, tables: &Path) -> Option<PathBuf> {
        let name = blake3::hash(tables.canonicalize().ok()?.as_os_str().as_encoded_bytes()).to_hex();
        Some(self.folder.as_ref()?.join("records").join(&name[..16]))
    }

    /// The marks of the failures of the files with some name.
    pub(super) fn failures(&self, file: &str) -> Vec<String> {
        self.failures.lock().get(file).into_iter().flat_map(|marks| marks.keys().cloned()).collect()
    }

    pub(super) fn add_failure(&self, file: &str, mark: &str) -> Result<()> {
        self.failures.lock().entry(file.into()).or_default().insert(mark.into(), Seen::Now);
        // Where no key can be kept, no record is ours for the failure to outrank.
        let Ok(folder) = self.folder().map(|folder| folder.join(FAILED)) else { return Ok(()) };
        let place = folder.join(format!("{file}.{mark}"));
        let add = fs::create_dir_all(&folder).and_then(|()| File::create(&place));
        add.map(drop).map_err(Error::io("record a failure in", &folder))
    }

    /// Forgets a failure, unless it has been seen since the check that has now passed began.
    pub(super) fn clear_failure(&self, file: &str, mark: &str) {
        if let Some(marks) = self.failures.lock().get_mut(file)
            && marks.get(mark) == Some(&Seen::Before)
            && let Some(folder) = &self.folder
        {
            marks.remove(mark);
            // One that stays only keeps a sound file from being called proved.
            let _ = fs::remove_file(folder.join(FAILED).join(format!("{file}.{mark}")));
        }
    }
}

/// The key in a folder, which is made if there is none. It is opened for writing too, because an
/// installation that could not record a failure must not believe its records.
fn stored_key(folder: &Path) -> Result<blake3::Hash> {
    let place = folder.join(KEY);
    let read = || {
        let text = io::read_to_string(File::options().read(true).write(true).open(&place)?)?;
        blake3::Hash::from_hex(text.trim()).map_err(|_| io::Error::other("it is not a key; remove it"))
    };
    let make = || {
        fs::create_dir_all(folder)?;
        // Only its owner can read a temporary file.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(file, "{}", random_key()?)?;
        file.as_file().sync_data()?;
        match file.persist_noclobber(&place) {
            Err(lost) if lost.error.kind() != ErrorKind::AlreadyExists => Err(lost.error),
            _ => read(),
        }
    };
    read()
        .or_else(|cause| if cause.kind() == ErrorKind::NotFound { make() } else { Err(cause) })
        .map_err(Error::io("write", &place))
}

fn random_key() -> io::Result<blake3::Hash> {
    let mut key = [0; blake3::KEY_LEN];
    getrandom::fill(&mut key).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(key.into())
}
