//! Draws the glyph of each marker, mark and move number. No two markers differ by colour alone.

use ratatui::layout::Position;
use ratatui::style::Modifier;
use unicode_width::UnicodeWidthStr;

use super::CellProjection;
use super::cell_buffer::CellBuffer;
use crate::plane::Point;
use crate::record::MarkSymbol;
use crate::rules::{Colour, Surface};
use crate::scene::paint::{Rgba, palette};
use crate::scene::{Marker, MarkerKind, MoveGrade, Scene};
use crate::terminal::text::sanitize_line;
use crate::terminal::theme::{TerminalTheme, get_focus_colour};

const GOLD: Rgba = Rgba::from_hex(0xf2b01e);

/// Each glyph with its meaning, as listed on the help page.
pub const LEGEND: &[(&str, &str)] = &[
    ("+  [ ]", "The cursor; on a large grid, a blue square"),
    ("•  ( )", "On a stone: the last move"),
    ("!", "In atari: one stone can capture the group"),
    ("✓  ◎", "A group that cannot be captured, and its eyes"),
    ("?", "A possible eye"),
    ("✚", "The vital point: a stone here kills, lives, connects or cuts"),
    ("b  w", "A black or a white ghost: if a stone stood here"),
    ("×", "On a stone: the move would capture it. On the board: an adviser's choice"),
    ("‼", "The move would cost this stone of your own"),
    ("•", "On the board: a valid move, or in blue a liberty. On the plane, liberties are dotted arcs"),
    ("≠", "Two stones that look connected, but are not"),
    ("∙", "Where the new stone would touch another"),
    ("◇", "A hole where a stone only just fits"),
    ("Ø", "A forbidden point, or an illegal move"),
    ("†", "A stone that is marked dead, or that the analysis expects to die"),
    ("A  B", "Analysis: the best moves; with the cursor on one, the numbers of its line"),
    (":", "Analysis: a good place, green where there are colours. Dark and light, or b and w, are who will own it"),
    ("P", "Analysis: the move that was played"),
    ("·  ▪  ■", "Review: a move that lost little, some or much"),
    ("?", "A move that the review has flagged"),
    ("◆", "An anchor"),
    ("◌", "A ghost; where there is room, a pale blue stone"),
    ("*", "The winning row, or a stone that would capture"),
];

pub fn iter_markers(scene: &Scene) -> impl Iterator<Item = &Marker> {
    scene.static_layer.markers.iter().chain(&scene.dynamic_layer.markers)
}

pub fn find_cursor(scene: &Scene) -> Option<Point> {
    scene
        .dynamic_layer
        .markers
        .iter()
        .find(|marker| marker.kind == MarkerKind::KeyboardCursor)
        .map(|marker| marker.position)
}

/// Returns whether stones are drawn as single glyphs: round stones on a grid need enough cells and colour blending.
pub fn has_glyph_stones(surface: Surface, projection: CellProjection, theme: TerminalTheme) -> bool {
    surface != Surface::Plane && (projection.is_compact() || !theme.has_blending())
}

/// Returns the letter that marks the territory of `colour` on a monochrome terminal.
pub fn get_owner_glyph(colour: Colour) -> char {
    colour.to_letter().to_ascii_lowercase()
}

/// Returns the glyph that shows a move's loss.
pub fn get_loss_glyph(grade: MoveGrade) -> char {
    match grade {
        MoveGrade::Best | MoveGrade::Good => '·',
        MoveGrade::Doubtful => '▪',
        MoveGrade::Bad => '■',
    }
}

/// Returns the translucent colour that `marker` blends over its whole stone, if any.
pub fn get_tint(marker: &Marker, theme: TerminalTheme) -> Option<Rgba> {
    match marker.kind {
        _ if !theme.has_blending() => None,
        MarkerKind::Highlighted | MarkerKind::Anchor => Some(get_focus_colour(None).scale_opacity(0.35)),
        MarkerKind::Winning => Some(GOLD.scale_opacity(0.35)),
        _ => None,
    }
}

/// Returns whether `marker` is rasterised. An Othello square may have no centre cell for a glyph, so the valid-move
/// marker is rasterised when the discs are round.
pub fn is_painted(marker: &Marker, surface: Surface) -> bool {
    surface == Surface::Felt && marker.kind == MarkerKind::Valid
}

pub fn draw_markers(cells: &mut CellBuffer, scene: &Scene, rejected_move: Option<Point>) {
    let static_layer = &*scene.static_layer;
    let mut renderer = MarkerRenderer {
        has_glyph_stones: has_glyph_stones(static_layer.surface, cells.projection, cells.theme),
        surface: static_layer.surface,
        cells,
    };
    if renderer.surface == Surface::Plane
        && renderer.cells.theme == TerminalTheme::NoColour
        && renderer.cells.projection.scale >= 4.0
    {
        for stone in &static_layer.stones {
            renderer.draw_text(stone.position, &renderer.cells.theme.get_stone_glyph(stone.colour).to_string(), None);
        }
        for &position in &static_layer.ghosts {
            renderer.draw_text(position, "◌", None);
        }
    }
    // A cell holds one glyph, so the less important markers are drawn first.
    let mut markers: Vec<_> = static_layer.markers.iter().collect();
    markers.sort_by_key(|marker| match marker.kind {
        MarkerKind::Loss(_) => 0,
        MarkerKind::LastMove => 1,
        _ => 2,
    });
    for marker in markers {
        renderer.draw_marker(marker);
    }
    for stone in static_layer.stones.iter().filter(|stone| {
        stone.is_dead || static_layer.analysis.predict_owner(stone.position) == Some(stone.colour.opponent())
    }) {
        let is_offset = renderer.has_glyph_stones && renderer.cells.theme == TerminalTheme::NoColour;
        renderer.draw_glyph(stone.position, is_offset.into(), '†', palette::get_stone_colour(stone.colour));
    }
    for (stone, number) in static_layer.stones.iter().filter_map(|stone| Some((stone, stone.number?))) {
        let number = if renderer.cells.projection.is_compact() { number % 100 } else { number };
        renderer.draw_text(stone.position, &number.to_string(), Some(stone.colour));
    }
    for mark in &static_layer.marks {
        let marked_stone = static_layer.stones.iter().find(|stone| stone.position.is_within(0.49, mark.at));
        renderer.draw_text(mark.at, &format_symbol(&mark.symbol), marked_stone.map(|stone| stone.colour));
    }
    if let Some(preview) = scene.dynamic_layer.preview.filter(|preview| preview.is_illegal) {
        renderer.draw_glyph(preview.position, 0, 'Ø', palette::get_marker_palette(renderer.surface, None).danger);
    }
    for marker in &scene.dynamic_layer.markers {
        renderer.draw_marker(marker);
    }
    if let Some(position) = rejected_move {
        renderer.draw_rejection_flash(position);
    }
}

fn format_symbol(symbol: &MarkSymbol) -> String {
    match symbol {
        MarkSymbol::Triangle => "△".into(),
        MarkSymbol::Square => "□".into(),
        MarkSymbol::Circle => "○".into(),
        MarkSymbol::Cross => "✕".into(),
        MarkSymbol::Label(text) => sanitize_line(text),
    }
}

struct MarkerRenderer<'a> {
    cells: &'a mut CellBuffer,
    surface: Surface,
    has_glyph_stones: bool,
}

impl MarkerRenderer<'_> {
    fn draw_marker(&mut self, marker: &Marker) {
        let &Marker { position, ref kind, stone_colour: on } = marker;
        if !self.has_glyph_stones && is_painted(marker, self.surface) {
            return;
        }
        // The marker of a single-glyph stone is drawn in the next cell, on the board's background.
        let column_offset =
            i16::from(self.has_glyph_stones && (on.is_some() || matches!(kind, MarkerKind::Pending(_))));
        let colours = palette::get_marker_palette(self.surface, on.filter(|_| !self.has_glyph_stones));
        let (glyph, colour) = match kind {
            MarkerKind::LastMove if self.has_glyph_stones => {
                self.draw_glyph(position, -1, '(', colours.neutral);
                (')', colours.neutral)
            }
            MarkerKind::LastMove => ('•', colours.neutral),
            MarkerKind::Atari => ('!', colours.danger),
            MarkerKind::Safe => ('✓', colours.life),
            MarkerKind::Eye => ('◎', colours.life),
            MarkerKind::PossibleEye => ('?', colours.life),
            MarkerKind::ColouredGhost(colour) | MarkerKind::NewColouredGhost(colour) => {
                let letter = if *colour == Colour::Black { "b" } else { "w" };
                return self.draw_label(
                    position,
                    letter,
                    palette::get_marker_palette(self.surface, Some(*colour)).focus,
                    Some(palette::get_stone_colour(*colour)),
                );
            }
            MarkerKind::CapturedByGhost(_) => ('†', colours.danger),
            MarkerKind::BlockedGhost => ('×', colours.danger),
            MarkerKind::Vital { .. } => ('✚', colours.life),
            MarkerKind::ExactHole => ('◇', colours.neutral),
            MarkerKind::NearMiss { .. } => ('≠', colours.caution),
            MarkerKind::Forbidden => ('Ø', colours.danger),
            MarkerKind::Winning => ('*', if self.has_glyph_stones { colours.danger } else { colours.neutral }),
            MarkerKind::Highlighted if self.cells.theme.has_blending() => return,
            MarkerKind::Highlighted => return self.set_modifier(position, Modifier::UNDERLINED),
            MarkerKind::Liberty => ('•', colours.focus),
            MarkerKind::Contact => ('∙', palette::get_marker_palette(self.surface, Some(Colour::Black)).focus),
            MarkerKind::PendingCapture => ('×', colours.danger),
            MarkerKind::Endangered => ('‼', colours.caution),
            MarkerKind::Capturing { colour, number: Some(number) } => {
                return self.draw_text(position, &number.to_string(), Some(*colour));
            }
            MarkerKind::Capturing { number: None, .. } => ('*', colours.danger),
            MarkerKind::Pending(_) => ('…', colours.focus),
            MarkerKind::Private => ('~', colours.neutral),
            MarkerKind::Presenter => ('↖', colours.focus),
            MarkerKind::Anchor => ('◆', colours.focus),
            MarkerKind::KeyboardCursor => return self.draw_cursor(position),
            MarkerKind::Valid => ('•', colours.neutral),
            MarkerKind::Advised { value: Some(value) } if self.cells.projection.scale >= 4.0 => {
                return self.draw_label(
                    position,
                    &sanitize_line(value),
                    palette::WHITE_STONE,
                    Some(get_focus_colour(None)),
                );
            }
            MarkerKind::Advised { .. } if self.surface == Surface::Plane => {
                // The marker must stay visible through the previewed stone, which snaps onto it.
                if let Some(board_cell) = self.cells.get_cell_at_offset(position, 0) {
                    board_cell.set_background(palette::WHITE_STONE);
                }
                ('×', colours.focus)
            }
            MarkerKind::Advised { .. } => ('×', colours.focus),
            MarkerKind::Candidate { letter, grade, .. } => {
                return self.draw_label(
                    position,
                    letter,
                    palette::WHITE_STONE,
                    Some(palette::get_grade_colour(*grade)),
                );
            }
            MarkerKind::Proposed { colour, number } => {
                let text = number.map_or_else(|| "?".into(), |number| number.to_string());
                return self.draw_label(
                    position,
                    &text,
                    palette::get_stone_colour(colour.opponent()),
                    Some(palette::get_stone_colour(*colour)),
                );
            }
            MarkerKind::Loss(grade) => (get_loss_glyph(*grade), palette::get_grade_colour(*grade)),
            MarkerKind::Mistake => ('?', colours.danger),
            MarkerKind::Variation(symbol) => {
                return self.draw_label(position, &format_symbol(symbol), colours.focus, None);
            }
        };
        self.draw_glyph(position, column_offset, glyph, colour);
    }

    fn draw_cursor(&mut self, position: Point) {
        let background = get_focus_colour(None);
        let is_monochrome = self.cells.theme == TerminalTheme::NoColour;
        if self.has_glyph_stones {
            for (column_offset, glyph) in [(-1, '['), (1, ']')] {
                if let Some(board_cell) = self.cells.get_cell_at_offset(position, column_offset) {
                    board_cell.set_background(background).set_glyph(glyph, palette::WHITE_STONE);
                }
            }
        } else if let Some(board_cell) =
            self.cells.get_cell_at_offset(position, 0).filter(|_| self.surface == Surface::Plane)
        {
            // A marker under the cursor keeps its glyph.
            let glyph = if board_cell.modifier.contains(Modifier::BOLD) { board_cell.get_glyph() } else { '+' };
            board_cell
                .set_background(background)
                .set_glyph(glyph, palette::WHITE_STONE)
                .modifier
                .set(Modifier::REVERSED, is_monochrome);
        }
    }

    fn draw_rejection_flash(&mut self, position: Point) {
        for (column, glyph) in (-1..).zip([' ', 'Ø', ' ']) {
            let danger = palette::get_marker_palette(Surface::Plane, None).danger;
            let is_monochrome = self.cells.theme == TerminalTheme::NoColour;
            if let Some(board_cell) = self.cells.get_cell_at_offset(position, column) {
                board_cell
                    .set_background(danger)
                    .set_glyph(glyph, palette::WHITE_STONE)
                    .modifier
                    .set(Modifier::REVERSED, is_monochrome);
            }
        }
    }

    fn set_modifier(&mut self, position: Point, modifier: Modifier) {
        if let Some(board_cell) = self.cells.get_cell_at_offset(position, 0) {
            board_cell.modifier = modifier;
        }
    }

    fn draw_glyph(&mut self, position: Point, column: i16, glyph: char, foreground: Rgba) {
        self.fill_adjacent_cell(position);
        if let Some(board_cell) = self.cells.get_cell_at_offset(position, column) {
            board_cell.set_glyph(glyph, foreground).modifier = Modifier::BOLD;
        }
    }

    /// Fills the cell to the right of `position`. A glyph covers half of the top row of a small round stone, and
    /// filling the other half keeps the stone symmetric.
    fn fill_adjacent_cell(&mut self, position: Point) {
        let is_small =
            self.surface != Surface::Plane && !self.has_glyph_stones && self.cells.projection.has_points_on_corners();
        if let Some(board_cell) =
            self.cells.get_cell_at_offset(position, 1).filter(|board_cell| is_small && !board_cell.is_free())
        {
            board_cell.set_glyph(' ', palette::BLACK_STONE);
        }
    }

    /// Draws `text` at `position`. If it replaces a single-glyph stone, its background is `stone_colour`.
    fn draw_text(&mut self, position: Point, text: &str, stone_colour: Option<Colour>) {
        self.draw_label(
            position,
            text,
            palette::get_marker_palette(self.surface, stone_colour).neutral,
            stone_colour.filter(|_| self.has_glyph_stones).map(palette::get_stone_colour),
        );
        if stone_colour == Some(Colour::Black) && self.cells.theme == TerminalTheme::NoColour {
            self.set_modifier(position, Modifier::REVERSED);
        }
    }

    /// Draws `text` centred on `position`, truncated to the width of a stone.
    fn draw_label(&mut self, position: Point, text: &str, foreground: Rgba, background: Option<Rgba>) {
        let Some(cell) = self.cells.projection.find_cell(position) else { return };
        self.fill_adjacent_cell(position);
        let text: String = text.chars().take((self.cells.projection.scale as usize).max(2)).collect();
        let left = cell.x.saturating_sub(text.width().saturating_sub(1) as u16 / 2);
        self.cells.write_text(Position::new(left, cell.y), &text, foreground, background);
    }
}
