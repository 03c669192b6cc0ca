//! The accounts in which a count is kept while men are added one at a time.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contents::Contents;
use crate::chess::{Army, Color, Configuration, Piece, Role};
use crate::{Error, Result};

/// The most configurations that are counted apart at once. All of 4x4 fits.
pub(super) const MOST_ACCOUNTS: usize = 4_000_000;
const NONE: u32 = u32::MAX;

/// An account for each wanted material and for each part of one, by rising number of men.
///
/// A list of numbers in this order is a polynomial with a variable for each kind of man, and
/// adding a man multiplies it by his variable.
pub(super) struct Ledger {
    accounts: Vec<Configuration>,
    places: FxHashMap<Configuration, u32>,
    /// For each account, where one more man of each kind leads.
    next: Vec<[u32; Contents::KINDS]>,
    /// Where the accounts with each number of men besides the kings begin.
    starts: [usize; 66],
    tells_only_men: bool,
}

impl Ledger {
    /// `book_as` lets several kinds of men share a variable.
    pub(super) fn new(
        wanted: impl IntoIterator<Item = Configuration>,
        book_as: impl Fn(Piece) -> Piece,
    ) -> Result<Ledger> {
        let accounts = with_parts(wanted.into_iter().collect())?;
        let places: FxHashMap<_, _> = accounts.iter().copied().zip(0..).collect();
        let booked: [Piece; Contents::KINDS] = std::array::from_fn(|kind| book_as(Contents::piece(kind)));
        let step = |account, piece| places.get(&with(account, piece)).copied().unwrap_or(NONE);
        let next = accounts.iter().map(|&account| booked.map(|piece| step(account, piece))).collect();
        let starts = std::array::from_fn(|men| accounts.partition_point(|account| account.men() < men + 2));
        let tells_only_men = booked.iter().all(|&piece| piece == booked[0]);
        Ok(Ledger { accounts, places, next, starts, tells_only_men })
    }

    pub(super) fn len(&self) -> usize {
        self.accounts.len()
    }

    pub(super) fn accounts(&self) -> &[Configuration] {
        &self.accounts
    }

    pub(super) fn place(&self, account: Configuration) -> Option<usize> {
        self.places.get(&account).map(|&place| place as usize)
    }

    /// The places of the accounts with this many men besides the kings.
    pub(super) fn level(&self, men: usize) -> Range<usize> {
        self.starts[men]..self.starts[men + 1]
    }

    /// Whether all men are booked alike, so that an account's place is its number of men.
    pub(super) fn tells_only_men(&self) -> bool {
        self.tells_only_men
    }

    /// The men that occur in any account.
    pub(super) fn contents(&self) -> Contents {
        let used = (0..Contents::KINDS).filter(|&kind| self.next[0][kind] != NONE).map(Contents::piece);
        used.fold(Contents::NONE, |set, piece| set | Contents::of(piece.color, piece.role))
    }

    /// The account that one more man of a kind leads to, or two more if he has a mirror image.
    pub(super) fn step(&self, place: usize, kind: usize, paired: bool) -> Option<usize> {
        let once = |place: usize| Some(self.next[place][kind]).filter(|&next| next != NONE);
        let next = once(place)? as usize;
        if paired { once(next).map(|next| next as usize) } else { Some(next) }
    }
}

/// The error for a request with more than [`MOST_ACCOUNTS`].
pub(super) fn too_many() -> Error {
    Error::Limit(format!(
        "this needs more than the limit of {MOST_ACCOUNTS} configurations counted apart; lower --men"
    ))
}

fn with(Configuration { white, black }: Configuration, piece: Piece) -> Configuration {
    match piece.color {
        Color::White => Configuration { white: white.with(piece.role), black },
        Color::Black => Configuration { white, black: black.with(piece.role) },
    }
}

/// Adds all that is left when men are taken away, down to the bare kings, and sorts by men.
fn with_parts(mut known: FxHashSet<Configuration>) -> Result<Vec<Configuration>> {
    known.insert(Configuration { white: Army::KING, black: Army::KING });
    let mut open: Vec<Configuration> = known.iter().copied().collect();
    while let Some(Configuration { white, black }) = open.pop() {
        let parts = Role::MEN.into_iter().flat_map(|role| {
            let of_white = white.without(role).map(|white| Configuration { white, black });
            of_white.into_iter().chain(black.without(role).map(|black| Configuration { white, black }))
        });
        open.extend(parts.filter(|&part| known.insert(part)));
        if known.len() > MOST_ACCOUNTS {
            return Err(too_many());
        }
    }
    let mut accounts: Vec<_> = known.into_iter().collect();
    accounts.sort_by_cached_key(|&account| (account.men(), account));
    Ok(accounts)
}
