//! Turns that travel as text.

use std::assert_matches;

use super::fixture::{HostGuestFixture, create_move};
use crate::game::{Annotation, GameCommand};
use crate::net::protocol::codec::encode_value;
use crate::net::protocol::turn::encode_body;
use crate::net::*;
use crate::record::{GameSettings, Record};
use crate::rules::Colour::{Black, White};

/// Returns a disconnected game in which the host has made a move, and the code of that turn.
fn create_disconnected_game() -> (HostGuestFixture, String) {
    let mut fixture = HostGuestFixture::new_joined(GameSettings::default());
    fixture.is_reachable = false;
    fixture.drop_connections();
    fixture.deliver_all();
    fixture.submit_as_host(create_move(Black, 0, 0)).unwrap();
    let code = fixture.copy_turn(Recipient::Guest).unwrap();
    (fixture, code)
}

fn submit_and_predict(fixture: &mut HostGuestFixture, command: GameCommand) {
    fixture.submit_as_guest(command).unwrap();
    fixture.guest.predict_requests(&mut fixture.guest_game);
}

fn wrap_text(text: &str, width: usize, separator: &str) -> String {
    text.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap()).collect::<Vec<_>>().join(separator)
}

#[test]
fn turn_survives_wrapping_quoting_and_surrounding_text() {
    let reformatters: [fn(&str) -> String; 6] = [
        |code| format!("Your lineless turn!\n{code}\n-- \nSent from my phone 0123"),
        |code| format!("> > {}", wrap_text(code, 7, "\r\n> > ")),
        |code| wrap_text(code, 76, "=\r\n"),
        |code| wrap_text(code, 20, "\u{200b}\u{ad}"),
        |code| format!("[12:03] Åda: “`{}`”thanks", code.to_uppercase()),
        |code| format!("{}\n{code}", &code[..40]),
    ];
    for (index, reformat) in reformatters.into_iter().enumerate() {
        let (mut fixture, code) = create_disconnected_game();
        assert_eq!(fixture.paste_turn(Recipient::Guest, &reformat(&code)), Ok(()), "reformatter {index}");
        fixture.assert_games_equal();
    }
}

#[test]
fn every_truncation_and_changed_digit_is_reported_as_damage() {
    let (mut fixture, code) = create_disconnected_game();
    for index in "lineless-turn:0".len()..code.len() {
        let replacement = if &code[index..=index] == "1" { "2" } else { "1" };
        for damaged in [code[..index].to_owned(), [&code[..index], replacement, &code[index + 1..]].concat()] {
            assert_eq!(fixture.paste_turn(Recipient::Guest, &damaged), Err(TurnError::Damaged), "{damaged}");
        }
    }
    assert_eq!(fixture.guest_game.get_state().move_count, 0);
}

#[test]
fn turn_without_the_secret_is_rejected_and_does_not_contain_it() {
    let (mut fixture, code) = create_disconnected_game();
    assert_eq!(fixture.paste_turn(Recipient::Guest, &create_disconnected_game().1), Err(TurnError::UnknownGame));
    let digits = code.strip_prefix("lineless-turn:").unwrap().strip_suffix('z').unwrap();
    let mut bytes = data_encoding::BASE32_DNSSEC.decode(digits.as_bytes()).unwrap();
    assert!(!bytes.windows(4).any(|window| window == &fixture.host.get_secret().0[..4]));
    bytes.truncate(bytes.len() - 4);
    bytes[12] ^= 1;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let altered = format!("lineless-turn:{}z", data_encoding::BASE32_DNSSEC.encode(&bytes));
    assert_eq!(fixture.paste_turn(Recipient::Guest, &altered), Err(TurnError::NotAuthentic));
    assert_eq!(fixture.paste_turn(Recipient::Host, &code), Err(TurnError::Own));
}

#[test]
fn latest_turn_of_a_quoted_thread_is_applied_once() {
    let (mut fixture, first) = create_disconnected_game();
    fixture.paste_turn(Recipient::Guest, &first).unwrap();
    submit_and_predict(&mut fixture, create_move(White, 2, 2));
    let second = fixture.copy_turn(Recipient::Host).unwrap();
    fixture.paste_turn(Recipient::Host, &second).unwrap();
    fixture.submit_as_host(create_move(Black, 4, 4)).unwrap();
    let third = fixture.copy_turn(Recipient::Guest).unwrap();
    fixture.paste_turn(Recipient::Guest, &format!("> {first}\n{third}\n> {second}")).unwrap();
    for (recipient, code) in [(Recipient::Guest, first), (Recipient::Host, second), (Recipient::Guest, third)] {
        assert_eq!(fixture.paste_turn(recipient, &code), Err(TurnError::Repeated));
    }
    assert_eq!(fixture.guest_game.get_state().move_count, 3);
    fixture.assert_games_equal();
}

#[test]
fn authentic_turn_with_illegal_move_changes_neither_game() {
    let (mut fixture, code) = create_disconnected_game();
    fixture.paste_turn(Recipient::Guest, &code).unwrap();
    let requests = vec![PendingRequest::new(create_move(White, 0, 0), &fixture.guest_game)];
    let code = Turn::Requests { sequence: 1, requests }.encode(fixture.host.get_secret()).unwrap();
    fixture.paste_turn(Recipient::Host, &code).unwrap();
    fixture.assert_games_equal();

    let (mut fixture, _) = create_disconnected_game();
    fixture.submit_as_actor(crate::game::Actor::Player(White), create_move(White, 2, 2)).unwrap();
    let code = fixture.copy_turn(Recipient::Guest).unwrap();
    assert_matches!(
        fixture.paste_turn(Recipient::Guest, &code),
        Err(TurnError::Mismatch(ProtocolViolation::Illegal(_)))
    );
    assert_eq!((fixture.guest_game.get_state().move_count, fixture.guest.log()), (0, &GuestLog::default()));
}

#[test]
fn host_with_older_record_answers_with_its_whole_game() {
    let (mut fixture, code) = create_disconnected_game();
    fixture.paste_turn(Recipient::Guest, &code).unwrap();
    submit_and_predict(&mut fixture, create_move(White, 2, 2));
    fixture.host = Host::new(fixture.host.get_secret(), fixture.host.match_options(), JoinPolicy::Ask);
    fixture.host_game = crate::game::Game::new(GameSettings::default()).unwrap();
    let code = fixture.copy_turn(Recipient::Host).unwrap();
    assert_eq!(fixture.paste_turn(Recipient::Host, &code), Err(TurnError::HostBehind));
    let code = fixture.copy_turn(Recipient::Guest).unwrap();
    fixture.clear_events();
    fixture.paste_turn(Recipient::Guest, &code).unwrap();
    assert_matches!(fixture.guest_events[0], GuestEvent::Joined { sync_outcome: SyncOutcome::New, .. });
    fixture.assert_games_equal();
}

#[test]
fn typed_comment_is_one_command_until_it_is_copied() {
    let (mut fixture, _) = create_disconnected_game();
    for length in 1..=200 {
        let comment = GameCommand::Annotate(Annotation::Comment(Record::ROOT, "a".repeat(length)));
        fixture.submit_as_host(comment.clone()).unwrap();
        submit_and_predict(&mut fixture, comment);
    }
    assert_eq!((fixture.host.log().entries.len(), fixture.guest.log().requests.len()), (2, 1));
    assert_eq!(fixture.guest_game.record()[Record::ROOT].get_annotations().comment.len(), 200);
}

#[test]
fn turn_over_the_size_limit_is_neither_created_nor_read() {
    let secret = Secret::generate();
    let comment = GameCommand::Annotate(Annotation::Comment(Record::ROOT, "a".repeat(limits::MAX_TURN_BYTES)));
    let turn = Turn::Requests { sequence: 0, requests: vec![PendingRequest::new(comment, &Default::default())] };
    assert_eq!(turn.encode(secret), Err(TurnError::TooLarge));
    let pasted = PastedTurns::parse(&encode_body(&encode_value(&turn), secret));
    assert_eq!(pasted.get_decode_error(), Some(TurnError::TooLarge));
}

#[test]
fn mutated_turns_do_not_panic() {
    let (mut fixture, code) = create_disconnected_game();
    let mut turns = vec![
        fixture.host.create_turn(&fixture.host_game).unwrap(),
        fixture.host.create_game_turn(&fixture.host_game).unwrap(),
    ];
    fixture.paste_turn(Recipient::Guest, &code).unwrap();
    submit_and_predict(&mut fixture, create_move(White, 2, 2));
    turns.push(fixture.guest.create_turn().unwrap());
    let mut rng = fastrand::Rng::with_seed(1);
    for seed_bytes in turns.iter().map(encode_value).chain([code.into_bytes()]) {
        for _ in 0..500 {
            let mut bytes = seed_bytes.clone();
            for _ in 0..rng.usize(1..4) {
                bytes[rng.usize(..seed_bytes.len())] = rng.u8(..);
            }
            fuzz_turn(&bytes);
        }
    }
}
