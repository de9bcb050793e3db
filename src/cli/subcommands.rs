//! A function for each subcommand, which calls a mode and words its answer.

use crate::words;
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap_complete::Shell;
use indicatif::HumanBytes;
use serde_json::json;

use super::args::{Arguments, ProveArguments, SchemaName, VerifyArguments};
use super::output::{Answer, Listing, print_remark};
use super::running::{GzkitSchema, run_and_report, run_tests};
use crate::error::{Error, Result};
use crate::git::NOTES_REF;
use crate::mode::stored::Publication;
use crate::mode::{self, Invocation};
use crate::receipt::short;
use crate::report::{self, text};
use crate::settings::{Options, Settings};

/// `verify`, `lint` and `doctor` exit with this when they find something wrong.
const CHECK_FAILED: u8 = 1;

pub fn show(invocation: &Invocation, name: &str) -> Result<Answer> {
    let sealed = mode::stored::find(invocation, name)?;
    let report = report::render(&sealed, invocation.settings.format)?;
    Ok(Answer::success(report))
}

/// The answer is a patch in every format, so that a `format` in the settings cannot spoil it.
pub fn suggest(invocation: &Invocation, name: Option<&str>) -> Result<Answer> {
    let suggestion = mode::suggest::suggest(invocation, name)?;
    print_remark(&suggestion.remark);
    Ok(Answer::success(suggestion.patch))
}

pub fn list(invocation: &Invocation) -> Result<Answer> {
    let receipts = mode::stored::list(invocation)?;
    let text = text::list(&receipts);
    Answer::text_or_json(invocation.settings.format, text, &Listing { receipts })
}

pub fn verify(invocation: &Invocation, arguments: &VerifyArguments) -> Result<Answer> {
    let demands = mode::verify::Demands {
        names: arguments.names.clone(),
        range: arguments.range.selection()?,
        requirements: arguments.req.clone(),
        cited: arguments.cited.as_deref().map(read_text).transpose()?,
        max_age: arguments.max_age,
        replay: arguments.replay,
    };
    let verification = if demands.replay {
        run_tests(invocation, || mode::verify::verify(invocation, &demands))?
    } else {
        mode::verify::verify(invocation, &demands)?
    };

    let text = text::verification(&verification);
    let mut answer = Answer::text_or_json(invocation.settings.format, text, &verification)?;
    if !verification.ok {
        answer.exit_status = CHECK_FAILED;
    }
    Ok(answer)
}

/// Reads a file or stdin as UTF-8, or as what its byte order mark says.
fn read_text(path: &Path) -> Result<String> {
    let bytes = mode::stored::read_input(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.into_owned())
}

pub fn import(invocation: &Invocation, files: &[PathBuf]) -> Result<Answer> {
    let ids = mode::stored::import(invocation, files)?;
    let text = format!(
        "imported {}; {} already there\n",
        words::count(ids.new.len(), "receipt"),
        ids.already_there.len()
    );
    let value = json!({ "imported": ids.new, "already_there": ids.already_there });
    Answer::text_or_json(invocation.settings.format, text, &value)
}

pub fn publish(invocation: &Invocation, name: &str) -> Result<Answer> {
    let Publication { run_id, commit } = mode::stored::publish(invocation, name)?;
    let push = format!("git push origin {NOTES_REF}");
    let fetch = format!("git fetch origin {NOTES_REF}:{NOTES_REF}");
    let text = format!(
        "attached {run_id} to commit {}\nto share it:  {push}\nto get it:    {fetch}\n",
        short(&commit)
    );
    let value = json!({
        "receipt_id": run_id,
        "commit": commit,
        "ref": NOTES_REF,
        "push": push,
        "fetch": fetch,
    });
    Answer::text_or_json(invocation.settings.format, text, &value)
}

pub fn prove(invocation: &Invocation, arguments: &ProveArguments) -> Result<Answer> {
    let request = mode::proof::ProofRequest {
        ids: arguments.ids.clone(),
        commit: arguments.commit.clone(),
        file: arguments.file.clone(),
        allow_dirty: arguments.allow_dirty,
    };
    run_and_report(invocation, GzkitSchema::Missing, || {
        mode::proof::prove(invocation, &request)
    })
}

pub fn lint(invocation: &Invocation, file: Option<&Path>) -> Result<Answer> {
    let lint = mode::proof::lint(invocation, file)?;
    let mut answer = Answer::text_or_json(invocation.settings.format, text::lint(&lint), &lint)?;
    if !lint.violations.is_empty() {
        answer.exit_status = CHECK_FAILED;
    }
    Ok(answer)
}

pub fn doctor(invocation: &Invocation) -> Result<Answer> {
    let diagnosis = run_tests(invocation, || mode::doctor::doctor(invocation))?;
    let text = text::diagnosis(&diagnosis);
    let mut answer = Answer::text_or_json(invocation.settings.format, text, &diagnosis)?;
    if !diagnosis.ok {
        answer.exit_status = CHECK_FAILED;
    }
    Ok(answer)
}

pub fn clean(options: Options) -> Result<Answer> {
    let settings = Settings::load(options, None)?;
    let cache = &settings.cache;
    let freed = mode::trim_cache(cache, 0)?;
    let text = format!("freed {} in {}\n", HumanBytes(freed), cache.display());
    let value = json!({ "cache": cache.to_string_lossy(), "freed_bytes": freed });
    Answer::text_or_json(settings.format, text, &value)
}

pub fn schema(name: SchemaName) -> Result<Answer> {
    let text = report::json(&super::schema::schema(name))?;
    Ok(Answer::success(text))
}

pub fn completions(shell: Shell) -> Answer {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "witness", &mut script);
    Answer::success(String::from_utf8_lossy(&script).into_owned())
}

pub fn man() -> Result<Answer> {
    let mut page = Vec::new();
    let manual = clap_mangen::Man::new(Arguments::command());
    manual.render(&mut page).map_err(Error::internal)?;
    Ok(Answer::success(String::from_utf8_lossy(&page).into_owned()))
}
