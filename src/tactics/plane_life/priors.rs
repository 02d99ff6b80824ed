//! Heuristic move priors, based on the eyes that each move makes or destroys.

use super::graph::{GraphChain, SampleGraph, SampleSet, find_first_component, iter_members};
use crate::plane::{CaptureRegion, Point};
use crate::rules::GoQueries;
use crate::rules::lineless::Lineless;
use crate::tactics::problem::CandidateMove;
use crate::tactics::sample::is_overlapping;

/// The prior of a move that must not be tried.
pub const EXCLUDED_PRIOR: f32 = f32::NEG_INFINITY;

/// The effect that a defending stone on a sample would have on eye shape.
#[derive(Clone, Copy, Default)]
pub struct EyePotential {
    pub value: f32,
    /// The remaining pockets, each weighted by how close it is to an eye. `closed_eyes` counts only the closed ones.
    pub eyes: f32,
    pub closed_eyes: f32,
    /// The fraction of eye sites that remain.
    pub retained_fraction: f32,
}

pub fn compute_eye_potentials(graph: &SampleGraph) -> Vec<EyePotential> {
    let exposed = graph.find_exposed();
    let mut links = graph.links.clone();
    for opponent in graph.iter_opponents().filter(|opponent| !opponent.is_outer()) {
        for sample in iter_members(opponent.liberties) {
            links[sample] |= opponent.liberties;
        }
    }
    let sites = (graph.get_all_samples() & !exposed).count_ones().max(1) as f32;
    let compute_potential = |sample: usize| {
        let blocked = graph.overlaps[sample];
        let bit = 1 << sample;
        let mut remaining = graph.get_all_samples() & !blocked;
        let mut eyes = 0.0;
        let mut closed_eyes = 0.0;
        let retained_fraction = (remaining & !exposed).count_ones() as f32 / sites;
        while remaining != 0 {
            let component = find_first_component(remaining, &links);
            let inner = component & !exposed;
            let is_large = iter_members(inner & graph.corners).any(|corner| inner & !graph.links[corner] != 0);
            eyes += match (inner == component, is_large) {
                (true, false) => 1.0,
                (true, true) => 1.2,
                (false, false) => 0.35 * f32::from(inner != 0),
                (false, true) => 0.7,
            };
            closed_eyes += f32::from(inner == component);
            remaining &= !component;
        }
        let joined = || graph.iter_allies().filter(|ally| ally.liberties & bit != 0);
        let joins_target = graph.chains[0].liberties & bit != 0;
        let contact = match joined().count() {
            0 => 0.0,
            1 => 1.2 + 0.6 * f32::from(joins_target),
            _ => 3.0 + 0.6 * f32::from(joins_target),
        };
        let rescue =
            joined().map(|ally| f32::from(ally.is_short_of_liberties) + 3.0 * f32::from(ally.is_stable)).sum::<f32>();
        let pressure: f32 = graph
            .iter_opponents()
            .filter(|opponent| opponent.is_short_of_liberties)
            .map(|opponent| 2.0 * compute_liberty_fraction(blocked, opponent).powi(2))
            .sum();
        let escape_bonus = f32::from(graph.frontier & graph.links[sample] != 0);
        let value =
            3.0 * f32::min(eyes, 2.4) + 1.5 * retained_fraction + contact + 0.7 * rescue + pressure + escape_bonus;
        EyePotential { value, eyes, closed_eyes, retained_fraction }
    };
    (0..graph.samples.len()).map(compute_potential).collect()
}

/// Returns the fraction of the liberties of `chain` that are in `samples`.
pub fn compute_liberty_fraction(samples: SampleSet, chain: &GraphChain) -> f32 {
    (samples & chain.liberties).count_ones() as f32
        / (chain.liberties.count_ones() as usize + chain.outside.len()).max(1) as f32
}

/// Returns a move that captures `chain`. The exact search is slow, so it runs only if the chain may be in atari and no
/// sample captures it.
fn find_capturing_move(plane: &Lineless, graph: &SampleGraph, chain: &GraphChain) -> Option<Point> {
    let ends = || graph.iter_positions(chain.liberties & graph.corners).chain(chain.outside.iter().copied());
    if !ends().all(|a| ends().all(|b| a.is_within(2.0, b))) {
        return None;
    }
    let sampled_move =
        graph.find_blocker(chain.liberties).filter(|_| chain.outside.is_empty()).map(|sample| graph.samples[sample]);
    sampled_move.or_else(|| plane.find_capturing_move(chain.stones[0]))
}

/// Returns the capturing moves and the outside liberties of those `chains` that are short of liberties, with the priors
/// `capture` and `outside`.
fn generate_tactical_moves<'a>(
    plane: &Lineless,
    graph: &SampleGraph,
    chains: impl Iterator<Item = &'a GraphChain>,
    (capture, outside): (f32, f32),
) -> Vec<CandidateMove> {
    let mut moves = Vec::new();
    for chain in chains.filter(|chain| chain.is_short_of_liberties) {
        moves.extend(
            find_capturing_move(plane, graph, chain).map(|position| CandidateMove { position, prior: capture }),
        );
        moves.extend(chain.outside.iter().map(|&position| CandidateMove { position, prior: outside }));
    }
    moves
}

/// Returns the defender's moves: the graph's samples in order, then the other moves. A move that ignores `atari` gets
/// [`EXCLUDED_PRIOR`].
pub fn generate_defences(
    plane: &Lineless,
    graph: &SampleGraph,
    eye_potentials: &[EyePotential],
    atari: Option<Point>,
) -> Vec<CandidateMove> {
    let values: Vec<f32> = eye_potentials.iter().map(|eye_potential| eye_potential.value).collect();
    let best_value = values.iter().copied().fold(0.0, f32::max);
    let target = &graph.chains[0];
    let mut moves: Vec<_> =
        graph.samples.iter().zip(values).map(|(&position, prior)| CandidateMove { position, prior }).collect();
    moves.extend(target.outside.iter().map(|&position| CandidateMove { position, prior: best_value - 1.0 }));
    if let Some(threat) = atari {
        let is_relevant = |position: Point| {
            is_overlapping(position, threat) || target.stones.iter().any(|stone| stone.is_within(1.001, position))
        };
        for candidate in moves.iter_mut().filter(|candidate| !is_relevant(candidate.position)) {
            candidate.prior = EXCLUDED_PRIOR;
        }
    }
    moves.extend(generate_tactical_moves(
        plane,
        graph,
        graph.iter_opponents(),
        (best_value + 0.1, best_value - if atari.is_some() { 9.0 } else { 2.0 }),
    ));
    moves
}

/// Returns the attacker's moves, in the same order as [`generate_defences`]. A move has a high prior if it blocks the
/// defender's best moves.
pub fn generate_attacks(plane: &Lineless, graph: &SampleGraph, eye_potentials: &[EyePotential]) -> Vec<CandidateMove> {
    let values: Vec<f32> = eye_potentials.iter().map(|eye_potential| eye_potential.value).collect();
    let exposed = graph.find_exposed();
    let target = &graph.chains[0];
    let best_value = values.iter().copied().fold(0.0, f32::max);
    let weights: Vec<f32> = values.iter().map(|value| (1.5 * (value - best_value)).exp()).collect();
    let total = weights.iter().sum::<f32>();
    let sites = graph.get_all_samples() & !exposed;
    let compute_prior = |blocked: SampleSet, bit: SampleSet| {
        let covered = iter_members(blocked).map(|sample| weights[sample]).sum::<f32>() / total;
        let narrowed = (blocked & sites).count_ones() as f32 / sites.count_ones().max(1) as f32;
        let short = graph
            .iter_allies()
            .filter(|ally| ally.is_short_of_liberties)
            .map(|ally| compute_liberty_fraction(blocked, ally))
            .sum::<f32>();
        let rescue = graph
            .iter_opponents()
            .any(|opponent| opponent.is_short_of_liberties && opponent.liberties & bit != 0 && opponent.is_outer());
        let is_supported = exposed & bit != 0;
        -1.2 * (1.05 - covered).ln()
            + 1.5 * narrowed
            + 1.5 * compute_liberty_fraction(blocked, target)
            + short
            + 0.8 * f32::from(is_supported)
            + f32::from(rescue)
    };
    let to_candidate = |sample: usize| CandidateMove {
        position: graph.samples[sample],
        prior: compute_prior(graph.overlaps[sample], 1 << sample),
    };
    let mut moves: Vec<_> = (0..graph.samples.len()).map(to_candidate).collect();
    let vital: Vec<Point> = (0..values.len())
        .filter(|&sample| values[sample] > best_value - 1.0)
        .map(|sample| graph.samples[sample])
        .collect();
    if let Some(region) = CaptureRegion::from_liberties(&vital, plane.get_index()) {
        let covering = region.find_natural_positions().into_iter().take(2);
        moves.extend(
            covering
                .map(|position| CandidateMove { position, prior: compute_prior(graph.find_blocked_by(position), 0) }),
        );
    }
    let best_prior = moves.iter().map(|candidate| candidate.prior).fold(0.0, f32::max);
    moves.extend(target.outside.iter().map(|&position| CandidateMove { position, prior: best_prior - 0.5 }));
    moves.extend(generate_tactical_moves(plane, graph, graph.iter_allies(), (best_prior - 0.5, best_prior - 3.0)));
    let outer =
        graph.iter_opponents().filter(|opponent| opponent.is_short_of_liberties).flat_map(|opponent| &opponent.outside);
    moves.extend(outer.map(|&position| CandidateMove { position, prior: best_prior - 3.0 }));
    moves
}
