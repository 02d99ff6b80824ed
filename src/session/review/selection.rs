//! Selects the moves that decided a game, from the evaluations in its record.

use std::ops::{Range, RangeInclusive};

use super::ScoreUnit;
use crate::bot::{orient_value, orient_win_rate};
use crate::record::{NodeId, PositionEvaluation, Record};
use crate::rules::Colour;

/// The maximum number of one player's moves in a span.
const MAX_SPAN_MOVE_COUNT: usize = 4;
/// The losses of the moves in a span of several, as multiples of the mistake threshold. A larger loss stands alone.
const SPAN_MOVE_LOSS_RANGE: Range<f64> = 0.25..2.0;
/// The minimum loss of a span of several moves, as a multiple of the mistake threshold.
const MIN_SPAN_LOSS: f64 = 1.5;

/// A game is decided if one side's win rate is at least this before and after a span.
const DECIDED_WIN_RATE: f32 = 0.95;
const DECIDED_THRESHOLD_FACTOR: f64 = 3.0;
/// A span loses an undecided game if it leaves a win rate below this, or costs [`LOSING_WIN_RATE_DROP`].
const LOST_WIN_RATE: f32 = 0.005;
const LOSING_WIN_RATE_DROP: f32 = 0.3;
const LOSING_THRESHOLD_FACTOR: f64 = 0.3;

/// The number of evaluations after a span that show how much of its loss persisted.
const PERSISTENCE_WINDOW_LENGTH: usize = 3;
/// The minimum fraction of a loss that counts, even if the opponent returned it immediately.
const MIN_PERSISTENT_FRACTION: f32 = 0.5;
/// The minimum weight of a loss, which applies if the result was already certain.
const MIN_UNCERTAINTY_WEIGHT: f32 = 0.05;

/// One move, or several consecutive moves of one player, over which that player's lead falls.
#[derive(Clone, Debug, PartialEq)]
pub struct LossSpan {
    /// The indices in the line, from the first move to the last. The opponent's replies lie between them.
    pub indices: RangeInclusive<usize>,
    /// The index of the move with the largest loss, which is the one that gets flagged.
    pub worst_index: usize,
    pub mover: Colour,
    /// The net loss, after subtracting what the opponent's replies lost.
    pub loss: f32,
    /// The loss, weighted by how much of it persisted and by how uncertain the result was.
    pub severity: f32,
    /// The loss as a multiple of the smallest loss that is flagged at this stage of the game.
    pub threshold_ratio: f64,
}

/// Returns the most severe span whose largest loss is the move at `index` of `line`, or `None` if that move has no loss.
pub fn find_loss_span(record: &Record, line: &[NodeId], index: usize) -> Option<LossSpan> {
    let (mover, _) = record[line[index]].step().get_move()?;
    let loss = record.get_move_loss(line[index]).filter(|&loss| loss > 0.0)?;
    let threshold = ScoreUnit::get_mistake_threshold(&record.settings);
    let can_join = |other_index: usize| {
        line.get(other_index).is_some_and(|&node| {
            record[node].step().get_move().is_some_and(|(colour, _)| colour == mover)
                && record.get_move_loss(node).is_some_and(|other_loss| {
                    // Of two equal losses, the earlier one is the worst.
                    let is_smaller = if other_index < index { other_loss < loss } else { other_loss <= loss };
                    is_smaller && SPAN_MOVE_LOSS_RANGE.contains(&(f64::from(other_loss) / threshold))
                })
        })
    };
    let get_evaluation = |index: usize| record[*line.get(index)?].get_annotations().evaluation;
    let create_span = |first_index: usize, last_index: usize| {
        let before = get_evaluation(first_index.checked_sub(1)?)?;
        let after = get_evaluation(last_index)?;
        let (loss, min_loss) = if first_index == last_index {
            (loss, threshold * compute_threshold_factor(mover, before, after))
        } else {
            let factor = compute_threshold_factor(mover, before, after).max(1.0);
            (orient_value(mover, before.lead - after.lead), threshold * MIN_SPAN_LOSS * factor)
        };
        let later_leads: Vec<_> = (last_index..last_index + PERSISTENCE_WINDOW_LENGTH)
            .filter_map(|index| Some(get_evaluation(index)?.lead))
            .collect();
        let later_lead = later_leads.iter().sum::<f32>() / later_leads.len() as f32;
        let persistent_loss =
            orient_value(mover, before.lead - later_lead).min(loss).max(MIN_PERSISTENT_FRACTION * loss);
        Some(LossSpan {
            indices: first_index..=last_index,
            worst_index: index,
            mover,
            loss,
            severity: persistent_loss * compute_uncertainty(before, after),
            threshold_ratio: f64::from(loss) / min_loss,
        })
    };
    let mut worst_span = create_span(index, index)?;
    if !can_join(index) {
        return Some(worst_span);
    }
    let offsets = || (1..MAX_SPAN_MOVE_COUNT).map(|move_count| 2 * move_count);
    let earlier_count = offsets().take_while(|&offset| index.checked_sub(offset).is_some_and(can_join)).count();
    let later_count = offsets().take_while(|&offset| can_join(index + offset)).count();
    for before_count in 0..=earlier_count {
        for after_count in 0..=later_count.min(MAX_SPAN_MOVE_COUNT - 1 - before_count) {
            if let Some(span) = create_span(index - 2 * before_count, index + 2 * after_count)
                && span.threshold_ratio >= 1.0
                && (span.severity > worst_span.severity || worst_span.threshold_ratio < 1.0)
            {
                worst_span = span;
            }
        }
    }
    Some(worst_span)
}

/// Returns each side's `max_count` most severe disjoint spans among those that `is_eligible` accepts.
pub(super) fn select_spans(
    record: &Record,
    line: &[NodeId],
    max_count: usize,
    is_eligible: impl Fn(&LossSpan) -> bool,
) -> Vec<LossSpan> {
    let mut spans: Vec<_> =
        (1..line.len()).filter_map(|index| find_loss_span(record, line, index)).filter(is_eligible).collect();
    spans.sort_by(|a, b| b.severity.total_cmp(&a.severity));
    let mut selected: Vec<LossSpan> = Vec::new();
    for span in spans {
        let iter_same_side = || selected.iter().filter(|other| other.mover == span.mover);
        let is_overlapping = |other: &LossSpan| {
            other.indices.start() <= span.indices.end() && span.indices.start() <= other.indices.end()
        };
        if iter_same_side().count() < max_count && !iter_same_side().any(is_overlapping) {
            selected.push(span);
        }
    }
    selected
}

/// Returns the indices in `line` of the `max_count` largest losses, the largest first.
pub fn find_largest_losses(record: &Record, line: &[NodeId], max_count: usize) -> Vec<usize> {
    let mut losses: Vec<_> =
        line.iter().enumerate().filter_map(|(index, &node)| Some((index, record.compute_move_loss(node)?))).collect();
    losses.retain(|&(_, loss)| loss > 0.0);
    losses.sort_by(|a, b| b.1.total_cmp(&a.1));
    losses.into_iter().take(max_count).map(|(index, _)| index).collect()
}

/// Returns 4p(1 − p), where p is the win rate nearest to 50% between `before` and `after`.
fn compute_uncertainty(before: PositionEvaluation, after: PositionEvaluation) -> f32 {
    let win_rate = 0.5_f32.clamp(before.win_rate.min(after.win_rate), before.win_rate.max(after.win_rate));
    (4.0 * win_rate * (1.0 - win_rate)).max(MIN_UNCERTAINTY_WEIGHT)
}

fn compute_threshold_factor(mover: Colour, before: PositionEvaluation, after: PositionEvaluation) -> f64 {
    let [before, after] = [before, after].map(|evaluation| orient_win_rate(mover, evaluation.win_rate));
    if after >= DECIDED_WIN_RATE || before <= 1.0 - DECIDED_WIN_RATE {
        DECIDED_THRESHOLD_FACTOR
    } else if after < LOST_WIN_RATE || before - after >= LOSING_WIN_RATE_DROP {
        LOSING_THRESHOLD_FACTOR
    } else {
        1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{GameSettings, NodeStep};
    use crate::rules::Effect;

    /// Returns the spans that are flagged in a game of size 9 with Black's `leads`, starting before Black's first move.
    fn select_flagged_spans(leads: &[f32]) -> Vec<(RangeInclusive<usize>, usize)> {
        let mut record = Record::new(GameSettings::default()).unwrap();
        let mut line = vec![Record::ROOT];
        for index in 1..leads.len() {
            let step = NodeStep::Move(Effect::Pass(if index % 2 == 1 { Colour::Black } else { Colour::White }));
            line.push(record.add_node(line[index - 1], step).unwrap());
        }
        for (&node, &lead) in line.iter().zip(leads) {
            let win_rate = 1.0 / (1.0 + (-lead / 14.0).exp());
            record.annotations_mut(node).evaluation =
                Some(PositionEvaluation { lead, win_rate, visit_count: 1, best_move: None });
        }
        let spans = select_spans(&record, &line, 3, |span| span.threshold_ratio >= 1.0);
        spans.into_iter().map(|span| (span.indices, span.worst_index)).collect()
    }

    #[test]
    fn consecutive_small_losses_are_flagged_at_their_worst_move() {
        let leads = [0.0, -0.5, -0.5, -3.5, -3.5, -7.0, -7.0, -10.0, -10.0, -13.0, -13.0, -13.0];
        assert_eq!(select_flagged_spans(&leads), [(3..=9, 5)]);
    }

    #[test]
    fn small_losses_that_the_opponent_returns_are_not_flagged() {
        assert_eq!(select_flagged_spans(&[0.0, -3.0, 0.0, -3.0, 0.0, -3.0, 0.0, -3.0, 0.0]), []);
    }

    #[test]
    fn consecutive_large_losses_are_flagged_separately() {
        assert_eq!(select_flagged_spans(&[10.0, -2.0, -2.0, -12.0, -12.0]), [(1..=1, 1), (3..=3, 3)]);
    }

    #[test]
    fn deciding_loss_outranks_larger_losses_in_a_decided_game() {
        let leads = [0.0, -9.0, -9.0, -45.0, -45.0, -60.0, -60.0, -76.0, -76.0, -93.0, -93.0];
        assert_eq!(select_flagged_spans(&leads), [(3..=3, 3), (1..=1, 1), (5..=5, 5)]);
    }
}
