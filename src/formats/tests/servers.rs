//! Tests the import of Tygem, WBaduk and PandaNet records.

use crate::record::Record;
use encoding_rs::{EUC_KR, GBK, SHIFT_JIS};

use super::{
    assert_read_error, assert_reads_all_text_variants, assert_sgf_contains, assert_warnings, format_position,
    read_record, read_with_report,
};

pub const GIB: &str = r"\HS
\[GAMEWHITENAME=Moss (2D)\]
\[GAMEBLACKNAME=Fern (1K)\]
\[GAMEINFOMAIN=GBKIND:3,GRLT:1,ZIPSU:25,DUM:0,GONGJE:65\]
\[GAMETAG=S1,G65,W1,C2021:03:06:17:29\]
\HE
\GS
2 1 0
4 0 &4
INI 0 1 0 &4
STO 0 2 1 16 2
STO 0 3 2 3 15
STO 0 4 1 0 18
\GE
";

pub const NGF: &str = "Evening game\n19\nMoss   7DP\nFern   5K*\nexample.org\n0\n0\n6\n20210306 [10:30]\n5\n\
    White wins by  resign!\n3\nPMABBRDDR\nPMACWEQQE\nPMADBBTTB\n";

pub const UGF: &str = "[Header]\nLang=SJIS\nCrypt=0,PLAIN_UGF_FILE\nTitle=2021,Club,\nDate=2021/03/06,22:09:00\nRule=JPN\n\
    Size=19\nHdcp=0,-5.50\nWinner=B,7.50\nCoordinateType=IGS\nPlayerB=Fern,2k,,fern@example.org\nPlayerW=Moss,1k,,\n\
    [Data]\nRQ,B1,1,0\nDD,W1,2,0\nAA,B1,3,0\n[ReviewNode]\nNODE,1,0,0,0\nNODE,2,1,18,17\n  VARIATION,\n    NODE,5,2,9,9\n\
    VARIATIONEND,\nNODE,3,2,4,4\nNODE,4,1,1,1\n[ReviewComment]\n.Comment,5\nAlso\ngood\n";

#[test]
fn gib_import_reads_metadata() {
    assert_reads_all_text_variants(GIB, "A1 R17 / D4 / W");
    assert_sgf_contains(&read_record(GIB), &["KM[6.5]", "PB[Fern]", "BR[1K]", "WR[2D]", "RE[W+2.5]", "DT[2021-03-06]"]);
    assert_sgf_contains(&read_record(GIB.replace("GRLT:1", "GRLT:7")), &["RE[B+T]"]);
    assert_warnings(GIB, &[]);
    for (encoding, name) in [(EUC_KR, "바둑왕 김"), (GBK, "石下之臣")] {
        assert_eq!(read_record(encoding.encode(&GIB.replace("Fern", name)).0).names.black, name);
    }
}

#[test]
fn server_formats_imply_handicap_stones() {
    let gib = "\\HS\n\\GS\nINI 0 1 3 &4\nSTO 0 2 2 15 15\nSKI 0 3\n\\GE";
    assert_eq!(format_position(&read_record(gib)), "D16 D4 Q16 / Q4 / W");
    let ngf = read_record("Game\n19\nMoss 7D\nFern 5D\n\n2\n0\n0\n20210306\n5\nBlack loses on time\n1\nPMABWQRRQ");
    assert_eq!((format_position(&ngf).as_str(), ngf.settings.komi), ("D4 Q16 / Q3 / B", 0.0));
    assert_sgf_contains(&ngf, &["RE[W+T]"]);
    assert_eq!(
        format_position(&read_record("[Header]\nHdcp=2,0.5\n[Data]\nCC,B1,0,0\nDC,B1,0,0\nYA,W1,1,0")),
        "C17 D17 /  / B"
    );
}

#[test]
fn ngf_import_adds_half_point_to_komi() {
    assert_reads_all_text_variants(NGF, "A1 R17 / D4 / W");
    assert_sgf_contains(&read_record(NGF), &["KM[6.5]", "PW[Moss]", "WR[7p]", "PB[Fern]", "RE[W+R]", "DT[2021-03-06]"]);
    assert_eq!(read_record(NGF.replace("Evening game", "").replace("example.org", "")).names.white, "Moss");
    let old = read_record("GICup\nGIMoss\nGIFern\nGI\nGI\nGI2006-9-5\nGI19\nGI0\nGI0\nGI6\nGI1\nPMABBRDDR\n");
    assert_sgf_contains(&old, &["KM[6.5]", "DT[2006-09-05]", "Moss and Fern", ";B[qc]"]);
}

#[test]
fn ugf_import_reads_variations_and_comments() {
    assert_reads_all_text_variants(UGF, "A1 S17 / D4 / W");
    let only_nodes = UGF.replace("RQ,B1,1,0\nDD,W1,2,0\nAA,B1,3,0\n", "");
    assert_eq!(read_record(&only_nodes).node_count(), read_record(UGF).node_count());
    for record in [read_record(UGF), read_record(only_nodes)] {
        assert_sgf_contains(&record, &["KM[-5.5]", "RE[B+7.5]", "BR[2k]", "(;W[dp];B[as])\n(;W[ik]C[Also\ngood])"]);
        assert!(!format!("{:?}", record[Record::ROOT]).contains('@'));
    }
    assert_eq!(read_record(SHIFT_JIS.encode(&UGF.replace("Fern", "表")).0).names.black, "表");
}

#[test]
fn invalid_or_missing_data_is_reported() {
    assert_read_error(GIB.replace("0 18", "0 19"), &["line 13", "move 3", "off the board"]);
    assert_warnings(GIB.replace("3 15", "16 2"), &["The main line was cut off: line 12"]);
    assert_read_error(NGF.replace("PMACW", "PMACX"), &["line 14", "move 2"]);
    assert_read_error(UGF.replace("DD,W1", "D,W1"), &["line 15", "move 2"]);
    assert_read_error(UGF.replace("Crypt=0", "Crypt=1"), &["enciphered"]);
    assert_warnings(GIB.replace("\\GE", ""), &["may be missing"]);
    assert_warnings(GIB.replace("\\GE", "WIT 0 1\n\\GE"), &["WIT 0 1"]);
    assert_warnings(GIB.replace("DUM:0", "DUM:5"), &["DUM"]);
    assert_warnings(NGF.replace("PMADBBTTB\n", ""), &["may be missing"]);
    assert_warnings(UGF.replace("5,2,9,9", "5,2,18,17"), &["cut off", "Also", "good"]);
    assert_warnings(format!("{UGF}[Figure]\n.Fig,1"), &[".Fig"]);
    assert!(!read_with_report(GIB).1.is_lossless());
}

#[test]
fn unsupported_format_error_names_format() {
    assert_read_error("<?xml version=\"1.0\"?>\n<database><game><move>h8 i9</move></game></database>", &["RenjuNet"]);
    assert_read_error(b"PP\x20\x01-lh5-\x00", &[".ugz"]);
    assert_read_error(b"\xffRenLib\xff\x03", &["RenLib"]);
    assert_read_error("[White \"Moss\"]\n\n1. c4 e6 2. Nf3 d5", &["chess"]);
    assert_read_error("EVENT Cup\nBOARDSIZE 19\nB 1 q16\nW 2 d4", &["Ishi"]);
    assert_read_error("{\"width\": 19, \"moves\": [[3, 3, 100]]}", &["JSON"]);
    assert_read_error("$$B Corner\n$$ | . . X O", &["Sensei"]);
    assert_read_error("<!DOCTYPE html><html>Log in</html>", &["web page"]);
}

#[test]
fn format_detection_ignores_sgf_comments() {
    for quoted in [GIB, NGF, UGF, super::pente_renju::PENTE, "\n19\nPMABBRDDR\n"] {
        let sgf = format!("(;SZ[9]C[{}];B[ee])", quoted.replace('\\', "\\\\").replace(']', "\\]"));
        assert_eq!(format_position(&read_record(sgf)), "E5 /  / W");
    }
}
