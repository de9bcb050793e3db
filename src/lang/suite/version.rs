//! Asks the program of a suite's command for its version, so that an audit can tell when it changed.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::process;
use crate::settings::Suite;

/// Each of these programs prints its version for this argument. Any other might run its tests.
const VERSION_ARGUMENTS: &[(&str, &str)] = &[
    ("bun", "--version"),
    ("deno", "--version"),
    ("dotnet", "--version"),
    ("go", "version"),
    ("gotestsum", "--version"),
    ("mvn", "--version"),
    ("node", "--version"),
    ("npm", "--version"),
    ("npx", "--version"),
    ("php", "--version"),
    ("ruby", "--version"),
    ("swift", "--version"),
];

/// Returns the name that a receipt has the version under.
pub fn tool_name(suite: &Suite) -> String {
    format!("suite {}", suite.name)
}

pub fn versions(suite: &Suite) -> Result<BTreeMap<String, String>> {
    let mut versions = BTreeMap::new();
    for (program, argument) in VERSION_ARGUMENTS {
        if suite.run.first().is_some_and(|first| first == program) {
            let mut command = process::command(program);
            command.arg(argument);
            let answer = process::ask(command)?.unwrap_or_default();
            let first_line = answer.lines().next().unwrap_or_default();
            versions.insert(tool_name(suite), format!("{program}: {first_line}"));
        }
    }
    Ok(versions)
}
