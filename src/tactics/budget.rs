//! Search limits and cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A flag, shared between its clones, that cancels a search.
#[derive(Clone, Debug, Default)]
pub struct CancellationToken(Arc<AtomicBool>);

impl CancellationToken {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The limits of a search, which stops at the first one reached. With only a node limit, results are deterministic.
#[derive(Clone, Debug)]
pub struct SearchBudget {
    pub node_count: u64,
    pub deadline: Option<Instant>,
    pub cancellation_token: CancellationToken,
    /// The number of additional search levels with more and denser moves, for verifying a result offline.
    pub extra_level_count: usize,
}

impl SearchBudget {
    pub fn from_node_count(node_count: u64) -> Self {
        Self { node_count, deadline: None, cancellation_token: CancellationToken::default(), extra_level_count: 0 }
    }

    pub fn from_timeout(timeout: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(timeout), ..Self::from_node_count(u64::MAX) }
    }

    pub fn with_cancellation(self, cancellation_token: &CancellationToken) -> Self {
        Self { cancellation_token: cancellation_token.clone(), ..self }
    }

    /// Returns a copy whose deadline allows only `fraction` of the remaining time.
    pub(super) fn with_time_fraction(&self, fraction: f64) -> Self {
        let now = Instant::now();
        let deadline = self.deadline.map(|end| now + end.saturating_duration_since(now).mul_f64(fraction));
        Self { deadline, ..self.clone() }
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.node_count == 0
            || self.cancellation_token.is_cancelled()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(super) fn consume_node(&mut self) {
        self.node_count = self.node_count.saturating_sub(1);
    }

    /// Runs `task` with `fraction` of the remaining budget, capped at `max_node_count` nodes. Only the nodes that
    /// `task` uses are deducted.
    pub(super) fn run_with_fraction<T>(
        &mut self,
        fraction: f64,
        max_node_count: u64,
        task: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let node_count = ((self.node_count as f64 * fraction) as u64).min(max_node_count).min(self.node_count);
        let mut sub_budget = Self { node_count, ..self.with_time_fraction(fraction) };
        let result = task(&mut sub_budget);
        self.node_count -= node_count - sub_budget.node_count;
        result
    }
}
