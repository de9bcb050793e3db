//! What surrounds each command that runs tests.

use super::output::Answer;
use crate::error::Result;
use crate::mode::Context;
use crate::process::signal;
use crate::receipt::Sealed;
use crate::report;
use crate::settings::Format;

/// Whether one of gzkit's schemas could hold the receipt that a run is going to make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GzkitSchema {
    Exists,
    Missing,
}

/// Does work that runs tests, which needs the cache and must be able to stop cleanly on a signal.
pub fn run_tests<T>(context: &Context, work: impl FnOnce() -> Result<T>) -> Result<T> {
    signal::catch()?;
    context.with_the_cache(work)
}

/// Does work that makes a receipt, and answers with its report. A format that could not hold the
/// receipt is refused before anything runs.
pub fn run_and_report(
    context: &Context,
    gzkit_schema: GzkitSchema,
    work: impl FnOnce() -> Result<Sealed>,
) -> Result<Answer> {
    let format = context.settings.format;
    let fits_gzkit = gzkit_schema == GzkitSchema::Exists && context.repo.has_sha1_ids();
    if format == Format::Gzkit && !fits_gzkit {
        return Err(report::does_not_fit_gzkit());
    }
    let sealed = run_tests(context, work)?;
    Ok(Answer {
        text: report::render(&sealed, format)?,
        exit_status: sealed.receipt.exit_status,
    })
}
