//! Tests the import of hand-typed Othello transcripts.

use crate::formats::{self, Format};
use crate::record::Record;

use super::{
    assert_read_error, assert_reads_all_text_variants, assert_sgf_contains, assert_warnings, format_position,
    get_result, list_stored_warnings, read_record, read_with_report, write_to_string,
};

/// Black has no move after c1.
pub const WITH_A_PASS: &str = "d3c3b3b2f5a3a1c1e3\n";
const WIPE_OUT: &str = "d3c3b3d2e1d6d7e3f4";

#[test]
fn all_notations_give_same_record() {
    for notation in [
        "D3C3B3B2F5A3A1C1E3",
        "d3 c3 b3 b2 f5 a3 a1 c1 pass e3",
        "d3c3b3b2f5a3a1c1PAe3",
        "d3, c3; b3-b2\tf5/a3 a1 c1 -- e3.",
        "1. d3 c3\r2. b3 b2\r3. f5 a3\r4. a1 c1\r5. pass\r... e3",
        "1.d3 2.c3 3.b3 4.b2\n5) f5 6) a3 7: a1 8: c1\nBlack passes\n9 e3",
        "B2 league (table c4)\nRound 3, 2024-05-01\n\nMoves: d3c3b3b2\nf5a3 {not a4} a1c1e3\n\n5-8, adjourned",
        "Group A1: C4 club\n1. Black d3!\n2. White c3?\nb3 b2 f5 a3 a1 c1 e3 White resigned",
        "ｄ３ｃ３ｂ３ｂ２ｆ５ａ３ａ１ｃ１ｅ３",
        "# mine\nd3c3b3b2f5a3a1c1e3 # not f6",
    ] {
        let record = read_record(notation);
        assert_eq!(
            (write_to_string(&record, Format::Transcript).as_str(), list_stored_warnings(&record).len()),
            (WITH_A_PASS, 0),
            "{notation}"
        );
    }
}

#[test]
fn a_finished_game_has_its_result() {
    for tail in ["", " 13-0", "13-0", " pass pass", "\nBlack wins at f4"] {
        assert_eq!(get_result(&read_record(format!("{WIPE_OUT}{tail}"))).unwrap(), "B+64");
    }
}

#[test]
fn invalid_move_is_rejected() {
    assert_read_error("f5 d6 a1 d3", &["move 3", "a1", "flip"]);
    assert_read_error("f5\nd6\nf5", &["line 3", "move 3", "occupied"]);
    assert_read_error("f5 d6 i9 d3", &["i9", "not a move"]);
    assert_read_error("f5\nd6\nc9", &["line 3", "c9"]);
    assert_read_error("f5d6x3d3", &["f5d6x3d3"]);
    assert_read_error("f5 d6\nthen c3 I think\nd3", &["line 2"]);
    assert_read_error(format!("{WIPE_OUT} a1"), &["move 10"]);
}

#[test]
fn a_file_may_hold_several_games_with_their_players() {
    let text = format!("{WIPE_OUT} 64-0\n[Event \"Cup\"]\n[Black \"North\"]\n1. f5 d6\n\nGame 3\nf5 f6");
    let games = formats::read_records(text.as_bytes(), None).unwrap();
    assert_eq!((games.len(), games[1].names.black.as_str()), (3, "North"));
    assert_sgf_contains(&games[1], &["EV[Cup]"]);
    assert_eq!(games[2][Record::ROOT].get_annotations().comment, "Game 3");
    assert_eq!(format_position(&games[2]), "d5 e4 f5 / d4 e5 f6 / B");
}

#[test]
fn export_rejects_unrepresentable_game() {
    for sgf in
        ["(;SZ[8];B[aa])", "(;GM[2])", "(;GM[2]AB[aa];B[f5])", "(;GM[2];B[f5];W[];B[c3])", "(;GM[2];B[f5];AB[aa])"]
    {
        assert!(formats::write_record(&read_record(sgf), Format::Transcript).is_err(), "{sgf}");
    }
}

#[test]
fn typo_in_last_move_is_rejected() {
    for typo in ["4f", "ff4", "f44", "f0", "f4x", "j4"] {
        assert_read_error(format!("f5 d6 c3 d3 c4 {typo}"), &[typo]);
        assert_read_error(format!("f5 d6 c3 d3 c4\n{typo}"), &[typo, "line 2"]);
    }
}

#[test]
fn unclosed_bracket_loses_no_move() {
    for text in ["f5 d6 c3 :( d3 c4 f4", "f5 d6 {c3 d3\nc4 f4", "f5 (d6 c3 (good) d3 c4 f4"] {
        assert_eq!(write_to_string(&read_record(text), Format::Transcript), "f5d6c3d3c4f4\n", "{text}");
    }
}

#[test]
fn skipped_text_warns_and_marks_import_lossy() {
    for (text, skipped) in [
        ("f5 d6 :( c3 d3 :)", "c3 d3"),
        ("f5 d6 # c3", "c3"),
        ("f5 d6 cl", "cl"),
        ("f5 d6 33", "33"),
        ("f5d6c344", "c344"),
        ("f5 d6\nthen c3 I think", "then c3"),
        ("f5 d6\nwe had tea\nc3", "we had tea"),
    ] {
        assert_warnings(text, &[skipped]);
        assert!(!read_with_report(text).1.is_lossless(), "{text}");
    }
    assert!(read_with_report("F5 D6\r\n").1.is_lossless() && !read_with_report("Club evening\nf5d6").1.is_lossless());
}

pub const CORNER_DISCS_TRANSCRIPT: &str =
    "X--------------------------OX------XO--------------------------X X\nf5d6c3\n";

#[test]
fn board_line_sets_initial_position() {
    let expected = "a1 c3 d4 e4 e5 f5 h8 / d5 d6 / W";
    assert_reads_all_text_variants(CORNER_DISCS_TRANSCRIPT, expected);
    let rows: Vec<_> = (0..8).map(|row| &CORNER_DISCS_TRANSCRIPT[8 * row..][..8]).collect();
    let numbered: String = (1..).zip(&rows).map(|(number, row)| format!("{number} {row} {number}\n")).collect();
    for text in [
        CORNER_DISCS_TRANSCRIPT.replace('X', "*").replace('-', "."),
        CORNER_DISCS_TRANSCRIPT.replace('X', "b").replace('O', "w").replace('\n', " "),
        CORNER_DISCS_TRANSCRIPT.replace(" X\n", "X;\n"),
        format!("Two corners\n{} Black f5 d6 c3", rows.join(" ")),
        format!("{numbered}Black to move\nf5 d6 c3"),
    ] {
        assert_eq!(format_position(&read_record(&text)), expected, "{text}");
    }
    assert_warnings(CORNER_DISCS_TRANSCRIPT.replace(" X", ""), &["who is to move"]);
    assert_read_error(CORNER_DISCS_TRANSCRIPT.replacen('-', "", 1), &["line 1", "64 squares"]);
    assert_read_error(CORNER_DISCS_TRANSCRIPT.replacen('-', "--", 1), &["line 1", "64 squares"]);
}

#[test]
fn obf_scores_are_not_parsed_as_moves() {
    let line = "------------------X--------XX------OXX-----O-------------------- O; D3:+0; F4:-2;\n";
    let (games, _) = read_with_report(line.repeat(3));
    assert_eq!((games.len(), format_position(&games[2]).as_str()), (3, "c3 d4 e4 e5 f5 / d5 d6 / W"));
    assert_eq!(games[2][Record::ROOT].get_annotations().comment, "D3:+0; F4:-2");
}

#[test]
fn unfinished_games_on_separate_lines_are_split() {
    assert_eq!(read_with_report("f5d6c3d3c4f4f6f3\n\nf5f6e6f4e3c5c4").0.len(), 2);
}
