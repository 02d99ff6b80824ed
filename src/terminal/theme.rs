//! The terminal's colour depth and the panel's styles. The board sets its own background, and the panel uses
//! mid-brightness text on the terminal's default background, so both are legible in light and dark themes.

use std::env;

use ratatui::style::{Color, Style};
use ratatui::text::Span;

use crate::rules::{Colour, Surface};
use crate::scene::paint::Rgba;
use crate::scene::paint::palette::{self, BLACK_STONE, FELT, WHITE_STONE, WOOD};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerminalTheme {
    TrueColour,
    Colours256,
    Colours16,
    NoColour,
}

/// The colour of lines and text on a wooden board.
pub const WOOD_TEXT_COLOUR: Rgba = Rgba::from_hex(0x4a3414);

/// The board colour that each ANSI colour represents.
const ANSI_COLOURS: [(Color, Rgba); 10] = [
    (Color::Yellow, WOOD),
    (Color::Green, FELT),
    (Color::Black, BLACK_STONE),
    (Color::White, WHITE_STONE),
    (Color::Blue, Rgba::from_hex(0x0f62c4)),
    (Color::LightCyan, Rgba::from_hex(0x86c8ff)),
    (Color::Red, Rgba::from_hex(0xcf2420)),
    (Color::LightRed, Rgba::from_hex(0xff6a5e)),
    (Color::LightGreen, Rgba::from_hex(0x5fdc8f)),
    (Color::DarkGray, Rgba::from_hex(0x66625e)),
];

const CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];

impl TerminalTheme {
    pub fn from_environment() -> Self {
        Self::from_variables(|name| env::var_os(name).unwrap_or_default().to_string_lossy().into())
    }

    fn from_variables(get_variable: impl Fn(&str) -> String) -> Self {
        let term = get_variable("TERM");
        let depth = get_variable("COLORTERM");
        if !get_variable("NO_COLOR").is_empty() || term.starts_with("vt") {
            Self::NoColour
        } else if depth == "truecolor" || depth == "24bit" || term.ends_with("direct") || cfg!(windows) {
            Self::TrueColour
        } else if ["256", "kitty", "alacritty", "foot", "ghostty", "wezterm"]
            .iter()
            .any(|fragment| term.contains(fragment))
        {
            Self::Colours256
        } else {
            Self::Colours16
        }
    }

    /// Returns whether the palette is large enough for alpha blending.
    pub fn has_blending(self) -> bool {
        matches!(self, Self::TrueColour | Self::Colours256)
    }

    /// Returns the supported colour that is nearest to `target`.
    pub fn convert_colour(self, target: Rgba) -> Color {
        let Rgba([red, green, blue, _]) = target;
        match self {
            Self::TrueColour => Color::Rgb(red, green, blue),
            Self::Colours256 => Color::Indexed(find_palette_index(target)),
            Self::Colours16 => find_nearest_colour(target, 0, ANSI_COLOURS),
            Self::NoColour => Color::Reset,
        }
    }

    /// Approximates `target` in ANSI colours with a stipple pattern, and returns its glyph, foreground and background.
    pub fn find_stipple(target: Rgba) -> (char, Color, Color) {
        let mixes = ANSI_COLOURS.into_iter().flat_map(|(background, under)| {
            let stippled = ANSI_COLOURS[..4].iter().map(move |&(foreground, dots)| {
                (('░', foreground, background), blend_colours(under, dots.scale_opacity(0.15)))
            });
            [((' ', background, background), under)].into_iter().chain(stippled)
        });
        find_nearest_colour(target, 0, mixes)
    }

    pub fn get_accent_style(self) -> Style {
        self.create_text_style(0xb07a1c, Color::Cyan).bold()
    }

    pub fn get_warning_style(self) -> Style {
        self.create_text_style(0xe04a42, Color::Red).bold()
    }

    pub fn get_success_style(self) -> Style {
        self.create_text_style(0x2a9d58, Color::Green).bold()
    }

    pub fn get_muted_style(self) -> Style {
        if self.has_blending() { self.create_text_style(0x858585, Color::Reset) } else { Style::new().dim() }
    }

    /// Returns the style of the focused row and of a question.
    pub fn get_selected_style(self) -> Style {
        if self == Self::NoColour { Style::new().reversed() } else { self.create_wood_style(BLACK_STONE) }
    }

    /// Returns the glyph of a stone, which distinguishes the two sides without relying on colour.
    pub fn get_stone_glyph(self, colour: Colour) -> char {
        match (self, colour) {
            // A filled glyph would be white on a dark screen, and black on a light one.
            (Self::NoColour, Colour::Black) => 'X',
            (Self::NoColour, Colour::White) => 'O',
            (_, Colour::Black) => '●',
            (_, Colour::White) => '◉',
        }
    }

    /// Returns a span of three cells that shows a stone on the board's background.
    pub fn create_stone_span(self, colour: Colour) -> Span<'static> {
        Span::styled(
            format!(" {} ", self.get_stone_glyph(colour)),
            self.create_wood_style(palette::get_stone_colour(colour)),
        )
    }

    pub fn create_wood_style(self, foreground: Rgba) -> Style {
        Style::new().fg(self.convert_colour(foreground)).bg(self.convert_colour(WOOD))
    }

    fn create_text_style(self, rgb: u32, named: Color) -> Style {
        Style::new().fg(if self == Self::Colours16 { named } else { self.convert_colour(Rgba::from_hex(rgb)) })
    }
}

/// Returns the highlight colour for use on a stone of `stone_colour`, or on the board if it is `None`.
pub fn get_focus_colour(stone_colour: Option<Colour>) -> Rgba {
    palette::get_marker_palette(Surface::Plane, stone_colour).focus
}

/// Alpha-blends `top` over the opaque `background`.
pub fn blend_colours(Rgba(background): Rgba, Rgba(top): Rgba) -> Rgba {
    let opacity = u32::from(top[3]);
    let mix = |channel: usize| {
        ((u32::from(top[channel]) * opacity + u32::from(background[channel]) * (255 - opacity)) / 255) as u8
    };
    Rgba([mix(0), mix(1), mix(2), 255])
}

/// Returns the index of the nearest colour in xterm's colour cube or greyscale ramp.
fn find_palette_index(Rgba(target): Rgba) -> u8 {
    let below = |channel: usize| CUBE_LEVELS[..5].iter().rposition(|&level| level <= target[channel]).unwrap_or(0);
    let corners = (0..8).map(|corner| {
        let [r, g, b] = [0, 1, 2].map(|channel| below(channel) + (corner >> channel & 1));
        ((16 + 36 * r + 6 * g + b) as u8, Rgba([r, g, b, 5].map(|step| CUBE_LEVELS[step])))
    });
    let greys = (0..24).map(|step| (232 + step, Rgba([8 + 10 * step; 4])));
    // In the coarse cube, the nearest colour to dark wood is pink, so hue errors weigh more than brightness errors.
    let is_reddish = target[0] > target[1];
    find_nearest_colour(Rgba(target), if is_reddish { 3 } else { 0 }, corners.chain(greys))
}

/// Returns the choice nearest to `target`. `hue_weight` is the extra weight of the red error minus the green error.
fn find_nearest_colour<T: Default>(
    Rgba(target): Rgba,
    hue_weight: i32,
    choices: impl IntoIterator<Item = (T, Rgba)>,
) -> T {
    let distance = |Rgba(other): Rgba| {
        let [red, green, blue] = [0, 1, 2].map(|channel| i32::from(target[channel]) - i32::from(other[channel]));
        red * red + green * green + blue * blue + hue_weight * (red - green).pow(2)
    };
    choices.into_iter().min_by_key(|&(_, colour)| distance(colour)).map(|(choice, _)| choice).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detect_theme(variables: &[(&str, &str)]) -> TerminalTheme {
        TerminalTheme::from_variables(|name| {
            variables.iter().find(|pair| pair.0 == name).map_or("", |pair| pair.1).into()
        })
    }

    #[test]
    #[cfg(unix)]
    fn theme_follows_environment_and_ignores_empty_no_color() {
        assert_eq!(detect_theme(&[("COLORTERM", "truecolor"), ("NO_COLOR", "1")]), TerminalTheme::NoColour);
        assert_eq!(detect_theme(&[("COLORTERM", "truecolor"), ("NO_COLOR", "")]), TerminalTheme::TrueColour);
        assert_eq!(detect_theme(&[("TERM", "tmux-256color")]), TerminalTheme::Colours256);
        assert_eq!(detect_theme(&[("TERM", "linux")]), TerminalTheme::Colours16);
    }

    #[test]
    fn stone_and_board_colours_are_distinct_in_every_palette() {
        let materials = [BLACK_STONE, WHITE_STONE, WOOD, FELT];
        assert_eq!(materials.map(find_palette_index), [234, 255, 179, 29]);
        let named = materials.map(|material| TerminalTheme::Colours16.convert_colour(material));
        assert_eq!(named, [Color::Black, Color::White, Color::Yellow, Color::Green]);
    }
}
