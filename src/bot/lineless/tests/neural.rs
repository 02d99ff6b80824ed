//! Tests of level 4 at fixed numbers of visits.

use super::*;
use crate::bot::Strength;
use crate::bot::lineless::NeuralBot;
use crate::bot::symmetry::Symmetry;
use crate::rules::{GoQueries, Move};

fn create_strongest_request(colour: Colour) -> BotRequest {
    BotRequest { visit_limit: Some(300), ..BotRequest::new(colour, BotLevel::Strongest) }
}

/// Returns the position after each colour's move and its effect, where that colour has the stones in `own`.
fn play_for_both_colours(size: usize, own: &str, other: &str) -> [(Lineless, Effect); 2] {
    Colour::BOTH.map(|colour| {
        let mut position =
            if colour == Black { create_position(size, own, other) } else { create_position(size, other, own) };
        let effect = choose_effect(&position, &create_strongest_request(colour));
        position.apply(&effect);
        (position, effect)
    })
}

#[test]
fn bot_captures_from_distance() {
    // The gap is too narrow for the capturing stone to touch the chain.
    let own = "C3 C4 C5 E3 E4 E5 D2 2.7,5.48 4.3,5.48";
    for (_, effect) in play_for_both_colours(7, own, "D3 D4 D5 B3 B4 B5 F3 F4 F5 C2 E2") {
        assert_eq!(effect.get_removed_stones().len(), 3);
        assert!(
            effect
                .get_removed_stones()
                .iter()
                .all(|captured| captured.at.distance(effect.get_placed_stones()[0].at) > 1.001)
        );
    }
}

#[test]
fn bot_escapes_atari() {
    for (position, _) in play_for_both_colours(7, "D2 D3 D4 D6 C6 E6", "C2 C3 C4 E2 E3 E4 D1") {
        assert_eq!(position.find_capturing_move(parse_points("D3")[0]), None);
    }
}

#[test]
fn bot_finds_vital_point_of_straight_three() {
    let inside = "A2 B2 C2 D2 D1";
    let outside = "A3 B3 C3 D3 E3 E2 E1 C4 C5 C6 A5 B5 E4 F4";
    for (_, effect) in
        play_for_both_colours(6, inside, outside).into_iter().chain(play_for_both_colours(6, outside, inside))
    {
        assert!(
            effect.get_played_stone().is_some_and(|stone| stone.at.is_within(0.55, parse_points("B1")[0])),
            "{effect:?}"
        );
    }
}

#[test]
fn bot_breaks_mirror_go_unless_centre_is_occupied() {
    let measure_centre_distance = |black, white, strength: u8| {
        let request =
            BotRequest { strength: strength.into(), visit_limit: Some(40), ..create_strongest_request(Black) };
        choose_effect(&create_position(9, black, white), &request).get_placed_stones()[0]
            .at
            .distance(parse_points("E5")[0])
    };
    for strength in [1, 4, 8] {
        assert!(measure_centre_distance("C3 C7 B5", "G7 G3 H5", strength) < 0.5);
        assert!(measure_centre_distance("C3 C7 B5", "6.7,6.4 6.4,2.7 7.5,4.2", strength) < 0.5);
        assert!(measure_centre_distance("C3 C7 3.9,4.5", "G7 G3 5.1,4.5", strength) > 0.5);
    }
    assert!(measure_centre_distance("C3 C7 B5", "G7 G3 H8", 8) > 0.5);
}

/// Returns a position in which Black owns five columns of seven, which contain a dead white stone.
fn create_decided_position() -> Lineless {
    create_position(7, "E1 E2 E3 E4 E5 E6 E7 A4 B4 C4 D4 B2 B6", "F1 F2 F3 F4 F5 F6 F7 G2 G4 G6 A1")
}

#[test]
fn report_has_black_lead_with_komi_and_legal_variations() {
    for (colour, komi) in [(Black, 7.0), (White, 7.0), (Black, 40.0)] {
        let report = NeuralBot::default()
            .analyse(&create_decided_position(), &BotRequest { komi, ..create_strongest_request(colour) });
        assert!((report.lead.unwrap() - (21.0 - komi)).abs() < 4.0, "{report:?}");
        assert!(if komi < 21.0 { report.win_rate > 0.9 } else { report.win_rate < 0.1 });
        assert!(report.moves.is_sorted_by(|a, b| a.visits >= b.visits));
        let ownership = report.ownership.unwrap();
        assert!(
            ownership.interpolate_at(parse_points("A1")[0]) > 0.5
                && ownership.interpolate_at(parse_points("G1")[0]) < -0.5
        );
        for variation in report.moves {
            let mut position = create_decided_position();
            assert_eq!(variation.line[0], variation.played);
            for (played_move, mover) in variation.line.into_iter().zip([colour, colour.opponent()].into_iter().cycle())
            {
                position.apply(&position.judge(mover, played_move).unwrap());
            }
        }
    }
}

#[test]
fn bot_captures_dead_stone_only_after_dispute() {
    let mut position = create_decided_position();
    let mut bot = NeuralBot::default();
    let request = BotRequest { last_move: Some(Move::Pass), ..create_strongest_request(Black) };
    let mut count_moves_before_pass = |position: &mut Lineless| {
        let mut stones = 0;
        while let BotDecision::Play(played_move @ Move::Place(_)) = bot.choose_move(position, &request) {
            position.apply(&position.judge(Black, played_move).unwrap());
            position.apply(&Effect::Pass(White));
            stones += 1;
        }
        stones
    };
    assert!(count_moves_before_pass(&mut position) <= 2);
    position.apply(&Effect::Pass(Black));
    position.apply(&Effect::Pass(White));
    assert!(count_moves_before_pass(&mut position) <= 4);
    assert_eq!(position.prisoners()[Black], 1);
}

#[test]
fn bot_resigns_on_third_lost_turn_except_in_opening() {
    let open_border = create_position(7, "E1 E2 E3 E4 E5 A4 B4 C4 D4 B2 B6", "F1 F2 F3 F4 F5 G2 G4");
    let decisions = |position: &Lineless| {
        let mut bot = NeuralBot::default();
        let request = BotRequest { komi: -40.0, visit_limit: Some(40), ..create_strongest_request(White) };
        [(); 3].map(|()| bot.choose_move(position, &request) == BotDecision::Resign)
    };
    assert_eq!(decisions(&open_border), [false, false, true]);
    assert_eq!(decisions(&create_position(7, "B2 F6 B6 F2 D4", "")), [false; 3]);
}

#[test]
fn seed_and_visits_determine_move_at_every_strength() {
    let position = create_position(7, "D4", "C3");
    for strength in (1..=8).map(Strength::from) {
        let mut used = NeuralBot::default();
        let request = BotRequest { strength, visit_limit: Some(30), ..create_strongest_request(Black) };
        used.analyse(&position, &request);
        assert_eq!(used.choose_move(&position, &request), NeuralBot::default().choose_move(&position, &request));
    }
}

#[test]
fn games_end_soon_after_first_pass() {
    for (size, strength) in [(2, 8), (3, 1), (5, 1), (7, 1), (7, 8)] {
        let mut position = Lineless::new(size);
        let mut moves = Vec::new();
        while !moves.ends_with(&[Move::Pass; 2]) {
            let request = BotRequest {
                strength: strength.into(),
                visit_limit: Some(30),
                last_move: moves.last().copied(),
                move_count: moves.len(),
                ..create_strongest_request(Colour::BOTH[moves.len() % 2])
            };
            let effect = choose_effect(&position, &request);
            position.apply(&effect);
            moves.extend(effect.to_move().map(|(_, played_move)| played_move));
            assert!(moves.len() < 1000, "the game on size {size} does not end");
        }
        let tail = moves.iter().skip_while(|&&played_move| played_move != Move::Pass).count();
        assert!(size < 5 || (tail <= 12 && moves.len() > 2 * size), "{tail} on {size} at step {strength}: {moves:.1?}");
    }
}

#[test]
fn analysis_is_equivalent_in_every_orientation() {
    let position = create_position(7, "2.3,2.7 4.71,4.13 1.9,5.2", "4.4,2.1 3.17,5.6");
    let last_move = Move::Place(parse_points("3.17,5.6")[0]);
    let analyse_image = |symmetry: Symmetry| {
        let added =
            position.list_stones().into_iter().map(|stone| Stone::new(stone.colour, symmetry.map_point(stone.at, 7)));
        let mut image = Lineless::new(7);
        image.apply(&Effect::Setup { removed: Vec::new(), added: added.collect() });
        let last_move = Some(symmetry.map_move(last_move, 7));
        NeuralBot::default()
            .analyse(&image, &BotRequest { visit_limit: Some(20), last_move, ..create_strongest_request(Black) })
    };
    let expected = analyse_image(Symmetry::IDENTITY);
    for symmetry in Symmetry::ALL {
        let actual = analyse_image(symmetry);
        assert_eq!(actual.lead, expected.lead, "{symmetry:?}");
        assert_eq!(actual.ownership, expected.ownership.as_ref().map(|map| symmetry.map_board(map)));
        assert_eq!(actual.policy, expected.policy.as_ref().map(|map| symmetry.map_board(map)));
        let [Move::Place(actual), Move::Place(expected)] = [&actual, &expected].map(|report| report.moves[0].played)
        else {
            panic!("expected a placement in the opening")
        };
        assert!(actual.is_within(1e-3, symmetry.map_point(expected, 7)), "{symmetry:?}");
    }
}
