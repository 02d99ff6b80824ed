//! Caches the properties of one position. Each is computed on first use.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use crate::plane::{Arc, Point};
use crate::rules::lineless::{Lineless, StoneLink};
use crate::rules::{Atari, Board, BoardScore, PerColour, SafeGroup};
use crate::tactics::{self, Eye};

/// The maximum number of stones in a capturing line. A longer line is irrelevant to a capturing race.
const MAX_CAPTURE_LINE_LENGTH: usize = 6;

/// The cache for one position. Every method must be given the same `board`.
#[derive(Debug, Default)]
pub struct PositionCache {
    ataris: OnceCell<Vec<Atari>>,
    safe_groups_and_eyes: OnceCell<(Vec<SafeGroup>, Vec<Eye>)>,
    stone_counts: OnceCell<PerColour<usize>>,
    links: OnceCell<Vec<StoneLink>>,
    near_misses: OnceCell<Vec<StoneLink>>,
    holes: OnceCell<Vec<Point>>,
    /// The last score computed, keyed by its dead stones.
    score: RefCell<Option<(Vec<Point>, Rc<BoardScore>)>>,
    /// The groups, keyed by the centre of each of their stones.
    groups: RefCell<HashMap<PointKey, Rc<CachedGroup>>>,
}

#[derive(Debug)]
pub struct CachedGroup {
    pub stones: Vec<Point>,
    pub liberty_arcs: Vec<Arc>,
    pub liberty_points: Vec<Point>,
    capturing_line: OnceCell<Option<Vec<Point>>>,
}

/// The bit pattern of a `Point`, for use as a hash map key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointKey(u64, u64);

impl From<Point> for PointKey {
    fn from(position: Point) -> Self {
        Self(position.x.to_bits(), position.y.to_bits())
    }
}

impl PositionCache {
    pub fn get_ataris(&self, board: &Board) -> &[Atari] {
        self.ataris.get_or_init(|| board.as_go_queries().map(|queries| queries.find_ataris()).unwrap_or_default())
    }

    pub fn get_safe_groups(&self, board: &Board) -> &[SafeGroup] {
        &self.safe_groups_and_eyes.get_or_init(|| tactics::find_safe_groups_and_eyes(board)).0
    }

    pub fn get_eyes(&self, board: &Board) -> &[Eye] {
        &self.safe_groups_and_eyes.get_or_init(|| tactics::find_safe_groups_and_eyes(board)).1
    }

    /// Returns the number of stones of each colour.
    pub fn count_stones(&self, board: &Board) -> PerColour<usize> {
        *self.stone_counts.get_or_init(|| {
            let all_stones = board.list_stones();
            PerColour::from_fn(|colour| all_stones.iter().filter(|stone| stone.colour == colour).count())
        })
    }

    pub fn get_links(&self, plane: &Lineless) -> &[StoneLink] {
        self.links.get_or_init(|| plane.list_links())
    }

    pub fn get_near_misses(&self, plane: &Lineless) -> &[StoneLink] {
        self.near_misses.get_or_init(|| plane.list_near_misses())
    }

    pub fn get_holes(&self, plane: &Lineless) -> &[Point] {
        self.holes.get_or_init(|| plane.find_tight_holes())
    }

    /// Returns the score without komi, or `None` if the game is not Go.
    pub fn get_score(&self, board: &Board, dead_stones: &[Point]) -> Option<Rc<BoardScore>> {
        let mut cached_score = self.score.borrow_mut();
        if cached_score.as_ref().is_none_or(|(cached_dead_stones, _)| cached_dead_stones != dead_stones) {
            *cached_score = Some((dead_stones.to_vec(), Rc::new(board.as_go_queries()?.compute_score(dead_stones))));
        }
        cached_score.as_ref().map(|(_, score)| Rc::clone(score))
    }

    /// Returns the group of the stone at `centre`.
    pub fn get_group(&self, board: &Board, centre: Point) -> Rc<CachedGroup> {
        let mut groups = self.groups.borrow_mut();
        if let Some(cached_group) = groups.get(&centre.into()) {
            return Rc::clone(cached_group);
        }
        let arcs = board.as_lineless().map(|plane| plane.find_free_arcs(centre)).unwrap_or_default();
        let group = Rc::new(CachedGroup {
            stones: board.find_group(centre),
            liberty_arcs: arcs.into_iter().filter(|arc| arc.sweep > 0.0).collect(),
            liberty_points: board
                .as_go_queries()
                .map(|queries| queries.list_liberty_points(centre))
                .unwrap_or_default(),
            capturing_line: OnceCell::new(),
        });
        groups.extend(group.stones.iter().map(|&stone| (stone.into(), Rc::clone(&group))));
        group
    }
}

impl CachedGroup {
    /// Returns a short sequence of stones that captures the group if its owner never replies.
    pub fn get_capturing_line(&self, board: &Board) -> Option<&[Point]> {
        self.capturing_line
            .get_or_init(|| {
                board.as_go_queries()?.find_capture_sequence(*self.stones.first()?, MAX_CAPTURE_LINE_LENGTH)
            })
            .as_deref()
    }
}
