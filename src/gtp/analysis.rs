//! The GTP commands that report the strongest bot's analysis of the position.

use super::{ArgumentParser, GtpReply, create_error};
use crate::bot::{AnalysisReport, BoardMap, BotPlayer, Variation};
use crate::session::Session;

#[derive(Default)]
pub(super) struct AnalysisState {
    pub player: BotPlayer,
    /// The last search's ownership map, cached by epoch and revision because scripts query many points in a row.
    ownership: Option<((u64, u64), Option<BoardMap>)>,
}

impl AnalysisState {
    pub fn handle_analyze(&mut self, session: &Session, arguments: &ArgumentParser) -> GtpReply {
        let report = self.run_search(session);
        let format_variation = |Variation { played: played_move, visits, win_rate, lead, line }: &Variation| {
            let line: Vec<_> =
                line.iter().map(|&played_move| format!("\"{}\"", arguments.format_move(played_move))).collect();
            let name = arguments.format_move(*played_move);
            let evaluation = format_evaluation(*win_rate, *lead);
            let line = line.join(",");
            format!(r#"{{"move":"{name}","visits":{visits},{evaluation},"line":[{line}]}}"#)
        };
        let moves: Vec<_> = report.moves.iter().map(format_variation).collect();
        Ok(format!(r#"{{{},"moves":[{}]}}"#, format_evaluation(report.win_rate, report.lead), moves.join(",")))
    }

    pub fn handle_owner(&mut self, session: &Session, arguments: &mut ArgumentParser) -> GtpReply {
        let position = arguments.parse_point()?;
        if position.to_unit_square(session.game().get_settings().size).is_none() {
            return Err(create_error("that point is off the board"));
        }
        if self.ownership.as_ref().is_none_or(|(cached_version, _)| *cached_version != get_position_version(session)) {
            self.run_search(session);
        }
        let map = self.ownership.as_ref().and_then(|(_, map)| map.as_ref());
        Ok(format!(
            "{:.3}",
            map.ok_or_else(|| create_error("this game's bot does not tell who will own a point"))?
                .interpolate_at(position)
        ))
    }

    fn run_search(&mut self, session: &Session) -> AnalysisReport {
        let mut report = self.player.analyse_position(
            session.game().get_board(),
            &session.bot_requests.create_strongest_request(session.game()),
        );
        self.ownership = Some((get_position_version(session), report.ownership.take()));
        report
    }
}

fn get_position_version(session: &Session) -> (u64, u64) {
    (session.game().epoch(), session.game().transient_state().revision)
}

fn format_evaluation(win_rate: f64, lead: Option<f64>) -> String {
    format!(r#""winrate":{win_rate:.4},"lead":{}"#, lead.map_or("null".into(), |lead| format!("{lead:.2}")))
}
