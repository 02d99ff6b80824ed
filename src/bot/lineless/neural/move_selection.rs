//! Selects a move from a search. Filling one's own area costs nothing, so the search alone would never pass: a stone
//! is played only if it can change the score, or if passing would lose points.

use super::life_check::find_killing_move;
use super::mirror::Mirror;
use super::root_search::RootSearch;
use super::strength_presets::StrengthPreset;
use crate::bot::lineless::end_conditions::is_result_settled;
use crate::bot::lineless::policy::move_filter::MoveFilter;
use crate::bot::orient_value;
use crate::bot::search::{Child, NodeStats, Prior, sample_move};
use crate::rules::Move;

/// The fraction of the budget that is spent before the best move is tested for usefulness.
const INITIAL_FRACTION: f64 = 0.7;

/// The minimum fraction of the remaining budget that is spent on evaluating the pass.
const PASS_FRACTION: f64 = 0.6;

/// The maximum number of useful moves that are compared with the pass.
const MAX_COMPARED_MOVES: usize = 4;

/// Leads that differ by less than this value are equal within the network's error.
const LEAD_TOLERANCE: f32 = 1.0;

/// A move that appears useless is played if its lead is higher by this margin, as for a defence or an invasion.
const MIN_UNEXPLAINED_GAIN: f32 = 1.5;

pub fn select_move(search: &mut RootSearch, preset: StrengthPreset) -> Move {
    if let Some(played_move) = counter_mirror_go(search) {
        return played_move;
    }
    let simulation_count = search.run(INITIAL_FRACTION, &|_| true);
    if preset.temperature.is_some() && is_result_settled(search.position, search.request, &search.compute_ownership()) {
        return Move::Pass;
    }
    let mut children = search.list_children();
    let mut useful = filter_useful(search, &children);
    if useful.first().is_some_and(|first| first.edge == children[0].edge) {
        if let Some(temperature) = preset.temperature {
            let sampled = sample_child(&useful, temperature, search);
            return search.resolve_move(&sampled).0;
        }
        let remaining_visits = (f64::from(simulation_count) * (1.0 - INITIAL_FRACTION) / INITIAL_FRACTION) as u32;
        let second_visits = children.get(1).map_or(0, |child| child.stats.visits);
        if search.request.visit_limit.is_some() || children[0].stats.visits <= second_visits + remaining_visits {
            search.run(1.0, &|_| true);
            children = search.list_children();
            useful = filter_useful(search, &children);
        }
        if useful.first().is_some_and(|first| first.edge == children[0].edge) {
            return search.resolve_move(&children[0]).0;
        }
    }
    if preset.temperature.is_none()
        && let Some(position) =
            find_killing_move(search.position, search.request, &search.compute_ownership().find_dead_stones())
    {
        return Move::Place(position);
    }
    let selected = compare_with_pass(search, &children, &useful);
    search.resolve_move(&selected).0
}

/// Returns the best capture or move over the centre, if the opponent plays mirror Go and the centre is vacant. Any
/// other fight can wait, since it has a mirror image and the bot moves first in one of the two.
fn counter_mirror_go(search: &mut RootSearch) -> Option<Move> {
    let mirror = Mirror::detect(search.position)?;
    let children = search.list_children();
    let breaks_mirror = |child: &Child| matches!(child.played, Move::Place(position) if mirror.is_broken_by(position));
    if !children.iter().any(breaks_mirror) {
        return None;
    }
    let is_enabled =
        |child: &&Child| breaks_mirror(child) || !search.resolve_move(child).1.get_removed_stones().is_empty();
    let edges: Vec<_> = children.iter().filter(is_enabled).map(|child| child.edge).collect();
    search.run(1.0, &|edge| edges.contains(&edge));
    let best = search.list_children().into_iter().find(|child| edges.contains(&child.edge))?;
    Some(search.resolve_move(&best).0)
}

/// Selects among the pass, the `useful` moves, and the most visited move, which appears useless.
fn compare_with_pass(search: &mut RootSearch, children: &[Child], useful: &[Child]) -> Child {
    let pass = children.iter().find(|child| child.played == Move::Pass).expect("the pass is always allowed");
    let mut edges = vec![pass.edge];
    edges.extend(useful.iter().take(MAX_COMPARED_MOVES).map(|child| child.edge));
    for (index, &edge) in edges.iter().enumerate() {
        let min_fraction: f64 = if edge == pass.edge { PASS_FRACTION } else { 0.0 };
        search.run(min_fraction.max(1.0 / (edges.len() - index) as f64), &|other| other == edge);
        search.ensure_visited(edge);
    }
    let get_mover_lead = |stats: NodeStats| orient_value(search.request.colour, stats.lead());
    // A short search's mean for the pass is dominated by replies that fail to exploit it, so the best reply caps it.
    let estimate_lead = |child: &Child| {
        let best_reply = search.find_best_reply(child).filter(|_| child.played == Move::Pass);
        best_reply.map_or(f32::INFINITY, get_mover_lead).min(get_mover_lead(child.stats))
    };
    let updated = search.list_children();
    let find_child = |edge: usize| *updated.iter().find(|child| child.edge == edge).expect("a root keeps its edges");
    let most_visited = find_child(children[0].edge);
    let pass = find_child(pass.edge);
    let placements = edges[1..].iter().map(|&edge| find_child(edge));
    let best_useful = placements.max_by(|a, b| estimate_lead(a).total_cmp(&estimate_lead(b)));
    let default = best_useful.filter(|child| estimate_lead(child) > estimate_lead(&pass) - LEAD_TOLERANCE);
    let default = default.unwrap_or(pass);
    let gain = estimate_lead(&most_visited) - estimate_lead(&default);
    if most_visited.stats.visits > 0 && gain > MIN_UNEXPLAINED_GAIN { most_visited } else { default }
}

/// Returns the placements among `children` that can change the score.
fn filter_useful(search: &RootSearch, children: &[Child]) -> Vec<Child> {
    let RootSearch { board, position, request, .. } = search;
    let ownership = search.compute_ownership();
    let filter = MoveFilter::new(position, board, request, &ownership);
    // Play is resumed when the dead stones are disputed, and then only capturing them settles the dispute.
    let dead = ownership.find_dead_stones();
    let disputed = if position.was_resumed() { &dead[..] } else { &[] };
    let is_useful = |child: &&Child| {
        let (Move::Place(position), effect) = search.resolve_move(child) else { return false };
        let attacks_disputed = || {
            board.probe_move(request.colour, position).affected_groups.iter().any(|affected| {
                !affected.is_ally && affected.blocked_count > 0 && disputed.contains(&board[affected.head].at)
            })
        };
        filter.is_useful(position, &effect) || attacks_disputed()
    };
    children.iter().filter(is_useful).copied().collect()
}

fn sample_child(children: &[Child], temperature: f32, search: &mut RootSearch) -> Child {
    let priors: Vec<_> =
        children.iter().map(|child| Prior { played: child.played, probability: child.prior }).collect();
    let sampled = sample_move(&priors, temperature, &mut search.rng);
    *children.iter().find(|child| Some(child.played) == sampled).unwrap_or(&children[0])
}
