//! Submits the player's commands to the displayed game.

use super::{BoardEvent, BoardState, DisplayedGame};
use crate::app::{ActionError, ActionResult};
use crate::game::{Actor, Annotation, CommandError, GameCommand, GamePhase, Proposal};
use crate::record::NodeId;
use crate::rules::{Colour, Move};
use crate::session::{Session, SessionError};

impl BoardState {
    pub fn submit_command(&mut self, session: &mut Session, command: GameCommand) -> ActionResult {
        let result = match &mut self.displayed_game {
            DisplayedGame::Live => session.submit_command(command),
            DisplayedGame::Scratch { game, .. } => {
                game.submit_command(Actor::Recorder, command).map(drop).map_err(SessionError::from)
            }
            DisplayedGame::Lesson { game, attempt } => {
                let events = game.submit_command(Actor::Session, command)?;
                attempt.update_state(game, &events, self.now);
                self.events.extend(attempt.is_solved().then_some(BoardEvent::ExerciseSolved(attempt.exercise)));
                Ok(())
            }
        };
        if let Err(SessionError::Game(CommandError::NoLiberty(stones))) = &result {
            self.marks.stones_without_liberties.clone_from(stones);
        }
        result?;
        self.sync_cursor(session);
        Ok(())
    }

    /// Submits `command` at the cursor, after moving the head there. Fails in an online game if the cursor is not at
    /// the head, because moving the head needs consent.
    pub fn submit_at_cursor(&mut self, session: &mut Session, command: GameCommand) -> ActionResult {
        if self.cursor.get_node() != self.displayed_game.get_game(session).record().head() {
            if self.is_shared(session) {
                return Err(ActionError::CursorNotAtHead);
            }
            self.move_head_to_cursor(session)?;
        }
        self.submit_command(session, command)
    }

    /// Moves the cursor to the head, then submits `command`.
    pub fn submit_at_head(&mut self, session: &mut Session, command: GameCommand) -> ActionResult {
        self.go_to_head(session);
        self.submit_command(session, command)
    }

    pub fn play_move(&mut self, session: &mut Session, colour: Colour, played_move: Move) -> ActionResult {
        // The player may not change a bot's earlier move, so an alternative to it starts a scratch game.
        let is_refereed = self.cursor.replay().get_state().phase == GamePhase::Playing;
        let is_bot_move =
            self.is_live() && is_refereed && session.seats.is_computer(colour) && !self.is_shared(session);
        if is_bot_move || self.is_play_private(session) {
            self.start_scratch_line(session)?;
        }
        self.submit_at_cursor(session, GameCommand::from_move(colour, played_move))
    }

    pub fn move_head_to_cursor(&mut self, session: &mut Session) -> ActionResult {
        self.submit_command(session, GameCommand::Propose(Proposal::GoTo(self.cursor.get_node())))
    }

    pub fn annotate_node(
        &mut self,
        session: &mut Session,
        build_annotation: impl FnOnce(NodeId) -> Annotation,
    ) -> ActionResult {
        self.submit_command(session, GameCommand::Annotate(build_annotation(self.cursor.get_node())))
    }

    pub fn delete_variation(&mut self, session: &mut Session) -> ActionResult {
        let parent = self.displayed_game.get_game(session).record()[self.cursor.get_node()].parent();
        self.annotate_node(session, Annotation::Delete)?;
        if let Some(parent) = parent {
            self.go_to_node(session, parent);
        }
        Ok(())
    }
}
