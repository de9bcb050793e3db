//! `witness` with no subcommand: it audits a range, watches tests fail, or grades one change.

use super::args::Arguments;
use super::output::Answer;
use super::running::{GzkitSchema, run_and_report};
use crate::error::Result;
use crate::mode::commit::Subject;
use crate::mode::{self, Context, red};
use crate::report::text;

pub fn answer(context: &Context, arguments: &Arguments) -> Result<Answer> {
    let base = match &arguments.base {
        Some(revision) => Some(context.repo.resolve(revision)?),
        None => None,
    };

    if let Some(selection) = arguments.range.selection()? {
        return run_and_report(context, GzkitSchema::Missing, || {
            mode::audit::audit(context, &selection, arguments.shard, arguments.fresh)
        });
    }

    if let Some(target) = red_target(arguments) {
        let gzkit_schema = match arguments.req {
            Some(_) => GzkitSchema::Exists,
            None => GzkitSchema::Missing,
        };
        return run_and_report(context, gzkit_schema, || {
            red::witness(context, &target, base, arguments.obpi.clone())
        });
    }

    let mut subject = subject(context, arguments)?;
    if let Some(base) = &base {
        subject = subject.since(context, base)?;
    }
    if arguments.dry_run {
        let plan = mode::commit::plan(context, &subject)?;
        return Answer::text_or_json(context.settings.format, text::plan(&plan), &plan);
    }
    let gzkit_schema = match subject.commit {
        Some(_) => GzkitSchema::Exists,
        None => GzkitSchema::Missing,
    };
    run_and_report(context, gzkit_schema, || {
        mode::commit::witness(context, &subject)
    })
}

fn red_target(arguments: &Arguments) -> Option<red::Target> {
    if let Some(requirement) = &arguments.req {
        return Some(red::Target::Requirement(requirement.clone()));
    }
    arguments.test.clone().map(red::Target::Test)
}

fn subject(context: &Context, arguments: &Arguments) -> Result<Subject> {
    let repo = &context.repo;
    if arguments.staged {
        Subject::uncommitted(context, repo.staged_tree()?)
    } else if arguments.uncommitted {
        Subject::uncommitted(context, repo.working_tree()?)
    } else {
        let revision = arguments.commit.as_deref().unwrap_or("HEAD");
        Subject::commit(context, repo.resolve(revision)?)
    }
}
