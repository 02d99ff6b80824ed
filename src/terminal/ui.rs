//! Holds the screen's state and dispatches key and mouse events. It performs no terminal I/O.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::board::CellProjection;
use super::column::{ClickTarget, ClickTargets};
use super::dialog::PageDialog;
use super::field::{TextEdit, TextEditor};
use super::form::{FormInput, FormResult};
use super::keys;
use super::pages::{self, CollectionPage};
use super::theme::TerminalTheme;

use crate::app::{Action, App, DialogPage, FeedbackEvent, FrontendRequest, Gesture, PointerButton, is_invite};
use crate::plane::Point;

const FLASH_DURATION: Duration = Duration::from_millis(400);
const PAGE_SCROLL_ROWS: isize = 12;

/// The component that has the keyboard focus.
pub(super) enum InputLayer {
    Board,
    /// The input line under the board, for a move or a chat message.
    LineEditor(DialogPage, TextEditor),
    Page(PageDialog),
    /// Copied text, displayed alone so that it can be selected in a terminal without clipboard support.
    CopiedText(String),
}

pub struct TerminalUi {
    pub app: App,
    pub(super) layer: InputLayer,
    pub(super) should_quit: bool,
    pub(super) theme: TerminalTheme,
    pub(super) projection: CellProjection,
    pub(super) targets: ClickTargets,
    /// The position of a rejected move, and the time at which its highlight ends.
    pub(super) flash: Option<(Point, Instant)>,
    /// Whether the mouse was used more recently than the keyboard.
    pub(super) is_using_mouse: bool,
    had_peer: bool,
}

impl TerminalUi {
    pub fn new(app: App, theme: TerminalTheme) -> Self {
        let layer = InputLayer::Board;
        let projection = CellProjection::default();
        let targets = ClickTargets::default();
        Self {
            app,
            layer,
            should_quit: false,
            theme,
            projection,
            targets,
            flash: None,
            is_using_mouse: false,
            had_peer: false,
        }
    }

    /// Advances the application to `now`, and returns whether the screen needs a redraw.
    pub fn tick(&mut self, now: Instant) -> bool {
        let version = self.app.version();
        self.app.tick(now);
        self.process_app_output();
        self.flash.take_if(|(_, deadline)| *deadline <= now).is_some() || self.app.version() != version
    }

    pub(super) fn get_next_deadline(&self) -> Option<Instant> {
        self.app.get_next_deadline().into_iter().chain(self.flash.map(|(_, deadline)| deadline)).min()
    }

    pub fn handle_event(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.handle_key(key),
            Event::Mouse(mouse) => self.handle_mouse(mouse),
            Event::Paste(text) => self.handle_paste(text),
            _ => {}
        }
        self.process_app_output();
    }

    fn handle_paste(&mut self, text: String) {
        let is_consumed = match &mut self.layer {
            InputLayer::LineEditor(_, field) => return field.apply_edit(TextEdit::Insert(text)),
            InputLayer::Page(dialog) => dialog.handle_paste(&text, &mut self.app) || !is_invite(&text),
            InputLayer::Board | InputLayer::CopiedText(_) => false,
        };
        if !is_consumed {
            self.layer = InputLayer::Board;
            self.app.paste_text(&text);
        }
    }

    fn handle_key(&mut self, key: KeyEvent) {
        self.is_using_mouse = false;
        if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT && matches!(key.code, KeyCode::Char(_)) {
            // A terminal encodes Alt+key and a quick Esc followed by that key identically.
            self.handle_key(KeyCode::Esc.into());
            return self.handle_key(key.code.into());
        }
        match (&mut self.layer, key.code) {
            (_, KeyCode::Char('c' | 'q')) if keys::has_ctrl(key) => {
                self.layer = InputLayer::Board;
                self.app.dispatch_action(Action::Quit);
            }
            (InputLayer::Board, _) => {
                self.app.handle_gesture(Gesture::Modifiers { shift: false, ctrl: false });
                if let Some(chord) = keys::to_chord(key) {
                    _ = self.app.handle_key(chord);
                }
            }
            (InputLayer::CopiedText(_), _) | (_, KeyCode::Esc) => self.layer = InputLayer::Board,
            (InputLayer::LineEditor(page, field), KeyCode::Enter) => {
                match (page, field.get_text()) {
                    (_, "") => {}
                    (DialogPage::Chat, message) => self.app.send_chat(message),
                    (_, move_text) => self.app.submit_typed_move(move_text),
                }
                self.layer = InputLayer::Board;
            }
            (InputLayer::LineEditor(_, field), _) => {
                if let Some(edit) = keys::to_text_edit(key) {
                    field.apply_edit(edit);
                }
            }
            (InputLayer::Page(dialog), KeyCode::Up | KeyCode::BackTab) => dialog.move_focus(-1, &mut self.app),
            (InputLayer::Page(dialog), KeyCode::Down) => dialog.move_focus(1, &mut self.app),
            (InputLayer::Page(dialog), KeyCode::PageUp) => dialog.move_focus(-PAGE_SCROLL_ROWS, &mut self.app),
            (InputLayer::Page(dialog), KeyCode::PageDown) => dialog.move_focus(PAGE_SCROLL_ROWS, &mut self.app),
            (InputLayer::Page(_), KeyCode::Enter) => self.send_form_input(FormInput::Enter),
            (InputLayer::Page(_), KeyCode::Tab) => self.send_form_input(FormInput::Tab),
            (InputLayer::Page(_), _) => {
                if let Some(edit) = keys::to_text_edit(key) {
                    self.send_form_input(FormInput::Edit(edit));
                }
            }
        }
    }

    fn handle_mouse(&mut self, mouse: MouseEvent) {
        let target = self.targets.find_target(Position::new(mouse.column, mouse.row));
        match (&mut self.layer, mouse.kind, target) {
            (_, MouseEventKind::Down(MouseButton::Left), Some(target)) => self.handle_click(target),
            (_, MouseEventKind::Drag(MouseButton::Left), Some(ClickTarget::Seek(index))) => self.app.go_to_index(index),
            (InputLayer::Page(dialog), MouseEventKind::ScrollUp, _) => dialog.move_focus(-1, &mut self.app),
            (InputLayer::Page(dialog), MouseEventKind::ScrollDown, _) => dialog.move_focus(1, &mut self.app),
            (InputLayer::Board | InputLayer::LineEditor(..), ..) | (_, MouseEventKind::Up(_), _) => {
                self.handle_board_mouse(mouse)
            }
            _ => {}
        }
    }

    fn handle_board_mouse(&mut self, mouse: MouseEvent) {
        let cell = Position::new(mouse.column, mouse.row);
        let position = self.projection.compute_cell_centre(cell);
        let button = |button| match button {
            MouseButton::Left => PointerButton::Left,
            MouseButton::Right => PointerButton::Right,
            MouseButton::Middle => PointerButton::Middle,
        };
        let gesture = match mouse.kind {
            MouseEventKind::Up(released) => Gesture::Release(button(released), position),
            _ if !self.projection.stone_area.contains(cell) => return,
            MouseEventKind::Down(pressed) => Gesture::Press(button(pressed), position),
            MouseEventKind::Moved | MouseEventKind::Drag(_) => Gesture::Move(position),
            MouseEventKind::ScrollUp => Gesture::Wheel { position, notches: 1.0 },
            MouseEventKind::ScrollDown => Gesture::Wheel { position, notches: -1.0 },
            MouseEventKind::ScrollLeft | MouseEventKind::ScrollRight => return,
        };
        self.is_using_mouse = true;
        // Most terminals reserve Shift for text selection, so Alt is accepted as a substitute.
        let shift = mouse.modifiers.intersects(KeyModifiers::SHIFT | KeyModifiers::ALT);
        self.app.handle_gesture(Gesture::Modifiers { shift, ctrl: mouse.modifiers.contains(KeyModifiers::CONTROL) });
        self.app.handle_gesture(gesture);
    }

    fn handle_click(&mut self, target: ClickTarget) {
        match (target, &mut self.layer) {
            (ClickTarget::Item(item, steps), InputLayer::Page(dialog)) => {
                let result = dialog.handle_click(item, steps, &mut self.app);
                self.handle_form_result(result);
            }
            (ClickTarget::Item(..), _) => {}
            (_, InputLayer::Page(_)) => self.layer = InputLayer::Board,
            (ClickTarget::Action(action), _) => self.app.dispatch_action(action),
            (ClickTarget::Answer(answer), _) => self.app.answer_prompt(answer),
            (ClickTarget::Seek(index), _) => self.app.go_to_index(index),
            (ClickTarget::Node(node), _) => self.app.go_to_node(node),
        }
    }

    fn send_form_input(&mut self, input: FormInput) {
        if let InputLayer::Page(dialog) = &mut self.layer {
            let result = dialog.handle_input(input, &mut self.app);
            self.handle_form_result(result);
        }
    }

    fn handle_form_result(&mut self, result: Option<FormResult>) {
        match result {
            Some(FormResult::Close) => self.layer = InputLayer::Board,
            Some(FormResult::Copy(text)) => self.layer = InputLayer::CopiedText(text),
            None => {}
        }
    }

    fn process_app_output(&mut self) {
        for feedback in self.app.take_feedback_events() {
            if let FeedbackEvent::MoveRejected(position) = feedback {
                self.flash = Some((position, Instant::now() + FLASH_DURATION));
            }
        }
        for request in self.app.take_requests() {
            match request {
                FrontendRequest::Open(page) => {
                    let dialog = pages::create_page_content(page, &mut self.app)
                        .map(|content| PageDialog::new(Some(page), content, self.theme));
                    self.layer = dialog.map_or(InputLayer::LineEditor(page, TextEditor::default()), InputLayer::Page);
                }
                FrontendRequest::ChooseGame(games) => {
                    self.layer =
                        InputLayer::Page(PageDialog::new(None, Box::new(CollectionPage::new(games)), self.theme))
                }
                FrontendRequest::Copy(text) => self.layer = InputLayer::CopiedText(text),
                FrontendRequest::Paste => self.app.show_notice("use your terminal's own paste, often Ctrl+Shift+V"),
                FrontendRequest::Quit => self.should_quit = true,
            }
        }
        // When a peer connects, the invite screens close so that the host sees the board.
        let has_peer = self.app.build_status().has_peer;
        let has_peer_joined = !std::mem::replace(&mut self.had_peer, has_peer) && has_peer;
        if has_peer_joined
            && matches!(
                self.layer,
                InputLayer::CopiedText(_) | InputLayer::Page(PageDialog { page: Some(DialogPage::Online), .. })
            )
        {
            self.layer = InputLayer::Board;
        }
    }
}
