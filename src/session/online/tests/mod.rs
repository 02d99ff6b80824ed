//! Tests two sessions in one process, connected by an in-memory network under a simulated clock.

mod lifecycle;
#[cfg(feature = "online")]
mod port_mapping;
mod restarts;
#[cfg(feature = "online")]
mod sockets;
mod spectators;

use std::time::{Duration, Instant};

use crate::game::{Game, GameCommand};
use crate::net::{ConnectionError, JoinTarget, MemoryNetwork, PeerStatus, TransportKind};
use crate::plane::Point;
use crate::record::GameSettings;
use crate::rules::{Colour, Move};
use crate::session::{
    BotPacing, HostAction, HostOptions, Session, SessionEvent, SessionNotice, SessionOptions, SessionWarning,
};
use crate::storage::DataDirectory;

const SECOND: Duration = Duration::from_secs(1);

thread_local! {
    /// Each test runs on its own thread, and therefore has its own network.
    static NETWORK: MemoryNetwork = MemoryNetwork::default();
}

fn create_loopback_options() -> HostOptions {
    HostOptions { address: ([127, 0, 0, 1], 0).into(), ..HostOptions::default() }
}

fn create_options(data_directory: Option<DataDirectory>) -> SessionOptions {
    SessionOptions {
        pacing: BotPacing::Immediate,
        seed: Some(1),
        data_directory,
        network: TransportKind::Memory(NETWORK.with(Clone::clone)),
        ..SessionOptions::default()
    }
}

fn create_session(settings: GameSettings, data_directory: Option<DataDirectory>) -> Session {
    Session::new(Game::new(settings).unwrap(), create_options(data_directory))
}

fn create_host() -> Session {
    let mut host = create_session(GameSettings::default(), None);
    host.host_game(create_loopback_options()).unwrap();
    host
}

fn create_move(colour: Colour, column: usize) -> GameCommand {
    GameCommand::from_move(colour, Move::Place(Point::lattice(column, 4)))
}

fn get_peer_status(session: &Session) -> Option<PeerStatus> {
    session.get_online_status().map(|status| status.peer_status)
}

/// Returns the warnings emitted since the last call.
fn take_warnings(session: &mut Session) -> Vec<SessionWarning> {
    let warning = |event| if let SessionEvent::Warning(warning) = event { Some(warning) } else { None };
    session.take_events().into_iter().filter_map(warning).collect()
}

struct SessionPair {
    host: Session,
    guest: Session,
}

impl SessionPair {
    fn join(host: Session, mut guest: Session) -> Self {
        guest.join_game(JoinTarget::Invite(host.create_invite().unwrap()), "").unwrap();
        let mut pair = Self { host, guest };
        pair.wait_until_synchronised();
        pair
    }

    fn new(settings: GameSettings, host_options: HostOptions) -> Self {
        let mut host = create_session(settings, None);
        host.host_game(host_options).unwrap();
        Self::join(host, create_session(GameSettings::default(), None))
    }

    fn advance_time(&mut self, duration: Duration) {
        let end = self.host.now + duration;
        while self.host.now < end {
            self.host.step(self.host.now + SECOND / 4);
            self.guest.step(self.guest.now + SECOND / 4);
        }
    }

    /// Steps both sessions until `is_reached`, for at most 60 s. Simulated time advances only while the guest dials.
    #[track_caller]
    fn wait_until(&mut self, mut is_reached: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + 60 * SECOND;
        while !is_reached(self) {
            assert!(Instant::now() < deadline, "{:?}\n{:?}", self.host.take_events(), self.guest.take_events());
            let is_in_memory = matches!(self.guest.options.network, TransportKind::Memory(_));
            let is_waiting_to_dial = is_in_memory && get_peer_status(&self.guest) != Some(PeerStatus::Connected);
            self.host.step(self.host.now);
            if !self.guest.step(self.guest.now + if is_waiting_to_dial { SECOND / 10 } else { Duration::ZERO }) {
                std::thread::yield_now();
            }
        }
    }

    #[track_caller]
    fn wait_until_synchronised(&mut self) {
        self.wait_until(|Self { host, guest }| {
            let are_connected =
                [&*host, guest].iter().all(|session| get_peer_status(session) == Some(PeerStatus::Connected));
            // Each session records only its own bots in the game info.
            let mut guest_record = guest.game().record().clone();
            guest_record.info = host.game().record().info.clone();
            let are_equal = *host.game().record() == guest_record
                && host.game().transient_state() == guest.game().transient_state();
            are_connected && are_equal && !guest.is_awaiting_host()
        });
    }

    /// Submits `commands` alternately from the host and the guest, starting with the host.
    #[track_caller]
    fn submit_alternately(&mut self, commands: impl IntoIterator<Item = GameCommand>) {
        for (index, command) in commands.into_iter().enumerate() {
            [&mut self.host, &mut self.guest][index % 2].submit_command(command).unwrap();
            self.wait_until_synchronised();
        }
    }

    #[track_caller]
    fn wait_for_guest_event(&mut self, event: SessionEvent) {
        self.wait_until(|pair| pair.guest.take_events().contains(&event));
    }
}
