//! Tests of live analysis, the score graph, game review, retries and user problems.

use super::*;
use crate::game::LocalEdit;
use crate::record::{MistakeAnnotation, MistakeConsequence, NodeId, PositionEvaluation};
use crate::rules::GomokuRules;
use crate::session::ScoreUnit;
use crate::storage::DataDirectory;

const GOMOKU_RULES: Rules = Rules::Gomoku(GomokuRules::Freestyle);
/// White's last stone ignores a four, and Black makes five.
const BLUNDER_MOVES: &str = "C5 B5 D5 D8 E5 E8 F5 J1 G5";
const BLUNDER_NODE: NodeId = NodeId(8);

fn is_candidate(marker: &MarkerKind) -> bool {
    matches!(marker, MarkerKind::Candidate { .. })
}

fn get_review_verdict(app: &App) -> String {
    app.build_status().review.assessment.unwrap_or_default()
}

/// Plays `BLUNDER_MOVES`, polls the graph as a panel does until the review finishes, and moves to `BLUNDER_NODE`.
fn play_and_review_blunder(mut app: App) -> App {
    for text in BLUNDER_MOVES.split(' ') {
        app.submit_typed_move(text);
    }
    app.wait_until(|app| app.build_graph().len() == 11);
    assert!(app.list_mistakes().iter().any(|mistake| mistake.node == BLUNDER_NODE), "{:?}", app.build_graph());
    app.go_to_node(BLUNDER_NODE);
    app
}

fn create_gomoku_app(data_directory: &DataDirectory) -> App {
    let game = Game::new(GameSettings { size: 9, ..GameSettings::new(GOMOKU_RULES) }).unwrap();
    App::new(
        Session::new(
            game,
            SessionOptions { data_directory: Some(data_directory.clone()), ..SessionOptions::default() },
        ),
        Frontend::Window,
    )
}

#[test]
fn analysis_tracks_cursor_shows_hovered_line_and_stops_when_disabled() {
    for (rules, moves) in
        [(Rules::Lineless, "3.2,3.1 6.4,6.2"), (GO_RULES, "C3 G7"), (Rules::Othello, "f5 d6"), (GOMOKU_RULES, "E5 E6")]
    {
        let mut app = create_app_after_moves(rules, moves);
        app.press_key(Key::Left).press_key(Key::Char('s')).wait_until(|app| !app.find_markers(is_candidate).is_empty());
        let best_position = *app.find_markers(is_candidate).last().unwrap();
        let status = app.build_status().analysis.unwrap();
        assert_eq!((status.moves[0].value.as_str(), status.lead.is_empty()), ("best", rules == GOMOKU_RULES));
        assert_eq!(status.moves.iter().filter(|row| row.move_name == "played").count(), 1, "{rules:?}");
        assert_eq!(
            app.get_scene().static_layer.analysis.ownership.is_some(),
            rules.get_description().is_go,
            "{rules:?}"
        );
        app.move_pointer(best_position.x + 0.2, best_position.y);
        assert_eq!(app.find_markers_of_kind(MarkerKind::Proposed { colour: White, number: Some(1) }), [best_position]);
        assert!(
            app.find_markers(is_candidate).is_empty()
                && app.click_at(best_position.x + 0.2, best_position.y).get_displayed_stones().contains(&best_position)
        );
        assert!(
            app.press_key(Key::Char('s')).build_status().analysis.is_none() && !app.session.analysis.is_analysing()
        );
    }
}

#[test]
fn graph_is_computed_lazily_and_unfinished_game_has_no_mistakes() {
    let mut app = create_app_after_moves(GOMOKU_RULES, "C5 B5 D5 D8 E5 E8 F5 J1");
    assert_eq!(app.advance_time(1000).get_next_deadline(), None);
    app.wait_until(|app| app.build_graph().len() == 9);
    assert!(app.build_graph()[8].black_lead > 45.0 && app.list_mistakes().is_empty());
}

#[test]
fn losses_are_shown_on_latest_stones_except_during_play() {
    let is_loss = |marker: &MarkerKind| matches!(marker, MarkerKind::Loss(_));
    let mut app = create_app_after_moves(GOMOKU_RULES, "C5 B5 D5 D8 E5 E8 F5");
    app.wait_until(|app| app.build_graph().len() == 8);
    assert_eq!((app.find_markers(is_loss), app.build_status().review.loss), (vec![], None));
    let expected = [(4.5, 7.5), (4.5, 4.5), (3.5, 7.5), (3.5, 4.5)].map(|(x, y)| create_point(x, y));
    assert_eq!(app.press_key(Key::Left).find_markers(is_loss), expected);
    assert!(app.build_status().review.loss.is_some());
}

#[test]
fn graph_and_analysis_show_the_deepest_evaluation() {
    let get_visit_count =
        |app: &App| app.session.game().record()[NodeId(2)].get_annotations().evaluation.unwrap().visit_count;
    for stored_visit_count in [0, u32::MAX] {
        let mut app = create_app_after_moves(Rules::Lineless, "3.2,3.1 6.4,6.2");
        let stored = PositionEvaluation { lead: 77.0, win_rate: 0.9, visit_count: stored_visit_count, best_move: None };
        app.update_session(|session| session.apply_local_edit(LocalEdit::Evaluation(NodeId(2), stored))).unwrap();
        app.press_key(Key::Char('s')).wait_until(|app| !app.find_markers(is_candidate).is_empty());
        let graph_lead = app.build_graph().last().unwrap().black_lead;
        assert_eq!(app.build_status().analysis.unwrap().lead, ScoreUnit::Points.format_lead(graph_lead));
        assert_eq!(graph_lead == 77.0, stored_visit_count == u32::MAX);
        assert!(get_visit_count(&app) > 0);
    }
}

#[test]
fn finished_game_is_reviewed_and_mistakes_are_saved_separately() {
    let directory = tempfile::tempdir().unwrap();
    let data_directory = DataDirectory::new(directory.path());
    let app = play_and_review_blunder(create_gomoku_app(&data_directory));
    assert_eq!(app.list_mistakes().iter().find(|mistake| mistake.colour == White).unwrap().title, "8. J1");
    assert!(get_review_verdict(&app).starts_with("This cost White about"), "{}", get_review_verdict(&app));
    assert_eq!((app.build_status().review.comment, app.get_scene().static_layer.marks.len()), (String::new(), 0));
    let mut reopened = create_app(Game::from_record(
        crate::storage::load_first_game(&data_directory.list_recent_games()[0].path).unwrap(),
    ));
    assert_eq!((reopened.build_graph(), reopened.list_mistakes()), (app.build_graph(), app.list_mistakes()));
    assert_eq!(reopened.advance_time(50).build_status().review.progress, None);
    let worst_mistake = app.list_mistakes()[0].clone();
    assert!(
        get_review_verdict(&reopened).starts_with(&format!("The gravest mistake was move {}.", worst_mistake.index))
    );
    assert_eq!(reopened.run_action(Action::NextMistake).build_status().review.node, worst_mistake.node);
}

#[test]
fn better_move_is_displayed_and_retry_is_evaluated() {
    let mut app = play_and_review_blunder(create_app_after_moves(GOMOKU_RULES, ""));
    let record = app.get_displayed_game().record().clone();
    assert_eq!(app.find_markers_of_kind(MarkerKind::Mistake), [create_point(8.5, 0.5)]);
    assert_eq!(
        (app.run_action(Action::ShowBetter).build_status().review.index, app.find_markers(is_candidate)),
        (7, vec![create_point(6.5, 4.5)])
    );
    assert!(app.run_action(Action::RetryMistake).find_markers(is_candidate).is_empty());
    app.click_at(8.5, 8.5).wait_until(|app| get_review_verdict(app).contains("Black answers at G5"));
    app.run_action(Action::RetryMistake)
        .click_at(6.5, 4.5)
        .wait_until(|app| get_review_verdict(app).starts_with("Right"));
    assert_eq!(
        (app.press_key(Key::Escape).build_status().review.node, app.get_displayed_game().record()),
        (BLUNDER_NODE, &record)
    );
}

#[test]
fn user_problem_persists_across_restart_and_is_solvable() {
    let directory = tempfile::tempdir().unwrap();
    let data_directory = DataDirectory::new(directory.path());
    let mut first_app = play_and_review_blunder(create_gomoku_app(&data_directory));
    assert!(
        first_app
            .run_action(Action::MakeProblem)
            .run_action(Action::MakeProblem)
            .get_last_notice()
            .contains("problem 1")
    );
    let mut restarted_app = App::new(
        Session::new(
            Game::default(),
            SessionOptions { data_directory: Some(data_directory), ..SessionOptions::default() },
        ),
        Frontend::Window,
    );
    assert_eq!(
        (
            restarted_app.run_action(Action::UserProblem).get_displayed_stones().len(),
            restarted_app.build_status().to_move
        ),
        (7, Some(White))
    );
    assert_eq!(restarted_app.count_user_problems(), (0, 1));
    restarted_app.click_at(6.5, 4.5).wait_until(|app| app.count_user_problems() == (1, 1));
}

#[test]
fn review_reports_stones_lost_by_mistake() {
    // Each side has five stones with one liberty, so the side to move can capture the opponent's group.
    let game = create_app_after_moves(GO_RULES, "A2 A1 B2 B1 C2 C1 D2 D1 E2 E1 G1 A3 G2 B3 G3 C3 H5 D3 G7 E3 J9")
        .get_displayed_game()
        .clone();
    let mut app = App::new(
        Session::new(game, SessionOptions { seed: Some(1), visit_limit: Some(32), ..SessionOptions::default() }),
        Frontend::Window,
    );
    app.run_action(Action::FindMistakes).wait_until(|app| app.build_status().review.progress.is_none());
    let Some(MistakeAnnotation { explanation: Some(explanation), .. }) =
        app.get_displayed_game().record()[NodeId(21)].get_annotations().mistake.clone()
    else {
        panic!("node 21 has no explanation; mistakes: {:?}", app.list_mistakes())
    };
    assert!(
        explanation.stone_count == 5
            && matches!(explanation.consequence, MistakeConsequence::MissedCapture | MistakeConsequence::LeftInAtari),
        "{explanation:?}"
    );
    assert!(get_review_verdict(&app).contains("5 stones at"), "{}", get_review_verdict(&app));
}
