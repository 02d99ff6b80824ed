//! A fixture that connects a host and a guest in memory, with a simulated clock.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::game::{Actor, CommandError, Game, GameCommand};
use crate::net::identity::{Fingerprint, generate_random_bytes};
use crate::net::*;
use crate::plane::Point;
use crate::record::GameSettings;
use crate::rules::{Colour, Move};

/// A connection, with the events that are in flight to each peer.
#[derive(Default)]
pub struct FakeConnection {
    pub to_host: VecDeque<TransportEvent>,
    pub to_guest: VecDeque<TransportEvent>,
    pub is_closed: bool,
    pub is_spectator: bool,
}

pub struct HostGuestFixture {
    pub host: Host,
    pub guest: Guest,
    pub host_game: Game,
    pub guest_game: Game,
    pub spectator: Option<(Guest, Game)>,
    pub host_events: Vec<HostEvent>,
    pub guest_events: Vec<GuestEvent>,
    /// The connections, indexed by connection id.
    pub connections: Vec<FakeConnection>,
    pub is_reachable: bool,
    /// The number of presented variations that were added to the record.
    pub recorded_variation_count: usize,
    /// Every request that the host has applied, across its restarts.
    pub applied_requests: Vec<RequestId>,
    pub now: Instant,
}

pub const MATCH_OPTIONS: MatchOptions = MatchOptions { host: Colour::Black, aids: AllowedAssistance::ALL };

pub fn get_loopback_address() -> Address {
    "127.0.0.1".parse().unwrap()
}

pub fn create_invite_target(secret: Secret) -> JoinTarget {
    JoinTarget::Invite(Invite::new_direct(Fingerprint::from_certificate(b"host"), secret, vec![get_loopback_address()]))
}

pub fn create_move(colour: Colour, column: usize, row: usize) -> GameCommand {
    GameCommand::from_move(colour, Move::Place(Point::lattice(column, row)))
}

impl HostGuestFixture {
    /// Creates a host, and a guest that has the invite but has not dialled yet.
    pub fn new(settings: GameSettings, join_policy: JoinPolicy) -> Self {
        let secret = Secret::generate();
        let now = Instant::now();
        Self {
            host: Host::new(secret, MATCH_OPTIONS, join_policy),
            guest: Guest::new(create_invite_target(secret), "", None, now),
            host_game: Game::new(settings).unwrap(),
            guest_game: Game::default(),
            spectator: None,
            host_events: Vec::new(),
            guest_events: Vec::new(),
            connections: Vec::new(),
            is_reachable: true,
            recorded_variation_count: 0,
            applied_requests: Vec::new(),
            now,
        }
    }

    pub fn new_joined(settings: GameSettings) -> Self {
        let mut fixture = Self::new(settings, JoinPolicy::Ask);
        fixture.deliver_all();
        assert_eq!(
            (fixture.host.get_peer_status(), fixture.guest.connection().get_peer_status()),
            (PeerStatus::Connected, PeerStatus::Connected)
        );
        fixture.clear_events();
        fixture
    }

    /// Replaces the guest with a new one that connects to `target`, and delivers all resulting events.
    pub fn replace_guest(&mut self, target: JoinTarget) {
        self.guest = Guest::new(target, "Ada", None, self.now);
        self.guest_game = Game::default();
        self.clear_events();
        self.deliver_all();
    }

    pub fn add_spectator(&mut self) {
        let direct = Invite::new_direct(
            Fingerprint::from_certificate(b"host"),
            self.host.get_spectator_secret(),
            vec![get_loopback_address()],
        );
        let target = JoinTarget::Invite(Invite { is_for_watching: true, ..direct });
        self.spectator = Some((Guest::new(target, "Cy", None, self.now).with_unlimited_retries(), Game::default()));
        self.deliver_all();
    }

    pub fn clear_events(&mut self) {
        self.host_events.clear();
        self.guest_events.clear();
    }

    pub fn get_host_colour(&self) -> Colour {
        self.host.match_options().host
    }

    pub fn submit_as_host(&mut self, command: GameCommand) -> Result<(), CommandError> {
        self.submit_as_actor(Actor::Player(self.get_host_colour()), command)
    }

    /// Submits `command` on the host as any `actor`, as a dishonest host could.
    pub fn submit_as_actor(&mut self, actor: Actor, command: GameCommand) -> Result<(), CommandError> {
        let events = self.host_game.submit_command(actor, command.clone())?;
        self.host.confirm_command(actor, None, command, &events, &self.host_game);
        self.run_host();
        Ok(())
    }

    pub fn submit_as_guest(&mut self, command: GameCommand) -> Result<(), RequestError> {
        self.guest.submit_command(command, &self.guest_game)?;
        self.run_guest();
        Ok(())
    }

    /// Makes the host the presenter, and presents `stones` as a variation from the head.
    pub fn present_variation(&mut self, stones: &[(Colour, usize, usize)]) {
        let line = stones.iter().map(|&(colour, column, row)| (colour, Move::Place(Point::lattice(column, row))));
        let node = self.host_game.record().head();
        let line = Some(line.collect());
        let board = PresentedBoard { node, line, ghosts: Vec::new(), coloured_ghosts: Vec::new(), marks: Vec::new() };
        for change in [PresentationUpdate::Presenter(Some(PresenterRole::Host)), PresentationUpdate::Board(board)] {
            self.host.update_presentation(PresenterRole::Host, change, &self.host_game);
        }
        self.run_host();
    }

    /// Submits `commands` alternately as the host and as the guest, and delivers each one before the next.
    pub fn submit_alternately(&mut self, commands: impl IntoIterator<Item = GameCommand>) {
        for (index, command) in commands.into_iter().enumerate() {
            if index % 2 == 0 {
                self.submit_as_host(command).unwrap()
            } else {
                self.submit_as_guest(command).unwrap()
            }
            self.deliver_all();
        }
    }

    /// Discards all events in flight, and notifies both peers that their connections are closed.
    pub fn drop_connections(&mut self) {
        for (connection_id, connection) in
            self.connections.iter_mut().enumerate().filter(|(_, connection)| !connection.is_closed)
        {
            let closed = VecDeque::from([TransportEvent::Closed(ConnectionId(connection_id as u64))]);
            *connection = FakeConnection { to_host: closed.clone(), to_guest: closed, is_closed: true, ..*connection };
        }
    }

    /// Returns the code of the turn that is addressed to `recipient`, as its sender would copy it.
    pub fn copy_turn(&mut self, recipient: Recipient) -> Result<String, TurnError> {
        let turn = match recipient {
            Recipient::Host => self.guest.create_turn().inspect(|_| self.guest.mark_turn_sent()),
            Recipient::Guest => self.host.create_turn(&self.host_game).inspect(|_| self.host.mark_turn_sent()),
        };
        turn?.encode(self.host.get_secret())
    }

    pub fn paste_turn(&mut self, recipient: Recipient, text: &str) -> Result<(), TurnError> {
        let pasted = PastedTurns::parse(text);
        let turn = pasted.find_latest(self.host.get_secret(), recipient);
        let turn = turn.map_err(|error| pasted.get_decode_error().unwrap_or(error))?;
        let result = match recipient {
            Recipient::Host => self.host.receive_turn(turn),
            Recipient::Guest => self.guest.receive_turn(turn, &self.guest_game, self.now),
        };
        self.run_host();
        self.run_guest();
        result
    }

    pub fn advance_time(&mut self, duration: Duration) {
        let end = self.now + duration;
        self.deliver_all();
        while self.now < end {
            let spectator_deadline =
                self.spectator.as_ref().and_then(|(spectator, _)| spectator.connection().get_deadline());
            self.now = [spectator_deadline, self.host.get_deadline(), self.guest.connection().get_deadline()]
                .into_iter()
                .flatten()
                .fold(end, Instant::min);
            self.deliver_all();
        }
    }

    /// Delivers events until none is in flight. It does not advance the clock to any deadline.
    pub fn deliver_all(&mut self) {
        self.run_host();
        self.run_guest();
        while (0..self.connections.len())
            .any(|connection_id| self.deliver_to_host(connection_id) || self.deliver_to_guest(connection_id))
        {}
    }

    pub fn deliver_to_host(&mut self, connection_id: usize) -> bool {
        let Some(event) = self.connections[connection_id].to_host.pop_front() else { return false };
        self.host.handle_event(event, &self.host_game, self.now);
        self.run_host();
        true
    }

    pub fn deliver_to_guest(&mut self, connection_id: usize) -> bool {
        let Some(event) = self.connections[connection_id].to_guest.pop_front() else { return false };
        match &mut self.spectator {
            Some((spectator, _)) if self.connections[connection_id].is_spectator => {
                spectator.handle_event(event, self.now)
            }
            _ => self.guest.handle_event(event, self.now),
        }
        self.run_guest();
        true
    }

    /// Opens a connection without a guest, so that a test can write to the host directly.
    pub fn open_raw_connection(&mut self) -> ConnectionInfo {
        let connection_id = ConnectionId(self.connections.len() as u64);
        let peer = ([127, 0, 0, 1], 1).into();
        let info = ConnectionInfo {
            connection_id,
            direct_peer: Some((peer, generate_random_bytes())),
            fingerprint: Fingerprint::from_certificate(b"host"),
        };
        self.connections.push(FakeConnection {
            to_host: [TransportEvent::Connected(info.clone())].into(),
            ..FakeConnection::default()
        });
        info
    }

    /// Sends `bytes` to the host on the latest connection, as if the peer had sent them.
    pub fn write_to_host(&mut self, bytes: Vec<u8>) {
        self.execute_command(
            TransportCommand::Send(ConnectionId(self.connections.len() as u64 - 1), bytes),
            |connection| &mut connection.to_host,
        );
    }

    pub fn write_to_guest(&mut self, bytes: Vec<u8>) {
        self.execute_command(
            TransportCommand::Send(ConnectionId(self.connections.len() as u64 - 1), bytes),
            |connection| &mut connection.to_guest,
        );
    }

    #[track_caller]
    pub fn assert_games_equal(&self) {
        assert_eq!(self.host_game.record(), self.guest_game.record());
        assert_eq!(self.host_game.transient_state(), self.guest_game.transient_state());
        assert_eq!(Some(self.host.match_options()), self.guest.match_options());
    }

    pub fn list_rejections(&self) -> Vec<RequestError> {
        let get_rejection =
            |event: &GuestEvent| if let GuestEvent::Rejected(error) = event { Some(error.clone()) } else { None };
        self.guest_events.iter().filter_map(get_rejection).collect()
    }

    /// Returns the error with which the guest stopped reconnecting.
    pub fn get_final_error(&self) -> Option<ConnectionError> {
        if let Some(GuestEvent::Ended(error)) = self.guest_events.last() { Some(error.clone()) } else { None }
    }

    pub fn run_host(&mut self) {
        self.recorded_variation_count += usize::from(self.host.record_variation(&mut self.host_game));
        while let Some(event) = self.host.poll_events(&self.host_game, self.now) {
            self.recorded_variation_count += usize::from(self.host.record_variation(&mut self.host_game));
            let HostEvent::Request(GuestRequest { id, command, .. }) = event else {
                self.host_events.push(event);
                continue;
            };
            let actor = Actor::Player(self.host.match_options().get_guest_colour());
            match self.host_game.submit_command(actor, command.clone()) {
                Ok(events) => {
                    self.applied_requests.push(id);
                    self.host.confirm_command(actor, Some(id), command, &events, &self.host_game);
                }
                Err(error) => self.host.reject_request(id, error.into()),
            }
        }
        for command in self.host.take_commands() {
            self.execute_command(command, |connection| &mut connection.to_guest);
        }
    }

    fn run_spectator(&mut self) {
        let Some((spectator, local_game)) = &mut self.spectator else { return };
        while let Some(event) = spectator.poll_events(local_game, self.now) {
            match event {
                GuestEvent::Joined { game, .. } => *local_game = *game,
                GuestEvent::Lost(Some(error)) | GuestEvent::Ended(error) => panic!("the watcher: {error}"),
                _ => {}
            }
        }
        let previous_count = self.connections.len();
        for command in spectator.take_commands() {
            self.execute_command(command, |connection| &mut connection.to_host);
        }
        for connection in &mut self.connections[previous_count..] {
            connection.is_spectator = true;
        }
    }

    pub fn run_guest(&mut self) {
        self.run_spectator();
        let earlier_requests = self.guest.log().requests.clone();
        let earlier_rejection_count = self.list_rejections().len();
        while let Some(event) = self.guest.poll_events(&mut self.guest_game, self.now) {
            if let GuestEvent::Joined { game, .. } = &event {
                self.guest_game = (**game).clone();
            }
            self.guest_events.push(event);
        }
        let dropped_count = earlier_requests.iter().filter(|request| self.is_dropped(request)).count();
        assert!(
            self.list_rejections().len() >= earlier_rejection_count + dropped_count,
            "a request was dropped silently"
        );
        for command in self.guest.take_commands() {
            self.execute_command(command, |connection| &mut connection.to_host);
        }
    }

    /// Whether the guest has given up `request` although neither it nor an identical one has been applied.
    fn is_dropped(&self, request: &PendingRequest) -> bool {
        let record = self.guest_game.record();
        !self.guest.log().requests.contains(request)
            && !self.applied_requests.contains(&request.id)
            && !record.iter_ancestors(record.head()).any(|node| request.matches_step(record[node].step()))
    }

    fn execute_command(
        &mut self,
        command: TransportCommand,
        get_peer_queue: fn(&mut FakeConnection) -> &mut VecDeque<TransportEvent>,
    ) {
        match command {
            TransportCommand::Dial(_) if self.is_reachable => {
                let info = self.open_raw_connection();
                self.connections[info.connection_id.0 as usize].to_guest.push_back(TransportEvent::Connected(info));
            }
            TransportCommand::Dial(_) => {
                self.now += limits::DIAL_TIMEOUT;
                self.guest.handle_event(
                    TransportEvent::DialFailed(ConnectionError::Unreachable(get_loopback_address().to_string())),
                    self.now,
                );
                self.run_guest();
            }
            TransportCommand::Send(connection_id, _) | TransportCommand::Close(connection_id)
                if self.connections[connection_id.0 as usize].is_closed => {}
            TransportCommand::Send(connection_id, mut bytes) => {
                // The bytes are split into two chunks, so that a connection can fail in the middle of a message.
                let rest = bytes.split_off(bytes.len() / 3);
                get_peer_queue(&mut self.connections[connection_id.0 as usize])
                    .extend([bytes, rest].map(|bytes| TransportEvent::Bytes(connection_id, bytes)));
            }
            TransportCommand::Close(connection_id) => {
                let connection = &mut self.connections[connection_id.0 as usize];
                connection.is_closed = true;
                get_peer_queue(connection).push_back(TransportEvent::Closed(connection_id));
            }
        }
    }
}
