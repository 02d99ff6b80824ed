//! The panel's history widgets: the move slider, the variation tree and the score graph.

use ratatui::style::Style;
use ratatui::text::Span;

use super::board::get_loss_glyph;
use super::column::{ClickTarget, TextColumn};
use super::theme::{TerminalTheme, WOOD_TEXT_COLOUR, get_focus_colour};
use crate::app::{Action, App, Navigation, ReviewStatus};
use crate::rules::Colour;
use crate::scene::paint::{Rgba, palette};

const STEP_KEYS: &str = ", .";
const STEP_LABEL: &str = " step";
const MAX_TREE_ROWS: usize = 5;
const MAX_GRAPH_ROWS: usize = 4;
const EIGHTH_BLOCKS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
/// The colours of Black and White, greyer than the stones so that they are visible on dark and light backgrounds.
const GRAPH_COLOURS: [Rgba; 2] = [Rgba::from_hex(0x45484f), Rgba::from_hex(0xd9d6cc)];
/// The minimum lead, in points, at which the graph reaches its top or bottom.
const MIN_GRAPH_RANGE: f64 = 10.0;

/// Returns the index in the current line of the move that `cell` represents, out of `cell_count` cells.
fn compute_move_index(cell: usize, cell_count: usize, review: &ReviewStatus) -> usize {
    (cell * (review.line_length - 1)).div_ceil(cell_count.max(2) - 1)
}

/// Returns the last of `cell_count` cells whose move index does not exceed the cursor's.
fn find_cursor_cell(cell_count: usize, review: &ReviewStatus) -> usize {
    (0..cell_count).rfind(|&cell| compute_move_index(cell, cell_count, review) <= review.index).unwrap_or(0)
}

pub fn build_slider(review: &ReviewStatus, width: u16, theme: TerminalTheme) -> TextColumn {
    let mut column = TextColumn::new(width);
    if review.line_length < 2 {
        column.start_row();
        return column;
    }
    let step = |travel| ClickTarget::Action(Action::Navigation(travel));
    column.start_row().add_text(&review.move_text, theme.get_muted_style());
    if let Some(loss) = &review.loss {
        let style = Style::new().fg(theme.convert_colour(palette::get_grade_colour(loss.grade)));
        column.add_text(&format!(" {}", loss.text), style);
    }
    if column.get_remaining_width() > STEP_KEYS.len() + STEP_LABEL.len() {
        column.pad_row(STEP_KEYS.len() + STEP_LABEL.len(), Style::new());
        column.add_text(STEP_KEYS, theme.get_accent_style()).add_text(STEP_LABEL, theme.get_muted_style());
    }
    column.start_row().add_text("‹ ", theme.get_accent_style()).set_click_target(step(Navigation::Back));
    let cell_count = column.width - 4;
    let cursor_cell = find_cursor_cell(cell_count, review);
    for cell in 0..cell_count {
        let (glyph, style) =
            if cell <= cursor_cell { ("━", theme.get_accent_style()) } else { ("─", theme.get_muted_style()) };
        column.add_text(glyph, style).set_click_target(ClickTarget::Seek(compute_move_index(cell, cell_count, review)));
    }
    column.add_text(" ›", theme.get_accent_style()).set_click_target(step(Navigation::Forward));
    column
}

/// Builds a button for each mistake that the review found, labelled with its move index.
pub fn build_mistake_list(app: &App, review: &ReviewStatus, width: u16, theme: TerminalTheme) -> TextColumn {
    let mistakes = app.list_mistakes();
    let mut column = TextColumn::new(width);
    if !mistakes.is_empty() {
        column.start_row().add_text("Mistakes: ", theme.get_muted_style());
    }
    for mistake in mistakes {
        let style = if mistake.node == review.node { theme.get_selected_style() } else { Style::new() };
        column.add_button(
            Span::default(),
            Span::styled(mistake.index.to_string(), style),
            ClickTarget::Node(mistake.node),
        );
    }
    column
}

/// Builds the part of the tree around the cursor. The column is empty if that part has no variations and
/// shows no losses.
pub fn build_variation_tree(
    app: &App,
    review: &ReviewStatus,
    width: u16,
    available_height: usize,
    theme: TerminalTheme,
) -> TextColumn {
    let tree = app.get_tree();
    let mut column = TextColumn::new(width);
    let Some((current_column, current_row)) = tree.get_cell(review.node) else { return column };
    let column_count = column.width / 2;
    let row_count = available_height.min(MAX_TREE_ROWS);
    let left = current_column.saturating_sub(column_count / 2).min(tree.column_count.saturating_sub(column_count));
    let top = (current_row + 2).saturating_sub(row_count).min(current_row);
    let last_row = tree.find_last_row(left..left + column_count);
    let get_loss = |node| app.get_move_loss(node).filter(|_| review.shows_losses);
    if last_row == 0 && tree.iter_visible_nodes(left..left + column_count, 0..1).all(|node| get_loss(node.id).is_none())
    {
        return column;
    }
    let line_style = theme.create_wood_style(WOOD_TEXT_COLOUR);
    let mut cells = vec![vec![(' ', line_style, None); column.width]; (last_row + 1 - top).min(row_count)];
    for node in tree.iter_visible_nodes(left..left + column_count, top..top + row_count) {
        let x = 2 * (node.column - left) + 1;
        let parent_row = node.parent_row.unwrap_or(node.row);
        for (row, cells) in (top..).zip(&mut cells) {
            if row == node.row {
                let stone_style =
                    theme.create_wood_style(palette::get_stone_colour(node.colour.unwrap_or(Colour::Black)));
                let current_style = if theme == TerminalTheme::NoColour {
                    stone_style.reversed()
                } else {
                    stone_style.bg(theme.convert_colour(get_focus_colour(None)))
                };
                let glyph = node.colour.map_or('◇', |colour| theme.get_stone_glyph(colour));
                cells[x] = (glyph, if node.id == review.node { current_style } else { stone_style }, Some(node.id));
                cells[x - 1].0 = if node.parent_row.is_some() { '─' } else { ' ' };
                if let Some(loss) = get_loss(node.id) {
                    let style = theme.create_wood_style(palette::get_grade_colour(loss.grade));
                    cells[x - 1] = (get_loss_glyph(loss.grade), style, Some(node.id));
                }
            }
            if x > 1 && row > parent_row && row <= node.row {
                let fork = &mut cells[x - 2].0;
                *fork = match (row == node.row, *fork) {
                    (true, ' ') => '└',
                    (false, ' ' | '│') => '│',
                    _ => '├',
                };
            }
        }
    }
    for row in cells {
        column.start_row();
        for (glyph, style, node) in row {
            column.add_text(&glyph.to_string(), style).set_click_target(ClickTarget::Node(node.unwrap_or(review.node)));
        }
    }
    column
}

/// Builds the graph of Black's lead, as bars that rise from the bottom.
pub fn build_score_graph(
    app: &App,
    review: &ReviewStatus,
    width: u16,
    available_height: usize,
    theme: TerminalTheme,
) -> TextColumn {
    let points = app.build_graph();
    let mut column = TextColumn::new(width);
    let row_count = available_height.saturating_sub(1).min(MAX_GRAPH_ROWS) / 2 * 2;
    if points.len() < 3 || row_count == 0 {
        return column;
    }
    // The range ignores the first quarter, where a few stones own the whole board and would flatten the graph.
    let range = points[points.len() / 4..].iter().map(|point| point.black_lead.abs()).fold(MIN_GRAPH_RANGE, f64::max);
    let cell_count = column.width;
    let cursor_cell = find_cursor_cell(column.width, review);
    let lead_at = |index| points[points.partition_point(|point| point.index <= index).saturating_sub(1)].black_lead;
    column.start_row().add_text("Black's lead", theme.get_muted_style());
    for row in (0..row_count).rev() {
        column.start_row();
        for cell in 0..cell_count {
            let index = compute_move_index(cell, cell_count, review);
            let eighths = ((lead_at(index) / range + 1.0) * (4 * row_count) as f64).round() as usize;
            let [foreground, background] = if cell == cursor_cell {
                [get_focus_colour(None), get_focus_colour(Some(Colour::Black))]
            } else {
                GRAPH_COLOURS
            };
            let style = Style::new().fg(theme.convert_colour(foreground)).bg(theme.convert_colour(background));
            column
                .add_text(EIGHTH_BLOCKS[eighths.saturating_sub(8 * row).min(8)], style)
                .set_click_target(ClickTarget::Seek(index));
        }
    }
    column
}
