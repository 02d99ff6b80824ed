//! Fixtures for the tests of the plane's bots.

mod fast_board;
mod levels;
mod network;
mod neural;

use super::choose_move;
use crate::bot::{BotDecision, BotLevel, BotRequest};
use crate::plane::Point;
use crate::rules::Colour::{self, Black, White};
use crate::rules::lineless::Lineless;
use crate::rules::notation::parse_point;
use crate::rules::{Effect, Position, Stone, Surface};

fn parse_points(text: &str) -> Vec<Point> {
    text.split_whitespace().map(|word| parse_point(Surface::Plane, 9, word).unwrap()).collect()
}

fn create_position(size: usize, black: &str, white: &str) -> Lineless {
    let stones = |colour, text| parse_points(text).into_iter().map(move |position| Stone::new(colour, position));
    let mut board = Lineless::new(size);
    board.apply(&Effect::Setup {
        removed: Vec::new(),
        added: stones(Black, black).chain(stones(White, white)).collect(),
    });
    board
}

fn create_request(colour: Colour, level: BotLevel) -> BotRequest {
    BotRequest { visit_limit: Some(100), ..BotRequest::new(colour, level) }
}

fn choose_effect(board: &Lineless, request: &BotRequest) -> Effect {
    let BotDecision::Play(played_move) = choose_move(board, request) else {
        panic!("expected a move, but the bot resigned")
    };
    board.judge(request.colour, played_move).unwrap()
}

/// Returns a position in which each colour has a wall and two eyes.
fn create_finished_position() -> Lineless {
    create_position(5, "B1 B2 B3 B4 B5 A2 A4 C1 C2", "D1 D2 D3 D4 D5 E2 E4 C3 C4 C5")
}
