//! A read-only view of the stones after a hypothetical move, so that a legality check modifies nothing.

use arrayvec::ArrayVec;

use super::index::{MAX_NEIGHBOUR_COUNT, NEIGHBOUR_RADIUS};
use super::{EPS, Point, SpatialIndex, StoneId, StoneIdSet, is_touching};

/// A spatial index with up to one stone added and any number removed.
#[derive(Clone, Copy)]
pub struct IndexOverlay<'a> {
    pub(super) index: &'a SpatialIndex,
    pub(super) added: Option<(StoneId, Point)>,
    pub(super) removed: Option<&'a StoneIdSet>,
}

impl<'a> IndexOverlay<'a> {
    /// Returns this overlay with a stone added at `centre`, where it must fit.
    #[inline]
    pub fn with_added(self, centre: Point) -> Self {
        Self { added: Some((self.index.compute_id(centre), centre)), ..self }
    }

    #[inline]
    pub fn with_removed(self, removed: &'a StoneIdSet) -> Self {
        Self { removed: Some(removed), ..self }
    }

    #[inline]
    pub fn get_centre(&self, id: StoneId) -> Point {
        match self.added {
            Some((added, centre)) if added == id => centre,
            _ => self.index.get_centre(id),
        }
    }

    #[inline]
    pub fn iter_within(self, position: Point, radius: f64) -> impl Iterator<Item = (StoneId, Point)> {
        let mut added = self.added.filter(|(_, centre)| centre.is_within(radius, position));
        let mut existing = self.index.iter_within(position, radius);
        std::iter::from_fn(move || {
            loop {
                let (id, centre) = existing.next().or_else(|| added.take())?;
                if !self.removed.is_some_and(|removed| removed.contains(id)) {
                    return Some((id, centre));
                }
            }
        })
    }

    /// Appends to `neighbours` the centres of the other stones that can affect the liberties of a stone at `position`.
    #[inline]
    pub(super) fn collect_neighbours(self, position: Point, neighbours: &mut ArrayVec<Point, MAX_NEIGHBOUR_COUNT>) {
        let mut push_neighbour = |id: StoneId, centre: Point| {
            if centre != position && !self.removed.is_some_and(|removed| removed.contains(id)) {
                neighbours.try_push(centre).ok();
            }
        };
        for id in self.index.iter_neighbours(position) {
            push_neighbour(id, self.index.get_centre(id));
        }
        if let Some((id, centre)) = self.added.filter(|(_, centre)| centre.is_within(NEIGHBOUR_RADIUS, position)) {
            push_neighbour(id, centre);
        }
    }

    /// Iterates over the stones that touch a stone at `position`, including that stone if it is in the overlay.
    #[inline]
    pub fn iter_touching(self, position: Point) -> impl Iterator<Item = (StoneId, Point)> {
        self.iter_within(position, 1.0 + 2.0 * EPS).filter(move |&(_, centre)| is_touching(position, centre))
    }
}
