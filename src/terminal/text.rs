//! Sanitizes text for terminal output, and fits it to a width.

use std::mem;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Returns `text` as one line without control characters.
pub fn sanitize_line(text: &str) -> String {
    let sanitize_char = |character: char| match character {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => Some(' '),
        // Bidirectional controls would change the direction of all later output, including the board.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        _ if character.is_control() => Some(char::REPLACEMENT_CHARACTER),
        _ => Some(character),
    };
    text.chars().filter_map(sanitize_char).collect()
}

/// Sanitizes `text`, and truncates it with an ellipsis if it is wider than `width` columns.
pub fn truncate_to_width(text: &str, width: usize) -> String {
    let text = sanitize_line(text);
    if text.width() <= width { text } else { format!("{}…", split_at_width(&text, width.saturating_sub(1)).0) }
}

/// Returns sanitized lines of at most `width` columns, broken between words where possible.
pub fn wrap_text(text: &str, width: usize) -> impl Iterator<Item = String> {
    text.lines().flat_map(move |paragraph| wrap_paragraph(&sanitize_line(paragraph), width.max(2)))
}

fn wrap_paragraph(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for mut word in text.split_inclusive(' ') {
        if !line.is_empty() && line.width() + word.trim_end().width() > width {
            lines.push(mem::take(&mut line).trim_end().into());
        }
        while let (head, rest) = split_at_width(word, width)
            && !head.is_empty()
            && !rest.trim_end().is_empty()
        {
            lines.push(head.into());
            word = rest;
        }
        line.push_str(word);
    }
    lines.push(line.trim_end().into());
    lines
}

/// Splits `text` into the longest prefix that fits `width` columns and the remainder.
fn split_at_width(text: &str, width: usize) -> (&str, &str) {
    let mut used_width = 0;
    let overflow = text.char_indices().find(|(_, character)| {
        used_width += character.width().unwrap_or(0);
        used_width > width
    });
    text.split_at(overflow.map_or(text.len(), |(index, _)| index))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sanitize_line_removes_escapes_and_bidi_controls() {
        assert_eq!(sanitize_line("a\x1b[2J\u{9b}b\u{202e}c\td\x07"), "a\u{fffd}[2J\u{fffd}bc d\u{fffd}");
    }

    #[test]
    fn wrapping_breaks_at_words_and_uses_display_width() {
        let lines: Vec<_> = wrap_text("one two three\n\n黒の勝ちです", 7).collect();
        assert_eq!(lines, ["one two", "three", "", "黒の勝", "ちです"]);
        assert_eq!(truncate_to_width("黒の勝ちです", 6), "黒の…");
    }
}
