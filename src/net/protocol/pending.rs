//! A guest's request that the host has not answered yet, and how it is resolved after a reconnection.

use serde::{Deserialize, Serialize};

use super::RequestId;
use super::snapshot::GameDigest;
use crate::game::{BoardEdit, Game, GameCommand, GamePhase};
use crate::net::identity::generate_random_bytes;
use crate::record::{NodeId, NodeStep};
use crate::rules::{Move, Stone};

/// The session stores these on disk, so the serialised names here and in [`GameCommand`] are stored data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PendingRequest {
    pub(super) id: RequestId,
    pub command: GameCommand,
    /// The head and the position at which the command was submitted.
    head: NodeId,
    position: GameDigest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestResolution {
    /// The host has applied the request, and only the confirmation was lost.
    Applied,
    /// The host has not applied the request, and its meaning is unchanged.
    Resend,
    /// The host has not applied the request, and the game has changed its meaning.
    Stale,
}

impl PendingRequest {
    pub(super) fn new(command: GameCommand, game: &Game) -> Self {
        let id = RequestId(u64::from_le_bytes(generate_random_bytes()));
        Self { id, command, head: game.record().head(), position: GameDigest::from_position(game) }
    }

    /// Compares the request with the game and the `applied_requests` that the host has sent. The host stores those two
    /// in separate files, so after a crash either can lack the last request, and both are consulted.
    pub(super) fn resolve(
        &self,
        host_game: &Game,
        applied_requests: &[RequestId],
        is_same_game: bool,
    ) -> RequestResolution {
        let record = host_game.record();
        let is_same_head = is_same_game && record.head() == self.head;
        // An applied move has advanced the head, or is a child of it after an undo. Any other move is not in the
        // record, whatever `applied_requests` says.
        let is_undone = record[record.head()].children().iter().any(|&child| self.matches_step(record[child].step()));
        let is_unsaved_move = is_same_head && !is_undone && matches!(self.command, GameCommand::Play { .. });
        if applied_requests.contains(&self.id) && !is_unsaved_move {
            return RequestResolution::Applied;
        }
        // An acceptance also depends on the dead marks, which only the digest covers.
        let is_acceptance = matches!(self.command, GameCommand::AcceptCount(_));
        if GameDigest::from_position(host_game) == self.position || (is_same_head && !is_acceptance) {
            return RequestResolution::Resend;
        }
        if !is_same_game || !record.iter_ancestors(record.head()).any(|node| node == self.head) {
            return RequestResolution::Stale;
        }
        let mut later_nodes = record.iter_ancestors(record.head()).take_while(|&node| node != self.head);
        if later_nodes.any(|node| self.matches_step(record[node].step())) {
            RequestResolution::Applied
        } else if is_position_independent(&self.command, host_game) {
            RequestResolution::Resend
        } else {
            RequestResolution::Stale
        }
    }

    pub(super) fn matches_step(&self, step: &NodeStep) -> bool {
        let places_stone =
            |stone: Stone| step.get_effect().is_some_and(|effect| effect.get_placed_stones().contains(&stone));
        let removes_stone = |point| {
            step.get_effect().is_some_and(|effect| effect.get_removed_stones().iter().any(|stone| stone.at == point))
        };
        match self.command {
            GameCommand::Play { colour, played: Move::Place(point), .. } => places_stone(Stone::new(colour, point)),
            GameCommand::Play { colour, played: played_move, .. } => step.get_move() == Some((colour, played_move)),
            GameCommand::Edit(BoardEdit::Add(stone)) => places_stone(stone),
            GameCommand::Edit(BoardEdit::RemoveStone(point) | BoardEdit::RemoveGroup(point)) => removes_stone(point),
            GameCommand::Edit(BoardEdit::Move { from, to }) => {
                removes_stone(from)
                    && step
                        .get_effect()
                        .is_some_and(|effect| effect.get_placed_stones().iter().any(|stone| stone.at == to))
            }
            GameCommand::Resign(colour) => {
                step.get_result().is_some_and(|result| result.winner == Some(colour.opponent()))
            }
            GameCommand::Resume => *step == NodeStep::Resume,
            _ => false,
        }
    }
}

/// Whether `command` means the same whatever else has changed in `game`. An edit names an existing stone by its exact
/// centre, so it cannot apply to another stone that has replaced that one.
pub fn is_position_independent(command: &GameCommand, game: &Game) -> bool {
    let is_free_board = game.get_state().phase == GamePhase::Free;
    match *command {
        GameCommand::Resign(_) | GameCommand::Ghosts { .. } | GameCommand::Annotate(_) => true,
        GameCommand::Play { played: Move::Place(_), .. } | GameCommand::Edit(BoardEdit::Add(_)) => is_free_board,
        GameCommand::Edit(
            BoardEdit::RemoveStone(point) | BoardEdit::RemoveGroup(point) | BoardEdit::Move { from: point, .. },
        ) => is_free_board && game.get_board().get_stone_at(point).is_some_and(|stone| stone.at == point),
        _ => false,
    }
}
