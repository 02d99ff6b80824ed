//! The requests that forms submit, and their execution.

use std::path::PathBuf;

use super::DialogFlow;
use super::player::SeatSelection;
use crate::app::{Action, App, DialogPage, HostSettings, Preferences};
use crate::formats::Encoding;
use crate::game::LocalEdit;
use crate::record::{GameInfo, GameSettings};
use crate::rules::{Colour, PerColour};
use crate::session::{Adviser, HostAction, Session};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum FormSubmission {
    StartGame {
        settings: GameSettings,
        seats: PerColour<SeatSelection>,
    },
    ProposeGame(GameSettings),
    SetSeat {
        colour: Colour,
        selection: SeatSelection,
        name: String,
        adviser: Adviser,
        handicap_discs: u32,
    },
    SetGameInfo {
        names: PerColour<String>,
        game_info: GameInfo,
    },
    SetPreferences(Box<Preferences>),
    Host {
        name: String,
        address: String,
        host_settings: HostSettings,
    },
    Join {
        name: String,
        target: String,
    },
    Reopen(PathBuf, Encoding),
    /// Replaces this form with another page.
    Open(DialogPage),
    HostAction(HostAction),
    InviteCopied,
    CopyTurn,
    Leave,
    /// Validation failed with the given error message.
    Invalid(String),
    Done,
}

impl FormSubmission {
    pub fn execute(self, app: &mut App) -> Result<DialogFlow, String> {
        use FormSubmission::*;
        let flow = DialogFlow::close_if(matches!(
            self,
            StartGame { .. }
                | ProposeGame(_)
                | CopyTurn
                | SetSeat { .. }
                | SetGameInfo { .. }
                | Reopen(..)
                | Open(_)
                | Leave
                | Done
        ));
        let set_user_name =
            |app: &mut App, name| app.set_preferences(Preferences { name, ..app.get_preferences().clone() });
        match self {
            StartGame { settings, seats } => {
                app.start_game(settings);
                for side in Colour::BOTH {
                    assign_seat(app, side, &seats[side]);
                }
            }
            ProposeGame(settings) => app.request_new_game(settings),
            SetSeat { colour, selection, name, adviser, handicap_discs } => {
                app.set_name(colour, &name);
                // Store the name in the preferences so that a guest is prompted only once.
                if app.session().seats.get_own_colour() == Some(colour) && app.get_preferences().name.is_empty() {
                    set_user_name(app, name);
                }
                app.update_session(|session| {
                    session.bots.disc_handicap = handicap_discs;
                    session.set_adviser(colour, adviser);
                });
                assign_seat(app, colour, &selection);
            }
            SetGameInfo { names, game_info } => {
                for side in Colour::BOTH {
                    if app.session().seats.is_local(side) {
                        app.set_name(side, &names[side]);
                    }
                }
                app.update_session(|session| session.apply_local_edit(LocalEdit::GameInfo(game_info)))
                    .map_err(|error| error.to_string())?;
            }
            SetPreferences(preferences) => app.set_preferences(*preferences),
            Host { name, address, host_settings } => {
                set_user_name(app, name);
                app.host_game(&address, host_settings)?;
            }
            Join { name, target } => {
                set_user_name(app, name);
                app.join_game(&target)?;
                // A message may have delivered the game, and there is then no connection to wait for.
                return Ok(DialogFlow::close_if(app.session().seats.get_own_colour().is_some()));
            }
            Reopen(file, encoding) => app.open_with_encoding(&file, Some(encoding)),
            Open(page) => app.dispatch_action(Action::Open(page)),
            HostAction(action) => {
                app.update_session(|session| session.apply_host_action(action)).map_err(|error| error.to_string())?
            }
            InviteCopied => app.update_session(Session::mark_turn_sent),
            CopyTurn => app.dispatch_action(Action::CopyTurn),
            Leave => app.leave_online_game(),
            Invalid(cause) => return Err(cause),
            Done => {}
        }
        Ok(flow)
    }
}

fn assign_seat(app: &mut App, colour: Colour, selection: &SeatSelection) {
    if let Some(is_on) = selection.is_adaptive {
        let mut preferences = app.get_preferences().clone();
        preferences.adaptive_strength.is_enabled = is_on;
        app.set_preferences(preferences);
    }
    app.update_session(|session| session.set_seat(colour, selection.seat.clone()));
}
