//! Receives files that are dragged as `text/uri-list`, by the XDND protocol. Miniquad would reject them, so the
//! window's `XdndProxy` property redirects the messages to a proxy window on this connection.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt as _, CreateWindowAux, EventMask, PropMode, Window, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use super::X11Server;

const XDND_VERSION: u32 = 5;

pub struct DropTarget {
    window: Window,
    proxy: Window,
    source: Window,
    /// The data format accepted for the current drag; `None` if the source offers no supported format.
    format: Option<Atom>,
}

impl DropTarget {
    pub fn new(X11Server { connection, screen, atoms }: &X11Server, window: Window) -> Option<Self> {
        let proxy = connection.generate_id().ok()?;
        connection
            .create_window(0, proxy, screen.root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &CreateWindowAux::new())
            .ok()?;
        connection
            .change_property32(PropMode::REPLACE, proxy, atoms.XdndAware, AtomEnum::ATOM, &[XDND_VERSION])
            .ok()?;
        for target in [proxy, window] {
            connection
                .change_property32(PropMode::REPLACE, target, atoms.XdndProxy, AtomEnum::WINDOW, &[proxy])
                .ok()?;
        }
        Some(Self { window, proxy, source: x11rb::NONE, format: None })
    }

    pub fn handle_message(&mut self, server: &X11Server, message: &ClientMessageEvent) -> Option<()> {
        let atoms = &server.atoms;
        let [source, flags, third, fourth, fifth] = message.data.as_data32();
        self.source = source;
        match (message.type_, self.format) {
            (kind, _) if kind == atoms.XdndEnter => {
                let offered_formats = if flags & 1 == 0 {
                    vec![third, fourth, fifth]
                } else {
                    server.get_u32_property(source, atoms.XdndTypeList)
                };
                self.format =
                    [atoms.URI_LIST, atoms.UTF8_STRING].into_iter().find(|format| offered_formats.contains(format));
                Some(())
            }
            (kind, format) if kind == atoms.XdndPosition => {
                let action = format.map_or(x11rb::NONE, |_| atoms.XdndActionCopy);
                self.send_reply(server, atoms.XdndStatus, [format.is_some().into(), 0, 0, action])
            }
            (kind, Some(format)) if kind == atoms.XdndDrop => {
                let selection = atoms.XdndSelection;
                let time = third;
                server.connection.convert_selection(self.proxy, selection, format, selection, time).ok().map(drop)
            }
            (kind, None) if kind == atoms.XdndDrop => self.send_reply(server, atoms.XdndFinished, [0; 4]),
            _ => None,
        }
    }

    /// Completes a drop after the source has written its URI list to `property`, and returns the first path.
    pub fn finish_drop(&mut self, server: &X11Server, property: Atom) -> Option<PathBuf> {
        let path = server.get_property(self.proxy, property).and_then(|list| parse_first_path(&list.value));
        let action = path.as_ref().map_or(x11rb::NONE, |_| server.atoms.XdndActionCopy);
        self.send_reply(server, server.atoms.XdndFinished, [path.is_some().into(), action, 0, 0]);
        path
    }

    fn send_reply(&self, server: &X11Server, kind: Atom, [a, b, c, d]: [u32; 4]) -> Option<()> {
        let message = ClientMessageEvent::new(32, self.source, kind, [self.window, a, b, c, d]);
        server.connection.send_event(false, self.source, EventMask::NO_EVENT, message).ok().map(drop)
    }
}

/// Returns the first local path in `list`, whose lines are URIs or absolute paths.
fn parse_first_path(list: &[u8]) -> Option<PathBuf> {
    let path = list.split(|byte| b"\r\n\0".contains(byte)).find_map(|line| match line.strip_prefix(b"file:") {
        Some(rest) => {
            let host_and_path = rest.trim_prefix(b"//");
            let path = &host_and_path[host_and_path.iter().position(|&byte| byte == b'/')?..];
            Some(percent_encoding::percent_decode(path).collect())
        }
        None => line.starts_with(b"/").then(|| line.to_vec()),
    });
    path.map(|bytes| OsString::from_vec(bytes).into())
}

#[test]
fn parse_first_path_accepts_file_uris_and_plain_paths() {
    for list in [
        "file:///a%20b/%E7%A2%81.sgf\r\nfile:///c\r\n",
        "# two\nfile://host/a b/碁.sgf",
        "file:/a%20b/碁.sgf\0",
        "/a b/碁.sgf",
    ] {
        assert_eq!(parse_first_path(list.as_bytes()), Some("/a b/碁.sgf".into()), "{list}");
    }
    assert_eq!(parse_first_path(b"https://example.org/a.sgf"), None);
}
