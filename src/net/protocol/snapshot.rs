//! The transmitted forms of a game: a full snapshot, and a digest for comparison.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use super::codec;
use super::message::sanitize_line;
use crate::formats::{self, Format};
use crate::game::{Game, TransientState};
use crate::net::{ProtocolViolation, limits};
use crate::record::{Annotations, GameInfo, Record};
use crate::rules::PerColour;

/// The record is sent in the save format, so that it passes the same validation as a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameSnapshot {
    deflated: Vec<u8>,
    transient_state: TransientState,
}

impl GameSnapshot {
    /// Returns `None` if `game` cannot be serialised, or if it exceeds the message size limit.
    pub fn from_game(game: &Game) -> Option<Self> {
        let ron_bytes = formats::write_record(&copy_shared_data(game.record()), Format::Ron)
            .inspect_err(|error| tracing::warn!(%error, "cannot serialise the game for a peer"))
            .ok()?;
        let deflated = compress_to_vec(&ron_bytes, 1);
        (deflated.len() + limits::MAX_GUEST_MESSAGE_BYTES <= limits::MAX_HOST_MESSAGE_BYTES)
            .then(|| Self { deflated, transient_state: game.transient_state().clone() })
    }

    pub fn restore_game(self) -> Result<Game, ProtocolViolation> {
        let to_violation =
            |cause: String| ProtocolViolation::InvalidRecord(sanitize_line(&cause, limits::MAX_CHAT_CHARS));
        let ron_bytes = decompress_to_vec_with_limit(&self.deflated, formats::MAX_FILE_BYTES as usize)
            .map_err(|error| to_violation(error.to_string()))?;
        let mut record = formats::read_records(&ron_bytes, Some(Format::Ron))
            .map_err(|error| to_violation(error.to_string()))?
            .swap_remove(0);
        record.set_played_tip(record.head());
        Ok(Game::restore(record, self.transient_state))
    }
}

/// Returns the part of `record` that a peer may see. It starts from an empty record and copies only what it names, and
/// the struct literals have no `..`, so a new field is either left out or fails to compile until it is classified here.
fn copy_shared_data(record: &Record) -> Record {
    let mut shared = Record::with_root(record.settings.clone(), record[Record::ROOT].step().clone());
    shared.names = record.names.clone();
    shared.info = GameInfo {
        date: record.info.date.clone(),
        event: record.info.event.clone(),
        ranks: record.info.ranks.clone(),
        result: record.info.result.clone(),
        // The remaining fields are private.
        bots: PerColour::default(),
    };
    for id in record.iter_subtree(Record::ROOT) {
        let node = &record[id];
        if let Some(parent) = node.parent() {
            shared
                .add_node_with_id(id, parent, node.step().clone())
                .expect("`subtree` yields each node once, after its parent");
        }
        let annotations = node.get_annotations();
        *shared.annotations_mut(id) = Annotations {
            comment: annotations.comment.clone(),
            marks: annotations.marks.clone(),
            ghosts: annotations.ghosts.clone(),
            dead: annotations.dead.clone(),
            clock: annotations.clock,
            warning: annotations.warning.clone(),
            properties: annotations.properties.clone(),
            // The remaining fields are private.
            coloured_ghosts: None,
            evaluation: None,
            mistake: None,
        };
    }
    shared.set_head(record.head());
    shared
}

/// A checksum that detects divergence caused by a bug. It is not for security: each peer enforces the rules itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameDigest(u32);

impl GameDigest {
    pub fn from_game(game: &Game) -> Self {
        Self::from_value(&(Self::from_position(game), game.transient_state()))
    }

    /// Omits the transient state, which a host loses on restart, and the score, whose low-order bits may differ between
    /// processors.
    pub fn from_position(game: &Game) -> Self {
        let record = game.record();
        let state = game.get_state();
        let board = game.get_board();
        let head_state = (record.head(), record.node_count(), state.phase as u8, state.to_move);
        // The order in which a board lists its stones is no part of the protocol.
        let mut stones = board.list_stones();
        stones.sort_by(|a, b| a.at.total_cmp(&b.at));
        Self::from_value(&(
            &record.settings,
            head_state,
            stones,
            board.prisoners(),
            game.list_ghosts(),
            game.get_dead_stones(),
        ))
    }

    fn from_value(value: &impl Serialize) -> Self {
        Self(crc32fast::hash(&codec::encode_value(value)))
    }
}
