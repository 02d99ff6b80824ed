//! The score of a match.

use std::fmt;

use crate::rules::Colour;

/// The z-score of a 95% confidence interval.
const Z_SCORE: f64 = 1.96;

#[derive(Clone, Copy, Default)]
pub struct MatchScore {
    first_win_count: u32,
    second_win_count: u32,
    draw_count: u32,
    /// The number of games that Black won, whichever seat played it.
    pub black_win_count: u32,
}

impl MatchScore {
    pub fn record_result(&mut self, winner: Option<Colour>, first_seat: Colour) {
        match winner {
            None => self.draw_count += 1,
            Some(colour) if colour == first_seat => self.first_win_count += 1,
            Some(_) => self.second_win_count += 1,
        }
        self.black_win_count += u32::from(winner == Some(Colour::Black));
    }

    /// Formats the first seat's score, a draw counting half, with the Wilson interval, which is accurate near 0 and 1.
    pub fn format_win_rate(self) -> String {
        let game_count = f64::from(self.first_win_count + self.second_win_count + self.draw_count);
        let rate = (f64::from(self.first_win_count) + f64::from(self.draw_count) / 2.0) / game_count;
        let half_width =
            Z_SCORE * (rate * (1.0 - rate) / game_count + Z_SCORE * Z_SCORE / (4.0 * game_count * game_count)).sqrt();
        let bound = |sign: f64| {
            (100.0 * (rate + Z_SCORE * Z_SCORE / (2.0 * game_count) + sign * half_width)
                / (1.0 + Z_SCORE * Z_SCORE / game_count))
                .abs()
        };
        format!("the first seat scored {:.1}% (95% interval: {:.1}% to {:.1}%)", 100.0 * rate, bound(-1.0), bound(1.0))
    }
}

impl fmt::Display for MatchScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "first {} second {} draws {}", self.first_win_count, self.second_win_count, self.draw_count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn win_is_credited_to_seat_with_winning_colour() {
        let mut score = MatchScore::default();
        let [black, white] = Colour::BOTH;
        for (winner, first_seat) in [(Some(black), black), (Some(black), white), (None, black), (Some(white), white)] {
            score.record_result(winner, first_seat);
        }
        assert_eq!((score.to_string().as_str(), score.black_win_count), ("first 2 second 1 draws 1", 2));
    }

    #[test]
    fn win_rate_uses_wilson_interval() {
        let format_rate = |first_win_count, second_win_count, draw_count| {
            MatchScore { first_win_count, second_win_count, draw_count, black_win_count: 0 }.format_win_rate()
        };
        assert_eq!(format_rate(60, 30, 10), "the first seat scored 65.0% (95% interval: 55.3% to 73.6%)");
        assert_eq!(format_rate(0, 10, 0), "the first seat scored 0.0% (95% interval: 0.0% to 27.8%)");
    }
}
