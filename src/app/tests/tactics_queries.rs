//! Tests of tactical queries, coloured ghosts, and the move preview.

use std::assert_matches;
use std::cell::OnceCell;

use super::*;
use crate::plane::is_touching;
use crate::rules::Move;

/// Moves that give Black a straight three on the lower edge, surrounded by White, with White to move.
pub(super) const STRAIGHT_THREE_MOVES: &str = "A2 A3 B2 B3 C2 C3 D2 D3 D1 E2 J9 E1 H9";
const VITAL_POINT: (f64, f64) = (1.5, 0.5);

impl App {
    /// Waits until the tactical query finishes, and returns its headline.
    pub(super) fn wait_for_verdict(&mut self) -> String {
        self.wait_until(|app| app.build_status().query_summary.is_some_and(|query_summary| !query_summary.is_running));
        self.build_status().query_summary.unwrap().headline
    }

    fn find_vital_markers(&self) -> Vec<Point> {
        self.find_markers(|marker| matches!(marker, MarkerKind::Vital { .. }))
    }

    fn place_coloured_ghost(&mut self, colour: Colour, (x, y): (f64, f64)) -> &mut Self {
        self.run_action(Action::Tool(Tool::ColouredGhost(colour))).click_at(x, y).run_action(Action::Tool(Tool::Play))
    }

    fn hover_and_get_callout(&mut self, x: f64, y: f64) -> String {
        self.move_pointer(x, y).advance_time(200).get_callout_text()
    }
}

#[test]
fn hover_shows_verdict_and_vital_point_until_pointer_leaves() {
    let mut app = create_app_after_moves(GO_RULES, STRAIGHT_THREE_MOVES);
    assert_eq!(app.move_pointer(1.5, 1.5).build_status().query_summary, None);
    assert_eq!(
        (app.wait_for_verdict(), app.find_vital_markers()),
        ("Unsettled".into(), vec![create_point(VITAL_POINT.0, VITAL_POINT.1)])
    );
    assert!(app.get_callout_text().starts_with("Unsettled ("));
    assert!(app.move_pointer(1.5, 0.5).build_status().query_summary.unwrap().detail.contains("White kills"));
    assert_eq!(app.build_status().prompt.unwrap(), "White kills with a stone on the green mark; > shows how");
    assert_eq!((app.move_pointer(6.5, 6.5).build_status().query_summary, app.find_vital_markers()), (None, vec![]));
}

#[test]
fn lone_opening_stone_gets_no_verdict() {
    for rules in [Rules::Lineless, GO_RULES] {
        let mut app = create_app_after_moves(rules, "E5");
        app.move_pointer(4.5, 4.5).wait_until(|app| {
            assert_eq!(app.build_status().query_summary, None);
            app.get_context().active_query.is_some_and(|query| !query.is_running())
        });
        assert_eq!(app.advance_time(200).get_callout_text(), "");
        app.click_at(4.5, 4.5).wait_until(|app| {
            let summary = app.build_status().query_summary.unwrap();
            assert_ne!(summary.headline, "Alive");
            !summary.is_running
        });
    }
}

#[test]
fn displayed_estimate_never_changes() {
    // As the search deepens, its estimate for the stone at 4.1, 1.85 goes from an escape through a ko to a capture.
    let black = [
        (3.4999999999999996, 3.496458704693999),
        (3.4999999999999996, 4.496458704694),
        (3.3504198234716878, 2.507709105053241),
        (3.4999999999999996, 5.496458704694),
        (4.885910573111985, 2.4738218105779857),
        (2.5035836525513115, 5.411874648649052),
    ];
    let white = [
        (4.104032532038399, 1.85039039583621),
        (2.5340741864333447, 4.237639612110791),
        (2.578264333565352, 1.8722754740519327),
        (2.5340741864333443, 3.237639612110791),
        (5.034878995258842, 1.4849798569761594),
        (1.5340741864333618, 4.237639427185059),
    ];
    let mut app = create_sized_lineless_app(7, &black, &white);
    let estimate = OnceCell::new();
    let is_finished = |app: &App| {
        let callout_text = app.get_callout_text();
        if callout_text.contains("estimated") || estimate.get().is_some() {
            assert_eq!(estimate.get_or_init(|| callout_text.clone()), &callout_text);
        }
        app.get_context().active_query.is_some_and(|query| !query.is_running())
    };
    app.move_pointer(4.1, 1.85).wait_until(is_finished);
    assert_eq!(estimate.get(), None);
    app.click_at(4.1, 1.85).wait_until(is_finished);
    assert_ne!(app.get_callout_text(), "");
}

#[test]
fn click_pins_query_and_updates_it_after_ghosts_and_moves() {
    let mut app = create_app_after_moves(GO_RULES, STRAIGHT_THREE_MOVES);
    assert_eq!(app.click_at(1.5, 1.5).move_pointer(6.5, 6.5).wait_for_verdict(), "Unsettled");
    assert_eq!(app.place_coloured_ghost(Black, VITAL_POINT).wait_for_verdict(), "Alive");
    assert_eq!((app.find_markers_of_kind(MarkerKind::Eye).len(), app.get_move_count()), (2, 13));
    assert_eq!(app.run_action(Action::ClearGhosts).click_at(VITAL_POINT.0, VITAL_POINT.1).wait_for_verdict(), "Dead");
    assert_eq!(app.press_key(Key::Escape).build_status().query_summary, None);
    assert_eq!(app.click_at(1.5, 1.5).click_at(2.5, 1.5).build_status().query_summary, None);
}

#[test]
fn stepping_query_line_for_either_side_preserves_record() {
    let mut app = create_app_after_moves(GO_RULES, STRAIGHT_THREE_MOVES);
    let record = app.get_displayed_game().record().clone();
    let find_first_move = |app: &App| app.find_numbered_stone(1).map(|stone| (stone.colour, stone.at));
    app.click_at(1.5, 1.5).wait_for_verdict();
    assert_eq!(
        find_first_move(app.press_key(Key::Char('>'))),
        Some((White, create_point(VITAL_POINT.0, VITAL_POINT.1)))
    );
    assert_eq!(app.click_at(6.5, 6.5).get_displayed_game().record(), &record);
    assert_eq!(
        find_first_move(app.press_key(Key::Char('!')).press_key(Key::Char('>'))),
        Some((Black, create_point(VITAL_POINT.0, VITAL_POINT.1)))
    );
    assert_eq!(find_first_move(app.press_key(Key::Char('<'))), None);
}

#[test]
fn pointer_snaps_to_vital_area_on_plane() {
    let mut app = create_app_after_moves(Rules::Lineless, STRAIGHT_THREE_MOVES);
    assert_eq!(app.click_at(1.5, 1.5).wait_for_verdict(), "Unsettled");
    let vital_positions = app.find_vital_markers();
    assert!(
        vital_positions.contains(
            &app.move_pointer(vital_positions[0].x + 0.01, vital_positions[0].y + 0.1).get_preview_position()
        )
    );
}

#[test]
fn connection_query_finds_connecting_move() {
    let mut app = create_app_after_moves(GO_RULES, "D5 E6 F5 E4");
    app.run_action(Action::Tool(Tool::Query(QueryKind::Join))).click_at(3.5, 4.5);
    assert_eq!(app.click_at(4.5, 5.5).get_callout_text(), "Pick another group of the same colour");
    app.click_at(5.5, 4.5).wait_for_verdict();
    assert_eq!(app.find_vital_markers()[0], create_point(4.5, 4.5));
    assert!(app.build_status().query_summary.unwrap().detail.contains("Black connects"));
}

#[test]
fn coloured_ghost_breaks_ladder() {
    let mut app = create_app_after_moves(GO_RULES, "C4 D4 D3 J1 E3 A9");
    app.move_pointer(3.5, 3.5).dispatch_action(Action::Tool(Tool::Query(QueryKind::Ladder)));
    assert_eq!(app.wait_for_verdict(), "The ladder works for Black");
    assert_eq!(app.place_coloured_ghost(White, (6.5, 6.5)).wait_for_verdict(), "No ladder works");
}

#[test]
fn overlays_update_during_coloured_ghost_drag() {
    let mut app = create_lineless_app(&[(4.5, 4.5)], &[]);
    app.place_coloured_ghost(Black, (2.0, 4.5))
        .handle_gesture(Gesture::Press(PointerButton::Right, create_point(2.0, 4.5)));
    assert_eq!(app.move_pointer(3.0, 4.5).get_scene().static_layer.links.len(), 0);
    assert_eq!(
        (
            app.move_pointer(3.9, 4.5).get_scene().static_layer.links.len(),
            app.find_markers_of_kind(MarkerKind::Highlighted).len()
        ),
        (1, 2)
    );
    app.handle_gesture(Gesture::Release(PointerButton::Right, create_point(3.9, 4.5)));
    let saved_ghosts = app.get_displayed_game().record().compute_coloured_ghosts(Record::ROOT);
    assert_matches!(saved_ghosts[..], [ghost] if is_touching(ghost.at, create_point(4.5, 4.5)) && app.get_displayed_stones().len() == 1);
}

#[test]
fn coloured_ghost_marks_blocked_ghosts_and_captures() {
    let mut app = create_lineless_app(&[(3.1, 4.5), (4.5, 3.1), (5.9, 4.5)], &[(4.5, 4.5)]);
    app.drag_pointer(PointerButton::Right, &[(1.0, 7.0)])
        .drag_pointer(PointerButton::Right, &[(2.4, 7.0)])
        .press_key(Key::Char('8'));
    assert_eq!(app.move_pointer(1.7, 7.0).get_callout_text(), "Spoils 2 ghosts");
    assert_eq!(
        (app.click_at(1.7, 7.0).find_markers_of_kind(MarkerKind::BlockedGhost).len(), app.get_ghosts().len()),
        (2, 2)
    );
    assert_eq!(
        app.place_coloured_ghost(Black, (4.5, 5.9)).find_markers_of_kind(MarkerKind::CapturedByGhost(White)),
        [create_point(4.5, 4.5)]
    );
}

#[test]
fn saving_ghosts_or_scratch_line_adds_variation_and_keeps_head() {
    let mut app = create_app_after_moves(GO_RULES, "A1 B2");
    let head = app.get_displayed_game().record().head();
    app.place_coloured_ghost(White, (4.5, 4.5)).place_coloured_ghost(White, (5.5, 4.5)).press_key(Key::Char('9'));
    assert_eq!(
        (app.build_status().review.move_text, app.get_context().marks.coloured_ghosts.len()),
        ("4. White F5".into(), 0)
    );
    app.press_key(Key::Escape)
        .run_action(Action::TryLine)
        .run_action(Action::Tool(Tool::Stone(Black)))
        .click_at(2.5, 6.5)
        .click_at(3.5, 6.5);
    let status = app.run_action(Action::KeepVariation).build_status();
    assert_eq!((status.review.move_text, status.is_private), ("4. Black D7".into(), false));
    assert_eq!(
        (app.get_displayed_game().record().head(), app.get_displayed_game().record()[head].children().len()),
        (head, 2)
    );
}

#[test]
fn saving_scratch_line_keeps_its_comments_and_marks() {
    let mut app = create_app_after_moves(GO_RULES, "A1 B2 C3");
    app.set_comment("Recorded");
    app.press_key(Key::Left).run_action(Action::TryLine).set_comment("At the base");
    for (text, comment) in [("C3", "Repeated"), ("D4", "Side branch")] {
        app.submit_typed_move(text);
        app.set_comment(comment);
    }
    app.press_key(Key::Left).submit_typed_move("E5");
    app.set_comment("Kept");
    app.run_action(Action::Tool(Tool::Mark(MarkTool::Triangle))).click_at(4.5, 4.5).run_action(Action::KeepVariation);

    let record = app.session.game().record();
    let comments: Vec<_> =
        record.iter_subtree(Record::ROOT).map(|node| record[node].get_annotations().comment.as_str()).collect();
    assert_eq!(comments, ["", "", "At the base", "Recorded\n\nRepeated", "Kept", "Side branch"]);
    let status = app.build_status();
    assert_eq!((status.is_private, status.review.comment.as_str()), (false, "Kept"));
    assert_eq!(app.get_scene().static_layer.marks.len(), 1);
}

#[test]
fn ghost_commands_apply_to_hovered_group() {
    for rules in [Rules::Lineless, GO_RULES] {
        for action in [Action::GhostsOnLiberties, Action::FillWithGhosts] {
            let mut app = create_app_after_moves(rules, STRAIGHT_THREE_MOVES);
            let ghosts = app.move_pointer(1.5, 1.5).run_action(action).get_ghosts();
            assert!(
                ghosts.len() >= 2 && ghosts.iter().all(|ghost| ghost.y < 1.0 && ghost.x < 3.0),
                "{action:?}: {ghosts:?}"
            );
        }
    }
}

#[test]
fn free_board_drag_is_single_undo_step() {
    let mut app = create_lineless_app(&[(4.5, 4.5)], &[]);
    app.run_action(Action::EditBoard).drag_pointer(PointerButton::Left, &[(4.5, 4.5), (4.0, 4.5), (4.25, 4.5)]);
    assert_eq!((app.get_displayed_stones(), app.build_status().to_move), (vec![create_point(4.25, 4.5)], Some(Black)));
    assert_eq!(app.run_action(Action::Undo).get_displayed_stones(), [create_point(4.5, 4.5)]);
}

#[test]
fn preview_describes_move_effects() {
    assert_eq!(create_app_after_moves(GO_RULES, "A1 A3 J9 B1 H9 J1").hover_and_get_callout(0.5, 1.5), "Still in atari");
    assert_eq!(create_app_after_moves(GO_RULES, "J9 B1").hover_and_get_callout(0.5, 0.5), "Self-atari: 1 stone");
    assert_eq!(create_app_after_moves(GO_RULES, "J9 A1").hover_and_get_callout(0.5, 1.5), "Atari");
    assert_eq!(create_app_after_moves(GO_RULES, "A1 B1").hover_and_get_callout(0.5, 1.5), "Escapes atari");
    for rules in [Rules::Lineless, GO_RULES] {
        assert_eq!(
            create_app_after_moves(rules, &format!("{STRAIGHT_THREE_MOVES} G5"))
                .hover_and_get_callout(VITAL_POINT.0, VITAL_POINT.1),
            "Two eyes"
        );
        assert_eq!(create_app_after_moves(rules, "D5 E6 F5 E4").hover_and_get_callout(4.5, 4.5), "Connects, cuts");
    }
}

#[test]
fn snap_is_skipped_when_it_would_prevent_capture() {
    let mut app = create_lineless_app(&[], &[]);
    app.start_problem(get_problems().iter().position(|problem| problem.id == "Bent three").unwrap());
    let board = app.get_context().board.clone();
    let count_captures =
        |position| board.judge(Black, Move::Place(position)).map_or(0, |effect| effect.count_prisoners().black);
    let targets =
        (0..400).map(|index| create_point(0.5 + 0.02 * f64::from(index % 20), 4.5 - 0.02 * f64::from(index / 20)));
    let capturing_targets: Vec<_> = targets.filter(|&target| count_captures(target) == 5).collect();
    let snap_position = |target| board.as_lineless().unwrap().snap_position(target, &Default::default()).unwrap();
    assert!(capturing_targets.iter().any(|&target| count_captures(snap_position(target)) == 0));
    assert!(
        capturing_targets
            .iter()
            .all(|target| count_captures(app.move_pointer(target.x, target.y).get_preview_position()) == 5)
    );
}

#[test]
fn two_stone_placement_reports_unreachable_anchor() {
    let mut app = create_lineless_app(&[(3.5, 4.5), (5.0, 4.5)], &[(4.25, 5.6), (4.25, 3.4)]);
    assert_eq!(
        app.press_key(Key::Char('3')).click_at(3.5, 4.5).click_at(5.0, 4.5).move_pointer(3.0, 5.5).get_callout_text(),
        "Cannot touch both stones"
    );
}

#[test]
fn unconfirmed_stone_can_be_nudged_and_repositioned() {
    let mut app = create_lineless_app(&[], &[]);
    app.run_action(Action::ConfirmStones)
        .click_at(2.0, 2.0)
        .click_at(4.0, 4.0)
        .press_key(Key::Right)
        .press_key(Key::Up);
    assert_eq!((app.get_preview_position(), app.get_move_count()), (create_point(4.05, 4.05), 0));
    assert_eq!(app.press_key(Key::Enter).get_displayed_stones(), [create_point(4.05, 4.05)]);
    app.click_at(7.0, 7.0).press_key(Key::Escape).click_at(1.0, 1.0).click_at(1.1, 1.0);
    assert_eq!(
        (app.get_move_count(), app.find_markers_of_kind(MarkerKind::LastMove)),
        (2, vec![create_point(1.0, 1.0)])
    );
}

#[test]
fn eye_is_marked_before_group_is_safe() {
    let app = create_app_after_moves(GO_RULES, "A2 J9 B2 H9 B1");
    assert_eq!(
        (app.find_markers_of_kind(MarkerKind::Eye), app.find_markers_of_kind(MarkerKind::Safe)),
        (vec![create_point(0.5, 0.5)], vec![])
    );
}

#[test]
fn shared_eye_has_one_marker() {
    let wall = [(0.5, 2.0), (1.5, 2.0), (2.5, 2.0), (3.46, 1.72), (4.06, 0.92)];
    let app = create_lineless_app(&[&wall[..], &[(2.0, 0.5)]].concat(), &[]);
    assert_eq!(
        (app.find_markers_of_kind(MarkerKind::Safe).len(), app.find_markers_of_kind(MarkerKind::Eye).len()),
        (6, 2)
    );
}

#[test]
fn estimate_and_scoring_propose_dead_stones() {
    let move_list = "A2 A1 B2 F6 C2 G6 D2 H6 E2 J6 E1 E6 C1 E7 pass E8 pass E9";
    for actions in [vec![Action::Tool(Tool::Dead)], vec![Action::Pass, Action::Pass]] {
        let mut app = create_app_after_moves(GO_RULES, move_list);
        for action in actions {
            app.dispatch_action(action);
        }
        app.wait_until(|app| !app.board_state.is_searching_dead_stones());
        assert_eq!(app.get_context().get_dead_stones(), [create_point(0.5, 0.5)]);
    }
}
