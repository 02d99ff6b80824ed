//! Builds the dynamic layer of a scene, which depends on the pointer.

use super::position_layer::create_near_miss_marker;
use super::{PresenterInput, QuerySummary, capitalise_first, format_count};
use crate::app::actions::Confirmation;
use crate::app::board_state::{BoardContext, MoveEffects};
use crate::app::input::{DragKind, DraggedItem, HitTarget, Pointer};
use crate::app::{Overlay, Tool};
use crate::game::{CommandError, GamePhase};
use crate::plane::{Anchor, Point, is_overlapping, is_touching};
use crate::rules::{Colour, Effect, IllegalMove, Stone};
use crate::scene::{Callout, DynamicLayer, Marker, MarkerKind, SceneLink, StonePreview};
use crate::session::SessionError;

pub struct DynamicLayerBuilder<'a> {
    context: BoardContext<'a>,
    pointer: &'a Pointer,
    tool: Tool,
    is_confirming: bool,
}

impl DynamicLayerBuilder<'_> {
    pub fn build_layer(
        input @ PresenterInput { hit_test, confirmation, notifications, .. }: PresenterInput,
    ) -> DynamicLayer {
        let context = hit_test.context;
        let pointer = hit_test.pointer;
        let target = match (confirmation, pointer.get_dragged_item()) {
            (Some(Confirmation::SelfCapture { stone, .. } | Confirmation::Stone(stone)), _) => {
                HitTarget::NewStone(stone)
            }
            (_, Some(DraggedItem { kind: DragKind::Ghost, to, .. })) => HitTarget::NewGhost(to),
            (_, Some(_)) => HitTarget::Nothing,
            _ if confirmation.is_some() || pointer.is_panning() => HitTarget::Nothing,
            _ => hit_test.find_target(),
        };
        let builder = DynamicLayerBuilder {
            context,
            pointer,
            tool: hit_test.get_active_tool(),
            is_confirming: confirmation.is_some(),
        };
        let mut dynamic_layer = DynamicLayer::default();
        let presenter_pointer =
            context.marks.presentation.as_ref().and(context.session.get_participants().presentation.pointer);
        dynamic_layer
            .markers
            .extend(presenter_pointer.map(|position| Marker::new(position, MarkerKind::Presenter, None)));
        for &anchor in pointer.anchors() {
            builder.add_anchor(&mut dynamic_layer, anchor, MarkerKind::Anchor);
        }
        match target {
            HitTarget::Anchor(Some(anchor)) => builder.add_anchor(&mut dynamic_layer, anchor, MarkerKind::Highlighted),
            HitTarget::NewStone(stone) => builder.add_stone_preview(&mut dynamic_layer, stone),
            HitTarget::NewGhost(position) => builder.add_preview(&mut dynamic_layer, position, None),
            HitTarget::Stone(stone) => builder.add_hovered_group(&mut dynamic_layer, stone),
            HitTarget::NewColouredGhost(ghost) => builder.add_coloured_ghost_preview(&mut dynamic_layer, ghost),
            HitTarget::ColouredGhost(ghost) => builder.add_hovered_group(&mut dynamic_layer, ghost),
            HitTarget::Ghost(position) => {
                dynamic_layer.markers.push(Marker::new(position, MarkerKind::Highlighted, None))
            }
            HitTarget::PlacementFailed(cause) if !pointer.anchors().is_empty() => {
                dynamic_layer.callout = pointer.position().map(|position| Callout {
                    position,
                    text: capitalise_first(cause),
                    is_warning: true,
                });
            }
            _ => {}
        }
        if matches!(target, HitTarget::NewStone(_) | HitTarget::PlacementFailed(_))
            && pointer.is_hovering()
            && confirmation.is_none()
            && hit_test.is_hole_too_tight()
        {
            builder.add_tight_hole_callout(&mut dynamic_layer);
        }
        if let Some(DraggedItem { kind: DragKind::ColouredGhost(colour) | DragKind::Stone(colour), to, .. }) =
            pointer.get_dragged_item()
        {
            builder.add_liberties(&mut dynamic_layer, Stone::new(colour, to));
        }
        builder.add_active_query(&mut dynamic_layer);
        let cursor = pointer.position().filter(|_| pointer.has_keyboard_cursor());
        dynamic_layer.markers.extend(
            cursor.map(|position| Marker::new(context.snap_to_surface(position), MarkerKind::KeyboardCursor, None)),
        );
        if !context.is_showing_line() {
            super::review_markers::add_dynamic_markers(input, &mut dynamic_layer);
        }
        dynamic_layer.callout = notifications.get_callout().cloned().or(dynamic_layer.callout);
        dynamic_layer
    }

    /// Says that no stone fits at the pointer, unless the callout reports a capture or a warning.
    fn add_tight_hole_callout(&self, dynamic_layer: &mut DynamicLayer) {
        let has_capture = dynamic_layer.markers.iter().any(|marker| marker.kind == MarkerKind::PendingCapture);
        let has_warning = dynamic_layer.callout.as_ref().is_some_and(|callout| callout.is_warning);
        if !has_capture && !has_warning && self.context.state.phase != GamePhase::Over {
            let text = "A stone does not fit here".into();
            dynamic_layer.callout =
                self.pointer.position().map(|position| Callout { position, text, is_warning: false });
        }
    }

    /// Highlights the queried groups, and shows the query's result unless there already is a callout.
    fn add_active_query(&self, dynamic_layer: &mut DynamicLayer) {
        let Some(active_query) = self.context.active_query else { return };
        for &target_stone in active_query.target_stones.iter().filter(|target_stone| {
            self.context.hypothetical_board.get_stone_at(target_stone.at) == Some(**target_stone)
        }) {
            let group = self.context.cache.get_group(self.context.hypothetical_board, target_stone.at);
            let new_highlights =
                Marker::from_positions(&group.stones, MarkerKind::Highlighted, Some(target_stone.colour))
                    .filter(|marker| !dynamic_layer.markers.contains(marker));
            dynamic_layer.markers.extend(new_highlights.collect::<Vec<_>>());
        }
        let build_callout = || {
            Some(Callout {
                position: active_query.target_stones[0].at,
                text: QuerySummary::format_brief(self.context)?,
                is_warning: false,
            })
        };
        dynamic_layer.callout = dynamic_layer.callout.take().or_else(build_callout);
    }

    fn add_coloured_ghost_preview(&self, dynamic_layer: &mut DynamicLayer, ghost: Stone) {
        self.add_preview(dynamic_layer, ghost.at, Some(ghost.colour));
        dynamic_layer.preview = dynamic_layer.preview.map(|preview| StonePreview { colour: None, ..preview });
        dynamic_layer.markers.insert(0, Marker::new(ghost.at, MarkerKind::NewColouredGhost(ghost.colour), None));
        let blocked_ghosts: Vec<_> = self
            .context
            .marks
            .ghosts
            .iter()
            .copied()
            .filter(|&plain_ghost| is_overlapping(plain_ghost, ghost.at))
            .collect();
        dynamic_layer.markers.extend(Marker::from_positions(&blocked_ghosts, MarkerKind::BlockedGhost, None));
        let text = format!("Spoils {}", format_count(blocked_ghosts.len(), "ghost"));
        dynamic_layer.callout =
            (!blocked_ghosts.is_empty()).then_some(Callout { position: ghost.at, text, is_warning: false });
    }

    /// Marks the ataris and eyes that `effect` would create, and appends its descriptions to `phrases`. Returns whether
    /// the mover's stones end in atari.
    fn add_move_effects(
        &self,
        dynamic_layer: &mut DynamicLayer,
        mover: Colour,
        effect: &Effect,
        phrases: &mut Vec<String>,
    ) -> bool {
        let Some(effects) = MoveEffects::from_effect(effect, self.context.board, self.context.cursor.cache()) else {
            return false;
        };
        dynamic_layer.markers.extend(Marker::from_positions(&effects.self_atari, MarkerKind::Atari, Some(mover)));
        dynamic_layer.markers.extend(Marker::from_positions(
            &effects.ataris.concat(),
            MarkerKind::Atari,
            Some(mover.opponent()),
        ));
        dynamic_layer.markers.extend(Marker::from_positions(&effects.eyes, MarkerKind::Eye, None));
        let self_atari = format!("self-atari: {}", format_count(effects.self_atari.len(), "stone"));
        let conditional_phrases = [
            (effects.escapes, "escapes atari"),
            (effects.ataris.len() == 1, "atari"),
            (effects.ataris.len() > 1, "double atari"),
            (!effects.eyes.is_empty(), "two eyes"),
            (effects.connects, "connects"),
            (effects.cuts, "cuts"),
            (!effects.self_atari.is_empty(), self_atari.as_str()),
            (effects.stays_in_atari, "still in atari"),
        ];
        phrases
            .extend(conditional_phrases.into_iter().filter(|&(applies, _)| applies).map(|(_, text)| text.to_owned()));
        !effects.self_atari.is_empty() || effects.stays_in_atari
    }

    /// Returns whether two stones are anchors and a stone at `position` fails to touch both.
    fn is_anchor_missed(&self, position: Point) -> bool {
        matches!(*self.pointer.anchors(), [Anchor::Centre(first_centre), Anchor::Centre(second_centre)] if !is_touching(position, first_centre) || !is_touching(position, second_centre))
    }

    /// Returns whether `stone` appears to touch a friendly group to which it is not connected.
    fn is_group_missed(&self, stone: Stone) -> bool {
        let board = self.context.board;
        let Some(contacts) = board.as_lineless().map(|plane| plane.find_contacts(stone.at)) else { return false };
        let is_separate = |near_stone: &Stone| {
            let group = board.find_group(near_stone.at);
            !contacts.stones.iter().any(|touched_stone| group.contains(&touched_stone.at))
        };
        contacts.near_misses.iter().filter(|near_stone| near_stone.colour == stone.colour).any(is_separate)
    }

    fn add_liberties(&self, dynamic_layer: &mut DynamicLayer, stone: Stone) {
        // Liberty arcs would cross the vital area.
        if self.context.shows_overlay(Overlay::Liberties)
            && self.context.get_vital_points().is_empty()
            && self.context.hypothetical_board.get_stone_at(stone.at) == Some(stone)
        {
            let group = self.context.cache.get_group(self.context.hypothetical_board, stone.at);
            dynamic_layer.markers.extend(Marker::from_positions(
                &group.stones,
                MarkerKind::Highlighted,
                Some(stone.colour),
            ));
            dynamic_layer.markers.extend(Marker::from_positions(&group.liberty_points, MarkerKind::Liberty, None));
            dynamic_layer.liberty_arcs.clone_from(&group.liberty_arcs);
        }
    }

    fn add_anchor(&self, dynamic_layer: &mut DynamicLayer, anchor: Anchor, kind: MarkerKind) {
        match anchor {
            Anchor::Centre(position) => dynamic_layer.markers.push(Marker::new(
                position,
                kind,
                self.context.board.get_stone_at(position).map(|stone| stone.colour),
            )),
            Anchor::Edge(edge) => dynamic_layer.edges.push(edge),
        }
    }

    fn add_stone_preview(&self, dynamic_layer: &mut DynamicLayer, stone: Stone) {
        let shows_outcome = self.context.shows_overlay(Overlay::MoveEffects) || self.is_confirming;
        match self.context.validate_stone(stone) {
            // Most squares of an Othello board flip nothing, so this error gets no warning.
            Err(SessionError::Game(CommandError::Illegal(IllegalMove::FlipsNothing))) if shows_outcome => {}
            Err(SessionError::Game(CommandError::Illegal(error))) if shows_outcome => {
                dynamic_layer.preview =
                    Some(StonePreview { position: stone.at, colour: Some(stone.colour), is_illegal: true });
                dynamic_layer.callout =
                    Some(Callout { position: stone.at, text: format_short_error(&error), is_warning: true });
            }
            Err(SessionError::Game(CommandError::Illegal(_))) => {
                self.add_preview(dynamic_layer, stone.at, Some(stone.colour))
            }
            Err(_) => {}
            Ok(effect) => {
                self.add_preview(dynamic_layer, stone.at, Some(stone.colour));
                let mut phrases =
                    if shows_outcome { self.add_captures(dynamic_layer, stone.colour, &effect) } else { Vec::new() };
                let mut is_warning =
                    effect.get_removed_stones().iter().any(|lost| shows_outcome && lost.colour == stone.colour);
                // The move effects scan the whole board, so they are computed only once the pointer is at rest.
                if self.context.shows_overlay(Overlay::MoveEffects)
                    && (self.pointer.is_hovering() || self.is_confirming)
                {
                    is_warning |= self.add_move_effects(dynamic_layer, stone.colour, &effect, &mut phrases);
                }
                if self.is_anchor_missed(stone.at) {
                    phrases.insert(0, "cannot touch both stones".into());
                    is_warning = true;
                } else if self.context.shows_overlay(Overlay::NearMisses) && self.is_group_missed(stone) {
                    phrases.push("leaves a gap".into());
                }
                phrases.extend(self.compute_lead_gain(stone.colour, &effect).map(|gain| format!("{gain:+.1}")));
                let text = capitalise_first(phrases.join(", "));
                dynamic_layer.callout = (!text.is_empty()).then_some(Callout { position: stone.at, text, is_warning });
            }
        }
    }

    /// Adds the preview of a stone or ghost at `position`, with its contacts, and with the stones of the same colour
    /// that it nearly touches or that one further stone could join to it.
    fn add_preview(&self, dynamic_layer: &mut DynamicLayer, position: Point, colour: Option<Colour>) {
        dynamic_layer.preview = Some(StonePreview { position, colour, is_illegal: false });
        let Some(plane) = self.context.hypothetical_board.as_lineless() else { return };
        let contacts = plane.find_contacts(position);
        dynamic_layer.edges.extend(&contacts.edges);
        for touched_stone in contacts.stones {
            dynamic_layer.markers.push(Marker::new(position.midpoint(touched_stone.at), MarkerKind::Contact, None));
            if Some(touched_stone.colour) == colour && self.context.shows_overlay(Overlay::Links) {
                dynamic_layer.links.push(SceneLink {
                    colour: touched_stone.colour,
                    from: position,
                    to: touched_stone.at,
                });
            }
        }
        if let Some(colour) = colour.filter(|_| self.context.shows_overlay(Overlay::Links)) {
            let joinable = plane.find_joinable_stones(Stone::new(colour, position));
            dynamic_layer.possible_links.extend(joinable.into_iter().map(|to| SceneLink {
                colour,
                from: position,
                to,
            }));
        }
        let near_misses = contacts
            .near_misses
            .iter()
            .filter(|near_stone| Some(near_stone.colour) == colour && self.context.shows_overlay(Overlay::NearMisses));
        dynamic_layer.markers.extend(near_misses.map(|near_stone| create_near_miss_marker(position, near_stone.at)));
    }

    /// Marks the stones that `effect` would capture or flip, and returns phrases that give the capture counts.
    fn add_captures(&self, dynamic_layer: &mut DynamicLayer, mover: Colour, effect: &Effect) -> Vec<String> {
        let get_marker_kind =
            |lost: &Stone| if lost.colour == mover { MarkerKind::Endangered } else { MarkerKind::PendingCapture };
        dynamic_layer.markers.extend(
            effect
                .get_removed_stones()
                .iter()
                .map(|lost| Marker::new(lost.at, get_marker_kind(lost), Some(lost.colour))),
        );
        dynamic_layer.markers.extend(Marker::from_positions(
            effect.get_flipped_points(),
            MarkerKind::PendingCapture,
            Some(mover.opponent()),
        ));
        let prisoners = effect.count_prisoners();
        let captured_count = prisoners[mover];
        let lost = prisoners[mover.opponent()];
        let phrases =
            [(captured_count, format!("captures {captured_count}")), (lost, format!("loses {lost} of your own"))];
        phrases.into_iter().filter(|&(number, _)| number > 0).map(|(_, text)| text).collect()
    }

    /// Returns the change in the lead of `mover` that `effect` would cause, if the territory overlay is on.
    fn compute_lead_gain(&self, mover: Colour, effect: &Effect) -> Option<f64> {
        if !self.context.shows_overlay(Overlay::Territory) {
            return None;
        }
        let change = match self.context.board.as_lineless() {
            Some(plane) => plane.compute_lead_change(effect, &[]),
            None => {
                let mut after = self.context.board.clone();
                after.apply(effect);
                let before = self.context.cursor.cache().get_score(self.context.board, &[])?;
                let after = after.as_go_queries()?.compute_score(&[]);
                (after.points.black - after.points.white) - (before.points.black - before.points.white)
            }
        };
        // Adding zero converts a negative zero, which would be printed with a minus sign, to a positive zero.
        Some(if mover == Colour::Black { change } else { -change } + 0.0)
    }

    fn add_hovered_group(&self, dynamic_layer: &mut DynamicLayer, stone: Stone) {
        let stone_colour = Some(stone.colour);
        let get_group = || self.context.cursor.cache().get_group(self.context.board, stone.at);
        match self.tool {
            Tool::RemoveStone => {
                dynamic_layer.markers.push(Marker::new(stone.at, MarkerKind::PendingCapture, stone_colour))
            }
            Tool::Remove => dynamic_layer.markers.extend(Marker::from_positions(
                &get_group().stones,
                MarkerKind::PendingCapture,
                stone_colour,
            )),
            Tool::Dead => dynamic_layer.markers.extend(Marker::from_positions(
                &get_group().stones,
                MarkerKind::Highlighted,
                stone_colour,
            )),
            Tool::Mark(_) => {}
            _ if self.pointer.is_ignoring_stone() => {}
            _ => {
                self.add_liberties(dynamic_layer, stone);
                let is_queried = self
                    .context
                    .active_query
                    .is_some_and(|active_query| active_query.is_about_stone(self.context.hypothetical_board, stone));
                let is_on_board = self.context.hypothetical_board.get_stone_at(stone.at) == Some(stone);
                if self.pointer.is_hovering()
                    && self.context.state.phase != GamePhase::Over
                    && is_on_board
                    && !is_queried
                {
                    let text = self.add_capture_status(dynamic_layer, stone);
                    dynamic_layer.callout = text.map(|text| Callout { position: stone.at, text, is_warning: false });
                }
            }
        }
    }

    /// Marks the moves that capture the group of `stone`, and returns callout text for its status.
    fn add_capture_status(&self, dynamic_layer: &mut DynamicLayer, stone: Stone) -> Option<String> {
        let cache = self.context.cache;
        let board = self.context.hypothetical_board;
        let colour = stone.colour.opponent();
        if self.context.shows_overlay(Overlay::Life)
            && cache.get_safe_groups(board).iter().any(|safe_group| safe_group.stones.contains(&stone.at))
        {
            return Some("Safe: it cannot be captured".into());
        }
        if let Some(atari) =
            self.context.shows_overlay(Overlay::Atari).then(|| self.context.find_atari_at(stone.at)).flatten()
        {
            dynamic_layer.markers.push(Marker::new(
                atari.captured_by,
                MarkerKind::Capturing { colour, number: None },
                None,
            ));
            return Some("In atari: one stone captures it".into());
        }
        let group = cache.get_group(board, stone.at);
        let capturing_line = self.context.shows_overlay(Overlay::Races).then(|| group.get_capturing_line(board))??;
        let create_numbered_marker =
            |(&position, number)| Marker::new(position, MarkerKind::Capturing { colour, number: Some(number) }, None);
        dynamic_layer.markers.extend(capturing_line.iter().zip(1..).map(create_numbered_marker));
        Some(format!("{} would capture it", format_count(capturing_line.len(), "unanswered stone")))
    }
}

/// Returns the short form of `error` for hovering. A click shows the full message.
fn format_short_error(error: &IllegalMove) -> String {
    match error {
        IllegalMove::Suicide => "Suicide".into(),
        IllegalMove::Ko | IllegalMove::Superko => "Ko: play elsewhere first".into(),
        IllegalMove::DoubleThree => "Forbidden: two threes".into(),
        IllegalMove::DoubleFour => "Forbidden: two fours".into(),
        IllegalMove::Overline => "Forbidden: six in a row".into(),
        IllegalMove::Opening => "Too near the centre for the second stone".into(),
        other => capitalise_first(other),
    }
}
