//! Decides whether one record holds all the data of another.
//!
//! Every struct is destructured without `..`, so a new field does not compile until it is compared here.

use super::{Annotations, GameInfo, GameNode, Record};
use crate::rules::{Colour, PerColour};

impl Record {
    /// Returns whether deleting `other` would lose nothing that `self` lacks. Nodes are matched by id.
    pub fn includes(&self, other: &Record) -> bool {
        let Record { settings, names, info: facts, nodes, head, played_tip: played_move } = other;
        self.settings == *settings
            && includes_per_colour(&self.names, names)
            && self.info.includes(facts)
            && nodes.iter().all(|(id, node)| self.nodes.get(id).is_some_and(|own| own.includes(node)))
            && self.is_on_path_to(played_move.unwrap_or(*head), self.get_played_tip())
            && (played_move.is_none() || self.is_on_path_to(*head, self.head))
    }
}

impl GameInfo {
    fn includes(&self, other: &GameInfo) -> bool {
        let GameInfo { date, event, ranks, result, bots } = other;
        includes_value(&self.date, date)
            && includes_value(&self.event, event)
            && includes_per_colour(&self.ranks, ranks)
            && includes_value(&self.result, result)
            && includes_per_colour(&self.bots, bots)
    }
}

impl GameNode {
    fn includes(&self, other: &GameNode) -> bool {
        // `Node::notes` reads the `notes` field, and treats absent and empty notes alike.
        let GameNode { parent, children, depth, step, annotations: _ } = other;
        let mut own_children = self.children.iter();
        (self.parent, self.depth, &self.step) == (*parent, *depth, step)
            && children.iter().all(|child| own_children.any(|own| own == child))
            && self.get_annotations().includes(other.get_annotations())
    }
}

impl Annotations {
    fn includes(&self, other: &Annotations) -> bool {
        let Annotations {
            comment,
            marks,
            ghosts,
            coloured_ghosts,
            dead,
            clock,
            warning: notice,
            properties,
            evaluation,
            mistake: finding,
        } = other;
        includes_value(&self.comment, comment)
            && self.marks.starts_with(marks)
            // A ghost change can remove inherited ghosts, so an additional one is not additional data.
            && self.ghosts == *ghosts
            && self.coloured_ghosts == *coloured_ghosts
            && self.dead.starts_with(dead)
            && includes_value(&self.clock, clock)
            && includes_value(&self.warning, notice)
            && self.properties.starts_with(properties)
            && includes_value(&self.evaluation, evaluation)
            && includes_value(&self.mistake, finding)
    }
}

/// Returns whether `other` is equal to `own` or is unset.
fn includes_value<T: Default + PartialEq>(own: &T, other: &T) -> bool {
    own == other || *other == T::default()
}

fn includes_per_colour<T: Default + PartialEq>(own: &PerColour<T>, other: &PerColour<T>) -> bool {
    Colour::BOTH.into_iter().all(|colour| includes_value(&own[colour], &other[colour]))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::plane::Point;
    use crate::record::{
        BuiltInBot, ClockReading, GameSettings, Mark, MarkSymbol, MistakeAnnotation, NodeId, NodeStep,
        PositionEvaluation,
    };
    use crate::rules::{Move, Stone};

    const NODE: NodeId = NodeId(1);
    type Edit = fn(&mut Record);

    /// Returns a root with two children, and the head at the first child.
    fn create_record() -> Record {
        let mut record = Record::new(GameSettings::default()).unwrap();
        record.add_node(Record::ROOT, NodeStep::Empty).unwrap();
        record.add_node(Record::ROOT, NodeStep::Empty).unwrap();
        record.set_head(NODE);
        record
    }

    fn assert_inclusion(edits: &[Edit], edited_includes_original: bool) {
        let original = create_record();
        for (index, edit) in edits.iter().enumerate() {
            let mut edited = original.clone();
            edit(&mut edited);
            assert!(edited.includes(&edited), "edit {index}");
            assert!(!original.includes(&edited), "edit {index}");
            assert_eq!(edited.includes(&original), edited_includes_original, "edit {index}");
        }
    }

    #[test]
    fn record_with_added_data_includes_original() {
        let edits: &[Edit] = &[
            |record| record.names.white = "North".into(),
            |record| record.info.date = "2026-03-14".into(),
            |record| record.info.event = "Cup".into(),
            |record| record.info.ranks.black = "3k".into(),
            |record| record.info.result = "B+R".into(),
            |record| record.info.bots.white = Some(BuiltInBot::Random),
            |record| _ = record.add_node(NODE, NodeStep::Empty).unwrap(),
            |record| record.annotations_mut(NODE).comment = "Good".into(),
            |record| {
                record.annotations_mut(NODE).marks.push(Mark { at: Point::new(1.0, 1.0), symbol: MarkSymbol::Cross })
            },
            |record| record.annotations_mut(NODE).dead.push(Point::new(1.0, 1.0)),
            |record| record.annotations_mut(NODE).clock = Some(ClockReading { main: Duration::ZERO, periods: 1 }),
            |record| record.annotations_mut(NODE).warning = Some("Ko".into()),
            |record| record.annotations_mut(NODE).properties.push(("PC".into(), vec!["Club".into()])),
            |record| {
                record.annotations_mut(NODE).evaluation =
                    Some(PositionEvaluation { lead: 1.0, win_rate: 0.5, visit_count: 1, best_move: None })
            },
            |record| {
                record.annotations_mut(NODE).mistake =
                    Some(MistakeAnnotation { loss: 9.0, better_line: vec![Move::Pass], explanation: None })
            },
            |record| {
                record.set_head(NodeId(2));
                record.set_played_tip(NODE);
            },
        ];
        assert_inclusion(edits, true);
    }

    #[test]
    fn record_with_replaced_data_does_not_include_original() {
        let edits: &[Edit] = &[
            |record| record.settings.komi += 1.0,
            |record| record.promote_to_main_line(NodeId(2)),
            |record| record.set_head(NodeId(2)),
            |record| record.set_ghosts(NODE, vec![Point::new(1.0, 1.0)]),
            |record| record.set_ghosts(NODE, vec![Stone::new(Colour::Black, Point::new(1.0, 1.0))]),
        ];
        assert_inclusion(edits, false);
    }
}
