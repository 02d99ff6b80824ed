//! Tests of bots, advisers and the end of the game.

use super::*;
use crate::bot::BotLevel;
use crate::game::{GameCommand, Proposal};
use crate::rules::{GameKind, Move};
use crate::session::{Adviser, Seat};

fn create_app_with_bot(moves: &str) -> App {
    let mut app = create_app_after_moves(Rules::Othello, moves);
    app.update_session(|session| session.set_seat(White, Seat::Bot(BotLevel::Casual)));
    app
}

#[test]
fn play_computer_seats_bot_and_undo_returns_to_human_turn() {
    let mut app = create_app_after_moves(Rules::Othello, "");
    app.run_action(Action::PlayComputer).submit_typed_move("d3");
    assert!(app.move_pointer(2.5, 5.5).get_scene().dynamic_layer.preview.is_none());
    app.wait_until(|app| app.get_move_count() == 2);
    assert_eq!(app.run_action(Action::Undo).get_move_count(), 0);
}

#[test]
fn bot_reply_waits_for_button_release() {
    let mut app = create_app_with_bot("");
    app.handle_gesture(Gesture::Press(PointerButton::Left, create_point(3.5, 5.5)));
    // The bot's reply is the only possible event, so `step` returns true exactly when it arrives.
    let deadline = Instant::now() + Duration::from_secs(60);
    while !app.session.step(app.now) {
        assert!(Instant::now() < deadline, "timed out after 60 s waiting for the bot's reply");
        std::thread::yield_now();
    }
    assert_eq!(app.advance_time(5000).get_move_count(), 1);
    app.handle_gesture(Gesture::Release(PointerButton::Left, create_point(3.5, 5.5)));
    assert_eq!(app.get_move_count(), 2);
}

#[test]
fn bot_move_during_review_shows_notice_and_keeps_cursor() {
    let mut app = create_app_with_bot("d3");
    app.press_key(Key::Home).wait_until(|app| app.get_move_count() == 2);
    assert_eq!((app.build_status().review.index, app.build_status().review.line_length), (0, 3));
    assert!(app.get_last_notice().starts_with("White has moved"));
}

#[test]
fn replacing_bot_move_starts_scratch_line() {
    let mut app = create_app_with_bot("d3 c3");
    app.press_key(Key::Left).submit_typed_move("e3");
    assert_eq!((app.build_status().is_private, app.session.game().record().node_count()), (true, 3));
}

#[test]
fn advisers_and_hint_add_expected_markers() {
    let count_advised_moves = |app: &App| app.find_markers(|marker| matches!(marker, MarkerKind::Advised { .. })).len();
    let mut app = create_app_after_moves(Rules::Othello, "");
    app.update_session(|session| session.set_adviser(Black, Adviser::ValidMoves));
    assert_eq!((app.find_markers_of_kind(MarkerKind::Valid).len(), count_advised_moves(&app)), (4, 0));
    app.press_key(Key::Char('h')).wait_until(|app| count_advised_moves(app) == 1);
    app.press_key(Key::Escape).update_session(|session| session.set_adviser(Black, Adviser::Greedy));
    app.wait_until(|app| count_advised_moves(app) == 4);
    let mut app = create_lineless_app(&[], &[]);
    app.update_session(|session| session.set_adviser(Black, Adviser::ValidMoves));
    assert!(app.get_scene().static_layer.show_blocked_area);
}

#[test]
fn f3_prompts_then_ends_game_or_starts_marking() {
    let mut app = create_app_after_moves(Rules::Othello, "d3");
    assert_eq!(app.press_key(Key::F(3)).press_key(Key::Char('n')).build_status().phase, GamePhase::Playing);
    let result_text = app.press_key(Key::F(3)).press_key(Key::Char('y')).build_status().result_text.unwrap();
    assert_eq!(result_text.detail, "Black has 4 discs, White 1 disc. Thank you for the game.");
    assert_eq!(
        create_app_after_moves(GO_RULES, "A1").press_key(Key::F(3)).press_key(Key::Enter).build_status().phase,
        GamePhase::Marking
    );
}

#[test]
fn name_set_during_scratch_line_applies_to_session_game() {
    let mut app = create_app_after_moves(GO_RULES, "A1");
    app.run_action(Action::TryLine).set_name(Black, "North");
    assert_eq!(app.run_action(Action::TryLine).build_status().sides.black.name, "North");
}

/// Waits for the running analysis and then submits `command`, so that the app receives both events in one batch.
fn submit_after_analysis(session: &mut Session, command: GameCommand) {
    while session.analysis.get_review_progress().is_some() || session.analysis.is_finding_hint() {
        session.wait_and_step(Duration::from_millis(100));
    }
    session.submit_command(command).unwrap();
}

#[test]
fn review_result_is_discarded_after_new_game() {
    let mut app = create_app_after_moves(GameKind::Gomoku.get_default_rules(), "A1 A9 B1 B9 C1 C9 D1 D9 J5");
    app.update_session(|session| {
        session.start_review(session.game().record().head());
        submit_after_analysis(session, GameCommand::Propose(Proposal::Rematch));
    });
    assert_eq!((app.get_move_count(), app.list_mistakes(), app.get_last_notice()), (0, vec![], String::new()));
}

#[test]
fn hint_result_is_discarded_after_move() {
    let mut app = create_app_after_moves(Rules::Othello, "");
    app.update_session(|session| {
        session.request_hint(session.bot_requests.create_hint_request(session.game().record(), session.game().head()));
        submit_after_analysis(session, GameCommand::from_move(Black, Move::Place(create_point(3.5, 5.5))));
    });
    assert_eq!(app.find_markers_of_kind(MarkerKind::Advised { value: None }), []);
}

#[test]
fn valid_moves_toggle_applies_to_both_humans() {
    let mut app = create_app_after_moves(Rules::Othello, "");
    assert_eq!(app.run_action(Action::ShowValidMoves).find_markers_of_kind(MarkerKind::Valid).len(), 4);
    app.submit_typed_move("d3");
    assert_eq!(app.find_markers_of_kind(MarkerKind::Valid).len(), 3);
    assert_eq!(app.run_action(Action::ShowValidMoves).find_markers_of_kind(MarkerKind::Valid), []);
}

fn create_timed_app(moves: &str) -> App {
    let overtime = crate::record::Overtime::Fischer { increment: Duration::ZERO };
    let clock = Some(crate::record::TimeControl { main: Duration::from_secs(60), overtime });
    let mut app = create_app(Game::new(GameSettings { size: 9, clock, ..GameSettings::new(GO_RULES) }).unwrap());
    for text in moves.split_whitespace() {
        app.submit_typed_move(text);
    }
    app
}

#[test]
fn game_end_shows_notice_when_head_is_not_displayed() {
    for leave_action in [Action::TryLine, Action::Navigation(Navigation::Back), Action::NextLesson] {
        let mut app = create_timed_app("A1 B2");
        app.run_action(leave_action).take_feedback_events();
        assert_eq!(
            app.advance_time(61_000).get_last_notice(),
            "The game is over: White wins on time; Esc goes back to it"
        );
        assert_eq!(app.take_feedback_events(), [FeedbackEvent::Message]);
        let mut app = create_timed_app("A1 B2");
        app.run_action(leave_action)
            .update_session(|session| session.submit_command(GameCommand::Resign(White)))
            .unwrap();
        assert!(app.get_last_notice().contains("Black wins by resignation"));
    }
}

#[test]
fn lesson_displays_running_game_clock() {
    let mut app = create_timed_app("A1 B2");
    assert_eq!(
        app.run_action(Action::NextLesson).advance_time(10_000).build_status().prompt.unwrap(),
        "Your game goes on: Black has 0:50 left"
    );
}

#[test]
fn undo_is_disabled_after_only_bot_move() {
    let mut app = create_app_after_moves(Rules::Othello, "d3");
    assert!(app.get_action_state(Action::Undo).enabled);
    app.update_session(|session| session.set_seat(Black, Seat::Random));
    assert!(!app.get_action_state(Action::Undo).enabled);
}

#[test]
fn hint_marker_coexists_with_adviser_markers() {
    let count_advised_moves = |app: &App| app.find_markers(|marker| matches!(marker, MarkerKind::Advised { .. })).len();
    let mut app = create_app_after_moves(Rules::Othello, "");
    app.update_session(|session| session.set_adviser(Black, Adviser::Greedy));
    app.wait_until(|app| count_advised_moves(app) == 4);
    app.run_action(Action::Hint).wait_until(|app| app.find_markers_of_kind(MarkerKind::Anchor).len() == 1);
    assert_eq!(count_advised_moves(&app), 4);
}

#[test]
fn paused_clocks_show_prompt_and_resume_without_bots() {
    let mut app = create_timed_app("A1 B2");
    app.run_action(Action::PlayComputer).press_key(Key::Char('z'));
    assert_eq!(
        app.advance_time(5000).build_status().prompt.unwrap(),
        "The clocks are stopped while the bots are paused"
    );
    let status = app.run_action(Action::PlayComputer).advance_time(5000).build_status();
    assert_eq!((status.sides.black.clock.unwrap(), status.prompt), ("0:55".into(), None));
}
