//! Tests files above and just below the size limits.

use crate::formats::{self, Format, MAX_FILE_BYTES};
use crate::record::{NodeStep, Record};
use data_encoding::BASE64_NOPAD;

use super::{assert_read_error, read_record, write_to_string};

#[test]
fn reader_error_names_exceeded_limit() {
    assert_read_error(vec![b' '; MAX_FILE_BYTES as usize + 1], &["limit of 32 MiB"]);
    assert_read_error(format!("(;FF[4]{})", ";".repeat(Record::MAX_NODE_COUNT)), &["250000 nodes"]);
    assert_read_error(format!("(;FF[4]{}", "(".repeat(Record::MAX_NODE_COUNT)), &["nesting"]);
    assert_read_error(format!("(;C[{}])", "a".repeat(Record::MAX_TEXT_BYTES + 1)), &["1048576 bytes"]);
    assert_read_error(format!("(;SZ[52]TR{})", "[aa:ZZ]".repeat(1000)), &["1200000 values"]);
    assert_read_error(format!("(version: 1, nodes: [{}", ",".repeat(1_200_000)), &["1200000 values"]);
    assert_read_error("(;SZ[2])".repeat(20_001), &["20000 games"]);
}

#[test]
fn share_code_decompression_is_limited() {
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; MAX_FILE_BYTES as usize + 1], 1);
    assert_read_error(format!("lineless-game={}=", BASE64_NOPAD.encode(&compressed)), &["limit of 32 MiB"]);
}

#[test]
fn deep_nesting_is_read_written_and_dropped_on_a_small_stack() {
    let depth = 20_000;
    let sgf = format!("(;SZ[9]{}{}", "(;B[])(;W[]".repeat(depth), ")".repeat(depth + 1));
    let round_trip = move || {
        [Format::Sgf, Format::Ron].map(|format| read_record(write_to_string(&read_record(&sgf), format)).node_count())
    };
    let counts = std::thread::Builder::new().stack_size(256 << 10).spawn(round_trip).unwrap().join().unwrap();
    assert_eq!(counts, [2 * depth + 1; 2]);
    assert_read_error(format!("(game: {}", "[".repeat(depth)), &["line 1"]);
}

#[test]
fn writer_rejects_oversized_record() {
    let mut record = read_record("(;SZ[9])");
    for _ in 0..33 {
        let node = record.add_node(Record::ROOT, NodeStep::Empty).unwrap();
        record.annotations_mut(node).comment = "a".repeat(Record::MAX_TEXT_BYTES);
    }
    assert!(formats::write_record(&record, Format::Sgf).unwrap_err().to_string().contains("32 MiB"));
}

#[test]
fn limits_apply_to_every_format() {
    let repeat_over_limit = |line: &str| line.repeat(Record::MAX_NODE_COUNT + 1);
    assert_read_error(format!("\\HS\n\\GS\n{}", repeat_over_limit("SKI\n")), &["250000 nodes"]);
    assert_read_error(format!("{}{}", super::servers::NGF, repeat_over_limit("PMABBAAAA\n")), &["250000 nodes"]);
    assert_read_error(format!("[Header]\n[Data]\n{}", repeat_over_limit("YA,B\n")), &["250000 nodes"]);
    let oversized_text = "a".repeat(Record::MAX_TEXT_BYTES + 1);
    assert_read_error(format!("[Player 1 Name \"{oversized_text}\"]\nK10"), &["1048576 bytes"]);
    assert_read_error(format!("{oversized_text}\nh8"), &["1048576 bytes"]);
    assert_read_error("(;GM[Othello]TY[10];)".repeat(20_001), &["20000 games"]);
    assert_read_error(super::othello_databases::build_wthor_database(&[[].as_slice(); 20_001]), &["20000 games"]);
}

#[test]
fn warning_text_is_bounded_for_many_invalid_variations() {
    let (games, report) = super::read_with_report(format!("(;SZ[9];B[aa](;W[bb]){})", "\n(;W[aa])".repeat(5000)));
    assert_eq!((report.list_warnings(0).len(), report.format_warnings(0).len()), (5000, 11));
    assert!(super::list_stored_warnings(&games[0])[0].len() < 1000);
}
