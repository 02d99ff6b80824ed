//! The GTP commands that set the board size, komi and handicap.

use super::{ArgumentParser, GtpError, GtpReply, GtpServer, create_error};
use crate::game::{Annotation, Game, GameCommand, Proposal};
use crate::plane::Point;
use crate::record::{GameSettings, Record};
use crate::rules::{Colour, Stone, get_handicap_points, get_max_fixed_handicap};

impl GtpServer {
    pub(super) fn handle_boardsize(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let settings = GameSettings { size: arguments.parse_number("a size")?, ..self.create_even_settings() };
        settings.validate().map_err(|cause| create_error(format!("unacceptable size\n{cause}")))?;
        self.start_game(settings)
    }

    pub(super) fn handle_clear_board(&mut self, _: &mut ArgumentParser) -> GtpReply {
        self.start_game(self.create_even_settings())
    }

    /// Sets the komi. It is ignored in games without komi, because controllers send it for every game.
    pub(super) fn handle_komi(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let komi = arguments.parse_number("a komi")?;
        let settings = self.get_game().get_settings();
        if !settings.rules.get_description().is_go || komi == settings.komi {
            return Ok(String::new());
        }
        self.submit_command(GameCommand::Annotate(Annotation::Komi(komi)))
    }

    pub(super) fn handle_fixed_handicap(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let stone_count = arguments.parse_number("a number of stones")?;
        let size = self.get_game().get_settings().size;
        let points = get_handicap_points(size, stone_count)
            .ok_or_else(|| create_stone_count_error(get_max_fixed_handicap(size)))?;
        self.place_handicap(&points)?;
        Ok(arguments.format_points(points))
    }

    /// Places stones on the star points, and each further stone on the point farthest from all others and the edge.
    pub(super) fn handle_place_free_handicap(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let stone_count = arguments.parse_number::<usize>("a number of stones")?;
        let size = self.get_game().get_settings().size;
        if !(2..size * size).contains(&stone_count) {
            return Err(create_stone_count_error(size * size - 1));
        }
        let mut points = get_handicap_points(size, stone_count.min(get_max_fixed_handicap(size))).unwrap_or_default();
        let edge_distance = |point: Point| point.x.min(point.y).min(size as f64 - point.x).min(size as f64 - point.y);
        let mut clearances: Vec<_> = Point::iter_lattice(size).map(|point| (point, edge_distance(point))).collect();
        for index in 0..stone_count {
            if index == points.len() {
                points.extend(clearances.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|&(point, _)| point));
            }
            for (point, clearance) in &mut clearances {
                *clearance = clearance.min(point.distance(points[index]));
            }
        }
        self.place_handicap(&points)?;
        Ok(arguments.format_points(points))
    }

    pub(super) fn handle_set_free_handicap(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let mut points = Vec::new();
        while !arguments.is_empty() {
            points.push(arguments.parse_point().map_err(|GtpError(cause)| create_vertex_list_error(&cause))?);
        }
        if points.len() < 2 {
            return Err(create_vertex_list_error("a handicap has at least two stones"));
        }
        self.place_handicap(&points)
    }

    fn place_handicap(&mut self, points: &[Point]) -> GtpReply {
        if !self.get_game().get_settings().rules.get_description().is_go {
            return Err(create_error("only the two kinds of Go have a handicap"));
        }
        if !self.get_game().get_board().list_stones().is_empty() {
            return Err(create_error("board not empty"));
        }
        let settings = GameSettings { handicap: points.len(), ..self.create_even_settings() };
        let stones = points.iter().map(|&point| Stone::new(Colour::Black, point)).collect();
        let record = Record::from_position(settings, stones, Colour::White);
        record.validate().map_err(|error| create_vertex_list_error(&error.kind.to_string()))?;
        self.session.replace_game(Game::from_record(record))?;
        Ok(String::new())
    }

    fn start_game(&mut self, settings: GameSettings) -> GtpReply {
        self.clock.begin_game();
        // Controllers start with `boardsize` and `clear_board`, so a no-op must not send a proposal to the peer.
        if self.get_game().record().is_unmodified() && *self.get_game().get_settings() == settings {
            return Ok(String::new());
        }
        self.submit_command(GameCommand::Propose(Proposal::NewGame(settings)))
    }

    fn create_even_settings(&self) -> GameSettings {
        let settings = self.get_game().get_settings();
        let komi = if settings.rules.get_description().is_go { settings.komi } else { 0.0 };
        GameSettings { komi, handicap: 0, free_handicap: false, ..settings.clone() }
    }
}

fn create_stone_count_error(max_stone_count: usize) -> GtpError {
    create_error(match max_stone_count {
        0 => "invalid number of stones\nthis board has no fixed handicap; use place_free_handicap".into(),
        _ => format!("invalid number of stones\nthis board takes at least 2 and at most {max_stone_count}"),
    })
}

fn create_vertex_list_error(cause: &str) -> GtpError {
    create_error(format!("bad vertex list\n{cause}"))
}
