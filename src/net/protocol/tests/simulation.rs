//! Seeded simulations with concurrent commands, disconnections and restarts. In each, the host, the guest and the
//! spectator must end with equal records and the same presenter.

use std::collections::HashSet;
use std::time::Duration;

use fastrand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::fixture::{HostGuestFixture, create_invite_target};
use crate::game::{Annotation, BoardEdit, Game, GameCommand, GamePhase, GhostEdit, Proposal};
use crate::net::*;
use crate::plane::Point;
use crate::record::{GameSettings, Mark, MarkSymbol, NodeStep, Record};
use crate::rules::{Colour, GameKind, Move, Rules, Stone};

const GAME_COUNT: u64 = 2000;
const STEP_COUNT: usize = 120;

pub fn generate_settings(rng: &mut Rng) -> GameSettings {
    let description = rng.choice(GameKind::ALL).unwrap().get_description();
    let rules = *rng.choice(description.rule_sets).unwrap();
    GameSettings { size: (*description.sizes.start()).max(5), free_board: rng.u8(..4) == 0, ..GameSettings::new(rules) }
}

pub fn generate_point(game: &Game, rng: &mut Rng) -> Point {
    let size = game.get_settings().size;
    let mut coordinate = || 0.5 + rng.f64() * (size - 1) as f64;
    let position = Point::new(coordinate(), coordinate());
    if game.get_settings().rules == Rules::Lineless { position } else { position.snap_to_lattice(size) }
}

fn generate_proposal(game: &Game, colour: Colour, rng: &mut Rng) -> Proposal {
    match rng.u8(..12) {
        0 => Proposal::NewGame(generate_settings(rng)),
        1 => Proposal::Rematch,
        2 => Proposal::EndNow,
        3 => Proposal::FreeBoard,
        4 | 5 => Proposal::Continue(colour),
        6 => Proposal::Redo(None),
        7 => Proposal::GoTo(rng.choice(game.record().iter_subtree(Record::ROOT).collect::<Vec<_>>()).unwrap()),
        8 => Proposal::CarryToPlane,
        _ => Proposal::Undo(None),
    }
}

/// Returns a random command that is usually valid in the current phase of `game`.
pub fn generate_command(game: &Game, colour: Colour, rng: &mut Rng) -> GameCommand {
    let position = generate_point(game, rng);
    let stone = rng.choice(game.get_board().list_stones()).map_or(position, |stone| stone.at);
    let peer_proposal = game.transient_state().proposal.clone().filter(|pending| pending.proposer != colour);
    match (rng.u8(..40), game.get_state().phase, peer_proposal) {
        (..24, _, Some(pending)) => GameCommand::Agree(pending.proposal),
        (0..4, ..) | (_, GamePhase::Over, None) => GameCommand::Propose(generate_proposal(game, colour, rng)),
        (4 | 5, ..) => GameCommand::Ghosts { node: None, edit: GhostEdit::Add(vec![position]) },
        (6, ..) => GameCommand::Ghosts { node: None, edit: GhostEdit::Clear },
        (7, ..) => GameCommand::Annotate(Annotation::Comment(game.record().head(), format!("{colour} \"was\" here"))),
        (8, ..) if rng.u8(..4) == 0 => GameCommand::Resign(colour),
        (8, ..) | (24..28, _, Some(_)) => GameCommand::Decline,
        (14..17, GamePhase::Free, _) => GameCommand::Edit(BoardEdit::Move { from: stone, to: position }),
        (9..14, GamePhase::Free, _) => GameCommand::Edit(BoardEdit::RemoveGroup(stone)),
        (_, GamePhase::Free, _) => GameCommand::Edit(BoardEdit::Add(Stone::new(colour, position))),
        (9..13, GamePhase::Marking, _) => GameCommand::Resume,
        (13..24, GamePhase::Marking, _) => GameCommand::MarkDead { groups: vec![stone], dead: rng.bool() },
        (_, GamePhase::Marking, _) => GameCommand::AcceptCount(colour),
        (9..18, ..) => GameCommand::from_move(colour, Move::Pass),
        _ if game.get_settings().rules == Rules::Lineless => GameCommand::from_move(colour, Move::Place(position)),
        _ => GameCommand::from_move(
            colour,
            Move::Place(rng.choice(game.get_board().list_legal_points(colour)).unwrap_or(position)),
        ),
    }
}

fn generate_presentation_update(
    game: &Game,
    presentation: &Presentation,
    role: PresenterRole,
    rng: &mut Rng,
) -> PresentationUpdate {
    let node = rng.choice(game.record().iter_subtree(Record::ROOT).collect::<Vec<_>>()).unwrap();
    let position = generate_point(game, rng);
    let length = rng.usize(..3);
    let line =
        (0..length).map(|_| (rng.choice(Colour::BOTH).unwrap(), Move::Place(generate_point(game, rng)))).collect();
    match rng.u8(..8) {
        _ if presentation.presenter != Some(role) => PresentationUpdate::Presenter(Some(role)),
        0 => PresentationUpdate::Presenter(None),
        1..4 => PresentationUpdate::Pointer(Some(position)),
        _ => PresentationUpdate::Board(PresentedBoard {
            node,
            line: Some(line),
            ghosts: vec![position],
            coloured_ghosts: Vec::new(),
            marks: vec![Mark { at: position, symbol: MarkSymbol::Cross }],
        }),
    }
}

/// Truncates the events in flight at a random index in each direction. The host is not always notified.
pub fn break_connections(fixture: &mut HostGuestFixture, rng: &mut Rng) {
    for (connection_index, connection) in
        fixture.connections.iter_mut().enumerate().filter(|(_, connection)| !connection.is_closed)
    {
        let closed = TransportEvent::Closed(ConnectionId(connection_index as u64));
        connection.is_closed = true;
        connection.to_host.truncate(rng.usize(..=connection.to_host.len()));
        connection.to_host.extend(rng.bool().then_some(closed.clone()));
        // The first event is kept, because a guest always receives the result of dialling.
        connection.to_guest.truncate(rng.usize(..=connection.to_guest.len()).max(1));
        connection.to_guest.push_back(closed);
    }
}

fn reload_value<T: Serialize + DeserializeOwned>(value: &T) -> T {
    ron::from_str(&ron::to_string(value).unwrap()).unwrap()
}

/// Only what the session stores survives a restart.
pub fn restart_host(fixture: &mut HostGuestFixture, rng: &mut Rng) {
    break_connections(fixture, rng);
    for connection in &mut fixture.connections {
        connection.to_host.clear();
    }
    let spectator_secret = fixture.host.get_spectator_secret();
    let chat = fixture.host.participants().chat.lines().to_vec();
    fixture.host = Host::new(fixture.host.get_secret(), fixture.host.match_options(), JoinPolicy::Ask)
        .with_seat_taken()
        .with_participants(spectator_secret, chat)
        .with_log(reload_value(fixture.host.log()));
    fixture.host_game = Game::from_record(fixture.host_game.record().clone());
}

pub fn restart_guest(fixture: &mut HostGuestFixture, rng: &mut Rng) {
    break_connections(fixture, rng);
    for connection in fixture.connections.iter_mut().filter(|connection| !connection.is_spectator) {
        connection.to_guest.clear();
    }
    fixture.guest =
        Guest::new(create_invite_target(fixture.host.get_secret()), "", fixture.guest.match_options(), fixture.now)
            .with_unlimited_retries()
            .with_log(reload_value(fixture.guest.log()));
    fixture.guest_game = Game::from_record(fixture.guest_game.record().clone());
}

/// Random off-lattice positions are unique, so two equal ones on the path to the head mean a command was applied twice.
pub fn has_duplicate_stone(game: &Game) -> bool {
    let steps = game.head().path().iter().filter_map(|&(node, _)| game.record()[node].step().get_effect());
    let mut placed: Vec<_> = steps.flat_map(|effect| effect.get_placed_stones()).map(|stone| stone.at).collect();
    placed.retain(|position| position.to_lattice_coordinates(game.get_settings().size).is_none());
    placed.sort_by(Point::total_cmp);
    placed.windows(2).any(|pair| pair[0] == pair[1])
}

/// Counts the scenarios that the simulations covered, so that the test cannot pass vacuously.
#[derive(Debug, Default)]
struct CoverageCounts {
    move_count: usize,
    rejoin_count: usize,
    stale_request_count: usize,
    result_count: usize,
    presentation_count: usize,
    variation_count: usize,
}

fn simulate_game(seed: u64, counts: &mut CoverageCounts) {
    let rng = &mut Rng::with_seed(seed);
    let mut fixture = HostGuestFixture::new_joined(generate_settings(rng));
    fixture.add_spectator();
    let mut has_guest_restarted = false;
    for _ in 0..STEP_COUNT {
        let connection_index = fixture.connections.len()
            - 1
            - if rng.u8(..4) == 0 { rng.usize(..fixture.connections.len()) } else { rng.usize(..2) };
        let guest_colour = fixture.guest.get_colour().unwrap();
        match rng.u8(..112) {
            100..106 => {
                fixture.host.update_presentation(
                    PresenterRole::Host,
                    generate_presentation_update(
                        &fixture.host_game,
                        &fixture.host.participants().presentation,
                        PresenterRole::Host,
                        rng,
                    ),
                    &fixture.host_game,
                );
                fixture.run_host();
            }
            106.. => {
                fixture.guest.update_presentation(
                    generate_presentation_update(
                        &fixture.guest_game,
                        &fixture.guest.participants().presentation,
                        PresenterRole::Guest,
                        rng,
                    ),
                    &fixture.guest_game,
                );
                fixture.run_guest();
            }
            0..22 => drop(fixture.submit_as_host(generate_command(&fixture.host_game, fixture.get_host_colour(), rng))),
            22..44 => drop(fixture.submit_as_guest(generate_command(&fixture.guest_game, guest_colour, rng))),
            44..60 => {
                for _ in 0..rng.u8(1..6) {
                    fixture.deliver_to_host(connection_index);
                }
            }
            60..76 => {
                for _ in 0..rng.u8(1..6) {
                    fixture.deliver_to_guest(connection_index);
                }
            }
            76..88 => fixture.deliver_all(),
            88..90 => break_connections(&mut fixture, rng),
            90 => restart_host(&mut fixture, rng),
            91 => {
                restart_guest(&mut fixture, rng);
                has_guest_restarted = true;
            }
            _ => {
                fixture.now += limits::RECONNECT_DELAY;
                fixture.run_guest();
            }
        }
    }
    fixture.advance_time(Duration::from_secs(2));
    assert_eq!(fixture.host_game.record(), fixture.guest_game.record(), "seed {seed}");
    assert_eq!(fixture.host_game.transient_state(), fixture.guest_game.transient_state(), "seed {seed}");
    assert_eq!(Some(fixture.host.match_options()), fixture.guest.match_options(), "seed {seed}");
    let (spectator, spectator_game) = fixture.spectator.as_ref().unwrap();
    assert_eq!(
        (spectator_game.record(), &spectator.participants().presentation),
        (fixture.host_game.record(), &fixture.host.participants().presentation),
        "seed {seed}"
    );
    assert_eq!(
        fixture.guest.participants().presentation.presenter,
        fixture.host.participants().presentation.presenter,
        "seed {seed}"
    );
    counts.presentation_count += usize::from(spectator.participants().presentation.presenter.is_some());
    counts.variation_count += fixture.recorded_variation_count;
    assert_eq!(
        fixture.applied_requests.len(),
        fixture.applied_requests.iter().map(|id| id.0).collect::<HashSet<_>>().len(),
        "seed {seed}: a request was applied twice"
    );
    assert!(!fixture.guest.is_awaiting_response() && !has_duplicate_stone(&fixture.host_game), "seed {seed}");
    assert_eq!(fixture.host_game.record().validate(), Ok(()), "seed {seed}");
    assert!(!fixture.host_events.iter().any(|event| matches!(event, HostEvent::GuestDisconnected(_))), "seed {seed}");
    for event in &fixture.guest_events {
        match event {
            GuestEvent::Lost(Some(error)) | GuestEvent::Ended(error) => panic!("seed {seed}: {error}"),
            // Only a restarted guest can lack the record of its agreement to a new game.
            GuestEvent::Joined { sync_outcome: SyncOutcome::Unexpected, .. } => {
                assert!(has_guest_restarted, "seed {seed}")
            }
            GuestEvent::Joined { .. } => counts.rejoin_count += 1,
            GuestEvent::Rejected(RequestError::Stale) => counts.stale_request_count += 1,
            _ => {}
        }
    }
    let record = fixture.host_game.record();
    counts.move_count += record.node_count() - 1;
    counts.result_count +=
        record.iter_subtree(Record::ROOT).filter(|&node| matches!(record[node].step(), NodeStep::End(_))).count();
}

#[test]
fn records_converge_despite_races_disconnects_and_restarts() {
    let mut counts = CoverageCounts::default();
    for seed in 0..GAME_COUNT {
        simulate_game(seed, &mut counts);
    }
    let game_count = GAME_COUNT as usize;
    assert!(
        counts.move_count > 4 * game_count
            && counts.rejoin_count > game_count
            && counts.stale_request_count > game_count / 2
            && counts.result_count > game_count / 10
            && counts.presentation_count > game_count / 10
            && counts.variation_count > game_count / 4,
        "{counts:?}"
    );
    println!("{counts:?}");
}
