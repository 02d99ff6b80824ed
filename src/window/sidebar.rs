//! Implements the left sidebar: a menu of all commands, and buttons for the most frequently used dialogs.

use egui::containers::menu::MenuConfig;
use egui::{Color32, Frame, Margin, Panel, Popup, PopupCloseBehavior, Response, Ui, Vec2, vec2};
use egui_phosphor::regular as icons;

use super::context::{UiContext, format_shortcut};
use super::widgets::{self, ButtonStyle};
use super::{layout, theme};
use crate::app::{Action, DialogPage, Menu};

type SidebarItem = (Action, &'static str, &'static str);

const TOP_ITEMS: [SidebarItem; 5] = [
    (Action::Open(DialogPage::NewGame), icons::PLUS_CIRCLE, "New"),
    (Action::Open(DialogPage::Open), icons::FOLDER_OPEN, "Open"),
    (Action::Save, icons::FLOPPY_DISK, "Save"),
    (Action::Open(DialogPage::Recent), icons::CLOCK_COUNTER_CLOCKWISE, "Recent"),
    (Action::Open(DialogPage::Online), icons::GLOBE_SIMPLE, "Online"),
];
const BOTTOM_ITEMS: [SidebarItem; 4] = [
    (Action::Open(DialogPage::Learn), icons::GRADUATION_CAP, "Learn"),
    (Action::Open(DialogPage::Examples), icons::SQUARES_FOUR, "Examples"),
    (Action::Open(DialogPage::Help), icons::QUESTION, "Help"),
    (Action::Open(DialogPage::Preferences), icons::GEAR_SIX, "Settings"),
];
const TILE_SIZE: Vec2 = vec2(layout::SIDEBAR_WIDTH - 6.0, 52.0);
const TILE_SPACING: f32 = 3.0;

pub fn show_sidebar(ui: &mut Ui, cx: &mut UiContext) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(3, 8));
    let panel = Panel::left("rail").exact_size(layout::SIDEBAR_WIDTH).resizable(false).show_separator_line(false);
    let response = panel.frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = TILE_SPACING;
        let button = add_tile(ui, icons::LIST, "Menu");
        add_items(ui, cx, &TOP_ITEMS);
        if cx.app.get_camera().zoom() > 1.0 {
            let zoom = format!("{:.1}×", cx.app.get_camera().zoom());
            cx.add_action_widget(ui, Action::ZoomToFit, |ui, _| add_tile(ui, icons::CORNERS_OUT, &zoom));
        }
        ui.add_space((ui.available_height() - BOTTOM_ITEMS.len() as f32 * (TILE_SIZE.y + TILE_SPACING)).max(0.0));
        add_items(ui, cx, &BOTTOM_ITEMS);
        button
    });
    // A click on a disabled command or on a separator leaves the menu open.
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let menu = Popup::menu(&response.inner).close_behavior(config.close_behavior);
    let info = egui::UiStackInfo::new(egui::UiKind::Menu).with_tag_value(MenuConfig::MENU_CONFIG_TAG, config);
    menu.info(info).show(|ui| show_menus(ui, cx));
}

fn add_tile(ui: &mut Ui, icon: &str, label: &str) -> Response {
    widgets::add_tile(ui, TILE_SIZE, ButtonStyle::Flat, label, |painter, position, foreground| {
        widgets::draw_icon(painter, position, icon, foreground)
    })
}

fn add_items(ui: &mut Ui, cx: &mut UiContext, items: &[SidebarItem]) {
    for &(action, icon, label) in items {
        cx.add_action_widget(ui, action, |ui, _| add_tile(ui, icon, label));
    }
}

fn show_menus(ui: &mut Ui, cx: &mut UiContext) {
    apply_menu_spacing(ui, 210.0);
    add_menu_item(ui, cx, Action::Open(DialogPage::CommandPalette));
    ui.separator();
    for Menu { title, actions } in cx.app.build_menus().into_iter().filter(|menu| !menu.actions.is_empty()) {
        ui.menu_button(title, |ui| {
            apply_menu_spacing(ui, 250.0);
            for action in actions {
                add_menu_item(ui, cx, action);
            }
        });
    }
}

fn apply_menu_spacing(ui: &mut Ui, width: f32) {
    ui.set_width(width);
    ui.spacing_mut().button_padding = vec2(8.0, 3.0);
    ui.spacing_mut().item_spacing.y = 1.0;
}

fn add_menu_item(ui: &mut Ui, cx: &mut UiContext, action: Action) {
    let response = cx.add_action_widget(ui, action, |ui, control| {
        let mut label = egui::text::LayoutJob::default();
        let format = |colour| egui::TextFormat::simple(theme::make_regular_font(14.0), colour);
        label.append(icons::CHECK, 0.0, format(if control.selected { theme::ACCENT } else { Color32::TRANSPARENT }));
        label.append(&control.label, 6.0, format(theme::TEXT));
        let key = egui::RichText::new(format_shortcut(control).unwrap_or_default()).size(12.0).color(theme::MUTED);
        ui.add(egui::Button::new(label).shortcut_text(key))
    });
    if response.clicked() {
        ui.close();
    }
}
