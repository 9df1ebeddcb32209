//! Seeded renamings of a model's actions. A planner breaks ties by name, so its luck changes with them.

use fastrand::Rng;

/// How many renamings are measured. Their seeds count from 1.
pub const RENAMINGS: u64 = 5;

/// The same actions under names that sort in a random order.
pub struct Renaming<'a> {
    shuffled: Vec<&'a str>,
}

impl<'a> Renaming<'a> {
    /// The order of `actions` does not matter.
    pub fn new(actions: &[&'a str], seed: u64) -> Self {
        let mut shuffled = actions.to_vec();
        shuffled.sort_unstable();
        Rng::with_seed(seed).shuffle(&mut shuffled);
        Self { shuffled }
    }

    /// The new name of an action. Any other word stays.
    pub fn word(&self, word: &str) -> String {
        match self.shuffled.iter().position(|&action| action == word) {
            Some(position) => format!("a{position:02}_{word}"),
            None => word.to_owned(),
        }
    }

    /// The statements of a model, with each action renamed.
    pub fn statements(&self, text: &str) -> String {
        let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let mut renamed = String::new();
        for piece in text.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator);
            renamed += &self.word(word);
            renamed += &piece[word.len()..];
        }
        renamed
    }
}
