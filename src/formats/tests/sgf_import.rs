//! Tests the import of SGF from servers, legacy programs and manual editing.

use std::assert_matches;

use crate::formats::Format;
use crate::game::{Actor, Game, GameCommand};
use crate::plane::Point;
use crate::record::{MarkSymbol, Record};
use crate::rules::{Colour, GoRules, GomokuRules, Rules};

use super::{
    assert_read_error, assert_sgf_contains, assert_warnings, format_position, get_result, list_stored_warnings,
    read_record, read_with_report, write_to_string,
};

#[track_caller]
fn assert_position(sgf: &str, expected: &str) {
    assert_eq!(format_position(&read_record(sgf)), expected, "{sgf}");
}

#[test]
fn irregular_syntax_loses_no_move() {
    for sgf in [
        "(;SZ[9];B[ee];W[cc])",
        "From: North (home) (;-)\n\n( ; SZ [9] ; B [ee] ; W\n[cc] ; )\nSee you (;-))",
        "(;SZ[9];B[ee]---;W[cc])",
        "(;SZ[9];B[ee] a (good) move \0;W[cc])",
        "(;SiZe[9];Black[ee];White[cc])",
        "(;sz[9];b[EE];w[ c c ])",
        "(SZ[9];B[ee](W[cc]))",
        "(;SZ[9:9]B[ee]W[cc])",
        "(;GM[1];SZ[9];B[ee];W[cc])",
        "(;SZ[9]\\r\\n;B[ee]\\r\\n;W[cc])",
        "(;SZ[9];B[ee]);W[cc])",
        "(;SZ[9](;B[ee](;W[cc])(;W[dd]))(;B[aa])))",
        "(;SZ[9];B[ee]C[North [3k]: hi :)];W[cc])",
        "(;SZ[9];B[ee]C[a \\\\];W[cc]C[not \\];B[aa\\] played])",
        "(;SZ[9]KM[]HA[]AB[]PL[];B[ee];W[cc]",
    ] {
        assert_position(sgf, "E5 / C7 / B");
    }
}

#[test]
fn truncated_sgf_is_reported() {
    assert_read_error("(;SZ[9]\n;B[ee];W[c", &["line 2", "cut short"]);
    assert_read_error("(;SZ[9];B[ee];W", &["cut short"]);
    assert!(list_stored_warnings(&read_record("(;SZ[9];B[ee]"))[0].contains("may be missing"));
}

#[test]
fn pass_notations_parse_except_tt_on_large_board() {
    for pass in ["", " ", "tt", "pass", "PASS"] {
        assert_position(&format!("(;B[{pass}])"), " /  / W");
    }
    assert_position("(;SZ[20];B[tt])", "U1 /  / W");
    assert_position("(;SZ[52];B[aZ])", "A1 /  / W");
}

#[test]
fn set_up_stones_add_erase_and_replace() {
    assert_position("(;SZ[9]AB[bb:cc]AW[ee]AB[hh]PL[W])", "B7 B8 C7 C8 H2 / E5 / W");
    assert_position("(;SZ[9]AB[cc:bb][bb]PL[2])", "B7 B8 C7 C8 /  / W");
    assert_position("(;SZ[9];B[cc];W[gg];AW[cc]AB[ee]AE[gg][aa][ee];B[gg])", "E5 G3 / C7 / W");
    assert_position("(;SZ[9];B[cc];AW[dd]W[ee])", "C7 / D6 E5 / B");
}

#[test]
fn all_handicap_notations_import() {
    assert_position("(;SZ[9]HA[2]AB[cc][gg][ee])", "C7 E5 G3 /  / W");
    assert_position("(;SZ[9]HA[2];AB[cc][gg])", "C7 G3 /  / W");
    assert_position("(;SZ[9]HA[2];W[ee])", "C3 G7 / E5 / B");
    let as_moves = read_record("(;SZ[9]HA[2];B[cc];B[gg];W[ee])");
    assert!(as_moves.settings.free_handicap && list_stored_warnings(&as_moves).is_empty());
}

#[test]
fn komi_is_read_in_points() {
    for (header, komi) in [
        ("", 0.0),
        ("KM[6,5]", 6.5),
        ("KM[ +.5 ]", 0.5),
        ("KM[-3]", -3.0),
        ("KM[6.5目]", 6.5),
        ("KM[40]", 40.0),
        ("KM[375]RU[Chinese]AP[a:1]AP[foxwq]", 7.5),
        ("KM[650]RU[Japanese]AP[foxwq]", 6.5),
        ("KM[750]RU[Chinese]AP[foxwq]", 7.5),
        ("KM[50]RU[Japanese]AP[foxwq]", 0.5),
        ("KM[7.5]RU[Chinese]AP[foxwq]", 7.5),
        ("KM[3.75]RU[Chinese]", 7.5),
        ("KM[375]", 7.5),
    ] {
        assert_eq!(read_record(format!("(;FF[4]{header})")).settings.komi, komi, "{header}");
    }
    assert_eq!(list_stored_warnings(&read_record("(;KM[NaN])")), ["The komi \"NaN\" cannot be used, so it is 0"]);
}

#[test]
fn rule_name_selects_nearest_rules() {
    for (header, rules) in [
        ("RU[JPN]", Rules::Go(GoRules::Japanese)),
        ("RU[Korean]", Rules::Go(GoRules::Japanese)),
        ("RU[house rules]", Rules::Go(GoRules::Japanese)),
        ("RU[中国规则]", Rules::Go(GoRules::Chinese)),
        ("RU[New Zealand]", Rules::Go(GoRules::NewZealand)),
        ("RU[aga]", Rules::Go(GoRules::Aga)),
        ("GM[4]", Rules::Gomoku(GomokuRules::Freestyle)),
        ("GM[4]RU[renju]", Rules::Gomoku(GomokuRules::Renju)),
    ] {
        assert_eq!(read_record(format!("(;{header})")).settings.rules, rules, "{header}");
    }
}

#[test]
fn rule_violation_imports_with_warning() {
    let suicide = "SZ[9];B[ah];W[ai];B[bh];W[gc];B[ci];W[bi])";
    let ko = "SZ[9]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb];W[bb])";
    for (game, word) in [(suicide, "suicide"), (ko, "ko"), ("SZ[9];B[aa];B[bb])", "twice")] {
        assert_matches!(&list_stored_warnings(&read_record(format!("(;{game}")))[..], [warning] if warning.contains(word), "{game}");
    }
    assert_position(&format!("(;{suicide}"), "A2 B2 C1 / G7 / B");
    assert_eq!(list_stored_warnings(&read_record(format!("(;RU[NZ]{suicide}"))), [""; 0]);
}

#[test]
fn unrepresentable_value_is_named_in_error() {
    assert_read_error("(;SZ[9];B[ee](;W[kk])(;W[cc]))", &["move 2", "W[kk]", "off the board"]);
    assert_read_error("(;GM[2];B[aa])", &["move 1", "a1", "flip"]);
    assert_read_error("(;SZ[9]AB[aa:zz])", &["AB[aa:zz]", "off the board"]);
    assert_read_error("(;SZ[9:13])", &["size 9:13"]);
    assert_read_error("(;SZ[4000])", &["size 4000"]);
    assert_read_error("(;SZ[-1])", &["size", "-1"]);
    assert_read_error("(;GM[3])", &["GM[3]"]);
}

#[test]
fn a_result_is_kept_and_does_not_end_the_game() {
    let record = read_record("(;RU[Japanese]KM[0]RE[W+R];B[dd])");
    assert_eq!(get_result(&record), None);
    assert_eq!(record.info.result, "W+R");
}

#[test]
fn text_is_unescaped_and_legacy_markup_parses() {
    let record = read_record("(;C[a\\\r\nb\r\nc\\:]C[d]L[aa][bb]M[cc]LB[dd:x\\:y]CR[ee:ef])");
    let notes = record[Record::ROOT].get_annotations();
    let label = |text: &str| MarkSymbol::Label(text.into());
    let symbols: Vec<_> = notes.marks.iter().map(|mark| mark.symbol.clone()).collect();
    assert_eq!(notes.comment, "ab\nc:\nd");
    assert_eq!(
        symbols,
        [label("a"), label("b"), MarkSymbol::Cross, label("x:y"), MarkSymbol::Circle, MarkSymbol::Circle]
    );
}

#[test]
fn othello_import_adds_initial_discs_and_forced_passes() {
    assert_position("(;GM[2];B[fe])", "d5 e4 e5 f5 / d4 / W");
    assert_position("(;GM[2]SZ[8]AB[de][ed]AW[dd][ee];B[f5])", "d5 e4 e5 f5 / d4 / W");
    let record = read_record("(;GM[2];B[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1](;W[e3])(;W[f6]))");
    assert_eq!((record.node_count(), list_stored_warnings(&record).len()), (12, 0));
}

#[test]
fn five_in_a_row_ends_a_line() {
    let record = read_record("(;GM[4]SZ[15];B[aa];W[ab];B[ba];W[bb];B[ca];W[cb];B[da];W[db];B[ea])");
    assert_eq!(get_result(&record).unwrap(), "B+");
}

#[test]
fn collection_reports_skipped_game() {
    let (games, report) = read_with_report("(;SZ[9];B[aa]) and\n(;SZ[9];B[aa];W[kk])\n(;SZ[13])");
    assert_eq!(games.iter().map(|game| game.settings.size).collect::<Vec<_>>(), [9, 13]);
    assert!(report.format_warnings(0)[0].starts_with("Game 2 of the file was left out: line 2: move 2"));
}

#[test]
fn main_line_opens_up_to_a_move_on_an_occupied_point() {
    for sgf in ["(;SZ[9];B[ee];W[cc]\n;B[cc];W[dd])", "(;SZ[9];B[ee];W[cc]\n(;B[cc])(;B[aa]))"] {
        assert_position(sgf, "E5 / C7 / B");
        assert_warnings(sgf, &["The main line was cut off: line 2: move 3 (Black C7)"]);
        assert!(!read_with_report(sgf).1.is_lossless());
    }
}

#[test]
fn main_line_of_merged_games_has_its_own_komi_rules_and_names() {
    let record = read_record("(;SZ[9];B[ee](;W[cc]PB[Alder]KM[6.5]RU[AGA])(;W[gg]PB[Cedar]KM[5.5]))");
    assert_eq!((record.settings.komi, record.settings.rules), (6.5, Rules::Go(GoRules::Aga)));
    assert_eq!(record.names.black, "Alder");
    assert_sgf_contains(&record, &["W[gg]PB[Cedar]KM[5.5]"]);
    assert_eq!(read_record(write_to_string(&record, Format::Sgf)), record);
}

#[test]
fn territory_marks_give_the_dead_stones_and_a_count_writes_them() {
    for passes in ["", ";B[];W[]"] {
        let sgf = format!("(;SZ[5]KM[0.5]AB[ba:be][ec]AW[ca:ce]{passes}TB[aa:ae]TW[da:ee])");
        let mut game = Game::from_record(read_record(sgf));
        assert_eq!(game.get_dead_stones(), [Point::lattice(4, 2)]);
        for colour in [Colour::Black, Colour::White] {
            game.submit_command(Actor::Session, GameCommand::AcceptCount(colour)).unwrap();
        }
        let exported = write_to_string(game.record(), Format::Sgf);
        let last_node = exported.rsplit(';').next().unwrap();
        let (black_territory, white_territory) = last_node.split_once("TB").unwrap().1.split_once("TW").unwrap();
        assert_eq!((black_territory.matches("[a").count(), white_territory.matches('[').count()), (5, 10));
        assert!(white_territory.contains("[ec]") && exported.contains("RE[W+6.5]"), "{exported}");
        assert_eq!(&read_record(exported), game.record());
    }
}
