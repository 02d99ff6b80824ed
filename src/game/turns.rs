//! Plays moves in turn, and ends a game by resignation or timeout.

use super::{Actor, BoardEdit, CommandError, CommandResult, Game, GameEvent, GamePhase, require_seat};
use crate::record::{ClockReading, GameResult, NodeStep, ResultReason};
use crate::rules::{Colour, Effect, Move, Stone};

impl Game {
    /// Returns the effect of `played_move` at the head, without applying it. Fails with the first error that
    /// applies: the phase (such as `Over`), the turn, the actor's side, then the rules.
    pub fn validate_move(&self, actor: Actor, colour: Colour, played_move: Move) -> Result<Effect, CommandError> {
        let state = self.get_state();
        let ignores_turn = actor == Actor::Recorder && self.get_settings().rules.get_description().is_go;
        if !(ignores_turn && state.phase == GamePhase::Marking) {
            self.require_phase(GamePhase::Playing)?;
        }
        if colour != state.to_move && !ignores_turn {
            return Err(CommandError::Turn(state.to_move));
        }
        require_seat(actor, colour)?;
        Ok(self.get_board().judge(colour, played_move)?)
    }

    pub(super) fn play_move(
        &mut self,
        actor: Actor,
        colour: Colour,
        played_move: Move,
        clock: Option<ClockReading>,
    ) -> CommandResult {
        match (self.get_state().phase, played_move) {
            (GamePhase::Free, Move::Place(position)) => {
                return self.edit_board(BoardEdit::Add(Stone::new(colour, position)));
            }
            (GamePhase::Free, Move::Pass) => {
                return self.add_setup_step(Vec::new(), Vec::new(), Some(colour.opponent()), None);
            }
            _ => {}
        }
        let effect = self.validate_move(actor, colour, played_move)?;
        let mut events = vec![self.advance_head(NodeStep::Move(effect))?];
        if clock.is_some() {
            self.record.annotations_mut(self.head.get_node()).clock = clock;
        }
        self.apply_automatic_steps(&mut events);
        Ok(events)
    }

    /// Applies the steps that the rules force. If the record is full they are skipped, and the preceding move remains.
    pub(super) fn apply_automatic_steps(&mut self, events: &mut Vec<GameEvent>) {
        while let Some(Ok(event)) = self.head.find_automatic_step().map(|step| self.advance_head(step)) {
            events.push(event);
        }
    }

    pub(super) fn resign_game(&mut self, actor: Actor, colour: Colour) -> CommandResult {
        if self.get_state().phase != GamePhase::Marking {
            self.require_phase(GamePhase::Playing)?;
        }
        require_seat(actor, colour)?;
        self.end_game(GameResult::from_loss(colour, ResultReason::Resignation))
    }

    pub(super) fn end_by_timeout(&mut self, actor: Actor, colour: Colour) -> CommandResult {
        if matches!(actor, Actor::Player(_)) {
            return Err(CommandError::NotForPlayers);
        }
        self.require_phase(GamePhase::Playing)?;
        self.end_game(GameResult::from_loss(colour, ResultReason::Timeout))
    }

    pub(super) fn end_game(&mut self, game_result: GameResult) -> CommandResult {
        Ok(vec![self.advance_head(NodeStep::End(Box::new(game_result)))?])
    }
}
