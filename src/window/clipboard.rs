//! Accesses the system clipboard for the board and the text fields. Miniquad's cannot exchange with other toolkits.

use std::cell::RefCell;

use arboard::Clipboard;

#[derive(Debug, thiserror::Error)]
#[error("cannot access the clipboard ({0}); try again, or use a file instead")]
pub struct ClipboardError(#[from] arboard::Error);

thread_local! {
    /// The connection stays open because on X11 this process must serve the text that it has copied.
    static CLIPBOARD: RefCell<Option<Clipboard>> = const { RefCell::new(None) };
}

pub fn copy_text(text: String) -> Result<(), ClipboardError> {
    Ok(with_clipboard(|clipboard| clipboard.set_text(text))?)
}

/// Returns the clipboard's text, or an empty string if it holds none. Fails if the clipboard is inaccessible.
pub fn paste_text() -> Result<String, ClipboardError> {
    match with_clipboard(Clipboard::get_text) {
        Err(arboard::Error::ContentNotAvailable) => Ok(String::new()),
        text => Ok(text?.replace("\r\n", "\n")),
    }
}

/// Closes the connection, which transfers the copied text to the desktop's clipboard manager, if there is one.
pub fn release_clipboard() {
    CLIPBOARD.take();
}

fn with_clipboard<T>(operation: impl FnOnce(&mut Clipboard) -> Result<T, arboard::Error>) -> Result<T, arboard::Error> {
    CLIPBOARD.with_borrow_mut(|cached| {
        let clipboard = cached.take().map_or_else(Clipboard::new, Ok)?;
        operation(cached.insert(clipboard))
    })
}
