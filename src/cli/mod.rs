//! From a command line to an exit status.

mod args;
mod schema;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use clap::{CommandFactory, Parser};
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::{At, Error, Kind, Result};
use crate::mode::commit::Subject;
use crate::mode::{self, Context};
use crate::process::signal;
use crate::progress::Progress;
use crate::receipt::{Sealed, Secrets, Summary};
use crate::report::text::{BAD, BOLD};
use crate::report::{self, text, words};
use crate::settings::{Format, Only, Settings};
use args::{Arguments, Command};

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
        Ok(arguments) => answer(arguments, &mut is_json),
        Err(problem) if is_json && problem.use_stderr() => {
            let said = problem.to_string();
            let message = said.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            Err(Error::new(
                Kind::Usage,
                message.split_whitespace().collect::<Vec<_>>().join(" "),
                "`witness --help` lists the flags",
            ))
        }
        Err(problem) => {
            let _ = problem.print();
            return problem.exit_code() as u8;
        }
    };
    answer.and_then(print).unwrap_or_else(|error| complain(error, is_json))
}

fn print(Answer(text, status): Answer) -> Result<u8> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        // A reader that has seen enough, as `head` has, changes no verdict.
        Err(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe => Ok(status),
        written => written.map(|()| status).at("write to", Path::new("stdout")),
    }
}

fn complain(error: Error, is_json: bool) -> u8 {
    let secrets = Secrets::of(std::env::vars_os());
    let error = Error { message: secrets.mask_text(&error.message), hint: secrets.mask_text(&error.hint), ..error };
    let text = match is_json {
        true => serde_json::to_string(&Envelope { error: error.clone() }).unwrap_or_default(),
        false => format!(
            "{BAD}error{BAD:#}{BOLD}: {}{BOLD:#}\n{BOLD}help{BOLD:#}: {}",
            words::plain(&error.message),
            words::plain(&error.hint)
        ),
    };
    let _ = writeln!(anstream::stderr(), "{text}");
    error.code
}

fn answer(arguments: Arguments, is_json: &mut bool) -> Result<Answer> {
    if let Some(folder) = &arguments.folder {
        std::env::set_current_dir(folder).map_err(|cause| {
            Error::new(
                Kind::NotARepository,
                format!("cannot enter {}: {cause}", folder.display()),
                "check the folder given to -C",
            )
        })?;
    }
    let here = std::env::current_dir().at("find", Path::new("the current folder"))?;
    arguments.check()?;
    let open = || Context::open(&here, arguments.options.clone(), arguments.config.as_deref());
    let mut context = match arguments.command {
        Some(Command::Schema { name }) => return Ok(Answer(report::json(&schema::schema(name))?, 0)),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "witness", &mut script);
            return Ok(Answer(String::from_utf8_lossy(&script).into_owned(), 0));
        }
        Some(Command::Clean) => return clean(&Settings::load(arguments.options.clone(), None, None)?),
        _ => open()?,
    };
    *is_json = context.settings.format == Format::Json;
    context.progress = Progress::new(true);
    for place in &arguments.only {
        context.settings.only.push(Only::parse(place, context.repo.workdir())?);
    }
    context.settings.grading.only = context.settings.only.iter().map(ToString::to_string).collect();

    let format = context.settings.format;
    match &arguments.command {
        Some(Command::Show { name }) => Ok(Answer(report::render(&mode::find::find(&context, name)?, format)?, 0)),
        Some(Command::List) => {
            let listing = Listing { receipts: mode::find::list(&context)? };
            plain_answer(format, &listing, || text::list(&listing.receipts), 0)
        }
        _ => witness(&context, &arguments),
    }
}

fn witness(context: &Context, arguments: &Arguments) -> Result<Answer> {
    let repo = &context.repo;
    let mut subject = match arguments {
        Arguments { staged: true, .. } => Subject::uncommitted(context, repo.staged_tree()?)?,
        Arguments { uncommitted: true, .. } => Subject::uncommitted(context, repo.working_tree()?)?,
        Arguments { commit, .. } => Subject::commit(context, repo.resolve(commit.as_deref().unwrap_or("HEAD"))?)?,
    };
    if let Some(base) = &arguments.base {
        subject = subject.since(context, &repo.resolve(base)?)?;
    }
    if arguments.dry_run {
        let plan = mode::commit::plan(context, &subject)?;
        return plain_answer(context.settings.format, &plan, || text::plan(&plan), 0);
    }
    run_tests(context, || mode::commit::witness(context, &subject))
}

fn run_tests(context: &Context, work: impl FnOnce() -> Result<Sealed>) -> Result<Answer> {
    signal::catch()?;
    let sealed = context.with_the_cache(work)?;
    Ok(Answer(report::render(&sealed, context.settings.format)?, sealed.receipt.exit_status))
}

/// An answer that is no receipt, and so comes only as text or JSON.
fn plain_answer(format: Format, value: &impl Serialize, text: impl FnOnce() -> String, status: u8) -> Result<Answer> {
    Ok(Answer(if format == Format::Json { report::json(value)? } else { text() }, status))
}

fn clean(settings: &Settings) -> Result<Answer> {
    let freed = crate::lab::cache::trim(&settings.cache, 0)?;
    let said = || format!("freed {} in {}\n", indicatif::HumanBytes(freed), settings.cache.display());
    plain_answer(
        settings.format,
        &serde_json::json!({ "cache": settings.cache.to_string_lossy(), "freed_bytes": freed }),
        said,
        0,
    )
}
