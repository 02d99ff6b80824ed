//! Shows the controls that step through a line of moves.

use egui::{Align2, Ui, vec2};

use crate::app::Action;
use crate::window::context::UiContext;
use crate::window::{theme, widgets};

/// Shows the progress through the line, with Previous and Next buttons, in one row.
pub fn show_line_controls(ui: &mut Ui, cx: &mut UiContext) {
    ui.horizontal(|ui| {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width() - 134.0, 26.0));
        let text = cx.status.line.as_deref().unwrap_or_default();
        widgets::draw_fitted_text(
            ui.painter(),
            rect,
            Align2::LEFT_CENTER,
            text,
            theme::make_regular_font(13.0),
            theme::TEXT,
        );
        cx.add_chip(ui, Action::LineBack);
        cx.add_chip(ui, Action::LineForward);
    });
}
