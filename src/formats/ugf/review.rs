//! Imports a UGF review's comments and its node tree, which repeats or replaces the game's moves.

use std::collections::HashMap;

use super::{CoordinateSystem, equals_ignore_case, iter_section, split_fields};
use crate::formats::builder::RecordBuilder;
use crate::formats::error::ReadError;
use crate::formats::limits::{FileLimit, ReadBudget};
use crate::formats::move_list::{ListedMove, NumberedLine, strip_prefix_ignore_case};
use crate::formats::warning::ImportWarning;
use crate::record::{NodeId, Record};
use crate::rules::{Colour, Move, Stone};

/// The main line or a variation, with the number of its parent node.
struct Branch<'a> {
    parent_number: Option<&'a str>,
    nodes: Vec<NumberedLine<'a>>,
}

pub fn add_review(
    text: &str,
    coordinates: CoordinateSystem,
    builder: &mut RecordBuilder,
    budget: &mut ReadBudget,
) -> Result<(), ReadError> {
    let mut node_ids: HashMap<&str, NodeId> = HashMap::new();
    for (index, branch) in parse_branches(text, builder, budget)?.into_iter().enumerate() {
        let Some(start) = branch.parent_number.map_or(Some(Record::ROOT), |number| node_ids.get(number).copied())
        else {
            continue;
        };
        builder.go_to(start);
        for line @ (_, source_text) in branch.nodes {
            match apply_node(line, coordinates, builder, budget) {
                Ok(()) => drop(node_ids.insert(split_fields::<2>(source_text)[1], builder.get_node())),
                Err(cause) if index == 0 || cause.is_limit_exceeded() => return Err(cause),
                Err(cause) => {
                    builder.add_warning(ImportWarning::VariationTruncated(cause));
                    break;
                }
            }
        }
    }
    // Without a node tree, comment numbers are 1-based indices into the main line.
    let main_line: Vec<_> = builder.record().iter_line_from(Record::ROOT).collect();
    let find_main_line_node = |number: &str| main_line.get(number.parse::<usize>().ok()?.checked_sub(1)?).copied();
    let mut node = None;
    for (line, comment_line) in iter_section(text, "ReviewComment") {
        match (strip_prefix_ignore_case(comment_line, ".Comment,").map(|rest| split_fields::<1>(rest)[0]), node) {
            (Some(number), _) => {
                node = if node_ids.is_empty() { find_main_line_node(number) } else { node_ids.get(number).copied() }
            }
            (None, Some(node)) => {
                let comment = &mut builder.notes_mut(node).comment;
                comment.extend([if comment.is_empty() { "" } else { "\n" }, comment_line]);
                FileLimit::Text.check_count(comment.len())?;
            }
            (None, None) => report_skipped_line(builder, (line, comment_line), budget)?,
        }
    }
    Ok(())
}

/// Splits the review's nodes into branches. A variation precedes the rest of its parent line, but must be added after
/// it.
fn parse_branches<'a>(
    text: &'a str,
    builder: &mut RecordBuilder,
    budget: &mut ReadBudget,
) -> Result<Vec<Branch<'a>>, FileLimit> {
    let mut branches = vec![Branch { parent_number: None, nodes: Vec::new() }];
    let mut branch_stack = Vec::new();
    let mut current = 0;
    for line @ (_, source_text) in iter_section(text, "ReviewNode") {
        budget.spend_values(1)?;
        match split_fields(source_text) {
            [word] if equals_ignore_case(word, "NODE") => branches[current].nodes.push(line),
            [word] if equals_ignore_case(word, "VARIATION") => {
                let parent_branch = &branches[current];
                let parent_number = parent_branch
                    .nodes
                    .last()
                    .map(|(_, node)| split_fields::<2>(node)[1])
                    .or(parent_branch.parent_number);
                branch_stack.push(std::mem::replace(&mut current, branches.len()));
                branches.push(Branch { parent_number, nodes: Vec::new() });
            }
            [word] if equals_ignore_case(word, "VARIATIONEND") => current = branch_stack.pop().unwrap_or(0),
            _ => report_skipped_line(builder, line, budget)?,
        }
    }
    Ok(branches)
}

fn apply_node(
    line: NumberedLine<'_>,
    coordinates: CoordinateSystem,
    builder: &mut RecordBuilder,
    budget: &mut ReadBudget,
) -> Result<(), ReadError> {
    let [_, _, colour, x, y] = split_fields(line.1);
    let colour = match colour {
        "0" => return Ok(()),
        "1" => Colour::Black,
        "2" => Colour::White,
        _ => {
            return ListedMove::from_line(line, None, None).apply_move(
                builder.get_state().move_count + 1,
                builder,
                budget,
            );
        }
    };
    let played_move = x.parse().ok().zip(y.parse().ok()).and_then(|(x, y)| coordinates.convert_numbers(x, y));
    let record = builder.record();
    let next = record[builder.get_node()].children().first().copied();
    let is_handicap = |point| {
        builder.get_state().move_count == 0
            && builder.get_board().get_stone_at(point) == Some(Stone::new(colour, point))
    };
    match (played_move, next) {
        (Some(Move::Place(point)), _) if is_handicap(point) => {}
        (Some(played_move), Some(next)) if record[next].step().get_move() == Some((colour, played_move)) => {
            builder.go_to(next)
        }
        _ => ListedMove::from_line(line, Some(colour), played_move).apply_move(
            builder.get_state().move_count + 1,
            builder,
            budget,
        )?,
    }
    Ok(())
}

fn report_skipped_line(
    builder: &mut RecordBuilder,
    (number, text): NumberedLine<'_>,
    budget: &mut ReadBudget,
) -> Result<(), FileLimit> {
    builder.add_warning(ImportWarning::from_skipped_text(number, text));
    budget.spend_node()
}
