//! Finds the groups that a move leaves without liberties, checking only the stones that it can affect.

use super::Lineless;
use crate::plane::{IndexOverlay, StoneId, StoneIdSet};
use crate::rules::{Colour, Effect, GoQueries, Stone};

impl Lineless {
    /// Returns the stones that `stone` captures, followed by the mover's own removed stones, which include `stone` for
    /// a suicide.
    pub(super) fn find_removed_stones(&self, stone: Stone) -> Vec<Stone> {
        let index = self.get_index();
        let new_id = self.get_index().compute_id(stone.at);
        let get_colour = |id: StoneId| if id == new_id { stone.colour } else { self.colours[id] };
        let all_stones = self.move_state.needs_full_check.then(|| index.iter().map(|(id, _)| id));
        let affected = self.plane.find_affected_by_insertion(stone.at);
        let candidates = |colour: Colour| {
            let all_stones = all_stones.clone().into_iter().flatten();
            affected.iter().copied().chain(all_stones).filter(move |&id| self.colours[id] == colour)
        };

        // Captures come first, because they can give the new stone its only liberty.
        let overlay = index.as_overlay().with_added(stone.at);
        let mut removed = self.find_groups_without_liberties(candidates(stone.colour.opponent()), overlay, get_colour);
        let own = candidates(stone.colour).chain([new_id]);
        let own_removed = if removed.is_empty() {
            self.find_groups_without_liberties(own, overlay, get_colour)
        } else {
            let adjacent = removed.iter().flat_map(|&id| self.plane.find_affected_by_removal(id));
            let own = own.chain(adjacent.filter(|&id| self.colours[id] == stone.colour));
            self.find_groups_without_liberties(
                own,
                overlay.with_removed(&removed.iter().copied().collect()),
                get_colour,
            )
        };
        removed.extend(own_removed);
        removed.into_iter().map(|id| Stone::new(get_colour(id), overlay.get_centre(id))).collect()
    }

    /// Returns the sorted IDs of the stones in those groups of `candidates` that have no liberty in `overlay`.
    fn find_groups_without_liberties(
        &self,
        candidates: impl Iterator<Item = StoneId>,
        overlay: IndexOverlay,
        get_colour: impl Fn(StoneId) -> Colour,
    ) -> Vec<StoneId> {
        let mut without_liberties = Vec::new();
        // Most candidates have another liberty of their own, so the sets are created lazily.
        let mut sets = None;
        for candidate in candidates.filter(|&id| !self.plane.has_liberty_in(id, overlay)) {
            let (visited, alive) = sets.get_or_insert((StoneIdSet::EMPTY, StoneIdSet::EMPTY));
            if !visited.insert(candidate) {
                continue;
            }
            let start = without_liberties.len();
            without_liberties.push(candidate);
            let mut next_index = start;
            let mut has_liberty = false;
            while !has_liberty && let Some(&id) = without_liberties.get(next_index) {
                let mut allies = overlay
                    .iter_touching(overlay.get_centre(id))
                    .filter(|&(other, _)| get_colour(other) == get_colour(id));
                has_liberty = allies.any(|(other, _)| {
                    let is_new = visited.insert(other);
                    without_liberties.extend(is_new.then_some(other));
                    if is_new { self.plane.has_liberty_in(other, overlay) } else { alive.contains(other) }
                });
                next_index += 1;
            }
            if has_liberty {
                for id in without_liberties.drain(start..) {
                    alive.insert(id);
                }
            }
        }
        without_liberties.sort_unstable();
        without_liberties
    }

    /// Returns whether `effect`, which was just applied, may have left a group with no liberty. `without_liberties`
    /// lists the stones that lost their own last liberty while it was applied.
    pub(super) fn is_full_check_needed(&self, effect: &Effect, without_liberties: &[StoneId]) -> bool {
        if self.move_state.needs_full_check {
            return effect.get_removed_stones().is_empty() || !self.find_stones_without_liberties().is_empty();
        }
        let on_board = without_liberties.iter().copied().filter(|&id| self.get_index().contains(id));
        !self.find_groups_without_liberties(on_board, self.get_index().as_overlay(), |id| self.colours[id]).is_empty()
    }
}
