//! Runs egui in the window: it collects the input of a frame, and applies the output.

mod input;
mod renderer;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use egui::{Context, OutputCommand, PlatformOutput, RawInput, Rect, Ui, ViewportId, ViewportInfo};
use macroquad::miniquad::{CursorIcon, window};

pub use input::{ButtonState, GuiInput};

use super::clipboard::{self, ClipboardError};
use super::layout::WindowLayout;
use super::{fonts, platform, theme};
use renderer::Renderer;

pub struct Gui {
    pub context: Context,
    pub input: GuiInput,
    renderer: Renderer,
    start_time: Instant,
    /// The time at which egui needs its next frame, for a tooltip or an animation.
    repaint_time: Arc<Mutex<Option<Instant>>>,
    cursor_icon: CursorIcon,
    /// Whether the system's input method may open; `None` before the first frame.
    is_ime_enabled: Option<bool>,
}

impl Gui {
    pub fn new() -> Result<Self, macroquad::Error> {
        let context = Context::default();
        theme::install_theme(&context);
        fonts::install_fonts(&context);
        Ok(Self {
            input: GuiInput::default(),
            renderer: platform::with_graphics(Renderer::new)?,
            start_time: Instant::now(),
            repaint_time: track_repaint_time(&context),
            cursor_icon: CursorIcon::Default,
            is_ime_enabled: None,
            context,
        })
    }

    pub fn is_repaint_due(&self, now: Instant) -> bool {
        self.repaint_time.lock().unwrap_or_else(PoisonError::into_inner).is_some_and(|time| time <= now)
    }

    /// Lays out the widgets that `add_widgets` adds, and draws them over the frame. `add_widgets` may run twice.
    ///
    /// Fails if a widget has copied text and the clipboard refuses it; the frame is still drawn.
    pub fn draw(&mut self, layout: &WindowLayout, add_widgets: impl FnMut(&mut Ui)) -> Result<(), ClipboardError> {
        *self.repaint_time.lock().unwrap_or_else(PoisonError::into_inner) = None;
        let viewport = ViewportInfo { native_pixels_per_point: Some(layout.scale), ..ViewportInfo::default() };
        let input = RawInput {
            viewports: [(ViewportId::ROOT, viewport)].into_iter().collect(),
            screen_rect: Some(Rect::from_min_max(egui::Pos2::ZERO, layout.to_ui_position(layout.window.size()))),
            time: Some(self.start_time.elapsed().as_secs_f64()),
            events: self.input.take_events(),
            ..RawInput::default()
        };
        let output = self.context.run_ui(input, add_widgets);
        let primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        platform::with_graphics(|graphics| self.renderer.render(graphics, layout, &primitives, output.textures_delta));
        self.apply_output(output.platform_output, layout.scale)
    }

    fn apply_output(&mut self, output: PlatformOutput, scale: f32) -> Result<(), ClipboardError> {
        let cursor_icon = convert_cursor_icon(output.cursor_icon);
        if std::mem::replace(&mut self.cursor_icon, cursor_icon) != cursor_icon {
            window::set_mouse_cursor(cursor_icon);
        }
        // An input method would take the board's keys, so it is enabled only while a text field has the focus.
        let is_editing = output.ime.is_some();
        if self.is_ime_enabled.replace(is_editing) != Some(is_editing) {
            window::set_ime_enabled(is_editing);
        }
        if let Some(ime) = output.ime {
            let caret = ime.cursor_rect.left_top() * scale;
            window::set_ime_position(caret.x as i32, caret.y as i32);
        }
        for command in output.commands {
            if let OutputCommand::CopyText(text) = command {
                clipboard::copy_text(text)?;
            }
        }
        Ok(())
    }
}

/// Returns a cell in which `context` keeps the earliest time for which a repaint is requested.
fn track_repaint_time(context: &Context) -> Arc<Mutex<Option<Instant>>> {
    let repaint_time = Arc::new(Mutex::new(None));
    let shared = Arc::clone(&repaint_time);
    context.set_request_repaint_callback(move |request| {
        let mut time = shared.lock().unwrap_or_else(PoisonError::into_inner);
        *time = Instant::now().checked_add(request.delay).into_iter().chain(*time).min();
    });
    repaint_time
}

fn convert_cursor_icon(icon: egui::CursorIcon) -> CursorIcon {
    use egui::CursorIcon::*;
    match icon {
        Text => CursorIcon::Text,
        PointingHand => CursorIcon::Pointer,
        ResizeHorizontal | ResizeColumn | ResizeEast | ResizeWest => CursorIcon::EWResize,
        ResizeVertical | ResizeRow | ResizeNorth | ResizeSouth => CursorIcon::NSResize,
        ResizeNwSe | ResizeNorthWest | ResizeSouthEast => CursorIcon::NWSEResize,
        ResizeNeSw | ResizeNorthEast | ResizeSouthWest => CursorIcon::NESWResize,
        _ => CursorIcon::Default,
    }
}
