//! The page that edits the comment of one move.

use super::PageContent;
use crate::app::App;
use crate::record::NodeId;
use crate::terminal::field::TextEditor;
use crate::terminal::form::TerminalForm;

pub struct CommentPage {
    /// The commented node, stored because a bot or a peer may move while the comment is being edited.
    node: NodeId,
    epoch: u64,
    text: TextEditor,
}

impl CommentPage {
    pub fn new(app: &App) -> Self {
        let review = app.build_status().review;
        Self { node: review.node, epoch: app.get_displayed_game().epoch(), text: TextEditor::new(review.comment) }
    }
}

impl PageContent for CommentPage {
    fn get_title(&self) -> String {
        "Comment".into()
    }

    fn build_form(&mut self, form: &mut TerminalForm, app: &mut App) {
        form.add_text_field("", &mut self.text);
        form.set_tip("Enter keeps it, and Ctrl+J starts a new line.");
        if form.add_submit_button("Keep") {
            let displayed_node = app.build_status().review.node;
            let node = if app.get_displayed_game().epoch() == self.epoch { self.node } else { displayed_node };
            app.go_to_node(node);
            app.set_comment(self.text.get_text());
            app.go_to_node(displayed_node);
            form.close();
        }
    }
}
