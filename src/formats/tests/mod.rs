//! Integration tests for importing and exporting game files.

mod encodings;
mod exports;
mod games;
mod limits;
mod othello_databases;
mod pente_renju;
mod properties;
mod psq;
mod saves;
mod servers;
mod sgf_dialects;
mod sgf_export;
mod sgf_import;
mod transcripts;

use crate::formats::{self, Format, ImportReport, ReadOptions};
use crate::game::Game;
use crate::record::Record;
use crate::rules::Colour;
use crate::rules::notation::format_point;

#[track_caller]
fn read_record(content: impl AsRef<[u8]>) -> Record {
    formats::read_records(content.as_ref(), None).unwrap().remove(0)
}

#[track_caller]
fn read_with_report(content: impl AsRef<[u8]>) -> (Vec<Record>, ImportReport) {
    formats::read_with_report(content.as_ref(), ReadOptions::default()).unwrap()
}

/// Asserts that the first game has exactly one warning per entry of `fragments`, and that each contains its fragment.
#[track_caller]
fn assert_warnings(content: impl AsRef<[u8]>, fragments: &[&str]) {
    let lines = read_with_report(content).1.format_warnings(0);
    assert!(
        lines.len() == fragments.len() && lines.iter().zip(fragments).all(|(line, fragment)| line.contains(fragment)),
        "{lines:?}"
    );
}

/// Asserts that `text` gives the `expected` position with varied line endings, letter case, blank lines and encodings.
#[track_caller]
fn assert_reads_all_text_variants(text: &str, expected: &str) {
    let encode_utf_16 =
        |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
    let variants = [
        text.into(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\n \n{}", text.replace('\n', " \n\n")),
        format!("\u{feff}{}", text.trim_end()),
        format!("{text}\u{1a}"),
        text.to_lowercase(),
        text.to_uppercase(),
    ];
    for bytes in variants
        .map(String::into_bytes)
        .into_iter()
        .chain([encode_utf_16(u16::to_le_bytes), encode_utf_16(u16::to_be_bytes)])
    {
        let (games, report) = read_with_report(&bytes);
        assert_eq!(format_position(&games[0]), expected, "{}", String::from_utf8_lossy(&bytes));
        assert_eq!(games[0].settings, read_record(text).settings);
        assert_eq!(
            report.format_warnings(0).len(),
            read_with_report(text).1.format_warnings(0).len(),
            "{:?}",
            report.format_warnings(0)
        );
    }
}

/// Asserts that the SGF export of `record` contains each of `properties`.
#[track_caller]
fn assert_sgf_contains(record: &Record, properties: &[&str]) {
    let sgf = write_to_string(record, Format::Sgf);
    assert!(properties.iter().all(|property| sgf.contains(property)), "{sgf}");
}

#[track_caller]
fn assert_read_error(content: impl AsRef<[u8]>, fragments: &[&str]) {
    let message = formats::read_records(content.as_ref(), None).map(|_| ()).unwrap_err().to_string();
    assert!(fragments.iter().all(|fragment| message.contains(fragment)) && !message.contains('\n'), "{message}");
}

#[track_caller]
fn write_to_string(record: &Record, format: Format) -> String {
    String::from_utf8(formats::write_record(record, format).unwrap()).unwrap()
}

/// Formats Black's stones, White's stones and the side to move at the head, such as `C3 D4 / E5 / W`.
fn format_position(record: &Record) -> String {
    let game = Game::from_record(record.clone());
    let surface = record.settings.rules.get_description().surface;
    let size = record.settings.size;
    let [black, white] = [Colour::Black, Colour::White].map(|colour| {
        let stones = game.get_board().list_stones().into_iter().filter(|stone| stone.colour == colour);
        let mut names: Vec<_> = stones.map(|stone| format_point(surface, size, stone.at)).collect();
        names.sort();
        names.join(" ")
    });
    format!("{black} / {white} / {}", &game.get_state().to_move.to_string()[..1])
}

fn list_stored_warnings(record: &Record) -> Vec<String> {
    record.iter_subtree(Record::ROOT).filter_map(|node| record[node].get_annotations().warning.clone()).collect()
}

fn get_result(record: &Record) -> Option<String> {
    Game::from_record(record.clone()).get_game_result().map(|ending| ending.to_sgf_result())
}
