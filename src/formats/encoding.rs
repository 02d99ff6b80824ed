//! Decodes bytes to text before parsing, because the trail byte of a multi-byte character can equal `\` or `]`.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, SHIFT_JIS, UTF_8};

use super::error::format_excerpt;
use super::warning::ImportWarning;

/// The character encoding of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("no encoding is named \"{0}\"; name one such as utf-8, gbk, big5, shift_jis, euc-kr or windows-1250")]
pub struct ParseEncodingError(String);

impl Encoding {
    pub const UTF_8: Encoding = Encoding(UTF_8);

    /// Lists the encodings that are common in game records, each with the languages that use it.
    pub fn list_choices() -> [(Encoding, &'static str); 13] {
        use encoding_rs::{ISO_8859_2, KOI8_R, WINDOWS_874, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254};
        let encodings = [
            (UTF_8, "Unicode"),
            (GBK, "Chinese, simplified"),
            (BIG5, "Chinese, traditional"),
            (SHIFT_JIS, "Japanese"),
            (EUC_JP, "Japanese, from Unix"),
            (EUC_KR, "Korean"),
            (WINDOWS_1252, "Western European"),
            (WINDOWS_1250, "Central European"),
            (ISO_8859_2, "Central European, from Unix"),
            (WINDOWS_1251, "Cyrillic"),
            (KOI8_R, "Cyrillic, from Unix"),
            (WINDOWS_1254, "Turkish"),
            (WINDOWS_874, "Thai"),
        ];
        encodings.map(|(encoding, languages)| (Encoding(encoding), languages))
    }

    /// Returns the encoding that a file declares as `label`. UTF-16 maps to UTF-8, because the label was readable as
    /// ASCII.
    pub(super) fn from_declaration(label: &[u8]) -> Option<Self> {
        Self::from_label(label).map(|Encoding(encoding)| Encoding(encoding.output_encoding()))
    }

    /// Returns the encoding named `label`, ignoring punctuation and letter case.
    fn from_label(label: &[u8]) -> Option<Self> {
        let normalized_label: Vec<_> =
            label.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase).collect();
        let lookup_label = encoding_rs::Encoding::for_label_no_replacement;
        Some(Encoding(match normalized_label.as_slice() {
            b"cp932" | b"shiftjis" => SHIFT_JIS,
            b"cp936" | b"ms936" | b"euccn" | b"gb" => GBK,
            b"cp949" | b"ms949" | b"uhc" | b"euckr" => EUC_KR,
            b"cp950" | b"ms950" => BIG5,
            b"eucjp" => EUC_JP,
            [b'w', b'i', b'n', b'd', b'o', b'w', b's', page @ ..] => {
                lookup_label(label).or(lookup_label(&[b"cp", page].concat()))?
            }
            _ => lookup_label(label).or(lookup_label(&normalized_label))?,
        }))
    }
}

impl FromStr for Encoding {
    type Err = ParseEncodingError;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        Self::from_label(label.as_bytes()).ok_or_else(|| ParseEncodingError(format_excerpt(label)))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// Decodes `bytes` in the `chosen` encoding; else as UTF-8 if the detector finds that; else in the `declared`
/// encoding; else in the detector's guess. A byte-order mark overrides all four.
///
/// The warning reports a decoding error or a guess.
pub fn decode_text(
    bytes: &[u8],
    chosen: Option<Encoding>,
    declared: Option<Encoding>,
) -> (Cow<'_, str>, Option<ImportWarning>) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, true);
    let detected = Encoding(detector.guess(None, Utf8Detection::Allow));
    let explicit_encoding = chosen.or((detected == Encoding::UTF_8).then_some(detected)).or(declared);
    let (text, used_encoding, has_errors) = explicit_encoding.unwrap_or(detected).0.decode(bytes);
    let encoding = Encoding(used_encoding);
    let warning = if has_errors {
        Some(ImportWarning::DamagedText { encoding, count: text.matches(char::REPLACEMENT_CHARACTER).count() })
    } else {
        (explicit_encoding.is_none() && encoding == detected).then_some(ImportWarning::GuessedEncoding(encoding))
    };
    (text, warning)
}
