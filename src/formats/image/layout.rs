//! The page layout of an image, and the SVG primitives that are positioned on it.

use std::fmt;

use super::materials;
use crate::plane::Point;
use crate::rules::Surface;
use crate::scene::StaticLayer;
use crate::scene::paint::{self, Rgba};

/// The page width. All lengths in this module are in SVG user units.
pub const PAGE_WIDTH: f64 = 1000.0;
/// The distance between the board and the edge of the page.
pub const PAGE_MARGIN: f64 = 36.0;
pub const BOARD_WIDTH: f64 = PAGE_WIDTH - 2.0 * PAGE_MARGIN;
/// The vertical centre of the line with the player names.
pub const CAPTION_Y: f64 = PAGE_WIDTH + 18.0;
/// The line height of the comment.
pub const LINE_HEIGHT: f64 = 30.0;

#[derive(Clone, Copy, PartialEq)]
pub struct ImageLayout {
    pub surface: Surface,
    pub height: f64,
    /// The number of SVG units per stone diameter.
    pub scale: f64,
    /// The playing area spans `origin` to `origin + side` on both axes.
    pub origin: f64,
    pub side: f64,
}

impl ImageLayout {
    pub fn new(still: &StaticLayer, comment_line_count: usize) -> Self {
        let margin = paint::compute_margin(still.surface, still.size);
        let scale = BOARD_WIDTH / (still.size as f64 + 2.0 * margin);
        let comment = if comment_line_count == 0 { 0.0 } else { LINE_HEIGHT * (comment_line_count as f64 + 0.6) };
        let origin = PAGE_MARGIN + margin * scale;
        let side = still.size as f64 * scale;
        Self { surface: still.surface, height: CAPTION_Y + 42.0 + comment, scale, origin, side }
    }

    pub fn to_page_coordinates(self, point: Point) -> (f64, f64) {
        (self.origin + point.x * self.scale, self.origin + self.side - point.y * self.scale)
    }

    pub fn get_stone_radius(&self) -> f64 {
        paint::get_stone_radius(self.surface) * self.scale
    }

    pub fn format_document(&self, body: &str) -> String {
        let height = self.height;
        let definitions = materials::format_definitions(self);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{PAGE_WIDTH}" height="{height}" viewBox="0 0 {PAGE_WIDTH} {height}" font-family="Noto Sans, Segoe UI, Helvetica, Arial, sans-serif" stroke-linecap="round">
{body}<defs>
{definitions}</defs>
</svg>
"#
        )
    }
}

/// An SVG fragment with its bounding box.
#[derive(Clone, PartialEq)]
pub struct SvgElement {
    pub svg: String,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Bounds {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Bounds {
    pub fn from_centre((x, y): (f64, f64), extent: f64) -> Self {
        Self { left: x - extent, top: y - extent, right: x + extent, bottom: y + extent }
    }

    pub fn union(self, other: Self) -> Self {
        let left = self.left.min(other.left);
        let top = self.top.min(other.top);
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }

    pub fn expand(self, margin: f64) -> Self {
        Self {
            left: self.left - margin,
            top: self.top - margin,
            right: self.right + margin,
            bottom: self.bottom + margin,
        }
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }
}

/// An SVG `fill` or `stroke` attribute with its colour and opacity.
pub struct PaintAttribute(pub &'static str, pub Rgba);

impl fmt::Display for PaintAttribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PaintAttribute(attribute, Rgba([red, green, blue, opacity])) = *self;
        write!(f, r##"{attribute}="#{red:02x}{green:02x}{blue:02x}""##)?;
        if opacity == u8::MAX {
            Ok(())
        } else {
            write!(f, r#" {attribute}-opacity="{:.3}""#, f64::from(opacity) / 255.0)
        }
    }
}

/// Escapes `text` for XML, and removes the control characters that XML cannot represent.
pub fn escape_xml(text: &str) -> String {
    let is_allowed = |c: &char| (!c.is_control() || matches!(c, '\n' | '\t')) && !matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars().filter(is_allowed).collect::<String>().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Draws one line of text whose capital letters are vertically centred on `y`.
pub fn draw_text((x, y): (f64, f64), size: f64, attributes: impl fmt::Display, content: &str) -> String {
    let baseline = y + 0.357 * size;
    let content = escape_xml(content);
    format!("<text x=\"{x:.2}\" y=\"{baseline:.2}\" font-size=\"{size:.2}\" {attributes}>{content}</text>\n")
}
