//! Draws the wood, felt, slate and shell textures, lit from the upper left, with gradients and strokes that any SVG
//! viewer supports.

use super::layout::{BOARD_WIDTH, Bounds, ImageLayout, PAGE_MARGIN, PAGE_WIDTH, PaintAttribute, SvgElement};
use super::svg_shapes;
use crate::rules::{Colour, Surface};
use crate::scene::StaticLayer;
use crate::scene::paint::{self, Rgba, StoneSprite, palette};

const BACKGROUND_COLOUR: Rgba = Rgba::from_hex(0x24272b);
const GRAIN_COLOUR: Rgba = Rgba::from_hex(0x8a4c12);
const CORNER_RADIUS: f64 = 7.0;
/// The random seed of the wood grain. It is fixed, so that the same scene always produces the same file.
const GRAIN_SEED: u64 = 19;

/// The gradients that do not depend on the board. Stone gradients use bounding-box coordinates.
const GRADIENTS: &str = r##"<radialGradient id="shadow"><stop offset=".62" stop-color="#1c0e00" stop-opacity=".62"/><stop offset=".8" stop-color="#1c0e00" stop-opacity=".26"/><stop offset=".92" stop-color="#1c0e00" stop-opacity=".06"/><stop offset="1" stop-color="#1c0e00" stop-opacity="0"/></radialGradient>
<radialGradient id="slate" cx=".42" cy=".39" r=".66" fx=".33" fy=".27"><stop stop-color="#666b74"/><stop offset=".14" stop-color="#51555d"/><stop offset=".38" stop-color="#2c2f34"/><stop offset=".66" stop-color="#191b1e"/><stop offset=".88" stop-color="#101113"/><stop offset="1" stop-color="#1f1b17"/></radialGradient>
<radialGradient id="shell" cx=".43" cy=".4" r=".64" fx=".35" fy=".29"><stop stop-color="#fff"/><stop offset=".4" stop-color="#f7f6f1"/><stop offset=".7" stop-color="#e9e6de"/><stop offset=".88" stop-color="#d2cdc2"/><stop offset="1" stop-color="#b9b0a0"/></radialGradient>
<linearGradient id="black-face" x2=".7" y2="1"><stop stop-color="#33363c"/><stop offset="1" stop-color="#131417"/></linearGradient>
<linearGradient id="black-edge" x2=".7" y2="1"><stop offset=".1" stop-color="#5d626b"/><stop offset=".55" stop-color="#1b1c20"/><stop offset="1" stop-color="#060607"/></linearGradient>
<linearGradient id="white-face" x2=".7" y2="1"><stop stop-color="#fbfaf6"/><stop offset="1" stop-color="#e4e1d8"/></linearGradient>
<linearGradient id="white-edge" x2=".7" y2="1"><stop offset=".1" stop-color="#fff"/><stop offset=".55" stop-color="#dcd9d0"/><stop offset="1" stop-color="#9d9b93"/></linearGradient>
<linearGradient id="light" x2="1" y2="1"><stop stop-color="#fff6dc" stop-opacity=".13"/><stop offset=".5" stop-color="#fff6dc" stop-opacity="0"/><stop offset=".5" stop-color="#4a2400" stop-opacity="0"/><stop offset="1" stop-color="#4a2400" stop-opacity=".11"/></linearGradient>
<radialGradient id="nap" cx=".45" cy=".42" r=".8"><stop stop-color="#5fd79a" stop-opacity=".13"/><stop offset=".5" stop-color="#1f7a4d" stop-opacity="0"/><stop offset="1" stop-color="#021a0d" stop-opacity=".36"/></radialGradient>
"##;

/// Formats the content of the SVG `defs` element. Stones have radius 100 and are scaled where they are used.
pub fn format_definitions(layout: &ImageLayout) -> String {
    let stones = if layout.surface == Surface::Felt {
        let disc = |id| {
            format!(
                r#"<g id="{id}"><circle r="100" fill="url(#{id}-edge)"/><circle r="90" fill="url(#{id}-face)"/></g>"#
            )
        };
        disc("black") + &disc("white")
    } else {
        r#"<circle id="black" r="100" fill="url(#slate)"/><circle id="white" r="100" fill="url(#shell)"/>"#.into()
    };
    format!("{GRADIENTS}{stones}\n{}\n", draw_shell_grain())
}

/// Draws the grain of a white shell stone as curved chords that end inside its outline.
fn draw_shell_grain() -> String {
    let chord = |x: f64| {
        let half = (94.0_f64.powi(2) - x * x).sqrt();
        format!("M{x} -{half:.0}Q{:.0} 0 {x} {half:.0}", x + 0.3 * half)
    };
    let chords = [-82.0, -68.0, -51.0, -40.0, -22.0, -9.0, 8.0, 19.0, 36.0, 50.0, 62.0].map(chord).concat();
    format!(r##"<path id="grain" d="{chords}" fill="none" stroke="#8f846a" stroke-opacity=".06" stroke-width="5"/>"##)
}

pub fn draw_shadow(layout: &ImageLayout, piece: &StoneSprite) -> SvgElement {
    let (x, y) = layout.to_page_coordinates(piece.position);
    let radius = layout.get_stone_radius();
    let shadow_offset = if layout.surface == Surface::Felt { 0.6 } else { 1.0 } * radius;
    let x = x + 0.11 * shadow_offset;
    let y = y + 0.17 * shadow_offset;
    let extent = radius + 0.2 * shadow_offset;
    let svg = format!("<circle cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{extent:.2}\" fill=\"url(#shadow)\"/>\n");
    SvgElement { svg, bounds: Bounds::from_centre((x, y), extent) }
}

pub fn draw_piece(layout: &ImageLayout, piece: &StoneSprite) -> SvgElement {
    let centre = layout.to_page_coordinates(piece.position);
    let radius = layout.get_stone_radius();
    let mut content = draw_stone(piece.colour);
    if piece.colour == Colour::White && layout.surface != Surface::Felt {
        let rotation_degrees =
            fastrand::Rng::with_seed(piece.position.x.to_bits() ^ piece.position.y.to_bits().rotate_left(32))
                .u32(..360);
        content += &format!(r##"<use xlink:href="#grain" transform="rotate({rotation_degrees})"/>"##);
    }
    if piece.opacity < 1.0 {
        content = format!(r#"<g opacity="{:.2}">{content}</g>"#, piece.opacity);
    }
    SvgElement { svg: format_scaled_group(centre, radius, &content), bounds: Bounds::from_centre(centre, radius) }
}

pub fn draw_stone(colour: Colour) -> String {
    format!(r##"<use xlink:href="#{}"/>"##, colour.to_lowercase_name())
}

pub fn format_scaled_group((x, y): (f64, f64), radius: f64, content: &str) -> String {
    format!("<g transform=\"translate({x:.2} {y:.2}) scale({:.4})\">{content}</g>\n", radius / 100.0)
}

/// Draws the background and the board with its grid lines and coordinates.
pub fn draw_empty_board(layout: &ImageLayout, still: &StaticLayer) -> String {
    let rim = palette::get_border_colour(layout.surface);
    let mut svg = format!(
        "<rect width=\"{PAGE_WIDTH}\" height=\"{}\" {}/>\n",
        layout.height,
        PaintAttribute("fill", BACKGROUND_COLOUR)
    );
    for spread in 0..12 {
        svg += &draw_board_rect(
            1.6 * f64::from(spread) - 2.0,
            15.0,
            PaintAttribute("fill", Rgba::from_hex(0).scale_opacity(0.045)),
        );
    }
    svg += &draw_board_rect(0.0, 11.0, PaintAttribute("fill", rim));
    svg += &draw_board_rect(0.0, 11.0, PaintAttribute("fill", Rgba::from_hex(0x2a1200).scale_opacity(0.48)));
    svg += &draw_board_rect(0.0, 0.0, PaintAttribute("fill", rim));
    svg += &match layout.surface {
        Surface::Lines => draw_wood_grain(PAGE_MARGIN, BOARD_WIDTH),
        Surface::Plane => {
            draw_frame(layout)
                + &draw_playing_area(layout, PaintAttribute("fill", palette::WOOD))
                + &draw_wood_grain(layout.origin, layout.side)
        }
        Surface::Felt => {
            draw_frame(layout)
                + &draw_playing_area(layout, PaintAttribute("fill", palette::FELT))
                + &draw_playing_area(layout, r#"fill="url(#nap)""#)
        }
    };
    if layout.surface != Surface::Lines {
        svg += &draw_frame_shadow(layout);
    }
    svg += &draw_board_rect(0.0, 0.0, r#"fill="url(#light)""#);
    svg += &draw_board_rect(-0.75, 0.0, r##"fill="none" stroke="#fff3d6" stroke-opacity=".22" stroke-width="1.5""##);
    svg.extend(paint::draw_board_markings(still).iter().map(|figure| svg_shapes::draw_figure(layout, figure).svg));
    svg
}

fn draw_board_rect(outset: f64, y_offset: f64, paint: impl std::fmt::Display) -> String {
    let x = PAGE_MARGIN - outset;
    let side = BOARD_WIDTH + 2.0 * outset;
    let corner = CORNER_RADIUS + outset;
    format!(
        "<rect x=\"{x:.2}\" y=\"{:.2}\" width=\"{side:.2}\" height=\"{side:.2}\" rx=\"{corner:.2}\" {paint}/>\n",
        x + y_offset
    )
}

fn draw_playing_area(&ImageLayout { origin, side, .. }: &ImageLayout, paint: impl std::fmt::Display) -> String {
    format!("<rect x=\"{origin:.2}\" y=\"{origin:.2}\" width=\"{side:.2}\" height=\"{side:.2}\" {paint}/>\n")
}

/// Draws straight wood grain over the square at `origin` of length `side`: wide gradient bands and thin lines.
fn draw_wood_grain(origin: f64, side: f64) -> String {
    let mut random = fastrand::Rng::with_seed(GRAIN_SEED);
    let mut svg = String::from(r#"<linearGradient id="bands">"#);
    for stop in 0..=48 {
        let offset = f64::from(stop) / 48.0;
        let depth = 0.085 * random.f64() * random.f64();
        svg += &format!(r##"<stop offset="{offset:.3}" stop-color="#a8601a" stop-opacity="{:.3}"/>"##, 1.6 * depth);
    }
    let area = format!(r#"x="{origin:.2}" y="{origin:.2}" width="{side:.2}" height="{side:.2}" rx="2""#);
    svg += &format!("</linearGradient><clipPath id=\"top\"><rect {area}/></clipPath>\n");
    svg += &format!("<rect {area} fill=\"url(#bands)\"/>\n<g clip-path=\"url(#top)\" fill=\"none\">\n");
    let mut x = origin - 10.0;
    while x < origin + side + 10.0 {
        // The offsets vary smoothly with `x`, so that adjacent lines are nearly parallel.
        let [a, b, c, d] = [0.0, 1.7, 3.9, 5.2].map(|phase: f64| {
            x + 7.0 * (x / 170.0 + phase).sin() + 2.0 * (x / 41.0 + 2.3 * phase).sin() + 1.5 * random.f64()
        });
        let [top, upper, lower, bottom] = [0.0, 0.33, 0.67, 1.0].map(|fraction| origin + fraction * side);
        let paint = PaintAttribute("stroke", GRAIN_COLOUR.scale_opacity(0.025 + 0.075 * random.f32()));
        let width = 0.7 + 1.5 * random.f64();
        svg += &format!(
            "<path d=\"M{a:.1} {top:.0}C{b:.1} {upper:.0} {c:.1} {lower:.0} {d:.1} {bottom:.0}\" {paint} stroke-width=\"{width:.1}\"/>\n"
        );
        x += 3.5 + 3.0 * random.f64() + 1.8 * (x / 67.0).sin();
    }
    svg + "</g>\n"
}

/// Draws the grain of the board's raised frame as concentric squares.
fn draw_frame(layout: &ImageLayout) -> String {
    let mut random = fastrand::Rng::with_seed(GRAIN_SEED);
    let mut svg = String::new();
    let mut inset = 2.5;
    while PAGE_MARGIN + inset < layout.origin {
        let paint = PaintAttribute("stroke", Rgba::from_hex(0x1a0a00).scale_opacity(0.04 + 0.14 * random.f32()));
        let from = PAGE_MARGIN + inset;
        let side = BOARD_WIDTH - 2.0 * inset;
        svg += &format!("<path d=\"M{from:.1} {from:.1}h{side:.1}v{side:.1}h-{side:.1}z\" fill=\"none\" {paint}/>\n");
        inset += 1.5 + 2.5 * random.f64();
    }
    svg
}

/// Draws the frame's inner shadow, which is wider at the top and left because the light is at the upper left.
fn draw_frame_shadow(&ImageLayout { origin, side, .. }: &ImageLayout) -> String {
    let paint = PaintAttribute("fill", Rgba::from_hex(0x1c0e00).scale_opacity(0.05));
    let band = |step: u32| {
        let top_left_width = 1.5 * f64::from(step);
        let bottom_right_width = 0.4 * f64::from(step);
        let from = origin + top_left_width;
        let inner_side = side - top_left_width - bottom_right_width;
        let outer = format!("M{origin:.2} {origin:.2}h{side:.2}v{side:.2}h-{side:.2}z");
        format!("<path d=\"{outer}M{from:.2} {from:.2}v{inner_side:.2}h{inner_side:.2}v-{inner_side:.2}z\" {paint}/>\n")
    };
    (1..=6).map(band).collect()
}
