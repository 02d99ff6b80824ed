//! Scores a move from its neighbouring stones only. The weights were tuned by matches between playout policies.

use crate::bot::lineless::board::{AffectedGroup, FastBoard, Probe, SecondContact, iterate_set_bits};

/// The number of stones above which a group's size has no further effect.
const MAX_GROUP_SIZE: u16 = 6;

/// The gap above which the edge has no further effect.
const MAX_EDGE_GAP: f32 = 1.5;

/// Returns a score that is meaningful only in comparison with other moves' scores.
#[inline]
pub fn compute_shape_score(board: &FastBoard, probe: &Probe) -> f32 {
    let join_count = probe.joined_groups().count();
    let remaining_liberty_count: u16 =
        probe.joined_groups().map(|affected| board[affected.head].group.liberty_count - affected.blocked_count).sum();
    let new_liberty_count = probe.liberties.len() as f32;
    // The shortage is 2 for a group without liberties, and decreases towards 0.
    let shortage = 8.0 / (4.0 + f32::from(remaining_liberty_count) + new_liberty_count);
    let edge_gap = (board.compute_edge_gap(probe.at) as f32).min(MAX_EDGE_GAP);
    let closes_edge = f32::from(join_count > 0 && edge_gap < 1.0);
    let is_near_opponent = f32::from(probe.affected_groups.iter().any(|affected| !affected.is_ally));
    let is_reply = f32::from(board.recent_moves()[0].is_some_and(|last| last.is_within(1.5, probe.at)));
    let (eyes, big_eyes) = if join_count > 0 && shortage > 0.2 { count_new_eyes(board, probe) } else { (0.0, 0.0) };

    let connection = 5.8 * f32::from(join_count > 0) + 15.0 * f32::from(join_count > 1);
    let liberty_score = (4.8 + 0.6 * shortage) * new_liberty_count - 15.0 * shortage;
    let height = (21.6 + 4.8 * shortage) * edge_gap - 13.0 * f32::from(edge_gap < 0.01);
    let wall = closes_edge * (8.4 * is_near_opponent - 3.4 - 3.3 * shortage);
    let life = eyes * (3.9 + 14.0 * shortage) - 4.6 * big_eyes;
    let tactics = 8.0 * f32::from(probe.captured_count.min(2)) + 11.6 * is_reply;
    connection
        + liberty_score
        + height
        + wall
        + life
        + tactics
        + probe.affected_groups.iter().map(|affected| score_group_effect(board, affected)).sum::<f32>()
}

#[inline]
fn score_group_effect(board: &FastBoard, affected: &AffectedGroup) -> f32 {
    let group = board[affected.head].group;
    let liberties = f32::from(group.liberty_count.max(1));
    let blocked_count = f32::from(affected.blocked_count);
    let size = f32::from(group.stone_count.min(MAX_GROUP_SIZE)) / f32::from(MAX_GROUP_SIZE);
    match (affected.is_ally, affected.is_joined) {
        (false, _) => (8.3 + 8.7 * size) * blocked_count / liberties + 4.6 * blocked_count,
        (true, true) => 50.0 / (2.0 + liberties) + 18.0 * size - 6.3 * blocked_count,
        // The move is near an own group without joining it.
        (true, false) => -6.7,
    }
}

/// Counts the eyes that the move closes with own stones and the edge: those that fit one stone, and about two.
#[inline]
pub fn count_new_eyes(board: &FastBoard, probe: &Probe) -> (f32, f32) {
    let is_ally = |index: usize| board[index].colour == probe.colour;
    let is_own_boundary = |contact: SecondContact| match contact {
        SecondContact::Stone(index) => is_ally(index.into()),
        SecondContact::Edge => true,
        SecondContact::Nothing => false,
    };
    let contacts = probe.contacts[..probe.liberties.len()].iter().enumerate();
    let mut ends = contacts.fold(0, |ends, (lane, &contact)| ends | u64::from(is_own_boundary(contact)) << lane);
    let mut eyes = 0.0;
    let mut big_eyes = 0.0;
    while let Some(end) = iterate_set_bits(ends).next().map(|lane| probe.liberties.get(lane)) {
        let same_eye_mask = probe.liberties.mask_within(1.3, end) & ends;
        ends &= !same_eye_mask;
        if same_eye_mask.count_ones() > 1 && board.find_neighbours(end, 1.2).all(is_ally) {
            match board.count_liberties_at(end, Some(probe.at)) {
                0 => eyes += 1.0,
                1..=3 => big_eyes += 1.0,
                _ => {}
            }
        }
    }
    (eyes, big_eyes)
}
