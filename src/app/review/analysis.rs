//! Reduces the bot's analysis report to a few candidate moves and summary figures.

use super::format_move_name;
use crate::app::presenter::format_letter_label;
use crate::bot::{AnalysisReport, BoardMap, Variation, orient_value};
use crate::plane::Point;
use crate::record::{GameSettings, NodeId, PositionEvaluation, Record, is_same_move};
use crate::rules::{Colour, Move};
use crate::scene::paint::{Rgba, palette};
use crate::scene::{Heatmap, MoveGrade};
use crate::session::ScoreUnit;

const MAX_CANDIDATE_COUNT: usize = 4;
/// The minimum distance between candidates, in stone diameters. Closer moves are redundant, and their markers overlap.
const MIN_CANDIDATE_DISTANCE: f64 = 0.95;
/// A move is omitted as unreliable if the best move has more than this many times its visits.
const MAX_VISIT_RATIO: u32 = 40;
/// The maximum number of heatmap cells along a side of the board.
const MAX_HEATMAP_RESOLUTION: usize = 72;

/// The label of the candidate that was played in the game.
const PLAYED_LETTER: &str = "P";

/// The loss of a played move.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveLoss {
    pub grade: MoveGrade,
    /// The formatted loss, such as `−1.5`.
    pub text: String,
}

impl MoveLoss {
    /// Returns the loss of the move at `node`, or `None` if the positions around it are not evaluated.
    pub fn from_node(record: &Record, node: NodeId) -> Option<Self> {
        Some(Self::new(&record.settings, record.get_move_loss(node)?.into()))
    }

    fn new(settings: &GameSettings, loss: f64) -> Self {
        let grade = match loss / ScoreUnit::get_mistake_threshold(settings) {
            ..0.4 => MoveGrade::Good,
            ..1.0 => MoveGrade::Doubtful,
            _ => MoveGrade::Bad,
        };
        Self { grade, text: format_loss(ScoreUnit::from_rules(settings.rules), loss) }
    }
}

/// A move that is marked on the board, with its expected continuation.
#[derive(Clone, Debug, PartialEq)]
pub struct AnalysisCandidate {
    pub letter: String,
    /// The label, which must be short enough to fit on a stone.
    pub value: String,
    pub grade: MoveGrade,
    /// The moves of alternating colours, starting with the candidate itself. It is never empty.
    pub line: Vec<Move>,
}

impl AnalysisCandidate {
    pub fn is_played(&self) -> bool {
        self.letter == PLAYED_LETTER
    }

    pub fn get_position(&self) -> Option<Point> {
        if let Move::Place(position) = self.line[0] { Some(position) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct AnalysisStatus {
    /// The lead, such as `B+3.2`. It is empty until known, and in games that have no winning margin.
    pub lead: String,
    /// The leader's win probability, such as `Black 64%`.
    pub win_probability: String,
    pub black_win_probability: f32,
    /// The search effort so far, or the reason why no search is running.
    pub depth: String,
    pub is_running: bool,
    pub moves: Vec<CandidateRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CandidateRow {
    pub letter: String,
    pub move_name: String,
    pub value: String,
    pub colour: Rgba,
}

/// Returns the candidates of `report`, best first, each labelled with its loss for `mover` relative to the best. The move
/// at `next_node`, which follows in the displayed line, is always included.
pub fn select_candidates(
    report: &AnalysisReport,
    record: &Record,
    mover: Colour,
    next_node: Option<NodeId>,
) -> Vec<AnalysisCandidate> {
    let unit = ScoreUnit::from_rules(record.settings.rules);
    let Some(best) = report.moves.first() else { return Vec::new() };
    let get_lead = |variation: &Variation| orient_value(mover, unit.compute_lead(variation.lead, variation.win_rate));
    let create_candidate = |variation: &Variation| {
        // A less visited move may score higher through noise, so its loss is clamped to zero.
        let MoveLoss { grade, text } = MoveLoss::new(&record.settings, (get_lead(best) - get_lead(variation)).max(0.0));
        let (grade, value) =
            if variation.played == best.played { (MoveGrade::Best, "best".into()) } else { (grade, text) };
        let line = if variation.line.is_empty() { vec![variation.played] } else { variation.line.clone() };
        AnalysisCandidate { letter: String::new(), value, grade, line }
    };
    let played_candidate = next_node.and_then(|node| {
        let (_, played_move) = record[node].step().get_move().filter(|&(colour, _)| colour == mover)?;
        let variation = report.moves.iter().find(|variation| is_same_move(variation.played, played_move));
        let mut candidate = variation.map(create_candidate).unwrap_or_else(|| AnalysisCandidate {
            letter: String::new(),
            value: "…".into(),
            grade: MoveGrade::Doubtful,
            line: vec![played_move],
        });
        // The record's loss takes precedence, because the move's dot and the graph show that number.
        if let Some(loss) = MoveLoss::from_node(record, node).filter(|_| candidate.grade != MoveGrade::Best) {
            (candidate.grade, candidate.value) = (loss.grade, loss.text);
        }
        Some(AnalysisCandidate { letter: PLAYED_LETTER.into(), ..candidate })
    });
    let mut selected = vec![AnalysisCandidate { letter: format_letter_label(0), ..create_candidate(best) }];
    match played_candidate {
        Some(played_move) if played_move.grade == MoveGrade::Best => selected[0] = played_move,
        played_move => selected.extend(played_move),
    }
    for variation in report.moves[1..].iter().filter(|variation| variation.visits >= best.visits / MAX_VISIT_RATIO) {
        let is_close = |other: &AnalysisCandidate| match (variation.played, other.line[0]) {
            (Move::Place(position), Move::Place(other)) => position.is_within(MIN_CANDIDATE_DISTANCE, other),
            (played_move, other) => played_move == other,
        };
        if selected.len() < MAX_CANDIDATE_COUNT && !selected.iter().any(is_close) {
            // A played move that is not the best stays last.
            let index = selected.len() - usize::from(selected[1..].last().is_some_and(AnalysisCandidate::is_played));
            selected
                .insert(index, AnalysisCandidate { letter: format_letter_label(index), ..create_candidate(variation) });
        }
    }
    selected
}

/// Formats `loss` in `unit`, such as `−1.5`, `−12` or `−30%`, or as `0` if it rounds to zero.
pub fn format_loss(unit: ScoreUnit, loss: f64) -> String {
    let amount = match unit {
        ScoreUnit::Points if loss < 9.95 => format!("{loss:.1}"),
        ScoreUnit::Points | ScoreUnit::Discs => format!("{loss:.0}"),
        ScoreUnit::Chance => format!("{loss:.0}%"),
    };
    if amount.contains(|digit| ('1'..='9').contains(&digit)) { format!("−{amount}") } else { "0".into() }
}

impl AnalysisStatus {
    pub(super) fn without_report(status_text: &str, is_running: bool) -> Self {
        let (lead, win_probability) = Default::default();
        Self {
            lead,
            win_probability,
            black_win_probability: 0.5,
            depth: status_text.into(),
            is_running,
            moves: Vec::new(),
        }
    }

    /// The figures come from `evaluation`, which may be deeper than `report`.
    pub(super) fn from_report(
        report: &AnalysisReport,
        evaluation: PositionEvaluation,
        record: &Record,
        candidates: &[AnalysisCandidate],
        is_running: bool,
    ) -> Self {
        let unit = ScoreUnit::from_rules(record.settings.rules);
        let (leader, win_probability) = if evaluation.win_rate < 0.5 {
            (Colour::White, 1.0 - evaluation.win_rate)
        } else {
            (Colour::Black, evaluation.win_rate)
        };
        let build_row = |candidate: &AnalysisCandidate| CandidateRow {
            letter: candidate.letter.clone(),
            move_name: if candidate.is_played() {
                "played".into()
            } else {
                format_move_name(record, candidate.line[0])
            },
            value: candidate.value.clone(),
            colour: palette::get_grade_colour(candidate.grade),
        };
        let depth = match report.moves.iter().map(|variation| variation.visits as usize).sum() {
            // Some bots do not count visits.
            visit_count if visit_count <= report.moves.len() => if is_running { "Thinking" } else { "Done" }.into(),
            visit_count @ ..10_000 => format!("{visit_count} visits"),
            visit_count => format!("{}k visits", visit_count / 1000),
        };
        Self {
            lead: if unit == ScoreUnit::Chance { String::new() } else { unit.format_lead(evaluation.lead.into()) },
            win_probability: format!("{leader} {:.0}%", 100.0 * win_probability),
            black_win_probability: evaluation.win_rate,
            depth,
            is_running,
            moves: candidates.iter().map(build_row).collect(),
        }
    }
}

/// Samples `map` into a heatmap: at high resolution on the plane, and with one cell for each point on a grid.
pub fn build_heatmap(map: &BoardMap, board_size: usize, is_plane: bool) -> Heatmap {
    let cells_per_unit = if is_plane { (MAX_HEATMAP_RESOLUTION / board_size).max(1) } else { 1 };
    let cell_count = board_size * cells_per_unit;
    let get_cell_centre = |index: usize| (index as f64 + 0.5) / cells_per_unit as f64;
    let values = (0..cell_count * cell_count).map(|cell_index| {
        map.interpolate_at(Point::new(
            get_cell_centre(cell_index % cell_count),
            get_cell_centre(cell_index / cell_count),
        ))
    });
    Heatmap { samples_per_unit: cells_per_unit, values: values.collect() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::NodeStep;
    use crate::rules::Board;

    #[test]
    fn candidates_are_disjoint_graded_by_loss_and_include_the_played_move() {
        let variation = |(x, visit_count, lead): (f64, u32, f64)| {
            let played_move = Move::Place(Point::new(x, 4.5));
            Variation {
                played: played_move,
                visits: visit_count,
                win_rate: 0.4,
                lead: Some(lead),
                line: vec![played_move],
            }
        };
        let moves =
            [(1.0, 400, -3.0), (1.5, 300, -3.0), (3.0, 90, -3.5), (5.0, 50, -0.5), (6.0, 20, 9.0), (8.0, 2, 0.0)];
        let report = AnalysisReport {
            win_rate: 0.4,
            lead: Some(-3.0),
            moves: moves.map(variation).into(),
            ownership: None,
            policy: None,
        };
        let mut record = Record::new(GameSettings::default()).unwrap();
        let describe = |record: &Record, next_node| {
            let candidates = select_candidates(&report, record, Colour::White, next_node);
            let descriptions =
                candidates.iter().map(|shown| format!("{} {} {:?}", shown.letter, shown.value, shown.grade));
            descriptions.collect::<Vec<_>>().join(", ")
        };
        assert_eq!(describe(&record, None), "A best Best, B 0 Good, C −2.5 Doubtful, D −12 Bad");

        let [best, listed, unlisted] = [1.0, 5.0, 7.5].map(|x| {
            let board = Board::new_empty(record.settings.rules, record.settings.size);
            let effect = board.judge(Colour::White, Move::Place(Point::new(x, 4.5))).unwrap();
            record.add_node(Record::ROOT, NodeStep::Move(effect)).unwrap()
        });
        for (node, lead) in [(Record::ROOT, -3.0), (unlisted, 4.0)] {
            record.store_evaluation(node, PositionEvaluation { lead, win_rate: 0.5, visit_count: 9, best_move: None });
        }
        assert_eq!(describe(&record, Some(best)), "P best Best, B 0 Good, C −2.5 Doubtful, D −12 Bad");
        assert_eq!(describe(&record, Some(listed)), "A best Best, B 0 Good, C −12 Bad, P −2.5 Doubtful");
        assert_eq!(describe(&record, Some(unlisted)), "A best Best, B 0 Good, C −2.5 Doubtful, P −7.0 Bad");
    }
}
