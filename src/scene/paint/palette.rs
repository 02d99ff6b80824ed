//! The colours of the board and of its markers.

use super::Rgba;
use crate::rules::{Colour, Surface};
use crate::scene::MoveGrade;

/// The mean colour of the wood texture. The next three constants are the same for the felt and the stones.
pub const WOOD: Rgba = Rgba::from_hex(0xe2b76c);
pub const FELT: Rgba = Rgba::from_hex(0x1f7a4d);
pub const BLACK_STONE: Rgba = Rgba::from_hex(0x1d1f23);
pub const WHITE_STONE: Rgba = Rgba::from_hex(0xf3f1ea);

/// Returns the colour of the border around the playing area.
pub fn get_border_colour(surface: Surface) -> Rgba {
    match surface {
        Surface::Plane => Rgba::from_hex(0x7d4f28),
        Surface::Lines => WOOD,
        Surface::Felt => Rgba::from_hex(0x3b2a20),
    }
}

/// Returns the colour of the playing area.
pub fn get_surface_colour(surface: Surface) -> Rgba {
    if surface == Surface::Felt { FELT } else { WOOD }
}

pub fn get_stone_colour(colour: Colour) -> Rgba {
    match colour {
        Colour::Black => BLACK_STONE,
        Colour::White => WHITE_STONE,
    }
}

/// Returns the colour for `grade`, which is dark enough for white text.
pub fn get_grade_colour(grade: MoveGrade) -> Rgba {
    Rgba::from_hex(match grade {
        MoveGrade::Best => 0x0f6fd6,
        MoveGrade::Good => 0x1a8f4c,
        MoveGrade::Doubtful => 0xb9700a,
        MoveGrade::Bad => 0xc5322b,
    })
}

/// The marker colours that contrast with one background. Each hue has the same meaning everywhere.
pub struct MarkerPalette {
    pub neutral: Rgba,
    /// The colour for hovered or selected items.
    pub focus: Rgba,
    pub danger: Rgba,
    pub caution: Rgba,
    pub life: Rgba,
}

const LIGHT_BACKGROUND_PALETTE: MarkerPalette = MarkerPalette {
    neutral: Rgba::from_hex(0x26221e),
    focus: Rgba::from_hex(0x0f62c4),
    danger: Rgba::from_hex(0xcf2420),
    caution: Rgba::from_hex(0xd9640a),
    life: Rgba::from_hex(0x12813f),
};

const DARK_BACKGROUND_PALETTE: MarkerPalette = MarkerPalette {
    neutral: Rgba::from_hex(0xf5f3ec),
    focus: Rgba::from_hex(0x86c8ff),
    danger: Rgba::from_hex(0xff6a5e),
    caution: Rgba::from_hex(0xffb340),
    life: Rgba::from_hex(0x5fdc8f),
};

/// Returns the palette for markers on a stone of `stone_colour`, or on the empty board if that is `None`.
pub fn get_marker_palette(surface: Surface, stone_colour: Option<Colour>) -> &'static MarkerPalette {
    match (stone_colour, surface) {
        (Some(Colour::Black), _) | (None, Surface::Felt) => &DARK_BACKGROUND_PALETTE,
        _ => &LIGHT_BACKGROUND_PALETTE,
    }
}
