//! The scratch game: a private copy in which the player tries moves, and may save them as a variation.

use super::hypothetical::HypotheticalEdits;
use super::{BoardState, DisplayedGame};
use crate::app::ActionResult;
use crate::game::{
    Actor, Annotation, ColouredGhostEdit, CommandError, Game, GameCommand, GamePhase, LocalEdit, Proposal,
};
use crate::record::{NodeId, Record};
use crate::rules::{Colour, Move};
use crate::session::Session;

impl BoardState {
    /// Displays a scratch copy of the game up to the cursor, with the displayed ghosts, in the playing phase.
    pub fn start_scratch_line(&mut self, session: &Session) -> ActionResult {
        let displayed_game = self.displayed_game.get_game(session);
        let cursor_node = self.cursor.get_node();
        let mut path = self.cursor.replay().path().iter().rev();
        let &(node, state) = path.find(|(_, state)| state.phase != GamePhase::Over).ok_or(CommandError::Over)?;
        let mut record = displayed_game.record().clone();
        record.set_head(node);
        for child in record[node].children().to_vec() {
            record.delete_subtree(child);
        }
        record.set_ghosts(node, self.marks.ghosts.clone());
        let mut game = Game::from_position(record);
        match game.get_state().phase {
            GamePhase::Playing => Ok(Vec::new()),
            GamePhase::Free => {
                game.submit_command(Actor::Session, GameCommand::Propose(Proposal::Continue(state.to_move)))
            }
            GamePhase::Marking => game.submit_command(Actor::Session, GameCommand::Resume),
            GamePhase::Over => Err(CommandError::Over),
        }?;
        let return_node = (cursor_node != displayed_game.record().head()).then_some(cursor_node);
        let epoch = displayed_game.epoch();
        self.switch_game(
            session,
            DisplayedGame::Scratch {
                base_move_count: game.get_state().move_count,
                game,
                epoch,
                base_node: node,
                return_node,
            },
        );
        Ok(())
    }

    /// Displays `game`, which is unrelated to the session's game, as a scratch game.
    pub fn start_scratch_game(&mut self, session: &Session, game: Game) {
        let base_move_count = game.get_state().move_count;
        let epoch = game.epoch();
        let base_node = game.head().get_node();
        self.switch_game(
            session,
            DisplayedGame::Scratch { game, base_move_count, epoch, base_node, return_node: None },
        );
    }

    /// Sets the node of the session's game that the cursor returns to when the scratch game is closed.
    pub fn set_return_node(&mut self, node: NodeId) {
        if let DisplayedGame::Scratch { return_node, .. } = &mut self.displayed_game {
            *return_node = Some(node);
        }
    }

    /// Returns the scratch line, followed by the coloured ghosts and the displayed part of the query's line.
    pub fn collect_hypothetical_moves(&self, session: &Session) -> Vec<(Colour, Move)> {
        let record = self.displayed_game.get_game(session).record();
        let scratch_moves = self.cursor.replay().path().iter().filter(|(_, state)| {
            self.get_scratch_base_move_count().is_some_and(|base_move_count| state.move_count > base_move_count)
        });
        let scratch_moves = scratch_moves.filter_map(|&(node, _)| record[node].step().get_move());
        scratch_moves.chain(self.iter_ghost_and_query_moves()).collect()
    }

    fn iter_ghost_and_query_moves(&self) -> impl Iterator<Item = (Colour, Move)> {
        let HypotheticalEdits { ghosts, line, .. } = &self.hypothetical.edits;
        ghosts.iter().map(|ghost| (ghost.colour, Move::Place(ghost.at))).chain(line.iter().copied())
    }

    /// Adds the hypothetical moves to the session's record, with the scratch game's comments and marks, and moves the
    /// cursor to the last move. The head does not move.
    pub fn save_variation(&mut self, session: &mut Session) -> ActionResult {
        let (base_node, scratch_record) = match &self.displayed_game {
            DisplayedGame::Scratch { epoch, .. } if *epoch != session.game().epoch() => {
                return Err(CommandError::NoSuchNode.into());
            }
            DisplayedGame::Scratch { base_node, game, .. } => (*base_node, Some(game.record())),
            _ => (self.cursor.get_node(), None),
        };
        let (fork_node, mut moves) = match scratch_record {
            Some(record) => split_path(record, self.cursor.get_node(), base_node, session.game().record()),
            None => (base_node, Vec::new()),
        };
        moves.extend(self.iter_ghost_and_query_moves());
        let last_node = session.add_variation(fork_node, &moves)?;
        if let Some(record) = scratch_record {
            copy_annotations(record, base_node, session)?;
        }
        if !session.game().record().compute_coloured_ghosts(base_node).is_empty() {
            session.apply_local_edit(LocalEdit::ColouredGhosts {
                node: Some(base_node),
                edit: ColouredGhostEdit::Clear,
            })?;
        }
        self.return_to_live_game(session);
        self.sync_cursor(session);
        self.go_to_node(session, last_node);
        Ok(())
    }
}

/// Returns the last node on the path to `node` that `scratch` copied from `original`, and the moves after it.
fn split_path(scratch: &Record, node: NodeId, base_node: NodeId, original: &Record) -> (NodeId, Vec<(Colour, Move)>) {
    let path = scratch.get_path_to(node);
    // A new scratch node may have the ID of an unrelated node of `original`.
    let is_copied = |&&id: &&NodeId| {
        scratch[id].parent() != Some(base_node)
            && original.contains(id)
            && (original[id].parent(), original[id].step()) == (scratch[id].parent(), scratch[id].step())
    };
    let fork_index = path[1..].iter().take_while(is_copied).count();
    (path[fork_index], path[fork_index + 1..].iter().filter_map(|&id| scratch[id].step().get_move()).collect())
}

/// Copies the comments and marks of `scratch` to the session's record, and adds any moves that lead to them.
fn copy_annotations(scratch: &Record, base_node: NodeId, session: &mut Session) -> ActionResult {
    for node in scratch.iter_subtree(Record::ROOT) {
        let edited = scratch[node].get_annotations();
        if edited.comment.is_empty() && edited.marks.is_empty() {
            continue;
        }
        let (fork_node, moves) = split_path(scratch, node, base_node, session.game().record());
        let target = if moves.is_empty() { fork_node } else { session.add_variation(fork_node, &moves)? };
        let existing = session.game().record()[target].get_annotations().clone();
        let mut comment = edited.comment.clone();
        let mut marks = edited.marks.clone();
        // A tried move may repeat a recorded one, whose annotations the scratch game did not show.
        if fork_node != node {
            if existing.comment.contains(&comment) {
                comment.clone_from(&existing.comment);
            } else if !existing.comment.is_empty() {
                comment = format!("{}\n\n{comment}", existing.comment);
            }
            marks.retain(|mark| !existing.marks.contains(mark));
            marks.splice(..0, existing.marks.iter().cloned());
        }
        if comment != existing.comment {
            session.submit_command(GameCommand::Annotate(Annotation::Comment(target, comment)))?;
        }
        if marks != existing.marks {
            session.submit_command(GameCommand::Annotate(Annotation::Marks(target, marks)))?;
        }
    }
    Ok(())
}
