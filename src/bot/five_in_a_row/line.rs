//! Classifies the shape that a move makes along one line, by table lookup on the five points on each side.

use std::sync::LazyLock;

use crate::rules::Colour;

pub const LINE_RADIUS: usize = 5;

/// The code of an off-board point. Codes have two bits: 0 is empty, 1 is Black, 2 is White and 3 is the border.
pub const BORDER_CODE: u32 = 3;

pub const fn encode_colour(colour: Colour) -> u32 {
    colour as u32 + 1
}

/// The shape along one line. One more stone turns a closed or open shape into the next shape of the same kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineShape {
    #[default]
    Empty,
    Overline,
    OpenOne,
    ClosedTwo,
    OpenTwo,
    ClosedThree,
    OpenThree,
    /// Exactly one point completes five.
    ClosedFour,
    /// At least two points complete five.
    OpenFour,
    Five,
}

impl LineShape {
    fn to_weaker_shape(self) -> Self {
        match self {
            LineShape::OpenFour => LineShape::OpenThree,
            LineShape::ClosedFour => LineShape::ClosedThree,
            LineShape::OpenThree => LineShape::OpenTwo,
            LineShape::ClosedThree => LineShape::ClosedTwo,
            LineShape::OpenTwo => LineShape::OpenOne,
            _ => LineShape::Empty,
        }
    }
}

/// The codes of the points on both sides of a point, nearest first. Side 0 is in bits 0-9 and side 1 in bits 10-19.
#[derive(Clone, Copy, Default)]
pub struct PackedLine(u32);

impl PackedLine {
    pub const OFF_BOARD: PackedLine = PackedLine((1 << (4 * LINE_RADIUS)) - 1);

    /// Updates the point at `distance` on `side` (0 or 1). `change` is the XOR of its old and new codes.
    #[inline]
    pub fn toggle_point(&mut self, side: usize, distance: usize, change: u32) {
        self.0 ^= change << (2 * (side * LINE_RADIUS + distance - 1));
    }

    #[inline]
    fn get_side_bits(self, side: usize) -> usize {
        self.0 as usize >> (2 * LINE_RADIUS * side) & 1023
    }

    /// Returns whether `side` starts with two stones of the opponent of `colour`, followed by `flanking_code`.
    #[inline]
    pub fn has_pair(self, side: usize, colour: Colour, flanking_code: u32) -> bool {
        self.get_side_bits(side) as u32 & 63 == (encode_colour(colour.opponent()) * 0b0101) | (flanking_code << 4)
    }
}

/// The number of states of one side of a line, in base 3: each point is empty, the mover's, or blocked.
const SIDE_STATE_COUNT: usize = 3usize.pow(LINE_RADIUS as u32);
const EMPTY_DIGIT: usize = 0;
const PLAYER_DIGIT: usize = 1;
const BLOCKED_DIGIT: usize = 2;

pub struct ShapeTable {
    side_indices: [[u8; 1024]; 2],
    shapes: Vec<LineShape>,
}

impl ShapeTable {
    pub fn get_shared(overline_wins: bool) -> &'static ShapeTable {
        static TABLES: [LazyLock<ShapeTable>; 2] =
            [LazyLock::new(|| ShapeTable::new(false)), LazyLock::new(|| ShapeTable::new(true))];
        &TABLES[usize::from(overline_wins)]
    }

    #[inline]
    pub fn get_shape(&self, line: PackedLine, colour: Colour) -> LineShape {
        let side_indices = &self.side_indices[colour as usize];
        self.shapes[usize::from(side_indices[line.get_side_bits(0)])
            + SIDE_STATE_COUNT * usize::from(side_indices[line.get_side_bits(1)])]
    }

    fn new(overline_wins: bool) -> Self {
        let side_indices = Colour::BOTH.map(|colour| {
            let to_digit = |point: u32| {
                if point == 0 {
                    EMPTY_DIGIT
                } else if point == encode_colour(colour) {
                    PLAYER_DIGIT
                } else {
                    BLOCKED_DIGIT
                }
            };
            std::array::from_fn(|side| {
                (0..LINE_RADIUS).rev().fold(0, |sum, step| 3 * sum + to_digit(side as u32 >> (2 * step) & 3)) as u8
            })
        });
        // Adding a stone increases the index, so descending order classifies every successor first.
        let mut shapes = vec![LineShape::Empty; SIDE_STATE_COUNT * SIDE_STATE_COUNT];
        for index in (0..shapes.len()).rev() {
            shapes[index] = classify_line(index, &shapes, overline_wins);
        }
        Self { side_indices, shapes }
    }
}

fn classify_line(index: usize, shapes: &[LineShape], overline_wins: bool) -> LineShape {
    const DIGIT_WEIGHTS: [usize; 2 * LINE_RADIUS] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];
    let points = DIGIT_WEIGHTS.map(|digit_weight| index / digit_weight % 3);
    let length = 1 + points
        .chunks(LINE_RADIUS)
        .map(|side| side.iter().take_while(|&&point| point == PLAYER_DIGIT).count())
        .sum::<usize>();
    if length >= 5 {
        return if length == 5 || overline_wins { LineShape::Five } else { LineShape::Overline };
    }
    let mut five_count = 0;
    let mut best = LineShape::Empty;
    for (_, digit_weight) in points.into_iter().zip(DIGIT_WEIGHTS).filter(|&(point, _)| point == EMPTY_DIGIT) {
        let next = shapes[index + PLAYER_DIGIT * digit_weight];
        five_count += usize::from(next == LineShape::Five);
        best = best.max(next);
    }
    match five_count {
        0 => best.to_weaker_shape(),
        1 => LineShape::ClosedFour,
        _ => LineShape::OpenFour,
    }
}
