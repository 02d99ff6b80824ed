//! Tests of parsing and formatting invites and addresses.

use std::net::IpAddr;

use crate::net::address::select_addresses;
use crate::net::identity::Fingerprint;
use crate::net::invite::ParseInviteError;
use crate::net::*;

/// Every release must be able to parse an invite in format 1.
const FORMAT_1_INVITE: &str = "lineless:041tcregh0qs3ihv2a6ctb6hucd0e1o70s3ge1o70s3ge1o70s3ge080030ag08knv3g46h6us80";

fn create_invite(addresses: &[&str]) -> Invite {
    let addresses = addresses.iter().map(|text| text.parse().unwrap()).collect();
    Invite::new_direct(Fingerprint::from_certificate(b"certificate"), Secret([7; 16]), addresses)
}

#[test]
fn invite_round_trips_as_short_line() {
    assert_eq!(create_invite(&["192.168.1.20"]).to_string().len(), 88);
    let full = create_invite(&["example.org:5", "192.168.1.20", "[2001:db8::1]:41919"]);
    assert_eq!(full.to_string().parse(), Ok(JoinTarget::Invite(full)));
}

#[test]
fn parser_ignores_case_whitespace_and_surrounding_text() {
    let line = FORMAT_1_INVITE;
    let (start, end) = FORMAT_1_INVITE.split_at(40);
    let without_prefix = line.strip_prefix("lineless:").unwrap().into();
    for pasted in [
        format!(" \t{line}\r\n"),
        line.to_uppercase(),
        format!("{start}\n> {end}"),
        format!("Join me: \"{line}\". See you at 8 (or 9)"),
        format!("(as promised) {line}"),
        format!("{line} Get lineless: it is free."),
        without_prefix,
    ] {
        assert_eq!(pasted.parse(), Ok(JoinTarget::Invite(create_invite(&["192.168.1.20"]))), "{pasted}");
    }
}

#[test]
fn parser_rejects_mistyped_or_truncated_invite() {
    for index in "lineless:".len()..FORMAT_1_INVITE.len() {
        let (start, end) = FORMAT_1_INVITE.split_at(index);
        let typos = "0123456789abcdefghijklmnopqrstuvwxyz ".chars().filter(|&letter| !end.starts_with(letter));
        for corrupt_text in typos.map(|letter| format!("{start}{letter}{}", &end[1..])).chain([start.to_string()]) {
            assert_eq!(corrupt_text.parse::<JoinTarget>(), Err(ParseInviteError::Corrupt), "{corrupt_text}");
        }
    }
}

#[test]
fn parser_reports_newer_format() {
    let bytes = [&[2, 0, 0][..], &crc32fast::hash(&[2, 0, 0]).to_le_bytes()].concat();
    let line = format!("lineless:{}", data_encoding::BASE32_DNSSEC.encode(&bytes));
    assert_eq!(line.parse::<JoinTarget>(), Err(ParseInviteError::NewerFormat));
}

#[test]
fn game_text_is_not_detected_as_invite() {
    let saved = crate::formats::to_share_code(crate::game::Game::default().record());
    let commented = "// A save\n(version: 1, nodes: [(id: 0, comment: \"lineless: a game\")])";
    let sgfs = ["(;GM[1]C[lineless: a game])", "(\n;AP[lineless:0.1])"];
    for game in [commented, &"f5d6c3d3c4f4".repeat(10), &saved].into_iter().chain(sgfs) {
        assert!(!Invite::is_invite_text(game), "{game}");
    }
}

#[test]
fn relays_and_watching_round_trip_and_invalid_relays_are_rejected() {
    let direct = Invite::new_direct(
        Fingerprint::from_certificate(b"host"),
        Secret::generate(),
        vec!["192.168.1.2".parse().unwrap()],
    );
    let create_with_relays = |relays| Invite {
        is_for_watching: true,
        rendezvous: Some(RelayAddress { key: [7; 32], relays }),
        ..direct.clone()
    };
    for invite in [
        create_with_relays(Relays::Standard),
        create_with_relays("https://relay.example.org, https://[::1]:8443/".parse().unwrap()),
    ] {
        assert_eq!(invite.to_string().parse(), Ok(invite));
    }
    for urls in
        [vec!["http://example.org"], vec!["https://me@example.org/path"], vec!["https://example.org"; 5], vec![]]
    {
        assert!(
            create_with_relays(Relays::Named(urls.into_iter().map(String::from).collect()))
                .to_string()
                .parse::<Invite>()
                .is_err()
        );
    }
}

#[test]
fn host_name_lineless_parses_as_address() {
    assert_eq!("lineless:5000".parse(), Ok(JoinTarget::BareAddress(Address::Name("lineless".into(), 5000))));
    assert!(Invite::is_invite_text("lineless:0412") && "lineless:0412".parse::<JoinTarget>().is_err());
}

#[test]
fn address_without_port_uses_default_port() {
    let parse_address =
        |text: &str| text.parse::<JoinTarget>().map(|target| target.get_addresses()[0].to_string()).ok();
    for (text, expected) in [
        ("example.org", "example.org:41919"),
        (" 10.0.0.2:7 ", "10.0.0.2:7"),
        ("::1", "[::1]:41919"),
        ("[::1]", "[::1]:41919"),
    ] {
        assert_eq!(parse_address(text).as_deref(), Some(expected));
    }
    for text in ["", "two words", "10.0.0", "10.0.0.256", "a:0", "a:65536", "a..b", "0.0.0.0", "224.0.0.1"] {
        assert_eq!(parse_address(text), None, "{text}");
    }
}

#[test]
fn invite_scope_is_widest_address_scope() {
    for (addresses, expected_scope) in [
        (&["127.0.0.1", "::1", "LocalHost"][..], AddressScope::Loopback),
        (&["192.168.1.2", "100.64.0.1", "fd00::1", "mine.local", "MINE.LOCAL"], AddressScope::LocalNetwork),
        (&["10.0.0.1", "2001:db8::1"], AddressScope::Ipv6),
        (&["10.0.0.1", "203.0.113.7"], AddressScope::Internet),
        (&["example.org"], AddressScope::Internet),
    ] {
        assert_eq!(create_invite(addresses).get_scope(), expected_scope);
    }
}

#[test]
fn wildcard_bind_lists_reachable_addresses() {
    let list_addresses = |bound: &str, interface_ips: &[&str]| {
        let interface_ips: Vec<IpAddr> = interface_ips.iter().map(|ip| ip.parse().unwrap()).collect();
        select_addresses(bound.parse().unwrap(), interface_ips).iter().map(Address::to_string).collect::<Vec<_>>()
    };
    let interface_ips = ["127.0.0.1", "fd00::1", "10.0.0.2", "fd00::2", "2001:db8::1"];
    assert_eq!(list_addresses("[::]:7", &interface_ips), ["10.0.0.2:7", "[2001:db8::1]:7", "[fd00::1]:7"]);
    assert_eq!(list_addresses("0.0.0.0:7", &interface_ips), ["10.0.0.2:7"]);
    assert_eq!(list_addresses("[::1]:7", &interface_ips), ["[::1]:7"]);
    assert_eq!(list_addresses("[::]:7", &interface_ips[..1]), ["127.0.0.1:7"]);
}

#[test]
fn debug_output_omits_secret() {
    assert!(!format!("{:?}", create_invite(&["::1"])).contains("7, 7"));
}

#[test]
fn debug_output_omits_chat_text() {
    let line = ChatLine { speaker: ChatAuthor::Watcher("Cy".into()), text: "confidential".into() };
    assert_eq!(format!("{line:?}"), r#"ChatLine { speaker: Watcher("Cy"), .. }"#);
}
