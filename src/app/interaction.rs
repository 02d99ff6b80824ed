//! Handles gestures and keys from a frontend, and updates the scene as the pointer moves.

use super::actions::{Confirmation, PendingPrompt};
use super::input::{DragKind, Pointer};
use super::{App, Chord, Gesture, PointerButton, PromptAnswer, Tool, board_state};
use crate::rules::Stone;

impl App {
    pub fn handle_gesture(&mut self, gesture: Gesture) {
        match (gesture, self.confirmation) {
            (Gesture::Press(PointerButton::Left, position), Some(Confirmation::Stone(stone)))
                if stone.at.is_within(0.5, position) =>
            {
                return self.answer_prompt(PromptAnswer::Yes);
            }
            (Gesture::Press(PointerButton::Left, _), Some(Confirmation::Stone(_))) => self.confirmation = None,
            // Any other click during a local prompt answers no, and has no further effect.
            (Gesture::Press(PointerButton::Left | PointerButton::Right, _), Some(_)) => {
                return self.answer_prompt(PromptAnswer::No);
            }
            _ => {}
        }
        // An uncoloured ghost affects the position only when its drag starts, so its destination is ignored.
        let get_drag_state = |pointer: &Pointer| {
            pointer
                .get_dragged_item()
                .map(|dragged_item| (dragged_item.kind != DragKind::Ghost).then_some(dragged_item.to))
        };
        let previous_camera = *self.get_camera();
        let position = self.pointer.position();
        let previous_drag_state = get_drag_state(&self.pointer);
        let intent = self
            .pointer
            .handle_gesture(gesture, self.board_state.create_context(&self.session, self.preferences.get()));
        let new_position = self.pointer.position().filter(|&destination| Some(destination) != position);
        if self
            .notifications
            .get_callout()
            .zip(new_position)
            .is_some_and(|(callout, destination)| !callout.position.is_within(1.5, destination))
        {
            self.notifications.clear_callout();
        }
        self.version += u64::from(previous_camera != *self.get_camera());
        let is_release = matches!(gesture, Gesture::Release(..));
        if intent.is_some() || is_release || previous_drag_state != get_drag_state(&self.pointer) {
            self.apply_change(|app| app.handle_intent(intent));
        } else {
            self.refresh_pointer_layer();
        }
    }

    /// Records whether any key is pressed. A bot's reply is delayed until the key or button that played is released.
    pub fn set_key_pressed(&mut self, is_pressed: bool) {
        self.pointer.set_key_held(is_pressed);
        self.session.bots.set_input_pressed(self.pointer.is_held());
    }

    /// Handles `chord` and returns whether it was bound to an action or a prompt.
    pub fn handle_key(&mut self, chord: Chord) -> bool {
        let prompt = PendingPrompt::find_prompt(self.confirmation, &self.session);
        if let Some((stone, direction, distance)) = prompt.as_ref().and_then(|open| open.get_nudge(chord)) {
            let position =
                self.pointer.create_hit_test(self.get_context()).compute_nudge(stone.at, direction, distance);
            self.apply_change(|app| app.confirmation = Some(Confirmation::Stone(Stone::new(stone.colour, position))));
            return true;
        }
        match (prompt.and_then(|prompt| prompt.parse_answer(chord)), self.find_action(chord)) {
            (Some(answer), _) => self.answer_prompt(answer),
            (None, Some(action)) => self.dispatch_action(action),
            (None, None) => return false,
        }
        true
    }

    /// Displays the variation of the analysis candidate in `row`, or hides it for `None`.
    pub fn hover_candidate(&mut self, row: Option<usize>) {
        if std::mem::replace(&mut self.reviewer.hovered_candidate, row) != row {
            self.refresh_pointer_layer();
        }
    }

    /// Updates the tactical query for the hovered stone, and returns whether a query started or ended.
    pub(super) fn update_hover_query(&mut self) -> bool {
        let context = self.board_state.create_context(&self.session, self.preferences.get());
        self.pointer.update_hover(context, self.now);
        let is_query_enabled = context.shows_verdict_on_hover()
            && self.confirmation.is_none()
            && !matches!(self.pointer.tool(), Tool::Query(_) | Tool::Mark(_));
        let hovered_stone = self.pointer.get_hovered_stone(context).filter(|_| is_query_enabled);
        self.board_state.update_hover_query(self.pointer.position(), hovered_stone)
    }

    pub(super) fn refresh_pointer_layer(&mut self) {
        board_state::publish_presentation(&self.board_state, &mut self.session, self.pointer.position());
        let had_vital_area = !self.get_context().get_vital_points().is_empty();
        if self.update_hover_query() {
            if had_vital_area {
                return self.refresh();
            }
            // A new query has no result yet, so the static layer is unchanged.
            self.update_hypothetical_position();
            self.version += 1;
        }
        if let Some(presenter) = self.presenter.with_pointer(self.build_model()) {
            self.presenter = presenter;
            self.version += 1;
        }
    }
}
