//! Compares random games with a reference implementation that stores every board in full.

use super::*;
use crate::rules::lattice::testing::create_random_setup;
use crate::rules::{Colour, GoQueries};

type BoardSnapshot = Vec<Option<Colour>>;

struct ReferenceBoard {
    size: usize,
    board: BoardSnapshot,
    /// For each move since the last setup: the board before it, the mover, and the board after it.
    moves: Vec<(BoardSnapshot, Colour, BoardSnapshot)>,
}

impl ReferenceBoard {
    fn from_go(go: &Go) -> Self {
        Self {
            size: go.size(),
            board: go.get_grid().iter_cells().map(|cell| go.get_grid()[cell]).collect(),
            moves: Vec::new(),
        }
    }

    fn is_adjacent(&self, a: usize, b: usize) -> bool {
        (a % self.size).abs_diff(b % self.size) + (a / self.size).abs_diff(b / self.size) == 1
    }

    fn find_stones_without_liberties(&self, board: &BoardSnapshot, colour: Colour) -> Vec<usize> {
        let mut remaining: Vec<usize> = (0..board.len()).filter(|&index| board[index] == Some(colour)).collect();
        let provides_liberty =
            |remaining: &[usize], other: usize| board[other] != Some(colour.opponent()) && !remaining.contains(&other);
        while let Some(alive_index) = remaining.iter().position(|&index| {
            (0..board.len()).any(|other| self.is_adjacent(index, other) && provides_liberty(&remaining, other))
        }) {
            remaining.swap_remove(alive_index);
        }
        remaining
    }

    fn try_move(&self, rules: GoRules, colour: Colour, index: usize) -> Option<BoardSnapshot> {
        let mut board = self.board.clone();
        if board[index].replace(colour).is_some() {
            return None;
        }
        for index in self.find_stones_without_liberties(&board, colour.opponent()) {
            board[index] = None;
        }
        let has_occurred = |turn: Colour| {
            let is_same_board =
                |(before, mover, after): &(_, _, _)| board == *(if *mover == turn { before } else { after });
            self.moves.iter().any(is_same_board)
        };
        let is_repetition = match rules {
            Japanese => self.moves.last().is_some_and(|(before, ..)| *before == board),
            Aga | NewZealand => has_occurred(colour.opponent()),
            Classic | Chinese => has_occurred(Black) || has_occurred(White),
        };
        (!is_repetition && self.find_stones_without_liberties(&board, colour).is_empty()).then_some(board)
    }
}

#[test]
fn legality_matches_reference_and_revert_restores_state() {
    let mut rng = fastrand::Rng::with_seed(1);
    for rules in ALL_RULES.repeat(12) {
        let size = rng.usize(2..=4);
        let mut go = Go::new(size, rules);
        let mut colour = Black;
        let mut history = Vec::new();
        let mut reference = ReferenceBoard::from_go(&go);
        let point = |index: usize| Point::lattice(index % size, index / size);
        for _ in 0..80 {
            let legal: Vec<_> =
                (0..size * size).filter_map(|i| Some((i, reference.try_move(rules, colour, i)?))).collect();
            assert_eq!(go.list_legal_points(colour), legal.iter().map(|(index, _)| point(*index)).collect::<Vec<_>>());
            let choice = rng.choice(legal).filter(|_| rng.u8(..10) > 0);
            let played_move = choice.as_ref().map_or(Move::Pass, |(index, _)| Move::Place(point(*index)));
            let board = choice.map_or(reference.board.clone(), |(_, board)| board);
            reference.moves.push((std::mem::replace(&mut reference.board, board.clone()), colour, board));
            let mut effect = go.judge(colour, played_move).unwrap();
            if let Some(stone) = rng.choice(go.list_stones()).filter(|_| rng.u8(..40) == 0) {
                effect = Effect::Setup { removed: vec![stone], added: Vec::new() };
            }
            history.push((go.list_stones(), go.prisoners(), go.list_legal_points(White), effect.clone()));
            go.apply(&effect);
            if effect.to_move().is_none() {
                reference = ReferenceBoard::from_go(&go);
            }
            assert_eq!(ReferenceBoard::from_go(&go).board, reference.board);
            colour = if rng.u8(..10) == 0 { colour } else { colour.opponent() };
        }
        for (stones, prisoners, legal, effect) in history.into_iter().rev() {
            go.revert(&effect);
            assert_eq!((go.list_stones(), go.prisoners(), go.list_legal_points(White)), (stones, prisoners, legal));
        }
    }
}

#[test]
fn safe_groups_survive_and_capture_sequences_capture() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut safe_stone_count = 0;
    let mut sequence_count = 0;
    for _ in 0..150 {
        let mut go = Go::new(6, Japanese);
        go.apply(&create_random_setup(6, [0.65, 0.08], &mut rng));
        let safe: Vec<_> = go
            .find_safe_groups()
            .into_iter()
            .filter(|group| group.colour == Black)
            .flat_map(|group| group.stones)
            .collect();
        let target = go.list_stones().into_iter().find(|stone| stone.colour == Black).unwrap().at;
        let sequence = go.find_capture_sequence(target, 100);
        for &stone in sequence.iter().flatten() {
            go.apply(&go.judge(White, Move::Place(stone)).unwrap());
        }
        assert_eq!(sequence.is_some(), go.get_stone_at(target).is_none());
        while let Some(stone) = rng.choice(go.list_legal_points(White)) {
            go.apply(&go.judge(White, Move::Place(stone)).unwrap());
        }
        assert!(safe.iter().all(|&stone| go.get_stone_at(stone) == Some(Stone::new(Black, stone))));
        safe_stone_count += safe.len();
        sequence_count += usize::from(sequence.is_some());
    }
    assert!(safe_stone_count > 100 && sequence_count > 10, "{safe_stone_count} safe stones, {sequence_count} lines");
}
