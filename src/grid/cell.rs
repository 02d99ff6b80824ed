//! Grid cells and the directions between them.

use super::MAX_GRID_SIZE;

/// A row and a column, counted from 0 at the bottom left. A cell may lie outside the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    row: i16,
    column: i16,
}

/// The offset from a cell to an adjacent cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction {
    column_step: i16,
    row_step: i16,
}

impl Direction {
    /// One direction for each axis: horizontal, vertical and the two diagonals.
    pub const AXES: [Direction; 4] = [
        Self { column_step: 1, row_step: 0 },
        Self { column_step: 0, row_step: 1 },
        Self { column_step: 1, row_step: 1 },
        Self { column_step: 1, row_step: -1 },
    ];
}

impl Cell {
    pub const fn new(column: usize, row: usize) -> Self {
        Self { column: column as i16, row: row as i16 }
    }

    /// Returns the column, which exceeds every grid size if the cell is to the left of the grid.
    pub const fn column(self) -> usize {
        self.column as usize
    }

    /// Returns the row, which exceeds every grid size if the cell is below the grid.
    pub const fn row(self) -> usize {
        self.row as usize
    }

    /// Returns a unique index for the cell that does not depend on the grid size.
    pub const fn to_index(self) -> usize {
        self.row() * MAX_GRID_SIZE + self.column()
    }

    /// Returns the cell `step_count` steps away in `direction`. A negative `step_count` reverses the direction.
    pub const fn offset_by(self, direction: Direction, step_count: i16) -> Self {
        Self {
            column: self.column + direction.column_step * step_count,
            row: self.row + direction.row_step * step_count,
        }
    }

    pub fn list_orthogonal_neighbours(self) -> [Cell; 4] {
        self.list_neighbours_along(Direction::AXES[0], Direction::AXES[1])
    }

    pub fn list_diagonal_neighbours(self) -> [Cell; 4] {
        self.list_neighbours_along(Direction::AXES[2], Direction::AXES[3])
    }

    /// Returns the number of steps to `other`, counting a diagonal step as one.
    pub fn chebyshev_distance(self, other: Cell) -> usize {
        self.column.abs_diff(other.column).max(self.row.abs_diff(other.row)).into()
    }

    fn list_neighbours_along(self, first: Direction, second: Direction) -> [Cell; 4] {
        [self.offset_by(first, -1), self.offset_by(first, 1), self.offset_by(second, -1), self.offset_by(second, 1)]
    }
}
