//! The board overlays that the user can enable and disable.

use serde::{Deserialize, Serialize};

use crate::rules::{Rules, Surface};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Overlay {
    #[serde(rename = "Room")]
    BlockedArea,
    Territory,
    #[serde(rename = "Verdicts")]
    LifeAndDeath,
    Eyes,
    Liberties,
    Races,
    Atari,
    Life,
    #[serde(rename = "Outcome")]
    MoveEffects,
    NearMisses,
    Links,
    #[serde(rename = "Barred")]
    ForbiddenPoints,
    LastMove,
    Numbers,
    Lattice,
    Variations,
}

/// A selection of the overlays that analyse the position. It leaves those that only describe the game unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverlayPreset {
    NoHelp,
    Hints,
    Everything,
}

/// The enabled state of each overlay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default = "Overlays::create_stored_default")]
pub struct Overlays {
    #[serde(rename = "room")]
    blocked_area: bool,
    territory: bool,
    #[serde(rename = "verdicts")]
    life_and_death: bool,
    eyes: bool,
    liberties: bool,
    races: bool,
    atari: bool,
    life: bool,
    #[serde(rename = "outcome")]
    move_effects: bool,
    near_misses: bool,
    links: bool,
    #[serde(rename = "barred")]
    forbidden_points: bool,
    last_move: bool,
    numbers: bool,
    lattice: bool,
    variations: bool,
}

impl Overlay {
    pub const ALL: [Overlay; 16] = {
        use Overlay::*;
        [
            BlockedArea,
            Territory,
            LifeAndDeath,
            Eyes,
            Liberties,
            Races,
            Atari,
            Life,
            MoveEffects,
            NearMisses,
            Links,
            ForbiddenPoints,
            LastMove,
            Numbers,
            Lattice,
            Variations,
        ]
    };

    /// Returns the overlay's label and tooltip.
    pub(super) fn get_label_and_tooltip(self) -> (&'static str, &'static str) {
        match self {
            Overlay::BlockedArea => ("Room", "Shade the places where no stone fits"),
            Overlay::Territory => ("Territory", "Show each side's territory and the score"),
            Overlay::LifeAndDeath => {
                ("Life and death", "Point at a group to see whether it lives; against a bot, click it")
            }
            Overlay::Eyes => ("Eyes", "Mark real eyes and possible eyes"),
            Overlay::Liberties => ("Liberties", "Point at a group to see its liberties"),
            Overlay::Races => ("Capturing races", "Point at a group to see how many moves would capture it"),
            Overlay::Atari => ("Atari", "Mark each group that one move can capture"),
            Overlay::Life => ("Safe groups", "Mark each group that can never be captured, and its eyes"),
            Overlay::MoveEffects => ("Move preview", "Show what a move would capture, and whether it is legal"),
            Overlay::NearMisses => ("Near misses", "Mark stones that look connected but are not"),
            Overlay::Links => ("Connections", "Draw a line between connected stones"),
            Overlay::ForbiddenPoints => {
                ("Forbidden points", "Mark the points that are forbidden to the player to move")
            }
            Overlay::LastMove => ("Last move", "Mark the stone that was played last"),
            Overlay::Numbers => ("Move numbers", "Number the stones in the order of play"),
            Overlay::Lattice => ("Lattice", "Draw Go's lines faintly, with their own magnet"),
            Overlay::Variations => ("Variations", "Mark the first move of each variation with a letter"),
        }
    }

    pub(super) fn applies_to(self, rules: Rules) -> bool {
        use Overlay::*;
        let game = rules.get_description();
        match self {
            BlockedArea | NearMisses | Links | Lattice => game.surface == Surface::Plane,
            Territory | LifeAndDeath | Eyes | Liberties | Races | Atari | Life => game.is_go,
            ForbiddenPoints => !game.is_go && game.surface == Surface::Lines,
            MoveEffects | LastMove | Numbers | Variations => true,
        }
    }

    /// Returns whether the overlay analyses the position for the player, which an online host may forbid.
    pub(super) fn is_assistance(self) -> bool {
        use Overlay::*;
        matches!(
            self,
            BlockedArea | Territory | LifeAndDeath | Eyes | Liberties | Races | Atari | Life | MoveEffects | NearMisses
        )
    }
}

impl OverlayPreset {
    pub const ALL: [OverlayPreset; 3] = [OverlayPreset::NoHelp, OverlayPreset::Hints, OverlayPreset::Everything];

    pub(super) fn get_label_and_tooltip(self) -> (&'static str, &'static str) {
        match self {
            OverlayPreset::NoHelp => ("No help", "Show only the stones, their connections and the last move"),
            OverlayPreset::Hints => ("Hints", "Show atari, liberties, near misses and what a move would do"),
            OverlayPreset::Everything => ("Everything", "Also show eyes, safe groups, and life and death"),
        }
    }

    /// Returns whether the preset enables `overlay`, or `None` if it leaves `overlay` unchanged.
    fn get_overlay_state(self, overlay: Overlay) -> Option<bool> {
        use Overlay::*;
        match overlay {
            Liberties | Atari | MoveEffects | NearMisses => Some(self != OverlayPreset::NoHelp),
            LifeAndDeath | Eyes | Races | Life => Some(self == OverlayPreset::Everything),
            BlockedArea | Territory => (self == OverlayPreset::NoHelp).then_some(false),
            Links | ForbiddenPoints | LastMove | Numbers | Lattice | Variations => None,
        }
    }
}

impl Overlays {
    pub fn from_preset(preset: OverlayPreset) -> Self {
        Self::default().with_preset(preset)
    }

    /// Returns the values of the fields that a preferences file lacks. They are the defaults of version 0.1.0.
    fn create_stored_default() -> Self {
        Self::from_preset(OverlayPreset::Everything)
    }

    pub(super) fn with_preset(self, preset: OverlayPreset) -> Self {
        Self::from_predicate(|overlay| preset.get_overlay_state(overlay).unwrap_or(self.is_enabled(overlay)))
    }

    /// Returns the preset that these overlays match, or `None` for a custom selection.
    pub fn find_preset(self) -> Option<OverlayPreset> {
        OverlayPreset::ALL.into_iter().find(|&preset| self.with_preset(preset) == self)
    }

    pub fn is_enabled(mut self, overlay: Overlay) -> bool {
        *self.get_flag_mut(overlay)
    }

    pub(super) fn toggle(&mut self, overlay: Overlay) {
        *self.get_flag_mut(overlay) ^= true;
    }

    /// Creates a set with exactly the overlays for which `is_enabled` returns true.
    pub fn from_predicate(is_enabled: impl Fn(Overlay) -> bool) -> Self {
        let mut overlays = Self::default();
        for overlay in Overlay::ALL {
            *overlays.get_flag_mut(overlay) = is_enabled(overlay);
        }
        overlays
    }

    fn get_flag_mut(&mut self, overlay: Overlay) -> &mut bool {
        match overlay {
            Overlay::BlockedArea => &mut self.blocked_area,
            Overlay::Territory => &mut self.territory,
            Overlay::LifeAndDeath => &mut self.life_and_death,
            Overlay::Eyes => &mut self.eyes,
            Overlay::Liberties => &mut self.liberties,
            Overlay::Races => &mut self.races,
            Overlay::Atari => &mut self.atari,
            Overlay::Life => &mut self.life,
            Overlay::MoveEffects => &mut self.move_effects,
            Overlay::NearMisses => &mut self.near_misses,
            Overlay::Links => &mut self.links,
            Overlay::ForbiddenPoints => &mut self.forbidden_points,
            Overlay::LastMove => &mut self.last_move,
            Overlay::Numbers => &mut self.numbers,
            Overlay::Lattice => &mut self.lattice,
            Overlay::Variations => &mut self.variations,
        }
    }
}

/// Matches [`OverlayPreset::Hints`].
impl Default for Overlays {
    fn default() -> Self {
        Self {
            blocked_area: false,
            territory: false,
            life_and_death: false,
            eyes: false,
            liberties: true,
            races: false,
            atari: true,
            life: false,
            move_effects: true,
            near_misses: true,
            links: true,
            forbidden_points: true,
            last_move: true,
            numbers: false,
            lattice: false,
            variations: true,
        }
    }
}
