//! The options that are numbers, and reading a `setoption` command.

use super::gui::first_word;
use crate::error::command::{CommandResult, Refused};
use crate::machine::cores;
use crate::{Searcher, Tablebase};

const MOST_LINES: u64 = 500;

pub(super) struct Numbers {
    pub(super) multi_pv: usize,
    threads: usize,
    mebibytes: u64,
}

impl Numbers {
    pub(super) const DEFAULT: Numbers = Numbers { multi_pv: 1, threads: 1, mebibytes: 64 };

    /// Their lines in the reply to `uci`. Clients refuse to send what is out of range, so that is wide.
    pub(super) fn declarations() -> [String; 3] {
        let Numbers { multi_pv, threads, mebibytes } = Numbers::DEFAULT;
        [
            format!("option name MultiPV type spin default {multi_pv} min 1 max {MOST_LINES}"),
            format!("option name Threads type spin default {threads} min 1 max 1024"),
            format!("option name Hash type spin default {mebibytes} min 1 max {}", 1 << 25),
        ]
    }

    /// Sets an option by its name in small letters; `None` if it is not one of these.
    pub(super) fn set(&mut self, name: &str, value: &str) -> Option<CommandResult<()>> {
        let read = |most, rule: &str| {
            let number = value.parse().ok().filter(|number| (1..=most).contains(number));
            number.ok_or_else(|| Refused(rule.into()))
        };
        Some(match name {
            "multipv" => read(MOST_LINES, &format!("MultiPV takes 1 to {MOST_LINES}"))
                .map(|lines| self.multi_pv = lines as usize),
            "threads" => read(u64::MAX, "Threads takes a whole number from 1")
                .map(|threads| self.threads = threads.min(cores() as u64) as usize),
            "hash" => {
                read(u64::MAX, "Hash takes a whole number of MiB from 1").map(|size| self.mebibytes = size)
            }
            _ => return None,
        })
    }

    pub(super) fn searcher<'a>(&self, tablebase: &'a Tablebase) -> Searcher<'a> {
        Searcher::new(tablebase).within(self.threads, self.mebibytes.saturating_mul(1 << 20))
    }
}

/// Splits `name NAME value VALUE`, where both may have spaces.
pub(super) fn name_and_value(arguments: &str) -> (String, &str) {
    let (mut name, mut rest) = (Vec::new(), first_word(arguments).1);
    loop {
        let (word, tail) = first_word(rest);
        if word.is_empty() || word.eq_ignore_ascii_case("value") {
            return (name.join(" "), tail);
        }
        name.push(word);
        rest = tail;
    }
}
