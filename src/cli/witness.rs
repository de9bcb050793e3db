//! `witness` with no subcommand: it audits a range, watches tests fail, or grades one change.

use super::args::Arguments;
use super::output::{Answer, print_early};
use super::running::{GzkitSchema, run_and_report, run_tests};
use crate::error::Result;
use crate::mode::audit::AuditRequest;
use crate::mode::commit::Comparison;
use crate::mode::{self, Invocation, red};
use crate::receipt::AuditedCommit;
use crate::report::text;
use crate::settings::Format;

pub fn answer(invocation: &Invocation, arguments: &Arguments) -> Result<Answer> {
    let base = match &arguments.base {
        Some(revision) => Some(invocation.repo.resolve(revision)?),
        None => None,
    };

    if let Some(selection) = arguments.range.selection()? {
        let request = AuditRequest {
            selection,
            shard: arguments.shard,
            fresh: arguments.fresh,
        };
        return audit(invocation, &request);
    }

    if let Some(target) = red_target(arguments) {
        let gzkit_schema = match arguments.req {
            Some(_) => GzkitSchema::Exists,
            None => GzkitSchema::Missing,
        };
        return run_and_report(invocation, gzkit_schema, || {
            red::witness(invocation, &target, base, arguments.obpi.clone())
        });
    }

    let mut comparison = comparison(invocation, arguments)?;
    if let Some(base) = &base {
        comparison = comparison.since(invocation, base)?;
    }
    if arguments.dry_run {
        let plan = mode::commit::plan(invocation, &comparison)?;
        return Answer::text_or_json(invocation.settings.format, text::plan(&plan), &plan);
    }
    let gzkit_schema = match comparison.commit {
        Some(_) => GzkitSchema::Exists,
        None => GzkitSchema::Missing,
    };
    run_and_report(invocation, gzkit_schema, || {
        mode::commit::witness(invocation, &comparison)
    })
}

/// As text, each commit is printed when it ends.
fn audit(invocation: &Invocation, request: &AuditRequest) -> Result<Answer> {
    if invocation.settings.format != Format::Text {
        return run_and_report(invocation, GzkitSchema::Missing, || {
            mode::audit::audit(invocation, request, &|_| {})
        });
    }
    let print = |commit: &AuditedCommit| {
        let lines = invocation
            .store
            .secrets
            .mask_text(&text::audited_commit(commit));
        invocation.progress.suspend(|| print_early(&lines));
    };
    let sealed = run_tests(invocation, || {
        mode::audit::audit(invocation, request, &print)
    })?;
    Ok(Answer {
        text: text::after_audited_commits(&sealed.receipt),
        exit_status: sealed.receipt.exit_status,
    })
}

fn red_target(arguments: &Arguments) -> Option<red::RedTarget> {
    if let Some(requirement) = &arguments.req {
        return Some(red::RedTarget::Requirement(requirement.clone()));
    }
    arguments.test.clone().map(red::RedTarget::Test)
}

fn comparison(invocation: &Invocation, arguments: &Arguments) -> Result<Comparison> {
    let repo = &invocation.repo;
    if arguments.staged {
        Comparison::staged(invocation)
    } else if arguments.uncommitted {
        Comparison::uncommitted(invocation)
    } else {
        let revision = arguments.commit.as_deref().unwrap_or("HEAD");
        Comparison::commit(invocation, repo.resolve(revision)?)
    }
}
