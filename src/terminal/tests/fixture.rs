//! A fixture that sends events to the terminal frontend and renders it into a buffer, without a terminal.

use std::time::Instant;

use crate::app::{App, Frontend};
use crate::game::Game;
use crate::record::GameSettings;
use crate::rules::{Rules, Stone};
use crate::session::{Session, SessionOptions};
use crate::terminal::{TerminalTheme, TerminalUi};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

pub const THEMES: [TerminalTheme; 4] =
    [TerminalTheme::TrueColour, TerminalTheme::Colours256, TerminalTheme::Colours16, TerminalTheme::NoColour];

pub struct TerminalFixture {
    pub ui: TerminalUi,
    pub area: Rect,
}

impl TerminalFixture {
    pub fn new(rules: Rules, size: usize, theme: TerminalTheme) -> Self {
        let session = Session::new(
            Game::new(GameSettings { size, ..GameSettings::new(rules) }).unwrap(),
            SessionOptions::default(),
        );
        Self { ui: TerminalUi::new(App::new(session, Frontend::Terminal), theme), area: Rect::new(0, 0, 80, 24) }
    }

    /// Sends each character of `keys`. Arrows represent the arrow keys, `\n` Enter and `⎋` Esc.
    pub fn press_keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let code = match key {
                '←' => KeyCode::Left,
                '→' => KeyCode::Right,
                '↑' => KeyCode::Up,
                '↓' => KeyCode::Down,
                '\n' => KeyCode::Enter,
                '\t' => KeyCode::Tab,
                '⎋' => KeyCode::Esc,
                character => KeyCode::Char(character),
            };
            self.ui.handle_event(Event::Key(code.into()));
        }
        self
    }

    /// Waits until the background jobs that write files have finished.
    pub fn wait_for_exports(&mut self) -> &mut Self {
        self.ui.app.update_session(|session| {
            while session.exports.is_busy() {
                session.wait_and_step(std::time::Duration::from_millis(100));
            }
        });
        self
    }

    pub fn press_ctrl(&mut self, letter: char) -> &mut Self {
        self.ui.handle_event(Event::Key(KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL)));
        self
    }

    pub fn play_moves(&mut self, moves: &str) -> &mut Self {
        moves.split_whitespace().fold(self, |fixture, move_text| fixture.press_keys(&format!(":{move_text}\n")))
    }

    pub fn paste_text(&mut self, text: &str) -> &mut Self {
        self.ui.handle_event(Event::Paste(text.into()));
        self
    }

    pub fn send_mouse_event(&mut self, kind: MouseEventKind, position: Position) {
        self.ui.handle_event(Event::Mouse(MouseEvent {
            kind,
            column: position.x,
            row: position.y,
            modifiers: KeyModifiers::NONE,
        }));
    }

    pub fn click_cell(&mut self, position: Position) {
        self.send_mouse_event(MouseEventKind::Down(MouseButton::Left), position);
        self.send_mouse_event(MouseEventKind::Up(MouseButton::Left), position);
    }

    pub fn click_text(&mut self, label: &str) {
        let position = self.find_text(label);
        self.click_cell(position);
    }

    pub fn render_buffer(&mut self) -> Buffer {
        let mut buffer = Buffer::empty(self.area);
        self.ui.tick(Instant::now());
        self.ui.draw(&mut buffer);
        buffer
    }

    pub fn render_text(&mut self) -> String {
        let buffer = self.render_buffer();
        let line = |row: Rect| row.positions().map(|cell| buffer[cell].symbol()).collect::<String>();
        self.area.rows().map(|row| format!("{}\n", line(row).trim_end())).collect()
    }

    #[track_caller]
    pub fn find_text(&mut self, label: &str) -> Position {
        let text = self.render_text();
        let find_in_line =
            |(row, line): (u16, &str)| Some(Position::new(line[..line.find(label)?].chars().count() as u16, row));
        let Some(position) = (0..).zip(text.lines()).find_map(find_in_line) else { panic!("no {label:?} in\n{text}") };
        position
    }

    pub fn get_stones(&self) -> Vec<Stone> {
        self.ui.app.session().game().head().board().list_stones()
    }
}
