//! Tests of the scene's markers and of scoring.

use std::sync::Arc;

use super::*;

/// Creates a position in which one Black stone can capture White without touching it.
fn create_atari_app() -> App {
    create_lineless_app(&[(3.1, 4.5), (4.5, 3.1), (5.9, 4.5)], &[(4.5, 4.5)])
}

fn find_capturing_markers(app: &App) -> Vec<Point> {
    app.find_markers(|marker| matches!(marker, MarkerKind::Capturing { .. }))
}

#[test]
fn static_layer_is_built_once_per_position() {
    let mut app = create_atari_app();
    let static_layer = app.get_scene().static_layer;
    app.move_pointer(1.0, 1.0).move_pointer(4.5, 4.5).advance_time(1000).run_action(Action::ZoomIn);
    assert!(Arc::ptr_eq(&static_layer, &app.get_scene().static_layer));
}

#[test]
fn idle_app_keeps_version_and_has_no_deadline() {
    let mut app = create_app_after_moves(GO_RULES, KO_MOVES);
    let version = app.advance_time(60_000).version();
    assert_eq!((app.advance_time(60_000).version(), app.get_next_deadline()), (version, None));
}

#[test]
fn atari_is_marked_and_pointer_snaps_to_capturing_move() {
    let mut app = create_atari_app();
    assert_eq!(
        (app.find_markers_of_kind(MarkerKind::Atari), find_capturing_markers(&app)),
        (vec![create_point(4.5, 4.5)], vec![])
    );
    let position = find_capturing_markers(app.click_at(4.5, 4.5))[0];
    assert_eq!(app.move_pointer(position.x + 0.1, position.y + 0.05).get_preview_position(), position);
    assert_eq!(
        (app.find_markers_of_kind(MarkerKind::PendingCapture), app.get_callout_text()),
        (vec![create_point(4.5, 4.5)], "Captures 1".into())
    );
    app.click_at(position.x + 0.1, position.y + 0.05);
    let expected_events = [FeedbackEvent::StonePlaced];
    assert_eq!(
        (app.take_feedback_events(), app.build_status().sides.black.piece_count_text.unwrap()),
        (expected_events.into(), "1 prisoner".into())
    );
}

#[test]
fn hover_highlights_liberties_then_shows_capture_count() {
    let mut app = create_app_after_moves(GO_RULES, "A1 J9 A2");
    app.dispatch_action(Action::Toggle(Overlay::LifeAndDeath));
    assert_eq!(
        (
            app.move_pointer(0.5, 0.5).find_markers_of_kind(MarkerKind::Highlighted).len(),
            app.find_markers_of_kind(MarkerKind::Liberty).len()
        ),
        (2, 3)
    );
    assert_eq!(app.get_callout_text(), "");
    assert_eq!(app.advance_time(500).get_callout_text(), "3 unanswered stones would capture it");
    assert_eq!(find_capturing_markers(&app).len(), 3);
    assert_eq!(
        create_lineless_app(&[(4.5, 4.5)], &[]).move_pointer(4.5, 4.5).get_scene().dynamic_layer.liberty_arcs.len(),
        1
    );
}

#[test]
fn new_stone_is_not_hovered_until_pointer_reenters() {
    let mut app = create_lineless_app(&[], &[]);
    assert_eq!(
        app.click_at(4.5, 4.5).move_pointer(4.6, 4.5).advance_time(1000).get_scene().dynamic_layer,
        Default::default()
    );
    for shift in [true, false] {
        app.handle_gesture(Gesture::Modifiers { shift, ctrl: false });
    }
    app.handle_gesture(Gesture::Leave);
    assert_eq!(app.move_pointer(4.6, 4.5).get_scene().dynamic_layer, Default::default());
    assert_eq!(
        app.move_pointer(6.0, 6.0).move_pointer(4.6, 4.5).find_markers_of_kind(MarkerKind::Highlighted),
        [create_point(4.5, 4.5)]
    );
}

#[test]
fn preview_reports_ko_and_suicide_unless_disabled() {
    for rules in [Rules::Lineless, GO_RULES] {
        assert_eq!(create_app_after_moves(rules, "A2 J9 B1").move_pointer(0.5, 0.5).get_callout_text(), "Suicide");
        let mut app = create_app_after_moves(rules, KO_MOVES);
        assert_eq!(app.move_pointer(4.5, 4.5).get_callout_text(), "Ko: play elsewhere first");
        assert!(
            !app.run_action(Action::Toggle(Overlay::MoveEffects)).get_scene().dynamic_layer.preview.unwrap().is_illegal
        );
        assert!(app.click_at(4.5, 4.5).get_callout_text().contains("ko"));
    }
}

#[test]
fn self_capture_requires_one_confirmation() {
    let mut app = create_lineless_app(&[(4.5, 4.5)], &[(3.1, 4.5), (4.5, 3.1), (5.9, 4.5)]);
    assert_eq!(app.move_pointer(4.5, 5.9).find_markers_of_kind(MarkerKind::Endangered), [create_point(4.5, 4.5)]);
    assert!(app.click_at(4.5, 5.9).build_status().question.unwrap().text.contains("1 stone of your own"));
    assert_eq!(app.press_key(Key::Escape).get_move_count(), 0);
    app.click_at(4.5, 5.9).press_key(Key::Char('y'));
    assert_eq!(
        (app.get_move_count(), app.build_status().sides.white.piece_count_text.unwrap()),
        (1, "1 prisoner".into())
    );
}

#[test]
fn two_eyes_are_marked_on_plane_and_grid() {
    for rules in [Rules::Lineless, GO_RULES] {
        let app = create_app_after_moves(rules, "A2 A8 B2 B8 B1 C8 C2 D8 D2 E8 D1");
        // The sixth stone has the last-move marker instead.
        assert_eq!(
            (app.find_markers_of_kind(MarkerKind::Safe).len(), app.find_markers_of_kind(MarkerKind::Eye).len()),
            (5, 2)
        );
    }
}

#[test]
fn disabling_all_overlays_removes_all_markers() {
    let mut app = create_app_after_moves(Rules::Lineless, &format!("{KO_MOVES} 1.5,1.5 7,7 2.55,1.5"));
    let preferences = app.get_preferences().clone();
    app.set_preferences(Preferences { overlays: Overlays::from_predicate(|_| true), ..preferences.clone() });
    let static_layer = app.get_scene().static_layer;
    assert!(static_layer.show_blocked_area && static_layer.show_lattice && !static_layer.territory.is_empty());
    assert_eq!(app.find_markers_of_kind(MarkerKind::ExactHole), [create_point(4.5, 4.5)]);
    assert_eq!(app.find_markers(|marker| matches!(marker, MarkerKind::NearMiss { .. })).len(), 1);
    assert!(
        static_layer.stones.iter().any(|stone| stone.position == create_point(5.5, 4.5) && stone.number == Some(9))
    );
    app.set_preferences(Preferences { overlays: Overlays::from_predicate(|_| false), ..preferences });
    let scene = app.move_pointer(5.5, 4.5).advance_time(1000).get_scene();
    assert!(
        scene.static_layer.markers.is_empty()
            && scene.static_layer.territory.is_empty()
            && scene.dynamic_layer == Default::default()
    );
}

#[test]
fn territory_overlay_shows_score_and_hovered_move_gain() {
    let mut app = create_lineless_app(&[(2.5, 4.5)], &[(6.5, 4.5)]);
    assert_eq!(app.build_status().score, None);
    assert_eq!(app.press_key(Key::Char('v')).build_status().score.unwrap(), "W+7");
    assert_eq!(app.move_pointer(4.5, 4.5).get_callout_text(), "+18.0");
    assert_eq!(app.click_at(4.5, 4.5).build_status().score.unwrap(), "B+11");
}

#[test]
fn drag_marks_crossed_groups_dead_and_both_sides_accept() {
    let mut app = create_app_after_moves(Rules::Lineless, "B5 D2 B6 F2 B7 H2 pass pass");
    assert_eq!(app.drag_pointer(PointerButton::Left, &[(2.0, 1.5), (8.5, 1.5)]).build_status().score.unwrap(), "B+74");
    assert_eq!(app.click_at(7.5, 1.5).get_context().get_dead_stones().len(), 2);
    assert_eq!(
        app.click_at(7.5, 1.5).run_action(Action::AcceptCount).get_action_state(Action::AcceptCount).label,
        "White accepts"
    );
    let result_text = app.run_action(Action::AcceptCount).build_status().result_text.unwrap();
    assert_eq!(result_text.result, "Black wins by 74");
    assert_eq!(result_text.detail, "Black has 81; White has 0, and 7 komi. Thank you for the game.");
    assert!(app.run_action(Action::Rematch).get_displayed_stones().is_empty());
}

#[test]
fn score_estimate_is_private_and_cleared_with_tool() {
    let mut app = create_app_after_moves(Rules::Lineless, "B5 D2");
    let record = app.get_displayed_game().record().clone();
    assert_eq!(app.press_key(Key::Char('d')).click_at(3.5, 1.5).build_status().score.unwrap(), "B+74");
    assert_eq!(app.get_displayed_game().record(), &record);
    assert!(app.press_key(Key::Escape).get_scene().static_layer.stones.iter().all(|stone| !stone.is_dead));
}

#[test]
fn forced_pass_shows_notice_and_keeps_last_move_marker() {
    let app = create_app_after_moves(Rules::Othello, "d3 c3 b3 b2 f5 a3 a1 c1");
    assert_eq!(app.get_last_notice(), "Black has no move, and passes");
    assert_eq!(
        (app.build_status().sides.white.piece_count_text.unwrap(), app.find_markers_of_kind(MarkerKind::LastMove)),
        ("4 discs".into(), vec![create_point(2.5, 7.5)])
    );
}

#[test]
fn forbidden_points_and_winning_row_are_marked() {
    assert_eq!(create_app_after_moves(Rules::Pente, "A1").find_markers_of_kind(MarkerKind::Forbidden).len(), 24);
    let gomoku = crate::rules::GameKind::Gomoku.get_default_rules();
    assert_eq!(
        create_app_after_moves(gomoku, "A1 A2 B1 B2 C1 C2 D1 D2 E1").find_markers_of_kind(MarkerKind::Winning).len(),
        5
    );
}
