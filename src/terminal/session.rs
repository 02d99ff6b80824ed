//! Sets the terminal's modes, and restores them on exit or panic.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, panic, thread};

use crossterm::cursor::{MoveTo, Show};
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::style::{Attribute, Print, SetAttribute};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Size;
use ratatui::{Frame, Terminal};
use unicode_width::UnicodeWidthStr;

use super::text::sanitize_line;

#[derive(Debug, thiserror::Error)]
pub enum TerminalError {
    #[error("there is no terminal to play in; run `lineless tui` in one (`ssh -t`), or use `lineless gtp`")]
    Missing,
    #[error("this terminal cannot move its cursor (TERM=dumb); use another, or `lineless gtp`")]
    Dumb,
    #[error("the terminal cannot be used: {0}")]
    Io(#[from] io::Error),
}

/// Fails if standard input or output is not a terminal, or if `TERM` is `dumb`.
pub fn check_terminal() -> Result<(), TerminalError> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(TerminalError::Missing);
    }
    if env::var_os("TERM").is_some_and(|name| name == "dumb") { Err(TerminalError::Dumb) } else { Ok(()) }
}

static IS_TERMINAL_MODIFIED: AtomicBool = AtomicBool::new(false);

pub struct TerminalSession {
    // `Terminal::drop` panics if the terminal has hung up.
    screen: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    /// Whether the screen displays copied text instead of the last frame.
    is_showing_copied_text: bool,
}

impl TerminalSession {
    pub fn begin() -> io::Result<Self> {
        let ui_thread = thread::current().id();
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            // Restoring first keeps the message off the alternate screen. A panic on a bot's thread does not exit.
            if thread::current().id() == ui_thread {
                restore_terminal();
            }
            previous_hook(panic);
        }));
        let output = BufWriter::with_capacity(1 << 16, io::stdout());
        let screen = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(output))?);
        let mut session = Self { screen, is_showing_copied_text: false };
        session.set_terminal_modes()?;
        Ok(session)
    }

    /// Sets the terminal's modes. Call it again after SIGCONT, because the shell will have changed them.
    pub fn set_terminal_modes(&mut self) -> io::Result<()> {
        IS_TERMINAL_MODIFIED.store(true, Ordering::SeqCst);
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
        execute!(self.screen.backend_mut(), EnterAlternateScreen)?;
        // The legacy Windows console does not support bracketed paste.
        execute!(self.screen.backend_mut(), EnableBracketedPaste).ok();
        self.clear_screen()
    }

    /// Clears the screen and the cached frame, which forces a full redraw.
    pub fn clear_screen(&mut self) -> io::Result<()> {
        self.is_showing_copied_text = false;
        execute!(self.screen.backend_mut(), EnableMouseCapture)?;
        let screen_area = self.screen.size()?.into();
        self.screen.resize(screen_area)
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame)) -> io::Result<()> {
        if self.is_showing_copied_text {
            self.clear_screen()?;
        }
        self.screen.draw(paint).map(drop)
    }

    /// Copies `text` with OSC 52, which also works over SSH. Terminals do not confirm the copy, so `text` is also
    /// displayed with mouse capture off. The terminal wraps it, so a selection contains no extra line breaks.
    pub fn copy_to_clipboard(&mut self, text: &str) -> io::Result<()> {
        if std::mem::replace(&mut self.is_showing_copied_text, true) {
            return Ok(());
        }
        let Size { width, height } = self.screen.size()?;
        let row_count: usize = text.lines().map(|line| line.width().div_ceil(width.max(1).into()).max(1)).sum();
        let displayed_text =
            if row_count + 4 <= height.into() { text } else { "(Too long for this screen: save it to a file.)" };
        let output = self.screen.backend_mut();
        write!(output, "\x1b]52;c;{}\x07", data_encoding::BASE64.encode(text.as_bytes()))?;
        queue!(output, DisableMouseCapture, SetAttribute(Attribute::Reset), Clear(ClearType::All), MoveTo(0, 0))?;
        let heading = "Copied, if your terminal allows it. If not, select it here:";
        for line in [heading, ""].into_iter().chain(displayed_text.lines()).chain([""]) {
            queue!(output, Print(sanitize_line(line)), Print("\r\n"))?;
        }
        execute!(output, Print("Any key goes back."))
    }
}

impl Drop for TerminalSession {
    fn drop(&mut self) {
        restore_terminal();
    }
}

/// Restores the terminal's modes. Errors are ignored, because some steps fail on a terminal that has hung up.
fn restore_terminal() {
    if IS_TERMINAL_MODIFIED.swap(false, Ordering::SeqCst) {
        execute!(io::stdout(), DisableBracketedPaste).ok();
        execute!(io::stdout(), DisableMouseCapture, SetAttribute(Attribute::Reset), LeaveAlternateScreen, Show).ok();
        terminal::disable_raw_mode().ok();
    }
}
