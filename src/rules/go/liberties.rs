//! Liberty, atari and capture queries for gridded Go.

use super::{Go, find_safe_chains};
use crate::grid::{Cell, CellSet};
use crate::plane::Point;
use crate::rules::lattice::{to_centre, to_centres};
use crate::rules::{Atari, BoardScore, Colour, Effect, GoQueries, Move, Position, SafeGroup, Stone};

impl Go {
    fn find_chain_liberties(&self, chain: &[Cell]) -> Vec<Cell> {
        let mut border = self.get_grid().find_border(chain);
        border.retain(|&cell| self.get_grid()[cell].is_none());
        border
    }

    fn iter_chains(&self) -> impl Iterator<Item = (Colour, Vec<Cell>)> {
        Colour::BOTH.into_iter().flat_map(|colour| {
            self.get_grid()
                .find_components(|cell| self.get_grid()[cell] == Some(colour))
                .into_iter()
                .map(move |chain| (colour, chain))
        })
    }

    fn find_capturing_liberty(&self, colour: Colour, chain: &[Cell]) -> Option<Point> {
        let [liberty] = self.find_chain_liberties(chain)[..] else { return None };
        Some(to_centre(liberty)).filter(|&point| self.judge(colour.opponent(), Move::Place(point)).is_ok())
    }

    /// Returns a legal move on a liberty of `target` or, if there is none, of the nearest chain that protects such a
    /// liberty.
    fn find_next_attack(&self, colour: Colour, target: Cell, safe: &CellSet) -> Option<Effect> {
        let grid = self.get_grid();
        let mut layer = vec![grid.find_component(target)];
        let mut visited: CellSet = layer[0].iter().copied().collect();
        while !layer.is_empty() {
            let mut liberties: Vec<_> = layer.iter().map(|chain| self.find_chain_liberties(chain)).collect();
            liberties.sort_by_key(Vec::len);
            let liberties = liberties.concat();
            let try_attack = |&cell: &Cell| self.judge(colour.opponent(), Move::Place(to_centre(cell))).ok();
            if let Some(effect) = liberties.iter().find_map(try_attack) {
                return Some(effect);
            }
            layer.clear();
            for liberty in liberties {
                for border_cell in grid.find_border(&grid.flood_fill(liberty, |cell| grid[cell] != Some(colour))) {
                    if !safe.contains(border_cell) && !visited.contains(border_cell) {
                        let chain = grid.find_component(border_cell);
                        for &cell in &chain {
                            visited.insert(cell);
                        }
                        layer.push(chain);
                    }
                }
            }
        }
        None
    }
}

impl GoQueries for Go {
    fn find_liberty(&self, group: Point) -> Option<Point> {
        self.list_liberty_points(group).first().copied()
    }

    fn list_liberty_points(&self, group: Point) -> Vec<Point> {
        to_centres(self.find_chain_liberties(&self.lattice.find_chain(group)))
    }

    fn find_stones_without_liberties(&self) -> Vec<Stone> {
        let chains = self.iter_chains().filter(|(_, chain)| self.find_chain_liberties(chain).is_empty());
        chains.flat_map(|(_, chain)| chain).filter_map(|cell| self.lattice.get_stone(cell)).collect()
    }

    fn find_capturing_move(&self, group: Point) -> Option<Point> {
        self.find_capturing_liberty(self.get_stone_at(group)?.colour, &self.lattice.find_chain(group))
    }

    fn find_capture_sequence(&self, group: Point, max_move_count: usize) -> Option<Vec<Point>> {
        let colour = self.get_stone_at(group)?.colour;
        let target = self.lattice.find_cell_at(group)?;
        let safe: CellSet =
            find_safe_chains(self.get_grid(), colour).into_iter().flat_map(|chain| chain.stones).collect();
        if safe.contains(target) {
            return None;
        }
        let mut board = self.clone();
        let mut sequence = Vec::new();
        while board.get_grid()[target].is_some() {
            if sequence.len() == max_move_count {
                return None;
            }
            let effect = board.find_next_attack(colour, target, &safe)?;
            sequence.extend(effect.get_placed_stones().iter().map(|stone| stone.at));
            board.apply(&effect);
        }
        Some(sequence)
    }

    fn find_ataris(&self) -> Vec<Atari> {
        let to_atari = |(colour, chain): (Colour, Vec<Cell>)| {
            Some(Atari { colour, captured_by: self.find_capturing_liberty(colour, &chain)?, stones: to_centres(chain) })
        };
        self.iter_chains().filter_map(to_atari).collect()
    }

    fn find_safe_groups(&self) -> Vec<SafeGroup> {
        let grid = self.get_grid();
        let find_empty_cell = |eye: &Vec<Cell>| eye.iter().copied().find(|&cell| grid[cell].is_none());
        let find_groups = |colour| {
            find_safe_chains(grid, colour).into_iter().map(move |chain| SafeGroup {
                colour,
                eyes: to_centres(chain.eyes.iter().filter_map(find_empty_cell)),
                stones: to_centres(chain.stones),
            })
        };
        Colour::BOTH.into_iter().flat_map(find_groups).collect()
    }

    fn compute_score(&self, dead: &[Point]) -> BoardScore {
        super::scoring::compute_score(self, dead)
    }
}
