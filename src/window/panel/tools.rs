//! Shows the controls that determine the effect of a click: the tools, the placement options and snapping.

use egui::{Align2, Color32, Painter, Pos2, Stroke, Ui, vec2};
use egui_phosphor::regular as icons;

use crate::app::{Action, PlacementMode, QueryKind, Tool};
use crate::rules::{Colour, Surface};
use crate::window::context::{UiContext, format_shortcut};
use crate::window::theme;
use crate::window::widgets::{self, ButtonStyle};

const TILE_HEIGHT: f32 = 48.0;
const GHOST_COLOUR: Color32 = Color32::from_rgb(0x9c, 0xcd, 0xf2);

/// Shows a row of tiles for those of `actions` that the current game supports.
pub fn show_tool_tiles(ui: &mut Ui, cx: &mut UiContext, actions: impl IntoIterator<Item = Action>) {
    let actions = cx.filter_available(actions);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let size = vec2(widgets::compute_column_width(ui, actions.len()), TILE_HEIGHT);
        for action in actions {
            cx.add_tile(ui, action, size, get_short_label(action), |painter, position, foreground| {
                draw_tool_icon(painter, position, foreground, action)
            });
        }
    });
}

/// Returns a short label for `action` if its normal label is too long for a tile.
fn get_short_label(action: Action) -> Option<&'static str> {
    Some(match action {
        Action::Tool(Tool::ColouredGhost(Colour::Black)) => "Black",
        Action::Tool(Tool::ColouredGhost(Colour::White)) => "White",
        Action::FillWithGhosts => "Fill",
        Action::GhostsOnLiberties => "Liberties",
        Action::ClearGhosts => "Clear",
        _ => return None,
    })
}

pub fn has_placements(cx: &UiContext) -> bool {
    cx.app.get_displayed_game().get_settings().rules.get_description().surface == Surface::Plane
}

/// Adds the button that shows or hides the placement options, with the icon of the selected one. Returns whether it was
/// clicked.
pub fn add_placement_button(ui: &mut Ui, cx: &UiContext, is_open: bool) -> bool {
    let is_selected = |&placement: &PlacementMode| cx.app.get_action_state(Action::PlacementMode(placement)).selected;
    let placement = PlacementMode::ALL.into_iter().find(is_selected).unwrap_or_default();
    let style = ButtonStyle::Normal.select_if(is_open || placement != PlacementMode::Alone);
    let response = style.allocate_button(ui, vec2(36.0, theme::CONTROL_HEIGHT));
    let centre = response.rect.center();
    match placement {
        PlacementMode::Alone => widgets::draw_icon(ui.painter(), centre, icons::MAGNET, style.get_text_colour()),
        _ => draw_placement_icon(ui.painter(), centre, style.get_text_colour(), placement),
    }
    response.on_hover_text("Placement: make the stone touch stones or edges (keys 1 to 6)").clicked()
}

/// Shows the six placement options and the snap toggle in one row, each with its shortcut.
pub fn show_placement_options(ui: &mut Ui, cx: &mut UiContext) {
    let actions: Vec<_> =
        PlacementMode::ALL.map(Action::PlacementMode).into_iter().chain([Action::ToggleSnap]).collect();
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), 38.0));
    ui.painter().rect_filled(row, 9, theme::INSET);
    let mut child_ui = ui.new_child(egui::UiBuilder::new().max_rect(row.shrink(2.0)));
    child_ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        let size = vec2(widgets::compute_column_width(ui, actions.len()), 34.0);
        for action in actions {
            cx.add_action_widget(ui, action, |ui, control| {
                let style = ButtonStyle::Flat.select_if(control.selected);
                let response = style.allocate_button(ui, size);
                let painter = ui.painter();
                let position = response.rect.center() + vec2(0.0, 2.0);
                match action {
                    Action::PlacementMode(placement) => {
                        draw_placement_icon(painter, position, style.get_text_colour(), placement)
                    }
                    _ => widgets::draw_icon(painter, position, icons::MAGNET, style.get_text_colour()),
                }
                let corner = response.rect.shrink2(vec2(3.0, 1.0));
                let key = format_shortcut(control).unwrap_or_default();
                widgets::draw_text(
                    painter,
                    corner,
                    Align2::RIGHT_TOP,
                    &key,
                    theme::make_regular_font(10.0),
                    theme::FAINT,
                );
                response
            });
        }
    });
}

fn draw_tool_icon(painter: &Painter, position: Pos2, foreground: Color32, action: Action) {
    let draw_ghost = |fill| _ = painter.circle(position, 7.5, fill, Stroke::new(1.3_f32, GHOST_COLOUR));
    let icon = match action {
        Action::Tool(Tool::Play) => {
            widgets::draw_stone(painter, position - vec2(5.0, 0.0), 8.0, Colour::Black);
            return widgets::draw_stone(painter, position + vec2(5.0, 0.0), 8.0, Colour::White);
        }
        Action::Tool(Tool::Stone(colour)) => return widgets::draw_stone(painter, position, 8.0, colour),
        Action::Tool(Tool::Ghost) => return draw_ghost(GHOST_COLOUR.gamma_multiply(0.25)),
        Action::Tool(Tool::ColouredGhost(Colour::Black)) => return draw_ghost(Color32::BLACK),
        Action::Tool(Tool::ColouredGhost(Colour::White)) => return draw_ghost(theme::TEXT),
        Action::Tool(Tool::Remove) => icons::ERASER,
        Action::Tool(Tool::RemoveStone) => icons::MINUS_CIRCLE,
        Action::Tool(Tool::Query(QueryKind::Life)) => icons::HEARTBEAT,
        Action::Tool(Tool::Query(QueryKind::Join)) => icons::LINK,
        Action::Tool(Tool::Query(QueryKind::Ladder)) => icons::LADDER_SIMPLE,
        Action::FillWithGhosts => icons::CIRCLES_THREE,
        Action::GhostsOnLiberties => icons::CIRCLE_DASHED,
        Action::ClearGhosts => icons::BROOM,
        _ => icons::SCALES,
    };
    widgets::draw_icon(painter, position, icon, foreground);
}

/// Draws the icon of `placement`: the new stone filled, and the stones and edges that it must touch outlined.
fn draw_placement_icon(painter: &Painter, position: Pos2, foreground: Color32, placement: PlacementMode) {
    const RADIUS: f32 = 5.0;
    // The offsets of the new stone, the touched stones and the edges are in radii from `position`.
    type OffsetList = &'static [[f32; 2]];
    let (new_stone, stones, edges): ([f32; 2], OffsetList, OffsetList) = match placement {
        PlacementMode::Alone => ([0.0, 0.0], &[], &[]),
        PlacementMode::Stone => ([1.0, 0.0], &[[-1.0, 0.0]], &[]),
        PlacementMode::TwoStones => ([0.0, -0.65], &[[-1.5, 0.65], [1.5, 0.65]], &[]),
        PlacementMode::Edge => ([0.0, 0.2], &[], &[[-2.5, 1.4], [2.5, 1.4]]),
        PlacementMode::TwoEdges => ([-0.5, 0.2], &[], &[[-1.7, -1.7], [-1.7, 1.4], [2.0, 1.4]]),
        PlacementMode::StoneAndEdge => ([1.0, 0.2], &[[-1.0, 0.2]], &[[-2.8, 1.4], [2.8, 1.4]]),
    };
    let to_position = |offset: &[f32; 2]| position + RADIUS * egui::Vec2::from(offset);
    let outline = Stroke::new(1.3_f32, theme::MUTED);
    for stone in stones {
        painter.circle_stroke(to_position(stone), RADIUS - outline.width, outline);
    }
    painter.line(edges.iter().map(to_position).collect(), outline);
    painter.circle_filled(to_position(&new_stone), RADIUS, foreground);
}
