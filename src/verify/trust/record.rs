//! The record of one pack's check, as text. docs/internals/formats.md describes it.

use std::fs::{File, Metadata};
use std::io;
use std::time::{SystemTime, UNIX_EPOCH};

use super::installation::Installation;
use crate::{Configuration, Fingerprint};

const HEADING: &str = "minitb proof 2";
const SEAL: &str = "seal\t";

/// One form of a pack's file: the fast one, one that shrinking has made of it, or its summary.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Form {
    /// A hash of all its bytes.
    pub(super) digest: String,
    /// What the system told of the file when it had that digest, so that it need not be read again.
    pub(super) stamp: String,
}

/// Says that every value of a pack follows from the values in some other files.
#[derive(Clone, Default)]
pub(super) struct Record {
    pub(super) forms: Vec<Form>,
    /// Each of those files, by its path below the folder of its game or else with its own game's, and its digest.
    pub(super) rests_on: Vec<(String, String)>,
    pub(super) tables: Vec<(Configuration, Fingerprint)>,
}

impl Record {
    pub(super) fn has(&self, digest: &str) -> bool {
        self.forms.iter().any(|form| form.digest == digest)
    }

    /// Adds a form, or renews its stamp.
    pub(super) fn add(&mut self, form: Form) {
        self.forms.retain(|known| known.digest != form.digest);
        self.forms.push(form);
    }

    /// The text, under an installation's seal. Others who share the folder keep their seals on the `old`
    /// text if it says the same.
    pub(super) fn sealed(&self, installation: &Installation, old: &str) -> Option<String> {
        let forms = self.forms.iter().map(|Form { digest, stamp }| format!("form\t{digest}\t{stamp}\n"));
        let rests_on = self.rests_on.iter().map(|(name, digest)| format!("rests on\t{digest}\t{name}\n"));
        let tables =
            self.tables.iter().map(|(table, fingerprint)| format!("table\t{fingerprint}\t{table}\n"));
        let body: String =
            [format!("{HEADING}\n")].into_iter().chain(forms).chain(rests_on).chain(tables).collect();
        let ours = installation.seal(&body)?;
        let (old_body, old_seals) = split(old);
        let others = old_seals.filter(|&seal| old_body == body && seal != ours);
        Some(others.chain([ours.as_str()]).fold(body.clone(), |text, seal| text + SEAL + seal + "\n"))
    }

    /// The record in some text, if that has the installation's seal.
    pub(super) fn unsealed(text: &str, installation: &Installation) -> Option<Record> {
        let (body, seals) = split(text);
        let (seals, mut record) = (Vec::from_iter(seals), Record::default());
        if seals.is_empty() || !seals.contains(&installation.seal(body)?.as_str()) {
            return None;
        }
        for row in body.strip_prefix(HEADING)?.lines() {
            match row.split('\t').collect::<Vec<_>>()[..] {
                ["form", digest, stamp] => {
                    record.forms.push(Form { digest: digest.into(), stamp: stamp.into() })
                }
                ["rests on", digest, name] => record.rests_on.push((name.into(), digest.into())),
                ["table", fingerprint, table] => {
                    record.tables.push((table.parse().ok()?, fingerprint.parse().ok()?))
                }
                _ => {}
            }
        }
        Some(record)
    }
}

/// Whether some text is a record, by any release, of a file of this length. Someone else's word is not
/// worth reading the file for.
pub(super) fn is_about(text: &str, length: u64) -> bool {
    let stamps = text.lines().filter_map(|row| row.strip_prefix("form\t")?.split(['\t', ' ']).nth(1));
    stamps.into_iter().any(|recorded| recorded.parse() == Ok(length))
}

/// What is sealed, and the seals.
fn split(text: &str) -> (&str, impl Iterator<Item = &str>) {
    let (body, seals) = text.split_at(text.find(SEAL).unwrap_or(text.len()));
    (body, seals.lines().filter_map(|row| row.strip_prefix(SEAL)))
}

/// The hash is one that nobody can match on purpose, so that a record fits no file but ours.
pub(super) fn digest(file: &File) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(file)?.finalize().to_string())
}

/// Changes whenever the file does. Where the system has them, it includes what no program can set.
pub(super) fn stamp(file: &Metadata) -> String {
    let nanoseconds = |time: io::Result<SystemTime>| {
        time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default().as_nanos()
    };
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        format!("{}.{} {}", file.ctime(), file.ctime_nsec(), file.ino())
    };
    #[cfg(not(unix))]
    let identity = nanoseconds(file.created());
    format!("{} {} {identity}", file.len(), nanoseconds(file.modified()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record() -> Record {
        Record {
            forms: vec![Form { digest: "07".into(), stamp: "1 2".into() }],
            rests_on: vec![("2-men/KvK.9a8d81b0.mtb".into(), "08".into())],
            tables: vec![("KRvK".parse().unwrap(), Fingerprint::from_sum(9))],
        }
    }

    #[test]
    fn a_record_with_any_byte_changed_or_cut_off_is_not_ours() {
        let folder = tempfile::tempdir().unwrap();
        let ours = Installation::open(Some(folder.path()));
        let text = record().sealed(&ours, "").unwrap();
        assert_eq!(Record::unsealed(&text, &ours).unwrap().sealed(&ours, &text).unwrap(), text);
        for place in 0..text.len() - 1 {
            let mut changed = text.clone().into_bytes();
            changed[place] ^= 1;
            assert!(Record::unsealed(&String::from_utf8(changed).unwrap(), &ours).is_none(), "{place}");
            assert!(Record::unsealed(&text[..place], &ours).is_none(), "{place}");
        }
    }

    #[test]
    fn two_installations_can_seal_one_record() {
        let folder = tempfile::tempdir().unwrap();
        let both = ["ours", "theirs"].map(|name| Installation::open(Some(&folder.path().join(name))));
        let owners = |text: &str| both.each_ref().map(|one| Record::unsealed(text, one).is_some());
        let first = record().sealed(&both[0], "").unwrap();
        assert_eq!(owners(&first), [true, false]);
        assert_eq!(owners(&record().sealed(&both[1], &first).unwrap()), [true, true]);
        assert_eq!(owners(&Record::default().sealed(&both[1], &first).unwrap()), [false, true]);
    }
}
