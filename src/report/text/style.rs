//! The colours and the kinds of line that reports for a terminal are made of.

use anstyle::{AnsiColor, Style};

use crate::report::outline::Level;
use crate::report::page::Page;
use crate::words::printable;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub const QUIET: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();

pub fn style_of(level: impl Into<Level>) -> Style {
    match level.into() {
        Level::Good => GOOD,
        Level::Bad => BAD,
        Level::Unsure => UNSURE,
        Level::Neutral => QUIET,
    }
}

/// In each of these, the text may come from a user, and the label may not.
impl Page {
    /// Adds a label in a column of its own, then the text.
    pub fn entry(&mut self, style: Style, label: &str, text: &str) {
        self.line(format!("{style}{label:>13}{style:#} {}", printable(text)));
    }

    /// Adds text that belongs to the entry above.
    pub fn continuation(&mut self, text: &str) {
        self.entry(QUIET, "", text);
    }

    pub fn heading(&mut self, style: Style, label: &str, text: &str) {
        let text = printable(text);
        self.line(format!("{style}{label}{style:#}{BOLD}: {text}{BOLD:#}"));
    }

    pub fn help(&mut self, text: &str) {
        self.line(format!("{BOLD}help{BOLD:#}: {}", printable(text)));
    }
}
