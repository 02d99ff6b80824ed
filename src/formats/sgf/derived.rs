//! Standard SGF that is derived from a review or a count, so that other programs can show it. The private properties
//! hold the source, so the importer drops whatever was derived, unless another program has changed it.

use std::collections::HashSet;

use super::syntax::{PropertyValue, SgfTree};
use super::{header, private, values};
use crate::formats::limits::{FileLimit, ReadBudget};
use crate::plane::Point;
use crate::record::{GameNode, NodeId, Record, ResultReason};
use crate::rules::{Board, Colour, Move, Rules};

/// The node name (`N`) of the first move of a generated variation.
pub const BETTER_LINE_NAME: &str = "Better move";
/// The properties for Black's and White's territory.
pub const TERRITORY_PROPERTIES: [&str; 2] = ["TB", "TW"];
/// FF[4] allows only one of these move annotations in a node.
const MOVE_ANNOTATIONS: [&str; 4] = ["BM", "DO", "IT", "TE"];

/// A move, as its colour and the value of its SGF property.
pub type SgfMove = (Colour, String);

/// A property's name with its values.
pub type Property = (&'static str, Vec<String>);

/// Lists the properties that the node `id` implies: `V` for Black's lead, `BM` for a mistake, and `TB` and `TW` for a
/// count. `board` is read only if [`get_counted_dead_stones`] returns some, and must then be that of the node.
pub fn list_properties(
    record: &Record,
    id: NodeId,
    board: &Board,
    budget: &mut ReadBudget,
) -> Result<Vec<Property>, FileLimit> {
    let node = &record[id];
    let mut properties = Vec::new();
    if let Some(evaluation) = node.get_annotations().evaluation {
        properties.push(("V", vec![format!("{:.2}", evaluation.lead)]));
    }
    if node.get_annotations().mistake.is_some() && node.step().get_move().is_some() {
        properties.push(("BM", vec!["1".into()]));
    }
    if let Some(dead) = get_counted_dead_stones(record, node) {
        // A count visits every point, so the budget bounds the time that a file with many counts can take.
        budget.spend_values(record.settings.size.pow(2))?;
        properties.extend(list_territory(board, dead, record.settings.size));
    }
    Ok(properties)
}

/// Returns the dead stones if `node` ends a game of gridded Go with a count.
pub fn get_counted_dead_stones<'a>(record: &Record, node: &'a GameNode) -> Option<&'a [Point]> {
    match (record.settings.rules, &node.step().get_result()?.reason) {
        (Rules::Go(_), ResultReason::Score { dead, .. }) => Some(dead),
        _ => None,
    }
}

/// Lists each side's territory: the empty points and the points of dead stones that count for it.
fn list_territory(board: &Board, dead: &[Point], size: usize) -> Vec<Property> {
    let regions = board.as_go_queries().map(|reading| reading.compute_score(dead).regions).unwrap_or_default();
    let list_points = |owner: Colour| {
        // Each region is one square, whose outline starts at its bottom left corner.
        let corners = regions.iter().filter(|region| region.colour == owner).map(|region| region.outline[0]);
        let centres = corners.map(|corner| Point::new(corner.x + 0.5, corner.y + 0.5));
        let territory = centres.filter(|&point| board.get_stone_at(point).is_none_or(|stone| stone.colour != owner));
        territory.filter_map(|point| values::encode_point(point, size)).map(String::from_iter).collect::<Vec<_>>()
    };
    TERRITORY_PROPERTIES
        .into_iter()
        .zip(Colour::BOTH.map(list_points))
        .filter(|(_, points)| !points.is_empty())
        .collect()
}

/// Returns whether `node` has a retained property that excludes the derived property `name`.
pub fn is_overridden(node: &GameNode, name: &str) -> bool {
    let is_annotation = |name: &str| MOVE_ANNOTATIONS.contains(&name);
    node.get_annotations()
        .properties
        .iter()
        .any(|(retained_name, _)| retained_name == name || (is_annotation(name) && is_annotation(retained_name)))
}

/// Lists the better lines of the findings of the children of `parent`, except those whose first move is already a
/// variation. A line stops before a move that is off the lattice.
pub fn list_better_lines(record: &Record, parent: &GameNode) -> Vec<Vec<SgfMove>> {
    let children = || parent.children().iter().map(|&child| &record[child]);
    if children().all(|child| child.get_annotations().mistake.is_none()) {
        return Vec::new();
    }
    let encode_move = |(colour, played_move)| match played_move {
        Move::Place(point) => Some((colour, String::from_iter(values::encode_point(point, record.settings.size)?))),
        Move::Pass => Some((colour, String::new())),
    };
    let encode_better_line = |child: &GameNode| {
        let (mover, _) = child.step().get_move()?;
        let colours = [mover, mover.opponent()].into_iter().cycle();
        let moves = child.get_annotations().mistake.as_ref()?.better_line.iter().copied();
        Some(colours.zip(moves).map_while(encode_move).collect::<Vec<_>>())
    };
    let mut first_moves: HashSet<_> =
        children().filter_map(|child| encode_move(child.step().get_move()?)).map(|(_, value)| value).collect();
    let mut lines: Vec<_> = children().filter_map(encode_better_line).collect();
    lines.retain(|line| line.first().is_some_and(|(_, value)| first_moves.insert(value.clone())));
    lines
}

/// Returns whether the node at `index` starts a generated variation that nobody has extended, annotated or promoted.
pub fn is_unedited_better_line(tree: &SgfTree<'_>, index: usize) -> bool {
    let is_marker = |value: &PropertyValue<'_>| value.name == private::BETTER;
    let is_generated = |value: &PropertyValue<'_>| {
        header::is_move(value) || is_marker(value) || (value.name == "N" && value.raw == BETTER_LINE_NAME)
    };
    let is_unedited = |node: usize| {
        let values = tree.get_values(node);
        tree.nodes[node].child_count <= 1 && values.iter().any(is_marker) && values.iter().all(is_generated)
    };
    let is_later_child = tree.nodes[index].parent.is_some_and(|parent| parent + 1 != index);
    is_later_child && tree.iter_line_from(index).all(is_unedited)
}
