//! The board and the state at one node of a record. It moves between nodes by applying and reverting effects.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::record::{GameResult, GameSettings, NodeId, NodeStep, Record, RefereeMode};
use crate::rules::{Board, Colour, Effect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GamePhase {
    Playing,
    /// The board can be edited, and the rules are not enforced.
    Free,
    /// The players are marking dead groups.
    Marking,
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayState {
    pub phase: GamePhase,
    pub to_move: Colour,
    /// The number of stones and passes played so far.
    pub move_count: usize,
    /// The number of consecutive passes that end at this node.
    pub pass_count: usize,
    /// The node of the latest move, unless the board was edited since.
    pub last_move: Option<NodeId>,
    end_node: Option<NodeId>,
}

impl PlayState {
    const BEFORE_ROOT: PlayState = PlayState {
        phase: GamePhase::Playing,
        to_move: Colour::Black,
        move_count: 0,
        pass_count: 0,
        last_move: None,
        end_node: None,
    };

    fn apply_step(self, node: NodeId, step: &NodeStep, settings: &GameSettings) -> Self {
        let playing = PlayState { phase: GamePhase::Playing, pass_count: 0, end_node: None, ..self };
        match step {
            NodeStep::Empty => self,
            NodeStep::Move(effect) => {
                let mover = effect.to_move().map_or(self.to_move, |(colour, _)| colour);
                let move_count = self.move_count + 1;
                let pass_count = if matches!(effect, Effect::Pass(_)) { self.pass_count + 1 } else { 0 };
                let is_long =
                    settings.rules.get_long_game_threshold(settings.size).is_some_and(|limit| self.move_count >= limit);
                let ends_play = settings.rules.get_description().is_go && pass_count >= if is_long { 1 } else { 2 };
                let placing_handicap = settings.free_handicap && move_count < settings.handicap && pass_count == 0;
                PlayState {
                    phase: if ends_play { GamePhase::Marking } else { GamePhase::Playing },
                    to_move: if placing_handicap { Colour::Black } else { mover.opponent() },
                    move_count,
                    pass_count,
                    last_move: Some(node),
                    end_node: None,
                }
            }
            NodeStep::Setup { to_move, mode, .. } => {
                let is_free = mode.map_or(self.phase == GamePhase::Free, |mode| mode == RefereeMode::Free);
                let phase = if is_free { GamePhase::Free } else { GamePhase::Playing };
                PlayState { phase, to_move: to_move.unwrap_or(self.to_move), last_move: None, ..playing }
            }
            NodeStep::Marking => PlayState { phase: GamePhase::Marking, ..playing },
            NodeStep::Resume => playing,
            NodeStep::End(_) => PlayState { phase: GamePhase::Over, end_node: Some(node), ..self },
        }
    }
}

/// The board and the state at one node. It represents both the game's head and each user's review cursor.
#[derive(Clone, Debug)]
pub struct Replay {
    board: Board,
    /// The nodes from the root to the current node, each with the state after it.
    path: Vec<(NodeId, PlayState)>,
}

impl Replay {
    pub fn from_node(record: &Record, node: NodeId) -> Self {
        let mut replay =
            Self { board: Board::new_empty(record.settings.rules, record.settings.size), path: Vec::new() };
        replay.go_to(record, node);
        replay
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn get_node(&self) -> NodeId {
        self.path.last().map_or(Record::ROOT, |&(node, _)| node)
    }

    pub fn get_state(&self) -> PlayState {
        self.path.last().map_or(PlayState::BEFORE_ROOT, |&(_, state)| state)
    }

    /// Returns the nodes from the root to the current node, each with the state after it.
    pub fn path(&self) -> &[(NodeId, PlayState)] {
        &self.path
    }

    pub fn get_game_result<'a>(&self, record: &'a Record) -> Option<&'a GameResult> {
        record[self.get_state().end_node?].step().get_result()
    }

    /// Moves to `target` in time linear in the distance. `record` must still contain the nodes of the current path.
    pub fn go_to(&mut self, record: &Record, target: NodeId) {
        let is_on_path =
            |node: &NodeId| self.path.get(record[*node].depth()).is_some_and(|(path_node, _)| path_node == node);
        let pending: Vec<_> = record.iter_ancestors(target).take_while(|node| !is_on_path(node)).collect();
        let shared_length = record[target].depth() + 1 - pending.len();
        for effect in self.path.drain(shared_length..).rev().filter_map(|(node, _)| record[node].step().get_effect()) {
            self.board.revert(effect);
        }
        for node in pending.into_iter().rev() {
            let step = record[node].step();
            if let Some(effect) = step.get_effect() {
                self.board.apply(effect);
            }
            self.path.push((node, self.get_state().apply_step(node, step, &record.settings)));
        }
    }

    /// Returns the step that the rules force next, if any: the end of the game, or a forced pass.
    pub fn find_automatic_step(&self) -> Option<NodeStep> {
        let PlayState { phase: GamePhase::Playing, to_move, .. } = self.get_state() else { return None };
        let game_result = self.board.find_terminal_state().map(|verdict| NodeStep::End(Box::new(verdict.into())));
        game_result.or_else(|| self.board.must_pass(to_move).then_some(NodeStep::Move(Effect::Pass(to_move))))
    }
}

/// Returns a process-wide unique epoch. Epochs are only compared for equality, so allocation order has no effect.
pub(super) fn allocate_epoch() -> u64 {
    static NEXT_EPOCH: AtomicU64 = AtomicU64::new(0);
    NEXT_EPOCH.fetch_add(1, Ordering::Relaxed)
}
