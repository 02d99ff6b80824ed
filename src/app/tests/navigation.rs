//! Tests of navigation, variations, annotations and scratch lines.

use super::*;
use crate::record::{Mark, MarkSymbol};

#[test]
fn navigation_moves_cursor_without_changing_game() {
    let mut app = create_app_after_moves(GO_RULES, KO_MOVES);
    assert_eq!(app.press_key(Key::Left).press_key(Key::Left).build_status().review.move_text, "7. Black A9");
    assert!(app.press_key(Key::Home).get_displayed_stones().is_empty());
    for _ in 0..5 {
        app.handle_gesture(Gesture::Wheel { position: create_point(1.0, 1.0), notches: -0.5 });
    }
    assert_eq!((app.build_status().review.index, app.get_move_count()), (2, 9));
    assert!(app.press_key(Key::Escape).build_status().review.is_at_head);
}

#[test]
fn seek_matches_sequential_replay() {
    let mut app = create_app_after_moves(GO_RULES, "");
    let mut rng = fastrand::Rng::with_seed(9);
    while app.get_move_count() < 300 {
        let choice = rng.choice(app.get_context().board.list_legal_points(app.get_context().state.to_move));
        match choice {
            Some(point) => _ = app.click_at(point.x, point.y),
            None => app.dispatch_action(Action::Pass),
        }
        assert_eq!(app.get_context().state.phase, GamePhase::Playing);
    }
    let expected_stones: Vec<_> =
        iter_frames(app.get_displayed_game()).map(|scene| scene.static_layer.stones.clone()).collect();
    for index in [0, 300, 20, 280, 150, 299] {
        app.go_to_index(index);
        assert_eq!(app.get_scene().static_layer.stones, expected_stones[index]);
    }
}

#[test]
fn move_at_earlier_node_adds_variation() {
    let mut app = create_app_after_moves(GO_RULES, "A1 B2 C3");
    app.go_to_index(1);
    app.click_at(7.5, 7.5);
    assert_eq!((app.get_displayed_game().record().node_count(), app.get_tree().row_count), (5, 2));
    assert_eq!(app.press_key(Key::Up).build_status().review.move_text, "2. White B2");
    assert_eq!(app.press_key(Key::Left).find_markers(|marker| matches!(marker, MarkerKind::Variation(_))).len(), 2);
    app.press_key(Key::Right).press_key(Key::Down).run_action(Action::Promote);
    assert_eq!(app.get_displayed_game().record().find_main_line_end(), app.build_status().review.node);
}

#[test]
fn illegal_move_in_review_keeps_head() {
    let mut app = create_app_after_moves(GO_RULES, "A2 J9 B1 J8 C3");
    app.go_to_index(3);
    assert_eq!((app.click_at(0.5, 0.5).get_move_count(), app.build_status().review.index), (5, 3));
}

#[test]
fn delete_prompts_and_moves_cursor_to_parent() {
    let mut app = create_app_after_moves(GO_RULES, "A1 B2 C3 D4");
    app.go_to_index(2);
    assert!(app.press_key(Key::Delete).build_status().question.unwrap().text.contains("the 2 after it"));
    app.answer_prompt(PromptAnswer::Yes);
    assert_eq!((app.get_displayed_game().record().node_count(), app.build_status().review.index), (2, 1));
}

#[test]
fn undone_moves_remain_in_line() {
    let mut app = create_app_after_moves(GO_RULES, "A1 B2 C3");
    let review = app.run_action(Action::Undo).run_action(Action::Undo).build_status().review;
    assert_eq!((review.index, review.line_length, review.is_at_head), (1, 4, true));
    assert_eq!(app.run_action(Action::Redo).get_displayed_stones().len(), 2);
}

#[test]
fn annotations_apply_to_displayed_node() {
    let mut app = create_app_after_moves(GO_RULES, "A1 B2");
    app.press_key(Key::Left).set_comment("Too low.");
    app.run_action(Action::Tool(Tool::Mark(MarkTool::Letter))).click_at(3.4, 3.4).click_at(5.5, 5.5).click_at(3.5, 3.5);
    app.run_action(Action::Tool(Tool::Mark(MarkTool::Triangle))).click_at(0.5, 0.5);
    let annotations = app.get_displayed_game().record()[app.build_status().review.node].get_annotations();
    let expected_marks =
        [(create_point(5.5, 5.5), MarkSymbol::Label("B".into())), (create_point(0.5, 0.5), MarkSymbol::Triangle)];
    assert_eq!(
        (&*annotations.comment, &annotations.marks[..]),
        ("Too low.", &expected_marks.map(|(position, symbol)| Mark { at: position, symbol })[..])
    );
    assert!(app.press_key(Key::Right).get_scene().static_layer.marks.is_empty());
}

#[test]
fn scratch_line_enforces_rules_numbers_moves_and_preserves_game() {
    let mut app = create_app_after_moves(Rules::Lineless, &format!("{KO_MOVES} J1"));
    let record = app.get_displayed_game().record().clone();
    assert!(app.press_key(Key::Left).press_key(Key::Char('t')).click_at(4.5, 4.5).get_callout_text().contains("ko"));
    app.click_at(1.5, 1.5).click_at(7.5, 7.5).drag_pointer(PointerButton::Right, &[(1.5, 6.5)]);
    let numbers: Vec<_> = app.get_scene().static_layer.stones.iter().filter_map(|stone| stone.number).collect();
    assert_eq!((numbers, app.build_status().is_private), (vec![1, 2], true));
    assert_eq!(
        (app.press_key(Key::Char('t')).build_status().review.index, app.get_displayed_game().record()),
        (9, &record)
    );
}

#[test]
fn scratch_line_starts_from_end_of_finished_game() {
    let mut app = create_app_after_moves(GO_RULES, "A1 B2");
    assert_eq!(
        app.run_action(Action::Resign).press_key(Key::Enter).build_status().headline,
        "White wins by resignation"
    );
    assert_eq!(app.run_action(Action::TryLine).click_at(4.5, 4.5).get_displayed_stones().len(), 3);
}

#[test]
fn animation_frames_span_root_to_head() {
    let app = create_app_after_moves(GO_RULES, "A2 A1 B1");
    let stone_counts: Vec<_> =
        iter_frames(app.get_displayed_game()).map(|scene| scene.static_layer.stones.len()).collect();
    assert_eq!(stone_counts, [0, 1, 2, 2]);
}

#[test]
fn move_in_finished_game_adds_variation_and_keeps_result() {
    let mut app = create_app_after_moves(GO_RULES, "E5 C3 G7");
    app.run_action(Action::Resign).press_key(Key::Enter);
    let end_node = app.build_status().review.node;
    let result = app.get_displayed_game().record().get_sgf_result();
    assert_eq!(app.build_status().activity, Activity::Review);
    app.go_to_index(1);
    app.submit_typed_move("D4");
    assert_eq!(
        (app.build_status().headline.as_str(), app.build_status().next_actions[0]),
        ("A variation: Black to play", Action::Cancel)
    );
    assert!(result.is_some() && app.get_displayed_game().record().get_sgf_result() == result);
    app.run_action(Action::Cancel);
    assert_eq!((app.build_status().review.node, app.build_status().phase), (end_node, GamePhase::Over));
}

#[test]
fn score_breakdown_matches_rule_set() {
    for (rules, expected_text) in [
        (GoRules::Chinese, "Territory 79 0, Stones 2 0, Komi  7.5, Total 81 7.5"),
        (GoRules::Japanese, "Territory 79 0, Prisoners 1 0, Komi  6.5, Total 80 6.5"),
    ] {
        let app = create_app_after_moves(Rules::Go(rules), "A2 A1 B1 pass pass");
        let format_part = |part: ScoreColumn| format!("{} {} {}", part.name, part.points.black, part.points.white);
        let formatted_parts: Vec<_> = app.build_status().score_columns.unwrap().into_iter().map(format_part).collect();
        assert_eq!(formatted_parts.join(", "), expected_text);
    }
}
