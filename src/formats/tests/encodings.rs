//! Tests the detection and decoding of text encodings.

use crate::formats::{self, Format, ReadOptions};
use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, ISO_2022_JP, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252,
};

use super::{assert_warnings, format_position, read_record, read_with_report, write_to_string};

fn format_game(header: &str, name: &str) -> String {
    format!("(;{header}SZ[9]PB[{name}];B[ee]C[{name}];W[cc])")
}

fn encode_game(encoding: &'static Encoding, header: &str, name: &str) -> Vec<u8> {
    encoding.encode(&format_game(header, name)).0.into()
}

fn encode_utf_16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes]
        .map(|to_bytes| format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect())
}

#[track_caller]
fn assert_decodes(bytes: &[u8], expected_name: &str, expected_warnings: &[&str]) {
    let record = read_record(bytes);
    assert_eq!((record.names.black.as_str(), format_position(&record).as_str()), (expected_name, "E5 / C7 / B"));
    assert_warnings(bytes, expected_warnings);
}

#[test]
fn declared_encoding_is_used_even_where_a_trail_byte_equals_a_bracket() {
    for (encoding, header, name) in [
        (SHIFT_JIS, "CA[Shift_JIS]", "表ゾ能"),
        (SHIFT_JIS, "CA[cp932]", "表"),
        (BIG5, "CA[big5]", "也許成功"),
        (GBK, "CA[GB-2312]", "聂卫平"),
        (GBK, "CA[gbk]", "联通"),
        (EUC_KR, "CA[CP949]", "이창호"),
        (ISO_2022_JP, "CA[ISO-2022-JP]", "本因坊"),
        (WINDOWS_1251, "CA[windows-1251]", "Ян"),
    ] {
        assert_decodes(&encode_game(encoding, header, name), name, &[]);
    }
}

#[test]
fn valid_utf_8_overrides_the_declaration() {
    for header in ["", "CA[ISO-8859-1]", "CA[gb2312]", "CA[UTF-16]", "CA[nonsense]"] {
        for name in ["René", "柯洁"] {
            assert_decodes(&encode_game(UTF_8, header, name), name, &[]);
        }
    }
}

#[test]
fn undeclared_encoding_is_guessed_with_a_warning_and_the_file_is_protected() {
    for (encoding, name) in [
        (SHIFT_JIS, "ここも可能"),
        (EUC_JP, "これは良い手です"),
        (ISO_2022_JP, "本因坊"),
        (GBK, "这一手很稳，黑棋领先"),
        (BIG5, "這一手也許成功"),
        (EUC_KR, "흑이 유리합니다"),
        (WINDOWS_1250, "Znajdź ruch, który łączy słabą grupę"),
        (WINDOWS_1251, "Хороший ход"),
        (WINDOWS_1252, "Très bon coup, déjà joué à côté"),
    ] {
        let bytes = encode_game(encoding, "", name);
        assert_decodes(&bytes, name, &["--encoding"]);
        assert!(!read_with_report(&bytes).1.is_lossless(), "{name}");
    }
}

#[test]
fn byte_order_mark_overrides_the_declaration() {
    for bytes in encode_utf_16(&format_game("CA[GBK]", "碁")) {
        assert_decodes(&bytes, "碁", &[]);
    }
}

#[test]
fn decoding_error_damages_only_its_own_character_and_gives_a_warning() {
    let bytes = ["(;CA[UTF-8]SZ[9]PB[一二]PW[".as_bytes(), &"五".as_bytes()[..2], b"];B[ee];W[cc])"].concat();
    assert_decodes(&bytes, "一二", &["damaged (1), or it is not in UTF-8; name another with --encoding"]);
    assert!(!read_with_report(&bytes).1.is_lossless());
}

#[test]
fn chosen_encoding_overrides_the_guess_and_the_declaration() {
    for (header, label) in [("", "Windows 1250"), ("CA[Latin1]", "cp1250")] {
        let options = ReadOptions { encoding: label.parse().ok(), ..ReadOptions::default() };
        let (games, report) = formats::read_with_report(&encode_game(WINDOWS_1250, header, "Dvořák"), options).unwrap();
        assert_eq!((games[0].names.black.as_str(), report.format_warnings(0).len()), ("Dvořák", 0));
    }
    assert!("klingon".parse::<formats::Encoding>().unwrap_err().to_string().contains("klingon"));
}

#[test]
fn chosen_encoding_does_not_apply_to_a_save_in_utf_8() {
    let save = write_to_string(&read_record(format_game("", "Dvořák")), Format::Ron);
    let (games, _) = formats::read_with_report(
        save.as_bytes(),
        ReadOptions { encoding: "gbk".parse().ok(), ..ReadOptions::default() },
    )
    .unwrap();
    assert_eq!(games[0].names.black, "Dvořák");
}

#[test]
fn stored_ron_is_read_in_each_encoding_that_notepad_writes() {
    let text = "[\"Très bon coup, déjà joué à côté\"]\r\n";
    let eight_bit_files = [text.into(), format!("\u{feff}{text}").into(), WINDOWS_1252.encode(text).0.into()];
    for bytes in encode_utf_16(text).into_iter().chain(eight_bit_files) {
        assert_eq!(formats::deserialize_ron::<Vec<String>>(&bytes).unwrap(), ["Très bon coup, déjà joué à côté"]);
    }
}
