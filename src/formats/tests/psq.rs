//! Tests the import of Piskvork's Gomoku records.

use crate::record::Record;
use crate::rules::{GomokuRules, Rules};

use super::{assert_read_error, format_position, get_result, read_record};

pub const FIVE_IN_A_ROW_PSQ: &str = "Piskvorky 15x15, 11:11, 0\r\n1,1,5\r\n1,2,0\n2,1,0\n2,2,0\n3,1,0\n3,2,0\n4,1,0\n4,2,0\n5,1,0\nONE.zip\nTWO.zip\n-1\n";

#[test]
fn psq_uses_top_left_origin_and_detects_win() {
    let record = read_record(FIVE_IN_A_ROW_PSQ);
    assert_eq!(format_position(&record), "A15 B15 C15 D15 E15 / A14 B14 C14 D14 / W");
    assert_eq!(get_result(&record).unwrap(), "B+");
    assert_eq!(record[Record::ROOT].get_annotations().comment, "Played by ONE and TWO.");
}

#[test]
fn psq_loads_moves_after_completed_row() {
    let after_six = read_record(FIVE_IN_A_ROW_PSQ.replace("5,1,0", "6,1,0\n9,9,0\n5,1,0\n5,2,0"));
    assert_eq!(after_six.settings.rules, Rules::Gomoku(GomokuRules::Exact));
    assert_eq!(get_result(&after_six).unwrap(), "W+");
    let after_five = read_record(FIVE_IN_A_ROW_PSQ.replace("5,1,0", "5,1,0\n9,9,0"));
    assert_eq!((after_five.node_count(), get_result(&after_five)), (11, None));
}

#[test]
fn tournament_name_selects_rules() {
    assert_eq!(
        read_record(format!("{FIVE_IN_A_ROW_PSQ}1,Renju15_1\n")).settings.rules,
        Rules::Gomoku(GomokuRules::Renju)
    );
}

#[test]
fn psq_error_names_invalid_line() {
    assert_read_error(FIVE_IN_A_ROW_PSQ.replace("2,2,0", "2,1,0"), &["line 5", "move 4", "occupied"]);
    assert_read_error(FIVE_IN_A_ROW_PSQ.replace("2,2,0", "16,0,0"), &["line 5", "move 4", "off the board"]);
    assert_read_error(FIVE_IN_A_ROW_PSQ.replace("2,2,0", "two"), &["line 5", "two"]);
    assert_read_error(FIVE_IN_A_ROW_PSQ.replace("5,1,0", "5,x,0"), &["line 10", "5,x,0"]);
    assert_read_error(FIVE_IN_A_ROW_PSQ.replace("15x15", "15x20"), &["size 15x20"]);
    assert_read_error(FIVE_IN_A_ROW_PSQ.replace("15x15", "99x99"), &["size 99"]);
}
