//! Displays a lesson in place of the session's game, and plays the replies of its opponent.

use std::time::Instant;

use super::{BoardEvent, BoardState, DisplayedGame};
use crate::app::Overlays;
use crate::app::lessons::ExerciseAttempt;
use crate::game::{GameCommand, Proposal};
use crate::rules::{Colour, Move};
use crate::session::Session;

impl BoardState {
    /// Starts the exercise at `index`, which counts the lessons and then the problems. Returns whether it exists.
    pub fn begin_lesson(&mut self, session: &Session, index: usize) -> bool {
        let Some(attempt) = ExerciseAttempt::new(index) else { return false };
        let exercise = attempt.exercise;
        self.active_query = None;
        self.switch_game(session, DisplayedGame::Lesson { game: exercise.create_game(), attempt });
        self.events.extend([BoardEvent::BoardReplaced, BoardEvent::LessonStarted(exercise)]);
        true
    }

    /// Plays the lesson opponent's reply if it is due, and returns whether a move was played.
    pub fn poll_lesson_reply(&mut self, session: &mut Session, now: Instant) -> bool {
        self.now = now;
        if let DisplayedGame::Lesson { game, attempt } = &mut self.displayed_game
            && let Some(reply) = attempt.poll_reply(game, now)
        {
            let result = self.submit_at_head(session, GameCommand::from_move(Colour::White, reply));
            return result
                .or_else(|_| self.submit_command(session, GameCommand::from_move(Colour::White, Move::Pass)))
                .is_ok();
        }
        false
    }

    pub fn get_reply_deadline(&self) -> Option<Instant> {
        self.get_attempt()?.get_reply_deadline()
    }

    /// Shows a solving move as a hint, after undoing moves until one is known.
    pub fn show_solution(&mut self, session: &mut Session) {
        self.go_to_head(session);
        while let DisplayedGame::Lesson { game, attempt } = &self.displayed_game {
            let hint = attempt.find_solving_move(game);
            let undo = GameCommand::Propose(Proposal::Undo(Some(Colour::Black)));
            if hint.is_some() || self.submit_command(session, undo).is_err() {
                return self.set_hint(hint);
            }
        }
    }

    /// Returns the overlays of the displayed lesson, which are separate from the preferences.
    pub fn get_lesson_overlays_mut(&mut self) -> Option<&mut Overlays> {
        if let DisplayedGame::Lesson { attempt, .. } = &mut self.displayed_game {
            Some(&mut attempt.overlays)
        } else {
            None
        }
    }
}
