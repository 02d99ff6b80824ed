//! The rules of Go on a grid.

mod description;
mod history;
mod liberties;
mod life;
mod scoring;
mod seki;
#[cfg(test)]
mod tests;

pub use description::{DESCRIPTION, GLOSSARY};
pub use life::find_safe_chains;

use super::lattice::{LatticeBoard, StoneGrid, delegate_to_lattice};
use super::{Colour, Effect, GoQueries, GoRules, IllegalMove, Move, Position, Stone};
use crate::grid::{Cell, CellSet};
use crate::plane::Point;
use history::PositionHistory;

#[derive(Clone, Debug)]
pub struct Go {
    rules: GoRules,
    lattice: LatticeBoard,
    history: PositionHistory,
}

impl Go {
    pub fn new(size: usize, rules: GoRules) -> Self {
        Self { rules, lattice: LatticeBoard::new(size), history: PositionHistory::default() }
    }

    pub fn get_grid(&self) -> &StoneGrid {
        self.lattice.grid()
    }

    /// Returns whether the rules count stones on the board instead of prisoners.
    pub fn is_area_scoring(&self) -> bool {
        matches!(self.rules, GoRules::Chinese | GoRules::Aga | GoRules::NewZealand)
    }

    /// Returns the stones that are removed when `stone` is placed on the empty `cell`: the opponent's if any are
    /// captured, and otherwise its own chain if that has no liberty.
    fn find_removed_stones(&self, stone: Stone, cell: Cell) -> Vec<Stone> {
        let grid = self.get_grid();
        let opponent = stone.colour.opponent();
        let mut captured = Vec::new();
        for neighbour in grid.iter_neighbours(cell) {
            if grid[neighbour] == Some(opponent) && !captured.contains(&neighbour) {
                captured.extend(self.find_captured_chain(opponent, neighbour, cell).unwrap_or_default());
            }
        }
        // Captures come first, because they can give the new stone its only liberty.
        let (colour, cells) = if captured.is_empty() {
            (stone.colour, self.find_captured_chain(stone.colour, cell, cell).unwrap_or_default())
        } else {
            (opponent, captured)
        };
        cells.into_iter().map(|cell| Stone::new(colour, super::lattice::to_centre(cell))).collect()
    }

    /// Returns the chain of `colour` at `start` if it has no liberty other than `filled`.
    fn find_captured_chain(&self, colour: Colour, start: Cell, filled: Cell) -> Option<Vec<Cell>> {
        let grid = self.get_grid();
        let has_liberty =
            |cell| grid.iter_neighbours(cell).any(|neighbour| neighbour != filled && grid[neighbour].is_none());
        if has_liberty(start) {
            return None;
        }
        let mut chain = vec![start];
        let mut visited = CellSet::from_iter([start]);
        let mut next_index = 0;
        while let Some(&cell) = chain.get(next_index) {
            if has_liberty(cell) {
                return None;
            }
            chain.extend(
                grid.iter_neighbours(cell)
                    .filter(|&neighbour| grid[neighbour] == Some(colour) && visited.insert(neighbour)),
            );
            next_index += 1;
        }
        Some(chain)
    }
}

impl Position for Go {
    delegate_to_lattice!();

    fn judge(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove> {
        let effect = self.force_move(colour, played_move)?;
        if effect.get_removed_stones().first().is_some_and(|stone| stone.colour == colour) {
            return Err(IllegalMove::Suicide);
        }
        if played_move != Move::Pass {
            self.history.check_ko(self.rules, colour, &effect)?;
        }
        Ok(effect)
    }

    fn force_move(&self, colour: Colour, played_move: Move) -> Result<Effect, IllegalMove> {
        let Move::Place(point) = played_move else { return Ok(Effect::Pass(colour)) };
        let stone = Stone::new(colour, point);
        Ok(Effect::Stone {
            stone,
            removed: self.find_removed_stones(stone, self.lattice.check_empty_cell(point)?),
            flipped: Vec::new(),
        })
    }

    fn apply(&mut self, effect: &Effect) {
        self.lattice.apply(effect);
        self.history.push(effect);
    }

    fn revert(&mut self, effect: &Effect) {
        self.lattice.revert(effect);
        self.history.pop();
    }

    fn as_go_queries(&self) -> Option<&dyn GoQueries> {
        Some(self)
    }
}
