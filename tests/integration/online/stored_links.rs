//! The files of an online game, as release 0.1.0 wrote them before both of its processes were killed.

use std::fs;
use std::path::Path;

use lineless::internals::net::{Address, Invite};

use super::process::{TestEnvironment, find_free_address};
use super::{HOST_GO_FLAGS, count_stones, exchange_moves};

const FIXTURE_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/online-0.1.0");

/// Copies the fixtures into the data directories, with `address` in place of the stored one, whose port may be in use.
/// Returns the stored invite with the same replacement.
fn install_fixtures(environment: &TestEnvironment, address: &str) -> Invite {
    let directory = Path::new(FIXTURE_DIRECTORY);
    let invite: Invite = fs::read_to_string(directory.join("invite.txt")).unwrap().parse().unwrap();
    let stored_address = invite.addresses[0].to_string();
    for user in ["host", "guest"] {
        for entry in fs::read_dir(directory.join(user)).unwrap() {
            let entry = entry.unwrap();
            let text = fs::read_to_string(entry.path()).unwrap().replace(&stored_address, address);
            environment.write_file(&format!("{user}/lineless/games/{}", entry.file_name().display()), &text);
        }
    }
    Invite { addresses: vec![address.parse::<Address>().unwrap()], ..invite }
}

#[test]
fn stored_link_files_resume_with_their_invite_and_chat() {
    for uses_rejoin in [true, false] {
        let environment = TestEnvironment::new();
        let address = find_free_address();
        let invite = install_fixtures(&environment, &address);
        let [host_flags, guest_flags] = if uses_rejoin {
            ["--rejoin"; 2].map(String::from)
        } else {
            [format!("{HOST_GO_FLAGS} {address}"), format!("-c {invite}")]
        };
        let mut host = environment.start_process("host", &host_flags);
        assert_eq!(host.run_command("lineless-invite"), invite.to_string());
        let mut guest = environment.start_process("guest", &guest_flags);
        guest.wait_for_reply("lineless-chat", "black: good luck\nwhite: back soon");
        exchange_moves(&mut host, &mut guest, "E5", "E3");
        assert_eq!([count_stones(&mut host), count_stones(&mut guest)], [4, 4]);
    }
}

#[test]
fn stored_link_file_is_not_resumed_for_another_game() {
    let environment = TestEnvironment::new();
    let address = find_free_address();
    install_fixtures(&environment, &address);
    assert_eq!(
        count_stones(&mut environment.start_process("host", &format!("--game go --size 7 --host {address}"))),
        0
    );
}
