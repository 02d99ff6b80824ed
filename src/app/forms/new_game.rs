//! The new game form: game kind, players, rules, size, handicap, komi, clock and rule enforcement.

use std::time::Duration;

use super::player::PlayerFields;
use super::{Form, FormBuilder, FormContext, FormSubmission, NumberField, TextField, TextKind};
use crate::app::presenter::capitalise_first;
use crate::net::PeerStatus;
use crate::record::{GameSettings, Overtime, Record, TimeControl};
use crate::rules::{Colour, GoRules, PerColour, Rules, Surface, get_max_fixed_handicap};

const MAX_FREE_HANDICAP: usize = 40;
/// The maximum value of a time field, in that field's unit (minutes or seconds).
const MAX_TIME_VALUE: usize = 6000;

pub(super) struct NewGameForm {
    /// The edited settings. `settings.komi` is ignored; the `komi` field holds the unparsed input.
    settings: GameSettings,
    komi: String,
    players: PerColour<PlayerFields>,
}

impl NewGameForm {
    pub fn new(context @ FormContext { preferences, .. }: FormContext) -> Self {
        let players = PerColour::from_fn(|side| PlayerFields::new(side, context));
        let last_settings = preferences.settings.clone();
        let komi = if last_settings.komi == last_settings.rules.get_default_komi() {
            compute_default_komi(&last_settings)
        } else {
            last_settings.komi
        };
        Self { komi: komi.to_string(), settings: last_settings, players }
    }

    fn update_settings(&mut self, edit: impl FnOnce(GameSettings) -> GameSettings) {
        self.settings = edit(self.settings.clone());
        self.komi = compute_default_komi(&self.settings).to_string();
    }

    fn add_rules_field(&mut self, builder: &mut dyn FormBuilder) {
        let mut rules = self.settings.rules;
        let Some(summary) = rules.get_summary() else { return };
        let format_title = |rules: Rules| match rules {
            Rules::Go(GoRules::Aga) => "AGA".into(),
            Rules::Go(GoRules::NewZealand) => "New Zealand".into(),
            _ => capitalise_first(rules.get_name().unwrap_or_default()),
        };
        let rule_sets = rules.get_description().rule_sets.iter().map(|&rules| (rules, format_title(rules)));
        if builder.add_selector("Rules", &mut rules, rule_sets) {
            self.update_settings(|settings| settings.with_rules(rules));
        }
        builder.add_help_text(summary);
    }

    fn add_size_field(&mut self, builder: &mut dyn FormBuilder) {
        let game = self.settings.rules.get_description();
        let presets: &[usize] = match game.surface {
            Surface::Plane => &[7, 9, 13, 19],
            Surface::Lines if game.is_go => &[9, 13, 19],
            Surface::Lines => &[13, 15, 19],
            Surface::Felt => return,
        };
        let step = if game.odd_sizes_only { 2 } else { 1 };
        let mut size = [NumberField { presets, step, ..NumberField::new(self.settings.size, game.sizes.clone(), "") }];
        builder.add_number_fields("Size", &mut size);
        let is_default_komi = self.komi == compute_default_komi(&self.settings).to_string();
        if size[0].value != self.settings.size {
            self.settings.size = size[0].value;
            if is_default_komi {
                self.update_settings(|settings| settings);
            }
        }
    }

    fn add_handicap_fields(&mut self, builder: &mut dyn FormBuilder) {
        let GameSettings { size, handicap, free_handicap, .. } = self.settings;
        let max_handicap =
            if free_handicap { (size * size - 1).min(MAX_FREE_HANDICAP) } else { get_max_fixed_handicap(size) };
        let mut stones = [NumberField::new(handicap, 0..=max_handicap, "stones for Black")];
        builder.add_number_fields("Handicap", &mut stones);
        // A handicap of 1 is equivalent to 0, so the field skips that value.
        let stones = match stones[0].value {
            1 if handicap == 0 && max_handicap >= 2 => 2,
            1 => 0,
            stones => stones,
        };
        if stones != handicap {
            self.update_settings(|settings| settings.with_handicap(stones));
        }
        if stones > 0 || max_handicap < 2 {
            builder.add_toggle("Placed freely", "Black chooses where they go", &mut self.settings.free_handicap);
        }
    }

    fn add_clock_fields(&mut self, builder: &mut dyn FormBuilder) {
        let clock = &mut self.settings.clock;
        let mut kind = clock.map(TimeControl::get_default_of_kind);
        let kinds = [
            (None, "None"),
            (Some(TimeControl::DEFAULT_FISCHER), "Fischer"),
            (Some(TimeControl::DEFAULT_BYOYOMI), "Byo-yomi"),
        ];
        if builder.add_selector("Clock", &mut kind, kinds) {
            *clock = kind;
        }
        let Some(TimeControl { main, overtime }) = clock else { return };
        let create_seconds_field = |time: Duration, min_seconds, unit| {
            NumberField::new(time.as_secs() as usize, min_seconds..=MAX_TIME_VALUE, unit)
        };
        let mut numbers = vec![NumberField::new(main.as_secs() as usize / 60, 0..=MAX_TIME_VALUE, "minutes")];
        match *overtime {
            Overtime::Fischer { increment } => {
                numbers.push(create_seconds_field(increment, 0, "seconds added each move"))
            }
            Overtime::Byoyomi { period, periods } => numbers.extend([
                NumberField::new(periods as usize, 1..=TimeControl::MAX_PERIOD_COUNT as usize, "periods"),
                create_seconds_field(period, 1, "seconds each"),
            ]),
        }
        let previous_numbers = numbers.clone();
        builder.add_number_fields("Time", &mut numbers);
        if numbers != previous_numbers {
            let time = |index: usize| Duration::from_secs(numbers[index].value as u64);
            *main = 60 * time(0);
            *overtime = match overtime {
                Overtime::Fischer { .. } => Overtime::Fischer { increment: time(1) },
                Overtime::Byoyomi { .. } => Overtime::Byoyomi { periods: numbers[1].value as u32, period: time(2) },
            };
        }
    }

    fn validate(&self) -> Result<FormSubmission, String> {
        let komi = self.komi.trim().replace(',', ".").parse().map_err(|_| "komi is a number, such as 6.5")?;
        let settings = GameSettings { komi, ..self.settings.clone() };
        Record::new(settings.clone()).map_err(|error| error.to_string())?;
        let game = settings.rules.to_game_kind();
        let seats = PerColour {
            black: self.players.black.parse_selection(game)?,
            white: self.players.white.parse_selection(game)?,
        };
        Ok(FormSubmission::StartGame { settings, seats })
    }
}

/// Returns the default komi for `settings`, which is the fair komi where that depends on the board size.
fn compute_default_komi(settings: &GameSettings) -> f64 {
    settings.clone().with_fair_komi().komi
}

impl Form for NewGameForm {
    fn get_title(&self) -> String {
        "New game".into()
    }

    fn build_fields(
        &mut self,
        builder: &mut dyn FormBuilder,
        FormContext { session, .. }: FormContext,
    ) -> Option<FormSubmission> {
        let game = builder.add_game_selector(self.settings.rules.to_game_kind());
        if game != self.settings.rules.to_game_kind() {
            self.update_settings(|settings| settings.with_rules(game.get_default_rules()));
        }
        for side in Colour::BOTH {
            self.players[side].build_fields(builder, &side.to_string(), game);
        }
        self.add_rules_field(builder);
        self.add_size_field(builder);
        if game.get_description().is_go {
            self.add_handicap_fields(builder);
            let fair_komi_hint =
                format!("points for White; {} is fair on this board", compute_default_komi(&self.settings));
            let is_measured = self.settings.rules == Rules::Lineless && self.settings.handicap < 2;
            let hint = if is_measured { &fair_komi_hint } else { "points for White, who moves second" };
            builder.add_text_field(TextField { label: "Komi", hint, kind: TextKind::Short }, &mut self.komi);
        }
        self.add_clock_fields(builder);
        builder.add_selector(
            "Board",
            &mut self.settings.free_board,
            [(false, "Play by the rules"), (true, "Set up freely")],
        );
        let has_connected = session.get_online_status().is_some_and(|online| online.peer_status != PeerStatus::Waiting);
        let proposer = session.seats.get_own_colour().filter(|_| has_connected);
        let is_proposed = proposer.is_some_and(|local_colour| {
            builder.add_button(
                "Propose it to your friend",
                &format!("You stay {local_colour}, and they are asked to agree."),
            )
        });
        let is_online = session.seats.get_own_colour().is_some();
        let is_submitted = builder.add_submit_button(if is_online {
            "Put the online game aside, and start"
        } else {
            "Start the game"
        });
        match self.validate() {
            Ok(FormSubmission::StartGame { settings, .. }) if is_proposed => {
                return Some(FormSubmission::ProposeGame(settings));
            }
            Ok(submission) => return is_submitted.then_some(submission),
            Err(cause) => builder.add_error(&cause),
        }
        None
    }
}
