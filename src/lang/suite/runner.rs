//! Runs a `[[suite]]`: any command that writes JUnit XML.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use regex::Regex;

use crate::error::{At, Error, ErrorKind, Result};
use crate::observation::{CrashSite, Observation, RunFailure, Status, TestFilter, TestResult};
use crate::path::RepoPath;
use crate::process::{self, Bounds, Ending, Log};
use crate::project::Project;
use crate::runner::{
    BuildFailure, BuildRequest, Capabilities, Runner, Session, TestRequest, WorkerDirs, overrun,
};
use crate::settings::{self, Settings};
use crate::test_id::TestId;

#[derive(Clone)]
pub struct SuiteRunner {
    project: Arc<Project>,
    written: settings::Suite,
    assertion: Option<Regex>,
    build_timeout: Duration,
}

impl SuiteRunner {
    pub fn new(
        project: &Arc<Project>,
        written: &settings::Suite,
        settings: &Settings,
    ) -> Result<Self> {
        let assertion = written
            .assertion
            .as_deref()
            .map(Regex::new)
            .transpose()
            .map_err(Error::internal)?;
        Ok(Self {
            project: project.clone(),
            written: written.clone(),
            assertion,
            build_timeout: settings.build_timeout,
        })
    }
}

impl Runner for SuiteRunner {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            builds: !self.written.build.is_empty(),
            ..Capabilities::default()
        }
    }

    fn versions(&self) -> BTreeMap<String, String> {
        BTreeMap::new()
    }

    fn describe(&self) -> String {
        self.written.run.join(" ")
    }

    fn session(&self, place: WorkerDirs) -> Result<Box<dyn Session>> {
        Ok(Box::new(SuiteSession {
            suite: self.clone(),
            place,
        }))
    }
}

struct SuiteSession {
    suite: SuiteRunner,
    place: WorkerDirs,
}

impl SuiteSession {
    fn execute(
        &self,
        words: &[String],
        modules: &[&RepoPath],
        report: &Path,
        bounds: Bounds,
        log: &mut Log,
    ) -> Result<Ending> {
        // With `./` a name cannot pass for an option, nor a folder for one of Go's standard packages.
        let local = |path: &RepoPath| Path::new(".").join(path.as_path()).into_os_string();
        let expand = |word: &String| -> Vec<OsString> {
            match &**word {
                "{tests}" => modules
                    .iter()
                    .map(|path| {
                        if path.bytes().starts_with(b"-") {
                            local(path)
                        } else {
                            path.as_path().into()
                        }
                    })
                    .collect(),
                "{test_dirs}" => modules
                    .iter()
                    .map(|path| local(&path.parent()))
                    .collect::<BTreeSet<_>>()
                    .into_iter()
                    .collect(),
                _ => vec![word.replace("{junit}", &report.to_string_lossy()).into()],
            }
        };
        let mut words = words.iter().flat_map(expand);
        let mut command = self
            .place
            .command(words.next().unwrap_or_default(), &RepoPath::default());
        command.args(words).env_remove("NODE_TEST_CONTEXT");
        process::run(command, bounds, log, &mut |_| {}).map_err(|error| match error.kind {
            ErrorKind::Io => Error::new(
                ErrorKind::NoRunner,
                format!("suite `{}`: {error}", self.suite.written.name),
                "install that program, or correct the command",
            ),
            _ => error,
        })
    }

    fn results(&self, xml: &str, modules: &[&RepoPath]) -> Result<Option<Vec<TestResult>>> {
        let Ok(document) = roxmltree::Document::parse(xml) else {
            return Ok(None);
        };
        let texts = modules
            .iter()
            .map(|module| self.suite.project.text(module))
            .collect::<Result<Vec<_>>>()?;
        let mut counts: HashMap<TestId, usize> = HashMap::new();
        let mut results = Vec::new();
        for case in document
            .descendants()
            .filter(|node| node.has_tag_name("testcase"))
        {
            let name = case.attribute("name").unwrap_or_default();
            let hints: Vec<&str> = case
                .ancestors()
                .flat_map(|node| ["file", "classname", "name"].map(|key| node.attribute(key)))
                .flatten()
                .collect();
            let named = modules
                .iter()
                .position(|module| hints.iter().any(|hint| hint.ends_with(&module.to_string())));
            // A report may name no file. Then the test is in the module that spells its name.
            let spells = |part: &str| texts.iter().position(|text| text.contains_str(part));
            let owner = named
                .or_else(|| spells(name))
                .or_else(|| spells(name.split('/').next()?))
                .or_else(|| spells(name.rsplit(" > ").next()?));
            let is_stranger =
                owner.is_none() && !self.suite.written.run.iter().any(|word| word == "{tests}");
            let Some(&file) = modules
                .get(owner.unwrap_or(0))
                .filter(|_| !is_stranger || name == "TestMain")
            else {
                continue;
            };

            let problem = case
                .children()
                .find(|child| child.has_tag_name("failure") || child.has_tag_name("error"));
            let said = problem.map(|problem| {
                ["type", "message"]
                    .map(|key| problem.attribute(key))
                    .into_iter()
                    .chain([problem.text()])
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(" ")
            });
            let is_whole_file = name.ends_with(&file.to_string()) || name == "TestMain";
            let status = match (problem, &said) {
                (Some(_), _) if is_whole_file => Status::Broken,
                (Some(problem), Some(said))
                    if problem.has_tag_name("failure")
                        && self
                            .suite
                            .assertion
                            .as_ref()
                            .is_none_or(|pattern| pattern.is_match(said)) =>
                {
                    Status::Assertion
                }
                (Some(_), said) => crash(said.as_deref().unwrap_or_default()),
                (None, _) if is_whole_file => continue,
                (None, _) if case.children().any(|child| child.has_tag_name("skipped")) => {
                    Status::Skipped
                }
                (None, _) => Status::Passed,
            };
            let mut id = TestId::new(file.clone(), super::test_name(name));
            let count = counts
                .entry(id.clone())
                .and_modify(|count| *count += 1)
                .or_insert(1);
            if *count > 1 {
                id = TestId::new(file.clone(), super::test_name(&format!("{name} #{count}")));
            }
            results.push(TestResult::new(
                id,
                status,
                said.unwrap_or_default()
                    .chars()
                    .take(2000)
                    .collect::<String>(),
            ));
        }
        Ok(Some(results))
    }
}

/// A report names no function, so the error's own first line stands for the place.
fn crash(said: &str) -> Status {
    let names_an_error = |line: &&str| {
        line.contains("Error: ") || line.contains("panic: ") || line.contains("Exception")
    };
    let line = said
        .lines()
        .find(names_an_error)
        .or(said.lines().next())
        .unwrap_or_default()
        .trim();
    let missing = [
        "is not defined",
        "is not a function",
        "is not a constructor",
        "Cannot find module",
        "does not provide an export",
        "undefined: ",
        "NoMethodError",
        "NameError",
    ];
    if missing.iter().any(|words| said.contains(words)) {
        return Status::Broken;
    }
    Status::Crash(CrashSite {
        kind: line
            .chars()
            .filter(|letter| !letter.is_ascii_digit())
            .collect(),
        function: String::new(),
    })
}

impl Session for SuiteSession {
    fn build(&mut self, build: &BuildRequest, log: &mut Log) -> Result<Result<(), BuildFailure>> {
        let bounds = Bounds {
            time: self.suite.build_timeout,
            memory: None,
        };
        let ending = self.execute(
            &self.suite.written.build,
            &Vec::from_iter(build.modules),
            Path::new(""),
            bounds,
            log,
        )?;
        let failure = || {
            overrun(ending).unwrap_or_else(|| {
                RunFailure::Broken(format!("the build command failed: {}", log.first_error()))
            })
        };
        Ok(if ending.is_success() {
            Ok(())
        } else {
            Err(failure().into())
        })
    }

    fn test(&mut self, run: &TestRequest, log: &mut Log) -> Result<Observation> {
        // A command can be told which modules to run, but not which tests.
        let is_needed = |module: &&RepoPath| !matches!(run.filter, TestFilter::Only(tests) if tests.iter().all(|test| test.file != **module));
        let modules: Vec<&RepoPath> = run.modules.iter().filter(is_needed).collect();
        let folder = tempfile::tempdir_in(&self.place.temp).at("write", &self.place.temp)?;
        let report = folder.path().join("junit.xml");
        let ending = self.execute(&self.suite.written.run, &modules, &report, run.bounds, log)?;
        if let Some(failure) = overrun(ending) {
            return Ok(Observation::failed(failure));
        }
        let xml = std::fs::read(&report).unwrap_or_default();
        let Some(mut tests) = self.results(&encoding_rs::UTF_8.decode(&xml).0, &modules)? else {
            log.note("the command wrote no JUnit report that could be read");
            return Ok(Observation::default());
        };
        let unloaded = tests.iter().find(|test| {
            test.status == Status::Broken
                && (test.id.name().ends_with(&test.id.file.to_string())
                    || test.id.name() == "TestMain")
        });
        let failure =
            unloaded.map(|test| RunFailure::Broken(format!("{} did not load", test.id.file)));
        tests.retain(
            |test| !matches!(run.filter, TestFilter::Only(picked) if !picked.contains(&test.id)),
        );
        Ok(Observation {
            tests,
            failure,
            exit_status: ending.status(),
            ..Observation::default()
        })
    }
}
