//! Undo and redo, which move the head and delete no nodes.

use super::{Game, GameEvent, GamePhase};
use crate::plane::Point;
use crate::record::{NodeId, NodeStep, ResultReason};
use crate::rules::{Colour, Effect, Stone};

impl Game {
    /// Returns the node before the last non-automatic step, or before the last move of `side`, if there is one.
    pub fn find_undo_target(&self, side: Option<Colour>) -> Option<NodeId> {
        let is_undone = |node: &NodeId| {
            let step = self.record[*node].step();
            let mover = step.get_move().map(|(colour, _)| colour);
            !self.is_automatic_step(step) && (side.is_none() || mover.is_none() || mover == side)
        };
        self.record[self.record.iter_ancestors(self.head.get_node()).find(is_undone)?].parent()
    }

    /// Returns the node after the next non-automatic step, or at the next turn of `side`, if there is one.
    pub fn find_redo_target(&self, side: Option<Colour>) -> Option<NodeId> {
        let head = self.head.get_node();
        let tip = self.transient_state.undone_from.filter(|_| self.find_undone_child().is_some()).unwrap_or(head);
        let undone = self.record.get_path_to(tip).into_iter().skip(self.record[head].depth() + 1);
        let mut following = undone.chain(self.record.iter_line_from(tip).skip(1));
        let first = following.next()?;
        let is_skipped = |node: &NodeId| {
            let step = self.record[*node].step();
            let is_reply = side.is_some_and(|side| step.get_move().is_some_and(|(mover, _)| mover != side));
            self.is_automatic_step(step) || is_reply
        };
        Some(following.take_while(is_skipped).last().unwrap_or(first))
    }

    /// Returns whether play is in progress and the last move was an automatic pass by `colour`.
    pub fn is_after_forced_pass(&self, colour: Colour) -> bool {
        let step = self.record[self.head.get_node()].step();
        self.get_state().phase == GamePhase::Playing
            && *step == NodeStep::Move(Effect::Pass(colour))
            && self.is_automatic_step(step)
    }

    fn is_automatic_step(&self, step: &NodeStep) -> bool {
        match step {
            NodeStep::Empty => true,
            NodeStep::Move(Effect::Pass(_)) => !self.get_settings().rules.get_description().is_go,
            NodeStep::End(ending) => {
                matches!(
                    ending.reason,
                    ResultReason::Row(_) | ResultReason::Pairs | ResultReason::FullBoard | ResultReason::Discs { .. }
                )
            }
            _ => false,
        }
    }

    /// Returns the child of the head that leads to `undone_from`, if any.
    fn find_undone_child(&self) -> Option<NodeId> {
        let head = self.head.get_node();
        self.record
            .iter_ancestors(self.transient_state.undone_from?)
            .find(|&node| self.record[node].parent() == Some(head))
    }

    pub(super) fn undo_to(&mut self, target: NodeId) -> GameEvent {
        let previous_head = self.head.get_node();
        if self.find_undone_child().is_none() {
            self.transient_state.undone_from = Some(previous_head);
        }
        self.set_head(target);
        self.restore_ghosts_after_undo::<Point>(previous_head);
        self.restore_ghosts_after_undo::<Stone>(previous_head);
        GameEvent::HeadMoved
    }

    /// Orders `next` before the undone line, so that a move after an undo makes the undone line a variation.
    pub(super) fn replace_undone_line(&mut self, next: NodeId) {
        let undone = self.find_undone_child();
        if undone != Some(next) {
            self.transient_state.undone_from = None;
        }
        let is_played_line =
            |node| self.record.is_in_variation() && self.record.is_on_path_to(node, self.record.get_played_tip());
        let undone = undone.filter(|&node| !is_played_line(node));
        let siblings = self.record[self.head.get_node()].children();
        if let Some(index) = siblings.iter().position(|&child| Some(child) == undone) {
            self.record.move_sibling_forward(next, index);
        }
    }
}
