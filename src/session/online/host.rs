//! The host role, which validates each command, saves the game and then confirms the command.

use std::net::{Ipv6Addr, SocketAddr};
use std::time::Instant;

use super::log_file::LogFile;
use super::port_mapping::PortMapper;
use super::resume::{HostedGame, SavedOnlineGame};
use super::{OnlineEvent, PortMappingState};
use crate::game::Game;
use crate::net::{
    self, Address, AllowedAssistance, CommandLog, ConnectionError, GatewaySearch, Host, HostEvent, Invite, JoinPolicy,
    PeerStatus,
};
use crate::net::{
    GameDigest, MatchOptions, MdnsService, RelayAddress, Relays, Secret, Transport, TransportKind, VerificationCode,
};
use crate::rules::Colour;
use crate::session::jobs::Jobs;
use crate::session::{SessionError, SessionEvent, SessionNotice, SessionWarning};
use crate::storage::AutosaveFile;

#[derive(Clone, Debug)]
pub struct HostOptions {
    /// The address to listen on. `[::]` includes IPv4, and port 0 selects a free port.
    pub address: SocketAddr,
    pub colour: Colour,
    pub allowed_assistance: AllowedAssistance,
    pub join_policy: JoinPolicy,
    /// The host's player name. If it is empty, the name in the game is unchanged.
    pub name: String,
    /// The relays to use if no direct address is reachable. The standard relays are not used on loopback.
    pub relays: Option<Relays>,
}

impl Default for HostOptions {
    fn default() -> Self {
        let address = (Ipv6Addr::UNSPECIFIED, net::DEFAULT_PORT).into();
        Self {
            address,
            colour: Colour::Black,
            allowed_assistance: AllowedAssistance::ALL,
            join_policy: JoinPolicy::Ask,
            name: String::new(),
            relays: Some(Relays::Standard),
        }
    }
}

/// An administrative action of the host.
#[derive(Clone, Debug, PartialEq)]
pub enum HostAction {
    /// Revokes all earlier invites, disconnects the current guest and frees the seat.
    NewInvite,
    /// Revokes all earlier spectator invites and disconnects the spectators.
    NewSpectatorInvite,
    /// Adds `host[:port]` to the invite, for a manually forwarded port. An empty string removes it.
    SetPublicAddress(String),
    /// Requests a UPnP port mapping. On loopback it fails immediately without sending anything.
    RequestPortMapping(GatewaySearch),
    /// Answers the join request with `code`, so that the answer cannot apply to a different request.
    AnswerJoinRequest { code: VerificationCode, is_accepted: bool },
}

pub struct HostRole {
    pub(in crate::session) host: Host,
    game: HostedGame,
    log_file: LogFile,
    port_mapper: PortMapper,
    relay_address: Option<RelayAddress>,
    /// The host name and game title announced by mDNS while a join request could obtain the seat.
    announcement: Option<((String, String), Option<MdnsService>)>,
}

impl HostRole {
    pub(super) fn from_options(
        options: &HostOptions,
        game: &mut Game,
        transport: &mut dyn Transport,
    ) -> Result<Self, ConnectionError> {
        let hosted_game = HostedGame {
            identity: transport.generate_identity()?,
            secret: Secret::generate(),
            bound_address: options.address,
            own_addresses: Vec::new(),
            public_address: None,
            match_options: MatchOptions { host: options.colour, aids: options.allowed_assistance },
            join_policy: options.join_policy,
            is_seat_taken: false,
            start_digest: Some(GameDigest::from_position(game)),
            is_forwarded: false,
            relays: options.relays.clone(),
            spectator_secret: Secret::generate(),
        };
        Self::start_hosting(hosted_game, None, game, transport)
    }

    /// Starts listening for `game`. `autosave_file` is given if `session_game` is resumed from it.
    pub(super) fn start_hosting(
        mut game: HostedGame,
        autosave_file: Option<&AutosaveFile>,
        session_game: &mut Game,
        transport: &mut dyn Transport,
    ) -> Result<Self, ConnectionError> {
        game.bound_address = transport.listen(game.bound_address, &game.identity)?;
        if game.own_addresses.is_empty() {
            game.own_addresses = transport.list_addresses(game.bound_address);
        }
        let chat = autosave_file.map(SavedOnlineGame::load_chat).unwrap_or_default();
        let (log_file, log) = LogFile::open(autosave_file, session_game);
        let host =
            Host::new(game.secret, game.match_options, game.join_policy).with_participants(game.spectator_secret, chat);
        let host = if let Some(CommandLog::Host(log)) = log { host.with_log(log) } else { host };
        let relays = game
            .relays
            .as_ref()
            .filter(|&relays| *relays != Relays::Standard || !game.bound_address.ip().is_loopback());
        let relay_address = relays.and_then(|relays| transport.listen_at_relays(relays, &game.identity));
        let host = if game.is_seat_taken { host.with_seat_taken() } else { host };
        Ok(Self { host, game, log_file, port_mapper: PortMapper::default(), relay_address, announcement: None })
    }

    /// Returns the player invite, with the public, mapped and local addresses in that order.
    pub fn create_invite(&self) -> Invite {
        let forwarded = if let PortMappingState::Opened(public) = *self.get_port_mapping_state() {
            Some(Address::Ip(public))
        } else {
            None
        };
        let addresses =
            self.game.public_address.iter().chain(&forwarded).chain(&self.game.own_addresses).cloned().collect();
        let direct = Invite::new_direct(self.game.identity.compute_fingerprint(), self.host.get_secret(), addresses);
        Invite { rendezvous: self.relay_address.clone(), ..direct }
    }

    /// Returns an invite that permits only spectating.
    pub fn create_spectator_invite(&self) -> Invite {
        Invite { secret: self.host.get_spectator_secret(), is_for_watching: true, ..self.create_invite() }
    }

    pub(super) fn update_announcement(&mut self, game: &Game, network: &TransportKind) {
        let is_open =
            self.host.get_peer_status() == PeerStatus::Waiting && self.game.join_policy != JoinPolicy::TurnAway;
        let expected = is_open
            .then(|| (game.record().names[self.host.match_options().host].clone(), game.get_settings().format_title()));
        if self.announcement.as_ref().map(|(texts, _)| texts) != expected.as_ref() {
            self.announcement = expected.map(|texts| {
                let service = MdnsService::announce_game(network, &texts.0, &texts.1, self.game.bound_address);
                (texts, service)
            });
        }
    }

    /// Returns the UDP port that a router must forward.
    pub fn get_port(&self) -> u16 {
        self.game.bound_address.port()
    }

    pub fn get_port_mapping_state(&self) -> &PortMappingState {
        self.port_mapper.state()
    }

    pub(super) fn get_deadline(&self) -> Option<Instant> {
        self.host.get_deadline().into_iter().chain(self.port_mapper.get_deadline()).min()
    }

    pub(super) fn to_hosted_game(&self) -> HostedGame {
        let secret = self.host.get_secret();
        let spectator_secret = self.host.get_spectator_secret();
        let match_options = self.host.match_options();
        HostedGame {
            secret,
            spectator_secret,
            match_options,
            is_seat_taken: self.host.get_peer_status() != PeerStatus::Waiting,
            ..self.game.clone()
        }
    }

    pub(super) fn store_log(&mut self, autosave_file: &AutosaveFile, game: &Game) {
        // The whole game can replace a lost log, and the autosave reports a failing disk, so the warning of this file
        // is only logged.
        let log = CommandLog::Host(self.host.log().clone());
        self.log_file.write_log(autosave_file, log, game, self.host.match_options().host);
    }

    pub(super) fn apply_action(
        &mut self,
        action: HostAction,
        game: &Game,
        transport: &dyn Transport,
        jobs: &mut Jobs,
    ) -> Result<(), SessionError> {
        match action {
            HostAction::NewInvite => {
                self.host.revoke_invite();
                self.game.own_addresses = transport.list_addresses(self.game.bound_address);
            }
            HostAction::NewSpectatorInvite => self.host.revoke_spectator_invite(),
            HostAction::SetPublicAddress(text) if text.trim().is_empty() => self.game.public_address = None,
            HostAction::SetPublicAddress(text) => {
                self.game.public_address = Some(Address::parse(&text, self.get_port())?)
            }
            HostAction::RequestPortMapping(gateway_search) => {
                self.port_mapper.request_mapping(gateway_search, self.game.bound_address, jobs)
            }
            HostAction::AnswerJoinRequest { code, is_accepted: true } => self.host.accept_join_request(code, game),
            HostAction::AnswerJoinRequest { code, is_accepted: false } => self.host.decline_join_request(code),
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, jobs: &mut Jobs) {
        self.host.leave_game();
        self.port_mapper.close(jobs);
    }

    pub(super) fn suspend(&mut self, jobs: &mut Jobs) {
        self.host.suspend_game();
        self.port_mapper.close(jobs);
    }

    pub(super) fn poll(&mut self, game: &mut Game, jobs: &mut Jobs, now: Instant) -> Option<OnlineEvent> {
        if self.game.is_forwarded && *self.get_port_mapping_state() == PortMappingState::NotRequested {
            self.port_mapper.request_mapping(GatewaySearch::for_local_network(), self.game.bound_address, jobs);
        }
        if let Some(event) = self.port_mapper.poll(jobs, now) {
            self.game.is_forwarded = !event.is_warning();
            return Some(OnlineEvent::Notify(event));
        }
        if self.host.record_variation(game) {
            return Some(OnlineEvent::VariationAdded);
        }
        let notice = |notice| OnlineEvent::Notify(SessionEvent::Notice(notice));
        let warning = |warning| OnlineEvent::Notify(SessionEvent::Warning(warning));
        Some(match self.host.poll_events(game, now)? {
            HostEvent::Request(request) => OnlineEvent::Request(request.id, request.command),
            HostEvent::Joined => notice(SessionNotice::GuestJoined),
            HostEvent::Lost => notice(SessionNotice::GuestLost),
            HostEvent::Left => notice(SessionNotice::GuestLeft),
            HostEvent::Suspended => notice(SessionNotice::PeerSuspended),
            HostEvent::TurnCrossed => warning(SessionWarning::TurnCrossed),
            HostEvent::Chat(line) => OnlineEvent::Notify(SessionEvent::Chat(line)),
            HostEvent::ParticipantsChanged => OnlineEvent::Read,
            HostEvent::ChatReleased => notice(SessionNotice::SpectatorChatReleased),
            HostEvent::ConnectionRefused(error) => warning(SessionWarning::JoinRejected(error)),
            HostEvent::GuestDisconnected(error) => warning(SessionWarning::GuestDropped(error)),
        })
    }
}
