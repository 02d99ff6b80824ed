//! Edits to the record's local data, which is neither sent to a peer nor included in the state that peers compare.

use super::annotation::check_length;
use super::{ColouredGhostEdit, CommandError, CommandResult, Game, GameEvent};
use crate::plane::Point;
use crate::record::{GameInfo, MistakeAnnotation, NodeId, PositionEvaluation, Record, is_on_board};
use crate::rules::IllegalMove;

#[derive(Clone, Debug, PartialEq)]
pub enum LocalEdit {
    /// Edits the coloured ghosts of `node`, or of the head if it is `None`.
    ColouredGhosts {
        node: Option<NodeId>,
        edit: ColouredGhostEdit,
    },
    GameInfo(GameInfo),
    /// Stores the evaluation, unless the node has a deeper one.
    Evaluation(NodeId, PositionEvaluation),
    /// Replaces all findings from the root down to `end`.
    Findings {
        end: NodeId,
        findings: Vec<(NodeId, MistakeAnnotation)>,
    },
}

impl Game {
    /// Applies `local_edit`, and returns its events. Fails without changing the game if a node or a value is invalid.
    pub fn apply_local_edit(&mut self, local_edit: LocalEdit) -> CommandResult {
        match local_edit {
            LocalEdit::ColouredGhosts { node, edit } => {
                return self.edit_ghosts(node, |board, ghosts| edit.apply_to(board, ghosts));
            }
            LocalEdit::GameInfo(game_info) => {
                game_info.iter_sgf_properties().try_for_each(|(_, text)| check_length(text))?;
                self.record.info = game_info;
            }
            LocalEdit::Evaluation(node, evaluation) => {
                self.check_estimate(node, evaluation.is_valid(), evaluation.iter_positions())?;
                if !self.record.store_evaluation(node, evaluation) {
                    return Ok(Vec::new());
                }
            }
            LocalEdit::Findings { end, findings } => {
                let line = self.record.get_path_to(self.validate_node(end)?);
                findings.iter().try_for_each(|(node, finding)| {
                    self.check_estimate(*node, finding.is_valid(), finding.iter_positions())
                })?;
                for node in line {
                    if self.record[node].get_annotations().mistake.is_some() {
                        self.record.annotations_mut(node).mistake = None;
                    }
                }
                for (node, finding) in findings {
                    self.record.annotations_mut(node).mistake = Some(finding);
                }
            }
        }
        Ok(vec![GameEvent::Annotated])
    }

    /// Copies the local data from `previous`, an older record of the same game, because a peer's copy lacks it.
    pub fn copy_local_edits(&mut self, previous: &Record) {
        self.record.info = previous.info.clone();
        for id in previous.iter_subtree(Record::ROOT) {
            let previous_notes = previous[id].get_annotations();
            let has_local_edits = previous_notes.coloured_ghosts.is_some()
                || previous_notes.evaluation.is_some()
                || previous_notes.mistake.is_some();
            if has_local_edits && self.record.contains(id) {
                let notes = self.record.annotations_mut(id);
                notes.coloured_ghosts = previous_notes.coloured_ghosts.clone();
                notes.evaluation = previous_notes.evaluation;
                notes.mistake = previous_notes.mistake.clone();
            }
        }
    }

    /// Rejects an unknown node, an invalid value or an off-board position, any of which would make the save unreadable.
    fn check_estimate(
        &self,
        node: NodeId,
        is_valid: bool,
        mut positions: impl Iterator<Item = Point>,
    ) -> Result<(), CommandError> {
        self.validate_node(node)?;
        let is_valid = is_valid && positions.all(|position| is_on_board(position, self.get_settings().size));
        if is_valid { Ok(()) } else { Err(IllegalMove::OffBoard.into()) }
    }
}
