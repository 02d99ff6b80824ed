//! The prompt: one line that says what the program expects next.

use super::{StatusBuilder, format_player_name};
use crate::app::presenter::messages::get_anchor_prompt;
use crate::app::presenter::{format_recorded_result, query_summary};
use crate::app::{Action, PlacementMode, Tool, event_text};
use crate::game::GamePhase;
use crate::net::{PeerStatus, TurnStatus};
use crate::record::Record;
use crate::rules::{Colour, Move};

impl StatusBuilder<'_> {
    pub(super) fn get_prompt(&self) -> Option<String> {
        self.get_priority_prompt().or_else(|| self.get_tool_prompt())
    }

    /// Returns the prompt of a state that outranks the tool, such as an open proposal or a lost connection.
    fn get_priority_prompt(&self) -> Option<String> {
        let format_key = |action| self.input.controls.keymap.format_key(action);
        if let Some(anchor_text) =
            get_anchor_prompt(self.pointer.get_effective_placement(), self.pointer.count_missing_anchors())
        {
            return Some(anchor_text.into());
        }
        if let Some(proposal) = self.context.get_own_proposal() {
            let opponent = proposal.proposer.opponent();
            let request_text = proposal.proposal.format_request();
            return Some(format!(
                "Waiting for {opponent} to agree to {request_text}; {} withdraws",
                format_key(Action::Cancel)
            ));
        }
        if let Some(connection) =
            self.context.session.get_online_status().filter(|connection| {
                connection.peer_status != PeerStatus::Connected && self.context.board_state.is_live()
            })
        {
            return match self.context.session.get_turn_status() {
                Some(turn_status) if connection.peer_status == PeerStatus::Lost => self.get_message_prompt(turn_status),
                _ => Some(connection.to_string()),
            };
        }
        if let Some(stop_reason) =
            self.context.session.get_clock_stop_reason().filter(|_| self.context.board_state.is_live())
        {
            return Some(event_text::describe_clock_pause(stop_reason).into());
        }
        if self.context.session.exports.is_busy() {
            return Some("Saving the file; you can play on".into());
        }
        match self.context.get_remote_presenter().map(|side| format_player_name(self.context.record, side)) {
            Some(presenter_name) if self.context.is_detached_from_presenter() => {
                return Some(format!("{presenter_name} leads the review, and you are elsewhere"));
            }
            Some(presenter_name) => {
                return Some(format!("You follow {presenter_name}; step elsewhere to look for yourself"));
            }
            None if self.context.session.is_presenting() => {
                return Some("You lead: the others see your board and pointer".into());
            }
            None => {}
        }
        if let Some(clock) = self.context.board_state.get_attempt().and_then(|_| self.format_running_clock()) {
            return Some(clock);
        }
        if let Some((completed_count, total_count)) = self.context.session.analysis.get_review_progress() {
            return Some(format!("Reviewing the game: {}%", 100 * completed_count / total_count));
        }
        None
    }

    /// Returns the prompt of a player whose opponent is not connected.
    fn get_message_prompt(&self, turn_status: TurnStatus) -> Option<String> {
        let text = match turn_status {
            TurnStatus::Local if self.context.state.phase == GamePhase::Playing => "Play, then send your turn",
            TurnStatus::Local | TurnStatus::Over => return None,
            TurnStatus::Unsent => "Copy your turn, and send it by message",
            TurnStatus::Remote => "Paste your friend's answer when it comes",
        };
        let are_clocks_stopped = self.context.session.get_clock_stop_reason().is_some();
        Some(format!(
            "{text}{}",
            if are_clocks_stopped { ". The clocks stand until you are both connected" } else { "" }
        ))
    }

    fn get_tool_prompt(&self) -> Option<String> {
        let format_key = |action| self.input.controls.keymap.format_key(action);
        let key_move = self
            .context
            .active_query
            .and_then(|active_query| query_summary::describe_key_move(active_query, self.context));
        let text: String = match self.input.hit_test.get_active_tool() {
            _ if self.context.is_showing_line() => format!(
                "{} and {} step through the line; {} leaves it",
                format_key(Action::LineForward),
                format_key(Action::LineBack),
                format_key(Action::Cancel)
            ),
            _ if self.context.board_state.is_searching_dead_stones() => {
                "Looking for dead groups; or mark them yourself".into()
            }
            Tool::Query(_) if self.context.active_query.is_some_and(|active_query| active_query.is_incomplete()) => {
                "Now click the second group".into()
            }
            Tool::Stone(colour) if self.context.board_state.get_scratch_base_move_count().is_some() => {
                format!("A click plays {colour}, whoever's turn it is")
            }
            Tool::Play if self.input.controls.reviewer.is_retrying() => return None,
            _ if self.context.session.analysis.is_finding_hint() => "Looking for a good move".into(),
            _ if self.context.iter_advised_moves().next() == Some(Move::Pass) => "The advice is to pass".into(),
            _ if !self.pointer.anchors().is_empty() => self.get_anchored_prompt(),
            Tool::Dead if self.context.marks.estimated_dead_stones.is_some() => {
                "Faint stones are dead. Click or drag over any group that is wrong; only you see this".into()
            }
            Tool::Dead if !self.context.get_dead_stones().is_empty() => {
                "Faint stones are dead. Click or drag over any group that is wrong, then accept".into()
            }
            Tool::Dead => "Click or drag over each dead group, then accept the score".into(),
            Tool::Play if self.context.marks.hint.is_some() && self.context.get_advice().is_empty() => {
                "The cross shows a good move".into()
            }
            Tool::Play if self.context.marks.hint.is_some() => "The ring shows a good move".into(),
            Tool::Play if key_move.is_some() => {
                format!("{}; {} shows how", key_move.unwrap_or_default(), format_key(Action::LineForward))
            }
            Tool::Play if self.context.active_query.is_some_and(|active_query| active_query.is_pinned) => {
                format!("The answer updates as you play; {} closes it", format_key(Action::Cancel))
            }
            Tool::Play if self.context.state.phase == GamePhase::Free => {
                format!("A click adds a {} stone", self.context.state.to_move.to_string().to_lowercase())
            }
            Tool::Play if self.context.board_state.get_scratch_base_move_count().is_some() => {
                "Play both sides; the game is not changed".into()
            }
            Tool::Play if self.context.is_in_variation() && self.context.is_at_head() => {
                "The game itself stays as it was played".into()
            }
            Tool::Play if self.input.controls.is_welcome_visible => {
                "New here? Just play, or take the short tutorial".into()
            }
            Tool::Play if !self.context.marks.get_private_ghosts().is_empty() => {
                let sharing_hint =
                    if self.context.session.seats.is_spectating() { "" } else { "; “Show my ghosts” shares them" };
                format!("Only you see the ghosts with a lock{sharing_hint}")
            }
            Tool::Play if self.context.session.seats.is_spectating() => {
                "You are watching; a stone of yours starts a private line".into()
            }
            Tool::Play if self.context.find_unnamed_side().is_some() => {
                "Your friend would like to see your name".into()
            }
            Tool::Play if self.context.cursor.get_node() == Record::ROOT || self.context.is_at_recorded_end() => {
                format!("Recorded result: {}", format_recorded_result(self.context.record)?)
            }
            Tool::Play => return None,
            tool => Action::Tool(tool).get_label_and_tooltip().1.into(),
        };
        Some(if self.pointer.has_keyboard_cursor() { adapt_to_keyboard(&text) } else { text })
    }

    /// Returns the text of a running clock, which would otherwise be hidden while a lesson replaces the player cards.
    fn format_running_clock(&self) -> Option<String> {
        let get_running_clock = |colour| {
            Some((
                colour,
                self.context.session.get_clock_display(colour).filter(|clock_display| clock_display.is_running)?,
            ))
        };
        let (colour, clock_display) = Colour::BOTH.into_iter().find_map(get_running_clock)?;
        Some(format!("Your game goes on: {colour} has {clock_display} left"))
    }

    /// Returns the prompt for anchored placement. It names the resulting placement if an obstacle adds a contact.
    fn get_anchored_prompt(&self) -> String {
        let contacts = self
            .context
            .board
            .as_lineless()
            .zip(self.input.hit_test.find_target().get_new_centre())
            .map(|(plane, position)| plane.find_contacts(position));
        let actual_placement =
            contacts.map(|contacts| PlacementMode::from_anchor_counts((contacts.stones.len(), contacts.edges.len())));
        let (stone_count, edge_count) = self.pointer.get_effective_placement().get_anchor_counts();
        match actual_placement.filter(|placement| {
            placement.get_anchor_counts().0 > stone_count || placement.get_anchor_counts().1 > edge_count
        }) {
            Some(placement) => {
                format!(
                    "Something is in the way, so: {}",
                    Action::PlacementMode(placement).get_label_and_tooltip().0.to_lowercase()
                )
            }
            None => {
                format!("Aim and play; {} drops the anchors", self.input.controls.keymap.format_key(Action::Cancel))
            }
        }
    }
}

fn adapt_to_keyboard(text: &str) -> String {
    text.replace("Click or drag over", "Press Enter on").replace("A click", "Enter or a click")
}
