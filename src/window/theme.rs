//! Defines the colours, sizes and fonts of the user interface around the board.

use egui::style::ScrollStyle;
use egui::{Color32, CornerRadius, FontFamily, FontId, Margin, Shadow, Stroke, TextStyle, vec2};

use crate::scene::paint::Rgba;

/// The background colour behind the board.
pub const BACKDROP: Color32 = Color32::from_rgb(0x2b, 0x2a, 0x29);
pub const PANEL: Color32 = Color32::from_rgb(0x1d, 0x1d, 0x1e);
pub const STUDY_COLUMN: Color32 = Color32::from_rgb(0x21, 0x21, 0x22);
pub const DIALOG: Color32 = Color32::from_rgb(0x23, 0x23, 0x25);
pub const INSET: Color32 = Color32::from_rgb(0x15, 0x15, 0x16);
pub const CARD: Color32 = Color32::from_rgb(0x2b, 0x2b, 0x2d);
pub const CONTROL: Color32 = Color32::from_rgb(0x35, 0x35, 0x38);
pub const HOVERED: Color32 = Color32::from_rgb(0x44, 0x44, 0x48);
pub const BORDER: Color32 = Color32::from_rgb(0x3a, 0x3a, 0x3d);
pub const TEXT: Color32 = Color32::from_rgb(0xe9, 0xe6, 0xe0);
pub const MUTED: Color32 = Color32::from_rgb(0xa0, 0x9d, 0x97);
pub const FAINT: Color32 = Color32::from_rgb(0x6b, 0x6a, 0x68);
/// The accent colour, which matches the board's wood.
pub const ACCENT: Color32 = Color32::from_rgb(0xe8, 0xbb, 0x6a);
pub const ON_ACCENT: Color32 = Color32::from_rgb(0x24, 0x1a, 0x08);
/// The background colour of a selected widget.
pub const SELECTED: Color32 = Color32::from_rgb(0x4d, 0x40, 0x29);
pub const DANGER: Color32 = Color32::from_rgb(0xff, 0x8f, 0x82);
pub const WARNING_BACKGROUND: Color32 = Color32::from_rgb(0x8f, 0x24, 0x1e);
pub const SUCCESS: Color32 = Color32::from_rgb(0x7c, 0xd6, 0x9c);

pub const CORNER_RADIUS: u8 = 7;
pub const CONTROL_HEIGHT: f32 = 30.0;
pub const SHADOW: Shadow = Shadow { offset: [0, 6], blur: 22, spread: 0, color: Color32::from_black_alpha(110) };

pub fn make_regular_font(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn make_bold_font(size: f32) -> FontId {
    FontId::new(size, get_bold_family())
}

pub fn get_bold_family() -> FontFamily {
    FontFamily::Name("bold".into())
}

pub fn to_colour32(Rgba([red, green, blue, opacity]): Rgba) -> Color32 {
    Color32::from_rgb(red, green, blue).gamma_multiply(f32::from(opacity) / 255.0)
}

pub fn install_theme(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // Egui's zoom shortcuts are disabled because the same keys zoom the board.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, make_regular_font(12.0)),
            (TextStyle::Body, make_regular_font(14.0)),
            (TextStyle::Button, make_regular_font(14.0)),
            (TextStyle::Heading, make_bold_font(19.0)),
            (TextStyle::Monospace, FontId::monospace(13.0)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        configure_spacing(&mut style.spacing);
        configure_visuals(&mut style.visuals);
    });
}

fn configure_spacing(spacing: &mut egui::Spacing) {
    spacing.item_spacing = vec2(6.0, 6.0);
    spacing.button_padding = vec2(10.0, 4.0);
    spacing.interact_size.y = 24.0;
    spacing.menu_margin = Margin::same(8);
    spacing.window_margin = Margin::same(14);
    spacing.tooltip_width = 300.0;
    spacing.slider_rail_height = 4.0;
    // The idle scroll bar stays visible, to show that there is more content.
    spacing.scroll = ScrollStyle {
        floating_allocated_width: 0.0,
        floating_width: 4.0,
        bar_width: 6.0,
        foreground_color: true,
        dormant_handle_opacity: 0.35,
        active_handle_opacity: 0.5,
        ..ScrollStyle::thin()
    };
}

fn configure_visuals(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = DIALOG;
    visuals.extreme_bg_color = INSET;
    visuals.faint_bg_color = CARD;
    visuals.error_fg_color = DANGER;
    visuals.window_stroke = Stroke::new(1.0_f32, BORDER);
    visuals.window_corner_radius = CornerRadius::same(12);
    visuals.menu_corner_radius = CornerRadius::same(9);
    visuals.window_shadow = SHADOW;
    visuals.popup_shadow = SHADOW;
    visuals.selection =
        egui::style::Selection { bg_fill: Color32::from_rgb(0x7a, 0x60, 0x30), stroke: (1.0, TEXT).into() };
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke.color = ACCENT;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, CARD),
        (&mut widgets.inactive, CONTROL),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, HOVERED),
        (&mut widgets.open, CONTROL),
    ];
    for (state, fill) in states {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.fg_stroke.color = TEXT;
        state.bg_stroke = Stroke::NONE;
        state.corner_radius = CornerRadius::same(CORNER_RADIUS);
        state.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0_f32, BORDER);
}
