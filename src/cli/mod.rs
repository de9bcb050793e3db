//! From a command line to an exit status.
//!
//! `args` parses the line, and `dispatch` picks what to do. `witness` and `subcommands` do it, by
//! calling a mode, and `output` prints the answer or the error.

mod args;
mod dispatch;
mod output;
mod repeated_flags;
mod running;
mod schema;
mod subcommands;
mod witness;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches};

use crate::error::Error;
use args::Arguments;
use output::ErrorFormat;

/// Runs the `witness` command with these arguments, the program's name first, and gives its exit
/// status.
///
/// It prints to stdout and stderr, and may change the current folder and catch signals.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let words: Vec<OsString> = arguments.into_iter().collect();
    let mut error_format = error_format_in(&words);
    let matches = Arguments::command().try_get_matches_from(&words);
    let parsed = matches.and_then(|matches| Ok((Arguments::from_arg_matches(&matches)?, matches)));
    let answer = match parsed {
        Ok((arguments, matches)) => dispatch::answer(&arguments, &matches, &mut error_format),
        Err(problem) if problem.use_stderr() && error_format == ErrorFormat::Json => {
            Err(as_usage_error(&problem))
        }
        // Clap also answers `--help` and `--version` in this way.
        Err(problem) => {
            let _ = problem.print();
            return problem.exit_code() as u8;
        }
    };
    match answer.and_then(output::print_answer) {
        Ok(exit_status) => exit_status,
        Err(error) => output::print_error(error, error_format),
    }
}

/// Looks at the bare words, since a line that cannot be parsed may still ask for JSON.
fn error_format_in(words: &[OsString]) -> ErrorFormat {
    let holds = |wanted: &[&str]| words.windows(wanted.len()).any(|window| window == wanted);
    if holds(&["--json"]) || holds(&["--format=json"]) || holds(&["--format", "json"]) {
        ErrorFormat::Json
    } else {
        ErrorFormat::Text
    }
}

/// Keeps the first paragraph of clap's message, on one line.
fn as_usage_error(problem: &clap::Error) -> Error {
    let text = problem.to_string();
    let paragraph = text.split("\n\n").next().unwrap_or_default();
    let message = paragraph.trim_start_matches("error: ");
    let words: Vec<&str> = message.split_whitespace().collect();
    args::usage_error(&words.join(" "))
}
