//! What this installation has seen of the files in a list of folders: which have passed, and which failed.
//!
//! Each pack has a record of its own, which is replaced in one step. So any number of runs can share a
//! folder, and one that is killed loses only the packs in flight.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::installation::Installation;
use super::record::{Form, Record, digest, is_about, stamp};
use crate::chess::Collection;
use crate::store::{Catalog, Pack, PackSummary, Staged, is_address, remove_orphans};
use crate::{Configuration, Error, Fingerprint, Observer, Result};

const FOLDER: &str = "proofs";
/// No record is longer than this.
const LONGEST: u64 = 16 << 20;
/// Begins the mark of one damaged copy. Any other mark is the digest of a file whose values have failed.
const DAMAGED: &str = "damaged-";

/// A pack's file as it was before its values were read.
#[derive(Clone)]
pub(crate) struct SeenPack {
    path: PathBuf,
    form: Form,
}

impl SeenPack {
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if the values that were read since may be another file's.
    pub(crate) fn confirm(&self) -> Result<()> {
        let is_same = fs::metadata(&self.path).is_ok_and(|now| stamp(&now) == self.form.stamp);
        if is_same || is_address(&self.path) { Ok(()) } else { Err(Error::replaced(&self.path)) }
    }
}

/// A check of a pack that still holds.
pub(crate) struct PastCheck {
    pub(crate) fingerprints: Vec<(Configuration, Fingerprint)>,
    /// The files that its moves lead to.
    pub(super) supports: Vec<PathBuf>,
}

/// The records and the failures of the packs in some folders.
pub(crate) struct Ledger {
    installation: Installation,
    /// Each folder, and the installation's place for those of its records that cannot be written there.
    folders: Vec<(PathBuf, Option<PathBuf>)>,
    /// Whether a file with a recorded stamp is taken to have the recorded digest.
    trusts_stamps: bool,
    /// The form in which each file was last seen.
    seen: Mutex<FxHashMap<PathBuf, Form>>,
}

impl Ledger {
    /// `state` is the installation's folder, unless that is the usual one.
    pub(crate) fn open(folders: &[PathBuf], state: Option<&Path>) -> Ledger {
        let installation = Installation::open(state);
        let local = folders.iter().filter(|folder| !is_address(folder));
        let folders = local.map(|folder| (folder.clone(), installation.annex(folder))).collect();
        Ledger { installation, folders, trusts_stamps: true, seen: Mutex::default() }
    }

    /// The same, but it reads each file to see which it is.
    pub(crate) fn hashing_every_file(self) -> Ledger {
        Ledger { trusts_stamps: false, ..self }
    }

    pub(crate) fn installation(&self) -> &Installation {
        &self.installation
    }

    /// Takes note of a pack whose values are about to be read.
    pub(crate) fn see(&self, pack: &Pack) -> Result<SeenPack> {
        let form = if pack.is_hosted() { Ok(Form::default()) } else { self.form(pack.path()) };
        let form = form.map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::replaced(pack.path()),
            _ => Error::io("read", pack.path())(cause),
        })?;
        pack.confirm().map(|()| SeenPack { path: pack.path().to_owned(), form })
    }

    /// The same for a pack of which only the summary is left.
    pub(super) fn see_discarded(&self, summary: &PackSummary) -> Result<SeenPack> {
        let form = self.form(&summary.pack).map_err(Error::io("read", &PackSummary::path(&summary.pack)))?;
        Ok(SeenPack { path: summary.pack.clone(), form })
    }

    /// Takes note of a pack as [`Ledger::see`] does, if it has passed here.
    pub(crate) fn see_passed(&self, pack: &Pack) -> Result<Option<SeenPack>> {
        self.passed(pack.path()).map(|_| self.see(pack)).transpose()
    }

    /// A pack's check, if it has passed here, has not failed since, and the files that it was checked against are
    /// still there with the same values.
    pub(crate) fn check_of(&self, pack: &Path) -> Option<PastCheck> {
        let (record, game) = (self.passed(pack)?, pack.ancestors().nth(2)?.file_name()?);
        let find = |(name, digest): &(String, String)| {
            let mut copies = self.folders.iter().map(|(folder, _)| {
                folder.join(if name.matches('/').count() > 1 { "".as_ref() } else { game }).join(name)
            });
            let passed =
                copies.clone().find(|file| self.passed(file).is_some_and(|record| record.has(digest)));
            passed.or_else(|| copies.find(|file| self.form(file).is_ok_and(|form| form.digest == *digest)))
        };
        let supports = record.rests_on.iter().map(find).collect::<Option<_>>()?;
        Some(PastCheck { fingerprints: record.tables, supports })
    }

    /// Whether a pack of this many bytes came with a record that is not ours.
    pub(super) fn is_claimed(&self, pack: &Path, bytes: u64) -> bool {
        let text = self.places(pack).first().map(|place| read(place)).unwrap_or_default();
        is_about(&text, bytes) && Record::unsealed(&text, &self.installation).is_none()
    }

    /// Whether the values of a file with these bytes have failed a check.
    pub(crate) fn has_failed(&self, pack: &Path) -> bool {
        let digests = self.failed_digests(pack);
        !digests.is_empty() && self.form(pack).is_ok_and(|form| digests.contains(&form.digest))
    }

    /// Whether this very file has been found damaged. One that rots keeps its stamp.
    pub(super) fn is_damaged(&self, pack: &Path) -> bool {
        let marks = self.installation.failures(&name(pack));
        !marks.is_empty() && fs::metadata(pack).is_ok_and(|file| marks.contains(&damage_mark(&stamp(&file))))
    }

    /// Records that a pack has passed, given the files that were read for it.
    pub(crate) fn pass(
        &self,
        SeenPack { path, form }: SeenPack,
        read: &[SeenPack],
        tables: Vec<(Configuration, Fingerprint)>,
    ) -> Result<()> {
        // A host may send other bytes the next time.
        if is_address(&path) || read.iter().any(|file| is_address(&file.path)) {
            return Ok(());
        }
        let support = |file: &SeenPack| {
            let is_beside = last_parts(&file.path, 3).first() == last_parts(&path, 3).first();
            (last_parts(&file.path, if is_beside { 2 } else { 3 }).join("/"), file.form.digest.clone())
        };
        let mut rests_on = Vec::from_iter(read.iter().map(support));
        rests_on.sort_unstable();
        rests_on.dedup();
        // Other records may rest on this pack in the form that it had before it was shrunk.
        let earlier = self.records(&path).find(|record| record.has(&form.digest) && record.tables == tables);
        let (mut forms, name) = (earlier.map_or(Vec::new(), |record| record.forms), name(&path));
        let failures = self.failed_digests(&path);
        forms.retain(|form| !failures.contains(&form.digest));
        let mut record = Record { forms, rests_on, tables };
        record.add(form.clone());
        self.save(&path, &record)?;
        self.installation.clear_failure(&name, &form.digest);
        self.installation.clear_failure(&name, &damage_mark(&form.stamp));
        Ok(())
    }

    /// Records that the values of a pack have failed a check. That holds for every copy of it.
    pub(crate) fn fail(&self, SeenPack { path, form }: &SeenPack) -> Result<()> {
        if is_address(path) {
            return Ok(());
        }
        // Whoever is given the folder is not to hear that it passed.
        let _ = self.places_to_write(path).first().map(fs::remove_file);
        self.installation.add_failure(&name(path), &form.digest)
    }

    /// Records the damage that an error tells of, if it does.
    pub(crate) fn note_damage(&self, error: &Error) -> Result<()> {
        let Error::Damaged { path, proper: None, .. } = error else { return Ok(()) };
        let Ok(file) = fs::metadata(path) else { return Ok(()) };
        self.installation.add_failure(&name(path), &damage_mark(&stamp(&file)))
    }

    /// Puts a file with the same values in the place of a pack, which keeps its record.
    pub(crate) fn replace(&self, old: &SeenPack, shrunk: Staged, catalog: &Catalog) -> Result<()> {
        let Some(mut record) = old.confirm().ok().and_then(|()| self.passed(&old.path)) else {
            return catalog.publish(shrunk);
        };
        let mut file = shrunk.file().try_clone().map_err(Error::io("read", &old.path))?;
        let digest = file.rewind().and_then(|()| digest(&file)).map_err(Error::io("read", &old.path))?;
        // The record has both forms first, so that it is true whenever the run ends.
        record.add(Form { digest: digest.clone(), stamp: String::new() });
        self.save(&old.path, &record)?;
        catalog.publish(shrunk)?;
        record.add(Form { digest, stamp: file.metadata().map(|file| stamp(&file)).unwrap_or_default() });
        self.save(&old.path, &record)
    }

    /// Writes the summary of a pack that has passed, and records it as one more form of that pack.
    pub(crate) fn summarise(&self, pack: &SeenPack, summary: &PackSummary, catalog: &Catalog) -> Result<()> {
        pack.confirm()?;
        let Some(mut record) = self.passed(&pack.path) else { return Ok(()) };
        catalog.publish_summary(summary)?;
        let digest = blake3::hash(&summary.to_bytes()).to_string();
        self.installation.clear_failure(&name(&pack.path), &digest);
        record.add(Form { digest, stamp: String::new() });
        self.save(&pack.path, &record)
    }

    /// Whether a pack has passed here, and its record would still hold with only the summary left.
    pub(crate) fn is_summarised(&self, pack: &Path) -> bool {
        let summary = File::open(PackSummary::path(pack)).and_then(|file| digest(&file));
        summary.is_ok_and(|digest| self.passed(pack).is_some_and(|record| record.has(&digest)))
    }

    /// Removes the records of a pack that is gone.
    #[cfg(feature = "cli")]
    pub(crate) fn forget(&self, pack: &Path) {
        // One that stays vouches for nothing but the same bytes.
        self.places(pack).into_iter().for_each(|place| _ = fs::remove_file(place));
    }

    /// Removes the unfinished records that dead runs have left.
    pub(crate) fn tidy(&self, tables: Collection, observer: &dyn Observer) {
        let home = self.folders.first().map(|(folder, _)| folder);
        for folder in home.into_iter().chain(self.folders.iter().flat_map(|(_, annex)| annex)) {
            remove_orphans(&folder.join(tables.folder()).join(FOLDER), observer);
        }
    }

    /// Our record of a pack as it is now, unless a failure outranks it.
    fn passed(&self, pack: &Path) -> Option<Record> {
        let failures = self.failed_digests(pack);
        let holds = |record: &Record| {
            self.form(pack).is_ok_and(|form| record.has(&form.digest))
                && !failures.iter().any(|digest| record.has(digest))
        };
        self.records(pack).find(holds).filter(|_| !self.is_damaged(pack))
    }

    /// The digests of the files with a pack's name whose values have failed.
    fn failed_digests(&self, pack: &Path) -> Vec<String> {
        let mut marks = self.installation.failures(&name(pack));
        marks.retain(|mark| !mark.starts_with(DAMAGED));
        marks
    }

    /// That of a pack's file, or of its summary if the file is gone.
    fn form(&self, pack: &Path) -> io::Result<Form> {
        let file = match File::open(pack) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => File::open(PackSummary::path(pack)),
            opened => opened,
        }?;
        let stamp = stamp(&file.metadata()?);
        if let Some(form) = self.seen.lock().get(pack).filter(|form| form.stamp == stamp) {
            return Ok(form.clone());
        }
        let recorded = || self.records(pack).flat_map(|record| record.forms).find(|form| form.stamp == stamp);
        let form = match self.trusts_stamps.then(recorded).flatten() {
            Some(form) => form,
            None => Form { digest: digest(&file)?, stamp },
        };
        self.seen.lock().insert(pack.to_owned(), form.clone());
        Ok(form)
    }

    /// Our own records under a pack's name.
    fn records(&self, pack: &Path) -> impl Iterator<Item = Record> {
        self.places(pack).into_iter().filter_map(|place| Record::unsealed(&read(&place), &self.installation))
    }

    /// Where a pack's record may be: in its folder, and then with the installation.
    fn places(&self, pack: &Path) -> Vec<PathBuf> {
        let own = self.folders.iter().find(|(folder, _)| pack.ancestors().nth(3) == Some(folder));
        let [game, _, file] = &last_parts(pack, 3)[..] else { return Vec::new() };
        let place = |folder: &PathBuf| folder.join(game).join(FOLDER).join(file).with_extension("proof");
        own.into_iter().flat_map(|(folder, annex)| [folder].into_iter().chain(annex)).map(place).collect()
    }

    /// Of the folders of tables only the first is changed, unless it is marked as read-only, which does not
    /// bind root.
    fn places_to_write(&self, pack: &Path) -> Vec<PathBuf> {
        let is_home = self.folders.first().is_some_and(|(home, _)| pack.ancestors().nth(3) == Some(home));
        let is_marked = |folder: &Path| {
            cfg!(unix) && fs::metadata(folder).is_ok_and(|found| found.permissions().readonly())
        };
        let mut places = self.places(pack);
        if places.first().is_some_and(|own| !is_home || own.ancestors().skip(1).take(3).any(is_marked)) {
            places.remove(0);
        }
        places
    }

    /// Writes a record to the first place that takes it. Only a place that is read-only is passed over.
    fn save(&self, pack: &Path, record: &Record) -> Result<()> {
        for place in self.places_to_write(pack) {
            let Some(text) = record.sealed(&self.installation, &read(&place)) else { break };
            match Staged::write(place, text.as_bytes()) {
                Err(Error::Io { source, .. }) if is_read_only(&source) => {}
                written => return written,
            }
        }
        Ok(())
    }
}

/// The text of a record; none if it cannot be read.
fn read(place: &Path) -> String {
    File::open(place).and_then(|file| io::read_to_string(file.take(LONGEST))).unwrap_or_default()
}

/// What every copy of a pack is called: `4x4.KXvK.7e982413.mtb`.
fn name(pack: &Path) -> String {
    last_parts(pack, 3).into_iter().step_by(2).collect::<Vec<_>>().join(".")
}

fn last_parts(path: &Path, count: usize) -> Vec<String> {
    let skipped = path.iter().count().saturating_sub(count);
    path.iter().skip(skipped).map(|part| part.to_string_lossy().into()).collect()
}

fn damage_mark(stamp: &str) -> String {
    format!("{DAMAGED}{}", &blake3::hash(stamp.as_bytes()).to_hex()[..32])
}

fn is_read_only(cause: &io::Error) -> bool {
    matches!(
        cause.kind(),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem | ErrorKind::NotADirectory
    )
}
