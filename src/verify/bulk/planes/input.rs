//! The tables that a proof reads.

use std::sync::Arc;

use super::layout::PlaneTables;
use crate::Result;
use crate::format::{Codec, TableSet};
use crate::store::Pack;
use crate::verify::bulk::reference::board::ReferenceBoard;
use crate::verify::bulk::supply::FindPacks;
use crate::verify::bulk::transition::Change;

/// Where the values of some tables come from.
pub(super) enum InputForm<'a> {
    /// The pages of a pack that has just those.
    Planes(Arc<Pack>),
    /// The first of some packs that has each, a position at a time.
    Bytes(Vec<Arc<Pack>>),
    /// Their own moves.
    Derived(Successors<'a>),
}

/// Some tables, and their values.
pub(super) struct Input<'a> {
    /// Tells its labels from all others.
    pub(super) id: usize,
    pub(super) tables: PlaneTables<'a>,
    pub(super) form: InputForm<'a>,
}

impl<'a> Input<'a> {
    /// Some tables of the pack that is proved, unless that is derived.
    pub(super) fn own(board: &'a ReferenceBoard, tables: &TableSet, pack: &Arc<Pack>) -> Option<Input<'a>> {
        let form = match pack.codec() {
            Codec::Derived => return None,
            _ if has_just(pack, tables) => InputForm::Planes(pack.clone()),
            _ => InputForm::Bytes(vec![pack.clone()]),
        };
        Some(Input { id: 0, tables: PlaneTables::new(board, tables.clone()), form })
    }
}

fn has_just(pack: &Pack, tables: &TableSet) -> bool {
    pack.codec() == Codec::Planes
        && pack.contents().movers == tables.movers
        && pack.contents().others == tables.others
}

/// For each [`Change`], the tables that it leads to. Without any, those are one input with just the twins.
pub(super) struct Successors<'a>(pub(super) [Vec<Input<'a>>; Change::COUNT]);

impl<'a> Successors<'a> {
    pub(super) fn new(tables: &PlaneTables<'a>, find: &mut FindPacks) -> Result<Successors<'a>> {
        Successors::numbered(tables, find, &mut 0)
    }

    fn numbered(tables: &PlaneTables<'a>, find: &mut FindPacks, ids: &mut usize) -> Result<Successors<'a>> {
        let (board, mut all) = (tables.order.board, Successors(Default::default()));
        for (number, inputs) in all.0.iter_mut().enumerate() {
            let Some(wanted) = Change::numbered(number).after(&tables.order.tables) else { continue };
            let packs = find(&wanted)?;
            let mut id = || {
                *ids += 1;
                *ids
            };
            if packs
                .iter()
                .all(|pack| if number == 0 { has_just(pack, &wanted) } else { pack.codec() == Codec::Planes })
            {
                let input = |pack: Arc<Pack>| Input {
                    id: id(),
                    tables: PlaneTables::new(board, pack.contents().clone()),
                    form: InputForm::Planes(pack),
                };
                inputs.extend(packs.into_iter().map(input));
                continue;
            }
            let (id, tables) = (id(), PlaneTables::new(board, wanted));
            let form = match packs.iter().any(|pack| pack.codec() == Codec::Derived) {
                true => InputForm::Derived(Successors::numbered(&tables, find, ids)?),
                false => InputForm::Bytes(packs),
            };
            inputs.push(Input { id, tables, form });
        }
        Ok(all)
    }

    /// The same positions with the other side to move.
    pub(super) fn twin(&self) -> &Input<'a> {
        &self.0[0][0]
    }
}
