//! The example games from `saves/`, embedded in the executable.

use crate::formats::{self, Format};
use crate::record::Record;

pub struct Example {
    pub title: &'static str,
    pub summary: &'static str,
    pub(super) text: &'static str,
}

impl Example {
    pub fn parse_record(&self) -> Option<Record> {
        formats::read_records(self.text.as_bytes(), Some(Format::Ron)).ok()?.pop()
    }
}

pub const EXAMPLES: &[Example] = &[
    Example {
        title: "Two eyes",
        summary: "A group that cannot be captured, with a ghost in each eye.",
        text: include_str!("../../saves/two-eyes.ron"),
    },
    Example { title: "A ko", summary: "White may not take back at once.", text: include_str!("../../saves/ko.ron") },
    Example {
        title: "Capture without touching",
        summary: "Four stones can take one that none of them touches.",
        text: include_str!("../../saves/capture-without-touching.ron"),
    },
    Example {
        title: "Three stones live",
        summary: "Life with half the stones that a grid needs.",
        text: include_str!("../../saves/three-stones-live.ron"),
    },
    Example {
        title: "A finished game",
        summary: "Two bots on 7 x 7, from the first stone to the score.",
        text: include_str!("../../saves/finished-game.ron"),
    },
];
