//! `lz-analyze` and `kata-analyze`: searches and writes reports until the controller sends its next line.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::stream_format::{Dialect, StreamOptions};
use super::{ArgumentParser, GtpReply, GtpServer, create_error};
use crate::bot::{AnalysisReport, BotPlayer, BotRequest};
use crate::rules::Board;

/// The search time of the first iteration. It doubles with each iteration.
const FIRST_ITERATION_TIME: Duration = Duration::from_millis(50);
/// The total search time of one command, which bounds the size of the tree. The last report is then repeated.
const MAX_SEARCH_TIME: Duration = Duration::from_secs(120);

/// An accepted analysis command, whose reply stays open until the next input line.
pub(super) struct AnalysisStream {
    board: Board,
    request: BotRequest,
    options: StreamOptions,
}

impl GtpServer {
    pub(super) fn handle_stream_analysis(&mut self, arguments: &mut ArgumentParser, dialect: Dialect) -> GtpReply {
        let game = self.get_game();
        if !game.get_settings().rules.get_description().is_go {
            return Err(create_error("only the two kinds of Go stream their analysis; use lineless-analyze"));
        }
        let options = StreamOptions::parse(arguments, dialect, game)?;
        let request = self.session.bot_requests.create_strongest_request(game);
        let request = BotRequest {
            colour: options.colour,
            last_move: request.last_move.filter(|_| options.colour == request.colour),
            visit_limit: None,
            ..request
        };
        self.stream = Some(AnalysisStream { board: game.get_board().clone(), request, options });
        Ok(String::new())
    }
}

impl AnalysisStream {
    /// Writes reports to `output` until `wait` returns, then ends the reply and returns the result of `wait`.
    pub fn run_until<T>(
        &self,
        player: &mut BotPlayer,
        output: &mut (impl Write + Send),
        wait: impl FnOnce() -> io::Result<T>,
    ) -> io::Result<T> {
        let (report_sender, report_receiver) = mpsc::channel();
        thread::scope(|scope| {
            let searcher = scope.spawn(|| self.run_search(player, report_sender));
            let writer = scope.spawn(|| self.write_reports(report_receiver, output));
            let result = wait();
            self.request.cancellation_token.cancel();
            searcher.thread().unpark();
            writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            result
        })
    }

    /// Sends the report of each search iteration, and returns once the request is cancelled.
    fn run_search(&self, player: &mut BotPlayer, report_sender: Sender<AnalysisReport>) {
        // The plane's bot resumes its search, so short iterations lose nothing. The grid's bot restarts in each one.
        let max_iteration_time = match self.board {
            Board::Lineless(_) => self.options.interval.max(FIRST_ITERATION_TIME),
            _ => MAX_SEARCH_TIME,
        };
        let search_deadline = Instant::now() + MAX_SEARCH_TIME;
        let mut iteration_time = FIRST_ITERATION_TIME;
        while !self.request.cancellation_token.is_cancelled() {
            let deadline = Instant::now() + iteration_time;
            if deadline > search_deadline {
                thread::park();
                continue;
            }
            let request = BotRequest { deadline: Some(deadline), ..self.request.clone() };
            if report_sender.send(player.analyse_position(&self.board, &request)).is_err() {
                return;
            }
            // A search can end early, for example with one legal move, and must not be repeated in a busy loop.
            if !self.request.cancellation_token.is_cancelled() {
                thread::park_timeout(deadline.saturating_duration_since(Instant::now()));
            }
            iteration_time = (2 * iteration_time).min(max_iteration_time);
        }
    }

    /// Writes the latest report at each interval, and the empty line that ends the reply when the search has stopped.
    fn write_reports(&self, report_receiver: Receiver<AnalysisReport>, output: &mut impl Write) -> io::Result<()> {
        let mut latest_line = None;
        let mut next_write_time = Instant::now() + self.options.interval;
        loop {
            match report_receiver.recv_timeout(next_write_time.saturating_duration_since(Instant::now())) {
                Ok(report) => latest_line = self.options.format_report(&report),
                Err(RecvTimeoutError::Timeout) => {
                    if let Some(line) = &latest_line {
                        writeln!(output, "{line}")?;
                        output.flush()?;
                    }
                    next_write_time = Instant::now() + self.options.interval;
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        writeln!(output)?;
        output.flush()
    }
}
