//! Shows the Set up tab: the players, the board editing tools, and the actions for the game as a whole.

use egui::Ui;

use super::{players, status, tools};
use crate::app::{Action, DialogPage, Tool};
use crate::game::GamePhase;
use crate::rules::Colour::{Black, White};
use crate::window::context::UiContext;
use crate::window::widgets;

pub fn show_setup_tab(ui: &mut Ui, cx: &mut UiContext) {
    players::draw_compact_cards(ui, cx);
    status::show_status(ui, cx, 2);
    tools::show_tool_tiles(
        ui,
        cx,
        [Tool::Stone(Black), Tool::Stone(White), Tool::RemoveStone, Tool::Remove].map(Action::Tool),
    );
    if cx.status.phase == GamePhase::Free {
        cx.add_buttons(ui, &[Action::Continue(Black), Action::Continue(White)], None);
    } else {
        cx.add_buttons(ui, &[Action::EditBoard], None);
    }
    cx.add_buttons(ui, &[Action::ClearBoard], None);
    cx.add_buttons(ui, &[Action::Undo, Action::Redo], None);
    widgets::add_heading(ui, "The game");
    let pages = [DialogPage::GameInfo, DialogPage::NewGame].map(Action::Open);
    cx.add_buttons(
        ui,
        &cx.filter_available(pages.into_iter().chain([Action::EndNow, Action::ConvertToLineless])),
        None,
    );
}
