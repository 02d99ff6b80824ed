//! The interface between the search and a game: positions, and the evaluation of leaves.

use fastrand::Rng;

use crate::bot::BoardMap;
use crate::plane::Point;
use crate::rules::{Colour, Move};

/// A position, with everything that the rest of the game depends on.
pub trait SearchState: Clone + Sync {
    fn mover(&self) -> Colour;

    /// Plays a move from this position's [`Evaluation`].
    fn play(&mut self, played_move: Move);

    /// Returns whether a search tree for `other` is also valid for this position.
    fn is_same_position(&self, other: &Self) -> bool;

    fn has_stone(&self, colour: Colour, position: Point) -> bool;
}

pub trait Evaluator: Sync {
    type State: SearchState;

    fn evaluate(&self, state: &Self::State, rng: &mut Rng) -> Evaluation;
}

#[derive(Clone, Debug)]
pub struct Evaluation {
    /// The moves to search. A terminal position has none.
    pub priors: Vec<Prior>,
    pub value: Value,
    /// The expected ownership, from -1 for White to 1 for Black.
    pub ownership: BoardMap,
}

/// A move and the policy's probability for it.
#[derive(Clone, Copy, Debug)]
pub struct Prior {
    pub played: Move,
    pub probability: f32,
}

/// Black's final lead before komi as a logistic distribution, which gives a win rate for any komi.
#[derive(Clone, Copy, Debug, Default)]
pub struct Value {
    pub lead: f32,
    /// The distribution's scale parameter.
    pub spread: f32,
}

impl Value {
    /// Returns Black's probability of winning.
    pub fn compute_win_rate(self, komi: f32) -> f32 {
        1.0 / (1.0 + ((komi - self.lead) / self.spread).exp())
    }
}

/// Converts each move's logit to a probability.
pub fn compute_softmax(logits: impl IntoIterator<Item = (Move, f32)>) -> Vec<Prior> {
    let mut priors: Vec<_> =
        logits.into_iter().map(|(played_move, probability)| Prior { played: played_move, probability }).collect();
    let max_logit = priors.iter().map(|prior| prior.probability).fold(f32::MIN, f32::max);
    for prior in &mut priors {
        prior.probability = (prior.probability - max_logit).exp();
    }
    let total: f32 = priors.iter().map(|prior| prior.probability).sum();
    for prior in &mut priors {
        prior.probability /= total;
    }
    priors
}

/// Samples a move, with each probability raised to the power of `1 / temperature`.
pub fn sample_move(priors: &[Prior], temperature: f32, rng: &mut Rng) -> Option<Move> {
    let keys = priors.iter().map(|prior| (prior.probability.ln() / temperature + sample_gumbel(rng), prior.played));
    keys.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, played_move)| played_move)
}

/// Samples Gumbel noise. The argmax of logits plus this noise is a sample from their softmax distribution.
pub fn sample_gumbel(rng: &mut Rng) -> f32 {
    -(-rng.f32().max(f32::MIN_POSITIVE).ln()).ln()
}
