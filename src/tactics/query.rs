//! Tactical queries and their results.

use crate::plane::Point;
use crate::rules::{Colour, Move};

/// A tactical query, in which the querying side moves first. A group is identified by any point that one of its stones
/// covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Query {
    /// Whether the opponent can capture the group.
    Attack(Point),
    /// Whether the owner can keep the group on the board. Seki counts as success.
    Defend(Point),
    /// Whether the opponent can capture the group by giving atari on every move.
    Ladder(Point),
    /// Whether the owner can connect the two groups.
    Connect(Point, Point),
    /// Whether the opponent can keep the two groups disconnected.
    Cut(Point, Point),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryOutcome {
    Yes,
    No,
    /// The querying side succeeds only by winning a ko.
    Ko,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The group is not enclosed enough to search, a wall that the result relies on can be captured, or the budget ran
    /// out. For an open group the bot's estimate is better.
    Estimated,
    /// The result holds against every reply that the search tried.
    Read,
    /// The result holds against every legal reply.
    Proved,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QueryResult {
    pub outcome: QueryOutcome,
    pub certainty: Certainty,
    /// A legal move sequence that starts with the querying side's move, which is a pass if no move is needed. For `No`,
    /// it is the best attempt and its refutation, and may be empty.
    pub variation: Vec<(Colour, Move)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupStatus {
    Alive,
    Dead,
    /// The side that plays first succeeds.
    Unsettled,
    Ko,
    Seki,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupAssessment {
    pub status: GroupStatus,
    pub certainty: Certainty,
    pub attack: QueryResult,
    pub defence: QueryResult,
}

/// The opponent's best reply to a move that was played with a given goal.
#[derive(Clone, Debug, PartialEq)]
pub struct BestReply {
    /// Whether the reply defeats the goal, even if only by ko.
    pub is_refutation: bool,
    /// Whether the reply defeats the goal only by ko.
    pub is_ko: bool,
    /// The refutation, or otherwise the strongest resistance. It is empty if there is no move to try.
    pub variation: Vec<(Colour, Move)>,
}

impl Query {
    /// Returns the opponent's query about the same stones.
    pub fn to_opposite(self) -> Self {
        match self {
            Query::Attack(group) | Query::Ladder(group) => Query::Defend(group),
            Query::Defend(group) => Query::Attack(group),
            Query::Connect(a, b) => Query::Cut(a, b),
            Query::Cut(a, b) => Query::Connect(a, b),
        }
    }
}

impl GroupAssessment {
    /// Derives the status from the `attack` and `defence` results. It reports a seki as `Alive`.
    pub fn from_results(attack: QueryResult, defence: QueryResult) -> Self {
        let (status, certainty) = match (attack.outcome, defence.outcome) {
            (_, QueryOutcome::No) => (GroupStatus::Dead, defence.certainty),
            (QueryOutcome::No, _) => (GroupStatus::Alive, attack.certainty),
            (QueryOutcome::Yes, QueryOutcome::Yes) => (GroupStatus::Unsettled, attack.certainty.min(defence.certainty)),
            _ => (GroupStatus::Ko, attack.certainty.min(defence.certainty)),
        };
        Self { status, certainty, attack, defence }
    }
}

impl QueryOutcome {
    pub fn as_str(self) -> &'static str {
        match self {
            QueryOutcome::Yes => "yes",
            QueryOutcome::No => "no",
            QueryOutcome::Ko => "ko",
        }
    }
}

impl Certainty {
    pub fn as_str(self) -> &'static str {
        match self {
            Certainty::Estimated => "estimated",
            Certainty::Read => "read",
            Certainty::Proved => "proved",
        }
    }
}

impl QueryResult {
    pub(super) fn new_failure(certainty: Certainty) -> Self {
        Self { outcome: QueryOutcome::No, certainty, variation: Vec::new() }
    }

    pub(super) fn from_move(first_player: Colour, played_move: Move, certainty: Certainty) -> Self {
        Self { outcome: QueryOutcome::Yes, certainty, variation: vec![(first_player, played_move)] }
    }

    /// Returns the first stone of the successful variation, or `None` if the query fails or needs no move.
    pub fn get_first_placement(&self) -> Option<Point> {
        match self.variation.first() {
            Some(&(_, Move::Place(group))) if self.outcome != QueryOutcome::No => Some(group),
            _ => None,
        }
    }
}
