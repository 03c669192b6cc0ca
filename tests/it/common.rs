//! What the tests share: running the command, scratch folders and ready-made tables.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::sync::OnceLock;
use std::time::UNIX_EPOCH;
use std::{fs, thread};

use tempfile::TempDir;

/// The path of the built command.
pub const BINARY: &str = env!("CARGO_BIN_EXE_minitb");

/// The boards in [`tables`], each with the number of men it is complete through.
pub const SHARED: [(&str, usize); 3] = [("3x3", 5), ("3x4", 4), ("4x4", 4)];

/// What a finished command left behind.
#[derive(Debug)]
pub struct Run {
    /// The exit code; `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Runs a command to its end, with this as its standard input.
    pub fn of(command: &mut Command, input: &[u8]) -> Run {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = thread::scope(|scope| {
            // A command may end without reading all of its input.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Asserts success, and gives standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout
    }

    /// Asserts the exit code and that standard error has these words, and gives standard output.
    #[track_caller]
    pub fn fails(self, code: i32, words: &str) -> String {
        assert!(self.code == Some(code) && self.stderr.contains(words), "want {code}, `{words}`: {self:#?}");
        self.stdout
    }
}

/// The command, set to use the tables in a folder.
pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(BINARY);
    command.env("MINITB_DIR", folder).env("MINITB_STATE", state()).env("MINITB_CACHE", state().join("cache"));
    command
}

/// Where the command keeps its state. Each test has its own, since a failure counts against every copy of a file.
pub fn state() -> PathBuf {
    thread_local!(static STATE: TempDir = scratch());
    STATE.with(|folder| folder.path().to_owned())
}

/// The command under a limit of the shell's `ulimit`, such as `-n 64`.
#[cfg(unix)]
pub fn limited(folder: &Path, limit: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.env("MINITB_DIR", folder).env("MINITB_STATE", state());
    shell.args(["-c", &format!("ulimit {limit} && exec \"$0\" \"$@\""), BINARY]);
    shell
}

/// Runs the command on the tables in a folder.
pub fn minitb(folder: &Path, args: &[&str]) -> Run {
    Run::of(command(folder).args(args), b"")
}

/// An empty folder that is removed when dropped.
pub fn scratch() -> TempDir {
    tempfile::tempdir().unwrap()
}

/// A scratch folder with what `generate` makes for these arguments, for a test that changes it.
pub fn generated(args: &[&str]) -> TempDir {
    let folder = scratch();
    Run::of(command(folder.path()).arg("generate").args(args), b"").ok();
    folder
}

/// A folder with the tables of [`SHARED`], which no test may change.
///
/// It is generated once for each build of the command, also when tests run as separate processes.
pub fn tables() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let (folder, stamp) = (root.join("tables"), root.join("tables.stamp"));
        let lock = fs::File::create(root.join("tables.lock")).unwrap();
        lock.lock().unwrap();
        let built = fs::metadata(BINARY).unwrap().modified().unwrap().duration_since(UNIX_EPOCH).unwrap();
        let wanted = format!("{BINARY} {built:?} {SHARED:?}");
        if !folder.exists() || fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
            set_writable(&folder, true);
            fs::remove_dir_all(&folder).ok();
            for (board, men) in SHARED {
                minitb(&folder, &["generate", "--board", board, "--men", &men.to_string()]).ok();
            }
            // Otherwise `verify` would leave its record there.
            set_writable(&folder, false);
            fs::write(stamp, wanted).unwrap();
        }
        folder
    })
}

pub fn set_writable(folder: &Path, is_writable: bool) {
    if let Ok(mut permissions) = fs::metadata(folder).map(|folder| folder.permissions()) {
        permissions.set_readonly(!is_writable);
        fs::set_permissions(folder, permissions).unwrap();
    }
}

/// Every file below a folder, sorted.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut all: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect();
    all.sort();
    all
}

/// The file of a class of tables, in which `X` stands for any piece but a pawn.
pub fn file_of(folder: &Path, class: &str) -> PathBuf {
    files(folder).into_iter().find(|file| name(file).starts_with(&format!("{class}."))).unwrap()
}

/// The name of a file.
pub fn name(file: &Path) -> &str {
    file.file_name().unwrap().to_str().unwrap()
}

/// The parts of a file that can be damaged, each of which is noticed at another time.
#[derive(Clone, Copy, Debug)]
pub enum Damage {
    Header,
    Length,
    Pages,
    Figures,
}

impl Damage {
    pub const ALL: [Damage; 4] = [Damage::Header, Damage::Length, Damage::Pages, Damage::Figures];

    /// Damages a file that holds values.
    pub fn apply(self, file: &Path) {
        let mut bytes = fs::read(file).unwrap();
        let number = |at: usize| u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize;
        let (pages, end) = (20 + number(12)..number(22), bytes.len());
        match self {
            Damage::Header => bytes[25] ^= 1,
            Damage::Length => bytes.truncate(end - 1),
            Damage::Pages => bytes[pages].fill(1),
            Damage::Figures => bytes[end - 1] ^= 1,
        }
        fs::write(file, bytes).unwrap();
    }
}

/// Some folders as one value of `--dir`.
pub fn list(folders: &[&Path]) -> PathBuf {
    std::env::join_paths(folders).unwrap().into()
}

/// A scratch folder with the files of another.
pub fn copied(folder: &Path) -> TempDir {
    let copy = scratch();
    for (file, bytes) in snapshot(folder) {
        fs::create_dir_all(copy.path().join(&file).parent().unwrap()).unwrap();
        fs::write(copy.path().join(file), bytes).unwrap();
    }
    copy
}

/// Every file below a folder, by its path from there, with its bytes.
pub fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    files(folder)
        .iter()
        .map(|file| (file.strip_prefix(folder).unwrap().to_owned(), fs::read(file).unwrap()))
        .collect()
}

/// Asserts that two folders have the same files, byte for byte.
#[track_caller]
pub fn assert_same_files(ours: &Path, theirs: &Path) {
    let (ours, theirs) = (snapshot(ours), snapshot(theirs));
    assert_eq!(Vec::from_iter(ours.keys()), Vec::from_iter(theirs.keys()));
    assert!(!ours.is_empty());
    ours.iter().for_each(|(name, bytes)| assert!(*bytes == theirs[name], "{} differs", name.display()));
}

/// The text of a file in `tests/data`.
pub fn data(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
}

/// The cells of a TSV, without its header and `#` comments.
pub fn rows(tsv: &str) -> Vec<Vec<&str>> {
    tsv.lines().filter(|line| !line.starts_with('#')).skip(1).map(|line| line.split('\t').collect()).collect()
}

/// The most MiB that a command holds at one time.
#[cfg(target_os = "linux")]
pub fn peak(folder: &Path, words: &str) -> u64 {
    peak_with_exit(folder, words, 0)
}

/// The same, for a command that must end with this code.
#[cfg(target_os = "linux")]
pub fn peak_with_exit(folder: &Path, words: &str, code: i32) -> u64 {
    let mut child =
        command(folder).args(words.split(' ')).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut kibibytes = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let high_water = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        kibibytes = high_water.unwrap_or(kibibytes);
        thread::sleep(std::time::Duration::from_millis(2));
    }
    assert_eq!(child.wait().unwrap().code(), Some(code));
    kibibytes >> 10
}

/// Asserts that a result is an error that matches a pattern.
macro_rules! assert_fails {
    ($result:expr, $error:pat $(if $guard:expr)?) => {
        let result = $result;
        assert!(matches!(&result, Err($error) $(if $guard)?), "{result:?}");
    };
}
pub(crate) use assert_fails;

/// A board, a position or the like from its text.
#[track_caller]
pub fn read<T: FromStr<Err = minitb::Error>>(text: &str) -> T {
    text.parse().unwrap()
}
