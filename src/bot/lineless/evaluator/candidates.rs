//! Selects the moves that the policy head scores, from the network's policy map and the exact geometry.

use fastrand::Rng;

use super::planes::GroupFeatures;
use crate::bot::BoardMap;
use crate::bot::lineless::State;
use crate::bot::lineless::board::{Probe, SAMPLES_PER_UNIT, TOLERANCE};
use crate::bot::lineless::policy::candidates::find_vital_points;
use crate::plane::{Anchor, Point, find_tangent_point};

/// Moves closer together than this distance are duplicates, unless one joins, captures or blocks more.
const DUPLICATE_DISTANCE: f64 = 0.3;

/// A sampled position within this distance of a stone is also tried in contact with that stone.
const CONTACT_DISTANCE: f32 = 1.35;

// These bonuses are added to a position's logit, so that the most exact of several duplicates is selected.
const CAPTURE_BONUS: f32 = 100.0;
const ESCAPE_BONUS: f32 = 4.0;
const DOUBLE_CONTACT_BONUS: f32 = 2.0;
const VITAL_POINT_BONUS: f32 = 1.0;
const SINGLE_CONTACT_BONUS: f32 = 0.25;

/// Returns at most `max_count` distinct legal moves: the captures, and then those with the highest logits.
pub fn select_candidates(
    state: &State,
    group_features: &[GroupFeatures],
    policy_map: &BoardMap,
    max_count: usize,
    rng: &mut Rng,
) -> Vec<Probe> {
    let State { board, mover, .. } = state;
    let mut scored = Vec::with_capacity(8 * max_count);
    for head in board.group_heads() {
        let capturing_move = group_features[head].capturing_move;
        scored.extend(capturing_move.map(|position| (policy_map.interpolate_at(position) + CAPTURE_BONUS, position)));
        let is_escape = capturing_move.is_some() && board[head].colour == *mover;
        let bonus = if is_escape { ESCAPE_BONUS } else { DOUBLE_CONTACT_BONUS };
        let liberties = board.group_stones(head).flat_map(|stone| stone.liberties.iter());
        scored.extend(liberties.map(|position| (policy_map.interpolate_at(position) + bonus, position)));
    }
    scored.extend(
        find_vital_points(board).map(|position| (policy_map.interpolate_at(position) + VITAL_POINT_BONUS, position)),
    );
    for (logit, position) in sample_positions(policy_map, board.size(), 2 * max_count, rng) {
        let neighbours = board.find_neighbours(position, CONTACT_DISTANCE);
        let contacts =
            neighbours.map(|index| find_tangent_point(Anchor::Centre(board[index].at), position, board.size()));
        let variants = contacts.map(|position| (logit + SINGLE_CONTACT_BONUS, position)).chain([(logit, position)]);
        scored.extend(variants.filter(|&(_, position)| board.is_vacant(position)));
    }
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    // A liberty is listed by both of the stones that it touches.
    scored.dedup_by(|a, b| a.1.is_within(TOLERANCE.into(), b.1));

    let mut selected = Vec::with_capacity(max_count);
    let mut selected_effects = Vec::<(Point, [u16; 3])>::with_capacity(max_count);
    for (_, position) in scored {
        if selected.len() == max_count {
            break;
        }
        let probe = board.probe_move(*mover, position);
        let opposing = probe.affected_groups.iter().filter(|affected| !affected.is_ally);
        let blocked_count = opposing.map(|affected| affected.blocked_count).sum();
        let effects = [probe.joined_groups().count() as u16, probe.captured_count, blocked_count];
        let is_duplicate = selected_effects.iter().any(|(other, other_effects)| {
            other.is_within(DUPLICATE_DISTANCE, position)
                && other_effects.iter().zip(effects).all(|(&old, new)| old >= new)
        });
        if !is_duplicate && board.is_legal(&probe) && !probe.is_self_defeating() {
            selected_effects.push((position, effects));
            selected.push(probe);
        }
    }
    selected
}

/// Returns a random position in each of the `max_count` samples with the highest logits, after adding noise to them.
fn sample_positions(policy_map: &BoardMap, size: usize, max_count: usize, rng: &mut Rng) -> Vec<(f32, Point)> {
    let mut samples: Vec<_> = policy_map.values.iter().map(|logit| logit + rng.f32()).zip(0..).collect();
    if max_count < samples.len() {
        samples.select_nth_unstable_by(max_count, |a, b| b.0.total_cmp(&a.0));
        samples.truncate(max_count);
    }
    let mut sample_coordinate =
        |index: usize| ((index as f64 + rng.f64()) / SAMPLES_PER_UNIT as f64).clamp(0.5, size as f64 - 0.5);
    let side = policy_map.side_length;
    let sample_position = |(logit, index): (f32, usize)| {
        (logit, Point::new(sample_coordinate(index % side), sample_coordinate(index / side)))
    };
    samples.into_iter().map(sample_position).collect()
}
