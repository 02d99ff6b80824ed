//! Stones that each cache a witness liberty, so that a change only rechecks the stones that it can affect.

use arrayvec::ArrayVec;

use super::exact_search::{STRICT_TOLERANCE, Witness};
use crate::plane::gap::compute_overlap_depth;
use crate::plane::index::MAX_NEIGHBOUR_COUNT;
use crate::plane::{
    Edge, IndexOverlay, Neighbourhood, Point, SpatialIndex, StoneId, StoneIdSet, compute_edge_gap, compute_gap,
};

#[derive(Clone, Debug)]
pub struct Plane {
    index: SpatialIndex,
    witnesses: Vec<Witness>,
    /// The undo log of replaced witnesses, oldest first, which lets a rollback avoid searching.
    journal: Vec<(StoneId, Witness)>,
}

impl Plane {
    pub fn new(size: usize) -> Self {
        let index = SpatialIndex::new(size);
        Self { witnesses: vec![Witness::Blocked; index.capacity()], index, journal: Vec::new() }
    }

    #[inline]
    pub fn index(&self) -> &SpatialIndex {
        &self.index
    }

    pub fn collect_neighbourhood(&self, id: StoneId) -> Neighbourhood {
        Neighbourhood::new(self.index.get_centre(id), self.index.as_overlay())
    }

    /// Returns whether another stone fits against stone `id`.
    #[inline]
    pub fn has_liberty(&self, id: StoneId) -> bool {
        self.witnesses[id].to_liberty().is_some()
    }

    /// Returns whether another stone fits against stone `id` in `overlay`, which must be an overlay of this plane.
    #[inline]
    pub fn has_liberty_in(&self, id: StoneId, overlay: IndexOverlay) -> bool {
        let is_changed = overlay.added.is_some_and(|(added, position)| added == id || self.is_affected(id, position));
        match self.witnesses[id] {
            Witness::Free(_) if !is_changed => true,
            cached if !is_changed && overlay.removed.is_none() => cached.to_liberty().is_some(),
            _ => Neighbourhood::new(overlay.get_centre(id), overlay).find_liberty().is_some(),
        }
    }

    /// Returns the stones that may lose their last liberty if a stone is added at `position`.
    #[inline]
    pub fn find_affected_by_insertion(&self, position: Point) -> ArrayVec<StoneId, MAX_NEIGHBOUR_COUNT> {
        self.index.iter_neighbours(position).filter(|&id| self.is_affected(id, position)).collect()
    }

    /// Iterates over the stones that may lose a liberty if stone `id` is removed: a borderline liberty can depend on
    /// it.
    pub fn find_affected_by_removal(&self, id: StoneId) -> impl Iterator<Item = StoneId> {
        self.index
            .iter_neighbours(self.index.get_centre(id))
            .filter(|&id| matches!(self.witnesses[id], Witness::Borderline(Some(_))))
    }

    #[inline]
    fn is_affected(&self, id: StoneId, new_centre: Point) -> bool {
        match self.witnesses[id] {
            Witness::Free(witness) => compute_overlap_depth(witness, new_centre) > STRICT_TOLERANCE,
            Witness::Borderline(_) => true,
            Witness::Blocked => false,
        }
    }

    /// Adds a stone at `centre`, and appends each stone that is left with no liberty to `without_liberties`.
    pub fn add_stone(&mut self, centre: Point, without_liberties: &mut Vec<StoneId>) {
        let new_id = self.index.insert(centre);
        for id in self.index.iter_neighbours(centre) {
            if id == new_id || self.is_affected(id, centre) {
                let witness = self.collect_neighbourhood(id).find_witness();
                self.journal.push((id, std::mem::replace(&mut self.witnesses[id], witness)));
                without_liberties.extend(witness.to_liberty().is_none().then_some(id));
            }
        }
    }

    /// Removes the stones at `centres`, and appends each neighbour whose borderline liberty is then rejected to
    /// `without_liberties`.
    pub fn remove_stones(
        &mut self,
        centres: impl Iterator<Item = Point> + Clone,
        without_liberties: &mut Vec<StoneId>,
    ) {
        for centre in centres.clone() {
            self.index.remove(centre);
        }
        let mut searched = None;
        for vacated in centres {
            // Most neighbours of a captured stone touched it, so its position is a liberty and they need no search.
            let is_strict_fit = self.can_fit_strictly(vacated);
            for id in self.index.iter_neighbours(vacated) {
                let witness = match self.witnesses[id] {
                    Witness::Free(_) => continue,
                    _ if is_strict_fit && compute_gap(self.index.get_centre(id), vacated) <= STRICT_TOLERANCE => {
                        Witness::Free(vacated)
                    }
                    _ if searched.get_or_insert(StoneIdSet::EMPTY).insert(id) => {
                        self.collect_neighbourhood(id).find_witness()
                    }
                    _ => continue,
                };
                without_liberties.extend(matches!(witness, Witness::Borderline(None)).then_some(id));
                self.journal.push((id, std::mem::replace(&mut self.witnesses[id], witness)));
            }
        }
    }

    /// Returns whether a stone fits at `position` without relying on the tolerance.
    fn can_fit_strictly(&self, position: Point) -> bool {
        Edge::ALL.into_iter().all(|edge| compute_edge_gap(position, edge, self.index.size()) >= -STRICT_TOLERANCE)
            && self.index.iter_within(position, 1.0 - STRICT_TOLERANCE).next().is_none()
    }

    /// Returns a checkpoint of the current state, for [`Self::roll_back`].
    pub fn get_checkpoint(&self) -> usize {
        self.journal.len()
    }

    /// Restores the state at `checkpoint`, given the stones that were `added` and `removed` since then.
    pub fn roll_back(
        &mut self,
        checkpoint: usize,
        added: impl Iterator<Item = Point>,
        removed: impl Iterator<Item = Point>,
    ) {
        for centre in added {
            self.index.remove(centre);
        }
        for centre in removed {
            self.index.insert(centre);
        }
        for (id, witness) in self.journal.drain(checkpoint..).rev() {
            self.witnesses[id] = witness;
        }
    }
}
