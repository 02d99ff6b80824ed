//! Problems that the player has created from their own mistakes. Each is stored as a small saved game: the position,
//! and the move with its mistake annotation.

use crate::formats::{self, Format};
use crate::game::{Game, Replay};
use crate::record::{GameSettings, MistakeAnnotation, NodeId, Record};
use crate::storage::{DataDirectory, StorageError};

const FILE_NAME: &str = "problems";

#[derive(Default)]
pub struct UserProblems {
    serialised_problems: Vec<String>,
}

pub struct UserProblem {
    pub id: String,
    pub game: Game,
    pub annotation: MistakeAnnotation,
}

impl UserProblems {
    /// Loads the problems from `data_directory`. Also returns a warning if the file was malformed.
    pub fn load(data_directory: Option<&DataDirectory>) -> (Self, Option<String>) {
        let load_result = data_directory.map(|data_directory| data_directory.load_settings(FILE_NAME));
        load_result.map(|loaded| (Self { serialised_problems: loaded.value }, loaded.warning)).unwrap_or_default()
    }

    pub fn get_problem_count(&self) -> usize {
        self.serialised_problems.len()
    }

    /// Iterates over the IDs under which the preferences record solved problems.
    pub fn iter_ids(&self) -> impl Iterator<Item = String> {
        self.serialised_problems.iter().map(|serialised| compute_problem_id(serialised))
    }

    /// Stores the mistake at `node` unless it is already stored, and returns its 1-based number, or `None` if `node` is
    /// not a mistake. Fails if the file cannot be written.
    pub fn add_problem(
        &mut self,
        record: &Record,
        node: NodeId,
        data_directory: Option<&DataDirectory>,
    ) -> Result<Option<usize>, StorageError> {
        let Some(serialised) = serialise_problem(record, node) else { return Ok(None) };
        let index = self.serialised_problems.iter().position(|existing| *existing == serialised).unwrap_or_else(|| {
            self.serialised_problems.push(serialised);
            self.serialised_problems.len() - 1
        });
        data_directory
            .map_or(Ok(()), |data_directory| data_directory.save_settings(FILE_NAME, &self.serialised_problems))?;
        Ok(Some(index + 1))
    }

    /// Returns the next unsolved problem after `previous_id`, wrapping around, or the next problem if all are solved.
    pub fn find_next(&self, previous_id: Option<&str>, is_solved: impl Fn(&str) -> bool) -> Option<UserProblem> {
        let start_index = self
            .serialised_problems
            .iter()
            .position(|serialised| Some(compute_problem_id(serialised).as_str()) == previous_id)
            .map_or(0, |index| index + 1);
        let rotated = self.serialised_problems[start_index..].iter().chain(&self.serialised_problems[..start_index]);
        rotated
            .clone()
            .filter(|serialised| !is_solved(&compute_problem_id(serialised)))
            .chain(rotated)
            .find_map(|serialised| parse_problem(serialised))
    }
}

fn compute_problem_id(serialised: &str) -> String {
    format!("own-{:08x}", crc32fast::hash(serialised.as_bytes()))
}

fn serialise_problem(record: &Record, node: NodeId) -> Option<String> {
    let ((mover, _), annotation) =
        record[node].step().get_move().zip(record[node].get_annotations().mistake.clone())?;
    let stones = Replay::from_node(record, record[node].parent()?).board().list_stones();
    let GameSettings { rules, size, .. } = record.settings;
    let settings = GameSettings { size, komi: record.settings.compute_white_bonus(), ..GameSettings::new(rules) };
    let mut problem = Record::from_position(settings, stones, mover);
    let mistake = problem.add_node(Record::ROOT, record[node].step().clone()).ok()?;
    problem.annotations_mut(mistake).mistake = Some(annotation);
    String::from_utf8(formats::write_record(&problem, Format::Ron).ok()?).ok()
}

fn parse_problem(serialised: &str) -> Option<UserProblem> {
    let mut record = formats::read_records(serialised.as_bytes(), Some(Format::Ron)).ok()?.pop()?;
    let mistake = *record[Record::ROOT].children().first()?;
    let annotation = record[mistake].get_annotations().mistake.clone()?;
    record.delete_subtree(mistake);
    Some(UserProblem { id: compute_problem_id(serialised), game: Game::from_record(record), annotation })
}
