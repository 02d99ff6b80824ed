//! The unit in which a game's graph, advice and mistakes are measured.

use std::time::Duration;

use crate::record::{GameResult, GameSettings, PositionEvaluation, ResultReason, format_lead};
use crate::rules::{Colour, GameKind, Rules};

/// The visits of gridded Go that give about the accuracy of one visit on the plane.
const GO_VISIT_FACTOR: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScoreUnit {
    Points,
    Discs,
    /// Black's win probability in percent, minus 50. It is used in games without a winning margin.
    Chance,
}

impl ScoreUnit {
    pub fn from_rules(rules: Rules) -> Self {
        match rules.to_game_kind() {
            GameKind::Lineless | GameKind::Go => ScoreUnit::Points,
            GameKind::Othello => ScoreUnit::Discs,
            GameKind::Gomoku | GameKind::Pente => ScoreUnit::Chance,
        }
    }

    /// Returns the smallest loss that counts as a mistake. Smaller losses are within the bot's evaluation error.
    pub fn get_mistake_threshold(settings: &GameSettings) -> f64 {
        match settings.rules.to_game_kind() {
            GameKind::Lineless => (0.45 * settings.size as f64).max(2.0),
            GameKind::Go => (0.6 * settings.size as f64).max(3.0),
            GameKind::Othello => 8.0,
            GameKind::Gomoku | GameKind::Pente => 25.0,
        }
    }

    /// Returns the effort for each position of a review's base pass: visits in Go, and nodes in the other games.
    pub fn get_base_visit_count(settings: &GameSettings) -> u32 {
        let visit_count = (32 * 9 / settings.size as u32).clamp(8, 32);
        match settings.rules.to_game_kind() {
            GameKind::Lineless => visit_count,
            GameKind::Go => GO_VISIT_FACTOR * visit_count,
            GameKind::Othello => 64_000,
            GameKind::Gomoku | GameKind::Pente => 4_000,
        }
    }

    /// Returns the nodes that take roughly `time` on an idle core, or `None` in Go, whose bots count their visits.
    pub(super) fn estimate_node_count(self, time: Duration) -> Option<u32> {
        let nodes_per_second = match self {
            ScoreUnit::Points => return None,
            ScoreUnit::Discs => 5e6,
            ScoreUnit::Chance => 3e5,
        };
        Some((time.as_secs_f64() * nodes_per_second) as u32)
    }

    /// Returns Black's lead in this unit, from the `points` and the win probability `chance` that a bot reports.
    pub fn compute_lead(self, points: Option<f64>, chance: f64) -> f64 {
        points.filter(|_| self != ScoreUnit::Chance).unwrap_or(100.0 * chance - 50.0)
    }

    /// Formats `black_lead` as `B+3.2`, `W+4` or `B 64%`.
    pub fn format_lead(self, black_lead: f64) -> String {
        match self {
            ScoreUnit::Points => format_lead((black_lead * 10.0).round() / 10.0),
            ScoreUnit::Discs => format_lead(black_lead.round()),
            ScoreUnit::Chance => {
                format!("{} {:.0}%", if black_lead < 0.0 { 'W' } else { 'B' }, (50.0 + black_lead.abs()).min(100.0))
            }
        }
    }

    /// Returns the evaluation that `result` implies, or `None` if it does not depend on the board, as in a resignation.
    pub(super) fn evaluate_result(self, result: &GameResult) -> Option<PositionEvaluation> {
        let sign = result.winner.map_or(0.0, |winner| if winner == Colour::Black { 1.0 } else { -1.0 });
        let lead = match &result.reason {
            ResultReason::Score { points, .. } => ((points.black - points.white) * 100.0).round() as f32 / 100.0,
            ResultReason::Discs { margin } => sign * *margin as f32,
            ResultReason::Row(_) | ResultReason::Pairs | ResultReason::FullBoard => sign * 50.0,
            ResultReason::Resignation | ResultReason::Timeout | ResultReason::Stopped { .. } => return None,
        };
        Some(PositionEvaluation { lead, win_rate: (sign + 1.0) / 2.0, visit_count: 0, best_move: None })
    }
}
