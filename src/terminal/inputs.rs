//! Merges all event sources into one channel, so that the event loop blocks on it and never polls.

use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

use crossterm::event::{self, Event};

use crate::app::App;

pub enum InputEvent {
    Event(Event),
    /// The session has a message in its inbox.
    Wake,
    /// The process was resumed (SIGCONT), and another program may have changed the terminal's modes.
    #[cfg(unix)]
    Continued,
    /// A termination signal arrived, or the terminal hung up.
    Terminate,
}

pub fn spawn_listeners(app: &mut App) -> io::Result<Receiver<InputEvent>> {
    let (sender, receiver) = mpsc::channel();
    let waker = sender.clone();
    app.set_waker(move || _ = waker.send(InputEvent::Wake));
    #[cfg(unix)]
    unix::spawn_listeners(&sender)?;
    spawn_thread("keys", &sender, |sender| {
        while event::read().is_ok_and(|event| sender.send(InputEvent::Event(event)).is_ok()) {}
        sender.send(InputEvent::Terminate).ok();
    })?;
    Ok(receiver)
}

fn spawn_thread(
    name: &str,
    sender: &Sender<InputEvent>,
    task: impl FnOnce(Sender<InputEvent>) + Send + 'static,
) -> io::Result<()> {
    let sender = sender.clone();
    thread::Builder::new().name(name.into()).spawn(move || task(sender)).map(drop)
}

#[cfg(unix)]
mod unix {
    use std::io::{self, ErrorKind};
    use std::os::fd::AsRawFd;
    use std::sync::mpsc::Sender;

    use mio::unix::SourceFd;
    use mio::{Events, Interest, Poll, Token};
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    use super::{InputEvent, spawn_thread};

    pub fn spawn_listeners(sender: &Sender<InputEvent>) -> io::Result<()> {
        let mut signals = Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGCONT])?;
        spawn_thread("signals", sender, move |sender| {
            for signal in signals.forever() {
                sender.send(if signal == SIGCONT { InputEvent::Continued } else { InputEvent::Terminate }).ok();
            }
        })?;
        spawn_thread("hang-up", sender, |sender| {
            if wait_for_hang_up().is_ok() {
                sender.send(InputEvent::Terminate).ok();
            }
        })
    }

    /// Blocks until standard input hangs up. SIGHUP goes only to the session leader, which may not forward it, and
    /// crossterm busy-loops on a terminal that has hung up.
    fn wait_for_hang_up() -> io::Result<()> {
        let mut poll = Poll::new()?;
        let mut events = Events::with_capacity(1);
        poll.registry().register(&mut SourceFd(&io::stdin().as_raw_fd()), Token(0), Interest::READABLE)?;
        while !events.iter().any(|event| event.is_read_closed()) {
            poll.poll(&mut events, None)
                .or_else(|error| if error.kind() == ErrorKind::Interrupted { Ok(()) } else { Err(error) })?;
        }
        Ok(())
    }
}
