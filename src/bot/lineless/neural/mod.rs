//! Level 4: the network and its search, which select moves, analyse positions and find dead stones.

mod life_check;
mod mirror;
mod move_selection;
mod root_search;
mod strength_presets;

use move_selection::select_move;
use root_search::{PreviousSearch, RootSearch};
use strength_presets::StrengthPreset;

use super::end_conditions::has_captured_all_stones;
use crate::bot::search::NodeStats;
use crate::bot::{AnalysisReport, BoardMap, BotDecision, BotRequest, Strength, orient_value, orient_win_rate};
use crate::plane::Point;
use crate::rules::lineless::Lineless;
use crate::rules::{Move, Position};

/// A position is lost if the win rate is below this value and the deficit exceeds the board's size.
const RESIGNATION_WIN_RATE: f32 = 0.01;

/// The minimum number of stones per unit of area for a resignation. Earlier, a handicap game also appears lost.
const RESIGNATION_STONE_DENSITY: f32 = 0.35;

/// The bot resigns after this many consecutive lost positions, since a single evaluation can be wrong.
const RESIGNATION_TURN_COUNT: u32 = 3;

/// The number of simulations for finding dead stones on sizes up to 9. Larger boards get fewer.
const MARKING_VISITS: usize = 240;

/// The number of simulations in `estimate_ownership`.
const OWNERSHIP_VISITS: u32 = 16;

#[derive(Default)]
pub struct NeuralBot {
    previous: Option<PreviousSearch>,
    lost_turn_count: u32,
}

impl NeuralBot {
    pub fn choose_move(&mut self, position: &Lineless, request: &BotRequest) -> BotDecision {
        if has_captured_all_stones(position, request) {
            return BotDecision::Play(Move::Pass);
        }
        let preset = StrengthPreset::from(request.strength);
        let max_visits = (request.strength < Strength::FULL).then_some(preset.visits);
        let visits = request.visit_limit.into_iter().chain(max_visits).min();
        let mut search = RootSearch::new(position, request, visits, self.previous.take());
        let played_move = select_move(&mut search, preset);
        let best = search.list_children()[0];
        self.lost_turn_count = if is_lost(position, request, best.stats) { self.lost_turn_count + 1 } else { 0 };
        self.previous = Some(search.finish());
        // A game in which the bot would pass is scored instead.
        if self.lost_turn_count >= RESIGNATION_TURN_COUNT && played_move != Move::Pass {
            self.lost_turn_count = 0;
            return BotDecision::Resign;
        }
        BotDecision::Play(played_move)
    }

    pub fn analyse(&mut self, position: &Lineless, request: &BotRequest) -> AnalysisReport {
        let mut search = RootSearch::new(position, request, request.visit_limit, self.previous.take());
        search.run(1.0, &|_| true);
        search.ensure_visited(search.list_children()[0].edge);
        let report = search.create_report();
        self.previous = Some(search.finish());
        report
    }

    pub fn find_dead_stones(&self, position: &Lineless, request: &BotRequest) -> Vec<Point> {
        let visits = MARKING_VISITS * 9 / position.size().max(9);
        let mut search = RootSearch::new(position, request, Some(visits as u32), None);
        search.run(1.0, &|_| true);
        search.compute_ownership().find_dead_stones()
    }
}

/// Returns Black's expected ownership of each part of the board, from a short search.
pub fn estimate_ownership(position: &Lineless, request: &BotRequest) -> BoardMap {
    let mut search = RootSearch::new(position, request, Some(OWNERSHIP_VISITS), None);
    search.run(1.0, &|_| true);
    search.compute_ownership_map()
}

fn is_lost(position: &Lineless, request: &BotRequest, best: NodeStats) -> bool {
    let size = position.size() as f32;
    best.visits > 0
        && orient_win_rate(request.colour, best.win_rate()) < RESIGNATION_WIN_RATE
        && orient_value(request.colour, best.lead() - request.komi as f32) < -size
        && position.list_stones().len() as f32 >= RESIGNATION_STONE_DENSITY * size * size
}
