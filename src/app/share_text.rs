//! Formats the invites and turns that the user sends by message: a sentence for the reader, and codes for the program.

use super::event_text;
use crate::game::GamePhase;
use crate::net::{PeerStatus, limits, sanitize_line};
use crate::rules::{Colour, Move, notation};
use crate::session::{HostRole, Session, SessionError};

/// The maximum length of the name in a turn, which keeps the message of a move under 300 characters.
const MAX_TURN_NAME_CHARS: usize = 16;
const INVITE_INSTRUCTION: &str = "start the program lineless, copy this whole message, and paste it onto the board";

pub fn format_invite(session: &Session, host_role: &HostRole) -> String {
    let own_colour = session.seats.get_own_colour().unwrap_or(Colour::Black);
    let name = sanitize_line(&session.game().record().names[own_colour], limits::MAX_NAME_CHARS);
    let inviter = if name.is_empty() { "A friend" } else { &name };
    let settings = event_text::format_settings(session.game().get_settings());
    let invite = host_role.create_invite();
    // A game that is too large for a message is delivered by the connection.
    let game_code = session.create_game_code().unwrap_or_default();
    format!(
        "{inviter} invites you to play {settings}. You play {}.\nTo accept, {INVITE_INSTRUCTION}. \
         You need not be online at the same time.\n{invite}\n{game_code}",
        own_colour.opponent()
    )
}

pub fn format_spectator_invite(session: &Session, host_role: &HostRole) -> String {
    let [black, white] = Colour::BOTH.map(|colour| event_text::format_player(colour, session));
    let title = session.game().get_settings().format_title();
    let invite = host_role.create_spectator_invite();
    format!("You are invited to watch {black} against {white} at {title}.\nTo watch, {INVITE_INSTRUCTION}.\n{invite}")
}

/// Returns the message with the local player's turn. Until a guest has answered, that is the invite.
pub fn format_turn(session: &Session) -> Result<String, SessionError> {
    let own_colour = session.seats.get_own_colour().ok_or(SessionError::Offline)?;
    let is_waiting = session.get_online_status().is_some_and(|online| online.peer_status == PeerStatus::Waiting);
    if let Some(host_role) = session.get_host_role().filter(|_| is_waiting) {
        return Ok(format_invite(session, host_role));
    }
    let code = session.create_turn_code()?;
    let title = session.game().get_settings().format_title();
    Ok(format!("{title}: {}. Paste this into lineless.\n{code}", describe_turn(session, own_colour)))
}

/// Describes the latest action of the player of `colour`, such as `Ada played D4 (move 12)`.
pub fn describe_turn(session: &Session, colour: Colour) -> String {
    let game = session.game();
    let record = game.record();
    let state = game.get_state();
    let transient_state = game.transient_state();
    let name = sanitize_line(&record.names[colour], MAX_TURN_NAME_CHARS);
    let name = if name.is_empty() { colour.to_string() } else { name };
    if let Some(proposal) = transient_state.proposal.as_ref().filter(|proposal| proposal.proposer == colour) {
        return format!("{name} asks to {}", proposal.proposal.format_request());
    }
    if let Some(result) = game.get_game_result() {
        return result.to_string();
    }
    // A forced pass of the opponent may follow the move.
    let last_node = record.iter_ancestors(record.head()).nth(game.is_after_forced_pass(colour.opponent()).into());
    let last_move = last_node.and_then(|node| record[node].step().get_move());
    match last_move {
        _ if transient_state.accepted[colour] => format!("{name} accepts the score"),
        _ if state.phase == GamePhase::Marking => format!("{name} is ready to score the game"),
        Some((mover, Move::Pass)) if mover == colour => format!("{name} passed (move {})", state.move_count),
        Some((mover, played_move)) if mover == colour => {
            let settings = game.get_settings();
            let vertex =
                notation::format_move_short(settings.rules.get_description().surface, settings.size, played_move);
            format!("{name} played {vertex} (move {})", state.move_count)
        }
        _ => format!("{name} has answered"),
    }
}
