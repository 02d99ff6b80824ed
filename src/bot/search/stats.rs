//! The statistics that simulations accumulate in a node.

use std::ops::AddAssign;

use super::{Params, Value};

/// Converts a leaf's value to Black's utility.
#[derive(Clone, Copy, Debug)]
pub struct UtilityFunction {
    komi: f32,
    win_weight: f32,
    /// The lead whose utility is 0.
    root_lead: f32,
    /// The gain over `root_lead` that has half the maximum utility.
    lead_scale: f32,
}

impl UtilityFunction {
    pub fn new(params: &Params, komi: f32, root: Value) -> Self {
        let lead_scale = params.lead_scale * root.spread + 0.5;
        Self { komi, win_weight: params.win_weight, root_lead: root.lead, lead_scale }
    }

    /// Returns the statistics of `visits` simulations that all end in `value`.
    pub fn compute_stats(&self, value: Value, visits: u32) -> NodeStats {
        let win_rate = value.compute_win_rate(self.komi);
        let gain = (value.lead - self.root_lead) / self.lead_scale;
        let utility = self.win_weight * (2.0 * win_rate - 1.0) + (1.0 - self.win_weight) * gain / (1.0 + gain.abs());
        let [utility_sum, win_rate_sum, lead_sum] =
            [utility, win_rate, value.lead].map(|mean| f64::from(mean) * f64::from(visits));
        NodeStats { visits, utility_sum, win_rate_sum, lead_sum }
    }
}

/// Sums over the simulations through a node, from Black's side.
#[derive(Clone, Copy, Debug, Default)]
pub struct NodeStats {
    pub visits: u32,
    pub(super) utility_sum: f64,
    win_rate_sum: f64,
    lead_sum: f64,
}

impl AddAssign for NodeStats {
    fn add_assign(&mut self, other: Self) {
        self.visits += other.visits;
        self.utility_sum += other.utility_sum;
        self.win_rate_sum += other.win_rate_sum;
        self.lead_sum += other.lead_sum;
    }
}

impl NodeStats {
    fn compute_mean(&self, sum: f64) -> f32 {
        (sum / f64::from(self.visits.max(1))) as f32
    }

    pub fn utility(&self) -> f32 {
        self.compute_mean(self.utility_sum)
    }

    pub fn win_rate(&self) -> f32 {
        self.compute_mean(self.win_rate_sum)
    }

    /// Returns the mean lead before komi.
    pub fn lead(&self) -> f32 {
        self.compute_mean(self.lead_sum)
    }
}
