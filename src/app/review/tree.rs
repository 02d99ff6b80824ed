//! Lays the record out as a tree: a column for each depth, a row for each variation.

use std::collections::HashMap;
use std::ops::Range;

use crate::record::{NodeId, Record};
use crate::rules::Colour;

#[derive(Debug, Default)]
pub struct TreeLayout {
    pub column_count: usize,
    pub row_count: usize,
    /// The nodes, sorted by column and then by row.
    nodes: Vec<TreeNode>,
    cells: HashMap<NodeId, (usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TreeNode {
    pub id: NodeId,
    pub column: usize,
    pub row: usize,
    /// The row of the parent, which is in the previous column. The edge runs along this node's row and then up that
    /// column, without crossing a node.
    pub parent_row: Option<usize>,
    /// The mover's colour, or `None` for a setup or result node.
    pub colour: Option<Colour>,
    pub has_annotations: bool,
    /// Whether the node is on the line that the arrow keys follow.
    pub is_on_line: bool,
}

impl TreeLayout {
    pub(in crate::app) fn new(record: &Record, line: &[NodeId]) -> Self {
        let mut tree = Self::default();
        // The first row that is free in each column.
        let mut first_free_rows = Vec::new();
        let mut stack = vec![(Record::ROOT, None)];
        while let Some((first_node, parent_row)) = stack.pop() {
            let branch: Vec<_> = record.iter_line_from(first_node).collect();
            let start_column = record[first_node].depth();
            first_free_rows.resize(first_free_rows.len().max(start_column + branch.len()), 0);
            let spanned_rows = &mut first_free_rows[start_column.saturating_sub(1)..start_column + branch.len()];
            let row = spanned_rows.iter().copied().max().unwrap_or(0);
            spanned_rows.fill(row + 1);
            for (index, &id) in branch.iter().enumerate() {
                let node = &record[id];
                let column = start_column + index;
                tree.nodes.push(TreeNode {
                    id,
                    column,
                    row,
                    parent_row: if index == 0 { parent_row } else { Some(row) },
                    colour: node.step().get_move().map(|(colour, _)| colour),
                    has_annotations: !node.get_annotations().comment.is_empty()
                        || !node.get_annotations().marks.is_empty(),
                    is_on_line: line.get(column) == Some(&id),
                });
                // The latest fork is laid out first, so that earlier ones pass beneath it.
                stack.extend(node.children().iter().skip(1).rev().map(|&child| (child, Some(row))));
            }
            tree.row_count = tree.row_count.max(row + 1);
        }
        tree.column_count = first_free_rows.len();
        tree.nodes.sort_unstable_by_key(|node| (node.column, node.row));
        tree.cells = tree.nodes.iter().map(|node| (node.id, (node.column, node.row))).collect();
        tree
    }

    /// Iterates over the nodes in the given ranges, found by binary search. The next node below the range in each
    /// column is included, because its edge may cross the range.
    pub fn iter_visible_nodes(
        &self,
        column_range: Range<usize>,
        row_range: Range<usize>,
    ) -> impl Iterator<Item = &TreeNode> {
        (column_range.start..column_range.end.min(self.column_count)).flat_map(move |column| {
            let count_nodes_before = |row| self.nodes.partition_point(|node| (node.column, node.row) < (column, row));
            let nodes = self.nodes[count_nodes_before(row_range.start)..]
                .iter()
                .take(count_nodes_before(row_range.end) - count_nodes_before(row_range.start) + 1);
            nodes.filter(move |node| node.column == column)
        })
    }

    /// Returns the largest row index that is used in the given columns.
    pub fn find_last_row(&self, column_range: Range<usize>) -> usize {
        let find_last_node = |column| self.nodes[..self.nodes.partition_point(|node| node.column <= column)].last();
        column_range
            .filter_map(|column| find_last_node(column).filter(|node| node.column == column))
            .map(|node| node.row)
            .max()
            .unwrap_or(0)
    }

    /// Returns the column and the row of the node `id`.
    pub fn get_cell(&self, id: NodeId) -> Option<(usize, usize)> {
        self.cells.get(&id).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{GameSettings, NodeStep};

    #[test]
    fn large_tree_yields_only_visible_nodes() {
        let mut record = Record::new(GameSettings::default()).unwrap();
        for _ in 0..20_000 {
            record.add_node(Record::ROOT, NodeStep::Empty).unwrap();
        }
        let tree = TreeLayout::new(&record, &[]);
        assert_eq!(
            tree.iter_visible_nodes(0..9, 500..503).map(|node| node.row).collect::<Vec<_>>(),
            [500, 501, 502, 503]
        );
        assert_eq!((tree.find_last_row(0..1), tree.find_last_row(0..9)), (0, 19_999));
    }

    #[test]
    fn layout_has_unique_cells_and_main_line_on_top_row() {
        let mut rng = fastrand::Rng::with_seed(7);
        let mut record = Record::new(GameSettings::default()).unwrap();
        for node_count in 1..400_u32 {
            record.add_node(NodeId(rng.u32(node_count.saturating_sub(6)..node_count)), NodeStep::Empty).unwrap();
        }
        let tree = TreeLayout::new(&record, &[]);
        let mut cells: Vec<_> = tree
            .iter_visible_nodes(0..tree.column_count, 0..tree.row_count)
            .map(|node| (node.column, node.row))
            .collect();
        cells.dedup();
        assert_eq!(cells.len(), 400);
        assert!(record.iter_line_from(Record::ROOT).all(|id| tree.get_cell(id) == Some((record[id].depth(), 0))));
        for node in tree.iter_visible_nodes(1..tree.column_count, 0..tree.row_count) {
            assert_eq!(
                tree.get_cell(record[node.id].parent().unwrap()),
                node.parent_row.map(|row| (node.column - 1, row))
            );
        }
    }
}
