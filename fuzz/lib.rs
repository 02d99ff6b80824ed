//! The invariants that the fuzz targets check for the file readers.

use lineless::internals::formats::{self, Format, ReadOptions, WriteError};
use lineless::internals::game::Game;

/// Opens `bytes` and asserts that errors and warnings contain no control characters, that the record round-trips
/// through a save, that each export can be read again, and that a `Game` can be created from it.
pub fn assert_read_invariants(bytes: &[u8], hint: Option<Format>) {
    let record = match formats::read_with_report(bytes, ReadOptions { format: hint, ..ReadOptions::default() }) {
        Ok((mut records, report)) => {
            assert!(!report.format_warnings(0).concat().contains(char::is_control), "{report:?}");
            records.swap_remove(0)
        }
        Err(error) => return assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    };
    match formats::write_record(&record, Format::Ron) {
        Ok(saved) => assert_eq!(formats::read_records(&saved, None).expect("a written save is readable")[0], record),
        // SGF's compressed point lists can expand to more stones or marks than the save format allows.
        Err(error) => assert!(matches!(error, WriteError::LimitExceeded(_)), "{error}"),
    }
    for written in [Format::Sgf, Format::Transcript].into_iter().flat_map(|format| formats::write_record(&record, format)) {
        formats::read_records(&written, None).expect("an exported file is readable");
    }
    Game::from_record(record).list_ghosts();
}
