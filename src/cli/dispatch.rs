//! Does what the arguments ask.

use std::path::Path;

use clap::CommandFactory;
use serde::Serialize;
use serde_json::json;

use super::args::{Arguments, Command, VerifyArguments};
use super::{Answer, Listing, schema};
use crate::error::{At, Error, ErrorKind, Result};
use crate::git::NOTES_REF;
use crate::mode::commit::Subject;
use crate::mode::{self, Context, red};
use crate::process::signal;
use crate::progress::Progress;
use crate::receipt::{Sealed, short};
use crate::report::{self, answers, text, words};
use crate::settings::{Format, Only, Settings};

/// `is_json` is set once the settings are known, as they may ask for JSON too.
pub fn answer(arguments: Arguments, is_json: &mut bool) -> Result<Answer> {
    arguments.check()?;
    if let Some(folder) = &arguments.folder {
        std::env::set_current_dir(folder).map_err(|cause| {
            Error::new(
                ErrorKind::NotARepository,
                format!("cannot enter {}: {cause}", folder.display()),
                "check the folder given to -C",
            )
        })?;
    }
    let mut generated = Vec::new();
    match arguments.command {
        Some(Command::Schema { name }) => generated = report::json(&schema::schema(name))?.into(),
        Some(Command::Completions { shell }) => {
            clap_complete::generate(shell, &mut Arguments::command(), "witness", &mut generated)
        }
        Some(Command::Man) => clap_mangen::Man::new(Arguments::command())
            .render(&mut generated)
            .map_err(Error::internal)?,
        Some(Command::Clean) => return clean(&Settings::load(arguments.options, None, None)?),
        _ => {
            let here = std::env::current_dir().at("find", Path::new("the current folder"))?;
            let mut context = Context::open(
                &here,
                arguments.options.clone(),
                arguments.config.as_deref(),
                Progress::new(true),
            )?;
            *is_json = context.settings.format == Format::Json;
            context.settings.only = arguments
                .only
                .iter()
                .map(|place| Only::parse(place, context.repo.workdir()))
                .collect::<Result<_>>()?;
            context.settings.grading.only = context
                .settings
                .only
                .iter()
                .map(ToString::to_string)
                .collect();
            return in_repository(&context, &arguments);
        }
    }
    Ok(Answer(String::from_utf8_lossy(&generated).into_owned(), 0))
}

fn in_repository(context: &Context, arguments: &Arguments) -> Result<Answer> {
    let format = context.settings.format;
    match &arguments.command {
        Some(Command::Show { name }) => Ok(Answer(
            report::render(&mode::find::find(context, name)?, format)?,
            0,
        )),
        Some(Command::List) => {
            let listing = Listing {
                receipts: mode::find::list(context)?,
            };
            plain_answer(format, &listing, text::list(&listing.receipts), true)
        }
        Some(Command::Verify(arguments)) => verify(context, arguments),
        Some(Command::Import { files }) => {
            let (new, known) = mode::find::import(context, files)?;
            let said = format!(
                "imported {}; {} already there\n",
                words::count(new.len(), "receipt"),
                known.len()
            );
            plain_answer(
                format,
                &json!({ "imported": new, "already_there": known }),
                said,
                true,
            )
        }
        Some(Command::Publish { name }) => {
            let (run_id, commit) = mode::find::publish(context, name)?;
            let (push, fetch) = (
                format!("git push origin {NOTES_REF}"),
                format!("git fetch origin {NOTES_REF}:{NOTES_REF}"),
            );
            let said = format!(
                "attached {run_id} to commit {}\nto share it:  {push}\nto get it:    {fetch}\n",
                short(&commit)
            );
            plain_answer(
                format,
                &json!({ "receipt_id": run_id, "commit": commit, "ref": NOTES_REF, "push": push, "fetch": fetch }),
                said,
                true,
            )
        }
        Some(Command::Prove {
            ids,
            commit,
            file,
            allow_dirty,
        }) => {
            let request = mode::proof::ProofRequest {
                ids: ids.clone(),
                commit: commit.clone(),
                file: file.clone(),
                allow_dirty: *allow_dirty,
            };
            receipt_of(context, false, || mode::proof::prove(context, &request))
        }
        Some(Command::Lint { file }) => {
            let lint = mode::proof::lint(context, file.as_deref())?;
            plain_answer(
                format,
                &lint,
                answers::lint(&lint),
                lint.violations.is_empty(),
            )
        }
        Some(Command::Doctor) => {
            let found = running_tests(context, || mode::doctor::doctor(context))?;
            plain_answer(format, &found, answers::diagnosis(&found), found.ok)
        }
        _ => witness(context, arguments),
    }
}

fn witness(context: &Context, arguments: &Arguments) -> Result<Answer> {
    let repo = &context.repo;
    let base = arguments
        .base
        .as_ref()
        .map(|base| repo.resolve(base))
        .transpose()?;
    if let Some(selection) = arguments.range.selection()? {
        return receipt_of(context, false, || {
            mode::audit::audit(context, &selection, arguments.shard, arguments.fresh)
        });
    }
    if let Some(target) = arguments
        .req
        .clone()
        .map(red::Target::Requirement)
        .or(arguments.test.clone().map(red::Target::Test))
    {
        return receipt_of(context, arguments.req.is_some(), || {
            red::witness(context, &target, base, arguments.obpi.clone())
        });
    }
    let mut subject = match arguments {
        Arguments { staged: true, .. } => Subject::uncommitted(context, repo.staged_tree()?)?,
        Arguments {
            uncommitted: true, ..
        } => Subject::uncommitted(context, repo.working_tree()?)?,
        Arguments { commit, .. } => {
            Subject::commit(context, repo.resolve(commit.as_deref().unwrap_or("HEAD"))?)?
        }
    };
    if let Some(base) = &base {
        subject = subject.since(context, base)?;
    }
    if arguments.dry_run {
        let plan = mode::commit::plan(context, &subject)?;
        return plain_answer(context.settings.format, &plan, text::plan(&plan), true);
    }
    receipt_of(context, subject.commit.is_some(), || {
        mode::commit::witness(context, &subject)
    })
}

fn verify(context: &Context, arguments: &VerifyArguments) -> Result<Answer> {
    let read = |path: &Path| {
        mode::find::read_input(path).map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    };
    let demands = mode::verify::Demands {
        names: arguments.names.clone(),
        range: arguments.range.selection()?,
        requirements: arguments.req.clone(),
        cited: arguments.cited.as_deref().map(read).transpose()?,
        max_age: arguments.max_age,
        replay: arguments.replay,
    };
    let check = || mode::verify::verify(context, &demands);
    let answer = if demands.replay {
        running_tests(context, check)?
    } else {
        check()?
    };
    plain_answer(
        context.settings.format,
        &answer,
        answers::verification(&answer),
        answer.ok,
    )
}

fn running_tests<T>(context: &Context, work: impl FnOnce() -> Result<T>) -> Result<T> {
    signal::catch()?;
    context.with_the_cache(work)
}

/// `fits_gzkit` lets a format that could not hold the receipt be refused before anything runs.
fn receipt_of(
    context: &Context,
    fits_gzkit: bool,
    work: impl FnOnce() -> Result<Sealed>,
) -> Result<Answer> {
    if context.settings.format == Format::Gzkit && !(fits_gzkit && context.repo.has_sha1_ids()) {
        return Err(report::does_not_fit_gzkit());
    }
    let sealed = running_tests(context, work)?;
    Ok(Answer(
        report::render(&sealed, context.settings.format)?,
        sealed.receipt.exit_status,
    ))
}

/// An answer that is no receipt, and so comes only as text or JSON.
fn plain_answer(
    format: Format,
    value: &impl Serialize,
    text: String,
    is_ok: bool,
) -> Result<Answer> {
    Ok(Answer(
        if format == Format::Json {
            report::json(value)?
        } else {
            text
        },
        u8::from(!is_ok),
    ))
}

fn clean(settings: &Settings) -> Result<Answer> {
    let freed = crate::mode::trim_cache(&settings.cache, 0)?;
    let said = format!(
        "freed {} in {}\n",
        indicatif::HumanBytes(freed),
        settings.cache.display()
    );
    plain_answer(
        settings.format,
        &json!({ "cache": settings.cache.to_string_lossy(), "freed_bytes": freed }),
        said,
        true,
    )
}
