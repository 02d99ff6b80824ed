//! Finds and marks dead stones, for scoring or for the player's private estimate.

use super::BoardState;
use crate::app::ActionResult;
use crate::game::{GameCommand, GamePhase};
use crate::net::PeerStatus;
use crate::plane::Point;
use crate::session::{Job, Session};

impl BoardState {
    /// Searches for dead stones and marks them, for an estimate or at the end of a game between two humans. Online, the
    /// host or a disconnected guest searches if assistance is allowed. Any manual mark cancels the search.
    pub fn propose_dead_stones(&mut self, session: &mut Session) {
        let game = session.game();
        let transient_state = session.game().transient_state();
        let is_unmarked = game.get_state().phase == GamePhase::Marking
            && game.get_dead_stones().is_empty()
            && transient_state.accepted == Default::default();
        let is_scoring = is_unmarked
            && self.is_live()
            && self.cursor.get_node() == game.record().head()
            && !session.seats.has_computer()
            && session.get_online_status().is_none_or(|connection| {
                let is_searcher = connection.is_host
                    || (connection.peer_status == PeerStatus::Lost && !session.seats.is_spectating());
                !self.is_shared(session) || (is_searcher && session.get_allowed_assistance().reading)
            });
        if !is_scoring && self.marks.estimated_dead_stones.is_none() {
            self.dead_stone_job = None;
            self.has_searched_dead_stones &= self.cursor.replay().get_state().phase == GamePhase::Marking;
        } else if !std::mem::replace(&mut self.has_searched_dead_stones, true) {
            let (board, request) = session
                .bot_requests
                .create_hint_request(self.displayed_game.get_game(session).record(), self.cursor.replay());
            self.dead_stone_job =
                Some(session.start_job(request.cancellation_token.clone(), move || {
                    crate::bot::find_dead_stones(&board, &request)
                }));
        } else if let Some(groups) =
            Job::take_result(&mut self.dead_stone_job).flatten().filter(|groups| !groups.is_empty())
        {
            // The player did not request these marks, so an error is not reported.
            self.mark_dead_groups(session, groups, true).ok();
        }
    }

    pub fn is_searching_dead_stones(&self) -> bool {
        self.dead_stone_job.is_some()
    }

    /// Sets the status of `groups` in the private estimate if there is one, and otherwise in the game being scored.
    pub fn mark_dead_groups(&mut self, session: &mut Session, groups: Vec<Point>, is_dead: bool) -> ActionResult {
        self.dead_stone_job = None;
        if self.marks.estimated_dead_stones.is_none() {
            return self.submit_at_cursor(session, GameCommand::MarkDead { groups, dead: is_dead });
        }
        self.marks.set_estimated_status(self.cursor.replay().board(), &groups, is_dead);
        Ok(())
    }
}
