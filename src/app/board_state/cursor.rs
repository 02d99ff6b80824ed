//! A player's position in a record, and the line along which they navigate.

use std::cell::OnceCell;
use std::sync::Arc;

use super::PositionCache;

use crate::app::{Navigation, TreeLayout};
use crate::game::{Game, Replay};
use crate::record::{NodeId, Record};

const LONG_JUMP_STEPS: usize = 10;
/// The number of replay steps that costs about as much as copying a board.
const BOARD_COPY_COST_STEPS: usize = 64;

/// A position in a record. It is valid for one epoch of one game.
pub struct Cursor {
    replay: Replay,
    cache: PositionCache,
    /// The nodes from the root, through the cursor, to a leaf.
    line: Vec<NodeId>,
    epoch: u64,
    /// The head node at the last synchronisation.
    head: NodeId,
    tree: OnceCell<Arc<TreeLayout>>,
}

impl Cursor {
    pub fn new(game: &Game) -> Self {
        let head = game.record().head();
        Self {
            replay: game.head().clone(),
            cache: PositionCache::default(),
            line: build_line_through(game.record(), head),
            epoch: game.epoch(),
            head,
            tree: OnceCell::new(),
        }
    }

    pub fn get_node(&self) -> NodeId {
        self.replay.get_node()
    }

    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    pub fn cache(&self) -> &PositionCache {
        &self.cache
    }

    pub fn line(&self) -> &[NodeId] {
        &self.line
    }

    /// Returns the cursor's index in `line`.
    pub fn get_index(&self) -> usize {
        self.replay.path().len() - 1
    }

    /// Returns whether the cursor is at the last known head, and therefore moves with it.
    pub fn is_tracking_head(&self) -> bool {
        self.head == self.get_node()
    }

    pub fn belongs_to(&self, game: &Game) -> bool {
        self.epoch == game.epoch()
    }

    pub fn is_on_line(&self, record: &Record, node: NodeId) -> bool {
        record.contains(node) && self.line.get(record[node].depth()) == Some(&node)
    }

    pub fn go_to_node(&mut self, game: &Game, node: NodeId) {
        let record = game.record();
        if node != self.get_node() {
            self.restart_replay_near(game, record[node].depth());
            self.replay.go_to(record, node);
            self.cache = PositionCache::default();
        }
        if !self.is_on_line(record, node) {
            self.set_line(build_line_through(record, node));
        }
    }

    /// Restarts the replay from the root or the head, whose boards are cheap to obtain, if that is a much shorter path
    /// to `depth`.
    fn restart_replay_near(&mut self, game: &Game, depth: usize) {
        let distance = depth.abs_diff(self.get_index());
        let head_distance = depth.abs_diff(game.head().path().len() - 1);
        if distance > BOARD_COPY_COST_STEPS + depth.min(head_distance) {
            self.replay = if depth < head_distance {
                Replay::from_node(game.record(), Record::ROOT)
            } else {
                game.head().clone()
            };
        }
    }

    /// Updates the line after `record` changed. Returns the new head if the cursor was at the old one, and otherwise
    /// the cursor's node.
    pub fn sync_with_record(&mut self, record: &Record) -> NodeId {
        let previous_head = self.head;
        let head = record.head();
        self.head = head;
        let follows_game =
            self.is_on_line(record, previous_head) && record.iter_ancestors(head).any(|node| node == self.get_node());
        let line_node =
            if follows_game && !self.is_on_line(record, head) { head } else { self.line[self.line.len() - 1] };
        self.set_line(build_line_through(record, line_node));
        if previous_head == self.get_node() { head } else { self.get_node() }
    }

    /// Returns the node that `navigation` leads to, or `None` if the cursor would not move.
    pub fn find_destination(&self, record: &Record, navigation: Navigation) -> Option<NodeId> {
        let index = self.get_index();
        let last_index = self.line.len() - 1;
        let head_depth = record[record.head()].depth();
        let target_index = match navigation {
            Navigation::Start => 0,
            Navigation::BackTen => index.saturating_sub(LONG_JUMP_STEPS),
            Navigation::Back => index.saturating_sub(1),
            Navigation::Forward => last_index.min(index + 1),
            Navigation::ForwardTen => last_index.min(index + LONG_JUMP_STEPS),
            // Undone moves lie beyond the head, and reaching them takes a second key press.
            Navigation::End if head_depth > index && self.is_on_line(record, record.head()) => head_depth,
            Navigation::End => last_index,
            Navigation::PreviousVariation => return self.find_adjacent_variation(record, -1),
            Navigation::NextVariation => return self.find_adjacent_variation(record, 1),
        };
        (target_index != index).then(|| self.line[target_index])
    }

    /// Returns the node in the sibling branch at `offset` from the latest fork that has one, at the cursor's depth or
    /// at the branch's end.
    fn find_adjacent_variation(&self, record: &Record, offset: isize) -> Option<NodeId> {
        let sibling = record.iter_ancestors(self.get_node()).find_map(|node| {
            let siblings = record[record[node].parent()?].children();
            siblings.get(siblings.iter().position(|&child| child == node)?.checked_add_signed(offset)?).copied()
        })?;
        record.iter_line_from(sibling).take(self.get_index() - record[sibling].depth() + 1).last()
    }

    pub fn get_tree(&self, record: &Record) -> Arc<TreeLayout> {
        Arc::clone(self.tree.get_or_init(|| Arc::new(TreeLayout::new(record, &self.line))))
    }

    fn set_line(&mut self, line: Vec<NodeId>) {
        self.line = line;
        self.tree.take();
    }
}

fn build_line_through(record: &Record, node: NodeId) -> Vec<NodeId> {
    let mut line = record.get_path_to(node);
    line.extend(record.iter_line_from(node).skip(1));
    line
}
