//! Builds the board markers for analysis and review.

use super::PresenterInput;
use crate::app::board_state::BoardContext;
use crate::app::review::{AnalysisCandidate, MoveLoss, build_heatmap};
use crate::plane;
use crate::record::MistakeConsequence;
use crate::rules::{Colour, Move, Stone};
use crate::scene::{AnalysisOverlay, DynamicLayer, Marker, MarkerKind, StaticLayer};

/// The maximum number of moves displayed. A longer line is hard to read, and its later moves are unreliable.
const MAX_LINE_LENGTH: usize = 8;
/// The number of latest moves whose stones show their loss.
const LOSS_MARKER_COUNT: usize = 4;

pub fn add_static_markers(PresenterInput { hit_test, controls, .. }: PresenterInput, static_layer: &mut StaticLayer) {
    let context = hit_test.context;
    let reviewer = controls.reviewer;
    if let Some(report) = reviewer.get_report(context) {
        let to_heatmap = |map| build_heatmap(map, context.board_size, context.board.as_lineless().is_some());
        static_layer.analysis = AnalysisOverlay {
            ownership: report.ownership.as_ref().map(to_heatmap),
            policy: report.policy.as_ref().map(to_heatmap),
        };
    }
    if reviewer.shows_losses(context) {
        static_layer.markers.extend(build_loss_markers(context));
    }
    if let Some(Move::Place(position)) = reviewer.get_replaced_move(context) {
        static_layer.markers.push(Marker::new(
            position,
            MarkerKind::Proposed { colour: context.state.to_move, number: None },
            None,
        ));
        static_layer.markers.push(Marker::new(position, MarkerKind::Mistake, Some(context.state.to_move)));
    }
    let Some((mover, annotation)) = reviewer.get_cursor_annotation(context) else { return };
    if let Some(explanation) = annotation.explanation {
        let is_own_group = matches!(
            explanation.consequence,
            MistakeConsequence::LeftDead | MistakeConsequence::LeftInAtari | MistakeConsequence::AllowedCut
        );
        let colour = if is_own_group { mover } else { mover.opponent() };
        static_layer.markers.extend(Marker::from_positions(
            &context.board.find_group(explanation.position),
            MarkerKind::Highlighted,
            Some(colour),
        ));
    }
    if let Some((_, Move::Place(position))) = context.record[context.cursor.get_node()].step().get_move() {
        static_layer.markers.retain(|marker| {
            marker.position != position || !matches!(marker.kind, MarkerKind::LastMove | MarkerKind::Loss(_))
        });
        static_layer.markers.push(Marker::new(position, MarkerKind::Mistake, Some(mover)));
    }
}

/// Returns a marker for each of the latest moves that has a known loss, and whose stone is still on the board.
fn build_loss_markers(context: BoardContext) -> Vec<Marker> {
    let ancestors = context.record.iter_ancestors(context.cursor.get_node());
    let moves = ancestors.filter_map(|node| Some((node, context.record[node].step().get_move()?)));
    let mut markers: Vec<Marker> = Vec::new();
    for (node, (_, played_move)) in moves.take(LOSS_MARKER_COUNT) {
        // In a ko, a later stone stands at the position of an earlier one.
        if let Move::Place(position) = played_move
            && let Some(stone) = context.board.get_stone_at(position).filter(|stone| stone.at == position)
            && markers.iter().all(|marker| marker.position != position)
            && let Some(loss) = MoveLoss::from_node(context.record, node)
        {
            markers.push(Marker::new(position, MarkerKind::Loss(loss.grade), Some(stone.colour)));
        }
    }
    markers
}

/// Adds the line of the hovered candidate or, if there is none, a marker for every candidate.
pub fn add_dynamic_markers(
    PresenterInput { hit_test, controls, .. }: PresenterInput,
    dynamic_layer: &mut DynamicLayer,
) {
    let candidates = &hit_test.context.marks.candidates;
    let hovered_candidate = controls
        .reviewer
        .hovered_candidate
        .and_then(|index| candidates.get(index))
        .or_else(|| hit_test.find_candidate());
    if let Some(candidate) = hovered_candidate {
        *dynamic_layer =
            DynamicLayer { markers: std::mem::take(&mut dynamic_layer.markers), ..DynamicLayer::default() };
        dynamic_layer.markers.retain(|marker| marker.kind == MarkerKind::KeyboardCursor);
        dynamic_layer.markers.extend(build_line_markers(hit_test.context, candidate));
        return;
    }
    let marker = |candidate: &AnalysisCandidate| {
        let AnalysisCandidate { letter, value, grade, .. } = candidate.clone();
        Some(Marker::new(candidate.get_position()?, MarkerKind::Candidate { letter, value, grade }, None))
    };
    // The played move may overlap the best one, which is therefore drawn last.
    dynamic_layer.markers.splice(..0, candidates.iter().rev().filter_map(marker));
}

/// Returns numbered markers for the line of `candidate`, up to the first stone that would overlap another.
fn build_line_markers(context: BoardContext, candidate: &AnalysisCandidate) -> Vec<Marker> {
    let movers = std::iter::successors(Some(context.state.to_move), |colour: &Colour| Some(colour.opponent()));
    let mut stones: Vec<(Stone, usize)> = Vec::new();
    for ((&played_move, colour), number) in candidate.line.iter().zip(movers).zip(1..=MAX_LINE_LENGTH) {
        let Move::Place(position) = played_move else { continue };
        if context.board.check_placement(position).is_err()
            || stones.iter().any(|(stone, _)| plane::is_overlapping(stone.at, position))
        {
            break;
        }
        stones.push((Stone::new(colour, position), number));
    }
    let marker = |(Stone { colour, at: position }, number)| {
        Marker::new(position, MarkerKind::Proposed { colour, number: Some(number) }, None)
    };
    stones.into_iter().map(marker).collect()
}
