//! The text panel next to the board.

use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::column::{ClickTarget, TextColumn};
use super::keys::{MENU_KEY, format_key};
use super::text::{truncate_to_width, wrap_text};
use super::theme::TerminalTheme;
use super::{board, history};
use crate::app::{
    Action, App, AppStatus, ConfirmationPrompt, DialogPage, PlacementMode, PromptAnswer, ScoreColumn, Tool,
};
use crate::game::GamePhase;
use crate::rules::notation::format_move_short;
use crate::rules::{Colour, Move, Surface};

/// The maximum number of recent chat messages that are displayed.
const MAX_CHAT_LINES: usize = 8;
const DEFAULT_STYLE: Style = Style::new();
const BOLD_STYLE: Style = Style::new().bold();

pub struct SidePanel<'a> {
    pub app: &'a App,
    pub status: &'a AppStatus,
    pub theme: TerminalTheme,
    pub width: u16,
}

impl SidePanel<'_> {
    /// Builds the panel: players and messages at the top, buttons at the bottom, and optional sections between them.
    pub fn build_column(&self, height: usize) -> TextColumn {
        let mut column = self.build_players();
        let messages = self.build_messages();
        let mut footer = self.build_buttons();
        let cursor_info = self.build_cursor_info();
        if column.count_rows() + messages.count_rows() + footer.count_rows() > height {
            column.rows.truncate(1);
        }
        column.append(
            messages.truncate_rows(height.saturating_sub(column.count_rows() + footer.count_rows()).max(height / 2)),
        );
        if column.count_rows() + footer.count_rows() + cursor_info.count_rows() <= height {
            footer.append(cursor_info);
        }
        let available_height = height.saturating_sub(footer.count_rows());
        self.add_optional_sections(&mut column, available_height);
        column.rows.resize_with(available_height.max(column.count_rows()), Vec::new);
        column.append(footer);
        column
    }

    fn build_players(&self) -> TextColumn {
        let status = self.status;
        let mut column = TextColumn::new(self.width);
        if let Some(lesson) = &status.lesson {
            column.start_row().add_text(&lesson.progress, self.theme.get_muted_style());
            column.add_paragraph(&lesson.title, self.theme.get_accent_style());
        } else {
            column.start_row().add_text(&status.title, self.theme.get_accent_style());
            column.add_text(
                &status.file_name.as_ref().map(|file| format!("  {file}")).unwrap_or_default(),
                self.theme.get_muted_style(),
            );
            column.start_row();
            for colour in Colour::BOTH {
                self.add_player(&mut column, colour);
            }
        }
        column.add_blank_row();
        column
    }

    fn add_player(&self, column: &mut TextColumn, colour: Colour) {
        let side = &self.status.sides[colour];
        let theme = self.theme;
        let seat = ClickTarget::Action(Action::Open(DialogPage::Seat(colour)));
        let stone = theme.create_stone_span(colour);
        let is_to_move = self.status.to_move == Some(colour);
        let points = side.points.map(|points| format!("{} points", (points * 10.0).round() / 10.0));
        let clock_or_score =
            side.clock.clone().filter(|_| self.status.to_move.is_some()).or(points).unwrap_or_default();
        let name = truncate_to_width(&side.name, column.width.saturating_sub(7 + clock_or_score.width()));
        column
            .start_row()
            .add_text(if is_to_move { "▶ " } else { "  " }, theme.get_accent_style())
            .add_text(&stone.content, stone.style);
        column
            .add_text(" ", DEFAULT_STYLE)
            .add_text(&name, if is_to_move { BOLD_STYLE } else { DEFAULT_STYLE })
            .pad_row(clock_or_score.width(), DEFAULT_STYLE);
        column
            .add_text(&clock_or_score, if side.is_low_on_time { theme.get_warning_style() } else { BOLD_STYLE })
            .set_click_target(seat);
        let details =
            [Some(&*side.seat), side.piece_count_text.as_deref(), side.adviser.as_deref()].into_iter().flatten();
        let indent = |column: &mut TextColumn| _ = column.start_row().add_text("     ", DEFAULT_STYLE);
        indent(column);
        for (index, detail) in details.chain(side.has_accepted.then_some("accepts ✓")).enumerate() {
            if index > 0 && column.get_remaining_width() < detail.width() + 2 {
                indent(column);
            } else if index > 0 {
                column.add_text(",", theme.get_muted_style());
            }
            column.add_text(" ", DEFAULT_STYLE).add_text(detail, theme.get_muted_style()).set_click_target(seat);
        }
    }

    fn build_messages(&self) -> TextColumn {
        let status = self.status;
        let theme = self.theme;
        let mut column = TextColumn::new(self.width);
        if let Some(lesson) = &status.lesson {
            if let Some(setback) = &lesson.failure_text {
                column.add_paragraph(setback, theme.get_warning_style());
            }
            column
                .add_paragraph(&lesson.text, if lesson.is_solved { theme.get_success_style() } else { DEFAULT_STYLE });
        } else {
            let count = status.score.as_ref().filter(|_| status.result_text.is_none());
            let headline = count.map_or(status.headline.clone(), |count| format!("{}  {count}", status.headline));
            let is_highlighted = status.is_private || status.result_text.is_some() || !status.review.is_at_head;
            column.add_paragraph(&headline, if is_highlighted { theme.get_accent_style() } else { BOLD_STYLE });
        }
        if let Some(question) = &status.question {
            column.add_blank_row();
            column.append(build_question(question, self.width, theme));
        }
        if let Some(summary) = status.review.assessment.as_ref().filter(|_| status.result_text.is_some()) {
            column.add_paragraph(summary, theme.get_warning_style().not_bold());
        }
        if let Some(callout) = self.app.get_scene().dynamic_layer.callout {
            column.add_paragraph(
                &callout.text,
                if callout.is_warning { theme.get_warning_style() } else { theme.get_accent_style().not_bold() },
            );
        }
        if let Some(reading) = &status.query_summary {
            column.add_paragraph(&reading.detail, theme.get_muted_style());
        } else if let Some(line) = &status.line {
            column.add_paragraph(line, theme.get_muted_style());
        }
        for notice in status.notices.iter().rev().filter(|notice| !notice.is_chat) {
            column.add_paragraph(
                &notice.text,
                if notice.is_warning { theme.get_warning_style() } else { theme.get_accent_style().not_bold() },
            );
        }
        if let Some(result_text) = &status.result_text {
            column.add_paragraph(&result_text.detail, DEFAULT_STYLE);
        }
        if let Some(strength_text) = &status.adaptive_strength {
            column.add_paragraph(strength_text, theme.get_muted_style());
        }
        if let Some(prompt) = &status.prompt {
            column.add_paragraph(prompt, DEFAULT_STYLE);
        }
        column
    }

    fn add_optional_sections(&self, column: &mut TextColumn, height: usize) {
        let review = &self.status.review;
        let available_height = |column: &TextColumn| height.saturating_sub(column.count_rows() + 1);
        let mut chat = self.build_chat();
        chat.rows.drain(..chat.count_rows().saturating_sub(available_height(column)));
        let mut notes = TextColumn::new(self.width);
        // The summary of a finished game is among the messages.
        for remark in
            review.assessment.iter().filter(|_| self.status.result_text.is_none()).chain(&review.import_warning)
        {
            notes.add_paragraph(remark, self.theme.get_warning_style().not_bold());
        }
        if self.status.lesson.is_none() {
            notes.add_paragraph(
                &review.comment[..review.comment.floor_char_boundary(4 * notes.width * height)],
                DEFAULT_STYLE.italic(),
            );
        }
        let mut add_section = |section: &dyn Fn(usize) -> TextColumn| {
            let section = section(available_height(column));
            if (1..=available_height(column)).contains(&section.count_rows()) {
                column.start_row().append(section);
            }
        };
        add_section(&|available_height| self.build_analysis().truncate_rows(available_height));
        add_section(&|_| self.build_score_table());
        add_section(&|_| chat.clone());
        add_section(&|available_height| notes.clone().truncate_rows(available_height));
        add_section(&|available_height| {
            history::build_mistake_list(self.app, review, self.width, self.theme).truncate_rows(available_height)
        });
        add_section(&|available_height| {
            history::build_variation_tree(self.app, review, self.width, available_height, self.theme)
        });
        if !review.is_at_head || self.status.result_text.is_some() {
            add_section(&|available_height| {
                history::build_score_graph(self.app, review, self.width, available_height, self.theme)
            });
        }
    }

    fn build_analysis(&self) -> TextColumn {
        let theme = self.theme;
        let mut column = TextColumn::new(self.width);
        let Some(analysis) = &self.status.analysis else { return column };
        column
            .start_row()
            .add_text(format!("{}  {}  ", analysis.lead, analysis.win_probability).trim_start(), BOLD_STYLE);
        column.add_text(&analysis.depth, theme.get_muted_style());
        for candidate in &analysis.moves {
            column
                .start_row()
                .add_text(&candidate.letter, theme.get_accent_style())
                .add_text(&format!(" {:12}", candidate.move_name), DEFAULT_STYLE);
            column.add_text(&candidate.value, theme.get_muted_style());
        }
        column
    }

    /// Builds a row for each score component, with Black's and White's points.
    fn build_score_table(&self) -> TextColumn {
        let theme = self.theme;
        let mut column = TextColumn::new(self.width);
        let Some(parts) = &self.status.score_columns else { return column };
        column.start_row().add_text(&format!("{:10}{:>8}{:>8}", "", "Black", "White"), theme.get_muted_style());
        for (index, ScoreColumn { name, points }) in parts.iter().enumerate() {
            let score_text = format!("{:>8}{:>8}", points.black, points.white);
            column.start_row().add_text(&format!("{name:10}"), theme.get_muted_style());
            column.add_text(&score_text, if index + 1 == parts.len() { BOLD_STYLE } else { DEFAULT_STYLE });
        }
        column
    }

    fn build_chat(&self) -> TextColumn {
        let chat = self.app.list_chat_entries();
        let mut column = TextColumn::new(self.width);
        if let Some(spectators) = &self.status.spectators {
            column.add_paragraph(spectators, self.theme.get_muted_style());
        }
        for entry in &chat[chat.len().saturating_sub(MAX_CHAT_LINES)..] {
            match entry.side {
                Some(side) => column.add_definition(self.theme.create_stone_span(side), 4, entry.text),
                None => column.add_paragraph(&format!("{}: {}", entry.name, entry.text), self.theme.get_muted_style()),
            }
        }
        column
    }

    /// Builds the rows that show the cursor's position on the board and in the move history.
    fn build_cursor_info(&self) -> TextColumn {
        let app = self.app;
        let scene = self.app.get_scene();
        let mut column = TextColumn::new(self.width);
        let static_layer = &scene.static_layer;
        let target = scene.dynamic_layer.preview.map(|preview| preview.position).or(board::find_cursor(&scene));
        // On the plane, a cursor step is finer than a point's name, so coordinates are displayed.
        let name = |position| match static_layer.surface {
            Surface::Plane => format!("{position:.2}"),
            surface => format_move_short(surface, static_layer.size, Move::Place(position)),
        };
        let mut details: Vec<_> = target.map(name).into_iter().collect();
        let tools = app.list_tools().into_iter().filter(|&tool| tool != Tool::Play).map(Action::Tool);
        let options =
            PlacementMode::ALL.into_iter().filter(|&option| option != PlacementMode::Alone).map(Action::PlacementMode);
        let selected =
            tools.chain(options).map(|action| app.get_action_state(action)).filter(|control| control.selected);
        details.extend(selected.map(|control| control.label.to_lowercase()));
        details.extend(
            (static_layer.surface == Surface::Plane && !app.get_preferences().is_snap_enabled)
                .then(|| "no magnet".into()),
        );
        details.extend((app.get_camera().zoom() > 1.0).then(|| format!("zoom {:.1}", app.get_camera().zoom())));
        column.start_row().start_row().add_text(&format!("At {}", details.join(", ")), self.theme.get_muted_style());
        if self.status.lesson.is_none() {
            column.append(history::build_slider(&self.status.review, self.width, self.theme));
        } else {
            column.start_row();
        }
        column
    }

    fn build_buttons(&self) -> TextColumn {
        let mut column = TextColumn::new(self.width);
        let mut actions = match &self.status.query_summary {
            Some(reading) => reading.actions.clone(),
            None if self.status.line.is_some() => vec![Action::LineBack, Action::LineForward],
            None => Vec::new(),
        };
        actions.extend(&self.status.next_actions);
        if self.status.phase == GamePhase::Free && self.status.review.is_at_head {
            let tools =
                self.app.list_tools().into_iter().filter(|tool| matches!(tool, Tool::Stone(_) | Tool::RemoveStone));
            actions.splice(..0, tools.map(Action::Tool));
        }
        if self.app.is_connected() {
            actions.push(Action::Open(DialogPage::Chat));
        } else if self.status.has_invite {
            actions.push(Action::Open(DialogPage::Online));
        }
        column.start_row().pad_row(0, DEFAULT_STYLE);
        for action in actions {
            let control = self.app.get_action_state(action);
            let label = match action {
                Action::Open(DialogPage::Online) => "The invite",
                _ => control.label.trim_end_matches('…'),
            };
            let styles = if control.enabled {
                [self.theme.get_accent_style(), DEFAULT_STYLE]
            } else {
                [self.theme.get_muted_style(); 2]
            };
            // An action without a shortcut shows the menu key, because it is listed at the top of the menu.
            let key = control.key.map_or(MENU_KEY.into(), format_key);
            column.add_button(
                Span::styled(key, styles[0]),
                Span::styled(label, styles[1]),
                ClickTarget::Action(action),
            );
        }
        column
    }
}

fn build_question(question: &ConfirmationPrompt, width: u16, theme: TerminalTheme) -> TextColumn {
    let mut column = TextColumn::new(width);
    let style = theme.get_selected_style();
    for line in wrap_text(&question.text, column.width - 2) {
        column.start_row().add_text(" ", style).add_text(&line, style).pad_row(0, style);
    }
    column.start_row().add_text(" ", style);
    for (key, label, answer) in
        [("y", question.yes_label, PromptAnswer::Yes), ("n", question.no_label, PromptAnswer::No)]
    {
        if column.get_remaining_width() < label.width() + 2 {
            column.pad_row(0, style).start_row().add_text(" ", style);
        }
        column.add_button(
            Span::styled(key, style.underlined()),
            Span::styled(label, style),
            ClickTarget::Answer(answer),
        );
    }
    column.pad_row(0, style);
    column
}
