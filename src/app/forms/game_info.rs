//! The form for game metadata: names, ranks, date, event and result.

use super::{Form, FormBuilder, FormContext, FormSubmission, TextField, TextKind};
use crate::app::presenter::format_result;
use crate::app::{DialogPage, event_text};
use crate::record::GameInfo;
use crate::rules::{Colour, PerColour};

pub(super) struct GameInfoForm {
    names: PerColour<String>,
    game_info: GameInfo,
}

impl GameInfoForm {
    pub fn new(FormContext { session, .. }: FormContext) -> Self {
        let record = session.game().record();
        Self { names: record.names.clone(), game_info: record.info.clone() }
    }
}

impl Form for GameInfoForm {
    fn get_title(&self) -> String {
        "Game info".into()
    }

    fn build_fields(
        &mut self,
        builder: &mut dyn FormBuilder,
        FormContext { session, file, .. }: FormContext,
    ) -> Option<FormSubmission> {
        let record = session.game().record();
        let settings = &record.settings;
        builder.add_note(&event_text::format_settings(settings));
        let create_name_field = |label, hint| TextField { label, hint, kind: TextKind::Name };
        for (colour, label, rank_label) in
            [(Colour::Black, "Black", "Black's rank"), (Colour::White, "White", "White's rank")]
        {
            let bot =
                record.info.bots[colour].map(|bot| event_text::format_seat(&bot.into(), settings.rules.to_game_kind()));
            if session.seats.is_local(colour) {
                builder.add_text_field(
                    TextField { label, hint: bot.as_deref().unwrap_or("Name"), kind: TextKind::Name },
                    &mut self.names[colour],
                );
            }
            builder.add_text_field(
                TextField { label: rank_label, hint: "such as 5k or 2d", kind: TextKind::Short },
                &mut self.game_info.ranks[colour],
            );
        }
        builder.add_text_field(create_name_field("Date", "Year-month-day"), &mut self.game_info.date);
        builder
            .add_text_field(create_name_field("Event", "A match, a club or a tournament"), &mut self.game_info.event);
        let played_result =
            record.find_result_at(record.get_played_tip()).map(|game_result| game_result.to_sgf_result());
        let hint = played_result.as_deref().unwrap_or("B+3.5, W+R, B+T, or 0 for a draw");
        builder.add_text_field(TextField { label: "Result", hint, kind: TextKind::Name }, &mut self.game_info.result);
        let result = Some(self.game_info.result.trim()).filter(|input| !input.is_empty()).or(played_result.as_deref());
        builder.add_help_text(&result.map_or("The game has no result yet.".into(), format_result));
        let is_done = builder.add_submit_button("Done");
        if file.is_some() && builder.add_button("Encoding…", "If the names or comments from the file are garbled.") {
            return Some(FormSubmission::Open(DialogPage::Encoding));
        }
        if !is_done {
            return None;
        }
        let GameInfo { date, event, ranks, result, .. } = &self.game_info;
        let trim = |text: &String| text.trim().to_string();
        let date = trim(date);
        let event = trim(event);
        let result = trim(result);
        let game_info = GameInfo {
            date,
            event,
            result,
            ranks: PerColour::from_fn(|side| trim(&ranks[side])),
            ..record.info.clone()
        };
        Some(FormSubmission::SetGameInfo { names: PerColour::from_fn(|side| trim(&self.names[side])), game_info })
    }
}
