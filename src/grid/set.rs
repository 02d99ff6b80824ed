//! A bit set of cells.

use super::{Cell, MAX_GRID_SIZE};

/// A set of cells for any grid size. It cannot contain cells outside the largest grid.
#[derive(Clone, Debug)]
pub struct CellSet([u64; MAX_GRID_SIZE]);

impl Default for CellSet {
    fn default() -> Self {
        Self([0; MAX_GRID_SIZE])
    }
}

impl CellSet {
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.row()] >> cell.column() & 1 == 1
    }

    /// Adds `cell` and returns whether it was absent.
    pub fn insert(&mut self, cell: Cell) -> bool {
        let is_new = !self.contains(cell);
        self.0[cell.row()] |= 1 << cell.column();
        is_new
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::default();
        for cell in cells {
            set.insert(cell);
        }
        set
    }
}
