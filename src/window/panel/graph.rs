//! Plots the bot's evaluation of each move, with Black's lead upwards. A click navigates to the move.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, remap_clamp, vec2};

use crate::app::GraphPoint;
use crate::window::context::UiContext;
use crate::window::theme::{self, make_regular_font};
use crate::window::widgets::draw_text;

const BACKGROUND: Color32 = Color32::from_rgb(0x55, 0x50, 0x47);
const BLACK_LEAD_COLOUR: Color32 = Color32::from_rgb(0x0c, 0x0d, 0x0f);
const WHITE_LEAD_COLOUR: Color32 = Color32::from_rgb(0xdd, 0xda, 0xd3);

pub fn show_graph(ui: &mut Ui, cx: &mut UiContext, height: f32) {
    let points = cx.app.build_graph();
    let review = &cx.status.review;
    let response = ui.allocate_response(vec2(ui.available_width(), height), Sense::click_and_drag());
    let painter = ui.painter();
    let plot = response.rect.shrink(6.0);
    if points.len() < 2 {
        let message =
            if review.line_length < 3 { "The graph grows with the game" } else { "No judgement of this game yet" };
        return draw_placeholder(painter, response.rect, message);
    }
    let last_index = review.line_length.max(2) as f32 - 1.0;
    let max_lead = points.iter().map(|point| point.black_lead.abs()).fold(5.0, f64::max);
    let x = |index: usize| remap_clamp(index as f32, 0.0..=last_index, plot.x_range());
    let to_plot_position = |point: &GraphPoint| {
        pos2(x(point.index), remap_clamp((-point.black_lead / max_lead) as f32, -1.0..=1.0, plot.y_range()))
    };
    let curve: Vec<_> = points.iter().map(to_plot_position).collect();
    let get_curve_point = |index| curve[points.partition_point(|point| point.index <= index).saturating_sub(1)];

    painter.rect_filled(response.rect, theme::CORNER_RADIUS, BACKGROUND);
    painter.add(build_lead_areas(&curve, plot.center().y));
    painter.hline(plot.x_range(), plot.center().y, Stroke::new(1.0_f32, theme::MUTED.gamma_multiply(0.6)));
    for pair in curve.windows(2) {
        let foreground =
            if pair[0].y + pair[1].y < 2.0 * plot.center().y { BLACK_LEAD_COLOUR } else { WHITE_LEAD_COLOUR };
        painter.line_segment([pair[0], pair[1]], Stroke::new(1.2_f32, foreground));
    }
    draw_text(
        painter,
        plot,
        Align2::LEFT_TOP,
        &review.unit.format_lead(max_lead),
        make_regular_font(10.5),
        theme::MUTED,
    );
    draw_text(
        painter,
        plot,
        Align2::LEFT_BOTTOM,
        &review.unit.format_lead(-max_lead),
        make_regular_font(10.5),
        theme::MUTED,
    );
    if let Some(current_point) = points.iter().find(|point| point.index == review.index) {
        // The label goes in the corner opposite the end of the curve.
        let leads_at_end = points[points.len() - 1].black_lead > 0.0;
        let corner = if leads_at_end { Align2::RIGHT_BOTTOM } else { Align2::RIGHT_TOP };
        let rect = plot.shrink2(vec2(6.0, 0.0));
        let loss_text = review.loss.as_ref().map(|loss| format!(" (move {})", loss.text)).unwrap_or_default();
        draw_text(
            painter,
            rect,
            corner,
            &(review.unit.format_lead(current_point.black_lead) + &loss_text),
            theme::make_bold_font(12.5),
            theme::TEXT,
        );
    }
    painter.vline(x(review.index), response.rect.y_range(), Stroke::new(1.5_f32, theme::ACCENT));
    for mistake in cx.app.list_mistakes() {
        painter.circle(get_curve_point(mistake.index), 3.5, theme::DANGER, Stroke::new(1.0_f32, theme::INSET));
    }
    if let Some((done_count, total_count)) = review.progress {
        let bar = response.rect.with_min_y(response.rect.bottom() - 3.0);
        painter.rect_filled(
            bar.split_left_right_at_fraction(done_count as f32 / total_count.max(1) as f32).0,
            1,
            theme::ACCENT,
        );
    }

    let index_at = |pointer: Pos2| remap_clamp(pointer.x, plot.x_range(), 0.0..=last_index).round() as usize;
    let target_index = response.interact_pointer_pos().map(index_at).filter(|&index| index != review.index);
    if let Some(point) =
        response.hover_pos().and_then(|position| points.iter().rfind(|point| point.index <= index_at(position)))
    {
        response.on_hover_text_at_pointer(format!("{}: {}", point.index, review.unit.format_lead(point.black_lead)));
    }
    if let Some(index) = target_index {
        cx.app.go_to_index(index);
    }
}

pub fn draw_placeholder(painter: &Painter, rect: Rect, message: &str) {
    painter.rect_filled(rect, theme::CORNER_RADIUS, theme::INSET);
    draw_text(painter, rect, Align2::CENTER_CENTER, message, make_regular_font(12.5), theme::FAINT);
}

/// Builds the filled areas between `curve` and the y coordinate `baseline`, in the colour of the leading side.
fn build_lead_areas(curve: &[Pos2], baseline: f32) -> Shape {
    let mut mesh = Mesh::default();
    for pair in curve.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let crosses_baseline = (from.y - baseline) * (to.y - baseline) < 0.0;
        let middle = from.lerp(to, if crosses_baseline { (baseline - from.y) / (to.y - from.y) } else { 0.5 });
        for (from, to) in [(from, middle), (middle, to)] {
            let first_vertex = mesh.vertices.len() as u32;
            let foreground = if from.y + to.y < 2.0 * baseline { BLACK_LEAD_COLOUR } else { WHITE_LEAD_COLOUR };
            for corner in [from, to, pos2(to.x, baseline), pos2(from.x, baseline)] {
                mesh.colored_vertex(corner, foreground);
            }
            mesh.add_triangle(first_vertex, first_vertex + 1, first_vertex + 2);
            mesh.add_triangle(first_vertex, first_vertex + 2, first_vertex + 3);
        }
    }
    Shape::mesh(mesh)
}
