//! Share codes: a compressed save in Base64, whose characters chat programs do not reformat.

use data_encoding::BASE64_NOPAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::error::ReadErrorKind;
use super::limits::FileLimit;
use super::ron;
use crate::record::Record;

const START_MARKER: &str = "lineless-game=";
const END_MARKER: char = '=';
const LINE_WIDTH: usize = 64;

/// Encodes `record` as a share code, which [`read_records`](super::read_records) can decode.
pub fn to_share_code(record: &Record) -> String {
    let save = match ron::write_record(record) {
        Ok(save) => save,
        Err(error) => return error.to_string(),
    };
    let encoded_text = BASE64_NOPAD.encode(&compress_to_vec_zlib(save.as_bytes(), 9));
    let mut message =
        format!("{}. To open it, copy this message and paste it into lineless.", record.settings.format_title());
    for (index, character) in START_MARKER.chars().chain(encoded_text.chars()).chain([END_MARKER]).enumerate() {
        message.extend(index.is_multiple_of(LINE_WIDTH).then_some('\n'));
        message.push(character);
    }
    message + "\n"
}

/// Extracts the save from the share code in `text`. Returns `None` if there is no code, and an error if it is corrupt
/// or too large.
pub fn extract_save(text: &str) -> Option<Result<String, ReadErrorKind>> {
    // Chat programs insert spaces, line breaks, quote markers and invisible characters, even inside `START_MARKER`.
    let is_code_character = |c: &char| c.is_ascii_alphanumeric() || matches!(*c, '+' | '/' | END_MARKER);
    let encoded_text: String = text.chars().filter(is_code_character).collect();
    let (_, rest) = encoded_text.split_once(&START_MARKER.chars().filter(is_code_character).collect::<String>())?;
    Some(
        rest.split_once(END_MARKER)
            .ok_or(ReadErrorKind::CorruptShareCode)
            .and_then(|(encoded_text, _)| decompress_save(encoded_text)),
    )
}

fn decompress_save(encoded_text: &str) -> Result<String, ReadErrorKind> {
    let compressed = BASE64_NOPAD.decode(encoded_text.as_bytes()).map_err(|_| ReadErrorKind::CorruptShareCode)?;
    match decompress_to_vec_zlib_with_limit(&compressed, FileLimit::Bytes.get_maximum()) {
        Ok(save) => String::from_utf8(save).map_err(|_| ReadErrorKind::CorruptShareCode),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(FileLimit::Bytes.into()),
        Err(_) => Err(ReadErrorKind::CorruptShareCode),
    }
}
