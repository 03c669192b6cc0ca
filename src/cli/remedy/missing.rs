//! How to get tables that are missing, or why that cannot be done.

use std::path::PathBuf;
use std::sync::LazyLock;

use super::nearby;
use super::shell::{dir_flag, generate_command};
use crate::chess::Collection;
use crate::error::list;
use crate::generate::Cost;
use crate::index::Class;
use crate::machine::{cores, memory_budget, most_memory};
use crate::store::{Disks, is_address};
use crate::text::{bytes, time};
use crate::{Configuration, Error, Role, Rules, Selection, Tablebase};

/// Work that takes longer than this many seconds has its time stated.
const LONG_SECONDS: f64 = 600.0;
/// Work that takes longer than this is not suggested.
const MOST_SECONDS: f64 = 30.0 * 86_400.0;

/// The default memory budget and the largest one. Asking the system takes longer than all the rest.
static BUDGETS: LazyLock<[u128; 2]> =
    LazyLock::new(|| [memory_budget(None).unwrap_or(0), most_memory(cores())].map(u128::from));

/// Where a table was looked for, and how to get it and all else that is `needed`.
pub(super) fn table(table: Configuration, needed: &Selection, folders: &[PathBuf]) -> String {
    // Larger tables that lead to this one may have come from a larger machine.
    let alone = needed.covering([table]);
    let is_subtable = !needed.named.is_empty() && !needed.named.contains(&table);
    let selection = if is_subtable && !is_feasible(needed, folders) { &alone } else { needed };
    let why = if is_discarded(table, needed, folders) { ", where it was discarded" } else { "" };
    let other = is_there_under_plain_rules(table, needed, folders)
        .then(|| format!("; the one there is of another game, --game {}", Rules::plain(needed.board)));
    format!("in {}{why}{}{}", list(folders), other.unwrap_or_default(), advice(selection, folders))
}

/// Whether a table that a game keeps apart is there under Kryukov's rules.
fn is_there_under_plain_rules(table: Configuration, game: &Selection, folders: &[PathBuf]) -> bool {
    let own = game.collection();
    let plain = Collection { rules: Rules::plain(own.board), ..own };
    let tablebase = Tablebase::new(&local(folders), own.pieces, 1, 0).of_collection(plain);
    !own.words(Class::of(table)).is_empty() && tablebase.with_pack(own.board, table, |_| Ok(())).is_ok()
}

fn is_discarded(table: Configuration, game: &Selection, folders: &[PathBuf]) -> bool {
    let tablebase = Tablebase::new(&local(folders), game.pieces, 1, 0).of_collection(game.collection());
    let found = tablebase.catalog().summaries(game.board, table.men(), |class| class == Class::of(table));
    found.is_ok_and(|(summaries, _)| summaries.iter().any(|summary| summary.contents.place(table).is_some()))
}

/// How to get some tables of a selection, which has none.
pub(super) fn all(selection: &Selection, folders: &[PathBuf]) -> String {
    // Without a number of men any tables will do, so they may as well be ones that are quick to make.
    let through = |men: usize| Selection { men: Some(men.min(selection.most_men())), ..selection.clone() };
    let is_quick = |some: &Selection| Cost::of(some, cores()).is_some_and(|cost| cost.seconds < 60.0);
    let some = match selection.men {
        Some(_) => selection.clone(),
        None => [5, 4].map(through).into_iter().find(is_quick).unwrap_or(through(3)),
    };
    advice(&some, folders)
}

/// What to generate so that one command fills all the gaps that a check of a selection has found.
pub(crate) fn needed_by(selection: &Selection, problems: &[Error]) -> Selection {
    let gaps = problems.iter().filter_map(|problem| match problem {
        Error::Missing { configuration, .. } => Some(*configuration),
        _ => None,
    });
    if selection.named.is_empty() { selection.covering(gaps) } else { selection.clone() }
}

/// Whether this machine has the memory and the disk for a selection's tables, and makes them in a month.
pub(crate) fn is_feasible(selection: &Selection, folders: &[PathBuf]) -> bool {
    Cost::of(selection, cores()).is_some_and(|cost| fits(cost, folders))
}

fn fits(cost: Cost, folders: &[PathBuf]) -> bool {
    cost.memory <= BUDGETS[1]
        && cost.seconds <= MOST_SECONDS
        && Disks::new(local(folders).iter().map(PathBuf::as_path).take(1))
            .refuse_more_than_free(cost.disk)
            .is_ok()
}

/// Those that are no addresses.
fn local(folders: &[PathBuf]) -> Vec<PathBuf> {
    folders.iter().filter(|folder| !is_address(folder)).cloned().collect()
}

fn advice(selection: &Selection, folders: &[PathBuf]) -> String {
    if folders.iter().any(|folder| is_address(folder)) {
        return format!("; {}", how_to_make(selection, folders));
    }
    let (there, wanted) = (nearby::collections(folders), selection.collection());
    let flag = |folder: PathBuf| dir_flag(&[folder]).unwrap_or_default();
    let mut hint =
        String::from(if folders.iter().any(|folder| folder.exists()) { "" } else { " (no such folder)" });
    if there.is_empty() {
        // Generating there would nest one folder of tables inside another.
        if let Some(outer) = folders.iter().find_map(|folder| nearby::enclosing(folder)) {
            return format!("; that is only a part of a folder of tables, so use {}", flag(outer));
        }
        let likely = folders.iter().find_map(|folder| nearby::likely(folder, selection));
        hint.extend(likely.map(|folder| format!("; perhaps you meant {}", flag(folder))));
    } else if !there.iter().any(|other| other.folder() == wanted.folder()) {
        let others = there.iter().filter(|other| other.board == wanted.board);
        hint.extend(others.min_by_key(|other| other.pieces != wanted.pieces).map(
            |other| match other.pieces {
                pieces if pieces != wanted.pieces => {
                    format!("; those there are of another game, --pieces {pieces}")
                }
                _ => format!("; those there are in another metric, --metric {}", other.metric.name()),
            },
        ));
    }
    format!("{hint}; {}", how_to_make(selection, folders))
}

/// The command that makes a selection's tables, or else what they would cost.
fn how_to_make(selection: &Selection, folders: &[PathBuf]) -> String {
    let them = if selection.named.len() == 1 { "it" } else { "them" };
    let obstacle = match Cost::of(selection, cores()) {
        Some(cost) if fits(cost, folders) => {
            let mut command = generate_command(selection, folders);
            command.extend(
                (cost.memory > BUDGETS[0]).then(|| format!(" --memory {}MiB", cost.memory.div_ceil(1 << 20))),
            );
            let wait = (cost.seconds > LONG_SECONDS).then(|| format!(", in roughly {},", time(cost.seconds)));
            return format!("make {them}{} with `{command}`", wait.unwrap_or_default());
        }
        Some(Cost { memory, disk, seconds }) => format!(
            "this machine cannot make {them}: the estimates are {} of memory, {} of disk, and for the time {}",
            bytes(memory),
            bytes(disk),
            time(seconds)
        ),
        None => format!(
            "tables can be made for {} men at most, and this takes {}{}",
            Cost::MOST_MEN,
            selection.most_men(),
            placements(selection).map_or(String::new(), |count| format!(", in some {count:.0e} placements"))
        ),
    };
    match nearby::most_men(selection, folders) {
        _ if folders.iter().any(|folder| is_address(folder)) => obstacle,
        Some(men) => format!("{obstacle}; the {} tables there have up to {men} men", selection.collection()),
        None => {
            format!("{obstacle}; there are no {} tables of any number of men yet", selection.collection())
        }
    }
}

/// The ways to put the men of the largest named table on the board, legally or not.
fn placements(selection: &Selection) -> Option<f64> {
    let table = selection.named.iter().max_by_key(|table| table.men())?;
    let orders = |men: usize| (1..=men).map(|factor| factor as f64).product::<f64>();
    let alike =
        [table.white, table.black].into_iter().flat_map(|army| Role::MEN.map(|role| army.count(role)));
    let area = selection.board.area();
    Some(orders(area) / alike.chain([area.saturating_sub(table.men())]).map(orders).product::<f64>())
}
