//! Tests of the overlay presets, and of how few markers and questions the board shows.

use super::tactics_queries::STRAIGHT_THREE_MOVES;
use super::*;
use crate::bot::BotLevel;
use crate::session::Seat;

#[test]
fn presets_start_at_hints_and_keep_unrelated_overlays() {
    assert_eq!(Preferences::default().overlays.find_preset(), Some(OverlayPreset::Hints));
    let mut app = create_app_after_moves(GO_RULES, "A2 J9 B2 H8 B1 J1 J8");
    app.run_action(Action::Toggle(Overlay::Numbers));
    for (preset, atari_count, eye_count) in
        [(OverlayPreset::NoHelp, 0, 0), (OverlayPreset::Hints, 2, 0), (OverlayPreset::Everything, 2, 1)]
    {
        assert!(app.run_action(Action::Preset(preset)).get_action_state(Action::Preset(preset)).selected);
        assert_eq!(app.find_markers_of_kind(MarkerKind::Atari).len(), atari_count, "{preset:?}");
        assert_eq!(app.find_markers_of_kind(MarkerKind::Eye).len(), eye_count, "{preset:?}");
        assert!(app.get_preferences().overlays.is_enabled(Overlay::Numbers));
    }
    assert_eq!(app.run_action(Action::Toggle(Overlay::Eyes)).get_preferences().overlays.find_preset(), None);
}

#[test]
fn verdict_against_bot_needs_click() {
    let mut app = create_app_after_moves(GO_RULES, STRAIGHT_THREE_MOVES);
    app.update_session(|session| session.set_seat(Black, Seat::Bot(BotLevel::Greedy)));
    assert!(app.move_pointer(1.5, 1.5).advance_time(1000).get_context().active_query.is_none());
    assert_eq!(app.click_at(1.5, 1.5).wait_for_verdict(), "Unsettled");
}

#[test]
fn markers_of_different_kinds_never_overlap() {
    for rules in [Rules::Lineless, GO_RULES] {
        for moves in [STRAIGHT_THREE_MOVES, KO_MOVES, "A2 A8 B2 B8 B1 C8 C2 D8 D2 E8 D1"] {
            let mut app = create_app_after_moves(rules, moves);
            if moves == STRAIGHT_THREE_MOVES {
                app.click_at(1.5, 1.5).wait_for_verdict();
            }
            app.run_action(Action::ShowCapture);
            for position in Point::iter_lattice(6) {
                let scene = app.move_pointer(position.x, position.y).advance_time(200).get_scene();
                let markers = scene.static_layer.markers.iter().chain(&scene.dynamic_layer.markers);
                let markers: Vec<_> = markers.filter(|marker| marker.kind != MarkerKind::Contact).collect();
                for (first, second) in
                    markers.iter().flat_map(|first| markers.iter().map(move |second| (first, second)))
                {
                    let is_allowed = std::mem::discriminant(&first.kind) == std::mem::discriminant(&second.kind)
                        || [&first.kind, &second.kind]
                            .iter()
                            .all(|kind| matches!(kind, MarkerKind::LastMove | MarkerKind::Atari));
                    assert!(is_allowed || !first.position.is_within(0.45, second.position), "{first:?} and {second:?}");
                }
            }
        }
    }
}

#[test]
fn click_on_group_in_atari_shows_only_its_capture() {
    let mut app = create_app_after_moves(GO_RULES, "A2 A1 J8 J9");
    let find_captures = |app: &mut App| {
        app.move_pointer(4.5, 4.5).find_markers(|marker| matches!(marker, MarkerKind::Capturing { .. }))
    };
    assert!(app.click_at(0.5, 0.5).advance_time(1000).get_context().active_query.is_none());
    assert_eq!(find_captures(&mut app), [create_point(1.5, 0.5)]);
    assert_eq!(find_captures(app.click_at(8.5, 8.5)), [create_point(7.5, 8.5)]);
    assert_eq!(find_captures(app.click_at(8.5, 8.5)), []);
}

#[test]
fn pinned_verdict_ends_with_game() {
    for actions in [&[Action::Pass, Action::Pass][..], &[Action::Resign]] {
        let mut app = create_app_after_moves(GO_RULES, STRAIGHT_THREE_MOVES);
        app.click_at(1.5, 1.5).move_pointer(6.5, 6.5).wait_for_verdict();
        for &action in actions {
            app.dispatch_action(action);
        }
        app.answer_prompt(PromptAnswer::Yes);
        assert_eq!(app.build_status().query_summary, None, "{actions:?}");
    }
}

#[test]
fn candidate_line_is_stepped_through_as_numbered_stones() {
    let mut app = create_app_after_moves(Rules::Othello, "f5");
    app.run_action(Action::Analyse)
        .wait_until(|app| app.get_context().marks.candidates.first().is_some_and(|best| best.line.len() > 1));
    let record = app.get_displayed_game().record().clone();
    let line = app.get_context().marks.candidates[0].clone();
    let first_stone = app.run_action(Action::LineForward).find_numbered_stone(1);
    assert_eq!(first_stone, line.get_position().map(|position| Stone::new(White, position)));
    assert_eq!(app.run_action(Action::LineForward).get_displayed_stones().len(), 7);
    assert_eq!(app.find_markers(|marker| matches!(marker, MarkerKind::Candidate { .. })), []);
    assert_eq!(app.press_key(Key::Escape).get_displayed_stones().len(), 5);
    assert_eq!(app.get_displayed_game().record().head(), record.head());
}

#[test]
fn empty_board_is_edited_without_question_and_clearing_is_one_undo_step() {
    let mut app = create_app_after_moves(Rules::Lineless, "");
    assert_eq!(app.run_action(Action::Tool(Tool::Stone(White))).build_status().question, None);
    assert_eq!(app.click_at(2.0, 2.0).click_at(5.0, 5.0).run_action(Action::ClearBoard).get_displayed_stones(), []);
    assert_eq!(app.run_action(Action::Undo).get_displayed_stones().len(), 2);
}

#[test]
fn clearing_game_in_progress_needs_confirmation() {
    let mut app = create_app_after_moves(Rules::Lineless, "C3 E5");
    assert_eq!(app.run_action(Action::ClearBoard).get_displayed_stones().len(), 2);
    assert_eq!(app.press_key(Key::Enter).get_displayed_stones(), []);
}
