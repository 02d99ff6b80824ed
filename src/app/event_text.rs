//! Formats session events and errors as text for all frontends.

use std::fmt;

use super::opponents::Opponent;
use super::share_text;
use crate::bot::{BotLevel, Strength};
use crate::game::{GamePhase, Proposal};
use crate::net::{ChatAuthor, ChatLine, MatchOptions, NetworkPath, PeerStatus, limits, sanitize_line};
use crate::record::GameSettings;
use crate::rules::{Colour, GameKind, notation};
use crate::session::{
    Adviser, ClockStopReason, FailureCause, OnlineStatus, ParseSeatError, Seat, SeatFailure, SessionError,
};
use crate::session::{Session, SessionEvent, SessionNotice, SessionWarning};

/// Returns the message for `event`, or `None` if the event is displayed only on the board.
pub fn format_event(event: &SessionEvent, session: &Session) -> Option<String> {
    Some(match event {
        SessionEvent::Game(_) | SessionEvent::Hint(_) | SessionEvent::Reviewed(_) => return None,
        SessionEvent::Rejected(error) => error.to_string(),
        SessionEvent::Chat(line) => format!("{}: {}", format_chat_author(line, session), line.text),
        SessionEvent::SeatFailed(failure) => format_seat_failure(failure, session),
        SessionEvent::Exported(path) => format!("Saved {}", path.display()),
        SessionEvent::Disconnected(error) => error.to_string(),
        SessionEvent::Notice(detail) => format_notice(detail, session),
        SessionEvent::Warning(detail) => format_warning(detail),
    })
}

pub fn describe_clock_pause(reason: ClockStopReason) -> &'static str {
    match reason {
        ClockStopReason::BotsPaused => "The clocks are stopped while the bots are paused",
        ClockStopReason::ConnectionDown => "The clocks are stopped until the other computer answers",
        ClockStopReason::PeerLeft => "The clocks are stopped until the next move",
    }
}

/// Returns `Person`, a bot's name and rank, or an engine's program name.
pub fn format_seat(seat: &Seat, game: GameKind) -> String {
    match seat {
        Seat::Human => "Person".into(),
        Seat::Random => "Random moves".into(),
        Seat::Bot(level) => Opponent::new(game, *level, Strength::FULL).format_title(game),
        Seat::Limited(strength) => Opponent::new(game, BotLevel::Strongest, *strength).format_title(game),
        Seat::Engine(command) => command.get_program_name().into(),
    }
}

pub fn get_adviser_title(adviser: Adviser) -> &'static str {
    ["No advice", "Valid moves", "Greedy choices", "Positional choices", "Best moves, with values"][adviser.to_number()]
}

fn format_notice(notice: &SessionNotice, session: &Session) -> String {
    match notice {
        SessionNotice::MoveLimitReached => "The game went on without end, so it is scored now.".into(),
        SessionNotice::Disputed => "The players disputed the dead stones, so the strongest bot marked them.".into(),
        SessionNotice::ObjectsToMarks(side) => {
            format!("{side} says that those stones are alive. If you can capture them, resume play.")
        }
        SessionNotice::InsistsOnMarks(side) => {
            format!("{side} says that those stones are dead. If they can live, resume play.")
        }
        SessionNotice::AutosaveRecovered => "The game is saved again.".into(),
        SessionNotice::GuestJoined => format!("{} has joined.", format_peer(session)),
        SessionNotice::GuestLost => {
            format!("{} is no longer connected. The game waits, and is saved.", format_peer(session))
        }
        SessionNotice::GuestLeft => format!("{} has left. The invite still lets them back in.", format_peer(session)),
        SessionNotice::JoinRequested(code) => {
            format!("The host is being asked. Both screens must show the code {code}.")
        }
        SessionNotice::Seated(match_options) => format_match_options(*match_options, session),
        SessionNotice::Reconnecting => "The connection is lost. Trying again.".into(),
        SessionNotice::Reconnected => "You are connected.".into(),
        SessionNotice::Suspended => "Your online game is put aside. Recent games opens it again.".into(),
        SessionNotice::PeerSuspended => {
            format!("{} has put this game aside. You can play on by message.", format_peer(session))
        }
        SessionNotice::TurnReceived => {
            let peer_colour = session.seats.get_own_colour().map_or(Colour::Black, Colour::opponent);
            format!("{}.", share_text::describe_turn(session, peer_colour))
        }
        SessionNotice::HostingResumed => "The interrupted game goes on, with the same invite.".into(),
        SessionNotice::Spectating => format!("You are watching {}.", session.game().get_settings().format_title()),
        SessionNotice::SpectatorChatReleased => "The chat now shows what the watchers said during the game.".into(),
        SessionNotice::PortOpened => "The router has opened the port. Copy the invite again: it has changed.".into(),
    }
}

fn format_warning(warning: &SessionWarning) -> String {
    match warning {
        SessionWarning::Storage(message) => message.clone(),
        SessionWarning::Autosave(cause) => format!("The autosave failed: {cause}."),
        SessionWarning::InviteNotSaved(cause) => format!("The invite will not outlive this program: {cause}."),
        SessionWarning::Error(error) => error.to_string(),
        SessionWarning::ConnectionNotResumed(error) => format!("The link was not taken up again: {error}."),
        SessionWarning::JoinRejected(error) => format!("Somebody could not join: {}.", error.format_for_host()),
        SessionWarning::GuestDropped(error) => format!("The guest was cut off: {error}."),
        SessionWarning::GuestMoveRejected(error) => format!("The guest sent a move that was refused: {error}."),
        SessionWarning::HostUnsaved => "The host could not save the game; your copy is the only safe one.".into(),
        SessionWarning::HostDiffers => {
            "The host's game differs from the one that you had, which is kept among the recent games.".into()
        }
        SessionWarning::TurnCrossed => {
            "Your friend's message crossed with your change, and a part of it no longer applies. Send your turn, so that both boards agree.".into()
        }
        SessionWarning::ConnectionDown(error) => format!("The link is down: {error}."),
        SessionWarning::PortNotOpen(error) => format!("The port is not open: {error}."),
    }
}

fn format_seat_failure(SeatFailure { colour, seat, cause }: &SeatFailure, session: &Session) -> String {
    let settings = session.game().get_settings();
    let cause = match cause {
        FailureCause::Engine(error) => error.to_string(),
        FailureCause::Illegal(attempted_move, error) => {
            let name = notation::format_move(settings.rules.get_description().surface, settings.size, *attempted_move);
            format!("its move {name} is illegal: {error}")
        }
        FailureCause::Panic => "it broke down".into(),
    };
    format!("{}, playing {colour}, cannot go on: {cause}", format_seat(seat, settings.rules.to_game_kind()))
}

pub fn format_chat_author(line: &ChatLine, session: &Session) -> String {
    match &line.speaker {
        ChatAuthor::Host(original_colour) | ChatAuthor::Guest(original_colour) => {
            format_player(get_author_colour(line, session).unwrap_or(*original_colour), session)
        }
        ChatAuthor::Watcher(name) => format!("{name} (watching)"),
    }
}

/// Returns the colour that the author of `line` currently plays, or `None` for a spectator.
pub fn get_author_colour(line: &ChatLine, session: &Session) -> Option<Colour> {
    line.get_colour(session.get_online_status()?.match_options?)
}

/// Returns the player's name and colour, or only the colour if the name is empty.
pub fn format_player(colour: Colour, session: &Session) -> String {
    let name = sanitize_line(&session.game().record().names[colour], limits::MAX_NAME_CHARS);
    if name.is_empty() { colour.to_string() } else { format!("{name} ({colour})") }
}

pub fn format_spectators(session: &Session) -> Option<String> {
    /// The limit applies only to the status line; the host's dialog lists every spectator.
    const MAX_LISTED_NAMES: usize = 3;
    if session.seats.is_spectating()
        && matches!(session.game().get_state().phase, GamePhase::Playing | GamePhase::Marking)
    {
        return Some("The players see your chat after the game".into());
    }
    let names = &session.get_participants().spectator_names;
    let remainder = names
        .len()
        .checked_sub(MAX_LISTED_NAMES)
        .filter(|&remainder| remainder > 0)
        .map(|remainder| format!(" and {remainder} more"));
    (!names.is_empty()).then(|| {
        format!("Watching: {}{}", names[..names.len().min(MAX_LISTED_NAMES)].join(", "), remainder.unwrap_or_default())
    })
}

fn format_peer(session: &Session) -> String {
    session
        .seats
        .get_own_colour()
        .map_or("The guest".into(), |local_colour| format_player(local_colour.opponent(), session))
}

/// Describes the colour, settings and allowed assistance that the host chose, for a newly joined guest.
fn format_match_options(match_options: MatchOptions, session: &Session) -> String {
    format!(
        "You play {} in {}; {}.",
        match_options.get_guest_colour(),
        format_settings(session.game().get_settings()),
        match_options.aids
    )
}

/// Describes `proposal` in full for the player of `recipient_colour`, as a phrase that follows "asks to".
pub fn describe_proposal(proposal: &Proposal, recipient_colour: Colour) -> String {
    match proposal {
        Proposal::NewGame(settings) => {
            format!("start a new game: {}; you play {recipient_colour}", format_settings(settings))
        }
        Proposal::Rematch => format!("play a rematch on the same terms; you play {}", recipient_colour.opponent()),
        other => other.format_request(),
    }
}

pub fn format_settings(settings: &GameSettings) -> String {
    let mut parts = vec![settings.format_title()];
    parts.extend(settings.free_board.then(|| "a free board".into()));
    parts.extend(settings.rules.get_description().is_go.then(|| format!("komi {}", settings.komi)));
    parts.extend((settings.handicap >= 2).then(|| format!("handicap {}", settings.handicap)));
    parts.push(settings.clock.map_or("no clock".into(), |clock| clock.to_string()));
    parts.join("; ")
}

/// Formats the status as a short phrase without a full stop.
impl fmt::Display for OnlineStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.peer_status, self.is_host, self.verification_code) {
            (_, _, Some(code)) => write!(f, "Knocking; check code {code}"),
            (PeerStatus::Waiting, true, _) => f.write_str("Waiting for a guest"),
            (PeerStatus::Waiting, false, _) => f.write_str("Joining"),
            (PeerStatus::Lost, ..) => f.write_str("Not connected; waiting"),
            (PeerStatus::Connected, ..) => {
                f.write_str(if self.path == Some(NetworkPath::Relayed) {
                    "Connected, relayed"
                } else {
                    "Connected, direct"
                })?;
                self.round_trip.map_or(Ok(()), |round_trip| write!(f, ", {} ms", round_trip.as_millis().max(1)))
            }
        }
    }
}

impl fmt::Display for SessionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            SessionError::BotsTurn(colour) => {
                return write!(f, "{colour} is played by the computer; wait for its move, or take that seat");
            }
            SessionError::Online => "a game with another computer is under way; leave it first",
            SessionError::Offline => "that needs a game with another computer; host or join one first",
            SessionError::Spectating => {
                "you are watching this game, and cannot change it; try a line in private instead"
            }
            SessionError::PresentationNotAllowed => {
                "with a clock, or with trying lines switched off, leading waits until the game is over"
            }
            SessionError::NoFollowers => "nobody is connected who could follow you",
            SessionError::LiveGame => "a game against another computer's player is reviewed once it is over",
            SessionError::NoSavedConnection => "no game with another computer is kept here; host or join one",
            SessionError::CorruptLinkFile => "its file is garbled; host or join anew",
            SessionError::UnsavedOnlineGame => "this online game cannot be put aside, because its autosave fails; free some disk space, or leave the game",
            SessionError::Turn(cause) => return cause.fmt(f),
            SessionError::Panic => "that broke down, and nothing was written; try again",
            SessionError::Storage(message) => message,
            SessionError::Game(cause) => return cause.fmt(f),
            SessionError::Connection(cause) => return cause.fmt(f),
            SessionError::Unsent(cause) => return cause.fmt(f),
            SessionError::Address(cause) => return cause.fmt(f),
        })
    }
}

impl fmt::Display for ParseSeatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ParseSeatError::Command(cause) => cause.fmt(f),
            ParseSeatError::Unknown => f.write_str(
                "a seat is human, random, bot:1 to bot:4, bot:4.1 to bot:4.8, gtp:COMMAND or gomocup:COMMAND",
            ),
        }
    }
}
