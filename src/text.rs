//! Numbers and quotations in messages for people.

use bytesize::ByteSize;

/// A number with its unit, in the singular or the plural.
pub(crate) fn counted(number: impl Into<u64>, one: &str, many: &str) -> String {
    let number = number.into();
    format!("{number} {}", if number == 1 { one } else { many })
}

/// A whole number with its digits grouped.
pub(crate) fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A number of bytes, for people.
pub(crate) fn bytes(count: u128) -> String {
    u64::try_from(count).map_or_else(|_| "more than 16 EiB".into(), |count| ByteSize(count).to_string())
}

/// A rough length of time.
#[cfg(feature = "cli")]
pub(crate) fn time(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    match seconds {
        ..100.0 => format!("{seconds:.2} s"),
        ..6000.0 => format!("{:.0} minutes", seconds / 60.0),
        _ if seconds < 2.0 * DAY => format!("{:.1} hours", seconds / 3600.0),
        _ if seconds < 730.0 * DAY => format!("{:.0} days", seconds / DAY),
        ..1e15 => format!("{} years", grouped((seconds / 365.25 / DAY).round() as u64)),
        _ => "for ever".into(),
    }
}

/// Some words in lines of at most `width` bytes.
pub(crate) fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + 1 + word.len() <= width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}

/// The start of some input, short and free of control characters, to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const MOST: usize = 90;
    let start = text.chars().take(MOST).map(|letter| if letter.is_control() { ' ' } else { letter });
    start.chain(text.chars().nth(MOST).map(|_| '…')).collect()
}
