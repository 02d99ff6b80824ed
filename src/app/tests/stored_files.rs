//! Opens a data directory that version 0.1.0 wrote. The fixtures represent users' files, so they are never edited.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::*;
use crate::bot::BotLevel;
use crate::net::{AllowedAssistance, Relays};
use crate::rules::Move;
use crate::session::Adviser;
use crate::storage::DataDirectory;

fn copy_directory(source: &Path, target: &Path) {
    fs::create_dir_all(target).unwrap();
    for entry in fs::read_dir(source).unwrap() {
        let entry = entry.unwrap();
        if entry.path().is_dir() {
            copy_directory(&entry.path(), &target.join(entry.file_name()));
        } else {
            fs::write(target.join(entry.file_name()), fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

/// Starts the app on a copy of the fixture, and asserts that no file gave a warning.
fn start_from_fixture() -> (TempDir, App) {
    let directory = tempfile::tempdir().unwrap();
    copy_directory(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/data-directory-1"), directory.path());
    let options =
        SessionOptions { data_directory: Some(DataDirectory::new(directory.path())), ..SessionOptions::default() };
    let app = App::new(Session::resume(options), Frontend::Window);
    assert_eq!(app.build_status().notices, []);
    (directory, app)
}

#[test]
fn autosave_fixture_resumes_with_seats_and_advisers() {
    let (_directory, app) = start_from_fixture();
    assert_eq!((app.get_move_count(), app.get_displayed_game().record().names.black.as_str()), (2, "North"));
    let seats = &app.session().seats;
    assert_eq!([Black, White].map(|colour| seats.get_seat(colour).to_string()), ["human", "bot:4.3"]);
    assert_eq!([Black, White].map(|colour| seats.get_adviser(colour)), [Adviser::Positional, Adviser::None]);
}

#[test]
fn autosave_fixtures_keep_order_file_name_and_closed_state() {
    let (directory, _app) = start_from_fixture();
    let data_directory = DataDirectory::new(directory.path());
    let list_files = || {
        data_directory.list_recent_games().iter().map(|game| game.read_user_file_path().unwrap()).collect::<Vec<_>>()
    };
    let autosaves = data_directory.list_recent_games();
    // Without the order file, this modification time would put the older game first.
    let tomorrow = std::time::SystemTime::now() + Duration::from_secs(86_400);
    fs::File::options().write(true).open(&autosaves[1].path).unwrap().set_modified(tomorrow).unwrap();
    assert_eq!(list_files(), ["/tmp/games/evening.sgf", "/tmp/games/reviewed.ron"].map(Path::new));
    assert!(data_directory.lock_autosave(&autosaves[1].path).unwrap().is_closed());
}

#[test]
fn settings_fixture_loads_completely() {
    let (_directory, app) = start_from_fixture();
    let preferences = app.get_preferences();
    assert_eq!(
        preferences.overlays,
        Overlays::from_predicate(|overlay| !Overlays::from_preset(OverlayPreset::Everything).is_enabled(overlay))
    );
    assert_eq!((preferences.is_snap_enabled, preferences.snap_radius, preferences.confirm_stones), (false, 0.25, true));
    assert_eq!((preferences.sound, preferences.animation, preferences.was_tutorial_offered), (false, false, true));
    assert_eq!((preferences.name.as_str(), preferences.level), ("North", BotLevel::Strongest));
    assert_eq!(preferences.strength.to_number(), 3);
    let adaptive_strength = preferences.adaptive_strength;
    assert_eq!(
        (
            adaptive_strength.is_enabled,
            adaptive_strength.strength.to_number(),
            adaptive_strength.win_count,
            adaptive_strength.loss_count
        ),
        (true, 5, 6, 2)
    );
    assert_eq!(preferences.get_opponent(crate::rules::GameKind::Lineless).to_seat().to_string(), "bot:4.5");
    assert!(preferences.solved_ids.contains("Ko") && preferences.solved_ids.len() == 2);
    let GameSettings { komi, handicap, free_handicap, free_board, clock, .. } = preferences.settings;
    assert_eq!((komi, handicap, free_handicap, free_board), (0.5, 3, true, true));
    assert_eq!(preferences.settings.format_title(), "Go 13 x 13, aga");
    assert_eq!(clock.unwrap().to_string(), "5 min + 7 s a move");
}

#[test]
fn host_settings_fixture_loads_completely() {
    let (directory, mut app) = start_from_fixture();
    let settings = app.load_host_settings();
    assert_eq!((settings.address.to_string().as_str(), settings.colour), ("127.0.0.1:0", White));
    assert_eq!((settings.allowed_assistance, settings.relays), (AllowedAssistance::NONE, None));

    // The same file, with the other non-default value of `relays`.
    let path = directory.path().join("hosting.ron");
    let named_relays = r#"relays: Some(Named(["https://relay.example"]))"#;
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("relays: None", named_relays)).unwrap();
    assert_eq!(app.load_host_settings().relays, Some(Relays::Named(vec!["https://relay.example".into()])));
}

#[test]
fn user_problem_fixture_loads_completely_and_stays_solved() {
    let (_directory, app) = start_from_fixture();
    assert_eq!(app.count_user_problems(), (1, 1));
    let problem = app.reviewer.problems.find_next(None, |_| false).unwrap();
    let settings = problem.game.get_settings();
    assert_eq!((settings.rules, settings.size, settings.komi), (Rules::Lineless, 7, 3.5));
    assert_eq!(problem.game.get_board().list_stones(), [Stone::new(Black, create_point(2.25, 3.5))]);
    assert_eq!(problem.game.get_state().to_move, White);
    assert_eq!(
        (problem.annotation.loss, problem.annotation.better_line),
        (12.5, vec![Move::Place(create_point(4.5, 4.5)), Move::Pass])
    );
    let explanation = problem.annotation.explanation.unwrap();
    assert_eq!(explanation.consequence, crate::record::MistakeConsequence::LeftDead);
    assert_eq!((explanation.position, explanation.stone_count), (create_point(0.5, 0.5), 1));
}
