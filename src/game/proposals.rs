//! Validates and executes proposals: changes that need the agreement of both sides.

use super::{
    Actor, CommandError, CommandResult, Game, GameEvent, GamePhase, PendingProposal, Proposal, TransientState,
};
use crate::record::{GameResult, GameSettings, NodeId, NodeStep, Record, RefereeMode};
use crate::rules::{Colour, GameKind, Rules};

/// A proposal that has been validated and resolved to its target node or record.
enum ValidatedProposal {
    Undo(NodeId),
    Redo(NodeId),
    GoTo(NodeId),
    Start { record: Box<Record>, colours_swapped: bool },
    EndNow,
    SetMode(RefereeMode, Option<Colour>),
}

impl Game {
    pub(super) fn submit_proposal(&mut self, actor: Actor, proposal: Proposal) -> CommandResult {
        let Actor::Player(proposer) = actor else { return self.execute_proposal(self.validate_proposal(&proposal)?) };
        let proposal = match proposal {
            // On the free board, either player may undo any edit.
            Proposal::Undo(_) => Proposal::Undo((self.get_state().phase != GamePhase::Free).then_some(proposer)),
            other => other,
        };
        self.validate_proposal(&proposal)?;
        match &self.transient_state.proposal {
            Some(pending) if pending.proposer != proposer && pending.proposal == proposal => {
                self.accept_proposal(actor, &proposal)
            }
            Some(pending) if pending.proposer != proposer => Err(CommandError::ProposalOpen),
            _ => Ok(vec![GameEvent::Proposed(
                self.transient_state.proposal.insert(PendingProposal { proposer, proposal }).clone(),
            )]),
        }
    }

    pub(super) fn accept_proposal(&mut self, actor: Actor, proposal: &Proposal) -> CommandResult {
        let is_answerable =
            |pending: &PendingProposal| pending.proposal == *proposal && actor != Actor::Player(pending.proposer);
        if !self.transient_state.proposal.as_ref().is_some_and(is_answerable) {
            return Err(CommandError::NoProposal);
        }
        let events = self.execute_proposal(self.validate_proposal(proposal)?)?;
        self.transient_state.proposal = None;
        Ok(events)
    }

    pub(super) fn decline_proposal(&mut self, actor: Actor) -> CommandResult {
        let pending = self.transient_state.proposal.take().ok_or(CommandError::NoProposal)?;
        Ok(vec![if actor == Actor::Player(pending.proposer) {
            GameEvent::Expired(pending)
        } else {
            GameEvent::Declined(pending)
        }])
    }

    fn validate_proposal(&self, proposal: &Proposal) -> Result<ValidatedProposal, CommandError> {
        let start = |record| ValidatedProposal::Start {
            record: Box::new(record),
            colours_swapped: *proposal == Proposal::Rematch,
        };
        Ok(match proposal {
            Proposal::Undo(side) => {
                ValidatedProposal::Undo(self.find_undo_target(*side).ok_or(CommandError::NothingToUndo)?)
            }
            Proposal::Redo(side) => {
                ValidatedProposal::Redo(self.find_redo_target(*side).ok_or(CommandError::NothingToRedo)?)
            }
            Proposal::GoTo(node) => ValidatedProposal::GoTo(self.validate_node(*node)?),
            Proposal::NewGame(settings) => start(Record::new(settings.clone())?),
            Proposal::Rematch => start(self.create_rematch_record()?),
            Proposal::CarryToPlane => start(self.create_lineless_record()?),
            Proposal::EndNow => self.require_phase(GamePhase::Playing).map(|()| ValidatedProposal::EndNow)?,
            Proposal::FreeBoard if self.get_state().phase == GamePhase::Free => return Err(CommandError::FreeBoard),
            Proposal::FreeBoard => ValidatedProposal::SetMode(RefereeMode::Free, None),
            Proposal::Continue(colour) => {
                self.check_can_continue().map(|()| ValidatedProposal::SetMode(RefereeMode::Refereed, Some(*colour)))?
            }
        })
    }

    fn execute_proposal(&mut self, validated: ValidatedProposal) -> CommandResult {
        match validated {
            ValidatedProposal::Undo(target) => Ok(vec![self.undo_to(target)]),
            ValidatedProposal::Redo(target) => {
                self.set_head(target);
                Ok(vec![GameEvent::HeadMoved])
            }
            ValidatedProposal::GoTo(target) => {
                self.transient_state.undone_from = None;
                let played_move = self.record.get_played_tip();
                self.set_head(target);
                self.record.set_played_tip(played_move);
                let mut events = vec![GameEvent::HeadMoved];
                self.apply_automatic_steps(&mut events);
                Ok(events)
            }
            ValidatedProposal::Start { record, colours_swapped } => {
                *self = Self::restore(
                    *record,
                    TransientState { revision: self.transient_state.revision, ..TransientState::default() },
                );
                self.increment_revision();
                Ok(vec![GameEvent::Started { colours_swapped }])
            }
            ValidatedProposal::EndNow if self.get_settings().rules.get_description().is_go => {
                Ok(vec![self.advance_head(NodeStep::Marking)?])
            }
            ValidatedProposal::EndNow => self.end_game(GameResult::from_early_stop(self.get_board().compute_lead())),
            ValidatedProposal::SetMode(mode, to_move) => {
                self.add_setup_step(Vec::new(), Vec::new(), to_move, Some(mode))
            }
        }
    }

    fn create_rematch_record(&self) -> Result<Record, CommandError> {
        let settings = self.get_settings().clone();
        // An imported game may have more handicap stones than fixed placement supports.
        let mut record =
            Record::new(settings.clone()).or_else(|_| Record::new(GameSettings { free_handicap: true, ..settings }))?;
        record.names = self.record.names.clone();
        record.names.swap();
        record.info.event = self.record.info.event.clone();
        record.info.ranks = self.record.info.ranks.clone();
        record.info.ranks.swap();
        Ok(record)
    }

    fn create_lineless_record(&self) -> Result<Record, CommandError> {
        let grid_settings = self.get_settings();
        if grid_settings.rules.to_game_kind() != GameKind::Go {
            return Err(CommandError::NotGriddedGo);
        }
        let free_board = self.get_state().phase == GamePhase::Free;
        let settings = GameSettings {
            size: grid_settings.size,
            komi: grid_settings.komi,
            free_board,
            ..GameSettings::new(Rules::Lineless)
        };
        let mut record = Record::from_position(settings, self.get_board().list_stones(), self.get_state().to_move);
        record.names = self.record.names.clone();
        Ok(record)
    }
}
