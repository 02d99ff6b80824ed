//! An editable text field.

use std::ops::Range;

use ratatui::style::Style;
use unicode_width::UnicodeWidthChar;

use super::column::TextColumn;
use super::text::sanitize_line;

/// The limit that keeps an accidental paste from slowing every later keystroke.
const MAX_TEXT_BYTES: usize = 100_000;

#[derive(Clone, Debug, PartialEq)]
pub enum TextEdit {
    Insert(String),
    Left,
    Right,
    Home,
    End,
    Backspace,
    Delete,
    DeleteWord,
    DeleteToStart,
}

#[derive(Clone, Debug, Default)]
pub struct TextEditor {
    text: String,
    /// The byte offset of the caret in `text`.
    caret: usize,
}

impl TextEditor {
    pub fn new(text: impl ToString) -> Self {
        let text = text.to_string();
        Self { caret: text.len(), text }
    }

    pub fn get_text(&self) -> &str {
        self.text.trim()
    }

    pub fn apply_edit(&mut self, edit: TextEdit) {
        let caret = self.caret;
        let before = &self.text[..self.caret];
        let left = self.text.floor_char_boundary(caret.saturating_sub(1));
        let right = self.text.ceil_char_boundary(caret + 1);
        let is_break = |character: char| character.is_whitespace() || std::path::is_separator(character);
        let word_start = before.trim_end_matches(is_break).trim_end_matches(|character| !is_break(character)).len();
        match edit {
            TextEdit::Insert(text) => {
                let text = text.replace("\r\n", "\n").replace('\r', "\n");
                self.replace_range(
                    caret..caret,
                    &text[..text.floor_char_boundary(MAX_TEXT_BYTES.saturating_sub(self.text.len()))],
                );
            }
            TextEdit::Left => self.caret = left,
            TextEdit::Right => self.caret = right,
            TextEdit::Home => self.caret = 0,
            TextEdit::End => self.caret = self.text.len(),
            TextEdit::Backspace => self.replace_range(left..caret, ""),
            TextEdit::Delete => self.replace_range(caret..right, ""),
            TextEdit::DeleteWord => self.replace_range(word_start..caret, ""),
            TextEdit::DeleteToStart => self.replace_range(0..caret, ""),
        }
    }

    fn replace_range(&mut self, range: Range<usize>, text: &str) {
        self.caret = range.start + text.len();
        self.text.replace_range(range, text);
    }

    /// Appends the text to the last row of `column`, wrapping as needed, and returns the index of the caret's row.
    pub fn render(&self, column: &mut TextColumn, caret: Style) -> usize {
        let width = column.get_remaining_width().max(2);
        let mut caret_row = 0;
        let mut run = String::new();
        let mut used_width = 0;
        for (byte_index, character) in self.text.char_indices().chain([(self.text.len(), ' ')]) {
            let sanitized = sanitize_line(character.encode_utf8(&mut [0; 4]));
            let char_width: usize = sanitized.chars().filter_map(UnicodeWidthChar::width).sum();
            let is_full = used_width + char_width > width;
            if is_full || byte_index == self.caret {
                column.add_text(&std::mem::take(&mut run), Style::new());
            }
            if is_full {
                column.start_row().pad_row(width, Style::new());
                used_width = 0;
            }
            if byte_index == self.caret {
                caret_row = column.add_text(&sanitized, caret).count_rows() - 1;
            } else {
                run += &sanitized;
            }
            used_width = if character == '\n' { width } else { used_width + char_width };
        }
        column.add_text(&run, Style::new());
        caret_row
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_respect_char_boundaries_and_text_ends() {
        let mut field = TextEditor::new("碁 é");
        let edits = [
            TextEdit::Right,
            TextEdit::Delete,
            TextEdit::Left,
            TextEdit::Backspace,
            TextEdit::Insert("/".into()),
            TextEdit::Home,
        ];
        for edit in edits.into_iter().chain([TextEdit::Left, TextEdit::Backspace]) {
            field.apply_edit(edit);
        }
        assert_eq!(field.get_text(), "碁/é");
        field.apply_edit(TextEdit::End);
        field.apply_edit(TextEdit::DeleteWord);
        assert_eq!(field.get_text(), "碁/");
    }
}
