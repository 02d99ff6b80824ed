//! A child process with line-based I/O, in which every read has a timeout.

use std::io::{BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::command::EngineProtocol;
use super::{EngineCommand, EngineError, ResponseTimeout, truncate_for_message};

/// The maximum size of a response. A list of every stone on the largest plane needs a tenth of it.
pub(super) const MAX_RESPONSE_BYTES: usize = 1 << 20;
/// The interval between cancellation checks while waiting for a line.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// An engine's child process. Each pipe has its own thread, because any of them can block indefinitely.
#[derive(Debug)]
pub(super) struct EngineProcess {
    child: Child,
    command_sender: Sender<String>,
    line_receiver: Receiver<String>,
    last_stderr_line: Arc<Mutex<String>>,
    protocol: EngineProtocol,
}

impl EngineProcess {
    pub fn spawn(command: &EngineCommand) -> Result<Self, EngineError> {
        let protocol = command.protocol;
        let mut process_command = command.to_process_command();
        // CREATE_NO_WINDOW prevents the engine from opening a console when the parent process has none.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut process_command, 0x0800_0000);
        let mut child = process_command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|cause| EngineError::SpawnFailed(cause.to_string()))?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("stdin, stdout and stderr are piped")
        };

        let (command_sender, command_receiver) = mpsc::channel::<String>();
        thread::spawn(move || command_receiver.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        let (line_sender, line_receiver) = mpsc::sync_channel(16);
        thread::spawn(move || iter_lines(stdout, protocol).try_for_each(|line| line_sender.send(line)));
        let last_stderr_line = Arc::<Mutex<String>>::default();
        let stderr_line = Arc::clone(&last_stderr_line);
        thread::spawn(move || {
            for line in iter_lines(stderr, protocol).filter(|line| !line.trim().is_empty()) {
                if let Ok(mut last) = stderr_line.lock() {
                    *last = truncate_for_message(&line);
                }
            }
        });
        Ok(Self { child, command_sender, line_receiver, last_stderr_line, protocol })
    }

    pub fn send_line(&self, line: &str) {
        let line_ending = match self.protocol {
            EngineProtocol::Gtp => "\n",
            EngineProtocol::Gomocup => "\r\n",
        };
        // A send fails only if the process has exited, which the next read reports.
        self.command_sender.send(format!("{line}{line_ending}")).ok();
    }

    pub fn read_line(
        &mut self,
        command: &str,
        sent_at: Instant,
        timeout: ResponseTimeout,
    ) -> Result<String, EngineError> {
        while sent_at.elapsed() < timeout.limit {
            if (timeout.is_cancelled)() {
                return Err(EngineError::Cancelled);
            }
            match self.line_receiver.recv_timeout(POLL_INTERVAL) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.create_exit_error(command)),
            }
        }
        Err(EngineError::TimedOut { command: truncate_for_message(command), seconds: timeout.limit.as_secs() })
    }

    fn create_exit_error(&self, command: &str) -> EngineError {
        // The final stderr line arrives on another pipe and may lag behind the end of stdout.
        thread::sleep(POLL_INTERVAL);
        let stderr_line = self.last_stderr_line.lock().map(|last| last.clone()).unwrap_or_default();
        let stderr_suffix = if stderr_line.is_empty() { String::new() } else { format!(", saying {stderr_line:?}") };
        EngineError::Exited { command: truncate_for_message(command), stderr_suffix }
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        // The delay before the kill lets a wrapper script terminate its own child process.
        self.send_line(match self.protocol {
            EngineProtocol::Gtp => "quit",
            EngineProtocol::Gomocup => "END",
        });
        let quit_sent_at = Instant::now();
        while quit_sent_at.elapsed() < 5 * POLL_INTERVAL && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(1));
        }
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Iterates over the lines of `pipe`. Lines are split at `MAX_RESPONSE_BYTES`, which bounds memory use. In the Gomocup
/// protocol a CR also ends a line, so CR LF yields an additional empty line.
fn iter_lines(pipe: impl Read, protocol: EngineProtocol) -> impl Iterator<Item = String> {
    let mut bytes = BufReader::new(pipe).bytes().map_while(Result::ok);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        for byte in bytes.by_ref().take(MAX_RESPONSE_BYTES) {
            line.push(byte);
            if byte == b'\n' || (byte == b'\r' && protocol == EngineProtocol::Gomocup) {
                break;
            }
        }
        (!line.is_empty()).then(|| String::from_utf8_lossy_owned(line))
    })
}
