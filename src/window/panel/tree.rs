//! Draws the game tree. Only the visible nodes are drawn, so the cost does not depend on the game's length.

use egui::{Color32, Frame, Painter, Pos2, Rect, ScrollArea, Sense, Stroke, Ui, Vec2, vec2};

use crate::app::TreeNode;
use crate::rules::Colour;
use crate::scene::paint::palette;
use crate::window::context::UiContext;
use crate::window::theme;

const NODE_SPACING: f32 = 20.0;
const NODE_RADIUS: f32 = 6.0;
const MAX_LOSS_DOT_RADIUS: f32 = 3.8;

pub fn show_tree(ui: &mut Ui, cx: &mut UiContext, has_moved: bool, max_rows: usize) {
    let tree = cx.app.get_tree();
    let current = cx.status.review.node;
    let height = NODE_SPACING * tree.row_count.min(max_rows) as f32 + 6.0;
    Frame::new().fill(theme::INSET).corner_radius(theme::CORNER_RADIUS).inner_margin(4).show(ui, |ui| {
        ui.spacing_mut().scroll.bar_width = 4.0;
        let mut area =
            ScrollArea::both().id_salt("tree").auto_shrink(false).max_height(height).min_scrolled_height(0.0);
        if let Some((column, row)) = tree.get_cell(current).filter(|_| has_moved) {
            let offset =
                NODE_SPACING * vec2(column as f32 + 0.5, row as f32 + 0.5) - vec2(ui.available_width(), height) / 2.0;
            let max_offset = NODE_SPACING * vec2(tree.column_count as f32, tree.row_count as f32)
                - vec2(ui.available_width(), height);
            area = area.scroll_offset(offset.min(max_offset).max(Vec2::ZERO));
        }
        area.show_viewport(ui, |ui, viewport| {
            let response = ui.allocate_response(
                NODE_SPACING * vec2(tree.column_count as f32, tree.row_count as f32),
                Sense::click(),
            );
            let get_node_centre = |column: usize, row: usize| {
                response.rect.min + NODE_SPACING * vec2(column as f32 + 0.5, row as f32 + 0.5)
            };
            let columns = (viewport.left() / NODE_SPACING) as usize..(viewport.right() / NODE_SPACING) as usize + 2;
            let rows = (viewport.top() / NODE_SPACING) as usize..(viewport.bottom() / NODE_SPACING) as usize + 2;
            for node in tree.iter_visible_nodes(columns.clone(), rows.clone()) {
                let Some(parent_row) = node.parent_row else { continue };
                let path = [(node.column - 1, parent_row), (node.column - 1, node.row), (node.column, node.row)];
                let stroke = Stroke::new(1.5_f32, if node.is_on_line { theme::MUTED } else { theme::HOVERED });
                for segment in path.array_windows::<2>() {
                    ui.painter().line_segment(segment.map(|(x, y)| get_node_centre(x, y)), stroke);
                }
            }
            for node in tree.iter_visible_nodes(columns, rows) {
                let position = get_node_centre(node.column, node.row);
                let is_hovered = response.hover_pos().is_some_and(|pointer| {
                    Rect::from_center_size(position, Vec2::splat(NODE_SPACING)).contains(pointer)
                });
                if node.id == current || is_hovered {
                    ui.painter().circle_filled(
                        position,
                        NODE_RADIUS + 3.0,
                        if node.id == current { theme::ACCENT } else { theme::FAINT },
                    );
                }
                draw_node(ui.painter(), position, node);
                if let Some(loss) = cx.app.get_move_loss(node.id).filter(|_| cx.status.review.shows_losses) {
                    ui.painter().circle(
                        position + vec2(NODE_RADIUS, -NODE_RADIUS) * 0.85,
                        MAX_LOSS_DOT_RADIUS * loss.grade.get_dot_scale() as f32,
                        theme::to_colour32(palette::get_grade_colour(loss.grade)),
                        Stroke::new(1.0_f32, theme::INSET),
                    );
                    if is_hovered {
                        response.clone().on_hover_text_at_pointer(loss.text);
                    }
                }
                if is_hovered && response.clicked() {
                    cx.app.go_to_node(node.id);
                }
            }
        });
    });
}

fn draw_node(painter: &Painter, position: Pos2, node: &TreeNode) {
    let outline = Stroke::new(1.0_f32, theme::MUTED);
    match node.colour {
        Some(Colour::Black) => painter.circle(position, NODE_RADIUS - 0.5, Color32::BLACK, outline),
        Some(Colour::White) => painter.circle_filled(position, NODE_RADIUS, theme::TEXT),
        None => painter.rect_filled(Rect::from_center_size(position, Vec2::splat(1.5 * NODE_RADIUS)), 2, theme::FAINT),
    };
    if node.has_annotations {
        painter.circle_filled(position, 2.5, Color32::from_rgb(0x3d, 0x96, 0xe8));
    }
}
