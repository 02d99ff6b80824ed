//! Tests that non-standard SGF is imported either losslessly or with a warning.

use crate::formats::{self, Format};
use crate::rules::{GoRules, GomokuRules, Rules};

use super::{
    assert_read_error, assert_sgf_contains, assert_warnings, format_position, list_stored_warnings, read_record,
    read_with_report, write_to_string,
};

#[test]
fn unescaped_bracket_stays_in_comment() {
    for comment in [
        "a joke (by North [3k])",
        "North [3k] (observer): hi",
        "so :]) it goes",
        "[1] [2]; and ]",
        "North [3k] South [2k] hi",
    ] {
        let sgf = format!("(;SZ[9];B[ee]C[{comment}];W[cc])");
        let record = read_record(&sgf);
        let first_move = record[record.head()].parent().unwrap();
        assert_eq!(
            (format_position(&record).as_str(), record[first_move].get_annotations().comment.as_str()),
            ("E5 / C7 / B", comment)
        );
        assert!(read_with_report(&sgf).1.is_lossless());
        assert_warnings(&sgf, &["inside a text"]);
    }
    assert_eq!(read_with_report("(;C[sad :[])\nGame 2\n(;SZ[9];B[ee])").0.len(), 2);
}

#[test]
fn the_first_parenthesis_or_semicolon_may_be_missing() {
    for start in [";GM[1]SZ[9]", "Subject: a game\n\n;FF[4]SZ[9]", ";PB[Fern]SZ[9]", "SZ[9]", "(\r\nTE[Cup]SZ[9]"] {
        let record = read_record(format!("{start};B[ee](;W[cc])(;W[dd]))"));
        assert_eq!((format_position(&record).as_str(), record.node_count()), ("E5 / C7 / B", 4), "{start}");
    }
}

#[test]
fn parser_accepts_line_break_inside_token() {
    for header in ["S\nZ[13]K\r\nM[6.5]", "SZ[1\n3]KM[6\n.5]", "SZ[1\\\n3]KM\n[6.\r\n5]"] {
        let settings = read_record(format!("(;GM[1]{header};B[ee])")).settings;
        assert_eq!((settings.size, settings.komi), (13, 6.5), "{header}");
    }
}

#[test]
fn komi_may_have_a_fraction_or_be_in_words() {
    for (header, komi) in [
        ("KM[6½]", 6.5),
        ("KM[6 1/2]", 6.5),
        ("KM[-½]", -0.5),
        ("KM[５目半]", 5.5),
        ("KM[6집반]", 6.5),
        ("KM[黑贴3又3/4子]", 7.5),
        ("KO[7.5]", 7.5),
        ("KO[黒6目半]", 6.5),
        ("KO[なし]", 0.0),
        ("KM[5]KO[7]", 5.0),
    ] {
        assert_eq!(read_record(format!("(;{header};B[aa])")).settings.komi, komi, "{header}");
    }
    assert_warnings("(;KM[6½])", &["\"6½\" is read as 6.5"]);
    assert_warnings("(;KM[6 or 7])", &["cannot be used"]);
    assert_sgf_contains(&read_record("(\nTE[Cup]RD[2024-05-05]HD[2];W[aa])"), &["EV[Cup]", "DT[2024-05-05]", "HA[2]"]);
}

#[test]
fn katago_rule_string_selects_rules() {
    for (name, rules, warning_count) in [
        ("koPOSITIONALscoreAREAtaxNONEsui0whbN", GoRules::Chinese, 0),
        ("koPOSITIONALscoreAREAtaxNONEsui1", GoRules::NewZealand, 0),
        ("koSITUATIONALscoreAREAtaxNONEsui0whbN-1", GoRules::Aga, 0),
        ("koSIMPLEscoreTERRITORYtaxSEKIsui0", GoRules::Japanese, 0),
        ("koSIMPLEscoreTERRITORYtaxNONEsui0", GoRules::Classic, 0),
        ("koSIMPLEscoreAREAtaxALLsui0", GoRules::NewZealand, 1),
        ("house rules", GoRules::Japanese, 1),
    ] {
        let (games, report) = read_with_report(format!("(;RU[{name}])"));
        assert_eq!(
            (games[0].settings.rules, report.format_warnings(0).len()),
            (Rules::Go(rules), warning_count),
            "{name}"
        );
        assert_sgf_contains(&games[0], &[name]);
    }
}

#[test]
fn handicap_compensation_follows_rule_name() {
    for (name, compensation) in [
        ("NZ", 0.0),
        ("New Zealand", 0.0),
        ("Tromp-Taylor", 0.0),
        ("koPOSITIONALscoreAREAtaxNONEsui1", 0.0),
        (r#"{"ko":"SIMPLE","scoring":"AREA","whiteHandicapBonus":"N-1"}"#, 2.0),
        ("AGA", 2.0),
        ("Chinese", 3.0),
        ("GOE", 3.0),
    ] {
        let record = read_record(format!("(;SZ[9]RU[{name}]KM[0]HA[3];W[aa])"));
        for format in [Format::Ron, Format::Sgf] {
            let settings = read_record(write_to_string(&record, format)).settings;
            assert_eq!(settings.compute_white_bonus(), compensation, "{name}");
        }
    }
}

#[test]
fn saving_adds_no_rules_and_no_komi() {
    let mut record = read_record(write_to_string(&read_record("(;SZ[9];B[ee])"), Format::Ron));
    assert!(
        !formats::has_explicit_rules(&record) && write_to_string(&record, Format::Sgf).ends_with("]SZ[9];B[ee])\n")
    );
    (record.settings.rules, record.settings.komi) = (Rules::Go(GoRules::Aga), 7.5);
    assert_sgf_contains(&record, &["RU[AGA]KM[7.5]"]);
    assert_sgf_contains(&read_record("(;RU[Japanese]KM[0])"), &["RU[Japanese]KM[0]"]);
}

#[test]
fn invalid_move_truncates_only_its_variation() {
    let sgf = "(;SZ[9];B[ee](;W[cc])\n(;W[dd];B[ee](;W[aa])(;W[bb]))(;AB[zz])(;W[gg]C[sound]))";
    assert_warnings(sgf, &["line 2: move 3 (Black E5)", "AB[zz]"]);
    let (games, report) = read_with_report(sgf);
    assert_eq!((games[0].node_count(), list_stored_warnings(&games[0]).len(), report.is_lossless()), (5, 2, false));
    assert_sgf_contains(&games[0], &["sound"]);
}

#[test]
fn skipped_text_warns_and_marks_import_lossy() {
    for (sgf, fragment) in [
        ("From: North\n(;B[aa])", "From: North"),
        ("(;B[aa])\n//AI 1 55.2", "line 2"),
        ("(;B[aa] oops ;W[bb])", "oops"),
        ("(;B[aa];[bb])", "[bb]"),
        ("(;PB[a]PB[b])", "PB"),
    ] {
        assert_warnings(sgf, &[fragment]);
        assert!(!read_with_report(sgf).1.is_lossless(), "{sgf}");
    }
    assert!(read_with_report("\n(;SZ[9]\\r\\n;B[aa]\n))\n\0").1.is_lossless());
}

#[test]
fn fox_handicap_is_mirrored() {
    assert_eq!(
        format_position(&read_record("(;HA[6]AP[GNU Go:3.8]TC[3]TT[20];W[aa])")),
        "D16 D4 K16 K4 Q16 Q4 / A19 / B"
    );
    assert_eq!(format_position(&read_record("(;HA[6];W[aa])")), "D10 D16 D4 Q10 Q16 Q4 / A19 / B");
    assert_eq!(format_position(&read_record("(;HA[6];W[pj])")), "D16 D4 K16 K4 Q16 Q4 / Q10 / B");
}

#[test]
fn pl_property_applies_unless_next_move_conflicts() {
    assert_eq!(format_position(&read_record("(;SZ[9];B[ee]PL[B])")), "E5 /  / B");
    assert_warnings("(;SZ[9];B[ee]PL[B];B[cc])", &[]);
    assert_eq!(read_record("(;SZ[9];PL[B]B[ee];PL[W]W[cc];B[aa])").node_count(), 4);
}

#[test]
fn moves_may_be_printed_coordinates() {
    assert_eq!(format_position(&read_record("(;B[Q17];W[c4];B[J10])")), "J10 Q17 / C4 / W");
    assert_warnings("(;B[Q17];W[C4])", &["printed"]);
}

#[test]
fn game_kind_is_inferred_from_header() {
    for header in ["GM[5]SZ[15]", "GM[1]SZ[15]RU[Renju]", "GM[1]SZ[15];B[hh];W[ig]"] {
        assert_eq!(read_record(format!("(;{header})")).settings.rules, Rules::Gomoku(GomokuRules::Renju), "{header}");
    }
    assert_eq!(read_record("(;GM[1]SZ[15]KM[6.5];B[hh];W[ig])").settings.rules, Rules::Go(GoRules::Japanese));
    assert_eq!(read_record("(;EV[go13.ch.1];B[aa])").settings.size, 13);
    assert_read_error("(;EV[hex.ch.1]SZ[13];B[aa])", &["hex"]);
    assert_read_error("(;GM[11];B[a1])", &["Hex"]);
}
