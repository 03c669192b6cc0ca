//! Spelling a strategy out as numbers.
//!
//! A node is spelled out where its parent leads to it, and elsewhere only referred to. Parents are found breadth
//! first, so a reader's stack stays shallow.

use super::header::CertificateHeader;
use crate::chess::SquareSet;
use crate::search::alpha_beta::SearchTables;
use crate::search::strategy::{Strategy, StrategyReply};
use crate::{Color, Position, Role};

/// What the positions after the moves of one position are sorted by.
pub(crate) fn in_order(position: &Position) -> ([u64; 2], [u64; 6]) {
    let by_color = Color::BOTH.map(|color| position.by_color(color));
    (by_color.map(SquareSet::bits), Role::ALL.map(|role| position.by_role(role).bits()))
}

/// Adds the numbers of a strategy to `body`, and their counts and their tables to a header.
pub(super) fn spell(
    strategy: &Strategy,
    distances: &[u16],
    header: &mut CertificateHeader,
    body: &mut Vec<u8>,
) {
    let mut put = |number| _ = leb128::write::unsigned(body, number);
    let threats_of = |node: u32| {
        let threats = strategy.threats(node).into_iter().zip(&strategy[node].replies);
        let mut threats = Vec::from_iter(threats.map(|(threat, &reply)| (threat, reply, node)));
        threats.sort_by_cached_key(|(threat, ..)| std::cmp::Reverse(in_order(threat)));
        threats
    };
    let mention =
        |node: u32, is_spelled: bool| 1 + 2 * u64::from(distances[node as usize]) + u64::from(is_spelled);
    let (mut unwritten, mut is_spelled) = (threats_of(0), vec![false; strategy.nodes.len()]);
    is_spelled[0] = true;
    if !strategy.starts_with_a_threat {
        header.nodes += 1;
        put(mention(0, true));
    }
    while let Some((threat, reply, parent)) = unwritten.pop() {
        let after = reply.played().find(&threat, strategy.pieces).map(|played| threat.play(played));
        if let Some(after) = after.as_ref().map(in_order) {
            header.entries += 1;
            put(1 + threat.children(strategy.pieces).filter(|other| in_order(other) < after).count() as u64);
        }
        match reply {
            StrategyReply::To { node, .. }
                if strategy[node].parent == parent && !is_spelled[node as usize] =>
            {
                is_spelled[node as usize] = true;
                header.nodes += 1;
                put(mention(node, true));
                unwritten.extend(threats_of(node));
            }
            StrategyReply::To { node, .. } => put(mention(node, false)),
            StrategyReply::Ends { .. } | StrategyReply::Missing => {
                let end = after.unwrap_or(threat);
                if end.has_legal_move()
                    && strategy.goal.judge(&end, SearchTables::by_material(&end)).is_none()
                {
                    header.tables.insert(end.configuration());
                }
                put(0);
            }
        }
    }
}
