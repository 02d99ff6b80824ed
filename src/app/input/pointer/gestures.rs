//! Translates presses, movements and releases into intents.

use super::Pointer;
use crate::app::board_state::BoardContext;
use crate::app::input::drag::{Drag, finish_drag, mark_stones_along, slide_item};
use crate::app::input::{DragKind, DraggedItem, Gesture, HitTarget, Intent, PointerButton, ZOOM_STEP};
use crate::app::{ActionError, Direction, Tool};
use crate::game::{BoardEdit, ColouredGhostEdit, CommandError, GamePhase, GhostEdit};
use crate::plane::Point;
use crate::rules::{Colour, Stone};

/// The largest movement, in stone diameters at zoom 1, that still counts as a click.
const DRAG_THRESHOLD: f64 = 0.15;

impl Pointer {
    pub fn handle_gesture(&mut self, gesture: Gesture, context: BoardContext) -> Option<Intent> {
        match gesture {
            Gesture::Move(position) | Gesture::Press(_, position) | Gesture::Wheel { position, .. }
                if !position.is_finite() => {}
            Gesture::Move(position) => return self.move_to(position, context),
            Gesture::Leave => self.position = self.position.filter(|_| self.has_keyboard_cursor),
            Gesture::Modifiers { shift, ctrl } => (self.is_shift_down, self.is_ctrl_down) = (shift, ctrl),
            Gesture::Press(button, position) => return self.handle_press(button, position, context),
            Gesture::Release(button, position) => {
                if position.is_finite() && matches!(self.drag, Some((_, Drag::MoveItem { .. }))) {
                    self.move_to(position, context);
                }
                return finish_drag(self.drag.take_if(|(held_button, _)| *held_button == button)?.1);
            }
            Gesture::Pan { from, to } if from.is_finite() && to.is_finite() => self.camera.pan(from, to),
            Gesture::Pinch { position, factor } if position.is_finite() && factor.is_finite() => {
                self.camera.zoom_by(factor, position)
            }
            Gesture::Pan { .. } | Gesture::Pinch { .. } => {}
            Gesture::Wheel { notches, .. } if !notches.is_finite() => {}
            Gesture::Wheel { position, notches } if self.is_ctrl_down => {
                self.camera.zoom_by(ZOOM_STEP.powf(notches), position)
            }
            Gesture::Wheel { notches, .. } => {
                let total_notches = self.wheel_remainder + notches;
                self.wheel_remainder = total_notches.fract();
                return Some(Intent::Seek((context.cursor.get_index() as f64 - total_notches.trunc()) as usize));
            }
        }
        None
    }

    /// Performs a press and a release on `target`, for keyboard input.
    pub fn click_target(&mut self, target: HitTarget, tool: Tool, context: BoardContext) -> Option<Intent> {
        let (drag, intent) = self.press_target(target, tool, self.position?, context);
        intent.or_else(|| finish_drag(drag))
    }

    /// Moves the keyboard cursor by `step_size` stone diameters at zoom 1 on the plane, or by one point on a grid.
    pub fn move_cursor(&mut self, direction: Direction, step_size: f64, context: BoardContext) -> Option<Intent> {
        let from = context.snap_to_surface(self.position.unwrap_or(self.camera.get_centre()));
        let step = if context.board.as_lineless().is_some() { step_size / self.camera.zoom() } else { 1.0 };
        let to = context.snap_to_surface(direction.shift_point(from, step));
        self.tangent_cycle = None;
        self.camera.scroll_into_view(to);
        self.move_to(to, context)
    }

    fn move_to(&mut self, position: Point, context: BoardContext) -> Option<Intent> {
        if let Some((_, Drag::Pan { grab_point })) = self.drag {
            self.camera.pan(grab_point, position);
            return None;
        }
        let previous_position = self.position.replace(position).unwrap_or(position);
        let threshold = DRAG_THRESHOLD / self.camera.zoom();
        self.tangent_cycle.take_if(|cycle| !cycle.origin.is_within(threshold, position));
        match &mut self.drag.as_mut()?.1 {
            Drag::Marking { is_dead } => return mark_stones_along(previous_position, position, *is_dead, context),
            Drag::MoveItem { kind, from, grab_point, to }
                if to.is_some() || !position.is_within(threshold, *grab_point) =>
            {
                let target = if context.board.as_lineless().is_some() {
                    position.translate(from.x - grab_point.x, from.y - grab_point.y)
                } else {
                    context.snap_to_surface(position)
                };
                *to = Some(slide_item(
                    DraggedItem { kind: *kind, from: *from, to: to.unwrap_or(*from) },
                    target,
                    context,
                ));
            }
            _ => {}
        }
        None
    }

    fn handle_press(&mut self, button: PointerButton, position: Point, context: BoardContext) -> Option<Intent> {
        self.drag = None;
        self.move_to(position, context);
        let hit_test = self.create_hit_test(context);
        let (drag, intent) = match button {
            PointerButton::Middle => (Drag::Pan { grab_point: position }, None),
            PointerButton::Right
                if self.is_shift_down && context.rules.get_description().is_go && context.allows_assistance() =>
            {
                let tool = Tool::ColouredGhost(Colour::Black);
                match hit_test.find_target_for_tool(tool) {
                    HitTarget::ColouredGhost(Stone { colour: Colour::Black, at: position }) => {
                        (Drag::Consumed, Some(Intent::RecolourGhost(position)))
                    }
                    target => self.press_target(target, tool, position, context),
                }
            }
            PointerButton::Right => {
                self.press_target(hit_test.find_target_for_tool(Tool::Ghost), Tool::Ghost, position, context)
            }
            PointerButton::Left => {
                self.press_target(hit_test.find_target(), hit_test.get_active_tool(), position, context)
            }
        };
        self.drag = Some((button, drag));
        intent
    }

    fn press_target(
        &mut self,
        target: HitTarget,
        tool: Tool,
        position: Point,
        context: BoardContext,
    ) -> (Drag, Option<Intent>) {
        let start_drag = |kind, from| (Drag::MoveItem { kind, from, grab_point: position, to: None }, None);
        let intent = match (target, tool) {
            (HitTarget::Nothing, _) => return (Drag::Consumed, None),
            (HitTarget::Anchor(Some(anchor)), _) => {
                self.toggle_anchor(anchor);
                return (Drag::Consumed, None);
            }
            (HitTarget::Ghost(from), _) => return start_drag(DragKind::Ghost, from),
            (HitTarget::ColouredGhost(ghost), _) => return start_drag(DragKind::ColouredGhost(ghost.colour), ghost.at),
            (HitTarget::Stone(stone), Tool::Play | Tool::Stone(_)) if context.state.phase == GamePhase::Free => {
                return start_drag(DragKind::Stone(stone.colour), stone.at);
            }
            (HitTarget::NewColouredGhost(ghost), _) => Intent::ColouredGhosts(ColouredGhostEdit::Add(ghost)),
            (HitTarget::Stone(stone), Tool::Query(query)) => Intent::StartQuery(query, stone),
            (HitTarget::Stone(Stone { at: position, .. }) | HitTarget::EmptyPoint(position), Tool::Dead) => {
                let is_dead = !context.get_dead_stones().contains(&position);
                return (Drag::Marking { is_dead }, mark_stones_along(position, position, is_dead, context));
            }
            (HitTarget::Anchor(None), _) => {
                Intent::Reject(ActionError::NoAnchor(self.placement, self.count_missing_anchors()))
            }
            (HitTarget::NewStone(stone), _) => Intent::Play(stone),
            (HitTarget::NewGhost(ghost), _) => Intent::Ghosts(GhostEdit::Add(vec![ghost])),
            (HitTarget::PlacementFailed(error), _) => Intent::Reject(ActionError::Placement(error)),
            (HitTarget::Stone(Stone { at: position, .. }) | HitTarget::EmptyPoint(position), Tool::Mark(mark)) => {
                Intent::Mark(position, mark)
            }
            (HitTarget::EmptyPoint(fill_position) | HitTarget::Stone(Stone { at: fill_position, .. }), Tool::Fill) => {
                self.tool = Tool::Play;
                Intent::Fill(fill_position)
            }
            (HitTarget::EmptyPoint(_), _) => Intent::Reject(CommandError::NoStone.into()),
            (HitTarget::Stone(stone), Tool::Remove) => Intent::Edit(BoardEdit::RemoveGroup(stone.at)),
            (HitTarget::Stone(stone), Tool::RemoveStone) => Intent::Edit(BoardEdit::RemoveStone(stone.at)),
            (HitTarget::Stone(stone), _) => Intent::Inspect(stone),
        };
        (Drag::Consumed, Some(intent))
    }
}
