//! Measures the latency from a guest's move to its confirmation, with a raw UDP round trip and a save as baselines. The
//! scenarios, all on loopback, are a direct connection, added delay, spectators and a relay.

#[path = "../../tests/integration/online/relay.rs"]
mod relay;

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use lineless::internals::game::{Game, GameCommand, GamePhase, PlayState};
use lineless::internals::net::{Address, Invite, JoinTarget, NetworkPolicy, PeerStatus, TransportKind};
use lineless::internals::record::GameSettings;
use lineless::internals::rules::{Colour, Move};
use lineless::internals::session::{HostOptions, Session, SessionOptions};
use lineless::internals::storage::{AutosaveFile, DataDirectory};

const MOVE_COUNT: usize = 100;
const WAIT_TIMEOUT: Duration = Duration::from_secs(1);

pub fn run() -> crate::Result {
    println!("Medians of {MOVE_COUNT} moves of a guest, in lineless Go on 19 x 19, in milliseconds");
    println!("added delay  watchers  relayed  confirmation  round trip   save  the rest");
    let mut relay = relay::RelayServer::from_ip(Ipv4Addr::LOCALHOST.into());
    let baseline = LatencyScenario { one_way_delay: Duration::ZERO, spectator_count: 0, relay: None };
    let delayed = LatencyScenario { one_way_delay: Duration::from_millis(10), ..baseline };
    let scenarios = [
        baseline,
        delayed,
        LatencyScenario { spectator_count: 50, ..baseline },
        LatencyScenario { relay: Some(&relay), ..baseline },
    ];
    let mut trials = scenarios.map(LatencyTrial::new);
    // The trials are interleaved, so that variations in disk or CPU speed affect all of them equally.
    for _ in 0..MOVE_COUNT {
        for trial in &mut trials {
            trial.measure_move();
        }
    }
    let medians = trials.map(LatencyTrial::compute_medians);
    for (scenario, [confirmation, round_trip, save, overhead]) in scenarios.iter().zip(medians) {
        print!(
            "{:11}  {:8}  {:7}",
            2 * scenario.one_way_delay.as_millis(),
            scenario.spectator_count,
            scenario.relay.is_some()
        );
        println!("  {confirmation:12.3}  {round_trip:10.3}  {save:5.3}  {overhead:8.3}");
    }
    println!("With watchers, a confirmation takes {:.2} times as long", medians[2][0] / medians[0][0]);
    relay.stop();
    Ok(())
}

#[derive(Clone, Copy)]
struct LatencyScenario<'a> {
    one_way_delay: Duration,
    spectator_count: usize,
    relay: Option<&'a relay::RelayServer>,
}

struct LatencyTrial {
    guest: Session,
    spectators: Vec<Session>,
    autosave_file: AutosaveFile,
    ping_socket: UdpSocket,
    samples: Vec<[f64; 4]>,
    _temp_directory: tempfile::TempDir,
}

impl LatencyTrial {
    fn new(scenario: LatencyScenario) -> Self {
        let temp_directory = tempfile::tempdir().expect("a temporary directory can be created");
        let ping_socket = bind_loopback_socket();
        let data_directory = DataDirectory::new(temp_directory.path());
        let (guest, spectators) = connect_sessions(data_directory.clone(), scenario);
        ping_socket
            .connect(spawn_delay_proxy(spawn_echo_server(), scenario.one_way_delay))
            .expect("the ping socket connects to the proxy");
        let autosave_file = data_directory.create_autosave().expect("an autosave file can be created");
        let mut trial = Self {
            guest,
            spectators,
            autosave_file,
            ping_socket,
            samples: Vec::new(),
            _temp_directory: temp_directory,
        };
        trial.wait_for_turn();
        trial
    }

    fn measure_move(&mut self) {
        let command = choose_random_move(self.guest.game());
        let confirmation = measure_milliseconds(|| {
            self.guest.submit_command(command).expect("the move is legal");
            while self.guest.is_awaiting_host() {
                self.guest.wait_and_step(WAIT_TIMEOUT);
            }
        });
        let record = self.guest.game().record().clone();
        self.wait_for_turn();
        let round_trip = measure_milliseconds(|| {
            _ = self
                .ping_socket
                .send(&[0; 64])
                .and_then(|_| self.ping_socket.recv(&mut [0; 64]))
                .expect("the echo server replies")
        });
        let save = measure_milliseconds(|| self.autosave_file.save(&record).expect("the record can be saved"));
        self.samples.push([confirmation, round_trip, save, confirmation - round_trip - save]);
    }

    /// Waits, outside the measurement, until the host has moved and all spectators are in sync. Real spectators run on
    /// other machines, so their work must not be timed.
    fn wait_for_turn(&mut self) {
        while self.guest.game().get_state().to_move != Colour::White {
            self.guest.wait_and_step(WAIT_TIMEOUT);
        }
        for spectator in &mut self.spectators {
            while spectator.game().record() != self.guest.game().record() {
                spectator.wait_and_step(WAIT_TIMEOUT);
            }
        }
    }

    fn compute_medians(mut self) -> [f64; 4] {
        self.guest.leave_online_game();
        std::array::from_fn(|column| {
            self.samples.sort_by(|a, b| a[column].total_cmp(&b[column]));
            self.samples[MOVE_COUNT / 2][column]
        })
    }
}

/// Starts a host that autosaves and plays Black on its own thread, and returns the connected guest and spectators. The
/// guest's own save is not measured, because it follows the confirmation.
fn connect_sessions(data_directory: DataDirectory, scenario: LatencyScenario) -> (Session, Vec<Session>) {
    let (invite_sender, invite_receiver) = mpsc::channel();
    let relay_certificates = scenario.relay.map(|relay| relay.encode_certificate_pem().into_bytes());
    let options = SessionOptions {
        network: TransportKind::Sockets(NetworkPolicy { is_local_only: true, relay_certificates }),
        ..SessionOptions::default()
    };
    let relays = scenario.relay.map(|relay| relay.format_url().parse().expect("the relay URL is valid"));
    let host_options = options.clone();
    thread::spawn(move || {
        let game = Game::new(GameSettings { size: 19, ..GameSettings::default() }).expect("the settings are valid");
        let mut host = Session::new(game, SessionOptions { data_directory: Some(data_directory), ..host_options });
        host.host_game(HostOptions { address: ([127, 0, 0, 1], 0).into(), relays, ..HostOptions::default() })
            .expect("the host binds a loopback port");
        invite_sender
            .send(
                host.get_host_role()
                    .map(|hosting| (hosting.create_invite(), hosting.create_spectator_invite(), hosting.get_port())),
            )
            .expect("the invite receiver is open");
        while host.get_online_status().is_some_and(|connection| connection.peer_status != PeerStatus::Lost) {
            let state = host.game().get_state();
            if (state.phase, state.to_move) == (GamePhase::Playing, Colour::Black) {
                thread::sleep(Duration::from_millis(5));
                host.submit_command(choose_random_move(host.game())).expect("the move is legal");
            }
            host.wait_and_step(WAIT_TIMEOUT);
        }
    });
    let Ok(Some((invite, spectator_invite, port))) = invite_receiver.recv() else { panic!("the host did not start") };
    let join_with_invite = |invite: Invite| {
        let mut session = Session::new(Game::default(), options.clone());
        session.join_game(JoinTarget::Invite(invite), "").expect("the session opens a socket");
        while session.get_online_status().expect("the session is online").peer_status != PeerStatus::Connected {
            session.wait_and_step(WAIT_TIMEOUT);
        }
        session
    };
    let unresponsive_socket = bind_loopback_socket();
    let address = match scenario.relay {
        Some(_) => unresponsive_socket.local_addr().expect("the socket is bound"),
        None => spawn_delay_proxy(([127, 0, 0, 1], port).into(), scenario.one_way_delay),
    };
    let spectators = (0..scenario.spectator_count).map(|_| join_with_invite(spectator_invite.clone())).collect();
    (join_with_invite(Invite { addresses: vec![Address::Ip(address)], ..invite }), spectators)
}

fn choose_random_move(game: &Game) -> GameCommand {
    let PlayState { to_move, move_count, .. } = game.get_state();
    let points = game.get_board().list_legal_points(to_move);
    GameCommand::from_move(
        to_move,
        fastrand::Rng::with_seed(move_count as u64).choice(points).map_or(Move::Pass, Move::Place),
    )
}

fn measure_milliseconds(operation: impl FnOnce()) -> f64 {
    let start = Instant::now();
    operation();
    start.elapsed().as_secs_f64() * 1e3
}

fn bind_loopback_socket() -> UdpSocket {
    UdpSocket::bind("127.0.0.1:0").expect("a loopback port is available")
}

fn spawn_echo_server() -> SocketAddr {
    let socket = bind_loopback_socket();
    let mut packet = [0; 64];
    let address = socket.local_addr().expect("the socket is bound");
    thread::spawn(move || {
        while socket.recv_from(&mut packet).and_then(|(_, source)| socket.send_to(&packet, source)).is_ok() {}
    });
    address
}

/// Starts a UDP proxy between `server` and one client that holds each packet for `delay`. Returns the proxy's address.
fn spawn_delay_proxy(server: SocketAddr, delay: Duration) -> SocketAddr {
    let receive_socket = bind_loopback_socket();
    let (packet_sender, packet_receiver) = mpsc::channel::<(Instant, Vec<u8>, SocketAddr)>();
    let address = receive_socket.local_addr().expect("the socket is bound");
    let send_socket = receive_socket.try_clone().expect("the socket can be cloned");
    thread::spawn(move || {
        let mut packet = [0; 2048];
        let mut client = server;
        while let Ok((length, source)) = receive_socket.recv_from(&mut packet) {
            client = if source == server { client } else { source };
            packet_sender
                .send((Instant::now() + delay, packet[..length].into(), if source == server { client } else { server }))
                .ok();
        }
    });
    thread::spawn(move || {
        for (deadline, packet, destination) in packet_receiver {
            thread::sleep(deadline.saturating_duration_since(Instant::now()));
            send_socket.send_to(&packet, destination).ok();
        }
    });
    address
}
