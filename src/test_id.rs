//! The name of one test. Only a language makes one, as only it knows how its runner spells them.

use std::fmt;
use std::sync::Arc;

use bstr::ByteSlice;

use crate::path::RepoPath;

/// A test, shown to users as `<file>::<name>`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestId {
    pub file: RepoPath,
    name: Arc<TestName>,
}

/// A test's name within its file, and the parts of that name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestName {
    /// This is the whole name, as the runner spells it: `TestA::test_b[1]`.
    pub spelled: String,
    pub kind: TestKind,
    /// These are the classes or modules that hold the test function, then the function's own name.
    pub path: Vec<String>,
    /// This is the part of the name that the test's file is expected to hold as text.
    pub title: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TestKind {
    Function,
    /// It is one of the cases that parameters make of a function.
    Case,
    /// It is an example in documentation, which is slow to run.
    Doctest,
    /// It stands for all the tests of a module that was skipped whole.
    Module,
}

impl TestName {
    /// Names the test function at this path.
    pub fn function(path: Vec<String>) -> Self {
        Self {
            spelled: path.join("::"),
            kind: TestKind::Function,
            title: path.last().cloned().unwrap_or_default(),
            path,
        }
    }

    /// Names a case of the test function at this path. `suffix` is what the runner adds to the
    /// function's name for that case.
    pub fn case(path: Vec<String>, suffix: &str) -> Self {
        let function = Self::function(path);
        Self {
            spelled: format!("{}{suffix}", function.spelled),
            kind: TestKind::Case,
            ..function
        }
    }

    pub fn doctest(spelled: &str) -> Self {
        Self {
            kind: TestKind::Doctest,
            ..Self::function(vec![spelled.to_owned()])
        }
    }

    pub fn module() -> Self {
        Self {
            kind: TestKind::Module,
            ..Self::function(vec![String::new()])
        }
    }
}

impl TestId {
    pub fn new(file: RepoPath, name: TestName) -> Self {
        Self {
            file,
            name: Arc::new(name),
        }
    }

    /// Returns the name within the file, as the runner spells it.
    pub fn name(&self) -> &str {
        &self.name.spelled
    }

    pub fn kind(&self) -> TestKind {
        self.name.kind
    }

    /// Whether this text of a test module mentions the test by its whole title.
    pub fn is_titled_in(&self, text: &[u8]) -> bool {
        let title = &self.name.title;
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let stands_alone = |start: usize| {
            !text[..start].last().is_some_and(is_in_word)
                && !text.get(start + title.len()).is_some_and(is_in_word)
        };
        !title.is_empty() && text.find_iter(title).any(stands_alone)
    }

    /// Returns the name of the test function, without what holds it and without any case.
    pub fn function_name(&self) -> &str {
        self.name.path.last().map_or("", String::as_str)
    }

    /// Returns the id of a test function of this name that stands beside this test's.
    pub fn sibling(&self, name: &str) -> Self {
        let mut path = self.name.path.clone();
        path.pop();
        path.push(name.to_owned());
        Self::new(self.file.clone(), TestName::function(path))
    }

    /// Returns this test, then its function, then each class or module that holds the function.
    pub fn with_holders(&self) -> impl Iterator<Item = Self> {
        let holders = (1..=self.name.path.len()).rev().map(|length| {
            let path = self.name.path[..length].to_vec();
            Self::new(self.file.clone(), TestName::function(path))
        });
        std::iter::once(self.clone()).chain(holders)
    }

    /// Whether this is that test, or one of the cases that parameters or a macro make of it.
    pub fn is_within(&self, other: &Self) -> bool {
        let is_held =
            other.kind() == TestKind::Function && self.name.path.starts_with(&other.name.path);
        self.file == other.file && (self.name == other.name || is_held)
    }

    /// Whether both come from one test function.
    pub fn shares_function_with(&self, other: &Self) -> bool {
        self.file == other.file && self.name.path == other.name.path
    }

    /// Whether this is a run of the function that has this path within its file. A runner may put
    /// the names of modules before that path, and a macro may put the name of a case after it.
    pub fn is_run_of(&self, function: &[String]) -> bool {
        !function.is_empty()
            && self
                .name
                .path
                .windows(function.len())
                .any(|window| window == function)
    }
}

impl fmt::Display for TestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.file, self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(parts: &[&str]) -> Vec<String> {
        parts.iter().map(ToString::to_string).collect()
    }

    fn id(name: TestName) -> TestId {
        TestId::new(RepoPath::new("t"), name)
    }

    #[test]
    fn a_case_is_within_its_function_and_its_class_but_no_other_case() {
        let case = id(TestName::case(path(&["A", "b"]), "[x::y]"));
        assert_eq!(case.to_string(), "t::A::b[x::y]");
        assert!(case.is_within(&id(TestName::function(path(&["A", "b"])))));
        assert!(case.is_within(&id(TestName::function(path(&["A"])))));

        let sibling = id(TestName::case(path(&["A", "b"]), "[z]"));
        assert!(!case.is_within(&sibling));
        assert!(case.shares_function_with(&sibling));
    }

    #[test]
    fn a_run_is_known_by_its_function_whatever_stands_around_it() {
        let test = id(TestName::function(path(&["m", "tests", "b", "case_1"])));
        assert!(test.is_run_of(&path(&["tests", "b"])));
        assert!(!test.is_run_of(&path(&["m", "b"])));
    }
}
