//! Presentation mode, in which one player navigates the record for the other participants without moving its head.

use serde::{Deserialize, Serialize};

use super::MatchOptions;
use crate::game::{Actor, Annotation, CommandError, Game, GameCommand, GamePhase};
use crate::net::limits;
use crate::plane::Point;
use crate::record::{Mark, MarkSymbol, NodeId, is_on_board};
use crate::rules::{Colour, Move, Stone};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PresenterRole {
    Host,
    Guest,
}

/// The state of the presenter's board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PresentedBoard {
    pub node: NodeId,
    /// A variation from `node`, which need not be in the record. Each follower validates it against the rules.
    pub line: Option<Vec<(Colour, Move)>>,
    pub ghosts: Vec<Point>,
    pub coloured_ghosts: Vec<Stone>,
    /// The marks at the end of `line`.
    pub marks: Vec<Mark>,
}

/// A presented variation, which is added to every peer's record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PresentedVariation {
    pub from: NodeId,
    pub moves: Vec<(Colour, Move)>,
    /// The marks on the last node of `moves`.
    pub marks: Vec<Mark>,
}

impl PresentedVariation {
    /// Adds the variation to `game`, and returns whether the record changed. Existing marks at other points are kept.
    pub(super) fn add_to(&self, game: &mut Game) -> Result<bool, CommandError> {
        let node_count = game.record().node_count();
        let end_node = game.add_variation(self.from, &self.moves)?;
        let existing = &game.record()[end_node].get_annotations().marks;
        let is_new = self.marks.iter().any(|mark| !existing.contains(mark));
        let retained_marks = existing.iter().filter(|existing| self.marks.iter().all(|mark| mark.at != existing.at));
        let marks =
            self.marks.iter().chain(retained_marks).take(limits::MAX_MARKS.max(existing.len())).cloned().collect();
        let is_marked = is_new
            && game.submit_command(Actor::Session, GameCommand::Annotate(Annotation::Marks(end_node, marks))).is_ok();
        Ok(is_marked || game.record().node_count() > node_count)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PresentationUpdate {
    Presenter(Option<PresenterRole>),
    Board(PresentedBoard),
    Pointer(Option<Point>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Presentation {
    pub presenter: Option<PresenterRole>,
    pub board: Option<PresentedBoard>,
    pub pointer: Option<Point>,
}

impl Presentation {
    /// Returns whether presenting is allowed: after the game, or during an untimed game that allows private variations.
    pub fn is_allowed(game: &Game, match_options: MatchOptions) -> bool {
        game.get_state().phase == GamePhase::Over || (game.get_settings().clock.is_none() && match_options.aids.scratch)
    }

    /// Returns whether the host accepts `update` from `sender`. Either player may replace the other as the presenter.
    pub(super) fn accepts_update(
        &self,
        sender: PresenterRole,
        update: &PresentationUpdate,
        game: &Game,
        match_options: MatchOptions,
    ) -> bool {
        match update {
            PresentationUpdate::Presenter(Some(presenter)) => {
                *presenter == sender && self.presenter != Some(sender) && Self::is_allowed(game, match_options)
            }
            _ => self.presenter == Some(sender),
        }
    }

    /// Applies `update`, discarding the parts that are invalid for `game` or that exceed the limits.
    pub(super) fn apply_update(&mut self, update: PresentationUpdate, game: &Game) {
        let is_in_bounds = |position: &Point| is_on_board(*position, game.get_settings().size);
        match update {
            PresentationUpdate::Presenter(presenter) => *self = Self { presenter, ..Self::default() },
            PresentationUpdate::Board(mut board) if game.record().contains(board.node) => {
                if let Some(line) = &mut board.line {
                    line.truncate(limits::MAX_VARIATION_MOVES);
                }
                board.ghosts.retain(is_in_bounds);
                board.coloured_ghosts.retain(|ghost| is_in_bounds(&ghost.at));
                board.ghosts.truncate(limits::MAX_GHOSTS);
                board.coloured_ghosts.truncate(limits::MAX_GHOSTS);
                board.marks.retain(
                    |mark| !matches!(&mark.symbol, MarkSymbol::Label(text) if text.len() > limits::MAX_NAME_CHARS),
                );
                board.marks.truncate(limits::MAX_MARKS);
                self.board = Some(board);
            }
            PresentationUpdate::Board(_) => {}
            PresentationUpdate::Pointer(position) => self.pointer = position.filter(is_in_bounds),
        }
    }

    pub(super) fn get_variation(&self) -> Option<PresentedVariation> {
        let PresentedBoard { node, line, marks, .. } = self.board.as_ref()?;
        Some(PresentedVariation {
            from: *node,
            moves: line.clone().filter(|line| !line.is_empty())?,
            marks: marks.clone(),
        })
    }

    /// Returns the updates that reproduce this state on a newly connected peer.
    pub(super) fn list_updates(&self) -> Vec<PresentationUpdate> {
        let presenter = self.presenter.map(|presenter| PresentationUpdate::Presenter(Some(presenter)));
        let pointer = self.pointer.map(|position| PresentationUpdate::Pointer(Some(position)));
        [presenter, self.board.clone().map(PresentationUpdate::Board), pointer].into_iter().flatten().collect()
    }
}
