//! Builds the status: all the text that a side panel displays.

mod players;
mod prompt;

pub use players::{PlayerStatus, format_player_name};

use super::position_layer::is_scored;
use super::query_summary::format_line_progress;
use super::score::{ScoreColumn, build_score_columns};
use super::{PresenterInput, QuerySummary, format_count};
use crate::app::actions::PendingPrompt;
use crate::app::board_state::BoardContext;
use crate::app::input::Pointer;
use crate::app::{
    Action, Activity, AnalysisStatus, ConfirmationPrompt, LessonStatus, Notice, Overlay, ReviewStatus, event_text,
};
use crate::game::GamePhase;
use crate::net::PeerStatus;
use crate::record::{GameResult, ResultReason, format_lead};
use crate::rules::{Colour, PerColour};
use crate::session::OnlineStatus;

/// The content of the side panel. Its strings may contain unsanitised user text.
#[derive(Clone, Debug, PartialEq)]
pub struct AppStatus {
    pub title: String,
    /// The name of the file that Save writes.
    pub file_name: Option<String>,
    pub phase: GamePhase,
    pub to_move: Option<Colour>,
    /// Whether a scratch game or a lesson is displayed instead of the live game.
    pub is_private: bool,
    pub headline: String,
    /// The instruction for the player's next input.
    pub prompt: Option<String>,
    pub sides: PerColour<PlayerStatus>,
    /// The lead including komi, such as `B+3.2`.
    pub score: Option<String>,
    pub score_columns: Option<Vec<ScoreColumn>>,
    pub result_text: Option<ResultText>,
    pub question: Option<ConfirmationPrompt>,
    pub notices: Vec<Notice>,
    pub review: ReviewStatus,
    pub query_summary: Option<QuerySummary>,
    /// The progress through the line that Next and Previous step through, unless it is that of an unpinned query.
    pub line: Option<String>,
    /// The analysis status, if analysis is enabled.
    pub analysis: Option<AnalysisStatus>,
    pub lesson: Option<LessonStatus>,
    /// The adaptive-strength record ("Match my level"), if this game counts towards it.
    pub adaptive_strength: Option<String>,
    pub next_actions: Vec<Action>,
    /// The player's inferred activity.
    pub activity: Activity,
    /// Whether the autosave is failing.
    pub is_unsaved: bool,
    pub connection: Option<OnlineStatus>,
    /// Whether the other player is connected or has requested to join.
    pub has_peer: bool,
    /// Whether this computer is the host and no guest has joined yet.
    pub has_invite: bool,
    /// The spectators, if there are any. For a spectator, it says who can read their chat messages.
    pub spectators: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ResultText {
    pub result: String,
    pub detail: String,
}

/// The parts of a status that are expensive to format and depend on neither the pointer nor the clock.
#[derive(Clone)]
pub struct PositionText {
    title: String,
    points: Option<PerColour<f64>>,
    score: Option<String>,
    score_columns: Option<Vec<ScoreColumn>>,
    review: ReviewStatus,
}

pub struct StatusBuilder<'a> {
    input: PresenterInput<'a>,
    context: BoardContext<'a>,
    pointer: &'a Pointer,
}

impl<'a> StatusBuilder<'a> {
    pub fn new(input: PresenterInput<'a>) -> Self {
        Self { input, context: input.hit_test.context, pointer: input.hit_test.pointer }
    }

    pub fn build_position_text(&self) -> PositionText {
        let points = self.compute_points();
        PositionText {
            title: self.context.game.get_settings().format_title(),
            points,
            score: points.map(|points| format_lead(points.black - points.white)),
            score_columns: points.and_then(|_| self.build_score_columns()),
            review: ReviewStatus::new(self.context, self.input.controls.reviewer),
        }
    }

    pub fn build_status(
        &self,
        PositionText { title, points, score, score_columns, review }: PositionText,
    ) -> AppStatus {
        let PresenterInput { controls, confirmation, notifications, documents, .. } = self.input;
        let state = self.context.state;
        let result = self.context.cursor.replay().get_game_result(self.context.record);
        let file_name = documents.path().and_then(|path| path.file_name());
        AppStatus {
            title,
            file_name: file_name.map(|name| name.to_string_lossy().into()),
            phase: state.phase,
            to_move: matches!(state.phase, GamePhase::Playing | GamePhase::Free).then_some(state.to_move),
            is_private: !self.context.board_state.is_live(),
            headline: result.map_or_else(|| self.format_headline(), GameResult::to_string),
            prompt: self.get_prompt(),
            sides: PerColour::from_fn(|colour| self.build_player_status(colour, points.map(|points| points[colour]))),
            score,
            score_columns,
            result_text: result
                .map(|result| ResultText { result: result.to_string(), detail: self.format_result_detail(result) }),
            question: PendingPrompt::find_prompt(confirmation, self.context.session)
                .map(|pending| pending.build_prompt(self.context.session, documents)),
            notices: notifications.list_notices(),
            query_summary: QuerySummary::from_context(self.context),
            line: controls
                .find_line()
                .filter(|_| {
                    self.context.active_query.is_none_or(|query| query.is_pinned)
                        || self.context.find_query_line().is_none()
                })
                .as_ref()
                .map(format_line_progress),
            review,
            analysis: controls.reviewer.build_analysis_status(self.context),
            lesson: self
                .context
                .board_state
                .get_attempt()
                .map(|attempt| attempt.build_status(self.context.game, &controls.keymap.format_key(Action::Undo))),
            activity: self.infer_activity(),
            adaptive_strength: self.input.adaptive_strength.filter(|_| self.context.board_state.is_live()).map(
                |adaptive_strength| {
                    adaptive_strength.format_status(self.context.session.game().get_game_result().is_some())
                },
            ),
            next_actions: controls.suggest_actions(),
            is_unsaved: self.context.session.autosave.get_error().is_some(),
            connection: self.context.session.get_online_status(),
            has_peer: self.context.session.get_join_request().is_some() || self.is_connected(),
            has_invite: self
                .context
                .session
                .get_online_status()
                .is_some_and(|connection| connection.is_host && connection.peer_status == PeerStatus::Waiting),
            spectators: event_text::format_spectators(self.context.session),
        }
    }

    fn compute_points(&self) -> Option<PerColour<f64>> {
        let is_being_scored = is_scored(self.context.record, self.context.cursor.replay());
        if !(is_being_scored
            || self.context.marks.estimated_dead_stones.is_some()
            || self.context.shows_overlay(Overlay::Territory))
        {
            return None;
        }
        let mut points =
            self.context.cache.get_score(self.context.hypothetical_board, self.context.get_dead_stones())?.points;
        points.white += self.context.game.get_settings().compute_white_bonus();
        Some(points)
    }

    fn build_score_columns(&self) -> Option<Vec<ScoreColumn>> {
        let board = self.context.hypothetical_board;
        let dead_stones = self.context.get_dead_stones();
        let mut living_stone_counts = self.context.cache.count_stones(board);
        for stone in dead_stones.iter().filter_map(|&position| board.get_stone_at(position)) {
            living_stone_counts[stone.colour] = living_stone_counts[stone.colour].saturating_sub(1);
        }
        Some(build_score_columns(
            self.context.game.get_settings(),
            &*self.context.cache.get_score(board, dead_stones)?,
            living_stone_counts,
        ))
    }

    fn infer_activity(&self) -> Activity {
        match self.context.state.phase {
            _ if !self.context.board_state.is_live() => Activity::Play,
            _ if !self.context.is_at_head() || self.context.is_at_recorded_end() => Activity::Review,
            GamePhase::Free => Activity::SetUp,
            GamePhase::Marking => Activity::Play,
            _ if self.context.record.get_sgf_result().is_some() && self.context.is_in_variation() => Activity::Review,
            GamePhase::Playing => Activity::Play,
            GamePhase::Over => Activity::Review,
        }
    }

    fn is_connected(&self) -> bool {
        self.context
            .session
            .get_online_status()
            .is_some_and(|connection| connection.peer_status == PeerStatus::Connected)
    }

    fn format_headline(&self) -> String {
        let state = self.context.state;
        let settings = self.context.game.get_settings();
        let colour = state.to_move;
        match state.phase {
            GamePhase::Marking => "Mark the dead groups".into(),
            GamePhase::Free => "Editing the board".into(),
            _ if self.input.controls.reviewer.is_retrying() => format!("Second try: {colour} to play"),
            _ if self.context.board_state.get_scratch_base_move_count().is_some()
                && (self.context.session.is_presenting() || self.context.marks.presentation.is_some()) =>
            {
                format!("A variation: {colour} to play")
            }
            _ if self.context.board_state.get_scratch_base_move_count().is_some() => {
                format!("Trying a line: {colour} to play")
            }
            _ if !self.context.is_at_head() => format!("Reviewing: {colour} to play"),
            _ if self.context.is_at_recorded_end() => "End of the record".into(),
            _ if self.context.is_in_variation() => format!("A variation: {colour} to play"),
            _ if self.context.board_state.is_live()
                && self.context.session.seats.is_computer(colour)
                && self.context.session.bots.is_paused() =>
            {
                "Paused".into()
            }
            _ if self.context.board_state.is_live() && self.context.session.seats.is_computer(colour) => {
                format!("{colour} is thinking")
            }
            _ if settings.free_handicap && state.move_count < settings.handicap && colour == Colour::Black => {
                format!("Black places {}", format_count(settings.handicap - state.move_count, "handicap stone"))
            }
            _ if state.pass_count > 0 => format!("{} passed; {colour} to play", colour.opponent()),
            _ => format!("{colour} to play"),
        }
    }

    fn format_result_detail(&self, result: &GameResult) -> String {
        let loser =
            result.winner.map(|winner| format_player_name(self.context.record, winner.opponent())).unwrap_or_default();
        let format_tallies = || {
            Some(format!(
                "Black has {}, White {}. ",
                self.format_piece_count(Colour::Black)?,
                self.format_piece_count(Colour::White)?
            ))
        };
        let reason_text = match &result.reason {
            ResultReason::Score { points, .. } => {
                let komi = self.context.game.get_settings().compute_white_bonus();
                let round_points = |points: f64| (points * 100.0).round() / 100.0;
                format!(
                    "Black has {}; White has {}, and {komi} komi. ",
                    round_points(points.black),
                    round_points(points.white - komi)
                )
            }
            ResultReason::Resignation => {
                format!("{loser} resigned after {}. ", format_count(self.context.state.move_count, "move"))
            }
            ResultReason::Timeout => format!("{loser} ran out of time. "),
            _ => format_tallies().unwrap_or_default(),
        };
        reason_text + "Thank you for the game."
    }
}
