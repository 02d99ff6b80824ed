//! The GTP commands that play, generate and undo moves, edit ghosts, and remove groups.

use std::time::Duration;

use super::arguments::create_syntax_error;
use super::{ArgumentParser, GtpError, GtpReply, GtpServer, create_error};
use crate::app::event_text;
use crate::bot::BotDecision;
use crate::game::{BoardEdit, CommandError, GameCommand, GameEvent, GamePhase, GhostEdit, Proposal};
use crate::rules::{Colour, Move};
use crate::session::SessionEvent;

impl GtpServer {
    pub(super) fn handle_play(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let colour = arguments.parse_colour()?;
        let command = if arguments.take_keyword("resign") {
            GameCommand::Resign(colour)
        } else {
            let played_move = arguments.parse_move()?;
            self.withdraw_resignation()?;
            if played_move == Move::Pass && self.record_forced_pass(colour) {
                return Ok(String::new());
            }
            GameCommand::from_move(colour, played_move)
        };
        self.submit_command(command).map_err(|GtpError(cause)| create_error(format!("illegal move\n{cause}")))
    }

    pub(super) fn handle_genmove(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let colour = arguments.parse_colour()?;
        self.require_connection()?;
        self.withdraw_resignation()?;
        if !self.session.seats.is_local(colour) {
            return self.wait_for_peer_move(colour, arguments);
        }
        if self.record_forced_pass(colour) {
            return Ok("pass".into());
        }
        match self.get_game().validate_move(self.session.get_actor(), colour, Move::Pass) {
            Ok(_) | Err(CommandError::Illegal(_)) => {
                self.session.request_move(colour, self.clock.get_move_time_limit(colour))
            }
            Err(error) => return Err(error.into()),
        }
        let played_move = self.wait_for_bot_move(colour)?;
        self.resigned_at = played_move.is_none().then(|| (self.get_game().epoch(), self.get_game().head().get_node()));
        Ok(played_move.map_or("resign".into(), |played_move| arguments.format_move(played_move)))
    }

    pub(super) fn handle_reg_genmove(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        Ok(match self.wait_for_suggestion(arguments.parse_colour()?)? {
            BotDecision::Play(played_move) => arguments.format_move(played_move),
            BotDecision::Resign => "resign".into(),
        })
    }

    /// Returns the decision of the seat of `colour` without playing it.
    pub(super) fn wait_for_suggestion(&mut self, colour: Colour) -> Result<BotDecision, GtpError> {
        if !self.session.seats.is_local(colour) {
            return Err(create_error("that side is the other computer's; ask about your own"));
        }
        self.withdraw_resignation()?;
        if self.get_game().is_after_forced_pass(colour) {
            return Ok(BotDecision::Play(Move::Pass));
        }
        match self.get_game().validate_move(self.session.get_actor(), colour, Move::Pass) {
            Ok(_) | Err(CommandError::Illegal(_)) => {
                self.session.request_suggestion(colour, self.clock.get_move_time_limit(colour))
            }
            Err(error) => return Err(error.into()),
        }
        while self.session.bots.get_thinking_colour().is_some() {
            self.session.wait_and_step(Duration::from_secs(1));
            if let Some(decision) = self.session.bots.take_decision() {
                return Ok(decision);
            }
        }
        // The search ended without a decision, and the session's events name the cause.
        self.wait_for_bot_move(colour).map(|played_move| played_move.map_or(BotDecision::Resign, BotDecision::Play))
    }

    /// Undoes the resignation that `genmove` just returned, because a controller may continue the game after it.
    fn withdraw_resignation(&mut self) -> Result<(), GtpError> {
        let head_key = (self.get_game().epoch(), self.get_game().head().get_node());
        if self.resigned_at.take() == Some(head_key) && self.session.seats.get_own_colour().is_none() {
            self.submit_command(GameCommand::Propose(Proposal::Undo(None)))?;
        }
        Ok(())
    }

    pub(super) fn handle_undo(&mut self, _: &mut ArgumentParser) -> GtpReply {
        self.withdraw_resignation()?;
        let head_key = (self.get_game().epoch(), self.get_game().head().get_node());
        if self.reported_passes.pop_if(|reported| *reported == head_key).is_some()
            && self.session.seats.get_own_colour().is_none()
        {
            return Ok(String::new());
        }
        let undo = GameCommand::Propose(Proposal::Undo(None));
        self.submit_command(undo).map_err(|GtpError(cause)| create_error(format!("cannot undo\n{cause}")))
    }

    pub(super) fn handle_ghost(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let edit = match arguments.parse_word("add, remove, clear or list")? {
            "add" => GhostEdit::Add(vec![arguments.parse_point()?]),
            "remove" => GhostEdit::Remove(arguments.parse_point()?),
            "clear" => GhostEdit::Clear,
            "list" => return Ok(arguments.format_points(self.get_game().list_ghosts())),
            _ => return Err(create_syntax_error("say add, remove, clear or list")),
        };
        self.submit_command(GameCommand::Ghosts { node: None, edit })
    }

    pub(super) fn handle_remove(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        self.submit_command(GameCommand::Edit(BoardEdit::RemoveGroup(arguments.parse_point()?)))
    }

    /// Returns whether `colour` has just passed automatically, and if so records that the controller knows the pass.
    fn record_forced_pass(&mut self, colour: Colour) -> bool {
        let head_key = (self.get_game().epoch(), self.get_game().head().get_node());
        let is_forced = self.get_game().is_after_forced_pass(colour);
        if is_forced && self.reported_passes.last() != Some(&head_key) {
            self.reported_passes.push(head_key);
        }
        is_forced
    }

    /// Waits for the bot of `colour` and returns its move, or `None` if it resigned. Fails if the bot fails or stops.
    fn wait_for_bot_move(&mut self, colour: Colour) -> Result<Option<Move>, GtpError> {
        loop {
            let mut result = None;
            for event in self.session.take_events() {
                match event {
                    SessionEvent::SeatFailed(_) if result.is_none() => {
                        result = event_text::format_event(&event, &self.session).map(|cause| Err(GtpError(cause)))
                    }
                    SessionEvent::Game(GameEvent::Advanced(node)) if result.is_none() => {
                        let bot_move =
                            self.get_game().record()[node].step().get_move().filter(|&(mover, _)| mover == colour);
                        if bot_move.is_some() || self.get_game().get_state().phase == GamePhase::Over {
                            result = Some(Ok(bot_move.map(|(_, played_move)| played_move)));
                        }
                    }
                    other => self.report_event(&other),
                }
            }
            if let Some(result) = result {
                return result;
            }
            if self.session.bots.get_thinking_colour().is_none() && !self.poll_pending_command() {
                return Err(create_error(
                    "the game changed, or the link went down, before the move was made; ask again",
                ));
            }
            self.session.wait_and_step(Duration::from_secs(1));
        }
    }
}
