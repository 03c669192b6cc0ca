//! The connection to a GUI. A search can look at the next command without waiting for one.

use std::sync::mpsc::{Receiver, TryRecvError};

use parking_lot::Mutex;

use crate::error::command::CommandResult;

const COMMANDS: [&str; 11] = [
    "quit",
    "uci",
    "isready",
    "setoption",
    "position",
    "go",
    "stop",
    "ponderhit",
    "ucinewgame",
    "debug",
    "register",
];

pub(crate) struct Gui {
    inbox: Mutex<Inbox>,
    say: fn(&str) -> crate::Result<()>,
}

struct Inbox {
    lines: Receiver<CommandResult<String>>,
    /// One that has been looked at, and not yet taken.
    next: Option<CommandResult<String>>,
}

impl Gui {
    /// The dialogue ends when there are no more `lines`. None of them is blank.
    pub(crate) fn new(lines: Receiver<CommandResult<String>>, say: fn(&str) -> crate::Result<()>) -> Gui {
        Gui { inbox: Mutex::new(Inbox { lines, next: None }), say }
    }

    pub(super) fn say(&self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> crate::Result<()> {
        lines.into_iter().try_for_each(|line| (self.say)(line.as_ref()))
    }

    /// Waits for the next line; `None` if there are no more.
    pub(super) fn take(&self) -> CommandResult<Option<String>> {
        let Inbox { lines, next } = &mut *self.inbox.lock();
        next.take().or_else(|| lines.recv().ok()).transpose()
    }

    /// The command that has come, if any. It is empty for a line without one, and at the end.
    pub(super) fn peek(&self) -> Option<&'static str> {
        let Inbox { lines, next } = &mut *self.inbox.lock();
        if next.is_none() {
            match lines.try_recv() {
                Err(TryRecvError::Empty) => return None,
                line => *next = line.ok(),
            }
        }
        let line = next.as_ref().and_then(|line| line.as_deref().ok());
        Some(line.and_then(command).map_or("", |(command, _)| command))
    }
}

/// The first command in a line, and its arguments. The protocol has an engine skip unknown words.
pub(super) fn command(line: &str) -> Option<(&'static str, &str)> {
    let splits = std::iter::successors(Some(first_word(line)), |(_, rest)| Some(first_word(rest)));
    splits.take_while(|(word, _)| !word.is_empty()).find_map(|(word, arguments)| {
        Some((COMMANDS.into_iter().find(|command| command.eq_ignore_ascii_case(word))?, arguments))
    })
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
