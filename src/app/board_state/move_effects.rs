//! Computes the tactical effects of a move on nearby groups, in lineless and grid Go.

use super::PositionCache;
use crate::plane::{Point, is_touching};
use crate::rules::{Atari, Board, Effect, Stone};

/// The maximum distance, in stone diameters, between a cutting stone and the stones that it separates.
const MAX_CUT_DISTANCE: f64 = 2.0;

#[derive(Debug, Default, PartialEq)]
pub struct MoveEffects {
    /// The mover's stones that the move newly puts in atari.
    pub self_atari: Vec<Point>,
    /// Whether the move extends a group in atari and leaves it in atari.
    pub stays_in_atari: bool,
    /// The opponent's groups that the move puts in atari.
    pub ataris: Vec<Vec<Point>>,
    pub escapes: bool,
    /// The eyes of a group that the move makes unconditionally alive.
    pub eyes: Vec<Point>,
    pub connects: bool,
    pub cuts: bool,
}

impl MoveEffects {
    pub fn from_effect(effect: &Effect, board_before: &Board, cache: &PositionCache) -> Option<Self> {
        let stone = effect.get_played_stone()?;
        let mut board_after = board_before.clone();
        board_after.apply(effect);
        let ataris_before = cache.get_ataris(board_before);
        let ataris_after = board_after.as_go_queries()?.find_ataris();
        let is_among =
            |atari: &Atari, others: &[Atari]| others.iter().any(|other| other.stones.contains(&atari.stones[0]));
        let was_in_atari =
            |atari: &&Atari| ataris_before.iter().any(|old_atari| atari.stones.contains(&old_atari.stones[0]));
        let (own_ataris, opponent_ataris): (Vec<_>, Vec<_>) =
            ataris_after.iter().filter(|atari| !was_in_atari(atari)).partition(|atari| atari.colour == stone.colour);
        let was_safe = |position: &Point| {
            cache.get_safe_groups(board_before).iter().any(|safe_group| safe_group.stones.contains(position))
        };
        let is_new = |stones: &[Point]| !stones.iter().any(was_safe);
        let mut safe_group = board_after.as_go_queries()?.find_safe_groups().into_iter();
        let nearby_stones: Vec<_> = board_before
            .list_stones()
            .into_iter()
            .filter(|other| other.at.is_within(MAX_CUT_DISTANCE, stone.at))
            .collect();
        let touching_own_stones: Vec<_> = nearby_stones
            .iter()
            .filter(|other| other.colour == stone.colour && is_touching(other.at, stone.at))
            .collect();
        Some(Self {
            self_atari: own_ataris.iter().flat_map(|atari| atari.stones.clone()).collect(),
            stays_in_atari: ataris_after.iter().filter(was_in_atari).any(|atari| atari.stones.contains(&stone.at)),
            ataris: opponent_ataris.iter().map(|atari| atari.stones.clone()).collect(),
            escapes: ataris_before.iter().any(|old_atari| {
                old_atari.colour == stone.colour
                    && !is_among(old_atari, &ataris_after)
                    && board_after.get_stone_at(old_atari.stones[0]).is_some()
            }),
            eyes: safe_group
                .find(|safe_group| safe_group.colour == stone.colour && is_new(&safe_group.stones))
                .map_or(Vec::new(), |safe_group| safe_group.eyes),
            connects: touching_own_stones
                .iter()
                .any(|own_stone| !board_before.find_group(touching_own_stones[0].at).contains(&own_stone.at)),
            cuts: is_cut(stone, &nearby_stones, board_before, &board_after),
        })
    }
}

/// Returns whether two opposing groups could be connected by one stone on `board_before` but not on `board_after`.
fn is_cut(stone: Stone, nearby_stones: &[Stone], board_before: &Board, board_after: &Board) -> bool {
    let is_surviving_opponent =
        |other: &&Stone| other.colour != stone.colour && board_after.get_stone_at(other.at).is_some();
    let mut groups: Vec<Vec<Point>> = Vec::new();
    for other in nearby_stones.iter().filter(is_surviving_opponent) {
        if !groups.iter().any(|group| group.contains(&other.at)) {
            groups.push(board_before.find_group(other.at));
        }
    }
    let mut pairs = groups
        .iter()
        .enumerate()
        .flat_map(|(index, first_group)| groups[..index].iter().map(move |other| (first_group, other)));
    pairs.any(|(first_group, other)| {
        can_connect(board_before, first_group, other) && !can_connect(board_after, first_group, other)
    })
}

fn can_connect(board: &Board, first_group: &[Point], other: &[Point]) -> bool {
    let pairs = first_group.iter().flat_map(|&a| other.iter().map(move |&b| (a, b)));
    pairs.filter(|(a, b)| a.is_within(2.0 + crate::plane::EPS, *b)).any(|(a, b)| {
        let candidates = match board.as_lineless() {
            Some(plane) => plane.find_touching_positions(a.midpoint(b), 1.0, &[]),
            None => [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(|(x, y)| a.translate(x, y)).into(),
        };
        candidates.into_iter().any(|candidate| {
            is_touching(candidate, a) && is_touching(candidate, b) && board.check_placement(candidate).is_ok()
        })
    })
}
