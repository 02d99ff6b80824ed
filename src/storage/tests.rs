//! Tests of saving, resuming and settings, in temporary directories.

use std::assert_matches;
use std::fs;

use super::*;
use crate::game::{Actor, Game, GameCommand};
use crate::plane::Point;
use crate::record::Record;
use crate::rules::{Colour, Move};

fn create_record(next_command: Option<GameCommand>) -> Record {
    let mut game = Game::default();
    let first = GameCommand::from_move(Colour::Black, Move::Place(Point::new(2.25, 3.1)));
    for command in [first].into_iter().chain(next_command) {
        game.submit_command(Actor::Session, command).unwrap();
    }
    game.record().clone()
}

fn create_autosave_fixture(record: &Record) -> (tempfile::TempDir, DataDirectory, AutosaveFile) {
    let directory = tempfile::tempdir().unwrap();
    let data_directory = DataDirectory::new(directory.path().join("lineless"));
    let autosave = data_directory.create_autosave().unwrap();
    autosave.save(record).unwrap();
    (directory, data_directory, autosave)
}

#[test]
fn resume_requires_released_lock() {
    let (_directory, data_directory, autosave) = create_autosave_fixture(&create_record(None));
    assert!(
        data_directory.lock_autosave(autosave.path()).is_none() && data_directory.resume_last_game().value.is_none()
    );
    drop(autosave);
    assert_eq!(data_directory.resume_last_game().value.unwrap().1, create_record(None));
}

#[test]
fn lock_autosave_rejects_other_paths() {
    let (directory, data_directory, autosave) = create_autosave_fixture(&create_record(None));
    let path = autosave.path().to_owned();
    let outside_path = directory.path().join("own.ron");
    drop(autosave);
    fs::copy(&path, &outside_path).unwrap();
    for other in [&outside_path, &path.with_extension("lock"), &path.with_file_name("missing.ron")] {
        assert!(data_directory.lock_autosave(other).is_none(), "{other:?}");
    }
    assert!(!outside_path.with_extension("lock").exists());
    assert_eq!(data_directory.lock_autosave(&path).unwrap().path(), path);
}

#[test]
fn finished_and_closed_games_are_listed_but_not_resumed() {
    let (_first, finished, _) = create_autosave_fixture(&create_record(Some(GameCommand::Resign(Colour::White))));
    let (_second, closed, autosave) = create_autosave_fixture(&create_record(None));
    autosave.mark_closed().unwrap();
    drop(autosave);
    for data_directory in [finished, closed] {
        assert!(data_directory.resume_last_game().value.is_none());
        assert_eq!(data_directory.list_recent_games().len(), 1);
    }
}

#[test]
fn corrupt_autosave_is_reported_and_renamed() {
    let (_directory, data_directory, autosave) = create_autosave_fixture(&create_record(None));
    let path = autosave.path().to_owned();
    drop(autosave);
    fs::write(&path, "(version: 1, gam").unwrap();
    let resumed = data_directory.resume_last_game();
    assert!(resumed.value.is_none() && resumed.warning.unwrap().contains("unreadable-1"));
    assert_eq!(fs::read_to_string(path.with_extension("unreadable-1")).unwrap(), "(version: 1, gam");
}

#[test]
fn settings_round_trip_and_corrupt_file_yields_defaults() {
    let directory = tempfile::tempdir().unwrap();
    let data_directory = DataDirectory::new(directory.path());
    assert_eq!(data_directory.load_settings::<Vec<u8>>("settings").warning, None);
    data_directory.save_settings("settings", &vec![7u8]).unwrap();
    assert_eq!(data_directory.load_settings::<Vec<u8>>("settings").value, [7]);
    for number in 1..=2 {
        fs::write(directory.path().join("settings.ron"), "").unwrap();
        let loaded = data_directory.load_settings::<Vec<u8>>("settings");
        assert!(loaded.value.is_empty() && loaded.warning.is_some());
        assert!(directory.path().join(format!("settings.unreadable-{number}")).exists());
    }
}

#[test]
fn failed_save_preserves_file_and_leaves_no_temp_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("game.txt");
    fs::write(&path, "f5d6").unwrap();
    assert_matches!(save_game(&path, &create_record(None)), Err(StorageError::Encode { .. }));
    assert_matches!(save_game(&path.join("under.ron"), &create_record(None)), Err(StorageError::Write { .. }));
    assert_eq!(fs::read_to_string(&path).unwrap(), "f5d6");
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
}

#[test]
fn save_succeeds_while_file_is_open_for_reading() {
    let (_directory, _, autosave) = create_autosave_fixture(&create_record(None));
    let _reader = fs::File::open(autosave.path()).unwrap();
    let later = create_record(Some(GameCommand::Resign(Colour::White)));
    autosave.save(&later).unwrap();
    assert_eq!(load_first_game(autosave.path()).unwrap(), later);
}

#[test]
fn load_rejects_directory() {
    let directory = tempfile::tempdir().unwrap();
    assert!(load_games(directory.path()).unwrap_err().to_string().contains("not a file"));
}

#[cfg(unix)]
#[test]
fn sidecar_is_owner_only_and_save_preserves_symlink() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (directory, _, autosave) = create_autosave_fixture(&create_record(None));
    autosave.write_sidecar("secret", b"key").unwrap();
    assert_eq!(fs::metadata(autosave.path().with_extension("secret")).unwrap().permissions().mode() & 0o777, 0o600);

    let link = directory.path().join("link.ron");
    symlink(autosave.path(), &link).unwrap();
    OverwriteGuard::default().write_file(&link, b"new").unwrap();
    assert!(link.is_symlink() && fs::read(autosave.path()).unwrap() == b"new");
}

fn list_file_names(directory: &std::path::Path) -> Vec<String> {
    let names = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

#[test]
fn save_recreates_deleted_directory_and_lock() {
    let (directory, data_directory, autosave) = create_autosave_fixture(&create_record(None));
    fs::remove_dir_all(directory.path().join("lineless")).unwrap();
    autosave.save(&create_record(None)).unwrap();
    assert_eq!(load_first_game(autosave.path()).unwrap(), create_record(None));
    assert!(data_directory.lock_autosave(autosave.path()).is_none());
}

#[test]
fn resume_order_ignores_modification_times() {
    let (_directory, data_directory, earlier) = create_autosave_fixture(&create_record(None));
    let tomorrow = std::time::SystemTime::now() + std::time::Duration::from_secs(86_400);
    fs::File::options().write(true).open(earlier.path()).unwrap().set_modified(tomorrow).unwrap();
    let later = data_directory.create_autosave().unwrap();
    let newer_record = create_record(Some(GameCommand::from_move(Colour::White, Move::Pass)));
    later.save(&newer_record).unwrap();
    drop((earlier, later));
    assert_eq!(data_directory.resume_last_game().value.unwrap().1, newer_record);
}

#[test]
fn cleanup_removes_only_unused_files() {
    let empty = Game::default().record().clone();
    let (_directory, data_directory, running) = create_autosave_fixture(&empty);
    let games = running.path().parent().unwrap();
    let retained =
        ["hosted.link", "hosted.ron", "played.ron", "played.seats", ".lineless-notes.txt", ".lineless-Writin"];
    for name in retained.iter().chain(&["empty.seats", "gone.done", "gone.lock", "played.lock", ".lineless-Killed"]) {
        fs::write(games.join(name), "x").unwrap();
    }
    let writing = fs::File::open(games.join(".lineless-Writin")).unwrap();
    writing.lock().unwrap();
    for (name, record) in [("empty.ron", &empty), ("hosted.ron", &empty), ("played.ron", &create_record(None))] {
        fs::write(games.join(name), disk::encode_record(running.path(), record).unwrap()).unwrap();
    }
    drop(data_directory.create_autosave().unwrap());
    let running_files = ["ron", "lock"]
        .map(|extension| running.path().with_extension(extension).file_name().unwrap().to_str().unwrap().to_owned());
    let mut expected: Vec<_> =
        retained.map(String::from).into_iter().chain(running_files).chain(["order".into()]).collect();
    expected.sort();
    assert_eq!(list_file_names(games), expected);
}

#[test]
fn save_deletes_no_file_outside_data_directory() {
    let directory = tempfile::tempdir().unwrap();
    for name in [".lineless-2027ab", ".lineless-backup"] {
        fs::write(directory.path().join(name), "user data").unwrap();
    }
    save_game(&directory.path().join("a.ron"), &create_record(None)).unwrap();
    OverwriteGuard::default().save_record(&directory.path().join("b.ron"), &create_record(None)).unwrap();
    assert_eq!(list_file_names(directory.path()), [".lineless-2027ab", ".lineless-backup", "a.ron", "b.ron"]);
}

const ORIGINAL_SGF: &str = "(;SZ[9];B[ee])";
const EDITED_SGF: &str = "(;SZ[9];B[cc])";

fn open_guarded(path: &std::path::Path) -> OverwriteGuard {
    OverwriteGuard::from_opened_file(&open_file(path, None).unwrap().1)
}

#[test]
fn guard_detects_edit_with_same_length_and_modification_time() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("game.sgf");
    fs::write(&path, ORIGINAL_SGF).unwrap();
    let guard = open_guarded(&path);
    let modified = path.metadata().unwrap().modified().unwrap();
    fs::write(&path, EDITED_SGF).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
    assert_matches!(guard.write_file(&path, b"new"), Err(StorageError::Changed { .. }));
    assert_eq!(fs::read_to_string(&path).unwrap(), EDITED_SGF);
    assert_eq!(list_file_names(directory.path()), ["game.sgf"]);
}

#[test]
fn guard_permits_rewritten_or_deleted_file_and_tracks_own_saves() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("game.sgf");
    fs::write(&path, ORIGINAL_SGF).unwrap();
    let guard = open_guarded(&path);
    fs::write(&path, ORIGINAL_SGF).unwrap();
    guard.clone().write_file(&path, b"first").unwrap();
    guard.write_file(&path, b"second").unwrap();
    fs::remove_file(&path).unwrap();
    guard.write_file(&path, b"third").unwrap();
    fs::write(&path, ORIGINAL_SGF).unwrap();
    assert_matches!(guard.check_overwrite(&path), Err(StorageError::Changed { .. }));
}

#[cfg(unix)]
#[test]
fn guard_follows_symbolic_link_and_detects_its_replacement() {
    let directory = tempfile::tempdir().unwrap();
    let [path, link] = ["game.sgf", "link.sgf"].map(|name| directory.path().join(name));
    fs::write(&path, ORIGINAL_SGF).unwrap();
    std::os::unix::fs::symlink(&path, &link).unwrap();
    let guard = open_guarded(&link);
    guard.write_file(&path, b"first").unwrap();
    guard.write_file(&link, b"second").unwrap();
    fs::write(&path, EDITED_SGF).unwrap();
    assert_matches!(guard.check_overwrite(&path), Err(StorageError::Changed { .. }));
    fs::rename(&path, &link).unwrap();
    assert_matches!(guard.check_overwrite(&link), Err(StorageError::Changed { .. }));
}

#[cfg(target_os = "linux")]
#[test]
fn unsupported_sync_is_distinguished_from_full_disk() {
    assert!(disk::is_sync_unsupported(&fs::File::open("/dev/null").unwrap().sync_all().unwrap_err()));
    let [unsupported, full, broken] =
        [95, 28, 5].map(|code| disk::is_sync_unsupported(&std::io::Error::from_raw_os_error(code)));
    assert_eq!((unsupported, full, broken), (true, false, false));
}

#[test]
fn concurrent_settings_changes_are_merged() {
    #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
    struct TestSettings {
        name: String,
        game: crate::record::GameSettings,
        solved: std::collections::BTreeSet<String>,
    }
    let directory = tempfile::tempdir().unwrap();
    let [first, second] = [(); 2].map(|()| DataDirectory::new(directory.path()));
    let [mut first_settings, mut second_settings] =
        [&first, &second].map(|data_directory| data_directory.load_settings::<TestSettings>("settings").value);
    first_settings.name = "North, (1)".into();
    first_settings.game.size = 13;
    second_settings.game.komi = 0.5;
    first_settings.solved.insert("a".into());
    second_settings.solved.insert("b".into());
    first.save_settings("settings", &first_settings).unwrap();
    second.save_settings("settings", &second_settings).unwrap();
    first_settings.solved.insert("c".into());
    first.save_settings("settings", &first_settings).unwrap();
    let merged = DataDirectory::new(directory.path()).load_settings::<TestSettings>("settings").value;
    assert_eq!((merged.name.as_str(), merged.game.size, merged.game.komi), ("North, (1)", 13, 0.5));
    assert_eq!(Vec::from_iter(merged.solved), ["a", "b", "c"]);
}

#[test]
fn settings_saved_as_utf_16_are_read() {
    let directory = tempfile::tempdir().unwrap();
    let bytes: Vec<_> = "\u{feff}[7]\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(directory.path().join("settings.ron"), bytes).unwrap();
    let loaded = DataDirectory::new(directory.path()).load_settings::<Vec<u8>>("settings");
    assert_eq!((loaded.value, loaded.warning), (vec![7], None));
}
