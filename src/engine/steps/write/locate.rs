//! Finding a geometry of a file in the slice.

use crate::chess::{SquareSet, Symmetry};
use crate::engine::layout::{Camp, FoundBlock, Home, LabelMap, LabelMaps, Stage};
use crate::index::{Lineup, Turned};

/// Where the slice has a geometry.
pub(super) struct BlockPlace {
    /// The offset of its group's first row, and its block.
    pub(super) start: usize,
    pub(super) found: FoundBlock,
    /// From the labels of the file to the slice's slots, for the mover and for the waiter.
    pub(super) maps: [LabelMap; 2],
    /// From the file's board to the group's.
    pub(super) symmetry: Symmetry,
}

/// Finds the geometries of one placement of a file.
pub(super) struct BlockLocator<'a, S> {
    stage: Stage<'a, S>,
    /// From the file's board to the slice's.
    symmetry: Symmetry,
    /// The maps for officers who keep their order.
    unturned: [LabelMap; 2],
}

impl<'a, S> BlockLocator<'a, S> {
    /// The maps that an earlier one has given are then no longer valid.
    pub(super) fn new(stage: Stage<'a, S>, symmetry: Symmetry, maps: &mut LabelMaps) -> Self {
        maps.trim();
        let unturned =
            [stage.side.mover, stage.side.waiter].map(|camp| camp.reordering(Default::default(), maps));
        BlockLocator { stage, symmetry, unturned }
    }

    #[inline(always)]
    pub(super) fn locate(&self, mover: Lineup, waiter: Lineup, maps: &mut LabelMaps) -> BlockPlace {
        let home = self.home(waiter);
        self.locate_in(home, home.symmetry(), [mover, waiter], maps)
    }

    /// The group that has a lineup of the waiter.
    #[inline(always)]
    pub(super) fn home(&self, Lineup { officers, king }: Lineup) -> Home {
        let turner = &self.stage.engine.turner;
        self.stage.side.home(Lineup {
            officers: turner.squares(self.symmetry, officers),
            king: turner.square(self.symmetry, king),
        })
    }

    /// Where that has a geometry, in the image of one of its symmetries.
    #[inline(always)]
    pub(super) fn locate_in(
        &self,
        home: Home,
        image: Symmetry,
        [mover, waiter]: [Lineup; 2],
        maps: &mut LabelMaps,
    ) -> BlockPlace {
        let (side, turner) = (self.stage.side, &self.stage.engine.turner);
        let (symmetry, group) = (turner.then(self.symmetry, image), &side.groups[home.group as usize]);
        let (officers, rows) = self.turned(side.mover, symmetry, mover.officers, self.unturned[0], maps);
        let (_, columns) = self.turned(side.waiter, symmetry, waiter.officers, self.unturned[1], maps);
        let found = side.find(group, officers.places_among(group.open), turner.square(symmetry, mover.king));
        side.prefetch_found(found);
        BlockPlace { start: group.start, found, maps: [rows, columns], symmetry }
    }

    /// Some officers on the slice's board, and the map of their labels.
    #[inline(always)]
    fn turned(
        &self,
        camp: &Camp,
        symmetry: Symmetry,
        officers: SquareSet,
        unturned: LabelMap,
        maps: &mut LabelMaps,
    ) -> (SquareSet, LabelMap) {
        let turner = &self.stage.engine.turner;
        if camp.labels.len() == 1 || camp.officers == 1 || symmetry == Symmetry::IDENTITY {
            return (turner.squares(symmetry, officers), unturned);
        }
        let Turned { squares, forth, .. } = turner.officers(symmetry, officers);
        (squares, camp.reordering(forth, maps))
    }
}
