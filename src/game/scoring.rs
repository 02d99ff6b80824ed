//! Marks dead groups and scores the game.

use super::{Actor, CommandError, CommandResult, Game, GameEvent, GamePhase, Replay, require_seat};
use crate::plane::Point;
use crate::record::{GameResult, NodeStep, Record, ResultReason};
use crate::rules::{BoardScore, Colour};

impl Replay {
    /// Returns the stones that are marked dead at this node, or that were dead when the game was scored.
    pub fn get_dead_stones<'a>(&self, record: &'a Record) -> &'a [Point] {
        match (self.get_state().phase, self.get_game_result(record).map(|game_result| &game_result.reason)) {
            (GamePhase::Marking, _) => &record[self.get_node()].get_annotations().dead,
            (_, Some(ResultReason::Score { dead, .. })) => dead,
            _ => &[],
        }
    }

    /// Returns the score including komi, with the stones in `dead` removed. Returns `None` unless the game is Go.
    pub fn compute_score(&self, record: &Record, dead: &[Point]) -> Option<BoardScore> {
        let mut score = self.board().as_go_queries()?.compute_score(dead);
        score.points.white += record.settings.compute_white_bonus();
        Some(score)
    }
}

impl Game {
    pub fn get_dead_stones(&self) -> &[Point] {
        self.head.get_dead_stones(&self.record)
    }

    /// Returns Black's current lead: in points with the stones in `dead` removed, or in discs or captured pairs.
    pub fn compute_black_lead(&self, dead: &[Point]) -> f64 {
        let score_lead =
            self.head.compute_score(&self.record, dead).map(|score| score.points.black - score.points.white);
        score_lead.unwrap_or_else(|| self.get_board().compute_lead().into())
    }

    pub(super) fn mark_dead_groups(&mut self, groups: &[Point], dead: bool) -> CommandResult {
        self.require_phase(GamePhase::Marking)?;
        let mut selected: Vec<Point> = Vec::new();
        for &position in groups {
            let stone = self.get_board().get_stone_at(position).ok_or(CommandError::NoStone)?;
            if !selected.contains(&stone.at) {
                selected.extend(self.get_board().find_group(position));
            }
        }
        // A mark from a file may be off centre, so each mark is resolved to the stone that covers it.
        let marked = self.get_dead_stones().iter().filter_map(|&position| self.get_board().get_stone_at(position));
        let mut marks: Vec<_> = marked.map(|stone| stone.at).filter(|position| !selected.contains(position)).collect();
        if dead {
            marks.extend(selected);
        }
        marks.sort_by(Point::total_cmp);
        marks.dedup();
        if marks == self.get_dead_stones() {
            return Ok(Vec::new());
        }
        self.record.annotations_mut(self.head.get_node()).dead = marks;
        self.increment_revision();
        Ok(vec![GameEvent::DeadMarksChanged])
    }

    pub(super) fn accept_score(&mut self, actor: Actor, colour: Colour) -> CommandResult {
        self.require_phase(GamePhase::Marking)?;
        require_seat(actor, colour)?;
        if !self.transient_state.accepted[colour.opponent()] {
            self.transient_state.accepted[colour] = true;
            return Ok(vec![GameEvent::CountAccepted(colour)]);
        }
        let points =
            self.head.compute_score(&self.record, self.get_dead_stones()).ok_or(CommandError::NotMarking)?.points;
        self.end_game(GameResult::from_score(points, self.get_dead_stones().to_vec()))
    }

    pub(super) fn resume_play(&mut self) -> CommandResult {
        self.require_phase(GamePhase::Marking)?;
        let marking_node = self.head.get_node();
        let event = self.advance_head(NodeStep::Resume)?;
        self.record.annotations_mut(marking_node).dead.clear();
        Ok(vec![event])
    }
}
