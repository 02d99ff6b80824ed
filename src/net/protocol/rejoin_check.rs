//! Compares the game that a host sends on a rejoin with the guest's copy, so that a disconnection cannot be used to
//! bypass the rules.

use std::collections::HashSet;

use crate::game::{Game, GamePhase, Replay};
use crate::net::ProtocolViolation;
use crate::record::{GameSettings, NodeId, NodeStep, Record, ResultReason};
use crate::rules::{Colour, Effect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RejoinCheck {
    /// The game is the same, and every addition is one that the host may make alone.
    Consistent,
    /// The game is the same, but has a change that requires the guest: its move, its resignation or its consent.
    ActedForGuest,
    /// The game is a different one, or lacks part of the guest's record.
    Diverged,
}

/// Compares the `remote` game with the `local` one. Fails if a step that is new to the guest violates the rules.
pub fn check_rejoin(local: &Game, remote: &Game, guest: Colour) -> Result<RejoinCheck, ProtocolViolation> {
    let local_record = local.record();
    let remote_record = remote.record();
    if !has_all_steps(remote_record, local_record) {
        return Ok(RejoinCheck::Diverged);
    }
    let played_nodes: HashSet<_> =
        remote_record.iter_ancestors(remote_record.head()).take_while(|&node| node != local_record.head()).collect();
    let mut has_acted_for_guest = !remote_record.is_on_path_to(local_record.head(), remote_record.head())
        || has_consented_for(guest, local, remote);
    let mut replay = Replay::from_node(remote_record, Record::ROOT);
    for node in remote_record
        .iter_subtree(Record::ROOT)
        .filter(|node| !local_record.contains(*node) || played_nodes.contains(node))
    {
        let Some(parent) = remote_record[node].parent() else { continue };
        replay.go_to(remote_record, parent);
        match remote_record[node].step() {
            step if replay.find_automatic_step().as_ref() == Some(step) => {}
            // A presented variation allows moves out of turn, so moving the head into one requires consent.
            step if local_record.contains(node) => {
                has_acted_for_guest |=
                    check_step(&replay, step).is_err() || !is_host_only_step(step, guest, &remote_record.settings)
            }
            NodeStep::Move(effect) if !played_nodes.contains(&node) && is_legal(&replay, effect) => {}
            step => {
                check_step(&replay, step)?;
                has_acted_for_guest |= !is_host_only_step(step, guest, &remote_record.settings);
            }
        }
    }
    Ok(if has_acted_for_guest { RejoinCheck::ActedForGuest } else { RejoinCheck::Consistent })
}

/// Returns whether `remote` has the settings and every node of `local`.
pub fn has_all_steps(remote: &Record, local: &Record) -> bool {
    let is_preserved = |id: NodeId| {
        remote.contains(id)
            && remote[id].parent() == local[id].parent()
            && is_same_step(local[id].step(), remote[id].step())
    };
    local.settings == remote.settings && local.iter_subtree(Record::ROOT).all(is_preserved)
}

/// Compares two results by their text, because each peer computes the score itself and the low-order bits may differ.
fn is_same_step(local: &NodeStep, remote: &NodeStep) -> bool {
    local == remote
        || local
            .get_result()
            .zip(remote.get_result())
            .is_some_and(|(local, remote)| local.to_sgf_result() == remote.to_sgf_result())
}

fn has_consented_for(guest: Colour, local: &Game, remote: &Game) -> bool {
    let local_state = local.transient_state();
    let remote_state = remote.transient_state();
    let has_new_proposal = remote_state.proposal.as_ref().is_some_and(|proposal| proposal.proposer == guest)
        && remote_state.proposal != local_state.proposal;
    let had_accepted = local_state.accepted[guest] && local.get_dead_stones() == remote.get_dead_stones();
    has_new_proposal || (remote_state.accepted[guest] && !had_accepted)
}

fn check_step(replay: &Replay, step: &NodeStep) -> Result<(), ProtocolViolation> {
    let state = replay.get_state();
    let is_allowed = match (step, step.get_move()) {
        (NodeStep::Move(effect), Some((colour, _))) => {
            (state.phase, state.to_move) == (GamePhase::Playing, colour) && is_legal(replay, effect)
        }
        (NodeStep::Setup { effect, mode, .. }, _) => {
            state.phase == GamePhase::Free
                || (mode.is_some() && effect.get_placed_stones().is_empty() && effect.get_removed_stones().is_empty())
        }
        (NodeStep::Resume, _) => state.phase == GamePhase::Marking,
        _ => true,
    };
    if is_allowed { Ok(()) } else { Err(ProtocolViolation::IllegalRecord(state.move_count + 1)) }
}

fn is_legal(replay: &Replay, effect: &Effect) -> bool {
    effect
        .to_move()
        .is_some_and(|(colour, played_move)| replay.board().judge(colour, played_move).as_ref() == Ok(effect))
}

fn is_host_only_step(step: &NodeStep, guest: Colour, settings: &GameSettings) -> bool {
    match step {
        NodeStep::Move(effect) => effect.to_move().is_some_and(|(colour, _)| colour != guest),
        NodeStep::Setup { mode, .. } => mode.is_none(),
        NodeStep::Resume => true,
        // The clocks pause on disconnection, but one may have expired just before it.
        NodeStep::End(result) => match result.reason {
            ResultReason::Resignation => result.winner == Some(guest),
            ResultReason::Timeout => settings.clock.is_some(),
            _ => false,
        },
        NodeStep::Empty | NodeStep::Marking => false,
    }
}
