//! Holds the displayed game, the cursor in its record and the player's private marks. Every player command passes
//! through [`BoardState::submit_command`].

mod cache;
mod commands;
mod context;
mod cursor;
mod dead_stones;
mod follow_presenter;
mod ghosts;
mod hypothetical;
mod lesson;
mod marks;
mod move_effects;
mod move_line;
mod navigation;
mod queries;
mod scratch;
mod tactics_query;

use std::time::Instant;

pub use cache::{PointKey, PositionCache};
pub use context::BoardContext;
pub use cursor::Cursor;
use follow_presenter::PresentedPosition;
pub use follow_presenter::{PresentationEvent, PresentationFollower, publish_presentation};
pub use ghosts::{find_filling_ghosts, find_liberty_ghosts};
use hypothetical::HypotheticalPosition;
use marks::PrivateMarks;
pub use move_effects::MoveEffects;
pub use move_line::MoveLine;
pub use tactics_query::{ActiveQuery, QueryReport};

use super::Preferences;
use super::lessons::{Exercise, ExerciseAttempt};
use super::review::AnalysisCandidate;
use crate::game::{Annotation, Game, GameCommand, GamePhase};
use crate::net::PresentedBoard;
use crate::plane::Point;
use crate::record::NodeId;
use crate::rules::{Colour, Move, Surface};
use crate::session::{Job, Session};

pub struct BoardState {
    displayed_game: DisplayedGame,
    cursor: Cursor,
    marks: PrivateMarks,
    hypothetical: HypotheticalPosition,
    active_query: Option<ActiveQuery>,
    /// The last position of the ghost or stone that is being dragged.
    last_drag_position: Option<Point>,
    /// The job that searches for dead stones, for an estimate or for scoring.
    dead_stone_job: Option<Job<Vec<Point>>>,
    /// Whether the dead-stone search has been started at this position.
    has_searched_dead_stones: bool,
    /// The size and surface of the board at the cursor.
    board_shape: (usize, Surface),
    sent_stone: Option<Point>,
    now: Instant,
    events: Vec<BoardEvent>,
}

/// The game that is displayed. The session's game continues unmodified while a private game is displayed.
enum DisplayedGame {
    Live,
    /// A private game that starts at `base_node` of the session's game in `epoch`. `return_node` is the previous cursor
    /// node, or `None` if the cursor was at the head.
    Scratch {
        game: Game,
        base_move_count: usize,
        epoch: u64,
        base_node: NodeId,
        return_node: Option<NodeId>,
    },
    Lesson {
        game: Game,
        attempt: ExerciseAttempt,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum BoardEvent {
    /// A different position is displayed.
    PositionChanged,
    /// A different game is displayed.
    GameSwitched,
    BoardReplaced,
    StonePlaced,
    ForcedPass(Colour),
    GameEnded,
    LessonStarted(&'static Exercise),
    ExerciseSolved(&'static Exercise),
}

impl DisplayedGame {
    fn get_game<'a>(&'a self, session: &'a Session) -> &'a Game {
        match self {
            DisplayedGame::Live => session.game(),
            DisplayedGame::Scratch { game, .. } | DisplayedGame::Lesson { game, .. } => game,
        }
    }
}

fn get_board_shape(game: &Game) -> (usize, Surface) {
    (game.get_settings().size, game.get_settings().rules.get_description().surface)
}

impl BoardState {
    pub fn new(game: &Game, now: Instant) -> Self {
        let cursor = Cursor::new(game);
        let marks = PrivateMarks::default();
        Self {
            displayed_game: DisplayedGame::Live,
            cursor,
            marks,
            hypothetical: HypotheticalPosition::default(),
            active_query: None,
            last_drag_position: None,
            dead_stone_job: None,
            has_searched_dead_stones: false,
            board_shape: get_board_shape(game),
            sent_stone: None,
            now,
            events: Vec::new(),
        }
    }

    pub fn create_context<'a>(&'a self, session: &'a Session, preferences: &'a Preferences) -> BoardContext<'a> {
        BoardContext::new(self, self.displayed_game.get_game(session), session, preferences)
    }

    pub fn take_events(&mut self) -> Vec<BoardEvent> {
        std::mem::take(&mut self.events)
    }

    pub fn is_live(&self) -> bool {
        matches!(self.displayed_game, DisplayedGame::Live)
    }

    /// Returns the number of moves that precede the scratch line, or `None` if no scratch game is displayed.
    pub fn get_scratch_base_move_count(&self) -> Option<usize> {
        if let DisplayedGame::Scratch { base_move_count, .. } = self.displayed_game {
            Some(base_move_count)
        } else {
            None
        }
    }

    pub fn get_attempt(&self) -> Option<&ExerciseAttempt> {
        if let DisplayedGame::Lesson { attempt, .. } = &self.displayed_game { Some(attempt) } else { None }
    }

    /// Returns whether the displayed game is replicated on another computer.
    pub fn is_shared(&self, session: &Session) -> bool {
        self.is_live() && (session.seats.get_own_colour().is_some() || session.seats.is_spectating())
    }

    /// Returns whether a move starts a scratch game, as it does for a spectator or a presenter.
    pub fn is_play_private(&self, session: &Session) -> bool {
        self.is_live() && (session.seats.is_spectating() || session.is_presenting())
    }

    /// Returns the cursor's position relative to the session's game, or `None` in a lesson or an unrelated game.
    fn get_presented_position(&self, session: &Session) -> Option<PresentedPosition> {
        let record = self.displayed_game.get_game(session).record();
        let path = self.cursor.replay().path();
        match self.displayed_game {
            DisplayedGame::Live => Some((self.cursor.get_node(), None)),
            DisplayedGame::Scratch { epoch, .. } if epoch != session.game().epoch() => None,
            DisplayedGame::Scratch { base_node, .. } => {
                Some(match path.iter().position(|&(node, _)| node == base_node) {
                    Some(start) => (
                        base_node,
                        Some(
                            path[start + 1..].iter().filter_map(|&(node, _)| record[node].step().get_move()).collect(),
                        ),
                    ),
                    None => (self.cursor.get_node(), Some(Vec::new())),
                })
            }
            DisplayedGame::Lesson { .. } => None,
        }
    }

    /// Moves to the presenter's position in `demonstration`. An illegal move truncates the line.
    fn apply_presentation(&mut self, session: &mut Session, demonstration: &PresentedBoard) {
        let applied_move_count = match (self.get_presented_position(session), &demonstration.line) {
            (Some((node, Some(own_line))), Some(line)) if node == demonstration.node && line.starts_with(&own_line) => {
                Some(own_line.len())
            }
            _ => None,
        };
        if applied_move_count.is_none() {
            self.return_to_live_game(session);
            self.go_to_node(session, demonstration.node);
        }
        let Some(line) = &demonstration.line else { return };
        if applied_move_count.is_some() || self.start_scratch_line(session).is_ok() {
            for &(colour, played_move) in &line[applied_move_count.unwrap_or(0)..] {
                // A forced pass has already been played automatically.
                let is_already_played =
                    played_move == Move::Pass && self.displayed_game.get_game(session).is_after_forced_pass(colour);
                if !is_already_played
                    && self.submit_at_cursor(session, GameCommand::from_move(colour, played_move)).is_err()
                {
                    break;
                }
            }
            self.annotate_node(session, |node| Annotation::Marks(node, demonstration.marks.clone())).ok();
        }
    }

    /// Takes the position of the stone that a guest last sent to the host, if it was awaiting a response.
    pub fn take_sent_stone(&mut self) -> Option<Point> {
        self.sent_stone.take()
    }

    /// Resets the state after the session's game has been replaced.
    pub fn begin_game(&mut self, session: &Session) {
        self.marks = PrivateMarks::default();
        self.active_query = None;
        self.switch_game(session, DisplayedGame::Live);
        self.events.push(BoardEvent::BoardReplaced);
    }

    pub fn return_to_live_game(&mut self, session: &Session) {
        if !self.is_live()
            && let DisplayedGame::Scratch { epoch, return_node: Some(node), .. } =
                self.switch_game(session, DisplayedGame::Live)
            && epoch == session.game().epoch()
        {
            self.go_to_node(session, node);
        }
    }

    pub fn set_candidates(&mut self, candidates: Vec<AnalysisCandidate>) {
        self.marks.candidates = candidates;
    }

    pub fn set_hint(&mut self, hint: Option<Move>) {
        self.marks.hint = hint;
    }

    pub fn set_captures_visible(&mut self, is_visible: bool) {
        self.marks.shows_captures = is_visible;
    }

    /// Shows the move that captures the group at `position`, or no such move for `None`, in place of any other answer.
    pub fn set_inspected_atari(&mut self, position: Option<Point>) {
        self.marks.clear_position_marks();
        self.marks.inspected_atari = position;
        self.active_query = None;
    }

    /// Updates the private marks to match the position at the cursor.
    pub fn update_marks(&mut self, session: &Session, is_estimating: bool) {
        let record = self.displayed_game.get_game(session).record();
        let replay = self.cursor.replay();
        self.sent_stone = session.get_pending_stones().first().map(|stone| stone.at);
        self.marks.merge_ghosts(replay.board(), record.compute_ghosts(replay.get_node()), self.is_live());
        self.marks.normalise_estimate(replay.board(), is_estimating && replay.get_state().phase != GamePhase::Marking);
    }

    /// Displays `displayed_game` and returns the previously displayed game.
    fn switch_game(&mut self, session: &Session, displayed_game: DisplayedGame) -> DisplayedGame {
        let previous_game = std::mem::replace(&mut self.displayed_game, displayed_game);
        self.events.push(BoardEvent::GameSwitched);
        self.reset_cursor(session);
        previous_game
    }

    /// Recreates the cursor. Call this when the node IDs that the cursor holds are no longer valid.
    fn reset_cursor(&mut self, session: &Session) {
        let game = self.displayed_game.get_game(session);
        if std::mem::replace(&mut self.board_shape, get_board_shape(game)) != self.board_shape {
            self.events.push(BoardEvent::BoardReplaced);
        }
        self.cursor = Cursor::new(game);
        self.reset_position_state();
    }

    fn reset_position_state(&mut self) {
        self.marks.clear_position_marks();
        self.hypothetical = HypotheticalPosition::default();
        let has_play_ended = matches!(self.cursor.replay().get_state().phase, GamePhase::Marking | GamePhase::Over);
        self.active_query.take_if(|active_query| !active_query.is_pinned || has_play_ended);
        if let Some(active_query) = &mut self.active_query {
            active_query.restart();
            active_query.first_colour = self.cursor.replay().get_state().to_move;
        }
        self.dead_stone_job = None;
        self.has_searched_dead_stones = false;
        self.events.push(BoardEvent::PositionChanged);
    }
}
