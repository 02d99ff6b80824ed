//! The search board and ladders.

use crate::bot::go::board::{Board, PASS, PointState};
use crate::rules::Colour::{Black, White};
use crate::rules::go::Go;
use crate::rules::lattice::testing::{parse_vertex, with_moves};
use crate::rules::lattice::{to_centre, to_centres};
use crate::rules::{GoQueries, GoRules, Move, Position};

#[test]
fn search_board_agrees_with_referee_in_random_games() {
    let mut rng = fastrand::Rng::with_seed(1);
    for size in 2..8 {
        let mut go = Go::new(size, GoRules::Japanese);
        let mut board = Board::new(go.get_grid(), Black);
        for colour in [Black, White].repeat(100) {
            let legal: Vec<_> =
                go.get_grid().iter_cells().filter(|&cell| board.is_legal(board.index_of(cell))).collect();
            assert_eq!(to_centres(legal.clone()), go.list_legal_points(colour));
            let played_move = board.to_move(rng.choice(legal).map_or(PASS, |cell| board.index_of(cell)));
            go.apply(&go.judge(colour, played_move).unwrap());
            board.play(board.to_point(played_move));
            for cell in go.get_grid().iter_cells() {
                let point = board.index_of(cell);
                assert_eq!(board.state_at(point), go.get_grid()[cell].map_or(PointState::Empty, PointState::from));
                if go.get_grid()[cell].is_some() {
                    let liberty_count = go.list_liberty_points(to_centre(cell)).len();
                    assert_eq!(board.find_liberties::<5>(point).len(), liberty_count.min(5));
                    assert_eq!(board.is_in_atari(point), liberty_count == 1);
                }
            }
        }
    }
}

#[test]
fn ladder_works_on_every_size_unless_a_stone_breaks_it() {
    for size in [9, 19, 52] {
        for (breaker, expected) in [("pass", true), ("G7", false)] {
            let go = with_moves(Go::new(size, GoRules::Chinese), &format!("B3 C3 C2 {breaker} D2"));
            let board = Board::new(go.get_grid(), Black);
            let [atari, target] = ["C4", "C3"].map(|name| board.to_point(Move::Place(parse_vertex(name))));
            assert_eq!(board.starts_working_ladder(atari, target), expected, "size {size}, breaker {breaker}");
        }
    }
}
