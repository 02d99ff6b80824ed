//! Tests of turns, game results, the free board and ghosts.

use super::*;
use crate::rules::{GoRules, GomokuRules, IllegalMove, Stone};

#[test]
fn turns_alternate_and_rejected_move_changes_nothing() {
    let mut game = create_lineless_game("E5");
    let before = game.record().clone();
    assert_eq!(
        submit_command(&mut game, GameCommand::from_move(Colour::Black, Move::Pass)),
        Err(CommandError::Turn(Colour::White))
    );
    assert_eq!(play_moves(&mut game, "4.9,4.5"), Err(IllegalMove::Overlap.into()));
    assert_eq!((game.record(), game.transient_state().revision), (&before, 1));
}

#[test]
fn recorder_ignores_turn_in_go_but_not_gomoku() {
    let white = GameCommand::from_move(Colour::White, Move::Place(parse_point("C3")));
    assert!(create_lineless_game("").submit_command(Actor::Recorder, white.clone()).is_ok());
    assert!(create_lineless_game("pass pass").submit_command(Actor::Recorder, white.clone()).is_ok());
    let mut gomoku = create_game(create_9x9_settings(Rules::Gomoku(GomokuRules::Freestyle)), "");
    assert_eq!(gomoku.submit_command(Actor::Recorder, white), Err(CommandError::Turn(Colour::Black)));
}

#[test]
fn game_over_error_takes_precedence() {
    let mut game =
        create_game(create_9x9_settings(Rules::Gomoku(GomokuRules::Freestyle)), "A1 A2 B1 B2 C1 C2 D1 D2 E1");
    assert_eq!(format_result(&game).unwrap(), "B+");
    assert_eq!(
        submit_command(&mut game, GameCommand::from_move(Colour::Black, Move::Place(parse_point("A1")))),
        Err(CommandError::Over)
    );
}

#[test]
fn resignation_awards_win_to_opponent() {
    let mut game = create_lineless_game("E5");
    submit_command(&mut game, GameCommand::Resign(Colour::Black)).unwrap();
    assert_eq!(format_result(&game).unwrap(), "W+R");
}

#[test]
fn game_is_scored_after_both_acceptances() {
    let mut game = create_lineless_game(&format!("{WALL_MOVES} pass B5 pass pass"));
    assert_eq!(play_moves(&mut game, "A1"), Err(CommandError::Marking));
    submit_command(&mut game, GameCommand::MarkDead { groups: vec![parse_point("B5")], dead: true }).unwrap();
    submit_command(&mut game, GameCommand::AcceptCount(Colour::White)).unwrap();
    assert_eq!(format_result(&game), None);
    submit_command(&mut game, GameCommand::AcceptCount(Colour::Black)).unwrap();
    assert_eq!((format_result(&game).unwrap().as_str(), game.get_dead_stones()), ("B+2", &[parse_point("B5")][..]));
}

#[test]
fn handicap_compensation_depends_on_rules() {
    for (rules, expected) in [
        (GoRules::Chinese, "B+6.5"),
        (GoRules::Aga, "B+7.5"),
        (GoRules::NewZealand, "B+8.5"),
        (GoRules::Japanese, "B+6.5"),
    ] {
        let settings = GameSettings { free_handicap: true, ..create_9x9_settings(Rules::Go(rules)).with_handicap(2) };
        let mut game = create_game(settings, "C3 C7");
        assert_eq!(game.get_state().to_move, Colour::White);
        play_moves(&mut game, "F1 E1 F2 E2 F3 E3 F4 E4 F5 E5 F6 E6 F7 E7 F8 E8 F9 E9 pass pass").unwrap();
        Colour::BOTH
            .into_iter()
            .for_each(|colour| submit_command(&mut game, GameCommand::AcceptCount(colour)).unwrap());
        assert_eq!(format_result(&game).unwrap(), expected, "{rules:?}");
    }
}

#[test]
fn lineless_handicap_uses_lattice_points() {
    let game = create_game(GameSettings::default().with_handicap(2), "");
    let centres: Vec<_> = game.get_board().list_stones().iter().map(|stone| stone.at).collect();
    assert_eq!((centres, game.get_state().to_move), (vec![parse_point("C3"), parse_point("G7")], Colour::White));
}

#[test]
fn single_pass_starts_marking_in_long_game() {
    let mut game = create_game(GameSettings { size: 2, ..GameSettings::default() }, "");
    for _ in 0..12 {
        play_moves(&mut game, "pass").unwrap();
        assert_eq!(game.get_state().phase, GamePhase::Playing);
        play_moves(&mut game, "pass").unwrap();
        submit_command(&mut game, GameCommand::Resume).unwrap();
    }
    play_moves(&mut game, "pass").unwrap();
    assert_eq!(game.get_state().phase, GamePhase::Marking);
}

#[test]
fn othello_passes_automatically_without_legal_move() {
    let game = create_game(GameSettings::new(Rules::Othello), "d3 c3 b3 b2 f5 a3 a1 c1");
    assert!(game.is_after_forced_pass(Colour::Black));
    assert_eq!(game.get_state().to_move, Colour::White);
}

#[test]
fn end_now_starts_marking_in_go_and_awards_leader_in_othello() {
    let mut go = create_lineless_game("E5");
    let mut othello = create_game(GameSettings::new(Rules::Othello), "d3");
    submit_proposal(&mut go, Proposal::EndNow);
    submit_proposal(&mut othello, Proposal::EndNow);
    assert_eq!((go.get_state().phase, format_result(&othello).unwrap().as_str()), (GamePhase::Marking, "B+3"));
}

#[test]
fn continue_rejects_group_without_liberties() {
    let mut game = create_game(GameSettings { free_board: true, ..GameSettings::default() }, "A2 A1 B1");
    let error = submit_command(&mut game, GameCommand::Propose(Proposal::Continue(Colour::Black)));
    assert_eq!(error, Err(CommandError::NoLiberty(vec![Stone::new(Colour::White, parse_point("A1"))])));
    submit_command(&mut game, GameCommand::Edit(BoardEdit::RemoveStone(parse_point("B1")))).unwrap();
    submit_proposal(&mut game, Proposal::Continue(Colour::Black));
    play_moves(&mut game, "B1").unwrap();
    assert_eq!(game.get_board().prisoners().black, 1);
}

#[test]
fn free_board_removes_group_or_stone() {
    let mut game = create_lineless_game("A1 J9 A2 J8 A3");
    assert_eq!(
        submit_command(&mut game, GameCommand::Edit(BoardEdit::RemoveStone(parse_point("A3")))),
        Err(CommandError::NotFreeBoard)
    );
    submit_proposal(&mut game, Proposal::FreeBoard);
    submit_command(&mut game, GameCommand::Edit(BoardEdit::RemoveStone(parse_point("A3")))).unwrap();
    submit_command(&mut game, GameCommand::Edit(BoardEdit::RemoveGroup(parse_point("J9")))).unwrap();
    assert_eq!(
        game.get_board().list_stones(),
        [Stone::new(Colour::Black, parse_point("A1")), Stone::new(Colour::Black, parse_point("A2"))]
    );
}

#[test]
fn grid_position_converts_to_lineless_game() {
    let mut game = create_game(create_9x9_settings(Rules::Go(GoRules::Japanese)), "C3 D4 E5");
    submit_proposal(&mut game, Proposal::CarryToPlane);
    play_moves(&mut game, "6.1,6.2").unwrap();
    assert_eq!(game.get_board().get_stone_at(parse_point("6.1,6.2")).unwrap().colour, Colour::White);
    assert_eq!(game.get_board().list_stones().len(), 4);
}

#[test]
fn adding_ghost_preserves_turn_and_rejects_overlap() {
    let mut game = create_lineless_game("E5");
    let mut add = |text| {
        submit_command(&mut game, GameCommand::Ghosts { node: None, edit: GhostEdit::Add(vec![parse_point(text)]) })
    };
    assert_eq!(
        [add("C3"), add("2.9,2.5"), add("E5")],
        [Ok(()), Err(CommandError::GhostOverlap), Err(IllegalMove::Overlap.into())]
    );
    assert_eq!((game.get_state().to_move, game.transient_state().revision), (Colour::White, 1));
}

#[test]
fn off_centre_dead_mark_can_be_removed() {
    let mut record = create_lineless_game("C3 G7 pass pass").record().clone();
    record.annotations_mut(record.head()).dead = vec![parse_point("2.6,2.6"), parse_point("E5")];
    let mut game = Game::from_record(record);
    submit_command(&mut game, GameCommand::MarkDead { groups: vec![parse_point("C3")], dead: false }).unwrap();
    assert_eq!(game.get_dead_stones(), []);
}
