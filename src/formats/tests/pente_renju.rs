//! Tests the import and export of Pente and Renju transcripts.

use crate::formats::{self, Format};
use crate::rules::{GomokuRules, Rules};

use super::{
    assert_read_error, assert_reads_all_text_variants, assert_sgf_contains, assert_warnings, format_position,
    read_record, read_with_report, write_to_string,
};

pub const PENTE: &str = "[Game \"Pente\"]\n[Date \"01/07/2014\"]\n[Rated \"N\"]\n[Player 1 Name \"Fern\"]\n\
    [Player 2 Name \"Moss\"]\n[Result \"1-0\"]\n\n1. K10 L11 2.\nN10 M12 3. N13 1-0\n";

#[test]
fn pente_org_import_applies_captures() {
    assert_reads_all_text_variants(PENTE, "K10 N10 N13 /  / W");
    assert_sgf_contains(&read_record(PENTE), &["RU[Pente]", "PB[Fern]", "DT[2014-01-07]", "RE[B+]", "Rated: N"]);
    assert_eq!(format_position(&read_record("K10,L11,N10")), "K10 N10 / L11 / W");
    assert_eq!(read_with_report(PENTE.repeat(3)).0.len(), 3);
    assert_warnings(PENTE.replace("N10 M12 3. N13", "L10"), &["opening rule"]);
    assert_read_error(PENTE.replace("M12", "I12"), &["line 9", "move 4", "I12"]);
    assert_read_error(PENTE.replace("Pente", "Keryo-Pente"), &["Keryo-Pente"]);
}

#[test]
fn pente_export_uses_pente_org_format() {
    let text = write_to_string(&read_record("1. K10 L11 2. N10"), Format::Transcript);
    assert!(text.starts_with("[Game \"Pente\"]\n") && text.ends_with("\"]\n\n1. K10 L11 2. N10 *\n"), "{text}");
    assert_eq!(read_record(write_to_string(&read_record(PENTE), Format::Transcript)).names, read_record(PENTE).names);
}

#[test]
fn renju_notation_includes_column_i() {
    assert_reads_all_text_variants("h8i9j10\nh9g7\n", "G7 H8 K10 / H9 J9 / W");
    for text in ["Club game\n1. h8 2. i9 3. j10 4. h9 5. g7", "h8, i9, j10, h9, g7", "h8\ni9\nj10\nh9\ng7"] {
        assert_eq!(write_to_string(&read_record(text), Format::Transcript), "h8i9j10h9g7\n", "{text}");
    }
    assert_eq!(read_record("h8").settings.rules, Rules::Gomoku(GomokuRules::Renju));
    assert_warnings("h8i9\nthen we left", &["then we left", "Renju on 15 x 15"]);
    assert_eq!(read_with_report("h8i9\nh8h9").0.len(), 2);
    assert_read_error("h8i9p10", &["move 3", "p10"]);
    assert_read_error("h8 i9 9j", &["move 3", "9"]);
}

#[test]
fn ambiguous_transcript_is_titled_or_rejected() {
    assert_eq!(write_to_string(&read_record("(;GM[4]SZ[15];B[fk];W[dj])"), Format::Transcript), "Renju\nf5d6\n");
    assert_eq!(format_position(&read_record("Renju\nf5d6")), "F5 / D6 / B");
    for sgf in ["(;GM[4]SZ[13];B[gg])", "(;GM[4]SZ[13]RU[Pente]AB[gg];W[aa])"] {
        assert!(formats::write_record(&read_record(sgf), Format::Transcript).is_err(), "{sgf}");
    }
}
