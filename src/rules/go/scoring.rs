//! Scores a finished game.

use super::{Go, seki};
use crate::grid::Cell;
use crate::plane::Point;
use crate::rules::lattice::{StoneGrid, to_centre};
use crate::rules::{BoardScore, Colour, GoRules, PerColour, Position, TerritoryRegion};

/// A connected set of points that are empty after the dead stones are removed.
pub struct EmptyRegion {
    pub cells: Vec<Cell>,
    /// The bordering colour, or `None` unless exactly one colour borders the region.
    pub owner: Option<Colour>,
}

pub fn compute_score(go: &Go, dead: &[Point]) -> BoardScore {
    let mut living = go.get_grid().clone();
    let mut prisoners = go.prisoners();
    for cell in dead.iter().filter_map(|&point| go.lattice.find_cell_at(point)) {
        if let Some(colour) = living[cell].take() {
            prisoners[colour.opponent()] += 1;
        }
    }
    let mut regions = find_empty_regions(&living);
    if go.rules == GoRules::Japanese {
        for index in seki::find_seki_eyes(go.get_grid(), &living, &regions) {
            regions[index].owner = None;
        }
    }
    let mut score = BoardScore::default();
    let mut owners = if go.is_area_scoring() {
        living
    } else {
        score.points = PerColour::from_fn(|colour| prisoners[colour].into());
        StoneGrid::from_value(go.size(), None)
    };
    for region in &regions {
        for &cell in &region.cells {
            owners[cell] = region.owner;
        }
    }
    for (cell, colour) in owners.iter_cells().filter_map(|cell| Some((cell, owners[cell]?))) {
        score.points[colour] += 1.0;
        score.regions.push(TerritoryRegion { colour, outline: get_square_outline(cell) });
    }
    score
}

fn find_empty_regions(living: &StoneGrid) -> Vec<EmptyRegion> {
    let create_region = |cells: Vec<Cell>| {
        let mut border_colours = living.find_border(&cells).into_iter().filter_map(|cell| living[cell]);
        EmptyRegion {
            owner: border_colours.next().filter(|&first| border_colours.all(|colour| colour == first)),
            cells,
        }
    };
    living.find_components(|cell| living[cell].is_none()).into_iter().map(create_region).collect()
}

fn get_square_outline(cell: Cell) -> Vec<Point> {
    let Point { x, y } = to_centre(cell);
    [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(dx, dy)| Point::new(x + dx, y + dy)).into()
}
