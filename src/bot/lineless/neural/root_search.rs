//! A search of an actual position, whose root moves the exact rules validate.
//!
//! The tree is built in the position's canonical orientation, so that a search with a given seed and number of visits
//! has the same result for every rotation and reflection. This type's interface uses the actual orientation.

use std::time::Instant;

use fastrand::Rng;

use super::mirror::Mirror;
use crate::bot::lineless::State;
use crate::bot::lineless::board::FastBoard;
use crate::bot::lineless::evaluator::NetworkEvaluator;
use crate::bot::lineless::ownership::Ownership;
use crate::bot::lineless::policy::move_filter::{MAX_REPEAT_COUNT, count_repeats, validate_move};
use crate::bot::search::{Child, Limits, NodeStats, Params, Prior, ReusableTree, Search, SearchInput};
use crate::bot::symmetry::Symmetry;
use crate::bot::{AnalysisReport, BoardMap, BotRequest, Variation};
use crate::rules::lineless::Lineless;
use crate::rules::{Effect, GoQueries, Move, Position};

/// The prior of a capture that only the exact geometry finds.
const NARROW_CAPTURE_PRIOR: f32 = 0.1;

/// The prior of each move that would end mirror Go.
const MIRROR_BREAKING_PRIOR: f32 = 0.02;

/// The maximum fraction of the time that is spent on averaging the root's symmetries.
const ROOT_TIME_FRACTION: f64 = 0.25;

const MAX_VARIATION_LENGTH: usize = 16;

/// A finished search's tree, and the symmetry from the actual orientation to the tree's.
pub struct PreviousSearch {
    tree: ReusableTree<State>,
    symmetry: Symmetry,
}

pub struct RootSearch<'a> {
    pub position: &'a Lineless,
    pub request: &'a BotRequest,
    pub board: FastBoard,
    pub rng: Rng,
    search: Search<'static, NetworkEvaluator>,
    /// The symmetry from the actual orientation to that of `search` and `policy_map`.
    symmetry: Symmetry,
    policy_map: BoardMap,
    /// The remaining visits and time.
    limits: Limits,
}

impl<'a> RootSearch<'a> {
    /// Prepares a search that stops at the deadline of `request`, or after `visits` simulations if that is sooner.
    pub fn new(
        position: &'a Lineless,
        request: &'a BotRequest,
        visits: Option<u32>,
        previous: Option<PreviousSearch>,
    ) -> Self {
        let limits = Limits {
            deadline: request.deadline,
            cancellation_token: request.cancellation_token.clone(),
            ..Limits::from_visits(u32::MAX)
        };
        let limits = match visits {
            Some(visits) => Limits { visits, ..limits },
            None => Limits { deadline: request.with_deadline().deadline, thread_count: request.thread_count, ..limits },
        };
        let board = FastBoard::from_position(position, request.last_move);
        let pass_count = usize::from(request.last_move == Some(Move::Pass));
        let create_root = |symmetry| State { board: board.transform(symmetry), mover: request.colour, pass_count };
        // A search with a fixed number of visits must not depend on earlier searches.
        let previous =
            previous.filter(|previous| visits.is_none() && previous.tree.contains(&create_root(previous.symmetry)));
        let symmetry = previous.as_ref().map_or_else(|| board.find_canonical_symmetry(), |previous| previous.symmetry);
        let root = create_root(symmetry);

        let mut rng = request.create_rng();
        let evaluator = NetworkEvaluator::built_in();
        let root_request = request.with_time_fraction(ROOT_TIME_FRACTION);
        let (mut evaluation, policy_map) = evaluator.evaluate_root(&root, || root_request.should_stop(), &mut rng);
        let to_actual = |played_move| symmetry.inverse().map_move(played_move, board.size());
        let candidates = evaluation.priors.iter().map(|prior| to_actual(prior.played));
        let extra_priors = find_extra_priors(position, request, candidates);
        // A reused tree would discard an extra move as the duplicate of a nearby one.
        let previous = previous.filter(|_| extra_priors.is_empty()).map(|previous| previous.tree);
        for prior in extra_priors {
            evaluation.priors.push(Prior { played: symmetry.map_move(prior.played, board.size()), ..prior });
        }

        let is_allowed = |played_move| match to_actual(played_move) {
            played_move @ Move::Place(at) => {
                count_repeats(position, request.colour, at) < MAX_REPEAT_COUNT
                    && validate_move(played_move, position, request.colour).is_some()
            }
            Move::Pass => true,
        };
        let komi = request.komi as f32;
        let input = SearchInput { root, evaluation: &evaluation, komi, previous, is_allowed: &is_allowed };
        let search = Search::new(evaluator, Params::default(), input);
        Self { position, request, board, rng, search, symmetry, policy_map, limits }
    }

    /// Spends `fraction` of the remaining budget on the root's edges that `is_enabled` accepts, and returns the number
    /// of simulations.
    pub fn run(&mut self, fraction: f64, is_enabled: &(dyn Fn(usize) -> bool + Sync)) -> u32 {
        let previous_visits = self.search.get_root_stats().visits;
        let now = Instant::now();
        let limits = Limits {
            deadline: self.limits.deadline.map(|end| now + end.saturating_duration_since(now).mul_f64(fraction)),
            visits: (f64::from(self.limits.visits) * fraction).ceil() as u32,
            ..self.limits.clone()
        };
        self.search.run(&limits, is_enabled, &mut self.rng);
        let simulation_count = self.search.get_root_stats().visits - previous_visits;
        self.limits.visits -= simulation_count;
        simulation_count
    }

    /// Runs one simulation through `edge` if it has none, even after the deadline.
    pub fn ensure_visited(&mut self, edge: usize) {
        if self.search.list_children().iter().any(|child| child.edge == edge && child.stats.visits == 0) {
            self.search.run_simulation(&|other| other == edge, &mut self.rng);
        }
    }

    fn to_actual(&self, played_move: Move) -> Move {
        self.symmetry.inverse().map_move(played_move, self.board.size())
    }

    /// Returns the root's moves, best first.
    pub fn list_children(&self) -> Vec<Child> {
        let children = self.search.list_children().into_iter();
        children.map(|child| Child { played: self.to_actual(child.played), ..child }).collect()
    }

    pub fn find_best_reply(&self, child: &Child) -> Option<NodeStats> {
        self.search.find_best_reply(child)
    }

    /// Returns the move of `child` in exact coordinates, and its effect.
    pub fn resolve_move(&self, child: &Child) -> (Move, Effect) {
        let colour = self.request.colour;
        validate_move(child.played, self.position, colour).unwrap_or((Move::Pass, Effect::Pass(colour)))
    }

    pub fn compute_ownership_map(&self) -> BoardMap {
        self.symmetry.inverse().map_board(&self.search.compute_ownership())
    }

    pub fn compute_ownership(&self) -> Ownership<'_> {
        Ownership::from_map(&self.board, &self.compute_ownership_map())
    }

    pub fn create_report(&self) -> AnalysisReport {
        let children = self.list_children();
        let mut position = self.position.clone();
        let subtract_komi = |lead: f32| Some(f64::from(lead) - self.request.komi);
        let create_variation = |child: &Child| Variation {
            played: self.resolve_move(child).0,
            visits: child.stats.visits,
            win_rate: child.stats.win_rate().into(),
            lead: subtract_komi(child.stats.lead()),
            line: self.resolve_variation(child, &mut position),
        };
        let moves = children.iter().filter(|child| child.stats.visits > 0).map(create_variation).collect();
        // The best move's mean is reported, since the root's mean includes the inferior moves.
        let best = children.first().map(|best| best.stats).filter(|stats| stats.visits > 0);
        let best = best.unwrap_or(self.search.get_root_stats());
        AnalysisReport {
            win_rate: best.win_rate().into(),
            lead: subtract_komi(best.lead()),
            moves,
            ownership: Some(self.compute_ownership_map()),
            policy: Some(normalise_logits(&self.symmetry.inverse().map_board(&self.policy_map))),
        }
    }

    /// Returns the principal variation of `child` up to its first illegal move or the game's end.
    fn resolve_variation(&self, child: &Child, position: &mut Lineless) -> Vec<Move> {
        let mut mover = self.request.colour;
        let mut pass_count = self.search.root().pass_count;
        let mut variation = Vec::new();
        let mut effects = Vec::new();
        for played_move in self.search.find_principal_variation(child).into_iter().take(MAX_VARIATION_LENGTH) {
            let validated = validate_move(self.to_actual(played_move), position, mover);
            let Some((played_move, effect)) = validated.filter(|_| pass_count < 2) else { break };
            position.apply(&effect);
            variation.push(played_move);
            effects.push(effect);
            pass_count = if played_move == Move::Pass { pass_count + 1 } else { 0 };
            mover = mover.opponent();
        }
        for effect in effects.iter().rev() {
            position.revert(effect);
        }
        variation
    }

    pub fn finish(self) -> PreviousSearch {
        PreviousSearch { tree: self.search.into_reusable_tree(), symmetry: self.symmetry }
    }
}

/// Returns the moves that the network cannot propose: captures that are too narrow for the fast board and are not among
/// `candidates`, and moves that end mirror Go.
fn find_extra_priors(position: &Lineless, request: &BotRequest, candidates: impl Iterator<Item = Move>) -> Vec<Prior> {
    let mut ataris = position.find_ataris();
    ataris.retain(|atari| atari.colour != request.colour);
    for played_move in candidates {
        if !ataris.is_empty()
            && let Some((_, effect)) = validate_move(played_move, position, request.colour)
        {
            ataris.retain(|atari| effect.get_removed_stones().iter().all(|stone| stone.at != atari.stones[0]));
        }
    }
    let captures = ataris.iter().map(|atari| (atari.captured_by, NARROW_CAPTURE_PRIOR));
    let breaking_points = Mirror::detect(position).into_iter().flat_map(Mirror::list_breaking_points);
    let placements = captures.chain(breaking_points.map(|position| (position, MIRROR_BREAKING_PRIOR)));
    placements.map(|(position, probability)| Prior { played: Move::Place(position), probability }).collect()
}

/// Converts `logits` to probabilities relative to the highest one.
fn normalise_logits(logits: &BoardMap) -> BoardMap {
    let max_logit = logits.values.iter().copied().fold(f32::MIN, f32::max);
    BoardMap { values: logits.values.iter().map(|logit| (logit - max_logit).exp()).collect(), ..*logits }
}
