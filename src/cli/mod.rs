//! From a command line to an exit status.

mod args;
mod dispatch;
mod schema;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use clap::Parser;
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::{At, Error, ErrorKind, Result};
use crate::receipt::{Secrets, Summary};
use crate::report::text::{BAD, BOLD};
use crate::report::words;
use args::Arguments;

#[derive(Serialize, JsonSchema)]
struct Envelope {
    error: Error,
}

#[derive(Serialize, JsonSchema)]
struct Listing {
    receipts: Vec<Summary>,
}

/// What to print, and the exit status.
struct Answer(String, u8);

/// Runs the `witness` command with these arguments, the program's name first, and gives its exit status.
///
/// It prints to stdout and stderr, and may change the current folder and catch signals.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let words: Vec<OsString> = arguments.into_iter().collect();
    let asks = |wanted: &[&str]| words.windows(wanted.len()).any(|window| window == wanted);
    let mut is_json = asks(&["--json"]) || asks(&["--format=json"]) || asks(&["--format", "json"]);
    let answer = match Arguments::try_parse_from(&words) {
        Ok(arguments) => dispatch::answer(arguments, &mut is_json),
        Err(problem) if is_json && problem.use_stderr() => {
            let said = problem.to_string();
            let message = said
                .split("\n\n")
                .next()
                .unwrap_or_default()
                .trim_start_matches("error: ");
            Err(Error::new(
                ErrorKind::Usage,
                message.split_whitespace().collect::<Vec<_>>().join(" "),
                "`witness --help` lists the flags",
            ))
        }
        Err(problem) => {
            let _ = problem.print();
            return problem.exit_code() as u8;
        }
    };
    answer
        .and_then(print)
        .unwrap_or_else(|error| complain(error, is_json))
}

fn print(Answer(text, status): Answer) -> Result<u8> {
    let mut stdout = anstream::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        // A reader that has seen enough, as `head` has, changes no verdict.
        Err(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe => Ok(status),
        written => written.map(|()| status).at("write to", Path::new("stdout")),
    }
}

fn complain(error: Error, is_json: bool) -> u8 {
    let secrets = Secrets::of(std::env::vars_os());
    let error = Error {
        message: secrets.mask_text(&error.message),
        hint: secrets.mask_text(&error.hint),
        ..error
    };
    let text = match is_json {
        true => serde_json::to_string(&Envelope {
            error: error.clone(),
        })
        .unwrap_or_default(),
        false => format!(
            "{BAD}error{BAD:#}{BOLD}: {}{BOLD:#}\n{BOLD}help{BOLD:#}: {}",
            words::plain(&error.message),
            words::plain(&error.hint)
        ),
    };
    let _ = writeln!(anstream::stderr(), "{text}");
    error.code
}
