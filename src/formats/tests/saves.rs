//! Tests the save format, including hand-edited files.

use std::path::Path;
use std::time::Duration;

use crate::formats::{self, Format};
use crate::game::{Actor, Game, GameCommand, GhostEdit};
use crate::plane::Point;
use crate::record::{BuiltInBot, GameSettings, NodeId, Overtime, Record};
use crate::rules::{Colour, Move, Rules, Stone};

use super::{assert_read_error, format_position, read_record, write_to_string};

/// Never modify these fixtures: every later version must still read them.
const VERSION_1: &str = include_str!("../../../tests/fixtures/version-1.ron");
const VERSION_1_OTHELLO: &str = include_str!("../../../tests/fixtures/version-1-othello.ron");
const VERSION_1_GO: &str = include_str!("../../../tests/fixtures/version-1-go.ron");
const VERSION_2: &str = include_str!("../../../tests/fixtures/version-2.ron");

#[test]
fn version_1_fixtures_load() {
    let record = read_record(VERSION_1);
    assert_eq!(format_position(&record), "0.5,1.5 1.5,0.5 3.1000000000000005,6.123456789012345 /  / B");
    assert_eq!((record.node_count(), record.head(), record.names.black.as_str()), (17, NodeId(4), "黒 \"Black\""));
    assert_eq!(record[NodeId(5)].children(), [NodeId(6), NodeId(40)]);
    assert_eq!(record.compute_ghosts(NodeId(2)), [Point::new(4.5, 4.5), Point::new(5.5, 4.5)]);
    assert_eq!(record[NodeId(2)].get_annotations().clock.unwrap().main, Duration::from_millis(599_123));
    let othello = read_record(VERSION_1_OTHELLO);
    assert_eq!(format_position(&othello), "d5 e4 e5 f5 / d4 / W");
    assert_eq!(othello.settings.clock.unwrap().overtime, Overtime::Fischer { increment: Duration::from_millis(2500) });
    assert_eq!(read_record(VERSION_1_GO).settings.format_title(), "Go 9 x 9, japanese");
}

#[test]
fn version_one_survives_a_save_in_the_current_version() {
    for fixture in [VERSION_1, VERSION_1_OTHELLO, VERSION_1_GO] {
        assert_eq!(read_record(write_to_string(&read_record(fixture), Format::Ron)), read_record(fixture));
    }
}

#[test]
fn version_1_migration_extracts_metadata_and_played_line() {
    assert_eq!(read_record(VERSION_1).info.event, "A test");
    let in_variation = read_record(VERSION_1.replace("head: 4", "head: 7"));
    assert_eq!(
        (in_variation.head(), in_variation.get_played_tip(), in_variation.get_sgf_result()),
        (NodeId(7), NodeId(6), Some("B+74.5".into()))
    );
}

#[test]
fn version_2_fixture_round_trips() {
    let record = read_record(VERSION_2);
    let written = write_to_string(&record, Format::Ron);
    assert!(written.lines().all(|line| line.len() <= 120), "{written}");
    assert_eq!(written.replace("\n            ", " "), VERSION_2.replace("\r\n", "\n"));
    let on_row = |columns: &[usize]| columns.iter().map(|&x| Point::lattice(x, 8)).collect::<Vec<_>>();
    assert_eq!(
        [1, 2, 3].map(|id| record.compute_ghosts(NodeId(id))),
        [on_row(&[1, 2, 3]), on_row(&[1, 3, 4]), on_row(&[1, 3, 4])]
    );
    assert_eq!(record.compute_coloured_ghosts(NodeId(2))[1], Stone::new(Colour::White, Point::new(2.0, 8.25)));
    assert_eq!(
        (record.head(), record.get_played_tip(), record.get_sgf_result()),
        (NodeId(5), NodeId(4), Some("B+F".into()))
    );
    assert_eq!(record.info.bots.white, Some(BuiltInBot::Level { level: 4, strength: Some(6) }));
    assert_eq!(record[NodeId(2)].get_annotations().mistake.as_ref().map(|finding| finding.loss), Some(12.5));
}

#[test]
fn ghost_edit_size_is_independent_of_ghost_count() {
    let mut game = Game::new(GameSettings { size: 52, ..GameSettings::default() }).unwrap();
    let points: Vec<_> = (0..52 * 52).map(|index| Point::lattice(index % 52, index / 52)).collect();
    let edit = |edit| GameCommand::Ghosts { node: None, edit };
    game.submit_command(Actor::Session, edit(GhostEdit::Add(points.clone()))).unwrap();
    let initial_bytes = write_to_string(game.record(), Format::Ron).len();
    for pair in points.chunks(2).take(300) {
        game.submit_command(Actor::Session, GameCommand::from_move(game.get_state().to_move, Move::Place(pair[0])))
            .unwrap();
        game.submit_command(Actor::Session, edit(GhostEdit::Remove(pair[1]))).unwrap();
    }
    let saved = write_to_string(game.record(), Format::Ron);
    assert!(saved.len() < initial_bytes + 300 * 100, "{} bytes after {initial_bytes}", saved.len());
    assert_eq!(read_record(saved).compute_ghosts(game.record().head()), points[600..]);
}

#[test]
fn syntax_errors_have_readable_messages() {
    for (original, replacement, fragments) in [
        ("komi: 6.5", "komi: 6,5", ["line 6:", "with a point"]),
        ("6.0, 3.0", "6,5, 3,5", ["line 27:", "a value too many"]),
        ("komi: 6.5", "komi: \"6.5\"", ["line 6:", "a number"]),
        ("komi: 6.5,", "komi: 6.5", ["line 7:", "comma is missing"]),
        ("komi: 6.5", "komi = 6.5", ["line 6:", "colon"]),
        ("size: 9", "size: nine", ["line 5:", "whole number"]),
        ("size: 9", "size: -9", ["line 5:", "negative"]),
        ("size: 9", "size: 9, size: 9", ["line 5:", "twice"]),
        ("\"lineless\"", "lineless", ["line 4:", "quotation marks"]),
        ("free_board: true", "free_board: yes", ["line 9:", "true or false"]),
        ("Pass(White)", "Pass(white)", ["line 23:", "Black or White"]),
        ("6.0, 3.0", "6.0", ["line 27:", "value is missing"]),
        ("Nothing happens", "C:\\games", ["line 28:", "backslash"]),
    ] {
        assert_read_error(VERSION_1.replacen(original, replacement, 1), &fragments);
    }
    for (original, replacement, fragments) in [
        ("played: 4", "played: 44", "no node"),
        ("chance: 0.55", "chance: 55", "out of range"),
        ("ghost_change: ()", "ghost_change: (), ghosts: []", "not both"),
    ] {
        assert_read_error(VERSION_2.replacen(original, replacement, 1), &[fragments]);
    }
}

#[test]
fn save_loads_after_text_editor_changes() {
    let utf_16: Vec<_> = format!("\u{feff}{VERSION_1}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let edits = [
        format!("\u{feff}{VERSION_1}"),
        VERSION_1.replace('\n', "\r\n"),
        VERSION_1.replace('\n', "\r"),
        format!("/* (;SZ[9];B[aa]) */ // mine\n\n{VERSION_1}// the end"),
        VERSION_1.replace("6.0, 3.0", "6, 3").replace("600.0", "600"),
        VERSION_1.replace("version: 1,", "").replace("head: 4,", "head: 4, version: 1,"),
    ];
    for edited in edits.map(String::into_bytes).into_iter().chain([utf_16]) {
        assert_eq!(read_record(edited), read_record(VERSION_1));
    }
}

#[test]
fn omitted_fields_use_defaults() {
    let record = read_record(r#"(version: 1, game: "lineless", nodes: [(id: 0), (id: 1, step: Black(3, 3))])"#);
    assert_eq!((&record.settings, record.head()), (&GameSettings::new(Rules::Lineless), NodeId(1)));
}

#[test]
fn invalid_value_error_names_line() {
    for (original, replacement, fragments) in [
        ("komi", "komo", ["line 6:", "komo"]),
        ("version", "verison", ["line 3:", "verison"]),
        ("id: 8, comment", "id: 8, coment", ["line 28:", "coment"]),
        ("to_move", "to_mvoe", ["line 19:", "to_mvoe"]),
        ("\"lineless\"", "\"chess\"", ["line 4:", "othello"]),
        ("size: 9", "size: 99", ["line 5:", "size"]),
        ("size: 9", "size: 9.0", ["line 5:", "whole number"]),
        ("id: 7,", "id: 7.0,", ["line 27:", "whole number"]),
        ("size: 9", "size:\u{a0}9", ["line 5:", "space (U+00A0)"]),
        ("    size: 9", "\u{a0}\u{a0}size: 9", ["line 5:", "space (U+00A0)"]),
        ("komi: 6.5", "komi: NaN", ["line 6:", "komi"]),
        ("600.0", "-1", ["line 10:", "seconds"]),
        ("head: 4", "head: 77", ["line 17:", "77"]),
        ("6.0, 3.0", "NaN, 3.0", ["line 27:", "NaN"]),
        ("6.0, 3.0", "1e999, 3.0", ["line 27:", "not a position"]),
        ("6.0, 3.0", "0.6, 1.6", ["line 27:", "overlaps"]),
        ("takes: [White", "takes: [Black", ["line 21:", "no such stone"]),
        ("id: 7,", "id: 2,", ["line 27:", "same id"]),
        ("parent: 5", "parent: 7", ["line 26:", "parent"]),
        ("id: 0,", "id: 1,", ["line 19:", "id 0"]),
        ("Marking,", "Marking, flips: [(1, 1)],", ["line 24:", "flips"]),
    ] {
        assert_read_error(VERSION_1.replacen(original, replacement, 1), &fragments);
    }
}

#[test]
fn newer_version_is_detected_before_parsing() {
    assert_read_error("(version: 3, anything <- at all", &["version 3", "newer"]);
}

#[test]
fn truncated_save_reports_truncation() {
    let bytes = VERSION_1.trim_end().as_bytes();
    for length in VERSION_1.find("game:").unwrap()..bytes.len() {
        assert_read_error(&bytes[..length], &["cut short"]);
    }
}

#[test]
fn corrupt_share_code_is_rejected() {
    let message = formats::to_share_code(&read_record(VERSION_1));
    let middle = message.len() / 2;
    assert_read_error(&message[..middle], &["whole message"]);
    assert_read_error(format!("{}AAAA{}", &message[..middle], &message[middle..]), &["whole message"]);
}

#[test]
fn format_is_detected_from_content() {
    for hint in [None, Some(Format::Sgf), Some(Format::Ron), Some(Format::Transcript), Some(Format::Png)] {
        let rules = [VERSION_1, "(;GM[4])", "f5d6", super::psq::FIVE_IN_A_ROW_PSQ].map(|content| {
            formats::read_records(content.as_bytes(), hint).unwrap()[0].settings.rules.get_description().name
        });
        assert_eq!(rules, ["lineless", "gomoku", "othello", "gomoku"]);
    }
}

#[test]
fn non_game_error_names_file_type() {
    assert_read_error(" \n", &["empty"]);
    assert_read_error("; ] ;) ; (;-)", &["no game", "SGF"]);
    assert_read_error("\u{1}x\u{2}(;q[".repeat(100) + "]", &["no game"]);
    assert_read_error(b"\x89PNG\r\n", &["picture"]);
    assert_read_error(b"PK\x03\x04(;SZ[9])", &["archive"]);
}

#[test]
fn extensions_are_case_insensitive() {
    let formats = ["碁.SGF", "a.b.Ron", "x.txt", "sgf", "x.doc"].map(|name| Format::from_extension(Path::new(name)));
    assert_eq!(formats, [Some(Format::Sgf), Some(Format::Ron), Some(Format::Transcript), None, None]);
    assert!(formats::write_record(&Record::new(GameSettings::default()).unwrap(), Format::Psq).is_err());
}
