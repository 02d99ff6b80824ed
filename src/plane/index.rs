//! A uniform-grid spatial index that finds the stones near a point.

use super::{Anchor, EPS, Edge, IndexOverlay, Point, compute_edge_gap, is_on_board, is_overlapping};

/// The grid resolution. A cell's diagonal is below one diameter, so a cell contains at most one centre.
const CELLS_PER_UNIT: f64 = 1.5;
pub const MAX_BOARD_SIZE: usize = 52;
const MAX_COLUMN_COUNT: usize = MAX_BOARD_SIZE * 3 / 2 + 1;

/// The maximum distance between centres at which one stone can affect the liberties of another.
pub(super) const NEIGHBOUR_RADIUS: f64 = 2.0 + 4.0 * EPS;
/// The capacity of a neighbour list. At most 19 stones fit within [`NEIGHBOUR_RADIUS`] of a point.
pub(super) const MAX_NEIGHBOUR_COUNT: usize = 20;

/// A stone's identifier, which is the index of its cell and so depends only on its position.
pub type StoneId = usize;

#[derive(Clone, Debug)]
pub struct StoneIdSet([u64; (MAX_COLUMN_COUNT * MAX_COLUMN_COUNT).div_ceil(64)]);

impl StoneIdSet {
    pub const EMPTY: StoneIdSet = StoneIdSet([0; _]);

    #[inline]
    pub fn contains(&self, id: StoneId) -> bool {
        self.0[id / 64] >> (id % 64) & 1 == 1
    }

    /// Adds `id` and returns whether it was absent.
    #[inline]
    pub fn insert(&mut self, id: StoneId) -> bool {
        let is_new = !self.contains(id);
        self.0[id / 64] |= 1 << (id % 64);
        is_new
    }
}

impl FromIterator<StoneId> for StoneIdSet {
    fn from_iter<I: IntoIterator<Item = StoneId>>(ids: I) -> Self {
        let mut set = Self::EMPTY;
        for id in ids {
            set.insert(id);
        }
        set
    }
}

/// A spatial index of the centres of non-overlapping stones.
#[derive(Clone, Debug)]
pub struct SpatialIndex {
    size: usize,
    /// One bit mask for each row of cells, in which a set bit marks a cell that contains a centre.
    rows: Vec<u128>,
    centres: Vec<Point>,
}

impl SpatialIndex {
    pub fn new(size: usize) -> Self {
        let column_count = size.min(MAX_BOARD_SIZE) * 3 / 2 + 1;
        Self { size, rows: vec![0; column_count], centres: vec![Point::default(); column_count * column_count] }
    }

    /// Returns a copy that also contains `extra_centres`, such as ghosts. A centre whose cell is occupied is skipped.
    pub fn with_centres(&self, extra_centres: &[Point]) -> Self {
        let mut index = self.clone();
        for &centre in extra_centres {
            if !index.contains(index.compute_id(centre)) {
                index.insert(centre);
            }
        }
        index
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Returns the exclusive upper bound of [`StoneId`] values.
    pub fn capacity(&self) -> usize {
        self.centres.len()
    }

    #[inline]
    fn to_cell_coordinate(&self, coordinate: f64) -> usize {
        ((coordinate * CELLS_PER_UNIT) as u32 as usize).min(self.rows.len() - 1)
    }

    /// Returns the ID of a stone at `centre`, whether or not the index contains it.
    #[inline]
    pub fn compute_id(&self, centre: Point) -> StoneId {
        self.to_cell_coordinate(centre.y) * self.rows.len() + self.to_cell_coordinate(centre.x)
    }

    #[inline]
    pub fn get_centre(&self, id: StoneId) -> Point {
        self.centres[id]
    }

    pub fn insert(&mut self, centre: Point) -> StoneId {
        let row = self.to_cell_coordinate(centre.y);
        let id = self.compute_id(centre);
        self.rows[row] |= 1 << self.to_cell_coordinate(centre.x);
        self.centres[id] = centre;
        id
    }

    pub fn remove(&mut self, centre: Point) {
        let row = self.to_cell_coordinate(centre.y);
        self.rows[row] &= !(1 << self.to_cell_coordinate(centre.x));
    }

    /// Returns whether the index contains a stone with this `id`.
    pub fn contains(&self, id: StoneId) -> bool {
        self.rows[id / self.rows.len()] >> (id % self.rows.len()) & 1 == 1
    }

    /// Returns the stone that covers `position`, if any.
    pub fn find_stone_at(&self, position: Point) -> Option<StoneId> {
        self.iter_within(position, 0.5).min_by(|a, b| position.compare_distances(&a.1, &b.1)).map(|(id, _)| id)
    }

    /// Iterates over the stones whose centres are within `radius` of `position`, in order of ID.
    #[inline]
    pub fn iter_within(&self, position: Point, radius: f64) -> NeighbourIter<'_> {
        let (left, right) =
            (self.to_cell_coordinate(position.x - radius), self.to_cell_coordinate(position.x + radius));
        let column_mask = (2u128 << right).wrapping_sub(1 << left);
        let row = self.to_cell_coordinate(position.y - radius);
        let last_row = self.to_cell_coordinate(position.y + radius);
        NeighbourIter {
            index: self,
            position,
            radius,
            column_mask,
            row,
            last_row,
            pending_mask: self.rows[row] & column_mask,
        }
    }

    /// Specialises [`Self::iter_within`] for [`NEIGHBOUR_RADIUS`], which each move queries about a dozen times. The
    /// distance test is branchless, because a branch on it would often be mispredicted.
    #[inline]
    pub(super) fn iter_neighbours(&self, position: Point) -> impl Iterator<Item = StoneId> + use<> {
        let left = self.to_cell_coordinate(position.x - NEIGHBOUR_RADIUS);
        let bottom = self.to_cell_coordinate(position.y - NEIGHBOUR_RADIUS);
        let right = self.to_cell_coordinate(position.x + NEIGHBOUR_RADIUS);
        let top = self.to_cell_coordinate(position.y + NEIGHBOUR_RADIUS);
        // The query covers at most 8 rows of 8 cells, so each row is packed into one byte.
        let column_mask = u8::MAX >> (7 - (right - left));
        let rows = self.rows[bottom..=top].iter().rev();
        let mut cells = rows.fold(0, |cells, row| cells << 8 | u64::from((row >> left) as u8 & column_mask));
        let mut ids = [0u16; MAX_NEIGHBOUR_COUNT];
        let mut neighbour_count = 0;
        while cells != 0 {
            let cell = cells.trailing_zeros() as usize;
            let id = (bottom + cell / 8) * self.rows.len() + left + cell % 8;
            ids[neighbour_count.min(MAX_NEIGHBOUR_COUNT - 1)] = id as u16;
            neighbour_count += usize::from(self.centres[id].is_within(NEIGHBOUR_RADIUS, position));
            cells &= cells - 1;
        }
        ids.into_iter().take(neighbour_count).map(StoneId::from)
    }

    pub fn iter(&self) -> NeighbourIter<'_> {
        self.iter_within(Point::default(), 2.0 * self.size as f64)
    }

    /// Iterates over the stones that touch a stone at `position`, including that stone if it is in the index.
    #[inline]
    pub fn iter_touching(&self, position: Point) -> impl Iterator<Item = (StoneId, Point)> {
        self.as_overlay().iter_touching(position)
    }

    /// Iterates over the edges and stones whose gap to a stone at `position` is at most `max_gap`.
    pub fn iter_anchors_within(&self, position: Point, max_gap: f64) -> impl Iterator<Item = Anchor> {
        let edges = Edge::ALL.into_iter().filter(move |&edge| compute_edge_gap(position, edge, self.size) <= max_gap);
        edges
            .map(Anchor::Edge)
            .chain(self.iter_within(position, 1.0 + max_gap).map(|(_, centre)| Anchor::Centre(centre)))
    }

    /// Returns whether a stone at `position` is inside the board and overlaps no stone.
    #[inline]
    pub fn can_fit(&self, position: Point) -> bool {
        is_on_board(position, self.size)
            && !self.iter_within(position, 1.0).any(|(_, centre)| is_overlapping(position, centre))
    }

    /// Returns an overlay with no changes, in which stones can be added or removed without modifying the index.
    #[inline]
    pub fn as_overlay(&self) -> IndexOverlay<'_> {
        IndexOverlay { index: self, added: None, removed: None }
    }
}

#[derive(Clone)]
pub struct NeighbourIter<'a> {
    index: &'a SpatialIndex,
    position: Point,
    radius: f64,
    column_mask: u128,
    row: usize,
    last_row: usize,
    pending_mask: u128,
}

impl Iterator for NeighbourIter<'_> {
    type Item = (StoneId, Point);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            while self.pending_mask == 0 {
                if self.row >= self.last_row {
                    return None;
                }
                self.row += 1;
                self.pending_mask = self.index.rows[self.row] & self.column_mask;
            }
            let id = self.row * self.index.rows.len() + self.pending_mask.trailing_zeros() as usize;
            self.pending_mask &= self.pending_mask - 1;
            let centre = self.index.centres[id];
            if centre.is_within(self.radius, self.position) {
                return Some((id, centre));
            }
        }
    }
}
