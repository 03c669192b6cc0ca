//! Adding the page to a published folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::error::command::{CommandResult, Refused};
use crate::page::{PageSettings, files, json};
use crate::store::Staged;

/// The page knows by this that it has no server, and a later run that the file is ours.
const MARK: &str = r#"<meta name="generator" content="minitb publish">"#;
/// What a server would say in a header.
const POLICY: &str =
    r#"<meta http-equiv="Content-Security-Policy" content="default-src 'self'; base-uri 'none'">"#;
/// What tools/page builds.
const BUILT: [&str; 2] = ["minitb.js", "minitb_bg.wasm"];
const BUILD: &str = "build it in minitb's source with `cargo run -p minitb-page --features build`, which needs \
    `rustup target add wasm32-unknown-unknown`, and give the folder that it prints as --page=FOLDER";

/// The files of the page, by their paths below the folder. The last is the one that a visitor opens.
pub(crate) struct PublishedPage(Vec<(PathBuf, Vec<u8>)>);

impl PublishedPage {
    /// With the WebAssembly in a folder, or else where cargo has built it beside this program.
    pub(crate) fn new(built: Option<&Path>, settings: &PageSettings) -> CommandResult<PublishedPage> {
        let beside = || Some(std::env::current_exe().ok()?.parent()?.parent()?.join("page"));
        let (built, mut all) = (built.map(Path::to_owned).or_else(beside).unwrap_or_default(), Vec::new());
        for name in BUILT {
            let bytes = fs::read(built.join(name)).map_err(|cause| {
                Refused(format!("cannot read the page's {}: {cause}; {BUILD}", built.join(name).display()))
            })?;
            all.push((Path::new("page/worker").join(name), bytes));
        }
        all.extend(
            files::FILES.iter().map(|(name, _, text)| (Path::new("page").join(name), text.as_bytes().into())),
        );
        all.push(("page/settings.json".into(), json(settings).into()));
        all.push(("index.html".into(), files::index(&format!("{MARK}\n    {POLICY}")).into()));
        Ok(PublishedPage(all))
    }

    /// Refuses a folder in which the page would take the place of someone's files.
    pub(crate) fn check_room(&self, folder: &Path) -> CommandResult<()> {
        let (index, is_new) = (folder.join("index.html"), |path: &Path, bytes: &[u8]| {
            fs::read(path).is_ok_and(|old| old != bytes)
        });
        let other = match fs::read(&index) {
            Ok(old) => (!String::from_utf8_lossy(&old).contains(MARK)).then_some(index),
            Err(cause) if cause.kind() == ErrorKind::NotFound => self
                .0
                .iter()
                .map(|(path, bytes)| (folder.join(path), bytes))
                .find(|(path, bytes)| is_new(path, bytes))
                .map(|it| it.0),
            Err(cause) => return Err(Error::io("read", &index)(cause).into()),
        };
        other.map_or(Ok(()), |file| Err(Refused(format!("{} is not minitb's; move it away", file.display()))))
    }

    pub(crate) fn write(&self, folder: &Path) -> CommandResult<()> {
        let changed =
            self.0.iter().filter(|(path, bytes)| fs::read(folder.join(path)).ok().as_ref() != Some(bytes));
        changed.into_iter().try_for_each(|(path, bytes)| Ok(Staged::write(folder.join(path), bytes)?))
    }
}
