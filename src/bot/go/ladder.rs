//! Reads ladders: sequences in which every move of the attacker is an atari.

use super::board::{Board, PASS, PointIndex};
use super::tactics::MoveList;

/// The node budget of one ladder for each line of the board. A ladder along the diagonal takes four for each line.
const NODES_PER_LINE: usize = 16;

impl Board {
    /// Returns whether the chain of `target`, which is in atari, is captured even if its owner moves first.
    pub fn is_caught_in_ladder(&self, target: PointIndex) -> bool {
        let mut board = self.clone();
        board.turn = self.state_at(target);
        board.ko_point = PASS;
        LadderSearch::new(self, target).refutes_every_defence(&board)
    }

    /// Returns whether an atari at `point` by the opponent of `target` captures that chain in a ladder.
    pub fn starts_working_ladder(&self, point: PointIndex, target: PointIndex) -> bool {
        let mut board = self.clone();
        board.turn = self.state_at(target).opponent();
        LadderSearch::new(self, target).captures_after(board, point)
    }
}

struct LadderSearch {
    target: PointIndex,
    remaining_nodes: usize,
}

impl LadderSearch {
    fn new(board: &Board, target: PointIndex) -> Self {
        Self { target, remaining_nodes: NODES_PER_LINE * board.size() }
    }

    /// Returns whether the attacker, who is to move on `board`, captures the target by an atari at `point`.
    fn captures_after(&mut self, mut board: Board, point: PointIndex) -> bool {
        if self.remaining_nodes == 0 || !board.is_legal(point) {
            return false;
        }
        self.remaining_nodes -= 1;
        board.play(point);
        // A ladder that depends on winning a ko counts as broken.
        board.ko_point == PASS && board.is_in_atari(self.target) && self.refutes_every_defence(&board)
    }

    /// Returns whether the target, which is in atari with its owner to move on `board`, has no escape.
    fn refutes_every_defence(&mut self, board: &Board) -> bool {
        let mut defences = MoveList::default();
        board.collect_counter_captures(self.target, &mut defences);
        defences.add(board.last_liberty(self.target));
        defences.0.into_iter().filter(|&point| board.is_legal(point)).all(|point| self.refutes_defence(board, point))
    }

    fn refutes_defence(&mut self, board: &Board, point: PointIndex) -> bool {
        let mut board = board.clone();
        board.play(point);
        match board.find_liberties::<3>(self.target)[..] {
            [_] => true,
            [first, second] => [(first, second), (second, first)].into_iter().any(|(atari, extension)| {
                let is_adjacent = board.neighbours(extension).contains(&atari);
                let liberty_count = board.count_empty_neighbours(extension) - usize::from(is_adjacent);
                liberty_count < 3 && self.captures_after(board.clone(), atari)
            }),
            _ => false,
        }
    }
}
