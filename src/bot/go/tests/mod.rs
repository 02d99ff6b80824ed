//! Tests of the Go bots. Searches have a fixed number of playouts, so that the machine's speed changes no result.

mod board;
mod dead_stones;
mod play;

use std::time::{Duration, Instant};

use crate::bot::{BotLevel, BotRequest};
use crate::rules::Colour;

/// Black leads by 9 in area, and each side has a dead stone.
const FINISHED_GAME: &str = ". . X . X O . O .
                             . . . X X O O . .
                             . X X . X O . O .
                             O X . X X O O O X
                             . X X . X O . O .
                             . . X X X O O O .
                             . X . . X O . O .
                             . . X . X O O . .
                             . . X . X O . O .";

fn create_request(colour: Colour, level: BotLevel) -> BotRequest {
    let deadline = Some(Instant::now() + Duration::from_secs(3600));
    BotRequest { deadline, thread_count: 1, ..BotRequest::new(colour, level) }
}
