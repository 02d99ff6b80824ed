//! Limits on a file's content. Together they bound the memory that reading any file can use.

use crate::record::Record;

/// The maximum size in bytes of a file that is read or written.
pub const MAX_FILE_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileLimit {
    #[error("the limit of {} MiB ({MAX_FILE_BYTES} bytes) for a file", MAX_FILE_BYTES >> 20)]
    Bytes,
    #[error("the limit of {} nodes for a game", self.get_maximum())]
    Nodes,
    #[error("the limit of {} levels for the nesting of variations", self.get_maximum())]
    Nesting,
    #[error("the limit of {} games for a collection", self.get_maximum())]
    Games,
    #[error("the limit of {} nodes for a collection", self.get_maximum())]
    TotalNodes,
    /// Every stone, mark and property uses far more memory than its few bytes in the file.
    #[error("the limit of {} values (stones, marks and properties) for a file", self.get_maximum())]
    Values,
    #[error("the limit of {} bytes for one text", self.get_maximum())]
    Text,
}

impl FileLimit {
    pub const fn get_maximum(self) -> usize {
        match self {
            FileLimit::Bytes => MAX_FILE_BYTES as usize,
            FileLimit::Nodes | FileLimit::Nesting => Record::MAX_NODE_COUNT,
            FileLimit::Games => 20_000,
            FileLimit::TotalNodes => 2 * Record::MAX_NODE_COUNT,
            FileLimit::Values => 1_200_000,
            FileLimit::Text => Record::MAX_TEXT_BYTES,
        }
    }

    pub fn check_count(self, amount: usize) -> Result<(), FileLimit> {
        if amount <= self.get_maximum() { Ok(()) } else { Err(self) }
    }
}

/// The numbers of games, nodes and values read so far from one file.
#[derive(Default)]
pub struct ReadBudget {
    game_count: usize,
    node_count: usize,
    value_count: usize,
}

impl ReadBudget {
    pub fn spend_game(&mut self) -> Result<(), FileLimit> {
        self.game_count += 1;
        FileLimit::Games.check_count(self.game_count)
    }

    pub fn spend_node(&mut self) -> Result<(), FileLimit> {
        self.node_count += 1;
        FileLimit::TotalNodes.check_count(self.node_count)
    }

    pub fn spend_values(&mut self, count: usize) -> Result<(), FileLimit> {
        self.value_count += count;
        FileLimit::Values.check_count(self.value_count)
    }
}
