//! The board of any supported game.

use std::ops::{Deref, DerefMut};

use super::{Position, Rules, go, gomoku, lineless, othello, pente};

/// The board of one game, which dereferences to [`Position`]. Bots match on the variant to search the concrete type.
#[derive(Clone, Debug)]
pub enum Board {
    Lineless(Box<lineless::Lineless>),
    Go(Box<go::Go>),
    Gomoku(Box<gomoku::Gomoku>),
    Pente(Box<pente::Pente>),
    Othello(Box<othello::Othello>),
}

impl Board {
    /// Creates an empty board. A game's starting stones are the first setup in its record.
    pub fn new_empty(rules: Rules, size: usize) -> Self {
        match rules {
            Rules::Lineless => Board::Lineless(Box::new(lineless::Lineless::new(size))),
            Rules::Go(rules) => Board::Go(Box::new(go::Go::new(size, rules))),
            Rules::Gomoku(rules) => Board::Gomoku(Box::new(gomoku::Gomoku::new(size, rules))),
            Rules::Pente => Board::Pente(Box::new(pente::Pente::new(size))),
            Rules::Othello => Board::Othello(Box::default()),
        }
    }

    /// Returns the board if the game is Lineless Go.
    pub fn as_lineless(&self) -> Option<&lineless::Lineless> {
        match self {
            Board::Lineless(position) => Some(position),
            _ => None,
        }
    }
}

macro_rules! borrow_position {
    ($board:expr, $borrow:ident) => {
        match $board {
            Board::Lineless(position) => position.$borrow(),
            Board::Go(position) => position.$borrow(),
            Board::Gomoku(position) => position.$borrow(),
            Board::Pente(position) => position.$borrow(),
            Board::Othello(position) => position.$borrow(),
        }
    };
}

impl Deref for Board {
    type Target = dyn Position;

    fn deref(&self) -> &Self::Target {
        borrow_position!(self, as_ref)
    }
}

impl DerefMut for Board {
    fn deref_mut(&mut self) -> &mut Self::Target {
        borrow_position!(self, as_mut)
    }
}
