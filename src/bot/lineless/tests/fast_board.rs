//! Tests of the fast board and its playouts.

use super::*;
use crate::bot::lineless::board::FastBoard;
use crate::bot::lineless::policy::playout::run_playout;
use crate::rules::Move;

#[test]
fn fast_board_captures_match_rules() {
    let mut captures = 0;
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut board = Lineless::new(6);
        let mut fast = FastBoard::new(6);
        for colour in Colour::BOTH.into_iter().cycle().take(80) {
            let Ok(position) = board.resolve_placement(Point::new(rng.f64() * 6.0, rng.f64() * 6.0), &[]) else {
                continue;
            };
            let Ok(effect) = board.judge(colour, Move::Place(position)) else { continue };
            let probe = fast.probe_move(colour, position);
            assert_eq!(u32::from(probe.captured_count), effect.count_prisoners()[colour], "seed {seed}");
            captures += probe.captured_count;
            fast.play(&probe);
            board.apply(&effect);
            assert_eq!(fast.stones().count(), board.list_stones().len(), "seed {seed}");
        }
    }
    assert!(captures > 200);
}

#[test]
fn playout_preserves_eyes_of_finished_game() {
    let mut fast = FastBoard::from_position(&create_finished_position(), None);
    let mut rng = fastrand::Rng::with_seed(1);
    let lead = run_playout(&mut fast, Black, &mut rng, || false, |played_move| assert_eq!(played_move, None))
        .compute_lead(Black);
    assert!((lead + 1.0).abs() < 1.0, "{lead}");
}

#[test]
fn playout_stops_on_request() {
    let mut fast = FastBoard::new(52);
    let mut turns = 0;
    run_playout(&mut fast, Black, &mut fastrand::Rng::with_seed(1), || true, |_| turns += 1);
    assert!(turns < 200, "{turns}");
}
