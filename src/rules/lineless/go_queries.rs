//! Implements [`GoQueries`] for Lineless Go.

use super::Lineless;
use crate::plane::{Point, StoneId};
use crate::rules::{Atari, BoardScore, Colour, GoQueries, SafeGroup, Stone};

impl GoQueries for Lineless {
    fn find_liberty(&self, group: Point) -> Option<Point> {
        // The cached witness depends on the move order, so this searches again for a deterministic result.
        self.iter_free_neighbourhoods(&self.find_group_ids(group))
            .find_map(|neighbourhood| neighbourhood.find_liberty())
    }

    fn list_liberty_points(&self, group: Point) -> Vec<Point> {
        self.find_isolated_liberties(&self.find_group_ids(group))
    }

    fn find_stones_without_liberties(&self) -> Vec<Stone> {
        let without_liberties = self.iter_groups().filter(|group| !group.iter().any(|&id| self.plane.has_liberty(id)));
        without_liberties.flatten().map(|id| self.get_stone(id)).collect()
    }

    fn find_capturing_move(&self, group: Point) -> Option<Point> {
        self.search_capturing_move(&self.find_group_ids(group))
    }

    fn find_capture_sequence(&self, group: Point, max_move_count: usize) -> Option<Vec<Point>> {
        self.search_capture_sequence(&self.find_group_ids(group), max_move_count)
    }

    fn find_ataris(&self) -> Vec<Atari> {
        let to_atari = |group: Vec<StoneId>| {
            let captured_by = self.search_capturing_move(&group)?;
            Some(Atari { colour: self.colours[group[0]], stones: self.to_centres(&group), captured_by })
        };
        self.iter_groups().filter_map(to_atari).collect()
    }

    fn find_safe_groups(&self) -> Vec<SafeGroup> {
        Colour::BOTH.into_iter().flat_map(|colour| self.find_proven_safe_groups(colour)).collect()
    }

    fn compute_score(&self, dead: &[Point]) -> BoardScore {
        self.compute_voronoi_score(dead)
    }
}
