//! Finds a consequence of a mistake that the better move avoids, with the tactical solver or the bot's ownership.

use std::cmp::Reverse;

use super::{AnalysisPosition, EvaluatedLine};
use crate::bot::{BoardMap, orient_value};
use crate::plane::Point;
use crate::record::{MistakeConsequence, MistakeExplanation};
use crate::rules::{Board, Colour, Move};
use crate::tactics::{self, Certainty, Query, QueryOutcome, SearchBudget};

/// A group is examined if it has a stone within this distance of one of the compared moves.
const GROUP_SEARCH_RADIUS: f64 = 2.3;
/// A stone within this distance of two groups can connect or cut them.
const CONNECTION_RADIUS: f64 = 1.6;
const MAX_GROUPS: usize = 6;
const MAX_NODES_PER_QUERY: u64 = 800;
/// A group is expected to live if its mean ownership, from −1 to 1, reaches this value, and to die at its negation.
const MIN_DECISIVE_OWNERSHIP: f32 = 0.3;
/// The minimum change of a group's mean ownership that is attributed to a move.
const MIN_OWNERSHIP_CHANGE: f32 = 0.5;

struct NearbyGroup {
    colour: Colour,
    stones: Vec<Point>,
}

/// The boards after the played move and after the better move. The opponent is to move on both.
struct BoardPair {
    played: Board,
    better: Board,
    mover: Colour,
    budget: SearchBudget,
}

/// Returns why `played_move` is worse than `better` in `position`. `before` and `after` are the searches around
/// `played_move`.
pub(super) fn explain_mistake(
    position: &AnalysisPosition,
    played_move: Move,
    better: Move,
    before: &EvaluatedLine,
    after: &EvaluatedLine,
) -> Option<MistakeExplanation> {
    position.board.as_go_queries()?;
    let estimated = before.ownership.as_ref().zip(after.ownership.as_ref()).and_then(|(before, after)| {
        explain_by_ownership(
            &position.play_move(played_move)?.board,
            position.get_mover(),
            played_move,
            [before, after],
        )
    });
    let proven = explain_by_reading(position, played_move, better, after.line.first().copied());
    // A group's life outranks a cut. Otherwise the reason with more stones is reported, and the solver's in a tie.
    estimated.into_iter().chain(proven).max_by_key(|explanation| {
        let is_cut = matches!(explanation.consequence, MistakeConsequence::AllowedCut | MistakeConsequence::MissedCut);
        (!is_cut, explanation.stone_count)
    })
}

/// Returns the largest group on `board` whose expected status `played_move` changed against `mover`. `ownership` is the
/// estimate before and after the move. This covers open groups, which the solver cannot read.
fn explain_by_ownership(
    board: &Board,
    mover: Colour,
    played_move: Move,
    ownership: [&BoardMap; 2],
) -> Option<MistakeExplanation> {
    let mut examined_stones = Vec::new();
    let mut explanations = Vec::new();
    for stone in board.list_stones() {
        if examined_stones.contains(&stone.at) || played_move == Move::Place(stone.at) {
            continue;
        }
        let stones = board.find_group(stone.at);
        let [before, after] = ownership.map(|map| {
            let sum: f32 = stones.iter().map(|&position| map.interpolate_at(position)).sum();
            orient_value(mover, sum / stones.len() as f32)
        });
        if after <= -MIN_DECISIVE_OWNERSHIP
            && before > -MIN_DECISIVE_OWNERSHIP
            && before - after >= MIN_OWNERSHIP_CHANGE
        {
            let consequence =
                if stone.colour == mover { MistakeConsequence::LeftDead } else { MistakeConsequence::LetLive };
            explanations.push(MistakeExplanation { consequence, position: stone.at, stone_count: stones.len() as u32 });
        }
        examined_stones.extend(stones);
    }
    // A group of the mover's own is reported first: when it dies, the opponent's adjacent groups live as a result.
    explanations
        .into_iter()
        .max_by_key(|explanation| (explanation.consequence == MistakeConsequence::LeftDead, explanation.stone_count))
}

/// Returns the solver's reason why `played_move` is worse than `better`. `reply` is the expected response.
fn explain_by_reading(
    before: &AnalysisPosition,
    played_move: Move,
    better: Move,
    reply: Option<Move>,
) -> Option<MistakeExplanation> {
    let budget = SearchBudget::from_node_count(MAX_NODES_PER_QUERY).with_cancellation(before.get_cancel_token());
    let boards = BoardPair {
        played: before.play_move(played_move)?.board,
        better: before.play_move(better)?.board,
        mover: before.get_mover(),
        budget,
    };
    let collect_points = |moves: &[Option<Move>]| -> Vec<Point> {
        moves
            .iter()
            .filter_map(
                |&played_move| if let Some(Move::Place(position)) = played_move { Some(position) } else { None },
            )
            .collect()
    };
    let groups = find_nearby_groups(
        &boards.played,
        &collect_points(&[Some(played_move), Some(better), reply]),
        GROUP_SEARCH_RADIUS,
    );
    let life_explanation =
        groups.iter().find_map(|group| Some(group.create_explanation(boards.find_consequence(group)?)));
    life_explanation.or_else(|| {
        boards.explain_cut(&find_nearby_groups(&boards.played, &collect_points(&[Some(better)]), CONNECTION_RADIUS))
    })
}

impl NearbyGroup {
    fn create_explanation(&self, consequence: MistakeConsequence) -> MistakeExplanation {
        MistakeExplanation { consequence, position: self.stones[0], stone_count: self.stones.len() as u32 }
    }
}

/// Returns the groups within `radius` of `points`, largest first. Each lists its nearest stone first.
fn find_nearby_groups(board: &Board, points: &[Point], radius: f64) -> Vec<NearbyGroup> {
    let distance = |position: Point| points.iter().map(|point| point.distance(position)).fold(f64::INFINITY, f64::min);
    let mut nearby_stones = board.list_stones();
    nearby_stones.retain(|stone| distance(stone.at) <= radius);
    nearby_stones.sort_by(|a, b| distance(a.at).total_cmp(&distance(b.at)));
    let mut groups: Vec<NearbyGroup> = Vec::new();
    for stone in nearby_stones {
        if groups.iter().all(|group| !group.stones.contains(&stone.at)) {
            let mut stones = board.find_group(stone.at);
            stones.sort_by_key(|&position| position != stone.at);
            groups.push(NearbyGroup { colour: stone.colour, stones });
        }
    }
    groups.sort_by_key(|group| Reverse(group.stones.len()));
    groups.truncate(MAX_GROUPS);
    groups
}

impl BoardPair {
    fn find_consequence(&self, group: &NearbyGroup) -> Option<MistakeConsequence> {
        let is_on_better_board = |&&position: &&Point| {
            self.better.get_stone_at(position).is_some_and(|stone| stone.at == position && stone.colour == group.colour)
        };
        let position = group.stones[0];
        let surviving_stone = group.stones.iter().find(is_on_better_board).copied();
        let is_in_atari = |board: &Board, position| {
            board.as_go_queries().is_some_and(|reading| reading.find_capturing_move(position).is_some())
        };
        if group.colour != self.mover {
            let has_escaped = match surviving_stone {
                None => {
                    return (!self.has_proven_outcome(&self.played, Query::Defend(position), QueryOutcome::No))
                        .then_some(MistakeConsequence::MissedCapture);
                }
                Some(position) => self.is_enabled_by_played_move(Query::Defend(position)),
            };
            return has_escaped.then_some(MistakeConsequence::LetLive);
        }
        match surviving_stone {
            Some(position) if is_in_atari(&self.played, position) && !is_in_atari(&self.better, position) => (!self
                .has_proven_outcome(&self.better, Query::Attack(position), QueryOutcome::Yes))
            .then_some(MistakeConsequence::LeftInAtari),
            Some(position) => {
                self.is_enabled_by_played_move(Query::Attack(position)).then_some(MistakeConsequence::LeftDead)
            }
            None => is_in_atari(&self.played, position).then_some(MistakeConsequence::LeftInAtari),
        }
    }

    fn explain_cut(&self, groups: &[NearbyGroup]) -> Option<MistakeExplanation> {
        let mut pairs =
            groups.iter().enumerate().flat_map(|(index, a)| groups[index + 1..].iter().map(move |b| (a, b)));
        pairs.find_map(|(a, b)| {
            let (query, consequence) = match (a.colour == b.colour, a.colour == self.mover) {
                (false, _) => return None,
                (true, true) => (Query::Cut(a.stones[0], b.stones[0]), MistakeConsequence::AllowedCut),
                (true, false) => (Query::Connect(a.stones[0], b.stones[0]), MistakeConsequence::MissedCut),
            };
            self.is_enabled_by_played_move(query).then(|| b.create_explanation(consequence))
        })
    }

    /// Returns whether the opponent succeeds at `query` after the played move and fails after the better move.
    fn is_enabled_by_played_move(&self, query: Query) -> bool {
        self.has_proven_outcome(&self.played, query, QueryOutcome::Yes)
            && self.has_proven_outcome(&self.better, query, QueryOutcome::No)
    }

    /// Returns whether the solver finds `outcome` for `query` by reading. A heuristic estimate is not sufficient.
    fn has_proven_outcome(&self, board: &Board, query: Query, outcome: QueryOutcome) -> bool {
        tactics::solve_query(board, query, &self.budget)
            .is_some_and(|result| result.outcome == outcome && result.certainty >= Certainty::Read)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::record::{GameSettings, Record};
    use crate::rules::Stone;

    #[test]
    fn ownership_change_names_the_group_that_dies_or_lives() {
        let stones = (0..3).map(|column| Stone::new(Colour::Black, Point::lattice(column, 4))).collect();
        let game = Game::from_record(Record::from_position(GameSettings::default(), stones, Colour::Black));
        let explain = |mover, values: [f32; 2]| {
            let maps = values.map(|value| BoardMap { samples_per_unit: 1, side_length: 9, values: vec![value; 81] });
            explain_by_ownership(game.get_board(), mover, Move::Pass, maps.each_ref())
                .map(|explanation| (explanation.consequence, explanation.stone_count))
        };
        assert_eq!(explain(Colour::Black, [0.5, -0.8]), Some((MistakeConsequence::LeftDead, 3)));
        assert_eq!(explain(Colour::White, [-0.5, 0.8]), Some((MistakeConsequence::LetLive, 3)));
        assert_eq!(explain(Colour::Black, [-0.45, -1.0]), None);
        assert_eq!(explain(Colour::Black, [0.9, 0.0]), None);
    }
}
