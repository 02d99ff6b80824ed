//! The strength settings of level 4. Weaker settings search less, and the weakest sample the policy without a search.

use crate::bot::Strength;

#[derive(Clone, Copy)]
pub struct StrengthPreset {
    /// The maximum number of simulations per move.
    pub visits: u32,
    /// If set, placements are sampled from the policy at this temperature, and the search only decides when to pass.
    pub temperature: Option<f32>,
}

const PRESETS: [StrengthPreset; 8] = [
    StrengthPreset { visits: 16, temperature: Some(2.0) },
    StrengthPreset { visits: 16, temperature: Some(1.4) },
    StrengthPreset { visits: 16, temperature: Some(0.36) },
    StrengthPreset { visits: 6, temperature: None },
    StrengthPreset { visits: 22, temperature: None },
    StrengthPreset { visits: 110, temperature: None },
    StrengthPreset { visits: 800, temperature: None },
    StrengthPreset { visits: u32::MAX, temperature: None },
];

impl From<Strength> for StrengthPreset {
    fn from(strength: Strength) -> Self {
        PRESETS[strength.to_number() - 1]
    }
}
