//! The prior of each move, expressed as virtual wins and losses.

use crate::bot::go::board::{Board, PASS, PointIndex, PointState};
use crate::bot::go::tactics::MoveList;

/// Every move starts with this many virtual wins, and as many losses.
const BASE_GAME_COUNT: u32 = 5;
const CAPTURE_BONUS: i32 = 15;
const LARGE_CAPTURE_BONUS: i32 = 30;
const LADDER_BONUS: i32 = 15;
const SHAPE_BONUS: u32 = 10;
const SELF_ATARI_PENALTY: u32 = 15;
const EMPTY_AREA_WEIGHT: u32 = 10;
/// The bonus at distances 1, 2 and 3 from the last move, where a chain counts as one point.
const PROXIMITY_BONUSES: [i32; 3] = [16, 14, 6];

#[derive(Clone, Copy)]
pub struct Prior {
    pub point: PointIndex,
    pub win_count: u32,
    pub loss_count: u32,
}

/// Returns the moves to search among those that `is_allowed` accepts. They include a pass only if every other move is
/// a self-atari.
pub fn generate_candidates(board: &Board, is_allowed: impl Fn(PointIndex) -> bool) -> Vec<Prior> {
    let mut bonuses = compute_proximity_bonuses(board);
    add_tactical_bonuses(board, &mut bonuses);
    let points = board.empty_points().iter().map(|&point| PointIndex::from(point));
    let playable = points.filter(|&point| board.is_legal(point) && !board.is_own_eye(point) && is_allowed(point));
    let mut priors: Vec<_> = playable.map(|point| compute_prior(board, point, bonuses[point])).collect();
    if priors.iter().all(|prior| board.is_self_atari(prior.point)) {
        priors.push(Prior { point: PASS, win_count: BASE_GAME_COUNT, loss_count: BASE_GAME_COUNT });
    }
    priors
}

fn compute_prior(board: &Board, point: PointIndex, bonus: i32) -> Prior {
    let mut win_count = BASE_GAME_COUNT + bonus.max(0).unsigned_abs();
    let mut loss_count = BASE_GAME_COUNT + bonus.min(0).unsigned_abs();
    if board.is_self_atari(point) {
        loss_count += SELF_ATARI_PENALTY * board.chain_size_after(point).min(3) as u32;
    } else if board.is_good_shape(point) {
        win_count += SHAPE_BONUS;
    }
    if is_in_empty_area(board, point) {
        match board.get_line_number(point) {
            1 => loss_count += 3 * EMPTY_AREA_WEIGHT,
            2 => loss_count += EMPTY_AREA_WEIGHT,
            3 | 4 => win_count += EMPTY_AREA_WEIGHT,
            _ => {}
        }
    }
    Prior { point, win_count, loss_count }
}

/// Returns whether the neighbourhoods of `point` and of its four neighbours contain no stone.
fn is_in_empty_area(board: &Board, point: PointIndex) -> bool {
    // Only the code of a stone has two different bits.
    let has_no_stone = |point| (board.pattern_at(point) ^ board.pattern_at(point) >> 1) & 0x5555 == 0;
    let is_clear = |neighbour| board.state_at(neighbour) == PointState::Border || has_no_stone(neighbour);
    has_no_stone(point) && board.neighbours(point).into_iter().all(is_clear)
}

fn compute_proximity_bonuses(board: &Board) -> Vec<i32> {
    let mut bonuses = vec![0; board.index_count()];
    if board.recent_moves[0] == PASS {
        return bonuses;
    }
    let mut frontier: Vec<PointIndex> = board.chain_stones(board.recent_moves[0]).collect();
    for &stone in &frontier {
        bonuses[stone] = 1;
    }
    for bonus in PROXIMITY_BONUSES {
        for neighbour in std::mem::take(&mut frontier).into_iter().flat_map(|point| board.neighbours(point)) {
            if bonuses[neighbour] != 0 || board.state_at(neighbour) == PointState::Border {
                continue;
            }
            let start = frontier.len();
            if board.state_at(neighbour).is_stone() {
                frontier.extend(board.chain_stones(neighbour));
            } else {
                frontier.push(neighbour);
            }
            for &point in &frontier[start..] {
                bonuses[point] = bonus;
            }
        }
    }
    bonuses
}

/// Rewards captures, rescues and working ladders, and penalises the extension of a chain that is caught in a ladder.
fn add_tactical_bonuses(board: &Board, bonuses: &mut [i32]) {
    for chain in board.chain_heads() {
        let bonus = if board.chain_size(chain) > 1 { LARGE_CAPTURE_BONUS } else { CAPTURE_BONUS };
        let is_own = board.state_at(chain) == board.turn;
        if board.is_in_atari(chain) {
            let is_caught = is_own && board.is_caught_in_ladder(chain);
            bonuses[board.last_liberty(chain)] += if is_caught { -2 * bonus } else { bonus };
            if is_own {
                let mut captures = MoveList::default();
                board.collect_counter_captures(chain, &mut captures);
                for capture in captures.0 {
                    bonuses[capture] += bonus;
                }
            }
        } else if !is_own && let Some(liberties) = board.find_two_liberties(chain) {
            for atari in liberties.into_iter().filter(|&atari| board.starts_working_ladder(atari, chain)) {
                bonuses[atari] += LADDER_BONUS;
            }
        }
    }
}
