//! Encodes a position as input for the policy network: global features, and features for each move.

use super::graph::{GraphChain, SampleGraph, SampleSet};
use super::priors::{EXCLUDED_PRIOR, EyePotential, compute_liberty_fraction};
use crate::plane::Point;
use crate::rules::Colour;
use crate::tactics::problem::{CandidateMove, SearchBoard};
use crate::tactics::sample::is_touching;

pub const MOVE_FEATURE_COUNT: usize = 40;
pub const GLOBAL_FEATURE_COUNT: usize = 16;

/// The network's input. Every value is between -2 and 2.
pub struct NetworkFeatures {
    pub global: [f32; GLOBAL_FEATURE_COUNT],
    /// The features of each move: the graph's samples in order, followed by the other moves.
    pub moves: Vec<[f32; MOVE_FEATURE_COUNT]>,
    /// For each move, the samples that it blocks.
    pub blocked: Vec<SampleSet>,
}

/// A position and its candidate moves with their heuristic priors.
pub struct FeatureInput<'a> {
    pub search_board: &'a SearchBoard,
    pub graph: &'a SampleGraph,
    pub mover: Colour,
    pub eye_potentials: &'a [EyePotential],
    pub moves: &'a [CandidateMove],
    pub atari: Option<Point>,
    pub retake: Option<Point>,
    pub outside_move_count: usize,
}

fn normalise_count(count: impl TryInto<u16>, typical: f32) -> f32 {
    let count = f32::from(count.try_into().unwrap_or(u16::MAX));
    2.0 * count / (count + typical)
}

/// The effect of a move on the chains of one colour.
#[derive(Default)]
struct ContactFeatures {
    touched_chain_count: u8,
    touched_stone_count: usize,
    /// The remaining liberties of the touched chains.
    liberties: SampleSet,
    touches_outer: bool,
    touches_stable: bool,
    touches_short: bool,
    /// The largest fraction of liberties that the move blocks for any chain that is short of liberties.
    pressure: f32,
    /// The size of the largest chain that the move leaves with no liberty. `atari_stone_count` is the same for atari.
    captured_stone_count: usize,
    atari_stone_count: usize,
}

impl ContactFeatures {
    fn add_chain(&mut self, graph: &SampleGraph, chain: &GraphChain, is_touched: bool, blocked: SampleSet) {
        if is_touched {
            self.touched_chain_count += 1;
            self.touched_stone_count += chain.stones.len();
            self.liberties |= chain.liberties & !blocked;
            self.touches_outer |= chain.is_outer();
            self.touches_stable |= chain.is_stable;
            self.touches_short |= chain.is_short_of_liberties;
        }
        if chain.is_short_of_liberties && chain.liberties & blocked != 0 {
            self.pressure = self.pressure.max(compute_liberty_fraction(blocked, chain));
            let remaining = chain.liberties & !blocked;
            if !chain.is_outer() && graph.can_block_with_one_stone(remaining) {
                let stones = if remaining == 0 { &mut self.captured_stone_count } else { &mut self.atari_stone_count };
                *stones = chain.stones.len().max(*stones);
            }
        }
    }

    fn to_values(&self) -> [f32; 8] {
        [
            normalise_count(self.touched_chain_count, 2.0),
            normalise_count(self.touched_stone_count, 4.0),
            self.touches_outer.into(),
            self.touches_stable.into(),
            self.touches_short.into(),
            self.pressure,
            normalise_count(self.captured_stone_count, 2.0),
            normalise_count(self.atari_stone_count, 2.0),
        ]
    }
}

impl FeatureInput<'_> {
    pub fn compute_features(&self) -> NetworkFeatures {
        let Self { search_board, graph, mover, eye_potentials, moves, atari, retake, .. } = *self;
        let target = &graph.chains[0];
        let exposed = graph.find_exposed();
        let best_prior = moves.iter().map(|candidate| candidate.prior).fold(0.0, f32::max);
        let best_value = eye_potentials.iter().map(|eye_potential| eye_potential.value).fold(0.0, f32::max);
        let recent = search_board.iter_played_stones().fold([None; 2], |[last, _], stone| [Some(stone.at), last]);
        let size = search_board.board.size() as f64;
        let mut features = NetworkFeatures {
            global: self.compute_global_features(best_value, exposed),
            moves: Vec::new(),
            blocked: Vec::new(),
        };
        for (index, &CandidateMove { position, prior }) in moves.iter().enumerate() {
            let eye_potential = eye_potentials.get(index);
            let (bit, blocked, linked) = match eye_potential {
                Some(_) => (1 << index, graph.overlaps[index], graph.links[index]),
                None => (0, graph.find_blocked_by(position), graph.find_linked_to(position)),
            };
            let is_touched = |chain: &GraphChain| match eye_potential {
                Some(_) => chain.liberties & bit != 0,
                None => chain.stones.iter().any(|&stone| is_touching(stone, position)),
            };
            let [mut own, mut other] = [ContactFeatures::default(), ContactFeatures::default()];
            for chain in &graph.chains {
                let contact = if chain.colour == mover { &mut own } else { &mut other };
                contact.add_chain(graph, chain, is_touched(chain), blocked);
            }
            // The new stone's liberties are approximated by the unblocked samples that are linked to a blocked one.
            let adjacent = graph.expand_by_links(blocked & graph.corners | bit) & !blocked;
            let liberties = own.liberties | linked & !blocked | graph.filter_within(position, 1.25, adjacent);
            let proximity =
                |to: Option<Point>| to.map_or(0.0, |to| (2.5 - to.distance(position)).max(0.0) as f32 / 1.5);
            let EyePotential { value, eyes, closed_eyes, retained_fraction } =
                eye_potential.copied().unwrap_or_default();
            let general = [
                ((prior - best_prior) / 4.0).max(-2.0),
                f32::from(prior == EXCLUDED_PRIOR),
                ((value - best_value) / 4.0).max(-2.0),
                f32::min(eyes / 2.0, 2.0),
                f32::min(closed_eyes / 2.0, 2.0),
                retained_fraction,
                f32::from(eye_potential.is_none()),
                f32::from(graph.corners & bit != 0),
                f32::from(exposed & bit != 0),
                f32::from(graph.frontier & linked != 0),
                f32::from(is_touched(target)),
                compute_liberty_fraction(blocked, target),
                normalise_count(blocked.count_ones(), 16.0),
                normalise_count((blocked & graph.corners).count_ones(), 4.0),
                normalise_count(adjacent.count_ones(), 8.0),
                normalise_count(liberties.count_ones(), 6.0),
                f32::from(!own.touches_outer && graph.can_block_with_one_stone(liberties)),
                f32::from(liberties == 0),
                proximity(recent[0]),
                proximity(recent[1]),
                proximity(atari),
                f32::from(retake.is_some_and(|retake| retake.is_within(0.5, position))),
                f32::from(graph.is_near_captured_stone(position)),
                (1.5 - position.x.min(position.y).min(size - position.x.max(position.y))).max(0.0) as f32,
            ];
            let mut values = [0.0; MOVE_FEATURE_COUNT];
            let (first, contacts) = values.split_at_mut(general.len());
            first.copy_from_slice(&general);
            contacts.copy_from_slice([own.to_values(), other.to_values()].as_flattened());
            features.moves.push(values);
            features.blocked.push(blocked);
        }
        features
    }

    fn compute_global_features(&self, best_value: f32, exposed: SampleSet) -> [f32; GLOBAL_FEATURE_COUNT] {
        let graph = self.graph;
        let target = &self.graph.chains[0];
        let inner_chains = || graph.iter_opponents().filter(|opponent| !opponent.is_outer());
        [
            f32::min(best_value / 6.0, 2.0),
            self.atari.is_some().into(),
            target.is_short_of_liberties.into(),
            normalise_count(target.outside.len(), 3.0),
            normalise_count(target.liberties.count_ones(), 16.0),
            normalise_count(graph.samples.len(), 40.0),
            normalise_count((graph.get_all_samples() & !exposed).count_ones(), 16.0),
            normalise_count(graph.frontier.count_ones(), 4.0),
            normalise_count(inner_chains().count(), 2.0),
            normalise_count(inner_chains().map(|opponent| opponent.stones.len()).sum::<usize>(), 3.0),
            normalise_count(
                graph.iter_opponents().filter(|opponent| opponent.is_short_of_liberties && opponent.is_outer()).count(),
                1.0,
            ),
            normalise_count(graph.iter_allies().count() - 1, 2.0),
            graph.iter_allies().any(|ally| ally.is_stable && ally.liberties != 0).into(),
            normalise_count(self.search_board.compute_largest_loss(target.colour.opponent()), 3.0),
            normalise_count(self.outside_move_count, 1.0),
            self.retake.is_some().into(),
        ]
    }
}
