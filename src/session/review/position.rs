//! An owned position for worker threads, and the strongest bot's evaluation of it and of its moves.

use std::time::{Duration, Instant};

use super::ScoreUnit;
use crate::bot::{AnalysisReport, BoardMap, BotLevel, BotPlayer, BotRequest, CancellationToken, orient_value};
use crate::game::Replay;
use crate::record::{GameResult, PositionEvaluation, Record};
use crate::rules::{Board, Colour, Move};
use crate::session::bot_requests::BotRequestFactory;

/// The depth of one pass of a review. Its value is the visit count in sixteenths of the base pass's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchDepth {
    Preview = 1,
    Base = 16,
    Medium = 64,
    Deep = 256,
}

impl SearchDepth {
    pub fn get_next(self) -> Option<Self> {
        match self {
            Self::Preview => Some(Self::Base),
            Self::Base => Some(Self::Medium),
            Self::Medium => Some(Self::Deep),
            Self::Deep => None,
        }
    }

    pub fn compute_visit_count(self, base_visit_count: u32) -> u32 {
        base_visit_count.saturating_mul(self as u32).div_ceil(Self::Base as u32)
    }

    /// Returns the number of positions that one job searches.
    pub fn get_batch_length(self) -> usize {
        (Self::Medium as usize / self as usize).clamp(1, 16)
    }
}

#[derive(Clone)]
pub struct AnalysisPosition {
    pub(super) board: Board,
    request: BotRequest,
    pub(in crate::session) unit: ScoreUnit,
    base_visit_count: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EvaluatedLine {
    pub evaluation: PositionEvaluation,
    /// The principal variation.
    pub line: Vec<Move>,
    pub ownership: Option<BoardMap>,
}

/// The comparison of a played move with a better one.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveComparison {
    /// The mover's loss from the played move. It is negative if the played move is superior.
    pub loss: f64,
    /// The evaluation of the position after the played move.
    pub after: EvaluatedLine,
}

/// Returns the evaluation in `report`, which is the result of `visit_count` visits.
pub fn convert_report(report: &AnalysisReport, unit: ScoreUnit, visit_count: u32) -> PositionEvaluation {
    // Digits beyond the bot's accuracy would only enlarge the saved file.
    let round_to_scale = |value: f64, scale: f64| ((value * scale).round() / scale) as f32;
    PositionEvaluation {
        lead: round_to_scale(unit.compute_lead(report.lead, report.win_rate), 100.0),
        win_rate: round_to_scale(report.win_rate.clamp(0.0, 1.0), 1000.0),
        visit_count,
        best_move: report.moves.first().map(|best| best.played),
    }
}

impl AnalysisPosition {
    pub(in crate::session) fn new(record: &Record, replay: &Replay, bot_requests: &BotRequestFactory) -> Self {
        Self {
            board: replay.board().clone(),
            request: bot_requests.create_request(record, replay, BotLevel::Strongest, None),
            unit: ScoreUnit::from_rules(record.settings.rules),
            base_visit_count: bot_requests.get_review_visit_count(&record.settings),
        }
    }

    pub(in crate::session) fn is_lineless(&self) -> bool {
        self.board.as_lineless().is_some()
    }

    pub(super) fn get_mover(&self) -> Colour {
        self.request.colour
    }

    /// Installs and returns a new token, which cancels all searches of this position and of positions derived from it.
    pub(in crate::session) fn reset_cancel_token(&mut self) -> CancellationToken {
        self.request.cancellation_token = CancellationToken::default();
        self.request.cancellation_token.clone()
    }

    pub(super) fn with_cancellation(mut self, token: &CancellationToken) -> Self {
        self.request.cancellation_token = token.clone();
        self
    }

    /// Searches for about `time_limit`. Returns the report, and the effort behind it in the bot's own unit.
    pub(in crate::session) fn analyse(&self, player: &mut BotPlayer, time_limit: Duration) -> (AnalysisReport, u32) {
        let mut request = BotRequest { visit_limit: None, ..self.request.clone() };
        // The alpha-beta bots report no visits, so only a node limit makes their effort comparable with a review's.
        let node_count = self.unit.estimate_node_count(time_limit);
        match node_count {
            Some(node_count) => request.max_nodes = Some(node_count.into()),
            None => request.deadline = Some(Instant::now() + time_limit),
        }
        let report = player.analyse_position(&self.board, &request);
        let visit_count = node_count.unwrap_or_else(|| report.moves.iter().map(|variation| variation.visits).sum());
        (report, visit_count)
    }

    /// Searches on one thread without a deadline, so that the result does not depend on the machine's load.
    pub(super) fn evaluate(&self, depth: SearchDepth) -> EvaluatedLine {
        if let Some(terminal_state) = self.board.find_terminal_state()
            && let Some(evaluation) = self.unit.evaluate_result(&GameResult::from(terminal_state))
        {
            return EvaluatedLine { evaluation, line: Vec::new(), ownership: None };
        }
        if let Some(passed) = self.board.must_pass(self.get_mover()).then(|| self.play_move(Move::Pass)).flatten() {
            let mut result = passed.evaluate(depth);
            result.evaluation.best_move = Some(Move::Pass);
            result.line.insert(0, Move::Pass);
            return result;
        }
        let visit_count = depth.compute_visit_count(self.base_visit_count);
        let request = BotRequest {
            visit_limit: Some(visit_count),
            max_nodes: Some(visit_count.into()),
            thread_count: 1,
            ..self.request.clone()
        };
        let report = BotPlayer::default().analyse_position(&self.board, &request);
        EvaluatedLine {
            evaluation: convert_report(&report, self.unit, visit_count),
            line: report.moves.into_iter().next().map(|best| best.line).unwrap_or_default(),
            ownership: report.ownership,
        }
    }

    /// Compares the positions after `played` and `better`. The same side is to move in both, so the bot's bias
    /// towards the side to move cancels out.
    pub(in crate::session) fn compare_moves(&self, played_move: Move, better: Move) -> Option<MoveComparison> {
        let after = self.play_move(played_move)?.evaluate(SearchDepth::Deep);
        let lead = if played_move == better {
            after.evaluation.lead
        } else {
            self.play_move(better)?.evaluate(SearchDepth::Deep).evaluation.lead
        };
        Some(MoveComparison { loss: orient_value(self.get_mover(), lead - after.evaluation.lead).into(), after })
    }

    pub(super) fn play_move(&self, played_move: Move) -> Option<Self> {
        let mut next = self.clone();
        let colour = self.get_mover();
        next.board.apply(&self.board.force_move(colour, played_move).ok()?);
        next.request.colour = colour.opponent();
        next.request.last_move = Some(played_move);
        next.request.move_count += 1;
        Some(next)
    }

    pub(super) fn get_cancel_token(&self) -> &CancellationToken {
        &self.request.cancellation_token
    }
}
