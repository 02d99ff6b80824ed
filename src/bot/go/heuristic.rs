//! The move scores of levels 1 and 2, neither of which searches.

use fastrand::Rng;

use super::board::{Board, PASS, PointIndex, PointState};

/// The largest distance, in steps over empty points, at which a stone influences a point.
const INFLUENCE_RADIUS: usize = 3;

/// Scores a move for level 1, which captures what it can, and otherwise prefers points near the last move and away
/// from the edge.
pub fn score_casual_move(board: &Board, point: PointIndex, rng: &mut Rng) -> f64 {
    let last_move = board.recent_moves[0];
    let is_near = last_move != PASS && board.cell_of(point).chebyshev_distance(board.cell_of(last_move)) <= 2;
    let captured_count = board.count_stones_in_atari(point, board.turn.opponent());
    2.0 * captured_count as f64
        + rng.f64()
        + 0.15 * f64::from(is_near)
        + 0.1 * board.get_line_number(point).min(3) as f64
        - f64::from(board.is_self_atari(point))
}

/// Scores a move for level 2 by the stones that it captures, rescues or threatens, and by its gain in influence.
pub fn score_greedy_move(board: &Board, distances: &DistanceMap, point: PointIndex, rng: &mut Rng) -> f64 {
    if board.is_self_atari(point) {
        return -(board.chain_size_after(point) as f64);
    }
    let opponent = board.turn.opponent();
    let liberty_count = board.find_liberties_after(point, board.turn).len();
    let material = 3 * board.count_stones_in_atari(point, opponent)
        + liberty_count * board.count_stones_in_atari(point, board.turn);
    let adjacent_chains = board.find_adjacent_chains(point, opponent).into_iter();
    let atari_count = adjacent_chains.filter(|&chain| board.find_two_liberties(chain).is_some()).count();
    let shape = f64::from(board.is_good_shape(point)) + liberty_count as f64;
    let influence = distances.compute_influence_gain(board, point);
    3.0 * material as f64 + 2.0 * atari_count as f64 + 2.0 * shape + influence + 2.0 * rng.f64()
}

/// The distance of each point, in steps over empty points, from the nearest stone of each side.
pub struct DistanceMap {
    from_mover: Vec<usize>,
    from_opponent: Vec<usize>,
}

impl DistanceMap {
    pub fn new(board: &Board) -> Self {
        let compute_distances = |colour: PointState| {
            let mut distances = vec![INFLUENCE_RADIUS + 1; board.index_count()];
            let stones = (0..board.index_count()).filter(|&point| board.state_at(point) == colour).collect();
            traverse_breadth_first(board, stones, |point, distance| {
                let is_new = distance < distances[point];
                distances[point] = distances[point].min(distance);
                is_new
            });
            distances
        };
        Self { from_mover: compute_distances(board.turn), from_opponent: compute_distances(board.turn.opponent()) }
    }

    /// Returns the number of points that a move at `stone` brings nearer to the mover. A tied point counts as half.
    fn compute_influence_gain(&self, board: &Board, stone: PointIndex) -> f64 {
        let mut gain = 0;
        let mut visited = Vec::new();
        traverse_breadth_first(board, vec![stone], |point, distance| {
            let is_new = !visited.contains(&point);
            if is_new {
                let own = self.from_mover[point];
                let opponent = self.from_opponent[point];
                gain += opponent.cmp(&own.min(distance)) as i32 - opponent.cmp(&own) as i32;
                visited.push(point);
            }
            is_new
        });
        f64::from(gain) / 2.0
    }
}

/// Traverses the empty points within `INFLUENCE_RADIUS` of `frontier`. `visit` receives a point and its distance, and
/// returns whether the point is new.
fn traverse_breadth_first(
    board: &Board,
    mut frontier: Vec<PointIndex>,
    mut visit: impl FnMut(PointIndex, usize) -> bool,
) {
    for distance in 0..=INFLUENCE_RADIUS {
        frontier.retain(|&point| visit(point, distance));
        let neighbours = frontier.iter().flat_map(|&point| board.neighbours(point));
        frontier = neighbours.filter(|&point| board.state_at(point) == PointState::Empty).collect();
    }
}
