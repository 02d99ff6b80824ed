//! A square grid that stores one value for each cell.

use std::ops::{Index, IndexMut};

use super::{Cell, CellSet, Direction};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    size: usize,
    values: Vec<T>,
}

impl<T: Copy + PartialEq> Grid<T> {
    pub fn from_value(size: usize, value: T) -> Self {
        Self { size, values: vec![value; size * size] }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn contains(&self, cell: Cell) -> bool {
        cell.column() < self.size && cell.row() < self.size
    }

    /// Returns the value at `cell`, or `None` if `cell` is outside the grid.
    pub fn get(&self, cell: Cell) -> Option<T> {
        self.contains(cell).then(|| self[cell])
    }

    /// Iterates over all cells in row-major order, starting at the bottom row.
    pub fn iter_cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        let size = self.size;
        (0..size).flat_map(move |row| (0..size).map(move |column| Cell::new(column, row)))
    }

    pub fn iter_neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        cell.list_orthogonal_neighbours().into_iter().filter(|&neighbour| self.contains(neighbour))
    }

    /// Returns the cells that are adjacent to `component` and outside it, without duplicates.
    pub fn find_border(&self, component: &[Cell]) -> Vec<Cell> {
        let mut visited: CellSet = component.iter().copied().collect();
        component.iter().flat_map(|&cell| self.iter_neighbours(cell)).filter(|&cell| visited.insert(cell)).collect()
    }

    /// Returns `start` and every cell that is connected to it through cells that satisfy `is_member`.
    pub fn flood_fill(&self, start: Cell, is_member: impl Fn(Cell) -> bool) -> Vec<Cell> {
        let mut component = vec![start];
        let mut visited = CellSet::from_iter([start]);
        let mut next_index = 0;
        while let Some(&cell) = component.get(next_index) {
            component.extend(
                self.iter_neighbours(cell).filter(|&neighbour| is_member(neighbour) && visited.insert(neighbour)),
            );
            next_index += 1;
        }
        component
    }

    /// Returns the connected component of cells that have the same value as `cell`.
    pub fn find_component(&self, cell: Cell) -> Vec<Cell> {
        self.flood_fill(cell, |other| self[other] == self[cell])
    }

    /// Returns the connected components of the cells that satisfy `is_member`.
    pub fn find_components(&self, is_member: impl Fn(Cell) -> bool) -> Vec<Vec<Cell>> {
        let mut components = Vec::new();
        let mut visited = CellSet::default();
        for cell in self.iter_cells() {
            if is_member(cell) && !visited.contains(cell) {
                let component = self.flood_fill(cell, &is_member);
                for &member in &component {
                    visited.insert(member);
                }
                components.push(component);
            }
        }
        components
    }

    /// Returns the contiguous cells along `direction` that include `cell` and have its value, in order.
    pub fn find_run(&self, cell: Cell, direction: Direction) -> impl ExactSizeIterator<Item = Cell> + use<T> {
        let count_steps = |sign: i16| {
            (1..).take_while(|steps| self.get(cell.offset_by(direction, sign * steps)) == Some(self[cell])).count()
                as i16
        };
        (-count_steps(-1)..count_steps(1) + 1).map(move |steps| cell.offset_by(direction, steps))
    }
}

impl Grid<Option<usize>> {
    /// Returns a grid that maps each cell to its index in `components`, or to `None` if no component contains it.
    pub fn from_components(size: usize, components: &[Vec<Cell>]) -> Self {
        let mut indices = Self::from_value(size, None);
        for (index, component) in components.iter().enumerate() {
            for &cell in component {
                indices[cell] = Some(index);
            }
        }
        indices
    }

    /// Returns the component indices of `cells`, sorted and without duplicates.
    pub fn collect_component_indices(&self, cells: &[Cell]) -> Vec<usize> {
        let mut indices: Vec<usize> = cells.iter().filter_map(|&cell| self[cell]).collect();
        indices.sort_unstable();
        indices.dedup();
        indices
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[cell.row() * self.size + cell.column()]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.values[cell.row() * self.size + cell.column()]
    }
}
