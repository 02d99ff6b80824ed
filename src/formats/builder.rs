//! Builds a record from a file's moves. A rule violation produces a warning, because the game has already been played;
//! only a move that cannot be applied to the board is an error.

use super::error::ReadErrorKind;
use super::limits::{FileLimit, ReadBudget};
use super::warning::{ImportWarning, format_without_remedy};
use crate::game::{GamePhase, PlayState, Replay};
use crate::record::{Annotations, NodeId, NodeStep, Record};
use crate::rules::notation::format_move;
use crate::rules::{Board, Colour, Effect, IllegalMove, Move};

/// A record with the warnings that its import produced.
pub struct ImportedRecord {
    pub record: Record,
    pub warnings: Vec<ImportWarning>,
}

pub struct RecordBuilder {
    record: Record,
    replay: Replay,
    warnings: Vec<ImportWarning>,
    /// Whether suicide is legal, as in rule sets that the program recognises but does not implement.
    pub allows_suicide: bool,
    /// Whether every step is a move. Moves are computed by the rules, so only other steps need validation.
    has_only_moves: bool,
}

impl RecordBuilder {
    /// Creates a builder at the root of `record`, whose stones must be on distinct lattice points. Fails if `budget`
    /// has no game left.
    pub fn new(record: Record, budget: &mut ReadBudget) -> Result<Self, ReadErrorKind> {
        budget.spend_game()?;
        let replay = Replay::from_node(&record, Record::ROOT);
        Ok(Self { replay, record, warnings: Vec::new(), allows_suicide: false, has_only_moves: true })
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn get_board(&self) -> &Board {
        self.replay.board()
    }

    pub fn get_state(&self) -> PlayState {
        self.replay.get_state()
    }

    pub fn get_node(&self) -> NodeId {
        self.replay.get_node()
    }

    pub fn notes_mut(&mut self, node: NodeId) -> &mut Annotations {
        self.record.annotations_mut(node)
    }

    pub fn go_to(&mut self, node: NodeId) {
        if node != self.get_node() {
            self.replay.go_to(&self.record, node);
        }
    }

    pub fn add_step(&mut self, step: NodeStep, budget: &mut ReadBudget) -> Result<(), ReadErrorKind> {
        budget.spend_node()?;
        self.has_only_moves &= matches!(step, NodeStep::Move(_));
        budget.spend_values(count_changed_stones(&step))?;
        let node = self.record.add_node(self.get_node(), step).map_err(|_| FileLimit::Nodes)?;
        self.go_to(node);
        Ok(())
    }

    /// Returns the colour that places the next stone, for formats that do not record colours.
    pub fn get_next_mover(&self) -> Colour {
        let to_move = self.get_state().to_move;
        if self.get_board().must_pass(to_move) { to_move.opponent() } else { to_move }
    }

    /// Plays a move, after inserting a forced pass that the file omits. The move number is used in error messages.
    pub fn play_move(
        &mut self,
        move_number: usize,
        colour: Colour,
        played_move: Move,
        budget: &mut ReadBudget,
    ) -> Result<(), ReadErrorKind> {
        if colour != self.get_state().to_move && self.get_board().must_pass(colour.opponent()) {
            self.insert_implied_pass(colour.opponent(), budget)?;
        }
        let (effect, violation) = self.evaluate_move(colour, played_move).map_err(|illegal| {
            let source_text = format!("{colour} {}", self.format_move(played_move));
            match (ReadErrorKind::from_invalid_move(move_number, source_text, format_without_remedy(&illegal)), illegal)
            {
                (ReadErrorKind::Malformed(reason), IllegalMove::Occupied | IllegalMove::Overlap) => {
                    ReadErrorKind::Occupied(reason)
                }
                (cause, _) => cause,
            }
        })?;
        let state = self.get_state();
        let is_out_of_turn = colour != state.to_move && state.last_move.is_some() && state.phase == GamePhase::Playing;
        self.add_step(NodeStep::Move(effect), budget)?;
        if is_out_of_turn {
            self.add_warning(ImportWarning::MovedTwice(colour));
        }
        if let Some(rule) = violation {
            self.add_warning(ImportWarning::RuleViolation { colour, played: self.format_move(played_move), rule });
        }
        Ok(())
    }

    fn evaluate_move(&self, colour: Colour, played_move: Move) -> Result<(Effect, Option<IllegalMove>), IllegalMove> {
        match self.get_board().judge(colour, played_move) {
            Ok(effect) => Ok((effect, None)),
            Err(IllegalMove::FlipsNothing) => Err(IllegalMove::FlipsNothing),
            Err(illegal) => {
                let is_allowed = illegal == IllegalMove::Suicide && self.allows_suicide;
                Ok((self.get_board().force_move(colour, played_move)?, (!is_allowed).then_some(illegal)))
            }
        }
    }

    /// Adds a pass by `colour`. Variations that omit the same pass share one node for it.
    fn insert_implied_pass(&mut self, colour: Colour, budget: &mut ReadBudget) -> Result<(), ReadErrorKind> {
        let pass = NodeStep::Move(Effect::Pass(colour));
        match self.record[self.get_node()].children().last().filter(|&&child| *self.record[child].step() == pass) {
            Some(&existing_child) => self.go_to(existing_child),
            None => self.add_step(pass, budget)?,
        }
        Ok(())
    }

    fn format_move(&self, played_move: Move) -> String {
        let settings = &self.record.settings;
        format_move(settings.rules.get_description().surface, settings.size, played_move)
    }

    /// Records `warning`. A position-specific one is also stored in the current node, up to `MAX_WARNING_BYTES`.
    pub fn add_warning(&mut self, warning: ImportWarning) {
        const MAX_WARNING_BYTES: usize = 600;
        if warning.is_position_specific() {
            let stored_text = self.record.annotations_mut(self.replay.get_node()).warning.get_or_insert_default();
            if stored_text.len() < MAX_WARNING_BYTES {
                stored_text.extend([if stored_text.is_empty() { "" } else { ". " }, &warning.to_string()]);
            }
        }
        self.warnings.push(warning);
    }

    /// Appends the automatic steps at the end of a line: a forced pass, or the ending that the position implies.
    pub fn add_automatic_steps(&mut self, budget: &mut ReadBudget) -> Result<(), ReadErrorKind> {
        while let Some(step) = self.replay.find_automatic_step() {
            self.add_step(step, budget)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<ImportedRecord, ReadErrorKind> {
        self.record.set_head(self.record.find_main_line_end());
        // Validation replays the whole game again, which would be a quarter of the import time.
        if self.has_only_moves {
            debug_assert_eq!(self.record.validate(), Ok(()));
        } else {
            self.record.validate().map_err(|error| ReadErrorKind::from_reason(error.kind))?;
        }
        self.record.extract_game_info();
        self.record.compact_ghosts();
        Ok(ImportedRecord { record: self.record, warnings: self.warnings })
    }
}

/// Counts the stones that `step` captures or flips. The file does not list them, but they count against
/// `FileLimit::Values`.
pub fn count_changed_stones(step: &NodeStep) -> usize {
    step.get_effect().map_or(0, |effect| effect.get_removed_stones().len() + effect.get_flipped_points().len())
}
