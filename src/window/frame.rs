//! Runs one frame: dispatches input, handles the application's requests, and redraws the window if anything changed.

use std::time::{Duration, Instant};

use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::miniquad;
use macroquad::texture::Texture2D;

use super::board::{self, BoardRenderer, Materials, PixelProjection, ThumbnailCache};
use super::context::UiContext;
use super::dialogs::DialogManager;
use super::fonts::SystemFonts;
use super::frame_pacing::{FrameAction, FramePacer};
use super::gui::Gui;
use super::input::{InputRouter, InputTargets};
use super::layout::WindowLayout;
use super::panel::SidePanel;
use super::size::WindowSize;
use super::sound::AudioPlayer;
use super::{WindowError, banners, clipboard, sidebar};
use crate::app::{Action, App, DialogPage, FeedbackEvent, FrontendRequest, Notice};

pub struct MainWindow {
    pub app: App,
    /// The application's version counter when the window was last drawn.
    drawn_version: Option<u64>,
    layout: WindowLayout,
    input: InputRouter,
    pacer: FramePacer,
    gui: Gui,
    materials: Materials,
    board: BoardRenderer,
    thumbnails: ThumbnailCache,
    panel: SidePanel,
    dialogs: DialogManager,
    fonts: SystemFonts,
    audio_player: AudioPlayer,
    /// A copy of the last drawn frame, which an idle window displays instead of redrawing.
    cached_frame: Option<Texture2D>,
    is_closing: bool,
}

fn get_current_layout() -> WindowLayout {
    WindowLayout::new(miniquad::window::screen_size().into(), miniquad::window::dpi_scale())
}

impl MainWindow {
    pub fn new(app: App) -> Result<Self, WindowError> {
        prevent_quit();
        let layout = get_current_layout();
        let scene = app.get_scene();
        let projection = PixelProjection::new(layout.board, &scene.static_layer, app.get_camera());
        Ok(Self {
            app,
            drawn_version: None,
            layout,
            input: InputRouter::new(),
            pacer: FramePacer::new(Instant::now()),
            gui: Gui::new()?,
            materials: Materials::load_shaders()?,
            board: BoardRenderer::new(scene, projection),
            thumbnails: ThumbnailCache::default(),
            panel: SidePanel::default(),
            dialogs: DialogManager::default(),
            fonts: SystemFonts::default(),
            audio_player: AudioPlayer::default(),
            cached_frame: None,
            is_closing: false,
        })
    }

    /// Runs one frame, and returns the time to sleep before the next, or `None` if the window must close.
    pub fn run_frame(&mut self) -> Option<Duration> {
        let start_time = Instant::now();
        self.app.tick(start_time);
        let has_input = self.process_input();
        if has_input {
            self.pacer.record_input(start_time);
        }
        if is_quit_requested() {
            self.dialogs.close();
            self.app.dispatch_action(Action::Quit);
        }
        let has_requests = self.handle_app_requests();
        if self.is_closing {
            self.app.close();
            if let Some(size) = WindowSize::from_pixels(self.layout.window.size(), miniquad::window::dpi_scale()) {
                size.save();
            }
            clipboard::release_clipboard();
            return None;
        }
        let is_resized = std::mem::replace(&mut self.layout, get_current_layout()) != self.layout;
        let is_gui_due = self.gui.is_repaint_due(start_time);
        let is_stale = self.drawn_version != Some(self.app.version()) || self.board.is_animating();
        match (
            self.pacer.select_action(has_input || has_requests || is_resized || is_gui_due || is_stale),
            &self.cached_frame,
        ) {
            (FrameAction::ShowCached, Some(cached_frame)) => {
                board::draw_cached_frame(&self.materials, cached_frame, self.layout.window)
            }
            (FrameAction::Draw, _) => self.draw(),
            _ => self.draw_and_cache(),
        }
        Some(self.pacer.get_frame_time(start_time).saturating_sub(start_time.elapsed()))
    }

    fn process_input(&mut self) -> bool {
        let is_modal_open = self.dialogs.is_open() || egui::Popup::is_any_open(&self.gui.context);
        let has_events = self.input.dispatch_events(InputTargets {
            app: &mut self.app,
            gui: &mut self.gui,
            layout: self.layout,
            projection: *self.board.projection(),
            is_modal_open,
        });
        if let Some(path) = self.input.take_dropped_path() {
            self.dialogs.close();
            self.app.open_file(&path);
        }
        has_events
    }

    /// Handles the application's pending cues and requests, and returns whether there was any request.
    fn handle_app_requests(&mut self) -> bool {
        for cue in self.app.take_feedback_events() {
            match cue {
                FeedbackEvent::StonePlaced | FeedbackEvent::Message | FeedbackEvent::GameEnded
                    if self.app.get_preferences().sound =>
                {
                    self.audio_player.play_click()
                }
                FeedbackEvent::MoveRejected(position) => self.board.start_flash(position),
                _ => {}
            }
        }
        let requests = self.app.take_requests();
        let has_requests = !requests.is_empty();
        for request in requests {
            match request {
                FrontendRequest::Open(page @ (DialogPage::Comment | DialogPage::Chat | DialogPage::Tab(_))) => {
                    self.panel.open_page(page)
                }
                FrontendRequest::Open(page) => self.dialogs.open_page(page, &mut self.app),
                FrontendRequest::ChooseGame(games) => self.dialogs.open_collection(games),
                FrontendRequest::Copy(text) => {
                    clipboard::copy_text(text).unwrap_or_else(|error| self.app.show_warning(error))
                }
                FrontendRequest::Paste => match clipboard::paste_text() {
                    Ok(text) => self.app.paste_text(&text),
                    Err(error) => self.app.show_warning(error),
                },
                FrontendRequest::Quit => self.is_closing = true,
            }
        }
        has_requests
    }

    fn draw(&mut self) {
        self.drawn_version = Some(self.app.version());
        let scene = self.app.get_scene();
        let projection = PixelProjection::new(self.layout.board, &scene.static_layer, self.app.get_camera());
        self.board.set_scene(scene, projection);
        if !self.app.get_preferences().animation {
            self.board.cancel_animations();
        }
        self.thumbnails.render_pending(&self.materials);
        self.board.draw(&self.materials, self.layout.window);
        let result = self.gui.draw(&self.layout, |ui| {
            let context = &ui.ctx().clone();
            let area = self.layout.get_board_ui_rect();
            self.board.draw_labels(&ui.painter().with_clip_rect(area));
            let mut cx = UiContext::new(&mut self.app, &mut self.thumbnails);
            sidebar::show_sidebar(ui, &mut cx);
            let panel = self.panel.show(ui, &self.layout, &mut cx);
            if cx.status.is_private {
                banners::draw_private_border(context, area);
            }
            let is_in_chat = |notice: &&Notice| notice.is_chat && self.panel.is_chat_visible();
            if !self.dialogs.shows_notices() {
                banners::draw_notices(context, panel, cx.status.notices.iter().filter(|notice| !is_in_chat(notice)));
            }
            banners::show_question(context, panel, &mut cx);
            self.dialogs.show(context, &mut cx);
            self.fonts.load_missing_glyphs(context);
        });
        if let Err(error) = result {
            self.app.show_warning(error);
        }
    }

    fn draw_and_cache(&mut self) {
        self.draw();
        let size = self.layout.window.size();
        self.cached_frame.take_if(|cached_frame| cached_frame.size() != size);
        self.cached_frame.get_or_insert_with(|| board::create_screen_texture(size)).grab_screen();
    }
}
