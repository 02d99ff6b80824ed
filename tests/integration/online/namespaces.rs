//! Tests of NAT traversal and local discovery, in isolated Linux network namespaces.

use std::io::Write;
use std::process::Command;
use std::time::{Duration, Instant};

use lineless::internals::game::Game;
use lineless::internals::net::{JoinTarget, NetworkPolicy, PeerStatus, TransportKind};
use lineless::internals::session::{Session, SessionOptions};

use super::exchange_moves;
use super::process::TestEnvironment;
use super::relay::RelayServer;

const NAMESPACE_VARIABLE: &str = "LINELESS_TEST_NAMESPACE";
const UNSHARE_FLAGS: [&str; 3] = ["--map-root-user", "--net", "--mount"];
const RELAY_IP: &str = "198.51.100.1";
/// Without the input chain, an early probe occupies the port, and hole punching succeeds only intermittently.
const NAT_RULESET: &str = "table ip home {
    chain out { type nat hook postrouting priority srcnat; oifname wan masquerade; }
    chain in { type filter hook input priority 0; iifname wan ct state != { established, related } drop; }
    chain through { type filter hook forward priority 0; iifname wan ct state != { established, related } drop; }
}";

/// Reruns the calling test in new temporary namespaces. Returns true only in that child process.
fn enter_namespaces() -> bool {
    if std::env::var_os(NAMESPACE_VARIABLE).is_some() {
        run_shell("mount -t tmpfs none /run && ip link set lo up");
        return true;
    }
    let probe_output =
        Command::new("unshare").args(UNSHARE_FLAGS).args(["sh", "-c", "ip link && nft list tables"]).output();
    if !probe_output.is_ok_and(|output| output.status.success()) {
        assert!(std::env::var_os("LINELESS_REQUIRE_TOOLS").is_none(), "this needs user namespaces, ip and nft");
        // The test runner would capture the output of `eprintln!`.
        let test_name = std::thread::current().name().unwrap_or_default().to_owned();
        writeln!(std::io::stderr(), "SKIPPED {test_name}: this needs user namespaces, ip and nft").ok();
        return false;
    }
    let thread = std::thread::current();
    let mut command = Command::new("unshare");
    command.args(UNSHARE_FLAGS).arg(std::env::current_exe().unwrap()).args(["--exact", thread.name().unwrap()]);
    let output = command.env(NAMESPACE_VARIABLE, "1").output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && stdout.contains("1 passed"), "{stdout}");
    false
}

fn run_shell(script: &str) {
    let output = Command::new("sh").args(["-ec", script]).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Creates the namespace `home{index}` behind the NAT `router{index}`, which is connected to the test's namespace.
fn create_nat_network(index: u8) {
    run_shell(&format!(
        "ip netns add router{index}; ip netns add home{index}
        ip link add to{index} type veth peer name wan netns router{index}
        ip addr add 203.0.113.{index}1/29 dev to{index}; ip link set to{index} up
        ip netns exec router{index} sh -ec 'ip link add lan type veth peer name eth0 netns home{index}
            ip addr add 203.0.113.{index}2/29 dev wan; ip addr add 192.168.{index}.1/24 dev lan
            ip link set wan up; ip link set lan up; ip route add default via 203.0.113.{index}1
            echo 1 > /proc/sys/net/ipv4/ip_forward; echo \"{NAT_RULESET}\" | nft -f -'
        ip netns exec home{index} sh -ec 'ip link set lo up; ip addr add 192.168.{index}.2/24 dev eth0
            ip link set eth0 up; ip route add default via 192.168.{index}.1'"
    ));
}

#[test]
fn peers_behind_nat_connect_directly_and_survive_address_change() {
    if !enter_namespaces() {
        return;
    }
    run_shell(&format!("ip addr add {RELAY_IP}/32 dev lo; echo 1 > /proc/sys/net/ipv4/ip_forward"));
    create_nat_network(1);
    create_nat_network(2);
    let environment = TestEnvironment::new();
    let mut relay = RelayServer::from_ip(RELAY_IP.parse().unwrap());
    environment.write_file("relay.pem", &relay.encode_certificate_pem());
    let certificate_flag = "--relay-certificate relay.pem";
    let mut host = environment.start_in_namespace(
        "home1",
        &format!("--game go --size 9 --host --relay {} {certificate_flag}", relay.format_url()),
    );
    let mut guest = environment
        .start_in_namespace("home2", &format!("-c {} {certificate_flag}", host.run_command("lineless-invite")));
    exchange_moves(&mut host, &mut guest, "C3", "G7");
    run_shell(
        "ip netns exec home1 sh -ec 'ip addr flush dev eth0; ip addr add 192.168.1.3/24 dev eth0
        ip route add default via 192.168.1.1'",
    );
    exchange_moves(&mut host, &mut guest, "C7", "G3");
    host.wait_for_reply("lineless-path", "direct");
    guest.wait_for_reply("lineless-path", "direct");
    relay.stop();
    exchange_moves(&mut host, &mut guest, "E5", "E3");
}

#[test]
fn mdns_lists_game_until_seat_is_taken() {
    if !enter_namespaces() {
        return;
    }
    run_shell(
        "ip netns add home; ip link add lan type veth peer name eth0 netns home
        ip addr add 192.168.1.1/24 dev lan; ip link set lan up
        ip netns exec home sh -ec 'ip addr add 192.168.1.2/24 dev eth0; ip link set eth0 up'",
    );
    let environment = TestEnvironment::new();
    let _host = environment.start_in_namespace("home", "--game go --size 9 --host --open --relay off --name Ada");
    let network = TransportKind::Sockets(NetworkPolicy { is_local_only: false, relay_certificates: None });
    let mut guest = Session::new(Game::default(), SessionOptions { network, ..SessionOptions::default() });
    let mdns = guest.start_discovery().unwrap();
    let wait_until = |session: &mut Session, condition: &dyn Fn(&Session) -> bool| {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !condition(session) {
            assert!(Instant::now() < deadline, "{:?}", mdns.list_games());
            session.wait_and_step(Duration::from_millis(100));
        }
    };
    wait_until(&mut guest, &|_| !mdns.list_games().is_empty());
    let discovered_game = mdns.list_games().remove(0);
    assert_eq!((&*discovered_game.name, &*discovered_game.address.to_string()), ("Ada", "192.168.1.2:41919"));
    guest.join_game(JoinTarget::BareAddress(discovered_game.address), "Bo").unwrap();
    wait_until(&mut guest, &|session| session.get_online_status().unwrap().peer_status == PeerStatus::Connected);
    assert_eq!(discovered_game.game, guest.game().get_settings().format_title());
    wait_until(&mut guest, &|_| mdns.list_games().is_empty());
}
