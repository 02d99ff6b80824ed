//! Plays a game to its end with fast, plausible replies to each move.

use fastrand::Rng;

use crate::bot::go::board::{Board, PASS, PointIndex, PointState};
use crate::bot::go::tactics::MoveList;

type ReplyGenerator = fn(&Board, &mut MoveList);

/// The generators of replies in order of priority, each with its probability of being tried, in 256ths. No
/// probability is 1, so that every move remains possible.
const REPLY_GENERATORS: [(u8, ReplyGenerator); 4] = [
    (240, collect_atari_replies),
    (200, collect_vital_points),
    (150, collect_two_liberty_replies),
    (240, collect_shape_replies),
];

/// Plays until both sides pass, and calls `on_move` with each move and its mover.
pub fn run_playout(board: &mut Board, rng: &mut Rng, mut on_move: impl FnMut(PointIndex, PointState)) {
    let mut pass_count = 0;
    // The length is limited because simple ko permits longer cycles.
    for _ in 0..3 * board.area() + 10 {
        let point = select_reply(board, rng).unwrap_or_else(|| select_random_move(board, rng));
        pass_count = if point == PASS { pass_count + 1 } else { 0 };
        on_move(point, board.turn);
        board.play(point);
        if pass_count == 2 {
            break;
        }
    }
}

/// Returns 1 if Black owns `point` at the end of a playout, -1 if White does, and 0 otherwise.
pub fn get_owner_sign(board: &Board, point: PointIndex) -> i32 {
    match board.state_at(point) {
        PointState::Empty => {
            i32::from(board.is_adjacent_to(point, PointState::Black))
                - i32::from(board.is_adjacent_to(point, PointState::White))
        }
        state => state.sign(),
    }
}

fn select_reply(board: &Board, rng: &mut Rng) -> Option<PointIndex> {
    if board.recent_moves[0] == PASS {
        return None;
    }
    for (probability, collect_replies) in REPLY_GENERATORS {
        let mut moves = MoveList::default();
        if rng.u8(..) < probability {
            collect_replies(board, &mut moves);
        }
        while !moves.0.is_empty() {
            let point = moves.0.swap_remove(rng.usize(..moves.0.len()));
            if board.is_legal(point) && !board.is_self_atari(point) {
                return Some(point);
            }
        }
    }
    None
}

/// Collects the moves that capture the last stone, or rescue a chain that it has put in atari.
fn collect_atari_replies(board: &Board, moves: &mut MoveList) {
    let [last_move, previous_move] = board.recent_moves;
    if board.is_in_atari(last_move) {
        moves.add(board.last_liberty(last_move));
    }
    for neighbour in board.neighbours(last_move) {
        if board.state_at(neighbour) == board.turn && board.is_in_atari(neighbour) {
            board.collect_counter_captures(neighbour, moves);
            let extension = board.last_liberty(neighbour);
            if extension != PASS && is_escape(board, extension) {
                moves.add(extension);
            }
        }
    }
    if previous_move != PASS && moves.0.is_empty() {
        for neighbour in board.neighbours(previous_move) {
            if board.state_at(neighbour) == board.turn.opponent() && board.is_in_atari(neighbour) {
                moves.add(board.last_liberty(neighbour));
            }
        }
    }
}

/// Returns whether `extension` gains three liberties, or two of which either one leads to three.
fn is_escape(board: &Board, extension: PointIndex) -> bool {
    match board.find_liberties_after(extension, board.turn)[..] {
        [first, second] => [first, second].into_iter().all(|next| {
            board.state_at(next) != PointState::Empty || board.find_liberties_after(next, board.turn).len() == 3
        }),
        [_, _, _] => true,
        _ => false,
    }
}

fn collect_vital_points(board: &Board, moves: &mut MoveList) {
    for neighbour in board.neighbours(board.recent_moves[0]) {
        if board.state_at(neighbour) == PointState::Empty
            && let Some(vital_point) = board.find_vital_point(neighbour)
        {
            moves.add(vital_point);
        }
    }
}

/// Collects the moves that attack the last stone if it has two liberties, or defend a chain that it has left with two.
fn collect_two_liberty_replies(board: &Board, moves: &mut MoveList) {
    let last_move = board.recent_moves[0];
    for stone in [last_move].into_iter().chain(board.find_adjacent_chains(last_move, board.turn)) {
        let Some(liberties) = board.find_two_liberties(stone) else { continue };
        for liberty in liberties {
            if board.find_liberties_after(liberty, board.state_at(stone)).len() == 3 && !board.is_own_eye(liberty) {
                moves.add(liberty);
            }
        }
        if stone != last_move {
            board.collect_counter_captures(stone, moves);
        }
    }
}

fn collect_shape_replies(board: &Board, moves: &mut MoveList) {
    for point in board.neighbourhood(board.recent_moves[0]) {
        if board.state_at(point) == PointState::Empty && board.is_good_shape(point) {
            moves.add(point);
        }
    }
}

/// Returns a random move that fills no eye and makes no useless self-atari, so that a seki is preserved.
fn select_random_move(board: &Board, rng: &mut Rng) -> PointIndex {
    let (before, after) = board.empty_points().split_at(rng.usize(..board.empty_points().len().max(1)));
    for point in after.iter().chain(before).map(|&point| PointIndex::from(point)) {
        if board.is_own_eye(point) || !board.is_legal(point) {
            continue;
        }
        if !board.is_self_atari(point) {
            return point;
        }
        // A move on the chain's other liberty may connect it, which makes the approach move possible later.
        if let [other] = board.find_liberties_after(point, board.turn)[..]
            && board.chain_size_after(point) > 1
            && !board.is_own_eye(other)
            && board.is_legal(other)
            && !board.is_self_atari(other)
        {
            return other;
        }
        if board.is_useful_sacrifice(point) {
            return point;
        }
    }
    PASS
}
