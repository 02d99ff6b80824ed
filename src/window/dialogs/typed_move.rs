//! Implements the dialog in which a move is typed as text.

use egui::Ui;

use super::{DialogContent, DialogFlow, add_default_button};
use crate::window::context::UiContext;
use crate::window::widgets;

#[derive(Default)]
pub struct MoveEntryDialog(String);

impl DialogContent for MoveEntryDialog {
    fn get_title(&self) -> String {
        "Type a move".into()
    }

    fn get_width(&self) -> f32 {
        300.0
    }

    fn has_default_button(&self) -> bool {
        true
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut UiContext) -> DialogFlow {
        let field = ui.add(widgets::make_text_field(&mut self.0, "D4, 3.5,4.25 or pass"));
        let is_submitted = add_default_button(ui, "Play") && !self.0.trim().is_empty();
        if is_submitted {
            cx.app.submit_typed_move(&self.0);
        } else {
            field.request_focus();
        }
        DialogFlow::close_if(is_submitted)
    }
}
