//! A game's metadata: date, event, ranks, stated result and bots.

use super::{GameResult, NodeId, NodeStep, Record};
use crate::rules::PerColour;

/// A game's metadata. An empty string means that the value is unknown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameInfo {
    /// The date, formatted as `2026-03-14` for a game created by this program. An imported game keeps its file's text.
    pub date: String,
    pub event: String,
    pub ranks: PerColour<String>,
    /// An explicitly stated result in SGF notation. It takes precedence over the result computed from the moves.
    pub result: String,
    pub bots: PerColour<Option<BuiltInBot>>,
}

/// A bot that a record can name. External engines are excluded, so that opening a file never starts a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltInBot {
    Random,
    /// The bot at `level`. `strength` is set if that level has strength settings.
    Level {
        level: u8,
        strength: Option<u8>,
    },
}

impl GameInfo {
    /// Iterates over the non-empty fields as pairs of SGF property name and value.
    pub fn iter_sgf_properties(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let GameInfo { date, event, ranks: PerColour { black, white }, result, .. } = self;
        let entries = [("DT", date), ("EV", event), ("BR", black), ("WR", white), ("RE", result)];
        entries.into_iter().map(|(name, text)| (name, text.as_str())).filter(|(_, text)| !text.is_empty())
    }

    fn get_field_mut(&mut self, property: &str) -> Option<&mut String> {
        Some(match property {
            "DT" => &mut self.date,
            "EV" => &mut self.event,
            "BR" => &mut self.ranks.black,
            "WR" => &mut self.ranks.white,
            "RE" => &mut self.result,
            _ => return None,
        })
    }
}

impl Record {
    /// Moves the metadata from the root's unparsed SGF properties into `Record::info`.
    pub fn extract_game_info(&mut self) {
        let mut properties = self[Self::ROOT].get_annotations().properties.clone();
        // An `RE` equal to the computed result is dropped, so that the result stays correct if the game is undone and
        // ends differently.
        let computed_result = self.find_result_at(self.find_main_line_end()).map(GameResult::to_sgf_result);
        properties.retain(|(name, values)| match (self.info.get_field_mut(name), values.as_slice()) {
            (_, [value]) if name == "RE" && computed_result.as_ref() == Some(value) => false,
            (Some(text), [value]) if text.is_empty() && !value.is_empty() => {
                text.clone_from(value);
                false
            }
            _ => true,
        });
        if properties.len() != self[Self::ROOT].get_annotations().properties.len() {
            self.annotations_mut(Self::ROOT).properties = properties;
        }
    }

    /// Returns the result of the played game in SGF notation, or `None` if it has none.
    pub fn get_sgf_result(&self) -> Option<String> {
        let stated = Some(self.info.result.clone()).filter(|result| !result.is_empty());
        stated.or_else(|| self.find_result_at(self.get_played_tip()).map(GameResult::to_sgf_result))
    }

    /// Returns the result of the line that ends at node `id`, or `None` if the game is not over there.
    pub fn find_result_at(&self, id: NodeId) -> Option<&GameResult> {
        self.iter_ancestors(id).map(|node| self[node].step()).find(|step| **step != NodeStep::Empty)?.get_result()
    }
}
