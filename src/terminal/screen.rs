//! Lays out the screen: the board, the panel or an open page, and the footer of key hints.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect, Size};
use ratatui::style::Style;
use ratatui::text::Span;

use super::board::{self, CellProjection};
use super::column::{ClickTarget, ClickTargets, TextColumn};
use super::keys::{MENU_KEY, format_key};
use super::panel::SidePanel;
use super::ui::{InputLayer, TerminalUi};
use crate::app::{Action, AppStatus, DialogPage, Direction};
use crate::rules::Surface;
use crate::scene::Scene;

const MIN_SCREEN_SIZE: Size = Size::new(56, 16);
const MIN_PANEL_WIDTH: u16 = 29;
const MAX_PANEL_WIDTH: u16 = 44;
const MIN_PANEL_HEIGHT: u16 = 23;
const GUTTER_WIDTH: u16 = 2;
const MOVE_CURSOR_ACTION: Action = Action::MoveCursor(Direction::Right);

impl TerminalUi {
    pub fn draw(&mut self, buffer: &mut Buffer) {
        let screen_area = buffer.area;
        self.targets = ClickTargets::default();
        if screen_area.width < MIN_SCREEN_SIZE.width || screen_area.height < MIN_SCREEN_SIZE.height {
            return self.draw_size_warning(buffer);
        }
        let scene = self.app.get_scene();
        let status = self.app.build_status();
        let available_area = Rect { height: screen_area.height - 1, ..screen_area };
        let panel_area = self.lay_out_board(&scene, available_area);
        // The board is hidden while a join request is pending, because the host's game has not been received yet.
        if status.connection.is_none_or(|online| online.verification_code.is_none()) {
            board::draw_board(buffer, &scene, self.projection, self.theme, self.flash.map(|(position, _)| position));
        }
        if let InputLayer::Page(dialog) = &mut self.layer {
            // The dialog replaces the panel, and overlaps the board as little as possible.
            let available_area = Rect { width: panel_area.right() + 1 - available_area.x, ..available_area };
            dialog.draw(buffer, available_area, &mut self.app, &mut self.targets);
        } else {
            let panel = SidePanel { app: &self.app, status: &status, theme: self.theme, width: panel_area.width };
            panel.build_column(panel_area.height.into()).draw(buffer, panel_area, &mut self.targets);
        }
        let footer_area =
            Rect { x: screen_area.x + 1, y: available_area.bottom(), width: screen_area.width - 1, height: 1 };
        self.build_footer(&scene, &status, footer_area.width).draw(buffer, footer_area, &mut self.targets);
    }

    fn draw_size_warning(&mut self, buffer: &mut Buffer) {
        let Rect { width, height, .. } = buffer.area;
        let min_size = MIN_SCREEN_SIZE;
        let mut column = TextColumn::new(width);
        let text = format!(
            "The terminal is too small: {width} x {height}.\nMake it at least {} x {}.",
            min_size.width, min_size.height
        );
        column.add_paragraph(&text, Style::new());
        column.draw(buffer, buffer.area, &mut self.targets);
        self.projection = CellProjection::default();
    }

    /// Centres the board and the panel in `available_area`, and returns the panel's area.
    fn lay_out_board(&mut self, scene: &Scene, available_area: Rect) -> Rect {
        let max_area = Rect { width: available_area.width - MIN_PANEL_WIDTH - GUTTER_WIDTH, ..available_area };
        // The mouse also moves the cursor, so scrolling to follow it would create a feedback loop.
        let focus = board::find_cursor(scene).filter(|_| !self.is_using_mouse);
        let fit_projection = |available_area| {
            self.projection.fit_to_area(&scene.static_layer, self.app.get_camera(), available_area, focus)
        };
        let Size { width, height } = fit_projection(max_area).area.as_size();
        let panel_width = (available_area.width - width - GUTTER_WIDTH).min(MAX_PANEL_WIDTH);
        let combined_area = available_area.centered(
            Constraint::Length(width + GUTTER_WIDTH + panel_width),
            Constraint::Length(height.max(MIN_PANEL_HEIGHT)),
        );
        self.projection = fit_projection(Rect {
            x: combined_area.x,
            y: combined_area.y + (combined_area.height - height) / 2,
            ..max_area
        });
        Rect { x: combined_area.x + width + GUTTER_WIDTH, width: panel_width - 1, ..combined_area }
    }

    fn build_footer(&self, scene: &Scene, status: &AppStatus, width: u16) -> TextColumn {
        let mut column = TextColumn::new(width);
        column.start_row();
        match &self.layer {
            InputLayer::LineEditor(page, field) => {
                let label = match (page, scene.static_layer.surface) {
                    (DialogPage::Chat, _) => "Say: ",
                    (_, Surface::Plane) => "Move (3.5,4.25 or D4): ",
                    (_, Surface::Lines) => "Move (such as D4): ",
                    (_, Surface::Felt) => "Move (such as d3): ",
                };
                let caret_row =
                    field.render(column.add_text(label, self.theme.get_accent_style()), Style::new().reversed());
                column.rows.drain(..caret_row);
            }
            InputLayer::Page(_) => {
                for (key, label) in [("↑↓", " move  "), ("←→", " change  "), ("Enter", " choose  ")] {
                    column.add_text(key, self.theme.get_accent_style()).add_text(label, self.theme.get_muted_style());
                }
                column.add_text("Esc", self.theme.get_accent_style()).add_text(" close", self.theme.get_muted_style());
                column.set_click_target(ClickTarget::Action(Action::Cancel));
                if status.question.is_some() {
                    column.add_text("  A question waits", self.theme.get_warning_style());
                }
            }
            InputLayer::Board | InputLayer::CopiedText(_) => {
                self.add_key_hints(&mut column, scene.static_layer.surface)
            }
        }
        column
    }

    /// Adds the key hints to `column`. Help and the menu come first, because a narrow screen truncates the row.
    fn add_key_hints(&self, column: &mut TextColumn, surface: Surface) {
        let open = Action::Open;
        let mut hints = vec![
            (open(DialogPage::Help), "help"),
            (open(DialogPage::CommandPalette), "commands"),
            (Action::Quit, "quit"),
        ];
        hints.extend([(open(DialogPage::NewGame), "new"), (MOVE_CURSOR_ACTION, "aim"), (Action::Click, "play")]);
        if surface == Surface::Plane {
            hints.extend([(Action::NextTangentPoint, "touch"), (Action::ZoomIn, "zoom")]);
            hints.extend([(Action::Ghost, "ghost"), (Action::Anchor, "anchor")]);
        }
        hints.extend([
            (open(DialogPage::TypeMove), "type"),
            (Action::Save, "save"),
            (open(DialogPage::Online), "online"),
        ]);
        for (action, label) in hints {
            let key = match action {
                Action::Open(DialogPage::CommandPalette) => MENU_KEY.into(),
                MOVE_CURSOR_ACTION => "←↑↓→".into(),
                _ => self.app.get_action_state(action).key.map(format_key).unwrap_or_default(),
            };
            column.add_button(
                Span::styled(key, self.theme.get_accent_style()),
                Span::styled(label, self.theme.get_muted_style()),
                ClickTarget::Action(action),
            );
        }
    }
}
