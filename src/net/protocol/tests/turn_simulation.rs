//! Seeded simulations that mix connections, restarts, and turns that are lost, repeated or reordered.

use std::collections::HashSet;
use std::time::Duration;

use fastrand::Rng;

use super::fixture::HostGuestFixture;
use super::simulation::{
    break_connections, generate_command, generate_settings, has_duplicate_stone, restart_guest, restart_host,
};
use crate::game::{Game, GameCommand, GamePhase};
use crate::net::*;
use crate::record::GameSettings;
use crate::rules::{Colour, Move};

const GAME_COUNT: u64 = 2000;
const STEP_COUNT: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Workload {
    /// The players only move in turn, so the final record must have exactly the submitted moves.
    Moves,
    /// The players submit any command at any time, so their turns cross.
    AllCommands,
}

/// Counts the scenarios that the simulations covered, so that the test cannot pass vacuously.
#[derive(Debug, Default)]
struct CoverageCounts {
    move_count: usize,
    applied_turn_count: usize,
    repeated_turn_count: usize,
    rejoin_count: usize,
    crossing_count: usize,
    mismatch_count: usize,
}

struct Simulation<'a> {
    fixture: HostGuestFixture,
    rng: Rng,
    seed: u64,
    workload: Workload,
    /// Every copied turn, any of which may be pasted at any later time.
    codes: Vec<(Recipient, String)>,
    submitted_moves: Vec<(Colour, Move)>,
    counts: &'a mut CoverageCounts,
}

impl Simulation<'_> {
    fn run_step(&mut self) {
        let Self { fixture, rng, .. } = self;
        let side = if rng.bool() { Recipient::Host } else { Recipient::Guest };
        match rng.u8(..100) {
            0..40 => self.submit_command(side),
            40..62 => {
                if let Ok(code) = fixture.copy_turn(side) {
                    self.codes.push((side, code));
                    if self.rng.u8(..4) > 0 {
                        self.paste_turn(self.codes.len() - 1);
                    }
                }
            }
            62..70 if !self.codes.is_empty() => {
                let index = rng.usize(..self.codes.len());
                self.paste_turn(index);
            }
            70..82 => {
                let connection_index = fixture.connections.len() - 1;
                for _ in 0..rng.u8(1..8) {
                    if rng.bool() {
                        fixture.deliver_to_host(connection_index);
                    } else {
                        fixture.deliver_to_guest(connection_index);
                    }
                }
            }
            82..87 => fixture.deliver_all(),
            87..91 => {
                fixture.is_reachable = rng.bool();
                break_connections(fixture, rng);
            }
            91..94 => {
                let transient_states =
                    [&fixture.host_game, &fixture.guest_game].map(|game| game.transient_state().clone());
                if side == Recipient::Host {
                    restart_host(fixture, rng)
                } else {
                    restart_guest(fixture, rng)
                }
                for (game, state) in [&mut fixture.host_game, &mut fixture.guest_game].into_iter().zip(transient_states)
                {
                    *game = Game::restore(game.record().clone(), state);
                }
            }
            _ => {
                fixture.now += limits::RECONNECT_DELAY;
                fixture.run_guest();
            }
        }
        self.fixture.guest.predict_requests(&mut self.fixture.guest_game);
    }

    fn submit_command(&mut self, side: Recipient) {
        let fixture = &mut self.fixture;
        let (game, colour) = match side {
            Recipient::Host => (&fixture.host_game, fixture.get_host_colour()),
            Recipient::Guest => (&fixture.guest_game, fixture.guest.get_colour().unwrap()),
        };
        let command = generate_command(game, colour, &mut self.rng);
        let submitted_move = match command {
            GameCommand::Play { played: played_move @ Move::Place(_), .. } => Some((colour, played_move)),
            _ => None,
        };
        let is_awaiting_host = side == Recipient::Guest && fixture.guest.is_awaiting_response();
        let can_move = submitted_move.is_some() && game.get_state().phase == GamePhase::Playing && !is_awaiting_host;
        if self.workload == Workload::Moves && !can_move {
            return;
        }
        let is_accepted = match side {
            Recipient::Host => fixture.submit_as_host(command).is_ok(),
            Recipient::Guest => fixture.submit_as_guest(command).is_ok(),
        };
        self.submitted_moves.extend(submitted_move.filter(|_| is_accepted));
    }

    fn paste_turn(&mut self, index: usize) {
        let (recipient, code) = &self.codes[index];
        let records = [&self.fixture.host_game, &self.fixture.guest_game].map(|game| game.record().clone());
        match self.fixture.paste_turn(*recipient, code) {
            Ok(()) => self.counts.applied_turn_count += 1,
            // The players follow the advice of the error, which is to send the whole game.
            Err(TurnError::Mismatch(_)) if self.workload == Workload::AllCommands => {
                let turn = self.fixture.host.create_game_turn(&self.fixture.host_game).unwrap();
                self.fixture.host.mark_turn_sent();
                let code = turn.encode(self.fixture.host.get_secret()).unwrap();
                assert_eq!(self.fixture.paste_turn(Recipient::Guest, &code), Ok(()), "seed {}", self.seed);
                self.counts.mismatch_count += 1;
            }
            Err(error) => {
                assert_eq!(error, TurnError::Repeated, "seed {}", self.seed);
                assert_eq!([self.fixture.host_game.record(), self.fixture.guest_game.record()], records.each_ref());
                self.counts.repeated_turn_count += 1;
            }
        }
    }

    /// Delivers everything that is outstanding, either by connection or by two turns in each direction.
    fn synchronise_games(&mut self) {
        self.fixture.is_reachable = self.rng.bool();
        break_connections(&mut self.fixture, &mut self.rng);
        self.fixture.advance_time(Duration::from_secs(2));
        for recipient in [Recipient::Host, Recipient::Guest].repeat(2) {
            if let Ok(code) = self.fixture.copy_turn(recipient) {
                self.codes.push((recipient, code));
                self.paste_turn(self.codes.len() - 1);
            }
        }
    }

    fn check_outcome(&mut self) {
        let Self { fixture, seed, counts, .. } = self;
        let record = fixture.host_game.record();
        assert_eq!(record, fixture.guest_game.record(), "seed {seed}");
        assert_eq!(fixture.host_game.transient_state(), fixture.guest_game.transient_state(), "seed {seed}");
        assert_eq!(fixture.guest.create_turn(), Err(TurnError::Empty), "seed {seed}");
        let unique_ids: HashSet<_> = fixture.applied_requests.iter().map(|id| id.0).collect();
        assert_eq!(fixture.applied_requests.len(), unique_ids.len(), "seed {seed}: a request was applied twice");
        assert!(!has_duplicate_stone(&fixture.host_game), "seed {seed}");
        if self.workload == Workload::Moves {
            let moves = record.get_path_to(record.head()).into_iter().filter_map(|node| record[node].step().get_move());
            let placements: Vec<_> = moves.filter(|&(_, played_move)| played_move != Move::Pass).collect();
            assert_eq!((&placements, fixture.list_rejections()), (&self.submitted_moves, Vec::new()), "seed {seed}");
            counts.move_count += placements.len();
        }
        counts.rejoin_count += fixture.host_events.iter().filter(|event| **event == HostEvent::Joined).count();
        for event in &fixture.guest_events {
            match event {
                GuestEvent::Lost(Some(error)) | GuestEvent::Ended(error) => panic!("seed {seed}: {error}"),
                GuestEvent::Joined { sync_outcome, .. } if *sync_outcome != SyncOutcome::Continued => {
                    assert!(self.workload == Workload::AllCommands, "seed {seed}: {sync_outcome:?}");
                    counts.crossing_count += usize::from(*sync_outcome == SyncOutcome::Crossed);
                }
                _ => {}
            }
        }
    }
}

fn simulate_games(workload: Workload) -> CoverageCounts {
    let mut counts = CoverageCounts::default();
    for seed in 0..GAME_COUNT {
        let mut rng = Rng::with_seed(seed);
        let settings = generate_settings(&mut rng);
        let free_board = settings.free_board && workload == Workload::AllCommands;
        let fixture = HostGuestFixture::new_joined(GameSettings { free_board, ..settings });
        let mut simulation = Simulation {
            fixture,
            rng,
            seed,
            workload,
            codes: Vec::new(),
            submitted_moves: Vec::new(),
            counts: &mut counts,
        };
        for _ in 0..STEP_COUNT {
            simulation.run_step();
        }
        simulation.synchronise_games();
        simulation.check_outcome();
    }
    println!("{counts:?}");
    let scenario_counts = [counts.applied_turn_count, counts.repeated_turn_count, counts.rejoin_count];
    assert!(scenario_counts.iter().all(|&count| count > GAME_COUNT as usize), "{counts:?}");
    counts
}

#[test]
fn no_move_is_lost_or_doubled_across_connections_turns_and_restarts() {
    assert!(simulate_games(Workload::Moves).move_count > 3 * GAME_COUNT as usize);
}

#[test]
fn records_converge_when_turns_cross() {
    let counts = simulate_games(Workload::AllCommands);
    assert!(counts.crossing_count > GAME_COUNT as usize / 200, "{counts:?}");
    assert!(counts.mismatch_count < counts.applied_turn_count / 100, "{counts:?}");
}
