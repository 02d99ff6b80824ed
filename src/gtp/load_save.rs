//! The GTP commands that load and save files.

use super::{ArgumentParser, GtpReply, GtpServer, create_error, print_diagnostic};
use crate::app;
use crate::formats::{self, Encoding, Format};
use crate::game::{Game, Replay};
use crate::record::Record;
use crate::rules::Rules;
use crate::storage::{self, OpenedFile, OverwriteGuard};

/// The most recently loaded file, and the options for loading and saving.
#[derive(Default)]
pub(super) struct FileContext {
    opened_file: Option<OpenedFile>,
    /// Tracks every file that was loaded or saved.
    guard: OverwriteGuard,
    /// The encoding that overrides that of every loaded file.
    encoding: Option<Encoding>,
    /// The rules for a loaded file of the same game that does not specify any.
    rules: Option<Rules>,
}

impl FileContext {
    pub(super) fn new(opened_file: Option<OpenedFile>, encoding: Option<Encoding>, rules: Option<Rules>) -> Self {
        let mut file = Self { encoding, rules, ..Self::default() };
        if let Some(opened_file) = opened_file {
            file.set_opened_file(opened_file);
        }
        file
    }

    /// Tracks `opened_file`, and prints its warnings to standard error, because controllers expect none in the reply
    /// to `loadsgf`.
    fn set_opened_file(&mut self, opened_file: OpenedFile) {
        self.guard.track_file(&opened_file);
        self.opened_file = Some(opened_file);
        for line in self.list_warnings() {
            print_diagnostic(&line);
        }
    }

    pub(super) fn list_warnings(&self) -> Vec<String> {
        let Some(OpenedFile { report, .. }) = &self.opened_file else { return Vec::new() };
        let collection_warning = (report.game_count > 1)
            .then(|| format!("The file holds {} games, and the first is loaded", report.game_count));
        report.format_warnings(0).into_iter().chain(collection_warning).collect()
    }

    fn apply_default_rules(&self, mut record: Record) -> Record {
        let is_applicable = |rules: &Rules| {
            rules.to_game_kind() == record.settings.rules.to_game_kind() && !formats::has_explicit_rules(&record)
        };
        if let Some(rules) = self.rules.filter(is_applicable) {
            record.settings.rules = rules;
        }
        record
    }
}

impl GtpServer {
    pub(super) fn handle_load(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let (mut games, opened_file) = storage::open_file(arguments.parse_path()?, self.file.encoding)?;
        self.session.replace_game(Game::from_record(self.file.apply_default_rules(games.swap_remove(0))))?;
        self.file.set_opened_file(opened_file);
        Ok(self.file.list_warnings().join("\n"))
    }

    pub(super) fn handle_save(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let omissions = app::export_game(self.get_game(), arguments.parse_path()?, &self.file.guard)?;
        Ok(omissions.inspect(|warning| print_diagnostic(warning)).unwrap_or_default())
    }

    /// Loads a file, up to but excluding the optional move number. Replies with the side to move, as GNU Go does.
    pub(super) fn handle_loadsgf(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let before_move = arguments.take_trailing_number();
        let loaded = storage::open_file(arguments.parse_path()?, self.file.encoding);
        let (mut games, opened_file) = loaded.map_err(|cause| create_error(format!("cannot load file\n{cause}")))?;
        let mut record = self.file.apply_default_rules(games.swap_remove(0));
        if let Some(number) = before_move {
            let line = Replay::from_node(&record, record.head());
            let previous = line.path().iter().take_while(|(_, state)| state.move_count < number.max(1)).last();
            record.set_head(previous.map_or(line.path()[0].0, |&(node, _)| node));
        }
        self.session.replace_game(Game::from_record(record))?;
        self.file.set_opened_file(opened_file);
        Ok(self.get_game().get_state().to_move.to_lowercase_name().into())
    }

    /// Writes the game as SGF to the given file, or into the reply if no file is given.
    pub(super) fn handle_printsgf(&mut self, arguments: &mut ArgumentParser) -> GtpReply {
        let sgf = formats::write_record(self.get_game().record(), Format::Sgf)?;
        if let Some(omissions) = formats::describe_omissions(self.get_game().record(), Format::Sgf) {
            print_diagnostic(&omissions);
        }
        if arguments.is_empty() || arguments.take_keyword("-") {
            return Ok(String::from_utf8(sgf)?);
        }
        self.file.guard.write_file(arguments.parse_path()?, &sgf)?;
        Ok(String::new())
    }
}
