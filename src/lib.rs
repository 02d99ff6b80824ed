//! Go without lines, together with grid Go, Gomoku, Pente and Othello.
//!
//! ```
//! use lineless::{Anchor, Colour, Game, GameKind, Move, Options, Point};
//!
//! let mut game = Game::new(&Options::new(GameKind::Lineless))?;
//! game.play(Move::Place(Point::new(4.2, 4.7)))?;
//! let corner = Point::new(0.5, 0.5);
//! game.play(Move::Place(corner))?;
//! // One black stone against the white one, on the diagonal, leaves it no liberty.
//! let position = game.placement(Point::new(2.0, 2.0), &[Anchor::Centre(corner)])?;
//! game.play(Move::Place(position))?;
//! assert_eq!(game.prisoners(Colour::Black), 1);
//! # Ok::<(), lineless::Error>(())
//! ```
//!
//! The unit of length is a stone's diameter. A board of size N is the square from (0, 0) at the bottom left to (N, N),
//! and in the grid games every stone is on a [lattice point](Point::lattice).
//!
//! The Cargo features `window`, `terminal`, `online` and `pictures` are on by default, and this library needs none.
//!
//! Every documented item stays backward compatible in later releases.

// The modules below the frontends are always compiled in full, so some of their code is unused without a feature.
#![cfg_attr(
    not(all(feature = "window", feature = "terminal", feature = "online", feature = "pictures")),
    allow(dead_code, unused_imports, unused_variables)
)]

mod api;
mod app;
mod bot;
mod cli;
mod engine;
mod formats;
mod game;
mod grid;
mod gtp;
mod net;
mod plane;
mod record;
mod rules;
mod sanitize;
mod scene;
mod session;
mod storage;
mod tactics;
#[cfg(feature = "terminal")]
mod terminal;
#[cfg(feature = "window")]
mod window;

pub use api::{Error, ErrorKind, Game, Options, Turn};
// This export is only for the binary.
#[doc(hidden)]
pub use cli::run;
pub use plane::{Anchor, Edge, Point};
pub use rules::{Colour, GameKind, Move, Stone};

/// The private modules, exposed for benchmarks, tests and fuzzers, without any compatibility guarantee.
#[cfg(feature = "internals")]
#[doc(hidden)]
#[allow(unused_imports)]
pub mod internals {
    macro_rules! export_modules {
    ($($module:ident),*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    export_modules!(
        bot, engine, formats, game, grid, gtp, net, plane, record, rules, scene, storage, session, tactics, app
    );
    #[cfg(feature = "terminal")]
    export_modules!(terminal);
    #[cfg(feature = "window")]
    export_modules!(window);
}
