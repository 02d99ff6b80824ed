//! A bordered dialog that displays a page over the board, and tracks its focus and scroll offset.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::column::ClickTargets;
use super::field::TextEdit;
use super::form::{FormInput, FormResult, TerminalForm};
use super::pages::PageContent;
use super::theme::TerminalTheme;
use crate::app::{App, DialogPage};

const MAX_WIDTH: u16 = 80;
/// The size of the border plus the padding inside it.
const FRAME_MARGIN: Margin = Margin::new(2, 1);
const TIP_ROW_COUNT: u16 = 3;

pub struct PageDialog {
    /// The displayed page, or `None` for the game list of a collection.
    pub page: Option<DialogPage>,
    content: Box<dyn PageContent>,
    theme: TerminalTheme,
    focus: usize,
    /// The number of rows that are scrolled off the top.
    scroll_offset: usize,
    /// The greatest height so far, which keeps the dialog from resizing as a list is filtered.
    height: u16,
}

impl PageDialog {
    pub fn new(page: Option<DialogPage>, content: Box<dyn PageContent>, theme: TerminalTheme) -> Self {
        Self { page, content, theme, focus: 0, scroll_offset: 0, height: 0 }
    }

    pub fn handle_input(&mut self, input: FormInput, app: &mut App) -> Option<FormResult> {
        let form = self.build_form(MAX_WIDTH, Some(input), app);
        match form.input {
            Some(FormInput::Tab) => self.focus = (self.focus + 1) % form.item_count.max(1),
            Some(FormInput::Edit(TextEdit::Home)) => self.move_focus(isize::MIN, app),
            Some(FormInput::Edit(TextEdit::End)) => self.move_focus(isize::MAX, app),
            Some(FormInput::Edit(TextEdit::Insert(text))) => match text.as_str() {
                "j" => self.move_focus(1, app),
                "k" => self.move_focus(-1, app),
                "q" | "?" => return Some(FormResult::Close),
                _ => {}
            },
            None if form.item_count == 0 => self.scroll_offset = 0,
            _ => {}
        }
        form.result
    }

    /// Pastes `text` into the page, and returns whether a field consumed it.
    pub fn handle_paste(&mut self, text: &str, app: &mut App) -> bool {
        self.build_form(MAX_WIDTH, Some(FormInput::Edit(TextEdit::Insert(text.into()))), app).input.is_none()
    }

    pub fn handle_click(&mut self, item: usize, steps: isize, app: &mut App) -> Option<FormResult> {
        self.focus = item;
        self.handle_input(FormInput::Click(steps), app)
    }

    /// Moves the focus, or scrolls a page that has no items.
    pub fn move_focus(&mut self, steps: isize, app: &mut App) {
        match self.build_form(MAX_WIDTH, None, app).item_count {
            0 => self.scroll_offset = self.scroll_offset.saturating_add_signed(steps),
            item_count => self.focus = self.focus.saturating_add_signed(steps).min(item_count - 1),
        }
    }

    pub fn draw(&mut self, buffer: &mut Buffer, available_area: Rect, app: &mut App, targets: &mut ClickTargets) {
        let width = available_area.width.min(self.content.get_width().min(MAX_WIDTH));
        let mut form = self.build_form(width - 2 * FRAME_MARGIN.horizontal, None, app);
        let tip_row_count = if self.content.has_tips() { TIP_ROW_COUNT + 1 } else { 0 };
        let desired_height = form.column.count_rows().min(available_area.height.into()) as u16
            + tip_row_count
            + 2 * FRAME_MARGIN.vertical;
        self.height = self.height.max(desired_height).min(available_area.height);
        let area = Rect {
            x: available_area.right() - width,
            width,
            ..available_area.centered_vertically(Constraint::Length(self.height))
        };
        let inner = area.inner(FRAME_MARGIN);
        let list = Rect { height: inner.height - tip_row_count, ..inner };
        let scroll_hint = self.apply_scroll(&mut form, list.height.into());
        Clear.render(area, buffer);
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(self.theme.get_muted_style())
            .title(Span::styled(format!(" {} ", self.content.get_title()), self.theme.get_accent_style().not_dim()))
            .title_bottom(Line::styled(scroll_hint, self.theme.get_accent_style()).right_aligned())
            .render(area, buffer);
        form.column.draw(buffer, list, targets);
        form.column.rows.clear();
        form.column.add_paragraph(&form.tip, self.theme.get_muted_style().italic());
        form.column.draw(
            buffer,
            Rect { y: list.bottom() + 1, height: tip_row_count.min(TIP_ROW_COUNT), ..inner },
            targets,
        );
    }

    /// Removes the rows above the visible range from `form`, and returns the scroll indicator.
    fn apply_scroll(&mut self, form: &mut TerminalForm, height: usize) -> &'static str {
        let pinned_row_count = form.pinned_row_count;
        let max_offset = form.column.count_rows().saturating_sub(height);
        if form.item_count > 0 {
            // A margin of one row shows a heading above the focused item, and that the list continues below it.
            let min_offset = (form.focus_rows.end + 1).saturating_sub(height);
            self.scroll_offset =
                self.scroll_offset.min(form.focus_rows.start.saturating_sub(pinned_row_count + 1)).max(min_offset);
        }
        self.scroll_offset = self.scroll_offset.min(max_offset);
        form.column.rows.drain(pinned_row_count..(pinned_row_count + self.scroll_offset).min(form.column.count_rows()));
        match (self.scroll_offset > 0, self.scroll_offset < max_offset) {
            (false, false) => "",
            (true, false) => " ↑ more ",
            (false, true) => " ↓ more ",
            (true, true) => " ↑↓ more ",
        }
    }

    fn build_form(&mut self, width: u16, input: Option<FormInput>, app: &mut App) -> TerminalForm {
        let mut form = TerminalForm::new(width, self.theme, self.focus, input);
        self.content.build_form(&mut form, app);
        self.focus = form.focus.min(form.item_count.saturating_sub(1));
        form
    }
}
