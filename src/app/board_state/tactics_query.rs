//! The player's tactical query and its current result. Background jobs refine the result in rounds.

use std::time::Duration;

use crate::app::QueryKind;
use crate::bot::{self, BotLevel, BotRequest};
use crate::plane::Point;
use crate::rules::{Board, Colour, Move, Stone};
use crate::session::{Job, Session};
use crate::tactics::{self, CancellationToken, Certainty, GroupStatus, Query, QueryResult, SearchBudget, VitalArea};

/// The time limits of each round: one for the search, and one for finding the vital area afterwards.
const ROUND_TIME_LIMITS: [(Duration, Duration); 3] = [
    (Duration::from_millis(45), Duration::from_millis(400)),
    (Duration::from_secs(1), Duration::from_secs(1)),
    (Duration::from_secs(5), Duration::from_secs(2)),
];
/// The number of rounds for an unpinned query, which skips the longest round.
const HOVER_ROUND_COUNT: usize = 2;
/// The distance in stone diameters from the group or its vital area beyond which the pointer ends an unpinned query.
const MAX_HOVER_DISTANCE: f64 = 2.0;

pub struct ActiveQuery {
    pub query: QueryKind,
    /// A stone of the queried group and, for a connection query, a stone of the second group.
    pub target_stones: Vec<Stone>,
    /// Whether the query persists when the pointer leaves or the position changes.
    pub is_pinned: bool,
    /// The colour whose line and vital area are displayed.
    pub first_colour: Colour,
    /// The number of moves of that line that are displayed on the board.
    pub shown_move_count: usize,
    report: Option<QueryReport>,
    /// The number of jobs started. Each round has a search job and a vital-area job.
    started_job_count: usize,
    job: Option<Job<Option<QueryReport>>>,
    /// Whether the running job refers to an outdated position. `is_report_stale` says the same of the report.
    is_job_stale: bool,
    is_report_stale: bool,
}

#[derive(Clone, Debug)]
pub struct QueryReport {
    /// The group's status, for a life-and-death query only.
    pub status: Option<GroupStatus>,
    pub certainty: Certainty,
    /// Whether the group of a life-and-death query has an open route to the rest of the board.
    pub is_open_group: bool,
    /// Whether the result is an estimate that a later round may change. Such a result is never displayed.
    is_provisional: bool,
    /// The run in which the opponent moves first and, except for a ladder, the run in which the owner does.
    pub runs: Vec<QueryRun>,
}

#[derive(Clone, Debug)]
pub struct QueryRun {
    pub colour: Colour,
    query_spec: Query,
    pub result: QueryResult,
    pub vital_area: VitalArea,
}

impl QueryReport {
    fn run_query(
        board: &Board,
        query: QueryKind,
        target_stones: &[Stone],
        round: usize,
        create_budget: impl Fn(f64) -> SearchBudget,
    ) -> Option<Self> {
        let Stone { at: position, colour } = target_stones[0];
        let other_position = target_stones.last()?.at;
        let create_run = |colour, query_spec, result: QueryResult| {
            let vital_area = VitalArea { samples: Vec::from_iter(result.get_first_placement()), spacing: 0.0 };
            QueryRun { colour, query_spec, result, vital_area }
        };
        let run_search = |colour, query_spec, time_fraction| {
            Some(create_run(
                colour,
                query_spec,
                tactics::solve_query(board, query_spec, &create_budget(time_fraction))?,
            ))
        };
        let is_last_round = round + 1 == ROUND_TIME_LIMITS.len();
        let create_report = |status, certainty, runs| Self {
            status,
            certainty,
            is_open_group: query == QueryKind::Life && tactics::estimate_enclosed_capacity(board, position).is_none(),
            is_provisional: certainty == Certainty::Estimated && !is_last_round,
            runs,
        };
        let runs = match query {
            QueryKind::Life => {
                let search_budget = create_budget(1.0);
                // The bot improves only estimates, which are displayed only after the last round.
                let assessment = if is_last_round {
                    let request = BotRequest {
                        deadline: search_budget.deadline,
                        cancellation_token: search_budget.cancellation_token,
                        thread_count: 1,
                        ..BotRequest::new(colour, BotLevel::Strongest)
                    };
                    bot::assess_group(board, position, &request)
                } else {
                    tactics::assess_group(board, position, &search_budget)
                }?;
                let attack = create_run(colour.opponent(), Query::Attack(position), assessment.attack);
                let runs = vec![attack, create_run(colour, Query::Defend(position), assessment.defence)];
                return Some(create_report(Some(assessment.status), assessment.certainty, runs));
            }
            QueryKind::Ladder => vec![run_search(colour.opponent(), Query::Ladder(position), 1.0)?],
            QueryKind::Join => {
                vec![
                    run_search(colour.opponent(), Query::Cut(position, other_position), 0.5)?,
                    run_search(colour, Query::Connect(position, other_position), 0.5)?,
                ]
            }
        };
        Some(create_report(None, runs.iter().map(|run| run.result.certainty).min()?, runs))
    }

    fn with_vital_areas(mut self, board: &Board, create_budget: impl Fn(f64) -> SearchBudget) -> Self {
        if self.is_provisional {
            return self;
        }
        for run in self.runs.iter_mut().filter(|run| run.result.get_first_placement().is_some()) {
            let vital_area = tactics::find_vital_area(board, run.query_spec, &create_budget(0.5));
            if vital_area.samples.len() >= run.vital_area.samples.len() {
                run.vital_area = vital_area;
            }
        }
        self
    }

    /// Reuses the vital areas of `previous` while new ones are computed, unless the result has changed.
    fn reuse_vital_areas(&mut self, previous: QueryReport) {
        for (run, previous) in self.runs.iter_mut().zip(previous.runs) {
            let is_inside = |first_stone: Point| {
                previous
                    .vital_area
                    .samples
                    .iter()
                    .any(|vital_point| vital_point.is_within(previous.vital_area.spacing, first_stone))
            };
            if run.result.outcome == previous.result.outcome && run.result.get_first_placement().is_some_and(is_inside)
            {
                run.vital_area = previous.vital_area;
            }
        }
    }
}

impl ActiveQuery {
    pub fn new(query: QueryKind, target_stones: Vec<Stone>, is_pinned: bool, to_move: Colour) -> Self {
        Self {
            query,
            target_stones,
            is_pinned,
            first_colour: to_move,
            shown_move_count: 0,
            report: None,
            started_job_count: 0,
            job: None,
            is_job_stale: false,
            is_report_stale: false,
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some() && self.shown_move_count == 0
    }

    /// Returns the report to display, or `None` if it is missing or provisional.
    pub fn get_report(&self) -> Option<&QueryReport> {
        self.report.as_ref().filter(|report| !report.is_provisional)
    }

    /// Returns the latest report if it is only an estimate that a later round may change.
    pub fn get_provisional_report(&self) -> Option<&QueryReport> {
        self.report.as_ref().filter(|report| report.is_provisional)
    }

    /// Returns the displayed report's certainty, or `None` if the report is missing or stale.
    pub fn get_certainty(&self) -> Option<Certainty> {
        self.get_report().filter(|_| !self.is_report_stale).map(|report| report.certainty)
    }

    /// Returns whether a connection query still lacks its second group.
    pub fn is_incomplete(&self) -> bool {
        self.query == QueryKind::Join && self.target_stones.len() < 2
    }

    pub fn is_about_stone(&self, board: &Board, stone: Stone) -> bool {
        self.target_stones.iter().any(|target_stone| board.find_group(target_stone.at).contains(&stone.at))
    }

    /// Returns whether every target stone is on `board`.
    pub fn is_on_board(&self, board: &Board) -> bool {
        self.target_stones.iter().all(|&target_stone| board.get_stone_at(target_stone.at) == Some(target_stone))
    }

    /// Iterates over the runs whose line has at least one stone.
    pub fn iter_runs(&self) -> impl Iterator<Item = &QueryRun> {
        let runs = self.get_report().into_iter().filter(|_| !self.is_report_stale).flat_map(|report| &report.runs);
        runs.filter(|run| run.result.variation.iter().any(|&(_, played_move)| played_move != Move::Pass))
    }

    /// Returns the run of `first_colour`, falling back to the other colour's.
    pub fn get_selected_run(&self) -> Option<&QueryRun> {
        self.iter_runs().find(|run| run.colour == self.first_colour).or_else(|| self.iter_runs().next())
    }

    pub fn get_shown_line(&self) -> &[(Colour, Move)] {
        self.get_selected_run().map_or(&[], |run| &run.result.variation[..self.shown_move_count])
    }

    /// Returns whether a pointer at `position` is close enough to keep an unpinned query active.
    pub fn is_near_pointer(&self, board: &Board, position: Point) -> bool {
        let vital_points = self.get_selected_run().map_or(&[][..], |run| &run.vital_area.samples);
        let max_distance = if vital_points.is_empty() { 0.75 } else { MAX_HOVER_DISTANCE };
        board
            .find_group(self.target_stones[0].at)
            .iter()
            .chain(vital_points)
            .any(|point| point.is_within(max_distance, position))
    }

    pub fn step_line(&mut self, offset: isize) {
        let length = self.get_selected_run().map_or(0, |run| run.result.variation.len());
        self.shown_move_count = self.shown_move_count.saturating_add_signed(offset).min(length);
        self.is_pinned = true;
    }

    pub fn swap_first_colour(&mut self) {
        self.first_colour = self.get_selected_run().map_or(self.first_colour, |run| run.colour).opponent();
        self.shown_move_count = 0;
        self.is_pinned = true;
    }

    /// Discards the job and the report. Call this after the position changes.
    pub fn restart(&mut self) {
        *self = Self::new(self.query, std::mem::take(&mut self.target_stones), self.is_pinned, self.first_colour);
    }

    /// Moves a dragged target stone from `from` to `to` and marks the results stale. The first job is not cancelled,
    /// because a position that changes on every frame would otherwise never get a result.
    pub fn follow_drag(&mut self, from: Point, to: Point) {
        for target_stone in self.target_stones.iter_mut().filter(|target_stone| target_stone.at == from) {
            target_stone.at = to;
        }
        self.job.take_if(|_| self.started_job_count > 1);
        self.shown_move_count = 0;
        self.is_job_stale = true;
        self.is_report_stale = true;
    }

    /// Collects a finished job and starts the next. Does nothing while the player steps through the line.
    pub fn poll_job(&mut self, session: &mut Session, board: &Board) {
        if self.shown_move_count > 0 || self.is_incomplete() {
            return;
        }
        if let Some(mut report) = Job::take_result(&mut self.job).flatten().flatten() {
            if let Some(previous) =
                self.report.take().filter(|_| self.started_job_count > 1 && self.started_job_count % 2 == 1)
            {
                report.reuse_vital_areas(previous);
            }
            self.report = Some(report);
            self.is_report_stale = self.is_job_stale;
        }
        if self.job.is_none() {
            self.start_next_job(session, board);
        }
    }

    fn start_next_job(&mut self, session: &mut Session, board: &Board) {
        if std::mem::take(&mut self.is_job_stale) {
            self.started_job_count = 0;
        }
        let round = self.started_job_count / 2;
        let is_area_job = self.started_job_count % 2 == 1;
        let is_proved = self.started_job_count > 0
            && self.report.as_ref().is_none_or(|report| report.certainty == Certainty::Proved);
        if round >= if self.is_pinned { ROUND_TIME_LIMITS.len() } else { HOVER_ROUND_COUNT }
            || (is_proved && !is_area_job)
        {
            return;
        }
        let cancel = CancellationToken::default();
        let time_limit = if is_area_job { ROUND_TIME_LIMITS[round].1 } else { ROUND_TIME_LIMITS[round].0 };
        let board = board.clone();
        let query = self.query;
        let target_stones = self.target_stones.clone();
        let report = self.report.clone();
        self.started_job_count += 1;
        self.job = Some(session.start_job(cancel.clone(), move || {
            let create_budget = |time_fraction| {
                SearchBudget::from_timeout(time_limit.mul_f64(time_fraction)).with_cancellation(&cancel)
            };
            if is_area_job {
                Some(report?.with_vital_areas(&board, create_budget))
            } else {
                QueryReport::run_query(&board, query, &target_stones, round, create_budget)
            }
        }));
    }
}
