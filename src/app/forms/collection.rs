//! The searchable list of games in a multi-game file.

pub struct GameCollection {
    games: Vec<String>,
    matching_indices: Vec<usize>,
}

impl GameCollection {
    pub fn new(games: Vec<String>) -> Self {
        Self { matching_indices: (0..games.len()).collect(), games }
    }

    pub fn format_title(&self) -> String {
        format!("This file holds {} games", self.games.len())
    }

    /// Selects the games whose summaries contain every word of `query`, ignoring case.
    pub fn search_games(&mut self, query: &str) {
        let query = query.to_lowercase();
        let matches = |game: String| query.split_whitespace().all(|word| game.contains(word));
        self.matching_indices =
            (0..self.games.len()).filter(|&index| matches(self.games[index].to_lowercase())).collect();
    }

    /// Returns the index in the file and the summary of each matching game.
    pub fn matching_indices(&self) -> impl ExactSizeIterator<Item = (usize, &str)> {
        self.matching_indices.iter().map(|&index| (index, self.games[index].as_str()))
    }
}
