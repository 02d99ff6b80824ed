//! Tests the SGF export.

use crate::formats::{self, Format};
use crate::game::{Actor, Game, GameCommand};
use crate::plane::Point;
use crate::record::{GameSettings, Record};
use crate::rules::{Colour, Move};

use super::{format_position, read_record, write_to_string};

/// Converts `sgf` to a save and back, and returns the output from `SZ` on, without line breaks.
fn round_trip_sgf(sgf: &str) -> String {
    let exported =
        write_to_string(&read_record(write_to_string(&read_record(sgf), Format::Ron)), Format::Sgf).replace('\n', "");
    let start = format!("(;GM[1]FF[4]CA[UTF-8]AP[lineless:{}]", env!("CARGO_PKG_VERSION"));
    exported.strip_prefix(&start).unwrap().into()
}

#[test]
fn variations_and_unknown_properties_round_trip() {
    let game = r"SZ[9]RU[NZ]KM[7]PB[a\]\\]XY[1][2]RE[B+3](;B[df]TR[df][zz]QQ[l\]r]BL[29.5];W[])(;B[aa](;W[bb])(;W[cc]LB[cc:\:])))";
    assert_eq!(round_trip_sgf(&format!("(;{game}")), game);
}

#[test]
fn export_merges_duplicate_and_drops_empty_properties() {
    assert_eq!(round_trip_sgf("(;XY[1]AB[]EV[e]XY[2]AP[foxwq]CA[GBK];B[tt])"), "SZ[19]XY[1][2]EV[e];B[])");
}

#[test]
fn ending_overrides_imported_result() {
    let mut game = Game::from_record(read_record("(;RE[B+R];B[aa])"));
    game.submit_command(Actor::Session, GameCommand::Resign(Colour::Black)).unwrap();
    let sgf = write_to_string(game.record(), Format::Sgf);
    assert!(sgf.contains("RE[W+R]") && !sgf.contains("B+R"), "{sgf}");
}

#[test]
fn export_rejects_off_lattice_stone() {
    let mut game = Game::new(GameSettings::default()).unwrap();
    game.submit_command(Actor::Session, GameCommand::from_move(Colour::Black, Move::Place(Point::new(2.5, 2.5000001))))
        .unwrap();
    let error_message = formats::write_record(game.record(), Format::Sgf).unwrap_err().to_string();
    assert!(error_message.contains("2.5,2.5000001") && error_message.contains(".ron"), "{error_message}");
}

#[test]
fn an_othello_board_that_starts_empty_gains_no_discs() {
    let record =
        read_record(r#"(version: 1, game: "othello", nodes: [(id: 0), (id: 1, step: Setup(add: [Black(0.5, 7.5)]))])"#);
    assert_eq!(format_position(&read_record(write_to_string(&record, Format::Sgf))), format_position(&record));
}

#[test]
fn export_rejects_reserved_or_invalid_property_name() {
    for name in ["B", "AB", "X];B[aa", ""] {
        let mut record = read_record("(;SZ[9])");
        record.annotations_mut(Record::ROOT).properties.push((name.into(), vec!["aa".into()]));
        assert!(formats::write_record(&record, Format::Sgf).is_err(), "{name}");
    }
}

#[test]
fn export_rejects_non_replayable_move() {
    let non_adjacent_flip =
        write_to_string(&read_record("f5"), Format::Ron).replace("step: Black(5.5, 3.5)", "step: Black(0.5, 3.5)");
    let flips_nothing = write_to_string(&read_record("f5"), Format::Ron).replace("flips: [(4.5, 3.5)]", "flips: []");
    let takes_nothing = r#"(version: 1, game: "go", size: 5, nodes: [(id: 0), (id: 1, step: White(0.5, 0.5)),
        (id: 2, step: Black(1.5, 0.5)), (id: 3, step: Black(0.5, 1.5))])"#;
    for (save, format, node) in [
        (non_adjacent_flip.as_str(), Format::Sgf, "node 1 "),
        (flips_nothing.as_str(), Format::Transcript, "node 1 "),
        (takes_nothing, Format::Sgf, "node 3 "),
    ] {
        let error_message = formats::write_record(&read_record(save), format).unwrap_err().to_string();
        assert!(error_message.starts_with(node), "{error_message}");
    }
}
