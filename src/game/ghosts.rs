//! Edits ghost stones, which are stored as a list on a node and are never a step of the game.

use super::{ColouredGhostEdit, CommandError, CommandResult, Game, GameEvent, GhostEdit};
use crate::plane::{self, Point};
use crate::record::{Ghost, NodeId};
use crate::rules::{Board, Stone};

impl GhostEdit {
    /// Returns `ghosts` after this edit; the app also uses it for private ghosts. Fails if a ghost is missing or does
    /// not fit on `board`.
    pub fn apply_to(&self, board: &Board, mut ghosts: Vec<Point>) -> Result<Vec<Point>, CommandError> {
        match *self {
            GhostEdit::Add(ref added) => {
                added.iter().try_for_each(|&position| add_ghost(board, &mut ghosts, position))?
            }
            GhostEdit::Remove(position) => _ = remove_ghost(&mut ghosts, position)?,
            GhostEdit::Move { from, to } => move_ghost(board, &mut ghosts, from, to)?,
            GhostEdit::Clear => ghosts.clear(),
        }
        Ok(ghosts)
    }
}

impl ColouredGhostEdit {
    /// Returns `ghosts` after this edit. Fails if a ghost is missing or does not fit: it may overlap only uncoloured
    /// ghosts, not stones or other coloured ghosts.
    pub fn apply_to(&self, board: &Board, mut ghosts: Vec<Stone>) -> Result<Vec<Stone>, CommandError> {
        match *self {
            ColouredGhostEdit::Add(ghost) => add_ghost(board, &mut ghosts, ghost)?,
            ColouredGhostEdit::Remove(position) => _ = remove_ghost(&mut ghosts, position)?,
            ColouredGhostEdit::Move { from, to } => move_ghost(board, &mut ghosts, from, to)?,
            ColouredGhostEdit::Clear => ghosts.clear(),
        }
        Ok(ghosts)
    }
}

fn add_ghost<G: Ghost>(board: &Board, ghosts: &mut Vec<G>, added: G) -> Result<(), CommandError> {
    board.check_placement(added.get_centre())?;
    if ghosts.iter().any(|ghost| plane::is_overlapping(ghost.get_centre(), added.get_centre())) {
        return Err(CommandError::GhostOverlap);
    }
    ghosts.push(added);
    Ok(())
}

fn remove_ghost<G: Ghost>(ghosts: &mut Vec<G>, position: Point) -> Result<G, CommandError> {
    let index =
        ghosts.iter().position(|ghost| is_covering(ghost.get_centre(), position)).ok_or(CommandError::NoGhost)?;
    Ok(ghosts.remove(index))
}

fn move_ghost<G: Ghost>(board: &Board, ghosts: &mut Vec<G>, from: Point, to: Point) -> Result<(), CommandError> {
    let ghost = remove_ghost(ghosts, from)?;
    add_ghost(board, ghosts, ghost.with_centre(to))
}

fn is_covering(ghost: Point, position: Point) -> bool {
    ghost.distance(position) <= 0.5
}

impl Game {
    /// Returns the uncoloured ghosts at the head.
    pub fn list_ghosts(&self) -> Vec<Point> {
        self.record.compute_ghosts(self.head.get_node())
    }

    /// Returns the centre of the stone, or otherwise of the ghost, that covers `position`.
    pub fn find_centre_at(&self, position: Point) -> Option<Point> {
        let ghost = || self.list_ghosts().into_iter().find(|&ghost| is_covering(ghost, position));
        self.get_board().get_stone_at(position).map(|stone| stone.at).or_else(ghost)
    }

    pub(super) fn edit_ghosts<G: Ghost>(
        &mut self,
        node: Option<NodeId>,
        edit: impl FnOnce(&Board, Vec<G>) -> Result<Vec<G>, CommandError>,
    ) -> CommandResult {
        let head = self.head.get_node();
        let node = self.validate_node(node.unwrap_or(head))?;
        self.head.go_to(&self.record, node);
        let ghosts = edit(self.get_board(), self.record.compute_ghost_layer(node));
        self.head.go_to(&self.record, head);
        self.record.set_ghosts(node, ghosts?);
        Ok(vec![GameEvent::GhostsChanged])
    }

    /// Preserves ghosts across an undo: those of `previous_head` move to the head if they still fit, and those that
    /// the undone stones displaced are restored.
    pub(super) fn restore_ghosts_after_undo<G: Ghost>(&mut self, previous_head: NodeId) {
        let head = self.head.get_node();
        let undone: Vec<_> = self.record.iter_ancestors(previous_head).take_while(|&node| node != head).collect();
        if undone.iter().all(|&node| G::get_change(self.record[node].get_annotations()).is_none()) {
            return;
        }
        let placed = undone
            .iter()
            .filter_map(|&node| self.record[node].step().get_effect())
            .flat_map(|effect| effect.get_placed_stones());
        let placed: Vec<_> = placed.map(|stone| stone.at).collect();
        let was_displaced = |ghost: &G| placed.iter().any(|&stone| plane::is_overlapping(stone, ghost.get_centre()));
        let later_ghosts = self.record.compute_ghost_layer::<G>(previous_head);
        let mut ghosts = Vec::new();
        for ghost in
            later_ghosts.iter().copied().chain(self.record.compute_ghost_layer(head).into_iter().filter(was_displaced))
        {
            // A ghost that no longer fits remains on its original node, for redo.
            add_ghost(self.get_board(), &mut ghosts, ghost).ok();
        }
        if later_ghosts.iter().all(|ghost| ghosts.contains(ghost)) {
            for &node in &undone {
                self.record.unset_ghosts::<G>(node);
            }
        }
        self.record.set_ghosts(head, ghosts);
    }
}
