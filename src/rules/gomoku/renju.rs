//! The points that Renju forbids to Black.

use crate::grid::{Cell, Direction};
use crate::rules::lattice::StoneGrid;
use crate::rules::{Colour, IllegalMove};

/// The number of cells scanned in each direction. A five through a stone ends within four cells, and the fifth cell
/// distinguishes it from an overline.
const SCAN_RADIUS: i16 = 5;

/// Returns the foul that Black would commit by playing on the empty `cell`, if any.
pub fn find_foul(stones: &StoneGrid, cell: Cell) -> Option<IllegalMove> {
    match classify_move(stones, &mut Vec::new(), cell) {
        MoveClass::Foul(foul) => Some(foul),
        MoveClass::Five | MoveClass::Normal => None,
    }
}

#[derive(PartialEq)]
enum MoveClass {
    Five,
    Foul(IllegalMove),
    Normal,
}

/// Classifies a black stone on `cell`, treating the cells in `hypothetical` as black too.
fn classify_move(stones: &StoneGrid, hypothetical: &mut Vec<Cell>, cell: Cell) -> MoveClass {
    let lines = Direction::AXES.map(|direction| LineMasks::from_stones(stones, hypothetical, cell, direction));
    if lines.iter().any(|line| line.measure_run() == 5) {
        return MoveClass::Five;
    }
    if lines.iter().any(|line| line.measure_run() > 5) {
        return MoveClass::Foul(IllegalMove::Overline);
    }
    if lines.iter().map(|line| line.count_fours()).sum::<usize>() >= 2 {
        return MoveClass::Foul(IllegalMove::DoubleFour);
    }
    if lines.iter().filter(|line| line.iter_straight_four_points().next().is_some()).count() < 2 {
        return MoveClass::Normal;
    }
    // A three counts only if the stone that makes it a straight four is itself neither forbidden nor a five.
    hypothetical.push(cell);
    let is_three = |&(line, direction): &(LineMasks, Direction)| {
        line.iter_straight_four_points()
            .any(|offset| classify_move(stones, hypothetical, cell.offset_by(direction, offset)) == MoveClass::Normal)
    };
    let three_count = lines.into_iter().zip(Direction::AXES).filter(is_three).take(2).count();
    hypothetical.pop();
    if three_count == 2 { MoveClass::Foul(IllegalMove::DoubleThree) } else { MoveClass::Normal }
}

/// Bit masks of the cells within [`SCAN_RADIUS`] of a black stone along one axis.
#[derive(Clone, Copy)]
struct LineMasks {
    black: u16,
    empty: u16,
}

const fn to_bit(offset: i16) -> u16 {
    if offset.abs() <= SCAN_RADIUS { 1 << (offset + SCAN_RADIUS) } else { 0 }
}

impl LineMasks {
    fn from_stones(stones: &StoneGrid, hypothetical: &[Cell], cell: Cell, direction: Direction) -> Self {
        let mut line = Self { black: 0, empty: 0 };
        for offset in -SCAN_RADIUS..=SCAN_RADIUS {
            let other = cell.offset_by(direction, offset);
            match stones.get(other) {
                Some(Some(Colour::Black)) => line.black |= to_bit(offset),
                Some(None) if offset == 0 || hypothetical.contains(&other) => line.black |= to_bit(offset),
                Some(None) => line.empty |= to_bit(offset),
                Some(Some(Colour::White)) | None => {}
            }
        }
        line
    }

    /// Returns the offsets of the first cell beyond each end of the black run through the centre.
    fn find_ends(self) -> [i16; 2] {
        let before = (self.black << (16 - SCAN_RADIUS)).leading_ones() as i16;
        let after = (self.black >> (SCAN_RADIUS + 1)).trailing_ones() as i16;
        [-before - 1, after + 1]
    }

    fn measure_run(self) -> i16 {
        let [before, after] = self.find_ends();
        after - before - 1
    }

    /// Iterates over the empty ends of the run, each with the line that results from a black stone there.
    fn iter_extensions(self) -> impl Iterator<Item = (i16, LineMasks)> {
        let free = self.find_ends().into_iter().filter(move |&end| self.empty & to_bit(end) != 0);
        free.map(move |end| (end, LineMasks { black: self.black | to_bit(end), empty: self.empty & !to_bit(end) }))
    }

    fn count_five_points(self) -> usize {
        self.iter_extensions().filter(|(_, line)| line.measure_run() == 5).count()
    }

    fn is_straight_four(self) -> bool {
        self.measure_run() == 4 && self.count_five_points() == 2
    }

    /// Counts the fours in the line. A straight four counts once, although it has two completions.
    fn count_fours(self) -> usize {
        self.count_five_points() - usize::from(self.is_straight_four())
    }

    fn iter_straight_four_points(self) -> impl Iterator<Item = i16> {
        self.iter_extensions().filter(|(_, line)| line.is_straight_four()).map(|(end, _)| end)
    }
}
