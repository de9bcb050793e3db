//! Finds out from a `package.json` which runner its tests are for, and how that is started.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use crate::error::Result;
use crate::path::RepoPath;
use crate::project::Project;

pub const MANIFEST: &str = "package.json";

/// Scripts may call each other no deeper than this.
const DEEPEST_SCRIPT: usize = 4;
/// A script's other options choose files, reporters and the like, which is for witness to do.
const KEPT_OPTIONS: [&str; 11] = [
    "-c",
    "--config",
    "--env",
    "--environment",
    "--project",
    "--testTimeout",
    "--import",
    "--loader",
    "--require",
    "-r",
    "--conditions",
];
const KEPT_SWITCHES: [&str; 5] = [
    "--globals",
    "--dom",
    "--experimental-",
    "--expose",
    "--no-warnings",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestTool {
    Vitest,
    Jest,
    Node,
}

impl TestTool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Vitest => "vitest",
            Self::Jest => "jest",
            Self::Node => "node",
        }
    }
}

/// How the tests of one package are run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TestCommand {
    pub folder: RepoPath,
    pub tool: TestTool,
    pub options: Vec<String>,
    /// Node is given these, where the script starts the tool through it.
    pub node_options: Vec<String>,
    pub variables: Vec<(String, String)>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PackageManifest {
    pub name: Option<String>,
    pub scripts: BTreeMap<String, serde_json::Value>,
    dependencies: BTreeMap<String, serde_json::Value>,
    dev_dependencies: BTreeMap<String, serde_json::Value>,
}

impl PackageManifest {
    /// One that cannot be read says nothing.
    pub fn of(project: &Project, folder: &RepoPath) -> Result<Arc<Self>> {
        let path = folder.join(MANIFEST);
        project.remember(&path, || {
            let bytes = project.text(&path)?;
            let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
            Ok(Arc::new(serde_json::from_str(&text).unwrap_or_default()))
        })
    }

    pub fn depends_on(&self, name: &str) -> bool {
        self.dependencies.contains_key(name) || self.dev_dependencies.contains_key(name)
    }

    fn command(&self, folder: &RepoPath) -> Option<TestCommand> {
        let others = self
            .scripts
            .keys()
            .map(String::as_str)
            .filter(|name| name.starts_with("test:"));
        let mut scripts = ["test", "test:unit"].into_iter().chain(others);
        let installed = || {
            [TestTool::Vitest, TestTool::Jest]
                .into_iter()
                .find(|tool| self.depends_on(tool.name()))
        };
        scripts
            .find_map(|name| self.command_in(name, folder, DEEPEST_SCRIPT))
            .or_else(|| Some(TestCommand::plain(folder, installed()?)))
    }

    /// Returns the first command of this script, or of one that it calls, that starts a known runner.
    fn command_in(&self, script: &str, folder: &RepoPath, depth: usize) -> Option<TestCommand> {
        let words = shlex::split(self.scripts.get(script)?.as_str()?)?;
        words
            .split(|word| matches!(&**word, "&&" | "||" | ";" | "|"))
            .find_map(|words| {
                let mut called = words
                    .iter()
                    .skip(1)
                    .filter(|word| depth > 0 && *word != script);
                TestCommand::of_words(words, folder)
                    .or_else(|| called.find_map(|name| self.command_in(name, folder, depth - 1)))
            })
    }
}

impl TestCommand {
    /// Returns that of the nearest package above this file that has one.
    pub fn for_file(project: &Project, path: &RepoPath) -> Result<Option<Self>> {
        for folder in path
            .folders()
            .filter(|folder| project.tree.has(&folder.join(MANIFEST)))
        {
            let find = || Ok(PackageManifest::of(project, &folder)?.command(&folder));
            if let Some(command) = project.remember(&folder, find)? {
                return Ok(Some(command));
            }
        }
        Ok(None)
    }

    fn plain(folder: &RepoPath, tool: TestTool) -> Self {
        Self {
            folder: folder.clone(),
            tool,
            options: Vec::new(),
            node_options: Vec::new(),
            variables: Vec::new(),
        }
    }

    fn of_words(words: &[String], folder: &RepoPath) -> Option<Self> {
        let has = |wanted: &str| words.iter().any(|word| word == wanted);
        let tool_in = |word: &String| match word.rsplit('/').next()? {
            "vitest" => Some(TestTool::Vitest),
            "jest" | "jest.js" => Some(TestTool::Jest),
            "node" | "tsx" if has("--test") => Some(TestTool::Node),
            "borp" => Some(TestTool::Node),
            _ => None,
        };
        let (place, tool) = words
            .iter()
            .enumerate()
            .find_map(|(place, word)| Some((place, tool_in(word)?)))?;
        let (before, after) = words.split_at(place);
        let is_variable = |(name, _): &(&str, &str)| !name.starts_with('-');
        let variables = before
            .iter()
            .filter_map(|word| word.split_once('='))
            .filter(is_variable);
        let mut command = Self {
            options: kept_options(after),
            node_options: kept_options(
                before
                    .split(|word| word == "node")
                    .nth(1)
                    .unwrap_or_default(),
            ),
            variables: variables
                .filter(|(_, value)| !value.contains('$'))
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .collect(),
            ..Self::plain(folder, tool)
        };
        if after[0] == "tsx" {
            command.options.push("--import=tsx".to_owned());
        }
        Some(command)
    }
}

fn kept_options(words: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let name = word.split('=').next().unwrap_or_default();
        if KEPT_OPTIONS.contains(&name) {
            kept.push(word.clone());
            if name == word {
                kept.extend(words.next().cloned());
            }
        } else if KEPT_SWITCHES.iter().any(|start| word.starts_with(start))
            && !word.contains("coverage")
        {
            kept.push(word.clone());
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(manifest: serde_json::Value) -> Option<TestCommand> {
        serde_json::from_value::<PackageManifest>(manifest)
            .unwrap()
            .command(&RepoPath::default())
    }

    #[test]
    fn a_script_is_followed_to_its_runner_and_keeps_only_what_sets_the_tests_up() {
        let scripts = serde_json::json!({
            "test": "eslint . && npm run unit",
            "unit": "TZ=UTC node --experimental-vm-modules node_modules/.bin/jest -u --env node --coverage src",
        });
        let found = command(serde_json::json!({ "scripts": scripts })).unwrap();
        assert_eq!(found.tool, TestTool::Jest);
        assert_eq!(found.options, ["--env", "node"]);
        assert_eq!(found.node_options, ["--experimental-vm-modules"]);
        assert_eq!(found.variables, [("TZ".to_owned(), "UTC".to_owned())]);
    }

    #[test]
    fn another_runner_is_not_taken_for_a_known_one() {
        let tool = |script: &str| {
            command(serde_json::json!({ "scripts": { "test": script } })).map(|one| one.tool)
        };
        assert_eq!(tool("c8 node --test"), Some(TestTool::Node));
        assert_eq!(
            [tool("mocha"), tool("node test.js"), tool("npm run test")],
            [None; 3]
        );
    }
}
