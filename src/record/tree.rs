//! The game tree. Nodes are stored in a flat map and no operation recurses, so a long game cannot overflow the stack.

use std::collections::BTreeMap;
use std::ops::Index;

use super::{
    Annotations, GameInfo, GameNode, GameSettings, NodeId, NodeStep, RefereeMode, SettingsError, ValidationError,
    ValidationErrorKind,
};
use crate::rules::{Colour, Effect, PerColour, Stone};

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub settings: GameSettings,
    pub names: PerColour<String>,
    pub info: GameInfo,
    pub(super) nodes: BTreeMap<NodeId, GameNode>,
    pub(super) head: NodeId,
    /// The last node of the played game. It is set only while the head is in a variation.
    pub(super) played_tip: Option<NodeId>,
}

impl Record {
    pub const ROOT: NodeId = NodeId(0);
    pub const MAX_NODE_COUNT: usize = 250_000;
    /// The maximum size of a comment, a name or a label.
    pub const MAX_TEXT_BYTES: usize = 1 << 20;

    /// Creates the record of a new game with its starting stones and fixed handicap. Fails if `settings` are invalid.
    pub fn new(settings: GameSettings) -> Result<Self, SettingsError> {
        let stones = settings.compute_starting_stones()?;
        let only_black = !stones.is_empty() && stones.iter().all(|stone| stone.colour == Colour::Black);
        Ok(Self::from_position(settings, stones, if only_black { Colour::White } else { Colour::Black }))
    }

    /// Creates a record whose initial position is `stones`, with `to_move` to play.
    pub fn from_position(settings: GameSettings, stones: Vec<Stone>, to_move: Colour) -> Self {
        let mode = settings.free_board.then_some(RefereeMode::Free);
        let effect = Effect::Setup { removed: Vec::new(), added: stones };
        Self::with_root(settings, NodeStep::Setup { effect, to_move: Some(to_move), mode })
    }

    /// Creates a record with only a root node. A caller that uses external data must call [`Record::validate`] before
    /// use.
    pub fn with_root(settings: GameSettings, step: NodeStep) -> Self {
        let root = GameNode { parent: None, children: Vec::new(), depth: 0, step, annotations: None };
        let nodes = BTreeMap::from([(Self::ROOT, root)]);
        Self {
            settings,
            names: PerColour::default(),
            info: GameInfo::default(),
            nodes,
            head: Self::ROOT,
            played_tip: None,
        }
    }

    /// Returns the node at which the next move is played.
    pub fn head(&self) -> NodeId {
        self.head
    }

    pub fn set_head(&mut self, head: NodeId) {
        assert!(self.contains(head), "head {head} is not a node of the record");
        self.head = head;
        if let Some(tip) = self.played_tip {
            self.set_played_tip(tip);
        }
    }

    /// Returns the last node of the played game, which is the head unless the head is in a variation.
    pub fn get_played_tip(&self) -> NodeId {
        self.played_tip.unwrap_or(self.head)
    }

    pub fn is_in_variation(&self) -> bool {
        self.played_tip.is_some()
    }

    /// Sets the last node of the played game to `tip`. If the head is `tip` or its descendant, the game follows the
    /// head.
    pub fn set_played_tip(&mut self, tip: NodeId) {
        assert!(self.contains(tip), "tip {tip} is not a node of the record");
        self.played_tip = Some(tip).filter(|&tip| !self.is_on_path_to(tip, self.head));
    }

    /// Returns whether `id` is `end` or one of its ancestors.
    pub fn is_on_path_to(&self, id: NodeId, end: NodeId) -> bool {
        self[end]
            .depth
            .checked_sub(self[id].depth)
            .is_some_and(|distance| self.iter_ancestors(end).nth(distance) == Some(id))
    }

    pub fn contains(&self, id: NodeId) -> bool {
        self.nodes.contains_key(&id)
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn annotations_mut(&mut self, id: NodeId) -> &mut Annotations {
        self.node_mut(id).annotations.get_or_insert_default()
    }

    /// Appends a child to `parent` and returns its id. Fails if `parent` does not exist or the node limit is reached.
    pub fn add_node(&mut self, parent: NodeId, step: NodeStep) -> Result<NodeId, ValidationError> {
        let max_id = self.nodes.last_key_value().map_or(0, |(id, _)| id.0);
        let id = NodeId(
            max_id.checked_add(1).ok_or(ValidationError { node: parent, kind: ValidationErrorKind::TooManyNodes })?,
        );
        self.add_node_with_id(id, parent, step).map(|()| id)
    }

    /// Works like [`Record::add_node`] with an `id` from a file, and also fails if `id` is in use.
    pub fn add_node_with_id(&mut self, id: NodeId, parent: NodeId, step: NodeStep) -> Result<(), ValidationError> {
        let to_error = |kind| Err(ValidationError { node: id, kind });
        match self.nodes.get(&parent).map(|parent_node| parent_node.depth + 1) {
            _ if self.contains(id) => to_error(ValidationErrorKind::DuplicateId),
            _ if self.nodes.len() >= Self::MAX_NODE_COUNT => to_error(ValidationErrorKind::TooManyNodes),
            None => to_error(ValidationErrorKind::MissingParent(parent)),
            Some(depth) => {
                let children = &mut self.node_mut(parent).children;
                // Nearly every node has one child, and the first push would otherwise allocate capacity for four.
                children.reserve_exact(usize::from(children.is_empty()));
                children.push(id);
                self.nodes.insert(
                    id,
                    GameNode { parent: Some(parent), children: Vec::new(), depth, step, annotations: None },
                );
                Ok(())
            }
        }
    }

    /// Makes the line through node `id` the main line.
    pub fn promote_to_main_line(&mut self, id: NodeId) {
        for node in self.get_path_to(id) {
            self.move_sibling_forward(node, 0);
        }
    }

    /// Moves node `id` to `target_index` among its siblings, if that is lower than its current index.
    pub fn move_sibling_forward(&mut self, id: NodeId, target_index: usize) {
        let Some(parent) = self[id].parent else { return };
        let siblings = &mut self.node_mut(parent).children;
        if let Some(current_index) =
            siblings.iter().position(|&child| child == id).filter(|&current_index| current_index > target_index)
        {
            siblings[target_index..=current_index].rotate_right(1);
        }
    }

    /// Removes node `id` and its descendants, unless it is the root. If the head is removed, it moves to the parent of
    /// `id`.
    pub fn delete_subtree(&mut self, id: NodeId) {
        let Some(parent) = self[id].parent else { return };
        for descendant in self.iter_subtree(id).collect::<Vec<_>>() {
            self.nodes.remove(&descendant);
        }
        self.node_mut(parent).children.retain(|&child| child != id);
        if !self.contains(self.head) {
            self.head = parent;
        }
        self.set_played_tip(Some(self.get_played_tip()).filter(|&tip| self.contains(tip)).unwrap_or(parent));
    }

    /// Iterates over `id` and its ancestors, up to the root.
    pub fn iter_ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(id), |&node| self[node].parent)
    }

    /// Returns the nodes from the root to `id`, inclusive.
    pub fn get_path_to(&self, id: NodeId) -> Vec<NodeId> {
        let mut line: Vec<_> = self.iter_ancestors(id).collect();
        line.reverse();
        line
    }

    /// Iterates from `id` through each first child to the end of the line.
    pub fn iter_line_from(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(id), |&node| self[node].children.first().copied())
    }

    pub fn find_main_line_end(&self) -> NodeId {
        self.iter_line_from(Self::ROOT).last().unwrap_or(Self::ROOT)
    }

    /// Iterates over `id` and its descendants in pre-order.
    pub fn iter_subtree(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        let mut pending = vec![id];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(self[next].children.iter().rev());
            Some(next)
        })
    }

    /// Returns whether the record equals a new game with the same settings, so that there is nothing to save.
    pub fn is_unmodified(&self) -> bool {
        // The date, the bots and the root evaluation are set automatically, so they do not count as changes.
        let info = GameInfo { date: self.info.date.clone(), bots: self.info.bots, ..GameInfo::default() };
        let is_fresh = |mut fresh: Self| {
            fresh.annotations_mut(Self::ROOT).evaluation = self[Self::ROOT].get_annotations().evaluation;
            Self { info, ..fresh } == *self
        };
        self.nodes.len() == 1 && Self::new(self.settings.clone()).is_ok_and(is_fresh)
    }

    /// Removes every evaluation and mistake annotation. Call it when a change invalidates them.
    pub fn clear_review(&mut self) {
        for annotations in self.nodes.values_mut().filter_map(|node| node.annotations.as_mut()) {
            annotations.evaluation = None;
            annotations.mistake = None;
        }
    }

    pub(super) fn iter_nodes(&self) -> impl Iterator<Item = &GameNode> {
        self.nodes.values()
    }

    fn node_mut(&mut self, id: NodeId) -> &mut GameNode {
        self.nodes.get_mut(&id).expect("the id was obtained from this record or validated against it")
    }
}

impl Index<NodeId> for Record {
    type Output = GameNode;

    fn index(&self, id: NodeId) -> &GameNode {
        &self.nodes[&id]
    }
}
