//! What surrounds each command that runs tests.

use std::io::Write;
use std::time::Duration;

use super::output::Answer;
use crate::error::Result;
use crate::mode::Invocation;
use crate::process::signal;
use crate::receipt::Sealed;
use crate::report;
use crate::settings::Format;

/// A piped run says this often that it is alive.
const PROGRESS_PERIOD: Duration = Duration::from_secs(20);

/// Whether one of gzkit's schemas could hold the receipt that a run is going to make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GzkitSchema {
    Exists,
    Missing,
}

/// Does work that runs tests, which needs the cache and must be able to stop cleanly on a signal.
pub fn run_tests<T>(invocation: &Invocation, work: impl FnOnce() -> Result<T>) -> Result<T> {
    signal::catch()?;
    let work = || invocation.with_the_cache(work);
    // Under JSON, stderr may hold an error and nothing else.
    if invocation.settings.format == Format::Json {
        return work();
    }
    let write = |line: &str| {
        let _ = writeln!(std::io::stderr(), "{line}");
    };
    invocation
        .progress
        .with_lines_every(PROGRESS_PERIOD, write, work)
}

/// Does work that makes a receipt, and answers with its report. A format that could not hold the
/// receipt is refused before anything runs.
pub fn run_and_report(
    invocation: &Invocation,
    gzkit_schema: GzkitSchema,
    work: impl FnOnce() -> Result<Sealed>,
) -> Result<Answer> {
    let format = invocation.settings.format;
    let fits_gzkit = gzkit_schema == GzkitSchema::Exists && invocation.repo.has_sha1_ids();
    if format == Format::Gzkit && !fits_gzkit {
        return Err(report::does_not_fit_gzkit());
    }
    let sealed = run_tests(invocation, work)?;
    Ok(Answer {
        text: report::render(&sealed, format)?,
        exit_status: sealed.receipt.exit_status,
    })
}
