//! The key binding table, shared by the window, the terminal and the help page.

use std::fmt;

use super::{Action, Activity, DialogPage, Direction, Navigation, Overlay, PlacementMode, QueryKind, Tool};
use crate::rules::Colour::{Black, White};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frontend {
    Window,
    Terminal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// A letter in either case, a space, or a symbol as it is typed.
    Char(char),
    F(u8),
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    Home,
    End,
    Tab,
    Enter,
    Escape,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub key: Key,
    /// Whether Ctrl (Cmd on macOS) is pressed.
    pub ctrl: bool,
    pub shift: bool,
}

/// The condition under which a binding is active.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum KeyScope {
    Everywhere,
    Only(Frontend),
    /// Active while the keyboard cursor is enabled, which is always the case in the terminal.
    Cursor,
    NoCursor,
}

/// An action, its chords with the primary chord first, and their scope.
type KeyBinding = (Action, &'static [Chord], KeyScope);

const fn create_chord(key: Key) -> Chord {
    Chord { key, ctrl: false, shift: false }
}

const fn create_char_chord(symbol: char) -> Chord {
    create_chord(Key::Char(symbol))
}

const fn create_shift_chord(letter: char) -> Chord {
    add_shift(create_char_chord(letter))
}

const fn add_shift(chord: Chord) -> Chord {
    Chord { shift: true, ..chord }
}

const fn create_ctrl_chord(letter: char) -> Chord {
    Chord { ctrl: true, ..create_char_chord(letter) }
}

const ALL: KeyScope = KeyScope::Everywhere;
const WINDOW: KeyScope = KeyScope::Only(Frontend::Window);
const TERMINAL: KeyScope = KeyScope::Only(Frontend::Terminal);

/// The bindings in help page order. Terminals may intercept function and Ctrl keys, so they also get letter bindings.
const SECTIONS: &[(&str, &[KeyBinding])] = &[
    ("Play", PLAY),
    ("Place", PLACE),
    ("Ghosts", GHOSTS),
    ("Read", READ),
    ("View", SHOW),
    ("Review", REVIEW),
    ("Game", GAME),
];

const PLAY: &[KeyBinding] = &[
    (Action::KeyboardCursor, &[create_char_chord('c')], WINDOW),
    (Action::MoveCursor(Direction::Left), &[create_chord(Key::Left)], KeyScope::Cursor),
    (Action::MoveCursor(Direction::Down), &[create_chord(Key::Down)], KeyScope::Cursor),
    (Action::MoveCursor(Direction::Up), &[create_chord(Key::Up)], KeyScope::Cursor),
    (Action::MoveCursor(Direction::Right), &[create_chord(Key::Right)], KeyScope::Cursor),
    (Action::MoveCursor(Direction::Left), &[create_char_chord('h')], TERMINAL),
    (Action::MoveCursor(Direction::Down), &[create_char_chord('j')], TERMINAL),
    (Action::MoveCursor(Direction::Up), &[create_char_chord('k')], TERMINAL),
    (Action::MoveCursor(Direction::Right), &[create_char_chord('l')], TERMINAL),
    (Action::NudgeCursor(Direction::Left), &[add_shift(create_chord(Key::Left))], KeyScope::Cursor),
    (Action::NudgeCursor(Direction::Down), &[add_shift(create_chord(Key::Down))], KeyScope::Cursor),
    (Action::NudgeCursor(Direction::Up), &[add_shift(create_chord(Key::Up))], KeyScope::Cursor),
    (Action::NudgeCursor(Direction::Right), &[add_shift(create_chord(Key::Right))], KeyScope::Cursor),
    (Action::Click, &[create_chord(Key::Enter), create_char_chord(' ')], ALL),
    (Action::Open(DialogPage::TypeMove), &[create_char_chord(':')], ALL),
    (Action::Pass, &[create_char_chord('p')], ALL),
    (Action::Undo, &[create_char_chord('u')], TERMINAL),
    (Action::Undo, &[create_ctrl_chord('z')], ALL),
    (Action::Redo, &[create_shift_chord('u')], TERMINAL),
    (Action::Redo, &[create_ctrl_chord('y'), add_shift(create_ctrl_chord('z'))], ALL),
    (Action::Hint, &[create_char_chord('h')], WINDOW),
    (Action::Hint, &[create_shift_chord('h')], TERMINAL),
    (Action::TryLine, &[create_char_chord('t')], ALL),
    (Action::AcceptCount, &[create_shift_chord('a')], ALL),
    (Action::Resume, &[create_shift_chord('p')], ALL),
    (Action::Resign, &[create_shift_chord('r')], ALL),
    (Action::EndNow, &[create_chord(Key::F(3)), create_char_chord('e')], ALL),
    (Action::Cancel, &[create_chord(Key::Escape)], ALL),
];

const PLACE: &[KeyBinding] = &[
    (Action::PlacementMode(PlacementMode::Alone), &[create_char_chord('1')], ALL),
    (Action::PlacementMode(PlacementMode::Stone), &[create_char_chord('2')], ALL),
    (Action::PlacementMode(PlacementMode::TwoStones), &[create_char_chord('3')], ALL),
    (Action::PlacementMode(PlacementMode::Edge), &[create_char_chord('4')], ALL),
    (Action::PlacementMode(PlacementMode::TwoEdges), &[create_char_chord('5')], ALL),
    (Action::PlacementMode(PlacementMode::StoneAndEdge), &[create_char_chord('6')], ALL),
    (Action::Anchor, &[create_char_chord('a')], ALL),
    (Action::NextTangentPoint, &[create_chord(Key::Tab)], ALL),
    (Action::ToggleSnap, &[create_char_chord('m')], ALL),
    (Action::EditBoard, &[create_shift_chord('e')], ALL),
    (Action::Tool(Tool::Play), &[create_shift_chord('i')], ALL),
    (Action::Tool(Tool::Stone(Black)), &[create_shift_chord('b')], ALL),
    (Action::Tool(Tool::Stone(White)), &[create_shift_chord('w')], ALL),
    (Action::Tool(Tool::Ghost), &[create_shift_chord('o')], ALL),
    (Action::Tool(Tool::Remove), &[create_char_chord('x')], ALL),
    (Action::Tool(Tool::RemoveStone), &[create_shift_chord('x')], ALL),
    (Action::Tool(Tool::Dead), &[create_char_chord('d')], ALL),
];

const GHOSTS: &[KeyBinding] = &[
    (Action::Ghost, &[create_char_chord('g')], ALL),
    (Action::Tool(Tool::ColouredGhost(Black)), &[create_char_chord('7')], ALL),
    (Action::Tool(Tool::ColouredGhost(White)), &[create_char_chord('8')], ALL),
    (Action::KeepVariation, &[create_char_chord('9')], ALL),
    (Action::ClearGhosts, &[create_shift_chord('g')], ALL),
    (Action::FillWithGhosts, &[create_char_chord('f')], ALL),
    (Action::GhostsOnLiberties, &[create_shift_chord('f')], ALL),
    (Action::ShowGhosts, &[create_shift_chord('v')], ALL),
];

const READ: &[KeyBinding] = &[
    (Action::Tool(Tool::Query(QueryKind::Life)), &[create_shift_chord('k')], ALL),
    (Action::Tool(Tool::Query(QueryKind::Join)), &[create_shift_chord('j')], ALL),
    (Action::Tool(Tool::Query(QueryKind::Ladder)), &[create_shift_chord('d')], ALL),
    (Action::LineForward, &[create_char_chord('>')], ALL),
    (Action::LineBack, &[create_char_chord('<')], ALL),
    (Action::OtherSideFirst, &[create_char_chord('!')], ALL),
];

const SHOW: &[KeyBinding] = &[
    (Action::Open(DialogPage::Tab(Activity::Play)), &[create_chord(Key::F(5))], WINDOW),
    (Action::Open(DialogPage::Tab(Activity::Read)), &[create_chord(Key::F(6))], WINDOW),
    (Action::Open(DialogPage::Tab(Activity::Review)), &[create_chord(Key::F(7))], WINDOW),
    (Action::Open(DialogPage::Tab(Activity::SetUp)), &[create_chord(Key::F(8))], WINDOW),
    (Action::Toggle(Overlay::BlockedArea), &[create_char_chord('r')], ALL),
    (Action::Toggle(Overlay::Territory), &[create_char_chord('v')], ALL),
    (Action::Toggle(Overlay::Numbers), &[create_char_chord('#')], ALL),
    (Action::Toggle(Overlay::Lattice), &[create_shift_chord('l')], ALL),
    (Action::ShowCapture, &[create_shift_chord('c')], ALL),
    (Action::ZoomIn, &[create_char_chord('+'), create_char_chord('=')], ALL),
    (Action::ZoomOut, &[create_char_chord('-')], ALL),
    (Action::ZoomToFit, &[create_char_chord('0')], ALL),
];

const REVIEW: &[KeyBinding] = &[
    (Action::Navigation(Navigation::Back), &[create_chord(Key::Left)], KeyScope::NoCursor),
    (Action::Navigation(Navigation::Back), &[create_char_chord(',')], ALL),
    (Action::Navigation(Navigation::Forward), &[create_chord(Key::Right)], KeyScope::NoCursor),
    (Action::Navigation(Navigation::Forward), &[create_char_chord('.')], ALL),
    (Action::Navigation(Navigation::BackTen), &[create_chord(Key::PageUp)], ALL),
    (Action::Navigation(Navigation::ForwardTen), &[create_chord(Key::PageDown)], ALL),
    (Action::Navigation(Navigation::Start), &[create_chord(Key::Home)], ALL),
    (Action::Navigation(Navigation::End), &[create_chord(Key::End)], ALL),
    (Action::Navigation(Navigation::PreviousVariation), &[create_chord(Key::Up)], KeyScope::NoCursor),
    (Action::Navigation(Navigation::PreviousVariation), &[create_char_chord('[')], ALL),
    (Action::Navigation(Navigation::NextVariation), &[create_chord(Key::Down)], KeyScope::NoCursor),
    (Action::Navigation(Navigation::NextVariation), &[create_char_chord(']')], ALL),
    (Action::Open(DialogPage::Comment), &[create_char_chord(';')], ALL),
    (Action::DeleteVariation, &[create_chord(Key::Delete)], ALL),
    (Action::Analyse, &[create_char_chord('s')], WINDOW),
    (Action::Analyse, &[create_char_chord('%')], TERMINAL),
    (Action::Analyse, &[create_chord(Key::F(4))], ALL),
    (Action::FindMistakes, &[create_shift_chord('m')], ALL),
    (Action::NextMistake, &[create_char_chord('j')], WINDOW),
    (Action::NextMistake, &[create_char_chord('}')], TERMINAL),
    (Action::RetryMistake, &[create_ctrl_chord('t')], ALL),
    (Action::ShowBetter, &[create_ctrl_chord('b')], ALL),
];

const GAME: &[KeyBinding] = &[
    (Action::Open(DialogPage::Seat(Black)), &[create_chord(Key::F(1)), create_char_chord('b')], ALL),
    (Action::Open(DialogPage::Seat(White)), &[create_chord(Key::F(2)), create_char_chord('w')], ALL),
    (Action::PlayComputer, &[create_chord(Key::F(9)), create_ctrl_chord('d')], ALL),
    (Action::PauseBots, &[create_char_chord('z')], ALL),
    (Action::StepBots, &[create_shift_chord('z')], ALL),
    (Action::Open(DialogPage::Online), &[create_char_chord('i')], ALL),
    (Action::CopyTurn, &[create_ctrl_chord('p')], ALL),
    (Action::Open(DialogPage::Chat), &[create_char_chord('/')], ALL),
    (Action::Open(DialogPage::NewGame), &[create_ctrl_chord('n')], ALL),
    (Action::Open(DialogPage::Open), &[create_char_chord('o')], TERMINAL),
    (Action::Open(DialogPage::Open), &[create_ctrl_chord('o')], ALL),
    (Action::Open(DialogPage::GameInfo), &[create_ctrl_chord('g')], ALL),
    (Action::Open(DialogPage::Recent), &[create_ctrl_chord('r')], ALL),
    (Action::Save, &[create_char_chord('s')], TERMINAL),
    (Action::Save, &[create_ctrl_chord('s')], ALL),
    (Action::Open(DialogPage::SaveAs), &[create_shift_chord('s')], TERMINAL),
    (Action::Open(DialogPage::SaveAs), &[add_shift(create_ctrl_chord('s'))], WINDOW),
    (Action::Open(DialogPage::Export), &[create_ctrl_chord('e')], ALL),
    (Action::Copy, &[create_ctrl_chord('c')], WINDOW),
    (Action::Copy, &[create_shift_chord('y')], TERMINAL),
    (Action::CopyMoves, &[add_shift(create_ctrl_chord('c'))], WINDOW),
    (Action::Paste, &[create_ctrl_chord('v')], ALL),
    (Action::Open(DialogPage::Learn), &[create_ctrl_chord('l')], WINDOW),
    (Action::NextLesson, &[create_shift_chord('n')], ALL),
    (Action::RetryLesson, &[create_shift_chord('t')], ALL),
    (Action::Open(DialogPage::CommandPalette), &[create_chord(Key::F(10)), create_char_chord('c')], TERMINAL),
    (Action::Open(DialogPage::CommandPalette), &[create_ctrl_chord('k'), create_chord(Key::F(10))], WINDOW),
    (Action::Open(DialogPage::Help), &[create_char_chord('?')], ALL),
    (Action::Quit, &[create_char_chord('q'), create_ctrl_chord('c')], TERMINAL),
    (Action::Quit, &[create_ctrl_chord('q')], ALL),
    (Action::EndAndQuit, &[create_shift_chord('q')], TERMINAL),
    // Cmd+Shift+Q is the macOS shortcut for logging out.
    (Action::EndAndQuit, &[add_shift(create_ctrl_chord('e'))], WINDOW),
];

/// Selects the active bindings by frontend and keyboard cursor state.
#[derive(Clone, Copy, Debug)]
pub struct Keymap {
    pub frontend: Frontend,
    pub has_cursor: bool,
}

impl Keymap {
    pub fn find_action(self, chord: Chord) -> Option<Action> {
        let chord = chord.normalise();
        self.iter_bindings().find(|&(_, bound)| bound == chord).map(|(action, _)| action)
    }

    pub fn find_chord(self, action: Action) -> Option<Chord> {
        let action = if action == Action::ShowSolution { Action::Hint } else { action };
        self.iter_bindings().find(|&(bound, _)| bound == action).map(|(_, chord)| chord)
    }

    /// Returns the name of the chord bound to `action`, or the action's label if it is unbound.
    pub fn format_key(self, action: Action) -> String {
        self.find_chord(action)
            .map_or_else(|| action.get_label_and_tooltip().0.into(), |chord| self.frontend.format_chord(chord))
    }

    fn iter_bindings(self) -> impl Iterator<Item = (Action, Chord)> {
        SECTIONS.iter().flat_map(move |(_, section)| flatten_bindings(section, move |scope| self.is_active(scope)))
    }

    fn is_active(self, scope: KeyScope) -> bool {
        match scope {
            KeyScope::Everywhere => true,
            KeyScope::Only(frontend) => frontend == self.frontend,
            KeyScope::Cursor => self.has_cursor,
            KeyScope::NoCursor => !self.has_cursor,
        }
    }
}

/// Returns each section's title and all of its bindings that can be active in `frontend`.
pub(in crate::app) fn list_sections(frontend: Frontend) -> impl Iterator<Item = (&'static str, Vec<(Action, Chord)>)> {
    let is_active = move |scope| {
        Keymap { frontend, has_cursor: true }.is_active(scope)
            || (scope == KeyScope::NoCursor && frontend == Frontend::Window)
    };
    SECTIONS.iter().map(move |(title, section)| (*title, flatten_bindings(section, is_active).collect()))
}

fn flatten_bindings(
    section: &[KeyBinding],
    is_active: impl Fn(KeyScope) -> bool,
) -> impl Iterator<Item = (Action, Chord)> {
    let active_bindings = section.iter().filter(move |(_, _, scope)| is_active(*scope));
    active_bindings.flat_map(|(action, chords, _)| chords.iter().map(|chord| (*action, *chord)))
}

impl Frontend {
    /// Formats `chord`. The terminal uses lowercase, since uppercase implies Shift, and uses Ctrl even on macOS.
    pub fn format_chord(self, chord: Chord) -> String {
        let name = chord.to_string();
        match self {
            Frontend::Window => name,
            Frontend::Terminal if name.len() == 1 => name.to_lowercase(),
            Frontend::Terminal => name.replace("Cmd+", "Ctrl+"),
        }
    }
}

impl Chord {
    /// Converts letters to lowercase, and clears `shift` for symbols because it depends on the keyboard layout.
    pub(in crate::app) fn normalise(self) -> Self {
        match self.key {
            Key::Char(letter) if letter.is_ascii_alphabetic() => {
                Self { key: Key::Char(letter.to_ascii_lowercase()), ..self }
            }
            Key::Char(_) => Self { shift: false, ..self },
            _ => self,
        }
    }
}

impl From<Key> for Chord {
    fn from(pressed: Key) -> Self {
        create_chord(pressed)
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.ctrl {
            f.write_str(if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" })?;
        }
        if self.shift {
            f.write_str("Shift+")?;
        }
        match self.key {
            Key::Char(' ') => f.write_str("Space"),
            Key::Char(symbol) => write!(f, "{}", symbol.to_ascii_uppercase()),
            Key::F(number) => write!(f, "F{number}"),
            Key::Escape => f.write_str("Esc"),
            named => write!(f, "{named:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYMAPS: [Keymap; 3] = [
        Keymap { frontend: Frontend::Window, has_cursor: false },
        Keymap { frontend: Frontend::Window, has_cursor: true },
        Keymap { frontend: Frontend::Terminal, has_cursor: true },
    ];

    #[test]
    fn keymap_has_no_conflicting_bindings() {
        for keymap in KEYMAPS {
            for (action, chord) in keymap.iter_bindings() {
                assert_eq!(keymap.find_action(chord), Some(action), "{chord} in {keymap:?}");
            }
        }
    }

    /// A join request or a proposal can arrive at any time, so Y and N must stay unbound.
    #[test]
    fn prompt_answer_keys_are_unbound() {
        for keymap in KEYMAPS {
            assert_eq!(
                [create_char_chord('y'), create_char_chord('n')].map(|chord| keymap.find_action(chord)),
                [None; 2],
                "{keymap:?}"
            );
        }
    }

    #[test]
    fn window_keymap_avoids_system_shortcuts() {
        // macOS reserves these chords for logout, hide, minimise, search and application switching.
        for chord in [
            add_shift(create_ctrl_chord('q')),
            create_ctrl_chord('h'),
            create_ctrl_chord('m'),
            create_ctrl_chord(' '),
            Chord { ctrl: true, ..create_chord(Key::Tab) },
        ] {
            assert_eq!(KEYMAPS[0].find_action(chord), None, "{chord}");
        }
    }

    #[test]
    fn terminal_function_keys_have_character_alternatives() {
        let terminal = KEYMAPS[2];
        for (action, _) in terminal.iter_bindings().filter(|(_, chord)| matches!(chord.key, Key::F(_))) {
            assert!(
                terminal.iter_bindings().any(|(other, chord)| other == action && matches!(chord.key, Key::Char(_)))
            );
        }
    }

    #[test]
    fn arrow_keys_navigate_unless_cursor_is_enabled() {
        let actions = KEYMAPS.map(|keymap| keymap.find_action(Key::Left.into()));
        let move_cursor = Some(Action::MoveCursor(Direction::Left));
        assert_eq!(actions, [Some(Action::Navigation(Navigation::Back)), move_cursor, move_cursor]);
    }

    #[test]
    fn keymap_ignores_letter_case_and_shift_on_symbols() {
        assert_eq!(KEYMAPS[0].find_action(create_shift_chord('?')), Some(Action::Open(DialogPage::Help)));
        assert_eq!(KEYMAPS[0].find_action(create_shift_chord('G')), Some(Action::ClearGhosts));
        assert_eq!(KEYMAPS[0].find_action(create_char_chord('G')), Some(Action::Ghost));
    }
}
