//! Keeps a follower's board at the presenter's position, until the follower navigates elsewhere.

use super::BoardState;
use crate::app::ActionResult;
use crate::game::{Annotation, GameCommand};
use crate::net::{PresentedBoard, RequestError};
use crate::plane::Point;
use crate::record::NodeId;
use crate::rules::{Colour, Move};
use crate::session::{Session, SessionError};

/// A node of the session's game, and the scratch line that starts there, if any.
pub type PresentedPosition = (NodeId, Option<Vec<(Colour, Move)>>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PresentationEvent {
    Started(Colour),
    Ended,
}

#[derive(Default)]
pub struct PresentationFollower {
    /// The presenter's colour, if the presenter is on another computer.
    presenter_side: Option<Colour>,
    is_detached: bool,
    /// Whether the displayed scratch game was opened or kept open during a presentation.
    is_in_presented_variation: bool,
    /// The last presentation that was applied, and the position that resulted.
    last_applied: Option<(PresentedBoard, Option<PresentedPosition>)>,
}

impl PresentationFollower {
    pub fn resume_following(&mut self) {
        self.is_detached = false;
        self.last_applied = None;
    }

    pub fn sync_with_presenter(
        &mut self,
        board_state: &mut BoardState,
        session: &mut Session,
    ) -> Option<PresentationEvent> {
        let presenter_side = session.get_presenter_colour().filter(|_| !session.is_presenting());
        let has_presenter_changed = std::mem::replace(&mut self.presenter_side, presenter_side) != presenter_side;
        if has_presenter_changed {
            self.resume_following();
        }
        self.is_detached |= self
            .last_applied
            .as_ref()
            .is_some_and(|(_, position)| *position != board_state.get_presented_position(session));
        let presentation = session
            .get_participants()
            .presentation
            .board
            .clone()
            .filter(|_| presenter_side.is_some() && !self.is_detached);
        if let Some(presentation) = presentation
            .clone()
            .filter(|presentation| self.last_applied.as_ref().is_none_or(|(previous, _)| previous != presentation))
        {
            board_state.apply_presentation(session, &presentation);
            self.last_applied = Some((presentation, board_state.get_presented_position(session)));
        }
        board_state.marks.presentation = presentation;
        self.is_in_presented_variation =
            !board_state.is_live() && (self.is_in_presented_variation || session.get_presenter_colour().is_some());
        self.copy_shared_comment(board_state, session);
        has_presenter_changed.then(|| presenter_side.map_or(PresentationEvent::Ended, PresentationEvent::Started))
    }

    /// Sets the comment of the displayed node. A presented variation is displayed from a scratch copy of the game, so
    /// its comment goes to the equivalent node of the shared record.
    pub fn set_comment(&self, board_state: &mut BoardState, session: &mut Session, text: &str) -> ActionResult {
        match self.find_shared_node(board_state, session) {
            Some(node) => session.submit_command(GameCommand::Annotate(Annotation::Comment(node, text.into())))?,
            None if session.is_presenting() && board_state.get_scratch_base_move_count().is_some() => {
                return Err(SessionError::from(RequestError::VariationNotRecorded).into());
            }
            None => return board_state.annotate_node(session, |node| Annotation::Comment(node, text.into())),
        }
        self.copy_shared_comment(board_state, session);
        Ok(())
    }

    /// Returns the node of the session's record that equals the displayed node of a presented variation.
    fn find_shared_node(&self, board_state: &BoardState, session: &Session) -> Option<NodeId> {
        if !self.is_in_presented_variation && session.get_presenter_colour().is_none() {
            return None;
        }
        let (start, moves) = board_state.get_presented_position(session)?;
        let record = session.game().record();
        let start = Some(start).filter(|&node| record.contains(node))?;
        moves?.into_iter().try_fold(start, |parent, played_move| {
            record[parent]
                .children()
                .iter()
                .copied()
                .find(|&child| record[child].step().get_move() == Some(played_move))
        })
    }

    fn copy_shared_comment(&self, board_state: &mut BoardState, session: &mut Session) {
        let Some(shared_node) = self.find_shared_node(board_state, session) else { return };
        let comment = &session.game().record()[shared_node].get_annotations().comment;
        if *comment
            == board_state.displayed_game.get_game(session).record()[board_state.cursor.get_node()]
                .get_annotations()
                .comment
        {
            return;
        }
        let comment = comment.clone();
        if board_state.annotate_node(session, |node| Annotation::Comment(node, comment)).is_err() {
            tracing::warn!(node = %shared_node, "cannot display the comment of a variation");
        }
    }
}

/// Sends the displayed board and `pointer` to the session, if this player is the presenter.
pub fn publish_presentation(board_state: &BoardState, session: &mut Session, pointer: Option<Point>) {
    let Some((node, line)) = session.is_presenting().then(|| board_state.get_presented_position(session)).flatten()
    else {
        return;
    };
    let annotations =
        board_state.displayed_game.get_game(session).record()[board_state.cursor.get_node()].get_annotations();
    // Marks in the session's record are replicated with the record, so only those of a scratch line are sent.
    let marks = if line.is_some() { annotations.marks.clone() } else { Vec::new() };
    let ghosts = board_state.marks.ghosts.clone();
    let coloured_ghosts = board_state.marks.coloured_ghosts.clone();
    session.present_board(PresentedBoard { node, line, ghosts, coloured_ghosts, marks }, pointer);
}
