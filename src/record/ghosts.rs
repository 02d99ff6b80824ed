//! Stores the ghosts of a record. Each node holds only the difference from the list that it inherits.

use std::collections::BTreeMap;

use super::{Annotations, GameNode, NodeId, Record};
use crate::plane::{self, Point};
use crate::rules::{Effect, Stone};

/// An uncoloured ghost is a [`Point`], and a coloured ghost is a [`Stone`]. Each type is stored in a separate layer.
pub trait Ghost: Copy + PartialEq + 'static {
    fn get_centre(self) -> Point;
    fn with_centre(self, centre: Point) -> Self;
    fn get_change(annotations: &Annotations) -> Option<&GhostChange<Self>>;
    fn get_change_mut(annotations: &mut Annotations) -> &mut Option<GhostChange<Self>>;
}

impl Ghost for Point {
    fn get_centre(self) -> Point {
        self
    }

    fn with_centre(self, centre: Point) -> Self {
        centre
    }

    fn get_change(annotations: &Annotations) -> Option<&GhostChange<Self>> {
        annotations.ghosts.as_ref()
    }

    fn get_change_mut(annotations: &mut Annotations) -> &mut Option<GhostChange<Self>> {
        &mut annotations.ghosts
    }
}

impl Ghost for Stone {
    fn get_centre(self) -> Point {
        self.at
    }

    fn with_centre(self, centre: Point) -> Self {
        Stone::new(self.colour, centre)
    }

    fn get_change(annotations: &Annotations) -> Option<&GhostChange<Self>> {
        annotations.coloured_ghosts.as_ref()
    }

    fn get_change_mut(annotations: &mut Annotations) -> &mut Option<GhostChange<Self>> {
        &mut annotations.coloured_ghosts
    }
}

/// A node's change to its inherited ghosts, which are its parent's ghosts minus those that its own stones overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct GhostChange<G> {
    /// The centres of the inherited ghosts to remove. `None` removes all of them.
    pub removed: Option<Vec<Point>>,
    pub added: Vec<G>,
}

/// The default change removes all inherited ghosts and adds none.
impl<G> Default for GhostChange<G> {
    fn default() -> Self {
        Self { removed: None, added: Vec::new() }
    }
}

impl<G: Ghost> GhostChange<G> {
    /// Returns the change that turns `inherited` into `list`. It preserves the order, because online peers compare it.
    fn from_difference(inherited: &[G], list: &[G]) -> Self {
        let mut retained_count = 0;
        let mut removed = Vec::new();
        for ghost in inherited {
            if list.get(retained_count) == Some(ghost) { retained_count += 1 } else { removed.push(ghost.get_centre()) }
        }
        let is_removed = create_membership_test(&removed);
        // A manually edited list may contain the same position twice.
        if retained_count <= removed.len() || list[..retained_count].iter().any(|ghost| is_removed(ghost.get_centre()))
        {
            return Self { removed: None, added: list.to_vec() };
        }
        Self { removed: Some(removed), added: list[retained_count..].to_vec() }
    }

    /// Iterates over the centres of all removed and added ghosts.
    pub fn iter_centres(&self) -> impl Iterator<Item = Point> + '_ {
        self.removed.iter().flatten().copied().chain(self.added.iter().map(|ghost| ghost.get_centre()))
    }
}

fn create_membership_test(points: &[Point]) -> impl Fn(Point) -> bool + use<> {
    let mut sorted = points.to_vec();
    sorted.sort_by(Point::total_cmp);
    move |position| sorted.binary_search_by(|point| point.total_cmp(&position)).is_ok()
}

/// The current ghosts during a depth-first traversal of the tree, with the data needed to backtrack.
struct GhostUndoStack<G> {
    /// Each ghost has an increasing sequence number, which restores the order after a rollback.
    ghosts: Vec<(usize, G)>,
    removed: Vec<(usize, G)>,
    next_sequence_number: usize,
}

/// A state of a `GhostUndoStack` that it can be rolled back to.
#[derive(Clone, Copy)]
struct Checkpoint {
    removed_count: usize,
    next_sequence_number: usize,
}

impl<G: Ghost> GhostUndoStack<G> {
    fn new() -> Self {
        Self { ghosts: Vec::new(), removed: Vec::new(), next_sequence_number: 0 }
    }

    fn to_vec(&self) -> Vec<G> {
        self.ghosts.iter().map(|&(_, ghost)| ghost).collect()
    }

    fn remove_matching(&mut self, predicate: impl Fn(Point) -> bool) {
        self.removed.extend(self.ghosts.extract_if(.., |(_, ghost)| predicate(ghost.get_centre())));
    }

    fn remove_overlapped(&mut self, node: &GameNode) {
        for stone in node.step.get_effect().into_iter().flat_map(Effect::get_placed_stones) {
            self.remove_matching(|position| {
                position.is_within(1.0, stone.at) && plane::is_overlapping(stone.at, position)
            });
        }
    }

    fn apply_change(&mut self, change: &GhostChange<G>) {
        match change.removed.as_deref() {
            None => self.remove_matching(|_| true),
            Some([]) => {}
            Some(removed) => self.remove_matching(create_membership_test(removed)),
        }
        self.ghosts.extend((self.next_sequence_number..).zip(change.added.iter().copied()));
        self.next_sequence_number += change.added.len();
    }

    fn get_checkpoint(&self) -> Checkpoint {
        Checkpoint { removed_count: self.removed.len(), next_sequence_number: self.next_sequence_number }
    }

    fn roll_back(&mut self, checkpoint: Checkpoint) {
        if self.removed.len() > checkpoint.removed_count {
            self.ghosts.extend(self.removed.drain(checkpoint.removed_count..));
            self.ghosts.sort_by_key(|&(sequence_number, _)| sequence_number);
        }
        self.ghosts.truncate(
            self.ghosts.partition_point(|&(sequence_number, _)| sequence_number < checkpoint.next_sequence_number),
        );
        self.next_sequence_number = checkpoint.next_sequence_number;
    }
}

impl Record {
    /// Returns the uncoloured ghosts at node `id`.
    pub fn compute_ghosts(&self, id: NodeId) -> Vec<Point> {
        self.compute_ghost_layer(id)
    }

    /// Returns the black and white ghosts at node `id`.
    pub fn compute_coloured_ghosts(&self, id: NodeId) -> Vec<Stone> {
        self.compute_ghost_layer(id)
    }

    /// Returns the ghosts of type `G` at node `id`.
    pub fn compute_ghost_layer<G: Ghost>(&self, id: NodeId) -> Vec<G> {
        let mut stack = self.compute_inherited(id);
        if let Some(change) = G::get_change(self[id].get_annotations()) {
            stack.apply_change(change);
        }
        stack.to_vec()
    }

    /// Sets the ghosts of type `G` at node `id`. Descendants inherit them, except those with their own list, which is
    /// kept.
    pub fn set_ghosts<G: Ghost>(&mut self, id: NodeId, ghosts: Vec<G>) {
        self.replace_ghosts(id, Some(ghosts));
    }

    /// Removes the ghost change of type `G` at node `id`, so that the node has its inherited ghosts.
    pub fn unset_ghosts<G: Ghost>(&mut self, id: NodeId) {
        if G::get_change(self[id].get_annotations()).is_some() {
            self.replace_ghosts::<G>(id, None);
        }
    }

    /// Returns the full list at each node that sets ghosts of type `G`, or `None` if their total exceeds
    /// `max_ghost_count`.
    pub fn collect_ghost_lists<G: Ghost>(&self, mut max_ghost_count: usize) -> Option<BTreeMap<NodeId, Vec<G>>> {
        let mut lists = BTreeMap::new();
        let walk_result = self.walk_ghosts(|id, _, list: &[G]| {
            max_ghost_count = max_ghost_count.checked_sub(list.len()).ok_or(())?;
            lists.insert(id, list.to_vec());
            Ok::<(), ()>(())
        });
        walk_result.ok().map(|()| lists)
    }

    /// Converts the full ghost lists that were read from a file into differences.
    pub fn compact_ghosts(&mut self) {
        self.compact_layer::<Point>();
        self.compact_layer::<Stone>();
    }

    /// Calls `visitor` with the inherited and the resulting ghosts of each node that sets any. Returns the first error.
    pub(super) fn walk_ghosts<G: Ghost, E>(
        &self,
        mut visitor: impl FnMut(NodeId, &[G], &[G]) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.iter_nodes().all(|node| G::get_change(node.get_annotations()).is_none()) {
            return Ok(());
        }
        let mut stack = GhostUndoStack::new();
        let mut checkpoints = Vec::new();
        for id in self.iter_subtree(Self::ROOT) {
            let node = &self[id];
            if let Some(checkpoint) = checkpoints.drain(node.depth..).next() {
                stack.roll_back(checkpoint);
            }
            checkpoints.push(stack.get_checkpoint());
            stack.remove_overlapped(node);
            if let Some(change) = G::get_change(node.get_annotations()) {
                let inherited = stack.to_vec();
                stack.apply_change(change);
                visitor(id, &inherited, &stack.to_vec())?;
            }
        }
        Ok(())
    }

    fn compact_layer<G: Ghost>(&mut self) {
        let mut changes = Vec::new();
        let Ok(()) = self.walk_ghosts(|id, inherited, list: &[G]| {
            changes.push((id, GhostChange::from_difference(inherited, list)));
            Ok::<(), !>(())
        });
        for (id, change) in changes {
            *G::get_change_mut(self.annotations_mut(id)) = Some(change);
        }
    }

    fn compute_inherited<G: Ghost>(&self, id: NodeId) -> GhostUndoStack<G> {
        // Most games have no ghosts, and a scan of all nodes is several times faster per node than following parent
        // links.
        let is_deep = self[id].depth() > self.node_count() / 4;
        if is_deep && self.iter_nodes().all(|node| G::get_change(node.get_annotations()).is_none()) {
            return GhostUndoStack::new();
        }
        let mut ancestors = Vec::new();
        for node in self.iter_ancestors(id).skip(1).map(|id| &self[id]) {
            ancestors.push(node);
            if G::get_change(node.get_annotations()).is_some_and(|change| change.removed.is_none()) {
                break;
            }
        }
        let mut stack = GhostUndoStack::new();
        for node in ancestors.into_iter().rev() {
            stack.remove_overlapped(node);
            if let Some(change) = G::get_change(node.get_annotations()) {
                stack.apply_change(change);
            }
        }
        stack.remove_overlapped(&self[id]);
        stack
    }

    fn replace_ghosts<G: Ghost>(&mut self, id: NodeId, ghosts: Option<Vec<G>>) {
        let mut lists = vec![(id, ghosts)];
        let mut pending = self[id].children.clone();
        while let Some(descendant) = pending.pop() {
            match G::get_change(self[descendant].get_annotations()) {
                Some(_) => lists.push((descendant, Some(self.compute_ghost_layer(descendant)))),
                None => pending.extend(&self[descendant].children),
            }
        }
        for (id, list) in lists {
            let change = list.map(|list| GhostChange::from_difference(&self.compute_inherited(id).to_vec(), &list));
            *G::get_change_mut(self.annotations_mut(id)) = change;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{GameSettings, NodeStep};
    use crate::rules::Colour;

    /// Returns the ghosts at node `id` by the reference model, in which each node that sets ghosts stores a full list.
    fn compute_reference_ghosts(record: &Record, lists: &BTreeMap<NodeId, Vec<Point>>, id: NodeId) -> Vec<Point> {
        let mut placed = Vec::new();
        for node in record.iter_ancestors(id) {
            if let Some(list) = lists.get(&node) {
                return list.iter().copied().filter(|ghost| !placed.contains(ghost)).collect();
            }
            placed.extend(
                record[node].step.get_effect().into_iter().flat_map(Effect::get_placed_stones).map(|stone| stone.at),
            );
        }
        Vec::new()
    }

    #[test]
    fn ghost_changes_match_full_lists_in_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let mut record = Record::new(GameSettings::default()).unwrap();
            let mut lists = BTreeMap::new();
            for _ in 0..80 {
                let node = NodeId(rng.u32(..record.node_count() as u32));
                let position = Point::lattice(rng.usize(..9), 0);
                let mut list = record.compute_ghosts(node);
                match rng.u8(..8) {
                    0..2 => {
                        let effect =
                            Effect::Setup { removed: Vec::new(), added: vec![Stone::new(Colour::Black, position)] };
                        record.add_node(node, NodeStep::Setup { effect, to_move: None, mode: None }).unwrap();
                        continue;
                    }
                    2 => {
                        record.unset_ghosts::<Point>(node);
                        lists.remove(&node);
                        continue;
                    }
                    3 => list.retain(|&ghost| ghost != position),
                    4 => list.reverse(),
                    _ => list.push(position),
                }
                record.set_ghosts(node, list.clone());
                lists.insert(node, list);
            }
            for id in record.iter_subtree(Record::ROOT) {
                assert_eq!(record.compute_ghosts(id), compute_reference_ghosts(&record, &lists, id));
            }
            assert_eq!(record.collect_ghost_lists(usize::MAX), Some(lists));
            let mut compacted = record.clone();
            compacted.compact_ghosts();
            assert_eq!(compacted, record);
        }
    }
}
