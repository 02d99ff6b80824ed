//! The static evaluation of a move: the change in each group's area, weighted by the group's safety.
//!
//! The weights were tuned by matches between players that always select the highest gain.

use super::shape::compute_shape_score;
use crate::bot::lineless::board::{
    AffectedGroup, CollectMode, FastBoard, GroupLiberties, Influence, Probe, SAMPLE_AREA, StoneIndex, count_samples,
    iterate_samples, iterate_set_bits,
};
use crate::plane::Point;
use crate::rules::{Colour, PerColour};

/// The safety of a group that the opponent can capture immediately, and whose area thus changes owner.
const CAPTURABLE_SAFETY: f32 = -1.0;

/// The safety of a group in atari whose owner moves next.
const ATARI_SAFETY: f32 = -0.6;

/// The minimum safety of a group that has just captured one stone, and more than one.
const MIN_SAFETY_AFTER_CAPTURE: [f32; 2] = [0.0, 0.3];

/// The weight of new area, relative to a change in the safety of existing area.
const NEW_AREA_WEIGHT: f32 = 1.5;

/// The area that one point of [`compute_shape_score`] is worth.
const SHAPE_SCORE_WEIGHT: f32 = 0.05;

#[derive(Clone, Copy, Default)]
struct GroupScore {
    area: f32,
    /// The value of a unit of `area` to the group's owner, from -1 to 1.
    safety: f32,
}

/// The evaluation of a position if the mover passes, against which moves are compared.
pub struct StaticEval<'a> {
    pub board: &'a FastBoard,
    pub mover: Colour,
    influence: Influence<12>,
    /// The scores, indexed by group head.
    group_scores: Vec<GroupScore>,
    /// The weight of each sample: 1 for the mover, and the safety of the nearest group for the opponent.
    weights: PerColour<Vec<f32>>,
}

impl<'a> StaticEval<'a> {
    pub fn new(board: &'a FastBoard, mover: Colour) -> Self {
        let influence = Influence::new(board);
        let opponent = mover.opponent();
        let mut group_scores = vec![GroupScore::default(); board.all_stones().len()];
        for sample in iterate_samples(board.size()) {
            for (index, weight) in
                Colour::BOTH.into_iter().filter_map(|colour| influence.get_nearest_stone(colour, sample))
            {
                group_scores[board[index].head].area += weight * SAMPLE_AREA;
            }
        }
        let weights = PerColour::from_fn(|_| vec![0.0; count_samples(board.size())]);
        let mut eval = Self { board, mover, influence, group_scores, weights };
        for head in board.group_heads() {
            eval.group_scores[head].safety =
                eval.compute_group_safety(head, &GroupLiberties::new(board, head, CollectMode::All));
        }
        for sample in iterate_samples(board.size()) {
            let nearest_head = eval.influence.get_nearest_stone(opponent, sample).map(|(index, _)| board[index].head);
            eval.weights[opponent][sample] = nearest_head.map_or(0.0, |head| eval.group_scores[head].safety);
            eval.weights[mover][sample] = 1.0;
        }
        eval
    }

    fn compute_group_safety(&self, head: StoneIndex, group_liberties: &GroupLiberties) -> f32 {
        let colour = self.board[head].colour;
        let group = self.board[head].group;
        if group.is_safe {
            1.0
        } else {
            self.compute_safety(colour, group_liberties, self.group_scores[head].area, group.stone_count)
        }
    }

    /// Returns a safety that increases with the liberties, `stone_count`, and the area available for eyes.
    fn compute_safety(&self, colour: Colour, group_liberties: &GroupLiberties, area: f32, stone_count: u16) -> f32 {
        if group_liberties.points.is_empty() || group_liberties.find_capturing_move().is_some() {
            return if colour == self.mover { CAPTURABLE_SAFETY } else { ATARI_SAFETY };
        }
        let spare_area = (area - 1.45 * f32::from(stone_count)).max(0.0);
        let size_score = 0.5 * spare_area.sqrt()
            + 0.28 * f32::from(stone_count.min(8))
            + 0.7 * (group_liberties.points.len() as f32).sqrt();
        let strength = (self.count_weighted_liberties(colour, group_liberties) + size_score) / 6.5;
        1.0 - 1.85 / (1.0 + strength * strength)
    }

    /// Counts the liberties that are a stone apart, with less weight for those far from any opposing stone.
    fn count_weighted_liberties(&self, colour: Colour, group_liberties: &GroupLiberties) -> f32 {
        let threat = group_liberties.new_stone.filter(|_| colour != self.mover);
        let mut remaining = group_liberties.points.full_mask();
        let mut liberties = 0.0;
        while let Some(liberty) = iterate_set_bits(remaining).next().map(|lane| group_liberties.points.get(lane)) {
            remaining &= !group_liberties.points.mask_within(0.99, liberty);
            let opponent_distance = self.influence.get_distance_squared(colour.opponent(), liberty);
            let opponent_distance =
                threat.map_or(opponent_distance, |new| opponent_distance.min(new.distance_squared(liberty) as f32));
            liberties += 1.0 - 0.75 * ((opponent_distance - 1.0) / 7.0).clamp(0.0, 1.0);
        }
        liberties
    }

    /// Returns the weighted areas that a stone at `position` adds to the mover and removes from the opponent.
    fn compute_area_change(&self, position: Point, opponent_weights: &[f32]) -> (f32, f32) {
        self.influence.compute_area_change(self.mover, position, &self.weights[self.mover], opponent_weights)
    }

    /// Returns the immediate gain from the stone's area, from captures, and from joining a group in atari.
    pub fn compute_immediate_gain(&self, probe: &Probe) -> f32 {
        let (added, taken) = self.compute_area_change(probe.at, &self.weights[self.mover]);
        let changes_owner = |affected: &&AffectedGroup| {
            if affected.is_ally {
                affected.is_joined && self.group_scores[affected.head].safety == CAPTURABLE_SAFETY
            } else {
                affected.is_fully_blocked
            }
        };
        added
            + taken
            + 2.0
                * probe
                    .affected_groups
                    .iter()
                    .filter(changes_owner)
                    .map(|affected| self.group_scores[affected.head].area)
                    .sum::<f32>()
    }

    /// Returns the gain in the mover's lead, weighted by each group's safety.
    pub fn compute_gain(&self, probe: &Probe) -> f32 {
        let board = self.board;
        let is_safe = |affected: &AffectedGroup| board[affected.head].group.is_safe;
        // A capture creates liberties that the probe does not include.
        let min_safety = if probe.captured_count == 0 {
            CAPTURABLE_SAFETY
        } else {
            MIN_SAFETY_AFTER_CAPTURE[usize::from(probe.captured_count > 1)]
        };
        let (added, taken) = self.compute_area_change(probe.at, &self.weights[self.mover.opponent()]);
        let own = if probe.joined_groups().any(is_safe) {
            1.0
        } else {
            let area = added + probe.joined_groups().map(|affected| self.group_scores[affected.head].area).sum::<f32>();
            self.compute_safety(
                self.mover,
                &GroupLiberties::for_mover(board, probe, CollectMode::All),
                area,
                board.count_joined_stones(probe),
            )
            .max(min_safety)
        };
        let change = |affected: &AffectedGroup| {
            let GroupScore { area, safety } = self.group_scores[affected.head];
            let after = || {
                self.compute_group_safety(
                    affected.head,
                    &GroupLiberties::after_move(board, affected.head, probe, CollectMode::All),
                )
            };
            match affected {
                AffectedGroup { is_joined: true, .. } => area * (own - safety),
                AffectedGroup { is_ally: true, blocked_count: 0, .. } => area * (safety.max(min_safety) - safety),
                AffectedGroup { is_ally: true, .. } => area * (after().max(min_safety) - safety),
                AffectedGroup { is_fully_blocked: true, .. } => {
                    area * (safety - CAPTURABLE_SAFETY)
                        + self.compute_rescued_area(affected.head, probe) * (min_safety - CAPTURABLE_SAFETY)
                }
                _ if affected.blocked_count == 0 || own == CAPTURABLE_SAFETY => 0.0,
                _ => area * (safety - after()),
            }
        };
        NEW_AREA_WEIGHT * (added + taken) * own
            + probe.affected_groups.iter().map(change).sum::<f32>()
            + SHAPE_SCORE_WEIGHT * compute_shape_score(board, probe)
    }

    /// Returns the area of the largest own group in atari that is adjacent to `captured` but not near the new stone.
    fn compute_rescued_area(&self, captured: StoneIndex, probe: &Probe) -> f32 {
        let distant = self
            .board
            .find_adjacent_groups(captured)
            .filter(|&head| probe.affected_groups.iter().all(|affected| affected.head != head));
        let in_atari = distant.map(|head| self.group_scores[head]).filter(|score| score.safety == CAPTURABLE_SAFETY);
        in_atari.map(|score| score.area).fold(0.0, f32::max)
    }
}
