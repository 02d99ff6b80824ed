//! Separates the moves that can change the score from useless ones, so that a bot can decide when to pass.

use super::candidates::Candidate;
use crate::bot::lineless::board::{FastBoard, TOLERANCE};
use crate::bot::lineless::end_conditions::is_opening;
use crate::bot::lineless::ownership::{Ownership, SETTLED_OWNERSHIP};
use crate::bot::{BotLevel, BotRequest, orient_value};
use crate::plane::Point;
use crate::rules::lineless::{Lineless, SnapTargets};
use crate::rules::{Colour, Effect, Move, Position};

/// The minimum gain in area that justifies a move.
const MIN_AREA_GAIN: f64 = 0.02;

/// A stone is expected to die where its colour's ownership is below this value.
const MIN_SURVIVAL_OWNERSHIP: f32 = -0.3;

/// The ownership above which a position near the opponent's last move counts as settled.
const SETTLED_OWNERSHIP_NEAR_LAST_MOVE: f32 = 0.9;

/// Cycles drift, so a repetition is a move within `REPEAT_DISTANCE` of an own move among this many recent moves.
const REPEAT_HISTORY_LENGTH: usize = 40;
const REPEAT_DISTANCE: f64 = 0.4;

/// A move is excluded after this many repetitions, which still allows a ko fight.
pub const MAX_REPEAT_COUNT: usize = 3;

pub struct MoveFilter<'a> {
    position: &'a Lineless,
    board: &'a FastBoard,
    request: &'a BotRequest,
    ownership: &'a Ownership<'a>,
    dead_stones: Vec<Point>,
}

/// Snaps `played_move` to exact contact with everything within the search's tolerance, and returns it if it is legal.
pub fn validate_move(played_move: Move, position: &Lineless, colour: Colour) -> Option<(Move, Effect)> {
    let snap_targets = SnapTargets { radius: 2.0 * f64::from(TOLERANCE), ..SnapTargets::default() };
    let exact = match played_move {
        Move::Place(at) => Move::Place(position.snap_position(at, &snap_targets).ok()?),
        Move::Pass => Move::Pass,
    };
    Some((exact, position.judge(colour, exact).ok()?))
}

/// Counts the recent moves of `colour` near `at`.
pub fn count_repeats(position: &Lineless, colour: Colour, at: Point) -> usize {
    position
        .iter_recent_stones(REPEAT_HISTORY_LENGTH)
        .filter(|stone| stone.colour == colour && stone.at.is_within(REPEAT_DISTANCE, at))
        .count()
}

impl<'a> MoveFilter<'a> {
    pub fn new(
        position: &'a Lineless,
        board: &'a FastBoard,
        request: &'a BotRequest,
        ownership: &'a Ownership,
    ) -> Self {
        Self { position, board, request, ownership, dead_stones: ownership.find_settled_dead_stones() }
    }

    /// Returns the first `max_count` candidates that are legal, distinct and useful.
    pub fn select_useful(&self, candidates: Vec<Candidate>, max_count: usize) -> Vec<Candidate> {
        let colour = self.request.colour;
        let mut selected = Vec::new();
        for candidate in candidates {
            let is_timed_out = self.request.should_stop();
            if selected.len() == max_count || (is_timed_out && !selected.is_empty()) {
                break;
            }
            let distinct = candidate.is_distinct_from(&selected).then_some(Move::Place(candidate.at));
            let Some((Move::Place(position), effect)) =
                distinct.and_then(|distinct| validate_move(distinct, self.position, colour))
            else {
                continue;
            };
            let is_large_sacrifice = self.board.is_self_atari(&self.board.probe_move(colour, position));
            // After the deadline the usefulness test is skipped, since a useless move costs less than a wrong pass.
            if !is_large_sacrifice
                && count_repeats(self.position, colour, position) < MAX_REPEAT_COUNT
                && (is_timed_out || self.is_useful(position, &effect))
            {
                selected.push(Candidate { at: position, ..candidate });
            }
        }
        selected
    }

    /// Returns whether a stone at `position` is worth playing. After the opponent's pass, uncertain ownership does not
    /// justify a move: the stone must survive and gain area. Levels 1 to 3 are exempt in the opening, so that an
    /// early pass does not end the game; level 4 compares the pass by searching.
    pub fn is_useful(&self, position: Point, effect: &Effect) -> bool {
        let is_exempt = || self.request.level != BotLevel::Strongest && is_opening(self.position);
        self.can_change_score(position, effect)
            && (self.request.last_move != Some(Move::Pass) || is_exempt() || self.gains_area(position, effect))
    }

    fn gains_area(&self, position: Point, effect: &Effect) -> bool {
        let colour = self.request.colour;
        let dead_stones = self.ownership.find_dead_stones();
        self.ownership.get_ownership(colour, position) > MIN_SURVIVAL_OWNERSHIP
            && orient_value(colour, self.position.compute_lead_change(effect, &dead_stones)) > MIN_AREA_GAIN
    }

    fn can_change_score(&self, position: Point, effect: &Effect) -> bool {
        let board = self.board;
        let colour = self.request.colour;
        let ownership_value = self.ownership.get_ownership(colour, position);
        let mut captured = effect.get_removed_stones().iter().filter(|stone| stone.colour != colour);
        if ownership_value < -SETTLED_OWNERSHIP {
            return captured.any(|stone| !self.dead_stones.contains(&stone.at));
        }
        let is_reply = board.recent_moves()[0].is_some_and(|last| last.is_within(2.5, position));
        let lead_change = || orient_value(colour, self.position.compute_lead_change(effect, &self.dead_stones));
        ownership_value < if is_reply { SETTLED_OWNERSHIP_NEAR_LAST_MOVE } else { SETTLED_OWNERSHIP }
            || captured.next().is_some()
            || board
                .probe_move(colour, position)
                .joined_groups()
                .any(|affected| board.find_capturing_move(affected.head).is_some())
            || lead_change() > MIN_AREA_GAIN
    }
}
