//! Edits the free board, and checks that play can continue from it.

use super::{BoardEdit, CommandError, CommandResult, Game, GamePhase};
use crate::record::{NodeStep, RefereeMode};
use crate::rules::{Colour, Effect, Stone};

impl Game {
    pub(super) fn edit_board(&mut self, edit: BoardEdit) -> CommandResult {
        self.require_phase(GamePhase::Free)?;
        let board = self.get_board();
        match edit {
            BoardEdit::Add(stone) => {
                board.check_placement(stone.at)?;
                self.add_setup_step(Vec::new(), vec![stone], Some(stone.colour.opponent()), None)
            }
            BoardEdit::RemoveStone(position) => self.add_setup_step(
                vec![board.get_stone_at(position).ok_or(CommandError::NoStone)?],
                Vec::new(),
                None,
                None,
            ),
            BoardEdit::Move { from, to } => {
                let stone = board.get_stone_at(from).ok_or(CommandError::NoStone)?;
                let mut edited_board = board.clone();
                edited_board.apply(&Effect::Setup { removed: vec![stone], added: Vec::new() });
                edited_board.check_placement(to)?;
                self.add_setup_step(vec![stone], vec![Stone::new(stone.colour, to)], None, None)
            }
            BoardEdit::Clear => {
                let stones = Some(board.list_stones()).filter(|stones| !stones.is_empty());
                self.add_setup_step(stones.ok_or(CommandError::NoStone)?, Vec::new(), None, None)
            }
            BoardEdit::RemoveGroup(position) => {
                let colour = board.get_stone_at(position).ok_or(CommandError::NoStone)?.colour;
                let group =
                    board.find_group(position).into_iter().map(|position| Stone::new(colour, position)).collect();
                self.add_setup_step(group, Vec::new(), None, None)
            }
        }
    }

    pub(super) fn check_can_continue(&self) -> Result<(), CommandError> {
        self.require_phase(GamePhase::Free)?;
        let stones_without_liberties =
            self.get_board().as_go_queries().map(|reading| reading.find_stones_without_liberties()).unwrap_or_default();
        if stones_without_liberties.is_empty() {
            Ok(())
        } else {
            Err(CommandError::NoLiberty(stones_without_liberties))
        }
    }

    pub(super) fn add_setup_step(
        &mut self,
        removed: Vec<Stone>,
        added: Vec<Stone>,
        to_move: Option<Colour>,
        mode: Option<RefereeMode>,
    ) -> CommandResult {
        let mut events =
            vec![self.advance_head(NodeStep::Setup { effect: Effect::Setup { removed, added }, to_move, mode })?];
        self.apply_automatic_steps(&mut events);
        Ok(events)
    }
}
