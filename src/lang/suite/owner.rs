//! Finds the test module that a reported case comes from. Many reports name no file.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::junit::ReportedCase;
use super::test_name;
use crate::path::RepoPath;

/// A shorter part of a title could be part of any other.
const SHORTEST_PART: usize = 3;

static STRING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`\n]*`"#).expect("a fixed pattern")
});

static FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\w+)\s*\(|\bdef (\w+)").expect("a fixed pattern"));

/// This matches where a value goes in a string: `${a}`, `#{a}`, `{a}`, `\(a)`, `$a` or `%s`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[$#]?\{[^}]*\}|\\\([^)]*\)|\$[\w.]+|%[a-z#]").expect("a fixed pattern")
});

/// A test module, with the words by which it may name a test.
pub struct SuiteModule {
    pub path: RepoPath,
    functions: HashSet<String>,
    strings: HashSet<String>,
    /// These are the fixed parts of each string that has placeholders.
    templates: Vec<Vec<String>>,
}

/// How well a module fits a case. The best is the greatest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct ModuleFit {
    is_file_named: bool,
    title: TitleFit,
    is_class_or_folder_named: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum TitleFit {
    #[default]
    None,
    /// A string of this length ends the name, as where a tool puts the groups before the title.
    End(usize),
    Template,
    /// A function has the name. The module may define it, or only call it.
    Function,
    Quoted,
}

/// Returns the modules that fit the case best. There are none if nothing ties it to any.
pub fn likeliest_owners<'a>(case: &ReportedCase, modules: &[&'a SuiteModule]) -> Vec<&'a RepoPath> {
    let fits: Vec<ModuleFit> = modules.iter().map(|module| module.fit(case)).collect();
    let best = fits.iter().copied().max().unwrap_or_default();
    if best == ModuleFit::default() {
        return Vec::new();
    }
    let with_fits = modules.iter().zip(fits);
    with_fits
        .filter(|(_, fit)| *fit == best)
        .map(|(module, _)| &module.path)
        .collect()
}

impl SuiteModule {
    pub fn read(path: RepoPath, text: &str) -> Self {
        let mut strings = HashSet::new();
        let mut templates = Vec::new();
        for quoted in STRING.find_iter(text) {
            let string = &text[quoted.start() + 1..quoted.end() - 1];
            let parts = PLACEHOLDER.split(string).map(|part| part.replace('\\', ""));
            let parts: Vec<String> = parts.collect();
            if parts.len() > 1 && parts.concat().trim().len() >= SHORTEST_PART {
                templates.push(parts);
            }
            strings.insert(string.replace('\\', ""));
        }
        let functions = FUNCTION.captures_iter(text).map(|found| {
            let (_, [name]) = found.extract();
            name.to_owned()
        });
        Self {
            path,
            functions: functions.collect(),
            strings,
            templates,
        }
    }

    /// Returns the message without the strings of this module for which `is_left_out` holds.
    pub fn without_own_strings(&self, message: &str, is_left_out: impl Fn(&str) -> bool) -> String {
        let own = self.strings.iter().filter(|string| is_left_out(string));
        own.fold(message.to_owned(), |rest, string| rest.replace(string, ""))
    }

    fn fit(&self, case: &ReportedCase) -> ModuleFit {
        let (path, folder) = (self.path.to_string(), self.path.parent().to_string());
        let stem = self.path.stem();
        let names_file = |hint: &String| ends_with_path(hint, &path) || ends_with_path(&path, hint);
        let names_class_or_folder = |hint: &String| {
            hint.split(['.', '$']).any(|part| part == stem) || ends_with_path(hint, &folder)
        };
        ModuleFit {
            is_file_named: case.file_hints.iter().any(names_file),
            title: self.title_fit(&case.name.replace('\\', "")),
            is_class_or_folder_named: case.file_hints.iter().any(names_class_or_folder),
        }
    }

    fn title_fit(&self, name: &str) -> TitleFit {
        let title = test_name::without_groups(name);
        let function = test_name::without_subtest(title).split(['(', '[']).next();
        if self.strings.contains(name) || self.strings.contains(title) {
            return TitleFit::Quoted;
        }
        if function.is_some_and(|function| self.functions.contains(function)) {
            return TitleFit::Function;
        }
        if self.templates.iter().any(|parts| fills(title, parts)) {
            return TitleFit::Template;
        }
        let mut ends = name.match_indices(' ').map(|(space, _)| &name[space + 1..]);
        match ends.find(|end| end.len() >= SHORTEST_PART && self.strings.contains(*end)) {
            Some(end) => TitleFit::End(end.len()),
            None => TitleFit::None,
        }
    }
}

/// Whether the whole path ends with all the components of the other.
pub fn ends_with_path(whole: &str, end: &str) -> bool {
    let start = whole.strip_suffix(end);
    !end.is_empty() && start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// Whether this title is a template's fixed parts with something between them.
fn fills(title: &str, parts: &[String]) -> bool {
    let [first, middle @ .., last] = parts else {
        return false;
    };
    let between = title
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    let after_each = |between| {
        let mut parts = middle.iter();
        parts.try_fold(between, |rest: &str, part| Some(rest.split_once(part)?.1))
    };
    between.and_then(after_each).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owners(name: &str, hint: &str) -> Vec<String> {
        let modules = [
            (
                "web/test/a.js",
                "it('adds', f); it(`${n} g need ${m}`, f); it('doesn\\'t', f)",
            ),
            ("web/test/data.js", "it('adds up', f)"),
            (
                "x/a_test.go",
                "func TestSumOfNone(t *T) {} func TestNew(t *T) {}",
            ),
            ("y/SumTest.java", "void TestSum() {} void TestNew() {}"),
        ];
        let modules = modules.map(|(path, text)| SuiteModule::read(RepoPath::new(path), text));
        let case = ReportedCase {
            name: name.to_owned(),
            file_hints: vec![hint.to_owned()],
            ending: crate::lang::suite::junit::CaseEnding::Passed,
        };
        let owners = likeliest_owners(&case, &modules.each_ref());
        owners.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn a_file_is_named_only_by_whole_components() {
        assert_eq!(owners("x", "/top/web/test/a.js"), ["web/test/a.js"]);
        assert_eq!(owners("x", "test/data.js"), ["web/test/data.js"]);
        assert_eq!(owners("x", "ta.js"), [""; 0]);
    }

    #[test]
    fn a_title_must_be_spelled_whole() {
        assert_eq!(owners("adds up", ""), ["web/test/data.js"]);
        assert_eq!(owners("TestSum/of_two", ""), ["y/SumTest.java"]);
        assert_eq!(owners("add", ""), [""; 0]);
        for name in ["adds", "sums > adds", "sums adds", "doesn't", "21 g need 2"] {
            assert_eq!(owners(name, ""), ["web/test/a.js"], "{name}");
        }
    }

    #[test]
    fn a_class_or_a_folder_tells_two_tests_of_one_name_apart() {
        assert_eq!(owners("TestNew", "").len(), 2);
        assert_eq!(owners("TestNew", "example.invalid/x"), ["x/a_test.go"]);
        assert_eq!(owners("TestNew()", "org.a.SumTest"), ["y/SumTest.java"]);
    }
}
