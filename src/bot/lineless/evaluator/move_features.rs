//! The exact features of a move, which the policy head receives beside the trunk's output.

use super::planes::{GroupFeatures, LibertyShortage, encode_stone_count};
use crate::bot::lineless::board::{CollectMode, FastBoard, GroupLiberties, Probe, TOLERANCE};
use crate::bot::lineless::policy::shape::{compute_shape_score, count_new_eyes};

pub const MOVE_FEATURE_COUNT: usize = 32;

/// Describes the move's effect on the nearby groups. Each value is between about -1 and 2.
pub fn compute_move_features(
    board: &FastBoard,
    probe: &Probe,
    group_features: &[GroupFeatures],
) -> [f32; MOVE_FEATURE_COUNT] {
    let join_count = probe.joined_groups().count();
    let own_liberties = GroupLiberties::for_mover(board, probe, CollectMode::All);
    let own = LibertyShortage::new(&own_liberties);
    let is_self_atari = probe.captured_count == 0 && own_liberties.find_capturing_move().is_some();
    let own_size = encode_stone_count(board.count_joined_stones(probe));

    let mut rescued_size = 0.0_f32;
    let mut joined_shortage = 0.0_f32;
    let mut own_blocked_fraction = 0.0_f32;
    let mut own_atari = 0.0_f32;
    let mut atari_count = 0.0_f32;
    let mut atari_size = 0.0_f32;
    let mut opposing_blocked_fraction = 0.0_f32;
    let mut opposing_shortage = LibertyShortage::default();
    for affected in &probe.affected_groups {
        let group = board[affected.head].group;
        let before = group_features[affected.head];
        if affected.is_joined {
            joined_shortage = joined_shortage.max(before.shortage.near);
            rescued_size = rescued_size.max(if before.capturing_move.is_some() {
                0.5 + encode_stone_count(group.stone_count)
            } else {
                0.0
            });
        } else if affected.blocked_count > 0 && !affected.is_fully_blocked {
            let after = GroupLiberties::after_move(board, affected.head, probe, CollectMode::All);
            let blocked_fraction = f32::from(affected.blocked_count) / f32::from(group.liberty_count);
            let is_in_atari = after.find_capturing_move().is_some();
            if affected.is_ally {
                own_blocked_fraction = own_blocked_fraction.max(blocked_fraction);
                own_atari = own_atari.max(is_in_atari.into());
            } else {
                let shortage = LibertyShortage::new(&after);
                opposing_shortage = LibertyShortage {
                    near: opposing_shortage.near.max(shortage.near),
                    far: opposing_shortage.far.max(shortage.far),
                };
                opposing_blocked_fraction = opposing_blocked_fraction.max(blocked_fraction);
                atari_count += f32::from(is_in_atari);
                atari_size = atari_size.max(f32::from(is_in_atari) * encode_stone_count(group.stone_count));
            }
        }
    }

    // These hold the gap to the nearest stone that is not joined, and the number of touched stones, own first.
    let mut gaps = [1.0_f32; 2];
    let mut contact_counts = [0.0_f32; 2];
    for stone in board.find_neighbours(probe.at, 2.0).map(|index| &board[index]) {
        let side = usize::from(stone.colour != probe.colour);
        let gap = stone.at.distance(probe.at) as f32 - 1.0;
        contact_counts[side] += f32::from(gap < TOLERANCE);
        if side == 1 || probe.joined_groups().all(|affected| affected.head != stone.head) {
            gaps[side] = gaps[side].min(gap);
        }
    }
    let edge_gap = board.compute_edge_gap(probe.at) as f32;
    let (eye_count, big_eye_count) = if join_count > 0 { count_new_eyes(board, probe) } else { (0.0, 0.0) };
    let last_move_distance = board.recent_moves()[0].map_or(3.0, |last| last.distance(probe.at) as f32);
    [
        f32::from(join_count > 0),
        join_count.saturating_sub(1) as f32,
        f32::from(probe.captured_count > 0),
        2.0 * encode_stone_count(probe.captured_count),
        f32::from(is_self_atari),
        2.0 * f32::from(is_self_atari) * own_size,
        2.0 * own.near,
        own.far,
        2.0 * own_size,
        probe.liberties.len() as f32 / 4.0,
        f32::from(probe.liberties.is_empty()),
        rescued_size,
        2.0 * joined_shortage,
        2.0 * own_blocked_fraction,
        own_atari,
        atari_count,
        2.0 * atari_size,
        2.0 * opposing_blocked_fraction,
        2.0 * opposing_shortage.near,
        opposing_shortage.far,
        1.0 - gaps[0],
        1.0 - gaps[1],
        contact_counts[0] / 2.0,
        contact_counts[1] / 2.0,
        f32::from(edge_gap < TOLERANCE),
        (1.0 - edge_gap).max(0.0),
        (1.0 - edge_gap / 3.0).max(0.0),
        eye_count,
        big_eye_count,
        (3.0 - last_move_distance).max(0.0) / 2.0,
        probe.affected_groups.iter().filter(|affected| !affected.is_ally && affected.blocked_count > 0).count() as f32
            / 2.0,
        compute_shape_score(board, probe) / 50.0 - 1.0,
    ]
}
