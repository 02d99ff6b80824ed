//! Routes the events of the session and of the board state to the affected components.

use super::board_state::BoardEvent;
use super::presenter::StatusMessage;
use super::{Action, App, DialogPage, FeedbackEvent, FrontendRequest, PlacementMode, Tool, event_text, lessons};
use crate::game::GameEvent;
use crate::session::{SessionEvent, SessionNotice};

impl App {
    /// Handles the pending session events, and then the pending board events.
    pub(super) fn apply_events(&mut self) {
        let mut has_changed = false;
        let mut deferred_events = Vec::new();
        for event in self.session.take_events() {
            let SessionEvent::Game(event) = event else {
                deferred_events.push(event);
                continue;
            };
            // Discard stale results: a hint is valid for one position, and a review for one game.
            deferred_events.retain(|deferred_event| match deferred_event {
                SessionEvent::Hint(_) => !event.is_head_change(),
                SessionEvent::Reviewed(_) => !matches!(event, GameEvent::Started { .. }),
                _ => true,
            });
            has_changed = true;
            self.apply_game_event(&event);
        }
        if self.board_state.is_live() && (has_changed || !self.get_context().cursor.belongs_to(self.session.game())) {
            self.board_state.sync_cursor(&self.session);
        }
        if self.board_state.get_scratch_base_move_count().is_some() && !self.session.get_allowed_assistance().scratch {
            self.board_state.return_to_live_game(&self.session);
        }
        for event in deferred_events {
            self.apply_session_event(event);
        }
        for event in self.board_state.take_events() {
            self.apply_board_event(event);
        }
    }

    fn apply_game_event(&mut self, event: &GameEvent) {
        match event {
            GameEvent::Started { .. } => {
                self.board_state.begin_game(&self.session);
                self.documents.begin_game();
                self.preferences.begin_game(&mut self.session);
            }
            GameEvent::Advanced(_) => {
                self.preferences.dismiss_welcome();
                self.preferences.record_result(&self.session);
            }
            GameEvent::Proposed(open_proposal)
                if Some(open_proposal.proposer.opponent()) == self.session.seats.get_own_colour() =>
            {
                self.notifications.push_feedback_event(FeedbackEvent::Message)
            }
            _ => {}
        }
        if let Some(message) =
            StatusMessage::from_event(event, self.get_context(), self.get_keymap().format_key(Action::Cancel))
        {
            if message.is_alert() {
                self.notifications.push_feedback_event(FeedbackEvent::Message);
            }
            self.notifications.show_notice(message);
        }
    }

    fn apply_session_event(&mut self, event: SessionEvent) {
        if let SessionEvent::Exported(path) = &event {
            self.documents.record_saved_path(path);
            if self.documents.path() == Some(path) {
                self.session.autosave.set_source_path(path);
            }
            if let Some(omissions) = self.documents.take_omissions(path) {
                return self.notifications.show_warning(format!("Saved {}. {omissions}", path.display()));
            }
        }
        match event {
            SessionEvent::Rejected(error) => match self.board_state.take_sent_stone() {
                Some(position) => self.notifications.show_error_at(position, error),
                None => self.notifications.show_warning(error),
            },
            SessionEvent::Hint(moves) => match moves.first() {
                Some(best) => self.board_state.set_hint(Some(best.played)),
                None => self.notifications.show_notice(StatusMessage::NoHint),
            },
            SessionEvent::Reviewed(end) => {
                let record = self.session.game().record();
                let mistake_count =
                    record.iter_ancestors(end).filter(|&node| record[node].get_annotations().mistake.is_some()).count();
                self.notifications.show_notice(StatusMessage::MistakesFound(mistake_count));
            }
            SessionEvent::Notice(SessionNotice::JoinRequested(_)) => {
                self.notifications.push_request(FrontendRequest::Open(DialogPage::Online))
            }
            other => match event_text::format_event(&other, &self.session) {
                Some(text) if other.is_warning() => self.notifications.show_warning(text),
                Some(text) if matches!(other, SessionEvent::Chat(_)) => self.notifications.show_chat(text),
                Some(text) => self.notifications.show_notice(text),
                None => {}
            },
        }
    }

    fn apply_board_event(&mut self, event: BoardEvent) {
        let context = self.board_state.create_context(&self.session, self.preferences.get());
        match event {
            BoardEvent::PositionChanged => {
                self.pointer.handle_position_change(context);
                self.session.analysis.cancel_hint();
                self.notifications.clear_callout();
                self.confirmation.take_if(|confirmation| confirmation.depends_on_position());
            }
            BoardEvent::GameSwitched => {
                self.pointer.set_tool(Tool::Play);
                self.pointer.set_placement(PlacementMode::Alone);
            }
            BoardEvent::BoardReplaced => {
                self.pointer.reset_for_board(context.board_size);
                self.confirmation = None;
            }
            BoardEvent::StonePlaced => self.notifications.push_feedback_event(FeedbackEvent::StonePlaced),
            BoardEvent::ForcedPass(colour) => self.notifications.show_notice(StatusMessage::ForcedPass(colour)),
            BoardEvent::GameEnded => self.notifications.push_feedback_event(FeedbackEvent::GameEnded),
            BoardEvent::LessonStarted(exercise) => {
                self.pointer.set_tool(lessons::get_initial_tool(exercise));
                self.preferences.dismiss_welcome();
            }
            BoardEvent::ExerciseSolved(exercise) => {
                _ = self.preferences.get_mut().solved_ids.insert(exercise.id.clone())
            }
        }
    }
}
