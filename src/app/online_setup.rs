//! Hosts or joins an online game from typed or pasted input.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

use super::event_text;
use super::presenter::format_player_name;
use crate::net::{AllowedAssistance, ChatAuthor, ChatLine, Invite, JoinTarget, PastedTurns, Relays};
use crate::rules::Colour;
use crate::session::{HostOptions, Session};
use crate::storage::StorageError;

const FILE_STEM: &str = "hosting";

/// The hosting options that the user selects, which persist between runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HostSettings {
    pub address: SocketAddr,
    pub colour: Colour,
    #[serde(rename = "aids")]
    pub allowed_assistance: AllowedAssistance,
    pub relays: Option<Relays>,
}

impl Default for HostSettings {
    fn default() -> Self {
        let HostOptions { address, colour, allowed_assistance, relays, .. } = HostOptions::default();
        Self { address, colour, allowed_assistance, relays }
    }
}

/// A chat message prepared for display.
pub struct ChatEntry<'a> {
    /// The colour that the author currently plays, or `None` for a spectator.
    pub side: Option<Colour>,
    pub name: String,
    pub is_local: bool,
    pub text: &'a str,
}

impl<'a> ChatEntry<'a> {
    pub(super) fn new(line: &'a ChatLine, session: &Session) -> Self {
        let side = event_text::get_author_colour(line, session);
        let name = match (&line.speaker, side) {
            (ChatAuthor::Host(_) | ChatAuthor::Guest(_), Some(side)) => {
                format_player_name(session.game().record(), side)
            }
            _ => event_text::format_chat_author(line, session),
        };
        Self { side, name, is_local: side.is_some_and(|side| session.seats.is_local(side)), text: &line.text }
    }
}

/// Returns the settings last used in the hosting dialog, and a warning if they could not be read.
pub fn load_host_settings(session: &Session) -> (HostSettings, Option<String>) {
    let loaded = session
        .options()
        .data_directory
        .as_ref()
        .map(|data_directory| data_directory.load_settings::<HostSettings>(FILE_STEM));
    loaded.map(|loaded| (loaded.value, loaded.warning)).unwrap_or_default()
}

/// Starts hosting on the unparsed `address`. The `Ok` value holds any error from saving `host_settings`.
pub fn host_game(
    session: &mut Session,
    name: String,
    address: &str,
    host_settings: HostSettings,
) -> Result<Option<StorageError>, String> {
    let format_error =
        |_| format!("{address:?} is no address to listen on; write it like {}", HostSettings::default().address);
    let host_settings = HostSettings { address: address.trim().parse().map_err(format_error)?, ..host_settings };
    let HostSettings { address, colour, allowed_assistance, relays } = host_settings.clone();
    let options = HostOptions { address, colour, allowed_assistance, relays, name, ..HostOptions::default() };
    session.host_game(options).map_err(|error| error.to_string())?;
    Ok(session
        .options()
        .data_directory
        .as_ref()
        .and_then(|data_directory| data_directory.save_settings(FILE_STEM, &host_settings).err()))
}

/// Joins or opens the game of `target`: an invite, a turn, or the address of a host to send a join request to.
pub fn join_game(session: &mut Session, name: &str, target: &str) -> Result<(), String> {
    let result = match target.trim().parse::<JoinTarget>() {
        _ if has_turn(target) => session.receive_message(target, name),
        Ok(JoinTarget::Invite(_)) => session.receive_message(target, name),
        Ok(address) => session.join_game(address, name),
        Err(error) => return Err(error.to_string()),
    };
    result.map_err(|error| error.to_string())
}

/// Returns whether `text` is intended as an invite or a turn, valid or not.
pub fn is_invite(text: &str) -> bool {
    Invite::is_invite_text(text) || has_turn(text)
}

fn has_turn(text: &str) -> bool {
    // An SGF comment may mention a turn, and a reply with a whole game may quote one.
    let is_game = text.trim_start().starts_with("(;") || text.contains("lineless-game=");
    !is_game && !PastedTurns::parse(text).is_empty()
}

/// Returns whether a name must be entered before joining, because a spectator cannot set one afterwards.
pub fn requires_name(session: &Session, name: &str, pasted_text: &str) -> bool {
    let is_spectator_invite =
        is_invite(pasted_text) && pasted_text.parse::<Invite>().is_ok_and(|invite| invite.is_for_watching);
    is_spectator_invite && name.is_empty() && session.get_online_status().is_none()
}
