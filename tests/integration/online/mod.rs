//! End-to-end tests with real processes, on loopback or in network namespaces.

#[cfg(target_os = "linux")]
mod namespaces;
mod process;
mod relay;
mod relayed;
mod stored_links;

use process::{GtpProcess, TestEnvironment, find_free_address};

const HOST_GO_FLAGS: &str = "--game go --size 9 --host";
const HOST_ANY_PORT_FLAGS: &str = "--game go --size 9 --host 127.0.0.1:0";

/// Plays `black` on the host and `white` on the guest. Each waits for the other's move with `handle_genmove`.
fn exchange_moves(host: &mut GtpProcess, guest: &mut GtpProcess, black: &str, white: &str) {
    host.run_command(&format!("play black {black}"));
    assert_eq!(guest.run_command("genmove black"), black);
    guest.run_command(&format!("play white {white}"));
    assert_eq!(host.run_command("genmove white"), white);
}

fn count_stones(process: &mut GtpProcess) -> usize {
    ["black", "white"]
        .map(|colour| process.run_command(&format!("list_stones {colour}")).split_whitespace().count())
        .iter()
        .sum()
}

#[test]
fn killed_host_resumes_and_applies_pending_move_once() {
    let environment = TestEnvironment::new();
    let flags = format!("{HOST_GO_FLAGS} {}", find_free_address());
    let (mut host, mut guest) = environment.start_host_and_guest(&flags);
    let invite = host.run_command("lineless-invite");
    exchange_moves(&mut host, &mut guest, "C3", "G7");
    host.run_command("play black C7");
    guest.run_command("genmove black");
    drop(host);
    guest.send_command("play white G3");
    let mut host = environment.start_process("host", &flags);
    assert_eq!((host.run_command("lineless-invite"), guest.read_reply()), (invite, Ok(String::new())));
    exchange_moves(&mut host, &mut guest, "E5", "E3");
    assert_eq!((count_stones(&mut host), host.run_command("printsgf")), (6, guest.run_command("printsgf")));
}

#[test]
fn killed_host_and_guest_rejoin_on_ephemeral_port() {
    let environment = TestEnvironment::new();
    let (mut host, mut guest) = environment.start_host_and_guest(HOST_ANY_PORT_FLAGS);
    exchange_moves(&mut host, &mut guest, "C3", "G7");
    drop((host, guest));
    let mut host = environment.start_process("host", "--rejoin");
    let mut guest = environment.start_process("guest", "--rejoin");
    exchange_moves(&mut host, &mut guest, "E5", "E3");
    assert_eq!(count_stones(&mut guest), 4);
}

#[test]
fn only_admitted_guest_rejoins_by_address() {
    let environment = TestEnvironment::new();
    let address = find_free_address();
    let mut host = environment.start_process("host", &format!("{HOST_GO_FLAGS} {address} --open"));
    let join_flags = format!("-c {address}");
    assert_eq!(host.run_command("lineless-peer"), "waiting");
    exchange_moves(&mut host, &mut environment.start_process("guest", &join_flags), "C3", "G7");
    assert!(environment.run_expecting_failure("stranger", &join_flags).contains("already has a guest"));
    exchange_moves(&mut host, &mut environment.start_process("guest", &join_flags), "E5", "E3");

    host.run_command("lineless-new-invite");
    assert_eq!(
        count_stones(&mut environment.start_process("guest", &join_flags)),
        4,
        "a revoked secret must cause a new join request"
    );
}

#[test]
fn host_starts_new_game_after_clean_exit_or_changed_settings() {
    let environment = TestEnvironment::new();
    let address = find_free_address();
    let mut first = environment.start_process("host", &format!("{HOST_GO_FLAGS} {address}"));
    first.run_command("play black C3");
    first.quit();
    let mut second = environment.start_process("host", &format!("{HOST_GO_FLAGS} {address}"));
    assert_eq!(count_stones(&mut second), 0);
    second.run_command("play black C3");
    drop(second);
    assert_eq!(count_stones(&mut environment.start_process("host", &format!("--size 7 --host {address}"))), 0);
}

#[test]
fn loaded_game_is_hosted_with_selected_colour_and_name() {
    let environment = TestEnvironment::new();
    let mut offline = environment.start_process("host", "--game go --size 9");
    offline.run_command("play black C3");
    offline.run_command("lineless-save game.ron");
    let (mut host, mut guest) = environment.start_host_and_guest("game.ron --host 127.0.0.1:0 --as white --name Ada");
    host.run_command("play white G7");
    assert_eq!(guest.run_command("genmove white"), "G7");
    assert!(guest.run_command("printsgf").contains("PW[Ada]") && count_stones(&mut guest) == 2);
    guest.run_command("lineless-chat well played");
    host.wait_for_reply("lineless-chat", "black: well played");
    host.run_command("play white resign");
    guest.wait_for_reply("lineless-result", "B+R");
    assert_eq!(guest.run_command("genmove white"), "resign");
}

#[test]
fn invalid_invite_fails_and_host_keeps_waiting() {
    let environment = TestEnvironment::new();
    let mut host = environment.start_process("host", HOST_ANY_PORT_FLAGS);
    let stale = host.run_command("lineless-invite");
    let invite = host.run_command("lineless-new-invite");
    let mistyped = invite.replacen("lineless:0", "lineless:1", 1);
    for (invalid_invite, expected_text) in
        [(&mistyped[..], "mistyped"), (&invite[..50], "cut short"), (&stale, "withdrawn")]
    {
        assert!(environment.run_expecting_failure("guest", &format!("-c {invalid_invite}")).contains(expected_text));
        assert_eq!(host.run_command("lineless-peer"), "waiting");
    }
}

#[test]
fn replaced_guest_cannot_play() {
    let environment = TestEnvironment::new();
    let (mut host, mut first) = environment.start_host_and_guest(HOST_ANY_PORT_FLAGS);
    let mut second = environment.start_process("other", &format!("-c {}", host.run_command("lineless-invite")));
    first.wait_for_reply("lineless-peer", "lost");
    assert!(first.try_command("play black C3").unwrap_err().contains("the link has ended"));
    exchange_moves(&mut host, &mut second, "E5", "E3");
}

#[test]
fn genmove_reports_peer_moves_across_forced_pass() {
    let environment = TestEnvironment::new();
    let (mut host, mut guest) = environment.start_host_and_guest("--game othello --host 127.0.0.1:0");
    for (black, white) in [("d3", "c3"), ("b3", "b2"), ("f5", "a3"), ("a1", "c1")] {
        exchange_moves(&mut host, &mut guest, black, white);
    }
    assert_eq!([host.run_command("genmove black"), guest.run_command("genmove black")], ["pass"; 2]);
    host.send_command("genmove white");
    guest.run_command("play white e3");
    assert_eq!(host.read_reply().as_deref(), Ok("e3"));
}
