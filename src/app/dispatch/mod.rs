//! Executes an [`Action`]. This file has the single exhaustive `match`; an action that needs more than one call is a
//! function in the submodule for its category, which receives only the components that it needs.

mod exercises;
mod file;
mod game;
mod online;
mod prompts;
mod review;
mod tools;

use super::actions::Confirmation;
use super::input::{HitTarget, ZOOM_STEP};
use super::{Action, ActionResult, App, FrontendRequest, Tool};
use crate::game::{Annotation, GameCommand, GamePhase, Proposal};
use crate::rules::Move;

/// The distance that the keyboard cursor moves on the plane, in stone diameters.
const CURSOR_STEP_DISTANCE: f64 = 0.25;
const CURSOR_NUDGE_DISTANCE: f64 = 0.05;

impl App {
    /// Executes `action`, or displays the reason why it is disabled.
    pub fn dispatch_action(&mut self, action: Action) {
        self.try_change(|app| {
            app.confirmation = None;
            match app.get_action_states().check_enabled(action) {
                Ok(()) => return app.execute_action(action),
                // Key repeat routinely navigates past the end of the game, so that error is not displayed.
                Err(_) if matches!(action, Action::Navigation(_)) => {}
                Err(cause) => app.notifications.show_notice(cause),
            }
            Ok(())
        });
    }

    fn execute_action(&mut self, action: Action) -> ActionResult {
        let keymap = self.get_keymap();
        let Self { session, board_state, pointer, notifications, confirmation, preferences, reviewer, .. } = self;
        let context = board_state.create_context(session, preferences.get());
        let hit_test = pointer.create_hit_test(context);
        let is_in_lesson = board_state.get_attempt().is_some();
        let mut intent = None;
        match action {
            Action::Pass => board_state.play_move(session, context.state.to_move, Move::Pass)?,
            Action::Resign => *confirmation = Some(Confirmation::Resign(context.get_own_side())),
            Action::EndNow => *confirmation = Some(game::create_end_prompt(context)),
            Action::Undo => game::move_head(board_state, session, Proposal::Undo)?,
            Action::Redo => game::move_head(board_state, session, Proposal::Redo)?,
            Action::AcceptCount => game::accept_count(board_state, session, preferences.get())?,
            Action::Resume => board_state.submit_at_head(session, GameCommand::Resume)?,
            Action::Rematch => board_state.submit_at_head(session, GameCommand::Propose(Proposal::Rematch))?,
            Action::EditBoard => game::toggle_free_board(board_state, session, preferences.get())?,
            Action::Continue(colour) => {
                board_state.submit_at_cursor(session, GameCommand::Propose(Proposal::Continue(colour)))?
            }
            Action::ConvertToLineless => {
                board_state.submit_at_cursor(session, GameCommand::Propose(Proposal::CarryToPlane))?
            }
            Action::PlayComputer => self.play_computer()?,
            Action::PauseBots => session.set_paused(!session.bots.is_paused()),
            Action::StepBots => game::step_bots(board_state, session),
            Action::ShowValidMoves => game::toggle_valid_moves(session, board_state, preferences.get()),

            Action::ClearBoard if context.state.phase == GamePhase::Free => self.clear_board()?,
            Action::ClearBoard => *confirmation = Some(Confirmation::ClearBoard),
            Action::Tool(tool)
                if context.needs_free_board_for(tool)
                    && (context.is_board_empty() || context.record.is_unmodified()) =>
            {
                self.start_editing(tool)?
            }
            Action::Tool(tool) if context.needs_free_board_for(tool) => {
                *confirmation = Some(Confirmation::EditBoard(tool))
            }
            Action::Tool(tool) => intent = tools::toggle_tool(pointer, tool, context),
            Action::PlacementMode(placement) => pointer.set_placement(placement),
            Action::NextTangentPoint => intent = pointer.select_next_tangent_point(context),
            Action::Ghost => {
                intent = pointer.click_target(hit_test.find_target_for_tool(Tool::Ghost), Tool::Ghost, context)
            }
            Action::Anchor => {
                intent =
                    pointer.click_target(HitTarget::Anchor(hit_test.find_anchor()), hit_test.get_active_tool(), context)
            }
            Action::Click if pointer.has_keyboard_cursor() => {
                intent = pointer.click_target(hit_test.find_target(), hit_test.get_active_tool(), context)
            }
            Action::Click | Action::KeyboardCursor => pointer.toggle_keyboard_cursor(context),
            Action::MoveCursor(direction) => {
                intent = tools::move_cursor(pointer, notifications, direction, CURSOR_STEP_DISTANCE, context)
            }
            Action::NudgeCursor(direction) => {
                intent = tools::move_cursor(pointer, notifications, direction, CURSOR_NUDGE_DISTANCE, context)
            }
            Action::ZoomIn => pointer.zoom_by(ZOOM_STEP.powi(2), context),
            Action::ZoomOut => pointer.zoom_by(ZOOM_STEP.powi(-2), context),
            Action::ZoomToFit => pointer.zoom_by(0.0, context),
            Action::ClearGhosts => tools::clear_ghosts(board_state, session, preferences.get())?,
            Action::GhostsOnLiberties => {
                tools::fill_liberties(board_state, session, notifications, pointer, preferences.get())?
            }
            Action::FillWithGhosts => intent = tools::request_fill(pointer, context),
            Action::ShowGhosts => board_state.share_ghosts(session)?,
            Action::ShowCapture => tools::toggle_captures(board_state, notifications, session, preferences.get()),
            Action::LineBack => self.step_line(-1),
            Action::LineForward => self.step_line(1),
            Action::OtherSideFirst => tools::swap_query_sides(board_state),

            Action::Hint | Action::ShowSolution if is_in_lesson => board_state.show_solution(session),
            Action::Hint | Action::ShowSolution => {
                session.request_hint(session.bot_requests.create_hint_request(context.record, context.cursor.replay()))
            }
            Action::TryLine if board_state.is_live() => board_state.start_scratch_line(session)?,
            Action::TryLine | Action::LeaveLesson => board_state.return_to_live_game(session),
            Action::KeepVariation => review::save_variation(board_state, session, notifications, keymap)?,
            Action::Navigation(navigation) => {
                board_state.go_to_node(session, review::find_destination(context, navigation))
            }
            Action::PlayFromHere => board_state.move_head_to_cursor(session)?,
            Action::Promote => board_state.annotate_node(session, Annotation::Promote)?,
            Action::DeleteVariation => *confirmation = Some(review::create_delete_prompt(context)),
            Action::Analyse => reviewer.is_analysing ^= true,
            Action::FindMistakes => review::toggle_review(session, context.cursor.line().last().copied()),
            Action::NextMistake => board_state
                .go_to_node(session, reviewer.find_next_mistake(context).unwrap_or(context.cursor.get_node())),
            Action::RetryMistake => reviewer.start_retry(board_state, session, preferences.get())?,
            Action::ShowBetter => reviewer.show_better_move(board_state, session, preferences.get()),

            Action::MakeProblem => exercises::save_problem(reviewer, notifications, context),
            Action::UserProblem => _ = reviewer.start_user_problem(board_state, session, preferences.get()),
            Action::NextLesson => exercises::start_next_lesson(board_state, notifications, session, preferences.get()),
            Action::RetryLesson => exercises::restart_lesson(board_state, session),

            Action::Present => session.set_presenting(!session.is_presenting()),
            Action::Follow => self.follower.resume_following(),

            Action::Save => self.save_file(),
            Action::Copy => file::copy_game(notifications, session.game().record()),
            Action::CopyMoves => file::copy_moves(notifications, session.game().record()),
            Action::CopyTurn => online::copy_turn(session, notifications)?,
            Action::Paste => notifications.push_request(FrontendRequest::Paste),
            Action::Quit | Action::EndAndQuit => self.save_and_quit(action == Action::EndAndQuit),

            Action::ConfirmStones => preferences.get_mut().confirm_stones ^= true,
            Action::ToggleSnap => preferences.get_mut().is_snap_enabled ^= true,
            Action::Sound => preferences.get_mut().sound ^= true,
            Action::Toggle(overlay) => self.get_overlays_mut().toggle(overlay),
            Action::Preset(preset) => *self.get_overlays_mut() = context.get_overlays().with_preset(preset),
            Action::Open(page) => notifications.push_request(FrontendRequest::Open(page)),
            Action::Cancel => self.cancel_innermost()?,
        }
        self.handle_intent(intent);
        Ok(())
    }
}
