//! An endless series of self-play games, which are played for area without komi until every dead stone is captured.

use std::collections::VecDeque;

use fastrand::Rng;
use half::f16;
use lineless::internals::bot::lineless::State;
use lineless::internals::bot::lineless::board::{FastBoard, FinalInfluence};
use lineless::internals::bot::lineless::evaluator::planes::InputPlanes;
use lineless::internals::bot::orient_value;
use lineless::internals::bot::search::{SearchState, Value};
use lineless::internals::rules::{Colour, Move};

use crate::layout::{CANDIDATE_COUNT, Layout, MoveFeatures};
use crate::openings::Opening;
use crate::response::{Response, StoredOutput};
use crate::search::{HalvingSchedule, HalvingSearch};

const SCHEDULE: HalvingSchedule = &[(10, 1), (4, 3), (2, 4)];
const SETTLED_SCHEDULE: HalvingSchedule = &[(4, 1)];

/// A position is settled when its spread is below this fraction of the board's size.
const SETTLED_SPREAD: f32 = 0.2;
const SETTLED_RECORD_PROBABILITY: f32 = 0.3;

/// A long game emits the records of its oldest `EMITTED_TURN_COUNT` turns whenever `MAX_PENDING_TURNS` are pending, so
/// that the trainer does not wait for its end.
const MAX_PENDING_TURNS: usize = 64;
const EMITTED_TURN_COUNT: usize = 20;

/// A turn whose value targets are not known yet. The estimates are for Black.
struct Turn {
    mover: Colour,
    record: Option<Vec<f16>>,
    /// Whether the search's move was played, so that later values also apply to this position.
    is_on_policy: bool,
    lead: f32,
    ownership: Vec<f32>,
}

/// The position for which a response is awaited.
enum Awaited {
    Nothing,
    Root,
    Leaf { mover: Colour },
}

pub struct Game {
    layout: Layout,
    rng: Rng,
    opening: Opening,
    state: State,
    turn_count: usize,
    /// The first game plays this many turns without a search, so that the games of a lane are in different phases.
    unsearched_turn_count: usize,
    pending_turns: VecDeque<Turn>,
    awaited: Awaited,
    search: HalvingSearch,
    root_output: StoredOutput,
    root_features: Vec<MoveFeatures>,
    root_record: Option<Vec<f16>>,
}

impl Game {
    pub fn new(size: usize, mut rng: Rng) -> Self {
        Self {
            layout: Layout::new(size),
            opening: Opening::sample(size, &mut rng),
            state: State { board: FastBoard::new(size), mover: Colour::Black, pass_count: 0 },
            turn_count: 0,
            unsearched_turn_count: rng.usize(..size * size * 2 / 3),
            pending_turns: VecDeque::new(),
            awaited: Awaited::Nothing,
            search: HalvingSearch::default(),
            root_output: StoredOutput::default(),
            root_features: Vec::new(),
            root_record: None,
            rng,
        }
    }

    /// Consumes the `response` to `request`, overwrites `request` with the next one, and appends any finished
    /// `records`. Returns whether a game has ended. The first call ignores `response`.
    pub fn advance(&mut self, response: &Response, request: &mut [f16], records: &mut Vec<f16>) -> bool {
        match self.awaited {
            Awaited::Nothing => {
                self.request_root(request);
                return false;
            }
            Awaited::Root => self.start_search(response, request),
            Awaited::Leaf { mover } => {
                let output = self.search.get_leaf_output();
                output.store_response(response, mover);
                let lead = output.value.lead;
                self.search.back_up(lead);
            }
        }
        if let Some(leaf) = self.search.select_leaf(&self.state, response.policy_weights, &mut self.rng) {
            let planes = InputPlanes::new(&leaf.board, leaf.mover);
            self.layout.write_request(request, &planes);
            self.search.get_leaf_output().group_features = planes.group_features;
            self.awaited = Awaited::Leaf { mover: leaf.mover };
            return false;
        }
        self.play_turn();
        // Cycles longer than ko are legal, so a game needs a move limit.
        let is_over = self.state.pass_count >= 2 || self.turn_count >= 2 * self.state.board.size().pow(2);
        if is_over {
            self.finish_game(records);
        } else if self.pending_turns.len() >= MAX_PENDING_TURNS {
            let latest = &self.pending_turns[self.pending_turns.len() - 1];
            let value = Value { lead: latest.lead, ..self.root_output.value };
            self.emit_records(EMITTED_TURN_COUNT, value, latest.ownership.clone(), records);
        }
        self.request_root(request);
        is_over
    }

    fn request_root(&mut self, request: &mut [f16]) {
        let planes = InputPlanes::new(&self.state.board, self.state.mover);
        self.layout.write_request(request, &planes);
        self.root_output.group_features = planes.group_features;
        self.awaited = Awaited::Root;
    }

    fn start_search(&mut self, response: &Response, request: &[f16]) {
        let size = self.state.board.size();
        self.root_output.store_response(response, self.state.mover);
        let (priors, features) =
            self.root_output.compute_policy(&self.state, response.policy_weights, CANDIDATE_COUNT, &mut self.rng);
        let (schedule, record_probability) = if self.turn_count < self.unsearched_turn_count {
            (&[][..], 0.0)
        } else if self.root_output.value.spread < SETTLED_SPREAD * size as f32 {
            (SETTLED_SCHEDULE, SETTLED_RECORD_PROBABILITY)
        } else {
            (SCHEDULE, 1.0)
        };
        self.root_features = features;
        self.root_record = (self.rng.f32() < record_probability).then(|| self.layout.create_record(request));
        let noise_scale = if self.turn_count < size { 1.0 } else { 0.3 };
        self.search.start(self.root_output.value, &priors, schedule, noise_scale, &mut self.rng);
    }

    fn play_turn(&mut self) {
        let mover = self.state.mover;
        let result = self.search.compute_result(mover);
        let mut record = self.root_record.take();
        if let Some(record) = &mut record {
            for (index, target) in result.policy.iter().enumerate() {
                if let Move::Place(position) = target.played {
                    self.layout.write_candidate(
                        record,
                        index,
                        position,
                        &self.root_features[index],
                        target.probability,
                    );
                } else {
                    self.layout.write_pass_target(record, target.probability);
                }
            }
        }
        let replacement = self.opening.sample_replacement(self.turn_count, &self.state, result.played, &mut self.rng);
        let is_handicap = self.opening.is_handicap(self.turn_count);
        let is_on_policy = replacement.is_none() && !is_handicap;
        let ownership = self.root_output.read_ownership(&self.state);
        self.pending_turns.push_back(Turn { mover, record, is_on_policy, lead: result.lead, ownership });
        self.state.play(replacement.unwrap_or(result.played));
        if is_handicap {
            self.state.mover = Colour::Black;
        }
        self.turn_count += 1;
    }

    fn finish_game(&mut self, records: &mut Vec<f16>) {
        let size = self.state.board.size();
        let influence = FinalInfluence::new(&self.state.board);
        let value = Value { lead: influence.compute_lead(Colour::Black), spread: 0.0 };
        self.emit_records(self.pending_turns.len(), value, influence.to_map().values, records);
        self.opening = Opening::sample(size, &mut self.rng);
        self.state = State { board: FastBoard::new(size), mover: Colour::Black, pass_count: 0 };
        self.turn_count = 0;
        self.unsearched_turn_count = 0;
    }

    /// Removes the oldest `turn_count` pending turns, and appends their records with TD(λ) returns. `final_value` and
    /// `ownership` describe the position after the latest turn, and each result is a sample of `final_value`.
    fn emit_records(&mut self, turn_count: usize, final_value: Value, mut ownership: Vec<f32>, records: &mut Vec<f16>) {
        let on_policy_lambda = 1.0 - 1.0 / self.state.board.size().max(8) as f32;
        let mut lead = final_value.lead;
        for (index, turn) in self.pending_turns.iter_mut().enumerate().rev() {
            let lambda = if turn.is_on_policy { on_policy_lambda } else { 0.0 };
            lead = turn.lead + lambda * (lead - turn.lead);
            for (later, &estimate) in ownership.iter_mut().zip(&turn.ownership) {
                *later = estimate + lambda * (*later - estimate);
            }
            if let Some(record) = turn.record.as_mut().filter(|_| index < turn_count) {
                let quantile = self.rng.f32().clamp(1e-3, 1.0 - 1e-3);
                let result = final_value.lead + final_value.spread * (quantile / (1.0 - quantile)).ln();
                let own: Vec<_> = ownership.iter().map(|&value| orient_value(turn.mover, value)).collect();
                self.layout.write_values(
                    record,
                    &own,
                    orient_value(turn.mover, lead),
                    orient_value(turn.mover, result),
                );
                records.extend_from_slice(record);
            }
        }
        self.pending_turns.drain(..turn_count);
    }
}
