//! The encoding of messages and snapshots.

use std::time::Duration;

use super::fixture::{HostGuestFixture, MATCH_OPTIONS, create_invite_target, create_move};
use crate::game::{
    Annotation, BoardEdit, ColouredGhostEdit, CommandError, Game, GameCommand, GhostEdit, LocalEdit, Proposal,
};
use crate::net::protocol::codec::{FrameDecoder, encode_frame, encode_value};
use crate::net::protocol::message::{GuestMessage, HostMessage};
use crate::net::protocol::presentation::PresentedVariation;
use crate::net::protocol::snapshot::{GameDigest, GameSnapshot};
use crate::net::*;
use crate::plane::Point;
use crate::record::{
    BuiltInBot, ClockReading, GameInfo, GameSettings, Mark, MarkSymbol, MistakeAnnotation, NodeId, Overtime,
    PositionEvaluation, TimeControl,
};
use crate::rules::Colour::{Black, White};
use crate::rules::{GoRules, IllegalMove, Move, Rules, Stone};

fn create_all_commands() -> Vec<GameCommand> {
    let position = Point::new(1.5, 2.5);
    let node = NodeId(0);
    let time = Duration::from_millis(1500);
    let clock = Some(TimeControl { main: time, overtime: Overtime::Byoyomi { period: time, periods: 3 } });
    let settings = GameSettings { clock, handicap: 2, ..GameSettings::new(Rules::Go(GoRules::Aga)) };
    let proposals = [
        Proposal::Undo(Some(White)),
        Proposal::Redo(None),
        Proposal::GoTo(node),
        Proposal::NewGame(settings),
        Proposal::Rematch,
        Proposal::EndNow,
        Proposal::FreeBoard,
        Proposal::Continue(Black),
        Proposal::CarryToPlane,
    ];
    let ghosts = [
        GhostEdit::Add(vec![position]),
        GhostEdit::Remove(position),
        GhostEdit::Move { from: position, to: position },
        GhostEdit::Clear,
    ];
    let marks = vec![Mark { at: position, symbol: MarkSymbol::Label("A".into()) }];
    let annotations =
        [Annotation::Comment(node, "é".into()), Annotation::Marks(node, marks), Annotation::Name(White, "Ada".into())];
    let mut commands = vec![
        create_move(Black, 3, 4),
        GameCommand::Play { colour: White, played: Move::Pass, clock: Some(ClockReading { main: time, periods: 2 }) },
        GameCommand::MarkDead { groups: vec![position], dead: true },
        GameCommand::Agree(Proposal::Rematch),
    ];
    commands.extend([
        GameCommand::Resign(White),
        GameCommand::TimeOut(Black),
        GameCommand::AcceptCount(White),
        GameCommand::Resume,
        GameCommand::Decline,
    ]);
    commands.extend(
        [
            BoardEdit::Add(Stone::new(White, position)),
            BoardEdit::RemoveStone(position),
            BoardEdit::RemoveGroup(position),
        ]
        .map(GameCommand::Edit),
    );
    commands.extend(proposals.map(GameCommand::Propose));
    commands.extend(ghosts.map(|edit| GameCommand::Ghosts { node: Some(node), edit }));
    commands.extend(annotations.map(GameCommand::Annotate));
    commands
}

fn create_player_messages() -> (Vec<GuestMessage>, Vec<HostMessage>) {
    let secret = Secret([7; 16]);
    let id = RequestId(300);
    let mut game = Game::default();
    game.submit_command(crate::game::Actor::Session, create_move(Black, 3, 4)).unwrap();
    let digest = GameDigest::from_game(&game);
    let mut to_host = vec![
        GuestMessage::Authenticate(secret),
        GuestMessage::JoinRequest { commitment: [1; 32], name: "Ada".into() },
        GuestMessage::RevealNonce([2; 16]),
    ];
    to_host.extend([
        GuestMessage::Chat("hi".into()),
        GuestMessage::Assistance(DeclaredAssistance::Computer),
        GuestMessage::Leave,
    ]);
    to_host.extend(
        create_all_commands()
            .into_iter()
            .map(|command| GuestMessage::Request(GuestRequest { id, revision: 0, command })),
    );
    let rejections = [
        CommandError::from(IllegalMove::Opening).into(),
        CommandError::RecordFull.into(),
        RequestError::Stale,
        RequestError::TooLarge,
    ];
    let mut to_guest =
        vec![HostMessage::Challenge([3; 16]), HostMessage::Admitted(secret), HostMessage::Close(CloseReason::Left)];
    to_guest.extend([
        HostMessage::HostCommand(GameCommand::Resume, digest),
        HostMessage::Confirmed { id, clock: None, digest },
    ]);
    to_guest.extend(rejections.map(|rejection| HostMessage::Rejected(id, rejection)));
    to_guest.extend([
        HostMessage::ElapsedTime(Duration::from_secs(1)),
        HostMessage::Chat("hi".into()),
        HostMessage::Assistance(DeclaredAssistance::Hints),
        HostMessage::SaveFailed,
    ]);
    (to_host, to_guest)
}

fn create_spectator_and_presentation_messages() -> (Vec<GuestMessage>, Vec<HostMessage>) {
    let position = Point::new(1.5, 2.5);
    let digest = GameDigest::from_game(&Game::default());
    let line = Some(vec![(Black, Move::Place(position))]);
    let coloured_ghosts = vec![Stone::new(White, position)];
    let board = PresentedBoard {
        node: NodeId(0),
        line,
        ghosts: vec![position],
        coloured_ghosts,
        marks: vec![Mark { at: position, symbol: MarkSymbol::Cross }],
    };
    let updates = [
        PresentationUpdate::Presenter(Some(PresenterRole::Guest)),
        PresentationUpdate::Board(board),
        PresentationUpdate::Pointer(Some(position)),
    ];
    let speakers = [ChatAuthor::Host(Black), ChatAuthor::Guest(White), ChatAuthor::Watcher("Cy".into())];
    let lines = speakers.map(|speaker| ChatLine { speaker, text: "hi".into() });
    let mut to_host = vec![GuestMessage::Spectate { secret: Secret([7; 16]), name: "Cy".into() }];
    to_host.extend(updates.clone().map(GuestMessage::Presentation));
    let mut to_guest = vec![
        HostMessage::PlayerCommand(crate::game::Actor::Player(Black), create_move(Black, 3, 4), digest),
        HostMessage::ForwardedChat(lines[2].clone()),
        HostMessage::ChatLog(lines.into()),
        HostMessage::Spectators(vec!["Cy".into()]),
        HostMessage::Close(CloseReason::SpectatorLimit),
    ];
    to_guest.extend(updates.map(HostMessage::Presentation));
    (to_host, to_guest)
}

fn create_variation_message() -> HostMessage {
    let position = Point::new(1.5, 2.5);
    let marks = vec![Mark { at: position, symbol: MarkSymbol::Cross }];
    HostMessage::Variation(
        PresentedVariation { from: NodeId(0), moves: vec![(Black, Move::Place(position))], marks },
        GameDigest::from_game(&Game::default()),
    )
}

/// If this fails, the encoding has changed: increment `PROTOCOL_VERSION`, and update the checksum.
#[test]
fn message_encoding_is_stable_within_a_version() {
    assert_eq!(encode_greeting(PROTOCOL_VERSION), b"lineless\x04\0\x04\0");
    assert_eq!(encode_frame(&GuestMessage::Chat("hi".into())), b"\x04\0\0\0\x04\x02hi");
    assert_eq!(crc32fast::hash(&encode_value(&(create_player_messages(), MATCH_OPTIONS))), 1_487_893_246);
    assert_eq!(crc32fast::hash(&encode_value(&create_spectator_and_presentation_messages())), 565_941_369);
    assert_eq!(crc32fast::hash(&encode_value(&create_variation_message())), 738_818_747);
}

#[test]
fn host_disconnects_spectator_on_request_or_excess_chat() {
    let request =
        GuestMessage::Request(GuestRequest { id: RequestId(1), revision: 0, command: GameCommand::Resign(White) });
    for bytes in [encode_frame(&request), encode_frame(&GuestMessage::Chat("hi".into())).repeat(100)] {
        let mut fixture = HostGuestFixture::new_joined(GameSettings::default());
        fixture.add_spectator();
        fixture.write_to_host(bytes);
        fixture.deliver_all();
        assert_eq!(
            (
                fixture.host.participants().spectator_names.len(),
                fixture.host_game.get_game_result(),
                fixture.host.get_peer_status()
            ),
            (0, None, PeerStatus::Connected)
        );
    }
}

#[test]
fn private_data_changes_neither_snapshot_nor_digest() {
    let mut game = Game::default();
    game.submit_command(crate::game::Actor::Session, create_move(Black, 3, 4)).unwrap();
    let expected = (GameSnapshot::from_game(&game), GameDigest::from_game(&game));
    let head = game.record().head();
    let edit = ColouredGhostEdit::Add(Stone::new(White, Point::lattice(1, 1)));
    let evaluation = PositionEvaluation { lead: 9.75, win_rate: 0.5, visit_count: 100, best_move: Some(Move::Pass) };
    let mistake = MistakeAnnotation { loss: 3.0, better_line: vec![Move::Pass], explanation: None };
    let mut game_info = GameInfo::default();
    game_info.bots.black = Some(BuiltInBot::Random);
    for local_edit in [
        LocalEdit::ColouredGhosts { node: None, edit },
        LocalEdit::Evaluation(head, evaluation),
        LocalEdit::Findings { end: head, findings: vec![(head, mistake)] },
        LocalEdit::GameInfo(game_info),
    ] {
        game.apply_local_edit(local_edit).unwrap();
        assert_eq!((GameSnapshot::from_game(&game), GameDigest::from_game(&game)), expected);
    }
}

#[test]
fn snapshot_keeps_all_shared_data() {
    let saved = include_str!("../../../../tests/fixtures/version-1.ron");
    let record = crate::formats::read_records(saved.as_bytes(), None).unwrap().remove(0);
    let received = GameSnapshot::from_game(&Game::from_record(record.clone())).unwrap().restore_game().unwrap();
    assert_eq!(received.record(), &record);
}

#[test]
fn decoder_reassembles_any_chunk_size() {
    let sent = create_player_messages().0;
    let stream = [encode_greeting(PROTOCOL_VERSION), sent.iter().flat_map(encode_frame).collect()].concat();
    for chunk_size in [1, 3, 13, stream.len()] {
        let mut decoder = FrameDecoder::default();
        let mut received = Vec::<GuestMessage>::new();
        for bytes in stream.chunks(chunk_size) {
            decoder.push(bytes);
            received.extend(
                std::iter::from_fn(|| decoder.decode_next(limits::MAX_GUEST_MESSAGE_BYTES).unwrap())
                    .map(|(message, _)| message),
            );
        }
        assert_eq!(received, sent);
    }
}

#[test]
fn decoder_rejects_foreign_magic() {
    let mut decoder = FrameDecoder::default();
    decoder.push(b"GET / HTTP/1.1\r\n");
    assert_eq!(decoder.decode_next::<GuestMessage>(100), Err(ProtocolViolation::UnknownProtocol.into()));
}

/// If `LINELESS_FUZZ_CORPUS` is set, the test also writes the valid frames to that directory as a seed corpus.
#[test]
fn corrupt_messages_do_not_panic() {
    let (mut to_host, mut to_guest) = create_player_messages();
    let extra_messages = create_spectator_and_presentation_messages();
    to_host.extend(extra_messages.0);
    to_guest.extend(extra_messages.1.into_iter().chain([create_variation_message()]));
    let welcome = encode_frame(&HostMessage::Welcome(
        MATCH_OPTIONS,
        GameSnapshot::from_game(&Game::default()).unwrap(),
        vec![RequestId(1)],
        0,
    ));
    let mut frames: Vec<_> =
        to_host.iter().map(encode_frame).chain(to_guest.iter().map(encode_frame)).chain([welcome]).collect();
    frames.push(create_spectator_and_presentation_messages().0[1..].iter().flat_map(encode_frame).collect());
    let rendezvous =
        Some(RelayAddress { key: [9; 32], relays: "https://relay.example.org:8443, https://[::1]".parse().unwrap() });
    frames.push(encode_value(&Invite {
        rendezvous,
        ..create_invite_target(Secret([7; 16])).as_invite().unwrap().clone()
    }));
    if let Some(corpus) = std::env::var_os("LINELESS_FUZZ_CORPUS").map(std::path::PathBuf::from) {
        for (index, seed) in frames.iter().enumerate() {
            std::fs::write(corpus.join(index.to_string()), seed).unwrap();
        }
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut bytes = rng.choice(&frames).unwrap().clone();
        for _ in 0..rng.u8(1..4) {
            let index = rng.usize(4..bytes.len());
            bytes[index] = if rng.bool() { rng.u8(..) } else { 255 };
        }
        fuzz_protocol(&bytes);
    }
}

/// A guest's `.pending` file holds commands in RON, so a renamed variant or field needs `#[serde(rename)]`.
#[test]
fn stored_requests_remain_readable() {
    let stored = include_str!("../../../../tests/fixtures/every-command.pending");
    let requests: Vec<PendingRequest> = ron::from_str(stored).unwrap();
    assert_eq!(requests.into_iter().map(|request| request.command).collect::<Vec<_>>(), create_all_commands());
}
