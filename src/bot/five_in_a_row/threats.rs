//! Generates defences against threats, and searches for wins by continuous threats.

use super::board::SearchBoard;
use super::point_index::{PointIndex, PointSet, to_cell};
use super::point_score::ThreatKind;

/// The most urgent threat that the side to move faces.
#[derive(Clone, Copy, PartialEq)]
pub enum ThreatLevel {
    None,
    /// The opponent can make an open four with its next move.
    Three,
    /// The opponent can win with its next move.
    Four,
}

impl SearchBoard {
    /// Returns the threat level and the candidate moves, which may include forbidden points.
    pub fn generate_candidates(&self) -> (ThreatLevel, PointSet) {
        let player = self.to_move;
        let opponent = self.to_move.opponent();
        if let Some(threat) = self.find_winning_point(opponent) {
            (ThreatLevel::Four, self.find_defences(threat))
        } else if self.has_open_four(opponent) {
            let blocks = self.get_threat_points(opponent, ThreatKind::Four);
            let counter_threats = self.get_threat_points(player, ThreatKind::Four)
                | self.get_threat_points(player, ThreatKind::Capture)
                | self.get_threat_points(player, ThreatKind::CaptureThreat);
            (ThreatLevel::Three, blocks | counter_threats)
        } else {
            (
                ThreatLevel::None,
                self.get_threat_points(player, ThreatKind::Developing)
                    | self.get_threat_points(opponent, ThreatKind::Developing),
            )
        }
    }

    fn find_defences(&self, threat: PointIndex) -> PointSet {
        PointSet::from_point(threat) | self.get_threat_points(self.to_move, ThreatKind::Capture)
    }

    /// Returns the length in plies of a win in which every move of the side to move threatens to win, if one is found.
    ///
    /// Each threat decrements `budget`, and must be near `previous` unless it is an open four.
    pub fn find_forced_win(&mut self, previous: Option<PointIndex>, budget: &mut u32) -> Option<i32> {
        let player = self.to_move;
        if self.find_winning_point(player).is_some() {
            return Some(1);
        }
        let threats = match self.find_winning_point(player.opponent()) {
            Some(threat) => self.find_defences(threat),
            None if self.has_open_four(player) && !self.has_captures() => return Some(3),
            None if self.count_pairs_needed(player) == 1 => {
                self.get_threat_points(player, ThreatKind::StrongFour)
                    | self.get_threat_points(player, ThreatKind::CaptureThreat)
            }
            None => self.get_threat_points(player, ThreatKind::StrongFour),
        };
        for point in threats {
            let point_score = self.get_point_score(point, player);
            let is_near = previous.is_none_or(|previous| to_cell(previous).chebyshev_distance(to_cell(point)) < 5);
            let can_force = point_score.has_threat(ThreatKind::Four)
                || point_score.has_threat(ThreatKind::CaptureThreat)
                || point_score.has_threat(ThreatKind::Capture);
            if *budget > 0
                && can_force
                && (is_near || point_score.has_threat(ThreatKind::OpenFour))
                && self.is_allowed(point, player)
            {
                *budget -= 1;
                let undo_entry = self.play_move(point);
                let length = self.find_forced_loss(point, budget);
                self.undo_move(undo_entry);
                if let Some(length) = length {
                    return Some(length + 1);
                }
            }
        }
        None
    }

    fn find_forced_loss(&mut self, attack: PointIndex, budget: &mut u32) -> Option<i32> {
        let defender = self.to_move;
        let threat =
            self.find_winning_point(defender.opponent()).filter(|_| self.find_winning_point(defender).is_none())?;
        let mut max_length = 1;
        for point in self.find_defences(threat) {
            if self.is_allowed(point, defender) {
                let undo_entry = self.play_move(point);
                let length = self.find_forced_win(Some(attack), budget);
                self.undo_move(undo_entry);
                max_length = max_length.max(length?);
            }
        }
        Some(max_length + 1)
    }
}
