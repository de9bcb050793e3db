//! Builds a report line by line.

use std::fmt::Display;

#[derive(Default)]
pub struct Page {
    text: String,
}

impl Page {
    pub fn line(&mut self, text: impl Display) {
        self.text += &format!("{text}\n");
    }

    /// Adds a blank line, unless the page is empty or already ends with one.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.line("");
        }
    }

    pub fn into_text(self) -> String {
        self.text
    }
}
