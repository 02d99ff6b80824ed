//! The problem of connecting or cutting two chains. The connecting side must always stay within a few stones of a
//! connection.

use super::problem::{
    CandidateMove, NodeEvaluation, SearchBoard, SearchProblem, SearchResolution, delegate_to_search_board,
    select_candidates,
};
use super::sample::{
    MIN_DISTINCT_DISTANCE, SampledChain, find_chains_near, is_overlapping, push_if_distinct, sample_liberties,
};
use crate::plane::{Anchor, Point, find_common_tangent_points};
use crate::rules::{Board, Colour, Stone};

/// The distance, in stones, at which two chains count as disconnected.
const UNREACHABLE_DISTANCE: usize = 4;

/// After this many plies the connecting side must be within two stones on its turn, and after twice as many within one.
const OPENING_PLY_COUNT: usize = 6;

pub struct ConnectionProblem {
    search_board: SearchBoard,
    endpoints: [Stone; 2],
}

/// A way to connect two chains, with the number of stones that it needs and their candidate positions.
struct ConnectionEdge {
    chain_indices: [usize; 2],
    stone_count: usize,
    samples: Vec<Point>,
}

/// The connecting side's chains near the two endpoints, which come first, and the ways to connect them.
struct ConnectionGraph {
    chains: Vec<SampledChain>,
    edges: Vec<ConnectionEdge>,
    /// For each endpoint, the number of stones needed to reach each chain.
    distances: [Vec<usize>; 2],
}

impl ConnectionProblem {
    pub fn new(board: &Board, endpoints: [Stone; 2]) -> Self {
        Self { search_board: SearchBoard::new(board), endpoints }
    }

    /// Returns whether the two endpoints are too far apart to search.
    pub fn is_out_of_range(&self) -> bool {
        ConnectionGraph::new(&self.search_board.board, self.endpoints).get_distance() >= UNREACHABLE_DISTANCE
    }
}

impl ConnectionGraph {
    fn new(board: &Board, endpoints: [Stone; 2]) -> Self {
        let colour = endpoints[0].colour;
        let mut chains = Vec::from(endpoints.map(|end| SampledChain::from_stone(board, end, 24)));
        let endpoint_stones: Vec<Point> = chains.iter().flat_map(|chain| chain.stones.clone()).collect();
        chains.extend(
            find_chains_near(board, &endpoint_stones, 3.1, colour, 12)
                .into_iter()
                .filter(|chain| !endpoint_stones.contains(&chain.stones[0])),
        );
        let mut cutters = find_chains_near(board, &endpoint_stones, 2.3, colour.opponent(), 12);
        cutters.retain(|cutter| cutter.count_stones_to_capture(3) <= 2);
        let mut edges = Vec::new();
        for chain_indices in (0..chains.len()).flat_map(|a| (0..a).map(move |b| [a, b])) {
            let (a, b) = (&chains[chain_indices[0]], &chains[chain_indices[1]]);
            if a.is_near(&b.stones, 4.0 + MIN_DISTINCT_DISTANCE) {
                edges.extend((1..UNREACHABLE_DISTANCE).map(|stone_count| ConnectionEdge {
                    chain_indices,
                    stone_count,
                    samples: find_connecting_samples(board, a, b, stone_count),
                }));
            }
            // After a cutting chain is captured, one stone in its position connects the two chains.
            for cutter in cutters.iter().filter(|chain| chain.is_near(&a.stones, 1.3) && chain.is_near(&b.stones, 1.3))
            {
                let capture = board.as_go_queries().and_then(|queries| queries.find_capturing_move(cutter.stones[0]));
                let samples = cutter.liberties.iter().copied().chain(capture).collect();
                edges.push(ConnectionEdge {
                    chain_indices,
                    stone_count: if capture.is_some() { 1 } else { 2 },
                    samples,
                });
            }
        }
        edges.retain(|edge| !edge.samples.is_empty());
        let distances = [0, 1].map(|end| {
            let mut distances = vec![UNREACHABLE_DISTANCE; chains.len()];
            distances[end] = 0;
            for edge in (1..UNREACHABLE_DISTANCE).flat_map(|_| &edges) {
                let [a, b] = edge.chain_indices;
                distances[a] = distances[a].min(distances[b] + edge.stone_count);
                distances[b] = distances[b].min(distances[a] + edge.stone_count);
            }
            distances
        });
        Self { chains, edges, distances }
    }

    fn get_distance(&self) -> usize {
        self.distances[0][1]
    }

    /// Returns the positions on the shortest and second-shortest routes, with a higher weight for the shortest.
    fn find_key_samples(&self) -> Vec<(Point, f32)> {
        let mut samples = Vec::new();
        for ConnectionEdge { chain_indices: [a, b], stone_count, samples: edge_samples } in &self.edges {
            let [from, to] = &self.distances;
            let length = stone_count + (from[*a] + to[*b]).min(from[*b] + to[*a]);
            if length < UNREACHABLE_DISTANCE && length <= self.get_distance() + 1 {
                let weight =
                    if length == self.get_distance() { 1.0 } else { 0.15 } / (edge_samples.len() as f32).sqrt();
                samples.extend(edge_samples.iter().map(|&position| (position, weight)));
            }
        }
        samples
    }
}

/// Returns the positions of all the ways to connect `a` and `b` with `stone_count` stones.
fn find_connecting_samples(board: &Board, a: &SampledChain, b: &SampledChain, stone_count: usize) -> Vec<Point> {
    let mut samples = Vec::new();
    for (&from, &to) in a.liberties.iter().flat_map(|from| b.liberties.iter().map(move |to| (from, to))) {
        let is_within = |distance: f64| from.is_within(distance + MIN_DISTINCT_DISTANCE, to);
        match stone_count {
            1 if is_within(0.0) => push_if_distinct(&mut samples, from, MIN_DISTINCT_DISTANCE),
            2 if is_within(1.0) && !is_within(0.0) => {
                push_if_distinct(&mut samples, from, 0.1);
                push_if_distinct(&mut samples, to, 0.1);
            }
            3 if is_within(2.0) && !is_within(1.0) && samples.len() < 24 => {
                let midpoints = find_common_tangent_points(Anchor::Centre(from), Anchor::Centre(to), board.size());
                let snap = |position: Point| {
                    if board.as_lineless().is_some() {
                        position
                    } else {
                        Point::new(position.x.floor(), position.y.floor()).translate(0.5, 0.5)
                    }
                };
                for midpoint in
                    midpoints.into_iter().map(snap).filter(|&position| board.check_placement(position).is_ok())
                {
                    for position in [midpoint, from, to] {
                        push_if_distinct(&mut samples, position, 0.3);
                    }
                }
            }
            _ => {}
        }
    }
    samples
}

impl SearchProblem for ConnectionProblem {
    delegate_to_search_board!();

    fn get_defender(&self) -> Colour {
        self.endpoints[0].colour.opponent()
    }

    fn get_max_level(&self) -> usize {
        2
    }

    fn evaluate_node(&mut self, mover: Colour, resolution: SearchResolution) -> NodeEvaluation {
        let board = &self.search_board.board;
        let cutter = self.get_defender();
        let plies = self.search_board.count_plies();
        if self.endpoints.iter().any(|&end| self.search_board.is_captured(end)) {
            return NodeEvaluation::Won(cutter);
        }
        if board.find_group(self.endpoints[0].at).contains(&self.endpoints[1].at) {
            return NodeEvaluation::Won(cutter.opponent());
        }
        let graph = ConnectionGraph::new(board, self.endpoints);
        let max_distance = match plies {
            0..2 => 3,
            2..OPENING_PLY_COUNT => 2,
            _ => 1 + usize::from(mover != cutter && plies < 2 * OPENING_PLY_COUNT),
        };
        if graph.get_distance() > max_distance {
            return NodeEvaluation::Won(cutter);
        }
        let key_samples = graph.find_key_samples();
        let total: f32 = key_samples.iter().map(|(_, weight)| weight).sum();
        let mut samples: Vec<Point> = key_samples.iter().map(|&(position, _)| position).collect();
        if mover == cutter {
            let nearby: Vec<Point> = samples.iter().copied().take(8).collect();
            for position in sample_liberties(board, &nearby, 12) {
                push_if_distinct(&mut samples, position, 0.2);
            }
        }
        let to_candidate = |position: Point| {
            let covered =
                key_samples.iter().filter(|(other, _)| is_overlapping(position, *other)).map(|(_, weight)| weight);
            let joined = graph.chains.iter().filter(|chain| chain.is_near(&[position], 1.0 + 1e-6)).count();
            let connection_bonus = if mover == cutter { 0.0 } else { 3.0 * joined.saturating_sub(1) as f32 };
            CandidateMove { position, prior: 5.0 * covered.sum::<f32>() / total + connection_bonus }
        };
        let mut moves: Vec<CandidateMove> = samples.into_iter().map(to_candidate).collect();
        let is_on_route =
            |index: &usize| graph.distances[0][*index] + graph.distances[1][*index] <= graph.get_distance();
        for chain in (0..graph.chains.len()).filter(is_on_route).map(|index| &graph.chains[index]) {
            if chain.count_stones_to_capture(3) <= 2 {
                let capture = board.as_go_queries().and_then(|queries| queries.find_capturing_move(chain.stones[0]));
                moves.extend(
                    capture.map(|position| CandidateMove { position, prior: if mover == cutter { 7.0 } else { 2.0 } }),
                );
                moves.extend(chain.liberties.iter().map(|&position| CandidateMove { position, prior: 1.0 }));
            }
        }
        NodeEvaluation::from_moves(select_candidates(moves, resolution.get_max_move_count(), |position| {
            self.search_board.is_legal_ignoring_ko(mover, position)
        }))
    }
}
