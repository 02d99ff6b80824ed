//! Converts records to and from bytes, and renders scenes as images. It does not access the file system.

mod builder;
mod collection;
mod encoding;
mod error;
mod format;
mod gib;
#[cfg_attr(not(feature = "pictures"), path = "image_stub.rs")]
mod image;
mod limits;
mod move_list;
mod ngf;
mod omissions;
mod pente_org;
mod pos;
mod psq;
mod replayable;
mod ron;
mod sgf;
mod share_code;
#[cfg(test)]
mod tests;
mod time;
mod transcript;
mod ugf;
mod unsupported;
mod warning;
mod wthor;

pub use encoding::Encoding;
pub use error::{ReadError, WriteError};
pub use format::Format;
pub use image::{render_animation, render_image};
pub use limits::MAX_FILE_BYTES;
pub use omissions::describe_omissions;
pub use sgf::has_explicit_rules;
pub use share_code::to_share_code;
pub use warning::ImportReport;
#[cfg(feature = "internals")]
pub use warning::ImportWarning;

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use crate::record::Record;
use collection::Collection;
use error::ReadErrorKind;
use limits::FileLimit;

/// A callback that returns the bytes of the named file in the same directory as the file being read.
pub type SiblingFileReader<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// Optional inputs for reading a file.
#[derive(Clone, Copy, Default)]
pub struct ReadOptions<'a> {
    /// The format implied by the extension. Detection uses the content, so this mainly selects the error message.
    pub format: Option<Format>,
    /// The encoding chosen by the user, which overrides the file's declaration.
    pub encoding: Option<Encoding>,
    pub read_sibling_file: Option<SiblingFileReader<'a>>,
}

/// Parses `bytes` into at least one valid record and a report. Fails if no game can be read or a limit is exceeded.
///
/// The head is where this program saved it in a RON or SGF file, and otherwise the end of the main line.
pub fn read_with_report(bytes: &[u8], options: ReadOptions<'_>) -> Result<(Vec<Record>, ImportReport), ReadError> {
    FileLimit::Bytes.check_count(bytes.len())?;
    unsupported::reject_binary_formats(bytes)?;
    if wthor::is_database(bytes) {
        let Collection { games, warnings, .. } = wthor::read_collection(bytes, options.read_sibling_file)?;
        let report = ImportReport { format: Format::Wthor, game_count: games.len(), warnings, is_lossless: false };
        return Ok((games, report));
    }
    // One `--encoding` applies to every file of a GTP session, and must not corrupt the program's own saves.
    let chosen = options.encoding.filter(|_| !str::from_utf8(bytes).is_ok_and(ron::is_save));
    let declared = ugf::find_declared_encoding(bytes).or_else(|| sgf::find_declared_encoding(bytes));
    let (text, encoding_notice) = encoding::decode_text(bytes, chosen, declared);
    let text = convert_cr_line_endings(text);
    let (format, Collection { games, mut warnings, .. }) = read_text(&text, options.format)?;
    warnings.splice(..0, encoding_notice.map(|warning| (None, warning)));
    let is_reproducible = match (format, &games[..]) {
        (Format::Ron | Format::Sgf, [_]) => true,
        (Format::Transcript, [record]) => transcript::is_written_as(record, &text),
        _ => false,
    };
    let is_lossless = is_reproducible && !warnings.iter().any(|(_, warning)| warning.is_loss());
    let report = ImportReport { format, game_count: games.len(), warnings, is_lossless };
    Ok((games, report))
}

/// Like [`read_with_report`], but discards the report. Intended for native saves, which produce no warnings.
pub fn read_records(bytes: &[u8], format: Option<Format>) -> Result<Vec<Record>, ReadError> {
    read_with_report(bytes, ReadOptions { format, ..ReadOptions::default() }).map(|(games, _)| games)
}

/// Deserializes a stored RON file other than a game, such as the settings, from any encoding that a game may have.
pub fn deserialize_ron<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ::ron::error::SpannedError> {
    let (text, warning) = encoding::decode_text(bytes, None, None);
    if let Some(warning) = warning {
        tracing::warn!(%warning, "a stored file is not valid Unicode");
    }
    ::ron::from_str(&text)
}

/// Converts the CR line endings of classic Mac OS to LF. An editor may have appended a final LF to such a text.
fn convert_cr_line_endings(text: Cow<'_, str>) -> Cow<'_, str> {
    let has_cr_endings = text.contains('\r') && !text.trim_end().contains('\n');
    if has_cr_endings { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Detects the format and parses `text`. Leading signatures are tested first, because a comment can quote another
/// format.
fn read_text(text: &str, hint: Option<Format>) -> Result<(Format, Collection), ReadError> {
    Ok(match text {
        _ if text.trim().is_empty() => return Err(ReadErrorKind::Empty.into()),
        _ if ron::is_save(text) => (Format::Ron, ron::read_record(text)?.into()),
        _ if is_binary(text) => return Err(ReadErrorKind::NoGame.into()),
        _ if psq::is_record(text) => (Format::Psq, psq::read_collection(text)?),
        _ if gib::is_record(text) => (Format::Gib, gib::read_collection(text)?),
        _ if ugf::is_record(text) => (Format::Ugf, ugf::read_collection(text)?),
        _ if sgf::ggf::is_record(text) => (Format::Ggf, sgf::ggf::read_collection(text)?),
        _ if pente_org::has_site_tags(text) => (Format::Transcript, pente_org::read_collection(text)?),
        _ if sgf::contains_game(text) => (Format::Sgf, sgf::read_collection(text)?),
        _ if ngf::is_record(text, hint == Some(Format::Ngf)) => (Format::Ngf, ngf::read_collection(text)?),
        _ => match share_code::extract_save(text) {
            // The text around the share code is discarded, so the file is not reported as a save.
            Some(save) => (Format::Transcript, ron::read_record(&save?)?.into()),
            None => read_unsigned_text(text, hint)?,
        },
    })
}

/// Parses text without a format signature as a move list, or as a save with a malformed start, so that the error has a
/// line number.
fn read_unsigned_text(text: &str, hint: Option<Format>) -> Result<(Format, Collection), ReadError> {
    unsupported::reject_text_formats(text)?;
    let moves = match text {
        _ if pos::has_title(text) => Some(pos::read_collection(text)),
        _ if pente_org::has_pente_opening(text) => Some(pente_org::read_collection(text)),
        _ if pos::is_record(text) => Some(pos::read_collection(text)),
        _ => transcript::read_collection(text),
    };
    let has_ron_syntax = ron::find_first_field(text).is_some();
    match moves {
        Some(Ok(games)) => Ok((Format::Transcript, games)),
        _ if hint == Some(Format::Ron) || (has_ron_syntax && hint.is_none()) => {
            Ok((Format::Ron, ron::read_record(text)?.into()))
        }
        Some(Err(error)) if hint != Some(Format::Sgf) => Err(error),
        _ => Err(ReadErrorKind::NoGame.into()),
    }
}

/// Returns whether `text` has too many control characters. Random bytes could otherwise parse as a game.
fn is_binary(text: &str) -> bool {
    const SAMPLE_CHARS: usize = 1000;
    let is_control_character = |c: &char| c.is_ascii_control() && !c.is_ascii_whitespace() && *c != '\0';
    !text.starts_with("(;") && text.chars().take(SAMPLE_CHARS).filter(is_control_character).count() > SAMPLE_CHARS / 25
}

/// Serializes `record` in a text `format`. Fails if `format` cannot represent it or the output could not be read back.
pub fn write_record(record: &Record, format: Format) -> Result<Vec<u8>, WriteError> {
    let text = match format {
        Format::Ron => {
            let text = ron::write_record(record)?;
            ron::check_value_count(&text)?;
            text
        }
        Format::Sgf => sgf::write_record(record)?,
        Format::Transcript => transcript::write_record(record)?,
        _ => return Err(WriteError::NotRecordFormat(format)),
    };
    if format != Format::Ron {
        replayable::check_replayable(record)?;
    }
    FileLimit::Bytes.check_count(text.len())?;
    Ok(text.into_bytes())
}
