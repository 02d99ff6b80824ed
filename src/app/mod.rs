//! The application state and all behaviour except rendering. It converts keys and gestures to commands, and the game
//! to a [`Scene`] and a [`AppStatus`]. It depends on no UI toolkit, and the caller supplies the current time.
//!
//! [`App`] only routes data between its components, in one direction: input produces an intent or an action, the
//! board state or the session executes it, their events are dispatched, and the presenter builds the output.
//!
//! This file has the state, the queries and the event loop. `interaction` receives gestures and keys, `intent` and
//! `run_subcommand` execute them, and `events` routes the resulting events.

mod actions;
mod board_state;
mod dispatch;
mod documents;
pub mod event_text;
mod events;
mod examples;
pub mod forms;
#[cfg(any(test, feature = "internals"))]
pub mod hand_simulation;
pub mod help;
mod input;
mod intent;
mod interaction;
mod lessons;
mod notifications;
mod online_setup;
mod opponents;
mod overlays;
mod preferences;
mod presenter;
mod review;
mod share_text;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use actions::keys::Keymap;
pub use actions::keys::{Chord, Frontend, Key};
pub use actions::{
    Action, ActionState, Activity, ConfirmationPrompt, DialogPage, Direction, MarkTool, Menu, Navigation,
    PlacementMode, PromptAnswer, QueryKind, Tool,
};
use actions::{ActionStates, Confirmation};
use board_state::{BoardContext, BoardState, PresentationFollower};
use documents::Documents;
pub use documents::export_game;
pub use examples::EXAMPLES;
use input::Pointer;
pub use input::{Camera, Gesture, PointerButton, Projection, Viewport};
pub use lessons::{Exercise, LessonStatus, ProblemTheme, get_lessons, get_problems};
use notifications::Notifications;
pub use notifications::{FeedbackEvent, FrontendRequest, Notice};
pub use online_setup::{ChatEntry, HostSettings, is_invite};
pub use overlays::{Overlay, OverlayPreset, Overlays};
use preferences::PreferenceStore;
pub use preferences::{Preferences, load_user_name};
use presenter::{ActionError, Presenter, PresenterInput, StatusMessage};
pub use presenter::{
    AppStatus, PlayerStatus, QuerySummary, ScoreColumn, SummaryTone, build_scene_at, format_age, format_summary,
    iter_frames,
};
pub use review::{AnalysisStatus, GraphPoint, Mistake, MoveLoss, ReviewStatus, TreeLayout, TreeNode};
#[cfg(feature = "internals")]
pub use review::{CandidateRow, ScoreUnit};
use review::{Reviewer, UserProblems};

use crate::game::Game;
use crate::net::PeerStatus;
use crate::plane::Point;
use crate::record::{NodeId, Record};
use crate::rules::Colour;
use crate::scene::Scene;
use crate::session::Session;

/// The maximum length of a chat message, in characters.
pub const MAX_CHAT_LENGTH: usize = crate::net::limits::MAX_CHAT_CHARS;

type ActionResult = Result<(), ActionError>;

pub struct App {
    session: Session,
    frontend: Frontend,
    now: Instant,
    board_state: BoardState,
    follower: PresentationFollower,
    pointer: Pointer,
    confirmation: Option<Confirmation>,
    /// A pasted invite that is held until the online dialog opens and prompts for a name.
    pasted_invite: Option<String>,
    notifications: Notifications,
    documents: Documents,
    reviewer: Reviewer,
    preferences: PreferenceStore,
    presenter: Presenter,
    version: u64,
}

impl App {
    pub fn new(session: Session, frontend: Frontend) -> Self {
        let game = session.game();
        let now = Instant::now();
        let (preferences, load_warning) = PreferenceStore::load(&session);
        let (problems, problems_warning) = UserProblems::load(session.options().data_directory.as_ref());
        let mut app = Self {
            frontend,
            now,
            follower: PresentationFollower::default(),
            board_state: BoardState::new(game, now),
            pointer: Pointer::new(frontend, game.get_settings().size),
            confirmation: None,
            pasted_invite: None,
            notifications: Notifications::new(now),
            documents: Documents::default(),
            reviewer: Reviewer::new(problems),
            preferences,
            presenter: Presenter::new(build_scene_at(game, Record::ROOT)),
            version: 0,
            session,
        };
        app.pointer.handle_position_change(app.board_state.create_context(&app.session, app.preferences.get()));
        for load_warning in load_warning.into_iter().chain(problems_warning) {
            app.notifications.show_warning(load_warning);
        }
        app.refresh();
        // A user who starts with `--host` needs the invite first, so open the dialog that displays it.
        if app
            .session
            .get_online_status()
            .is_some_and(|online| online.is_host && online.peer_status == PeerStatus::Waiting)
        {
            app.dispatch_action(Action::Open(DialogPage::Online));
        }
        app
    }

    /// Advances the session and the timers to `now` without blocking. Later input uses the time of the last tick.
    pub fn tick(&mut self, now: Instant) {
        let format_clocks = |session: &Session| {
            Colour::BOTH.map(|colour| session.get_clock_display(colour).map(|clock| clock.to_string()))
        };
        let previous_clocks = format_clocks(&self.session);
        let has_passed = |deadline: Option<Instant>| deadline.is_some_and(|deadline| deadline <= now);
        self.now = self.now.max(now);
        let has_expired = self.notifications.remove_expired(self.now);
        let has_stepped = self.session.step(self.now);
        self.apply_events();
        let has_replied = self.board_state.poll_lesson_reply(&mut self.session, self.now);
        self.version += u64::from(has_expired || previous_clocks != format_clocks(&self.session));
        if has_stepped
            || has_replied
            || self.reviewer.needs_graph_update(self.get_context())
            || has_passed(self.preferences.write_deadline())
        {
            self.refresh();
        } else if has_expired || has_passed(self.pointer.get_hover_deadline()) {
            self.refresh_pointer_layer();
        }
    }

    /// Returns the earliest time at which a timer requires a call to [`App::tick`].
    pub fn get_next_deadline(&self) -> Option<Instant> {
        let session_deadline = self.session.get_step_timeout().map(|timeout| self.now + timeout);
        let graph_deadline = self.reviewer.needs_graph_update(self.get_context()).then_some(self.now);
        [
            session_deadline,
            graph_deadline,
            self.board_state.get_reply_deadline(),
            self.notifications.get_next_expiry(),
            self.pointer.get_hover_deadline(),
            self.preferences.write_deadline(),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// Registers `wake_callback`, which is called from any thread when a tick is required before the next deadline.
    pub fn set_waker(&mut self, wake_callback: impl Fn() + Send + Sync + 'static) {
        self.session.set_waker(wake_callback);
    }

    /// Saves the game and the preferences. Call this on every exit path.
    pub fn close(&mut self) {
        self.session.save_now();
        self.preferences.write_preferences().ok();
    }

    /// Returns a counter that increases whenever the scene, the status or the camera changes.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn get_scene(&self) -> Scene {
        self.presenter.scene()
    }

    pub fn build_status(&self) -> AppStatus {
        self.presenter.build_status(self.build_model())
    }

    pub fn get_camera(&self) -> &Camera {
        self.pointer.camera()
    }

    /// Returns the displayed game: the session's game, a scratch game or a lesson.
    pub fn get_displayed_game(&self) -> &Game {
        self.get_context().game
    }

    pub fn get_action_state(&self, action: Action) -> ActionState {
        self.get_action_states().get_action_state(action)
    }

    pub fn list_tools(&self) -> Vec<Tool> {
        self.get_action_states().list_tools()
    }

    pub fn build_menus(&self) -> Vec<Menu> {
        self.get_action_states().build_menus()
    }

    pub fn find_action(&self, chord: Chord) -> Option<Action> {
        self.get_keymap().find_action(chord)
    }

    pub fn get_tree(&self) -> Arc<TreeLayout> {
        self.get_context().cursor.get_tree(self.get_displayed_game().record())
    }

    /// Returns Black's evaluated lead along the current line. The call also requests the missing evaluations.
    pub fn build_graph(&self) -> Vec<GraphPoint> {
        self.reviewer.request_graph(self.get_context())
    }

    /// Returns the loss of the move at `node`. Display it only if [`ReviewStatus::shows_losses`] is set.
    pub fn get_move_loss(&self, node: NodeId) -> Option<MoveLoss> {
        MoveLoss::from_node(self.get_displayed_game().record(), node)
    }

    /// Returns the mistakes on the current line, most severe first.
    pub fn list_mistakes(&self) -> Vec<Mistake> {
        self.reviewer.list_mistakes(self.get_context())
    }

    pub fn is_solved(&self, exercise: &Exercise) -> bool {
        self.get_preferences().solved_ids.contains(&exercise.id)
    }

    /// Returns the number of solved user problems and the total number of user problems.
    pub fn count_user_problems(&self) -> (usize, usize) {
        let problems = &self.reviewer.problems;
        (
            problems.iter_ids().filter(|id| self.get_preferences().solved_ids.contains(id)).count(),
            problems.get_problem_count(),
        )
    }

    pub fn get_preferences(&self) -> &Preferences {
        self.preferences.get()
    }

    pub fn take_feedback_events(&mut self) -> Vec<FeedbackEvent> {
        self.notifications.take_feedback_events()
    }

    pub fn take_requests(&mut self) -> Vec<FrontendRequest> {
        self.notifications.take_requests()
    }

    /// Returns the session. Forms may use it; frontends must not.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Runs `operation` on the session and refreshes. The seat and online forms use it.
    pub fn update_session<T>(&mut self, operation: impl FnOnce(&mut Session) -> T) -> T {
        self.apply_change(|app| {
            let result = operation(&mut app.session);
            app.preferences.record_opponent(&app.session);
            result
        })
    }

    pub fn set_preferences(&mut self, preferences: Preferences) {
        if preferences != *self.get_preferences() {
            self.apply_change(|app| app.preferences.replace_preferences(preferences));
        }
    }

    /// Displays an informational message from the frontend.
    pub fn show_notice(&mut self, text: impl Display) {
        self.apply_change(|app| app.notifications.show_notice(text));
    }

    /// Displays an error message from the frontend.
    pub fn show_warning(&mut self, text: impl Display) {
        self.apply_change(|app| app.notifications.show_warning(text));
    }

    fn get_context(&self) -> BoardContext<'_> {
        self.board_state.create_context(&self.session, self.preferences.get())
    }

    fn get_keymap(&self) -> Keymap {
        Keymap { frontend: self.frontend, has_cursor: self.pointer.has_keyboard_cursor() }
    }

    fn get_action_states(&self) -> ActionStates<'_> {
        let is_welcome_visible = self.preferences.is_welcome_visible();
        ActionStates {
            context: self.get_context(),
            pointer: &self.pointer,
            reviewer: &self.reviewer,
            keymap: self.get_keymap(),
            is_welcome_visible,
        }
    }

    fn build_model(&self) -> PresenterInput<'_> {
        let Self { confirmation, notifications, documents, .. } = self;
        let hit_test = self.pointer.create_hit_test(self.get_context());
        let action_states = self.get_action_states();
        let adaptive_strength = self.preferences.get_adaptive_strength(&self.session);
        PresenterInput {
            adaptive_strength,
            hit_test,
            controls: action_states,
            confirmation: *confirmation,
            notifications,
            documents,
        }
    }

    /// Runs `operation`, and then refreshes. Every input except a pointer movement goes through this function.
    fn apply_change<T>(&mut self, operation: impl FnOnce(&mut Self) -> T) -> T {
        let result = operation(self);
        self.refresh();
        result
    }

    /// Runs `operation`, reports its error if it fails, and then refreshes.
    fn try_change(&mut self, operation: impl FnOnce(&mut Self) -> ActionResult) {
        self.apply_change(|app| operation(app).unwrap_or_else(|error| app.report_error(error, None)));
    }

    fn report_error(&mut self, error: ActionError, position: Option<Point>) {
        // Apply pending events first, because a cursor move among them would clear the error message.
        self.apply_events();
        match (error, position) {
            (ActionError::CursorNotAtHead, _) => self.confirmation = Some(Confirmation::PlayFromHere),
            (error, Some(position)) => {
                self.notifications.show_error_at(self.get_context().clamp_to_board(position), error)
            }
            (error, None) => self.notifications.show_warning(error),
        }
    }

    /// Steps the session so that the bots start, handles the events, and rebuilds the scene.
    fn refresh(&mut self) {
        self.session.bots.set_input_pressed(self.pointer.is_held());
        self.session.step(self.now);
        self.apply_events();
        if let Some(event) = self.follower.sync_with_presenter(&mut self.board_state, &mut self.session) {
            self.notifications.show_notice(StatusMessage::Presentation(event));
        }
        self.apply_events();
        if let Err(error) = self.preferences.write_debounced(self.now) {
            self.notifications.show_warning(error);
        }
        self.board_state.update_marks(&self.session, self.pointer.tool() == Tool::Dead);
        let solved_id = self.reviewer.update_review(&mut self.board_state, &mut self.session, self.preferences.get());
        if let Some(id) = solved_id.filter(|id| !self.get_preferences().solved_ids.contains(id)) {
            self.preferences.get_mut().solved_ids.insert(id);
        }
        self.board_state.propose_dead_stones(&mut self.session);
        self.update_hover_query();
        self.update_hypothetical_position();
        self.presenter = self.presenter.with_position(self.build_model());
        board_state::publish_presentation(&self.board_state, &mut self.session, self.pointer.position());
        self.version += 1;
    }

    fn update_hypothetical_position(&mut self) {
        let allows_assistance = self.get_context().allows_assistance();
        self.board_state.update_hypothetical(&mut self.session, self.pointer.get_dragged_item(), allows_assistance);
    }
}
