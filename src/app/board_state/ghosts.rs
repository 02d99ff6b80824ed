//! Edits the ghosts, and finds their positions when the program places them.

use super::{BoardState, DisplayedGame};
use crate::app::ActionResult;
use crate::game::{ColouredGhostEdit, GameCommand, GamePhase, GhostEdit, LocalEdit};
use crate::plane::{Point, is_overlapping};
use crate::rules::Board;
use crate::session::Session;

/// The maximum number of stones that fit in a region that counts as eye space.
const MAX_EYE_SPACE_STONES: usize = 16;
/// The angle in radians between samples along a free arc.
const ARC_SAMPLE_ANGLE: f64 = 0.02;

/// Returns new ghosts on the liberties of the group at `position` or, with no group there, on one liberty of each
/// group.
pub fn find_liberty_ghosts(board: &Board, position: Option<Point>, ghosts: &[Point]) -> Vec<Point> {
    let Some(stone) = position.and_then(|position| board.get_stone_at(position)) else {
        return board
            .as_lineless()
            .map_or_else(|| find_grid_liberty_ghosts(board, ghosts), |plane| plane.place_ghosts_on_liberties(ghosts));
    };
    let mut all_ghosts = ghosts.to_vec();
    for liberty in sample_liberties(board, stone.at) {
        if !all_ghosts.iter().any(|&ghost| is_overlapping(ghost, liberty)) {
            all_ghosts.push(liberty);
        }
    }
    all_ghosts.split_off(ghosts.len())
}

/// Returns new ghosts that fill the empty region at `position`, or the enclosed regions beside the group there.
pub fn find_filling_ghosts(board: &Board, position: Point, ghosts: &[Point]) -> Vec<Point> {
    let fill_region = |position, ghosts: &[Point]| {
        board.as_lineless().map_or_else(
            || find_empty_region(board, position, ghosts),
            |plane| plane.fill_with_ghosts(position, ghosts),
        )
    };
    if board.get_stone_at(position).is_none() {
        return fill_region(position, ghosts);
    }
    let mut all_ghosts = ghosts.to_vec();
    let mut open_region_ghosts = Vec::new();
    for liberty in sample_liberties(board, position) {
        if !all_ghosts.iter().chain(&open_region_ghosts).any(|&ghost| is_overlapping(ghost, liberty)) {
            let new_ghosts = fill_region(liberty, &[&all_ghosts[..], &open_region_ghosts].concat());
            let is_open = new_ghosts.len() > MAX_EYE_SPACE_STONES
                || new_ghosts
                    .iter()
                    .any(|position| open_region_ghosts.iter().any(|open_ghost| open_ghost.is_within(1.5, *position)));
            if is_open { &mut open_region_ghosts } else { &mut all_ghosts }.extend(new_ghosts);
        }
    }
    all_ghosts.split_off(ghosts.len())
}

/// Returns free positions where a stone would touch `group`: the tight ones first, then samples along each free arc.
fn sample_liberties(board: &Board, group: Point) -> Vec<Point> {
    let mut positions = board.as_go_queries().map(|queries| queries.list_liberty_points(group)).unwrap_or_default();
    for arc in board.as_lineless().map(|plane| plane.find_free_arcs(group)).unwrap_or_default() {
        let step_count = (arc.sweep / ARC_SAMPLE_ANGLE).ceil().max(1.0);
        positions.extend((0..=step_count as usize).map(|step| arc.interpolate_point(step as f64 / step_count)));
    }
    positions.retain(|&position| board.check_placement(position).is_ok());
    positions
}

fn find_grid_liberty_ghosts(board: &Board, ghosts: &[Point]) -> Vec<Point> {
    let Some(queries) = board.as_go_queries() else { return Vec::new() };
    let mut groups: Vec<_> = board.list_stones().iter().map(|stone| queries.list_liberty_points(stone.at)).collect();
    groups.sort_by_key(Vec::len);
    let mut new_ghosts = Vec::new();
    for liberties in groups {
        if !liberties.iter().any(|liberty| ghosts.contains(liberty) || new_ghosts.contains(liberty)) {
            new_ghosts.extend(liberties.first());
        }
    }
    new_ghosts
}

/// Returns the empty grid points that are connected to `position` and are not in `ghosts`.
fn find_empty_region(board: &Board, position: Point, ghosts: &[Point]) -> Vec<Point> {
    let mut visited = vec![false; board.size().pow(2)];
    let mut stack = vec![position];
    let mut region = Vec::new();
    while let Some(position) = stack.pop() {
        let Some((column, row)) = position.to_lattice_coordinates(board.size()) else { continue };
        if !std::mem::replace(&mut visited[row * board.size() + column], true) && board.get_stone_at(position).is_none()
        {
            region.extend(Some(position).filter(|position| !ghosts.contains(position)));
            stack.extend([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(|(dx, dy)| position.translate(dx, dy)));
        }
    }
    region
}

impl BoardState {
    /// Applies `edit` to the ghosts. In an online game new ghosts are private until they are shared. Clearing removes
    /// the private ones first, so that the other player's can remain.
    pub fn edit_ghosts(&mut self, session: &mut Session, edit: GhostEdit) -> ActionResult {
        let is_private = match &edit {
            GhostEdit::Remove(position) | GhostEdit::Move { from: position, .. } => {
                self.marks.get_private_ghosts().contains(position)
            }
            GhostEdit::Clear => !self.marks.get_private_ghosts().is_empty(),
            GhostEdit::Add(_) if session.seats.is_spectating() => self.is_live(),
            GhostEdit::Add(_) => self.is_shared(session) && session.game().get_state().phase != GamePhase::Free,
        };
        if self.is_live() && (is_private || edit == GhostEdit::Clear) {
            self.marks.edit_private_ghosts(self.cursor.replay().board(), &edit)?;
        }
        if is_private {
            Ok(())
        } else {
            self.submit_command(session, GameCommand::Ghosts { node: Some(self.cursor.get_node()), edit })
        }
    }

    pub fn edit_coloured_ghosts(&mut self, session: &mut Session, edit: ColouredGhostEdit) -> ActionResult {
        let amendment = LocalEdit::ColouredGhosts { node: Some(self.cursor.get_node()), edit };
        match &mut self.displayed_game {
            DisplayedGame::Live => session.apply_local_edit(amendment)?,
            DisplayedGame::Scratch { game, .. } | DisplayedGame::Lesson { game, .. } => {
                _ = game.apply_local_edit(amendment)?
            }
        }
        Ok(())
    }

    pub fn share_ghosts(&mut self, session: &mut Session) -> ActionResult {
        let edit = GhostEdit::Add(self.marks.get_private_ghosts().to_vec());
        self.submit_command(session, GameCommand::Ghosts { node: Some(self.cursor.get_node()), edit })?;
        Ok(self.marks.edit_private_ghosts(self.cursor.replay().board(), &GhostEdit::Clear)?)
    }
}
