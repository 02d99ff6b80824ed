//! Monitors miniquad's window through a second connection to the X server.

mod alert;
mod compose;
mod drop;
mod keys;

use std::sync::OnceLock;

use macroquad::math::Vec2;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xkb::ConnectionExt as _;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, EventMask, GetPropertyReply, KeyButMask, PropMode,
    Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

pub use alert::show_alert;

use super::{DesktopEvents, PointerState, ScreenInfo, TITLE};
use compose::KeyComposer;
use drop::DropTarget;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        UTF8_STRING,
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        _NET_WM_ICON_NAME,
        _NET_WM_NAME,
        _NET_WORKAREA,
        XdndActionCopy,
        XdndAware,
        XdndDrop,
        XdndEnter,
        XdndFinished,
        XdndPosition,
        XdndProxy,
        XdndSelection,
        XdndStatus,
        XdndTypeList,
        URI_LIST: b"text/uri-list",
    }
}

struct X11Server {
    connection: RustConnection,
    screen: x11rb::protocol::xproto::Screen,
    atoms: Atoms,
}

impl X11Server {
    /// Returns a connection that stays open until the process ends.
    ///
    /// An X server resets when its last client disconnects, and drops any client that is connecting just then. If the
    /// connection that measures the screen were closed, that client would be miniquad.
    fn get_shared() -> Option<&'static Self> {
        static SERVER: OnceLock<X11Server> = OnceLock::new();
        SERVER.get().or_else(|| Self::connect().map(|server| SERVER.get_or_init(|| server)))
    }

    fn connect() -> Option<Self> {
        let (connection, screen_index) = RustConnection::connect(None)
            .inspect_err(|error| tracing::warn!(%error, "cannot connect to the X server"))
            .ok()?;
        let atoms = Atoms::new(&connection).ok()?.reply().ok()?;
        Some(Self { screen: connection.setup().roots.get(screen_index)?.clone(), connection, atoms })
    }

    fn get_property(&self, window: Window, name: impl Into<Atom>) -> Option<GetPropertyReply> {
        const MAX_PROPERTY_WORDS: u32 = 1 << 16;
        self.connection.get_property(false, window, name, AtomEnum::ANY, 0, MAX_PROPERTY_WORDS).ok()?.reply().ok()
    }

    fn get_u32_property(&self, window: Window, name: Atom) -> Vec<u32> {
        self.get_property(window, name).and_then(|reply| Some(reply.value32()?.collect())).unwrap_or_default()
    }

    /// Finds the window named `title` up to `depth` levels below the children of `parent`, as a window manager may nest
    /// it in frames. Children are searched in reverse order, because the newest come last.
    fn find_window(&self, parent: Window, title: &[u8], depth: usize) -> Option<Window> {
        let children = self.connection.query_tree(parent).ok()?.reply().ok()?.children;
        let is_own_window = |&window: &Window| {
            let has_title = |name: Atom| self.get_property(window, name).is_some_and(|reply| reply.value == title);
            has_title(self.atoms._NET_WM_NAME)
                && self.get_property(window, self.atoms.XdndAware).is_some_and(|reply| reply.value_len > 0)
        };
        let search_children =
            || children.iter().rev().filter(|_| depth > 0).find_map(|&frame| self.find_window(frame, title, depth - 1));
        children.iter().rev().copied().find(is_own_window).or_else(search_children)
    }

    fn set_title(&self, window: Window) -> Option<()> {
        let Atoms { _NET_WM_NAME: name, _NET_WM_ICON_NAME: icon_name, UTF8_STRING: utf_8, .. } = self.atoms;
        let make_legacy_property = |name: AtomEnum| (name.into(), AtomEnum::STRING.into());
        for (name, kind) in [
            (name, utf_8),
            (icon_name, utf_8),
            make_legacy_property(AtomEnum::WM_NAME),
            make_legacy_property(AtomEnum::WM_ICON_NAME),
        ] {
            self.connection
                .change_property8::<Atom, Atom>(PropMode::REPLACE, window, name, kind, TITLE.as_bytes())
                .ok()?;
        }
        Some(())
    }
}

pub struct Desktop {
    server: &'static X11Server,
    window: Window,
    drop_target: DropTarget,
    composer: KeyComposer,
}

impl Desktop {
    pub fn attach() -> Option<Self> {
        let server = X11Server::get_shared()?;
        let title = get_initial_title();
        // The window manager may move the window into its frame during a search.
        let window = (0..3).find_map(|_| server.find_window(server.screen.root, title.as_bytes(), 2))?;
        let connection = &server.connection;
        // With the XKB extension enabled, key events include the active layout group.
        connection.xkb_use_extension(1, 0).ok()?.reply().ok()?;
        let attributes = ChangeWindowAttributesAux::new().event_mask(EventMask::KEY_PRESS);
        connection.change_window_attributes(window, &attributes).ok()?;
        let drop_target = DropTarget::new(server, window)?;
        server.set_title(window)?;
        connection.flush().ok()?;
        Some(Self { server, window, drop_target, composer: KeyComposer::default() })
    }

    pub fn poll(&mut self) -> DesktopEvents {
        let server = self.server;
        let mut events = DesktopEvents::default();
        // After a round trip, every key event that miniquad has received has also arrived on this connection.
        if let Err(error) = server.connection.sync() {
            tracing::debug!(%error, "cannot synchronise with the X server");
        }
        while let Ok(Some(event)) = server.connection.poll_for_event() {
            match event {
                Event::KeyPress(key) => {
                    events.key_infos.push(keys::query_key_info(&server.connection, &key, &mut self.composer))
                }
                Event::ClientMessage(message) => _ = self.drop_target.handle_message(server, &message),
                Event::SelectionNotify(notification) => {
                    events.dropped_path = self.drop_target.finish_drop(server, notification.property)
                }
                _ => {}
            }
        }
        server.connection.flush().ok();
        events
    }

    pub fn query_pointer(&self) -> Option<PointerState> {
        let reply = self.server.connection.query_pointer(self.window).ok()?.reply().ok()?;
        let is_pressed = reply.mask.intersects(KeyButMask::BUTTON1 | KeyButMask::BUTTON2 | KeyButMask::BUTTON3);
        Some(PointerState { position: Vec2::new(reply.win_x.into(), reply.win_y.into()), is_pressed })
    }
}

/// Returns a unique title by which `Desktop::attach` finds and then renames the window. Miniquad exposes no window ID.
pub fn get_initial_title() -> String {
    format!("{TITLE} {}", std::process::id())
}

pub fn query_screen() -> Option<ScreenInfo> {
    let server = X11Server::get_shared()?;
    let root = server.screen.root;
    let pixels = match server.get_u32_property(root, server.atoms._NET_WORKAREA)[..] {
        [_, _, width, height, ..] if width > 0 && height > 0 => Vec2::new(width as f32, height as f32),
        _ => Vec2::new(server.screen.width_in_pixels.into(), server.screen.height_in_pixels.into()),
    };
    let resources = server.get_property(root, AtomEnum::RESOURCE_MANAGER)?.value;
    let resources = String::from_utf8_lossy(&resources);
    let dpi = resources.lines().find_map(|line| line.strip_prefix("Xft.dpi:")?.trim().parse::<f32>().ok());
    Some(ScreenInfo { pixels, scale: dpi.filter(|dpi| (48.0..1000.0).contains(dpi)).unwrap_or(96.0) / 96.0 })
}
