//! Actions that navigate, annotate and review the record.

use crate::app::actions::Confirmation;
use crate::app::actions::keys::Keymap;
use crate::app::board_state::{BoardContext, BoardState};
use crate::app::notifications::Notifications;
use crate::app::presenter::StatusMessage;
use crate::app::{Action, ActionResult, App, Navigation};
use crate::record::NodeId;
use crate::session::Session;

impl App {
    pub fn go_to_node(&mut self, node: NodeId) {
        self.apply_change(|app| app.board_state.go_to_node(&app.session, node));
    }

    /// Moves the cursor to the node at `index` in the current line.
    pub fn go_to_index(&mut self, index: usize) {
        self.apply_change(|app| app.board_state.seek_to_index(&app.session, index));
    }

    pub fn set_comment(&mut self, text: &str) {
        if self.get_displayed_game().record()[self.get_context().cursor.get_node()].get_annotations().comment != text {
            self.try_change(|app| app.follower.set_comment(&mut app.board_state, &mut app.session, text));
        }
    }
}

/// Returns the target node of `navigation`, or the displayed node if there is no target.
pub(super) fn find_destination(context: BoardContext, navigation: Navigation) -> NodeId {
    context.cursor.find_destination(context.record, navigation).unwrap_or(context.cursor.get_node())
}

pub(super) fn save_variation(
    board_state: &mut BoardState,
    session: &mut Session,
    notifications: &mut Notifications,
    keymap: Keymap,
) -> ActionResult {
    board_state.save_variation(session)?;
    notifications.show_notice(StatusMessage::VariationSaved { return_key: keymap.format_key(Action::Cancel) });
    Ok(())
}

pub(super) fn create_delete_prompt(context: BoardContext) -> Confirmation {
    Confirmation::Delete { node_count: context.record.iter_subtree(context.cursor.get_node()).count() }
}

/// Starts a review of the line that ends at `line_end`, or cancels the running review.
pub(super) fn toggle_review(session: &mut Session, line_end: Option<NodeId>) {
    match (session.analysis.get_review_progress(), line_end) {
        (None, Some(end)) => session.start_review(end),
        _ => session.analysis.cancel_review(),
    }
}
