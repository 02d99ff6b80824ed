//! Implements the editor for the comment on the current move.

use egui::{RichText, ScrollArea, TextEdit, Ui, vec2};

use crate::record::NodeId;
use crate::window::context::UiContext;
use crate::window::{theme, widgets};

#[derive(Default)]
pub struct CommentEditor {
    pub needs_focus: bool,
    /// The node being edited and its text. In an online game, the record receives an edit only after a delay.
    draft: Option<(NodeId, String)>,
}

impl CommentEditor {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut UiContext, height: f32) {
        let area = ScrollArea::vertical().id_salt("comment's scroll").max_height(height).min_scrolled_height(height);
        area.auto_shrink(false).show(ui, |ui| self.show_editor(ui, cx, height));
    }

    fn show_editor(&mut self, ui: &mut Ui, cx: &mut UiContext, height: f32) {
        let review = &cx.status.review;
        let prefix = widgets::truncate_for_layout(&review.comment);
        if prefix.len() < review.comment.len() {
            widgets::add_note(ui, "This comment is too long to be edited here. It is kept whole, and begins:");
            ui.label(prefix);
            return;
        }
        let draft = self.draft.take().filter(|(node, _)| *node == review.node);
        let (node, mut text) = draft.unwrap_or_else(|| (review.node, review.comment.clone()));
        let hint = RichText::new("Write a comment on this move").color(theme::FAINT);
        let editor = TextEdit::multiline(&mut text).id_salt("comment").hint_text(hint).margin(vec2(8.0, 6.0));
        let editor = editor.font(theme::make_regular_font(13.0)).desired_rows(1).min_size(vec2(0.0, height));
        let response = ui.add(editor.desired_width(f32::INFINITY));
        if std::mem::take(&mut self.needs_focus) {
            response.request_focus();
        }
        if response.changed() {
            cx.app.set_comment(&text);
        }
        self.draft = response.has_focus().then_some((node, text));
    }
}
