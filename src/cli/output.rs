//! Prints an answer on stdout, or an error on stderr.

use std::io::{self, Write};
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::error::{At, Error, Result};
use crate::receipt::{Secrets, Summary};
use crate::report;
use crate::settings::Format;

// A doc comment on either of the next two types would become part of its schema.

#[derive(Serialize, JsonSchema)]
pub struct Envelope {
    error: Error,
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    pub receipts: Vec<Summary>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ErrorFormat {
    Text,
    Json,
}

/// What a command prints, and how it then exits.
pub struct Answer {
    pub text: String,
    pub exit_status: u8,
}

impl Answer {
    pub fn success(text: String) -> Self {
        Self {
            text,
            exit_status: 0,
        }
    }

    /// Makes an answer that is no receipt, and so comes as text in any format but JSON.
    pub fn text_or_json(format: Format, text: String, value: &impl Serialize) -> Result<Self> {
        if format == Format::Json {
            Ok(Self::success(report::json(value)?))
        } else {
            Ok(Self::success(text))
        }
    }
}

/// Prints the answer, and returns its exit status.
pub fn print_answer(answer: Answer) -> Result<u8> {
    match write_to_stdout(&answer.text) {
        // A reader that has seen enough, as `head` has, changes no verdict.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {}
        written => written.at("write to", Path::new("stdout"))?,
    }
    Ok(answer.exit_status)
}

/// Prints the start of an answer that is still being made. If that fails, so will its end.
pub fn print_early(text: &str) {
    let _ = write_to_stdout(text);
}

/// Tells the reader something that is no part of the answer.
pub fn print_remark(remark: &str) {
    let _ = writeln!(anstream::stderr(), "{remark}");
}

fn write_to_stdout(text: &str) -> io::Result<()> {
    let mut stdout = anstream::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

/// Prints the error with secrets masked, and returns its exit status.
pub fn print_error(mut error: Error, format: ErrorFormat) -> u8 {
    let secrets = Secrets::of(std::env::vars_os());
    error.message = secrets.mask_text(&error.message);
    error.hint = secrets.mask_text(&error.hint);

    let exit_status = error.code;
    let text = match format {
        ErrorFormat::Text => report::text::error(&error),
        ErrorFormat::Json => serde_json::to_string(&Envelope { error }).unwrap_or_default() + "\n",
    };
    let _ = write!(anstream::stderr(), "{text}");
    exit_status
}
