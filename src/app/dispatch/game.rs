//! Actions that control the game's progress and its seats.

use crate::app::actions::Confirmation;
use crate::app::board_state::{BoardContext, BoardState};
use crate::app::presenter::StatusMessage;
use crate::app::{Action, ActionResult, App, DialogPage, Preferences};
use crate::game::{Annotation, CommandError, Game, GameCommand, GamePhase, Proposal};
use crate::record::GameSettings;
use crate::rules::Colour;
use crate::session::{Adviser, Seat, Session};

impl App {
    /// Starts a game with `settings`. An online game is put aside.
    pub fn start_game(&mut self, settings: GameSettings) {
        self.try_change(|app| app.switch_to_new_game(settings));
    }

    /// Asks the other player of an online game for a game with `settings`. Offline, it starts at once.
    pub fn request_new_game(&mut self, settings: GameSettings) {
        self.try_change(|app| app.propose_game(settings));
    }

    fn switch_to_new_game(&mut self, settings: GameSettings) -> ActionResult {
        if self.session.get_online_status().is_none() {
            return self.propose_game(settings);
        }
        let game = Game::new(settings.clone()).map_err(CommandError::from)?;
        self.preferences.get_mut().settings = settings;
        Ok(self.session.switch_game(game)?)
    }

    fn propose_game(&mut self, settings: GameSettings) -> ActionResult {
        if settings.validate().is_ok() {
            self.preferences.get_mut().settings = settings.clone();
        }
        self.board_state.return_to_live_game(&self.session);
        self.board_state.submit_command(&mut self.session, GameCommand::Propose(Proposal::NewGame(settings)))
    }

    /// Starts a game against the preferred opponent. If there is a game to continue, seats or unseats the bot instead.
    pub(super) fn play_computer(&mut self) -> ActionResult {
        match self.get_action_states().find_computer_game_settings() {
            Some(settings) => {
                self.switch_to_new_game(settings)?;
                self.apply_events();
                seat_humans(&mut self.session);
                self.seat_opponent();
            }
            None if self.session.seats.has_computer() => seat_humans(&mut self.session),
            None => self.seat_opponent(),
        }
        Ok(())
    }

    /// Seats the preferred opponent. The player keeps the side that is to move.
    fn seat_opponent(&mut self) {
        let colour = self.session.game().get_state().to_move.opponent();
        let game = self.session.game().get_settings().rules.to_game_kind();
        let opponent = self.get_preferences().get_opponent(game);
        let key = self.get_keymap().format_key(Action::Open(DialogPage::Seat(colour)));
        self.notifications.show_notice(StatusMessage::BotSeated { title: opponent.format_title(game), colour, key });
        self.session.set_seat(colour, opponent.to_seat());
        self.preferences.record_opponent(&self.session);
        self.preferences.dismiss_welcome();
    }

    pub fn set_name(&mut self, colour: Colour, name: &str) {
        if self.session.game().record().names[colour] != name {
            self.try_change(|app| {
                Ok(app.session.submit_command(GameCommand::Annotate(Annotation::Name(colour, name.into())))?)
            });
        }
    }
}

pub(super) fn create_end_prompt(context: BoardContext) -> Confirmation {
    Confirmation::EndNow { is_counted: context.rules.get_description().is_go }
}

/// Submits the undo or redo that `create_proposal` builds. In a lesson it stops at the turn of Black, the learner.
pub(super) fn move_head(
    board_state: &mut BoardState,
    session: &mut Session,
    create_proposal: fn(Option<Colour>) -> Proposal,
) -> ActionResult {
    let side_to_stop_at = board_state.get_attempt().map(|_| Colour::Black);
    board_state.submit_at_head(session, GameCommand::Propose(create_proposal(side_to_stop_at)))
}

pub(super) fn accept_count(
    board_state: &mut BoardState,
    session: &mut Session,
    preferences: &Preferences,
) -> ActionResult {
    let context = board_state.create_context(session, preferences);
    let side = context.find_next_accepting_colour().unwrap_or(context.state.to_move);
    board_state.submit_at_head(session, GameCommand::AcceptCount(side))
}

pub(super) fn toggle_free_board(
    board_state: &mut BoardState,
    session: &mut Session,
    preferences: &Preferences,
) -> ActionResult {
    let state = board_state.create_context(session, preferences).state;
    let proposal = if state.phase == GamePhase::Free { Proposal::Continue(state.to_move) } else { Proposal::FreeBoard };
    board_state.submit_at_cursor(session, GameCommand::Propose(proposal))
}

pub(super) fn seat_humans(session: &mut Session) {
    for colour in Colour::BOTH {
        session.set_seat(colour, Seat::Human);
    }
}

/// Pauses the bots after one more move.
pub(super) fn step_bots(board_state: &mut BoardState, session: &mut Session) {
    board_state.go_to_head(session);
    session.set_paused(true);
    session.bots.request_single_move();
}

pub(super) fn toggle_valid_moves(session: &mut Session, board_state: &BoardState, preferences: &Preferences) {
    let adviser = if board_state.create_context(session, preferences).has_local_adviser() {
        Adviser::None
    } else {
        Adviser::ValidMoves
    };
    for colour in Colour::BOTH {
        if session.seats.is_human(colour) {
            session.set_adviser(colour, adviser);
        }
    }
}
