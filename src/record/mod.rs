//! A game's history, stored as a tree of nodes in a flat map. This module is independent of file formats.

mod clock;
mod ghosts;
mod inclusion;
mod metadata;
mod node;
mod result;
mod review;
mod settings;
mod tree;
mod validation;

pub use clock::{ClockReading, Overtime, TimeControl};
pub use ghosts::{Ghost, GhostChange};
pub use metadata::{BuiltInBot, GameInfo};
pub use node::{Annotations, GameNode, Mark, MarkSymbol, NodeId, NodeStep, RefereeMode};
pub use result::{GameResult, ResultReason, format_lead};
pub use review::{MistakeAnnotation, MistakeConsequence, MistakeExplanation, PositionEvaluation, is_same_move};
pub use settings::{GameSettings, SettingsError};
pub use tree::Record;
pub use validation::{ValidationError, ValidationErrorKind, is_on_board};
