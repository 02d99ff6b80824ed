//! Answers the open prompt, or cancels the operation in progress.

use crate::app::actions::{Confirmation, PendingPrompt};
use crate::app::{ActionResult, App, Frontend, PromptAnswer, Tool};
use crate::game::{GameCommand, GamePhase, Proposal};
use crate::session::HostAction;

impl App {
    pub fn answer_prompt(&mut self, answer: PromptAnswer) {
        let prompt = PendingPrompt::find_prompt(self.confirmation.take(), &self.session);
        let is_yes = answer == PromptAnswer::Yes;
        self.try_change(|app| {
            match prompt {
                Some(PendingPrompt::Local(confirmation)) if is_yes => app.execute_confirmation(confirmation)?,
                Some(PendingPrompt::Proposal(open_proposal)) if is_yes => {
                    app.session.submit_command(GameCommand::Agree(open_proposal.proposal))?
                }
                Some(PendingPrompt::Proposal(_)) => app.session.submit_command(GameCommand::Decline)?,
                Some(PendingPrompt::JoinRequest(join_request)) => {
                    app.session.apply_host_action(HostAction::AnswerJoinRequest {
                        code: join_request.code,
                        is_accepted: is_yes,
                    })?
                }
                Some(PendingPrompt::Local(_)) | None => {}
            }
            Ok(())
        });
    }

    fn execute_confirmation(&mut self, confirmation: Confirmation) -> ActionResult {
        let Self { session, board_state, .. } = self;
        match confirmation {
            Confirmation::Stone(stone) => self.request_placement(stone)?,
            Confirmation::Resign(colour) => board_state.submit_at_head(session, GameCommand::Resign(colour))?,
            Confirmation::EndNow { .. } => {
                board_state.submit_at_head(session, GameCommand::Propose(Proposal::EndNow))?
            }
            Confirmation::SelfCapture { stone, .. } => self.place_stone(stone)?,
            Confirmation::Delete { .. } => board_state.delete_variation(session)?,
            Confirmation::ResumeBotGame { colour, bot } => session.set_seat(colour, bot.into()),
            Confirmation::PlayFromHere => board_state.move_head_to_cursor(session)?,
            Confirmation::EditBoard(tool) => self.start_editing(tool)?,
            Confirmation::ClearBoard => {
                self.start_editing(Tool::Play)?;
                if self.get_context().state.phase == GamePhase::Free {
                    self.clear_board()?;
                }
            }
            Confirmation::LeaveOnline => session.leave_online_game(),
            Confirmation::SaveCopy => self.save_copy(),
            Confirmation::QuitUnsaved { ends_game } => self.quit(ends_game),
        }
        Ok(())
    }

    /// Cancels one active mode or operation per call, innermost first.
    pub(super) fn cancel_innermost(&mut self) -> ActionResult {
        let had_messages = !self.notifications.list_notices().is_empty() || self.notifications.get_callout().is_some();
        self.notifications.clear();
        self.preferences.dismiss_welcome();
        let Self { session, board_state, pointer, .. } = self;
        let context = board_state.create_context(session, self.preferences.get());
        if pointer.cancel_innermost() {
            return Ok(());
        }
        if context.marks.has_query_marks()
            || context.active_query.is_some_and(|query| query.is_pinned)
            || session.analysis.is_finding_hint()
        {
            board_state.clear_query_results();
            session.analysis.cancel_hint();
        } else if session.analysis.get_review_progress().is_some() {
            session.analysis.cancel_review();
        } else if !board_state.is_live() {
            board_state.return_to_live_game(session);
        } else if context.is_in_variation() {
            let played_node = context.record.get_played_tip();
            board_state.submit_at_head(session, GameCommand::Propose(Proposal::GoTo(played_node)))?;
        } else if !context.is_at_head() {
            board_state.go_to_head(session);
        } else if context.get_own_proposal().is_some() {
            session.submit_command(GameCommand::Decline)?;
        } else if !had_messages && pointer.has_keyboard_cursor() && self.frontend == Frontend::Window {
            pointer.toggle_keyboard_cursor(context);
        }
        Ok(())
    }
}
