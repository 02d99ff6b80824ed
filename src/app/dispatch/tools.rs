//! Actions of the board tools: the cursor, editing, ghosts, overlays and tactical queries.

use crate::app::board_state::{self, BoardContext, BoardState};
use crate::app::input::{Intent, Pointer};
use crate::app::notifications::Notifications;
use crate::app::presenter::StatusMessage;
use crate::app::{ActionResult, App, Direction, Overlays, Preferences, Tool};
use crate::game::{BoardEdit, ColouredGhostEdit, GameCommand, GamePhase, GhostEdit, Proposal};
use crate::session::Session;

impl App {
    /// Switches to the free board and selects `tool`. Online, this only sends a proposal to the other player.
    pub(super) fn start_editing(&mut self, tool: Tool) -> ActionResult {
        self.board_state.submit_at_cursor(&mut self.session, GameCommand::Propose(Proposal::FreeBoard))?;
        if self.get_context().state.phase == GamePhase::Free {
            self.pointer.set_tool(tool);
        }
        Ok(())
    }

    pub(super) fn clear_board(&mut self) -> ActionResult {
        self.board_state.submit_at_cursor(&mut self.session, GameCommand::Edit(BoardEdit::Clear))
    }

    /// Returns the overlays of the displayed lesson or, outside a lesson, those of the preferences.
    pub(super) fn get_overlays_mut(&mut self) -> &mut Overlays {
        self.board_state.get_lesson_overlays_mut().unwrap_or(&mut self.preferences.get_mut().overlays)
    }

    /// Displays `offset` more moves of the current line.
    pub(super) fn step_line(&mut self, offset: isize) {
        let line = self.get_action_states().find_line();
        if let Some(query) = self.board_state.active_query_mut().filter(|query| query.get_selected_run().is_some()) {
            query.step_line(offset);
        } else if let Some(line) = line {
            self.board_state.step_line(line, offset);
        }
    }
}

/// Selects `tool`, or deselects it if it is selected. A query tool applies at once to the stone under the pointer.
pub(super) fn toggle_tool(pointer: &mut Pointer, tool: Tool, context: BoardContext) -> Option<Intent> {
    if pointer.tool() == tool {
        pointer.set_tool(Tool::Play);
        return None;
    }
    let query_target =
        matches!(tool, Tool::Query(_)).then(|| pointer.create_hit_test(context).find_target_for_tool(tool));
    pointer.set_tool(tool);
    pointer.click_target(query_target?, tool, context)
}

/// Moves the keyboard cursor; on the plane, by `distance` stone diameters.
pub(super) fn move_cursor(
    pointer: &mut Pointer,
    notifications: &mut Notifications,
    direction: Direction,
    distance: f64,
    context: BoardContext,
) -> Option<Intent> {
    notifications.clear_callout();
    pointer.move_cursor(direction, distance, context)
}

pub(super) fn clear_ghosts(
    board_state: &mut BoardState,
    session: &mut Session,
    preferences: &Preferences,
) -> ActionResult {
    let context = board_state.create_context(session, preferences);
    let has_uncoloured_ghosts = !context.marks.ghosts.is_empty();
    if !context.marks.coloured_ghosts.is_empty() {
        board_state.edit_coloured_ghosts(session, ColouredGhostEdit::Clear)?;
    }
    if has_uncoloured_ghosts {
        board_state.edit_ghosts(session, GhostEdit::Clear)?;
    }
    Ok(())
}

/// Adds a ghost on each liberty of the group under the pointer.
pub(super) fn fill_liberties(
    board_state: &mut BoardState,
    session: &mut Session,
    notifications: &mut Notifications,
    pointer: &Pointer,
    preferences: &Preferences,
) -> ActionResult {
    let context = board_state.create_context(session, preferences);
    let position = context.resolve_target_position(pointer.create_hit_test(context).get_board_position());
    let new_ghosts = board_state::find_liberty_ghosts(context.board, position, &context.marks.ghosts);
    if new_ghosts.is_empty() {
        notifications.show_notice(StatusMessage::NoLibertyLacksGhost);
        return Ok(());
    }
    board_state.edit_ghosts(session, GhostEdit::Add(new_ghosts))
}

/// Returns the intent to fill the region under the pointer. If there is no such region, selects the fill tool.
pub(super) fn request_fill(pointer: &mut Pointer, context: BoardContext) -> Option<Intent> {
    let position = context.resolve_target_position(pointer.create_hit_test(context).get_board_position());
    if position.is_none() {
        pointer.set_tool(Tool::Fill);
    }
    position.map(Intent::Fill)
}

pub(super) fn toggle_captures(
    board_state: &mut BoardState,
    notifications: &mut Notifications,
    session: &Session,
    preferences: &Preferences,
) {
    let context = board_state.create_context(session, preferences);
    if context.get_ataris().is_empty() {
        notifications.show_notice(StatusMessage::NoAtari);
    } else {
        board_state.set_captures_visible(!context.marks.shows_captures);
    }
}

pub(super) fn swap_query_sides(board_state: &mut BoardState) {
    if let Some(query) = board_state.active_query_mut() {
        query.swap_first_colour();
    }
}
