//! Game review: the variation tree, the evaluation graph, the mistakes and the annotations of a move.

mod analysis;
mod graph;
mod mistakes;
mod retry;
mod reviewer;
mod tree;
mod user_problems;

#[cfg(feature = "internals")]
pub use analysis::CandidateRow;
pub use analysis::{AnalysisCandidate, AnalysisStatus, MoveLoss, build_heatmap};
pub use graph::GraphPoint;
pub use mistakes::Mistake;
pub use reviewer::Reviewer;
pub use tree::{TreeLayout, TreeNode};
pub use user_problems::UserProblems;

use super::MarkTool;
use super::board_state::BoardContext;
use super::presenter::format_letter_label;
use crate::plane::Point;
use crate::record::{Mark, MarkSymbol, NodeId, NodeStep, Record, RefereeMode};
use crate::rules::{Move, notation};
pub use crate::session::ScoreUnit;

/// The review panel's data for the node at the cursor.
#[derive(Clone, Debug, PartialEq)]
pub struct ReviewStatus {
    pub node: NodeId,
    /// The cursor's index in its line, less than `line_length`.
    pub index: usize,
    pub line_length: usize,
    pub is_at_head: bool,
    /// The description of the move, such as `12. White D4`.
    pub move_text: String,
    /// Whether the moves show their losses.
    pub shows_losses: bool,
    /// The loss of this move, if it is known and shown.
    pub loss: Option<MoveLoss>,
    pub comment: String,
    /// The bot's assessment of this move, of a retry, or of the whole game.
    pub assessment: Option<String>,
    /// The completed and total work of a running review.
    pub progress: Option<(usize, usize)>,
    pub unit: ScoreUnit,
    /// The warning recorded at import for this move or for the result.
    pub import_warning: Option<String>,
}

impl ReviewStatus {
    pub(super) fn new(context: BoardContext, reviewer: &Reviewer) -> Self {
        let node = context.cursor.get_node();
        let annotations = context.record[context.cursor.get_node()].get_annotations();
        let shows_losses = reviewer.shows_losses(context);
        Self {
            node,
            index: context.cursor.get_index(),
            line_length: context.cursor.line().len(),
            is_at_head: context.is_at_head(),
            move_text: format_step(context),
            shows_losses,
            loss: MoveLoss::from_node(context.record, node).filter(|_| shows_losses),
            comment: annotations.comment.clone(),
            assessment: reviewer.format_assessment(context),
            progress: context.session.analysis.get_review_progress(),
            unit: ScoreUnit::from_rules(context.rules),
            import_warning: annotations.warning.clone(),
        }
    }
}

/// Returns the node's marks after a click at `position`. A mark of the same kind is removed, and one of another kind is
/// replaced.
pub fn toggle_mark(context: BoardContext, position: Point, tool: MarkTool) -> Vec<Mark> {
    let mut marks = context.record[context.cursor.get_node()].get_annotations().marks.clone();
    let removed_mark = marks.iter().position(|mark| mark.at.is_within(0.45, position)).map(|index| marks.remove(index));
    let labels = (0..).map(|index| MarkSymbol::Label(format_letter_label(index)));
    let symbol = match tool {
        MarkTool::Letter => labels.into_iter().find(|label| marks.iter().all(|mark| mark.symbol != *label)),
        MarkTool::Triangle => Some(MarkSymbol::Triangle),
        MarkTool::Square => Some(MarkSymbol::Square),
        MarkTool::Circle => Some(MarkSymbol::Circle),
        MarkTool::Cross => Some(MarkSymbol::Cross),
    };
    let is_new = |symbol: &MarkSymbol| {
        removed_mark
            .as_ref()
            .is_none_or(|removed_mark| std::mem::discriminant(&removed_mark.symbol) != std::mem::discriminant(symbol))
    };
    marks.extend(symbol.filter(is_new).map(|symbol| Mark { at: position, symbol }));
    marks
}

fn format_step(context: BoardContext) -> String {
    let record = context.record;
    let node = context.cursor.get_node();
    match (record[node].step(), record[node].step().get_move()) {
        (_, Some((colour, played_move))) => {
            format!("{}. {colour} {}", context.state.move_count, format_move_name(record, played_move))
        }
        _ if node == Record::ROOT => "Start".into(),
        (NodeStep::Setup { mode: Some(RefereeMode::Free), .. }, _) => "Editing begins".into(),
        (NodeStep::Setup { mode: Some(RefereeMode::Refereed), .. }, _) => "Play begins".into(),
        (NodeStep::Setup { .. }, _) => "The board is edited".into(),
        (NodeStep::Marking, _) => "Scoring begins".into(),
        (NodeStep::Resume, _) => "Play resumes".into(),
        (NodeStep::End(result), _) => result.to_string(),
        _ => "No move".into(),
    }
}

fn format_move_name(record: &Record, played_move: Move) -> String {
    notation::format_move_short(record.settings.rules.get_description().surface, record.settings.size, played_move)
}
