//! Draws the caption below the board: the player names, the game status and the comment.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::layout::{
    Bounds, CAPTION_Y, LINE_HEIGHT, PAGE_MARGIN, PAGE_WIDTH, PaintAttribute, SvgElement, draw_text, escape_xml,
};
use super::materials;
use crate::rules::Colour;
use crate::scene::Caption;
use crate::scene::paint::Rgba;

const NAME_COLOUR: Rgba = Rgba::from_hex(0xf1eee6);
const COMMENT_COLOUR: Rgba = Rgba::from_hex(0xb9b6ae);
const STATUS_COLOUR: Rgba = Rgba::from_hex(0xe2b76c);
const BULLET_RADIUS: f64 = 13.0;
/// Text is measured in columns, because an SVG viewer may substitute another font.
const NAME_COLUMNS: usize = 22;
const COMMENT_COLUMNS: usize = 86;
const MAX_COMMENT_LINES: usize = 8;

/// Formats the SVG `title` and `desc` elements for screen readers. Unlike the drawn text, they are not truncated.
pub fn format_description(caption: &Caption) -> String {
    let [black, white] = Colour::BOTH.map(|colour| escape_xml(&get_player_name(caption, colour)));
    let status = escape_xml(&caption.status);
    let comment = escape_xml(&caption.comment);
    format!("<title>{black} against {white}: {status}</title>\n<desc>{comment}</desc>\n")
}

fn get_player_name(caption: &Caption, colour: Colour) -> String {
    let name = caption.names[colour].trim();
    if name.is_empty() { colour.to_string() } else { name.into() }
}

pub fn draw_players_and_status(caption: &Caption) -> [SvgElement; 3] {
    let create_bounds = |left, right| Bounds { left, top: CAPTION_Y - 24.0, right, bottom: CAPTION_Y + 24.0 };
    let player = |colour, edge: f64, direction: f64, anchor| {
        let bullet =
            materials::draw_stone(colour) + r##"<circle r="100" fill="none" stroke="#8b8e94" stroke-width="7"/>"##;
        let attributes = format_args!(r#"text-anchor="{anchor}" {}"#, PaintAttribute("fill", NAME_COLOUR));
        let name = truncate_text(&get_player_name(caption, colour), NAME_COLUMNS);
        let content = draw_text((edge + direction * (2.0 * BULLET_RADIUS + 12.0), CAPTION_Y), 22.0, attributes, &name);
        SvgElement {
            svg: materials::format_scaled_group((edge + direction * BULLET_RADIUS, CAPTION_Y), BULLET_RADIUS, &bullet)
                + &content,
            bounds: create_bounds(0.0, PAGE_WIDTH),
        }
    };
    let attributes = format_args!(r#"text-anchor="middle" {}"#, PaintAttribute("fill", STATUS_COLOUR));
    let extent = 11.0 * (caption.status.width() + 1) as f64;
    let status = SvgElement {
        svg: draw_text((PAGE_WIDTH / 2.0, CAPTION_Y), 20.0, attributes, &caption.status),
        bounds: create_bounds(PAGE_WIDTH / 2.0 - extent, PAGE_WIDTH / 2.0 + extent),
    };
    [
        player(Colour::Black, PAGE_MARGIN, 1.0, "start"),
        player(Colour::White, PAGE_WIDTH - PAGE_MARGIN, -1.0, "end"),
        status,
    ]
}

pub fn draw_comment(lines: &[String]) -> String {
    let line = |(index, content): (usize, &String)| {
        draw_text(
            (PAGE_MARGIN, CAPTION_Y + LINE_HEIGHT * (index as f64 + 1.6)),
            20.0,
            PaintAttribute("fill", COMMENT_COLOUR),
            content,
        )
    };
    lines.iter().enumerate().map(line).collect()
}

/// Wraps `comment` to at most `MAX_COMMENT_LINES` lines, at a space where possible. Chinese and Japanese have no
/// spaces.
pub fn wrap_comment(comment: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for mut rest in comment.lines().map(str::trim).filter(|line| !line.is_empty()) {
        while !rest.is_empty() {
            if lines.len() == MAX_COMMENT_LINES {
                lines[MAX_COMMENT_LINES - 1] += " …";
                return lines;
            }
            let byte_count = count_fitting_bytes(rest, COMMENT_COLUMNS);
            let space =
                rest[..byte_count].rfind(' ').filter(|&space| byte_count < rest.len() && space > byte_count / 2);
            let (line, remainder) = rest.split_at(space.unwrap_or(byte_count));
            lines.push(line.replace('\t', " "));
            rest = remainder.trim_start();
        }
    }
    lines
}

fn truncate_text(content: &str, columns: usize) -> String {
    let byte_count = count_fitting_bytes(content, columns);
    if byte_count == content.len() { content.into() } else { format!("{}…", content[..byte_count].trim_end()) }
}

/// Counts the leading bytes of `content` that fit in `columns`. Every character has a minimum width, which bounds runs
/// of combining marks.
fn count_fitting_bytes(content: &str, columns: usize) -> usize {
    let mut tenths = 0;
    let overflows = |&(_, character): &(usize, char)| {
        tenths += if character.is_uppercase() { 13 } else { (10 * character.width().unwrap_or(0)).max(2) };
        tenths > 10 * columns
    };
    content.char_indices().find(overflows).map_or(content.len(), |(offset, _)| offset)
}
