//! Controls bots and engines during the marking of dead groups.

use super::{BotAction, BotContext, SharedEngine};
use crate::bot;
use crate::engine::{EngineClock, GameCommands};
use crate::game::{Game, GameCommand};
use crate::plane::Point;
use crate::rules::{Colour, PerColour};
use crate::session::jobs::{Job, Jobs};
use crate::session::{LocalControl, SessionNotice};

/// The number of times that two programs resume play after a dispute before the built-in estimate is used.
const MAX_RESUMPTIONS: usize = 2;

/// The dead stones according to the strongest built-in bot, and to each seated engine that responded.
#[derive(Default)]
struct DeadStoneEstimates {
    built_in: Vec<Point>,
    engines: Vec<Vec<Point>>,
}

#[derive(Default)]
pub(super) struct DeadStoneMarker {
    job: Option<Job<DeadStoneEstimates>>,
    /// The stones that the bots consider dead. It is `None` until the estimate has finished.
    proposed: Option<Vec<Point>>,
    /// The revision that each colour last accepted, which prevents a guest from repeating the request.
    accepted_revision: PerColour<Option<u64>>,
    resumption_count: usize,
}

impl DeadStoneMarker {
    pub fn restart(&mut self) {
        *self = Self { resumption_count: self.resumption_count, ..Self::default() };
    }

    pub fn poll_marking(
        &mut self,
        context: &BotContext,
        engines: &PerColour<Option<SharedEngine>>,
        jobs: &mut Jobs,
    ) -> Option<BotAction> {
        if let Some(action) = Job::take_result(&mut self.job)
            .and_then(|estimates| self.apply_estimates(estimates.unwrap_or_default(), context))
        {
            return Some(action);
        }
        let game = context.game;
        let transient_state = context.game.transient_state();
        let Some(proposed) = &self.proposed else {
            self.job.get_or_insert_with(|| start_estimate_job(context, engines, jobs));
            return None;
        };
        // A peer's marks are never reverted, only left unaccepted, because a remote bot could restore them endlessly.
        if context.seats.control == LocalControl::Both
            && !context.seats.has_only_computers()
            && let Some(side) = Colour::BOTH.into_iter().find(|&side| context.seats.is_computer(side))
            && let Some(correction) = find_mark_correction(game, side, proposed).filter(|_| context.can_act)
        {
            return Some(correction);
        }
        let is_fair =
            || context.seats.control == LocalControl::Both || !changes_winner(game, proposed, game.get_dead_stones());
        let needs_to_accept = |&side: &Colour| {
            context.seats.is_computer(side)
                && !transient_state.accepted[side]
                && self.accepted_revision[side] != Some(transient_state.revision)
        };
        let side = Colour::BOTH.into_iter().find(needs_to_accept).filter(|_| context.can_act && is_fair())?;
        self.accepted_revision[side] = Some(transient_state.revision);
        Some(BotAction::Submit(GameCommand::AcceptCount(side), None))
    }

    fn apply_estimates(&mut self, estimates: DeadStoneEstimates, context: &BotContext) -> Option<BotAction> {
        let game = context.game;
        let differs = |engine_estimate: &Vec<Point>| changes_winner(game, &estimates.built_in, engine_estimate);
        let is_disputed = context.seats.has_only_computers() && estimates.engines.iter().any(differs);
        if is_disputed && self.resumption_count < MAX_RESUMPTIONS {
            self.resumption_count += 1;
            return Some(BotAction::Submit(GameCommand::Resume, None));
        }
        let mut groups = estimates.engines.into_iter().next().filter(|_| !is_disputed).unwrap_or(estimates.built_in);
        groups.retain(|&position| game.get_board().get_stone_at(position).is_some());
        self.proposed = Some(groups.clone());
        // Existing marks are not overwritten.
        let should_mark = game.get_dead_stones().is_empty() && (is_disputed || !groups.is_empty());
        let notice = is_disputed.then_some(SessionNotice::Disputed);
        should_mark.then_some(BotAction::Submit(GameCommand::MarkDead { groups, dead: true }, notice))
    }
}

/// Returns a command that unmarks living stones of `side`, or marks opposing dead stones that change the winner.
/// Incorrect marks in favour of `side` are accepted.
fn find_mark_correction(game: &Game, side: Colour, proposed: &[Point]) -> Option<BotAction> {
    let board = game.get_board();
    let marked = game.get_dead_stones();
    let is_own = |position: Point| board.get_stone_at(position).is_some_and(|stone| stone.colour == side);
    let dead: Vec<_> = proposed.iter().flat_map(|&position| board.find_group(position)).collect();
    let living: Vec<_> =
        marked.iter().copied().filter(|&position| is_own(position) && !dead.contains(&position)).collect();
    if !living.is_empty() {
        let unmark = GameCommand::MarkDead { groups: living, dead: false };
        return Some(BotAction::Submit(unmark, Some(SessionNotice::ObjectsToMarks(side))));
    }
    let unmarked_dead: Vec<_> =
        dead.into_iter().filter(|&position| !is_own(position) && !marked.contains(&position)).collect();
    let is_decisive = changes_winner(game, marked, &[marked, &unmarked_dead].concat());
    let mark = GameCommand::MarkDead { groups: unmarked_dead, dead: true };
    is_decisive.then_some(BotAction::Submit(mark, Some(SessionNotice::InsistsOnMarks(side))))
}

fn start_estimate_job(
    context: &BotContext,
    engines: &PerColour<Option<SharedEngine>>,
    jobs: &mut Jobs,
) -> Job<DeadStoneEstimates> {
    let engines: Vec<_> = Colour::BOTH.iter().filter_map(|&colour| engines[colour].clone()).collect();
    let game = context.game;
    let board = context.game.get_board().clone();
    let commands = GameCommands::from_game(context.game);
    let request = context.bot_requests.create_strongest_request(game);
    let clock = EngineClock { game_clock: None, think_time: context.bot_requests.max_think_time };
    jobs.start_job(request.cancellation_token.clone(), move || {
        let query_engine = |engine: &SharedEngine| {
            engine.run_query(&request, clock, |engine, timeout| engine.request_dead_stones(&commands, timeout)).ok()
        };
        DeadStoneEstimates {
            built_in: bot::find_dead_stones(&board, &request),
            engines: engines.iter().filter_map(query_engine).collect(),
        }
    })
}

fn changes_winner(game: &Game, dead: &[Point], other_dead: &[Point]) -> bool {
    let compute_winner = |marks| game.compute_black_lead(marks).partial_cmp(&0.0);
    compute_winner(dead) != compute_winner(other_dead)
}
