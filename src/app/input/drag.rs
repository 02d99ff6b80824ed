//! The state of a drag, and the intents that it produces.

use std::borrow::Cow;

use super::Intent;
use crate::app::board_state::BoardContext;
use crate::game::{BoardEdit, ColouredGhostEdit, GhostEdit};
use crate::plane::Point;
use crate::rules::{Colour, Effect, Stone};

/// The distance between samples along a drag, in stone diameters, so that a fast drag skips no stone.
const SAMPLE_SPACING: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Drag {
    /// The press has been fully handled, so movement has no effect.
    Consumed,
    Pan {
        grab_point: Point,
    },
    /// Marks stones as dead or alive. The first stone pressed determines `is_dead`.
    Marking {
        is_dead: bool,
    },
    /// Moves a ghost or stone. `to` is `None` until the pointer exceeds the drag threshold, because it may be a click.
    MoveItem {
        kind: DragKind,
        from: Point,
        grab_point: Point,
        to: Option<Point>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DragKind {
    Ghost,
    ColouredGhost(Colour),
    /// A stone, which can only be dragged on the free board.
    Stone(Colour),
}

/// A ghost or stone that is being dragged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DraggedItem {
    pub kind: DragKind,
    pub from: Point,
    pub to: Point,
}

/// Returns the position that the item reaches when sliding towards `target` around stones and ghosts of its kind.
pub(super) fn slide_item(DraggedItem { kind, from, to }: DraggedItem, target: Point, context: BoardContext) -> Point {
    let mut board = Cow::Borrowed(context.board);
    let mut obstacles = match kind {
        DragKind::Ghost => context.marks.ghosts.clone(),
        _ => context.marks.coloured_ghosts.iter().map(|ghost| ghost.at).collect(),
    };
    obstacles.retain(|&obstacle| obstacle != from);
    if let DragKind::Stone(colour) = kind {
        board.to_mut().apply(&Effect::Setup { removed: vec![Stone::new(colour, from)], added: Vec::new() });
    }
    match board.as_lineless() {
        Some(plane) => plane.slide_ghost(to, target, &obstacles),
        None if board.check_placement(target).is_ok() && !obstacles.contains(&target) => target,
        None => to,
    }
}

/// Returns the intent of releasing `drag`. Without movement it is a click, which removes a ghost.
pub(super) fn finish_drag(drag: Drag) -> Option<Intent> {
    let Drag::MoveItem { kind, from, to, .. } = drag else { return None };
    Some(match (kind, to) {
        (DragKind::Ghost, None) => Intent::Ghosts(GhostEdit::Remove(from)),
        (DragKind::Ghost, Some(to)) => Intent::Ghosts(GhostEdit::Move { from, to }),
        (DragKind::ColouredGhost(_), None) => Intent::ColouredGhosts(ColouredGhostEdit::Remove(from)),
        (DragKind::ColouredGhost(_), Some(to)) => Intent::ColouredGhosts(ColouredGhostEdit::Move { from, to }),
        (DragKind::Stone(_), Some(to)) if to != from => Intent::Edit(BoardEdit::Move { from, to }),
        (DragKind::Stone(colour), _) => Intent::Inspect(Stone::new(colour, from)),
    })
}

pub(super) fn mark_stones_along(from: Point, to: Point, is_dead: bool, context: BoardContext) -> Option<Intent> {
    let (from, to) = (context.snap_to_surface(from), context.snap_to_surface(to));
    let step_count = (from.distance(to) / SAMPLE_SPACING).ceil().max(1.0);
    let crossed_stones = (0..=step_count as usize)
        .filter_map(|step| context.board.get_stone_at(from.lerp(to, step as f64 / step_count)));
    let mut groups: Vec<_> = crossed_stones.map(|stone| stone.at).collect();
    groups.retain(|centre| context.get_dead_stones().contains(centre) != is_dead);
    groups.dedup();
    (!groups.is_empty()).then_some(Intent::MarkDead { groups, is_dead })
}
