//! Generates a finite set of candidate moves on the continuous plane.

use arrayvec::ArrayVec;
use fastrand::Rng;

use super::static_eval::StaticEval;
use crate::bot::lineless::board::{CollectMode, FastBoard, GroupLiberties, Probe, StoneIndex, TOLERANCE};
use crate::plane::{Anchor, Point, PointGrid, find_tangent_point};

/// Moves closer together than this distance are duplicates, unless one joins or captures more.
const DUPLICATE_DISTANCE: f64 = 0.4;

/// A group with more liberties than this has no vital point.
const MAX_WEAK_GROUP_LIBERTIES: u16 = 20;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub at: Point,
    /// The estimated gain, in units of area.
    pub gain: f32,
    /// The number of own groups that the move joins.
    pub join_count: usize,
    pub captured_count: u16,
}

impl Candidate {
    pub fn is_distinct_from(&self, existing: &[Candidate]) -> bool {
        !existing.iter().any(|existing| {
            existing.at.is_within(DUPLICATE_DISTANCE, self.at)
                && existing.join_count >= self.join_count
                && existing.captured_count >= self.captured_count
        })
    }
}

/// Returns vacant positions: captures, contact moves, vital points of weak groups, and points in open space.
pub fn generate_positions(board: &FastBoard, rng: &mut Rng) -> Vec<Point> {
    let size = board.size();
    let mut existing = PointGrid::new(size);
    let mut positions = Vec::new();
    let mut add_position = |position: Point, min_distance: f64| {
        positions.extend(existing.insert_if_distinct(position, min_distance).then_some(position))
    };
    let touching = board.all_stones().iter().flat_map(|stone| stone.liberties.iter());
    for position in board.group_heads().filter_map(|head| board.find_capturing_move(head)).chain(touching) {
        add_position(position, TOLERANCE.into());
    }
    for position in find_vital_points(board) {
        add_position(position, DUPLICATE_DISTANCE / 2.0);
    }
    // The lattice has a random offset, so that repeated calls cover all of the open space.
    let (dx, dy) = (rng.f64(), rng.f64());
    let open = Point::iter_lattice(size).map(|position| position.translate(dx, dy));
    for position in open.filter(|&position| board.is_vacant(position)) {
        add_position(position, DUPLICATE_DISTANCE);
    }
    positions
}

/// Returns the positions at which one stone blocks two liberties of a weak group, or divides them into two eyes.
pub fn find_vital_points(board: &FastBoard) -> impl Iterator<Item = Point> {
    let weak = board.group_heads().filter(|&head| board[head].group.liberty_count <= MAX_WEAK_GROUP_LIBERTIES);
    weak.flat_map(|head| find_group_vital_points(board, head))
}

fn find_group_vital_points(board: &FastBoard, head: StoneIndex) -> impl Iterator<Item = Point> {
    let mut separated = ArrayVec::<Point, 10>::new();
    for liberty in GroupLiberties::new(board, head, CollectMode::All).points.iter() {
        if separated.iter().all(|existing| !existing.is_within(0.5, liberty)) {
            separated.try_push(liberty).ok();
        }
    }
    let pairs = (0..separated.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
    pairs.filter_map(move |(first, second)| {
        let midpoint = Some(separated[first].midpoint(separated[second]))
            .filter(|position| position.is_within(1.2, separated[first]))?;
        let obstacle = board
            .find_neighbours(midpoint, 1.0)
            .map(|index| board[index].at)
            .min_by(|a, b| midpoint.compare_distances(a, b));
        let position =
            obstacle.map_or(midpoint, |centre| find_tangent_point(Anchor::Centre(centre), midpoint, board.size()));
        board.is_vacant(position).then_some(position)
    })
}

/// Returns the playable moves among `positions`, in descending order of `compute_gain`.
pub fn score_candidates(
    eval: &StaticEval,
    positions: &[Point],
    mut compute_gain: impl FnMut(&Probe) -> f32,
) -> Vec<Candidate> {
    let scored = positions.iter().filter_map(|&position| {
        let probe = eval.board.probe_move(eval.mover, position);
        let is_playable = eval.board.is_legal(&probe) && !probe.is_self_defeating();
        is_playable.then(|| Candidate {
            at: position,
            gain: compute_gain(&probe),
            join_count: probe.joined_groups().count(),
            captured_count: probe.captured_count,
        })
    });
    let mut candidates: Vec<_> = scored.collect();
    candidates.sort_unstable_by(|a, b| b.gain.total_cmp(&a.gain).then(a.at.total_cmp(&b.at)));
    candidates
}

/// Returns at most `max_count` distinct moves with the highest static gain.
pub fn select_best(eval: &StaticEval, max_count: usize, rng: &mut Rng) -> Vec<Candidate> {
    let mut selected = Vec::with_capacity(max_count);
    for candidate in score_candidates(eval, &generate_positions(eval.board, rng), |probe| eval.compute_gain(probe)) {
        if selected.len() < max_count && candidate.is_distinct_from(&selected) {
            selected.push(candidate);
        }
    }
    selected
}
