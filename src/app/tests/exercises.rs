//! Tests of the lessons and the problems.

use std::assert_matches;

use super::*;
use crate::app::lessons::exercise::Goal;
use crate::app::lessons::explanation::explain_solution;
use crate::app::lessons::generated_problems::load_generated_problems;
use crate::app::lessons::opponent;
use crate::plane::deduplicate_points;
use crate::rules::{Board, Move};

/// Runs `check` on every lesson, every starter problem, and the first problem of each other theme.
fn check_sampled_exercises(check: impl Fn(&mut App, &Exercise)) {
    let is_sampled = |exercise: &Exercise| exercise.theme == ProblemTheme::Starters || exercise.title.ends_with(" 1");
    for (index, exercise) in
        get_lessons().iter().chain(get_problems()).enumerate().filter(|(_, exercise)| is_sampled(exercise))
    {
        let mut app = create_app_after_moves(GO_RULES, "A1");
        app.start_lesson(index);
        check(&mut app, exercise);
    }
}

fn try_place_stone(board: &Board, colour: Colour, position: Point) -> Option<Board> {
    let mut next_board = board.clone();
    next_board.apply(&board.judge(colour, Move::Place(position)).ok()?);
    Some(next_board)
}

/// Returns legal positions for Black, sampled from a 5 x 5 grid around `centre`.
fn find_legal_positions_near(board: &Board, centre: Point) -> Vec<Point> {
    let targets = (0..25).map(|sample_index| {
        centre.translate(f64::from(sample_index % 5) * 0.7 - 1.4, f64::from(sample_index / 5) * 0.7 - 1.4)
    });
    let positions = targets.filter_map(|target| board.as_lineless()?.resolve_placement(target, &[]).ok());
    deduplicate_points(
        positions.filter(|&position| try_place_stone(board, Black, position).is_some()),
        0.3,
        board.size(),
    )
}

fn create_lesson_app(title: &str) -> App {
    let mut app = create_lineless_app(&[], &[]);
    app.start_lesson(get_lessons().iter().position(|lesson| lesson.title == title).unwrap());
    app
}

fn get_lesson_text(app: &App) -> String {
    let lesson = app.build_status().lesson.unwrap();
    lesson.failure_text.unwrap_or(lesson.text)
}

#[test]
fn problems_are_sorted_valid_and_have_unique_ids() {
    assert!(
        get_problems().len() >= 200 && get_problems().is_sorted_by_key(|problem| (problem.theme, problem.difficulty))
    );
    let mut ids = std::collections::BTreeSet::new();
    for exercise in get_lessons().iter().chain(get_problems()) {
        let game = exercise.create_game();
        assert!(game.record().validate().is_ok() && ids.insert(&exercise.id), "{}", exercise.title);
        assert!(!exercise.goal.is_reached(game.record(), game.head()), "{}", exercise.title);
    }
}

#[test]
fn generated_problems_accept_solution_and_refute_pass_and_near_miss() {
    let exercises = get_problems().iter().filter(|problem| problem.theme != ProblemTheme::Starters);
    for (exercise, problem) in exercises.zip(load_generated_problems()) {
        let board = exercise.create_game().get_board().clone();
        assert!(opponent::find_best_reply(exercise, &board).is_refutation, "{} needs no move", exercise.title);
        let is_refuted = |(x, y)| {
            opponent::find_best_reply(exercise, &try_place_stone(&board, Black, create_point(x, y)).unwrap())
                .is_refutation
        };
        assert!(!is_refuted(problem.solution) && is_refuted(problem.near_miss), "{}", exercise.title);
    }
}

#[test]
fn every_theme_has_ten_problems_of_each_grade() {
    for theme in &ProblemTheme::ALL[1..] {
        for grade in 1..=3 {
            let problems =
                get_problems().iter().filter(|problem| (problem.theme, problem.difficulty) == (*theme, grade));
            assert!(problems.count() >= 10, "{theme:?}, grade {grade}");
        }
    }
}

/// The ID is the one that version 0.1.0 stored for its problem "Cut 3", whose solution saves two stones from atari.
#[test]
fn explanation_describes_effect_of_solution() {
    let exercise = get_problems().iter().find(|problem| problem.id == "Cut 4.4115,2.8957 5+5").unwrap();
    let solution = exercise.iter_solution().next().unwrap();
    let board = try_place_stone(exercise.create_game().get_board(), Black, solution).unwrap();
    let text = explain_solution(exercise, &[Move::Place(solution)], &board);
    assert!(text.starts_with("Your stone saved 2 stones from atari"), "{text}");
    assert!(text.ends_with("White can no longer connect the marked groups."), "{text}");
}

#[test]
fn hinted_moves_solve_every_exercise_kind() {
    check_sampled_exercises(|app, exercise| {
        if exercise.max_stone_count != Some(0) {
            app.dispatch_action(Action::ClearGhosts);
        }
        if matches!(exercise.goal, Goal::Pass) {
            app.dispatch_action(Action::Pass);
        }
        for _ in 0..12 {
            if !app.is_solved(exercise) {
                let hint =
                    app.run_action(Action::ShowSolution).find_markers_of_kind(MarkerKind::Advised { value: None });
                assert_eq!(hint.len(), 1, "{}", exercise.title);
                app.click_at(hint[0].x, hint[0].y).advance_time(1000);
            }
        }
        assert!(app.is_solved(exercise), "{}: {}", exercise.title, get_lesson_text(app));
    });
}

#[test]
fn solver_judged_starters_accept_solution_and_refute_near_miss() {
    let is_solver_judged =
        |problem: &&Exercise| problem.theme == ProblemTheme::Starters && problem.max_stone_count.is_none();
    for exercise in get_problems().iter().filter(is_solver_judged) {
        let initial_board = exercise.create_game().get_board().clone();
        let first_move = exercise.iter_solution().next().unwrap();
        let mut near_miss_boards = find_legal_positions_near(&initial_board, first_move)
            .into_iter()
            .filter_map(|position| try_place_stone(&initial_board, Black, position));
        assert!(
            near_miss_boards.any(|board| opponent::find_best_reply(exercise, &board).is_refutation),
            "{}",
            exercise.title
        );
        assert!(
            !opponent::find_best_reply(exercise, &try_place_stone(&initial_board, Black, first_move).unwrap())
                .is_refutation,
            "{}",
            exercise.title
        );
    }
}

#[test]
fn move_limited_starters_fail_after_near_miss() {
    for (index, exercise) in get_problems().iter().enumerate().filter(|(_, problem)| problem.max_stone_count.is_some())
    {
        let initial_board = exercise.create_game().get_board().clone();
        let first_move = exercise.iter_solution().next().unwrap();
        let fails = |near_miss: Point| {
            let mut app = create_lineless_app(&[], &[]);
            app.start_problem(index);
            for stone in [near_miss].into_iter().chain(exercise.iter_solution().skip(1)) {
                app.submit_typed_move(&stone.to_string());
                app.advance_time(1000);
            }
            !app.is_solved(exercise)
        };
        assert!(find_legal_positions_near(&initial_board, first_move).into_iter().any(fails), "{}", exercise.title);
    }
}

#[test]
fn wrong_move_is_refuted_and_can_be_undone() {
    let (index, problem) =
        load_generated_problems().into_iter().enumerate().find(|(_, it)| it.theme == ProblemTheme::Kill).unwrap();
    let mut app = create_lineless_app(&[], &[]);
    app.start_problem(20 + index);
    let stone_count = app.get_displayed_stones().len();
    app.click_at(problem.near_miss.0, problem.near_miss.1).advance_time(1000);
    assert!(
        get_lesson_text(&app).contains("White") && get_lesson_text(&app).ends_with("try again."),
        "{}",
        get_lesson_text(&app)
    );
    app.run_action(Action::Undo);
    assert_eq!(
        (app.get_displayed_stones().len(), get_lesson_text(&app).as_str()),
        (stone_count, ProblemTheme::Kill.get_task())
    );
}

#[test]
fn refutation_is_stepped_through_as_numbered_stones() {
    let mut app = create_lineless_app(&[], &[]);
    let kill_problems =
        load_generated_problems().into_iter().enumerate().filter(|(_, it)| it.theme == ProblemTheme::Kill);
    for (index, problem) in kill_problems {
        app.start_problem(20 + index);
        if app.click_at(problem.near_miss.0, problem.near_miss.1).advance_time(1000).build_status().line.is_some() {
            break;
        }
    }
    let refutation = app.board_state.get_attempt().unwrap().refutation().to_vec();
    let record = app.get_displayed_game().record().clone();
    assert_eq!(app.find_numbered_stone(1), Some(Stone::new(White, refutation[0])));
    assert_eq!(app.run_action(Action::LineForward).find_numbered_stone(2), Some(Stone::new(Black, refutation[1])));
    assert_eq!(app.run_action(Action::LineBack).find_numbered_stone(2), None);
    assert!(!app.get_action_state(Action::LineBack).enabled && app.get_displayed_game().record() == &record);
}

#[test]
fn passing_fails_exercises_and_leaving_restores_game() {
    check_sampled_exercises(|app, exercise| {
        if exercise.max_stone_count.is_none_or(|stone_count| stone_count < 3) && !matches!(exercise.goal, Goal::Pass) {
            for _ in 0..2 {
                app.run_action(Action::Pass).advance_time(1000);
            }
            assert!(get_lesson_text(app).contains("try again"), "{}", exercise.title);
        }
        assert_eq!(app.run_action(Action::LeaveLesson).get_displayed_stones(), [create_point(0.5, 0.5)]);
    });
}

#[test]
fn lesson_accepts_any_move_that_meets_goal() {
    let mut app = create_lesson_app("Touch and connect");
    assert!(get_lesson_text(app.click_at(1.0, 1.0).advance_time(1000)).starts_with("They are still apart"));
    assert!(get_lesson_text(app.run_action(Action::Undo).click_at(2.7, 1.9)).starts_with("Solved"));
    assert_eq!(
        app.run_action(Action::NextLesson).build_status().lesson.unwrap().progress,
        "Lesson 2 of 12, 1 stone to play"
    );
}

#[test]
fn exceeding_move_limit_fails_lesson() {
    let mut app = create_lesson_app("Touch and connect");
    app.click_at(1.0, 1.0).advance_time(1000);
    let connecting_move = opponent::find_hint(&get_lessons()[0].goal, app.get_context().board).unwrap();
    app.click_at(connecting_move.x, connecting_move.y);
    assert!(app.board_state.get_attempt().unwrap().exercise.goal.is_satisfied_by(app.get_context().board));
    assert!(get_lesson_text(&app).starts_with("That is more moves"));
}

#[test]
fn last_lesson_offers_pass_and_then_starts_game() {
    let mut app = create_lesson_app("When to pass");
    assert_eq!(app.build_status().next_actions[0], Action::Pass);
    assert_eq!(
        app.run_action(Action::Pass).build_status().next_actions[..2],
        [Action::PlayComputer, Action::NextLesson]
    );
    let status = app.run_action(Action::PlayComputer).build_status();
    assert_eq!((status.lesson, status.sides.white.seat.as_str()), (None, "Pebble (1 of 11)"));
    assert_eq!(app.get_displayed_game().get_settings().format_title(), "Lineless Go 7 x 7");
}

#[test]
fn distant_capture_goal_rejects_touching_stone() {
    let mut app = create_lesson_app("Capture without touching");
    assert_matches!(app.board_state.get_attempt().unwrap().exercise.goal, Goal::CaptureFromAfar(_));
    assert!(get_lesson_text(app.click_at(2.5, 1.1)).contains("touched"));
}

#[test]
fn ko_lesson_allows_recapture_after_threat() {
    let mut app = create_lesson_app("Ko");
    assert!(app.click_at(5.5, 4.5).get_callout_text().contains("ko"));
    assert!(get_lesson_text(app.click_at(1.3, 1.4).advance_time(1000).click_at(5.5, 4.5)).starts_with("Solved"));
}

#[test]
fn help_illustrates_every_rule_and_groups_keys() {
    let illustrations = help::build_illustrations();
    assert_eq!(illustrations.len(), Rules::Lineless.get_description().help.len());
    assert!(illustrations.iter().all(|illustration| !illustration.scene.static_layer.stones.is_empty()));
    let rows: Vec<_> =
        help::build_key_sections(Frontend::Terminal).into_iter().flat_map(|section| section.rows).collect();
    assert!(rows.contains(&("Arrows  h  j  k  l".into(), "Move the cursor")));
}

#[test]
fn tutorial_offer_is_deferred_for_other_game_kinds() {
    let app = create_app_after_moves(Rules::Othello, "");
    assert!(
        !app.build_status().next_actions.contains(&Action::NextLesson) && !app.get_preferences().was_tutorial_offered
    );
}
