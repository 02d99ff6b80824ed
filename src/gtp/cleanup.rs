//! `kgs-genmove_cleanup`: generates a move, but does not pass while the opponent has dead stones to capture.

use super::{ArgumentParser, GtpReply, GtpServer};
use crate::bot::{self, BotDecision, BotLevel, BotRequest};
use crate::game::GameCommand;
use crate::plane::Point;
use crate::rules::{Board, Colour, Move};
use crate::tactics::{Query, QueryOutcome};

/// The longest capture sequence that is searched for a first move. The liberties serve for a larger group.
const MAX_CAPTURE_MOVE_COUNT: usize = 12;

/// A legal move that takes a liberty of a dead group.
struct Candidate {
    centre: Point,
    target: Point,
    /// The board after the move.
    board: Board,
    is_self_atari: bool,
}

impl GtpServer {
    pub(super) fn handle_genmove_cleanup(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        if self.get_game().get_board().as_go_queries().is_none() {
            return self.handle_genmove(arguments);
        }
        let colour = arguments.parse_colour()?;
        let played_move = match self.wait_for_suggestion(colour)? {
            BotDecision::Play(Move::Place(centre)) => Move::Place(centre),
            BotDecision::Play(Move::Pass) | BotDecision::Resign => {
                self.find_cleanup_move(colour).map_or(Move::Pass, Move::Place)
            }
        };
        self.submit_command(GameCommand::from_move(colour, played_move))?;
        Ok(arguments.format_move(played_move))
    }

    /// Returns a move towards capturing a dead group of the opponent, if there is a safe one.
    fn find_cleanup_move(&self, colour: Colour) -> Option<Point> {
        let mut candidates = list_candidates(self.get_game().get_board(), colour, &self.find_final_dead_stones());
        candidates.sort_by_key(|candidate| {
            (candidate.board.get_stone_at(candidate.target).is_some(), candidate.is_self_atari)
        });
        let deadline = self.create_reading_budget().deadline;
        let request = BotRequest { deadline, ..BotRequest::new(colour.opponent(), BotLevel::Strongest) };
        // Inside an eye, any move but the vital point lets the group live, and a self-atari can lose a seki.
        let keeps_target_dead = |candidate: &&Candidate| {
            bot::answer_query(&candidate.board, Query::Defend(candidate.target), &request)
                .is_none_or(|defence| defence.outcome == QueryOutcome::No)
        };
        let fallback = candidates.iter().find(|candidate| !candidate.is_self_atari);
        candidates.iter().find(keeps_target_dead).or(fallback).map(|candidate| candidate.centre)
    }
}

fn list_candidates(board: &Board, colour: Colour, dead_stones: &[Point]) -> Vec<Candidate> {
    let Some(queries) = board.as_go_queries() else { return Vec::new() };
    let mut candidates = Vec::new();
    let mut visited_stones = Vec::new();
    for &target in dead_stones {
        if visited_stones.contains(&target) || board.get_stone_at(target).is_none_or(|stone| stone.colour == colour) {
            continue;
        }
        visited_stones.extend(board.find_group(target));
        let sequence = queries.find_capture_sequence(target, MAX_CAPTURE_MOVE_COUNT).unwrap_or_default();
        let centres = sequence.into_iter().take(1).chain(queries.list_liberty_points(target));
        for centre in centres.chain(queries.find_liberty(target)) {
            let Ok(effect) = board.judge(colour, Move::Place(centre)) else { continue };
            let mut board = board.clone();
            board.apply(&effect);
            let is_self_atari = board.as_go_queries().and_then(|queries| queries.find_capturing_move(centre)).is_some();
            candidates.push(Candidate { centre, target, board, is_self_atari });
        }
    }
    candidates
}
