//! Scores a move on an empty point by combining the four lines through it.

use super::line::LineShape;

/// The categories of points that the search enumerates.
#[derive(Clone, Copy, Debug)]
pub enum ThreatKind {
    /// The move makes at least an open two, a capture or a capture threat.
    Developing,
    Four,
    /// The move makes a four and also prepares another threat.
    StrongFour,
    /// The move creates two ways to complete five.
    OpenFour,
    Five,
    Capture,
    /// The move threatens to capture a pair.
    CaptureThreat,
    /// The move may be forbidden in Renju, and needs the full rule check.
    PossibleFoul,
}

impl ThreatKind {
    pub const COUNT: usize = 8;
}

/// The effect of a move along one line.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct LineEffect {
    pub shape: LineShape,
    pub capture_count: u8,
    pub capture_threat_count: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PointScore {
    pub score: i16,
    /// The mask has one bit for each `ThreatKind`.
    pub threat_mask: u8,
    pub capture_count: u8,
}

/// Each shape's base score, and the factor that is multiplied with the factors of the shapes on the other lines.
const SHAPE_SCORES: [(i16, i16); 10] =
    [(0, 0), (0, 0), (0, 0), (2, 1), (5, 2), (7, 3), (28, 6), (26, 6), (50, 6), (70, 0)];
const CAPTURE_SCORE: i16 = 60;
const CAPTURE_THREAT_SCORE: i16 = 14;

impl PointScore {
    #[inline]
    pub fn new(line_effects: &[LineEffect; 4], is_restricted: bool) -> Self {
        // This value packs a four-bit line count for each shape.
        let mut shape_counts = 0u64;
        let mut score = 0;
        let mut factor_sum = 0;
        let mut capture_count = 0;
        let mut capture_threat_count = 0;
        for line_effect in line_effects {
            let (base_score, factor) = SHAPE_SCORES[line_effect.shape as usize];
            shape_counts += 1 << (4 * line_effect.shape as u32);
            score += base_score + factor_sum * factor / 2;
            factor_sum += factor;
            capture_count += line_effect.capture_count;
            capture_threat_count += line_effect.capture_threat_count;
        }
        let count_lines = |shape: LineShape| shape_counts >> (4 * shape as u32) & 15;
        let four_count = count_lines(LineShape::ClosedFour) + count_lines(LineShape::OpenFour);
        let is_open_four = four_count >= 2 || count_lines(LineShape::OpenFour) > 0;
        let has_follow_up = count_lines(LineShape::OpenThree)
            + count_lines(LineShape::ClosedThree)
            + u64::from(capture_count + capture_threat_count)
            > 0;
        let is_likely_foul = is_restricted
            && (four_count >= 2 || count_lines(LineShape::OpenThree) >= 2 || count_lines(LineShape::Overline) > 0);
        let to_bit = |kind: ThreatKind, is_set: bool| u8::from(is_set) << kind as u8;
        let threat_mask = to_bit(
            ThreatKind::Developing,
            shape_counts >> (4 * LineShape::OpenTwo as u32) > 0 || capture_count + capture_threat_count > 0,
        ) | to_bit(ThreatKind::Four, four_count > 0)
            | to_bit(ThreatKind::StrongFour, is_open_four || (four_count > 0 && has_follow_up))
            | to_bit(ThreatKind::OpenFour, is_open_four)
            | to_bit(ThreatKind::Five, count_lines(LineShape::Five) > 0)
            | to_bit(ThreatKind::Capture, capture_count > 0)
            | to_bit(ThreatKind::CaptureThreat, capture_threat_count > 0)
            | to_bit(ThreatKind::PossibleFoul, is_likely_foul || (is_restricted && is_open_four));
        let score = if is_likely_foul {
            0
        } else {
            score + CAPTURE_SCORE * i16::from(capture_count) + CAPTURE_THREAT_SCORE * i16::from(capture_threat_count)
        };
        Self { score, threat_mask, capture_count }
    }

    pub fn has_threat(self, kind: ThreatKind) -> bool {
        self.threat_mask >> kind as u8 & 1 == 1
    }
}
