//! The evaluation graph of a line, built from the evaluations stored in the record.

use crate::record::{NodeId, Record};

/// The number of points above which a line is downsampled to fit the graph.
const MAX_POINT_COUNT: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GraphPoint {
    /// The index of the node in the line.
    pub index: usize,
    /// Black's lead in the game's [`ScoreUnit`](super::Unit).
    pub black_lead: f64,
}

pub fn collect_points(record: &Record, line: &[NodeId]) -> Vec<GraphPoint> {
    let last_index = line.len() - 1;
    let sampled_indices = (0..last_index).step_by(line.len().div_ceil(MAX_POINT_COUNT)).chain([last_index]);
    let get_point = |index: usize| {
        Some(GraphPoint { index, black_lead: record[line[index]].get_annotations().evaluation?.lead.into() })
    };
    sampled_indices.filter_map(get_point).collect()
}
