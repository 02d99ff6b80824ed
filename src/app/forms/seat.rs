//! The form that sets one side's player, name and adviser.

use super::player::PlayerFields;
use super::{Form, FormBuilder, FormChoice, FormContext, FormSubmission, NumberField, TextField, TextKind};
use crate::bot::BotLevel;
use crate::rules::{Colour, GameKind};
use crate::session::Adviser;

/// The maximum number of discs that the Othello bot concedes over one game.
const MAX_HANDICAP_DISCS: usize = 40;
/// The title and description of each adviser, in the order of [`Adviser::ALL`].
const ADVISER_TEXTS: [(&str, &str); 5] = [
    ("None", "No advice while you play."),
    ("Valid moves", "Dots show where you may play."),
    ("Greedy", "Crosses show the moves that gain most at once."),
    ("Positional", "Crosses show the moves that mind shape and safety."),
    ("Best", "The strongest bot's choices, with their values."),
];

pub(super) struct SeatForm {
    colour: Colour,
    player: PlayerFields,
    adviser: Adviser,
    handicap_discs: u32,
    name: String,
}

impl SeatForm {
    pub fn new(colour: Colour, context: FormContext) -> Self {
        let session = context.session;
        let player = PlayerFields::new(colour, context);
        let name = session.game().record().names[colour].clone();
        Self {
            colour,
            player,
            adviser: session.seats.get_adviser(colour),
            handicap_discs: session.bots.disc_handicap,
            name,
        }
    }

    fn add_adviser_field(&mut self, builder: &mut dyn FormBuilder) {
        let create_choice = |adviser: Adviser| FormChoice {
            title: ADVISER_TEXTS[adviser.to_number()].0.into(),
            key: char::from_digit(adviser.to_number() as u32, 10),
        };
        builder.add_selector(
            "Adviser",
            &mut self.adviser,
            Adviser::ALL.map(|adviser| (adviser, create_choice(adviser))),
        );
        builder.add_help_text(ADVISER_TEXTS[self.adviser.to_number()].1);
    }
}

impl Form for SeatForm {
    fn get_title(&self) -> String {
        format!("{} player", self.colour)
    }

    fn build_fields(
        &mut self,
        builder: &mut dyn FormBuilder,
        FormContext { session, .. }: FormContext,
    ) -> Option<FormSubmission> {
        if !session.seats.is_local(self.colour) {
            builder.add_note("This side is played at the other computer, which chooses its player.");
            return builder.add_submit_button("Done").then_some(FormSubmission::Done);
        }
        let game = session.game().get_settings().rules.to_game_kind();
        self.player.build_fields(builder, "Player", game);
        if self.player.is_human() && session.get_allowed_assistance().advice {
            self.add_adviser_field(builder);
        } else if game == GameKind::Othello
            && self.player.get_opponent(game).is_some_and(|opponent| opponent.level == BotLevel::Strongest)
        {
            let mut handicap_field =
                [NumberField::new(self.handicap_discs as usize, 0..=MAX_HANDICAP_DISCS, "discs over the game")];
            builder.add_number_fields("Gives away", &mut handicap_field);
            self.handicap_discs = handicap_field[0].value as u32;
        }
        builder.add_text_field(
            TextField { label: "Name", hint: &self.colour.to_string(), kind: TextKind::Name },
            &mut self.name,
        );
        let Self { colour, adviser, handicap_discs, .. } = *self;
        let create_submission = |choice| FormSubmission::SetSeat {
            colour,
            selection: choice,
            name: self.name.trim().into(),
            adviser,
            handicap_discs,
        };
        builder
            .add_submit_button("Done")
            .then(|| self.player.parse_selection(game).map_or_else(FormSubmission::Invalid, create_submission))
    }
}
