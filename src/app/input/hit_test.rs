//! Determines the pointer's target. The preview and the click share this code, so a click plays exactly the preview.

use super::Pointer;
use crate::app::board_state::BoardContext;
use crate::app::review::AnalysisCandidate;
use crate::app::{Direction, Overlay, Tool};
use crate::game::GamePhase;
use crate::plane::{Anchor, Edge, Point};
use crate::rules::lineless::{Lineless, PlacementError, SnapTargets};
use crate::rules::{Colour, Move, Stone};

/// The radius around the pointer, in stone diameters, in which Tab cycles through tangent points.
const TANGENT_SEARCH_RADIUS: f64 = 1.5;
/// The distance from a candidate marker within which the pointer hits it.
const CANDIDATE_HIT_RADIUS: f64 = 0.4;
/// The distance below which two points are visually indistinguishable.
const SAME_POINT_TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HitTarget {
    Nothing,
    /// An anchor is being selected. The value is the anchor under the pointer, if any.
    Anchor(Option<Anchor>),
    NewStone(Stone),
    NewGhost(Point),
    NewColouredGhost(Stone),
    ColouredGhost(Stone),
    PlacementFailed(PlacementError),
    Stone(Stone),
    Ghost(Point),
    /// An empty position, for a tool that places nothing.
    EmptyPoint(Point),
}

impl HitTarget {
    /// Returns the centre of the stone or ghost that would be placed.
    pub fn get_new_centre(self) -> Option<Point> {
        if let HitTarget::NewStone(Stone { at: position, .. })
        | HitTarget::NewColouredGhost(Stone { at: position, .. })
        | HitTarget::NewGhost(position) = self
        {
            Some(position)
        } else {
            None
        }
    }
}

#[derive(Clone, Copy)]
pub struct HitTest<'a> {
    pub context: BoardContext<'a>,
    pub pointer: &'a Pointer,
}

impl<'a> HitTest<'a> {
    /// Returns the effective tool. In the marking phase, `Tool::Play` acts as `Tool::Dead`.
    pub fn get_active_tool(&self) -> Tool {
        match (self.pointer.tool(), self.context.state.phase) {
            (Tool::Play, GamePhase::Marking) => Tool::Dead,
            (tool, _) => tool,
        }
    }

    /// Returns the pointer's position on the board's surface, or `None` if it is off the board.
    pub fn get_board_position(&self) -> Option<Point> {
        self.pointer
            .position()
            .filter(|&position| self.context.is_over_board(position))
            .map(|position| self.context.snap_to_surface(position))
    }

    pub fn find_target(&self) -> HitTarget {
        let is_placing_tool =
            matches!(self.get_active_tool(), Tool::Play | Tool::Stone(_) | Tool::Ghost | Tool::ColouredGhost(_));
        if is_placing_tool
            && self.context.board.as_lineless().is_some()
            && self.pointer.is_selecting_anchor()
            && self.pointer.position().is_some()
        {
            return HitTarget::Anchor(self.find_anchor());
        }
        self.find_target_for_tool(self.get_active_tool())
    }

    pub fn find_target_for_tool(&self, tool: Tool) -> HitTarget {
        let (context, Some(position)) = (&self.context, self.pointer.position()) else { return HitTarget::Nothing };
        match tool {
            // The screen shows a hypothetical board, which a click would not modify.
            _ if context.is_showing_line() => HitTarget::Nothing,
            Tool::Ghost | Tool::ColouredGhost(_)
                if self.pointer.anchors().is_empty() && context.find_coloured_ghost_at(position).is_some() =>
            {
                context.find_coloured_ghost_at(position).map_or(HitTarget::Nothing, HitTarget::ColouredGhost)
            }
            Tool::ColouredGhost(colour) => self.find_coloured_ghost_target(position, colour),
            Tool::Query(_) => self
                .get_board_position()
                .and_then(|position| context.hypothetical_board.get_stone_at(position))
                .map_or(HitTarget::Nothing, HitTarget::Stone),
            Tool::Play => self.find_stone_target(position, context.state.to_move),
            Tool::Stone(colour) => self.find_stone_target(position, colour),
            Tool::Ghost => self.find_ghost_target(position),
            _ if !context.is_over_board(position) => HitTarget::Nothing,
            _ => context
                .board
                .get_stone_at(position)
                .map_or(HitTarget::EmptyPoint(context.snap_to_surface(position)), HitTarget::Stone),
        }
    }

    /// Returns the position of an unconfirmed stone after it moves from `from` by `step_size` stone diameters at zoom
    /// 1. On a grid it moves to the next free point.
    pub fn compute_nudge(&self, from: Point, direction: Direction, step_size: f64) -> Point {
        let board = self.context.board;
        let Some(plane) = board.as_lineless() else {
            let mut points_ahead =
                (1..self.context.board_size).map(|step_count| direction.shift_point(from, step_count as f64));
            return points_ahead.find(|&position| board.check_placement(position).is_ok()).unwrap_or(from);
        };
        plane.slide_ghost(from, direction.shift_point(from, step_size / self.pointer.camera().zoom()), &[])
    }

    /// Returns the candidate under the pointer. A click plays exactly that move, unless snapping is suppressed.
    pub fn find_candidate(&self) -> Option<&'a AnalysisCandidate> {
        let is_unconstrained = self.get_active_tool() == Tool::Play
            && self.pointer.anchors().is_empty()
            && self.pointer.get_selected_tangent_point().is_none();
        let position = self.get_board_position().filter(|_| {
            is_unconstrained && !self.pointer.is_selecting_anchor() && !self.pointer.is_snap_suppressed()
        })?;
        self.context.marks.candidates.iter().find(|candidate| {
            candidate
                .get_position()
                .is_some_and(|candidate_position| candidate_position.is_within(CANDIDATE_HIT_RADIUS, position))
        })
    }

    pub fn find_anchor(&self) -> Option<Anchor> {
        let context = &self.context;
        let position = self.pointer.position()?;
        let centre = context
            .board
            .get_stone_at(position)
            .map(|stone| stone.at)
            .or_else(|| Some(context.find_coloured_ghost_at(position)?.at))
            .or_else(|| context.find_ghost_at(position))
            .map(Anchor::Centre);
        let compute_distance = |edge: &Edge| edge.project_point(position, context.board_size).distance(position);
        let nearest_edge = Edge::ALL
            .into_iter()
            .min_by(|first_edge, second_edge| compute_distance(first_edge).total_cmp(&compute_distance(second_edge)));
        match self.pointer.count_missing_anchors() {
            (0, 1..) if !self.pointer.is_shift_down() => nearest_edge.map(Anchor::Edge),
            (1.., 0) if !self.pointer.is_shift_down() => centre,
            _ => centre.or(nearest_edge.filter(|edge| compute_distance(edge) <= 0.75).map(Anchor::Edge)),
        }
    }

    /// Returns whether a freely aimed stone is pushed so far from the pointer that it cannot cover it.
    pub fn is_hole_too_tight(&self) -> bool {
        let (Some(plane), Some(position)) = (self.context.board.as_lineless(), self.get_board_position()) else {
            return false;
        };
        // The edges alone are no hole, so the distance is measured from the nearest position inside them.
        let clamp = |coordinate: f64| coordinate.clamp(0.5, self.context.board_size as f64 - 0.5);
        let position = Point::new(clamp(position.x), clamp(position.y));
        self.pointer.anchors().is_empty()
            && self.pointer.get_selected_tangent_point().is_none()
            && !plane.resolve_placement(position, &[]).is_ok_and(|centre| centre.is_within(0.5, position))
    }

    /// Returns the nearby points that Tab cycles through, starting with the first that is not already previewed.
    pub fn collect_cycle_points(&self) -> Vec<Point> {
        let (Some(plane), Some(pointer_position)) = (self.context.board.as_lineless(), self.pointer.position()) else {
            return Vec::new();
        };
        let is_ghost = self.get_active_tool() == Tool::Ghost;
        let mut key_points = self.collect_key_points(self.context.state.to_move);
        key_points.retain(|point| !is_ghost && point.is_within(TANGENT_SEARCH_RADIUS, pointer_position));
        let mut tangent_points = plane.find_touching_positions(
            pointer_position,
            TANGENT_SEARCH_RADIUS,
            if is_ghost { &self.context.marks.ghosts } else { &[] },
        );
        tangent_points
            .retain(|point| !key_points.iter().any(|key_point| key_point.is_within(SAME_POINT_TOLERANCE, *point)));
        let mut cycle = [key_points, tangent_points].concat();
        if cycle
            .first()
            .zip(self.find_target().get_new_centre())
            .is_some_and(|(first, previewed)| first.is_within(SAME_POINT_TOLERANCE, previewed))
        {
            cycle.rotate_left(1);
        }
        cycle
    }

    fn find_stone_target(&self, position: Point, colour: Colour) -> HitTarget {
        let create_target = |position| HitTarget::NewStone(Stone::new(colour, position));
        if let Some(candidate_position) = self.find_candidate().and_then(AnalysisCandidate::get_position) {
            return create_target(candidate_position);
        }
        self.find_direct_target(position, create_target).unwrap_or_else(|plane| {
            let placement = match self.pointer.anchors() {
                [] => self.snap_stone(plane, position, colour),
                anchors => plane.resolve_placement(position, anchors),
            };
            placement.map_or_else(HitTarget::PlacementFailed, create_target)
        })
    }

    fn snap_stone(&self, plane: &Lineless, position: Point, colour: Colour) -> Result<Point, PlacementError> {
        let marks = self.context.marks;
        let own_ghosts = marks.coloured_ghosts.iter().filter(|ghost| ghost.colour == colour).map(|ghost| ghost.at);
        let ghosts: Vec<_> = marks.ghosts.iter().copied().chain(own_ghosts).collect();
        plane.snap_stone(colour, position, &self.build_snap_targets(&ghosts, &self.collect_advised_points()))
    }

    /// Returns the target for a coloured ghost, which plain ghosts do not obstruct.
    fn find_coloured_ghost_target(&self, position: Point, colour: Colour) -> HitTarget {
        let create_target = |position| HitTarget::NewColouredGhost(Stone::new(colour, position));
        self.find_direct_target(position, create_target).unwrap_or_else(|plane| {
            let coloured_centres: Vec<_> = self.context.marks.coloured_ghosts.iter().map(|ghost| ghost.at).collect();
            let placement = match self.pointer.anchors() {
                [] => plane.snap_ghost_position(
                    position,
                    &SnapTargets {
                        ghosts: &coloured_centres,
                        ..self.build_snap_targets(&[], &self.collect_key_points(colour))
                    },
                ),
                anchors => plane.resolve_ghost_placement(position, anchors, &coloured_centres),
            };
            placement.map_or_else(HitTarget::PlacementFailed, create_target)
        })
    }

    fn find_ghost_target(&self, position: Point) -> HitTarget {
        let ghosts = &self.context.marks.ghosts;
        let anchors = self.pointer.anchors();
        if let Some(ghost) = self
            .context
            .find_ghost_at(position)
            .filter(|_| anchors.is_empty() && self.pointer.get_selected_tangent_point().is_none())
        {
            return HitTarget::Ghost(ghost);
        }
        self.find_direct_target(position, HitTarget::NewGhost).unwrap_or_else(|plane| {
            let placement = match anchors {
                [] => plane.snap_ghost_position(position, &SnapTargets { ghosts, ..self.build_snap_targets(&[], &[]) }),
                anchors => plane.resolve_ghost_placement(position, anchors, ghosts),
            };
            placement.map_or_else(HitTarget::PlacementFailed, HitTarget::NewGhost)
        })
    }

    /// Returns the target if it needs no placement computation, and otherwise the plane on which to compute it.
    fn find_direct_target(
        &self,
        position: Point,
        create_target: impl Fn(Point) -> HitTarget,
    ) -> Result<HitTarget, &'a Lineless> {
        if let Some(point) = self.pointer.get_selected_tangent_point() {
            return Ok(create_target(point));
        }
        if !self.context.is_over_board(position) {
            return Ok(HitTarget::Nothing);
        }
        let position = self.context.snap_to_surface(position);
        match (self.context.board.get_stone_at(position), self.context.board.as_lineless()) {
            (Some(stone), _) if self.pointer.anchors().is_empty() => Ok(HitTarget::Stone(stone)),
            (_, Some(plane)) => Err(plane),
            (_, None) => Ok(create_target(position)),
        }
    }

    /// Returns the snap targets. The snap radius is divided by the zoom, so that it is constant on the screen.
    fn build_snap_targets<'b>(&self, ghosts: &'b [Point], key_points: &'b [Point]) -> SnapTargets<'b> {
        if self.pointer.is_snap_suppressed() || !self.context.preferences.is_snap_enabled {
            return SnapTargets { radius: 0.0, ..SnapTargets::default() };
        }
        let snap_radius = self.context.preferences.snap_radius / self.pointer.camera().zoom();
        SnapTargets {
            radius: snap_radius,
            ghosts,
            positions: key_points,
            snap_to_lattice: self.context.shows_overlay(Overlay::Lattice),
        }
    }

    /// Returns the exact positions that are displayed to the player: capturing moves, advised moves and vital points.
    fn collect_key_points(&self, colour: Colour) -> Vec<Point> {
        let context = &self.context;
        let ataris = if context.shows_overlay(Overlay::Atari) || context.marks.shows_captures {
            context.get_ataris()
        } else {
            &[]
        };
        let capturing = ataris.iter().filter(|atari| atari.colour != colour).map(|atari| atari.captured_by);
        capturing.chain(self.collect_advised_points()).collect()
    }

    fn collect_advised_points(&self) -> Vec<Point> {
        let advised = self
            .context
            .iter_advised_moves()
            .filter_map(|played_move| if let Move::Place(position) = played_move { Some(position) } else { None });
        advised.chain(self.context.get_vital_points().iter().copied()).collect()
    }
}
