//! The rules of each game. They keep only the history that ko needs, and do no rendering, networking or timing.

mod board;
mod colour;
mod effect;
mod error;
pub mod go;
mod go_queries;
pub mod gomoku;
mod handicap;
pub mod lattice;
pub mod lineless;
pub mod notation;
pub mod othello;
pub mod pente;
mod position;
mod registry;

pub use board::Board;
pub use colour::{Colour, PerColour};
pub use effect::{Effect, Move, Stone};
pub use error::IllegalMove;
pub use go_queries::{Atari, BoardScore, GoQueries, SafeGroup, TerritoryRegion};
pub use handicap::{get_handicap_points, get_max_fixed_handicap, get_star_points};
pub use position::{Position, TerminalState};
pub use registry::{GameDescription, GameKind, GoRules, GomokuRules, Rules, Surface};
