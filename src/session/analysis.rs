//! Provides bot evaluations to the user: advice, hints, live analysis and game review.

use std::time::Duration;

use super::bot_requests::BotRequestFactory;
use super::jobs::{Job, Jobs};
use super::live_analysis::{LiveAnalysis, PositionId};
use super::review::{AnalysisPosition, MoveComparison, Review};
use super::{Session, SessionError, SessionEvent};
use crate::bot::{self, AnalysisReport, BotLevel, BotRequest, RatedMove};
use crate::game::{Game, GamePhase};
use crate::record::{NodeId, PositionEvaluation};
use crate::rules::{Board, Move};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Adviser {
    #[default]
    None,
    ValidMoves,
    Greedy,
    Positional,
    Strongest,
}

impl Adviser {
    /// All advisers, indexed by their numbers 0 to 4.
    pub const ALL: [Adviser; 5] =
        [Adviser::None, Adviser::ValidMoves, Adviser::Greedy, Adviser::Positional, Adviser::Strongest];

    pub fn to_number(self) -> usize {
        self as usize
    }

    /// Returns the level of the bot that computes this advice, or `None` if no bot is needed.
    pub(super) fn get_level(self) -> Option<BotLevel> {
        BotLevel::from_number(self.to_number()).filter(|&level| level != BotLevel::Casual)
    }
}

pub(super) type RankingJob = Job<Vec<RatedMove>>;

#[derive(Default)]
pub struct Analysis {
    advice_job: Option<RankingJob>,
    advice: Option<Vec<RatedMove>>,
    pub(super) hint_job: Option<RankingJob>,
    pub(super) review: Option<Review>,
    pub(super) live_analysis: Option<LiveAnalysis>,
    pub(super) comparison_job: Option<Job<Option<MoveComparison>>>,
    pub(super) comparison: Option<MoveComparison>,
}

impl Analysis {
    /// Returns the recommended moves at the head, best first. The slice is empty while the adviser is searching.
    pub fn get_advice(&self) -> &[RatedMove] {
        self.advice.as_deref().unwrap_or_default()
    }

    pub fn is_finding_hint(&self) -> bool {
        self.hint_job.is_some()
    }

    pub fn cancel_hint(&mut self) {
        self.hint_job = None;
    }

    /// Returns the completed and the total work units of a running search for mistakes.
    pub fn get_review_progress(&self) -> Option<(usize, usize)> {
        self.review.as_ref().filter(|review| review.finds_mistakes()).map(Review::get_progress)
    }

    pub fn cancel_review(&mut self) {
        self.review = None;
    }

    pub fn get_analysed_position(&self) -> Option<PositionId> {
        self.live_analysis.as_ref().map(|live_analysis| live_analysis.position_id)
    }

    pub fn is_analysing(&self) -> bool {
        self.live_analysis.as_ref().is_some_and(LiveAnalysis::is_running)
    }

    /// Returns the latest report for `position_id`, if that position is being analysed.
    pub fn get_report(&self, position_id: PositionId) -> Option<&AnalysisReport> {
        self.live_analysis.as_ref().filter(|live_analysis| live_analysis.position_id == position_id)?.report.as_ref()
    }

    /// Returns the evaluation in the latest report for `position_id`.
    pub fn get_evaluation(&self, position_id: PositionId) -> Option<PositionEvaluation> {
        self.live_analysis.as_ref().filter(|live_analysis| live_analysis.position_id == position_id)?.evaluation
    }

    pub fn take_comparison(&mut self) -> Option<MoveComparison> {
        self.comparison.take()
    }

    pub(super) fn is_assisting(&self) -> bool {
        self.is_finding_hint() || self.is_analysing()
    }

    /// Cancels the advice and hint jobs. Call it after the position or the adviser changes.
    pub(super) fn restart(&mut self) {
        self.advice_job = None;
        self.advice = None;
        self.hint_job = None;
    }

    /// Polls the jobs and returns a finished hint. `adviser` is the level that advises at the head, if any.
    pub(super) fn poll_jobs(
        &mut self,
        game: &Game,
        adviser: Option<BotLevel>,
        bot_requests: &BotRequestFactory,
        jobs: &mut Jobs,
    ) -> Option<SessionEvent> {
        if let Some(moves) = Job::take_result(&mut self.advice_job) {
            self.advice = Some(moves.unwrap_or_default());
        }
        if let Some(level) = adviser.filter(|_| self.advice_job.is_none() && self.advice.is_none()) {
            self.advice_job =
                Some(start_ranking_job(bot_requests.create_advice_request(game.record(), game.head(), level), jobs));
        }
        if let Some(comparison) = Job::take_result(&mut self.comparison_job) {
            self.comparison = comparison.flatten();
        }
        Job::take_result(&mut self.hint_job).map(|moves| SessionEvent::Hint(moves.unwrap_or_default()))
    }

    /// Steps the review, and returns it once it has finished.
    fn step_review(&mut self, game: &mut Game, bot_requests: &BotRequestFactory, jobs: &mut Jobs) -> Option<Review> {
        self.review.take_if(|review| !review.is_for_game(game));
        self.review.as_mut()?.poll_review(game, bot_requests, jobs);
        self.review.take_if(|review| review.is_done())
    }
}

fn start_ranking_job((board, request): (Board, BotRequest), jobs: &mut Jobs) -> RankingJob {
    jobs.start_job(request.cancellation_token.clone(), move || bot::rank_moves(&board, &request))
}

impl Session {
    /// Starts a hint search. It emits [`SessionEvent::Hint`] unless it is cancelled or the game changes first.
    pub fn request_hint(&mut self, request: (Board, BotRequest)) {
        self.analysis.hint_job = Some(start_ranking_job(request, &mut self.jobs));
        self.declare_assistance();
    }

    pub fn check_can_review(&self) -> Result<(), SessionError> {
        if self.is_live_online() { Err(SessionError::LiveGame) } else { Ok(()) }
    }

    /// Starts reviewing the line from the root to `last_node`. Completion emits [`SessionEvent::Reviewed`].
    pub fn start_review(&mut self, last_node: NodeId) {
        self.analysis.review = Some(Review::for_mistakes(&self.game, last_node));
        self.step_analysis();
    }

    /// Starts evaluating the positions up to `last_node` that have no evaluation yet.
    pub fn fill_graph(&mut self, last_node: NodeId) {
        if self.check_can_review().is_ok() && self.analysis.get_review_progress().is_none() {
            self.analysis.review = Some(Review::for_graph(&self.game, last_node));
            self.step_analysis();
        }
    }

    /// Analyses `subject` until the next call. `None` stops the analysis.
    pub fn set_live_analysis(&mut self, subject: Option<(PositionId, AnalysisPosition)>) {
        let previous = self.analysis.live_analysis.take();
        self.analysis.live_analysis =
            subject.map(|(position_id, position)| LiveAnalysis::new(position_id, position, previous));
        self.step_analysis();
        self.declare_assistance();
    }

    /// Starts comparing `played_move` with `better`. [`Analysis::take_comparison`] returns the result.
    pub fn start_comparison(&mut self, mut position: AnalysisPosition, played_move: Move, better: Move) {
        self.analysis.comparison = None;
        self.analysis.comparison_job = Some(
            self.jobs.start_job(position.reset_cancel_token(), move || position.compare_moves(played_move, better)),
        );
    }

    pub(super) fn step_analysis(&mut self) {
        if let Err(error) = self.check_can_review()
            && self.analysis.review.take().is_some_and(|review| review.finds_mistakes())
        {
            self.report_error(error);
        }
        let state = self.game.get_state();
        let is_advice_enabled = state.phase == GamePhase::Playing
            && self.seats.is_human(state.to_move)
            && self.get_allowed_assistance().advice;
        let adviser = self.seats.get_adviser(state.to_move).get_level().filter(|_| is_advice_enabled);
        self.events.extend(self.analysis.poll_jobs(&self.game, adviser, &self.bot_requests, &mut self.jobs));
        let can_review = self.check_can_review().is_ok();
        if let Some(live_analysis) = &mut self.analysis.live_analysis
            && live_analysis.poll_analysis(&mut self.jobs)
            && can_review
        {
            live_analysis.store_evaluations(&mut self.game);
        }
        let finished_review = self.analysis.step_review(&mut self.game, &self.bot_requests, &mut self.jobs);
        // Saving after each position would cost more than evaluating it. Any other save includes the edits too.
        if let Some(review) = finished_review {
            if review.has_changed_record() {
                self.schedule_save(Duration::ZERO);
            }
            self.events.extend(review.finds_mistakes().then(|| SessionEvent::Reviewed(review.get_last_node())));
        }
    }
}
