//! Computes the enabled state, label and menu grouping of each action.

use super::keys::{Chord, Frontend, Keymap};
use super::{Action, DialogPage, MarkTool, Navigation, Overlay, OverlayPreset, QueryKind, Tool};
use crate::app::board_state::{BoardContext, MoveLine};
use crate::app::get_lessons;
use crate::app::input::Pointer;
use crate::app::review::Reviewer;
use crate::game::{CommandError, GamePhase};
use crate::net::{PeerStatus, TurnError, TurnStatus};
use crate::record::{GameSettings, Record};
use crate::rules::{Colour, GameKind};
use crate::session::SessionError;

#[derive(Clone, Debug, PartialEq)]
pub struct ActionState {
    pub label: String,
    pub key: Option<Chord>,
    pub enabled: bool,
    pub selected: bool,
    /// Whether the action toggles a state instead of running a command.
    pub is_toggle: bool,
    pub tooltip: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Menu {
    pub title: &'static str,
    pub actions: Vec<Action>,
}

const AIDS_DISABLED_MESSAGE: &str = "the host has switched the reading aids off for this game";

fn require_condition(condition: bool, error_message: impl ToString) -> Result<(), String> {
    if condition { Ok(()) } else { Err(error_message.to_string()) }
}

#[derive(Clone, Copy)]
pub struct ActionStates<'a> {
    pub context: BoardContext<'a>,
    pub pointer: &'a Pointer,
    pub reviewer: &'a Reviewer,
    pub keymap: Keymap,
    pub is_welcome_visible: bool,
}

impl ActionStates<'_> {
    pub fn get_action_state(&self, action: Action) -> ActionState {
        let (label, tooltip) = action.get_label_and_tooltip();
        let selected = self.get_toggle_state(action);
        ActionState {
            label: self.get_contextual_label(action).unwrap_or_else(|| label.into()),
            key: self.keymap.find_chord(action),
            enabled: self.check_enabled(action).is_ok(),
            selected: selected == Some(true),
            is_toggle: selected.is_some(),
            tooltip,
        }
    }

    /// Returns the stone placement and removal tools that apply to the current game.
    pub fn list_tools(&self) -> Vec<Tool> {
        let stones = Colour::BOTH.map(Tool::Stone);
        let all_tools = [Tool::Play, stones[0], stones[1], Tool::Ghost, Tool::Remove, Tool::RemoveStone, Tool::Dead];
        all_tools.into_iter().filter(|&tool| self.is_applicable(Action::Tool(tool))).collect()
    }

    /// Returns the menus, with every command that applies to the game and requires no pointer position.
    pub fn build_menus(&self) -> Vec<Menu> {
        use Action::*;
        let game =
            [DialogPage::NewGame, DialogPage::Open, DialogPage::Recent, DialogPage::GameInfo, DialogPage::Encoding]
                .map(Open)
                .into_iter();
        let game = game.chain([
            Save,
            Open(DialogPage::SaveAs),
            Open(DialogPage::Export),
            Copy,
            CopyMoves,
            CopyTurn,
            Paste,
            Open(DialogPage::Online),
        ]);
        let game = game.chain([Open(DialogPage::Chat), Open(DialogPage::Preferences), Quit, EndAndQuit]);
        let play =
            [Pass, Undo, Redo, Hint, TryLine, Open(DialogPage::TypeMove), KeyboardCursor, PlayComputer].into_iter();
        let play = play.chain(Colour::BOTH.map(DialogPage::Seat).map(Open)).chain([PauseBots, StepBots]);
        let play = play.chain([AcceptCount, Resume, Resign, EndNow, Rematch, Present, Follow]);
        let board = [EditBoard, ClearBoard]
            .into_iter()
            .chain(Colour::BOTH.map(Continue))
            .chain(self.list_tools().into_iter().map(Tool));
        let board = board.chain(super::PlacementMode::ALL.map(PlacementMode)).chain([
            ToggleSnap,
            ConfirmStones,
            ConvertToLineless,
        ]);
        let ghosts = Colour::BOTH.map(super::Tool::ColouredGhost).map(Tool).into_iter();
        let ghosts = ghosts.chain([GhostsOnLiberties, FillWithGhosts, ShowGhosts, KeepVariation, ClearGhosts]);
        let read =
            QueryKind::ALL.map(super::Tool::Query).map(Tool).into_iter().chain([LineForward, LineBack, OtherSideFirst]);
        let overlays = Overlay::ALL.map(Toggle).into_iter().chain([ShowCapture, ShowValidMoves]);
        let review = super::Navigation::ALL.map(Navigation).into_iter().chain([PlayFromHere, Promote, DeleteVariation]);
        let review = review
            .chain([
                Analyse,
                FindMistakes,
                NextMistake,
                RetryMistake,
                ShowBetter,
                MakeProblem,
                Open(DialogPage::Comment),
            ])
            .chain(MarkTool::ALL.map(super::Tool::Mark).map(Tool));
        let learn = [
            Open(DialogPage::Help),
            Open(DialogPage::Learn),
            Open(DialogPage::Examples),
            UserProblem,
            NextLesson,
            RetryLesson,
            LeaveLesson,
        ];
        vec![
            self.build_menu("Game", game),
            self.build_menu("Play", play),
            self.build_menu("Board", board),
            self.build_menu("Ghosts", ghosts),
            self.build_menu("Read", read),
            self.build_menu("Overlays", OverlayPreset::ALL.map(Preset)),
            self.build_menu("More overlays", overlays),
            self.build_menu("View", [ZoomIn, ZoomOut, ZoomToFit, Sound]),
            self.build_menu("Review", review),
            self.build_menu("Learn", learn),
        ]
    }

    fn build_menu(&self, title: &'static str, actions: impl IntoIterator<Item = Action>) -> Menu {
        Menu { title, actions: actions.into_iter().filter(|&action| self.is_applicable(action)).collect() }
    }

    /// Returns the few actions that are most relevant in the current state.
    pub fn suggest_actions(&self) -> Vec<Action> {
        use Action::*;
        let only_bots = Colour::BOTH.iter().all(|&colour| self.context.session.seats.is_computer(colour));
        let can_seat_opponent = self.context.state.move_count < 2
            && !self.context.session.seats.has_computer()
            && self.check_enabled(PlayComputer).is_ok();
        let mut actions = match self.context.state.phase {
            _ if self.has_completed_tutorial() => vec![PlayComputer, NextLesson, RetryLesson, LeaveLesson],
            _ if self.context.board_state.get_attempt().is_some_and(|attempt| attempt.is_about_passing()) => {
                vec![Pass, NextLesson, RetryLesson, ShowSolution, LeaveLesson]
            }
            _ if self.context.board_state.get_attempt().is_some() => {
                vec![NextLesson, RetryLesson, ShowSolution, LeaveLesson]
            }
            _ if self.context.marks.presentation.is_some() => vec![Present],
            _ if self.reviewer.is_on_user_problem() => vec![UserProblem, RetryMistake, ShowBetter, TryLine],
            _ if self.reviewer.is_retrying() => vec![TryLine, RetryMistake, ShowBetter],
            _ if self.reviewer.is_showing_better_move(self.context) => vec![NextMistake, RetryMistake, MakeProblem],
            _ if self.reviewer.get_current_mistake(self.context).is_some() => {
                vec![RetryMistake, ShowBetter, MakeProblem, NextMistake]
            }
            _ if !self.context.board_state.is_live() => vec![TryLine, Undo, Pass, KeepVariation],
            _ if self.context.session.is_presenting() => vec![TryLine],
            _ if self.context.session.seats.is_spectating() && self.context.is_at_head() => vec![TryLine],
            _ if self.context.session.seats.is_spectating() => vec![Cancel, TryLine],
            GamePhase::Playing | GamePhase::Over if self.context.is_in_variation() && self.context.is_at_head() => {
                vec![Cancel, Promote, Undo, Pass]
            }
            _ if !self.context.is_at_head() => vec![Cancel, PlayFromHere, TryLine],
            GamePhase::Playing if only_bots => vec![PauseBots, StepBots, Undo, EndNow],
            GamePhase::Playing if can_seat_opponent => vec![Pass, Undo, Hint, TryLine, Resign, PlayComputer],
            GamePhase::Playing => vec![Pass, Undo, Hint, TryLine, Resign],
            GamePhase::Free => vec![Continue(Colour::Black), Continue(Colour::White), Undo, ClearBoard],
            GamePhase::Marking => vec![AcceptCount, Resume],
            GamePhase::Over => vec![Rematch, Open(DialogPage::NewGame), FindMistakes],
        };
        actions.extend((!self.context.marks.get_private_ghosts().is_empty()).then_some(ShowGhosts));
        let is_viewing_history = self.context.board_state.is_live() && !self.context.is_at_head();
        let has_result = self.context.session.game().record().get_sgf_result().is_some();
        let can_present_review = (has_result || is_viewing_history) && self.context.session.check_can_present().is_ok();
        actions.extend(
            ((can_present_review || self.context.session.is_presenting()) && !actions.contains(&Present))
                .then_some(Present),
        );
        actions.extend(self.suggest_message_action());
        actions.splice(0..0, self.context.is_detached_from_presenter().then_some(Follow));
        actions.extend(self.context.find_unnamed_side().map(|local_colour| Open(DialogPage::Seat(local_colour))));
        actions.extend(self.is_welcome_visible.then_some(NextLesson));
        actions.retain(|&action| self.is_applicable(action));
        actions
    }

    /// Returns the settings of the game that "Play the computer" starts, or `None` if it continues the current game,
    /// whose position or settings the user has chosen.
    pub fn find_computer_game_settings(&self) -> Option<GameSettings> {
        let BoardContext { session, preferences, board_state, .. } = self.context;
        let game = session.game();
        let settings = game.get_settings();
        let is_initial_board = game.record().is_unmodified()
            && !session.seats.has_computer()
            && *settings == GameSettings::default().with_fair_komi()
            && *settings != preferences.settings;
        if is_initial_board || board_state.get_attempt().is_some() {
            Some(preferences.create_computer_game_settings())
        } else {
            (game.get_state().phase == GamePhase::Over).then(|| settings.clone())
        }
    }

    /// Returns the action that continues an online game by message, while the other player is not connected.
    fn suggest_message_action(&self) -> Option<Action> {
        let session = self.context.session;
        let peer_status = session.get_online_status().filter(|_| self.context.board_state.is_live())?.peer_status;
        match (peer_status, session.get_turn_status()?) {
            (PeerStatus::Connected, _) => None,
            (_, TurnStatus::Unsent) => Some(Action::CopyTurn),
            (PeerStatus::Lost, TurnStatus::Remote) => Some(Action::Paste),
            _ => None,
        }
    }

    /// Returns whether `action` exists for the current game and frontend.
    fn is_applicable(&self, action: Action) -> bool {
        let is_go = self.context.rules.get_description().is_go;
        let is_plane = self.context.board.as_lineless().is_some();
        match action {
            Action::PlacementMode(_) | Action::ToggleSnap | Action::NextTangentPoint | Action::Anchor => is_plane,
            Action::Pass => is_go || self.context.state.phase == GamePhase::Free,
            Action::AcceptCount | Action::Resume | Action::ShowCapture | Action::GhostsOnLiberties => is_go,
            Action::Tool(Tool::Dead | Tool::Remove) | Action::FillWithGhosts => is_go,
            Action::Tool(Tool::Query(_) | Tool::ColouredGhost(_)) => is_go,
            Action::OtherSideFirst | Action::Preset(_) => is_go,
            Action::ConvertToLineless => self.context.rules.to_game_kind() == GameKind::Go,
            Action::ShowValidMoves => self.context.rules.to_game_kind() == GameKind::Othello,
            Action::Toggle(overlay) => overlay.applies_to(self.context.rules),
            Action::KeyboardCursor | Action::Sound => self.keymap.frontend == Frontend::Window,
            Action::ShowGhosts | Action::Present | Action::CopyTurn => {
                self.context.session.seats.get_own_colour().is_some()
            }
            Action::KeepVariation => self.context.session.get_online_status().is_none(),
            Action::Follow | Action::Open(DialogPage::Chat) => {
                self.context.session.seats.get_own_colour().is_some() || self.context.session.seats.is_spectating()
            }
            Action::RetryLesson | Action::ShowSolution | Action::LeaveLesson => {
                self.context.board_state.get_attempt().is_some()
            }
            _ => true,
        }
    }

    /// Checks that `action` is enabled. The error is the reason to display to the user.
    pub fn check_enabled(&self, action: Action) -> Result<(), String> {
        use Action::*;
        let game = self.context.game;
        let node = self.context.cursor.get_node();
        let phase = self.context.state.phase;
        if action == Pass {
            return self.context.check_pass().map_err(|error| error.to_string());
        }
        require_condition(
            self.is_applicable(action),
            format_args!("“{}” has no use here", action.get_label_and_tooltip().0.trim_end_matches('…')),
        )?;
        self.check_session_restrictions(action)?;
        match action {
            Resign | EndNow if game.get_state().phase == GamePhase::Over => {
                require_condition(false, CommandError::Over)
            }
            Resign | EndNow if game.get_state().phase == GamePhase::Free => {
                require_condition(false, CommandError::FreeBoard)
            }
            EndNow => require_condition(game.get_state().phase == GamePhase::Playing, CommandError::Marking),
            Undo if self.context.board_state.is_live() => {
                require_condition(self.context.session.can_undo(), CommandError::NothingToUndo)
            }
            Redo if self.context.board_state.is_live() => {
                require_condition(self.context.session.can_redo(), CommandError::NothingToRedo)
            }
            Undo => require_condition(
                game.find_undo_target(self.context.board_state.get_attempt().map(|_| Colour::Black)).is_some(),
                CommandError::NothingToUndo,
            ),
            Redo => require_condition(
                !game.record()[game.record().head()].children().is_empty(),
                CommandError::NothingToRedo,
            ),
            Hint => require_condition(phase == GamePhase::Playing, "a hint needs a game in progress"),
            AcceptCount | Resume if game.get_state().phase != GamePhase::Marking => {
                require_condition(false, CommandError::NotMarking)
            }
            AcceptCount => require_condition(
                self.context.find_next_accepting_colour().is_some(),
                "you have accepted; the other player has not yet",
            ),
            Continue(_) => require_condition(phase == GamePhase::Free, "the board is not being edited"),
            ClearBoard => require_condition(!self.context.is_board_empty(), "the board is empty already"),
            PauseBots | StepBots => require_condition(self.context.session.seats.has_computer(), "no bot is playing"),
            CopyTurn => match self.context.session.get_online_status().map(|online| online.peer_status) {
                Some(PeerStatus::Waiting) => Ok(()),
                Some(PeerStatus::Connected) => {
                    require_condition(false, "your friend is connected, and gets your moves at once")
                }
                _ => require_condition(self.context.session.has_turn_to_send(), TurnError::Empty),
            },
            NextTangentPoint | Ghost | Anchor => {
                require_condition(self.pointer.position().is_some(), "point at the board first")
            }
            ClearGhosts => require_condition(
                !self.context.marks.ghosts.is_empty() || !self.context.marks.coloured_ghosts.is_empty(),
                "there are no ghosts",
            ),
            LineBack | LineForward => {
                let line = self.find_line().ok_or("there is no line to show; ask about a group, or analyse")?;
                match action {
                    LineBack => require_condition(line.has_previous_move(), "the line begins here"),
                    _ => require_condition(line.has_next_move(), "the line ends here"),
                }
            }
            OtherSideFirst => require_condition(
                self.context.active_query.is_some_and(|query| query.iter_runs().count() > 1),
                "the other side has no line to show",
            ),
            KeepVariation => require_condition(
                !self.context.board_state.collect_hypothetical_moves(self.context.session).is_empty(),
                "try a line, or place black and white ghosts, first",
            ),
            ShowGhosts => {
                require_condition(!self.context.marks.get_private_ghosts().is_empty(), "you have no private ghosts")
            }
            Navigation(navigation) => {
                require_condition(self.can_navigate(navigation), "the game goes no further that way")
            }
            PlayFromHere => require_condition(!self.context.is_at_head(), "this is the current position already"),
            Promote
                if self.context.is_in_variation()
                    && !self.context.record.is_on_path_to(node, self.context.record.get_played_tip()) =>
            {
                Ok(())
            }
            Promote => require_condition(!self.is_on_main_line(), "this is the main line already"),
            DeleteVariation => require_condition(node != Record::ROOT, CommandError::DeleteRoot),
            FindMistakes if self.context.cursor.line().len() <= 2 => {
                require_condition(false, "there are no moves to go through")
            }
            FindMistakes => self.context.session.check_can_review().map_err(|error| error.to_string()),
            NextMistake => require_condition(
                self.reviewer.find_next_mistake(self.context).is_some(),
                "the review has found no mistake on this line",
            ),
            RetryMistake | ShowBetter if self.reviewer.is_retrying() => Ok(()),
            RetryMistake | ShowBetter | MakeProblem => {
                require_condition(self.reviewer.get_current_mistake(self.context).is_some(), "go to a mistake first")
            }
            UserProblem => require_condition(
                self.reviewer.problems.get_problem_count() > 0,
                "you have none yet; keep a mistake from a review as one",
            ),
            ZoomOut | ZoomToFit => require_condition(self.pointer.camera().zoom() > 1.0, "the whole board is shown"),
            _ => Ok(()),
        }
    }

    /// Checks `action` against the restrictions of scratch games, lessons and online games.
    fn check_session_restrictions(&self, action: Action) -> Result<(), String> {
        use Action::*;
        let edits_board = matches!(action, EditBoard | ClearBoard | Continue(_))
            || matches!(action, Tool(tool) if self.context.needs_free_board_for(tool));
        let leaves_lesson = action == PlayComputer && self.context.board_state.get_attempt().is_some();
        if edits_board
            || (!leaves_lesson
                && matches!(action, Resign | EndNow | Rematch | ConvertToLineless | PlayComputer | FindMistakes))
        {
            require_condition(
                self.context.board_state.is_live(),
                format_args!("{} goes back to your game first", self.keymap.format_key(Cancel)),
            )?;
        }
        let changes_game = edits_board
            || matches!(
                action,
                Resign | EndNow | Rematch | ConvertToLineless | AcceptCount | Resume | Undo | Redo | PlayFromHere
            );
        require_condition(
            !(changes_game && self.context.session.seats.is_spectating() && self.context.board_state.is_live()),
            SessionError::Spectating,
        )?;
        match action {
            Analyse => require_condition(
                self.context.session.get_allowed_assistance().advice,
                "the host has switched advice off for this game",
            ),
            RetryMistake | ShowBetter | UserProblem => {
                self.context.session.check_can_review().map_err(|error| error.to_string())
            }
            Present if self.context.session.is_presenting() => Ok(()),
            Present => self.context.session.check_can_present().map_err(|error| error.to_string()),
            Follow => require_condition(self.context.get_remote_presenter().is_some(), "nobody else is leading"),
            TryLine if !self.context.session.get_allowed_assistance().scratch => {
                require_condition(false, "the host has switched trying lines off for this game")
            }
            TryLine => require_condition(
                self.context.board_state.get_attempt().is_none(),
                "a lesson is private already; undo, or start it again",
            ),
            DeleteVariation if self.context.board_state.get_attempt().is_some() => {
                require_condition(false, "a lesson is not changed; start it again instead")
            }
            KeepVariation if self.context.board_state.get_attempt().is_some() => {
                require_condition(false, "a lesson is not changed")
            }
            KeepVariation => require_condition(
                self.context.session.get_online_status().is_none(),
                "online, only a leader's variations are kept",
            ),
            Tool(super::Tool::Query(_) | super::Tool::ColouredGhost(_)) => {
                require_condition(self.context.allows_assistance(), AIDS_DISABLED_MESSAGE)
            }
            PlayComputer => require_condition(
                self.context.session.get_online_status().is_none(),
                "not in a game with another computer",
            ),
            Promote | DeleteVariation => {
                require_condition(!self.context.is_shared(), "not in a game with another computer")
            }
            Toggle(overlay) => require_condition(self.context.allows_overlay(overlay), AIDS_DISABLED_MESSAGE),
            Preset(_) | ShowCapture | GhostsOnLiberties | FillWithGhosts | Tool(super::Tool::Dead) => {
                require_condition(self.context.allows_assistance(), AIDS_DISABLED_MESSAGE)
            }
            Hint | FindMistakes | ShowValidMoves => {
                require_condition(self.context.allows_advice(), "the host has switched advice off for this game")
            }
            _ => Ok(()),
        }
    }

    /// Returns the line that Next and Previous step through.
    pub fn find_line(&self) -> Option<MoveLine> {
        let hovered_row = self.reviewer.hovered_candidate.and_then(|index| self.context.marks.candidates.get(index));
        self.context.find_line(hovered_row.or_else(|| self.pointer.create_hit_test(self.context).find_candidate()))
    }

    fn has_completed_tutorial(&self) -> bool {
        self.context.board_state.get_attempt().is_some_and(|attempt| attempt.has_completed_tutorial())
    }

    fn can_navigate(&self, navigation: Navigation) -> bool {
        self.context.cursor.find_destination(self.context.record, navigation).is_some()
    }

    fn is_on_main_line(&self) -> bool {
        let record = self.context.record;
        self.context
            .cursor
            .replay()
            .path()
            .windows(2)
            .all(|pair| record[pair[0].0].children().first() == Some(&pair[1].0))
    }

    /// Returns the state of a toggle action, or `None` if `action` is not a toggle.
    fn get_toggle_state(&self, action: Action) -> Option<bool> {
        Some(match action {
            Action::Tool(tool) => self.pointer.tool() == tool,
            Action::PlacementMode(placement) => self.pointer.get_effective_placement() == placement,
            Action::Toggle(overlay) => self.context.shows_overlay(overlay),
            Action::Preset(preset) => self.context.get_overlays().find_preset() == Some(preset),
            Action::Analyse => self.reviewer.is_analysing,
            Action::ToggleSnap => self.context.preferences.is_snap_enabled,
            Action::Sound => self.context.preferences.sound,
            Action::ConfirmStones => self.context.preferences.confirm_stones,
            Action::ShowCapture => self.context.marks.shows_captures,
            Action::ShowValidMoves => self.context.has_local_adviser(),
            Action::KeyboardCursor => self.pointer.has_keyboard_cursor(),
            Action::EditBoard => self.context.state.phase == GamePhase::Free,
            Action::PlayComputer if self.find_computer_game_settings().is_none() => {
                self.context.session.seats.has_computer()
            }
            _ => return None,
        })
    }

    fn get_contextual_label(&self, action: Action) -> Option<String> {
        let are_both_human = !self.context.board_state.is_live()
            || Colour::BOTH.iter().all(|&colour| self.context.session.seats.is_human(colour));
        Some(match action {
            Action::TryLine if self.context.board_state.get_scratch_base_move_count().is_some() => {
                "Back to the game".into()
            }
            Action::Paste if self.suggest_message_action() == Some(action) => "Paste their turn".into(),
            Action::Promote if self.context.is_in_variation() => "Make this the game".into(),
            Action::Cancel if !self.context.is_at_head() || self.context.is_in_variation() => "Back to the game".into(),
            Action::RetryMistake if self.reviewer.is_retrying() => "Try again".into(),
            Action::UserProblem if self.reviewer.is_on_user_problem() => "Next problem".into(),
            Action::Present if self.context.session.is_presenting() => "Stop leading".into(),
            Action::Present if self.context.get_remote_presenter().is_some() => "Lead instead".into(),
            Action::Open(DialogPage::Seat(side)) if self.context.find_unnamed_side() == Some(side) => {
                "Give your name…".into()
            }
            Action::PauseBots if self.context.session.bots.is_paused() => "Resume".into(),
            Action::FindMistakes if self.context.session.analysis.get_review_progress().is_some() => {
                "Stop the review".into()
            }
            Action::NextLesson if self.has_completed_tutorial() => "Problems".into(),
            Action::NextLesson
                if self.context.board_state.get_attempt().is_none()
                    && self.context.preferences.solved_ids.is_empty() =>
            {
                "Start the tutorial".into()
            }
            Action::NextLesson if self.context.board_state.get_attempt().is_none() => "Go on learning".into(),
            Action::NextLesson if self.context.board_state.get_attempt()?.index() >= get_lessons().len() => {
                "Next problem".into()
            }
            Action::AcceptCount if are_both_human && self.context.state.phase == GamePhase::Marking => {
                format!("{} accepts", self.context.find_next_accepting_colour()?)
            }
            _ => return None,
        })
    }
}
