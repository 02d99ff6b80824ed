//! Runs the executable in a pseudo-terminal, and reads its screen through a terminal emulator.

use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, PtyPair, PtySize, native_pty_system};
use vt100::{MouseProtocolMode, Parser, Screen};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_lineless");
/// The timeout of each wait. Only a failing test reaches it.
const TIMEOUT: Duration = Duration::from_secs(90);

struct PtyOutput {
    emulator: Mutex<(Parser, Vec<u8>)>,
    should_stop: AtomicBool,
}

struct PtyHandles {
    pair: PtyPair,
    writer: Box<dyn Write + Send>,
    reader: JoinHandle<()>,
}

pub struct Pty {
    child: Box<dyn Child + Send + Sync>,
    handles: Option<PtyHandles>,
    output: Arc<PtyOutput>,
    modes_before: String,
}

impl Pty {
    /// Starts `lineless tui` in monochrome, and waits for its first frame.
    pub fn launch_tui(data_directory: &Path, arguments: &[&str]) -> Self {
        let mut command = CommandBuilder::new(PROGRAM);
        command.arg("tui");
        command.args(arguments);
        let pty = Self::spawn_command(data_directory, command);
        pty.wait_until("the first screen", |screen| screen.alternate_screen() && !screen.contents().trim().is_empty());
        pty
    }

    pub fn spawn_command(data_directory: &Path, mut command: CommandBuilder) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes_before = format!("{:?}", pair.master.get_termios());
        command.cwd(data_directory);
        command.env("XDG_DATA_HOME", data_directory);
        command.env("LINELESS_LOCAL_ONLY", "1");
        command.env("TERM", "xterm-256color");
        command.env("NO_COLOR", "1");
        let child = pair.slave.spawn_command(command).unwrap();
        let output = Arc::new(PtyOutput { emulator: Mutex::default(), should_stop: false.into() });
        let mut source = pair.master.try_clone_reader().unwrap();
        let shared = Arc::clone(&output);
        let reader = thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(byte_count @ 1..) = source.read(&mut bytes)
                && !shared.should_stop.load(Ordering::SeqCst)
            {
                let (parser, raw_output) = &mut *shared.emulator.lock().unwrap();
                parser.process(&bytes[..byte_count]);
                raw_output.extend(&bytes[..byte_count]);
            }
        });
        let writer = pair.master.take_writer().unwrap();
        Self { child, handles: Some(PtyHandles { pair, writer, reader }), output, modes_before }
    }

    pub fn get_process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn send_keys(&mut self, keys: &str) -> &mut Self {
        self.handles.as_mut().unwrap().writer.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn paste_text(&mut self, text: &str) -> &mut Self {
        self.send_keys(&format!("\x1b[200~{text}\x1b[201~"))
    }

    pub fn send_signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.get_process_id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn resize(&self, cols: u16, rows: u16) {
        self.output.emulator.lock().unwrap().0.set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.handles.as_ref().unwrap().pair.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
    }

    /// Closes the master side of the pseudo-terminal, to simulate a dropped connection.
    pub fn hang_up(&mut self) {
        self.output.should_stop.store(true, Ordering::SeqCst);
        // The reader thread holds the master open until its read returns, so Ctrl+L is sent to trigger output.
        let PtyHandles { reader, pair, writer } = self.send_keys("\x0c").handles.take().unwrap();
        reader.join().unwrap();
        drop((writer, pair));
    }

    pub fn get_screen(&self) -> Screen {
        self.output.emulator.lock().unwrap().0.screen().clone()
    }

    pub fn get_raw_output(&self) -> String {
        String::from_utf8_lossy(&self.output.emulator.lock().unwrap().1).into()
    }

    #[track_caller]
    pub fn wait_until(&self, description: &str, mut predicate: impl FnMut(&Screen) -> bool) {
        let start_time = Instant::now();
        while !predicate(&self.get_screen()) {
            assert!(
                start_time.elapsed() < TIMEOUT,
                "timed out waiting for {description}; screen:\n{}",
                self.get_screen().contents()
            );
            thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |screen| screen.contents().contains(text));
        self
    }

    /// Waits for the process to exit, and returns whether its exit status is success.
    #[track_caller]
    pub fn wait_for_success(&mut self) -> bool {
        let start_time = Instant::now();
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                return status.success();
            }
            assert!(start_time.elapsed() < TIMEOUT, "timed out after {:?} waiting for the process to exit", TIMEOUT);
            thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        self.wait_until("the original terminal modes", |screen| {
            let has_mouse = screen.mouse_protocol_mode() != MouseProtocolMode::None;
            !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || has_mouse)
        });
        assert_eq!(format!("{:?}", self.handles.as_ref().unwrap().pair.master.get_termios()), self.modes_before);
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            self.child.kill().ok();
            self.child.wait().ok();
        }
    }
}
