//! Static detection of complete and partial eyes, without search.

use crate::grid::Cell;
use crate::plane::{Pocket, Point};
use crate::rules::lattice::{StoneGrid, to_centre, to_centres};
use crate::rules::lineless::Lineless;
use crate::rules::{Board, Colour, GoQueries, SafeGroup};

/// The maximum diameter of an eye. A larger area counts as territory.
const MAX_EYE_DIAMETER: f64 = 3.6;
const MAX_EYE_POINT_COUNT: usize = 7;

/// The maximum number of opponent stones in an eye. An area with more belongs to the opponent.
const MAX_INNER_STONE_COUNT: usize = 2;

/// A free area that is enclosed by stones of one colour and the edges.
#[derive(Clone, Debug, PartialEq)]
pub struct Eye {
    pub colour: Colour,
    /// A position in the eye at which a stone fits.
    pub position: Point,
    /// Stone centres that outline the free area.
    pub samples: Vec<Point>,
    /// Whether the wall is one chain or is proven safe, and the opponent cannot live inside.
    pub is_proven: bool,
}

/// Returns the groups that are proven safe and all eyes. They are computed together because they share most of the
/// work.
pub fn find_safe_groups_and_eyes(board: &Board) -> (Vec<SafeGroup>, Vec<Eye>) {
    match board {
        Board::Lineless(plane) => {
            let mut safe = Vec::new();
            let mut eyes = Vec::new();
            for colour in Colour::BOTH {
                let (groups, pockets) = plane.find_safe_groups_and_pockets(colour);
                safe.extend(groups);
                eyes.extend(find_plane_eyes(plane, colour, pockets));
            }
            (safe, eyes)
        }
        Board::Go(go) => (
            go.find_safe_groups(),
            Colour::BOTH.into_iter().flat_map(|colour| find_grid_eyes(go.get_grid(), colour)).collect(),
        ),
        _ => (Vec::new(), Vec::new()),
    }
}

fn find_plane_eyes(plane: &Lineless, colour: Colour, pockets: Vec<(Pocket, bool)>) -> Vec<Eye> {
    let to_eye = |(pocket, is_proven): (Pocket, bool)| {
        let boundary = &pocket.boundary;
        let centroid = compute_centroid(&pocket.boundary);
        let is_small = boundary.iter().all(|a| boundary.iter().all(|&b| a.is_within(MAX_EYE_DIAMETER, b)));
        if !is_small && !is_proven {
            return None;
        }
        let free = boundary.iter().copied().chain([centroid]).filter(|&position| plane.get_index().can_fit(position));
        let position = free.min_by(|a, b| centroid.compare_distances(a, b))?;
        let nearby_stones = || plane.iter_stones_within(centroid, MAX_EYE_DIAMETER / 2.0 + 1.0);
        let inner_stones = nearby_stones().filter(|stone| {
            stone.colour != colour && boundary.iter().any(|position| position.is_within(0.9, stone.at))
        });
        let is_possible =
            nearby_stones().any(|stone| stone.colour == colour) && inner_stones.count() <= MAX_INNER_STONE_COUNT;
        (is_proven || is_possible).then_some(Eye { colour, position, samples: pocket.boundary, is_proven })
    };
    pockets.into_iter().filter_map(to_eye).collect()
}

fn compute_centroid(points: &[Point]) -> Point {
    let weight = 1.0 / points.len() as f64;
    points.iter().fold(Point::default(), |sum, position| sum.translate(position.x * weight, position.y * weight))
}

fn find_grid_eyes(grid: &StoneGrid, colour: Colour) -> Vec<Eye> {
    let safe = crate::rules::go::find_safe_chains(grid, colour);
    let eye = |cells: Vec<Cell>| {
        let walls = grid.find_border(&cells);
        let empty = cells.iter().copied().filter(|&cell| grid[cell].is_none());
        let centroid = compute_centroid(&to_centres(cells.iter().copied()));
        let position = empty.clone().map(to_centre).min_by(|a, b| centroid.compare_distances(a, b))?;
        let chain = grid.find_component(*walls.first()?);
        let is_vital = empty.clone().all(|cell| grid.iter_neighbours(cell).any(|neighbour| walls.contains(&neighbour)));
        let is_proven = (is_vital && walls.iter().all(|wall| chain.contains(wall)))
            || safe.iter().any(|chain| chain.eyes.iter().any(|eye| eye.contains(&cells[0])));
        let is_false_eye = |cell: Cell| {
            let corners = cell.list_diagonal_neighbours().map(|corner| grid.get(corner));
            corners.iter().filter(|&&corner| corner == Some(Some(colour.opponent()))).count()
                + usize::from(corners.contains(&None))
                >= 2
        };
        (is_proven || !cells.iter().all(|&cell| is_false_eye(cell))).then(|| Eye {
            colour,
            position,
            samples: to_centres(cells),
            is_proven,
        })
    };
    grid.find_components(|cell| grid[cell] != Some(colour))
        .into_iter()
        .filter(|cells| cells.len() <= MAX_EYE_POINT_COUNT)
        .filter_map(eye)
        .collect()
}
