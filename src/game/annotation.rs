//! Edits comments, marks, names and komi, and promotes or deletes variations.

use super::{Actor, Annotation, CommandError, CommandResult, Game, GameEvent, replay, require_seat};
use crate::record::{GameSettings, Mark, MarkSymbol, NodeId, Record, is_on_board};
use crate::rules::IllegalMove;

impl Game {
    pub(super) fn apply_annotation(&mut self, actor: Actor, annotation: Annotation) -> CommandResult {
        match annotation {
            Annotation::Comment(node, text) => {
                check_length(&text)?;
                self.record.annotations_mut(self.validate_node(node)?).comment = text;
            }
            Annotation::Marks(node, marks) => {
                marks.iter().try_for_each(|mark| self.check_mark(mark))?;
                self.record.annotations_mut(self.validate_node(node)?).marks = marks;
            }
            Annotation::Name(colour, name) => {
                require_seat(actor, colour)?;
                check_length(&name)?;
                self.record.names[colour] = name;
            }
            _ if matches!(actor, Actor::Player(_)) => return Err(CommandError::NotForPlayers),
            Annotation::Komi(komi) => {
                GameSettings { komi, ..self.get_settings().clone() }.validate()?;
                if komi != self.get_settings().komi {
                    self.record.clear_review();
                }
                self.record.settings.komi = komi;
                self.increment_revision();
            }
            Annotation::Promote(node) => self.promote_variation(self.validate_node(node)?),
            Annotation::Delete(node) => return self.delete_node(self.validate_node(node)?),
        }
        Ok(vec![GameEvent::Annotated])
    }

    fn check_mark(&self, mark: &Mark) -> Result<(), CommandError> {
        if !is_on_board(mark.at, self.get_settings().size) {
            return Err(IllegalMove::OffBoard.into());
        }
        if let MarkSymbol::Label(text) = &mark.symbol { check_length(text) } else { Ok(()) }
    }

    fn delete_node(&mut self, node: NodeId) -> CommandResult {
        let parent = self.record[node].parent().ok_or(CommandError::DeleteRoot)?;
        let moves_head = self.record.iter_ancestors(self.head.get_node()).any(|ancestor| ancestor == node);
        if moves_head {
            self.set_head(parent);
        }
        self.record.delete_subtree(node);
        self.transient_state.undone_from = None;
        self.epoch = replay::allocate_epoch();
        let mut events = vec![if moves_head { GameEvent::HeadMoved } else { GameEvent::Annotated }];
        self.apply_automatic_steps(&mut events);
        Ok(events)
    }
}

pub(super) fn check_length(text: &str) -> Result<(), CommandError> {
    if text.len() > Record::MAX_TEXT_BYTES { Err(CommandError::TextTooLong) } else { Ok(()) }
}
