//! The status of each player: name, seat, adviser, piece count and clock.

use super::StatusBuilder;
use crate::app::event_text;
use crate::app::presenter::format_count;
use crate::game::GamePhase;
use crate::net::DeclaredAssistance;
use crate::record::Record;
use crate::rules::{Colour, GameKind};
use crate::session::Adviser;

/// A running clock with fewer seconds than this is highlighted.
const LOW_TIME_SECONDS: u64 = 10;
/// The maximum length of a displayed name. A file may contain a much longer one.
const MAX_NAME_CHARS: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct PlayerStatus {
    /// The player's name, or the colour if the name is empty.
    pub name: String,
    pub seat: String,
    /// Whether a human at this computer plays this colour.
    pub is_local_human: bool,
    pub adviser: Option<String>,
    /// The piece count, such as `3 prisoners`, `12 discs` or `2 pairs`.
    pub piece_count_text: Option<String>,
    /// The player's score, including komi.
    pub points: Option<f64>,
    pub clock: Option<String>,
    pub is_low_on_time: bool,
    pub is_thinking: bool,
    /// Whether the player has accepted the dead-stone marks.
    pub has_accepted: bool,
}

impl StatusBuilder<'_> {
    pub(super) fn build_player_status(&self, colour: Colour, points: Option<f64>) -> PlayerStatus {
        let session = self.context.board_state.is_live().then_some(&self.context.session);
        let clock =
            self.context.session.get_clock_display(colour).filter(|_| self.context.board_state.get_attempt().is_none());
        let adviser =
            session.map(|session| session.seats.get_adviser(colour)).filter(|&adviser| adviser != Adviser::None);
        PlayerStatus {
            name: format_player_name(self.context.record, colour),
            seat: self.format_seat(colour),
            is_local_human: self.context.session.seats.is_human(colour),
            adviser: adviser
                .map(event_text::get_adviser_title)
                .or_else(|| self.describe_peer_assistance(colour))
                .map(String::from),
            piece_count_text: self.format_piece_count(colour),
            points,
            clock: clock.map(|clock_display| clock_display.to_string()),
            is_low_on_time: clock.is_some_and(|clock_display| {
                clock_display.is_running && clock_display.remaining.as_secs() < LOW_TIME_SECONDS
            }),
            is_thinking: session
                .is_some_and(|session| session.bots.get_thinking_colour() == Some(colour) && !session.bots.is_paused()),
            has_accepted: self.context.is_at_head()
                && self.context.state.phase == GamePhase::Marking
                && self.context.game.transient_state().accepted[colour],
        }
    }

    fn format_seat(&self, colour: Colour) -> String {
        match self.context.board_state.get_attempt() {
            Some(attempt) if attempt.is_automated(colour) => "Teacher".into(),
            _ if !self.context.board_state.is_live()
                || self.context.session.seats.find_sole_human() == Some(colour) =>
            {
                "You".into()
            }
            _ if self.context.session.seats.is_local(colour) => {
                event_text::format_seat(self.context.session.seats.get_seat(colour), self.context.rules.to_game_kind())
            }
            _ if self.context.session.seats.is_spectating() => "Online".into(),
            // The prompt gives the reason, because it has more space.
            _ if !self.is_connected() => "Not here".into(),
            // The text is kept short to leave space for the peer's declared assistance.
            _ if self.describe_peer_assistance(colour).is_some() => "Online".into(),
            _ => self.context.session.get_online_status().map(|connection| connection.to_string()).unwrap_or_default(),
        }
    }

    pub(super) fn format_piece_count(&self, colour: Colour) -> Option<String> {
        let prisoner_count = self.context.board.prisoners()[colour] as usize;
        match self.context.rules.to_game_kind() {
            GameKind::Othello => Some(format_count(self.count_discs(colour), "disc")),
            GameKind::Pente => Some(format_count(prisoner_count / 2, "pair")),
            GameKind::Gomoku => None,
            GameKind::Lineless | GameKind::Go => Some(format_count(prisoner_count, "prisoner")),
        }
    }

    fn count_discs(&self, colour: Colour) -> usize {
        self.context.board.list_stones().iter().filter(|stone| stone.colour == colour).count()
    }

    fn describe_peer_assistance(&self, colour: Colour) -> Option<&'static str> {
        match self.context.session.get_participants().peer_assistance {
            _ if self.context.session.seats.get_own_colour() != Some(colour.opponent()) => None,
            DeclaredAssistance::None => None,
            DeclaredAssistance::Hints => Some("Has asked for hints"),
            DeclaredAssistance::Adviser => Some("Has an adviser"),
            DeclaredAssistance::Computer => Some("A computer plays"),
        }
    }
}

/// Returns the name of the player of `colour`, truncated to `MAX_NAME_CHARS`, or the colour if the name is empty.
pub fn format_player_name(record: &Record, colour: Colour) -> String {
    let name = &record.names[colour];
    if name.trim().is_empty() { colour.to_string() } else { name.chars().take(MAX_NAME_CHARS).collect() }
}
