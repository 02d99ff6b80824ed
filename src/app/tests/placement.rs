//! Tests of hit testing, anchors, snapping, the keyboard cursor, ghosts and the free board.

use std::assert_matches;

use super::*;
use crate::plane::is_touching;

#[test]
fn click_plays_previewed_position() {
    let mut app = create_lineless_app(&[], &[]);
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let (x, y) = (rng.f64() * 10.0 - 0.5, rng.f64() * 10.0 - 0.5);
        app.handle_gesture(Gesture::Modifiers { shift: false, ctrl: rng.u8(..4) == 0 });
        let preview = app.move_pointer(x, y).get_scene().dynamic_layer.preview.filter(|preview| !preview.is_illegal);
        let move_count = app.get_move_count();
        app.click_at(x, y).answer_prompt(PromptAnswer::Yes);
        assert_eq!(app.get_move_count(), move_count + usize::from(preview.is_some()));
        assert!(preview.is_none_or(|preview| app.get_displayed_stones().contains(&preview.position)));
    }
    assert!(app.get_move_count() > 40);
}

#[test]
fn snap_closes_small_gap_unless_ctrl_is_pressed() {
    let mut app = create_lineless_app(&[(4.5, 4.5)], &[]);
    assert_eq!(app.move_pointer(5.6, 4.5).get_preview_position(), create_point(5.5, 4.5));
    assert_eq!(
        (app.get_scene().dynamic_layer.links.len(), app.find_markers_of_kind(MarkerKind::Contact)),
        (1, vec![create_point(5.0, 4.5)])
    );
    app.handle_gesture(Gesture::Modifiers { shift: false, ctrl: true });
    assert_eq!(app.get_preview_position(), create_point(5.6, 4.5));
    assert_eq!(
        (
            app.get_scene().dynamic_layer.links.len(),
            app.find_markers(|marker| matches!(marker, MarkerKind::NearMiss { .. })).len()
        ),
        (0, 1)
    );
}

#[test]
fn click_on_stone_reports_overlap_without_life_overlay() {
    let mut app = create_lineless_app(&[(4.5, 4.5)], &[]);
    app.dispatch_action(Action::Toggle(Overlay::LifeAndDeath));
    assert!(app.click_at(4.6, 4.5).get_callout_text().contains("overlap"));
    assert_eq!(
        (app.get_move_count(), app.take_feedback_events()),
        (0, vec![FeedbackEvent::MoveRejected(create_point(4.5, 4.5))])
    );
    assert!(!app.advance_time(20_000).get_callout_text().contains("overlap"));
}

#[test]
fn placement_prompts_for_anchors_and_touches_them() {
    let mut app = create_lineless_app(&[(3.5, 4.5)], &[(5.0, 4.5)]);
    assert_eq!(app.press_key(Key::Char('3')).build_status().prompt.unwrap(), "Pick a stone");
    assert_eq!(app.click_at(7.0, 7.0).get_callout_text(), "Pick a stone");
    assert_eq!(app.click_at(3.5, 4.5).build_status().prompt.unwrap(), "Pick a second stone");
    let played_move = app.click_at(5.0, 4.5).click_at(4.0, 8.0).find_markers_of_kind(MarkerKind::LastMove)[0];
    assert!(
        is_touching(played_move, create_point(3.5, 4.5))
            && is_touching(played_move, create_point(5.0, 4.5))
            && played_move.y > 4.5
    );
    assert!(app.press_key(Key::Escape).get_action_state(Action::PlacementMode(PlacementMode::Alone)).selected);
}

#[test]
fn two_edge_anchors_place_stone_in_corner() {
    let mut app = create_lineless_app(&[], &[]);
    app.press_key(Key::Char('5')).click_at(1.0, 4.0).click_at(4.0, 8.0).click_at(5.0, 5.0);
    assert_eq!(app.get_displayed_stones(), [create_point(0.5, 8.5)]);
}

#[test]
fn shift_click_selects_anchor_and_obstacle_changes_placement() {
    let mut app = create_lineless_app(&[(4.5, 4.5)], &[(6.0, 4.5)]);
    app.handle_gesture(Gesture::Modifiers { shift: true, ctrl: false });
    app.click_at(4.5, 4.5).handle_gesture(Gesture::Modifiers { shift: false, ctrl: false });
    assert!(app.get_action_state(Action::PlacementMode(PlacementMode::Stone)).selected);
    assert_eq!(app.move_pointer(4.5, 8.0).get_preview_position(), create_point(4.5, 5.5));
    assert_eq!(app.move_pointer(8.0, 4.6).build_status().prompt.unwrap(), "Something is in the way, so: two stones");
}

#[test]
fn tab_cycles_tangent_points_and_click_plays_preview() {
    let mut app = create_lineless_app(&[(3.5, 4.5), (5.0, 4.5)], &[]);
    let first = app.move_pointer(4.25, 4.7).press_key(Key::Tab).get_preview_position();
    let second = app.press_key(Key::Tab).get_preview_position();
    assert!(
        first != second
            && [first, second].iter().all(|&position| is_touching(position, create_point(3.5, 4.5))
                || is_touching(position, create_point(5.0, 4.5)))
    );
    assert_eq!(app.click_at(4.26, 4.7).find_markers_of_kind(MarkerKind::LastMove), [second]);
}

#[test]
fn keyboard_cursor_step_depends_on_surface() {
    let keys = [Key::Char('c'), Key::Left, Key::Left, Key::Up, Key::Enter];
    let played_move = [create_app_after_moves(GO_RULES, ""), create_lineless_app(&[], &[])].map(|mut app| {
        for key in keys {
            app.press_key(key);
        }
        app.get_displayed_stones()
    });
    assert_eq!(played_move, [[create_point(2.5, 5.5)], [create_point(4.0, 4.75)]]);
}

#[test]
fn typed_move_is_exact_and_invalid_text_is_reported() {
    let mut app = create_app_after_moves(Rules::Lineless, "4.5,4.5 5.55,4.5 what");
    assert_eq!(app.get_displayed_stones(), [create_point(4.5, 4.5), create_point(5.55, 4.5)]);
    assert!(app.get_last_notice().contains("not a vertex"));
    app.submit_typed_move("1e300,2");
    assert!(app.get_callout_text().contains("off the board"));
}

#[test]
fn invalid_pointer_coordinates_are_ignored() {
    let mut app = create_lineless_app(&[], &[]);
    app.click_at(f64::NAN, 1.0).click_at(1e300, -1e300).drag_pointer(PointerButton::Right, &[(-3.0, 2.0)]);
    app.handle_gesture(Gesture::Wheel { position: create_point(1.0, 1.0), notches: f64::NAN });
    assert_eq!((app.get_move_count(), app.get_ghosts().len()), (0, 0));
}

#[test]
fn right_click_toggles_ghost_without_changing_turn() {
    let mut app = create_lineless_app(&[], &[]);
    assert_eq!(app.drag_pointer(PointerButton::Right, &[(2.0, 2.0)]).get_ghosts(), [create_point(2.0, 2.0)]);
    assert_eq!(
        (app.move_pointer(2.3, 2.1).get_preview_position(), app.build_status().to_move),
        (create_point(2.0, 2.0), Some(Black))
    );
    assert!(app.drag_pointer(PointerButton::Right, &[(2.1, 2.0), (2.12, 2.0)]).get_ghosts().is_empty());
}

#[test]
fn dragged_ghost_avoids_overlapping_stone() {
    let mut app = create_lineless_app(&[(4.5, 4.5)], &[]);
    app.drag_pointer(PointerButton::Right, &[(2.5, 4.7)])
        .drag_pointer(PointerButton::Right, &[(2.5, 4.7), (3.5, 4.7), (4.5, 4.7)]);
    assert_matches!(app.get_ghosts(), [ghost] if is_touching(*ghost, create_point(4.5, 4.5)) && ghost.y > 4.7);
}

#[test]
fn ghost_tools_support_plane_and_grid() {
    for (rules, expected_text) in [(Rules::Lineless, "Room for at least 2 stones"), (GO_RULES, "Room for 2 stones")] {
        let mut app = create_app_after_moves(rules, "A2 H8 B2 H7 C1");
        assert_eq!(app.move_pointer(0.5, 0.5).press_key(Key::Char('f')).get_callout_text(), expected_text);
        assert_eq!(app.run_action(Action::GhostsOnLiberties).get_ghosts().len(), 3);
        assert!(app.run_action(Action::ClearGhosts).get_ghosts().is_empty());
    }
}

#[test]
fn edit_tool_prompts_for_free_board_and_play_resumes() {
    let mut app = create_app_after_moves(Rules::Lineless, "D4 F6 D5");
    app.run_action(Action::Tool(Tool::Remove)).answer_prompt(PromptAnswer::Yes);
    assert_eq!(app.click_at(3.5, 3.5).get_displayed_stones(), [create_point(5.5, 5.5)]);
    app.run_action(Action::Tool(Tool::Stone(White)))
        .click_at(1.5, 1.5)
        .click_at(7.5, 1.5)
        .run_action(Action::Continue(White));
    let status = app.build_status();
    assert_eq!((status.phase, status.to_move, app.get_displayed_stones().len()), (GamePhase::Playing, Some(White), 3));
    assert!(app.get_action_state(Action::Tool(Tool::Play)).selected);
}

#[test]
fn invalid_free_board_marks_stones_without_liberties() {
    let mut app = create_app_after_moves(Rules::Lineless, "");
    app.dispatch_action(Action::EditBoard);
    for text in ["A2", "A1", "B1"] {
        app.submit_typed_move(text);
    }
    assert_eq!(
        app.run_action(Action::Continue(Black)).find_markers_of_kind(MarkerKind::Endangered),
        [create_point(0.5, 0.5)]
    );
    assert_eq!(app.build_status().phase, GamePhase::Free);
}

#[test]
fn middle_drag_pans_and_ctrl_wheel_zooms() {
    let mut app = create_lineless_app(&[], &[]);
    app.handle_gesture(Gesture::Modifiers { shift: false, ctrl: true });
    app.handle_gesture(Gesture::Wheel { position: create_point(4.5, 4.5), notches: 5.0 });
    app.drag_pointer(PointerButton::Middle, &[(4.5, 4.5), (5.5, 4.5)]);
    assert!(app.get_camera().zoom() > 3.0 && app.get_camera().get_centre() == create_point(3.5, 4.5));
    assert_eq!(app.press_key(Key::Char('0')).get_camera().zoom(), 1.0);
}

#[test]
fn random_menu_actions_preserve_invariants() {
    let mut rng = fastrand::Rng::with_seed(5);
    for kind in crate::rules::GameKind::ALL {
        let mut app = create_app_after_moves(kind.get_default_rules(), "");
        let search_actions = [Action::Hint, Action::Analyse, Action::FindMistakes, Action::PlayComputer];
        for _ in 0..600 {
            let mut actions: Vec<_> = app.build_menus().into_iter().flat_map(|menu| menu.actions).collect();
            actions.extend([
                Action::Cancel,
                Action::NextTangentPoint,
                Action::Anchor,
                Action::Click,
                Action::LeaveLesson,
            ]);
            let path = [(); 2].map(|()| (rng.f64() * 9.0, rng.f64() * 9.0));
            match rng.choice(actions).filter(|action| !search_actions.contains(action) && rng.bool()) {
                Some(action) => app.dispatch_action(action),
                None => {
                    _ = app
                        .drag_pointer(if rng.u8(..5) == 0 { PointerButton::Right } else { PointerButton::Left }, &path)
                }
            }
            app.answer_prompt(PromptAnswer::Yes);
            let review = app.advance_time(100).build_status().review;
            assert_eq!(app.get_tree().get_cell(review.node).map(|coordinates| coordinates.0), Some(review.index));
            let ghost_count = app.find_markers(|marker| matches!(marker, MarkerKind::ColouredGhost(_))).len();
            let stone_count = app.get_context().hypothetical_board.list_stones().len();
            assert_eq!(app.get_displayed_stones().len() + ghost_count, stone_count);
            assert!(app.build_graph().iter().all(|point| point.black_lead.is_finite()));
        }
    }
}

#[test]
fn right_click_outside_board_keeps_nearest_ghost() {
    let mut app = create_app_after_moves(GO_RULES, "");
    app.drag_pointer(PointerButton::Right, &[(0.5, 4.5)]).drag_pointer(PointerButton::Right, &[(-3.0, 4.5)]);
    assert_eq!(app.get_ghosts(), [create_point(0.5, 4.5)]);
}

#[test]
fn ghost_request_on_stone_does_not_apply_selected_tool() {
    let mut app = create_app_after_moves(GO_RULES, "E5 pass pass");
    assert!(app.drag_pointer(PointerButton::Right, &[(4.5, 4.5)]).get_context().get_dead_stones().is_empty());
    app.run_action(Action::Tool(Tool::Remove)).answer_prompt(PromptAnswer::Yes);
    assert_eq!(app.move_pointer(4.5, 4.5).press_key(Key::Char('g')).get_displayed_stones(), [create_point(4.5, 4.5)]);
}

#[test]
fn snap_prefers_connection_to_edge() {
    let mut app = create_lineless_app(&[(2.5, 1.55)], &[]);
    assert!(app.move_pointer(2.5, 0.45).get_preview_position().is_within(1e-9, create_point(2.5, 0.55)));
    let mut app = create_lineless_app(&[], &[(2.5, 1.55)]);
    assert_eq!(app.move_pointer(2.5, 0.45).get_preview_position(), create_point(2.5, 0.5));
}

#[test]
fn snap_prefers_connection_to_opposing_stone() {
    let mut app = create_lineless_app(&[(3.4, 4.5)], &[(5.5, 4.5)]);
    assert!(is_touching(app.move_pointer(4.52, 4.5).get_preview_position(), create_point(3.4, 4.5)));
}

#[test]
fn jump_snaps_to_joinable_distance_and_shows_possible_link() {
    let first = create_point(4.5, 4.495);
    let mut app = create_lineless_app(&[(first.x, first.y)], &[]);
    let list_link_ends =
        |app: &mut App| app.get_scene().dynamic_layer.possible_links.iter().map(|link| link.to).collect::<Vec<_>>();
    assert_eq!(list_link_ends(app.move_pointer(4.5, 6.8)), []);
    assert_eq!(app.move_pointer(4.5, 6.4).get_preview_position(), create_point(4.5, 6.4));
    assert_eq!(list_link_ends(app.move_pointer(4.53, 6.6)), [first]);
    app.click_at(4.53, 6.6).click_at(0.5, 0.5).click_at(4.55, 5.45);
    assert_eq!(app.get_context().board.find_group(first).len(), 3);
}

#[test]
fn blocked_jump_is_not_snapped_and_shows_no_possible_link() {
    let mut app = create_lineless_app(&[(4.5, 4.5)], &[(5.2, 5.3)]);
    assert_eq!(app.move_pointer(4.5, 6.6).get_preview_position(), create_point(4.5, 6.6));
    assert_eq!(app.get_scene().dynamic_layer.possible_links, []);
}

#[test]
fn gap_too_wide_to_bridge_is_reported() {
    let mut app = create_lineless_app(&[(4.5, 4.495), (4.5, 6.501)], &[]);
    assert_eq!(app.move_pointer(4.5, 5.5).get_callout_text(), "Leaves a gap");
}

#[test]
fn tight_hole_is_reported_once_pointer_rests() {
    let mut app = create_lineless_app(&[(3.55, 4.5), (4.5, 3.55)], &[(5.45, 4.5), (4.5, 5.45), (1.0, 7.0), (2.5, 7.0)]);
    assert_eq!(app.move_pointer(4.5, 4.5).get_callout_text(), "");
    for ((x, y), is_reported) in [((4.5, 4.5), true), ((1.75, 7.0), true), ((6.0, 4.5), false), ((0.02, 0.02), false)] {
        let text = app.move_pointer(x, y).advance_time(1).advance_time(500).get_callout_text();
        assert_eq!(text == "A stone does not fit here", is_reported, "{x},{y}: {text}");
    }
}

#[test]
fn snap_pulls_near_miss_onto_capture() {
    // One stone on the diagonal captures the corner stone from at most 1.41 away.
    let mut app = create_lineless_app(&[], &[(0.5, 0.5)]);
    assert_eq!(app.move_pointer(1.55, 1.55).get_callout_text(), "Captures 1");
    assert_eq!(app.move_pointer(1.8, 1.8).get_callout_text(), "");
}
