//! The lines of a text file or of standard input, as they arrive.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::task::Poll;
use std::time::{Duration, Instant};

use encoding_rs_io::DecodeReaderBytes;

use crate::Error;
use crate::error::command::{CommandError, CommandResult, Refused};

/// The bytes that are read at a time, and how many such blocks may wait.
const BLOCK: usize = 64 << 10;
const BLOCKS_AHEAD: usize = 16;

/// Lines in UTF-8 or UTF-16, whatever ends them. A thread reads ahead, so that a command can tell when no
/// more have come yet, and answer a program that waits for that before it writes on.
pub(super) struct Lines {
    path: PathBuf,
    blocks: Receiver<io::Result<Vec<u8>>>,
    block: Vec<u8>,
    /// How much of the block is used up.
    used: usize,
    line: Vec<u8>,
    /// A longer line is given as soon as it has one byte more, which is enough to refuse it.
    longest: usize,
    /// Whether the rest of such a line is still to be passed over.
    is_cut: bool,
    after_return: bool,
}

impl Lines {
    /// `-` is standard input.
    pub(super) fn open(path: &Path, longest: usize) -> CommandResult<Lines> {
        let (sender, blocks) = mpsc::sync_channel(BLOCKS_AHEAD);
        let text = source(path).and_then(decoded).map_err(unreadable(path))?;
        std::thread::Builder::new().spawn(move || send_blocks(text, &sender)).map_err(unreadable(path))?;
        let (block, line) = (Vec::new(), Vec::new());
        Ok(Lines {
            path: path.to_owned(),
            blocks,
            block,
            used: 0,
            line,
            longest,
            is_cut: false,
            after_return: false,
        })
    }

    /// The next line with `\n` at its end, unless it has not come by the deadline. `None` at the end.
    pub(super) fn next(&mut self, deadline: Option<Instant>) -> CommandResult<Poll<Option<Vec<u8>>>> {
        loop {
            let rest = &self.block[self.used..];
            if !rest.is_empty() && std::mem::take(&mut self.after_return) && rest[0] == b'\n' {
                self.used += 1;
                continue;
            }
            let end = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let part = &rest[..end.unwrap_or(rest.len())];
            let room = if self.is_cut { 0 } else { self.longest + 1 - self.line.len() };
            self.line.reserve(part.len().min(room) + 1);
            self.line.extend_from_slice(&part[..part.len().min(room)]);
            self.used += part.len();
            if let Some(end) = end {
                (self.after_return, self.used) = (rest[end] == b'\r', self.used + 1);
                if std::mem::take(&mut self.is_cut) {
                    continue;
                }
            }
            if end.is_some() || self.line.len() > self.longest {
                self.is_cut = end.is_none();
                return Ok(Poll::Ready(Some(self.take())));
            }
            let timeout = deadline.map_or(Duration::MAX, |deadline| deadline.duration_since(Instant::now()));
            match self.blocks.recv_timeout(timeout) {
                Ok(block) => (self.block, self.used) = (block.map_err(unreadable(&self.path))?, 0),
                Err(RecvTimeoutError::Timeout) => return Ok(Poll::Pending),
                Err(RecvTimeoutError::Disconnected) => {
                    return Ok(Poll::Ready((!self.line.is_empty()).then(|| self.take())));
                }
            }
        }
    }

    fn take(&mut self) -> Vec<u8> {
        self.line.push(b'\n');
        std::mem::take(&mut self.line)
    }
}

/// The bytes of a file, or for `-` of standard input.
pub(super) fn source(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path)?),
    })
}

/// The file is the user's input, so the request is at fault.
pub(super) fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> CommandError {
    move |cause| Refused(Error::io("read", path)(cause).to_string())
}

fn decoded(source: impl Read + Send) -> io::Result<impl Read + Send> {
    let mut source = BufReader::new(source);
    // The decoder knows UTF-16 only by its byte order mark, which some programs leave out.
    let mark: &[u8] = match source.fill_buf()? {
        [1..=255, 0, ..] => b"\xff\xfe",
        [0, 1..=255, ..] => b"\xfe\xff",
        _ => b"",
    };
    Ok(DecodeReaderBytes::new(mark.chain(source)))
}

/// Sends the text block by block, up to its end or its first error, for as long as anyone takes them.
fn send_blocks(text: impl Read, sender: &SyncSender<io::Result<Vec<u8>>>) {
    let mut text = BufReader::with_capacity(BLOCK, text);
    loop {
        let block = text.fill_buf().map(<[u8]>::to_vec);
        let length = block.as_ref().map_or(0, Vec::len);
        if sender.send(block).is_err() || length == 0 {
            return;
        }
        text.consume(length);
    }
}
