//! Tests of `Game` for all kinds of board, and their shared helpers.

mod history;
mod play;
mod proposals;
mod variations;

use super::*;
use crate::plane::Point;
use crate::rules::{Move, Rules, notation};

const KO_MOVES: &str = "D5 F6 E6 F4 E4 G5 A9 E5 F5";
const WALL_MOVES: &str = "E1 F1 E2 F2 E3 F3 E4 F4 E5 F5 E6 F6 E7 F7 E8 F8 E9 F9";

fn create_9x9_settings(rules: Rules) -> GameSettings {
    GameSettings { size: 9, ..GameSettings::new(rules) }
}

fn create_game(settings: GameSettings, moves: &str) -> Game {
    let mut game = Game::new(settings).unwrap();
    play_moves(&mut game, moves).unwrap();
    game
}

fn create_lineless_game(moves: &str) -> Game {
    create_game(GameSettings::default(), moves)
}

fn play_moves(game: &mut Game, moves: &str) -> Result<(), CommandError> {
    moves.split_whitespace().try_for_each(|text| {
        let settings = game.get_settings();
        let played_move = notation::parse_move(settings.rules.get_description().surface, settings.size, text).unwrap();
        submit_command(game, GameCommand::from_move(game.get_state().to_move, played_move))
    })
}

fn submit_command(game: &mut Game, command: GameCommand) -> Result<(), CommandError> {
    game.submit_command(Actor::Session, command).map(drop)
}

fn submit_proposal(game: &mut Game, proposal: Proposal) {
    submit_command(game, GameCommand::Propose(proposal)).unwrap();
}

fn parse_point(text: &str) -> Point {
    notation::parse_point(crate::rules::Surface::Plane, 9, text).unwrap()
}

fn format_result(game: &Game) -> Option<String> {
    game.get_game_result().map(GameResult::to_sgf_result)
}
