//! The buffer of the board's cells during rendering, in three layers: the raster, braille dots, then glyphs.

use std::f64::consts::TAU;

use ratatui::buffer::Buffer;
use ratatui::layout::Position;
use ratatui::style::{Modifier, Style};
use unicode_width::UnicodeWidthChar;

use super::CellProjection;
use super::canvas::{BlockGlyphSet, Canvas, GlyphMatch};
use crate::plane::{Arc, Point};
use crate::scene::paint::Rgba;
use crate::terminal::theme::TerminalTheme;

/// The bit of each dot of a braille glyph, by row and column.
const BRAILLE_DOT_BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

pub struct BoardCell {
    glyph_match: GlyphMatch,
    dots: u8,
    pub modifier: Modifier,
}

impl BoardCell {
    /// Replaces the content of this cell with `glyph`, on the cell's dominant colour.
    pub fn set_glyph(&mut self, glyph: char, foreground: Rgba) -> &mut Self {
        self.glyph_match = GlyphMatch {
            glyph,
            foreground,
            background: self.glyph_match.dominant_colour,
            is_uniform: false,
            ..self.glyph_match
        };
        (self.dots, self.modifier) = (0, Modifier::empty());
        self
    }

    pub fn set_background(&mut self, background: Rgba) -> &mut Self {
        self.glyph_match = GlyphMatch { background, dominant_colour: background, ..self.glyph_match };
        self
    }

    pub fn get_glyph(&self) -> char {
        self.glyph_match.glyph
    }

    pub fn get_dominant_colour(&self) -> Rgba {
        self.glyph_match.dominant_colour
    }

    /// Returns whether a line can be drawn in this cell without overwriting an outline or a glyph.
    pub fn is_free(&self) -> bool {
        self.glyph_match.is_uniform
    }
}

pub struct CellBuffer {
    pub projection: CellProjection,
    pub theme: TerminalTheme,
    cells: Vec<BoardCell>,
}

impl CellBuffer {
    pub fn new(canvas: &Canvas, projection: CellProjection, theme: TerminalTheme) -> Self {
        let blocks = if theme == TerminalTheme::Colours16 { BlockGlyphSet::Halves } else { BlockGlyphSet::All };
        let create_cell =
            |cell| BoardCell { glyph_match: canvas.match_glyph(cell, blocks), dots: 0, modifier: Modifier::empty() };
        Self { projection, theme, cells: projection.area.positions().map(create_cell).collect() }
    }

    pub fn get_cell_mut(&mut self, cell: Position) -> Option<&mut BoardCell> {
        let area = self.projection.area;
        let index = || usize::from(cell.y - area.y) * usize::from(area.width) + usize::from(cell.x - area.x);
        area.contains(cell).then(index).map(|index| &mut self.cells[index])
    }

    /// Returns the cell `column_offset` columns to the right of the one that contains `position`, if it is visible.
    pub fn get_cell_at_offset(&mut self, position: Point, column_offset: i16) -> Option<&mut BoardCell> {
        let cell = self.projection.find_cell(position)?;
        self.get_cell_mut(Position::new(cell.x.checked_add_signed(column_offset)?, cell.y))
    }

    /// Writes `text`, which must already be sanitized, starting at `cell`.
    pub fn write_text(&mut self, mut cell: Position, text: &str, foreground: Rgba, background: Option<Rgba>) {
        for (glyph, width) in text.chars().filter_map(|glyph| Some((glyph, glyph.width().filter(|&wide| wide > 0)?))) {
            if let Some(board_cell) = self.get_cell_mut(cell) {
                let background = background.unwrap_or(board_cell.get_dominant_colour());
                board_cell.set_background(background).set_glyph(glyph, foreground);
            }
            cell.x += width as u16;
        }
    }

    pub fn draw_dot(&mut self, position: Point, foreground: Rgba) {
        let [x, y] = self.projection.to_screen(position).map(|coordinate| ((coordinate - 1e-6) * 2.0) as usize);
        if let Some(BoardCell { glyph_match, dots, .. }) =
            self.get_cell_at_offset(position, 0).filter(|board_cell| board_cell.is_free())
        {
            *dots |= BRAILLE_DOT_BITS[y % 4][x % 2];
            let glyph = char::from_u32(0x2800 + u32::from(*dots)).unwrap_or(' ');
            *glyph_match = GlyphMatch { glyph, foreground, background: glyph_match.dominant_colour, ..*glyph_match };
        }
    }

    /// Draws a line of braille dots. `spacing` is the distance between them, in dots.
    pub fn draw_line(&mut self, from: Point, to: Point, spacing: f64, foreground: Rgba) {
        self.draw_curve(from.distance(to), spacing, foreground, |fraction| from.lerp(to, fraction));
    }

    pub fn draw_arc(&mut self, arc: Arc, foreground: Rgba) {
        self.draw_curve(arc.sweep, 1.0, foreground, |fraction| arc.interpolate_point(fraction));
    }

    pub fn draw_circle(&mut self, centre: Point, radius: f64, spacing: f64, foreground: Rgba) {
        let point = |fraction: f64| centre.translate(radius * (fraction * TAU).cos(), radius * (fraction * TAU).sin());
        self.draw_curve(radius * TAU, spacing, foreground, point);
    }

    fn draw_curve(&mut self, length: f64, spacing: f64, foreground: Rgba, point: impl Fn(f64) -> Point) {
        let step_count = (length * self.projection.scale * 2.0 / spacing).ceil().max(1.0);
        for step in 0..=step_count as usize {
            self.draw_dot(point(step as f64 / step_count), foreground);
        }
    }

    pub fn copy_to_buffer(&self, buffer: &mut Buffer) {
        for (cell, BoardCell { glyph_match, modifier, .. }) in self.projection.area.positions().zip(&self.cells) {
            let (glyph, foreground, background) = match self.theme {
                TerminalTheme::Colours16 if glyph_match.glyph == ' ' => {
                    TerminalTheme::find_stipple(glyph_match.background)
                }
                theme => (
                    glyph_match.glyph,
                    theme.convert_colour(glyph_match.foreground),
                    theme.convert_colour(glyph_match.background),
                ),
            };
            // Many terminals show bold black as grey.
            let modifier = if self.theme == TerminalTheme::Colours16 { *modifier - Modifier::BOLD } else { *modifier };
            buffer[cell].set_char(glyph).set_style(Style::new().fg(foreground).bg(background).add_modifier(modifier));
        }
    }
}
