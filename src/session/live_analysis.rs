//! Analyses one position in iterations of increasing length while it is displayed.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::jobs::{Job, Jobs, lock_ignoring_poison};
use super::review::{AnalysisPosition, convert_report};
use crate::bot::{AnalysisReport, BotPlayer};
use crate::game::{Game, GamePhase, LocalEdit, Replay};
use crate::record::{NodeId, PositionEvaluation, is_same_move};

/// The search time of the first iteration. It doubles with each iteration, up to a limit.
const FIRST_ITERATION_TIME: Duration = Duration::from_millis(100);
/// The Lineless bot reuses its tree, so its iterations can be short. The other bots restart in each iteration.
const MAX_PLANE_ITERATION_TIME: Duration = Duration::from_millis(800);
/// The total search time per position, which prevents an idle window from using the CPU indefinitely.
const MAX_ANALYSIS_TIME: Duration = Duration::from_secs(60);

/// Identifies a position uniquely across games.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PositionId {
    epoch: u64,
    node: NodeId,
    komi: f64,
}

impl PositionId {
    pub fn new(game: &Game, node: NodeId) -> Self {
        Self { epoch: game.epoch(), node, komi: game.get_settings().komi }
    }
}

pub(super) struct LiveAnalysis {
    pub position_id: PositionId,
    position: AnalysisPosition,
    player: Arc<Mutex<BotPlayer>>,
    job: Option<Job<(AnalysisReport, u32)>>,
    pub report: Option<AnalysisReport>,
    /// The evaluation in `report`.
    pub evaluation: Option<PositionEvaluation>,
    next_iteration_time: Duration,
    total_time: Duration,
}

impl LiveAnalysis {
    /// Creates an analysis of `position` that reuses the bot of `previous`, including its search state.
    pub fn new(position_id: PositionId, position: AnalysisPosition, previous: Option<Self>) -> Self {
        Self {
            position_id,
            position,
            player: previous.map(|previous| previous.player).unwrap_or_default(),
            job: None,
            report: None,
            evaluation: None,
            next_iteration_time: FIRST_ITERATION_TIME,
            total_time: Duration::ZERO,
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// Stores the evaluations of the position and of its recorded continuations, if it belongs to `game`.
    pub fn store_evaluations(&self, game: &mut Game) {
        let node = self.position_id.node;
        let Some((report, evaluation)) = self.report.as_ref().zip(self.evaluation) else { return };
        if self.position_id != PositionId::new(game, node) {
            return;
        }
        // A free board is edited in place, which would leave a stored evaluation stale.
        let state = Replay::from_node(game.record(), node).get_state();
        if state.phase != GamePhase::Playing {
            return;
        }
        let mut edits = vec![LocalEdit::Evaluation(node, evaluation)];
        for &child in game.record()[node].children() {
            if let Some((mover, played_move)) = game.record()[child].step().get_move()
                && mover == state.to_move
                && let Some(variation) =
                    report.moves.iter().find(|variation| is_same_move(variation.played, played_move))
                && variation.line.len() > 1
            {
                let child_report = AnalysisReport {
                    win_rate: variation.win_rate,
                    lead: variation.lead,
                    moves: Vec::new(),
                    ownership: None,
                    policy: None,
                };
                let evaluation = convert_report(&child_report, self.position.unit, variation.visits);
                let best_move = variation.line.get(1).copied();
                edits.push(LocalEdit::Evaluation(child, PositionEvaluation { best_move, ..evaluation }));
            }
        }
        for edit in edits {
            // The game rejects invalid evaluations from a faulty bot, and they can safely be discarded.
            game.apply_local_edit(edit).ok();
        }
    }

    /// Collects the finished iteration and starts the next one. Returns whether there is a new report.
    pub fn poll_analysis(&mut self, jobs: &mut Jobs) -> bool {
        let mut has_new_report = false;
        match Job::take_result(&mut self.job) {
            Some(None) => self.total_time = MAX_ANALYSIS_TIME,
            Some(Some((report, visit_count))) => {
                self.evaluation = Some(convert_report(&report, self.position.unit, visit_count));
                self.report = Some(report);
                has_new_report = true;
            }
            None => {}
        }
        if self.job.is_none() && self.total_time + self.next_iteration_time <= MAX_ANALYSIS_TIME {
            let mut position = self.position.clone();
            let player = self.player.clone();
            let time = self.next_iteration_time;
            self.job = Some(jobs.start_job(position.reset_cancel_token(), move || {
                position.analyse(&mut lock_ignoring_poison(&player), time)
            }));
            self.total_time += time;
            self.next_iteration_time =
                (2 * time).min(if self.position.is_lineless() { MAX_PLANE_ITERATION_TIME } else { MAX_ANALYSIS_TIME });
        }
        has_new_report
    }
}
