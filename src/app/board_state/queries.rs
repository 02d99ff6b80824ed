//! Keeps the player's tactical query, and the hypothetical position that it concerns, up to date.

use super::hypothetical::{HypotheticalEdits, HypotheticalPosition};
use super::{ActiveQuery, BoardState};
use crate::app::input::{DragKind, DraggedItem};
use crate::app::{ActionError, QueryKind};
use crate::plane::Point;
use crate::rules::Stone;
use crate::session::Session;

impl BoardState {
    /// Starts a pinned `query` about the group of `stone`, and returns whether it is complete: a connection query needs
    /// two groups. Fails if the second group is the first one or has another colour.
    pub fn start_query(&mut self, query: QueryKind, stone: Stone) -> Result<bool, ActionError> {
        self.marks.inspected_atari = None;
        let board = self.hypothetical.get_board(self.cursor.replay().board());
        match &mut self.active_query {
            Some(current_query) if query == QueryKind::Join && current_query.is_incomplete() => {
                if current_query.target_stones[0].colour != stone.colour || current_query.is_about_stone(board, stone) {
                    return Err(ActionError::InvalidSecondGroup);
                }
                current_query.target_stones.push(stone);
            }
            Some(current_query)
                if query == QueryKind::Life
                    && current_query.query == query
                    && current_query.is_about_stone(board, stone) =>
            {
                current_query.is_pinned = true
            }
            active_query => {
                *active_query =
                    Some(ActiveQuery::new(query, vec![stone], true, self.cursor.replay().get_state().to_move))
            }
        }
        Ok(self.active_query.as_ref().is_some_and(|active_query| !active_query.is_incomplete()))
    }

    /// Keeps an unpinned query about the group of `hovered_stone` until the pointer leaves. Returns whether the query
    /// changed.
    pub fn update_hover_query(&mut self, position: Option<Point>, hovered_stone: Option<Stone>) -> bool {
        let board = self.hypothetical.get_board(self.cursor.replay().board());
        let is_current = |current_query: &ActiveQuery| match hovered_stone {
            Some(stone) => current_query.is_about_stone(board, stone),
            None => position.is_some_and(|position| current_query.is_near_pointer(board, position)),
        };
        if self
            .active_query
            .as_ref()
            .map_or(hovered_stone.is_none(), |current_query| current_query.is_pinned || is_current(current_query))
        {
            return false;
        }
        let to_move = self.cursor.replay().get_state().to_move;
        self.active_query = hovered_stone.map(|stone| ActiveQuery::new(QueryKind::Life, vec![stone], false, to_move));
        true
    }

    pub fn active_query_mut(&mut self) -> Option<&mut ActiveQuery> {
        self.active_query.as_mut()
    }

    /// Clears the marks requested for this position, then rewinds the query's line or, at its start, removes the query.
    pub fn clear_query_results(&mut self) {
        self.marks.clear_position_marks();
        match &mut self.active_query {
            Some(active_query) if active_query.shown_move_count > 0 => active_query.shown_move_count = 0,
            active_query => *active_query = None,
        }
    }

    /// Recomputes the hypothetical position and advances the active query on it.
    pub fn update_hypothetical(
        &mut self,
        session: &mut Session,
        dragged_item: Option<DraggedItem>,
        allows_assistance: bool,
    ) {
        let record = self.displayed_game.get_game(session).record();
        let board = self.cursor.replay().board();
        self.marks.coloured_ghosts = match &self.marks.presentation {
            _ if !allows_assistance => Vec::new(),
            Some(presentation) if !presentation.coloured_ghosts.is_empty() => presentation.coloured_ghosts.clone(),
            _ => record.compute_coloured_ghosts(self.cursor.get_node()),
        };
        let mut edits =
            HypotheticalEdits { ghosts: self.marks.coloured_ghosts.clone(), ..HypotheticalEdits::default() };
        match dragged_item {
            Some(DraggedItem { kind: DragKind::Stone(colour), from, to }) => {
                edits.moved_stone = Some((Stone::new(colour, from), to))
            }
            Some(DraggedItem { from, to, kind: DragKind::ColouredGhost(_) }) => {
                for ghost in edits.ghosts.iter_mut().filter(|ghost| ghost.at == from) {
                    ghost.at = to;
                }
            }
            _ => {}
        }
        let last_drag_position =
            std::mem::replace(&mut self.last_drag_position, dragged_item.map(|dragged_item| dragged_item.to));
        let has_changed = (&edits.ghosts, edits.moved_stone)
            != (&self.hypothetical.edits.ghosts, self.hypothetical.edits.moved_stone);
        if let Some(active_query) = &mut self.active_query {
            match dragged_item {
                _ if !has_changed => {}
                Some(DraggedItem { from, to, .. }) => active_query.follow_drag(last_drag_position.unwrap_or(from), to),
                None => active_query.restart(),
            }
            active_query.is_pinned |= has_changed;
            edits.line = active_query.get_shown_line().to_vec();
        }
        if let Some(line) = &self.marks.line {
            edits.line = line.get_hypothetical_moves().to_vec();
        }
        if edits != self.hypothetical.edits {
            self.hypothetical = HypotheticalPosition::new(board, edits);
        }
        let hypothetical_board = self.hypothetical.get_board(board);
        let captured = &self.hypothetical.captured_stones;
        let is_present = |&subject: &Stone| {
            hypothetical_board.get_stone_at(subject.at) == Some(subject) || captured.contains(&subject)
        };
        self.active_query.take_if(|active_query| {
            !allows_assistance
                || (active_query.shown_move_count == 0 && !active_query.target_stones.iter().all(is_present))
        });
        match &mut self.active_query {
            Some(active_query)
                if active_query.shown_move_count == 0 && !active_query.is_on_board(hypothetical_board) =>
            {
                active_query.restart()
            }
            Some(active_query) => active_query.poll_job(session, hypothetical_board),
            None => {}
        }
    }
}
