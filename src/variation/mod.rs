//! What a language implements so that its tests can be varied, and the words that it does that in.
//!
//! A language reads a test as [`Step`]s. The `search` cuts those into [`Scenario`]s, and gives each
//! many inputs. The language runs them in a harness, reads each [`ScenarioAnswer`], and writes a test.

mod answer;
mod code;
mod escapes;
mod insertion;
mod scenario;
mod step;
mod value;

use std::path::PathBuf;
use std::sync::Arc;

pub use answer::{Expectation, Raised, Reading, ScenarioAnswer, View};
pub use code::{Code, CodePart, Slot, words};
pub use escapes::unescape;
pub use insertion::{Insertion, indented};
pub use scenario::{LineKind, Scenario, ScenarioLine, nested};
pub use step::{Check, Statement, Step, spread_sample};
pub use value::Value;

use crate::path::RepoPath;
use crate::syntax::{Node, Source, Splice, TestFunction};

/// Each suggested test carries this as a comment.
pub const PINNED_COMMENT: &str = "This pins what the code does now. Check that it is right.";

pub trait TestVariation: Sync {
    /// Returns the number of inputs that take about a second to try.
    fn usual_inputs(&self) -> usize;

    /// Whether each test of a harness gives its inputs to a fork of its process.
    fn forks_for_inputs(&self) -> bool {
        false
    }

    /// Returns the tests of a module that are no functions there, as those are that a macro makes.
    fn generated_tests(&self, _module: &Source) -> Vec<TestFunction> {
        Vec::new()
    }

    /// Returns the steps of each of these tests. A test that cannot be varied has none.
    fn steps(&self, module: &TestModule, tests: &[&TestFunction]) -> Vec<Vec<Step>>;

    /// Returns the value of this node, if it is a literal.
    fn literal(&self, node: Node) -> Option<Value>;

    /// If the code asks with this token whether something has some type, returns a value of that type.
    /// A language that checks its types before it runs has no use for that.
    fn tested_type(&self, _token: Node) -> Option<Value> {
        None
    }

    /// Returns the names that the module's tests can use, and the project's users cannot.
    fn private_names(&self, module: &TestModule) -> Vec<String>;

    /// Returns texts by which a reading is known to show private state of this production file.
    fn private_texts(&self, _file: &Source) -> Vec<String> {
        Vec::new()
    }

    /// Returns edits by which the harness learns that this token's line has run.
    fn probe(&self, token: Node, mark: usize, files: &HarnessFiles) -> Option<Vec<Splice>>;

    /// Writes each of these tests. It runs those inputs on file that are for its scenarios.
    fn harness(
        &self,
        module: &Source,
        tests: &[HarnessTest],
        files: &HarnessFiles,
    ) -> Vec<Insertion>;

    /// Returns an input as the harness takes it.
    fn input_fields(&self, values: &[Value]) -> Vec<String>;

    /// Reads the fields of one `value` line of the harness.
    fn readings(&self, fields: &[String]) -> Vec<Reading>;

    /// Writes a test that runs the scenario with these values, and expects this of it.
    fn write_test(&self, module: &Source, test: &NewTest) -> Option<WrittenTest>;
}

/// A file that holds tests, with the production code that is near the survivors.
pub struct TestModule<'a> {
    pub path: &'a RepoPath,
    pub source: &'a Source,
    /// These are the changed files, and those that stand for the folders above them.
    pub product: &'a [(RepoPath, Arc<Source>)],
}

/// A test that stands beside one of the project's, and has its set-up.
pub struct HarnessTest<'a> {
    pub beside: &'a TestFunction,
    pub name: String,
    /// Each comes with the number that its inputs have.
    pub scenarios: Vec<(usize, &'a Scenario)>,
}

/// The files by which the search and a harness speak. `search/protocol.rs` has their format.
pub struct HarnessFiles {
    pub folder: PathBuf,
}

impl HarnessFiles {
    pub fn inputs(&self, scenario: usize) -> PathBuf {
        self.folder.join(scenario.to_string())
    }

    pub fn answers(&self) -> PathBuf {
        self.folder.join("answers")
    }
}

/// A harness puts this, and a number, before the code of each scenario. So the scenario can be blamed
/// for an error there.
pub const SCENARIO_LABEL: &str = "witness_scenario_";

pub struct NewTest<'a> {
    pub scenario: &'a Scenario,
    pub values: &'a [Value],
    pub expectation: &'a Expectation,
    pub name: &'a str,
}

pub struct WrittenTest {
    /// The test is the last of these. Any others add what it needs, such as an import.
    pub insertions: Vec<Insertion>,
    /// This is the code that gives the answer, without the check.
    pub input: String,
}
