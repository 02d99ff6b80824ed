//! Actions on lessons and problems.

use crate::app::board_state::{BoardContext, BoardState};
use crate::app::notifications::Notifications;
use crate::app::presenter::StatusMessage;
use crate::app::review::Reviewer;
use crate::app::{App, Preferences, get_lessons, lessons};
use crate::session::Session;

impl App {
    pub fn start_lesson(&mut self, index: usize) {
        self.apply_change(|app| app.board_state.begin_lesson(&app.session, index));
    }

    pub fn start_problem(&mut self, index: usize) {
        self.start_lesson(get_lessons().len().saturating_add(index));
    }
}

/// Starts the exercise after the current one or, outside a lesson, the first unsolved exercise.
pub(super) fn start_next_lesson(
    board_state: &mut BoardState,
    notifications: &mut Notifications,
    session: &Session,
    preferences: &Preferences,
) {
    let index = match board_state.get_attempt() {
        Some(attempt) => attempt.index() + 1,
        None => {
            lessons::iter_exercises().position(|exercise| !preferences.solved_ids.contains(&exercise.id)).unwrap_or(0)
        }
    };
    if !board_state.begin_lesson(session, index) {
        board_state.return_to_live_game(session);
        notifications.show_notice(StatusMessage::LastProblem);
    }
}

pub(super) fn restart_lesson(board_state: &mut BoardState, session: &Session) {
    let index = board_state.get_attempt().map_or(0, |attempt| attempt.index());
    board_state.begin_lesson(session, index);
}

/// Stores the displayed mistake, or else the displayed position, among the user's problems.
pub(super) fn save_problem(reviewer: &mut Reviewer, notifications: &mut Notifications, context: BoardContext) {
    let node = reviewer.get_current_mistake(context).unwrap_or(context.cursor.get_node());
    match reviewer.problems.add_problem(context.record, node, context.session.options().data_directory.as_ref()) {
        Ok(Some(number)) => notifications.show_notice(StatusMessage::ProblemSaved(number)),
        Ok(None) => {}
        Err(error) => notifications.show_warning(error),
    }
}
