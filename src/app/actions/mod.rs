//! The actions that a key or button can trigger, with their labels and tooltips.

mod confirmation;
mod controls;
pub mod keys;

pub use confirmation::{Confirmation, ConfirmationPrompt, PendingPrompt, PromptAnswer};
pub use controls::{ActionState, ActionStates, Menu};

use super::{Overlay, OverlayPreset};
use crate::plane::Point;
use crate::rules::Colour;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Pass,
    Resign,
    EndNow,
    Undo,
    Redo,
    Hint,
    TryLine,
    AcceptCount,
    Resume,
    Rematch,
    /// Starts or stops presenting the record to the other online participants.
    Present,
    Follow,
    /// Toggles the free board, on which the rules are not enforced.
    EditBoard,
    ClearBoard,
    Continue(Colour),
    ConvertToLineless,
    PlayComputer,
    PauseBots,
    StepBots,
    Tool(Tool),
    PlacementMode(PlacementMode),
    ToggleSnap,
    Toggle(Overlay),
    Preset(OverlayPreset),
    NextTangentPoint,
    Ghost,
    ClearGhosts,
    GhostsOnLiberties,
    FillWithGhosts,
    ShowGhosts,
    ShowCapture,
    /// Steps back one move in the displayed line: a tactical query's, a refutation or a bot's variation.
    LineBack,
    LineForward,
    OtherSideFirst,
    /// Adds the scratch line, the coloured ghosts and the tactical query's line to the record as a variation.
    KeepVariation,
    ConfirmStones,
    /// Toggles the valid-moves adviser for every local human player.
    ShowValidMoves,
    Navigation(Navigation),
    PlayFromHere,
    Promote,
    DeleteVariation,
    Analyse,
    FindMistakes,
    NextMistake,
    RetryMistake,
    ShowBetter,
    MakeProblem,
    UserProblem,
    ZoomIn,
    ZoomOut,
    ZoomToFit,
    KeyboardCursor,
    MoveCursor(Direction),
    NudgeCursor(Direction),
    /// Simulates a click at the keyboard cursor.
    Click,
    Anchor,
    Cancel,
    Open(DialogPage),
    Save,
    Copy,
    CopyMoves,
    /// Copies the local player's turn of an online game as a message.
    CopyTurn,
    Paste,
    Sound,
    NextLesson,
    RetryLesson,
    ShowSolution,
    LeaveLesson,
    Quit,
    EndAndQuit,
}

/// The selected tool, which determines the effect of a click on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    /// Plays a stone for the side to move, or marks dead groups after two passes.
    #[default]
    Play,
    Stone(Colour),
    Ghost,
    /// Places a hypothetical stone of the given colour.
    ColouredGhost(Colour),
    /// Starts a tactical query. The tool is deselected afterwards.
    Query(QueryKind),
    /// Fills one region with ghosts. The tool is deselected afterwards.
    Fill,
    Remove,
    RemoveStone,
    /// Marks groups as dead for a private score estimate.
    Dead,
    Mark(MarkTool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryKind {
    Life,
    Join,
    Ladder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkTool {
    Letter,
    Triangle,
    Square,
    Circle,
    Cross,
}

/// The anchors that a new stone must touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlacementMode {
    #[default]
    Alone,
    Stone,
    TwoStones,
    Edge,
    TwoEdges,
    StoneAndEdge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Navigation {
    Start,
    BackTen,
    Back,
    Forward,
    ForwardTen,
    End,
    PreviousVariation,
    NextVariation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

/// A dialog, text field or tab that each frontend renders separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialogPage {
    NewGame,
    Open,
    SaveAs,
    Export,
    Recent,
    GameInfo,
    Encoding,
    Seat(Colour),
    Online,
    Help,
    Learn,
    Examples,
    Preferences,
    TypeMove,
    Comment,
    Chat,
    /// The searchable list of all commands.
    CommandPalette,
    Tab(Activity),
}

/// A group of related actions. The window's panel has one tab per activity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activity {
    #[default]
    Play,
    Read,
    Review,
    SetUp,
}

impl Activity {
    pub const ALL: [Activity; 4] = [Activity::Play, Activity::Read, Activity::Review, Activity::SetUp];
}

type LabelAndTooltip = (&'static str, &'static str);

impl Action {
    /// Returns the button label and a one-sentence tooltip.
    pub(in crate::app) fn get_label_and_tooltip(self) -> LabelAndTooltip {
        use Action::*;
        match self {
            Pass => ("Pass", "Play no stone; after two passes in a row, the game is scored"),
            Resign => ("Resign", "Give up the game"),
            EndNow => ("End the game", "End the game now"),
            Undo => ("Undo", "Take back a move"),
            Redo => ("Redo", "Replay the move that was taken back"),
            Hint => ("Hint", "Ask for one good move"),
            TryLine => ("Try it", "Play both sides in private, without changing the game"),
            AcceptCount => ("Accept", "Accept the dead stones and the score"),
            Resume => ("Resume play", "Stop scoring and play on"),
            Present => ("Lead the others", "Show the others your position, your pointer and your variations"),
            Follow => ("Follow the leader", "Go back to where the leader is"),
            Rematch => ("Rematch", "Play again, changing colours"),
            EditBoard => ("Edit the board", "Add and remove stones freely, or play on"),
            ClearBoard => ("Clear the board", "Remove every stone; Undo brings them back"),
            Continue(Colour::Black) => ("Play on: Black", "Continue from this board with Black to move"),
            Continue(Colour::White) => ("Play on: White", "Continue from this board with White to move"),
            ConvertToLineless => ("Make it lineless", "Play on from this position as lineless Go"),
            PlayComputer => ("Play the computer", "Start a game, or let a bot play the other side of this one"),
            PauseBots => ("Pause", "Pause or resume the bots"),
            StepBots => ("Step", "Let a paused bot make one move"),
            Tool(tool) => tool.get_label_and_tooltip(),
            PlacementMode(placement) => placement.get_label_and_tooltip(),
            ToggleSnap => ("Magnet", "Pull a stone onto what it nearly touches"),
            Toggle(overlay) => overlay.get_label_and_tooltip(),
            Preset(preset) => preset.get_label_and_tooltip(),
            NextTangentPoint => ("Next spot", "Go to the next touching spot nearby"),
            Ghost => ("Ghost", "Place or remove a ghost"),
            ClearGhosts => ("Clear ghosts", "Remove all the ghosts"),
            GhostsOnLiberties => {
                ("Ghosts on liberties", "Put ghosts on the liberties of the group pointed at, or one for every group")
            }
            FillWithGhosts => ("Fill with ghosts", "Fill the region pointed at, or a group's eyes, with ghosts"),
            ShowGhosts => ("Show my ghosts", "Let the other player see your ghosts"),
            ShowCapture => ("Show captures", "Show the move that captures each group in atari"),
            LineBack => ("Previous", "Show the previous move of the line"),
            LineForward => ("Next", "Show the next move of the line"),
            OtherSideFirst => ("Other side first", "Show what happens if the other side plays first"),
            KeepVariation => {
                ("Keep as a variation", "Add the tried line, or the black and white ghosts, to the record")
            }
            ConfirmStones => ("Confirm each stone", "Hold each stone until you confirm it; the arrows nudge it"),
            ShowValidMoves => ("Valid moves", "Put a dot on each square that can be played"),
            Navigation(navigation) => navigation.get_label_and_tooltip(),
            PlayFromHere => ("Play from here", "Continue the game from this position"),
            Promote => ("Make main line", "Make this variation the main line"),
            DeleteVariation => ("Delete from here", "Delete this move and all that follow it"),
            Analyse => ("Analyse", "Show the best moves, the expected territory and the score"),
            FindMistakes => ("Find mistakes", "Go through the game and mark the moves that lost most"),
            NextMistake => ("Next mistake", "Go through the mistakes, biggest first"),
            RetryMistake => ("Retry", "Go back before this mistake, and look for a better move"),
            ShowBetter => ("Better move", "Show what could have been played instead"),
            MakeProblem => ("Keep as problem", "Add this mistake to your own problems"),
            UserProblem => ("My problems", "Try the next of the problems made of your own mistakes"),
            ZoomIn => ("Zoom in", "Look closer"),
            ZoomOut => ("Zoom out", "Look from further away"),
            ZoomToFit => ("Whole board", "See the whole board"),
            KeyboardCursor => ("Keyboard cursor", "Play with the arrow keys"),
            MoveCursor(_) => ("Move the cursor", "Move the cursor"),
            NudgeCursor(_) => ("Nudge the cursor", "Move the cursor by a little"),
            Click => ("Play", "Play at the cursor"),
            Anchor => ("Anchor", "Choose or drop a stone, ghost or edge as an anchor"),
            Cancel => ("Cancel", "Clear the anchors, or leave a tool or a line"),
            Open(page) => page.get_label_and_tooltip(),
            Save => ("Save", "Save the game to its file"),
            Copy => ("Copy the game", "Copy the game as text"),
            CopyMoves => ("Copy the moves", "Copy the moves as the other programs of this game take them"),
            CopyTurn => ("Copy my turn", "Copy your move as a short message, to send by any messenger or by mail"),
            Paste => ("Paste", "Paste a game, an invite or your friend's turn"),
            Sound => ("Sound", "Play a sound for each stone"),
            NextLesson => ("Next lesson", "Go on to the next lesson or problem"),
            RetryLesson => ("Start again", "Set this position up again"),
            ShowSolution => ("Show me", "Show a move that solves it"),
            LeaveLesson => ("Back to my game", "Leave the lesson"),
            Quit => ("Quit", "Quit; the game resumes at the next start"),
            EndAndQuit => ("End and quit", "Quit; the next start has an empty board"),
        }
    }
}

impl Tool {
    fn get_label_and_tooltip(self) -> LabelAndTooltip {
        match self {
            Tool::Play => ("Play", "A click plays for the side to move"),
            Tool::Stone(Colour::Black) => ("Black", "A click adds a black stone"),
            Tool::Stone(Colour::White) => ("White", "A click adds a white stone"),
            Tool::Ghost => ("Ghost", "A click places or removes a ghost"),
            Tool::ColouredGhost(Colour::Black) => {
                ("Black ghost", "A click adds an imaginary black stone; a drag moves it")
            }
            Tool::ColouredGhost(Colour::White) => {
                ("White ghost", "A click adds an imaginary white stone; a drag moves it")
            }
            Tool::Query(QueryKind::Life) => ("Alive?", "Click a group to ask whether it lives"),
            Tool::Query(QueryKind::Join) => {
                ("Connected?", "Click two groups to ask whether they can connect or be cut")
            }
            Tool::Query(QueryKind::Ladder) => ("Ladder?", "Click a group to ask whether a ladder captures it"),
            Tool::Fill => ("Fill", "Click the region that is to be filled with ghosts"),
            Tool::Remove => ("Erase group", "A click removes a group"),
            Tool::RemoveStone => ("Erase stone", "A click removes one stone"),
            Tool::Dead => ("Score", "Estimate the score; a click marks a group dead or alive"),
            Tool::Mark(MarkTool::Letter) => ("Letter", "A click writes the next letter"),
            Tool::Mark(MarkTool::Triangle) => ("Triangle", "A click draws a triangle"),
            Tool::Mark(MarkTool::Square) => ("Square", "A click draws a square"),
            Tool::Mark(MarkTool::Circle) => ("Circle", "A click draws a circle"),
            Tool::Mark(MarkTool::Cross) => ("Cross", "A click draws a cross"),
        }
    }

    pub(in crate::app) fn requires_free_board(self) -> bool {
        matches!(self, Tool::Stone(_) | Tool::Remove | Tool::RemoveStone)
    }
}

impl Direction {
    pub(in crate::app) fn shift_point(self, origin: Point, step: f64) -> Point {
        match self {
            Direction::Left => origin.translate(-step, 0.0),
            Direction::Right => origin.translate(step, 0.0),
            Direction::Up => origin.translate(0.0, step),
            Direction::Down => origin.translate(0.0, -step),
        }
    }
}

impl QueryKind {
    pub const ALL: [QueryKind; 3] = [QueryKind::Life, QueryKind::Join, QueryKind::Ladder];
}

impl MarkTool {
    pub const ALL: [MarkTool; 5] =
        [MarkTool::Letter, MarkTool::Triangle, MarkTool::Square, MarkTool::Circle, MarkTool::Cross];
}

impl PlacementMode {
    pub const ALL: [PlacementMode; 6] = {
        use PlacementMode::*;
        [Alone, Stone, TwoStones, Edge, TwoEdges, StoneAndEdge]
    };

    fn get_label_and_tooltip(self) -> LabelAndTooltip {
        match self {
            PlacementMode::Alone => ("Anywhere", "Place a stone where you aim"),
            PlacementMode::Stone => ("Stone", "Place it touching a stone that you pick"),
            PlacementMode::TwoStones => ("Two stones", "Place it touching two stones that you pick"),
            PlacementMode::Edge => ("Edge", "Place it touching an edge that you pick"),
            PlacementMode::TwoEdges => ("Two edges", "Place it touching two edges that you pick"),
            PlacementMode::StoneAndEdge => ("Stone and edge", "Place it touching a stone and an edge that you pick"),
        }
    }

    /// Returns the placement for the given anchor counts, clamped to 2 anchors in total with stones taking priority.
    pub(in crate::app) fn from_anchor_counts((stone_count, edge_count): (usize, usize)) -> Self {
        let (stone_count, edge_count) = (stone_count.min(2), edge_count.min(2 - stone_count.min(2)));
        Self::ALL
            .into_iter()
            .find(|placement| placement.get_anchor_counts() == (stone_count, edge_count))
            .unwrap_or_default()
    }

    /// Returns the number of stones and the number of edges that the new stone touches.
    pub(in crate::app) fn get_anchor_counts(self) -> (usize, usize) {
        match self {
            PlacementMode::Alone => (0, 0),
            PlacementMode::Stone => (1, 0),
            PlacementMode::TwoStones => (2, 0),
            PlacementMode::Edge => (0, 1),
            PlacementMode::TwoEdges => (0, 2),
            PlacementMode::StoneAndEdge => (1, 1),
        }
    }
}

impl Navigation {
    pub const ALL: [Navigation; 8] = {
        use Navigation::*;
        [Start, BackTen, Back, Forward, ForwardTen, End, PreviousVariation, NextVariation]
    };

    fn get_label_and_tooltip(self) -> LabelAndTooltip {
        match self {
            Navigation::Start => ("Start", "Go to the start"),
            Navigation::BackTen => ("Ten back", "Go back ten moves"),
            Navigation::Back => ("Back", "Go back a move"),
            Navigation::Forward => ("Forward", "Go forward a move"),
            Navigation::ForwardTen => ("Ten forward", "Go forward ten moves"),
            Navigation::End => ("End", "Go to the end"),
            Navigation::PreviousVariation => ("Previous variation", "Switch to the variation above"),
            Navigation::NextVariation => ("Next variation", "Switch to the variation below"),
        }
    }
}

impl DialogPage {
    fn get_label_and_tooltip(self) -> LabelAndTooltip {
        match self {
            DialogPage::NewGame => ("New game…", "Start another game; this one is kept"),
            DialogPage::Open => ("Open…", "Open a game file"),
            DialogPage::SaveAs => ("Save as…", "Save the game under a name"),
            DialogPage::Export => ("Export a picture…", "Write the board as PNG or SVG, or the game as a GIF"),
            DialogPage::Recent => ("Recent games…", "Open one of your games; those that wait for you come first"),
            DialogPage::Seat(Colour::Black) => ("Black player…", "Choose who plays Black, and an adviser"),
            DialogPage::Seat(Colour::White) => ("White player…", "Choose who plays White, and an adviser"),
            DialogPage::GameInfo => ("Game info…", "See and change the names, ranks, date, event and result"),
            DialogPage::Encoding => {
                ("The file's encoding…", "Read the file again in another encoding, if its text is garbled")
            }
            DialogPage::Online => ("Play online…", "Play a friend, live or by message"),
            DialogPage::Help => ("Help", "The rules and the keys"),
            DialogPage::Learn => ("Learn…", "The tutorial and the problems"),
            DialogPage::Examples => ("Examples…", "Positions worth a look"),
            DialogPage::Preferences => ("Settings…", "Your name, the overlays, the magnet and the sound"),
            DialogPage::TypeMove => ("Type a move…", "Type a move, such as D4 or 3.5,4.25"),
            DialogPage::Comment => ("Comment…", "Write a comment on this move"),
            DialogPage::Chat => ("Chat…", "Write to the other player"),
            DialogPage::CommandPalette => ("Find a command…", "Search for a command by name"),
            DialogPage::Tab(Activity::Play) => ("Play", "The players, and what can be done now"),
            DialogPage::Tab(Activity::Read) => ("Read", "Life and death, connections, ladders and overlays"),
            DialogPage::Tab(Activity::Review) => ("Review", "The graph, mistakes, variations and comments"),
            DialogPage::Tab(Activity::SetUp) => ("Set up", "Add and remove stones freely"),
        }
    }
}
