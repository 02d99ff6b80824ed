//! An immediate-mode form: a page adds its items again for every input and every frame, and acts on their results.

use std::ops::Range;

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::column::{ClickTarget, TextColumn};
use super::field::{TextEdit, TextEditor};
use super::theme::TerminalTheme;

const LABEL_WIDTH: usize = 16;

/// An input for the focused item.
#[derive(Clone, Debug, PartialEq)]
pub enum FormInput {
    Enter,
    Tab,
    Edit(TextEdit),
    /// A click on an arrow, with its step count, or on the item itself, with 0.
    Click(isize),
}

/// The action that a page requests after it has handled an input.
#[derive(Clone, Debug, PartialEq)]
pub enum FormResult {
    Close,
    Copy(String),
}

pub struct TerminalForm {
    pub column: TextColumn,
    pub theme: TerminalTheme,
    /// The input that no item has consumed yet.
    pub input: Option<FormInput>,
    pub focus: usize,
    pub item_count: usize,
    /// The rows that must be visible.
    pub focus_rows: Range<usize>,
    /// The number of rows at the top that do not scroll.
    pub pinned_row_count: usize,
    /// The description of the focused item, displayed at the bottom of the page.
    pub tip: String,
    pub result: Option<FormResult>,
}

impl TerminalForm {
    pub fn new(width: u16, theme: TerminalTheme, focus: usize, input: Option<FormInput>) -> Self {
        let column = TextColumn::new(width);
        let tip = String::new();
        Self { column, theme, input, focus, item_count: 0, focus_rows: 0..0, pinned_row_count: 0, tip, result: None }
    }

    pub fn close(&mut self) {
        self.result = Some(FormResult::Close);
    }

    pub fn add_heading(&mut self, text: &str) {
        self.column.add_blank_row();
        self.column.start_row().add_text(text, self.theme.get_accent_style());
    }

    pub fn add_note(&mut self, text: &str) {
        self.column.add_paragraph(text, self.theme.get_muted_style());
    }

    pub fn add_error(&mut self, text: &str) {
        self.column.add_paragraph(text, self.theme.get_warning_style());
    }

    /// Sets the tip to `text` if the most recently added item has the focus.
    pub fn set_tip(&mut self, text: &str) {
        if self.focus + 1 == self.item_count {
            self.tip = text.into();
        }
    }

    /// Adds a list entry with a right-aligned `detail`, and returns whether it was activated.
    pub fn add_entry(&mut self, label: &str, detail: &str, style: Style) -> bool {
        let (item, has_focus) = self.begin_item();
        let styles =
            if has_focus { [self.theme.get_selected_style(); 2] } else { [style, self.theme.get_muted_style()] };
        let label = super::text::truncate_to_width(label, self.column.width.saturating_sub(detail.width() + 3));
        self.column.add_text(" ", styles[0]).add_text(&label, styles[0]).pad_row(detail.width() + 1, styles[0]);
        self.column.add_text(detail, styles[1]).pad_row(0, styles[1]).set_click_target(ClickTarget::Item(item, 0));
        has_focus && self.input.take_if(|input| matches!(input, FormInput::Enter | FormInput::Click(_))).is_some()
    }

    pub fn add_button(&mut self, label: &str) -> bool {
        self.add_entry(&format!("▸ {label}"), "", Style::new().bold())
    }

    /// Adds the default button, which Enter presses from any earlier non-button item. Returns whether it was pressed.
    pub fn add_submit_button(&mut self, label: &str) -> bool {
        self.column.add_blank_row();
        let is_entered =
            self.focus < self.item_count && self.input.take_if(|input| *input == FormInput::Enter).is_some();
        self.add_button(label) || is_entered
    }

    /// Adds `value` between two arrows, and returns the signed number of steps by which the user changed it.
    pub fn add_stepper(&mut self, label: &str, value: &str) -> isize {
        let (item, has_focus) = self.begin_labelled_item(label);
        let style = if has_focus { self.theme.get_selected_style() } else { Style::new() };
        let arrow_style = if has_focus { style } else { self.theme.get_muted_style() };
        self.column.add_text(" ‹ ", arrow_style).set_click_target(ClickTarget::Item(item, -1));
        self.column.add_text(value, style).add_text(" › ", arrow_style).set_click_target(ClickTarget::Item(item, 1));
        if has_focus { self.take_steps() } else { 0 }
    }

    pub fn is_next_in_focus(&self) -> bool {
        self.focus == self.item_count
    }

    /// Adds a labelled text field, and returns whether it was edited.
    pub fn add_text_field(&mut self, label: &str, field: &mut TextEditor) -> bool {
        let (item, has_focus) = self.begin_labelled_item(label);
        let is_edited = has_focus && self.take_edit(field);
        self.column.add_text(if has_focus { " ▸ " } else { " : " }, self.theme.get_muted_style());
        let caret_row = field.render(&mut self.column, if has_focus { Style::new().reversed() } else { Style::new() });
        self.column.pad_row(0, Style::new()).set_click_target(ClickTarget::Item(item, 0));
        if has_focus {
            self.focus_rows = caret_row..caret_row + 1;
        }
        is_edited
    }

    /// Adds a pinned field that consumes all edits while the list keeps the focus. Returns whether it was edited.
    pub fn add_search_field(&mut self, label: &str, field: &mut TextEditor) -> bool {
        let is_edited = self.take_edit(field);
        if is_edited {
            self.focus = 0;
        }
        field.render(
            self.column.start_row().add_text(label, self.theme.get_accent_style()).add_text(" ", Style::new()),
            Style::new().reversed(),
        );
        self.pin_rows();
        is_edited
    }

    /// Adds a row of tabs, which the left and right arrows select. Returns whether the input was a tab step.
    pub fn add_tabs(&mut self, selected: &mut usize, names: &[&str]) -> bool {
        let steps = self.take_steps() + isize::from(self.input.take_if(|input| *input == FormInput::Tab).is_some());
        *selected = (*selected as isize + steps).rem_euclid(names.len() as isize) as usize;
        self.column.start_row();
        for (index, name) in names.iter().enumerate() {
            let style = if index == *selected { self.theme.get_selected_style() } else { Style::new() };
            self.column
                .add_text(&format!(" {name} "), style)
                .set_click_target(ClickTarget::Item(0, index as isize - *selected as isize));
        }
        self.pin_rows();
        steps != 0
    }

    fn pin_rows(&mut self) {
        self.pinned_row_count = self.column.start_row().count_rows();
    }

    fn begin_item(&mut self) -> (usize, bool) {
        let item = self.item_count;
        let row = self.column.start_row().count_rows() - 1;
        self.item_count += 1;
        if item == self.focus {
            self.focus_rows = row..row + 1;
        }
        (item, item == self.focus)
    }

    fn begin_labelled_item(&mut self, label: &str) -> (usize, bool) {
        let (item, has_focus) = self.begin_item();
        let remaining_width = self.column.width.saturating_sub(LABEL_WIDTH);
        self.column
            .add_text(" ", Style::new())
            .add_text(label, if has_focus { Style::new().bold() } else { Style::new() });
        self.column
            .pad_row(if label.is_empty() { self.column.get_remaining_width() } else { remaining_width }, Style::new());
        self.column.set_click_target(ClickTarget::Item(item, 0));
        (item, has_focus)
    }

    fn take_steps(&mut self) -> isize {
        let steps = match &self.input {
            Some(FormInput::Click(steps)) => *steps,
            Some(FormInput::Edit(TextEdit::Left)) => -1,
            Some(FormInput::Edit(TextEdit::Right)) => 1,
            Some(FormInput::Edit(TextEdit::Insert(text))) if text == "h" => -1,
            Some(FormInput::Edit(TextEdit::Insert(text))) if text == "l" || text == " " => 1,
            _ => return 0,
        };
        self.input = None;
        steps
    }

    fn take_edit(&mut self, field: &mut TextEditor) -> bool {
        let Some(FormInput::Edit(edit)) = self.input.take_if(|input| matches!(input, FormInput::Edit(_))) else {
            return false;
        };
        field.apply_edit(edit);
        true
    }
}
