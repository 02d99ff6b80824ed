//! A read-only view of the board state: the position, the permitted actions and the applicable assistance.

use super::{ActiveQuery, BoardState, Cursor, HypotheticalPosition, PositionCache, PrivateMarks};
use crate::app::presenter::format_recorded_result;
use crate::app::{Overlay, Overlays, Preferences, Tool};
use crate::bot::RatedMove;
use crate::game::{CommandError, Game, GamePhase, PendingProposal, PlayState};
use crate::plane::Point;
use crate::record::Record;
use crate::rules::{Atari, Board, Colour, Effect, Move, PerColour, Rules, Stone};
use crate::session::{Adviser, Session, SessionError};

/// The distance beyond the board's edge, in stone diameters, within which the pointer still targets the board.
const POINTER_MARGIN: f64 = 0.35;

/// Borrows everything needed to query the displayed position. `board` and `state` are those at the cursor.
#[derive(Clone, Copy)]
pub struct BoardContext<'a> {
    pub board_state: &'a BoardState,
    pub session: &'a Session,
    pub preferences: &'a Preferences,
    pub game: &'a Game,
    pub record: &'a Record,
    pub cursor: &'a Cursor,
    pub hypothetical: &'a HypotheticalPosition,
    /// The board with the coloured ghosts and the query's line applied. The overlays describe this board.
    pub hypothetical_board: &'a Board,
    /// The cache of `hypothetical_board`.
    pub cache: &'a PositionCache,
    pub active_query: Option<&'a ActiveQuery>,
    pub marks: &'a PrivateMarks,
    pub board: &'a Board,
    pub state: PlayState,
    pub rules: Rules,
    pub board_size: usize,
}

impl<'a> BoardContext<'a> {
    pub(super) fn new(
        board_state: &'a BoardState,
        game: &'a Game,
        session: &'a Session,
        preferences: &'a Preferences,
    ) -> Self {
        let cursor = &board_state.cursor;
        let marks = &board_state.marks;
        let record = game.record();
        let board = cursor.replay().board();
        let state = cursor.replay().get_state();
        let hypothetical = &board_state.hypothetical;
        let active_query = board_state.active_query.as_ref();
        let (hypothetical_board, cache) =
            hypothetical.position.as_ref().map_or((board, cursor.cache()), |(board, cache)| (board, cache));
        let rules = record.settings.rules;
        let board_size = record.settings.size;
        Self {
            board_state,
            session,
            preferences,
            game,
            record,
            cursor,
            hypothetical,
            hypothetical_board,
            cache,
            active_query,
            marks,
            board,
            state,
            rules,
            board_size,
        }
    }

    pub fn is_at_head(&self) -> bool {
        self.cursor.get_node() == self.record.head()
    }

    /// Returns whether the next move would be played in a variation rather than in the main game.
    pub fn is_in_variation(&self) -> bool {
        self.board_state.is_live() && self.record.is_in_variation() && !self.is_shared()
    }

    /// Returns whether the cursor is at the last move of a game whose result is only stated in its metadata.
    pub fn is_at_recorded_end(&self) -> bool {
        let is_browsing = self.board_state.is_live() && !self.session.seats.has_computer() && !self.is_shared();
        let is_last = self.cursor.get_node() == self.record.get_played_tip()
            && self.record[self.cursor.get_node()].children().is_empty();
        is_browsing
            && is_last
            && self.state.phase == GamePhase::Playing
            && format_recorded_result(self.record).is_some()
    }

    pub fn is_board_empty(&self) -> bool {
        self.cursor.cache().count_stones(self.board) == PerColour { black: 0, white: 0 }
    }

    pub fn is_shared(&self) -> bool {
        self.board_state.is_shared(self.session)
    }

    /// Returns the presenter's colour, if the presenter is on another computer.
    pub fn get_remote_presenter(&self) -> Option<Colour> {
        self.session.get_presenter_colour().filter(|_| !self.session.is_presenting())
    }

    pub fn is_detached_from_presenter(&self) -> bool {
        self.get_remote_presenter().is_some() && self.marks.presentation.is_none()
    }

    /// Returns this guest's colour if their name is empty during the first four moves.
    pub fn find_unnamed_side(&self) -> Option<Colour> {
        let is_guest = self.session.get_online_status().is_some_and(|connection| !connection.is_host);
        let is_unnamed = |&own_colour: &Colour| {
            self.session.game().record().names[own_colour].is_empty() && !self.session.is_awaiting_host()
        };
        self.session
            .seats
            .get_own_colour()
            .filter(|own_colour| is_guest && self.session.game().get_state().move_count < 4 && is_unnamed(own_colour))
    }

    pub fn is_over_board(&self, position: Point) -> bool {
        let range = -POINTER_MARGIN..=self.board_size as f64 + POINTER_MARGIN;
        range.contains(&position.x) && range.contains(&position.y)
    }

    pub fn clamp_to_board(&self, position: Point) -> Point {
        Point::new(position.x.clamp(0.0, self.board_size as f64), position.y.clamp(0.0, self.board_size as f64))
    }

    /// Clamps `position` to the board and, on a grid, rounds it to the nearest point.
    pub fn snap_to_surface(&self, position: Point) -> Point {
        if self.board.as_lineless().is_some() {
            self.clamp_to_board(position)
        } else {
            position.snap_to_lattice(self.board_size)
        }
    }

    pub fn find_ghost_at(&self, position: Point) -> Option<Point> {
        let position = self.is_over_board(position).then(|| self.snap_to_surface(position))?;
        self.marks.ghosts.iter().copied().find(|ghost| ghost.is_within(0.5, position))
    }

    pub fn find_coloured_ghost_at(&self, position: Point) -> Option<Stone> {
        let position = self.is_over_board(position).then(|| self.snap_to_surface(position))?;
        self.marks.coloured_ghosts.iter().copied().find(|ghost| ghost.at.is_within(0.5, position))
    }

    /// Returns `pointer_position`, falling back to the first target stone of the active query.
    pub fn resolve_target_position(&self, pointer_position: Option<Point>) -> Option<Point> {
        pointer_position.or(self.active_query.map(|active_query| active_query.target_stones[0].at))
    }

    /// Returns whether hypothetical moves of a line are displayed on the board.
    pub fn is_showing_line(&self) -> bool {
        !self.hypothetical.edits.line.is_empty()
    }

    /// Returns the sample points of the displayed vital area.
    pub fn get_vital_points(&self) -> &'a [Point] {
        self.active_query.and_then(ActiveQuery::get_selected_run).map_or(&[], |run| &run.vital_area.samples)
    }

    /// Returns whether `tool` requires switching to the free board. A Go scratch game accepts either colour at any
    /// time.
    pub fn needs_free_board_for(&self, tool: Tool) -> bool {
        let is_scratch_go =
            self.board_state.get_scratch_base_move_count().is_some() && self.rules.get_description().is_go;
        tool.requires_free_board()
            && self.state.phase != GamePhase::Free
            && !(is_scratch_go && matches!(tool, Tool::Stone(_)))
    }

    pub fn get_dead_stones(&self) -> &'a [Point] {
        self.marks.estimated_dead_stones.as_deref().unwrap_or_else(|| self.cursor.replay().get_dead_stones(self.record))
    }

    pub fn get_ataris(&self) -> &'a [Atari] {
        self.cache.get_ataris(self.hypothetical_board)
    }

    pub fn find_atari_at(&self, centre: Point) -> Option<&'a Atari> {
        self.get_ataris().iter().find(|atari| atari.stones.contains(&centre))
    }

    /// Fails unless this player may move at the cursor.
    pub fn check_turn(&self) -> Result<(), SessionError> {
        let colour = self.state.to_move;
        let session = self.session;
        match self.state.phase {
            GamePhase::Over => Err(CommandError::Over.into()),
            GamePhase::Marking => Err(CommandError::Marking.into()),
            GamePhase::Playing
                if self.board_state.get_attempt().is_some_and(|lesson_attempt| lesson_attempt.is_automated(colour)) =>
            {
                Err(CommandError::Turn(colour).into())
            }
            GamePhase::Playing if self.board_state.is_play_private(session) => Ok(()),
            GamePhase::Playing if self.is_shared() && !session.get_pending_stones().is_empty() => {
                Err(CommandError::Turn(colour.opponent()).into())
            }
            GamePhase::Playing
                if self.board_state.is_live() && self.is_at_head() && !session.seats.is_human(colour) =>
            {
                Err(if session.seats.is_local(colour) {
                    SessionError::BotsTurn(colour)
                } else {
                    CommandError::Turn(colour).into()
                })
            }
            _ => Ok(()),
        }
    }

    /// Returns the effect of playing `stone` at the cursor, or why it is rejected. On the free board it is only added.
    pub fn validate_stone(&self, stone: Stone) -> Result<Effect, SessionError> {
        self.check_turn()?;
        let result = match self.state.phase {
            GamePhase::Free => {
                self.board.check_placement(stone.at).map(|()| Effect::Setup { removed: vec![], added: vec![stone] })
            }
            _ => self.board.judge(stone.colour, Move::Place(stone.at)),
        };
        Ok(result.map_err(CommandError::from)?)
    }

    pub fn check_pass(&self) -> Result<(), SessionError> {
        self.check_turn()?;
        if self.state.phase == GamePhase::Playing {
            self.board.judge(self.state.to_move, Move::Pass).map_err(CommandError::from)?;
        }
        Ok(())
    }

    /// Returns the colour that this player would resign for.
    pub fn get_own_side(&self) -> Colour {
        self.session
            .seats
            .get_own_colour()
            .or(self.session.seats.find_sole_human())
            .unwrap_or(self.game.get_state().to_move)
    }

    /// Returns the next colour for which this computer can accept the score. Two local humans accept in turn, and a
    /// human who watches two bots accepts for both.
    pub fn find_next_accepting_colour(&self) -> Option<Colour> {
        let session = self.session;
        let has_no_human_seat = !Colour::BOTH.iter().any(|&side| session.seats.is_human(side));
        let can_accept_for = |side| {
            !self.board_state.is_live()
                || session.seats.is_human(side)
                || (has_no_human_seat && session.seats.is_local(side))
        };
        Colour::BOTH.into_iter().find(|&side| can_accept_for(side) && !self.game.transient_state().accepted[side])
    }

    pub fn get_own_proposal(&self) -> Option<&'a PendingProposal> {
        self.session
            .game()
            .transient_state()
            .proposal
            .as_ref()
            .filter(|proposal| self.session.seats.is_local(proposal.proposer))
    }

    /// Returns whether tactical assistance is allowed. The host's restrictions do not apply to a lesson.
    pub fn allows_assistance(&self) -> bool {
        self.session.get_allowed_assistance().reading || self.board_state.get_attempt().is_some()
    }

    pub fn allows_advice(&self) -> bool {
        self.session.get_allowed_assistance().advice || self.board_state.get_attempt().is_some()
    }

    pub fn allows_overlay(&self, overlay: Overlay) -> bool {
        overlay.applies_to(self.rules) && (self.allows_assistance() || !overlay.is_assistance())
    }

    /// Returns the overlays of the displayed lesson or, outside a lesson, those of the preferences.
    pub fn get_overlays(&self) -> Overlays {
        self.board_state.get_attempt().map_or(self.preferences.overlays, |attempt| attempt.overlays)
    }

    /// Returns whether hovering over a group starts a life-and-death query. During a game against a bot, an unrequested
    /// verdict would give the game away, so only a click starts one.
    pub fn shows_verdict_on_hover(&self) -> bool {
        let is_playing_bot = self.board_state.is_live()
            && self.is_at_head()
            && self.state.phase == GamePhase::Playing
            && self.session.seats.has_computer()
            && self.session.seats.find_sole_human().is_some();
        self.shows_overlay(Overlay::LifeAndDeath)
            && !is_playing_bot
            && self.marks.line.is_none()
            && self.marks.inspected_atari.is_none()
    }

    pub fn shows_overlay(&self, overlay: Overlay) -> bool {
        self.allows_overlay(overlay)
            && (self.get_overlays().is_enabled(overlay)
                || (overlay == Overlay::BlockedArea && self.get_adviser() != Adviser::None))
    }

    /// Returns whether any local human has an adviser. Every adviser shows the legal moves.
    pub fn has_local_adviser(&self) -> bool {
        Colour::BOTH.iter().any(|&colour| {
            self.session.seats.is_human(colour) && self.session.seats.get_adviser(colour) != Adviser::None
        })
    }

    /// Returns the adviser that applies to the displayed position.
    pub fn get_adviser(&self) -> Adviser {
        let PlayState { phase, to_move, .. } = self.state;
        let is_human_turn = self.board_state.is_live()
            && self.is_at_head()
            && phase == GamePhase::Playing
            && self.session.seats.is_human(to_move);
        if is_human_turn && self.allows_advice() { self.session.seats.get_adviser(to_move) } else { Adviser::None }
    }

    /// Returns the adviser's moves, best first.
    pub fn get_advice(&self) -> &'a [RatedMove] {
        if self.get_adviser() == Adviser::None { &[] } else { self.session.analysis.get_advice() }
    }

    /// Iterates over the hint, followed by the adviser's moves.
    pub fn iter_advised_moves(&self) -> impl Iterator<Item = Move> {
        self.marks.hint.into_iter().chain(self.get_advice().iter().map(|rated_move| rated_move.played))
    }
}
