//! The input state: the pointer or keyboard cursor, the tool, the anchors, the drag and the camera.

mod gestures;

use std::time::{Duration, Instant};

use super::drag::Drag;
use super::{Camera, DraggedItem, HitTest, Intent, PointerButton};
use crate::app::board_state::BoardContext;
use crate::app::{ActionError, Frontend, PlacementMode, Tool};
use crate::plane::{Anchor, Point};
use crate::rules::Stone;

/// The hover time before a stone is queried, so that a pointer that only crosses a group starts no query.
const STONE_HOVER_DELAY: Duration = Duration::from_millis(30);
/// The hover time before the effects of a move are computed.
const HOVER_DELAY: Duration = Duration::from_millis(150);
/// A movement shorter than this, in stone diameters, does not restart the hover timer.
const HOVER_TOLERANCE: f64 = 0.1;

pub struct Pointer {
    camera: Camera,
    /// The position of the pointer, which is also that of the keyboard cursor.
    position: Option<Point>,
    has_keyboard_cursor: bool,
    is_shift_down: bool,
    is_ctrl_down: bool,
    tool: Tool,
    /// The selected placement option, which determines the required anchors.
    placement: PlacementMode,
    anchors: Vec<Anchor>,
    tangent_cycle: Option<TangentCycle>,
    drag: Option<(PointerButton, Drag)>,
    is_key_held: bool,
    /// The accumulated fraction of a wheel notch. A touchpad reports fractional notches.
    wheel_remainder: f64,
    /// A stone that appeared under the pointer, such as the one just played. It is ignored until the pointer leaves it.
    ignored_stone: Option<Point>,
    /// The hovered position and the deadline of its hover delay. The deadline is `None` once it has passed.
    hover: Option<(Point, Option<Instant>)>,
}

/// The tangent points that Tab cycles through, with the selected point first.
struct TangentCycle {
    origin: Point,
    points: Vec<Point>,
}

fn get_centre_point(board_size: usize) -> Point {
    Point::lattice(board_size / 2, board_size / 2)
}

impl Pointer {
    pub fn new(frontend: Frontend, board_size: usize) -> Self {
        let has_keyboard_cursor = frontend == Frontend::Terminal;
        Self {
            camera: Camera::new(board_size),
            position: has_keyboard_cursor.then(|| get_centre_point(board_size)),
            has_keyboard_cursor,
            is_shift_down: false,
            is_ctrl_down: false,
            tool: Tool::Play,
            placement: PlacementMode::Alone,
            anchors: Vec::new(),
            tangent_cycle: None,
            drag: None,
            is_key_held: false,
            wheel_remainder: 0.0,
            ignored_stone: None,
            hover: None,
        }
    }

    pub fn create_hit_test<'a>(&'a self, context: BoardContext<'a>) -> HitTest<'a> {
        HitTest { context, pointer: self }
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    pub fn position(&self) -> Option<Point> {
        self.position
    }

    pub fn has_keyboard_cursor(&self) -> bool {
        self.has_keyboard_cursor
    }

    pub fn is_shift_down(&self) -> bool {
        self.is_shift_down
    }

    pub fn is_snap_suppressed(&self) -> bool {
        self.is_ctrl_down
    }

    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn anchors(&self) -> &[Anchor] {
        &self.anchors
    }

    /// Returns the tangent point that was selected with Tab.
    pub fn get_selected_tangent_point(&self) -> Option<Point> {
        self.tangent_cycle.as_ref().map(|tangent_cycle| tangent_cycle.points[0])
    }

    pub fn get_dragged_item(&self) -> Option<DraggedItem> {
        if let Some((_, Drag::MoveItem { kind, from, to, .. })) = self.drag {
            Some(DraggedItem { kind, from, to: to? })
        } else {
            None
        }
    }

    /// Returns the stone under the pointer, once the hover delay has passed.
    pub fn get_hovered_stone(&self, context: BoardContext) -> Option<Stone> {
        let (position, _) = self.hover.filter(|_| self.is_hovering() && self.drag.is_none())?;
        context
            .board
            .get_stone_at(position)
            .filter(|&stone| context.hypothetical_board.get_stone_at(position) == Some(stone))
    }

    pub fn is_panning(&self) -> bool {
        matches!(self.drag, Some((_, Drag::Pan { .. })))
    }

    /// Returns whether a key or the left button is held down.
    pub fn is_held(&self) -> bool {
        self.is_key_held || self.drag.is_some_and(|(button, _)| button == PointerButton::Left)
    }

    pub fn is_ignoring_stone(&self) -> bool {
        self.ignored_stone.is_some()
    }

    pub fn is_hovering(&self) -> bool {
        matches!(self.hover, Some((_, None)))
    }

    pub fn get_hover_deadline(&self) -> Option<Instant> {
        self.hover?.1
    }

    /// Returns the numbers of stone and edge anchors that the selected placement still needs.
    pub fn count_missing_anchors(&self) -> (usize, usize) {
        let required_counts = self.placement.get_anchor_counts();
        let selected_counts = self.count_anchors();
        (required_counts.0.saturating_sub(selected_counts.0), required_counts.1.saturating_sub(selected_counts.1))
    }

    pub fn is_selecting_anchor(&self) -> bool {
        self.is_shift_down || self.count_missing_anchors() != (0, 0)
    }

    /// Returns the selected placement while it lacks anchors, and otherwise the placement that the anchors imply.
    pub fn get_effective_placement(&self) -> PlacementMode {
        if self.count_missing_anchors() == (0, 0) {
            PlacementMode::from_anchor_counts(self.count_anchors())
        } else {
            self.placement
        }
    }

    pub fn set_key_held(&mut self, is_held: bool) {
        self.is_key_held = is_held;
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.tool = tool;
    }

    pub fn set_placement(&mut self, placement: PlacementMode) {
        self.placement = placement;
        self.clear_anchors();
    }

    /// Clears the anchors and the tangent cycle, such as after a stone or ghost has been placed.
    pub fn clear_anchors(&mut self) {
        self.anchors.clear();
        self.tangent_cycle = None;
    }

    /// Resets the state for a new board of `board_size`. The state of the keys and buttons is retained.
    pub fn reset_for_board(&mut self, board_size: usize) {
        self.camera = Camera::new(board_size);
        self.tool = Tool::Play;
        self.set_placement(PlacementMode::Alone);
        self.abort_drag();
        if self.has_keyboard_cursor {
            self.position = Some(get_centre_point(board_size));
        }
    }

    fn abort_drag(&mut self) {
        self.drag = self.drag.map(|(button, _)| (button, Drag::Consumed));
    }

    pub fn handle_position_change(&mut self, context: BoardContext) {
        // The dragged item may not exist in the new position, or may not fit there.
        if matches!(self.drag, Some((_, Drag::MoveItem { .. }))) {
            self.abort_drag();
        }
        self.tangent_cycle = None;
        self.ignored_stone =
            self.position.and_then(|position| context.board.get_stone_at(position)).map(|stone| stone.at);
        if context.needs_free_board_for(self.tool) {
            self.tool = Tool::Play;
        }
    }

    /// Updates the hover state at time `now`, and removes the anchors that are no longer on the board.
    pub fn update_hover(&mut self, context: BoardContext, now: Instant) {
        let is_occupied = |position| {
            context.marks.ghosts.contains(&position)
                || context.hypothetical_board.get_stone_at(position).is_some_and(|stone| stone.at == position)
        };
        self.anchors.retain(|&anchor| if let Anchor::Centre(position) = anchor { is_occupied(position) } else { true });
        let surface_position = self.position.map(|position| context.snap_to_surface(position));
        self.ignored_stone.take_if(|centre| surface_position.is_some_and(|position| !position.is_within(0.5, *centre)));
        let pointed_position =
            self.create_hit_test(context).get_board_position().filter(|_| self.ignored_stone.is_none());
        let stone = pointed_position.and_then(|position| context.board.get_stone_at(position));
        let (pointed_position, delay) =
            stone.map_or((pointed_position, HOVER_DELAY), |stone| (Some(stone.at), STONE_HOVER_DELAY));
        let deadline = |position: Point| {
            self.hover
                .filter(|(previous_position, _)| previous_position.is_within(HOVER_TOLERANCE, position))
                .map_or(Some(now + delay), |(_, deadline)| deadline)
        };
        self.hover = pointed_position.map(|position| (position, deadline(position)));
        if let Some((_, deadline)) = &mut self.hover {
            deadline.take_if(|deadline| *deadline <= now);
        }
    }

    /// Cancels the first active of: the drag, the tangent cycle, the placement and the tool. Returns whether any was.
    pub fn cancel_innermost(&mut self) -> bool {
        if self.drag.take().is_some() || self.tangent_cycle.take().is_some() {
            return true;
        }
        if self.get_effective_placement() != PlacementMode::Alone {
            self.set_placement(PlacementMode::Alone);
            return true;
        }
        std::mem::take(&mut self.tool) != Tool::Play
    }

    /// Selects the next nearby tangent point, for the Tab key. Returns a rejection if there is none.
    pub fn select_next_tangent_point(&mut self, context: BoardContext) -> Option<Intent> {
        if let Some(tangent_cycle) = &mut self.tangent_cycle {
            tangent_cycle.points.rotate_left(1);
            return None;
        }
        let points = self.create_hit_test(context).collect_cycle_points();
        if points.is_empty() {
            return Some(Intent::Reject(ActionError::NoTangentPoint));
        }
        self.set_placement(PlacementMode::Alone);
        self.tangent_cycle = Some(TangentCycle { origin: self.position?, points });
        None
    }

    /// Scales the zoom by `factor`, centred on the pointer if it is on the board.
    pub fn zoom_by(&mut self, factor: f64, context: BoardContext) {
        self.camera
            .zoom_by(factor, self.create_hit_test(context).get_board_position().unwrap_or(self.camera.get_centre()));
    }

    pub fn toggle_keyboard_cursor(&mut self, context: BoardContext) {
        self.has_keyboard_cursor ^= true;
        let pointed_position = self.position.filter(|&position| context.is_over_board(position));
        self.position =
            self.has_keyboard_cursor.then(|| pointed_position.unwrap_or(get_centre_point(context.board_size)));
    }

    /// Adds or removes `anchor`. A third anchor replaces the oldest, and one that the placement does not need resets
    /// the placement.
    fn toggle_anchor(&mut self, anchor: Anchor) {
        self.tangent_cycle = None;
        if self.anchors.contains(&anchor) {
            return self.anchors.retain(|&selected_anchor| selected_anchor != anchor);
        }
        let (stone_count, edge_count) = self.count_missing_anchors();
        let missing_count = if matches!(anchor, Anchor::Edge(_)) { edge_count } else { stone_count };
        if missing_count == 0 {
            self.placement = PlacementMode::Alone;
        }
        if self.anchors.len() == 2 {
            self.anchors.remove(0);
        }
        self.anchors.push(anchor);
    }

    fn count_anchors(&self) -> (usize, usize) {
        let edge_count = self.anchors.iter().filter(|anchor| matches!(anchor, Anchor::Edge(_))).count();
        (self.anchors.len() - edge_count, edge_count)
    }
}
