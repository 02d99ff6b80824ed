"""Exchanges clipboard text and dragged files with the window, through GTK: `copy TEXT`, `paste` or `drag PATH`."""

import sys
from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk

clipboard = Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD)
if sys.argv[1] == "paste":
    # Like Qt and the Wayland bridges, this pastes nothing if the clipboard owner does not list its formats.
    print(clipboard.wait_for_text() if clipboard.wait_is_text_available() else "", end="")
    sys.exit()
if sys.argv[1] == "copy":
    clipboard.set_text(sys.argv[2], -1)
else:
    window = Gtk.Window(type=Gtk.WindowType.POPUP)
    window.move(1300, 100)
    window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
    window.drag_source_add_uri_targets()
    window.connect("drag-data-get", lambda _, __, data, *___: data.set_uris([Path(sys.argv[2]).as_uri()]))
    window.connect(
        "drag-begin", lambda _, drag: drag.connect("action-changed", lambda _, act: act and print("taken", flush=True))
    )
    window.connect("drag-end", lambda *_: print("ended", flush=True))
    window.show_now()
Gdk.Display.get_default().sync()
print("ready", flush=True)
Gtk.main()
