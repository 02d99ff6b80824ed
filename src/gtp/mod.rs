//! A Go Text Protocol server: it parses each line into a session command and formats the result. It has no game rules.

mod analysis;
mod arguments;
mod board;
mod cleanup;
mod commands;
mod framing;
mod load_save;
mod moves;
mod online;
mod othello;
mod queries;
mod scoring;
mod setup;
mod stream;
mod stream_format;
#[cfg(test)]
mod tests;
mod time;

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::app::event_text;
use crate::formats::Encoding;
use crate::game::Game;
use crate::record::NodeId;
use crate::rules::Rules;
use crate::session::{Session, SessionEvent};
use crate::storage::OpenedFile;
use arguments::ArgumentParser;
pub use framing::print_diagnostic;
use framing::{GtpRequest, InputLine};

/// The message of an error (`?`) reply.
#[derive(Debug, PartialEq)]
struct GtpError(String);

impl<E: std::error::Error> From<E> for GtpError {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

fn create_error(text: impl Into<String>) -> GtpError {
    GtpError(text.into())
}

type GtpReply = Result<String, GtpError>;

struct GtpServer {
    session: Session,
    clock: time::ControllerClock,
    /// The epoch and node of each forced pass that the controller knows as a move, and so will undo separately.
    reported_passes: Vec<(u64, NodeId)>,
    /// The epoch and node of the resignation that `genmove` last returned.
    resigned_at: Option<(u64, NodeId)>,
    analysis: analysis::AnalysisState,
    /// The analysis that the last command requested, which runs until the next input line.
    stream: Option<stream::AnalysisStream>,
    peer: online::PeerState,
    file: load_save::FileContext,
    has_quit: bool,
}

/// Serves GTP on standard input and output, until `quit` or the end of the input. Fails on an I/O error.
pub fn run_gtp(
    session: Session,
    opened_file: Option<OpenedFile>,
    encoding: Option<Encoding>,
    rules: Option<Rules>,
) -> io::Result<()> {
    let mut server = GtpServer::new(session);
    server.file = load_save::FileContext::new(opened_file, encoding, rules);
    let result = if server.session.get_online_status().is_some() {
        server.serve_online(io::BufReader::new(io::stdin()), io::stdout())
    } else {
        server.serve_offline(io::stdin().lock(), io::stdout())
    };
    // A broken pipe means that the controller has exited, which is not an error.
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

impl GtpServer {
    fn new(session: Session) -> Self {
        Self {
            peer: online::PeerState::from_session(&session),
            session,
            clock: time::ControllerClock::default(),
            reported_passes: Vec::new(),
            resigned_at: None,
            file: load_save::FileContext::default(),
            analysis: analysis::AnalysisState::default(),
            stream: None,
            has_quit: false,
        }
    }

    fn serve_offline(&mut self, mut input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
        self.serve_lines(|_| framing::read_line(&mut input), output)
    }

    /// Serves GTP with `input` read on a separate thread, so that the peer is served while the controller is idle.
    fn serve_online(&mut self, mut input: impl BufRead + Send + 'static, output: impl Write + Send) -> io::Result<()> {
        let (sender, receiver) = mpsc::sync_channel(16);
        let wake_sender = sender.clone();
        // When the channel is full, the loop is about to run anyway.
        self.session.set_waker(move || drop(wake_sender.try_send(None)));
        std::thread::spawn(move || while sender.send(Some(framing::read_line(&mut input))).is_ok() {});
        let read_line = |server: &mut Self| loop {
            server.session.step(Instant::now());
            server.report_events();
            match receiver.recv_timeout(server.session.get_step_timeout().unwrap_or(Duration::MAX)) {
                Ok(Some(line)) => return line,
                Ok(None) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        };
        self.serve_lines(read_line, output)
    }

    /// Handles each line from `read_line`, until `quit` or until it returns `None`.
    fn serve_lines(
        &mut self,
        mut read_line: impl FnMut(&mut Self) -> io::Result<Option<InputLine>>,
        mut output: impl Write + Send,
    ) -> io::Result<()> {
        while !self.has_quit {
            let line = if let Some(stream) = self.stream.take() {
                let mut player = std::mem::take(&mut self.analysis.player);
                let line = stream.run_until(&mut player, &mut output, || read_line(self));
                self.analysis.player = player;
                line
            } else {
                read_line(self)
            };
            let Some(line) = line? else { break };
            self.handle_line(&line, &mut output)?;
        }
        Ok(())
    }

    fn handle_line(&mut self, line: &InputLine, output: &mut impl Write) -> io::Result<()> {
        let Some(request) = GtpRequest::parse(line) else { return Ok(()) };
        self.session.step(Instant::now());
        let reply = match commands::find_handler(request.name) {
            _ if line.is_truncated => {
                Err(create_error(format!("a line may be at most {} bytes long", framing::MAX_LINE_BYTES)))
            }
            Some(handler) => handler(self, &mut ArgumentParser::new(request.arguments, self.get_game().get_settings())),
            None => Err(create_error("unknown command")),
        };
        self.report_events();
        if self.stream.is_some() {
            return framing::begin_reply(output, request.id);
        }
        framing::write_reply(output, request.id, &reply)
    }

    /// Prints the session events that no command has consumed to standard error.
    fn report_events(&mut self) {
        for event in &self.session.take_events() {
            self.report_event(event);
        }
    }

    fn report_event(&self, event: &SessionEvent) {
        if let Some(text) = event_text::format_event(event, &self.session) {
            print_diagnostic(&text);
        }
    }

    fn get_game(&self) -> &Game {
        self.session.game()
    }
}
