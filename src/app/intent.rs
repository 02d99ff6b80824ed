//! Executes an [`Intent`]: what a gesture or a typed move requests at a point of the board.

use super::actions::Confirmation;
use super::input::Intent;
use super::presenter::{ActionError, StatusMessage};
use super::{Action, ActionResult, App, Overlay, QueryKind, Tool, board_state, review};
use crate::game::{Annotation, ColouredGhostEdit, GameCommand, GamePhase, GhostEdit};
use crate::plane::Point;
use crate::rules::{Colour, IllegalMove, Move, Stone, notation};
use crate::scene::Callout;

impl App {
    /// Plays the move in `text`, such as `D4`, `3.5,4.25` or `pass`. A typed position is never snapped.
    pub fn submit_typed_move(&mut self, text: &str) {
        let context = self.get_context();
        let tool = self.pointer.tool();
        let colour =
            if let Tool::Stone(colour) | Tool::ColouredGhost(colour) = tool { colour } else { context.state.to_move };
        let intent =
            match notation::parse_move(context.rules.get_description().surface, context.board_size, text.trim()) {
                Err(error) => return self.show_warning(error),
                Ok(Move::Place(position)) if tool == Tool::Ghost => Intent::Ghosts(GhostEdit::Add(vec![position])),
                Ok(Move::Place(position)) if tool == Tool::ColouredGhost(colour) => {
                    Intent::ColouredGhosts(ColouredGhostEdit::Add(Stone::new(colour, position)))
                }
                Ok(Move::Place(position)) => Intent::Play(Stone::new(colour, position)),
                Ok(_) => return self.dispatch_action(Action::Pass),
            };
        self.apply_change(|app| app.handle_intent(Some(intent)));
    }

    pub(super) fn handle_intent(&mut self, intent: Option<Intent>) {
        let Some(intent) = intent else { return };
        let hovered_position = self
            .pointer
            .position()
            .map(|position| self.get_context().board.get_stone_at(position).map_or(position, |stone| stone.at));
        let position = intent.get_position().or(hovered_position);
        if let Err(error) = self.execute_intent(intent) {
            self.report_error(error, position);
        }
    }

    fn execute_intent(&mut self, intent: Intent) -> ActionResult {
        let Self { session, board_state, pointer, .. } = self;
        let context = board_state.create_context(session, self.preferences.get());
        match intent {
            Intent::Play(stone)
                if context.preferences.confirm_stones
                    && board_state.is_live()
                    && context.state.phase == GamePhase::Playing =>
            {
                context.validate_stone(stone)?;
                self.confirmation = Some(Confirmation::Stone(stone));
            }
            Intent::Play(stone) => self.request_placement(stone)?,
            Intent::ColouredGhosts(edit) => {
                board_state.edit_coloured_ghosts(session, edit).map(|()| pointer.clear_anchors())?
            }
            Intent::RecolourGhost(position) => {
                board_state.edit_coloured_ghosts(session, ColouredGhostEdit::Remove(position))?;
                board_state
                    .edit_coloured_ghosts(session, ColouredGhostEdit::Add(Stone::new(Colour::White, position)))?;
            }
            Intent::StartQuery(query, stone) => {
                if board_state.start_query(query, stone)? {
                    pointer.set_tool(Tool::Play);
                }
            }
            Intent::Edit(edit) => board_state.submit_at_cursor(session, GameCommand::Edit(edit))?,
            Intent::Ghosts(edit) => board_state.edit_ghosts(session, edit).map(|()| pointer.clear_anchors())?,
            Intent::Fill(position) => self.fill_region(position)?,
            Intent::MarkDead { groups, is_dead: dead } => board_state.mark_dead_groups(session, groups, dead)?,
            Intent::Mark(position, tool) => {
                let marks = review::toggle_mark(context, position, tool);
                board_state.annotate_node(session, |node| Annotation::Marks(node, marks))?;
            }
            Intent::Inspect(stone) => self.inspect_stone(stone)?,
            Intent::Seek(index) => board_state.seek_to_index(session, index),
            Intent::Reject(error) => return Err(error),
        }
        Ok(())
    }

    pub(super) fn request_placement(&mut self, stone: Stone) -> ActionResult {
        match self
            .get_context()
            .validate_stone(stone)?
            .get_removed_stones()
            .iter()
            .filter(|removed| removed.colour == stone.colour)
            .count()
        {
            0 => self.place_stone(stone)?,
            captured_count => self.confirmation = Some(Confirmation::SelfCapture { stone, captured_count }),
        }
        Ok(())
    }

    pub(super) fn place_stone(&mut self, stone: Stone) -> ActionResult {
        // Switch to a scratch game, so that an accidental click does not extend a finished record.
        if self.get_context().is_at_recorded_end() {
            self.board_state.start_scratch_line(&self.session)?;
        }
        self.board_state.play_move(&mut self.session, stone.colour, Move::Place(stone.at))?;
        self.pointer.clear_anchors();
        Ok(())
    }

    /// Fills the empty region around `position` with ghosts, and shows how many fit.
    fn fill_region(&mut self, position: Point) -> ActionResult {
        let context = self.get_context();
        let new_ghosts = board_state::find_filling_ghosts(context.board, position, &context.marks.ghosts);
        if new_ghosts.is_empty() {
            return Err(ActionError::NoRoomForGhost);
        }
        let is_exact = context.board.as_lineless().is_none();
        let has_existing_ghosts = !context.marks.ghosts.is_empty();
        let text = StatusMessage::RegionCapacity {
            stone_count: new_ghosts.len(),
            is_exact,
            is_additional: has_existing_ghosts,
        }
        .to_string();
        self.board_state.edit_ghosts(&mut self.session, GhostEdit::Add(new_ghosts))?;
        self.notifications.show_callout(Callout { position, text, is_warning: false });
        Ok(())
    }

    /// Shows the capture of the group of `stone` if it is in atari, and otherwise its life-and-death verdict. A second
    /// click hides the answer.
    fn inspect_stone(&mut self, stone: Stone) -> ActionResult {
        let board_state = &mut self.board_state;
        let context = board_state.create_context(&self.session, self.preferences.get());
        let is_pinned = context
            .active_query
            .is_some_and(|query| query.is_pinned && query.is_about_stone(context.hypothetical_board, stone));
        if is_pinned {
            board_state.clear_query_results();
        } else if let Some(atari) = context.find_atari_at(stone.at).filter(|_| context.shows_overlay(Overlay::Atari)) {
            let is_inspected = context.marks.inspected_atari.is_some_and(|position| atari.stones.contains(&position));
            board_state.set_inspected_atari((!is_inspected).then_some(stone.at));
        } else if context.shows_overlay(Overlay::LifeAndDeath) {
            board_state.start_query(QueryKind::Life, stone)?;
        } else if context.board.as_lineless().is_some() {
            return Err(ActionError::OnStone(IllegalMove::Overlap));
        } else {
            return Err(ActionError::OnStone(IllegalMove::Occupied));
        }
        Ok(())
    }
}
