//! Tests of the search on a toy game with uniform priors and exact values.

use super::*;
use crate::plane::Point;
use crate::rules::Colour::{self, Black, White};

/// The score of each of the game's points. The players take points in turn.
const SCORES: [f32; 5] = [1.0, 2.0, 9.0, 3.0, 1.0];

#[derive(Clone, PartialEq)]
struct ToyState {
    owners: [Option<Colour>; SCORES.len()],
    mover: Colour,
}

impl ToyState {
    fn new(mover: Colour) -> Self {
        Self { owners: [None; _], mover }
    }
}

impl SearchState for ToyState {
    fn mover(&self) -> Colour {
        self.mover
    }

    fn play(&mut self, played_move: Move) {
        let Move::Place(position) = played_move else { panic!("the toy game has no pass") };
        self.owners[position.x as usize] = Some(self.mover);
        self.mover = self.mover.opponent();
    }

    fn is_same_position(&self, other: &Self) -> bool {
        self == other
    }

    fn has_stone(&self, colour: Colour, position: Point) -> bool {
        self.owners[position.x as usize] == Some(colour)
    }
}

fn create_move(index: usize) -> Move {
    Move::Place(Point::new(index as f64 + 0.5, 0.5))
}

struct ToyEvaluator;

impl Evaluator for ToyEvaluator {
    type State = ToyState;

    fn evaluate(&self, state: &ToyState, _: &mut Rng) -> Evaluation {
        let vacant = (0..SCORES.len()).filter(|&index| state.owners[index].is_none());
        let scores = state.owners.iter().zip(SCORES).filter_map(|(&owner, score)| Some(orient_value(owner?, score)));
        Evaluation {
            priors: compute_softmax(vacant.map(|index| (create_move(index), 0.0))),
            value: Value { lead: scores.sum(), spread: 3.0 },
            ownership: BoardMap { samples_per_unit: 1, side_length: 1, values: vec![0.5] },
        }
    }
}

fn run_search(
    root: ToyState,
    limits: &Limits,
    params: Params,
    previous: Option<ReusableTree<ToyState>>,
) -> Search<'static, ToyEvaluator> {
    let mut rng = Rng::with_seed(1);
    let evaluation = ToyEvaluator.evaluate(&root, &mut rng);
    let input = SearchInput { root, evaluation: &evaluation, komi: 0.0, previous, is_allowed: &|_| true };
    let search = Search::new(&ToyEvaluator, params, input);
    search.run(limits, &|_| true, &mut rng);
    search
}

#[test]
fn search_finds_best_variation_for_either_colour() {
    for (mover, thread_count) in [(Black, 1), (White, 1), (White, 2)] {
        let limits = Limits { thread_count, ..Limits::from_visits(400) };
        let search = run_search(ToyState::new(mover), &limits, Params::default(), None);
        let best = search.list_children()[0];
        assert_eq!(search.find_principal_variation(&best)[..2], [create_move(2), create_move(3)], "{mover}");
        assert_eq!(best.stats.win_rate() > 0.5, mover == Black);
        assert_eq!(search.get_root_stats().visits, 401);
        assert_eq!(search.compute_ownership().values, [0.5]);
    }
}

#[test]
fn tree_is_reused_only_for_positions_that_it_contains() {
    let run_first = || run_search(ToyState::new(Black), &Limits::from_visits(150), Params::default(), None);
    let best = run_first().list_children()[0];
    let mut next = ToyState::new(Black);
    next.play(best.played);
    assert!(best.stats.visits > 20);
    for (root, expected) in [(next, best.stats.visits), (ToyState::new(Black), 151), (ToyState::new(White), 1)] {
        let previous = run_first().into_reusable_tree();
        assert_eq!(previous.contains(&root), expected > 1);
        let search = run_search(root, &Limits::from_visits(0), Params::default(), Some(previous));
        assert_eq!(search.get_root_stats().visits, expected);
    }
}

#[test]
fn search_stops_when_tree_is_full_or_cancelled() {
    let limits = Limits::from_visits(u32::MAX);
    let params = Params { max_node_count: 8, ..Params::default() };
    let count_visits = || run_search(ToyState::new(Black), &limits, params, None).get_root_stats().visits;
    assert_eq!(count_visits(), 8);
    limits.cancellation_token.cancel();
    assert_eq!(count_visits(), 1);
}
