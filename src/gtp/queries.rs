//! The GTP commands that query placement, liberties, captures, life and connection.

use super::{ArgumentParser, GtpError, GtpReply, GtpServer, create_error};
use crate::bot::{self, BotLevel, BotRequest};
use crate::plane::{Anchor, Edge, Point};
use crate::rules::{GoQueries, Move};
use crate::tactics::{Query, QueryOutcome, SearchBudget};

const EDGES: [(&str, Edge); 4] =
    [("left", Edge::Left), ("right", Edge::Right), ("bottom", Edge::Bottom), ("top", Edge::Top)];

impl GtpServer {
    pub(super) fn handle_snap(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let plane = self
            .get_game()
            .get_board()
            .as_lineless()
            .ok_or_else(|| create_error("only lineless Go has placement options"))?;
        let target = arguments.parse_point()?;
        let mut anchors = Vec::new();
        while !arguments.is_empty() {
            anchors.push(self.parse_anchor(arguments)?);
        }
        Ok(arguments.format_move(Move::Place(plane.resolve_placement(target, &anchors)?)))
    }

    pub(super) fn handle_liberty(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let liberty = self.get_reading()?.find_liberty(self.parse_stone(arguments)?.at);
        Ok(arguments.format_points(liberty))
    }

    pub(super) fn handle_capture(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let stone = self.get_reading()?.find_capturing_move(self.parse_stone(arguments)?.at);
        Ok(arguments.format_points(stone))
    }

    pub(super) fn handle_alive(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let reading = self.get_reading()?;
        let stone = self.parse_stone(arguments)?;
        let is_safe = reading.find_safe_groups().iter().any(|group| group.stones.contains(&stone.at));
        Ok(if is_safe { "alive" } else { "unknown" }.into())
    }

    pub(super) fn handle_one_stone_query(
        &mut self,
        arguments: &mut ArgumentParser,
        query: fn(Point) -> Query,
    ) -> GtpReply {
        self.get_reading()?;
        let stone = self.parse_stone(arguments)?;
        Ok(self.run_tactics_query(query(stone.at), arguments))
    }

    pub(super) fn handle_two_stone_query(
        &mut self,
        arguments: &mut ArgumentParser,
        query: fn(Point, Point) -> Query,
    ) -> GtpReply {
        self.get_reading()?;
        let (first, second) = (self.parse_stone(arguments)?, self.parse_stone(arguments)?);
        if first.colour != second.colour {
            return Err(create_error("those stones differ in colour; name two of one side's"));
        }
        Ok(self.run_tactics_query(query(first.at, second.at), arguments))
    }

    fn run_tactics_query(&self, query: Query, arguments: &ArgumentParser) -> String {
        let deadline = self.create_reading_budget().deadline;
        let request =
            BotRequest { deadline, ..BotRequest::new(self.get_game().get_state().to_move, BotLevel::Strongest) };
        let Some(answer) = bot::answer_query(self.get_game().get_board(), query, &request) else {
            return "unknown".into();
        };
        let line = answer.variation.iter().filter(|_| answer.outcome != QueryOutcome::No);
        let tokens = [answer.outcome.as_str(), answer.certainty.as_str()].map(String::from).into_iter();
        tokens.chain(line.map(|&(_, played_move)| arguments.format_move(played_move))).collect::<Vec<_>>().join(" ")
    }

    /// Returns a budget of 90% of the think time, which leaves time for cleanup and the reply.
    pub(super) fn create_reading_budget(&self) -> SearchBudget {
        SearchBudget::from_timeout(
            self.session.options().max_think_time.unwrap_or(BotRequest::DEFAULT_THINK_TIME).mul_f64(0.9),
        )
    }

    fn get_reading(&self) -> Result<&dyn GoQueries, GtpError> {
        self.get_game()
            .get_board()
            .as_go_queries()
            .ok_or_else(|| create_error("only the two kinds of Go have liberties"))
    }

    fn parse_anchor(&self, arguments: &mut ArgumentParser) -> Result<Anchor, GtpError> {
        if let Some((_, edge)) = EDGES.into_iter().find(|(name, _)| arguments.take_keyword(name)) {
            return Ok(Anchor::Edge(edge));
        }
        let position = arguments.parse_point()?;
        let centre = self
            .get_game()
            .find_centre_at(position)
            .ok_or_else(|| create_error(format!("there is no stone or ghost at {position}")))?;
        Ok(Anchor::Centre(centre))
    }
}
