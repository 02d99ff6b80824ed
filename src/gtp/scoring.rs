//! The GTP commands that mark dead stones, score the game, and accept or decline proposals.

use super::arguments::create_syntax_error;
use super::{ArgumentParser, GtpReply, GtpServer};
use crate::game::{GameCommand, GamePhase};
use crate::plane::Point;
use crate::record::{ResultReason, format_lead};
use crate::rules::Colour;
use crate::tactics;

impl GtpServer {
    pub(super) fn handle_score(&mut self, _: &mut ArgumentParser) -> GtpReply {
        Ok(format_lead(self.get_game().compute_black_lead(self.get_game().get_dead_stones())))
    }

    pub(super) fn handle_toggle_dead(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let position = self.parse_stone(arguments)?.at;
        self.submit_command(GameCommand::MarkDead {
            groups: vec![position],
            dead: !self.get_game().get_dead_stones().contains(&position),
        })
    }

    pub(super) fn handle_accept(&mut self, _: &mut ArgumentParser) -> GtpReply {
        let pending = self
            .get_game()
            .transient_state()
            .proposal
            .clone()
            .filter(|pending| !self.session.seats.is_local(pending.proposer));
        match (pending, self.session.seats.get_own_colour()) {
            (Some(pending), _) => self.submit_command(GameCommand::Agree(pending.proposal)),
            (None, Some(local_colour)) => self.submit_command(GameCommand::AcceptCount(local_colour)),
            (None, None) => {
                self.submit_command(GameCommand::AcceptCount(Colour::Black))?;
                self.submit_command(GameCommand::AcceptCount(Colour::White))
            }
        }
    }

    pub(super) fn handle_decline(&mut self, _: &mut ArgumentParser) -> GtpReply {
        let should_resume = self.get_game().transient_state().proposal.is_none()
            && self.get_game().get_state().phase == GamePhase::Marking;
        self.submit_command(if should_resume { GameCommand::Resume } else { GameCommand::Decline })
    }

    pub(super) fn handle_final_score(&mut self, _: &mut ArgumentParser) -> GtpReply {
        let format_current_score = || format_lead(self.get_game().compute_black_lead(&self.find_final_dead_stones()));
        Ok(self
            .get_game()
            .get_game_result()
            .map_or_else(format_current_score, |game_result| game_result.to_sgf_result()))
    }

    /// Lists the groups with the given status. Every stone is exactly one of alive, dead and seki.
    pub(super) fn handle_final_status_list(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let status = arguments.parse_word("alive, dead or seki")?;
        if !["alive", "dead", "seki"].contains(&status) {
            return Err(create_syntax_error("say alive, dead or seki"));
        }
        let dead = self.find_final_dead_stones();
        let seki = match status {
            "dead" => Vec::new(),
            _ => tactics::find_seki_stones(self.get_game().get_board(), &dead, &self.create_reading_budget()),
        };
        let get_status = |position: &Point| {
            if dead.contains(position) {
                "dead"
            } else if seki.contains(position) {
                "seki"
            } else {
                "alive"
            }
        };
        Ok(self.format_groups(arguments, |stone| get_status(&stone.at) == status))
    }

    /// Returns the marked stones if there are any or the game was scored, and otherwise the strongest bot's estimate.
    pub(super) fn find_final_dead_stones(&self) -> Vec<Point> {
        let marks = self.get_game().get_dead_stones();
        let is_scored = self
            .get_game()
            .get_game_result()
            .is_some_and(|game_result| matches!(game_result.reason, ResultReason::Score { .. }));
        if is_scored || !marks.is_empty() {
            marks.to_vec()
        } else {
            crate::bot::find_dead_stones(
                self.get_game().get_board(),
                &self.session.bot_requests.create_strongest_request(self.get_game()),
            )
        }
    }
}
