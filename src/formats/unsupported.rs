//! Detects unsupported file formats, so that the error can name the format.

use super::error::ReadErrorKind;

/// Fails if `bytes` starts with the signature of a known unsupported format.
pub fn reject_binary_formats(bytes: &[u8]) -> Result<(), ReadErrorKind> {
    let starts_with_any = |signatures: &[&[u8]]| signatures.iter().any(|signature| bytes.starts_with(signature));
    let is_lha_at =
        |offset: usize| matches!(bytes.get(offset..offset + 5), Some([b'-', b'l', b'h' | b'z', b'0'..=b'9', b'-']));
    Err(match bytes {
        _ if starts_with_any(&[b"\x89PNG", b"GIF8", b"\xff\xd8\xff", b"<svg"]) => ReadErrorKind::Image,
        _ if starts_with_any(&[b"PK\x03\x04", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ", b"BZh9"]) => {
            ReadErrorKind::Archive
        }
        _ if is_lha_at(2) => ReadErrorKind::Archive,
        _ if is_lha_at(4) => ReadErrorKind::UnsupportedFormat("a packed PandaNet record (.ugz)"),
        _ if starts_with_any(&[b"\xffRenLib"]) => ReadErrorKind::UnsupportedFormat("a RenLib library (.lib)"),
        _ if starts_with_any(&[b"%PDF"]) => ReadErrorKind::UnsupportedFormat("a PDF document"),
        _ if starts_with_any(&[b"\xd0\xcf\x11\xe0", b"{\\rtf"]) => {
            ReadErrorKind::UnsupportedFormat("a word processor's document")
        }
        _ => return Ok(()),
    })
}

/// Fails if `text`, which contains no SGF, is in a known unsupported format. Some would otherwise parse as move lists.
pub fn reject_text_formats(text: &str) -> Result<(), ReadErrorKind> {
    const SAMPLE_BYTES: usize = 1 << 14;
    let sample = text[..text.floor_char_boundary(SAMPLE_BYTES)].trim_start().to_ascii_lowercase();
    let has_any = |patterns: &[&str]| patterns.iter().any(|part| sample.contains(part));
    let has_line = |prefix: &str| sample.lines().any(|line| line.trim_start().starts_with(prefix));
    let is_markup = sample.starts_with('<');
    Err(match () {
        () if is_markup && has_any(&["<database", "bresult="]) => ReadErrorKind::RenjuNet,
        () if is_markup && has_any(&["<svg"]) => ReadErrorKind::Image,
        () if is_markup && has_any(&["<gogame"]) => ReadErrorKind::UnsupportedFormat("a Jago record (XML)"),
        () if is_markup && has_any(&["<html", "<!doctype html"]) => ReadErrorKind::WebPage,
        () if has_line("$$") => ReadErrorKind::UnsupportedFormat("a diagram of Sensei's Library"),
        () if has_line("boardsize ") && has_line("play ") => {
            ReadErrorKind::UnsupportedFormat("a script of GTP commands")
        }
        () if has_line("boardsize ") && (has_line("b 1 ") || has_line("w 1 ") || has_line("setup ")) => {
            ReadErrorKind::UnsupportedFormat("an Ishi record (.go)")
        }
        () if sample.starts_with('{') && has_any(&["\"moves\""]) => {
            ReadErrorKind::UnsupportedFormat("a game in JSON, as OGS and KataGo have it")
        }
        () if has_any(&["1. ", "1."]) && has_any(&["nf3 ", "nf6 ", "nc3 ", "nc6 ", " o-o "]) => {
            ReadErrorKind::UnsupportedFormat("a game of chess (PGN)")
        }
        () => return Ok(()),
    })
}
