//! Picks the flags that a printed command must repeat, to run as this one does.

use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory};

use super::args::Arguments;
use crate::error::Result;
use crate::mode::Invocation;
use crate::receipt::short;

/// Whoever runs it again wants to read the answer, whatever this run printed.
const NOT_REPEATED: [&str; 2] = ["format", "json"];
/// These take a revision, and a name such as `HEAD~1` means another commit after the next one.
const TAKE_REVISIONS: [&str; 2] = ["config_from", "tests_from"];

/// Returns the words of each global flag that was given. The other flags say what to witness.
pub fn repeated_flags(matches: &ArgMatches, invocation: &Invocation) -> Result<Vec<Vec<String>>> {
    let mut flags = Vec::new();
    for flag in Arguments::command().get_arguments() {
        let id = flag.get_id().as_str();
        let is_given = matches.value_source(id) == Some(ValueSource::CommandLine);
        if !flag.is_global_set() || !is_given || NOT_REPEATED.contains(&id) {
            continue;
        }
        let long = flag.get_long().map(|long| format!("--{long}"));
        let Some(name) = long.or(flag.get_short().map(|short| format!("-{short}"))) else {
            continue;
        };
        let values = matches.get_raw(id).into_iter().flatten();
        let value = Vec::from_iter(values.map(|value| value.to_string_lossy())).join(",");
        flags.push(if !flag.get_action().takes_values() {
            vec![name]
        } else if TAKE_REVISIONS.contains(&id) {
            vec![name, short(invocation.repo.resolve(&value)?.id)]
        } else {
            vec![name, value]
        });
    }
    Ok(flags)
}
