//! The board representation that Go, Gomoku and Pente share: stones on the intersections of a grid.

#[cfg(test)]
pub mod testing;

use super::{Colour, Effect, IllegalMove, PerColour, Stone, TerminalState};
use crate::grid::{Cell, Direction, Grid};
use crate::plane::Point;

pub type StoneGrid = Grid<Option<Colour>>;

pub fn to_centre(cell: Cell) -> Point {
    Point::lattice(cell.column(), cell.row())
}

pub fn to_centres(cells: impl IntoIterator<Item = Cell>) -> Vec<Point> {
    cells.into_iter().map(to_centre).collect()
}

/// The stones on a gridded board, and the prisoner counts.
#[derive(Clone, Debug)]
pub struct LatticeBoard {
    grid: StoneGrid,
    stone_counts: PerColour<usize>,
    prisoners: PerColour<u32>,
    /// The cell played by each applied effect, or `None` for a pass or a setup.
    played_cells: Vec<Option<Cell>>,
}

impl LatticeBoard {
    pub fn new(size: usize) -> Self {
        Self {
            grid: Grid::from_value(size, None),
            stone_counts: PerColour::default(),
            prisoners: PerColour::default(),
            played_cells: Vec::new(),
        }
    }

    pub fn grid(&self) -> &StoneGrid {
        &self.grid
    }

    pub fn prisoners(&self) -> PerColour<u32> {
        self.prisoners
    }

    pub fn stone_counts(&self) -> PerColour<usize> {
        self.stone_counts
    }

    pub fn is_full(&self) -> bool {
        self.stone_counts.black + self.stone_counts.white == self.grid.size().pow(2)
    }

    /// Returns the cell whose square contains `point`, or `None` outside the board.
    pub fn find_cell_at(&self, point: Point) -> Option<Cell> {
        point.to_unit_square(self.grid.size()).map(|(column, row)| Cell::new(column, row))
    }

    /// Returns the cell centred exactly at `point`. Fails if `point` is off the board, off the lattice or occupied.
    pub fn check_empty_cell(&self, point: Point) -> Result<Cell, IllegalMove> {
        match self.find_cell_at(point) {
            None => Err(IllegalMove::OffBoard),
            Some(cell) if to_centre(cell) != point => Err(IllegalMove::OffLattice),
            Some(cell) if self.grid[cell].is_some() => Err(IllegalMove::Occupied),
            Some(cell) => Ok(cell),
        }
    }

    pub fn iter_empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.grid.iter_cells().filter(|&cell| self.grid[cell].is_none())
    }

    pub fn get_stone(&self, cell: Cell) -> Option<Stone> {
        Some(Stone::new(self.grid[cell]?, to_centre(cell)))
    }

    /// Returns the cells of the chain at `point`, or an empty list if there is no stone there.
    pub fn find_chain(&self, point: Point) -> Vec<Cell> {
        let start = self.find_cell_at(point).filter(|&cell| self.grid[cell].is_some());
        start.map(|cell| self.grid.find_component(cell)).unwrap_or_default()
    }

    /// Returns the stone that the last effect played, if there is one and it is still on the board.
    pub fn get_last_played(&self) -> Option<(Colour, Cell)> {
        let cell = (*self.played_cells.last()?)?;
        Some((self.grid[cell]?, cell))
    }

    /// Returns the first row through the last played stone whose colour and length satisfy `is_win`.
    pub fn find_winning_row(&self, is_win: impl Fn(Colour, usize) -> bool) -> Option<TerminalState> {
        let (colour, cell) = self.get_last_played()?;
        let mut rows = Direction::AXES.into_iter().map(|direction| self.grid.find_run(cell, direction));
        Some(TerminalState::Row(colour, to_centres(rows.find(|row| is_win(colour, row.len()))?)))
    }

    pub fn apply(&mut self, effect: &Effect) {
        self.replace_stones(effect.iter_net_removed(), effect.iter_net_added());
        self.played_cells.push(effect.get_played_stone().and_then(|stone| self.find_cell_at(stone.at)));
        let captured_counts = effect.count_prisoners();
        self.prisoners = PerColour::from_fn(|colour| self.prisoners[colour] + captured_counts[colour]);
    }

    pub fn revert(&mut self, effect: &Effect) {
        self.replace_stones(effect.iter_net_added(), effect.iter_net_removed());
        self.played_cells.pop();
        let captured_counts = effect.count_prisoners();
        self.prisoners = PerColour::from_fn(|colour| self.prisoners[colour] - captured_counts[colour]);
    }

    fn replace_stones(&mut self, removed: impl Iterator<Item = Stone>, added: impl Iterator<Item = Stone>) {
        for stone in removed {
            self.set_cell(stone.at, None);
        }
        for stone in added {
            self.set_cell(stone.at, Some(stone.colour));
        }
    }

    fn set_cell(&mut self, point: Point, value: Option<Colour>) {
        let Some(cell) = self.find_cell_at(point) else { return };
        if let Some(colour) = std::mem::replace(&mut self.grid[cell], value) {
            self.stone_counts[colour] -= 1;
        }
        if let Some(colour) = value {
            self.stone_counts[colour] += 1;
        }
    }
}

/// Implements the methods of `Position` that only delegate to a game's `lattice` field.
macro_rules! delegate_to_lattice {
    () => {
        fn size(&self) -> usize {
            self.lattice.grid().size()
        }

        fn list_stones(&self) -> Vec<Stone> {
            self.lattice.grid().iter_cells().filter_map(|cell| self.lattice.get_stone(cell)).collect()
        }

        fn get_stone_at(&self, point: Point) -> Option<Stone> {
            self.lattice.get_stone(self.lattice.find_cell_at(point)?)
        }

        fn find_group(&self, point: Point) -> Vec<Point> {
            $crate::rules::lattice::to_centres(self.lattice.find_chain(point))
        }

        fn check_placement(&self, point: Point) -> Result<(), IllegalMove> {
            self.lattice.check_empty_cell(point).map(drop)
        }

        fn prisoners(&self) -> $crate::rules::PerColour<u32> {
            self.lattice.prisoners()
        }
    };
}
pub(super) use delegate_to_lattice;
