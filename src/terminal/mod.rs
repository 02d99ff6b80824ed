//! The terminal frontend: it passes key and mouse events to the `App`, and renders its scene and status as cells.

mod board;
mod column;
mod dialog;
mod field;
mod form;
mod history;
mod inputs;
mod keys;
mod pages;
mod panel;
mod screen;
mod session;
#[cfg(test)]
mod tests;
mod text;
mod theme;
mod ui;

use std::io::{self, ErrorKind, IsTerminal};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

pub use session::{TerminalError, TerminalSession, check_terminal};
pub use theme::TerminalTheme;
pub use ui::TerminalUi;

use crate::app::App;
use inputs::InputEvent;
use ui::InputLayer;

const REDRAW_EVENT: Event = Event::Key(KeyEvent::new(KeyCode::Char('l'), KeyModifiers::CONTROL));
/// The minimum time between frames, which limits redraws during continuous input or background computation.
const FRAME_INTERVAL: Duration = Duration::from_millis(15);

/// Runs the frontend until the user quits, a termination signal arrives, or the terminal hangs up. Fails if there is no
/// usable terminal.
pub fn run_terminal(mut app: App) -> Result<(), TerminalError> {
    check_terminal()?;
    // Signal handlers are installed before the terminal's modes change, so that the modes are always restored.
    let inputs = inputs::spawn_listeners(&mut app)?;
    let mut ui = TerminalUi::new(app, TerminalTheme::from_environment());
    let result = TerminalSession::begin().and_then(|mut session| run_event_loop(&mut ui, &mut session, &inputs));
    ui.app.close();
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe && io::stdout().is_terminal() => Err(error.into()),
        _ => Ok(()),
    }
}

fn run_event_loop(ui: &mut TerminalUi, session: &mut TerminalSession, inputs: &Receiver<InputEvent>) -> io::Result<()> {
    let mut is_stale = true;
    let mut next_frame = Instant::now();
    while !ui.should_quit {
        let now = Instant::now();
        is_stale |= ui.tick(now);
        if is_stale && now >= next_frame {
            match &ui.layer {
                InputLayer::CopiedText(text) => session.copy_to_clipboard(text)?,
                _ => session.draw(|frame| ui.draw(frame.buffer_mut()))?,
            }
            (is_stale, next_frame) = (false, Instant::now() + FRAME_INTERVAL);
        }
        let input = match ui.get_next_deadline().into_iter().chain(is_stale.then_some(next_frame)).min() {
            Some(deadline) => inputs.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok(),
            None => Some(inputs.recv().unwrap_or(InputEvent::Terminate)),
        };
        is_stale |= input.is_some();
        // The wait may have been long, and a move must stop the clock at the present time.
        is_stale |= matches!(input, Some(InputEvent::Event(_))) && ui.tick(Instant::now());
        match input {
            Some(InputEvent::Event(event)) if event == REDRAW_EVENT => session.clear_screen()?,
            Some(InputEvent::Event(event)) => ui.handle_event(event),
            #[cfg(unix)]
            Some(InputEvent::Continued) => session.set_terminal_modes()?,
            Some(InputEvent::Terminate) => break,
            Some(InputEvent::Wake) | None => {}
        }
    }
    Ok(())
}
