//! Runs the real program with a separate data directory for each user, and controls it through GTP.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::UdpSocket;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub struct TestEnvironment(TempDir);

impl TestEnvironment {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn write_file(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn start_process(&self, user: &str, flags: &str) -> GtpProcess {
        GtpProcess::start(&mut self.create_command(user, flags))
    }

    /// Starts the program in `namespace`. This is the only way that a test process may use multicast.
    #[cfg(target_os = "linux")]
    pub fn start_in_namespace(&self, namespace: &str, flags: &str) -> GtpProcess {
        let mut command = Command::new("ip");
        command.args(["netns", "exec", namespace, env!("CARGO_BIN_EXE_lineless")]);
        GtpProcess::start(self.configure_command(command, namespace, flags).env_remove("LINELESS_LOCAL_ONLY"))
    }

    /// Runs the program, asserts exit code 1, and returns the last line of its standard error.
    pub fn run_expecting_failure(&self, user: &str, flags: &str) -> String {
        let output = self.create_command(user, flags).stderr(Stdio::piped()).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap().lines().last().unwrap().into()
    }

    pub fn start_host_and_guest(&self, flags: &str) -> (GtpProcess, GtpProcess) {
        let mut host = self.start_process("host", flags);
        let mut guest = self.start_process("guest", &format!("-c {}", host.run_command("lineless-invite")));
        assert_eq!(guest.run_command("lineless-peer"), "connected");
        (host, guest)
    }

    fn create_command(&self, user: &str, flags: &str) -> Command {
        self.configure_command(Command::new(env!("CARGO_BIN_EXE_lineless")), user, flags)
    }

    fn configure_command(&self, mut command: Command, user: &str, flags: &str) -> Command {
        command.arg("gtp").args(flags.split(' ')).env("XDG_DATA_HOME", self.0.path().join(user));
        command.current_dir(self.0.path()).env("LINELESS_LOCAL_ONLY", "1").stderr(Stdio::null());
        command
    }
}

/// A child process that speaks GTP. Dropping it kills the process without a clean shutdown.
pub struct GtpProcess {
    child: Child,
    stdout: BufReader<ChildStdout>,
}

impl GtpProcess {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { stdout: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn send_command(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn read_reply(&mut self) -> Result<String, String> {
        let lines = self.stdout.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let reply = lines.collect::<Vec<_>>().join("\n");
        reply.strip_prefix('=').map(|text| text.trim().into()).ok_or(reply)
    }

    pub fn try_command(&mut self, line: &str) -> Result<String, String> {
        self.send_command(line);
        self.read_reply()
    }

    #[track_caller]
    pub fn run_command(&mut self, line: &str) -> String {
        self.try_command(line).unwrap()
    }

    /// Repeats the command `line` until the reply is `expected`. The deadline only prevents the test from hanging.
    #[track_caller]
    pub fn wait_for_reply(&mut self, line: &str, expected: &str) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while self.try_command(line).as_deref() != Ok(expected) {
            assert!(Instant::now() < deadline, "timed out waiting for `{line}` to reply {expected}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn quit(mut self) {
        self.run_command("quit");
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for GtpProcess {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

pub fn find_free_address() -> String {
    UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}
