//! Tests of files, the clipboard and the preferences.

use std::assert_matches;
use std::fs;
use std::path::Path;

use super::*;
use crate::storage::DataDirectory;

fn resume_app(directory: &Path) -> App {
    App::new(
        Session::resume(SessionOptions {
            data_directory: Some(DataDirectory::new(directory)),
            ..SessionOptions::default()
        }),
        Frontend::Window,
    )
}

#[test]
fn save_prompts_for_path_once_and_file_reopens() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = create_app_after_moves(GO_RULES, "A1");
    assert_eq!(app.run_action(Action::Save).take_requests(), [FrontendRequest::Open(DialogPage::SaveAs)]);
    app.save_as(&directory.path().join("game"));
    app.wait_until(|app| app.build_status().file_name.is_some());
    assert_eq!(app.click_at(4.5, 4.5).run_action(Action::Save).take_requests(), []);
    app.start_game(GameSettings::default());
    app.wait_until(|app| !app.session.exports.is_busy());
    assert_eq!(app.build_status().file_name, None);
    app.open_file(&directory.path().join("game.ron"));
    assert_eq!((app.get_displayed_stones().len(), app.build_status().file_name.unwrap()), (2, "game.ron".into()));
}

const EDITED_SGF: &str = "(;SZ[9];B[ee]C[added by another program])";

/// Opens `game.sgf` in `directory`, and plays a second move.
fn open_and_play(directory: &Path) -> (App, std::path::PathBuf) {
    let path = directory.join("game.sgf");
    fs::write(&path, "(;SZ[9];B[ee])").unwrap();
    let mut app = create_app_after_moves(GO_RULES, "");
    app.open_file(&path);
    app.submit_typed_move("C3");
    (app, path)
}

fn wait_for_exports(app: &mut App) {
    app.wait_until(|app| !app.session.exports.is_busy());
}

fn count_nodes(path: &Path) -> usize {
    crate::storage::load_first_game(path).unwrap().node_count()
}

#[test]
fn save_over_changed_file_offers_unused_name() {
    let directory = tempfile::tempdir().unwrap();
    let (mut app, path) = open_and_play(directory.path());
    fs::write(&path, EDITED_SGF).unwrap();
    fs::write(directory.path().join("game-2.sgf"), "user data").unwrap();
    for answer in [PromptAnswer::No, PromptAnswer::Yes] {
        let prompt_text = app.run_action(Action::Save).build_status().question.unwrap().text;
        assert!(prompt_text.starts_with("game.sgf was changed") && prompt_text.contains("game-3.sgf"), "{prompt_text}");
        app.answer_prompt(answer);
        wait_for_exports(&mut app);
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), EDITED_SGF);
    assert_eq!(count_nodes(&directory.path().join("game-3.sgf")), 3);
    assert_eq!(app.build_status().file_name.unwrap(), "game-3.sgf");
}

#[test]
fn save_as_replaces_changed_file_only_after_that_change_was_reported() {
    let directory = tempfile::tempdir().unwrap();
    let (mut app, path) = open_and_play(directory.path());
    for content in [EDITED_SGF, "(;SZ[9]C[edited again])"] {
        fs::write(&path, content).unwrap();
        app.save_as(&path);
        wait_for_exports(&mut app);
        assert_eq!(app.build_status().question.unwrap().yes_label, "Save a copy");
        assert_eq!(fs::read_to_string(&path).unwrap(), content);
        app.answer_prompt(PromptAnswer::No);
    }
    app.save_as(&path);
    wait_for_exports(&mut app);
    assert_eq!((app.build_status().question, count_nodes(&path)), (None, 3));
}

#[test]
fn consecutive_saves_do_not_conflict() {
    let directory = tempfile::tempdir().unwrap();
    let (mut app, path) = open_and_play(directory.path());
    for vertex in ["A1", "B1", "C1"] {
        app.submit_typed_move(vertex);
        assert_eq!(app.run_action(Action::Save).build_status().question, None);
    }
    wait_for_exports(&mut app);
    assert_eq!(count_nodes(&path), 6);
}

#[test]
fn queued_save_preserves_edit_made_while_it_waits() {
    let directory = tempfile::tempdir().unwrap();
    let (mut app, path) = open_and_play(directory.path());
    let (sender, receiver) = std::sync::mpsc::channel::<()>();
    // Writes to one path run in order, so this job blocks the save.
    app.update_session(|session| session.start_export(path.clone(), move || receiver.recv().or(Ok(()))));
    app.dispatch_action(Action::Save);
    fs::write(&path, EDITED_SGF).unwrap();
    drop(sender);
    wait_for_exports(&mut app);
    assert!(app.get_last_notice().contains("was not overwritten"), "{}", app.get_last_notice());
    assert_eq!(fs::read_to_string(&path).unwrap(), EDITED_SGF);
}

#[test]
fn invalid_file_or_text_leaves_game_unchanged() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("cut.ron");
    fs::write(&path, "(version: 1, ").unwrap();
    let mut app = create_app_after_moves(GO_RULES, "A1");
    app.open_file(&path);
    app.paste_text("see you at eight");
    assert_eq!(app.build_status().notices.iter().filter(|notice| notice.is_warning).count(), 2);
    assert_eq!(app.get_move_count(), 1);
}

#[test]
fn copy_and_paste_round_trips_game() {
    let mut app = create_app_after_moves(Rules::Lineless, "1.25,3.125 D4");
    let [FrontendRequest::Copy(text)] = &app.run_action(Action::Copy).take_requests()[..] else {
        panic!("expected a Copy request")
    };
    let mut other_app = create_app_after_moves(Rules::Othello, "");
    other_app.paste_text(text);
    assert_eq!(other_app.get_displayed_stones(), app.get_displayed_stones());
}

#[test]
fn collection_lists_games_and_is_never_overwritten() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("both.sgf");
    let mut app = create_app_after_moves(GO_RULES, "");
    fs::write(&path, "(;SZ[9];B[aa])(;SZ[9]KM[6½];B[aa];W[bb])").unwrap();
    app.open_file(&path);
    assert_matches!(&app.take_requests()[..], [FrontendRequest::ChooseGame(titles)] if titles[1].ends_with("2 moves"));
    app.open_collection_game(1);
    assert_eq!((app.get_move_count(), app.build_status().file_name), (2, None));
    assert!(app.get_last_notice().contains("read as 6.5"));
    app.save_as(&path);
    app.wait_until(|app| !app.session.exports.is_busy());
    assert!(app.get_last_notice().contains("another name") && fs::read_to_string(&path).unwrap().contains('½'));
}

#[test]
fn lossy_import_warns_and_save_prompts_for_path() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("cut.sgf");
    let mut app = create_app_after_moves(GO_RULES, "");
    fs::write(&path, "(;SZ[9];B[aa](;W[bb])(;W[aa]))").unwrap();
    app.open_file(&path);
    assert_matches!(&app.build_status().notices[..], [notice] if notice.is_warning && notice.text.contains("cut off"));
    assert_eq!(app.run_action(Action::Save).take_requests(), [FrontendRequest::Open(DialogPage::SaveAs)]);
}

#[test]
fn pente_and_renju_transcripts_round_trip_through_clipboard() {
    for text in ["h8i9j10", "1. K10 L11 2. N10"] {
        let mut app = create_app_after_moves(GO_RULES, "");
        app.paste_text(text);
        assert!(
            matches!(&app.run_action(Action::CopyMoves).take_requests()[..], [FrontendRequest::Copy(copy)] if copy.contains(text))
        );
    }
}

#[test]
fn opening_dictionary_opens_at_root() {
    let mut app = create_app_after_moves(GO_RULES, "");
    app.paste_text(&format!("(;SZ[9]{})", "(;B[aa];W[bb])".repeat(600)));
    assert_eq!(app.get_displayed_stones().len(), 0);
}

#[test]
fn collection_with_unsupported_game_is_not_save_target() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("club.sgf");
    let mut app = create_app_after_moves(GO_RULES, "");
    for (text, file) in [("(;SZ[9];B[aa])", Some("club.sgf".into())), ("(;SZ[9];B[aa])(;SZ[99])", None)] {
        fs::write(&path, text).unwrap();
        app.open_file(&path);
        assert_eq!((app.get_move_count(), app.build_status().file_name), (1, file));
    }
}

#[test]
fn preferences_persist_and_tutorial_is_offered_only_on_first_run() {
    let directory = tempfile::tempdir().unwrap();
    let mut first_app = resume_app(directory.path());
    assert!(first_app.build_status().next_actions.contains(&Action::NextLesson));
    first_app.press_key(Key::Char('r')).close();
    let restarted_app = resume_app(directory.path());
    assert!(
        restarted_app.get_scene().static_layer.show_blocked_area
            && !restarted_app.build_status().next_actions.contains(&Action::NextLesson)
    );
}

#[test]
fn corrupt_preferences_fall_back_to_defaults_with_warning() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("settings.ron"), "(magnet: ").unwrap();
    let app = resume_app(directory.path());
    assert!(app.get_last_notice().contains("could not be read") && app.get_preferences().is_snap_enabled);
}

#[test]
fn every_example_opens_with_comment() {
    let mut app = create_lineless_app(&[], &[]);
    for (index, example) in EXAMPLES.iter().enumerate() {
        app.open_example(index);
        assert!(
            !app.build_status().review.comment.is_empty() && app.build_status().notices.is_empty(),
            "{}",
            example.title
        );
    }
}

#[test]
fn opening_game_unseats_previous_bot() {
    let mut app = create_app_after_moves(GO_RULES, "");
    assert!(app.run_action(Action::PlayComputer).session().seats.is_computer(White));
    app.paste_text("(;SZ[9];B[ee])");
    assert!(app.session().seats.is_human(White) && app.session().bots.get_thinking_colour().is_none());
}

/// The fixture represents a file written by the first release, so it must never be edited.
#[test]
fn first_release_settings_load_completely() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("settings.ron"), include_str!("../../../tests/fixtures/settings-1.ron")).unwrap();
    let app = resume_app(directory.path());
    let preferences = app.get_preferences();
    let is_added_later = |overlay| matches!(overlay, Overlay::LifeAndDeath | Overlay::Eyes);
    assert!(
        preferences.overlays
            == Overlays::from_predicate(|overlay| is_added_later(overlay)
                || !Overlays::from_preset(OverlayPreset::Everything).is_enabled(overlay))
            && preferences.was_tutorial_offered
    );
    assert_eq!(
        (preferences.is_snap_enabled, preferences.snap_radius, preferences.sound, preferences.animation),
        (false, 0.25, false, false)
    );
    assert_eq!(
        (preferences.name.as_str(), preferences.level.to_number(), preferences.solved_ids.contains("Ko")),
        ("North", 4, true)
    );
    let GameSettings { komi, handicap, free_handicap, free_board, clock, .. } = preferences.settings;
    assert_eq!((komi, handicap, free_handicap, free_board), (0.5, 3, true, true));
    assert_eq!(
        format!("{}, {}", preferences.settings.format_title(), clock.unwrap()),
        "Go 13 x 13, aga, 10 min + 3 x 30 s"
    );
}

#[test]
fn imported_result_is_displayed_at_last_node() {
    let mut app = create_app_after_moves(GO_RULES, "");
    app.paste_text("(;SZ[9]RE[W+R];B[ee];W[cc])");
    assert_eq!(app.build_status().headline, "End of the record");
    assert_eq!(app.build_status().prompt.as_deref(), Some("Recorded result: White wins by resignation"));
    assert_eq!(app.press_key(Key::Left).build_status().prompt, None);
    let status = app.press_key(Key::Right).click_at(0.5, 0.5).build_status();
    assert_eq!((status.headline.as_str(), app.get_move_count()), ("Trying a line: White to play", 2));
}

#[test]
fn summary_includes_available_names_and_result() {
    let mut app = create_app_after_moves(GO_RULES, "");
    for (root_properties, expected_summary) in [
        ("RE[?]", "Go 9 x 9, chinese; 1 move"),
        ("RE[B+2.50]", "Go 9 x 9, chinese; 1 move; Black wins by 2.5"),
        ("RE[Void]PW[North]", "Black against North; Go 9 x 9, chinese; 1 move; Void"),
    ] {
        app.paste_text(&format!("(;SZ[9]RU[Chinese]{root_properties};B[ee])"));
        assert_eq!(format_summary(app.get_displayed_game().record()), expected_summary);
    }
}

#[test]
fn successful_open_clears_previous_error() {
    let mut app = create_app_after_moves(GO_RULES, "");
    app.paste_text("see you at eight");
    app.paste_text("(;SZ[9];B[ee])");
    assert_eq!((app.get_move_count(), app.build_status().notices), (1, vec![]));
}

#[test]
fn save_does_not_overwrite_game_with_image_extension() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("game.png");
    fs::write(&path, "(;SZ[9];B[ee])").unwrap();
    let mut app = create_app_after_moves(GO_RULES, "");
    app.open_file(&path);
    assert_eq!(
        (app.get_move_count(), app.run_action(Action::Save).take_requests()),
        (1, vec![FrontendRequest::Open(DialogPage::SaveAs)])
    );
}

#[test]
fn age_is_formatted_in_largest_whole_unit() {
    let ages = [59, 60, 7199, 172_800].map(|seconds| format_age(Duration::from_secs(seconds)));
    assert_eq!(ages, ["Just now", "1 minute ago", "1 hour ago", "2 days ago"]);
}

#[test]
fn gif_export_does_not_block_play() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("game.gif");
    let mut app = create_app_after_moves(GO_RULES, "A1");
    let (sender, receiver) = std::sync::mpsc::channel::<()>();
    // Writes to one path run in order, so this job blocks the GIF export.
    app.update_session(|session| session.start_export(path.clone(), move || receiver.recv().or(Ok(()))));
    app.save_as(&path);
    assert_eq!((app.click_at(4.5, 4.5).get_move_count(), path.exists()), (2, false));
    assert_eq!(app.build_status().prompt.unwrap(), "Saving the file; you can play on");
    drop(sender);
    app.wait_until(|app| app.build_status().prompt.is_none());
    assert!(fs::read(&path).unwrap().starts_with(b"GIF") && app.build_status().file_name.is_none());
}

#[test]
fn quit_retries_failed_save_and_prompts_on_failure() {
    let directory = tempfile::tempdir().unwrap();
    let data_path = directory.path().join("data");
    fs::write(&data_path, "a file where the folder should be").unwrap();
    let mut app = resume_app(&data_path);
    assert_eq!(app.click_at(4.5, 4.5).run_action(Action::Quit).take_requests(), []);
    assert!(app.build_status().question.unwrap().text.starts_with("The game is not saved"));
    assert_eq!(app.press_key(Key::Enter).take_requests(), [FrontendRequest::Quit]);
    fs::remove_file(&data_path).unwrap();
    assert_eq!(app.run_action(Action::Quit).take_requests(), [FrontendRequest::Quit]);
    drop(app);
    assert_eq!(resume_app(&data_path).get_move_count(), 1);
}

#[test]
fn end_and_quit_restarts_with_empty_board_and_same_rules() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = resume_app(directory.path());
    app.start_game(GameSettings::new(Rules::Pente));
    app.click_at(4.5, 4.5).run_action(Action::EndAndQuit).close();
    drop(app);
    let restarted_app = resume_app(directory.path());
    assert!(
        restarted_app.get_displayed_game().get_settings().rules == Rules::Pente
            && restarted_app.get_displayed_game().record().is_unmodified()
    );
}

#[test]
fn export_and_copy_warn_of_what_a_transcript_omits() {
    let directory = tempfile::tempdir().unwrap();
    let mut app = create_app_after_moves(GO_RULES, "");
    app.paste_text("(;GM[2];B[fe]C[good])");
    app.save_as(&directory.path().join("moves.txt"));
    app.wait_until(|app| app.build_status().file_name.is_some());
    assert!(app.get_last_notice().contains("moves.txt. The .txt format omits: comments"), "{}", app.get_last_notice());
    app.run_action(Action::CopyMoves);
    assert!(app.get_last_notice().contains("plain text. The .txt format omits: comments"), "{}", app.get_last_notice());
}
