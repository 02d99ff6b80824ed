//! Rows of styled text with clickable spans. All text outside the board is sanitized and drawn by this module.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

use super::text::{truncate_to_width, wrap_text};
use crate::app::{Action, PromptAnswer};
use crate::record::NodeId;

/// The effect of a click on a span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClickTarget {
    Action(Action),
    Answer(PromptAnswer),
    Seek(usize),
    Node(NodeId),
    /// The index of an item of the open page, and the number of steps by which its value changes.
    Item(usize, isize),
}

/// The screen areas of the click targets in the last frame.
#[derive(Default)]
pub struct ClickTargets(Vec<(Rect, ClickTarget)>);

impl ClickTargets {
    pub fn find_target(&self, cell: Position) -> Option<ClickTarget> {
        self.0.iter().rev().find(|(area, _)| area.contains(cell)).map(|&(_, target)| target)
    }
}

type Row = Vec<(Span<'static>, Option<ClickTarget>)>;

#[derive(Clone)]
pub struct TextColumn {
    pub width: usize,
    pub rows: Vec<Row>,
}

impl TextColumn {
    pub fn new(width: impl Into<usize>) -> Self {
        Self { width: width.into(), rows: Vec::new() }
    }

    pub fn count_rows(&self) -> usize {
        self.rows.len()
    }

    pub fn start_row(&mut self) -> &mut Self {
        self.rows.push(Row::new());
        self
    }

    /// Adds an empty row, unless the column is empty or already ends with one.
    pub fn add_blank_row(&mut self) {
        if self.rows.last().is_some_and(|row| !row.is_empty()) {
            self.start_row();
        }
    }

    /// Returns the number of unused columns in the last row.
    pub fn get_remaining_width(&self) -> usize {
        self.rows.last().map_or(0, |row| self.width.saturating_sub(row.iter().map(|(span, _)| span.width()).sum()))
    }

    /// Appends `text` to the last row, truncated to the remaining width.
    pub fn add_text(&mut self, text: &str, style: Style) -> &mut Self {
        let available_width = self.get_remaining_width();
        if let Some(row) = self.rows.last_mut().filter(|_| available_width > 0) {
            row.push((Span::styled(truncate_to_width(text, available_width), style), None));
        }
        self
    }

    /// Pads the last row with spaces until `remaining_width` columns are unused.
    pub fn pad_row(&mut self, remaining_width: usize, style: Style) -> &mut Self {
        self.add_text(&" ".repeat(self.get_remaining_width().saturating_sub(remaining_width)), style)
    }

    /// Assigns `target` to every span of the last row that has no target yet.
    pub fn set_click_target(&mut self, target: ClickTarget) -> &mut Self {
        for (_, span_target) in self.rows.last_mut().into_iter().flatten() {
            span_target.get_or_insert(target);
        }
        self
    }

    /// Adds a clickable `key` and `label` to the last row, or to a new row if they do not fit.
    pub fn add_button(&mut self, key: Span, label: Span, target: ClickTarget) {
        if self.get_remaining_width() < key.width() + label.width() + 1 {
            self.start_row();
        }
        if !key.content.is_empty() {
            self.add_text(&key.content, key.style).add_text(" ", label.style);
        }
        let remaining_width = self.add_text(&label.content, label.style).get_remaining_width().saturating_sub(2);
        self.pad_row(remaining_width, label.style).set_click_target(target);
    }

    pub fn add_paragraph(&mut self, text: &str, style: Style) {
        for line in wrap_text(text, self.width) {
            self.start_row().add_text(&line, style);
        }
    }

    /// Adds `term`, followed by `text` wrapped at column `indent`.
    pub fn add_definition(&mut self, term: Span, indent: usize, text: &str) {
        let available_width = self.width.saturating_sub(indent);
        self.start_row().add_text(&term.content, term.style);
        for (index, line) in wrap_text(text, available_width).enumerate() {
            if index > 0 || self.get_remaining_width() <= available_width {
                self.start_row();
            }
            self.pad_row(available_width, Style::new()).add_text(&line, Style::new());
        }
    }

    /// Appends the cells of `buffer` as rows.
    pub fn add_buffer(&mut self, buffer: &Buffer) {
        for row in buffer.area.rows() {
            self.start_row();
            for cell in row.positions() {
                self.add_text(buffer[cell].symbol(), buffer[cell].style());
            }
        }
    }

    /// Truncates the column to `height` rows, and appends an ellipsis if any row was removed.
    pub fn truncate_rows(mut self, height: usize) -> Self {
        if self.count_rows() > height {
            self.rows.truncate(height);
            self.add_text(" …", Style::new());
        }
        self
    }

    pub fn append(&mut self, other: TextColumn) {
        self.rows.extend(other.rows);
    }

    pub fn draw(&self, buffer: &mut Buffer, area: Rect, targets: &mut ClickTargets) {
        for (row, line) in self.rows.iter().zip(area.intersection(buffer.area).rows()) {
            let mut left = line.x;
            for (span, target) in row {
                let (right, _) = buffer.set_span(left, line.y, span, line.right().saturating_sub(left));
                targets.0.extend(target.map(|target| (Rect { x: left, width: right - left, ..line }, target)));
                left = right;
            }
        }
    }
}
