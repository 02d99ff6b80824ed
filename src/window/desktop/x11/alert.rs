//! Shows a message box with the core X11 protocol only, so that it needs no OpenGL, toolkit or external program.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, PropMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::X11Server;

const COLUMN_COUNT: usize = 60;
const MARGIN: i16 = 28;
const LINE_HEIGHT: i16 = 24;

/// Shows `text` in a message box, and returns when the box is closed.
pub fn show_alert(text: &str) {
    X11Server::connect()
        .and_then(|server| run_alert_window(&server, &wrap_text(&format!("{text} \n Press any key to close this."))));
}

fn run_alert_window(server: &X11Server, lines: &[String]) -> Option<()> {
    let X11Server { connection, screen, atoms } = server;
    let [window, font, graphics_context] =
        [connection.generate_id().ok()?, connection.generate_id().ok()?, connection.generate_id().ok()?];
    // Every X server provides the font "fixed".
    let try_open_font =
        |name: &&str| connection.open_font(font, name.as_bytes()).is_ok_and(|opened| opened.check().is_ok());
    ["10x20", "9x15", "fixed"].into_iter().find(try_open_font)?;
    let character_width = connection.query_font(font).ok()?.reply().ok()?.max_bounds.character_width;
    let (width, height) =
        (2 * MARGIN + character_width * COLUMN_COUNT as i16, 2 * MARGIN + LINE_HEIGHT * lines.len() as i16);
    let attributes = CreateWindowAux::new()
        .background_pixel(screen.white_pixel)
        .event_mask(EventMask::EXPOSURE | EventMask::KEY_PRESS);
    connection
        .create_window(
            0,
            window,
            screen.root,
            0,
            0,
            width as u16,
            height as u16,
            0,
            WindowClass::INPUT_OUTPUT,
            0,
            &attributes,
        )
        .ok()?;
    connection
        .change_property32(PropMode::REPLACE, window, atoms.WM_PROTOCOLS, AtomEnum::ATOM, &[atoms.WM_DELETE_WINDOW])
        .ok()?;
    server.set_title(window)?;
    connection
        .create_gc(
            graphics_context,
            window,
            &CreateGCAux::new().foreground(screen.black_pixel).background(screen.white_pixel).font(font),
        )
        .ok()?;
    connection.map_window(window).ok()?;
    loop {
        connection.flush().ok()?;
        match connection.wait_for_event().ok()? {
            Event::Expose(_) => {
                for (row, line) in (0..).zip(lines) {
                    connection
                        .image_text8(
                            window,
                            graphics_context,
                            MARGIN,
                            MARGIN + LINE_HEIGHT * row + 2 * LINE_HEIGHT / 3,
                            line.as_bytes(),
                        )
                        .ok()?;
                }
            }
            Event::KeyPress(_) | Event::ClientMessage(_) => return Some(()),
            _ => {}
        }
    }
}

/// Wraps `text` to `COLUMN_COUNT` columns and drops non-ASCII characters, which a core font may lack.
/// A line feed between spaces produces an empty line.
fn wrap_text(text: &str) -> Vec<String> {
    const MAX_LINES: usize = 20;
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        let ascii_word: String = word.chars().filter(char::is_ascii_graphic).take(COLUMN_COUNT).collect();
        match lines.last_mut() {
            _ if word == "\n" => lines.extend([String::new(), String::new()]),
            Some(line) if line.len() + ascii_word.len() <= COLUMN_COUNT => line.extend([&ascii_word, " "]),
            _ => lines.push(ascii_word + " "),
        }
    }
    lines.truncate(MAX_LINES);
    lines
}
