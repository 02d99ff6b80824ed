//! Text search over all commands, for the command palette.

use crate::app::{Action, ActionState, App, Menu};

#[derive(Clone, Debug, PartialEq)]
pub struct CommandMatch {
    pub menu_title: &'static str,
    pub action: Action,
    pub state: ActionState,
}

/// Returns the commands that match `search_text`, best first. An empty text lists unbound suggested actions first.
pub fn find_commands(app: &App, search_text: &str) -> Vec<CommandMatch> {
    let query = search_text.trim().to_lowercase();
    let mut actions = app.build_status().next_actions;
    actions.retain(|&action| query.is_empty() && app.get_action_state(action).key.is_none());
    let mut ranked = Vec::new();
    for Menu { title, actions } in [Menu { title: "Suggested", actions }].into_iter().chain(app.build_menus()) {
        for action in actions {
            let command_match = CommandMatch { menu_title: title, action, state: app.get_action_state(action) };
            ranked.extend(rank_match(&command_match, &query).map(|rank| (rank, command_match)));
        }
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, command_match)| command_match).collect()
}

/// Returns the rank of the command for `query` (lower is better), or `None` if it does not match.
fn rank_match(CommandMatch { menu_title: menu, state, .. }: &CommandMatch, query: &str) -> Option<usize> {
    let label = state.label.to_lowercase();
    let description = format!("{menu} {label} {}", state.tooltip).to_lowercase();
    let matches_description = query.split_whitespace().all(|word| description.contains(word));
    [label == query, label.starts_with(query), label.contains(query), matches_description]
        .iter()
        .position(|&matches| matches)
}
