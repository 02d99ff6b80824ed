//! Tests the import of GGF and WTHOR databases.

use crate::formats::{self, ReadOptions};

use super::{
    assert_read_error, assert_reads_all_text_variants, assert_sgf_contains, assert_warnings, format_position,
    read_record, read_with_report,
};

pub const GGF: &str = "1 (;GM[Othello]DT[2003.12.15_12:33:18.MST]PB[Fern]PW[Moss]RB[2196.37]TY[8]RE[-4.000]\
    BO[8 *------- -------- -------- ---O*--- ---*O--- -------- -------- -------- O]W[f4/2.39/0.01]B[F5//0.5];)\n";

pub fn build_wthor_database(games: &[&[u8]]) -> Vec<u8> {
    let mut bytes = [[20, 24, 1, 2], (games.len() as u32).to_le_bytes(), [0, 0, 0xe8, 7], [8, 0, 22, 0]].concat();
    for squares in games {
        bytes.extend([0, 0, 1, 0, 0, 0, 40, 40].iter().chain(*squares).chain(&[0; 60]).take(68));
    }
    bytes
}

#[test]
fn ggf_game_starts_from_declared_board() {
    assert_reads_all_text_variants(GGF, "a1 d5 e5 f5 / d4 e4 f4 / W");
    assert_sgf_contains(&read_record(GGF), &["PB[Fern]", "BR[2196.37]", "RE[W+4]", "DT[2003-12-15]"]);
    assert_warnings(GGF, &["evaluations"]);
    let with_pass = "(;GM[Othello]B[d3]W[c3]B[b3]W[b2]B[f5]W[a3]B[a1]W[c1]B[pass]W[e3];)";
    assert_eq!(
        format_position(&read_record(with_pass)),
        format_position(&read_record(super::transcripts::WITH_A_PASS))
    );
}

#[test]
fn invalid_database_game_is_skipped() {
    let larger = GGF.replace("TY[8]", "TY[10]");
    let (games, report) = read_with_report([larger.as_str(), GGF, GGF].concat());
    assert!(
        games.len() == 2
            && report.format_warnings(1).iter().any(|line| line.starts_with("Game 1 of the file was left out"))
    );
    assert_read_error(larger, &["10", "8 x 8"]);
    assert_read_error(GGF.replace("TY[8]", "TY[8a]"), &["Anti"]);
    assert_read_error(GGF.replace("*---", "*--"), &["64 squares"]);
    assert_warnings(
        build_wthor_database(&[&[56], &[56, 11]]),
        &["Game 2 of the file was left out: move 2", "WTHOR.JOU"],
    );
    assert_read_error(build_wthor_database(&[&[56, 0, 64]]), &["move 2"]);
}

#[test]
fn wthor_reads_names_from_sibling_file() {
    let name_table =
        [&[20, 24, 1, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0], b"Moss".as_slice(), &[0; 16], b"Ren\xe9", &[0; 16]]
            .concat();
    let read_sibling_file = |name: &str| (name == "WTHOR.JOU").then(|| name_table.clone());
    let database = build_wthor_database(&[&[56, 64, 33], &[56]]);
    let (games, report) = formats::read_with_report(
        &database,
        ReadOptions { read_sibling_file: Some(&read_sibling_file), ..ReadOptions::default() },
    )
    .unwrap();
    assert_eq!(
        (games.len(), format_position(&games[0]).as_str(), report.format_warnings(0).len()),
        (2, "c3 d4 e4 e5 f5 / d5 d6 / W", 0)
    );
    assert_sgf_contains(&games[0], &["PB[René]", "PW[Moss]", "RE[B+16]", "DT[2024]"]);
    assert_warnings(&database[..database.len() - 1], &["may be missing", "WTHOR.JOU"]);
    assert_read_error(&name_table, &["list of names"]);
}

#[test]
fn ggf_keeps_komi_and_clocks_and_converts_a_unix_date() {
    let ggf = "(;GM[Othello]DT[945277754]TY[8k]KM[0.50]KB[1]TB[15:00//02:00]TW[05:00]RE[-0.5]B[f5];)";
    let other_properties = "GC[Match type: 8k\nBlack's komi bid: 1\nBlack's clock: 15:00//02:00\nWhite's clock: 05:00]";
    assert_sgf_contains(&read_record(ggf), &["DT[1999-12-15]", "KM[0.50]", "RE[W+0.5]", other_properties]);
    assert_warnings(ggf, &["The komi 0.5 is kept"]);
}
