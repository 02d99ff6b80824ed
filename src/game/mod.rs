//! One game in progress: a [`GameCommand`] produces events or a [`CommandError`]. The module uses no I/O and no clock,
//! so the same commands always produce the same state.

mod annotation;
mod command;
mod editing;
mod error;
mod ghosts;
mod history;
mod local_edit;
mod proposals;
mod replay;
mod scoring;
#[cfg(test)]
mod tests;
mod turns;
mod variations;

use serde::{Deserialize, Serialize};

pub use command::{
    Actor, Annotation, BoardEdit, ColouredGhostEdit, GameCommand, GameEvent, GhostEdit, PendingProposal, Proposal,
};
pub use error::CommandError;
pub use local_edit::LocalEdit;
pub use replay::{GamePhase, PlayState, Replay};

use crate::record::{GameResult, GameSettings, NodeId, NodeStep, Record, SettingsError};
use crate::rules::{Board, Colour, PerColour};

/// The state of a game that is not in its record. It is sent to a peer, and never saved in a game file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TransientState {
    /// A counter that increases when the position, the head, the komi or the dead marks change. Ghosts, notes, names,
    /// score acceptances and the making or declining of a proposal do not change it.
    pub revision: u64,
    /// Whether each side has accepted the current dead marks.
    pub accepted: PerColour<bool>,
    pub proposal: Option<PendingProposal>,
    /// The deepest node that was undone, which determines the line that redo follows.
    pub undone_from: Option<NodeId>,
}

#[derive(Clone, Debug)]
pub struct Game {
    record: Record,
    head: Replay,
    transient_state: TransientState,
    epoch: u64,
}

type CommandResult = Result<Vec<GameEvent>, CommandError>;

impl Game {
    pub fn new(settings: GameSettings) -> Result<Self, SettingsError> {
        Record::new(settings).map(Self::from_record)
    }

    /// Returns the default game with the fair komi for its size, with which the window and the terminal start.
    pub fn with_fair_komi() -> Self {
        Self::from_record(Record::from_position(GameSettings::default().with_fair_komi(), Vec::new(), Colour::Black))
    }

    /// Creates a game at the head of `record`, which must be valid.
    pub fn from_record(record: Record) -> Self {
        Self::restore(record, TransientState::default())
    }

    /// Creates a game from a valid `record` and the `transient_state` that a peer sent with it.
    pub fn restore(record: Record, mut transient_state: TransientState) -> Self {
        transient_state.undone_from = transient_state.undone_from.filter(|&node| record.contains(node));
        Self {
            head: Replay::from_node(&record, record.head()),
            record,
            transient_state,
            epoch: replay::allocate_epoch(),
        }
    }

    /// Creates a game from `record`, and applies a forced pass or the end of the game if its position requires one.
    pub fn from_position(record: Record) -> Self {
        let mut game = Self::from_record(record);
        game.apply_automatic_steps(&mut Vec::new());
        game
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn get_settings(&self) -> &GameSettings {
        &self.record.settings
    }

    /// Returns the board and the state at the game's current node.
    pub fn head(&self) -> &Replay {
        &self.head
    }

    pub fn get_board(&self) -> &Board {
        self.head.board()
    }

    pub fn get_state(&self) -> PlayState {
        self.head.get_state()
    }

    pub fn transient_state(&self) -> &TransientState {
        &self.transient_state
    }

    /// Returns an identifier that is unique to this game and changes when nodes are deleted. A [`Replay`] from another
    /// epoch must be rebuilt.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    pub fn get_game_result(&self) -> Option<&GameResult> {
        self.head.get_game_result(&self.record)
    }

    /// Executes `command` for `actor`, and returns its events. A rejected command leaves the game unchanged.
    pub fn submit_command(&mut self, actor: Actor, command: GameCommand) -> CommandResult {
        match (actor, &command) {
            (Actor::Player(_), _) => self.submit_online_command(actor, command),
            // A host issues this as `Actor::Session`, but must order its variations as its guest does.
            (_, GameCommand::TimeOut(_)) => self.execute_command(actor, command),
            _ => self.execute_command(actor, command).inspect(|events| self.promote_played_steps(events)),
        }
    }

    fn execute_command(&mut self, actor: Actor, command: GameCommand) -> CommandResult {
        let revision = self.transient_state.revision;
        let mut events = match command {
            GameCommand::Play { colour, played: played_move, clock } => {
                self.play_move(actor, colour, played_move, clock)
            }
            GameCommand::Resign(colour) => self.resign_game(actor, colour),
            GameCommand::TimeOut(colour) => self.end_by_timeout(actor, colour),
            GameCommand::Edit(edit) => self.edit_board(edit),
            GameCommand::MarkDead { groups, dead } => self.mark_dead_groups(&groups, dead),
            GameCommand::AcceptCount(colour) => self.accept_score(actor, colour),
            GameCommand::Resume => self.resume_play(),
            GameCommand::Propose(proposal) => self.submit_proposal(actor, proposal),
            GameCommand::Agree(proposal) => self.accept_proposal(actor, &proposal),
            GameCommand::Decline => self.decline_proposal(actor),
            GameCommand::Ghosts { node, edit } => self.edit_ghosts(node, |board, ghosts| edit.apply_to(board, ghosts)),
            GameCommand::Annotate(annotation) => self.apply_annotation(actor, annotation),
        }?;
        if self.transient_state.revision != revision {
            self.transient_state.accepted = PerColour::default();
            events.extend(self.transient_state.proposal.take().map(GameEvent::Expired));
        }
        Ok(events)
    }

    /// Moves the head to the child that has `step`, which is added if it does not exist.
    fn advance_head(&mut self, step: NodeStep) -> Result<GameEvent, CommandError> {
        let parent = self.record.head();
        let node = self.find_or_add_child(parent, step)?;
        self.replace_undone_line(node);
        self.set_head(node);
        if self.get_game_result().is_some() && !self.record.is_in_variation() {
            self.record.info.result.clear();
        }
        Ok(GameEvent::Advanced(node))
    }

    fn find_or_add_child(&mut self, parent: NodeId, step: NodeStep) -> Result<NodeId, CommandError> {
        match self.record[parent].children().iter().find(|&&child| *self.record[child].step() == step) {
            Some(&existing) => Ok(existing),
            None => self.record.add_node(parent, step).map_err(|_| CommandError::RecordFull),
        }
    }

    fn set_head(&mut self, node: NodeId) {
        self.record.set_head(node);
        self.head.go_to(&self.record, node);
        self.increment_revision();
    }

    fn increment_revision(&mut self) {
        self.transient_state.revision = self.transient_state.revision.wrapping_add(1);
    }

    fn validate_node(&self, node: NodeId) -> Result<NodeId, CommandError> {
        if self.record.contains(node) { Ok(node) } else { Err(CommandError::NoSuchNode) }
    }

    fn require_phase(&self, expected: GamePhase) -> Result<(), CommandError> {
        match (self.get_state().phase, expected) {
            (phase, _) if phase == expected => Ok(()),
            (GamePhase::Over, _) => Err(CommandError::Over),
            (_, GamePhase::Free) => Err(CommandError::NotFreeBoard),
            (_, GamePhase::Marking) => Err(CommandError::NotMarking),
            (GamePhase::Marking, _) => Err(CommandError::Marking),
            _ => Err(CommandError::FreeBoard),
        }
    }
}

/// The default is an even game of lineless Go, with komi 7.
impl Default for Game {
    fn default() -> Self {
        Self::from_record(Record::from_position(GameSettings::default(), Vec::new(), Colour::Black))
    }
}

fn require_seat(actor: Actor, colour: Colour) -> Result<(), CommandError> {
    if actor == Actor::Player(colour.opponent()) { Err(CommandError::NotYourSide(colour)) } else { Ok(()) }
}
